#pragma once

#include "core/base/lw-row.h"
#include "core/inferior/lw-model.h"

/* Rows come in this order. */
typedef enum
{
  LW_DIFFERENCE_VALUES,
  LW_DIFFERENCE_ONE_SIDED, /* only one lane has the variable, or a value for it */
  LW_DIFFERENCE_UNKNOWN,   /* neither has a value, or both leave something out */
  LW_DIFFERENCE_NONE,
} LwDifference;

/* A variable in two lanes. */
#define LW_TYPE_COMPARED_VARIABLE (lw_compared_variable_get_type ())
G_DECLARE_FINAL_TYPE (LwComparedVariable, lw_compared_variable, LW, COMPARED_VARIABLE, LwRow)

struct _LwComparedVariable
{
  LwRow parent_instance;

  char *name;
  char *function;
  char *type; /* both, if they differ */
  char *texts[2];
  char *explanations[2]; /* why there is no value; NULL if there is one */
  LwDifference difference;
  gboolean is_shadowed;
};

/* All the variables of two lanes of the focus warp, each in its own frames, and where the two
 * parted. */
#define LW_TYPE_COMPARISON (lw_comparison_get_type ())
G_DECLARE_FINAL_TYPE (LwComparison, lw_comparison, LW, COMPARISON, LwModel)

void lw_comparison_set_lanes (LwComparison *self, guint a, guint b);
/* @side is 0 or 1. */
guint lw_comparison_get_lane (LwComparison *self, guint side);
/* Of LwComparedVariable. */
GListModel *lw_comparison_get_rows (LwComparison *self);
/* "lab.cu:29, diverge"; NULL while there is nothing to show. */
const char *lw_comparison_get_place (LwComparison *self, guint side);
/* Some sentences on whether and where the lanes have parted; NULL while there is nothing to show.
 */
const char *lw_comparison_get_summary (LwComparison *self);
/* The one line at which they parted, if that is known. */
gboolean lw_comparison_get_branch (LwComparison *self, const char **file, int *line);
