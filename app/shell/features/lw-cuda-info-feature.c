#include <glib/gi18n.h>

#include "core/info/lw-bookmarks.h"
#include "core/info/lw-navigation.h"
#include "panels/info/lw-cuda-info-panel.h"
#include "panels/info/lw-focus-picker.h"
#include "panels/info/lw-threads-panel.h"
#include "shell/features/lw-features.h"

static gboolean
has_kernels (LwWorkbench *workbench)
{
  return lw_workbench_is_stopped (workbench) &&
         lw_session_get_view (lw_workbench_get_session (workbench))->kernels->len > 0;
}

static gboolean
set_focus (LwWindow *window, const char *argument, GError **error)
{
  return lw_inferior_focus_text (lw_window_get_inferior (window), argument, error);
}

static gboolean
next_warp (LwWindow *window, const char *argument, GError **error)
{
  lw_inferior_focus_next_warp (lw_window_get_inferior (window), FALSE);
  return TRUE;
}

static gboolean
previous_warp (LwWindow *window, const char *argument, GError **error)
{
  lw_inferior_focus_next_warp (lw_window_get_inferior (window), TRUE);
  return TRUE;
}

static gboolean
pick_focus (LwWindow *window, const char *argument, GError **error)
{
  gtk_menu_button_popup (g_object_get_data (G_OBJECT (window), "lw-focus-button"));
  return TRUE;
}

static gboolean
focus_host (LwWindow *window, const char *argument, GError **error)
{
  lw_inferior_focus_host (lw_window_get_inferior (window));
  return TRUE;
}

static LwCudaInfoPanel *
show_panel (LwWindow *window)
{
  return LW_CUDA_INFO_PANEL (lw_window_show_panel (window, "cuda-info"));
}

static gboolean
info_page (LwWindow *window, const char *name, GError **error)
{
  LwInfoPage page;

  if (!lw_info_page_from_name (name, &page, error))
    return FALSE;
  lw_cuda_info_set_page (lw_cuda_info_panel_get_info (show_panel (window)), page);
  return TRUE;
}

/* A bad filter is no error here either: the dock marks it, and keeps its rows. */
static gboolean
info_filter (LwWindow *window, const char *text, GError **error)
{
  LwCudaInfo *info = lw_cuda_info_panel_get_info (show_panel (window));

  lw_cuda_info_set_filter (info, lw_cuda_info_get_page (info), text);
  return TRUE;
}

/* "SM", "-SM" for descending, or nothing. */
static gboolean
info_sort (LwWindow *window, const char *title, GError **error)
{
  LwCudaInfo *info = lw_cuda_info_panel_get_info (show_panel (window));
  LwInfoPage page = lw_cuda_info_get_page (info);
  LwPageTableOrder order = { lw_info_page_find_column (page, title), *title == '-' };

  if (order.column < 0 && *title != '\0')
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("This page has no column “%s”."), title);
  lw_cuda_info_set_order (info, page, order);
  return TRUE;
}

static gboolean
info_bookmark (LwWindow *window, const char *name, GError **error)
{
  LwCudaInfoPanel *panel = show_panel (window);
  const LwBookmark *bookmark = lw_bookmarks_find (lw_cuda_info_panel_get_bookmarks (panel), name);

  if (bookmark == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("There is no bookmark “%s”."), name);
  lw_cuda_info_go_to (lw_cuda_info_panel_get_info (panel), bookmark->page, bookmark->filter);
  return TRUE;
}

static void
add_tool (LwWindow *window, GtkWidget *widget, const char *css_class)
{
  gtk_widget_add_css_class (widget, css_class);
  lw_window_add_tool (window, LW_TOOLBAR_FOCUS, widget);
}

static void
add_tools (LwWindow *window)
{
  GtkWidget *button = lw_focus_button_new (lw_window_get_session (window));

  g_object_set_data (G_OBJECT (window), "lw-focus-button", button);
  add_tool (window, gtk_label_new (_ ("Focus")), "toolbar-caption");
  add_tool (window, button, "focus-button");
  add_tool (window,
            lw_commands_new_button ("previous-warp", "pan-start-symbolic", _ ("Previous Warp")),
            "warp-walk");
  add_tool (window, gtk_label_new (_ ("warp")), "dim");
  add_tool (window, lw_commands_new_button ("next-warp", "pan-end-symbolic", _ ("Next Warp")),
            "warp-walk");
}

void
lw_cuda_info_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "cuda-info", N_ ("CUDA Info"), lw_cuda_info_panel_get_type, LW_DOCK_BOTTOM_RIGHT, 1, TRUE,
      "<Control><Alt><Shift>i" },
    { "threads", N_ ("Threads"), lw_threads_panel_get_type, LW_DOCK_BOTTOM_RIGHT, 1, FALSE,
      "<Control><Alt>h" },
  };
  static const LwWindowCommand commands[] = {
    { "focus", set_focus, lw_workbench_is_stopped, .takes_argument = TRUE },
    { "pick-focus", pick_focus, lw_workbench_is_stopped, N_ ("_Focus Picker…"), "cuda-focus",
      "<Control><Alt>f" },
    { "focus-host", focus_host, lw_workbench_can_resume, N_ ("Focus the _Host"), "cuda-focus" },
    { "next-warp", next_warp, has_kernels, N_ ("_Next Warp"), "cuda-focus",
      "<Control><Alt>period" },
    { "previous-warp", previous_warp, has_kernels, N_ ("_Previous Warp"), "cuda-focus",
      "<Control><Alt>comma" },
    { "info-page", info_page, .takes_argument = TRUE },
    { "info-filter", info_filter, .takes_argument = TRUE },
    { "info-sort", info_sort, .takes_argument = TRUE },
    { "info-bookmark", info_bookmark, .takes_argument = TRUE },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  add_tools (window);
}
