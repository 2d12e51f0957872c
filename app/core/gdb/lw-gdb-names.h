#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

#define LW_BASE_MEMBER_PREFIX "__b_"

gboolean lw_gdb_is_in_register (LwJob *job, const LwContext *context, const char *name);
/* If it is not, @global is the name of the variable that the debugger finds, with its namespace, or
 * NULL. */
gboolean lw_gdb_is_local (LwJob *job, const LwContext *context, const char *name, char **global);
/* nvcc records a GPU variable in a namespace under its @mangled name, where expressions find only
 * its address. NULL if there is no such variable. */
char *lw_gdb_find_recorded_type (LwJob *job, const LwContext *context, const char *mangled);
/* Whether @name, in host code, is the host twin of a variable on the GPU. Nothing marks those but
 * that their addresses are registered with the runtime. */
gboolean lw_gdb_is_host_twin (LwJob *job, const LwContext *context, const char *name);
/* Whether the debugger knows the types of @function, as it does not from line information alone. */
gboolean lw_gdb_has_types (LwJob *job, const LwContext *context, const char *function);
/* The symbols, or just the functions, that start with @prefix. */
GStrv lw_gdb_complete_name (LwJob *job,
                            const LwContext *context,
                            const char *prefix,
                            gboolean wants_functions);
/* Gives @expression itself if the debugger cannot tell. */
char *lw_gdb_expand_macros (LwJob *job, const LwContext *context, const char *expression);
/* How to write the type @name in an expression. Up to 13.0, cuda-gdb knows a type in a namespace or
 * a class only by its last name, which will do unless it leads to another of the same name. */
char *lw_gdb_name_type (LwJob *job, const LwContext *context, const char *name);
/* The debugger's words for where the variable @name is kept, or NULL. */
char *lw_gdb_dup_storage (LwJob *job, const LwContext *context, const char *name);
/* The type that a name stands for, or that of an expression, with its members and without typedefs.
 * NULL if there is no such thing. */
char *lw_gdb_dup_definition (LwJob *job, const LwContext *context, const char *name);
/* The same for a class, with the member functions that it declares itself. */
char *lw_gdb_dup_interface (LwJob *job, const LwContext *context, const char *name);
/* With the typedefs that it was declared with, or NULL. */
char *lw_gdb_dup_declared_type (LwJob *job, const LwContext *context, const char *expression);
/* The file in which @type is declared, or NULL. The search is slow in a large program. */
char *lw_gdb_find_declaration (LwJob *job, const LwContext *context, const char *type, int *line);
/* The members by which nvcc describes the base classes of a class in device code. */
GStrv lw_definition_list_base_members (const char *definition);
/* The type that the linker calls @mangled, or NULL. */
char *lw_gdb_demangle_type (LwJob *job, const char *mangled);
/* The class that such a @member stands for, with its namespaces and without typedefs, or NULL. */
char *lw_gdb_name_base_member (LwJob *job, const LwContext *context, const char *member);
/* As lw_gdb_dup_definition(), without the members. NULL if there is no such thing. */
char *lw_gdb_resolve_type (LwJob *job, const LwContext *context, const char *name);
/* Keeps only the name and the declarator of a class or an enum. */
char *lw_definition_dup_name (const char *definition);
