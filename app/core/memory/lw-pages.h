#pragma once

#include "core/inferior/lw-scope.h"

/* Many small reads through plain pointers, as in a walk along a list. Memory is fetched a page at a
 * time, and in larger chunks as the walk goes on. It must not outlive its scope. */
typedef struct _LwPages LwPages;

LwPages *lw_pages_new (const LwScope *scope);
void lw_pages_free (LwPages *self);
/* FALSE unless all @length bytes can be read. May wait. */
gboolean lw_pages_read (LwPages *self, guint64 pointer, gsize length, void *bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwPages, lw_pages_free)
