#pragma once

#include <gio/gio.h>

#include "core/checker/lw-store-type.h"

/* What the modules of one process say about its store instructions. It keeps what it has worked
 * out, and its functions block. */
typedef struct _LwStoreSites LwStoreSites;

/* The modules are the files PREFIX-NUMBER.cubin. */
LwStoreSites *lw_store_sites_new (const char *prefix);
void lw_store_sites_free (LwStoreSites *self);
/* Disassembles, in one go, all that it takes to find the types of these LwGpuStores. */
void
lw_store_sites_prepare (LwStoreSites *self, const GPtrArray *stores, GCancellable *cancellable);
/* Of the byte at @offset of its value: from the debug information, or else the machine code. */
LwStoreType lw_store_sites_find_type (LwStoreSites *self, const LwGpuStore *store, guint offset);
/* The file belongs to @self. NULL without line information. */
const char *lw_store_sites_find_line (LwStoreSites *self, const LwGpuStore *store, int *line);
