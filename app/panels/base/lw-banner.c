#include "panels/base/lw-banner.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "panels/base/lw-widget.h"

struct _LwBanner
{
  GtkBox parent_instance;

  GtkLabel *label;
  GtkBox *buttons;
  char *message;
};

G_DEFINE_FINAL_TYPE (LwBanner, lw_banner, GTK_TYPE_BOX)

LwBanner *
lw_banner_new (void)
{
  return g_object_new (LW_TYPE_BANNER, "visible", FALSE, "spacing", 8, NULL);
}

/* After @message come pairs of a button's label and its action. A NULL @message hides the banner.
 * One that the user has dismissed stays hidden until there has been another. */
void
lw_banner_show (LwBanner *self, const char *message, ...)
{
  va_list buttons;

  if (!lw_text_set (&self->message, message))
    return;

  gtk_label_set_text (self->label, message != NULL ? message : "");
  gtk_widget_set_visible (GTK_WIDGET (self), message != NULL);
  for (GtkWidget *old; (old = gtk_widget_get_first_child (GTK_WIDGET (self->buttons))) != NULL;)
    gtk_box_remove (self->buttons, old);

  va_start (buttons, message);
  for (const char *label; (label = va_arg (buttons, const char *)) != NULL;)
    gtk_box_append (self->buttons,
                    g_object_new (GTK_TYPE_BUTTON, "label", label, "action-name",
                                  va_arg (buttons, const char *), "focus-on-click", FALSE, NULL));
  va_end (buttons);
}

/* NULL while it is hidden. */
const char *
lw_banner_get_message (LwBanner *self)
{
  return gtk_widget_get_visible (GTK_WIDGET (self)) ? self->message : NULL;
}

static void
dismiss (GtkWidget *self)
{
  gtk_widget_set_visible (self, FALSE);
}

static void
lw_banner_finalize (GObject *object)
{
  g_free (LW_BANNER (object)->message);

  G_OBJECT_CLASS (lw_banner_parent_class)->finalize (object);
}

static void
lw_banner_class_init (LwBannerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_banner_finalize;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_ALERT);
}

static void
lw_banner_init (LwBanner *self)
{
  GtkWidget *close = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                   "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  self->label = g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "wrap", TRUE, "wrap-mode",
                              PANGO_WRAP_WORD_CHAR, "xalign", 0.0, NULL);
  self->buttons = g_object_new (GTK_TYPE_BOX, "spacing", 6, "valign", GTK_ALIGN_CENTER, NULL);
  lw_widget_set_label (close, _ ("Dismiss"));
  g_signal_connect_swapped (close, "clicked", G_CALLBACK (dismiss), self);

  gtk_widget_add_css_class (GTK_WIDGET (self), "banner");
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->label));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->buttons));
  gtk_box_append (GTK_BOX (self), close);
}
