/* Evaluates expressions in each lane of a warp, each lane in its own scope. */

#include "core/warp/lw-lane-values.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/values/lw-describe.h"

typedef struct
{
  LwLaneReader *reader;
  const LwWarp *warp;
  const GPtrArray *expressions;
  GPtrArray *columns;
  LwLaneFrame frames[LW_WARP_SIZE];
  guint32 pioneers; /* the lanes that have been read ahead of the others */
} Reading;

/* What the first lane at a place finds out for the others. See LwScope. */
typedef struct
{
  GHashTable *plain_names;
  GHashTable *simple_types;
} Place;

typedef struct
{
  Reading *reading;
  guint lane;
  LwScope scope;
} Row;

const char *
lw_cell_error_get_name (LwCellError error)
{
  static const char *const names[] = { NULL, "scope", "shadow", "frame", "other" };

  return names[error];
}

void
lw_json_add_lane_cell (JsonBuilder *builder, const LwLaneCell *cell)
{
  lw_json_add_string (builder, "text", cell->text != NULL ? cell->text : "");
  lw_json_add_string (builder, "error", lw_cell_error_get_name (cell->error));
  lw_json_add_string (builder, "tooltip", cell->explanation);
  if (cell->value != NULL && cell->value->allocation != NULL)
    lw_json_add_string (builder, "allocation", cell->value->allocation);
  lw_json_add_boolean (builder, "changed", cell->is_changed);
  lw_json_add_boolean (builder, "not_finite", cell->is_not_finite);
}

gboolean
lw_lane_cell_has_value (const LwLaneCell *self)
{
  return self->text != NULL && self->error == LW_CELL_ERROR_NONE;
}

gboolean
lw_lane_cell_is_abridged (const LwLaneCell *self)
{
  return strstr (self->text, "…") != NULL || strstr (self->text, "??") != NULL;
}

void
lw_lane_cell_clear (LwLaneCell *self)
{
  g_free (self->text);
  g_free (self->explanation);
  g_clear_pointer (&self->value, lw_value_free);
}

void
lw_lane_values_free (LwLaneValues *self)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    lw_lane_cell_clear (&self->cells[lane]);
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
  return (value->kind == LW_VALUE_STRUCT || value->kind == LW_VALUE_ARRAY) && *value->text == '{' &&
         lw_text_matches (value->text, "(?i)[{ ]-?(nan|inf)[,}]");
}

void
lw_lane_cell_take_value (LwLaneCell *cell, LwValue *value)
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
  const LwView *view = reading->reader->scope->view;

  if (reading->frames[lane].level == LW_UNKNOWN_STACK)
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
        cell->explanation = g_strdup_printf (_ ("In this lane, “%s” is a different variable from "
                                                "the focus lane’s, of the same type."),
                                             shadow->name);
      return;
    }

  text = shadow->hides_focus
             ? g_strdup_printf (_ ("shadowed by %s"), shadow->type)
             /* Translators: a name, and its type. */
             : g_strdup_printf (_ ("%s is %s in this lane"), shadow->name, shadow->type);
  cause = g_strdup_printf (
      _ ("In this lane, “%s” is a different variable, of type %s. The focus lane’s is of type %s."),
      shadow->name, shadow->type, shadow->focus_type);
  if (cell->error == LW_CELL_ERROR_NONE)
    outcome = g_strdup_printf (_ ("This lane’s own value: %s"), cell->text);
  cell->is_not_finite = FALSE;
  set_cell (cell, LW_CELL_ERROR_SHADOW, text,
            g_strjoin ("\n", cause, outcome != NULL ? outcome : cell->explanation, NULL));
}

static LwLaneCell *
get_cell (const Reading *reading, guint lane, guint column)
{
  return &((LwLaneValues *) g_ptr_array_index (reading->columns, column))->cells[lane];
}

static Place *
place_new (void)
{
  Place *self = g_new (Place, 1);

  self->plain_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->simple_types = lw_simple_types_new ();
  return self;
}

static void
place_free (Place *self)
{
  g_hash_table_unref (self->plain_names);
  g_hash_table_unref (self->simple_types);
  g_free (self);
}

static char *
make_place_key (const LwLaneFrame *frame)
{
  return g_strdup_printf ("%" G_GINT64_MODIFIER "x %d", frame->place, frame->level);
}

static Row
get_row (Reading *reading, guint lane)
{
  g_autofree char *key = make_place_key (&reading->frames[lane]);
  const Place *place = g_hash_table_lookup (reading->reader->notes->places, key);
  Row row = { reading, lane, *reading->reader->scope };

  row.scope.context =
      (LwContext){ lw_warp_get_lane_focus (reading->warp, lane), reading->frames[lane].level };
  row.scope.pc = reading->warp->lanes[lane].pc;
  row.scope.plain_names = place != NULL ? place->plain_names : NULL;
  row.scope.simple_types = place != NULL ? place->simple_types : NULL;
  row.scope.pieces = reading->reader->pieces;
  return row;
}

static gboolean
is_wanted (const Row *row, const char *expression)
{
  return !row->reading->reader->wants_locals ||
         g_hash_table_contains (row->scope.plain_names, expression);
}

static void
read_cell (LwJob *job, guint column, gpointer data)
{
  Row *row = data;
  LwLaneCell *cell = get_cell (row->reading, row->lane, column);
  const char *expression = g_ptr_array_index (row->reading->expressions, column);

  cell->frame = row->scope.context.frame;
  if (cell->frame < 0)
    set_no_frame (cell, row->reading, row->lane);
  else if (is_wanted (row, expression))
    lw_lane_cell_take_value (cell, lw_evaluate (&row->scope, expression));
  else
    set_cell (cell, LW_CELL_ERROR_SCOPE, _ ("not in scope"), NULL);
}

/* A focus switch costs as much as ten evaluations, so a lane's columns go down the pipe together.
 */
static void
read_row (LwJob *job, guint lane, gpointer data)
{
  Row row = get_row (data, lane);

  if (row.reading->warp->lanes[lane].exists && (row.reading->pioneers >> lane & 1) == 0)
    lw_job_for_each (job, row.reading->columns->len, read_cell, &row);
}

/* The first lane at a new place goes ahead. */
static void
read_first_lane (LwJob *job, guint lane, gpointer data)
{
  Reading *reading = data;
  GHashTable *places = reading->reader->notes->places;
  g_autofree char *key = make_place_key (&reading->frames[lane]);
  Row row;

  if (reading->frames[lane].level < 0 || g_hash_table_contains (places, key))
    return;

  g_hash_table_insert (places, g_steal_pointer (&key), place_new ());
  row = get_row (reading, lane);
  lw_gdb_add_local_names (job, &row.scope.context, row.scope.plain_names);
  read_row (job, lane, reading);
  reading->pioneers |= 1U << lane;
}

static gboolean
is_at (const Reading *reading, guint lane, guint64 place)
{
  return reading->frames[lane].level >= 0 && reading->frames[lane].place == place;
}

/* The first lane at each place other than the focus lane's answers for all that are there. */
static gboolean
speaks_for_its_place (const Reading *reading, guint lane)
{
  guint64 place = reading->frames[lane].place;
  guint first = 0;

  while (first <= lane && !is_at (reading, first, place))
    first++;
  return first == lane && place != reading->reader->matcher.focus_place;
}

static void
learn_names (LwJob *job, guint lane, gpointer data)
{
  Reading *reading = data;
  LwLaneReader *reader = reading->reader;
  Row row = get_row (reading, lane);
  g_autoptr (GPtrArray) wanted = NULL;

  if (!speaks_for_its_place (reading, lane))
    return;

  wanted = g_ptr_array_new ();
  for (guint i = 0; i < reading->expressions->len; i++)
    if (is_wanted (&row, g_ptr_array_index (reading->expressions, i)))
      g_ptr_array_add (wanted, g_ptr_array_index (reading->expressions, i));
  lw_name_table_learn (reader->notes->names, &row.scope, reading->frames[lane].place, wanted);
  lw_name_table_learn (reader->notes->names, reader->scope, reader->matcher.focus_place, wanted);
}

/* The questions about names go down the pipe with the values, not after them. */
static void
read_names_or_rows (LwJob *job, guint part, gpointer data)
{
  lw_job_for_each (job, LW_WARP_SIZE, part == 0 ? learn_names : read_row, data);
}

static void
mark_shadows (const Reading *reading, guint first, guint column)
{
  LwLaneReader *reader = reading->reader;
  guint64 place = reading->frames[first].place;
  g_auto (LwShadow) shadow = { 0 };

  if (get_cell (reading, first, column)->error == LW_CELL_ERROR_SCOPE)
    return;

  lw_name_table_find_shadow (reader->notes->names, reader->matcher.focus_place, place,
                             g_ptr_array_index (reading->expressions, column), &shadow);
  for (guint lane = first; shadow.name != NULL && lane < LW_WARP_SIZE; lane++)
    if (is_at (reading, lane, place))
      set_shadow (get_cell (reading, lane, column), &shadow);
}

LwSample
lw_sample_take (const LwValue *value)
{
  if (value->kind == LW_VALUE_POINTER && g_str_has_prefix (value->text, "0x"))
    return (LwSample){ value->text, LW_SAMPLE_ADDRESS, g_ascii_strtoull (value->text, NULL, 16) };
  if (value->kind != LW_VALUE_NUMBER)
    return (LwSample){ value->text, LW_SAMPLE_TEXT, 0 };
  if (lw_number_type_is_float (value->number))
    return (LwSample){ value->text, LW_SAMPLE_REAL,
                       value->number == LW_NUMBER_F64 ? value->real : (float) value->real,
                       value->number == LW_NUMBER_F32 };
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
      if (lw_lane_cell_is_abridged (cell))
        return NULL;
      samples[lane] = lw_sample_take (cell->value);
    }
  return lw_pattern_find (samples, hexadecimal);
}

static LwLaneNotes *
notes_new (void)
{
  LwLaneNotes *self = g_new (LwLaneNotes, 1);

  self->names = lw_name_table_new ();
  self->places =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) place_free);
  return self;
}

void
lw_lane_notes_free (LwLaneNotes *self)
{
  lw_name_table_free (self->names);
  g_hash_table_unref (self->places);
  g_free (self);
}

void
lw_lane_reader_init (LwLaneReader *self, const LwScope *scope)
{
  self->scope = scope;
  self->notes = notes_new ();
  self->pieces = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  lw_frame_matcher_init (&self->matcher, scope->job, scope->view);
}

void
lw_lane_reader_take_notes (LwLaneReader *self, LwLaneNotes *notes)
{
  lw_lane_notes_free (self->notes);
  self->notes = notes;
}

void
lw_lane_reader_clear (LwLaneReader *self)
{
  lw_frame_matcher_clear (&self->matcher);
  g_clear_pointer (&self->notes, lw_lane_notes_free);
  g_clear_pointer (&self->pieces, g_hash_table_unref);
}

GPtrArray *
lw_lane_reader_read (LwLaneReader *self, const LwWarp *warp, const GPtrArray *expressions)
{
  Reading reading = {
    .reader = self,
    .warp = warp,
    .expressions = expressions,
    .columns = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_lane_values_free),
  };

  for (guint i = 0; i < expressions->len; i++)
    g_ptr_array_add (reading.columns, g_new0 (LwLaneValues, 1));

  lw_frame_matcher_match (&self->matcher, warp, reading.frames);
  lw_job_for_each (self->scope->job, LW_WARP_SIZE, read_first_lane, &reading);
  lw_job_for_each (self->scope->job, 2, read_names_or_rows, &reading);
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    for (guint i = 0; i < expressions->len && speaks_for_its_place (&reading, lane); i++)
      mark_shadows (&reading, lane, i);
  return reading.columns;
}
