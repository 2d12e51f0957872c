#include <glib/gi18n.h>

#include "shell/features/lw-features.h"

static gboolean
show (LwWindow *window, const char *id, GError **error)
{
  LwPanel *panel = lw_window_show_panel (window, id);

  if (panel == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("Unknown dock “%s”."), id);
  gtk_widget_child_focus (GTK_WIDGET (panel), GTK_DIR_TAB_FORWARD);
  return TRUE;
}

static void
follow_style (GSettings *settings)
{
  static const AdwColorScheme schemes[] = { ADW_COLOR_SCHEME_DEFAULT, ADW_COLOR_SCHEME_FORCE_LIGHT,
                                            ADW_COLOR_SCHEME_FORCE_DARK };

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      schemes[g_settings_get_enum (settings, "style")]);
}

void
lw_layout_feature_add (LwWindow *window)
{
  static const LwCommand commands[] = { { "show", show, .takes_argument = TRUE } };
  GSettings *settings = lw_session_get_settings (lw_window_get_session (window));
  g_autoptr (GMenu) styles = g_menu_new ();

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_commands_add_setting (window, "style", NULL, NULL);
  g_menu_append (styles, _ ("Follow the _System"), "win.style::system");
  g_menu_append (styles, _ ("_Light"), "win.style::light");
  g_menu_append (styles, _ ("_Dark"), "win.style::dark");
  g_menu_append_submenu (lw_commands_get_menu (window, "view-display"), _ ("_Style"),
                         G_MENU_MODEL (styles));
  g_signal_connect (settings, "changed::style", G_CALLBACK (follow_style), NULL);
  follow_style (settings);
}
