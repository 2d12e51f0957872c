#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"

/* Functions that take a job may wait. */

/* Where the debugger takes a host variable to be, at one address. */
typedef struct
{
  GStrv registers;    /* those that it reads, such as "rdi" */
  guint64 end;        /* of the range of code in which that holds; 0 for all of its scope */
  gboolean is_member; /* of `this`, and no variable */
} LwSymbolLocation;

/* Reads "a variable in $rdi", or a list of "Range 0x10-0x18: a variable in $rdi". */
void lw_symbol_location_parse (LwSymbolLocation *self, const char *text, guint64 pc);
void lw_symbol_location_clear (LwSymbolLocation *self);
/* Of the variable at @pc that @n_hiding inner ones of the same @name hide. */
void lw_gdb_find_location (LwJob *job,
                           const LwContext *context,
                           const char *name,
                           guint n_hiding,
                           guint64 pc,
                           LwSymbolLocation *location);
/* Whether a host frame waits for a real call to return. It does not if the frames inside it are
 * inlined, or if a signal has interrupted it. */
gboolean lw_gdb_is_in_call (LwJob *job, const LwContext *context);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwSymbolLocation, lw_symbol_location_clear)
