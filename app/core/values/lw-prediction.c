#include "core/values/lw-prediction.h"

#include <string.h>

/* The values that an integer may have. Only a single one can be negative. */
typedef struct
{
  LwScalar low;
  LwScalar high;
} Range;

static gboolean predict (const LwNode *node, const LwCoordinates *threads, Range *range);

static gboolean
set_range (Range *self, LwScalarType type, LwInt128 low, LwInt128 high)
{
  *self = (Range){ lw_scalar_new_integer (type, low), lw_scalar_new_integer (type, high) };
  return self->low.integer == low && self->high.integer == high;
}

static gboolean
is_exact (Range self)
{
  return self.low.integer == self.high.integer;
}

static gboolean
is_launch (const LwNode *node)
{
  return node->kind == LW_NODE_NAME && g_str_equal (node->text, LW_LAUNCH_NAME);
}

static guint
get_axis (const LwDim3 *vector, char axis)
{
  return axis == 'x' ? vector->x : axis == 'y' ? vector->y : vector->z;
}

static gboolean
predict_coordinate (const char *name, char axis, const LwCoordinates *threads, Range *range)
{
  const LwKernel *kernel = threads->kernel;
  const LwDim3 *block_dim = kernel != NULL ? &kernel->block_dim : NULL;
  const LwDim3 *grid_dim =
      kernel != NULL && kernel->grid_origin != LW_GRID_AT_LEAST ? &kernel->grid_dim : NULL;
  const struct
  {
    const char *name;
    const LwDim3 *value;
    const LwDim3 *limit;
  } coordinates[] = {
    { "blockIdx", threads->block, grid_dim },
    { "threadIdx", threads->thread, block_dim },
    { "blockDim", block_dim },
    { "gridDim", grid_dim },
  };

  for (guint i = 0; i < G_N_ELEMENTS (coordinates); i++)
    if (!g_str_equal (name, coordinates[i].name))
      continue;
    else if (coordinates[i].value != NULL)
      return set_range (range, LW_SCALAR_UNSIGNED_INT, get_axis (coordinates[i].value, axis),
                        get_axis (coordinates[i].value, axis));
    else if (coordinates[i].limit != NULL)
      return set_range (range, LW_SCALAR_UNSIGNED_INT, 0,
                        get_axis (coordinates[i].limit, axis) - 1);
  return FALSE;
}

/* As a range of bool. Whatever cannot be predicted may be either. */
static Range
predict_truth (const LwNode *node, const LwCoordinates *threads)
{
  Range range;

  if (predict (node, threads, &range))
    set_range (&range, LW_SCALAR_BOOL, range.low.integer != 0, range.high.integer != 0);
  else
    set_range (&range, LW_SCALAR_BOOL, FALSE, TRUE);
  return range;
}

static gboolean
predict_logic (const LwNode *node, const LwCoordinates *threads, Range *range)
{
  Range left = predict_truth (lw_node_get (node, 0), threads);
  Range right;

  if (*node->text == '!')
    return set_range (range, LW_SCALAR_BOOL, !left.high.integer, !left.low.integer);

  *range = left;
  if (is_exact (left) && left.low.integer == (*node->text == '|'))
    return TRUE;

  right = predict_truth (lw_node_get (node, 1), threads);
  if (*node->text == '|')
    return set_range (range, LW_SCALAR_BOOL, left.low.integer || right.low.integer,
                      left.high.integer || right.high.integer);
  return set_range (range, LW_SCALAR_BOOL, left.low.integer && right.low.integer,
                    left.high.integer && right.high.integer);
}

/* Neither is negative, so no conversion changes them. */
static gboolean
compare_ranges (Range left, const char *symbol, Range right, Range *range)
{
  gboolean may_be_less = left.low.integer < right.high.integer;
  gboolean may_be_more = left.high.integer > right.low.integer;
  gboolean may_be_equal =
      left.low.integer <= right.high.integer && right.low.integer <= left.high.integer;
  gboolean is_unequal = *symbol == '!';
  gboolean takes_less = *symbol == '<' || is_unequal;
  gboolean takes_more = *symbol == '>' || is_unequal;
  gboolean takes_equal = symbol[1] == '=' && !is_unequal;

  return set_range (range, LW_SCALAR_BOOL,
                    (!may_be_less || takes_less) && (!may_be_more || takes_more) &&
                        (!may_be_equal || takes_equal),
                    (may_be_less && takes_less) || (may_be_more && takes_more) ||
                        (may_be_equal && takes_equal));
}

/* Neither is negative. There is no prediction for a result that may wrap. */
static gboolean
combine_ranges (Range left, const char *symbol, Range right, Range *range)
{
  LwScalarType type = lw_scalar_type_of_operation (symbol, left.low.type, right.low.type);
  LwInt128 a = left.low.integer, b = left.high.integer;
  LwInt128 c = right.low.integer, d = right.high.integer;

  if (b > G_MAXINT64 || d > G_MAXINT64)
    return FALSE;

  switch (*symbol)
    {
    case '+':
      return set_range (range, type, a + c, b + d);
    case '-':
      return a >= d && set_range (range, type, a - d, b - c);
    case '*':
      return set_range (range, type, a * c, b * d);
    case '/':
      return c > 0 && set_range (range, type, a / d, b / c);
    default:
      return FALSE;
    }
}

static gboolean
predict_binary (const LwNode *node, const LwCoordinates *threads, Range *range)
{
  Range left;
  Range right;

  if (!predict (lw_node_get (node, 0), threads, &left) ||
      !predict (lw_node_get (node, 1), threads, &right))
    return FALSE;

  if (is_exact (left) && is_exact (right))
    {
      gboolean is_known = lw_scalar_apply_binary (&left.low, node->text, right.low, NULL);

      *range = (Range){ left.low, left.low };
      return is_known;
    }
  if (left.low.integer < 0 || right.low.integer < 0)
    return FALSE;
  return lw_is_comparison (node->text) ? compare_ranges (left, node->text, right, range)
                                       : combine_ranges (left, node->text, right, range);
}

/* FALSE if @node may have any value. */
static gboolean
predict (const LwNode *node, const LwCoordinates *threads, Range *range)
{
  switch (node->kind)
    {
    case LW_NODE_NUMBER:
      *range = (Range){ node->number, node->number };
      return !lw_scalar_type_is_float (node->number.type);
    case LW_NODE_NAME:
      return is_launch (node) && threads->launch != 0 &&
             set_range (range, LW_SCALAR_UNSIGNED_INT, threads->launch, threads->launch);
    case LW_NODE_MEMBER:
      return lw_node_get (node, 0)->kind == LW_NODE_NAME && strlen (node->text) == 1 &&
             strchr ("xyz", *node->text) != NULL &&
             predict_coordinate (lw_node_get (node, 0)->text, *node->text, threads, range);
    case LW_NODE_UNARY:
      return *node->text == '!' && predict_logic (node, threads, range);
    case LW_NODE_LOGICAL:
      return predict_logic (node, threads, range);
    case LW_NODE_BINARY:
      return predict_binary (node, threads, range);
    default:
      return FALSE;
    }
}

gboolean
lw_condition_may_hold (const LwNode *condition, const LwCoordinates *threads)
{
  return predict_truth (condition, threads).high.integer != 0;
}

void
lw_condition_list_launches (const LwNode *condition, GArray *numbers)
{
  if (condition->kind == LW_NODE_BINARY && is_launch (lw_node_get (condition, 0)))
    g_array_append_vals (numbers, &(guint){ (guint) lw_node_get (condition, 1)->number.integer },
                         1);
  for (guint i = 0; i < condition->operands->len; i++)
    lw_condition_list_launches (lw_node_get (condition, i), numbers);
}

void
lw_condition_set_launch (LwNode *condition, guint launch)
{
  if (is_launch (condition))
    {
      condition->kind = LW_NODE_NUMBER;
      condition->number = lw_scalar_new_integer (LW_SCALAR_UNSIGNED_INT, launch);
    }
  for (guint i = 0; i < condition->operands->len; i++)
    lw_condition_set_launch (g_ptr_array_index (condition->operands, i), launch);
}
