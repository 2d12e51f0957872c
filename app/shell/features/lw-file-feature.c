#include <glib/gi18n.h>

#include "core/base/lw-words.h"
#include "core/project/lw-lone-source.h"
#include "core/system/lw-elf.h"
#include "shell/features/lw-features.h"

static GStrv
list_chosen (GtkFileChooser *chooser)
{
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (chooser);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      if (g_file_peek_path (file) != NULL)
        g_strv_builder_add (paths, g_file_peek_path (file));
    }
  return g_strv_builder_end (paths);
}

static void
on_response (GtkNativeDialog *dialog, int response, gpointer data)
{
  LwFileChosenFunc *func = g_object_get_data (G_OBJECT (dialog), "lw-func");
  /* The answer may come after the window has closed. */
  g_auto (GStrv) paths = response == GTK_RESPONSE_ACCEPT && gtk_widget_get_realized (data)
                             ? list_chosen (GTK_FILE_CHOOSER (dialog))
                             : g_new0 (char *, 1);

  /* Only of dumps can there be several. */
  if (g_strv_length (paths) > 1)
    lw_workbench_open_dumps (lw_window_get_workbench (data), paths);
  else if (paths[0] != NULL)
    (*func) (data, paths[0]);
  g_object_unref (dialog);
}

static void
show_dialog (gpointer dialog)
{
  gtk_native_dialog_show (dialog);
}

/* The dialog comes up a moment later, so that the caller can still give it a name or a filter.
 * @folder may be NULL. @func is not called if the user cancels. */
GtkFileChooser *
lw_choose_file_in (LwWindow *window,
                   const char *folder,
                   GtkFileChooserAction action,
                   const char *title,
                   LwFileChosenFunc func)
{
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new (title, GTK_WINDOW (window), action, NULL, NULL);
  g_autoptr (GFile) start = folder != NULL ? g_file_new_for_path (folder) : NULL;

  if (start != NULL)
    gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (dialog), start, NULL);
  g_object_set_data_full (G_OBJECT (dialog), "lw-func", g_memdup2 (&func, sizeof func), g_free);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_response), window, 0);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  g_timeout_add_once (0, show_dialog, dialog);
  return GTK_FILE_CHOOSER (dialog);
}

/* It starts in the project's folder. */
GtkFileChooser *
lw_choose_file (LwWindow *window,
                GtkFileChooserAction action,
                const char *title,
                LwFileChosenFunc func)
{
  g_autofree char *root =
      lw_source_map_dup_root (lw_session_get_source_map (lw_window_get_session (window)));

  return lw_choose_file_in (window, root, action, title, func);
}

static void
on_target_chosen (LwWindow *window, const char *path)
{
  lw_workbench_open_path (lw_window_get_workbench (window), path, NULL);
}

static void
on_dump_chosen (LwWindow *window, const char *path)
{
  lw_workbench_open_dump (lw_window_get_workbench (window), path);
}

static void
on_source_chosen (LwWindow *window, const char *path)
{
  /* With nothing else to debug, F5 is going to mean this file. */
  if (lw_workspace_get_project (lw_window_get_workspace (window)) == NULL &&
      lw_session_get_target (lw_window_get_session (window)) == NULL && lw_is_lone_source (path) &&
      lw_source_defines_main (path))
    on_target_chosen (window, path);
  lw_documents_edit (lw_window_get_documents (window), path, 0);
}

static gboolean
open_program (LwWindow *window, const char *argument, GError **error)
{
  lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Open a Program"), on_target_chosen);
  return TRUE;
}

static gboolean
open_dump (LwWindow *window, const char *argument, GError **error)
{
  gtk_file_chooser_set_select_multiple (
      lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Open a GPU Dump"), on_dump_chosen),
      TRUE);
  return TRUE;
}

static gboolean
open_dump_folder (LwWindow *window, const char *argument, GError **error)
{
  lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                  _ ("Open a Folder of Dumps, or a Capture"), on_dump_chosen);
  return TRUE;
}

static void
on_companion_chosen (LwWindow *window, const char *path)
{
  g_autofree char *text = lw_bytes_to_text (path);

  gtk_widget_activate_action (GTK_WIDGET (window), "win.add-dump", "s", text);
}

static gboolean
can_add_dump (LwWorkbench *workbench)
{
  return lw_workbench_find_command ("add-dump")->is_available (workbench);
}

static gboolean
add_dump (LwWindow *window, const char *argument, GError **error)
{
  g_autofree char *folder =
      g_path_get_dirname (lw_session_get_target (lw_window_get_session (window))->path);

  lw_choose_file_in (window, folder, GTK_FILE_CHOOSER_ACTION_OPEN,
                     _ ("Add a Host Core File or a GPU Dump"), on_companion_chosen);
  return TRUE;
}

static gboolean
open_folder (LwWindow *window, const char *argument, GError **error)
{
  lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("Open a Project Folder"),
                  on_target_chosen);
  return TRUE;
}

static gboolean
open_project (LwWindow *window, const char *argument, GError **error)
{
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, _ ("Project files"));
  gtk_file_filter_add_suffix (filter, "json");
  gtk_file_filter_add_suffix (filter, "lanewise");
  gtk_file_filter_add_suffix (filter, "code-workspace");
  gtk_file_filter_add_pattern (filter, "CMakeLists.txt");
  gtk_file_filter_add_pattern (filter, "meson.build");
  gtk_file_chooser_add_filter (lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_OPEN,
                                               _ ("Open a Project File"), on_target_chosen),
                               filter);
  return TRUE;
}

static gboolean
open_file (LwWindow *window, const char *argument, GError **error)
{
  lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Open a Source File"), on_source_chosen);
  return TRUE;
}

static gboolean
go_to (LwWindow *window, const char *location, GError **error)
{
  g_autofree char *file = NULL;
  g_autofree char *path = NULL;
  int line;

  if (!lw_location_parse (location, &file, &line))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not FILE:LINE."), location);
  path = lw_source_map_resolve (lw_session_get_source_map (lw_window_get_session (window)), file);
  if (path == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The source file “%s” was not found."), file);

  lw_documents_open (lw_window_get_documents (window), path, line);
  return TRUE;
}

static gboolean
quit (LwWindow *window, const char *argument, GError **error)
{
  gtk_window_close (GTK_WINDOW (window));
  return TRUE;
}

static gboolean
is_target (const char *path)
{
  LwElfInfo elf = { 0 };

  return g_file_test (path, G_FILE_TEST_IS_DIR) ||
         g_str_has_suffix (path, "/" LW_PROJECT_FILE_NAME) ||
         g_str_has_suffix (path, ".lanewise") || g_str_has_suffix (path, "/.vscode/launch.json") ||
         g_str_has_suffix (path, ".code-workspace") || g_str_has_suffix (path, ".nvcudmp") ||
         !lw_elf_inspect (path, &elf, NULL) || elf.is_elf || elf.is_xz;
}

/* One thing to debug or several dumps, and then any number of files to read. */
static gboolean
on_drop (LwWindow *window, const GValue *value)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();
  g_autoptr (GPtrArray) dumps = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  const char *target = NULL;

  for (GSList *file = g_value_get_boxed (value); file != NULL; file = file->next)
    {
      const char *path = g_file_peek_path (file->data);

      if (path == NULL)
        lw_session_report_problem (lw_window_get_session (window),
                                   _ ("Only files on this machine can be opened."));
      else if (!is_target (path))
        g_ptr_array_add (sources, (gpointer) path);
      else if (target == NULL)
        target = path;
      if (path != NULL && g_str_has_suffix (path, ".nvcudmp"))
        g_ptr_array_add (dumps, (gpointer) path);
    }

  if (dumps->len > 1)
    lw_workbench_open_dumps (lw_window_get_workbench (window), (char **) dumps->pdata);
  else if (target != NULL)
    on_target_chosen (window, target);
  for (guint i = 0; i < sources->len; i++)
    on_source_chosen (window, sources->pdata[i]);
  return target != NULL || sources->len > 0;
}

static void
accept_drops (LwWindow *window)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  /* Ahead of the docks, which would take the file's name for an expression or for text. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), window);
  gtk_widget_add_controller (GTK_WIDGET (window), GTK_EVENT_CONTROLLER (target));
}

void
lw_file_feature_add (LwWindow *window)
{
  static const LwWindowCommand commands[] = {
    { "go-to", go_to, .takes_argument = TRUE },
    { "open-program", open_program, NULL, N_ ("Open _Program…"), "file-open", "<Control><Shift>o" },
    { "open-dump", open_dump, NULL, N_ ("Open GPU _Dump…"), "file-open" },
    { "open-dump-folder", open_dump_folder, NULL, N_ ("Open Folder of D_umps…"), "file-open" },
    { "choose-added-dump", add_dump, can_add_dump, N_ ("Add _Host Core or GPU Dump…"),
      "file-open" },
    { "open-folder", open_folder, NULL, N_ ("Open Project _Folder…"), "file-open",
      "<Control><Shift><Alt>o" },
    { "open-project", open_project, NULL, N_ ("Open Project Fil_e…"), "file-open" },
    { "open-file", open_file, NULL, N_ ("_Open Source File…"), "file-open", "<Control>o" },
    { "quit", quit, NULL, N_ ("_Quit"), "file-quit", "<Control>q" },
  };

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  accept_drops (window);
}
