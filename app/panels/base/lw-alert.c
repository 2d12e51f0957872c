#include "panels/base/lw-alert.h"

typedef struct
{
  GtkLabel *heading;
  GtkLabel *body;
  AdwBin *extra;
  AdwBin *buttons;
} LwAlertPrivate;

enum
{
  PROP_HEADING = 1,
  PROP_BODY,
  PROP_EXTRA_CHILD,
  PROP_BUTTONS,
};

static guint response_signal;

G_DEFINE_TYPE_WITH_PRIVATE (LwAlert, lw_alert, ADW_TYPE_WINDOW)

/* It closes first, so that a handler can open another window, or close the parent. */
static void
finish (LwAlert *self, const char *response)
{
  g_object_ref (self);
  gtk_window_destroy (GTK_WINDOW (self));
  g_signal_emit (self, response_signal, g_quark_from_string (response), response);
  g_object_unref (self);
}

static void
respond (GtkWidget *widget, const char *action, GVariant *target)
{
  g_autofree char *response = g_variant_dup_string (target, NULL);

  finish (LW_ALERT (widget), response);
}

static gboolean
lw_alert_close_request (GtkWindow *window)
{
  finish (LW_ALERT (window), "cancel");
  return GDK_EVENT_STOP;
}

static void
lw_alert_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  LwAlertPrivate *priv = lw_alert_get_instance_private (LW_ALERT (object));

  switch (id)
    {
    case PROP_HEADING:
      gtk_label_set_text (priv->heading, g_value_get_string (value));
      if (gtk_window_get_title (GTK_WINDOW (object)) == NULL)
        gtk_window_set_title (GTK_WINDOW (object), g_value_get_string (value));
      break;
    case PROP_BODY:
      gtk_label_set_text (priv->body, g_value_get_string (value));
      break;
    case PROP_EXTRA_CHILD:
      adw_bin_set_child (priv->extra, g_value_get_object (value));
      gtk_widget_set_visible (GTK_WIDGET (priv->extra), TRUE);
      break;
    case PROP_BUTTONS:
      adw_bin_set_child (priv->buttons, g_value_get_object (value));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
    }
}

static void
lw_alert_class_init (LwAlertClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  const GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = lw_alert_set_property;
  GTK_WINDOW_CLASS (klass)->close_request = lw_alert_close_request;

  g_object_class_install_property (object_class, PROP_HEADING,
                                   g_param_spec_string ("heading", NULL, NULL, NULL, flags));
  g_object_class_install_property (object_class, PROP_BODY,
                                   g_param_spec_string ("body", NULL, NULL, NULL, flags));
  g_object_class_install_property (
      object_class, PROP_EXTRA_CHILD,
      g_param_spec_object ("extra-child", NULL, NULL, GTK_TYPE_WIDGET, flags));
  g_object_class_install_property (
      object_class, PROP_BUTTONS,
      g_param_spec_object ("buttons", NULL, NULL, GTK_TYPE_WIDGET, flags));
  response_signal = g_signal_new ("response", LW_TYPE_ALERT, G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED,
                                  0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);

  gtk_widget_class_install_action (widget_class, "alert.respond", "s", respond);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT_DIALOG);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/lanewise/Lanewise/panels/base/lw-alert.ui");
  gtk_widget_class_bind_template_child_private (widget_class, LwAlert, heading);
  gtk_widget_class_bind_template_child_private (widget_class, LwAlert, body);
  gtk_widget_class_bind_template_child_private (widget_class, LwAlert, extra);
  gtk_widget_class_bind_template_child_private (widget_class, LwAlert, buttons);
}

static void
lw_alert_init (LwAlert *self)
{
  LwAlertPrivate *priv = lw_alert_get_instance_private (self);

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_accessible_update_relation (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_RELATION_DESCRIBED_BY,
                                  priv->body, NULL, -1);
}
