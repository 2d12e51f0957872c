#include "shell/targets/lw-via-dialog.h"

#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/workbench/lw-workbench-via.h"

struct _LwViaDialog
{
  LwAlert parent_instance;

  GtkEditable *command;
  GtkEditable *program;
  GtkLabel *problem;

  LwWorkbench *workbench;
};

G_DEFINE_FINAL_TYPE (LwViaDialog, lw_via_dialog, LW_TYPE_ALERT)

static GSettings *
get_settings (LwViaDialog *self)
{
  return lw_session_get_settings (lw_workbench_get_session (self->workbench));
}

static void
validate (LwViaDialog *self)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) command = lw_words_split (gtk_editable_get_text (self->command), &error);
  g_auto (GStrv) program =
      command != NULL ? lw_words_split (gtk_editable_get_text (self->program), &error) : NULL;

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "alert.respond",
                                 program != NULL && command[0] != NULL);
  gtk_label_set_text (self->problem, error != NULL ? error->message : "");
}

static void
connect_through (LwViaDialog *self)
{
  const char *command = gtk_editable_get_text (self->command);
  const char *program = gtk_editable_get_text (self->program);
  g_auto (GStrv) words = lw_words_split (program, NULL);

  g_settings_set (get_settings (self), "last-via", "(ss)", command, program);
  lw_workbench_connect (self->workbench, command, words);
}

/* It starts from the session's command, or else from the last one. */
void
lw_via_dialog_show (GtkWindow *parent, LwWorkbench *workbench)
{
  LwViaDialog *self = g_object_new (LW_TYPE_VIA_DIALOG, "transient-for", parent, NULL);
  LwVia *chosen = lw_vias_get_chosen (lw_inferior_get_vias (lw_workbench_get_inferior (workbench)));
  g_autofree char *command = NULL;
  g_autofree char *program = NULL;

  self->workbench = workbench;
  g_settings_get (get_settings (self), "last-via", "(ss)", &command, &program);
  if (chosen != NULL && g_utf8_validate (lw_via_get_command (chosen), -1, NULL))
    lw_text_set (&command, lw_via_get_command (chosen));

  gtk_editable_set_text (self->command, command);
  gtk_editable_set_text (self->program, program);
  validate (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->command));
}

static void
lw_via_dialog_class_init (LwViaDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/shell/targets/lw-via-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, LwViaDialog, command);
  gtk_widget_class_bind_template_child (widget_class, LwViaDialog, program);
  gtk_widget_class_bind_template_child (widget_class, LwViaDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, validate);
  gtk_widget_class_bind_template_callback (widget_class, connect_through);
}

static void
lw_via_dialog_init (LwViaDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
