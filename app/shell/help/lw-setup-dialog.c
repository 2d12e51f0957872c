#include "shell/help/lw-setup-dialog.h"

#include <glib/gi18n.h>

#include "core/setup/lw-setup.h"
#include "panels/base/lw-panel.h"

typedef struct
{
  AdwActionRow *row;
  GtkLabel *grade;
  LwSetupCheck *check; /* NULL while it is being made */
} Line;

struct _LwSetupDialog
{
  AdwWindow parent_instance;

  GtkListBox *list;
  GtkWidget *again_button;
  GtkWidget *copy_button;

  LwSession *session;
  GCancellable *cancellable;
  Line lines[LW_N_SETUP_PARTS];
  guint n_pending;
};

typedef struct
{
  LwSetupPart part;
  char debugger[];
} Request;

G_DEFINE_FINAL_TYPE (LwSetupDialog, lw_setup_dialog, ADW_TYPE_WINDOW)

/* Takes @check. */
static void
set_check (Line *line, LwSetupCheck *check)
{
  static const char *const styles[] = {
    [LW_SETUP_GOOD] = "success", [LW_SETUP_LIMITED] = "warning", [LW_SETUP_MISSING] = "error"
  };
  g_autofree char *text = check != NULL ? g_strjoin ("\n", check->found, check->remedy, NULL)
                                        : g_strdup (_ ("Checking…"));

  g_clear_pointer (&line->check, lw_setup_check_free);
  line->check = check;
  adw_action_row_set_subtitle (line->row, text);
  gtk_label_set_text (line->grade, check != NULL ? lw_setup_grade_get_title (check->grade) : "");
  gtk_widget_set_css_classes (
      GTK_WIDGET (line->grade),
      (const char *[]){ "heading", check != NULL ? styles[check->grade] : NULL, NULL });
}

static void
set_n_pending (LwSetupDialog *self, guint n_pending)
{
  self->n_pending = n_pending;
  gtk_widget_set_sensitive (self->again_button, n_pending == 0);
  gtk_widget_set_sensitive (self->copy_button, n_pending == 0);
}

static void
check_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;

  g_task_return_pointer (task, lw_setup_check_run (request->part, request->debugger, cancellable),
                         (GDestroyNotify) lw_setup_check_free);
}

/* A cancelled task gives no check, and then the dialog is gone. */
static void
on_checked (GObject *source, GAsyncResult *result, gpointer data)
{
  LwSetupCheck *check = g_task_propagate_pointer (G_TASK (result), NULL);
  LwSetupDialog *self = data;

  if (check != NULL)
    {
      set_check (&self->lines[check->part], check);
      set_n_pending (self, self->n_pending - 1);
    }
  g_application_release (g_application_get_default ());
}

static void
check_all (LwSetupDialog *self)
{
  g_autofree char *debugger = lw_session_dup_default_debugger (self->session);
  gsize size = strlen (debugger) + 1;

  set_n_pending (self, LW_N_SETUP_PARTS);
  for (LwSetupPart part = 0; part < LW_N_SETUP_PARTS; part++)
    {
      g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_checked, self);
      Request *request = g_malloc (sizeof (Request) + size);

      request->part = part;
      g_strlcpy (request->debugger, debugger, size);
      set_check (&self->lines[part], NULL);
      g_application_hold (g_application_get_default ());
      g_task_set_task_data (task, request, g_free);
      g_task_run_in_thread (task, check_in_thread);
    }
}

static void
copy (LwSetupDialog *self)
{
  g_autoptr (GString) report = g_string_new ("Lanewise " VERSION "\n");

  for (guint i = 0; i < LW_N_SETUP_PARTS; i++)
    lw_setup_check_print (self->lines[i].check, report);
  lw_widget_copy_text (self, report->str);
}

void
lw_setup_dialog_show (GtkWindow *parent, LwSession *session)
{
  LwSetupDialog *self = g_object_new (LW_TYPE_SETUP_DIALOG, "transient-for", parent, NULL);

  self->session = session;
  check_all (self);
  gtk_window_present (GTK_WINDOW (self));
}

static void
lw_setup_dialog_unrealize (GtkWidget *widget)
{
  g_cancellable_cancel (LW_SETUP_DIALOG (widget)->cancellable);

  GTK_WIDGET_CLASS (lw_setup_dialog_parent_class)->unrealize (widget);
}

static void
lw_setup_dialog_finalize (GObject *object)
{
  LwSetupDialog *self = LW_SETUP_DIALOG (object);

  g_object_unref (self->cancellable);
  for (guint i = 0; i < LW_N_SETUP_PARTS; i++)
    g_clear_pointer (&self->lines[i].check, lw_setup_check_free);

  G_OBJECT_CLASS (lw_setup_dialog_parent_class)->finalize (object);
}

static void
lw_setup_dialog_class_init (LwSetupDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_setup_dialog_finalize;
  widget_class->unrealize = lw_setup_dialog_unrealize;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/shell/help/lw-setup-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, LwSetupDialog, list);
  gtk_widget_class_bind_template_child (widget_class, LwSetupDialog, again_button);
  gtk_widget_class_bind_template_child (widget_class, LwSetupDialog, copy_button);
  gtk_widget_class_bind_template_callback (widget_class, check_all);
  gtk_widget_class_bind_template_callback (widget_class, copy);
}

static void
lw_setup_dialog_init (LwSetupDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->cancellable = g_cancellable_new ();

  for (LwSetupPart part = 0; part < LW_N_SETUP_PARTS; part++)
    {
      Line *line = &self->lines[part];

      line->row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title",
                                lw_setup_part_get_title (part), NULL);
      line->grade = GTK_LABEL (gtk_label_new (NULL));
      adw_action_row_add_suffix (line->row, GTK_WIDGET (line->grade));
      gtk_list_box_append (self->list, GTK_WIDGET (line->row));
    }
}
