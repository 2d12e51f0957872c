/* Runs a filter. What is made from a missing value is missing too, and a row for which the whole
 * filter is missing does not pass. */

#include <string.h>

#include "core/info/lw-filter-private.h"

typedef struct
{
  LwFilterGetFunc get;
  gconstpointer row;
  gconstpointer data;
  gboolean is_partial; /* missing values are yet to be read */
} Subject;

static const LwCellValue unknown = { LW_CELL_VALUE_FLAG, .is_missing = TRUE };

static LwCellValue
flag (gboolean value)
{
  return (LwCellValue){ LW_CELL_VALUE_FLAG, .number = value != FALSE };
}

static gboolean
is (const LwCellValue *cell_value, gboolean truth)
{
  gboolean value = cell_value->type == LW_CELL_VALUE_TEXT
                       ? cell_value->text != NULL && *cell_value->text != 0
                       : cell_value->number != 0;

  return !cell_value->is_missing && value == truth;
}

static gboolean
test_text (LwFilterOp op, const char *text, const char *part)
{
  gsize length = strlen (text);
  gsize part_length = strlen (part);

  if (op == LW_OP_CONTAINS)
    return strcasestr (text, part) != NULL;
  if (op == LW_OP_EQUAL ? part_length != length : part_length > length)
    return FALSE;
  return g_ascii_strncasecmp (op == LW_OP_ENDS_WITH ? text + length - part_length : text, part,
                              part_length) == 0;
}

static gboolean
test_as_text (LwFilterOp op, const LwCellValue *a, const LwCellValue *b)
{
  LwCellBuffer buffers[2];
  const char *text = lw_cell_value_format (a, &buffers[0]);
  const char *part = lw_cell_value_format (b, &buffers[1]);

  return test_text (op, text, part) || (a->english != NULL && test_text (op, a->english, part)) ||
         (b->english != NULL && test_text (op, text, b->english));
}

static LwCellValue
search (const LwFilter *self, const Subject *subject, const LwCellValue *text)
{
  for (guint i = 0; i < self->searched->len; i++)
    {
      LwCellValue cell =
          subject->get (subject->row, g_array_index (self->searched, guint, i), subject->data);

      if (test_as_text (LW_OP_CONTAINS, &cell, text))
        return flag (TRUE);
    }
  return subject->is_partial ? unknown : flag (FALSE);
}

static gboolean
compare (LwFilterOp op, const LwCellValue *a, const LwCellValue *b)
{
  int order;

  if (op < LW_OP_EQUAL)
    return test_as_text (op, a, b);
  if (op <= LW_OP_UNEQUAL && (a->type == LW_CELL_VALUE_TEXT || b->type == LW_CELL_VALUE_TEXT))
    return test_as_text (LW_OP_EQUAL, a, b) == (op == LW_OP_EQUAL);

  order = lw_cell_value_compare (a, b);
  if (order == 0)
    return op == LW_OP_EQUAL || op == LW_OP_AT_MOST || op == LW_OP_AT_LEAST;
  return op == LW_OP_UNEQUAL || (order < 0 ? op == LW_OP_LESS || op == LW_OP_AT_MOST
                                           : op == LW_OP_GREATER || op == LW_OP_AT_LEAST);
}

/* FALSE if there is no exact result. */
static gboolean
calculate (LwFilterOp op, LwInt128 a, LwInt128 b, LwInt128 *result)
{
  switch (op)
    {
    case LW_OP_BIT_OR:
      *result = a | b;
      return TRUE;
    case LW_OP_BIT_AND:
      *result = a & b;
      return TRUE;
    case LW_OP_ADD:
      return !__builtin_add_overflow (a, b, result);
    case LW_OP_SUBTRACT:
      return !__builtin_sub_overflow (a, b, result);
    case LW_OP_MULTIPLY:
      return !__builtin_mul_overflow (a, b, result);
    default:
      if (b == -1) /* the one division that can overflow */
        return !__builtin_sub_overflow (0, op == LW_OP_DIVIDE ? a : 0, result);
      if (b != 0)
        *result = op == LW_OP_DIVIDE ? a / b : a % b;
      return b != 0;
    }
}

static LwCellValue
apply_binary (LwFilterOp op, const LwCellValue *a, const LwCellValue *b)
{
  gboolean decisive = op == LW_OP_OR;
  LwCellValue result = { LW_CELL_VALUE_NUMBER };

  if (op <= LW_OP_AND && (is (a, decisive) || is (b, decisive)))
    return flag (decisive);
  if (a->is_missing || b->is_missing)
    return unknown;
  if (op <= LW_OP_AND)
    return flag (!decisive);
  if (op <= LW_OP_AT_LEAST)
    return flag (compare (op, a, b));
  return calculate (op, a->number, b->number, &result.number) ? result : unknown;
}

static LwCellValue
apply_unary (LwFilterOp op, const LwCellValue *a)
{
  const guint coordinates[] = { a->index.x, a->index.y, a->index.z };

  if (a->is_missing)
    return unknown;
  if (op == LW_OP_NOT)
    return flag (is (a, FALSE));
  return (LwCellValue){ LW_CELL_VALUE_NUMBER, .number = coordinates[op - LW_OP_X] };
}

static LwCellValue
run (LwFilter *self, const Subject *subject)
{
  LwCellValue *end = self->stack;

  for (guint i = 0; i < self->steps->len; i++)
    {
      const LwFilterStep *step = &g_array_index (self->steps, LwFilterStep, i);

      if (step->op == LW_OP_CONSTANT)
        *end++ = step->constant;
      else if (step->op == LW_OP_COLUMN)
        *end++ = subject->get (subject->row, step->column, subject->data);
      else if (step->op == LW_OP_SEARCH)
        *end++ = search (self, subject, &step->constant);
      else if (step->op < LW_OP_OR)
        end[-1] = apply_unary (step->op, &end[-1]);
      else
        {
          end--;
          end[-1] = apply_binary (step->op, &end[-1], end);
        }
    }
  return self->steps->len > 0 ? self->stack[0] : flag (TRUE);
}

gboolean
lw_filter_matches (LwFilter *self, LwFilterGetFunc get, gconstpointer row, gconstpointer data)
{
  LwCellValue result = run (self, &(Subject){ get, row, data, FALSE });

  return is (&result, TRUE);
}

gboolean
lw_filter_may_match (LwFilter *self, LwFilterGetFunc get, gconstpointer row, gconstpointer data)
{
  LwCellValue result = run (self, &(Subject){ get, row, data, TRUE });

  return !is (&result, FALSE);
}

gboolean
lw_filter_names_column (const LwFilter *self, guint column)
{
  for (guint i = 0; i < self->steps->len; i++)
    {
      const LwFilterStep *step = &g_array_index (self->steps, LwFilterStep, i);

      if (step->op == LW_OP_COLUMN && step->column == column)
        return TRUE;
    }
  return FALSE;
}

gboolean
lw_filter_is_same_name (const char *a, const char *b)
{
  for (;; a++, b++)
    {
      a += strspn (a, " -_");
      b += strspn (b, " -_");
      if (*a == '\0' || g_ascii_tolower (*a) != g_ascii_tolower (*b))
        return *a == *b;
    }
}

void
lw_filter_free (LwFilter *self)
{
  g_array_unref (self->steps);
  g_array_unref (self->searched);
  g_ptr_array_unref (self->texts);
  g_free (self->stack);
  g_free (self);
}
