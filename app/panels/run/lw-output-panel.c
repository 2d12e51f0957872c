#include "panels/run/lw-output-panel.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "panels/base/lw-locatable.h"

#define MAX_LINES 10000

typedef struct
{
  char *file;
  int line;
} Link;

struct _LwOutputPanel
{
  LwPanel parent_instance;

  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkTextMark *end;
  GPtrArray *links; /* one for each line of text */
};

static void locatable_init (LwLocatableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LwOutputPanel,
                               lw_output_panel,
                               LW_TYPE_PANEL,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

static void
link_free (gpointer data)
{
  g_free (((Link *) data)->file);
  g_free (data);
}

static void
trim (LwOutputPanel *self)
{
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_start_iter (self->buffer, &start);
  gtk_text_buffer_get_iter_at_line (self->buffer, &end, MAX_LINES / 10);
  gtk_text_buffer_delete (self->buffer, &start, &end);
  g_ptr_array_remove_range (self->links, 0, MAX_LINES / 10);
}

static void
on_added (LwOutputPanel *self, const LwLogEntry *entry)
{
  static const char *const tags[] = {
    [LW_LOG_INFO] = "info", [LW_LOG_WARNING] = "warning", [LW_LOG_ERROR] = "error"
  };
  g_autofree char *text = g_strconcat (entry->text, "\n", NULL);
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (self->buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name (self->buffer, &end, text, -1, tags[entry->level],
                                            entry->file != NULL ? "link" : NULL, NULL);
  while ((int) self->links->len < gtk_text_iter_get_line (&end))
    {
      Link *link = g_new (Link, 1);

      *link = (Link){ g_strdup (entry->file), entry->line };
      g_ptr_array_add (self->links, link);
    }

  while (self->links->len > MAX_LINES)
    trim (self);
  gtk_text_view_scroll_mark_onscreen (self->view, self->end);
  lw_panel_set_notice (self, NULL);
}

static void
follow_link (LwOutputPanel *self, const GtkTextIter *iter)
{
  guint line = (guint) gtk_text_iter_get_line (iter);
  const Link *link = line < self->links->len ? g_ptr_array_index (self->links, line) : NULL;

  if (link != NULL && link->file != NULL)
    lw_session_reveal (lw_panel_get_session (self), link->file, link->line);
}

static void
on_released (LwOutputPanel *self, int n_press, double x, double y)
{
  GtkTextIter iter;
  int buffer_x;
  int buffer_y;

  gtk_text_view_window_to_buffer_coords (self->view, GTK_TEXT_WINDOW_WIDGET, (int) x, (int) y,
                                         &buffer_x, &buffer_y);
  if (!gtk_text_buffer_get_has_selection (self->buffer) &&
      gtk_text_view_get_iter_at_location (self->view, &iter, buffer_x, buffer_y))
    follow_link (self, &iter);
}

static gboolean
on_key (LwOutputPanel *self, guint key)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (self->buffer, &iter, gtk_text_buffer_get_insert (self->buffer));
  if (key == GDK_KEY_Return)
    follow_link (self, &iter);
  return key == GDK_KEY_Return;
}

static void
clear (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwOutputPanel *self = data;

  gtk_text_buffer_set_text (self->buffer, "", 0);
  g_ptr_array_set_size (self->links, 0);
  lw_panel_set_notice (
      self, _ ("Messages from the debugger appear here. The program’s own output is in Terminal."));
}

/* Finds the last place with that text. */
static gboolean
locate (LwLocatable *locatable, const char *name, graphene_rect_t *bounds)
{
  LwOutputPanel *self = LW_OUTPUT_PANEL (locatable);
  GtkTextIter iter;
  GdkRectangle area;

  gtk_text_buffer_get_end_iter (self->buffer, &iter);
  if (!gtk_text_iter_backward_search (&iter, name, GTK_TEXT_SEARCH_TEXT_ONLY, &iter, NULL, NULL))
    return FALSE;

  gtk_text_view_get_iter_location (self->view, &iter, &area);
  gtk_text_view_buffer_to_window_coords (self->view, GTK_TEXT_WINDOW_WIDGET, area.x, area.y,
                                         &area.x, &area.y);
  graphene_rect_init (bounds, (float) area.x, (float) area.y, (float) area.width,
                      (float) area.height);
  return TRUE;
}

static void
locatable_init (LwLocatableInterface *iface)
{
  iface->locate = locate;
}

static void
lw_output_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  g_autofree char *text = NULL;

  g_object_get (LW_OUTPUT_PANEL (panel)->buffer, "text", &text, NULL);
  lw_json_add_string (builder, "text", text);
}

static void
lw_output_panel_constructed (GObject *object)
{
  static const GActionEntry actions[] = { { .name = "clear", .activate = clear } };
  LwOutputPanel *self = LW_OUTPUT_PANEL (object);
  g_autoptr (GMenu) menu = g_menu_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *click = gtk_gesture_click_new ();
  GtkTextIter end;

  G_OBJECT_CLASS (lw_output_panel_parent_class)->constructed (object);

  g_menu_append (menu, _ ("C_lear All"), "panel.clear");
  self->view = g_object_new (GTK_TYPE_TEXT_VIEW, "editable", FALSE, "monospace", TRUE, "wrap-mode",
                             GTK_WRAP_WORD_CHAR, "left-margin", 6, "indent", -12, "top-margin", 3,
                             "extra-menu", menu, NULL);
  self->buffer = gtk_text_view_get_buffer (self->view);
  gtk_text_buffer_set_enable_undo (self->buffer, FALSE);
  gtk_text_buffer_create_tag (self->buffer, "info", NULL);
  gtk_text_buffer_create_tag (self->buffer, "warning", "foreground", "#c47f0a", NULL);
  gtk_text_buffer_create_tag (self->buffer, "error", "foreground", "#e5484d", "weight",
                              PANGO_WEIGHT_BOLD, NULL);
  gtk_text_buffer_create_tag (self->buffer, "link", "underline", PANGO_UNDERLINE_SINGLE,
                              "underline-rgba", &(GdkRGBA){ 0.5F, 0.5F, 0.5F, 0.5F }, NULL);
  gtk_text_buffer_get_end_iter (self->buffer, &end);
  self->end = gtk_text_buffer_create_mark (self->buffer, NULL, &end, FALSE);
  lw_widget_set_label (self->view, _ ("Output text"));

  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self->view), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (self->view), keys);
  g_signal_connect_object (lw_session_get_log (lw_panel_get_session (self)), "added",
                           G_CALLBACK (on_added), self, G_CONNECT_SWAPPED);

  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  lw_panel_set_content (self, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL));
  clear (NULL, NULL, self);
}

static void
lw_output_panel_finalize (GObject *object)
{
  g_ptr_array_unref (LW_OUTPUT_PANEL (object)->links);

  G_OBJECT_CLASS (lw_output_panel_parent_class)->finalize (object);
}

static void
lw_output_panel_class_init (LwOutputPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_output_panel_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_output_panel_finalize;
  LW_PANEL_CLASS (klass)->describe = lw_output_panel_describe;
}

static void
lw_output_panel_init (LwOutputPanel *self)
{
  self->links = g_ptr_array_new_with_free_func (link_free);
}
