/* An entry laid over a cell. It is no part of the table, so refreshes leave the typing alone. */

#include "panels/base/lw-cell-editor.h"

#include <glib/gi18n.h>

#include "panels/base/lw-widget.h"

#define MIN_WIDTH 220

typedef struct
{
  LwEditedFunc func;
  LwEditedFunc left_func;
  gpointer data;
  gboolean closed;
} Editor;

static gboolean
remove_entry (gpointer entry)
{
  if (gtk_widget_get_parent (entry) != NULL)
    gtk_widget_unparent (entry);
  return G_SOURCE_REMOVE;
}

/* FALSE if it was closed already. */
static gboolean
close_editor (GtkWidget *entry)
{
  Editor *editor = g_object_get_data (G_OBJECT (entry), "lw-editor");

  if (editor->closed)
    return FALSE;

  editor->closed = TRUE;
  g_idle_add_full (G_PRIORITY_HIGH_IDLE, remove_entry, g_object_ref (entry), g_object_unref);
  return TRUE;
}

static void
give_focus_back (GtkWidget *entry)
{
  GtkWidget *table = gtk_widget_get_first_child (gtk_widget_get_parent (entry));
  GtkWidget *row = g_object_get_data (G_OBJECT (entry), "lw-row-widget");

  if (row == NULL || !gtk_widget_is_ancestor (row, table) || !gtk_widget_grab_focus (row))
    gtk_widget_child_focus (table, GTK_DIR_TAB_FORWARD);
}

static void
on_activate (GtkWidget *entry, Editor *editor)
{
  if (!close_editor (entry))
    return;
  give_focus_back (entry);
  editor->func (gtk_editable_get_text (GTK_EDITABLE (entry)), editor->data);
}

static gboolean
on_key (GtkWidget *entry, guint key)
{
  if (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab)
    g_signal_emit_by_name (entry, "activate");
  else if (key != GDK_KEY_Escape)
    return GDK_EVENT_PROPAGATE;
  else if (close_editor (entry))
    give_focus_back (entry);
  return GDK_EVENT_STOP;
}

/* A menu that has closed still takes the focus away once more, and gives it to nobody. */
static gboolean
check_focus (gpointer entry)
{
  Editor *editor = g_object_get_data (entry, "lw-editor");
  GtkRoot *root = gtk_widget_get_root (entry);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  if (focus == NULL && gtk_widget_get_mapped (entry))
    gtk_entry_grab_focus_without_selecting (entry);
  else if ((focus == NULL || !gtk_widget_is_ancestor (focus, entry)) && close_editor (entry) &&
           editor->left_func != NULL && gtk_widget_get_parent (entry) != NULL)
    editor->left_func (gtk_editable_get_text (entry), editor->data);
  return G_SOURCE_REMOVE;
}

static void
on_leave (GtkWidget *entry)
{
  g_idle_add_full (G_PRIORITY_HIGH, check_focus, g_object_ref (entry), g_object_unref);
}

/* @host has a bin layout, and @cell inside its first child. @func is called on Enter or Tab, and
 * @left_func when the keyboard goes elsewhere; if that is NULL it gives up, as Escape does. */
GtkWidget *
lw_cell_editor_open (GtkWidget *host,
                     GtkWidget *cell,
                     const char *text,
                     LwEditedFunc func,
                     LwEditedFunc left_func,
                     gpointer data)
{
  GtkWidget *frame = gtk_widget_get_parent (cell);
  graphene_rect_t bounds;
  GtkWidget *entry;
  Editor *editor;
  int left;

  if (!gtk_widget_compute_bounds (frame, host, &bounds))
    return NULL;

  left = CLAMP ((int) bounds.origin.x, 0, MAX (gtk_widget_get_width (host) - MIN_WIDTH, 0));
  entry = g_object_new (
      GTK_TYPE_ENTRY, "text", text != NULL ? text : "", "width-chars", 1, "valign", GTK_ALIGN_START,
      "margin-start", left, "margin-end",
      MAX (gtk_widget_get_width (host) - left - MAX ((int) bounds.size.width, MIN_WIDTH), 0),
      "margin-top",
      CLAMP ((int) bounds.origin.y - 1, 0, MAX (gtk_widget_get_height (host) - 24, 0)), NULL);
  editor = g_new (Editor, 1);
  *editor = (Editor){ func, left_func, data, FALSE };
  g_object_set_data_full (G_OBJECT (entry), "lw-editor", editor, g_free);
  g_object_set_data_full (G_OBJECT (entry), "lw-row-widget",
                          g_object_ref (gtk_widget_get_parent (frame)), g_object_unref);
  gtk_widget_set_css_classes (entry, (const char *[]){ "cell-editor", "code", NULL });
  lw_widget_set_label (entry, _ ("Cell editor"));

  g_signal_connect (entry, "activate", G_CALLBACK (on_activate), editor);
  lw_widget_listen (entry, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
  lw_widget_listen (entry, gtk_event_controller_focus_new (), "leave", G_CALLBACK (on_leave));
  gtk_widget_set_parent (entry, host);
  gtk_widget_grab_focus (entry);
  return entry;
}

/* Puts @text in the editor just opened, as if typed. */
void
lw_cell_editor_type (GtkWidget *host, const char *text)
{
  GtkWidget *entry = gtk_widget_get_last_child (host);

  if (GTK_IS_ENTRY (entry))
    {
      gtk_editable_set_text (GTK_EDITABLE (entry), text);
      gtk_editable_set_position (GTK_EDITABLE (entry), -1);
    }
}
