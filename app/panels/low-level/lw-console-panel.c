#include "panels/low-level/lw-console-panel.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/low-level/lw-console.h"

struct _LwConsolePanel
{
  LwLogPanel parent_instance;

  LwConsole *console;
  GtkLabel *prompt;
  GtkEditable *entry;
  GtkWidget *interrupt;

  guint age; /* of the line of the history that is in the entry */
  char *draft;
};

G_DEFINE_FINAL_TYPE (LwConsolePanel, lw_console_panel, LW_TYPE_LOG_PANEL)

static void
set_line (LwConsolePanel *self, const char *line)
{
  gtk_editable_set_text (self->entry, line);
  gtk_editable_set_position (self->entry, -1);
}

static void
on_activate (LwConsolePanel *self)
{
  self->age = 0;
  lw_console_enter (self->console, gtk_editable_get_text (self->entry));
  set_line (self, "");
}

/* @age counts back through the history, and 0 is the line that was being typed. */
static void
recall (LwConsolePanel *self, guint age)
{
  const GPtrArray *history = lw_console_get_history (self->console);

  if (age > history->len)
    return;
  if (self->age == 0)
    lw_text_set (&self->draft, gtk_editable_get_text (self->entry));
  self->age = age;
  set_line (self, age > 0 ? g_ptr_array_index (history, history->len - age) : self->draft);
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
    recall (self, key == GDK_KEY_Up ? self->age + 1 : self->age - 1);
  else if (key == GDK_KEY_Tab && *line != '\0')
    lw_console_complete (self->console, line);
  else if (key == GDK_KEY_Escape)
    {
      lw_console_cancel (self->console);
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
  g_signal_connect_swapped (self->interrupt, "clicked", G_CALLBACK (lw_console_cancel),
                            self->console);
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

  self->console = lw_panel_get_model (self);
  lw_log_panel_build (self, _ ("Console text"));
  lw_log_panel_keep_lines_whole (self);
  gtk_widget_set_parent (create_prompt (self), GTK_WIDGET (self));
  g_signal_connect_object (self->console, "changed", G_CALLBACK (on_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->console, "completed", G_CALLBACK (on_completed), self,
                           G_CONNECT_SWAPPED);
  on_changed (self);
}

static void
lw_console_panel_finalize (GObject *object)
{
  g_free (LW_CONSOLE_PANEL (object)->draft);

  G_OBJECT_CLASS (lw_console_panel_parent_class)->finalize (object);
}

static void
lw_console_panel_class_init (LwConsolePanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_console_panel_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_console_panel_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = lw_console_panel_grab_focus;
}

static void
lw_console_panel_init (LwConsolePanel *self)
{
}
