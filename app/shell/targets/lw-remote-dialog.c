#include "shell/targets/lw-remote-dialog.h"

#include "core/base/lw-text.h"
#include "panels/base/lw-widget.h"

struct _LwRemoteDialog
{
  LwAlert parent_instance;

  GtkEditable *address;
  GtkEditable *program;
  GtkEditable *command;
  GtkLabel *problem;

  LwSession *session;
};

G_DEFINE_FINAL_TYPE (LwRemoteDialog, lw_remote_dialog, LW_TYPE_ALERT)

/* NULL without an address. */
static LwTarget *
build_target (LwRemoteDialog *self)
{
  g_autofree char *address = lw_editable_dup_text (self->address);
  g_autofree char *program = lw_editable_dup_text (self->program);
  LwTarget *target = address != NULL ? lw_target_new_remote (address, program) : NULL;

  if (target != NULL)
    target->server_command = lw_editable_dup_text (self->command);
  return target;
}

static void
validate (LwRemoteDialog *self)
{
  g_autoptr (LwTarget) target = build_target (self);
  g_autoptr (GError) error = NULL;

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "alert.respond",
                                 target != NULL && lw_target_check (target, &error));
  gtk_label_set_text (self->problem, error != NULL ? error->message : "");
}

static void
connect_to_server (LwRemoteDialog *self)
{
  g_autoptr (LwTarget) target = build_target (self);

  if (target == NULL)
    return;
  g_settings_set (lw_session_get_settings (self->session), "last-remote", "(sss)", target->address,
                  gtk_editable_get_text (self->program), gtk_editable_get_text (self->command));
  lw_inferior_open (lw_session_get_inferior (self->session), target);
}

/* It starts from the last connection, and from the program that is open. */
void
lw_remote_dialog_show (GtkWindow *parent, LwSession *session)
{
  LwRemoteDialog *self = g_object_new (LW_TYPE_REMOTE_DIALOG, "transient-for", parent, NULL);
  const LwTarget *open = lw_session_get_target (session);
  g_autofree char *address = NULL;
  g_autofree char *program = NULL;
  g_autofree char *command = NULL;

  g_settings_get (lw_session_get_settings (session), "last-remote", "(sss)", &address, &program,
                  &command);
  if (open != NULL && open->kind == LW_TARGET_PROGRAM && g_utf8_validate (open->path, -1, NULL))
    lw_text_set (&program, open->path);

  self->session = session;
  gtk_editable_set_text (self->address, address);
  gtk_editable_set_text (self->program, program);
  gtk_editable_set_text (self->command, command);
  validate (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->address));
}

static void
lw_remote_dialog_class_init (LwRemoteDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/shell/targets/lw-remote-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, LwRemoteDialog, address);
  gtk_widget_class_bind_template_child (widget_class, LwRemoteDialog, program);
  gtk_widget_class_bind_template_child (widget_class, LwRemoteDialog, command);
  gtk_widget_class_bind_template_child (widget_class, LwRemoteDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, validate);
  gtk_widget_class_bind_template_callback (widget_class, connect_to_server);
}

static void
lw_remote_dialog_init (LwRemoteDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
