/* Runs --script: one action a line, each after the last one's result has been painted. */

#include "shell/lw-script.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>

#include "core/base/lw-fiber.h"
#include "core/base/lw-file.h"
#include "panels/base/lw-locatable.h"
#include "shell/window/lw-commands.h"

#define POLL_MSEC 1
/* A line that comes this soon after a finished frame needs no other before it. */
#define FRESH_USEC (4 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  LwWindow *window;
  LwSession *session;
  GBufferedInputStream *input;
  GString *line; /* not on the fiber's stack, which is abandoned if the user quits meanwhile */
  char *name;
  LwScriptDoneFunc done;
  gpointer data;

  LwFiber *waiter;
  GAsyncResult *result;
  guint line_number;
  gboolean is_after_cr;
  char *problem;
  gboolean in_background;  /* since a line that ended in " &" */
  gboolean is_not_waiting; /* between "wait off" and "wait on" */
  double last_msec;

  guint timer;
  LwPanel *awaited;       /* all of which is waited for, not only what is on screen; or NULL */
  gboolean frame_is_late; /* the one being painted began with all work done */
  gint64 painted_at;      /* when such a frame ended; 0 if there has been work since */
} Script;

static gboolean
on_time (gpointer data)
{
  Script *script = data;

  script->timer = 0;
  lw_fiber_wake (&script->waiter);
  return G_SOURCE_REMOVE;
}

static void
pause_for (Script *script, guint msec)
{
  script->timer = g_timeout_add_full (G_PRIORITY_DEFAULT + 1, msec, on_time, script, NULL);
  lw_fiber_wait (&script->waiter);
  g_clear_handle_id (&script->timer, g_source_remove);
}

static gboolean
is_closed (Script *script)
{
  return !gtk_widget_get_visible (GTK_WIDGET (script->window));
}

static gboolean
is_busy (Script *script)
{
  LwPanel *panel = script->awaited;
  LwWorkspace *workspace = lw_window_get_workspace (script->window);

  /* A script that runs beside a user leaves the build to that user. */
  if (lw_workspace_is_building (workspace) && lw_window_is_scripted (script->window))
    return !script->in_background || lw_workspace_will_start (workspace);
  if (script->in_background && lw_session_get_state (script->session) == LW_STATE_RUNNING)
    return lw_inferior_is_starting (lw_session_get_inferior (script->session));
  return lw_session_is_busy (script->session) || lw_window_is_held (script->window) ||
         lw_documents_is_busy (lw_window_get_documents (script->window)) ||
         (panel != NULL && (lw_panel_is_busy (panel) || lw_panel_has_busy_secondary_model (panel)));
}

static void
on_before_paint (Script *script)
{
  script->frame_is_late = !is_busy (script);
}

/* Painting can show a dock or resize one, and so start more work. */
static void
on_after_paint (Script *script)
{
  script->painted_at = script->frame_is_late && !is_busy (script) ? g_get_monotonic_time () : 0;
  lw_fiber_wake (&script->waiter);
}

static void
wait_for_paint (Script *script)
{
  g_autoptr (GdkFrameClock) clock =
      g_object_ref (gtk_widget_get_frame_clock (GTK_WIDGET (script->window)));

  g_signal_connect_swapped (clock, "before-paint", G_CALLBACK (on_before_paint), script);
  g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (on_after_paint), script);
  script->painted_at = 0;
  while (!is_closed (script) && script->problem == NULL)
    {
      if (is_busy (script))
        script->painted_at = 0;
      else if (script->painted_at != 0)
        break;
      else
        gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
      pause_for (script, POLL_MSEC);
    }
  g_signal_handlers_disconnect_by_data (clock, script);
}

static gboolean
check_problem (Script *script, GError **error)
{
  return script->problem == NULL || lw_fail (error, LW_ERROR_FAILED, "%s", script->problem);
}

/* Waits until all work is done and painted, and that of @panel too. A needless frame would make the
 * next action's wait for the frame clock. */
static gboolean
settle (Script *script, LwPanel *panel, GError **error)
{
  script->awaited = panel;
  if (!is_closed (script) &&
      (is_busy (script) || g_get_monotonic_time () - script->painted_at > FRESH_USEC))
    wait_for_paint (script);
  script->awaited = NULL;
  return check_problem (script, error);
}

static JsonBuilder *
begin_answer (Script *script, const char *dock)
{
  JsonBuilder *builder = json_builder_begin_object (json_builder_new ());

  lw_json_add_string (builder, "dock", dock);
  json_builder_add_double_value (json_builder_set_member_name (builder, "ms"), script->last_msec);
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

static gboolean
print_dock (Script *script, const char *dock, GError **error)
{
  gboolean is_status = g_str_equal (dock, "status");
  g_autoptr (LwPanel) panel = NULL;
  g_autoptr (JsonBuilder) builder = NULL;

  if (!is_status && !g_set_object (&panel, lw_window_get_panel (script->window, dock)))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("Unknown dock “%s”."), dock);
  if (panel != NULL && !gtk_widget_get_mapped (GTK_WIDGET (panel)))
    {
      lw_window_show_panel (script->window, dock);
      script->painted_at = 0;
    }
  if (!settle (script, panel, error) || is_closed (script))
    return *error == NULL;

  builder = begin_answer (script, dock);
  if (is_status)
    lw_window_describe_status (script->window, builder);
  else
    lw_panel_describe (panel, builder);
  lw_fiber_run_in_thread (write_in_thread, g_steal_pointer (&builder));
  return TRUE;
}

static gboolean
print_menus (Script *script)
{
  g_autoptr (JsonBuilder) builder = begin_answer (script, "menus");

  lw_commands_describe_menus (script->window, builder);
  lw_fiber_run_in_thread (write_in_thread, g_steal_pointer (&builder));
  return TRUE;
}

/* "DOCK NAME". The dock "window" is every window, the topmost first. */
static gboolean
locate (Script *script, const char *argument, GError **error)
{
  g_auto (GStrv) words = g_strsplit (argument, " ", 2);
  g_autoptr (GList) roots = NULL;
  g_autoptr (JsonBuilder) builder = NULL;
  graphene_point_t center;

  if (g_strv_length (words) < 2)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“locate” takes a dock and a text."));
  if (g_str_equal (words[0], "window"))
    roots = gtk_window_list_toplevels ();
  else if (lw_window_get_panel (script->window, words[0]) != NULL)
    roots = g_list_prepend (NULL, lw_window_get_panel (script->window, words[0]));

  builder = begin_answer (script, words[0]);
  for (GList *root = roots; root != NULL; root = root->next)
    if (lw_locate (root->data, words[1], &center))
      {
        lw_json_add_string (builder, "window",
                            gtk_window_get_title (GTK_WINDOW (gtk_widget_get_root (root->data))));
        lw_json_add_int (builder, "x", (int) center.x);
        lw_json_add_int (builder, "y", (int) center.y);
        break;
      }
  lw_fiber_run_in_thread (write_in_thread, g_steal_pointer (&builder));
  return TRUE;
}

static gboolean
take_screenshot (Script *script, const char *path, GError **error)
{
  GtkWidget *window = GTK_WIDGET (script->window);
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (window);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkTexture) texture = NULL;
  g_autoptr (GBytes) png = NULL;

  gtk_widget_queue_draw (window);
  wait_for_paint (script);
  gdk_paintable_snapshot (paintable, snapshot, gdk_paintable_get_intrinsic_width (paintable),
                          gdk_paintable_get_intrinsic_height (paintable));
  node = gtk_snapshot_free_to_node (snapshot);
  if (node == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The window is not on screen."));

  texture = gsk_renderer_render_texture (gtk_native_get_renderer (GTK_NATIVE (window)), node, NULL);
  png = gdk_texture_save_to_png_bytes (texture);
  return lw_file_save (path, g_bytes_get_data (png, NULL), g_bytes_get_size (png), error);
}

static gboolean
sleep_for (Script *script, const char *argument, GError **error)
{
  char *end;
  double seconds = g_ascii_strtod (argument, &end);

  if (end == argument || *end != '\0' || !(seconds >= 0 && seconds <= 86400))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a number of seconds."), argument);
  pause_for (script, (guint) (seconds * 1000));
  return TRUE;
}

/* In haste a script is like a user who does not look: what cannot be done is passed over. */
static gboolean
set_waiting (Script *script, const char *argument, GError **error)
{
  gboolean was_not_waiting = script->is_not_waiting;

  if (!g_str_equal (argument, "on") && !g_str_equal (argument, "off"))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“wait” takes “on” or “off”."));

  script->is_not_waiting = g_str_equal (argument, "off");
  while (was_not_waiting && !settle (script, NULL, NULL))
    g_clear_pointer (&script->problem, g_free);
  return TRUE;
}

static gboolean
perform (Script *script, const char *name, const char *argument, GError **error)
{
  gint64 start = g_get_monotonic_time ();
  g_autoptr (GError) refusal = NULL;

  if (g_str_equal (name, "break-all") || g_str_equal (name, "cancel-build") ||
      g_str_equal (name, "stop") || g_str_equal (name, "detach"))
    script->in_background = FALSE;
  script->painted_at = 0;
  if (!lw_commands_run (script->window, name, *argument != '\0' ? argument : NULL, &refusal) &&
      (!script->is_not_waiting || refusal->code == LW_ERROR_SYNTAX))
    {
      g_propagate_error (error, g_steal_pointer (&refusal));
      return FALSE;
    }
  if (!settle (script, NULL, error))
    return FALSE;

  script->last_msec = (double) (g_get_monotonic_time () - start) / 1000;
  return TRUE;
}

static gboolean
run_line (Script *script, char *line, GError **error)
{
  char *name = g_strstrip (g_str_has_prefix (line, "\xef\xbb\xbf") ? line + 3 : line);
  gboolean looks = g_str_has_prefix (name, "print") || g_str_has_prefix (name, "locate");
  char *argument;

  if (*name == '\0' || *name == '#')
    return TRUE;
  if (!is_closed (script) && (looks || is_busy (script)))
    settle (script, NULL, NULL);
  if (!check_problem (script, error) || is_closed (script))
    return *error == NULL;

  if (g_str_has_suffix (name, " &"))
    {
      name[strlen (name) - 1] = '\0';
      script->in_background = TRUE;
    }

  argument = name + strcspn (name, " \t");
  if (*argument != '\0')
    *argument++ = '\0';
  g_strstrip (argument);

  if (g_str_equal (name, "print"))
    return g_str_equal (argument, "menus") ? print_menus (script)
                                           : print_dock (script, argument, error);
  if (g_str_equal (name, "locate"))
    return locate (script, argument, error);
  if (g_str_equal (name, "screenshot"))
    return settle (script, lw_window_get_panel (script->window, "source"), error) &&
           (is_closed (script) || take_screenshot (script, argument, error));
  if (g_str_equal (name, "sleep"))
    return sleep_for (script, argument, error);
  if (g_str_equal (name, "wait"))
    return set_waiting (script, argument, error);
  return perform (script, name, argument, error);
}

static void
on_filled (GObject *input, GAsyncResult *result, gpointer data)
{
  Script *script = data;

  script->result = g_object_ref (result);
  lw_fiber_wake (&script->waiter);
}

/* Waits for the next byte. EOF at the end, or after an error. */
static int
read_byte (Script *script, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  if (g_buffered_input_stream_get_available (script->input) == 0)
    {
      g_buffered_input_stream_fill_async (script->input, -1, G_PRIORITY_DEFAULT, NULL, on_filled,
                                          script);
      lw_fiber_wait (&script->waiter);
      result = g_steal_pointer (&script->result);
      if (g_buffered_input_stream_fill_finish (script->input, result, error) <= 0)
        return EOF;
    }
  return g_buffered_input_stream_read_byte (script->input, NULL, error);
}

/* The script may come through a pipe, a line at a time, while the window stays alive. So a line
 * ends at its CR, where GDataInputStream would wait to see whether an LF follows. */
static char *
read_line (Script *script, GError **error)
{
  GString *line = g_string_truncate (script->line, 0);
  int byte = read_byte (script, error);

  if (byte == '\n' && script->is_after_cr)
    byte = read_byte (script, error);
  for (; byte > 0 && byte != '\n' && byte != '\r'; byte = read_byte (script, error))
    g_string_append_c (line, (char) byte);

  script->is_after_cr = byte == '\r';
  script->line_number++;
  if (byte == '\0')
    lw_fail (error, LW_ERROR_SYNTAX, _ ("The text is not UTF-8. Save the file as UTF-8."));
  if (*error != NULL || (byte == EOF && line->len == 0))
    return NULL;
  return g_strdup (line->str);
}

static void
on_problem (Script *script, const char *message)
{
  /* A user who is there reads it in the window, and goes on. */
  if (script->problem == NULL && !script->is_not_waiting && lw_window_is_scripted (script->window))
    script->problem = g_strdup (message);
}

static void
script_main (gpointer data)
{
  Script *script = data;
  g_autoptr (GError) error = NULL;
  gboolean ok = settle (script, NULL, &error);

  while (ok && !is_closed (script))
    {
      g_autofree char *line = read_line (script, &error);

      ok = line != NULL && run_line (script, line, &error);
    }

  if (error != NULL && script->line_number > 0)
    g_printerr ("lanewise: %s:%u: %s\n", script->name, script->line_number, error->message);
  else if (error != NULL)
    g_printerr ("lanewise: %s\n", error->message);

  g_signal_handlers_disconnect_by_data (script->session, script);
  script->done (error != NULL ? EXIT_FAILURE : EXIT_SUCCESS, script->data);
  g_object_unref (script->window);
  g_object_unref (script->session);
  g_object_unref (script->input);
  g_string_free (script->line, TRUE);
  g_free (script->name);
  g_free (script->problem);
  g_free (script);
}

/* Call it before opening the target, so that a failure to open ends the script. */
void
lw_script_run (
    LwWindow *window, GInputStream *input, const char *name, LwScriptDoneFunc done, gpointer data)
{
  Script *script = g_new0 (Script, 1);

  script->window = g_object_ref (window);
  script->session = g_object_ref (lw_window_get_session (window));
  script->input = G_BUFFERED_INPUT_STREAM (g_buffered_input_stream_new (input));
  script->line = g_string_new (NULL);
  script->name = g_filename_display_name (name);
  script->done = done;
  script->data = data;

  g_signal_connect_swapped (script->session, "problem", G_CALLBACK (on_problem), script);
  lw_fiber_spawn (script_main, script);
}
