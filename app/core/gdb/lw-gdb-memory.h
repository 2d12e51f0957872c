#pragma once

#include "core/base/lw-focus.h"
#include "core/base/lw-space.h"
#include "core/gdb/lw-job.h"

/* One read as the debugger does it, traps included. All but core/memory go through lw-memory.h. */
typedef struct
{
  LwAddress address;
  guint length;
  guint8 *bytes; /* where the result goes; NULL to learn only whether it can be read */
  gboolean ok;
} LwRawRead;

void lw_gdb_read_raw (LwJob *job, const LwContext *context, LwRawRead *reads, guint n_reads);
void lw_gdb_read_bulk (LwJob *job, const LwContext *context, LwRawRead *read);
const char *lw_gdb_find_hidden_space (LwJob *job, const LwContext *context, LwSpace space);
gboolean lw_gdb_is_fictitious (guint64 offset);
char *
lw_gdb_spell_pointer (LwSpace space, const char *type, const char *declarator, const char *address);
