#include "core/workbench/lw-script.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>

#include "core/base/lw-fiber.h"
#include "core/checker/lw-findings.h"
#include "core/workbench/lw-line-reader.h"
#include "core/workbench/lw-status.h"

#define MAX_SLEEP_SECONDS 86400

typedef struct
{
  LwWorkbench *workbench;
  LwLineReader *reader;
  char *name;
  LwScriptDoneFunc done;
  gpointer data;

  LwFiber *waiter;
  guint timer;
  const char *awaited; /* a dock, all of which is waited for; or NULL */
  gboolean has_acted;
  char *problem;
  gboolean in_background;  /* since a line that ended in " &" */
  gboolean is_not_waiting; /* between "wait off" and "wait on" */
  double last_msec;
} LwScriptPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LwScript, lw_script, G_TYPE_OBJECT)

LwWorkbench *
lw_script_get_workbench (LwScript *self)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);

  return priv->workbench;
}

static gboolean
on_time (gpointer data)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (data);

  priv->timer = 0;
  lw_fiber_wake (&priv->waiter);
  return G_SOURCE_REMOVE;
}

void
lw_script_pause (LwScript *self, guint msec)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);

  priv->timer = g_timeout_add_full (G_PRIORITY_DEFAULT + 1, msec, on_time, self, NULL);
  lw_fiber_wait (&priv->waiter);
  g_clear_handle_id (&priv->timer, g_source_remove);
}

void
lw_script_wake (LwScript *self)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);

  lw_fiber_wake (&priv->waiter);
}

static gboolean
is_closed (LwScript *self)
{
  return LW_SCRIPT_GET_CLASS (self)->is_closed (self);
}

gboolean
lw_script_can_wait (LwScript *self)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);

  return priv->problem == NULL && !is_closed (self);
}

gboolean
lw_script_is_busy (LwScript *self)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);
  LwWorkspace *workspace = lw_workbench_get_workspace (priv->workbench);
  LwInferior *inferior = lw_workbench_get_inferior (priv->workbench);
  LwWorld *world = lw_session_get_world (lw_workbench_get_session (priv->workbench));

  /* A user who is there may be the one who builds. */
  if (lw_workspace_is_building (workspace) && !lw_workbench_is_interactive (priv->workbench))
    return !priv->in_background || lw_workspace_will_start (workspace);
  if (lw_world_is_alive (world))
    return (priv->in_background ? lw_world_is_starting (world) : !lw_world_is_settled (world)) ||
           LW_SCRIPT_GET_CLASS (self)->is_busy (self, priv->awaited);
  if (priv->in_background && lw_inferior_get_state (inferior) == LW_STATE_RUNNING)
    return lw_inferior_is_starting (inferior);
  return LW_SCRIPT_GET_CLASS (self)->is_busy (self, priv->awaited);
}

static gboolean
lw_script_real_is_busy (LwScript *self, const char *dock)
{
  LwWorkbench *workbench = lw_script_get_workbench (self);
  LwModel *model = dock != NULL ? lw_workbench_get_model (workbench, dock) : NULL;

  return lw_session_is_busy (lw_workbench_get_session (workbench)) ||
         lw_workbench_is_held (workbench) || (model != NULL && lw_model_is_busy (model)) ||
         (dock != NULL &&
          lw_faults_is_pending (lw_inferior_get_faults (lw_workbench_get_inferior (workbench))));
}

/* What a command has woken runs first, and may start more. */
static void
lw_script_real_wait (LwScript *self, gboolean has_acted)
{
  if (has_acted)
    lw_script_pause (self, 0);
  while (lw_script_can_wait (self) && lw_script_is_busy (self))
    lw_script_pause (self, LW_SCRIPT_POLL_MSEC);
}

void
lw_script_note_action (LwScript *self)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);

  priv->has_acted = TRUE;
}

static gboolean
check_problem (LwScript *self, GError **error)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);

  return priv->problem == NULL || lw_fail (error, LW_ERROR_FAILED, "%s", priv->problem);
}

gboolean
lw_script_settle (LwScript *self, const char *dock, GError **error)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);

  priv->awaited = dock;
  if (!is_closed (self))
    LW_SCRIPT_GET_CLASS (self)->wait (self, priv->has_acted);
  priv->awaited = NULL;
  priv->has_acted = FALSE;
  return check_problem (self, error);
}

JsonBuilder *
lw_script_begin_answer (LwScript *self, const char *dock)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);
  JsonBuilder *builder = json_builder_begin_object (json_builder_new ());

  lw_json_add_string (builder, "dock", dock);
  json_builder_add_double_value (json_builder_set_member_name (builder, "ms"), priv->last_msec);
  return builder;
}

/* Takes the builder. A full GPU's answer has megabytes, and the reader may be slow. */
static void
write_in_thread (gpointer data)
{
  g_autoptr (JsonBuilder) builder = data;
  g_autoptr (JsonNode) root = json_builder_get_root (json_builder_end_object (builder));
  g_autofree char *text = json_to_string (root, FALSE);

  /* Not g_print(), which would convert to the locale's encoding. */
  (void) puts (text);
  (void) fflush (stdout);
}

void
lw_script_answer (JsonBuilder *builder)
{
  lw_fiber_run_in_thread (write_in_thread, builder);
}

static void
lw_script_real_describe (LwScript *self, const char *dock, JsonBuilder *builder)
{
  LwWorkbench *workbench = lw_script_get_workbench (self);
  LwModel *model = lw_workbench_get_model (workbench, dock);

  if (model == NULL)
    lw_status_describe (lw_workbench_get_session (workbench), builder);
  else
    {
      lw_model_describe (model, builder);
      lw_json_add_string (builder, "notice", lw_model_get_notice (model));
    }
}

static gboolean
print (LwScript *self, const char *dock, GError **error)
{
  gboolean is_status = g_str_equal (dock, "status");
  gboolean is_finding = g_str_equal (dock, "finding");
  const char *name = dock;
  JsonBuilder *builder;

  if (is_finding)
    dock = "memory-checker";
  if (!is_status && !LW_SCRIPT_GET_CLASS (self)->show (self, dock, error))
    return FALSE;
  if (!lw_script_settle (self, is_status ? NULL : dock, error) || is_closed (self))
    return *error == NULL;

  builder = lw_script_begin_answer (self, name);
  if (is_finding)
    lw_findings_describe_selected (lw_workbench_get_model (lw_script_get_workbench (self), dock),
                                   builder);
  else
    LW_SCRIPT_GET_CLASS (self)->describe (self, dock, builder);
  lw_script_answer (builder);
  return TRUE;
}

static gboolean
sleep_for (LwScript *self, const char *argument, GError **error)
{
  char *end;
  double seconds = g_ascii_strtod (argument, &end);

  if (end == argument || *end != '\0' || !(seconds >= 0 && seconds <= MAX_SLEEP_SECONDS))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a number of seconds."), argument);
  lw_script_pause (self, (guint) (seconds * 1000));
  return TRUE;
}

/* Without waiting, a script is like a user who does not look: what cannot be done is passed over.
 */
static gboolean
set_waiting (LwScript *self, const char *argument, GError **error)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);
  gboolean was_not_waiting = priv->is_not_waiting;

  if (!g_str_equal (argument, "on") && !g_str_equal (argument, "off"))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“wait” takes “on” or “off”."));

  priv->is_not_waiting = g_str_equal (argument, "off");
  while (was_not_waiting && !priv->is_not_waiting && !lw_script_settle (self, NULL, NULL))
    g_clear_pointer (&priv->problem, g_free);
  return TRUE;
}

/* Fails if no user could have given the command. One that goes wrong is a problem, as for a user.
 */
static gboolean
activate (LwScript *self, const char *name, const char *argument, GError **error)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);
  g_autoptr (GError) failure = NULL;
  gboolean is_unavailable;

  if (lw_workbench_run (priv->workbench, name, argument, &failure))
    return TRUE;

  is_unavailable = g_error_matches (failure, LW_ERROR, LW_ERROR_UNAVAILABLE);
  if (is_unavailable ? !priv->is_not_waiting : g_error_matches (failure, LW_ERROR, LW_ERROR_USAGE))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (!is_unavailable)
    lw_session_report_problem (lw_workbench_get_session (priv->workbench), "%s", failure->message);
  return TRUE;
}

/* Runs a command to its end: until the work that it has started has given a result or an error. */
static gboolean
perform (LwScript *self, const char *name, const char *argument, GError **error)
{
  static const char *const ends_of_runs[] = { "break-all", "cancel-build", "detach", "stop", NULL };
  LwScriptPrivate *priv = lw_script_get_instance_private (self);
  gint64 start = g_get_monotonic_time ();

  priv->in_background &= !g_strv_contains (ends_of_runs, name);
  priv->has_acted = TRUE;
  if (!activate (self, name, *argument != '\0' ? argument : NULL, error) ||
      (!priv->is_not_waiting && !lw_script_settle (self, NULL, error)))
    return FALSE;

  priv->last_msec = (double) (g_get_monotonic_time () - start) / 1000;
  return TRUE;
}

static gboolean
lw_script_real_run_line (LwScript *self, const char *name, const char *argument, GError **error)
{
  if (g_str_equal (name, "print"))
    return print (self, argument, error);
  if (g_str_equal (name, "sleep"))
    return sleep_for (self, argument, error);
  if (g_str_equal (name, "wait"))
    return set_waiting (self, argument, error);
  return perform (self, name, argument, error);
}

/* So that a script's history does not depend on how fast it runs. */
static void
wait_for_record (LwScript *self)
{
  LwWorkbench *workbench = lw_script_get_workbench (self);

  while (lw_script_can_wait (self) &&
         lw_history_is_recording (lw_workbench_get_inferior (workbench)))
    lw_script_pause (self, LW_SCRIPT_POLL_MSEC);
}

static gboolean
run_line (LwScript *self, char *line, GError **error)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);
  char *name = g_strstrip (g_str_has_prefix (line, "\xef\xbb\xbf") ? line + 3 : line);
  gboolean looks = g_str_has_prefix (name, "print") || g_str_has_prefix (name, "locate");
  char *argument;

  if (*name == '\0' || *name == '#')
    return TRUE;
  if (!is_closed (self) && (looks || (!priv->is_not_waiting && lw_script_is_busy (self))))
    lw_script_settle (self, NULL, NULL);
  if (!looks && !priv->is_not_waiting && !priv->in_background)
    wait_for_record (self);
  if (!check_problem (self, error) || is_closed (self))
    return *error == NULL;

  if (g_str_has_suffix (name, " &"))
    {
      name[strlen (name) - 1] = '\0';
      priv->in_background = TRUE;
    }

  argument = name + strcspn (name, " \t");
  if (*argument != '\0')
    *argument++ = '\0';
  return LW_SCRIPT_GET_CLASS (self)->run_line (self, name, g_strstrip (argument), error);
}

static void
on_problem (LwScript *self, const char *message)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);

  /* A user who is there reads it in the window, and goes on. */
  if (priv->problem == NULL && !priv->is_not_waiting &&
      !lw_workbench_is_interactive (priv->workbench))
    priv->problem = g_strdup (message);
}

static void
script_main (gpointer data)
{
  LwScript *self = data;
  LwScriptPrivate *priv = lw_script_get_instance_private (self);
  g_autoptr (GError) error = NULL;
  gboolean ok = lw_script_settle (self, NULL, &error);
  guint number;

  while (ok && !is_closed (self))
    {
      char *line = lw_line_reader_read (priv->reader, &error);

      ok = line != NULL && run_line (self, line, &error);
    }

  number = lw_line_reader_get_number (priv->reader);
  if (error != NULL && number > 0)
    g_printerr ("lanewise: %s:%u: %s\n", priv->name, number, error->message);
  else if (error != NULL)
    g_printerr ("lanewise: %s\n", error->message);

  priv->done (error != NULL ? EXIT_FAILURE : EXIT_SUCCESS, priv->data);
  g_object_unref (self);
}

GInputStream *
lw_script_open (const char *path, GError **error)
{
  int fd = g_str_equal (path, "-") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open (path, O_RDONLY | O_CLOEXEC);

  if (fd >= 0)
    return g_unix_input_stream_new (fd, TRUE);
  lw_fail (error, LW_ERROR_FAILED, _ ("Cannot read the script “%s”: %s."), path,
           g_strerror (errno));
  return NULL;
}

void
lw_script_start (LwScript *self,
                 LwWorkbench *workbench,
                 GInputStream *input,
                 const char *name,
                 LwScriptDoneFunc done,
                 gpointer data)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (self);

  priv->workbench = g_object_ref (workbench);
  priv->reader = lw_line_reader_new (input);
  priv->name = g_filename_display_name (name);
  priv->done = done;
  priv->data = data;
  priv->has_acted = TRUE;

  g_signal_connect_object (lw_workbench_get_session (workbench), "problem", G_CALLBACK (on_problem),
                           self, G_CONNECT_SWAPPED);
  lw_fiber_spawn (script_main, self);
}

static void
lw_script_finalize (GObject *object)
{
  LwScriptPrivate *priv = lw_script_get_instance_private (LW_SCRIPT (object));

  g_object_unref (priv->workbench);
  lw_line_reader_free (priv->reader);
  g_free (priv->name);
  g_free (priv->problem);

  G_OBJECT_CLASS (lw_script_parent_class)->finalize (object);
}

static void
lw_script_class_init (LwScriptClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_script_finalize;
  klass->is_busy = lw_script_real_is_busy;
  klass->wait = lw_script_real_wait;
  klass->describe = lw_script_real_describe;
  klass->run_line = lw_script_real_run_line;
}

static void
lw_script_init (LwScript *self)
{
}
