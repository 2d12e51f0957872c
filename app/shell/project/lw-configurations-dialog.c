#include "shell/project/lw-configurations-dialog.h"

#include "shell/project/lw-configuration-editor.h"

struct _LwConfigurationsDialog
{
  LwForm parent_instance;

  LwWorkspace *workspace;
  JsonArray *configurations;
  int shown; /* the index of the one in the editor, or -1 */

  GtkListBox *list;
  LwConfigurationEditor *editor;
};

G_DEFINE_FINAL_TYPE (LwConfigurationsDialog, lw_configurations_dialog, LW_TYPE_FORM)

static JsonObject *
get_shown (LwConfigurationsDialog *self)
{
  return self->shown >= 0
             ? json_array_get_object_element (self->configurations, (guint) self->shown)
             : NULL;
}

static void
show (LwConfigurationsDialog *self, int index)
{
  self->shown = index;
  gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, index));
  lw_configuration_editor_show (self->editor, get_shown (self));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "dialog.duplicate", index >= 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "dialog.remove",
                                 lw_elements_count (self->configurations) > 1);
}

static gboolean
store (LwConfigurationsDialog *self)
{
  g_autoptr (GError) error = NULL;
  gboolean ok =
      self->shown < 0 || lw_configuration_editor_store (self->editor, get_shown (self), &error);

  lw_form_show_error (LW_FORM (self), ok ? NULL : error->message);
  return ok;
}

/* What cannot be understood stays in view, to be corrected. */
static void
on_row_selected (LwConfigurationsDialog *self, GtkListBoxRow *row)
{
  if (row == NULL || gtk_list_box_row_get_index (row) == self->shown)
    return;
  if (store (self))
    show (self, gtk_list_box_row_get_index (row));
  else
    gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, self->shown));
}

static void
on_name_changed (LwConfigurationsDialog *self, GtkEditable *name)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, self->shown);

  if (row != NULL)
    gtk_label_set_text (GTK_LABEL (gtk_list_box_row_get_child (row)), gtk_editable_get_text (name));
}

static void
add_row (LwConfigurationsDialog *self, JsonObject *configuration)
{
  gtk_list_box_append (self->list,
                       g_object_new (GTK_TYPE_LABEL, "label",
                                     lw_member_get_string (configuration, "name"), "xalign", 0.0,
                                     "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
}

/* Takes @configuration. */
static void
append (LwConfigurationsDialog *self, JsonObject *configuration)
{
  const char *wanted = lw_member_get_string (configuration, "name");
  g_autofree char *name =
      lw_configurations_make_name (self->configurations, wanted != NULL ? wanted : "Debug");

  json_object_set_string_member (configuration, "name", name);
  json_array_add_object_element (self->configurations, configuration);
  add_row (self, configuration);
  show (self, (int) lw_elements_count (self->configurations) - 1);
  gtk_widget_grab_focus (GTK_WIDGET (lw_configuration_editor_get_name (self->editor)));
}

static void
add (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LwConfigurationsDialog *self = LW_CONFIGURATIONS_DIALOG (widget);

  if (store (self))
    append (self, json_object_new ());
}

static void
duplicate (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LwConfigurationsDialog *self = LW_CONFIGURATIONS_DIALOG (widget);

  if (store (self))
    append (self, lw_json_copy (get_shown (self)));
}

static void
remove_shown (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LwConfigurationsDialog *self = LW_CONFIGURATIONS_DIALOG (widget);
  int index = self->shown;

  self->shown = -1;
  json_array_remove_element (self->configurations, (guint) index);
  gtk_list_box_remove (self->list, GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, index)));
  lw_form_show_error (LW_FORM (self), NULL);
  show (self, MIN (index, (int) lw_elements_count (self->configurations) - 1));
}

static gboolean
lw_configurations_dialog_accept (LwForm *form, GError **error)
{
  LwConfigurationsDialog *self = LW_CONFIGURATIONS_DIALOG (form);

  return lw_configuration_editor_store (self->editor, get_shown (self), error) &&
         lw_workspace_set_configurations (self->workspace, self->configurations,
                                          lw_member_get_string (get_shown (self), "name"), error);
}

/* A project must be open. */
void
lw_configurations_dialog_show (GtkWindow *parent, LwWorkspace *workspace)
{
  LwProject *project = lw_workspace_get_project (workspace);
  JsonArray *configurations = lw_project_get_configurations (project);
  LwConfigurationsDialog *self =
      g_object_new (LW_TYPE_CONFIGURATIONS_DIALOG, "transient-for", parent, NULL);
  g_autoptr (GFile) base = lw_project_get_file (project) != NULL
                               ? g_file_new_for_path (lw_project_get_base (project))
                               : NULL;

  self->workspace = g_object_ref (workspace);
  self->configurations = lw_elements_copy (configurations);
  g_object_set (self->editor, "base", base, NULL);
  for (guint i = 0; i < lw_elements_count (configurations); i++)
    {
      add_row (self, json_array_get_object_element (configurations, i));
      if (json_array_get_object_element (configurations, i) == lw_project_get_selected (project))
        show (self, (int) i);
    }
  if (self->shown < 0)
    append (self, json_object_new ());

  gtk_window_set_focus (GTK_WINDOW (self), GTK_WIDGET (gtk_list_box_get_selected_row (self->list)));
  gtk_window_present (GTK_WINDOW (self));
}

static void
lw_configurations_dialog_finalize (GObject *object)
{
  g_object_unref (LW_CONFIGURATIONS_DIALOG (object)->workspace);
  json_array_unref (LW_CONFIGURATIONS_DIALOG (object)->configurations);

  G_OBJECT_CLASS (lw_configurations_dialog_parent_class)->finalize (object);
}

static void
lw_configurations_dialog_class_init (LwConfigurationsDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_configurations_dialog_finalize;
  LW_FORM_CLASS (klass)->accept = lw_configurations_dialog_accept;

  g_type_ensure (LW_TYPE_CONFIGURATION_EDITOR);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/shell/project/lw-configurations-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, LwConfigurationsDialog, list);
  gtk_widget_class_bind_template_child (widget_class, LwConfigurationsDialog, editor);
  gtk_widget_class_bind_template_callback (widget_class, on_row_selected);

  gtk_widget_class_install_action (widget_class, "dialog.add", NULL, add);
  gtk_widget_class_install_action (widget_class, "dialog.duplicate", NULL, duplicate);
  gtk_widget_class_install_action (widget_class, "dialog.remove", NULL, remove_shown);
}

static void
lw_configurations_dialog_init (LwConfigurationsDialog *self)
{
  self->shown = -1;
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_swapped (lw_configuration_editor_get_name (self->editor), "changed",
                            G_CALLBACK (on_name_changed), self);
}
