#include "shell/targets/lw-inputs-dialog.h"

#include "shell/targets/lw-attach-dialog.h"

typedef struct
{
  JsonObject *answers;
  gboolean needs_process;
  LwDoneFunc done;
  gpointer data;
} Request;

struct _LwInputsDialog
{
  LwForm parent_instance;

  GtkBox *fields;
  GHashTable *editors; /* by the ids of their inputs */
  Request *request;    /* NULL once it has been passed on */
};

G_DEFINE_FINAL_TYPE (LwInputsDialog, lw_inputs_dialog, LW_TYPE_FORM)

/* Takes @request. */
static void
finish (Request *request, gboolean is_answered)
{
  request->done (is_answered, request->data);
  json_object_unref (request->answers);
  g_free (request);
}

static void
on_process_chosen (int pid, gpointer data)
{
  Request *request = data;
  g_autofree char *text = g_strdup_printf ("%d", pid);

  if (pid != 0)
    json_object_set_string_member (request->answers, LW_PROCESS_INPUT, text);
  finish (request, pid != 0);
}

static void
ask_for_process (Request *request, GtkWindow *parent)
{
  if (request->needs_process)
    lw_attach_dialog_show (parent, NULL, on_process_chosen, request);
  else
    finish (request, TRUE);
}

static void
store_answer (gpointer id, gpointer editor, gpointer answers)
{
  json_object_set_string_member (
      answers, id,
      GTK_IS_DROP_DOWN (editor)
          ? gtk_string_object_get_string (gtk_drop_down_get_selected_item (editor))
          : gtk_editable_get_text (editor));
}

static gboolean
lw_inputs_dialog_accept (LwForm *form, GError **error)
{
  LwInputsDialog *self = LW_INPUTS_DIALOG (form);

  g_hash_table_foreach (self->editors, store_answer, self->request->answers);
  ask_for_process (g_steal_pointer (&self->request),
                   gtk_window_get_transient_for (GTK_WINDOW (self)));
  return TRUE;
}

static GtkWidget *
new_editor (JsonObject *input, const char *value)
{
  JsonArray *options = lw_member_get_array (input, "options");
  GtkStringList *choices = gtk_string_list_new (NULL);
  guint selected = 0;
  GtkWidget *editor;

  for (guint i = 0; i < lw_elements_count (options); i++)
    {
      const char *option = lw_json_node_get_string (json_array_get_element (options, i));

      gtk_string_list_append (choices, option != NULL ? option : "");
      selected = g_strcmp0 (option, value) == 0 ? i : selected;
    }

  if (lw_elements_count (options) > 0)
    editor = g_object_new (GTK_TYPE_DROP_DOWN, "model", choices, "selected", selected, NULL);
  else
    editor = g_object_new (GTK_TYPE_ENTRY, "text", value != NULL ? value : "", "visibility",
                           !lw_member_get_boolean (input, "password", FALSE), "activates-default",
                           TRUE, NULL);
  g_object_unref (choices);
  return editor;
}

static void
add_field (JsonObject *inputs, const char *id, JsonNode *node, gpointer data)
{
  LwInputsDialog *self = data;
  JsonObject *input = json_node_get_object (node);
  const char *description = lw_member_get_string (input, "description");
  JsonNode *last = lw_member_get (self->request->answers, id);
  GtkWidget *editor;

  if (self->request->needs_process && g_str_equal (id, LW_PROCESS_INPUT))
    return;
  editor = new_editor (
      input, lw_json_node_get_string (last != NULL ? last : lw_member_get (input, "default")));
  gtk_box_append (self->fields,
                  g_object_new (GTK_TYPE_LABEL, "label", description != NULL ? description : id,
                                "mnemonic-widget", editor, "wrap", TRUE, "wrap-mode",
                                PANGO_WRAP_WORD_CHAR, "xalign", 0.0, NULL));
  gtk_box_append (self->fields, editor);
  if (g_hash_table_size (self->editors) == 0)
    gtk_window_set_focus (GTK_WINDOW (self), editor);
  g_hash_table_insert (self->editors, g_strdup (id), editor);
}

void
lw_inputs_dialog_show (
    GtkWindow *parent, JsonObject *inputs, JsonObject *answers, LwDoneFunc done, gpointer data)
{
  JsonObject *process = lw_member_get_object (inputs, LW_PROCESS_INPUT);
  Request *request = g_new (Request, 1);
  LwInputsDialog *self;

  *request = (Request){ json_object_ref (answers),
                        process != NULL && json_object_get_size (process) == 0, done, data };
  if (request->needs_process && json_object_get_size (inputs) == 1)
    {
      ask_for_process (request, parent);
      return;
    }

  self = g_object_new (LW_TYPE_INPUTS_DIALOG, "transient-for", parent, NULL);
  self->request = request;
  json_object_foreach_member (inputs, add_field, self);
  lw_form_name_fields (GTK_WIDGET (self->fields));
  gtk_window_present (GTK_WINDOW (self));
}

static void
lw_inputs_dialog_finalize (GObject *object)
{
  LwInputsDialog *self = LW_INPUTS_DIALOG (object);

  if (self->request != NULL)
    finish (self->request, FALSE);
  g_hash_table_unref (self->editors);

  G_OBJECT_CLASS (lw_inputs_dialog_parent_class)->finalize (object);
}

static void
lw_inputs_dialog_class_init (LwInputsDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_inputs_dialog_finalize;
  LW_FORM_CLASS (klass)->accept = lw_inputs_dialog_accept;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/shell/targets/lw-inputs-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, LwInputsDialog, fields);
}

static void
lw_inputs_dialog_init (LwInputsDialog *self)
{
  self->editors = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
}
