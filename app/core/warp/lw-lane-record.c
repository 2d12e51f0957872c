/* An expression's values in the lanes of a warp, into a record and back. */

#include "core/warp/lw-lane-record.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/values/lw-value-record.h"

GArray *
lw_lane_values_record (const LwLaneValues *self)
{
  GArray *cells = g_array_set_size (lw_recorded_values_new (), LW_WARP_SIZE);

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      const LwLaneCell *cell = &self->cells[lane];
      LwRecordedValue *recorded = lw_recorded_value_at (cells, lane);

      if (cell->value != NULL)
        lw_value_record (cell->value, recorded);
      lw_recorded_text_set (&recorded->text, cell->text);
      lw_recorded_text_set (&recorded->explanation, cell->explanation);
      recorded->level = (gint16) cell->frame;
      recorded->cell_error = (guint8) cell->error;
      recorded->is_failure = cell->error != LW_CELL_ERROR_NONE;
      recorded->has_changed = cell->is_changed != FALSE;
      recorded->is_other_variable = cell->is_other_variable != FALSE;
      recorded->is_not_finite = cell->is_not_finite != FALSE;
    }
  return cells;
}

const LwRecordedValue *
lw_record_find_lane_value (const LwRecord *self, const char *expression, guint lane)
{
  const GArray *column = lw_record_get_column (self, expression);
  const GPtrArray *focus_stack = self->stacks[self->view->lane];

  if (column != NULL)
    return lw_recorded_value_at (column, lane)->text != NULL ? lw_recorded_value_at (column, lane)
                                                             : NULL;
  if (lane == self->view->lane)
    return lw_record_find_value (self, self->view, expression);
  if (focus_stack == NULL || self->stacks[lane] == NULL)
    return NULL;
  return lw_record_find_variable (
      self, lane, lw_stack_match_frame (self->stacks[lane], focus_stack, self->view->context.frame),
      expression);
}

static void
recall_cell (LwLaneCell *cell, const LwRecordedValue *recorded)
{
  LwValue *value = lw_value_recall (recorded);

  *cell = (LwLaneCell){ .text = g_strdup (value->text), .value = value };
  if (value->error != NULL)
    {
      cell->error = recorded != NULL && recorded->cell_error != LW_CELL_ERROR_NONE
                        ? recorded->cell_error
                        : LW_CELL_ERROR_OTHER;
      cell->explanation = g_strdup (value->error->message);
      return;
    }

  cell->explanation = g_strdup (recorded->explanation);
  cell->frame = recorded->level;
  cell->is_changed = recorded->has_changed;
  cell->is_other_variable = recorded->is_other_variable;
  cell->is_not_finite =
      recorded->is_not_finite || (value->kind == LW_VALUE_NUMBER && !isfinite (value->real));
}

LwLaneValues *
lw_lane_values_recall (const LwRecord *record, const char *expression)
{
  LwLaneValues *self = g_new0 (LwLaneValues, 1);
  const LwRecordedValue *focus = lw_record_find_lane_value (record, expression, record->view->lane);

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      LwLaneCell *cell = &self->cells[lane];

      if (!record->view->warp.lanes[lane].exists)
        continue;

      recall_cell (cell, lw_record_find_lane_value (record, expression, lane));
      if (lw_lane_cell_has_value (cell) && cell->explanation == NULL && focus != NULL &&
          !focus->is_failure && g_strcmp0 (cell->value->type, focus->type) != 0)
        {
          cell->is_other_variable = TRUE;
          cell->explanation = g_strdup_printf (
              _ ("In this lane, “%s” is a different variable, of type %s. The focus "
                 "lane’s is of type %s."),
              expression, cell->value->type, focus->type);
        }
    }
  return self;
}
