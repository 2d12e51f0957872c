/* How source files look: the zoom and the tab width. */

#include <glib/gi18n.h>

#include "shell/features/lw-features.h"

#define ZOOM_STEP 10

static GSettings *
get_settings (LwWindow *window)
{
  return lw_session_get_settings (lw_window_get_session (window));
}

static gboolean
is_in_range (GSettings *settings, const char *name, guint number)
{
  g_autoptr (GVariant) value = g_variant_ref_sink (g_variant_new_uint32 (number));
  g_autoptr (GSettingsSchemaKey) key = NULL;
  g_autoptr (GSettingsSchema) schema = NULL;

  g_object_get (settings, "settings-schema", &schema, NULL);
  key = g_settings_schema_get_key (schema, name);
  return g_settings_schema_key_range_check (key, value);
}

static gboolean
zoom_by (LwWindow *window, int step)
{
  guint zoom = g_settings_get_uint (get_settings (window), "zoom") + (guint) step;

  if (is_in_range (get_settings (window), "zoom", zoom))
    g_settings_set_uint (get_settings (window), "zoom", zoom);
  return TRUE;
}

static gboolean
zoom_in (LwWindow *window, const char *argument, GError **error)
{
  return zoom_by (window, ZOOM_STEP);
}

static gboolean
zoom_out (LwWindow *window, const char *argument, GError **error)
{
  return zoom_by (window, -ZOOM_STEP);
}

static gboolean
reset_zoom (LwWindow *window, const char *argument, GError **error)
{
  g_settings_reset (get_settings (window), "zoom");
  return TRUE;
}

static gboolean
set_tab_width (LwWindow *window, const char *argument, GError **error)
{
  guint64 width;

  if (!g_ascii_string_to_unsigned (argument, 10, 0, G_MAXUINT, &width, NULL) ||
      !is_in_range (get_settings (window), "tab-width", (guint) width))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a tab width, from 1 to 16."), argument);
  g_settings_set_uint (get_settings (window), "tab-width", (guint) width);
  return TRUE;
}

/* Of the size that shell.css gives every text. */
static void
follow_zoom (GtkCssProvider *provider, const char *key, GSettings *settings)
{
  g_autofree char *css =
      g_strdup_printf ("textview.source-file { font-size: calc(9pt * %u / 100); }",
                       g_settings_get_uint (settings, "zoom"));

  gtk_css_provider_load_from_data (provider, css, -1);
}

void
lw_display_feature_add (LwWindow *window)
{
  static const LwWindowCommand commands[] = {
    { "zoom-in", zoom_in, NULL, N_ ("Zoom _In"), "view-display",
      "<Control>plus <Control>equal <Control>KP_Add <Control>greater" },
    { "zoom-out", zoom_out, NULL, N_ ("Zoom O_ut"), "view-display",
      "<Control>minus <Control>KP_Subtract <Control>less" },
    { "reset-zoom", reset_zoom, NULL, N_ ("Reset _Zoom"), "view-display",
      "<Control>0 <Control>KP_0" },
    { "tab-width", set_tab_width, .takes_argument = TRUE },
  };
  g_autoptr (GtkCssProvider) provider = gtk_css_provider_new ();

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));

  g_signal_connect_object (get_settings (window), "changed::zoom", G_CALLBACK (follow_zoom),
                           provider, G_CONNECT_SWAPPED);
  follow_zoom (provider, "zoom", get_settings (window));
  gtk_style_context_add_provider_for_display (gtk_widget_get_display (GTK_WIDGET (window)),
                                              GTK_STYLE_PROVIDER (provider),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION + 1);
}
