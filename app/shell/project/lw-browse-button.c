#include "shell/project/lw-browse-button.h"

#include "core/base/lw-words.h"
#include "panels/base/lw-widget.h"

struct _LwBrowseButton
{
  GtkButton parent_instance;

  GtkEditable *entry;
  GtkFileChooserAction action;
  GFile *base;
  GtkFileChooserNative *chooser;
};

enum
{
  PROP_ENTRY = 1,
  PROP_TITLE,
  PROP_CHOOSER_ACTION,
  PROP_BASE,
};

G_DEFINE_FINAL_TYPE (LwBrowseButton, lw_browse_button, GTK_TYPE_BUTTON)

static void
on_chosen (LwBrowseButton *self, int response)
{
  g_autoptr (GFile) file = response == GTK_RESPONSE_ACCEPT
                               ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (self->chooser))
                               : NULL;
  g_autofree char *relative =
      file != NULL && self->base != NULL ? g_file_get_relative_path (self->base, file) : NULL;
  g_autofree char *text = NULL;

  if (file == NULL || g_file_peek_path (file) == NULL)
    return;
  text = lw_bytes_to_text (relative != NULL ? relative : g_file_peek_path (file));
  gtk_editable_set_text (self->entry, text);
}

static void
lw_browse_button_clicked (GtkButton *button)
{
  LwBrowseButton *self = LW_BROWSE_BUTTON (button);

  g_clear_object (&self->chooser);
  self->chooser = gtk_file_chooser_native_new (gtk_widget_get_tooltip_text (GTK_WIDGET (self)),
                                               GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))),
                                               self->action, NULL, NULL);
  if (self->base != NULL)
    gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (self->chooser), self->base, NULL);
  g_signal_connect_swapped (self->chooser, "response", G_CALLBACK (on_chosen), self);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

static void
lw_browse_button_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  LwBrowseButton *self = LW_BROWSE_BUTTON (object);

  switch (id)
    {
    case PROP_ENTRY:
      self->entry = g_value_get_object (value);
      break;
    case PROP_TITLE:
      gtk_widget_set_tooltip_text (GTK_WIDGET (self), g_value_get_string (value));
      lw_widget_set_label (self, g_value_get_string (value));
      break;
    case PROP_CHOOSER_ACTION:
      self->action = g_value_get_enum (value);
      break;
    case PROP_BASE:
      g_set_object (&self->base, g_value_get_object (value));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
    }
}

static void
lw_browse_button_finalize (GObject *object)
{
  g_clear_object (&LW_BROWSE_BUTTON (object)->chooser);
  g_clear_object (&LW_BROWSE_BUTTON (object)->base);

  G_OBJECT_CLASS (lw_browse_button_parent_class)->finalize (object);
}

static void
lw_browse_button_class_init (LwBrowseButtonClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  const GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = lw_browse_button_set_property;
  object_class->finalize = lw_browse_button_finalize;
  GTK_BUTTON_CLASS (klass)->clicked = lw_browse_button_clicked;

  g_object_class_install_property (
      object_class, PROP_ENTRY,
      g_param_spec_object ("entry", NULL, NULL, GTK_TYPE_EDITABLE, flags));
  g_object_class_install_property (object_class, PROP_TITLE,
                                   g_param_spec_string ("title", NULL, NULL, NULL, flags));
  g_object_class_install_property (object_class, PROP_CHOOSER_ACTION,
                                   g_param_spec_enum ("chooser-action", NULL, NULL,
                                                      GTK_TYPE_FILE_CHOOSER_ACTION,
                                                      GTK_FILE_CHOOSER_ACTION_OPEN, flags));
  g_object_class_install_property (object_class, PROP_BASE,
                                   g_param_spec_object ("base", NULL, NULL, G_TYPE_FILE, flags));
}

static void
lw_browse_button_init (LwBrowseButton *self)
{
  gtk_button_set_icon_name (GTK_BUTTON (self), "document-open-symbolic");
}
