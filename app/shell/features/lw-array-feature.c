#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>
#include <unistd.h>

#include "core/array/lw-array-export.h"
#include "panels/array/lw-array-panel.h"
#include "shell/features/lw-features.h"

static LwArrayPanel *
show_panel (LwWindow *window)
{
  return LW_ARRAY_PANEL (lw_window_show_panel (window, "array"));
}

static LwArrayModel *
show_model (LwWindow *window)
{
  return lw_array_panel_get_model (show_panel (window));
}

static LwArray *
get_array (LwWindow *window, GError **error)
{
  LwArrayModel *model = show_model (window);

  if (lw_array_model_get_statistics (model) != NULL && lw_model_is_current (model))
    return lw_array_model_get_statistics (model)->array;
  lw_fail (error, LW_ERROR_FAILED, _ ("The Array dock shows no array at the moment."));
  return NULL;
}

static gboolean
array (LwWindow *window, const char *expression, GError **error)
{
  lw_panel_take_expression (LW_PANEL (show_panel (window)), expression, NULL);
  return TRUE;
}

static gboolean
array_shape (LwWindow *window, const char *shape, GError **error)
{
  lw_array_model_set_shape (show_model (window), g_str_equal (shape, "auto") ? "" : shape);
  return TRUE;
}

static gboolean
array_format (LwWindow *window, const char *id, GError **error)
{
  const LwCellFormat *format = lw_cell_format_find (id, error);

  if (format != NULL)
    lw_array_model_choose_format (show_model (window), format);
  return format != NULL;
}

static gboolean
array_view (LwWindow *window, const char *name, GError **error)
{
  return lw_array_panel_activate (show_panel (window), "page", name, error);
}

static gboolean
array_plot (LwWindow *window, const char *name, GError **error)
{
  return lw_array_panel_activate (show_panel (window), "series", name, error) &&
         array_view (window, "plot", error);
}

static gboolean
array_find (LwWindow *window, const char *name, GError **error)
{
  return get_array (window, error) != NULL &&
         lw_array_panel_activate (show_panel (window), "find", name, error);
}

/* "INDEX" or "ROW, COLUMN", also as the dock and NumPy print them: "[9][21]", "(9, 21)". */
static gboolean
array_select (LwWindow *window, const char *argument, GError **error)
{
  const LwArray *shown = get_array (window, error);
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
    lw_array_panel_select (show_panel (window), (guint) (at[0] * shown->n_columns + at[1]));
  return shown != NULL;
}

typedef struct
{
  LwWorkbench *workbench;
  LwSession *session;
} Export;

static void
on_exported (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autofree Export *export = data;
  g_autoptr (LwSession) session = export->session;
  g_autofree char *name = g_file_get_parse_name (G_FILE (file));
  g_autoptr (GError) error = NULL;

  if (lw_array_export_finish (G_FILE (file), result, &error))
    lw_log_add (lw_session_get_log (session), LW_LOG_INFO, _ ("Exported the array to “%s”."), name);
  else
    lw_session_report_problem (session, _ ("Cannot export the array to “%s”. %s"), name,
                               error->message);
  lw_workbench_release (export->workbench);
}

static void
start_export (LwWindow *window, const char *path, LwExportFormat format)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  LwArray *shown = get_array (window, &error);
  Export *export;

  if (shown == NULL)
    {
      lw_session_report_problem (lw_window_get_session (window), "%s", error->message);
      return;
    }

  export = g_new (Export, 1);
  *export = (Export){ lw_workbench_hold (lw_window_get_workbench (window)),
                      g_object_ref (lw_window_get_session (window)) };
  lw_array_export_async (shown, file, format, on_exported, export);
}

static void
export_npy (LwWindow *window, const char *path)
{
  start_export (window, path, LW_EXPORT_NPY);
}

static void
export_csv (LwWindow *window, const char *path)
{
  start_export (window, path, LW_EXPORT_CSV);
}

static gboolean
array_export (LwWindow *window, const char *path, GError **error)
{
  if (!g_str_has_suffix (path, ".npy") && !g_str_has_suffix (path, ".csv"))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” ends in neither “.npy” nor “.csv”."), path);
  start_export (window, path, g_str_has_suffix (path, ".npy") ? LW_EXPORT_NPY : LW_EXPORT_CSV);
  return TRUE;
}

static gboolean
ask_where (LwWindow *window, const char *extension, LwFileChosenFunc func, GError **error)
{
  g_autofree char *stem = g_strdup (lw_array_model_get_expression (show_model (window)));
  g_autofree char *name = NULL;

  if (get_array (window, error) == NULL)
    return FALSE;

  name = g_strconcat (g_strcanon (stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'), extension,
                      NULL);
  gtk_file_chooser_set_current_name (
      lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_SAVE, _ ("Export the Array"), func), name);
  return TRUE;
}

static gboolean
array_export_npy (LwWindow *window, const char *argument, GError **error)
{
  return ask_where (window, ".npy", export_npy, error);
}

static gboolean
array_export_csv (LwWindow *window, const char *argument, GError **error)
{
  return ask_where (window, ".csv", export_csv, error);
}

static void
compare_with (LwWindow *window, const char *path)
{
  g_autofree char *whole = path != NULL ? g_canonicalize_filename (path, NULL) : NULL;

  lw_array_model_set_reference (show_model (window), whole);
}

static gboolean
array_compare (LwWindow *window, const char *path, GError **error)
{
  gboolean is_off = g_str_equal (path, "off");

  if (!is_off && access (path, R_OK) != 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("Cannot open “%s”: %s."), path, g_strerror (errno));
  compare_with (window, is_off ? NULL : path);
  return TRUE;
}

static gboolean
array_choose_reference (LwWindow *window, const char *argument, GError **error)
{
  lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Compare with a .npy File"),
                  compare_with);
  return TRUE;
}

/* "ABSOLUTE" or "ABSOLUTE RELATIVE". */
static gboolean
array_tolerance (LwWindow *window, const char *argument, GError **error)
{
  const char *rest = argument + strcspn (argument, " \t");
  g_autofree char *first = g_strndup (argument, rest - argument);
  LwTolerance tolerance = { 0 };

  if (!lw_tolerance_parse_part (first, &tolerance.absolute, error) ||
      (*rest != '\0' && !lw_tolerance_parse_part (rest + 1, &tolerance.relative, error)))
    return FALSE;
  lw_array_model_set_tolerance (show_model (window), tolerance);
  return TRUE;
}

void
lw_array_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "array", N_ ("Array"), lw_array_panel_get_type, LW_DOCK_RIGHT, 1, TRUE,
      "<Control><Alt><Shift>a" },
  };
  static const LwWindowCommand commands[] = {
    { "array", array, .takes_argument = TRUE },
    { "array-shape", array_shape, .takes_argument = TRUE },
    { "array-format", array_format, .takes_argument = TRUE },
    { "array-view", array_view, .takes_argument = TRUE },
    { "array-plot", array_plot, .takes_argument = TRUE },
    { "array-find", array_find, .takes_argument = TRUE },
    { "array-select", array_select, .takes_argument = TRUE },
    { "array-export", array_export, .takes_argument = TRUE },
    { "array-compare", array_compare, .takes_argument = TRUE },
    { "array-tolerance", array_tolerance, .takes_argument = TRUE },
    { "array-export-npy", array_export_npy, lw_workbench_is_stopped },
    { "array-export-csv", array_export_csv, lw_workbench_is_stopped },
    { "array-choose-reference", array_choose_reference },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
}
