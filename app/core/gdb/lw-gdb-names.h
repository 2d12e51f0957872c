#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"

#define LW_BASE_MEMBER_PREFIX "__b_"

gboolean lw_gdb_is_in_register (LwJob *job, const LwContext *context, const char *name);
gboolean lw_gdb_is_local (LwJob *job, const LwContext *context, const char *name, char **global);
char *lw_gdb_find_recorded_type (LwJob *job, const LwContext *context, const char *mangled);
gboolean lw_gdb_is_shadow (LwJob *job, const LwContext *context, const char *name);
gboolean lw_gdb_has_types (LwJob *job, const LwContext *context, const char *function);
char *lw_gdb_expand_macros (LwJob *job, const LwContext *context, const char *expression);
char *lw_gdb_name_type (LwJob *job, const LwContext *context, const char *name);
char *lw_gdb_get_storage (LwJob *job, const LwContext *context, const char *name);
char *lw_gdb_get_definition (LwJob *job, const LwContext *context, const char *name);
char *lw_gdb_find_declaration (LwJob *job, const LwContext *context, const char *type, int *line);
GStrv lw_gdb_list_base_members (LwJob *job, const LwContext *context, const char *expression);
char *lw_gdb_resolve_type (LwJob *job, const LwContext *context, const char *name);
char *lw_definition_dup_name (const char *definition);
