#include "core/warp/lw-lane-changes.h"

struct _LwLaneChanges
{
  guint stop_id;
  GHashTable *present;
  GHashTable *past;
};

static GHashTable *
table_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

LwLaneChanges *
lw_lane_changes_new (void)
{
  LwLaneChanges *self = g_new (LwLaneChanges, 1);

  *self = (LwLaneChanges){ 0, table_new (), table_new () };
  return self;
}

void
lw_lane_changes_free (LwLaneChanges *self)
{
  g_hash_table_unref (self->present);
  g_hash_table_unref (self->past);
  g_free (self);
}

void
lw_lane_changes_reset (LwLaneChanges *self)
{
  g_hash_table_remove_all (self->present);
  g_hash_table_remove_all (self->past);
}

/* Takes @key. */
static void
compare_cell (LwLaneChanges *self, char *key, LwLaneCell *cell)
{
  const char *now =
      cell->value != NULL && cell->value->error == NULL ? cell->value->fingerprint : "";
  const char *earlier = g_hash_table_lookup (self->present, key);
  const char *before;

  /* The user has changed it during this stop. */
  if (earlier != NULL && *earlier != '\0' && !g_str_equal (earlier, now))
    g_hash_table_insert (self->past, g_strdup (key), g_strdup (earlier));

  before = g_hash_table_lookup (self->past, key);
  cell->is_changed = lw_lane_cell_has_value (cell) && before != NULL && !g_str_equal (before, now);
  g_hash_table_insert (self->present, key, g_strdup (now));
}

void
lw_lane_changes_mark (LwLaneChanges *self,
                      const LwLaneReader *reader,
                      const char *expression,
                      LwLaneValues *values)
{
  const LwView *view = reader->scope->view;
  const GPtrArray *stack = reader->matcher.focus_stack;
  g_autofree char *block = lw_dim3_to_string (view->warp.block);
  g_autofree char *place =
      g_strdup_printf ("%d %s %u %d %s", view->warp.kernel, block, view->warp.index,
                       stack != NULL ? (int) stack->len - view->context.frame : 0,
                       view->frame->function != NULL ? view->frame->function : "");

  if (self->stop_id != view->stop_id)
    {
      g_hash_table_unref (self->past);
      self->past = self->present;
      self->present = table_new ();
      self->stop_id = view->stop_id;
    }

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    compare_cell (self, g_strdup_printf ("%s\n%u\n%s", place, lane, expression),
                  &values->cells[lane]);
}
