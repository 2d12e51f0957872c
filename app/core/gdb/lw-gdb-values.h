#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* A value as the debugger tells it. */
typedef struct
{
  char *name;   /* of a local or a child */
  char *handle; /* for listing children; lasts as long as the job. NULL for a listed local */
  char *type;   /* NULL if unknown */
  char *text;   /* NULL or "" if it has none, or could not be read */
  gint64 n_children;
  gboolean is_argument;
  gboolean is_container; /* a pretty-printer makes its children, and they are not counted */
  gboolean is_map;       /* a container whose children are keys and values in turn */
  gboolean is_string;
} LwRawValue;

LwRawValue *lw_raw_value_copy (const LwRawValue *self);
void lw_raw_value_free (LwRawValue *self);

/* @names is a set that owns its strings. */
void lw_gdb_add_local_names (LwJob *job, const LwContext *context, GHashTable *names);
/* Innermost scope first, so a shadowed name comes twice. Only simple values have their text:
 * printing a container that has not been constructed yet can take seconds. */
GPtrArray *
lw_gdb_list_locals (LwJob *job, const LwContext *context, gboolean with_constants, GError **error);
LwRawValue *
lw_gdb_describe (LwJob *job, const LwContext *context, const char *expression, GError **error);
LwRawValue *lw_gdb_describe_pointer (LwJob *job,
                                     const LwContext *context,
                                     const char *expression,
                                     guint64 *target_size,
                                     GError **error);
/* Not for a large array: the debugger makes all its children, whatever the range. */
GPtrArray *lw_gdb_list_children (LwJob *job,
                                 const LwContext *context,
                                 const char *handle,
                                 guint64 first,
                                 guint count,
                                 gboolean *more,
                                 GError **error);
/* Turns off the pretty-printer of a value, whose children are then its members. */
void lw_gdb_show_raw (LwJob *job, const LwContext *context, const char *handle);
char *
lw_gdb_evaluate (LwJob *job, const LwContext *context, const char *expression, GError **error);
/* Assigns variables of the debugger's own, and does not wait. */
void lw_gdb_set_variables (LwJob *job, const LwContext *context, const char *assignments);
/* Evaluates once, letting the expression assign and call. Breakpoints are off meanwhile, so that
 * the program cannot be left stopped inside the call. */
char *lw_gdb_evaluate_with_side_effects (LwJob *job,
                                         const LwContext *context,
                                         const char *expression,
                                         GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwRawValue, lw_raw_value_free)
