/* The Files dock, and the commands of its menu. They act on its selected row, or on its root. */

#include <errno.h>
#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/source/lw-file-search.h"
#include "panels/source/lw-files-panel.h"
#include "shell/features/lw-features.h"
#include "shell/window/lw-prompt.h"

static LwFilesPanel *
get_panel (LwWindow *window)
{
  return LW_FILES_PANEL (lw_window_get_panel (window, "files"));
}

static char *
dup_root (LwWindow *window)
{
  return lw_source_map_dup_root (lw_session_get_source_map (lw_window_get_session (window)));
}

static GFile *
dup_selected (LwWindow *window, gboolean may_be_root, GError **error)
{
  g_autofree char *path = lw_files_panel_dup_selected (get_panel (window));
  g_autofree char *root = dup_root (window);

  if (path != NULL && (may_be_root || g_strcmp0 (path, root) != 0))
    return g_file_new_for_path (path);
  lw_fail (error, LW_ERROR_FAILED, _ ("Select a file or a folder in Files first."));
  return NULL;
}

/* The selected one, or the one that holds the selected file. */
static GFile *
dup_folder (LwWindow *window, GError **error)
{
  g_autoptr (GFile) file = dup_selected (window, TRUE, error);

  return file == NULL || lw_file_test (g_file_peek_path (file), G_FILE_TEST_IS_DIR)
             ? g_steal_pointer (&file)
             : g_file_get_parent (file);
}

static GFile *
name_child (GFile *folder, const char *name, GError **error)
{
  if (strchr (name, '/') == NULL && !g_str_equal (name, ".") && !g_str_equal (name, ".."))
    return g_file_get_child (folder, name);
  lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” cannot be the name of a file."), name);
  return NULL;
}

static gboolean
open_selected (LwWindow *window, const char *argument, GError **error)
{
  g_autoptr (GFile) file = dup_selected (window, FALSE, error);

  if (file != NULL)
    lw_documents_edit (lw_window_get_documents (window), g_file_peek_path (file), 0);
  return file != NULL;
}

/* Without a @name it asks for one, and @command then comes again. */
static gboolean
create (LwWindow *window, const char *command, gboolean is_folder, const char *name, GError **error)
{
  g_autoptr (GFile) folder = dup_folder (window, error);
  g_autoptr (GFile) file = NULL;
  const char *path;

  if (folder != NULL && *name == '\0')
    {
      g_autofree char *place = lw_text_for_display (g_file_peek_path (folder));

      lw_prompt_for_name (window, command, is_folder ? _ ("New Folder") : _ ("New File"), place,
                          "");
      return TRUE;
    }
  if (folder == NULL || (file = name_child (folder, name, error)) == NULL)
    return FALSE;

  lw_files_panel_expand_selected (get_panel (window));
  lw_file_refresh (path = g_file_peek_path (file));
  if (lw_file_test (path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
    return lw_fail (error, LW_ERROR_FAILED, _ ("Cannot create “%s”: %s."), path,
                    g_strerror (EEXIST));
  if (!(is_folder ? lw_file_make_folder (path, 0777) : lw_file_create (path, NULL, 0, 0666)))
    return lw_fail (error, LW_ERROR_FAILED, _ ("Cannot create “%s”: %s."), path,
                    g_strerror (errno));
  if (!is_folder)
    lw_documents_edit (lw_window_get_documents (window), path, 0);
  return TRUE;
}

static gboolean
new_file (LwWindow *window, const char *name, GError **error)
{
  return create (window, "files-new-file", FALSE, name, error);
}

static gboolean
new_folder (LwWindow *window, const char *name, GError **error)
{
  return create (window, "files-new-folder", TRUE, name, error);
}

/* The open files that are @file or lie under it. NULL if one of them has unsaved edits. */
static GPtrArray *
list_open (LwWindow *window, GFile *file, GError **error)
{
  GListModel *all = lw_documents_get_list (lw_window_get_documents (window));
  g_autoptr (GPtrArray) panels = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < g_list_model_get_n_items (all); i++)
    {
      g_autoptr (LwSourcePanel) panel = g_list_model_get_item (all, i);
      LwDocument *document = lw_source_panel_get_document (panel);
      const char *path = lw_document_get_path (document);

      if (lw_path_relative_to (path, g_file_peek_path (file)) == path)
        continue;
      if (lw_document_is_unsaved (document))
        {
          lw_fail (error, LW_ERROR_FAILED, _ ("Save or discard the edits of “%s” first."),
                   lw_document_get_name (document));
          return NULL;
        }
      g_ptr_array_add (panels, g_steal_pointer (&panel));
    }
  return g_steal_pointer (&panels);
}

/* Their tabs follow to @to, or close if that is NULL. */
static void
move_tabs (LwWindow *window, GPtrArray *panels, GFile *from, GFile *to)
{
  for (guint i = 0; i < panels->len; i++)
    {
      LwSourcePanel *panel = panels->pdata[i];
      const char *tail =
          lw_path_relative_to (lw_source_panel_get_path (panel), g_file_peek_path (from));
      g_autoptr (GFile) moved = to != NULL ? g_file_resolve_relative_path (to, tail) : NULL;

      if (moved != NULL)
        lw_documents_open (lw_window_get_documents (window), g_file_peek_path (moved),
                           lw_source_panel_get_cursor_line (panel));
      lw_dock_area_remove (lw_window_get_dock_area (window), GTK_WIDGET (panel));
    }
}

static gboolean
rename_selected (LwWindow *window, const char *name, GError **error)
{
  g_autoptr (GFile) file = dup_selected (window, FALSE, error);
  g_autoptr (GPtrArray) panels = file != NULL ? list_open (window, file, error) : NULL;
  g_autoptr (GFile) folder = NULL;
  g_autoptr (GFile) renamed = NULL;
  g_autofree char *old_name = NULL;

  if (panels == NULL)
    return FALSE;
  old_name = g_filename_display_basename (g_file_peek_path (file));
  if (*name == '\0')
    lw_prompt_for_name (window, "files-rename", _ ("Rename"), old_name, old_name);
  if (*name == '\0' || g_str_equal (name, old_name))
    return TRUE;

  folder = g_file_get_parent (file);
  if ((renamed = name_child (folder, name, error)) == NULL)
    return FALSE;
  if (!lw_file_rename (g_file_peek_path (file), g_file_peek_path (renamed)))
    return lw_fail (error, LW_ERROR_FAILED, _ ("Cannot rename “%s”: %s."), old_name,
                    g_strerror (errno));
  move_tabs (window, panels, file, renamed);
  return TRUE;
}

static gboolean
trash (LwWindow *window, const char *argument, GError **error)
{
  g_autoptr (GFile) file = dup_selected (window, FALSE, error);
  g_autoptr (GPtrArray) panels = file != NULL ? list_open (window, file, error) : NULL;

  if (panels == NULL || !g_file_trash (file, NULL, error))
    return FALSE;
  move_tabs (window, panels, file, NULL);
  return TRUE;
}

/* NULL for @root gives the whole path. */
static char *
dup_selected_path (LwWindow *window, const char *root, GError **error)
{
  g_autoptr (GFile) file = dup_selected (window, TRUE, error);

  return file != NULL ? lw_text_for_display (lw_path_get_native (
                            lw_path_relative_to (g_file_peek_path (file), root)))
                      : NULL;
}

static gboolean
copy (LwWindow *window, const char *root, GError **error)
{
  g_autofree char *path = dup_selected_path (window, root, error);

  if (path != NULL)
    lw_widget_copy_text (window, path);
  return path != NULL;
}

static gboolean
copy_path (LwWindow *window, const char *argument, GError **error)
{
  return copy (window, NULL, error);
}

static gboolean
copy_relative_path (LwWindow *window, const char *argument, GError **error)
{
  g_autofree char *root = dup_root (window);

  return copy (window, root, error);
}

static gboolean
find_in_folder (LwWindow *window, const char *argument, GError **error)
{
  g_autofree char *root = dup_root (window);
  g_autofree char *path = dup_selected_path (window, root, error);
  g_autofree char *word = NULL;

  if (path == NULL)
    return FALSE;
  word = lw_words_join ((char *[]){ *path != '\0' ? path : NULL, NULL });
  lw_show_find_in_files (window, word);
  return TRUE;
}

static gboolean
open_folder (LwWindow *window, const char *argument, GError **error)
{
  g_autoptr (GFile) folder = dup_folder (window, error);
  g_autofree char *uri = folder != NULL ? g_file_get_uri (folder) : NULL;

  if (uri != NULL)
    gtk_show_uri (GTK_WINDOW (window), uri, GDK_CURRENT_TIME);
  return uri != NULL;
}

void
lw_files_feature_add (LwWindow *window)
{
  static const LwPanelKind kinds[] = {
    { "files", N_ ("Files"), lw_files_panel_get_type, LW_DOCK_RIGHT, 1, TRUE, "<Control><Alt>l" },
  };
  static const LwWindowCommand commands[] = {
    { "files-open", open_selected },
    { "files-find", find_in_folder },
    { "files-new-file", new_file, .takes_argument = TRUE },
    { "files-new-folder", new_folder, .takes_argument = TRUE },
    { "files-rename", rename_selected, .takes_argument = TRUE },
    { "files-trash", trash },
    { "files-copy-path", copy_path },
    { "files-copy-relative-path", copy_relative_path },
    { "files-open-folder", open_folder },
  };

  lw_window_add_panel_kinds (window, kinds, G_N_ELEMENTS (kinds));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
}
