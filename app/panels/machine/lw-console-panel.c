#include "panels/machine/lw-console-panel.h"

#include <glib/gi18n.h>

#include "core/base/lw-json.h"

#define MAX_HISTORY 200

struct _LwConsolePanel
{
  LwLogPanel parent_instance;

  LwConsole *console;
  GtkLabel *prompt;
  GtkEditable *entry;
  GtkWidget *interrupt;

  GPtrArray *history; /* the oldest first */
  guint recalled;     /* the line of it in the entry; its length for the draft */
  char *draft;
  GQueue waiting; /* lines that were typed or pasted ahead */
  guint feed_source;
};

G_DEFINE_FINAL_TYPE (LwConsolePanel, lw_console_panel, LW_TYPE_LOG_PANEL)

LwConsole *
lw_console_panel_get_console (LwConsolePanel *self)
{
  return self->console;
}

static void
remember (LwConsolePanel *self, const char *line)
{
  GPtrArray *history = self->history;

  if (*line != '\0' &&
      (history->len == 0 || !g_str_equal (line, g_ptr_array_index (history, history->len - 1))))
    g_ptr_array_add (history, g_strdup (line));
  if (history->len > MAX_HISTORY)
    g_ptr_array_remove_index (history, 0);
  self->recalled = history->len;
}

/* A line waits for the focus move that the last one may have started, but not for a running
 * program: it may be “interrupt”. */
static gboolean
feed (gpointer data)
{
  LwConsolePanel *self = data;
  LwBackend *backend = lw_inferior_get_backend (lw_panel_get_inferior (self));
  g_autofree char *line = NULL;

  if (lw_console_is_busy (self->console) ||
      (lw_session_get_view (lw_panel_get_session (self)) != NULL &&
       lw_backend_is_busy (backend, LW_PRIORITY_CONTROL)))
    return G_SOURCE_CONTINUE;

  line = g_queue_pop_head (&self->waiting);
  if (line != NULL)
    lw_console_submit (self->console, line);
  if (self->waiting.length > 0)
    return G_SOURCE_CONTINUE;
  self->feed_source = 0;
  return G_SOURCE_REMOVE;
}

/* As if typed. @text may be several lines. */
void
lw_console_panel_enter (LwConsolePanel *self, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      remember (self, lines[i]);
      g_queue_push_tail (&self->waiting, g_strdup (lines[i]));
    }
  if (self->feed_source == 0 && feed (self))
    self->feed_source = g_timeout_add (10, feed, self);
}

static void
set_line (LwConsolePanel *self, const char *line)
{
  gtk_editable_set_text (self->entry, line);
  gtk_editable_set_position (self->entry, -1);
}

static void
on_activate (LwConsolePanel *self)
{
  lw_console_panel_enter (self, gtk_editable_get_text (self->entry));
  set_line (self, "");
}

static void
recall (LwConsolePanel *self, guint index)
{
  if (index > self->history->len)
    return;
  if (self->recalled == self->history->len)
    {
      g_free (self->draft);
      self->draft = g_strdup (gtk_editable_get_text (self->entry));
    }
  self->recalled = index;
  set_line (self,
            index < self->history->len ? g_ptr_array_index (self->history, index) : self->draft);
}

static void
cancel (LwConsolePanel *self)
{
  g_queue_clear_full (&self->waiting, g_free);
  lw_console_cancel (self->console);
}

/* In an empty line, Tab moves the keyboard focus as it does elsewhere. */
static gboolean
on_key (GtkWidget *entry, guint key, guint code, GdkModifierType modifiers)
{
  LwConsolePanel *self = LW_CONSOLE_PANEL (gtk_widget_get_ancestor (entry, LW_TYPE_CONSOLE_PANEL));
  const char *line = gtk_editable_get_text (self->entry);

  if ((modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return FALSE;

  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    recall (self, key == GDK_KEY_Up ? self->recalled - 1 : self->recalled + 1);
  else if (key == GDK_KEY_Tab && *line != '\0')
    lw_console_complete (self->console, line);
  else if (key == GDK_KEY_Escape)
    {
      cancel (self);
      set_line (self, "");
    }
  else
    return FALSE;
  return TRUE;
}

static void
on_completed (LwConsolePanel *self, const char *line)
{
  if (g_str_has_prefix (line, gtk_editable_get_text (self->entry)))
    set_line (self, line);
}

static void
on_changed (LwConsolePanel *self)
{
  gtk_label_set_text (self->prompt, lw_console_get_prompt (self->console));
  gtk_widget_set_sensitive (self->interrupt, lw_console_is_busy (self->console));
}

static gboolean
lw_console_panel_is_busy (LwPanel *panel)
{
  LwConsolePanel *self = LW_CONSOLE_PANEL (panel);

  return self->waiting.length > 0 || lw_console_is_busy (self->console);
}

static void
lw_console_panel_save (LwPanel *panel, JsonObject *state)
{
  GPtrArray *history = LW_CONSOLE_PANEL (panel)->history;
  JsonArray *lines = json_array_new ();

  for (guint i = 0; i < history->len; i++)
    json_array_add_string_element (lines, g_ptr_array_index (history, i));
  json_object_set_array_member (state, "history", lines);
}

static void
lw_console_panel_load (LwPanel *panel, JsonObject *state)
{
  LwConsolePanel *self = LW_CONSOLE_PANEL (panel);
  JsonArray *lines = lw_member_get_array (state, "history");

  g_ptr_array_set_size (self->history, 0);
  self->recalled = 0;
  for (guint i = 0; i < lw_elements_count (lines); i++)
    if (lw_node_get_string (json_array_get_element (lines, i)) != NULL)
      remember (self, json_array_get_string_element (lines, i));
}

static gboolean
lw_console_panel_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (LW_CONSOLE_PANEL (widget)->entry));
}

static GtkWidget *
create_prompt (LwConsolePanel *self)
{
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  self->prompt = g_object_new (GTK_TYPE_LABEL, "width-chars", 5, "xalign", 1.0, NULL);
  self->entry = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, NULL);
  self->interrupt =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Interrupt"), "focus-on-click", FALSE, NULL);
  lw_widget_set_label (self->entry, _ ("Debugger command"));
  gtk_widget_add_css_class (GTK_WIDGET (self->prompt), "code");
  gtk_widget_add_css_class (GTK_WIDGET (self->entry), "code");
  gtk_widget_add_css_class (GTK_WIDGET (row), "panel-toolbar");

  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (on_activate), self);
  g_signal_connect_swapped (self->interrupt, "clicked", G_CALLBACK (cancel), self);
  lw_widget_listen (
      self->entry,
      g_object_new (GTK_TYPE_EVENT_CONTROLLER_KEY, "propagation-phase", GTK_PHASE_CAPTURE, NULL),
      "key-pressed", G_CALLBACK (on_key));

  gtk_box_append (row, GTK_WIDGET (self->prompt));
  gtk_box_append (row, GTK_WIDGET (self->entry));
  gtk_box_append (row, self->interrupt);
  return GTK_WIDGET (row);
}

static void
lw_console_panel_constructed (GObject *object)
{
  LwConsolePanel *self = LW_CONSOLE_PANEL (object);

  G_OBJECT_CLASS (lw_console_panel_parent_class)->constructed (object);

  self->console = lw_console_new (lw_panel_get_inferior (self));
  lw_log_panel_set_log (self, lw_console_get_log (self->console), _ ("Console text"),
                        _ ("Type a command of the debugger, such as “info cuda kernels”."));
  lw_log_panel_keep_lines_whole (self);
  gtk_widget_set_parent (create_prompt (self), GTK_WIDGET (self));
  g_signal_connect_swapped (self->console, "changed", G_CALLBACK (on_changed), self);
  g_signal_connect_swapped (self->console, "completed", G_CALLBACK (on_completed), self);
  on_changed (self);
}

static void
lw_console_panel_dispose (GObject *object)
{
  LwConsolePanel *self = LW_CONSOLE_PANEL (object);

  g_clear_handle_id (&self->feed_source, g_source_remove);
  g_queue_clear_full (&self->waiting, g_free);
  if (self->console != NULL)
    g_signal_handlers_disconnect_by_data (self->console, self);
  g_clear_object (&self->console);
  g_clear_pointer (&self->history, g_ptr_array_unref);
  g_clear_pointer (&self->draft, g_free);

  G_OBJECT_CLASS (lw_console_panel_parent_class)->dispose (object);
}

static void
lw_console_panel_class_init (LwConsolePanelClass *klass)
{
  LwPanelClass *panel_class = LW_PANEL_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = lw_console_panel_constructed;
  G_OBJECT_CLASS (klass)->dispose = lw_console_panel_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = lw_console_panel_grab_focus;
  panel_class->is_busy = lw_console_panel_is_busy;
  panel_class->save = lw_console_panel_save;
  panel_class->load = lw_console_panel_load;
}

static void
lw_console_panel_init (LwConsolePanel *self)
{
  self->history = g_ptr_array_new_with_free_func (g_free);
}
