#include <glib/gi18n.h>

#include "shell/features/lw-features.h"
#include "shell/help/lw-manual.h"
#include "shell/help/lw-setup-dialog.h"
#include "shell/help/lw-shortcuts.h"

static gboolean
show_manual (LwWindow *window, const char *argument, GError **error)
{
  return lw_manual_show (GTK_WINDOW (window), error);
}

static gboolean
check_setup (LwWindow *window, const char *argument, GError **error)
{
  lw_setup_dialog_show (GTK_WINDOW (window), lw_window_get_session (window));
  return TRUE;
}

static gboolean
show_shortcuts (LwWindow *window, const char *argument, GError **error)
{
  lw_shortcuts_show (GTK_WINDOW (window), G_MENU_MODEL (lw_commands_get_menu (window, "main")));
  return TRUE;
}

static gboolean
show_about (LwWindow *window, const char *argument, GError **error)
{
  adw_show_about_window (
      GTK_WINDOW (window), "application-name", "Lanewise", "application-icon", APP_ID, "version",
      VERSION, "developer-name", _ ("The Lanewise authors"), "comments",
      _ ("A debugger for CUDA that shows every lane of a warp. It drives NVIDIA’s cuda-gdb, and is "
         "not made or endorsed by NVIDIA."),
      "license-type", GTK_LICENSE_MIT_X11, "translator-credits", _ ("translator-credits"), NULL);
  return TRUE;
}

void
lw_help_feature_add (LwWindow *window)
{
  static const LwWindowCommand commands[] = {
    { "manual", show_manual, NULL, N_ ("_Manual"), "help", "<Control>F1" },
    { "demo", NULL, NULL, N_ ("Try the _Demo"), "help" },
    { "check-setup", check_setup, NULL, N_ ("Check _Setup"), "help" },
    { "shortcuts", show_shortcuts, NULL, N_ ("_Keyboard Shortcuts"), "help",
      "<Control>question F1" },
    { "about", show_about, NULL, N_ ("_About Lanewise"), "help" },
  };

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
}
