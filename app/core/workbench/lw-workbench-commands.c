/* Finds a command by its name, and runs it. */

#include <glib/gi18n.h>

#include "core/workbench/lw-workbench-private.h"

static const LwCommand *const lists[] = {
  lw_array_commands,    lw_breakpoint_commands, lw_checker_commands, lw_demo_commands,
  lw_focus_commands,    lw_grid_commands,       lw_history_commands, lw_low_level_commands,
  lw_memory_commands,   lw_project_commands,    lw_run_commands,     lw_target_commands,
  lw_variable_commands, lw_warp_commands,       lw_rank_commands,    lw_job_commands,
};

/* The settings that are also commands, which take "on" or "off". */
static const char *const switches[] = {
  "automatic-columns", "break-on-api-error", "break-on-launch",
  "break-on-throw",    "follow-child",       "hexadecimal",
  "inline-values",     "just-my-code",       "pointers-as-arrays",
  "read-gdbinit",      "release-barriers",   "stop-at-entry",
  "recorder",          "use-clangd",         NULL,
};

GPtrArray *
lw_workbench_list_commands (void)
{
  GPtrArray *all = g_ptr_array_new ();

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const LwCommand *command = lists[i]; command->name != NULL; command++)
      g_ptr_array_add (all, (gpointer) command);
  return all;
}

const LwCommand *
lw_workbench_find_command (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const LwCommand *command = lists[i]; command->name != NULL; command++)
      if (g_str_equal (command->name, name))
        return command;
  return NULL;
}

gboolean
lw_workbench_is_stopped (LwWorkbench *self)
{
  return lw_inferior_is_stopped (lw_workbench_get_inferior (self));
}

gboolean
lw_workbench_is_on_device (LwWorkbench *self)
{
  return lw_inferior_is_on_device (lw_workbench_get_inferior (self));
}

gboolean
lw_workbench_can_resume (LwWorkbench *self)
{
  return lw_inferior_can_resume (lw_workbench_get_inferior (self));
}

gboolean
lw_workbench_can_change (LwWorkbench *self)
{
  return lw_workbench_is_stopped (self) && lw_workbench_can_resume (self);
}

gboolean
lw_workbench_fail_unavailable (LwWorkbench *self, const char *name, GError **error)
{
  if (lw_session_get_target (self->session) == NULL)
    return lw_fail (error, LW_ERROR_UNAVAILABLE, _ ("“%s” is not available: no program is open."),
                    name);
  return lw_fail (error, LW_ERROR_UNAVAILABLE, _ ("“%s” is not available now. %s"), name,
                  lw_inferior_get_message (lw_workbench_get_inferior (self)));
}

gboolean
lw_command_check_argument (const char *name,
                           gboolean takes_argument,
                           const char *argument,
                           GError **error)
{
  if (argument != NULL && !takes_argument)
    return lw_fail (error, LW_ERROR_USAGE, _ ("“%s” takes no argument."), name);
  if (argument != NULL && !g_utf8_validate (argument, -1, NULL))
    return lw_fail (error, LW_ERROR_USAGE, _ ("The argument of “%s” is not UTF-8."), name);
  return TRUE;
}

gboolean
lw_switch_parse (const char *name, const char *argument, gboolean *is_on, GError **error)
{
  *is_on = g_strcmp0 (argument, "on") == 0;
  return *is_on || g_strcmp0 (argument, "off") == 0 ||
         lw_fail (error, LW_ERROR_USAGE, _ ("“%s” takes “on” or “off”."), name);
}

gboolean
lw_workbench_run (LwWorkbench *self, const char *name, const char *argument, GError **error)
{
  const LwCommand *command = lw_workbench_find_command (name);
  gboolean is_on;

  if (self->frontend == NULL)
    return lw_workbench_fail_unavailable (self, name, error);
  if (g_strv_contains (switches, name))
    return lw_switch_parse (name, argument, &is_on, error) &&
           g_settings_set_boolean (lw_session_get_settings (self->session), name, is_on);
  if (command == NULL)
    return LW_FRONTEND_GET_IFACE (self->frontend)
        ->run_command (self->frontend, name, argument, error);

  if (command->is_available != NULL && !command->is_available (self))
    return (command->is_done != NULL && command->is_done (self)) ||
           lw_workbench_fail_unavailable (self, name, error);
  return lw_command_check_argument (name, command->takes_argument, argument, error) &&
         command->run (self, command->takes_argument && argument == NULL ? "" : argument, error);
}
