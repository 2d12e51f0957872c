/* The models of the docks, by the names that scripts and saved state give them. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/array/lw-array-model.h"
#include "core/checker/lw-findings.h"
#include "core/diagnosis/lw-diagnosis.h"
#include "core/grid/lw-grid-watch.h"
#include "core/history/lw-comparison.h"
#include "core/history/lw-lane-recorder.h"
#include "core/history/lw-timeline.h"
#include "core/info/lw-call-stack.h"
#include "core/info/lw-cuda-info.h"
#include "core/info/lw-threads.h"
#include "core/live-ranks/lw-rank-stacks.h"
#include "core/live-ranks/lw-rank-watch.h"
#include "core/low-level/lw-console.h"
#include "core/low-level/lw-disassembly.h"
#include "core/low-level/lw-registers.h"
#include "core/memory-view/lw-memory-model.h"
#include "core/run/lw-breakpoints-model.h"
#include "core/run/lw-signals-model.h"
#include "core/search/lw-find-results.h"
#include "core/values/lw-locals.h"
#include "core/values/lw-watches.h"
#include "core/warp/lw-warp-watch.h"
#include "core/workbench/lw-workbench-private.h"

typedef struct
{
  const char *name;
  gboolean is_numbered; /* there are four, from "NAME-1" */
  LwTabGroup group;
  GType (*get_type) (void);
  gpointer (*create) (LwWorkbench *self); /* for one that needs more than an inferior */
  gboolean is_recorded;                   /* for the history, also while it is out of sight */
} Kind;

static gpointer
create_watches (LwWorkbench *self)
{
  return lw_watches_new (lw_workbench_get_inferior (self), TRUE);
}

static gpointer
create_breakpoints (LwWorkbench *self)
{
  return lw_breakpoints_model_new (lw_workbench_get_inferior (self),
                                   lw_session_get_breakpoints (self->session));
}

static gpointer
create_output (LwWorkbench *self)
{
  LwLogModel *model =
      g_object_new (LW_TYPE_LOG_MODEL, "inferior", lw_workbench_get_inferior (self), NULL);

  lw_log_model_set_log (
      model, lw_session_get_log (self->session),
      _ ("Messages from the debugger appear here. The program’s own output is in Terminal."));
  return model;
}

static gboolean
run_command (gpointer self, const char *name, const char *argument, GError **error)
{
  return lw_workbench_run (self, name, argument, error);
}

static gpointer
create_console (LwWorkbench *self)
{
  LwConsole *console =
      g_object_new (LW_TYPE_CONSOLE, "inferior", lw_workbench_get_inferior (self), NULL);

  lw_console_set_performer (console, run_command, self);
  return console;
}

static gpointer
create_rank_watch (LwWorkbench *self)
{
  return g_object_new (LW_TYPE_RANK_WATCH, "inferior", lw_workbench_get_inferior (self), "world",
                       lw_session_get_world (self->session), NULL);
}

static gpointer
create_ranks (LwWorkbench *self)
{
  LwRanks *ranks = g_object_new (LW_TYPE_RANKS, "inferior", lw_workbench_get_inferior (self), NULL);

  lw_rank_stacks_add_to (ranks, lw_session_get_world (self->session));
  return ranks;
}

static const Kind kinds[] = {
  { "array", FALSE, LW_TAB_GROUP_RIGHT, lw_array_model_get_type },
  { "breakpoints", FALSE, LW_TAB_GROUP_BOTTOM_LEFT, .create = create_breakpoints },
  { "call-stack", FALSE, LW_TAB_GROUP_BOTTOM_LEFT, lw_call_stack_get_type },
  { "compare", FALSE, LW_TAB_GROUP_BOTTOM_MIDDLE, lw_comparison_get_type },
  { "console", FALSE, LW_TAB_GROUP_BOTTOM_MIDDLE, .create = create_console },
  { "cuda-info", FALSE, LW_TAB_GROUP_BOTTOM_RIGHT, lw_cuda_info_get_type },
  { "diagnosis", FALSE, LW_TAB_GROUP_RIGHT, lw_diagnosis_get_type },
  { "disassembly", FALSE, LW_TAB_GROUP_CODE, lw_disassembly_get_type },
  { "find-results", FALSE, LW_TAB_GROUP_BOTTOM_MIDDLE, lw_find_results_get_type },
  { "grid-watch", FALSE, LW_TAB_GROUP_RIGHT, lw_grid_watch_get_type },
  { "locals", FALSE, LW_TAB_GROUP_BOTTOM_LEFT, lw_locals_get_type, .is_recorded = TRUE },
  { "memory", TRUE, LW_TAB_GROUP_BOTTOM_MIDDLE, lw_memory_model_get_type },
  { "memory-checker", FALSE, LW_TAB_GROUP_RIGHT, lw_findings_get_type },
  { "output", FALSE, LW_TAB_GROUP_BOTTOM_MIDDLE, .create = create_output },
  { "rank-watch", FALSE, LW_TAB_GROUP_BOTTOM_RIGHT, .create = create_rank_watch },
  { "ranks", FALSE, LW_TAB_GROUP_LEFT, .create = create_ranks },
  { "registers", FALSE, LW_TAB_GROUP_BOTTOM_RIGHT, lw_registers_get_type },
  { "signals", FALSE, LW_TAB_GROUP_BOTTOM_MIDDLE, lw_signals_model_get_type },
  { "threads", FALSE, LW_TAB_GROUP_BOTTOM_RIGHT, lw_threads_get_type },
  { "timeline", FALSE, LW_TAB_GROUP_BOTTOM_RIGHT, lw_timeline_get_type, .is_recorded = TRUE },
  { "warp-watch", TRUE, LW_TAB_GROUP_RIGHT, lw_warp_watch_get_type, .is_recorded = TRUE },
  { "watch", TRUE, LW_TAB_GROUP_BOTTOM_LEFT, .create = create_watches, .is_recorded = TRUE },
};

static const Kind *
find_kind (const char *id)
{
  for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS (kinds); kind++)
    if (g_str_has_prefix (id, kind->name) &&
        g_regex_match_simple (kind->is_numbered ? "^-[1-4]$" : "^$", id + strlen (kind->name), 0,
                              0))
      return kind;
  return NULL;
}

gpointer
lw_workbench_get_model (LwWorkbench *self, const char *id)
{
  LwModel *model = g_hash_table_lookup (self->models, id);
  const Kind *kind;

  if (model != NULL || (kind = find_kind (id)) == NULL)
    return model;

  model = kind->create != NULL ? kind->create (self)
                               : g_object_new (kind->get_type (), "inferior",
                                               lw_workbench_get_inferior (self), NULL);
  lw_session_bind_model (self->session, model);
  if (g_str_equal (id, "warp-watch-1"))
    lw_warp_watch_offer_autos (LW_WARP_WATCH (model));
  if (kind->is_recorded)
    lw_model_keep_recording (model);
  g_hash_table_insert (self->models, g_strdup (id), model);
  return model;
}

void
lw_workbench_start_recording (LwWorkbench *self)
{
  self->lane_recorder =
      g_object_new (LW_TYPE_LANE_RECORDER, "inferior", lw_workbench_get_inferior (self), NULL);
  lw_session_bind_model (self->session, self->lane_recorder);
  lw_model_keep_recording (self->lane_recorder);
  lw_workbench_get_model (self, "locals");
}

LwTabGroup
lw_workbench_get_tab_group (const char *id)
{
  return find_kind (id)->group;
}

gpointer
lw_workbench_show_model (LwWorkbench *self, const char *id)
{
  if (self->frontend != NULL)
    LW_FRONTEND_GET_IFACE (self->frontend)->show_dock (self->frontend, id);
  return lw_workbench_get_model (self, id);
}

static void
save_dock (gpointer id, gpointer model, gpointer docks)
{
  if (LW_MODEL_GET_CLASS (model)->save != NULL)
    LW_MODEL_GET_CLASS (model)->save (model, lw_member_ensure_object (docks, id));
}

void
lw_workbench_save_docks (LwWorkbench *self, JsonObject *docks)
{
  g_hash_table_foreach (self->models, save_dock, docks);
}

static void
make_dock (JsonObject *docks, const char *id, JsonNode *value, gpointer self)
{
  lw_workbench_get_model (self, id);
}

static void
load_dock (gpointer id, gpointer model, gpointer docks)
{
  if (LW_MODEL_GET_CLASS (model)->load != NULL)
    LW_MODEL_GET_CLASS (model)->load (model, lw_member_ensure_object (docks, id));
}

void
lw_workbench_load_docks (LwWorkbench *self, JsonObject *docks)
{
  json_object_foreach_member (docks, make_dock, self);
  g_hash_table_foreach (self->models, load_dock, docks);
}
