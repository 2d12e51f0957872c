#include <glib/gi18n.h>

#include "panels/memory/lw-memory-panel.h"
#include "panels/memory/lw-memory-view.h"
#include "shell/features/lw-features.h"

#define MAX_PAGES 1000000

static LwMemoryPanel *
show_first (LwWindow *window)
{
  return LW_MEMORY_PANEL (lw_window_show_panel (window, "memory-1"));
}

static gboolean
memory (LwWindow *window, const char *expression, GError **error)
{
  lw_memory_panel_set_address (show_first (window), expression);
  return TRUE;
}

/* As a drop does, it goes back to the format of the elements. */
static gboolean
show_in_memory (LwWindow *window, const char *expression, GError **error)
{
  lw_panel_take_expression (LW_PANEL (show_first (window)), expression, NULL);
  return TRUE;
}

static gboolean
memory_format (LwWindow *window, const char *id, GError **error)
{
  if (lw_cell_format_find (id, error) == NULL)
    return FALSE;
  lw_memory_panel_set_option (show_first (window), "format", g_variant_new_string (id));
  return TRUE;
}

static gboolean
memory_columns (LwWindow *window, const char *argument, GError **error)
{
  guint64 count = 0;

  if (!g_str_equal (argument, "auto") &&
      !g_ascii_string_to_unsigned (argument, 10, 1, LW_MEMORY_MAX_COLUMNS, &count, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("The number of columns is “auto”, or 1 to %d."),
                    LW_MEMORY_MAX_COLUMNS);
  lw_memory_panel_set_option (show_first (window), "columns", g_variant_new_uint32 ((guint) count));
  return TRUE;
}

static gboolean
set_switch (LwWindow *window, const char *name, const char *argument, GError **error)
{
  if (!g_str_equal (argument, "on") && !g_str_equal (argument, "off"))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is neither “on” nor “off”."), argument);
  lw_memory_panel_set_option (show_first (window), name,
                              g_variant_new_boolean (g_str_equal (argument, "on")));
  return TRUE;
}

static gboolean
memory_text (LwWindow *window, const char *argument, GError **error)
{
  return set_switch (window, "text", argument, error);
}

static gboolean
memory_reevaluate (LwWindow *window, const char *argument, GError **error)
{
  return set_switch (window, "automatic", argument, error);
}

static gboolean
memory_scroll (LwWindow *window, const char *argument, GError **error)
{
  gint64 pages;

  if (!g_ascii_string_to_signed (argument, 10, -MAX_PAGES, MAX_PAGES, &pages, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a number of pages."), argument);
  lw_memory_panel_scroll (show_first (window), pages);
  return TRUE;
}

void
lw_memory_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "memory", N_ ("Memory"), lw_memory_panel_get_type, LW_DOCK_BOTTOM_MIDDLE, 4, TRUE,
      "<Alt>6 <Control><Alt>m" },
  };
  static const LwWindowCommand commands[] = {
    { "memory", memory, .takes_argument = TRUE },
    { "show-in-memory", show_in_memory, .takes_argument = TRUE },
    { "memory-format", memory_format, .takes_argument = TRUE },
    { "memory-columns", memory_columns, .takes_argument = TRUE },
    { "memory-text", memory_text, .takes_argument = TRUE },
    { "memory-reevaluate", memory_reevaluate, .takes_argument = TRUE },
    { "memory-scroll", memory_scroll, .takes_argument = TRUE },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
}
