#include "panels/run/lw-log-panel.h"

#include <glib/gi18n.h>

#include "core/inferior/lw-log-model.h"
#include "panels/base/lw-locatable.h"

typedef struct
{
  char *file;
  int line;
} Link;

typedef struct
{
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkTextMark *end;
  GPtrArray *links; /* one for each line of text */
  gboolean is_after_build;
} LwLogPanelPrivate;

static void locatable_init (LwLocatableInterface *iface);

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (LwLogPanel,
                                  lw_log_panel,
                                  LW_TYPE_PANEL,
                                  G_ADD_PRIVATE (LwLogPanel)
                                      G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

static LwLogPanelPrivate *
get_private (gpointer self)
{
  return lw_log_panel_get_instance_private (LW_LOG_PANEL (self));
}

static void
link_free (gpointer data)
{
  g_free (((Link *) data)->file);
  g_free (data);
}

static void
trim (LwLogPanel *self)
{
  LwLogPanelPrivate *priv = get_private (self);
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_start_iter (priv->buffer, &start);
  gtk_text_buffer_get_iter_at_line (priv->buffer, &end, LW_LOG_MAX_LINES / 10);
  gtk_text_buffer_delete (priv->buffer, &start, &end);
  g_ptr_array_remove_range (priv->links, 0, LW_LOG_MAX_LINES / 10);
}

static void
on_added (LwLogPanel *self, const LwLogEntry *entry)
{
  LwLogPanelPrivate *priv = get_private (self);
  static const char *const tags[] = { [LW_LOG_INFO] = "info",
                                      [LW_LOG_WARNING] = "warning",
                                      [LW_LOG_ERROR] = "error",
                                      [LW_LOG_INPUT] = "input" };
  g_autofree char *text = g_strconcat (entry->text, "\n", NULL);
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (priv->buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name (priv->buffer, &end, text, -1, tags[entry->level],
                                            entry->file != NULL ? "link" : NULL, NULL);
  while ((int) priv->links->len < gtk_text_iter_get_line (&end))
    {
      Link *link = g_new (Link, 1);

      *link = (Link){ g_strdup (entry->file), entry->line };
      g_ptr_array_add (priv->links, link);
    }

  while (priv->links->len > LW_LOG_MAX_LINES)
    trim (self);
  gtk_text_view_scroll_to_mark (priv->view, priv->end, 0, TRUE, 1, 1);
}

/* A run's own build stays current. */
static void
on_begun (LwLogPanel *self, LwLogSection section)
{
  LwLogPanelPrivate *priv = get_private (self);
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_bounds (priv->buffer, &start, &end);
  if (section == LW_LOG_BUILD || !priv->is_after_build)
    gtk_text_buffer_apply_tag_by_name (priv->buffer, "past", &start, &end);
  priv->is_after_build = section == LW_LOG_BUILD;
}

static void
follow_link (LwLogPanel *self, const GtkTextIter *iter)
{
  LwLogPanelPrivate *priv = get_private (self);
  guint line = (guint) gtk_text_iter_get_line (iter);
  const Link *link = line < priv->links->len ? g_ptr_array_index (priv->links, line) : NULL;

  if (link != NULL && link->file != NULL)
    lw_session_reveal (lw_panel_get_session (self), link->file, link->line);
}

static void
on_released (LwLogPanel *self, int n_press, double x, double y)
{
  LwLogPanelPrivate *priv = get_private (self);
  GtkTextIter iter;
  int buffer_x;
  int buffer_y;

  gtk_text_view_window_to_buffer_coords (priv->view, GTK_TEXT_WINDOW_WIDGET, (int) x, (int) y,
                                         &buffer_x, &buffer_y);
  if (!gtk_text_buffer_get_has_selection (priv->buffer) &&
      gtk_text_view_get_iter_at_location (priv->view, &iter, buffer_x, buffer_y))
    follow_link (self, &iter);
}

static gboolean
on_key (LwLogPanel *self, guint key)
{
  LwLogPanelPrivate *priv = get_private (self);
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (priv->buffer, &iter, gtk_text_buffer_get_insert (priv->buffer));
  if (key == GDK_KEY_Return)
    follow_link (self, &iter);
  return key == GDK_KEY_Return;
}

static void
clear (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwLogPanelPrivate *priv = get_private (data);

  gtk_text_buffer_set_text (priv->buffer, "", 0);
  g_ptr_array_set_size (priv->links, 0);
  lw_log_model_clear (lw_panel_get_model (data));
}

static gboolean
locate (LwLocatable *self, const char *name, graphene_rect_t *bounds)
{
  return lw_locate_in_text (GTK_WIDGET (self), get_private (self)->view, name, bounds);
}

static void
locatable_init (LwLocatableInterface *iface)
{
  iface->locate = locate;
}

/* For a subclass's constructed(). @label is the text's accessible name. */
void
lw_log_panel_build (gpointer self, const char *label)
{
  static const GActionEntry actions[] = { { .name = "clear", .activate = clear } };
  LwLogPanelPrivate *priv = get_private (self);
  LwLog *log = lw_log_model_get_log (lw_panel_get_model (self));
  g_autoptr (GMenu) menu = g_menu_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *click = gtk_gesture_click_new ();
  GtkTextIter end;

  g_menu_append (menu, _ ("C_lear All"), "panel.clear");
  priv->view = g_object_new (GTK_TYPE_TEXT_VIEW, "editable", FALSE, "monospace", TRUE, "wrap-mode",
                             GTK_WRAP_WORD_CHAR, "left-margin", 6, "right-margin", 18, "indent",
                             -12, "top-margin", 3, "extra-menu", menu, NULL);
  lw_text_view_copy_as_bytes (priv->view);
  priv->buffer = gtk_text_view_get_buffer (priv->view);
  gtk_text_buffer_set_enable_undo (priv->buffer, FALSE);
  gtk_text_buffer_create_tag (priv->buffer, "info", NULL);
  gtk_text_buffer_create_tag (priv->buffer, "input", "weight", PANGO_WEIGHT_BOLD, NULL);
  gtk_text_buffer_create_tag (priv->buffer, "warning", "foreground", "#c47f0a", NULL);
  gtk_text_buffer_create_tag (priv->buffer, "error", "foreground", "#e5484d", "weight",
                              PANGO_WEIGHT_BOLD, NULL);
  gtk_text_buffer_create_tag (priv->buffer, "link", "underline", PANGO_UNDERLINE_SINGLE,
                              "underline-rgba", &(GdkRGBA){ 0.5F, 0.5F, 0.5F, 0.5F }, NULL);
  gtk_text_buffer_create_tag (priv->buffer, "past", "foreground", "#8b8b8b", "weight",
                              PANGO_WEIGHT_NORMAL, "style", PANGO_STYLE_ITALIC, NULL);
  gtk_text_buffer_get_end_iter (priv->buffer, &end);
  priv->end = gtk_text_buffer_create_mark (priv->buffer, NULL, &end, FALSE);
  lw_widget_set_label (priv->view, label);

  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (priv->view), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (priv->view), keys);
  g_signal_connect_object (log, "added", G_CALLBACK (on_added), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (log, "begun", G_CALLBACK (on_begun), self, G_CONNECT_SWAPPED);

  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  lw_panel_set_content (self, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", priv->view, NULL));
}

/* For a log with tables in it. Warnings and errors still wrap. */
void
lw_log_panel_keep_lines_whole (gpointer self)
{
  GtkTextTagTable *tags = gtk_text_buffer_get_tag_table (get_private (self)->buffer);

  g_object_set (gtk_text_tag_table_lookup (tags, "info"), "wrap-mode", GTK_WRAP_NONE, NULL);
}

static void
lw_log_panel_finalize (GObject *object)
{
  g_ptr_array_unref (get_private (object)->links);

  G_OBJECT_CLASS (lw_log_panel_parent_class)->finalize (object);
}

static void
lw_log_panel_class_init (LwLogPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_log_panel_finalize;
}

static void
lw_log_panel_init (LwLogPanel *self)
{
  get_private (self)->links = g_ptr_array_new_with_free_func (link_free);
}
