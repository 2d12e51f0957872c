/* The Preferences window. Each row's control follows from its key's type in the schema. */

#include "shell/window/lw-preferences.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "panels/base/lw-panel.h"

typedef struct
{
  const char *key; /* NULL starts a group */
  const char *title;
  const char *subtitle;
} Entry;

static const Entry entries[] = {
  { NULL, N_ ("Values") },
  { "hexadecimal", N_ ("Hexadecimal Display"), N_ ("For integers, in every dock") },
  { "pointers-as-arrays", N_ ("Expand Pointers as Array"),
    N_ ("Show p[0], p[1] and so on instead of *p") },
  { "max-array-elements", N_ ("Max Array Elements"), N_ ("How many elements show at once") },
  { "inline-values", N_ ("Values in the Source"), N_ ("On the lines just executed") },
  { NULL, N_ ("Stopping") },
  { "stop-at-entry", N_ ("Stop at the Start of main()") },
  { "break-on-launch", N_ ("Break on Every Kernel Launch") },
  { "break-on-api-error", N_ ("Break When a CUDA API Call Fails") },
  { "release-barriers", N_ ("Release Barriers Without Stopping First"),
    N_ ("When a frozen warp reaches __syncthreads(), let its block through") },
  { NULL, N_ ("Debugger") },
  { "debugger", N_ ("Path of the Debugger"), N_ ("Leave it empty to search for cuda-gdb") },
  { "read-gdbinit", N_ ("Read the Debugger’s Init Files"),
    N_ ("~/.gdbinit or ~/.cuda-gdbinit, for your own commands and pretty printers") },
  { "follow-child", N_ ("Follow the Child Process"),
    N_ ("When the program forks, debug the child instead of the parent") },
  { NULL, N_ ("Appearance") },
  { "style", N_ ("Style") },
};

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

static GtkWidget *
create_style_chooser (GSettings *settings)
{
  GtkWidget *chooser = gtk_drop_down_new_from_strings (
      (const char *[]){ _ ("Follow the System"), _ ("Light"), _ ("Dark"), NULL });

  g_settings_bind_with_mapping (settings, "style", chooser, "selected", G_SETTINGS_BIND_DEFAULT,
                                style_to_position, position_to_style, NULL, NULL);
  return chooser;
}

static GtkWidget *
create_control (GSettings *settings, const char *name)
{
  g_autoptr (GSettingsSchema) schema = NULL;
  g_autoptr (GSettingsSchemaKey) key = NULL;
  g_autoptr (GVariant) range = NULL;
  g_autoptr (GVariant) limits = NULL;
  const char *property = "text";
  GtkWidget *control;
  guint least;
  guint most;

  g_object_get (settings, "settings-schema", &schema, NULL);
  key = g_settings_schema_get_key (schema, name);
  switch (*g_variant_type_peek_string (g_settings_schema_key_get_value_type (key)))
    {
    case 'b':
      control = gtk_switch_new ();
      property = "active";
      break;
    case 'u':
      range = g_settings_schema_key_get_range (key);
      g_variant_get (range, "(&sv)", NULL, &limits);
      g_variant_get (limits, "(uu)", &least, &most);
      control = gtk_spin_button_new_with_range (least, most, 1);
      property = "value";
      break;
    default:
      control = g_object_new (GTK_TYPE_ENTRY, "width-chars", 26, NULL);
    }

  g_settings_bind (settings, name, control, property, G_SETTINGS_BIND_DEFAULT);
  return control;
}

static GtkWidget *
create_row (GSettings *settings, const Entry *entry)
{
  GtkWidget *control = g_str_equal (entry->key, "style") ? create_style_chooser (settings)
                                                         : create_control (settings, entry->key);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (entry->title), "subtitle",
                                    entry->subtitle != NULL ? _ (entry->subtitle) : "", NULL);

  gtk_widget_set_valign (control, GTK_ALIGN_CENTER);
  lw_widget_set_label (control, _ (entry->title));
  adw_action_row_add_suffix (row, control);
  adw_action_row_set_activatable_widget (row, control);
  return GTK_WIDGET (row);
}

void
lw_preferences_show (GtkWindow *parent, GSettings *settings)
{
  AdwPreferencesWindow *window = g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "transient-for", parent,
                                               "destroy-with-parent", TRUE, "search-enabled", FALSE,
                                               "default-width", 620, "default-height", 720, NULL);
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  AdwPreferencesGroup *group = NULL;

  for (const Entry *entry = entries; entry < entries + G_N_ELEMENTS (entries); entry++)
    if (entry->key != NULL)
      adw_preferences_group_add (group, create_row (settings, entry));
    else
      {
        group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (entry->title), NULL);
        adw_preferences_page_add (page, group);
      }

  adw_preferences_window_add (window, page);
  gtk_window_present (GTK_WINDOW (window));
}
