#pragma once

#include "core/inferior/lw-model.h"
#include "core/values/lw-variable.h"

/* A top-level row, as a subclass names it. */
typedef struct
{
  char *key; /* unique, and the same at the next stop */
  char *name;
  LwValue *value; /* NULL if not known */
  gboolean is_shadowed;
  gboolean is_settled; /* its rows are still right, so it has not been read */

  /* In the past: its value, which may be NULL, and how many rows after that lie under it. */
  const LwRecordedValue *recorded;
  guint n_below;
} LwRoot;

LwRoot *lw_root_new (const char *key, const char *name);
void lw_root_free (LwRoot *self);
/* Gives it the recorded row at @index of @rows. */
void lw_root_recall (LwRoot *self, const GArray *rows, guint index);

/* Values with their expanded children, as a flat list of LwVariables. What is expanded is kept
 * apart from the rows, so it survives while a variable is out of scope.
 *
 * Signals:
 *   row-wanted (guint)    the position to keep in sight: of a row that is about to expand, or of
 *                         the first element of a page that was asked for */
#define LW_TYPE_VARIABLE_TREE (lw_variable_tree_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwVariableTree, lw_variable_tree, LW, VARIABLE_TREE, LwModel)

struct _LwVariableTreeClass
{
  LwModelClass parent_class;

  /* Adds LwRoots to @roots. With no @scope, it adds those that exist without a program. */
  void (*list_roots) (LwVariableTree *self, const LwScope *scope, GPtrArray *roots);
  /* Adds those that a @record has of @view. */
  void (*recall_roots) (LwVariableTree *self,
                        const LwRecord *record,
                        const LwView *view,
                        GPtrArray *roots);
  /* Takes @rows, of LwRecordedValue, and puts them in a @record. */
  void (*record_rows) (LwVariableTree *self, LwRecord *record, GArray *rows);
};

GListModel *lw_variable_tree_get_rows (LwVariableTree *self);
/* @row may be NULL. */
void lw_variable_tree_set_selected (LwVariableTree *self, LwVariable *row);
/* Selects a row, and has it brought into sight. */
void lw_variable_tree_reveal (LwVariableTree *self, guint position);
void lw_variable_tree_set_expanded (LwVariableTree *self, LwVariable *row, gboolean expanded);
/* The first row of that name that is not expanded, else the first that is. Borrowed; NULL if there
 * is none. */
LwVariable *lw_variable_tree_find (LwVariableTree *self, const char *name);
/* Expands a row, or follows a paging row. */
void lw_variable_tree_open (LwVariableTree *self, LwVariable *row);
/* Shows the elements from @index on. @row is an array, or one of its paging rows. */
gboolean lw_variable_tree_go_to_index (LwVariableTree *self,
                                       LwVariable *row,
                                       const char *index,
                                       GError **error);
/* For subclasses whose roots the user edits. The rows follow at once, and new values later. */
void lw_variable_tree_roots_changed (LwVariableTree *self);
/* For list_roots: whether the root with that @key need not be read again. */
gboolean lw_variable_tree_is_settled (LwVariableTree *self, const char *key);
