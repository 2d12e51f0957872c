/* Evaluates expressions in each lane of a warp, each lane in its own scope. */

#include "core/warp/lw-lane-values.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/warp/lw-pattern.h"
#include "core/warp/lw-shadow.h"

typedef struct
{
  const LwScope *scope;
  const LwLaneFrames *frames;
  const GPtrArray *expressions;
  GPtrArray *columns;
} Reading;

/* As scripts print it. */
const char *
lw_cell_error_get_name (LwCellError error)
{
  static const char *const names[] = { NULL, "scope", "shadow", "frame", "other" };

  return names[error];
}

gboolean
lw_lane_cell_has_value (const LwLaneCell *self)
{
  return self->text != NULL && self->error == LW_CELL_ERROR_NONE;
}

void
lw_lane_values_free (LwLaneValues *self)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      g_free (self->cells[lane].text);
      g_free (self->cells[lane].explanation);
      g_clear_pointer (&self->cells[lane].value, lw_value_free);
    }
  g_free (self->pattern);
  g_free (self);
}

/* Takes @explanation. */
static void
set_cell (LwLaneCell *cell, LwCellError error, const char *text, char *explanation)
{
  g_free (cell->text);
  g_free (cell->explanation);
  cell->error = error;
  cell->text = g_strdup (text);
  cell->explanation = explanation;
}

static const char *
summarize_failure (const LwValue *value)
{
  if (lw_value_failed_with (value, LW_ERROR_SCOPE))
    return _ ("not in scope");
  if (lw_value_failed_with (value, LW_ERROR_NO_VALUE))
    return value->text;
  if (lw_value_failed_with (value, LW_ERROR_MEMORY))
    return _ ("unreadable");
  if (lw_value_failed_with (value, LW_ERROR_NO_ADDRESS))
    return _ ("no address");
  if (lw_value_failed_with (value, LW_ERROR_SYNTAX))
    return _ ("syntax error");
  return lw_value_failed_with (value, LW_ERROR_SIDE_EFFECT) ? _ ("side effect") : _ ("error");
}

static gboolean
is_not_finite (const LwValue *value)
{
  if (value->kind == LW_VALUE_NUMBER)
    return !isfinite (value->real);
  return (value->kind == LW_VALUE_STRUCT || value->kind == LW_VALUE_ARRAY) &&
         g_regex_match_simple ("[{ ]-?(nan|inf)[,}]", value->text, G_REGEX_CASELESS, 0);
}

static void
set_value (LwLaneCell *cell, LwValue *value)
{
  cell->value = value;
  cell->is_not_finite = is_not_finite (value);
  if (value->error == NULL)
    set_cell (cell, LW_CELL_ERROR_NONE, value->text, NULL);
  else
    set_cell (cell,
              lw_value_failed_with (value, LW_ERROR_SCOPE) ? LW_CELL_ERROR_SCOPE
                                                           : LW_CELL_ERROR_OTHER,
              summarize_failure (value), g_strdup (value->error->message));
}

static void
set_no_frame (LwLaneCell *cell, const Reading *reading, guint lane)
{
  const LwView *view = reading->scope->view;

  if (reading->frames->stacks[lane] == NULL || reading->frames->stacks[view->lane] == NULL)
    set_cell (cell, LW_CELL_ERROR_OTHER, _ ("stack unknown"),
              g_strdup (_ ("A call stack could not be read, so this lane’s frames cannot be "
                           "matched with the focus lane’s.")));
  else
    set_cell (cell, LW_CELL_ERROR_FRAME, _ ("no such frame"),
              g_strdup_printf (_ ("This lane is not in this call of %s. Select a caller in Call "
                                  "Stack, or focus the lane."),
                               view->frame->function != NULL ? view->frame->function : "??"));
}

static void
set_shadow (LwLaneCell *cell, const LwShadow *shadow)
{
  g_autofree char *text = NULL;
  g_autofree char *cause = NULL;
  g_autofree char *outcome = NULL;

  if (g_str_equal (shadow->type, shadow->focus_type))
    {
      cell->is_other_variable = TRUE;
      if (cell->error == LW_CELL_ERROR_NONE)
        cell->explanation = g_strdup_printf (_ ("Where this lane is, “%s” is another variable than "
                                                "the focus lane’s, of the same type."),
                                             shadow->name);
      return;
    }

  text = g_strdup_printf (_ ("shadowed by %s"), shadow->type);
  cause = g_strdup_printf (_ ("Where this lane is, “%s” is another variable, of type %s. The focus "
                              "lane’s is of type %s."),
                           shadow->name, shadow->type, shadow->focus_type);
  if (cell->error == LW_CELL_ERROR_NONE)
    outcome = g_strdup_printf (_ ("This lane’s own value: %s"), cell->text);
  cell->is_not_finite = FALSE;
  set_cell (cell, LW_CELL_ERROR_SHADOW, text,
            g_strjoin ("\n", cause, outcome != NULL ? outcome : cell->explanation, NULL));
}

/* The index runs through one lane's columns before the next lane's, to save focus switches. */
static void
read_cell (LwJob *job, guint index, gpointer data)
{
  Reading *reading = data;
  guint lane = index / reading->columns->len;
  guint column = index % reading->columns->len;
  LwLaneValues *values = g_ptr_array_index (reading->columns, column);
  LwScope scope = lw_lane_frames_get_scope (reading->frames, reading->scope, lane);

  if (reading->frames->levels[lane] != LW_NO_FRAME)
    set_value (&values->cells[lane],
               lw_evaluate (&scope, g_ptr_array_index (reading->expressions, column)));
  else if (scope.view->warp.lanes[lane].exists)
    set_no_frame (&values->cells[lane], reading, lane);
}

static void
check_names (LwJob *job, guint index, gpointer data)
{
  Reading *reading = data;
  const LwLaneFrames *frames = reading->frames;
  guint leader = index / reading->columns->len;
  guint column = index % reading->columns->len;
  LwLaneValues *values = g_ptr_array_index (reading->columns, column);
  LwScope scope = lw_lane_frames_get_scope (frames, reading->scope, leader);
  g_auto (LwShadow) shadow = { 0 };

  if (frames->leaders[leader] != leader || leader == scope.view->lane ||
      frames->levels[leader] == LW_NO_FRAME || values->cells[leader].error == LW_CELL_ERROR_SCOPE)
    return;

  lw_shadow_find (&shadow, reading->scope, &scope,
                  g_ptr_array_index (reading->expressions, column));
  for (guint lane = 0; shadow.name != NULL && lane < LW_WARP_SIZE; lane++)
    if (frames->leaders[lane] == leader)
      set_shadow (&values->cells[lane], &shadow);
}

static LwSample
take_sample (const LwValue *value)
{
  if (value->kind == LW_VALUE_POINTER && g_str_has_prefix (value->text, "0x"))
    return (LwSample){ value->text, LW_SAMPLE_ADDRESS, g_ascii_strtoull (value->text, NULL, 16) };
  if (value->kind != LW_VALUE_NUMBER)
    return (LwSample){ value->text, LW_SAMPLE_TEXT, 0 };
  if (lw_number_type_is_float (value->number))
    return (LwSample){ value->text, LW_SAMPLE_REAL,
                       value->number == LW_NUMBER_F64 ? value->real : (float) value->real };
  return (LwSample){ value->text, LW_SAMPLE_INTEGER,
                     lw_number_type_is_signed (value->number) ? (long double) (gint64) value->bits
                                                              : (long double) value->bits };
}

char *
lw_lane_values_find_pattern (const LwLaneValues *self,
                             gboolean with_other_variables,
                             gboolean hexadecimal)
{
  LwSample samples[LW_WARP_SIZE] = { 0 };

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      const LwLaneCell *cell = &self->cells[lane];

      if (!lw_lane_cell_has_value (cell) || (cell->is_other_variable && !with_other_variables))
        continue;
      /* Summaries that leave something out can be alike where the values are not. */
      if (strstr (cell->text, "…") != NULL || strstr (cell->text, "??") != NULL)
        return NULL;
      samples[lane] = take_sample (cell->value);
    }
  return lw_pattern_find (samples, hexadecimal);
}

/* Gives an LwLaneValues for each of @expressions. @scope is the focus lane's. */
GPtrArray *
lw_lane_values_read (const LwScope *scope, const LwLaneFrames *frames, const GPtrArray *expressions)
{
  GPtrArray *columns = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_lane_values_free);
  Reading reading = { scope, frames, expressions, columns };

  for (guint i = 0; i < expressions->len; i++)
    g_ptr_array_add (columns, g_new0 (LwLaneValues, 1));

  lw_job_for_each (scope->job, LW_WARP_SIZE * columns->len, read_cell, &reading);
  lw_job_for_each (scope->job, LW_WARP_SIZE * columns->len, check_names, &reading);

  for (guint i = 0; i < columns->len; i++)
    {
      LwLaneValues *values = g_ptr_array_index (columns, i);

      values->pattern = lw_lane_values_find_pattern (values, TRUE, scope->hexadecimal);
    }
  return columns;
}
