#include "shell/project/lw-configurations-dialog.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "panels/base/lw-panel.h"
#include "shell/project/lw-configuration-editor.h"
#include "shell/project/lw-form.h"

struct _LwConfigurationsDialog
{
  AdwWindow parent_instance;

  LwWorkspace *workspace;
  JsonArray *configurations;
  int shown; /* the index of the one in the editor, or -1 */

  GtkListBox *list;
  LwConfigurationEditor *editor;
  GtkLabel *error_label;
};

G_DEFINE_FINAL_TYPE (LwConfigurationsDialog, lw_configurations_dialog, ADW_TYPE_WINDOW)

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

  lw_form_show_error (self->error_label, ok ? NULL : error->message);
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
  lw_form_show_error (self->error_label, NULL);
  show (self, MIN (index, (int) lw_elements_count (self->configurations) - 1));
}

static void
save (LwConfigurationsDialog *self)
{
  g_autoptr (GError) error = NULL;

  if (!store (self))
    return;
  if (lw_workspace_set_configurations (self->workspace, self->configurations,
                                       lw_member_get_string (get_shown (self), "name"), &error))
    gtk_window_destroy (GTK_WINDOW (self));
  else
    lw_form_show_error (self->error_label, error->message);
}

static GtkWidget *
new_sidebar (LwConfigurationsDialog *self)
{
  static const struct
  {
    const char *action;
    const char *icon;
    const char *label;
  } buttons[] = {
    { "dialog.add", "list-add-symbolic", N_ ("Add a Configuration") },
    { "dialog.duplicate", "edit-copy-symbolic", N_ ("Duplicate the Configuration") },
    { "dialog.remove", "list-remove-symbolic", N_ ("Remove the Configuration") },
  };
  GtkWidget *sidebar = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                     "width-request", 200, NULL);
  GtkWidget *toolbar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, NULL);
  lw_widget_set_label (self->list, _ ("List of configurations"));
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  gtk_widget_add_css_class (toolbar, "toolbar");
  for (guint i = 0; i < G_N_ELEMENTS (buttons); i++)
    {
      GtkWidget *button =
          g_object_new (GTK_TYPE_BUTTON, "action-name", buttons[i].action, "icon-name",
                        buttons[i].icon, "tooltip-text", _ (buttons[i].label), NULL);

      lw_widget_set_label (button, _ (buttons[i].label));
      gtk_box_append (GTK_BOX (toolbar), button);
    }

  gtk_box_append (GTK_BOX (sidebar),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand", TRUE,
                                "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  gtk_box_append (GTK_BOX (sidebar), toolbar);
  return sidebar;
}

static void
build (LwConfigurationsDialog *self, LwProject *project)
{
  GtkWidget *content = g_object_new (GTK_TYPE_BOX, "vexpand", TRUE, NULL);
  GtkWidget *viewport;

  self->editor = lw_configuration_editor_new (
      lw_project_get_file (project) != NULL ? lw_project_get_base (project) : NULL);
  viewport = g_object_new (GTK_TYPE_VIEWPORT, "child", self->editor, "scroll-to-focus", TRUE, NULL);
  gtk_box_append (GTK_BOX (content), new_sidebar (self));
  gtk_box_append (GTK_BOX (content), gtk_separator_new (GTK_ORIENTATION_VERTICAL));
  gtk_box_append (GTK_BOX (content),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "hexpand", TRUE,
                                "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  lw_form_set_up (ADW_WINDOW (self), content, &self->error_label, _ ("_Save"), G_CALLBACK (save));

  g_signal_connect_swapped (self->list, "row-selected", G_CALLBACK (on_row_selected), self);
  g_signal_connect_swapped (lw_configuration_editor_get_name (self->editor), "changed",
                            G_CALLBACK (on_name_changed), self);
}

/* A project must be open. */
void
lw_configurations_dialog_show (GtkWindow *parent, LwWorkspace *workspace)
{
  LwProject *project = lw_workspace_get_project (workspace);
  JsonArray *configurations = lw_project_get_configurations (project);
  LwConfigurationsDialog *self =
      g_object_new (LW_TYPE_CONFIGURATIONS_DIALOG, "transient-for", parent, "title",
                    _ ("Configurations"), "default-width", 860, "default-height", 660, NULL);

  self->workspace = g_object_ref (workspace);
  self->configurations = lw_elements_copy (configurations);
  build (self, project);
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

  gtk_widget_class_install_action (widget_class, "dialog.add", NULL, add);
  gtk_widget_class_install_action (widget_class, "dialog.duplicate", NULL, duplicate);
  gtk_widget_class_install_action (widget_class, "dialog.remove", NULL, remove_shown);
}

static void
lw_configurations_dialog_init (LwConfigurationsDialog *self)
{
  self->shown = -1;
}
