#include "core/workbench/lw-status.h"

#include <glib/gi18n.h>

#include "core/history/lw-step-until.h"
#include "core/inferior/lw-history.h"
#include "core/run/lw-runner.h"

#define SEPARATOR "   ·   "

static const char *const state_names[] = {
  [LW_STATE_IDLE] = "idle",     [LW_STATE_RUNNING] = "running", [LW_STATE_STOPPED] = "stopped",
  [LW_STATE_EXITED] = "exited", [LW_STATE_FAILED] = "failed",
};

const char *
lw_state_get_name (LwState state)
{
  return state_names[state];
}

static const LwWait *
get_wait (const LwView *view)
{
  static const LwWait none;

  return view != NULL && view->kernel != NULL ? &view->warp.lanes[view->lane].wait : &none;
}

static void
add_ranks (GString *text, LwWorld *world)
{
  const LwLiveRank *current = lw_world_get_current (world);
  g_autofree char *message =
      current != NULL ? g_strdup_printf (_ ("Rank %u: %s"), current->number, text->str) : NULL;
  g_autofree char *summary = current != NULL ? lw_world_dup_summary (world) : NULL;

  if (message != NULL)
    g_string_assign (text, message);
  if (summary != NULL)
    g_string_append_printf (text, SEPARATOR "%s", summary);
}

char *
lw_status_dup_message (LwSession *session)
{
  LwInferior *inferior = lw_session_get_inferior (session);
  const LwView *view = lw_inferior_get_shown_view (inferior);
  g_autofree char *progress = lw_step_until_dup_progress (lw_inferior_get_step_until (inferior));
  GString *text = g_string_new (progress != NULL ? progress : lw_inferior_get_message (inferior));
  g_autofree char *wait = lw_wait_describe (get_wait (view));
  guint diverged = 0;
  guint alive = 0;

  for (guint i = 0; view != NULL && view->kernel != NULL && i < LW_WARP_SIZE; i++)
    {
      alive += (guint) view->warp.lanes[i].exists;
      diverged +=
          view->warp.lanes[i].exists && view->warp.lanes[i].pc != view->warp.lanes[view->lane].pc;
    }

  if (wait != NULL)
    g_string_append_printf (text, SEPARATOR "%s", wait);
  if (diverged > 0)
    {
      g_string_append (text, SEPARATOR);
      g_string_append_printf (text, _ ("%u of %u lanes diverged from the focus"), diverged, alive);
    }
  add_ranks (text, lw_session_get_world (session));
  return g_string_free (text, FALSE);
}

static LwFreezeMode
get_mode (LwInferior *inferior)
{
  return lw_runner_get_mode (lw_inferior_get_runner (inferior));
}

char *
lw_status_dup_tools (LwInferior *inferior)
{
  const LwView *view = lw_inferior_get_shown_view (inferior);
  const LwTarget *target = lw_inferior_get_target (inferior);
  g_autoptr (LwMachine) machine = target != NULL ? lw_path_dup_machine (target->path) : NULL;
  GString *text = g_string_new (NULL);

  if (lw_inferior_get_debugger (inferior)->has_cuda)
    {
      g_string_append_printf (text, _ ("Freeze: %s"),
                              lw_freeze_mode_get_label (get_mode (inferior)));
      g_string_append (text, SEPARATOR);
    }

  for (guint i = 0; view != NULL && i < view->devices->len; i++)
    {
      const LwDevice *device = g_ptr_array_index (view->devices, i);

      if (view->kernel != NULL ? view->kernel->device == device->id : i == 0)
        g_string_append_printf (text, "%s (%s)" SEPARATOR, device->name, device->architecture);
    }

  if (lw_inferior_get_debugger (inferior)->name != NULL)
    g_string_append (text, lw_inferior_get_debugger (inferior)->name);
  if (machine != NULL)
    g_string_append_printf (
        text, "%s%s", text->len > 0 && !g_str_has_suffix (text->str, SEPARATOR) ? SEPARATOR : "",
        lw_machine_get_name (machine));
  return g_string_free (text, FALSE);
}

void
lw_status_describe (LwSession *session, JsonBuilder *builder)
{
  LwInferior *inferior = lw_session_get_inferior (session);
  const LwLiveRank *rank = lw_world_get_current (lw_session_get_world (session));
  const LwView *view = lw_inferior_get_shown_view (inferior);
  gboolean has_line = view != NULL && view->frame->file != NULL;
  gboolean on_device = view != NULL && view->kernel != NULL;
  g_autofree char *file = has_line ? g_path_get_basename (view->frame->file) : NULL;
  g_autofree char *block = on_device ? lw_dim3_to_string (view->context.focus.block) : NULL;
  g_autofree char *thread = on_device ? lw_dim3_to_string (view->context.focus.thread) : NULL;
  g_autofree char *message = lw_status_dup_message (session);
  g_autofree char *tools = lw_status_dup_tools (inferior);

  lw_json_add_string (builder, "state", lw_state_get_name (lw_inferior_get_state (inferior)));
  if (rank != NULL)
    lw_json_add_int (builder, "rank", rank->number);
  lw_json_add_int (builder, "steps_back", lw_history_get_steps_back (inferior));
  lw_json_add_string (builder, "file", file);
  if (has_line)
    lw_json_add_int (builder, "line", view->frame->line);
  else
    lw_json_add_string (builder, "line", NULL);
  lw_json_add_string (builder, "function", view != NULL ? view->frame->function : NULL);
  lw_json_add_string (builder, "block", block);
  lw_json_add_string (builder, "thread", thread);
  lw_json_add_string (builder, "waiting", lw_wait_get_name (get_wait (view)));
  lw_json_add_string (builder, "message", message);
  lw_json_add_string (builder, "banner", lw_inferior_get_advice (inferior));
  lw_json_add_string (builder, "freeze", lw_freeze_mode_get_name (get_mode (inferior)));
  lw_json_add_string (builder, "tools", tools);
}
