#include "shell/window/lw-prompt.h"

#include "shell/window/lw-commands.h"

struct _LwPrompt
{
  LwAlert parent_instance;

  GtkEditable *entry;
  const char *command;
};

G_DEFINE_FINAL_TYPE (LwPrompt, lw_prompt, LW_TYPE_ALERT)

static void
on_accepted (LwPrompt *self)
{
  LwWindow *window = LW_WINDOW (gtk_window_get_transient_for (GTK_WINDOW (self)));
  g_autoptr (GError) error = NULL;

  if (!lw_workbench_run (lw_window_get_workbench (window), self->command,
                         gtk_editable_get_text (self->entry), &error))
    lw_session_report_problem (lw_window_get_session (window), "%s", error->message);
}

void
lw_prompt_for_command (LwWindow *window,
                       const char *command,
                       LwCompletionKind kind,
                       const char *heading,
                       const char *explanation)
{
  LwPrompt *self = g_object_new (LW_TYPE_PROMPT, "transient-for", window, "heading", heading,
                                 "body", explanation, NULL);

  self->command = command;
  lw_entry_add_completion (self->entry, lw_session_get_inferior (lw_window_get_session (window)),
                           kind, NULL, 0);
  lw_widget_set_label (self->entry, heading);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
lw_prompt_class_init (LwPromptClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/lanewise/Lanewise/shell/window/lw-prompt.ui");
  gtk_widget_class_bind_template_child (widget_class, LwPrompt, entry);
  gtk_widget_class_bind_template_callback (widget_class, on_accepted);
}

static void
lw_prompt_init (LwPrompt *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
