/* A breakpoint's condition, hit count and message. */

#include "panels/run/lw-breakpoint-dialog.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "core/values/lw-condition.h"
#include "panels/base/lw-widget.h"

enum
{
  CONDITION,
  HITS,
  TRACE,
  N_FIELDS
};

typedef struct
{
  LwBreakpoints *all;
  LwBreakpoint *breakpoint;
  AdwMessageDialog *dialog;
  GtkEditable *fields[N_FIELDS];
  GtkLabel *problem;
} Form;

static gboolean
apply (Form *form, LwBreakpoint *breakpoint, GError **error)
{
  g_autoptr (LwNode) condition = NULL;

  g_free (breakpoint->condition);
  g_free (breakpoint->trace);
  breakpoint->condition = lw_editable_dup_text (form->fields[CONDITION]);
  breakpoint->trace = lw_editable_dup_text (form->fields[TRACE]);
  if (breakpoint->condition != NULL &&
      (condition = lw_condition_parse (NULL, breakpoint->condition, error)) == NULL)
    return FALSE;
  return lw_breakpoint_parse_hit_rule (breakpoint, gtk_editable_get_text (form->fields[HITS]),
                                       error);
}

static void
validate (Form *form)
{
  g_autoptr (LwBreakpoint) trial = g_object_new (LW_TYPE_BREAKPOINT, NULL);
  g_autoptr (GError) error = NULL;

  adw_message_dialog_set_response_enabled (form->dialog, "apply", apply (form, trial, &error));
  gtk_label_set_text (form->problem, error != NULL ? error->message : "");
}

static void
on_applied (Form *form)
{
  apply (form, form->breakpoint, NULL);
  lw_breakpoints_edited (form->all, form->breakpoint);
}

static void
form_free (gpointer data)
{
  Form *form = data;

  g_object_unref (form->all);
  g_object_unref (form->breakpoint);
  g_free (form);
}

static void
add_field (
    Form *form, GtkGrid *grid, int row, const char *title, const char *text, const char *hint)
{
  GtkWidget *entry =
      g_object_new (GTK_TYPE_ENTRY, "text", text != NULL ? text : "", "placeholder-text", hint,
                    "activates-default", TRUE, "hexpand", TRUE, "width-chars", 44, NULL);

  gtk_grid_attach (grid,
                   g_object_new (GTK_TYPE_LABEL, "label", title, "use-underline", TRUE,
                                 "mnemonic-widget", entry, "xalign", 1.0, NULL),
                   0, row, 1, 1);
  gtk_grid_attach (grid, entry, 1, row, 1, 1);
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (validate), form);
  form->fields[row] = GTK_EDITABLE (entry);
}

void
lw_breakpoint_dialog_edit (GtkWidget *parent, LwBreakpoints *all, LwBreakpoint *breakpoint)
{
  g_autofree char *name = lw_breakpoint_describe (breakpoint);
  g_autofree char *hits = lw_breakpoint_describe_hit_rule (breakpoint);
  GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (parent)),
                                              _ ("Breakpoint Settings"), name);
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 12, NULL);
  Form *form = g_new (Form, 1);

  *form = (Form){ g_object_ref (all), g_object_ref (breakpoint), ADW_MESSAGE_DIALOG (dialog) };
  g_object_set_data_full (G_OBJECT (dialog), "lw-form", form, form_free);

  add_field (form, grid, CONDITION, _ ("C_ondition"), breakpoint->condition,
             "i > 3 && @blockIdx(0,1,0) && @threadIdx(5,0,0)");
  add_field (form, grid, HITS, _ ("_Hit count"), hits, _ ("= 3, >= 3, or % 3 for every third"));
  add_field (form, grid, TRACE, _ ("_Log and go on"), breakpoint->trace, _ ("sum is {sum}"));
  form->problem = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "max-width-chars", 44, "xalign", 0.0,
                                "css-classes", (const char *[]){ "error", NULL }, NULL);
  gtk_grid_attach (grid, GTK_WIDGET (form->problem), 1, N_FIELDS, 1, 1);

  adw_message_dialog_set_extra_child (form->dialog, GTK_WIDGET (grid));
  adw_message_dialog_add_responses (form->dialog, "close", _ ("_Cancel"), "apply", _ ("_Apply"),
                                    NULL);
  adw_message_dialog_set_response_appearance (form->dialog, "apply", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (form->dialog, "apply");
  g_signal_connect_swapped (dialog, "response::apply", G_CALLBACK (on_applied), form);

  gtk_window_set_title (GTK_WINDOW (dialog), _ ("Breakpoint Settings"));
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (GTK_WIDGET (form->fields[CONDITION]));
}
