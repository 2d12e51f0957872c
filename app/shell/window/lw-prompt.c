#include "shell/window/lw-prompt.h"

#include <glib/gi18n.h>

#include "shell/window/lw-commands.h"

static void
on_accepted (AdwMessageDialog *dialog, const char *response, gpointer command)
{
  LwWindow *window = LW_WINDOW (gtk_window_get_transient_for (GTK_WINDOW (dialog)));
  GtkEditable *entry = GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog));
  g_autoptr (GError) error = NULL;

  if (!lw_workbench_run (lw_window_get_workbench (window), command, gtk_editable_get_text (entry),
                         &error))
    lw_session_report_problem (lw_window_get_session (window), "%s", error->message);
}

/* Asks for one line of text, and runs @command, a static string, with it. */
void
lw_prompt_for_command (LwWindow *window,
                       const char *command,
                       const char *heading,
                       const char *explanation)
{
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (GTK_WINDOW (window), heading, explanation));
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "activates-default", TRUE, NULL);

  lw_widget_set_label (entry, heading);
  adw_message_dialog_set_extra_child (dialog, entry);
  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "accept", _ ("_OK"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "accept", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "accept");
  g_signal_connect (dialog, "response::accept", G_CALLBACK (on_accepted), (gpointer) command);

  gtk_window_set_title (GTK_WINDOW (dialog), heading);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (entry);
}
