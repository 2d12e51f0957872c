#include "panels/source/lw-source-panel.h"

#include <glib/gi18n.h>

#include "panels/base/lw-locatable.h"
#include "panels/source/lw-source-gutter.h"
#include "panels/source/lw-source-style.h"

struct _LwSourcePanel
{
  LwPanel parent_instance;

  char *path;
  GtkSourceFile *file;
  GtkSourceView *view;
  GtkTextBuffer *buffer;
  GtkWidget *overlay;
  LwSourceGutter *gutter;
  GCancellable *loading; /* NULL once loaded */

  int current_line;
  gboolean is_top_frame;
  int wanted_line; /* to scroll to, once there is text and a size */
};

static void locatable_init (LwLocatableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LwSourcePanel,
                               lw_source_panel,
                               LW_TYPE_PANEL,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

const char *
lw_source_panel_get_path (LwSourcePanel *self)
{
  return self->path;
}

GtkSourceView *
lw_source_panel_get_view (LwSourcePanel *self)
{
  return self->view;
}

/* Lays @widget over the text. It has the view's own coordinates, and does not scroll. */
void
lw_source_panel_add_overlay (LwSourcePanel *self, GtkWidget *widget)
{
  gtk_overlay_add_overlay (GTK_OVERLAY (self->overlay), widget);
}

int
lw_source_panel_get_cursor_line (LwSourcePanel *self)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (self->buffer, &iter, gtk_text_buffer_get_insert (self->buffer));
  return gtk_text_iter_get_line (&iter) + 1;
}

/* A line that is on screen stays where it is; any other comes to the middle. */
void
lw_source_panel_go_to_line (LwSourcePanel *self, int line)
{
  GtkTextView *view = GTK_TEXT_VIEW (self->view);
  GdkRectangle visible;
  GtkTextIter iter;
  int height;
  int y;

  self->wanted_line = self->loading != NULL ? line : 0;
  if (self->loading != NULL)
    return;

  gtk_text_buffer_get_iter_at_line (self->buffer, &iter, line - 1);
  gtk_text_buffer_place_cursor (self->buffer, &iter);
  gtk_text_view_get_visible_rect (view, &visible);
  gtk_text_view_get_line_yrange (view, &iter, &y, &height);
  if (height == 0 || y < visible.y || y + 2 * height > visible.y + visible.height)
    gtk_text_view_scroll_to_mark (view, gtk_text_buffer_get_insert (self->buffer), 0, TRUE, 1, 0.5);
}

static void
tag_current_line (LwSourcePanel *self, gboolean add)
{
  GtkTextTag *tag = gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (self->buffer),
                                               self->is_top_frame ? "current" : "caller");
  GtkTextIter start;
  GtkTextIter end;

  if (add && self->current_line > 0 &&
      gtk_text_buffer_get_iter_at_line (self->buffer, &start, self->current_line - 1))
    {
      end = start;
      gtk_text_iter_forward_line (&end);
      gtk_text_buffer_apply_tag (self->buffer, tag, &start, &end);
    }
  else if (!add)
    {
      gtk_text_buffer_get_bounds (self->buffer, &start, &end);
      gtk_text_buffer_remove_tag (self->buffer, tag, &start, &end);
    }
}

/* @line is 0 for none. */
void
lw_source_panel_set_current (LwSourcePanel *self, int line, gboolean is_top_frame)
{
  if (line == self->current_line && (line == 0 || is_top_frame == self->is_top_frame))
    return;

  tag_current_line (self, FALSE);
  self->current_line = line;
  self->is_top_frame = is_top_frame;
  tag_current_line (self, TRUE);
  lw_source_gutter_set_current (self->gutter, line, is_top_frame);
}

static void
on_loaded (GObject *loader, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  LwSourcePanel *self = data;

  gtk_source_file_loader_load_finish (GTK_SOURCE_FILE_LOADER (loader), result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_clear_object (&self->loading);
  lw_panel_set_notice (self, error != NULL ? error->message : NULL);
  tag_current_line (self, TRUE);
  lw_source_panel_go_to_line (self, MAX (self->wanted_line, 1));
}

static void
load (LwSourcePanel *self)
{
  g_autoptr (GtkSourceFileLoader) loader =
      gtk_source_file_loader_new (GTK_SOURCE_BUFFER (self->buffer), self->file);

  self->loading = g_cancellable_new ();
  gtk_source_file_loader_load_async (loader, G_PRIORITY_DEFAULT, self->loading, NULL, NULL, NULL,
                                     on_loaded, self);
}

LwSourcePanel *
lw_source_panel_new (LwSession *session, const char *path)
{
  LwSourcePanel *self = g_object_new (LW_TYPE_SOURCE_PANEL, "session", session, NULL);
  g_autoptr (GFile) location = g_file_new_for_path (path);
  g_autofree char *name = g_filename_display_basename (path);

  self->path = g_strdup (path);
  self->gutter = lw_source_gutter_new (session, path);
  gtk_source_gutter_insert (gtk_source_view_get_gutter (self->view, GTK_TEXT_WINDOW_LEFT),
                            GTK_SOURCE_GUTTER_RENDERER (self->gutter), -100);
  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (self->buffer),
                                  lw_source_language_guess (path));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  -1);
  gtk_source_file_set_location (self->file, location);
  load (self);
  return self;
}

static gboolean
locate (LwLocatable *locatable, const char *name, graphene_rect_t *bounds)
{
  LwSourcePanel *self = LW_SOURCE_PANEL (locatable);
  gboolean in_gutter = g_str_has_prefix (name, "gutter:");
  char *rest;
  int line = (int) g_ascii_strtoll (in_gutter ? name + strlen ("gutter:") : name, &rest, 10);
  GtkTextIter iter;
  GdkRectangle area;
  graphene_point_t corner;

  if (line <= 0 || !gtk_text_buffer_get_iter_at_line (self->buffer, &iter, line - 1))
    return FALSE;
  if (!in_gutter &&
      (*rest != ':' || !gtk_text_iter_forward_search (&iter, rest + 1, GTK_TEXT_SEARCH_TEXT_ONLY,
                                                      &iter, NULL, NULL)))
    return FALSE;

  gtk_text_view_get_iter_location (GTK_TEXT_VIEW (self->view), &iter, &area);
  gtk_text_view_buffer_to_window_coords (GTK_TEXT_VIEW (self->view), GTK_TEXT_WINDOW_WIDGET, area.x,
                                         area.y, &area.x, &area.y);
  if (area.y < 0 || area.y > gtk_widget_get_height (GTK_WIDGET (self->view)) ||
      !gtk_widget_compute_point (
          GTK_WIDGET (self->view), GTK_WIDGET (self),
          &GRAPHENE_POINT_INIT (in_gutter ? 8 : (float) area.x, (float) area.y), &corner))
    return FALSE;

  graphene_rect_init (bounds, corner.x, corner.y, (float) area.width, (float) area.height);
  return TRUE;
}

static void
locatable_init (LwLocatableInterface *iface)
{
  iface->locate = locate;
}

static void
lw_source_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  LwSourcePanel *self = LW_SOURCE_PANEL (panel);

  lw_json_add_string (builder, "path", self->path);
  lw_json_add_int (builder, "line", self->current_line);
  lw_json_add_int (builder, "cursor", lw_source_panel_get_cursor_line (self));
}

static gboolean
lw_source_panel_is_busy (LwPanel *panel)
{
  return LW_SOURCE_PANEL (panel)->loading != NULL;
}

static gboolean
lw_source_panel_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (LW_SOURCE_PANEL (widget)->view));
}

static void
lw_source_panel_dispose (GObject *object)
{
  LwSourcePanel *self = LW_SOURCE_PANEL (object);

  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
  g_clear_object (&self->file);
  g_clear_pointer (&self->path, g_free);

  G_OBJECT_CLASS (lw_source_panel_parent_class)->dispose (object);
}

static void
lw_source_panel_class_init (LwSourcePanelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_source_panel_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = lw_source_panel_grab_focus;
  LW_PANEL_CLASS (klass)->describe = lw_source_panel_describe;
  LW_PANEL_CLASS (klass)->is_busy = lw_source_panel_is_busy;
}

static void
lw_source_panel_init (LwSourcePanel *self)
{
  GMenu *menu =
      gtk_application_get_menu_by_id (GTK_APPLICATION (g_application_get_default ()), "source");

  self->file = gtk_source_file_new ();
  self->view = g_object_new (GTK_SOURCE_TYPE_VIEW, "editable", FALSE, "monospace", TRUE,
                             "show-line-numbers", TRUE, "left-margin", 6, "pixels-above-lines", 2,
                             "pixels-below-lines", 1, "extra-menu", menu, NULL);
  self->buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view));
  gtk_text_buffer_create_tag (self->buffer, "current", "paragraph-background",
                              "rgba(242,184,40,0.24)", NULL);
  gtk_text_buffer_create_tag (self->buffer, "caller", "paragraph-background",
                              "rgba(63,181,107,0.2)", NULL);
  lw_source_buffer_follow_style (GTK_SOURCE_BUFFER (self->buffer));

  self->overlay =
      g_object_new (GTK_TYPE_OVERLAY, "child",
                    g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL), NULL);
  lw_panel_set_content (self, self->overlay);
}
