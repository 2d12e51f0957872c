#pragma once

#include "core/cubin/lw-cubin.h"

/* The code in a dump's modules, named so that it is recognised in another process, which has loaded
 * it elsewhere. Any one thread may use it. */
typedef struct _LwDumpCode LwDumpCode;

/* It borrows @dump, and the sections (guint64) of its @modules. */
LwDumpCode *lw_dump_code_new (LwElfFile *dump, const GArray *modules);
void lw_dump_code_free (LwDumpCode *self);
/* NULL if no module has code at @address. */
LwCodeSection *lw_dump_code_find (LwDumpCode *self, guint64 address);
/* Appends a text that is the same for the same instruction of the same build. For an address that
 * is in no module, that is the address. */
void lw_dump_code_append_name (LwDumpCode *self, GString *text, guint64 address);
/* Whether any code that has been named so far uses an mbarrier, itself or in what it calls. */
gboolean lw_dump_code_has_mbarriers (LwDumpCode *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwDumpCode, lw_dump_code_free)
