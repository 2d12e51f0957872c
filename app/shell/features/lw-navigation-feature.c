/* Getting to a source file, and to a line of it. */

#include <glib/gi18n.h>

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
go_to_symbol (LwWindow *window, const char *argument, GError **error)
{
  lw_quick_open_show (window, "#");
  return TRUE;
}

static gboolean
go_back (LwWindow *window, const char *argument, GError **error)
{
  return lw_documents_go_back (lw_window_get_documents (window), FALSE) ||
         lw_fail (error, LW_ERROR_FAILED, _ ("The file to go to is gone."));
}

static gboolean
go_forward (LwWindow *window, const char *argument, GError **error)
{
  return lw_documents_go_back (lw_window_get_documents (window), TRUE) ||
         lw_fail (error, LW_ERROR_FAILED, _ ("The file to go to is gone."));
}

static void
enable_with (LwWindow *window, const char *action, const char *property)
{
  g_object_bind_property (lw_window_get_documents (window), property,
                          g_action_map_lookup_action (G_ACTION_MAP (window), action), "enabled",
                          G_BINDING_SYNC_CREATE);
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
  if (!lw_file_test (path, G_FILE_TEST_IS_REGULAR))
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
  static const LwWindowCommand commands[] = {
    { "quick-open", quick_open, NULL, N_ ("G_o to File…"), "edit-go",
      "<Control>p <Control><Shift>t" },
    { "go-to-line", go_to_line, NULL, N_ ("_Go to Line…"), "edit-go", "<Control>g" },
    { "go-to-symbol", go_to_symbol, NULL, N_ ("Go to _Symbol…"), "edit-go", "<Control>t" },
    { "go-back", go_back, NULL, N_ ("_Back"), "view-display", "<Alt>Left <Control><Alt>minus" },
    { "go-forward", go_forward, NULL, N_ ("_Forward"), "view-display",
      "<Alt>Right <Control>underscore" },
    { "view-code", view_code, NULL, N_ ("_Code"), "view-display", "<Control><Alt>0" },
    { "locate-source", locate_source, NULL, N_ ("Locate _Missing Source…"), "file-open" },
    { "source-is-at", source_is_at, .takes_argument = TRUE },
  };

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_enable_with_source (window, "go-to-line view-code");
  enable_with (window, "go-back", "can-go-back");
  enable_with (window, "go-forward", "can-go-forward");
}
