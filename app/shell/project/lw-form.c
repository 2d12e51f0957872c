#include "shell/project/lw-form.h"

#include "core/base/lw-text.h"
#include "panels/base/lw-widget.h"

typedef struct
{
  GtkButton *accept_button;
  AdwBin *body;
  GtkLabel *error_label;
} LwFormPrivate;

enum
{
  PROP_ACCEPT_LABEL = 1,
  PROP_BODY,
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LwForm, lw_form, ADW_TYPE_WINDOW)

void
lw_form_show_error (LwForm *self, const char *message)
{
  LwFormPrivate *priv = lw_form_get_instance_private (self);
  g_autofree char *text = lw_text_for_display (message);

  gtk_label_set_text (priv->error_label, text);
  gtk_widget_set_visible (GTK_WIDGET (priv->error_label), message != NULL);
}

void
lw_form_name_fields (GtkWidget *grid)
{
  for (GtkWidget *child = gtk_widget_get_first_child (grid); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_LABEL (child) && gtk_label_get_mnemonic_widget (GTK_LABEL (child)) != NULL)
      {
        GtkWidget *field = gtk_label_get_mnemonic_widget (GTK_LABEL (child));
        const char *label = gtk_label_get_text (GTK_LABEL (child));
        g_autofree char *name = g_strconcat ("field:", label, NULL);

        lw_widget_set_label (field, label);
        gtk_widget_set_name (field, name);
      }
}

static void
on_accepted (LwForm *self)
{
  g_autoptr (GError) error = NULL;

  if (LW_FORM_GET_CLASS (self)->accept (self, &error))
    gtk_window_destroy (GTK_WINDOW (self));
  else
    lw_form_show_error (self, error->message);
}

static void
lw_form_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  LwFormPrivate *priv = lw_form_get_instance_private (LW_FORM (object));

  if (id == PROP_ACCEPT_LABEL)
    gtk_button_set_label (priv->accept_button, g_value_get_string (value));
  else
    adw_bin_set_child (priv->body, g_value_get_object (value));
}

static void
lw_form_class_init (LwFormClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = lw_form_set_property;

  g_object_class_install_property (object_class, PROP_ACCEPT_LABEL,
                                   g_param_spec_string ("accept-label", NULL, NULL, NULL,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (object_class, PROP_BODY,
                                   g_param_spec_object ("body", NULL, NULL, GTK_TYPE_WIDGET,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/lanewise/Lanewise/shell/project/lw-form.ui");
  gtk_widget_class_bind_template_child_private (widget_class, LwForm, accept_button);
  gtk_widget_class_bind_template_child_private (widget_class, LwForm, body);
  gtk_widget_class_bind_template_child_private (widget_class, LwForm, error_label);
  gtk_widget_class_bind_template_callback (widget_class, on_accepted);
}

static void
lw_form_init (LwForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
