#include "shell/project/lw-configuration-editor.h"

#include "shell/project/lw-browse-button.h"
#include "shell/project/lw-form.h"

struct _LwConfigurationEditor
{
  AdwBin parent_instance;

  GFile *base;
  GtkWidget *fields;
  GtkWidget *editors[LW_N_CONFIGURATION_FIELDS]; /* in the order of lw_fields */
};

enum
{
  PROP_BASE = 1,
};

G_DEFINE_FINAL_TYPE (LwConfigurationEditor, lw_configuration_editor, ADW_TYPE_BIN)

static char *
dup_text (GtkWidget *editor)
{
  char *text;

  if (GTK_IS_CHECK_BUTTON (editor))
    return g_strdup (gtk_check_button_get_active (GTK_CHECK_BUTTON (editor)) ? "on" : "");
  g_object_get (GTK_IS_TEXT_VIEW (editor)
                    ? (gpointer) gtk_text_view_get_buffer (GTK_TEXT_VIEW (editor))
                    : editor,
                "text", &text, NULL);
  return text;
}

static void
set_text (GtkWidget *editor, const char *text)
{
  if (GTK_IS_CHECK_BUTTON (editor))
    gtk_check_button_set_active (GTK_CHECK_BUTTON (editor), *text != '\0');
  else if (GTK_IS_TEXT_VIEW (editor))
    gtk_text_buffer_set_text (gtk_text_view_get_buffer (GTK_TEXT_VIEW (editor)), text, -1);
  else
    gtk_editable_set_text (GTK_EDITABLE (editor), text);
}

/* With NULL, the fields are empty and cannot be edited. */
void
lw_configuration_editor_show (LwConfigurationEditor *self, JsonObject *configuration)
{
  gtk_widget_set_sensitive (GTK_WIDGET (self), configuration != NULL);
  for (guint i = 0; i < LW_N_CONFIGURATION_FIELDS; i++)
    {
      g_autofree char *text = lw_field_format (&lw_fields[i], configuration);

      set_text (self->editors[i], text);
    }
}

/* The field that is at fault gets the keyboard. */
gboolean
lw_configuration_editor_store (LwConfigurationEditor *self,
                               JsonObject *configuration,
                               GError **error)
{
  for (guint i = 0; i < LW_N_CONFIGURATION_FIELDS; i++)
    {
      g_autofree char *text = dup_text (self->editors[i]);

      if (!lw_field_parse (&lw_fields[i], configuration, text, error))
        {
          gtk_widget_grab_focus (self->editors[i]);
          return FALSE;
        }
    }
  return TRUE;
}

GtkEditable *
lw_configuration_editor_get_name (LwConfigurationEditor *self)
{
  return GTK_EDITABLE (self->editors[0]);
}

/* Shows the label that stands in for a text view's placeholder. */
static gboolean
is_empty (LwConfigurationEditor *self, const char *text)
{
  return *text == '\0';
}

static void
lw_configuration_editor_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_object (value, LW_CONFIGURATION_EDITOR (object)->base);
}

static void
lw_configuration_editor_set_property (GObject *object,
                                      guint id,
                                      const GValue *value,
                                      GParamSpec *spec)
{
  g_set_object (&LW_CONFIGURATION_EDITOR (object)->base, g_value_get_object (value));
}

static void
lw_configuration_editor_finalize (GObject *object)
{
  g_clear_object (&LW_CONFIGURATION_EDITOR (object)->base);

  G_OBJECT_CLASS (lw_configuration_editor_parent_class)->finalize (object);
}

static void
lw_configuration_editor_class_init (LwConfigurationEditorClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = lw_configuration_editor_get_property;
  object_class->set_property = lw_configuration_editor_set_property;
  object_class->finalize = lw_configuration_editor_finalize;

  g_object_class_install_property (
      object_class, PROP_BASE,
      g_param_spec_object ("base", NULL, NULL, G_TYPE_FILE,
                           G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  g_type_ensure (LW_TYPE_BROWSE_BUTTON);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/shell/project/lw-configuration-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, LwConfigurationEditor, fields);
  gtk_widget_class_bind_template_callback (widget_class, is_empty);
  for (guint i = 0; i < LW_N_CONFIGURATION_FIELDS; i++)
    gtk_widget_class_bind_template_child_full (
        widget_class, lw_fields[i].key, FALSE,
        (gssize) (offsetof (LwConfigurationEditor, editors) + i * sizeof (GtkWidget *)));
}

static void
lw_configuration_editor_init (LwConfigurationEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lw_form_name_fields (self->fields);
}
