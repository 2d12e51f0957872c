/* Pairs the variables of two lanes: by name, in the frames that the lanes have in common. */

#include "core/history/lw-compared-variables.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/history/lw-lane-recorder.h"
#include "core/history/lw-parting.h"

typedef struct
{
  const GPtrArray *stack;
  const GArray *variables;
  guint8 *is_paired;
} Side;

G_DEFINE_FINAL_TYPE (LwComparedVariable, lw_compared_variable, LW_TYPE_ROW)

static gboolean
has_value (const LwRecordedValue *value)
{
  return value != NULL && !value->is_failure;
}

static gboolean
is_whole (const LwRecordedValue *value)
{
  return strstr (value->text, "…") == NULL && strstr (value->text, "??") == NULL;
}

static LwDifference
compare (const LwRecordedValue *a, const LwRecordedValue *b)
{
  if (has_value (a) != has_value (b) || a == NULL || b == NULL)
    return LW_DIFFERENCE_ONE_SIDED;
  if (!has_value (a))
    return LW_DIFFERENCE_UNKNOWN;
  if (!g_str_equal (a->fingerprint, b->fingerprint) || !g_str_equal (a->text, b->text) ||
      !g_str_equal (a->type, b->type))
    return LW_DIFFERENCE_VALUES;
  return is_whole (a) ? LW_DIFFERENCE_NONE : LW_DIFFERENCE_UNKNOWN;
}

/* @level is that of the same frame in the other lane, or -1. */
static void
set_absence (LwComparedVariable *row, guint side, const Side *other, int level)
{
  if (level >= 0 && !lw_stack_is_frame_recorded (other->stack, (guint) level))
    {
      row->texts[side] = g_strdup (_ ("not read"));
      row->explanations[side] = g_strdup (_ ("This frame is too far out in this lane’s stack."));
      row->difference = LW_DIFFERENCE_UNKNOWN;
      return;
    }

  row->texts[side] = g_strdup (level >= 0 ? _ ("not in scope") : _ ("no such frame"));
  row->explanations[side] =
      level >= 0 ? g_strdup (_ ("This variable is not in scope where this lane is."))
                 : g_strdup_printf (_ ("This lane is not in this call of %s."), row->function);
}

/* A name is paired as each lane sees it. A hidden variable is paired with the one that lies as deep
 * among those of its name, hidden or not. */
static const LwRecordedValue *
take_partner (Side *side, int level, const LwRecordedValue *own)
{
  for (guint i = 0; level >= 0 && i < side->variables->len; i++)
    {
      const LwRecordedValue *value = lw_recorded_value_at (side->variables, i);

      if (value->level != level || !g_str_equal (value->name, own->name) ||
          (own->is_shadowed ? !g_str_equal (value->key, own->key) : value->is_shadowed))
        continue;
      side->is_paired[i] = TRUE;
      return value;
    }
  return NULL;
}

static LwComparedVariable *
make_row (Side sides[2], guint side, const LwRecordedValue *own)
{
  Side *other = &sides[!side];
  const LwFrame *frame = g_ptr_array_index (sides[side].stack, own->level);
  guint depth = sides[side].stack->len - 1 - (guint) own->level;
  int level = depth < lw_stack_count_common (sides[0].stack, sides[1].stack)
                  ? (int) (other->stack->len - 1 - depth)
                  : -1;
  LwComparedVariable *row = g_object_new (LW_TYPE_COMPARED_VARIABLE, NULL);
  const LwRecordedValue *values[2];

  values[side] = own;
  values[!side] = take_partner (other, level, own);
  row->name = g_strdup (own->name);
  row->function = lw_frame_dup_name (frame);
  row->is_shadowed = own->is_shadowed;
  row->difference = compare (values[0], values[1]);
  row->type =
      values[0] != NULL && values[1] != NULL && !g_str_equal (values[0]->type, values[1]->type)
          ? g_strdup_printf ("%s / %s", values[0]->type, values[1]->type)
          : g_strdup (own->type);

  for (guint i = 0; i < 2; i++)
    if (values[i] == NULL)
      set_absence (row, i, other, level);
    else
      {
        row->texts[i] = g_strdup (values[i]->text);
        row->explanations[i] = g_strdup (values[i]->explanation);
      }
  return row;
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  return (int) (*(LwComparedVariable *const *) a)->difference -
         (int) (*(LwComparedVariable *const *) b)->difference;
}

GPtrArray *
lw_record_compare_lanes (const LwRecord *self, const guint lanes[2])
{
  GPtrArray *rows = g_ptr_array_new_with_free_func (g_object_unref);
  Side sides[2];

  for (guint i = 0; i < 2; i++)
    sides[i] = (Side){ self->stacks[lanes[i]], self->variables[lanes[i]],
                       g_malloc0 (self->variables[lanes[i]]->len + 1) };

  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < sides[side].variables->len; i++)
      if (!sides[side].is_paired[i])
        {
          sides[side].is_paired[i] = TRUE;
          g_ptr_array_add (rows,
                           make_row (sides, side, lw_recorded_value_at (sides[side].variables, i)));
        }

  g_free (sides[0].is_paired);
  g_free (sides[1].is_paired);
  g_ptr_array_sort (rows, compare_rows);
  return rows;
}

static void
lw_compared_variable_finalize (GObject *object)
{
  LwComparedVariable *self = LW_COMPARED_VARIABLE (object);

  g_free (self->name);
  g_free (self->function);
  g_free (self->type);
  for (guint i = 0; i < 2; i++)
    {
      g_free (self->texts[i]);
      g_free (self->explanations[i]);
    }

  G_OBJECT_CLASS (lw_compared_variable_parent_class)->finalize (object);
}

static void
lw_compared_variable_class_init (LwComparedVariableClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_compared_variable_finalize;
}

static void
lw_compared_variable_init (LwComparedVariable *self)
{
}
