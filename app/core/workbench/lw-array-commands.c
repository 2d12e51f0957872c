#include "core/workbench/lw-array-commands.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>
#include <unistd.h>

#include "core/array/lw-array-model.h"
#include "core/workbench/lw-workbench-private.h"

static LwArrayModel *
show_model (LwWorkbench *workbench)
{
  return lw_workbench_show_model (workbench, "array");
}

static gboolean
array (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_model_take_expression (show_model (workbench), expression, NULL);
  return TRUE;
}

static gboolean
array_shape (LwWorkbench *workbench, const char *shape, GError **error)
{
  lw_array_model_set_shape (show_model (workbench), g_str_equal (shape, "auto") ? "" : shape);
  return TRUE;
}

static gboolean
array_slice (LwWorkbench *workbench, const char *slice, GError **error)
{
  lw_array_model_set_slice (show_model (workbench), g_str_equal (slice, "off") ? "" : slice);
  return TRUE;
}

static gboolean
array_format (LwWorkbench *workbench, const char *id, GError **error)
{
  const LwCellFormat *format = lw_cell_format_find (id, error);

  if (format != NULL)
    lw_array_model_choose_format (show_model (workbench), format);
  return format != NULL;
}

static gboolean
array_view (LwWorkbench *workbench, const char *name, GError **error)
{
  return lw_array_model_set_page (show_model (workbench), name, error);
}

static gboolean
array_plot (LwWorkbench *workbench, const char *name, GError **error)
{
  return lw_array_model_set_series (show_model (workbench), name, error) &&
         array_view (workbench, "plot", error);
}

static gboolean
array_find (LwWorkbench *workbench, const char *name, GError **error)
{
  return lw_array_model_get_array (show_model (workbench), error) != NULL &&
         lw_array_model_find (show_model (workbench), name, error);
}

/* "INDEX" or "ROW, COLUMN", also as the dock and NumPy print them: "[9][21]", "(9, 21)". */
static gboolean
array_select (LwWorkbench *workbench, const char *argument, GError **error)
{
  const LwArray *shown = lw_array_model_get_array (show_model (workbench), error);
  g_autofree char *bare = g_strstrip (g_strdelimit (g_strdup (argument), "()[],", ' '));
  g_auto (GStrv) parts = g_strsplit (*bare != '\0' ? bare : argument, " ", 2);
  guint n_parts = g_strv_length (parts);
  guint64 at[2] = { 0 };

  for (guint i = 0; shown != NULL && i < n_parts; i++)
    {
      guint size = n_parts == 1 ? shown->length : i == 0 ? shown->n_rows : shown->n_columns;

      if (!g_ascii_string_to_unsigned (g_strstrip (parts[i]), 10, 0, size - 1, &at[2 - n_parts + i],
                                       NULL))
        return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not an index from 0 to %u."), parts[i],
                        size - 1);
    }

  if (shown != NULL)
    lw_array_model_select (show_model (workbench), (guint) (at[0] * shown->n_columns + at[1]));
  return shown != NULL;
}

static void
on_exported (GObject *file, GAsyncResult *result, gpointer data)
{
  LwWorkbench *workbench = data;
  LwSession *session = workbench->session;
  g_autofree char *name = g_file_get_parse_name (G_FILE (file));
  g_autoptr (GError) error = NULL;

  if (lw_array_export_finish (G_FILE (file), result, &error))
    lw_log_add (lw_session_get_log (session), LW_LOG_INFO, _ ("Exported the array to “%s”."), name);
  else
    lw_session_report_problem (session, _ ("Cannot export the array to “%s”. %s"), name,
                               error->message);
  lw_workbench_release (workbench);
}

void
lw_workbench_export_array (LwWorkbench *self, const char *path, LwExportFormat format)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  LwArray *shown = lw_array_model_get_array (show_model (self), &error);

  if (shown != NULL)
    lw_array_export_async (shown, file, format, on_exported, lw_workbench_hold (self));
  else
    lw_session_report_problem (self->session, "%s", error->message);
}

static gboolean
array_export (LwWorkbench *workbench, const char *path, GError **error)
{
  if (!g_str_has_suffix (path, ".npy") && !g_str_has_suffix (path, ".csv"))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” ends in neither “.npy” nor “.csv”."), path);
  lw_workbench_export_array (workbench, path,
                             g_str_has_suffix (path, ".npy") ? LW_EXPORT_NPY : LW_EXPORT_CSV);
  return TRUE;
}

static gboolean
array_compare (LwWorkbench *workbench, const char *path, GError **error)
{
  gboolean is_off = g_str_equal (path, "off");

  if (!is_off && access (path, R_OK) != 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("Cannot open “%s”: %s."), path, g_strerror (errno));
  lw_array_model_set_reference (show_model (workbench), is_off ? NULL : path);
  return TRUE;
}

static gboolean
array_compare_with (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_array_model_set_reference_expression (show_model (workbench), expression);
  return TRUE;
}

static gboolean
array_partition (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_array_model_set_partition (show_model (workbench),
                                g_str_equal (expression, "off") ? NULL : expression);
  return TRUE;
}

/* "ABSOLUTE" or "ABSOLUTE RELATIVE". */
static gboolean
array_tolerance (LwWorkbench *workbench, const char *argument, GError **error)
{
  const char *rest = argument + strcspn (argument, " \t");
  g_autofree char *first = g_strndup (argument, rest - argument);
  LwTolerance tolerance = { 0 };

  if (!lw_tolerance_parse_part (first, &tolerance.absolute, error) ||
      (*rest != '\0' && !lw_tolerance_parse_part (rest + 1, &tolerance.relative, error)))
    return FALSE;
  lw_array_model_set_tolerance (show_model (workbench), tolerance);
  return TRUE;
}

const LwCommand lw_array_commands[] = {
  { "array", array, .takes_argument = TRUE },
  { "array-shape", array_shape, .takes_argument = TRUE },
  { "array-slice", array_slice, .takes_argument = TRUE },
  { "array-format", array_format, .takes_argument = TRUE },
  { "array-view", array_view, .takes_argument = TRUE },
  { "array-plot", array_plot, .takes_argument = TRUE },
  { "array-find", array_find, .takes_argument = TRUE },
  { "array-select", array_select, .takes_argument = TRUE },
  { "array-export", array_export, .takes_argument = TRUE },
  { "array-compare", array_compare, .takes_argument = TRUE },
  { "array-compare-with", array_compare_with, .takes_argument = TRUE },
  { "array-partition", array_partition, .takes_argument = TRUE },
  { "array-tolerance", array_tolerance, .takes_argument = TRUE },
  { NULL },
};
