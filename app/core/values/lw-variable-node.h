#pragma once

#include "core/inferior/lw-record.h"
#include "core/values/lw-variable.h"

/* Joins the names in a path. No name holds one. */
#define LW_PATH_SEPARATOR "\n"

/* A row of a variable tree in the making, which belongs to the job that reads it. */
typedef struct
{
  LwVariableRole role;
  char *path;
  char *name;
  LwValue *value;
  gboolean is_shadowed;
  gboolean is_settled;
  gboolean has_changed; /* according to a record */
  guint64 page_start;
  gboolean is_paged;
  char *range;
  GPtrArray *children; /* NULL unless expanded */
} LwVariableNode;

GPtrArray *lw_variable_nodes_new (void);
/* Takes @path. The result belongs to @nodes. */
LwVariableNode *
lw_variable_nodes_add (GPtrArray *nodes, LwVariableRole role, char *path, const char *name);
/* Reads the children of each node whose path is in @expanded, and theirs. The table gives the
 * guint64 index of the first child to show. May wait. */
void lw_variable_nodes_expand (GPtrArray *nodes, const LwScope *scope, GHashTable *expanded);

/* lw-variable-record.c */

/* A new array with an LwRecordedValue for each LwVariable that has been read. */
GArray *lw_variables_record (GListModel *rows);
/* Gives a node a recorded @value, which may be NULL, and if it is @expanded, the @n_below rows that
 * follow that in its array. */
void lw_variable_node_recall (LwVariableNode *self,
                              const LwRecordedValue *value,
                              guint n_below,
                              GHashTable *expanded);
