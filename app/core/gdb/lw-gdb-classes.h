#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* The members of the struct @expression, without the static ones. NULL if it is not a struct, or
 * has a base class, a bit field or a member without a name. */
GStrv lw_gdb_list_plain_members (LwJob *job, const LwContext *context, const char *expression);
/* The class in whose virtual table @address lies, or NULL. */
char *lw_gdb_find_table_owner (LwJob *job, const LwContext *context, const char *address);
/* Whether just one file defines a type called @name. The search is slow in a large program, so
 * its answer is kept. */
gboolean lw_gdb_is_only_type (LwJob *job, const char *name);
