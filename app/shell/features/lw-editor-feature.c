/* Making, saving and closing source files. */

#include <glib/gi18n.h>

#include "shell/features/lw-features.h"
#include "shell/window/lw-unsaved.h"

typedef struct
{
  LwWindow *window;
  LwSourcePanel *panel;
  char *path;
} Copy;

/* The file that a command of the editor works on. */
LwSourcePanel *
lw_require_source (LwWindow *window, GError **error)
{
  LwSourcePanel *panel = lw_documents_get_active (lw_window_get_documents (window));

  if (panel == NULL)
    lw_fail (error, LW_ERROR_FAILED, _ ("No source file is open."));
  return panel;
}

static void
follow_items (GSimpleAction *action, guint position, guint removed, guint added, GListModel *list)
{
  g_simple_action_set_enabled (action, g_list_model_get_n_items (list) > 0);
}

/* The commands of these @names, separated by spaces, are dimmed while @list is empty. */
void
lw_enable_with_items (LwWindow *window, const char *names, GListModel *list)
{
  g_auto (GStrv) each = g_strsplit (names, " ", -1);

  for (guint i = 0; each[i] != NULL; i++)
    {
      GAction *action = g_action_map_lookup_action (G_ACTION_MAP (window), each[i]);

      g_signal_connect_object (list, "items-changed", G_CALLBACK (follow_items), action,
                               G_CONNECT_SWAPPED);
      follow_items (G_SIMPLE_ACTION (action), 0, 0, 0, list);
    }
}

/* The same while no file is open. */
void
lw_enable_with_source (LwWindow *window, const char *names)
{
  lw_enable_with_items (window, names, lw_documents_get_list (lw_window_get_documents (window)));
}

/* A file that is there already is opened as it is. */
static void
on_new_file_chosen (LwWindow *window, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  g_autoptr (GFileOutputStream) stream = g_file_create (file, G_FILE_CREATE_NONE, NULL, &error);

  if (stream != NULL || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_EXISTS))
    lw_documents_edit (lw_window_get_documents (window), path, 0);
  else
    lw_session_report_problem (lw_window_get_session (window), "%s", error->message);
}

static gboolean
new_file (LwWindow *window, const char *argument, GError **error)
{
  lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("New File"), on_new_file_chosen);
  return TRUE;
}

static gboolean
save (LwWindow *window, const char *argument, GError **error)
{
  LwSourcePanel *panel = lw_require_source (window, error);

  if (panel != NULL)
    lw_document_save (lw_source_panel_get_document (panel), NULL, NULL);
  return panel != NULL;
}

/* The copy takes the place of the original, which stays on disk as it was. */
static void
on_copied (gboolean ok, gpointer data)
{
  Copy *copy = data;
  LwDockArea *area = lw_window_get_dock_area (copy->window);

  if (ok && gtk_widget_get_realized (GTK_WIDGET (copy->window)) &&
      lw_dock_area_contains (area, GTK_WIDGET (copy->panel)))
    {
      lw_documents_edit (lw_window_get_documents (copy->window), copy->path,
                         lw_source_panel_get_cursor_line (copy->panel));
      lw_document_revert (lw_source_panel_get_document (copy->panel));
      lw_dock_area_remove (area, GTK_WIDGET (copy->panel));
    }

  g_object_unref (copy->panel);
  g_object_unref (copy->window);
  g_free (copy->path);
  g_free (copy);
}

static void
on_copy_chosen (LwWindow *window, const char *path)
{
  LwSourcePanel *panel = lw_require_source (window, NULL);
  g_autofree char *canonical = lw_file_canonicalize (path);
  Copy *copy;

  if (panel == NULL)
    return;
  if (g_str_equal (canonical, lw_source_panel_get_path (panel)))
    {
      lw_document_overwrite (lw_source_panel_get_document (panel));
      return;
    }

  copy = g_new (Copy, 1);
  *copy = (Copy){ g_object_ref (window), g_object_ref (panel), g_steal_pointer (&canonical) };
  lw_document_save_copy (lw_source_panel_get_document (panel), copy->path, on_copied, copy);
}

static gboolean
save_as (LwWindow *window, const char *argument, GError **error)
{
  LwSourcePanel *panel = lw_require_source (window, error);
  g_autofree char *folder = NULL;

  if (panel == NULL)
    return FALSE;
  folder = g_path_get_dirname (lw_source_panel_get_path (panel));
  gtk_file_chooser_set_current_name (lw_choose_file_in (window, folder,
                                                        GTK_FILE_CHOOSER_ACTION_SAVE,
                                                        _ ("Save File As"), on_copy_chosen),
                                     lw_document_get_name (lw_source_panel_get_document (panel)));
  return TRUE;
}

static gboolean
save_all (LwWindow *window, const char *argument, GError **error)
{
  lw_unsaved_save_all (window, NULL, NULL);
  return TRUE;
}

static gboolean
close_file (LwWindow *window, const char *argument, GError **error)
{
  LwSourcePanel *panel = lw_require_source (window, error);

  if (panel != NULL)
    lw_dock_area_close (lw_window_get_dock_area (window), GTK_WIDGET (panel));
  return panel != NULL;
}

/* Docks stay. */
static gboolean
close_other_tabs (LwWindow *window, const char *argument, GError **error)
{
  GListModel *all = lw_documents_get_list (lw_window_get_documents (window));
  gpointer kept = lw_dock_area_get_active (lw_window_get_dock_area (window));
  GPtrArray *others = g_ptr_array_new_with_free_func (g_object_unref);

  if (!LW_IS_SOURCE_PANEL (kept))
    kept = lw_documents_get_active (lw_window_get_documents (window));
  for (guint i = 0; i < g_list_model_get_n_items (all); i++)
    g_ptr_array_add (others, g_list_model_get_item (all, i));
  g_ptr_array_remove (others, kept);
  lw_unsaved_close (window, others);
  return TRUE;
}

static void
on_active_changed (LwWindow *window)
{
  if (gtk_window_is_active (GTK_WINDOW (window)))
    lw_documents_check_files (lw_window_get_documents (window));
}

void
lw_editor_feature_add (LwWindow *window)
{
  static const LwWindowCommand commands[] = {
    { "new-file", new_file, NULL, N_ ("Ne_w File…"), "file-new", "<Control>n" },
    { "save", save, NULL, N_ ("_Save File"), "file-save", "<Control>s" },
    { "save-as", save_as, NULL, N_ ("Save File _As…"), "file-save" },
    { "save-all", save_all, NULL, N_ ("Save A_ll"), "file-save", "<Control><Shift>s" },
    { "close-file", close_file, NULL, N_ ("_Close File"), "file-close" },
    { "close-other-tabs", close_other_tabs, NULL, N_ ("Close O_ther Tabs"), "file-close" },
  };

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_enable_with_source (window, "save save-as close-file close-other-tabs");
  lw_unsaved_install (window);
  g_signal_connect (window, "notify::is-active", G_CALLBACK (on_active_changed), NULL);
  /* A build may have brought the program up to date. */
  g_signal_connect_object (lw_window_get_workspace (window), "changed",
                           G_CALLBACK (lw_documents_check_files), lw_window_get_documents (window),
                           G_CONNECT_SWAPPED);
}
