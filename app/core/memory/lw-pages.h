#pragma once

#include "core/inferior/lw-scope.h"

/* Many small reads through plain pointers, as in a walk along a list. Memory is fetched a page at a
 * time, and in larger chunks as the walk goes on. Keep it only while nothing can change the
 * program.
 */

LwPages *lw_pages_new (void);
LwPages *lw_pages_ref (LwPages *self);
void lw_pages_unref (LwPages *self);
/* Says that about so many places will be read. For many, it fetches much at a time from now on. */
void lw_pages_expect (LwPages *self, guint64 n_places);
/* Has the processor load a place that has been fetched, and will be read soon. */
void lw_pages_prefetch (LwPages *self, guint64 pointer);
/* FALSE unless all @length bytes can be read. May wait. */
gboolean
lw_pages_read (LwPages *self, const LwScope *scope, guint64 pointer, gsize length, void *bytes);
/* The same, but FALSE also for the GPU's memory. */
gboolean lw_pages_read_host (
    LwPages *self, const LwScope *scope, guint64 pointer, gsize length, void *bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwPages, lw_pages_unref)
