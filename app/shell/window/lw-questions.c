#include "shell/window/lw-questions.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/project/lw-store.h"
#include "panels/base/lw-alert.h"

#define RESOURCE_PATH "/org/lanewise/Lanewise/shell/window/"

typedef struct
{
  LwWindow *window;
  LwWorkspace *workspace;
  LwWork work;
  GStrv commands; /* the very ones that are shown */
  LwApprovedFunc approved;
} Approval;

typedef struct
{
  LwWindow *window;
  char *file;
  LwReopenFunc reopen;
} Damage;

static GtkBuilder *
load (const char *path)
{
  g_type_ensure (LW_TYPE_ALERT);
  return gtk_builder_new_from_resource (path);
}

/* @body may be any bytes. */
static LwAlert *
get_dialog (GtkBuilder *builder, LwWindow *window, const char *body)
{
  g_autofree char *text = lw_text_for_display (body);
  GObject *dialog = gtk_builder_get_object (builder, "dialog");

  g_object_set (dialog, "transient-for", window, "body", text, NULL);
  return LW_ALERT (dialog);
}

/* A dialog that comes up before its window would end up behind it. */
static void
present (LwWindow *window, LwAlert *dialog)
{
  if (!gtk_widget_get_visible (GTK_WIDGET (window)))
    gtk_window_present (GTK_WINDOW (window));
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
approval_free (gpointer data, GClosure *closure)
{
  g_strfreev (((Approval *) data)->commands);
  g_free (data);
}

static void
on_approved (Approval *self)
{
  for (guint i = 0; self->commands[i] != NULL; i++)
    lw_project_approve (lw_workspace_get_project (self->workspace), self->commands[i]);
  self->approved (self->window, self->work);
}

static void
list_commands (GtkBox *box, GStrv commands)
{
  for (guint i = 0; commands[i] != NULL; i++)
    {
      g_autofree char *text = lw_bytes_make_visible (commands[i]);
      g_autoptr (PangoAttrList) attributes =
          pango_attr_list_from_string ("0 -1 insert-hyphens false");
      GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "attributes", attributes,
                                       "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign",
                                       0.0, "width-chars", 48, "max-width-chars", 48, NULL);

      gtk_widget_add_css_class (label, "command");
      gtk_box_append (box, label);
    }
}

static char *
explain_approval (LwProject *project, GStrv commands)
{
  LwBuildSystem *system = lw_project_get_build_system (project);
  guint count = g_strv_length (commands);

  if (system != NULL && count == 1 &&
      g_str_equal (commands[0], lw_build_system_get_program (system)))
    return g_strdup_printf (
        _ ("To list and build the targets of “%s”, %s runs the project’s own scripts, with "
           "your permissions. Allow it only if you trust the project."),
        lw_project_get_path (project), lw_build_system_get_name (system));
  return g_strdup_printf (
      ngettext ("The project “%s” asks to run this, with your permissions. Allow "
                "it only if you trust the project.",
                "The project “%s” asks to run these, with your permissions. Allow "
                "them only if you trust the project.",
                count),
      lw_project_get_path (project));
}

/* Shows what @work would run. @approved is called only if the user agrees. */
void
lw_ask_approval (LwWindow *window, LwWorkspace *workspace, LwWork work, LwApprovedFunc approved)
{
  GStrv commands = lw_workspace_list_unapproved (workspace, work);
  guint count = g_strv_length (commands);
  g_autofree char *body = explain_approval (lw_workspace_get_project (workspace), commands);
  g_autoptr (GtkBuilder) builder = load (RESOURCE_PATH "lw-approval.ui");
  LwAlert *dialog = get_dialog (builder, window, body);
  Approval *self = g_new (Approval, 1);

  *self = (Approval){ window, workspace, work, commands, approved };
  g_object_set (dialog, "heading",
                work == LW_WORK_CONFIGURE
                    ? _ ("Configure This Project?")
                    : ngettext ("Run This Command?", "Run These Commands?", count),
                NULL);
  list_commands (GTK_BOX (gtk_builder_get_object (builder, "commands")), commands);
  g_signal_connect_data (dialog, "response::allow", G_CALLBACK (on_approved), self, approval_free,
                         G_CONNECT_SWAPPED);
  present (window, dialog);
}

static void
damage_free (gpointer data, GClosure *closure)
{
  g_free (((Damage *) data)->file);
  g_free (data);
}

static void
on_damage_response (Damage *self, const char *response)
{
  LwSession *session = lw_window_get_session (self->window);
  g_autofree char *folder = g_path_get_dirname (self->file);
  g_autofree char *cause = g_strdup_printf (_ ("“%s” is damaged."), self->file);
  g_autoptr (GError) error = NULL;

  if (g_str_equal (response, "edit"))
    lw_documents_open (lw_window_get_documents (self->window), self->file, 0);
  if (!g_str_equal (response, "aside"))
    return;

  if (!lw_store_set_aside (self->file, cause, lw_session_get_log (session), &error))
    {
      lw_session_report_problem (session, "%s", error->message);
      return;
    }
  self->reopen (self->window, folder, NULL);
  lw_window_show_panel (self->window, "output");
}

/* People edit a project file, and share it. So a typo can be fixed where it is. */
void
lw_ask_about_damage (LwWindow *window, const char *file, const char *cause, LwReopenFunc reopen)
{
  g_autofree char *body = g_strdup_printf (
      _ ("%s\n\nFix the file, or set it aside under another name and continue without it."), cause);
  g_autoptr (GtkBuilder) builder = load (RESOURCE_PATH "lw-damaged-project.ui");
  LwAlert *dialog = get_dialog (builder, window, body);
  Damage *self = g_new (Damage, 1);

  *self = (Damage){ window, g_strdup (file), reopen };
  g_signal_connect_data (dialog, "response", G_CALLBACK (on_damage_response), self, damage_free,
                         G_CONNECT_SWAPPED);
  present (window, dialog);
}

void
lw_tell_open_failed (LwWindow *window, const char *cause)
{
  g_autoptr (GtkBuilder) builder = load (RESOURCE_PATH "lw-open-failed.ui");

  present (window, get_dialog (builder, window, cause));
}
