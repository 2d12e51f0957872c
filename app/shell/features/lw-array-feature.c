#include <glib/gi18n.h>

#include "core/array/lw-array-model.h"
#include "core/workbench/lw-array-commands.h"
#include "panels/array/lw-array-panel.h"
#include "shell/features/lw-features.h"
#include "shell/window/lw-prompt.h"

static LwArrayModel *
show_model (LwWindow *window)
{
  return lw_workbench_show_model (lw_window_get_workbench (window), "array");
}

static void
export_npy (LwWindow *window, const char *path)
{
  lw_workbench_export_array (lw_window_get_workbench (window), path, LW_EXPORT_NPY);
}

static void
export_csv (LwWindow *window, const char *path)
{
  lw_workbench_export_array (lw_window_get_workbench (window), path, LW_EXPORT_CSV);
}

static gboolean
ask_where (LwWindow *window, const char *extension, LwFileChosenFunc func, GError **error)
{
  g_autofree char *stem = g_strdup (lw_array_model_get_expression (show_model (window)));
  g_autofree char *name = NULL;

  if (lw_array_model_get_array (show_model (window), error) == NULL)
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
  lw_array_model_set_reference (show_model (window), path);
}

static gboolean
array_choose_reference (LwWindow *window, const char *argument, GError **error)
{
  lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Compare with a .npy File"),
                  compare_with);
  return TRUE;
}

static gboolean
ask_for_reference (LwWindow *window, const char *argument, GError **error)
{
  lw_prompt_for_command (
      window, "array-compare-with", LW_COMPLETE_EXPRESSION, _ ("Compare with an Expression"),
      _ ("Another array of the program, such as a result from the CPU. A pointer "
         "is read with the same dimensions, without gaps."));
  return TRUE;
}

static gboolean
ask_for_partition (LwWindow *window, const char *argument, GError **error)
{
  lw_prompt_for_command (
      window, "array-partition", LW_COMPLETE_EXPRESSION, _ ("Mark a Partition"),
      _ ("A thread’s part of this array: a tensor, an array or one element. Array marks the "
         "elements that it has in the focus thread, and in the other lanes of that warp."));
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
    { "array-export-npy", array_export_npy, lw_workbench_is_stopped },
    { "array-export-csv", array_export_csv, lw_workbench_is_stopped },
    { "array-choose-reference", array_choose_reference },
    { "array-ask-for-reference", ask_for_reference },
    { "array-ask-for-partition", ask_for_partition },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
}
