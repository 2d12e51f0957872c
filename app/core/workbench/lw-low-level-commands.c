/* Disassembly and the Console. */

#include "core/low-level/lw-console.h"
#include "core/workbench/lw-workbench-private.h"

static gboolean
disassemble (LwWorkbench *workbench, const char *place, GError **error)
{
  lw_model_take_expression (lw_workbench_show_model (workbench, "disassembly"),
                            place != NULL ? place : "", NULL);
  return TRUE;
}

static gboolean
enter_command (LwWorkbench *workbench, const char *line, GError **error)
{
  lw_console_enter (lw_workbench_show_model (workbench, "console"), line);
  return TRUE;
}

const LwCommand lw_low_level_commands[] = {
  { "disassemble", disassemble, lw_workbench_is_stopped, .takes_argument = TRUE },
  { "go-to-disassembly", disassemble, lw_workbench_is_stopped },
  { "console", enter_command, .takes_argument = TRUE },
  { NULL },
};
