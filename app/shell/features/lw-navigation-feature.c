/* Getting to a source file, and to a line of it. */

#include <glib/gi18n.h>

#include "panels/source/lw-files-panel.h"
#include "shell/features/lw-features.h"
#include "shell/window/lw-quick-open.h"

static gboolean
quick_open (LwWindow *window, const char *argument, GError **error)
{
  lw_quick_open_show (window, "");
  return TRUE;
}

static gboolean
go_to_line (LwWindow *window, const char *argument, GError **error)
{
  if (lw_require_source (window, error) == NULL)
    return FALSE;
  lw_quick_open_show (window, ":");
  return TRUE;
}

static gboolean
check_missing (LwWindow *window, GError **error)
{
  return lw_documents_get_missing (lw_window_get_documents (window)) != NULL ||
         lw_fail (error, LW_ERROR_FAILED, _ ("No source file is missing here."));
}

static void
on_located (LwWindow *window, const char *path)
{
  lw_documents_locate_missing (lw_window_get_documents (window), path);
}

static gboolean
locate_source (LwWindow *window, const char *argument, GError **error)
{
  g_autofree char *name = NULL;
  g_autofree char *title = NULL;

  if (!check_missing (window, error))
    return FALSE;
  name = g_filename_display_basename (lw_documents_get_missing (lw_window_get_documents (window)));
  title = g_strdup_printf (_ ("Locate %s"), name);
  lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_OPEN, title, on_located);
  return TRUE;
}

static gboolean
source_is_at (LwWindow *window, const char *path, GError **error)
{
  if (!check_missing (window, error))
    return FALSE;
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return lw_fail (error, LW_ERROR_FAILED, _ ("The source file “%s” was not found."), path);
  on_located (window, path);
  return TRUE;
}

static gboolean
view_code (LwWindow *window, const char *argument, GError **error)
{
  LwSourcePanel *panel = lw_require_source (window, error);

  if (panel != NULL)
    lw_dock_area_focus (lw_window_get_dock_area (window), GTK_WIDGET (panel));
  return panel != NULL;
}

void
lw_navigation_feature_add (LwWindow *window)
{
  static const LwPanelKind kinds[] = {
    { "files", N_ ("Files"), lw_files_panel_get_type, LW_DOCK_RIGHT, 1, TRUE, "<Control><Alt>l" },
  };
  static const LwWindowCommand commands[] = {
    { "quick-open", quick_open, NULL, N_ ("G_o to File…"), "edit-go",
      "<Control>p <Control><Shift>t" },
    { "go-to-line", go_to_line, NULL, N_ ("_Go to Line…"), "edit-go", "<Control>g" },
    { "view-code", view_code, NULL, N_ ("_Code"), "view-display", "<Control><Alt>0" },
    { "locate-source", locate_source, NULL, N_ ("Locate _Missing Source…"), "file-open" },
    { "source-is-at", source_is_at, .takes_argument = TRUE },
  };

  lw_window_add_panel_kinds (window, kinds, G_N_ELEMENTS (kinds));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_enable_with_source (window, "go-to-line view-code");
}
