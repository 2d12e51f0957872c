/* Memory 1. */

#include <glib/gi18n.h>

#include "core/memory-view/lw-memory-model.h"
#include "core/workbench/lw-workbench-private.h"

#define MAX_PAGES 1000000

static LwMemoryModel *
show_first (LwWorkbench *workbench)
{
  return lw_workbench_show_model (workbench, "memory-1");
}

static gboolean
memory (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_memory_model_set_expression (show_first (workbench), expression, NULL);
  return TRUE;
}

static gboolean
show_in_memory (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_model_take_expression (show_first (workbench), expression, NULL);
  return TRUE;
}

static gboolean
memory_format (LwWorkbench *workbench, const char *id, GError **error)
{
  const LwCellFormat *format = lw_cell_format_find (id, error);

  if (format != NULL)
    lw_memory_model_choose_format (show_first (workbench), format);
  return format != NULL;
}

static gboolean
memory_columns (LwWorkbench *workbench, const char *argument, GError **error)
{
  guint64 count = 0;

  if (!g_str_equal (argument, "auto") &&
      !g_ascii_string_to_unsigned (argument, 10, 1, LW_MEMORY_MAX_COLUMNS, &count, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("The number of columns is “auto”, or 1 to %d."),
                    LW_MEMORY_MAX_COLUMNS);
  g_object_set (show_first (workbench), "columns", (guint) count, NULL);
  return TRUE;
}

static gboolean
set_switch (LwWorkbench *workbench, const char *name, const char *argument, GError **error)
{
  if (!g_str_equal (argument, "on") && !g_str_equal (argument, "off"))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is neither “on” nor “off”."), argument);
  g_object_set (show_first (workbench), name, g_str_equal (argument, "on"), NULL);
  return TRUE;
}

static gboolean
memory_text (LwWorkbench *workbench, const char *argument, GError **error)
{
  return set_switch (workbench, "text", argument, error);
}

static gboolean
memory_reevaluate (LwWorkbench *workbench, const char *argument, GError **error)
{
  return set_switch (workbench, "automatic", argument, error);
}

static gboolean
memory_scroll (LwWorkbench *workbench, const char *argument, GError **error)
{
  gint64 pages;

  if (!g_ascii_string_to_signed (argument, 10, -MAX_PAGES, MAX_PAGES, &pages, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a number of pages."), argument);
  lw_memory_model_scroll (show_first (workbench), pages);
  return TRUE;
}

const LwCommand lw_memory_commands[] = {
  { "memory", memory, .takes_argument = TRUE },
  { "show-in-memory", show_in_memory, .takes_argument = TRUE },
  { "memory-format", memory_format, .takes_argument = TRUE },
  { "memory-columns", memory_columns, .takes_argument = TRUE },
  { "memory-text", memory_text, .takes_argument = TRUE },
  { "memory-reevaluate", memory_reevaluate, .takes_argument = TRUE },
  { "memory-scroll", memory_scroll, .takes_argument = TRUE },
  { NULL },
};
