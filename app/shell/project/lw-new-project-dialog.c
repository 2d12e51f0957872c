#include "shell/project/lw-new-project-dialog.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-words.h"
#include "core/project/lw-template.h"
#include "core/system/lw-toolkit.h"
#include "shell/project/lw-form.h"

struct _LwNewProjectDialog
{
  AdwWindow parent_instance;

  LwCreateFunc create;
  GtkWidget *name;
  GtkWidget *location;
  GtkLabel *error_label;
};

G_DEFINE_FINAL_TYPE (LwNewProjectDialog, lw_new_project_dialog, ADW_TYPE_WINDOW)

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
               _ ("Give the project a name that a folder can have, without “/”."));
      return NULL;
    }
  return g_canonicalize_filename (path, g_get_home_dir ());
}

static void
on_accepted (LwNewProjectDialog *self)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = dup_folder (self, &error);

  if (folder != NULL &&
      self->create (LW_WINDOW (gtk_window_get_transient_for (GTK_WINDOW (self))), folder, &error))
    gtk_window_destroy (GTK_WINDOW (self));
  else
    lw_form_show_error (self->error_label, error->message);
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
      g_object_new (LW_TYPE_NEW_PROJECT_DIALOG, "transient-for", window, "title",
                    _ ("New CUDA Project"), "default-width", 540, "resizable", FALSE, NULL);
  g_autofree char *nvcc = lw_toolkit_find ("nvcc");

  self->create = create;
  if (nvcc == NULL)
    lw_form_show_error (self->error_label, _ ("nvcc was not found, so the project will not build. "
                                              "Install the CUDA Toolkit, or set CUDA_HOME."));
  gtk_widget_grab_focus (self->name);
  gtk_window_present (GTK_WINDOW (self));
}

static void
lw_new_project_dialog_class_init (LwNewProjectDialogClass *klass)
{
}

static void
lw_new_project_dialog_init (LwNewProjectDialog *self)
{
  g_autofree char *home = lw_bytes_to_text (g_get_home_dir ());
  GtkWidget *grid = lw_form_new_grid ();
  GtkWidget *note =
      g_object_new (GTK_TYPE_LABEL, "label",
                    _ ("A new folder gets a small program that adds two vectors, "
                       "with Debug and Release configurations."),
                    "wrap", TRUE, "width-chars", 50, "max-width-chars", 50, "xalign", 0.0, NULL);

  self->name = g_object_new (GTK_TYPE_ENTRY, "activates-default", TRUE, NULL);
  self->location = g_object_new (GTK_TYPE_ENTRY, "activates-default", TRUE, "text", home, NULL);
  suggest_name (self);
  gtk_widget_add_css_class (note, "dim-label");
  lw_form_add_row (grid, 0, _ ("_Name"), self->name, self->name);
  lw_form_add_row (grid, 1, _ ("_Location"), self->location,
                   lw_form_wrap_path (self->location, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL,
                                      _ ("Choose the Location")));
  gtk_grid_attach (GTK_GRID (grid), note, 1, 2, 1, 1);
  lw_form_set_up (ADW_WINDOW (self), grid, &self->error_label, _ ("C_reate"),
                  G_CALLBACK (on_accepted));
}
