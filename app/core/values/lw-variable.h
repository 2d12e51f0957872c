#pragma once

#include "core/base/lw-row.h"
#include "core/values/lw-value.h"

typedef enum
{
  LW_VARIABLE_VALUE,
  LW_VARIABLE_EARLIER, /* leads to the page before */
  LW_VARIABLE_LATER,   /* leads to the page after */
  LW_VARIABLE_NEW,     /* where the user types another watch */
} LwVariableRole;

/* A row of a variable tree. */
#define LW_TYPE_VARIABLE (lw_variable_get_type ())
G_DECLARE_FINAL_TYPE (LwVariable, lw_variable, LW, VARIABLE, LwRow)

struct _LwVariable
{
  LwRow parent_instance;

  LwVariableRole role;
  char *path; /* its identity, across stops and threads */
  char *name;
  guint depth;
  guint root; /* the index of the top-level row that it is, or is under */
  gboolean is_expanded;
  gboolean is_shadowed;
  gboolean has_changed;
  LwValue *value;     /* NULL while it is not known */
  guint64 page_start; /* where a paging row leads */
  gboolean is_paged;  /* its children have indexes */
  char *range;        /* of a paging row: which elements show */

  /*< private >*/
  char *fingerprint;
  char *origin; /* the thread and function that the fingerprint is from */
  guint stop_id;
};

LwVariable *lw_variable_new (LwVariableRole role, const char *path);
/* A value has changed if this same thread had another one before. Another lane's is no change.
 * Takes @value. */
void lw_variable_take_value (LwVariable *self, LwValue *value, const LwView *view);
/* The next value is from another run, and so no change. */
void lw_variable_forget_history (LwVariable *self);
gboolean lw_variable_is_pager (LwVariable *self);
gboolean lw_variable_is_expandable (LwVariable *self);
/* Whether it is a watch with a side effect, which is evaluated only on request. */
gboolean lw_variable_awaits_consent (LwVariable *self);
