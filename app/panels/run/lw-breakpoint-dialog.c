#include "panels/run/lw-breakpoint-dialog.h"

#include "core/values/lw-condition.h"
#include "panels/base/lw-completer.h"
#include "panels/base/lw-widget.h"

struct _LwBreakpointDialog
{
  LwAlert parent_instance;

  GtkEditable *condition;
  GtkEditable *hits;
  GtkEditable *trace;
  GtkLabel *problem;

  LwBreakpoints *all;
  LwBreakpoint *breakpoint;
};

G_DEFINE_FINAL_TYPE (LwBreakpointDialog, lw_breakpoint_dialog, LW_TYPE_ALERT)

static gboolean
apply (LwBreakpointDialog *self, LwBreakpoint *breakpoint, GError **error)
{
  g_autoptr (LwNode) condition = NULL;

  g_free (breakpoint->condition);
  g_free (breakpoint->trace);
  breakpoint->condition = lw_editable_dup_text (self->condition);
  breakpoint->trace = lw_editable_dup_text (self->trace);
  if (breakpoint->condition != NULL &&
      (condition = lw_condition_parse (NULL, breakpoint->condition, error)) == NULL)
    return FALSE;
  return lw_breakpoint_parse_hit_rule (breakpoint, gtk_editable_get_text (self->hits), error);
}

static void
validate (LwBreakpointDialog *self)
{
  g_autoptr (LwBreakpoint) scratch = g_object_new (LW_TYPE_BREAKPOINT, NULL);
  g_autoptr (GError) error = NULL;

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "alert.respond", apply (self, scratch, &error));
  gtk_label_set_text (self->problem, error != NULL ? error->message : "");
}

static void
on_applied (LwBreakpointDialog *self)
{
  apply (self, self->breakpoint, NULL);
  lw_breakpoints_edited (self->all, self->breakpoint);
}

void
lw_breakpoint_dialog_edit (GtkWidget *parent, LwSession *session, LwBreakpoint *breakpoint)
{
  g_autofree char *name = lw_breakpoint_describe (breakpoint);
  g_autofree char *hits = lw_breakpoint_describe_hit_rule (breakpoint);
  LwBreakpointDialog *self = g_object_new (LW_TYPE_BREAKPOINT_DIALOG, "transient-for",
                                           gtk_widget_get_root (parent), "body", name, NULL);

  lw_entry_add_completion (self->condition, lw_session_get_inferior (session),
                           LW_COMPLETE_EXPRESSION, breakpoint->file, breakpoint->line);
  self->all = g_object_ref (lw_session_get_breakpoints (session));
  self->breakpoint = g_object_ref (breakpoint);
  gtk_editable_set_text (self->condition,
                         breakpoint->condition != NULL ? breakpoint->condition : "");
  gtk_editable_set_text (self->hits, hits != NULL ? hits : "");
  gtk_editable_set_text (self->trace, breakpoint->trace != NULL ? breakpoint->trace : "");
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->condition));
}

static void
lw_breakpoint_dialog_finalize (GObject *object)
{
  g_object_unref (LW_BREAKPOINT_DIALOG (object)->all);
  g_object_unref (LW_BREAKPOINT_DIALOG (object)->breakpoint);

  G_OBJECT_CLASS (lw_breakpoint_dialog_parent_class)->finalize (object);
}

static void
lw_breakpoint_dialog_class_init (LwBreakpointDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_breakpoint_dialog_finalize;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/panels/run/lw-breakpoint-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, LwBreakpointDialog, condition);
  gtk_widget_class_bind_template_child (widget_class, LwBreakpointDialog, hits);
  gtk_widget_class_bind_template_child (widget_class, LwBreakpointDialog, trace);
  gtk_widget_class_bind_template_child (widget_class, LwBreakpointDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, validate);
  gtk_widget_class_bind_template_callback (widget_class, on_applied);
}

static void
lw_breakpoint_dialog_init (LwBreakpointDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
