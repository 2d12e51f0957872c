#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"

GStrv lw_gdb_list_plain_members (LwJob *job, const LwContext *context, const char *expression);
char *lw_gdb_find_table_owner (LwJob *job, const LwContext *context, const char *address);
gboolean lw_gdb_is_only_type (LwJob *job, const char *name);
