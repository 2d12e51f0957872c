#pragma once

#include <gio/gio.h>

#include "core/checker/lw-check.h"
#include "core/checker/lw-sanitizer-output.h"

/* Makes findings of what the patch writes into a folder, for Find First NaN and Find Writer. One
 * thread at a time may use it. */
typedef struct _LwStoreSearch LwStoreSearch;

/* @ignored has the keys of findings to leave out, and may be NULL. */
LwStoreSearch *
lw_store_search_new (const LwCheck *check, const char *const *ignored, const char *folder);
LwStoreSearch *lw_store_search_ref (LwStoreSearch *self);
void lw_store_search_unref (LwStoreSearch *self);
/* Adds what makes a program search with the patch's @library. Takes @environment. */
GStrv
lw_store_search_extend_environment (LwStoreSearch *self, GStrv environment, const char *library);
/* Whether more has been written since it was last read. */
gboolean lw_store_search_has_news (LwStoreSearch *self);
/* All that has been found so far. It blocks. */
LwSanitizerOutput *lw_store_search_read (LwStoreSearch *self, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwStoreSearch, lw_store_search_unref)
