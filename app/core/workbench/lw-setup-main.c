/* --check-setup, with no window. */

#include "core/setup/lw-setup.h"
#include "core/workbench/lw-main-private.h"

/* Fails only if nothing at all can be debugged. */
int
lw_setup_main (const LwOptions *options, GSettings *settings)
{
  g_autofree char *preferred = g_settings_get_string (settings, "debugger");
  g_autoptr (GString) report = g_string_new (NULL);
  int status = EXIT_SUCCESS;

  for (LwSetupPart part = 0; part < LW_N_SETUP_PARTS; part++)
    {
      g_autoptr (LwSetupCheck) check = lw_setup_check_run (
          part, options->debugger != NULL ? options->debugger : preferred, NULL);

      lw_setup_check_print (check, report);
      if (part == LW_SETUP_DEBUGGER && check->grade == LW_SETUP_MISSING)
        status = EXIT_FAILURE;
    }
  g_print ("%s", report->str);
  return status;
}
