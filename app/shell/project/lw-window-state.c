#include "shell/project/lw-window-state.h"

#include <glib/gi18n.h>

#include "core/project/lw-state-mappings.h"

/* Docks do not announce their changes, so they are asked. This is the most that a kill can lose. */
#define SAVE_SECONDS 2

typedef struct
{
  LwWindow *window;
  LwWorkspace *workspace;
  guint timer;
  gboolean has_failed; /* so as to say it once, and not at every attempt */
  gboolean is_taken;   /* whether what the window shows was set up for some project */
} WindowState;

static LwProjectState *
get_state (WindowState *self)
{
  LwProject *project = lw_workspace_get_project (self->workspace);

  return project != NULL ? lw_project_get_state (project) : NULL;
}

static GListModel *
get_documents (WindowState *self)
{
  return lw_documents_get_list (lw_window_get_documents (self->window));
}

static LwBreakpoints *
get_breakpoints (WindowState *self)
{
  return lw_session_get_breakpoints (lw_window_get_session (self->window));
}

static void
make_dock (JsonObject *docks, const char *id, JsonNode *value, gpointer window)
{
  lw_window_get_panel (window, id);
}

static char *
dup_uri (LwSourcePanel *panel)
{
  const char *path = lw_source_panel_get_path (panel);

  return path != NULL ? g_filename_to_uri (path, NULL, NULL) : NULL;
}

/* The layout says which files are open; this, where the cursor is in each. */
static void
save_files (WindowState *self, JsonObject *root)
{
  JsonObject *files = json_object_new ();

  for (guint i = 0; i < g_list_model_get_n_items (get_documents (self)); i++)
    {
      g_autoptr (LwSourcePanel) panel = g_list_model_get_item (get_documents (self), i);
      g_autofree char *uri = dup_uri (panel);

      if (uri == NULL)
        continue;
      lw_json_overlay (lw_member_ensure_object (files, uri),
                       lw_member_get_object (lw_member_get_object (root, "files"), uri));
      if (!lw_panel_is_busy (LW_PANEL (panel)))
        json_object_set_int_member (lw_member_get_object (files, uri), "line",
                                    lw_source_panel_get_cursor_line (panel));
    }
  json_object_set_object_member (root, "files", files);
}

static void
load_files (WindowState *self, JsonObject *files)
{
  for (guint i = 0; i < g_list_model_get_n_items (get_documents (self)); i++)
    {
      g_autoptr (LwSourcePanel) panel = g_list_model_get_item (get_documents (self), i);
      g_autofree char *uri = dup_uri (panel);
      gint64 line =
          uri != NULL ? lw_member_get_int (lw_member_get_object (files, uri), "line", 0) : 0;

      if (line > 0 && line <= G_MAXINT)
        lw_source_panel_go_to_line (panel, (int) line);
    }
}

static void
save_size (GtkWindow *window, JsonObject *size)
{
  int width;
  int height;

  gtk_window_get_default_size (window, &width, &height);
  json_object_set_int_member (size, "width", width);
  json_object_set_int_member (size, "height", height);
  json_object_set_boolean_member (size, "maximized", gtk_window_is_maximized (window));
}

/* A window that is on screen already keeps its size, unless it is to be maximised. */
static void
load_size (GtkWindow *window, JsonObject *size)
{
  gint64 width = lw_member_get_int (size, "width", 0);
  gint64 height = lw_member_get_int (size, "height", 0);

  if (!gtk_widget_get_visible (GTK_WIDGET (window)) && MIN (width, height) >= 1 &&
      MAX (width, height) <= G_MAXINT16)
    gtk_window_set_default_size (window, (int) width, (int) height);
  if (lw_member_get_boolean (size, "maximized", FALSE))
    gtk_window_maximize (window);
}

static void
collect (WindowState *self, JsonObject *root)
{
  g_autoptr (GPtrArray) mappings = lw_workspace_dup_own_mappings (self->workspace);
  g_autoptr (JsonNode) layout = lw_window_save_layout (self->window);

  json_object_set_array_member (root, "breakpoints", lw_breakpoints_save (get_breakpoints (self)));
  lw_state_save_mappings (root, mappings);
  lw_workbench_save_docks (lw_window_get_workbench (self->window),
                           lw_member_ensure_object (root, "docks"));
  lw_json_overlay (lw_member_ensure_object (root, "layout"), json_node_get_object (layout));
  save_files (self, root);
  save_size (GTK_WINDOW (self->window), lw_member_ensure_object (root, "window"));
}

static void
finish_saving (WindowState *self)
{
  g_autoptr (GError) error = NULL;
  gboolean had_failed = self->has_failed;

  self->has_failed = !lw_project_state_finish_saving (get_state (self), &error);
  if (self->has_failed && !had_failed)
    lw_session_report_problem (
        lw_window_get_session (self->window),
        _ ("Breakpoints, watches and the layout cannot be saved right now. %s"), error->message);
}

static gboolean
save (gpointer data)
{
  WindowState *self = data;

  finish_saving (self);
  collect (self, lw_project_state_get_root (get_state (self)));
  lw_project_state_start_saving (get_state (self));
  return G_SOURCE_CONTINUE;
}

static void
on_leaving (WindowState *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  save (self);
  finish_saving (self);
}

static void
close_files (WindowState *self)
{
  for (guint i = g_list_model_get_n_items (get_documents (self)); i > 0; i--)
    {
      g_autoptr (GtkWidget) panel = g_list_model_get_item (get_documents (self), i - 1);

      lw_dock_area_close (lw_window_get_dock_area (self->window), panel);
    }
}

static void
load_layout (WindowState *self, LwProjectState *state)
{
  JsonNode *layout = lw_member_get (lw_project_state_get_root (state), "layout");

  if (layout != NULL && lw_window_load_layout (self->window, layout))
    {
      if (g_list_model_get_n_items (get_documents (self)) > 0)
        lw_workspace_keep_view (self->workspace);
      return;
    }

  if (layout != NULL)
    lw_project_state_set_aside (state, "layout");
  close_files (self);
  lw_window_reset_layout (self->window);
}

static void
load (WindowState *self, LwProjectState *state)
{
  LwSession *session = lw_window_get_session (self->window);
  JsonObject *root = lw_project_state_get_root (state);
  JsonObject *docks = lw_member_ensure_object (root, "docks");

  lw_state_load_mappings (root, lw_session_get_source_map (session));
  if (!lw_breakpoints_load (get_breakpoints (self), lw_member_get_array (root, "breakpoints")))
    lw_project_state_set_aside (state, "breakpoints");
  load_layout (self, state);
  json_object_foreach_member (docks, make_dock, self->window);
  lw_workbench_load_docks (lw_window_get_workbench (self->window), docks);
  load_files (self, lw_member_get_object (root, "files"));
  load_size (GTK_WINDOW (self->window), lw_member_get_object (root, "window"));
}

static void
on_entered (WindowState *self)
{
  g_autoptr (LwProjectState) blank =
      lw_project_state_new (lw_session_get_log (lw_window_get_session (self->window)));
  LwProjectState *state = get_state (self) != NULL ? get_state (self) : blank;

  /* What was set up before any project was open goes to the first, unless that has its own. */
  if (self->is_taken || lw_member_get (lw_project_state_get_root (state), "layout") != NULL ||
      lw_member_get (lw_project_state_get_root (state), "breakpoints") != NULL)
    load (self, state);

  self->is_taken = state != blank;
  self->has_failed = FALSE;
  if (state != blank)
    self->timer = g_timeout_add_seconds_full (G_PRIORITY_LOW, SAVE_SECONDS, save, self, NULL);
}

/* The last moment at which the docks are whole. */
static void
on_unrealize (WindowState *self)
{
  if (get_state (self) != NULL)
    on_leaving (self);

  g_signal_handlers_disconnect_by_data (self->workspace, self);
  g_signal_handlers_disconnect_by_data (self->window, self);
  g_free (self);
}

void
lw_window_state_attach (LwWindow *window, LwWorkspace *workspace)
{
  WindowState *self = g_new0 (WindowState, 1);

  self->window = window;
  self->workspace = workspace;
  g_signal_connect_swapped (workspace, "leaving", G_CALLBACK (on_leaving), self);
  g_signal_connect_swapped (workspace, "entered", G_CALLBACK (on_entered), self);
  g_signal_connect_swapped (window, "unrealize", G_CALLBACK (on_unrealize), self);
}
