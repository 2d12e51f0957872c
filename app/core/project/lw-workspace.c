#include "core/project/lw-workspace-private.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/project/lw-lone-source.h"
#include "core/project/lw-recent.h"
#include "core/session/lw-world.h"
#include "core/values/lw-type-view.h"

enum
{
  LEAVING,
  ENTERED,
  CHANGED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwWorkspace, lw_workspace, G_TYPE_OBJECT)

LwProject *
lw_workspace_get_project (LwWorkspace *self)
{
  return self->project;
}

void
lw_workspace_emit_changed (LwWorkspace *self)
{
  g_signal_emit (self, signals[CHANGED], 0);
}

gboolean
lw_workspace_is_debugging (LwWorkspace *self)
{
  LwState state = lw_session_get_state (self->session);

  return state == LW_STATE_STOPPED || lw_world_is_alive (lw_session_get_world (self->session)) ||
         (state == LW_STATE_RUNNING &&
          !lw_inferior_is_starting (lw_session_get_inferior (self->session)));
}

gboolean
lw_workspace_owns_target (LwWorkspace *self)
{
  const LwTarget *target = lw_session_get_target (self->session);

  if (self->project == NULL || target == NULL)
    return self->project != NULL;
  if (target->kind == self->target_kind && g_strcmp0 (target->path, self->target_path) == 0)
    return TRUE;
  return self->target_path != NULL && target->kind != LW_TARGET_REMOTE &&
         target->kind != LW_TARGET_PROGRAM && !lw_workspace_is_debugging (self);
}

LwLaunch *
lw_workspace_dup_launch (LwWorkspace *self)
{
  LwLaunch *launch =
      self->project != NULL
          ? lw_project_dup_launch (self->project, lw_project_get_selected (self->project))
          : NULL;

  if (launch != NULL && self->arguments != NULL)
    {
      g_strfreev (launch->target->arguments);
      launch->target->arguments = g_strdupv (self->arguments);
    }
  if (launch != NULL && self->launcher != NULL && launch->target->kind == LW_TARGET_PROGRAM)
    lw_text_set (&launch->target->launcher, self->launcher);
  if (launch != NULL && self->ranks != NULL)
    lw_text_set (&launch->target->ranks, self->ranks);
  /* The command line's debugger wins, so the file's needs no approval. */
  if (launch != NULL && lw_session_has_chosen_debugger (self->session))
    g_clear_pointer (&launch->target->debugger, g_free);
  return launch;
}

void
lw_workspace_set_launcher (LwWorkspace *self, const char *launcher, const char *ranks)
{
  lw_text_set (&self->launcher, launcher);
  lw_text_set (&self->ranks, ranks);
}

gboolean
lw_workspace_is_approved (LwWorkspace *self, const char *command)
{
  return g_strcmp0 (command, self->launcher) == 0 ||
         lw_project_is_approved (self->project, command);
}

static gboolean
has_mapping (GPtrArray *mappings, const char *from, const char *to)
{
  for (guint i = 0; i < mappings->len; i += 2)
    if (g_str_equal (mappings->pdata[i], from) && g_str_equal (mappings->pdata[i + 1], to))
      return TRUE;
  return FALSE;
}

GPtrArray *
lw_workspace_dup_own_mappings (LwWorkspace *self)
{
  const GPtrArray *all = lw_source_map_get_mappings (lw_session_get_source_map (self->session));
  GPtrArray *own = g_ptr_array_new_with_free_func (g_free);

  for (guint i = all->len; i > 0; i -= 2)
    if (!has_mapping (self->mappings, all->pdata[i - 2], all->pdata[i - 1]))
      {
        g_ptr_array_add (own, g_strdup (all->pdata[i - 2]));
        g_ptr_array_add (own, g_strdup (all->pdata[i - 1]));
      }
  return own;
}

static void
replace_mappings (LwWorkspace *self, GPtrArray *mappings)
{
  LwSourceMap *map = lw_session_get_source_map (self->session);
  g_autoptr (GPtrArray) own = lw_workspace_dup_own_mappings (self);

  lw_source_map_clear_mappings (map);
  for (guint i = 0; i < mappings->len; i += 2)
    lw_source_map_add_mapping (map, mappings->pdata[i], mappings->pdata[i + 1]);
  for (guint i = 0; i < own->len; i += 2)
    lw_source_map_add_mapping (map, own->pdata[i], own->pdata[i + 1]);

  g_ptr_array_unref (self->mappings);
  self->mappings = g_ptr_array_ref (mappings);
}

void
lw_workspace_hand_over (LwWorkspace *self, LwLaunch *launch, const char *message)
{
  g_autofree char *debugger = lw_launch_dup_debugger_command (launch);
  LwTarget *target = launch->target;

  if (!lw_project_is_approved (self->project, debugger))
    {
      g_clear_pointer (&target->debugger, g_free);
      g_clear_pointer (&target->debugger_arguments, g_strfreev);
    }
  if (!lw_workspace_is_approved (self, target->launcher))
    g_clear_pointer (&target->launcher, g_free);
  if (!lw_project_is_approved (self->project, target->server_command))
    g_clear_pointer (&target->server_command, g_free);
  for (guint i = 0; target->debugger_commands != NULL && target->debugger_commands[i] != NULL; i++)
    if (!lw_project_is_approved (self->project, target->debugger_commands[i]))
      g_clear_pointer (&target->debugger_commands, g_strfreev);

  if (launch->environment_file != NULL)
    lw_project_log_notes (self->project, launch->environment_file, launch->notes);

  target->opens_quietly = self->keeps_view;
  lw_text_set (&self->target_path, target->path);
  self->target_kind = target->kind;
  replace_mappings (self, launch->mappings);

  if (message != NULL)
    lw_inferior_set_target (lw_session_get_inferior (self->session), target, message);
  else
    lw_inferior_open (lw_session_get_inferior (self->session), target);
}

/* Until its targets are known, a project's folder stands in for them, so that it can be started. */
static void
hand_over_folder (LwWorkspace *self, const char *message)
{
  g_autoptr (LwTarget) folder =
      lw_target_new (LW_TARGET_PROGRAM, lw_project_get_base (self->project));

  lw_text_set (&self->target_path, folder->path);
  self->target_kind = folder->kind;
  lw_inferior_set_target (lw_session_get_inferior (self->session), folder, message);
}

void
lw_workspace_show_status (LwWorkspace *self, const char *message)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);

  if (lw_workspace_is_debugging (self))
    return;
  if (launch != NULL)
    lw_workspace_hand_over (self, launch, message);
  else
    hand_over_folder (self, message);
}

/* Why the debugger cannot open the target by itself; NULL if it can. */
static const char *
explain_waiting (LwWorkspace *self, const LwLaunch *launch)
{
  if (launch != NULL && !lw_machine_is_connected (launch->target->machine))
    return _ ("Ready. Press F5 to connect.");
  if (lw_workspace_needs_configuring (self))
    return _ ("Not configured yet. Use Build > Configure to list the targets, or press F5.");
  if (launch == NULL)
    return _ ("The project has no executable target.");
  if (launch->target->kind == LW_TARGET_PROCESS)
    return _ ("Ready. Press F5 to attach.");
  if (launch->obstacle != NULL && json_object_get_size (launch->questions) == 0)
    return launch->obstacle;
  if (launch->build.command != NULL && !lw_target_check (launch->target, NULL))
    return _ ("Not built yet. Press F5 to build and start, or Ctrl+Shift+B to build.");
  if (launch->target->kind == LW_TARGET_REMOTE)
    return _ ("Ready. Press F5 to connect.");
  if (json_object_get_size (launch->questions) > 0 && !lw_target_check (launch->target, NULL))
    return _ ("Ready. Press F5 to start.");
  return NULL;
}

/* With no program to ask yet, this gives somewhere to click a breakpoint. */
static void
reveal_source (LwWorkspace *self, const LwLaunch *launch)
{
  const char *source = launch->source;

  if (launch->target_name != NULL)
    source = lw_build_target_find_main (lw_build_system_find_target (
        lw_project_get_build_system (self->project), launch->target_name));
  if (source != NULL && !self->keeps_view)
    lw_session_reveal (self->session, source, 1);
}

void
lw_workspace_apply (LwWorkspace *self)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);
  const char *message = explain_waiting (self, launch);

  if (launch != NULL)
    lw_workspace_hand_over (self, launch, message);
  else if (lw_project_get_build_system (self->project) != NULL)
    hand_over_folder (self, message);
  else
    {
      g_clear_pointer (&self->target_path, g_free);
      lw_session_close (self->session);
    }
  if (launch != NULL && message != NULL)
    reveal_source (self, launch);
}

void
lw_workspace_keep_view (LwWorkspace *self)
{
  self->keeps_view = TRUE;
}

static void
leave (LwWorkspace *self)
{
  g_clear_pointer (&self->build, lw_build_free);
  if (self->project != NULL)
    g_signal_emit (self, signals[LEAVING], 0);
  g_clear_pointer (&self->project, lw_project_free);
  g_clear_pointer (&self->arguments, g_strfreev);
  g_clear_pointer (&self->target_path, g_free);
  g_clear_pointer (&self->awaited, g_free);
  self->keeps_view = FALSE;
  lw_source_map_set_project_folder (lw_session_get_source_map (self->session), NULL);
}

/* Views run nothing, so they need no approval. */
static void
load_type_views (LwWorkspace *self)
{
  LwInferior *inferior = lw_session_get_inferior (self->session);
  g_autofree char *path =
      self->project != NULL
          ? g_build_filename (lw_project_get_base (self->project), LW_TYPE_VIEWS_FILE_NAME, NULL)
          : NULL;
  g_autoptr (GError) error = NULL;

  if (!lw_type_views_load (lw_inferior_get_type_views (inferior), path, &error))
    lw_log_add_at (lw_session_get_log (self->session), LW_LOG_ERROR, path, 0,
                   _ ("The type views in “%s” are not used. %s"), path, error->message);
}

void
lw_workspace_close (LwWorkspace *self)
{
  leave (self);
  lw_session_close (self->session);
  load_type_views (self);
  g_signal_emit (self, signals[ENTERED], 0);
  lw_workspace_emit_changed (self);
}

static void
remember (LwWorkspace *self)
{
  LwLog *log = lw_session_get_log (self->session);
  g_autoptr (GError) state_error = NULL;
  g_autoptr (GError) recent_error = NULL;

  if (!lw_project_make_persistent (self->project, &state_error))
    lw_log_add (log, LW_LOG_ERROR,
                _ ("Breakpoints, watches and the layout are neither restored nor saved. %s"),
                state_error->message);
  if (!lw_recent_add (lw_project_get_path (self->project), log, &recent_error))
    lw_log_add (log, LW_LOG_WARNING, _ ("The list of recent projects was not saved. %s"),
                recent_error->message);
}

static void
set_arguments (LwWorkspace *self, char **arguments)
{
  if (arguments == NULL)
    return;

  if (lw_project_get_file (self->project) == NULL)
    {
      lw_member_set_words (lw_project_get_selected (self->project), "arguments", arguments);
      lw_project_set_configurations (self->project, lw_project_get_configurations (self->project),
                                     NULL);
    }
  else if (arguments[0] != NULL)
    self->arguments = g_strdupv (arguments);
}

/* Takes @project. */
static void
enter (LwWorkspace *self, LwProject *project, char **arguments)
{
  leave (self);
  lw_session_close (self->session);
  self->project = project;
  lw_project_set_vias (project, lw_inferior_get_vias (lw_session_get_inferior (self->session)));
  if (lw_project_get_file (project) != NULL)
    lw_source_map_set_project_folder (lw_session_get_source_map (self->session),
                                      lw_project_get_base (project));
  if (self->is_persistent)
    remember (self);
  set_arguments (self, arguments);
  load_type_views (self);

  g_signal_emit (self, signals[ENTERED], 0);
  lw_workspace_apply (self);
  lw_workspace_emit_changed (self);
}

static gboolean
open_bare (LwWorkspace *self, const char *path, char **arguments, GError **error)
{
  g_autoptr (LwTarget) target = lw_target_new_for_file (path);
  g_auto (GStrv) files = NULL;

  /* A dump's arguments are the other files of its process. */
  if (target->kind == LW_TARGET_DUMP)
    {
      files = g_strdupv (arguments);
      for (char **file = files; file != NULL && *file != NULL; file++)
        {
          g_autofree char *written = *file;

          *file = lw_machine_resolve_path (target->machine, written);
        }
      lw_target_complete_dump (target, arguments = files, "/");
    }

  if (lw_is_lone_source (path) ? lw_file_test (path, G_FILE_TEST_IS_REGULAR)
                               : lw_target_check (target, NULL))
    enter (self, lw_project_new_bare (target, lw_session_get_log (self->session)), arguments);
  else if (self->project != NULL)
    return lw_target_check (target, error);
  else
    {
      /* The inferior says why, and offers to try again. */
      target->arguments = g_strdupv (arguments);
      lw_inferior_open (lw_session_get_inferior (self->session), target);
    }
  return TRUE;
}

gboolean
lw_workspace_open (LwWorkspace *self, const char *path, char **arguments, GError **error)
{
  g_autoptr (LwProject) project = NULL;
  gboolean is_read;

  if (!lw_project_is_project_path (path))
    return open_bare (self, path, arguments, error);

  project = lw_project_new (path, lw_session_get_log (self->session));
  is_read = lw_project_reload (project, error);
  if (is_read || lw_project_is_imported (project))
    enter (self, g_steal_pointer (&project), arguments);
  return is_read;
}

gboolean
lw_workspace_fail_unconfigured (LwWorkspace *self, GError **error)
{
  if (self->project == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("No project or program is open."));
  if (lw_project_get_build_system (self->project) != NULL)
    return lw_fail (
        error, LW_ERROR_FAILED,
        _ ("“%s” has no executable target. Add a configuration in Build > Configurations."),
        lw_project_get_path (self->project));
  return lw_fail (error, LW_ERROR_FAILED,
                  _ ("“%s” has no configuration to launch. Add one in Build > Configurations."),
                  lw_project_get_path (self->project));
}

gboolean
lw_workspace_reload (LwWorkspace *self, GError **error)
{
  if (self->project == NULL)
    return lw_workspace_fail_unconfigured (self, error);
  if (!lw_project_reload (self->project, error))
    return FALSE;

  load_type_views (self);
  if (lw_session_get_target (self->session) == NULL)
    lw_workspace_apply (self);
  lw_workspace_emit_changed (self);
  return TRUE;
}

static gboolean
check_selectable (LwWorkspace *self, GError **error)
{
  if (self->project == NULL)
    return lw_workspace_fail_unconfigured (self, error);
  return self->build == NULL ||
         lw_fail (error, LW_ERROR_FAILED, _ ("A build is running. Wait for it, or cancel it."));
}

gboolean
lw_workspace_select (LwWorkspace *self, const char *name, GError **error)
{
  if (!check_selectable (self, error) ||
      (name != NULL && !lw_project_choose (self->project, name, error)))
    return FALSE;

  g_clear_pointer (&self->arguments, g_strfreev);
  if (!lw_workspace_is_debugging (self) ||
      !lw_inferior_is_live (lw_session_get_inferior (self->session)))
    lw_workspace_apply (self);
  lw_workspace_emit_changed (self);
  return TRUE;
}

gboolean
lw_workspace_select_preset (LwWorkspace *self, const char *name, GError **error)
{
  return check_selectable (self, error) && lw_project_select_preset (self->project, name, error) &&
         lw_workspace_select (self, NULL, error);
}

gboolean
lw_workspace_set_configurations (LwWorkspace *self,
                                 JsonArray *configurations,
                                 const char *selected,
                                 GError **error)
{
  if (!lw_project_set_configurations (self->project, configurations, error))
    return FALSE;
  if (selected != NULL)
    lw_project_select (self->project, selected, NULL);
  if (!lw_workspace_select (self, selected, NULL))
    lw_workspace_emit_changed (self);
  return TRUE;
}

LwWorkspace *
lw_workspace_new (LwSession *session, gboolean is_persistent)
{
  LwWorkspace *self = g_object_new (LW_TYPE_WORKSPACE, NULL);

  self->session = g_object_ref (session);
  self->is_persistent = is_persistent;
  return self;
}

/* A build ends with the window, whoever still holds a reference. */
static void
lw_workspace_dispose (GObject *object)
{
  g_clear_pointer (&LW_WORKSPACE (object)->build, lw_build_free);

  G_OBJECT_CLASS (lw_workspace_parent_class)->dispose (object);
}

static void
lw_workspace_finalize (GObject *object)
{
  LwWorkspace *self = LW_WORKSPACE (object);

  g_clear_pointer (&self->project, lw_project_free);
  g_strfreev (self->arguments);
  g_free (self->target_path);
  g_free (self->awaited);
  g_free (self->launcher);
  g_free (self->ranks);
  g_ptr_array_unref (self->mappings);
  g_object_unref (self->session);

  G_OBJECT_CLASS (lw_workspace_parent_class)->finalize (object);
}

static void
lw_workspace_class_init (LwWorkspaceClass *klass)
{
  static const char *const names[N_SIGNALS] = { "leaving", "entered", "changed" };

  G_OBJECT_CLASS (klass)->dispose = lw_workspace_dispose;
  G_OBJECT_CLASS (klass)->finalize = lw_workspace_finalize;

  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                               NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_workspace_init (LwWorkspace *self)
{
  self->mappings = g_ptr_array_new_with_free_func (g_free);
}
