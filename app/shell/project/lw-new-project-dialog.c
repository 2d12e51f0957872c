#include "shell/project/lw-new-project-dialog.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-words.h"
#include "core/project/lw-template.h"
#include "core/system/lw-toolkit.h"
#include "shell/project/lw-browse-button.h"

struct _LwNewProjectDialog
{
  LwForm parent_instance;

  LwCreateFunc create;
  GtkWidget *fields;
  GtkWidget *name;
  GtkWidget *location;
};

G_DEFINE_FINAL_TYPE (LwNewProjectDialog, lw_new_project_dialog, LW_TYPE_FORM)

static char *
dup_bytes (GtkWidget *entry)
{
  return g_strstrip (lw_bytes_from_text (gtk_editable_get_text (GTK_EDITABLE (entry))));
}

static char *
dup_folder (LwNewProjectDialog *self, GError **error)
{
  g_autofree char *name = dup_bytes (self->name);
  g_autofree char *location = dup_bytes (self->location);
  gboolean is_home = g_str_equal (location, "~") || g_str_has_prefix (location, "~/");
  g_autofree char *path =
      g_build_filename (is_home ? g_get_home_dir () : "", location + is_home, name, NULL);

  if (*name == '\0' || strchr (name, '/') != NULL || strspn (name, ".") == strlen (name))
    {
      lw_fail (error, LW_ERROR_SYNTAX,
               _ ("The project’s name must be a valid folder name, without “/”."));
      return NULL;
    }
  return g_canonicalize_filename (path, g_get_home_dir ());
}

static gboolean
lw_new_project_dialog_accept (LwForm *form, GError **error)
{
  LwNewProjectDialog *self = LW_NEW_PROJECT_DIALOG (form);
  g_autofree char *folder = dup_folder (self, error);

  return folder != NULL &&
         self->create (LW_WINDOW (gtk_window_get_transient_for (GTK_WINDOW (self))), folder, error);
}

static void
suggest_name (LwNewProjectDialog *self)
{
  for (guint i = 1; i < 100; i++)
    {
      g_autofree char *name =
          i > 1 ? g_strdup_printf ("cuda-project-%u", i) : g_strdup ("cuda-project");
      g_autofree char *folder = g_build_filename (g_get_home_dir (), name, NULL);

      gtk_editable_set_text (GTK_EDITABLE (self->name), name);
      if (lw_template_check (folder, NULL))
        return;
    }
}

void
lw_new_project_dialog_show (LwWindow *window, LwCreateFunc create)
{
  LwNewProjectDialog *self =
      g_object_new (LW_TYPE_NEW_PROJECT_DIALOG, "transient-for", window, NULL);
  g_autofree char *nvcc = lw_toolkit_find ("nvcc");

  self->create = create;
  if (nvcc == NULL)
    lw_form_show_error (LW_FORM (self), _ ("nvcc was not found, so the project will not build. "
                                           "Install the CUDA Toolkit, or set CUDA_HOME."));
  gtk_widget_grab_focus (self->name);
  gtk_window_present (GTK_WINDOW (self));
}

static void
lw_new_project_dialog_class_init (LwNewProjectDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  LW_FORM_CLASS (klass)->accept = lw_new_project_dialog_accept;

  g_type_ensure (LW_TYPE_BROWSE_BUTTON);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/shell/project/lw-new-project-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, LwNewProjectDialog, fields);
  gtk_widget_class_bind_template_child (widget_class, LwNewProjectDialog, name);
  gtk_widget_class_bind_template_child (widget_class, LwNewProjectDialog, location);
}

static void
lw_new_project_dialog_init (LwNewProjectDialog *self)
{
  g_autofree char *home = lw_bytes_to_text (g_get_home_dir ());

  gtk_widget_init_template (GTK_WIDGET (self));
  lw_form_name_fields (self->fields);
  gtk_editable_set_text (GTK_EDITABLE (self->location), home);
  suggest_name (self);
}
