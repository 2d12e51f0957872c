#include "core/gdb/lw-gdb-breakpoints.h"

#include "core/base/lw-machine.h"
#include "core/gdb/lw-batch.h"
#include "mi/lw-mi-quote.h"

static void
location_clear (gpointer data)
{
  LwBreakpointLocation *location = data;

  g_free (location->function);
  g_free (location->file);
}

void
lw_breakpoint_state_free (LwBreakpointState *self)
{
  g_array_unref (self->locations);
  g_free (self);
}

LwBreakpointState *
lw_breakpoint_state_copy (const LwBreakpointState *self)
{
  g_array_ref (self->locations);
  return g_memdup2 (self, sizeof *self);
}

gboolean
lw_breakpoint_state_is_at (const LwBreakpointState *self, guint64 address)
{
  for (guint i = 0; self != NULL && i < self->locations->len; i++)
    {
      const LwBreakpointLocation *location =
          &g_array_index (self->locations, LwBreakpointLocation, i);

      if (location->enabled && location->address == address)
        return TRUE;
    }
  return FALSE;
}

gboolean
lw_breakpoint_numbers_contain (const GArray *numbers, int number)
{
  for (guint i = 0; i < numbers->len; i++)
    if (g_array_index (numbers, int, i) == number)
      return TRUE;
  return FALSE;
}

static void
add_location (LwBreakpointState *state, const LwMiValue *fields)
{
  const char *enabled = lw_mi_get_string (fields, "enabled");
  LwBreakpointLocation location = {
    .enabled = g_strcmp0 (enabled, "y") == 0,
    .bad_condition = enabled != NULL && *enabled == 'N',
    .address = lw_mi_get_address (fields, "addr"),
    .function = g_strdup (lw_mi_get_string (fields, "func")),
    .file = g_strdup (lw_mi_get_string (fields, "fullname")),
    .line = lw_mi_get_int (fields, "line", 0),
  };

  g_array_append_val (state->locations, location);
}

LwBreakpointState *
lw_gdb_parse_breakpoint (const LwMiValue *results)
{
  LwBreakpointState *state = g_new0 (LwBreakpointState, 1);
  const LwMiValue *breakpoint = lw_mi_nth (results, 0);
  const LwMiValue *locations = lw_mi_get (breakpoint, "locations");

  state->number = lw_mi_get_int (breakpoint, "number", 0);
  state->locations = g_array_new (FALSE, FALSE, sizeof (LwBreakpointLocation));
  g_array_set_clear_func (state->locations, location_clear);

  /* Before mi3, the locations follow the breakpoint as nameless tuples. */
  for (guint i = 1; i < lw_mi_length (results); i++)
    add_location (state, lw_mi_nth (results, i));
  for (guint i = 0; i < lw_mi_length (locations); i++)
    add_location (state, lw_mi_nth (locations, i));
  if (state->locations->len == 0)
    add_location (state, breakpoint);
  return state;
}

static void
append_option (GString *command, const char *option, const char *value)
{
  g_autofree char *quoted = lw_mi_quote (value);

  g_string_append_printf (command, " %s %s", option, quoted);
}

/* An explicit location, because FILE:LINE breaks on a comma or colon in the path. */
static char *
build_command (const LwBreakpointRequest *request)
{
  GString *command = g_string_new (request->data != NULL ? "-break-watch" : "-break-insert -f");

  if (request->condition != NULL && request->data == NULL)
    append_option (command, "-c", request->condition);

  if (request->data != NULL)
    append_option (command, "", request->data);
  else if (request->function != NULL)
    append_option (command, "--function", request->function);
  else
    {
      append_option (command, "--source", lw_path_get_native (request->file));
      g_string_append_printf (command, " --line %d", request->line);
    }
  return g_string_free (command, FALSE);
}

LwBreakpointState *
lw_gdb_insert_breakpoint (LwJob *job, const LwBreakpointRequest *request, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);
  g_autofree char *command = build_command (request);
  const LwMiReply *reply = lw_batch_add (batch, "%s", command);

  return lw_batch_run_for (batch, reply, error) ? lw_gdb_parse_breakpoint (reply->results) : NULL;
}

void
lw_gdb_delete_breakpoint (LwJob *job, int number)
{
  LwBatch *batch = lw_batch_new (job, NULL, LW_BATCH_BREAKPOINTS);

  lw_batch_add (batch, "-break-delete %d", number);
  lw_batch_post (batch);
}

void
lw_gdb_enable_location (LwJob *job, LwBreakpointState *state, guint index, gboolean enabled)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_BREAKPOINTS);

  g_array_index (state->locations, LwBreakpointLocation, index).enabled = enabled;
  lw_batch_add (batch, "-break-%s %d.%u", enabled ? "enable" : "disable", state->number, index + 1);
  lw_batch_run (batch, NULL);
}

void
lw_gdb_enable_breakpoints (LwJob *job, const GArray *numbers, gboolean enabled)
{
  LwBatch *batch = lw_batch_new (job, NULL, LW_BATCH_BREAKPOINTS);

  for (guint i = 0; i < numbers->len; i++)
    lw_batch_add (batch, "-break-%s %d", enabled ? "enable" : "disable",
                  g_array_index (numbers, int, i));
  lw_batch_post (batch);
}

gboolean
lw_gdb_replace_step_breakpoints (LwJob *job,
                                 const LwFocus *thread,

                                 const GArray *addresses,
                                 GArray *numbers,
                                 GError **error)
{
  guint n_new = addresses != NULL ? addresses->len : 0;
  guint n_old = numbers->len;
  g_autoptr (LwBatch) batch =
      lw_batch_new (job, n_new > 0 ? &(LwContext){ *thread, 0 } : NULL, LW_BATCH_BREAKPOINTS);
  gboolean ok = TRUE;

  if (n_old + n_new == 0)
    return TRUE;

  for (guint i = 0; i < n_old; i++)
    lw_batch_add (batch, "-break-delete %d", g_array_index (numbers, int, i));
  for (guint i = 0; i < n_new; i++)
    lw_batch_add (batch, "-break-insert *0x%" G_GINT64_MODIFIER "x",
                  g_array_index (addresses, guint64, i));
  if (n_new == 0 && !lw_job_is_cancelled (job))
    lw_batch_post (g_steal_pointer (&batch));
  else if (!lw_batch_run (batch, error))
    return FALSE;

  g_array_set_size (numbers, 0);
  for (guint i = n_old; i < n_old + n_new; i++)
    {
      const LwMiReply *reply = g_ptr_array_index (batch->replies, i);
      int number = lw_mi_get_int (lw_mi_nth (reply->results, 0), "number", 0);

      if (number > 0)
        g_array_append_val (numbers, number);
      ok = ok && lw_reply_check (reply, error);
    }
  return ok;
}
