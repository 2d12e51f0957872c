#include "shell/targets/lw-attach-dialog.h"

#include <glib/gi18n.h>

#include "core/system/lw-process.h"
#include "panels/base/lw-table.h"

struct _LwAttachDialog
{
  AdwWindow parent_instance;

  GtkBox *content;
  GtkEditable *search;
  GtkWidget *attach_button;
  GtkLabel *notice;
  LwTable *table;

  LwProcessChosenFunc chosen; /* NULL once it has been called */
  gpointer data;
  LwMachine *machine; /* the session keeps it */
  const char *limit;
  GListStore *processes;
  GtkFilterListModel *matches;
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (LwAttachDialog, lw_attach_dialog, ADW_TYPE_WINDOW)

static char *
get_pid (gpointer row, gpointer data)
{
  return g_strdup_printf ("%d", LW_PROCESS (row)->pid);
}

static char *
get_code (gpointer row, gpointer data)
{
  return g_strdup (LW_PROCESS (row)->uses_cuda ? "CUDA" : _ ("Host"));
}

static char *
get_command (gpointer row, gpointer data)
{
  return g_strdup (LW_PROCESS (row)->command);
}

static gboolean
matches_search (gpointer row, gpointer search)
{
  g_autofree char *wanted = g_utf8_casefold (gtk_editable_get_text (search), -1);
  g_autofree char *command = g_utf8_casefold (LW_PROCESS (row)->command, -1);
  g_autofree char *pid = get_pid (row, NULL);

  return strstr (command, g_strstrip (wanted)) != NULL || g_str_has_prefix (pid, wanted);
}

/* The best match is selected, so that typing a name and Enter is enough. */
static void
refilter (LwAttachDialog *self)
{
  const char *notice = self->limit;

  gtk_filter_changed (gtk_filter_list_model_get_filter (self->matches),
                      GTK_FILTER_CHANGE_DIFFERENT);
  lw_table_select (self->table, 0);
  if (lw_table_get_selected (self->table) == NULL)
    notice = _ ("No process of yours matches.");
  gtk_label_set_text (self->notice, notice);
  gtk_widget_set_visible (GTK_WIDGET (self->notice), notice != NULL);
}

static void
list_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  g_task_return_pointer (task, lw_process_list (source), (GDestroyNotify) g_ptr_array_unref);
}

static void
on_listed (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GPtrArray) processes = g_task_propagate_pointer (G_TASK (result), NULL);
  LwAttachDialog *self = data;

  if (processes == NULL)
    return;
  lw_row_store_assign (self->processes, processes);
  refilter (self);
}

static void
refresh (LwAttachDialog *self)
{
  g_autoptr (GTask) task = g_task_new (self->machine, self->cancellable, on_listed, self);

  g_task_run_in_thread (task, list_in_thread);
}

static void
answer (LwAttachDialog *self, int pid)
{
  LwProcessChosenFunc chosen = self->chosen;

  self->chosen = NULL;
  if (chosen != NULL)
    chosen (pid, self->data);
}

static void
attach (LwAttachDialog *self)
{
  const LwProcess *process = lw_table_get_selected (self->table);

  if (process == NULL)
    return;
  answer (self, process->pid);
  gtk_window_close (GTK_WINDOW (self));
}

static void
on_selected (LwAttachDialog *self)
{
  gtk_widget_set_sensitive (self->attach_button, lw_table_get_selected (self->table) != NULL);
}

void
lw_attach_dialog_show (GtkWindow *parent,
                       LwMachine *machine,
                       LwProcessChosenFunc chosen,
                       gpointer data)
{
  LwAttachDialog *self = g_object_new (LW_TYPE_ATTACH_DIALOG, "transient-for", parent, NULL);

  self->machine = machine;
  self->limit = lw_process_get_ptrace_limit (machine);
  self->chosen = chosen;
  self->data = data;
  refresh (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static void
lw_attach_dialog_dispose (GObject *object)
{
  LwAttachDialog *self = LW_ATTACH_DIALOG (object);

  answer (self, 0);
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->matches);

  G_OBJECT_CLASS (lw_attach_dialog_parent_class)->dispose (object);
}

static void
lw_attach_dialog_class_init (LwAttachDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lw_attach_dialog_dispose;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/shell/targets/lw-attach-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, LwAttachDialog, content);
  gtk_widget_class_bind_template_child (widget_class, LwAttachDialog, search);
  gtk_widget_class_bind_template_child (widget_class, LwAttachDialog, attach_button);
  gtk_widget_class_bind_template_child (widget_class, LwAttachDialog, notice);
  gtk_widget_class_bind_template_callback (widget_class, attach);
  gtk_widget_class_bind_template_callback (widget_class, refilter);
  gtk_widget_class_bind_template_callback (widget_class, refresh);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
lw_attach_dialog_init (LwAttachDialog *self)
{
  static const LwColumn columns[] = {
    { N_ ("ID"), 90, FALSE, get_pid },
    { N_ ("Code"), 70, FALSE, get_code },
    { N_ ("Command"), 300, TRUE, get_command },
  };

  gtk_widget_init_template (GTK_WIDGET (self));

  self->cancellable = g_cancellable_new ();
  self->processes = g_list_store_new (LW_TYPE_PROCESS);
  self->matches = gtk_filter_list_model_new (
      G_LIST_MODEL (self->processes),
      GTK_FILTER (gtk_custom_filter_new (matches_search, self->search, NULL)));
  self->table = lw_table_new (G_LIST_MODEL (self->matches), _ ("Processes"));
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    lw_table_add_column (self->table, &columns[i], NULL);

  gtk_widget_set_vexpand (GTK_WIDGET (self->table), TRUE);
  gtk_widget_insert_before (GTK_WIDGET (self->table), GTK_WIDGET (self->content),
                            GTK_WIDGET (self->notice));
  g_signal_connect_swapped (self->table, "activate", G_CALLBACK (attach), self);
  g_signal_connect_swapped (self->table, "selected", G_CALLBACK (on_selected), self);
}
