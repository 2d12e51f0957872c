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

static GtkEditable *
show (LwWindow *window, const char *command, const char *heading, const char *explanation)
{
  LwPrompt *self = g_object_new (LW_TYPE_PROMPT, "transient-for", window, "heading", heading,
                                 "body", explanation, NULL);

  self->command = command;
  lw_widget_set_label (self->entry, heading);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  return self->entry;
}

void
lw_prompt_for_command (LwWindow *window,
                       const char *command,
                       LwCompletionKind kind,
                       const char *heading,
                       const char *explanation)
{
  lw_entry_add_completion (show (window, command, heading, explanation),
                           lw_window_get_inferior (window), kind, NULL, 0);
}

void
lw_prompt_for_name (LwWindow *window,
                    const char *command,
                    const char *heading,
                    const char *explanation,
                    const char *name)
{
  GtkEditable *entry = show (window, command, heading, explanation);
  const char *suffix = strrchr (name, '.');

  gtk_editable_set_text (entry, name);
  gtk_editable_select_region (
      entry, 0,
      suffix != NULL && suffix > name ? (int) g_utf8_pointer_to_offset (name, suffix) : -1);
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
