#include "panels/run/lw-terminal-panel.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "panels/base/lw-table.h"
#include "panels/run/lw-terminal.h"

#define SCROLLBACK_LINES 10000
/* VTE processes its input on a timer. */
#define DIGEST_USEC 120000

struct _LwTerminalPanel
{
  LwPanel parent_instance;

  VteTerminal *terminal;
  gint64 last_activity;
};

G_DEFINE_FINAL_TYPE (LwTerminalPanel, lw_terminal_panel, LW_TYPE_PANEL)

static void
note_activity (LwTerminalPanel *self)
{
  self->last_activity = g_get_monotonic_time ();
}

static void
on_cursor_moved (LwTerminalPanel *self)
{
  note_activity (self);
  lw_panel_set_notice (self, NULL);
}

static void
on_begun (LwTerminalPanel *self, LwLogSection section)
{
  if (section == LW_LOG_RUN)
    lw_terminal_renew (LW_TERMINAL (self->terminal));
}

static gboolean
lw_terminal_panel_is_busy (LwPanel *panel)
{
  LwTerminalPanel *self = LW_TERMINAL_PANEL (panel);

  if (lw_session_get_state (lw_panel_get_session (self)) == LW_STATE_RUNNING)
    return FALSE;
  if (lw_terminal_has_unread (LW_TERMINAL (self->terminal)))
    note_activity (self);
  return g_get_monotonic_time () - self->last_activity < DIGEST_USEC;
}

static void
lw_terminal_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  char *text;

  vte_terminal_write_contents_sync (LW_TERMINAL_PANEL (panel)->terminal, stream, VTE_WRITE_DEFAULT,
                                    NULL, NULL);
  g_output_stream_write (stream, "", 1, NULL, NULL);
  text = g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream));
  for (gsize length = strlen (text);
       length > 0 && text[length - 1] == '\n' && (length == 1 || text[length - 2] == '\n');
       length--)
    text[length - 1] = '\0';
  lw_json_add_string (builder, "text", text);
}

static void
follow_style (LwTerminalPanel *self)
{
  gboolean dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  GdkRGBA light = { 1, 1, 1, 1 };
  GdkRGBA shade = { 0.118F, 0.118F, 0.118F, 1 };

  vte_terminal_set_colors (self->terminal, dark ? &light : &shade, dark ? &shade : &light, NULL, 0);
}

static void
offer_device (LwTerminalPanel *self)
{
  const char *path = lw_terminal_get_device (LW_TERMINAL (self->terminal));

  if (path == NULL)
    {
      lw_panel_set_notice (
          self, _ ("The system has no free pseudo-terminal, so the program’s output is lost."));
      return;
    }

  lw_session_set_terminal (lw_panel_get_session (self), path);
  lw_panel_set_notice (
      self, _ ("The program’s output appears here. What you type is sent to its input."));
}

static void
copy (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  vte_terminal_copy_clipboard_format (LW_TERMINAL_PANEL (self)->terminal, VTE_FORMAT_TEXT);
}

static void
paste (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  vte_terminal_paste_clipboard (LW_TERMINAL_PANEL (self)->terminal);
}

static void
clear (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  vte_terminal_reset (LW_TERMINAL_PANEL (self)->terminal, TRUE, TRUE);
}

static void
on_right_click (GtkWidget *self, int n_press, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  g_menu_append (menu, _ ("_Copy"), "panel.copy");
  g_menu_append (menu, _ ("_Paste"), "panel.paste");
  g_menu_append (menu, _ ("C_lear All"), "panel.clear");
  lw_context_menu_show (self, G_MENU_MODEL (menu), x, y);
}

static void
lw_terminal_panel_constructed (GObject *object)
{
  static const GActionEntry actions[] = { { .name = "copy", .activate = copy },
                                          { .name = "paste", .activate = paste },
                                          { .name = "clear", .activate = clear } };
  LwTerminalPanel *self = LW_TERMINAL_PANEL (object);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string ("Monospace 9");
  GtkGesture *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY,
                                    "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  G_OBJECT_CLASS (lw_terminal_panel_parent_class)->constructed (object);

  self->terminal = g_object_new (LW_TYPE_TERMINAL, "scrollback-lines", SCROLLBACK_LINES,
                                 "font-desc", font, "cursor-blink-mode", VTE_CURSOR_BLINK_OFF,
                                 "audible-bell", FALSE, "margin-start", 6, NULL);
  lw_widget_set_label (self->terminal, _ ("Program terminal"));
  follow_style (self);
  offer_device (self);

  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (follow_style), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (lw_panel_get_session (self), "changed", G_CALLBACK (note_activity), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (lw_session_get_log (lw_panel_get_session (self)), "begun",
                           G_CALLBACK (on_begun), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->terminal, "cursor-moved", G_CALLBACK (on_cursor_moved), self);
  g_signal_connect_swapped (self->terminal, "contents-changed", G_CALLBACK (note_activity), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_right_click), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));

  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  lw_panel_add_shortcut (self, "<Control><Shift>c", "panel.copy");
  lw_panel_add_shortcut (self, "<Control><Shift>v", "panel.paste");
  lw_panel_set_content (self, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->terminal,
                                            "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
}

static void
lw_terminal_panel_class_init (LwTerminalPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_terminal_panel_constructed;
  LW_PANEL_CLASS (klass)->describe = lw_terminal_panel_describe;
  LW_PANEL_CLASS (klass)->is_busy = lw_terminal_panel_is_busy;
}

static void
lw_terminal_panel_init (LwTerminalPanel *self)
{
}
