/* The Preferences window. In its interface file, a control's id is the key that it edits. */

#include "shell/window/lw-preferences.h"

#include <adwaita.h>

#include "panels/base/lw-widget.h"

static const char *const style_ids[] = { "system", "light", "dark" };

static gboolean
style_to_position (GValue *position, GVariant *style, gpointer data)
{
  for (guint i = 0; i < G_N_ELEMENTS (style_ids); i++)
    if (g_str_equal (style_ids[i], g_variant_get_string (style, NULL)))
      g_value_set_uint (position, i);
  return TRUE;
}

static GVariant *
position_to_style (const GValue *position, const GVariantType *type, gpointer data)
{
  return g_variant_new_string (style_ids[g_value_get_uint (position) % G_N_ELEMENTS (style_ids)]);
}

static void
set_range (GtkSpinButton *button, GSettingsSchema *schema, const char *name)
{
  g_autoptr (GSettingsSchemaKey) key = g_settings_schema_get_key (schema, name);
  g_autoptr (GVariant) range = g_settings_schema_key_get_range (key);
  g_autoptr (GVariant) limits = NULL;
  guint least;
  guint most;

  g_variant_get (range, "(&sv)", NULL, &limits);
  g_variant_get (limits, "(uu)", &least, &most);
  gtk_spin_button_set_range (button, least, most);
}

static void
bind_control (GSettings *settings, GSettingsSchema *schema, const char *key, gpointer control)
{
  GtkWidget *row = gtk_widget_get_ancestor (control, ADW_TYPE_PREFERENCES_ROW);

  lw_widget_set_label (control, adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)));
  if (GTK_IS_SPIN_BUTTON (control))
    {
      set_range (control, schema, key);
      g_settings_bind (settings, key, control, "value", G_SETTINGS_BIND_DEFAULT);
    }
  else if (GTK_IS_DROP_DOWN (control))
    g_settings_bind_with_mapping (settings, key, control, "selected", G_SETTINGS_BIND_DEFAULT,
                                  style_to_position, position_to_style, NULL, NULL);
  else
    g_settings_bind (settings, key, control, GTK_IS_SWITCH (control) ? "active" : "text",
                     G_SETTINGS_BIND_DEFAULT);
}

void
lw_preferences_show (GtkWindow *parent, GSettings *settings)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/lanewise/Lanewise/shell/window/lw-preferences.ui");
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "preferences"));
  g_autoptr (GSettingsSchema) schema = NULL;
  g_auto (GStrv) keys = NULL;

  g_object_get (settings, "settings-schema", &schema, NULL);
  keys = g_settings_schema_list_keys (schema);
  for (char **key = keys; *key != NULL; key++)
    if (gtk_builder_get_object (builder, *key) != NULL)
      bind_control (settings, schema, *key, gtk_builder_get_object (builder, *key));

  gtk_window_set_transient_for (window, parent);
  gtk_window_present (window);
}
