#pragma once

#include "core/base/lw-focus.h"
#include "core/base/lw-space.h"
#include "core/gdb/lw-job.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* One read as the debugger does it, traps included. All but core/memory go through lw-memory.h. */
typedef struct
{
  LwAddress address;
  guint length;
  guint8 *bytes; /* where the result goes; NULL to learn only whether it can be read */
  gboolean ok;
} LwRawRead;

void lw_gdb_read_raw (LwJob *job, const LwContext *context, LwRawRead *reads, guint n_reads);
/* A hundred times as fast for large reads. */
void lw_gdb_read_bulk (LwJob *job, const LwContext *context, LwRawRead *read);
/* A cast cannot name a space if the debugger knows a type, function or namespace of that name, in
 * whichever namespace. Returns such a name of @space, or of one that it may lead into, or NULL. */
const char *lw_gdb_find_hidden_space (LwJob *job, const LwContext *context, LwSpace space);
/* cuda-gdb makes up the bytes at the very top of the address space, where it pretends that
 * threadIdx and the like are, and crashes on a read that reaches the last one. */
gboolean lw_gdb_is_fictitious (guint64 offset);
/* Casts the expression @address to a pointer into @space; @declarator is "*" or "(*)[4]". */
char *
lw_gdb_spell_pointer (LwSpace space, const char *type, const char *declarator, const char *address);
/* The program's /proc/PID/maps, or NULL. May wait. */
char *lw_gdb_read_mappings (LwJob *job);
/* At most @size bytes of a file that changes only as the program runs, or NULL. May wait. */
GBytes *lw_gdb_read_program_file (LwBackend *backend, const char *path, guint64 size);
