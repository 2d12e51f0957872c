#include "shell/project/lw-form.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "panels/base/lw-panel.h"

typedef struct
{
  GtkEditable *entry;
  GtkFileChooserAction action;
  GFile *base;
  char *title;
  GtkFileChooserNative *chooser;
} PathButton;

/* Gives @dialog a header with Cancel and a default button, and a line for errors under @content.
 * @accept gets the dialog. */
void
lw_form_set_up (AdwWindow *dialog,
                GtkWidget *content,
                GtkLabel **error_label,
                const char *accept_label,
                GCallback accept)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *header = g_object_new (ADW_TYPE_HEADER_BAR, "show-start-title-buttons", FALSE,
                                    "show-end-title-buttons", FALSE, NULL);
  GtkWidget *cancel = gtk_button_new_with_mnemonic (_ ("_Cancel"));
  GtkWidget *button = gtk_button_new_with_mnemonic (accept_label);
  GtkEventController *keys = gtk_shortcut_controller_new ();

  *error_label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                               "max-width-chars", 1, "xalign", 0.0, "visible", FALSE, "name",
                               "form-error", "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (*error_label), "form-error");
  gtk_widget_add_css_class (button, "suggested-action");
  gtk_widget_add_css_class (GTK_WIDGET (dialog), "form");
  gtk_actionable_set_action_name (GTK_ACTIONABLE (cancel), "window.close");
  g_signal_connect_swapped (button, "clicked", accept, dialog);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys), gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0),
                                                        gtk_named_action_new ("window.close")));
  gtk_widget_add_controller (GTK_WIDGET (dialog), keys);

  adw_header_bar_pack_start (ADW_HEADER_BAR (header), cancel);
  adw_header_bar_pack_end (ADW_HEADER_BAR (header), button);
  gtk_box_append (GTK_BOX (box), header);
  gtk_box_append (GTK_BOX (box), content);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (*error_label));
  g_object_set (dialog, "content", box, "default-widget", button, "modal", TRUE,
                "destroy-with-parent", TRUE, NULL);
}

/* @message may be any bytes; NULL hides the line. */
void
lw_form_show_error (GtkLabel *error_label, const char *message)
{
  g_autofree char *text = lw_text_for_display (message);

  gtk_label_set_text (error_label, text);
  gtk_widget_set_visible (GTK_WIDGET (error_label), message != NULL);
}

GtkWidget *
lw_form_new_grid (void)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 12, NULL);

  gtk_widget_add_css_class (grid, "fields");
  return grid;
}

/* @label has a mnemonic, which leads to @editor. @frame is @editor, or what holds it. */
void
lw_form_add_row (GtkWidget *grid, int row, const char *label, GtkWidget *editor, GtkWidget *frame)
{
  GtkLabel *caption =
      g_object_new (GTK_TYPE_LABEL, "use-underline", TRUE, "label", label, "mnemonic-widget",
                    editor, "xalign", 1.0, "valign", GTK_ALIGN_START, NULL);
  g_autofree char *name = g_strconcat ("field:", gtk_label_get_text (caption), NULL);

  lw_widget_set_label (editor, gtk_label_get_text (caption));
  gtk_widget_set_name (editor, name);
  gtk_widget_add_css_class (GTK_WIDGET (caption), "field-label");
  gtk_widget_set_hexpand (frame, TRUE);
  gtk_grid_attach (GTK_GRID (grid), GTK_WIDGET (caption), 0, row, 1, 1);
  gtk_grid_attach (GTK_GRID (grid), frame, 1, row, 1, 1);
}

static void
path_button_free (gpointer data, GClosure *closure)
{
  PathButton *self = data;

  g_clear_object (&self->chooser);
  g_clear_object (&self->base);
  g_free (self->title);
  g_free (self);
}

static void
on_chosen (PathButton *self, int response)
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
browse (GtkWidget *button, PathButton *self)
{
  g_clear_object (&self->chooser);
  self->chooser = gtk_file_chooser_native_new (
      self->title, GTK_WINDOW (gtk_widget_get_root (button)), self->action, NULL, NULL);
  if (self->base != NULL)
    gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (self->chooser), self->base, NULL);
  g_signal_connect_swapped (self->chooser, "response", G_CALLBACK (on_chosen), self);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

/* @entry with a button that browses. What is under the folder @base, if there is one, is entered
 * as a relative path. */
GtkWidget *
lw_form_wrap_path (GtkWidget *entry,
                   GtkFileChooserAction action,
                   const char *base,
                   const char *title)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "document-open-symbolic",
                                    "tooltip-text", title, NULL);
  PathButton *self = g_new (PathButton, 1);

  *self = (PathButton){ GTK_EDITABLE (entry), action,
                        base != NULL ? g_file_new_for_path (base) : NULL, g_strdup (title) };
  g_signal_connect_data (button, "clicked", G_CALLBACK (browse), self, path_button_free, 0);
  lw_widget_set_label (button, title);
  gtk_widget_set_hexpand (entry, TRUE);
  gtk_widget_add_css_class (box, "linked");
  gtk_box_append (GTK_BOX (box), entry);
  gtk_box_append (GTK_BOX (box), button);
  return box;
}
