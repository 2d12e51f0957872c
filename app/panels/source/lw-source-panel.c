#include "panels/source/lw-source-panel.h"

#include <glib/gi18n.h>

#include "core/session/lw-staleness.h"
#include "panels/base/lw-locatable.h"
#include "panels/base/lw-text-jump.h"
#include "panels/source/lw-source-banner.h"
#include "panels/source/lw-source-comment.h"
#include "panels/source/lw-source-errors.h"
#include "panels/source/lw-source-gutter.h"
#include "panels/source/lw-source-indent.h"
#include "panels/source/lw-source-input.h"
#include "panels/source/lw-source-menu.h"

struct _LwSourcePanel
{
  LwPanel parent_instance;

  LwDocument *document;
  GtkTextBuffer *buffer; /* the same */
  GtkSourceView *view;
  GtkWidget *overlay;
  GtkWidget *top;
  LwBanner *banner;
  LwFindBar *find_bar; /* made on first use */
  LwSourceGutter *gutter;
  LwSourceErrors *errors;

  int current_line; /* as the program counts */
  LwArrow arrow;
  int fault_line;       /* in the text; 0 for none */
  gboolean is_executed; /* a frame of this run has been in the file */
  LwStaleness staleness;
  LwSpot *wanted; /* to go to, once there is text */
};

static void locatable_init (LwLocatableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LwSourcePanel,
                               lw_source_panel,
                               LW_TYPE_PANEL,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

const char *
lw_source_panel_get_path (LwSourcePanel *self)
{
  return lw_document_get_path (self->document);
}

LwDocument *
lw_source_panel_get_document (LwSourcePanel *self)
{
  return self->document;
}

GtkSourceView *
lw_source_panel_get_view (LwSourcePanel *self)
{
  return self->view;
}

LwFindBar *
lw_source_panel_get_find_bar (LwSourcePanel *self)
{
  if (self->find_bar == NULL)
    {
      self->find_bar = lw_find_bar_new (self->view);
      gtk_widget_add_css_class (GTK_WIDGET (self->find_bar), "panel-toolbar");
      gtk_box_append (GTK_BOX (self->top), GTK_WIDGET (self->find_bar));
    }
  return self->find_bar;
}

/* Lays @widget over the text. It has the view's own coordinates, and does not scroll. */
void
lw_source_panel_add_overlay (LwSourcePanel *self, GtkWidget *widget)
{
  gtk_overlay_add_overlay (GTK_OVERLAY (self->overlay), widget);
}

/* Where a line that the debugger names is now, after the user's edits. */
int
lw_source_panel_get_text_line (LwSourcePanel *self, int program_line)
{
  return lw_source_map_to_text_line (lw_session_get_source_map (lw_panel_get_session (self)),
                                     lw_source_panel_get_path (self), program_line);
}

static GtkTextIter
get_cursor (LwSourcePanel *self)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (self->buffer, &iter, gtk_text_buffer_get_insert (self->buffer));
  return iter;
}

int
lw_source_panel_get_cursor_line (LwSourcePanel *self)
{
  GtkTextIter iter = get_cursor (self);

  return self->wanted != NULL ? self->wanted->line : gtk_text_iter_get_line (&iter) + 1;
}

LwSpot *
lw_source_panel_dup_cursor (LwSourcePanel *self)
{
  GtkTextIter iter = get_cursor (self);
  g_autoptr (GRefString) text = NULL;

  if (self->wanted != NULL)
    return g_object_ref (self->wanted);
  text = lw_document_dup_shared_text (self->document);
  return lw_spot_new (lw_source_panel_get_path (self), text, gtk_text_iter_get_line (&iter) + 1,
                      gtk_text_iter_get_line_index (&iter));
}

/* A line that is on screen stays where it is; any other comes to the middle. */
static void
select_and_show (LwSourcePanel *self, int line, int column, int length)
{
  GtkTextView *view = GTK_TEXT_VIEW (self->view);
  GdkRectangle visible;
  GtkTextIter start;
  GtkTextIter end;
  int height;
  int y;

  gtk_text_buffer_get_iter_at_line (self->buffer, &start, line - 1);
  end = start;
  gtk_text_iter_set_line_index (&start, column);
  gtk_text_iter_set_line_index (&end, column + length);
  gtk_text_buffer_select_range (self->buffer, &start, &end);
  gtk_text_view_get_visible_rect (view, &visible);
  gtk_text_view_get_line_yrange (view, &start, &y, &height);
  if (height == 0 || y < visible.y || y + 2 * height > visible.y + visible.height)
    lw_text_jump_to_cursor (view);
  else if (column > 0)
    gtk_text_view_scroll_mark_onscreen (view, gtk_text_buffer_get_insert (self->buffer));
}

/* Selects what was found there, wherever edits have moved it. */
void
lw_source_panel_go_to_spot (LwSourcePanel *self, LwSpot *spot)
{
  g_autoptr (GRefString) text = NULL;
  g_autoptr (LwSpot) here = g_object_ref (spot);

  g_clear_object (&self->wanted);
  if (lw_document_is_loading (self->document))
    {
      self->wanted = g_steal_pointer (&here);
      return;
    }
  if (here->text != NULL || here->column > 0)
    {
      g_autoptr (LwSpot) before = here;

      text = lw_document_dup_shared_text (self->document);
      here = lw_spot_follow (before, text);
    }
  select_and_show (self, here->line, here->column, here->length);
}

void
lw_source_panel_go_to_line (LwSourcePanel *self, int line)
{
  g_autoptr (LwSpot) spot = lw_spot_new (lw_source_panel_get_path (self), NULL, line, 0);

  lw_source_panel_go_to_spot (self, spot);
}

/* Call it once. */
void
lw_source_panel_show_errors (LwSourcePanel *self, LwBuildErrors *errors)
{
  self->errors = lw_source_errors_new (errors, self->document, self->gutter);
  gtk_widget_insert_before (GTK_WIDGET (self->errors), GTK_WIDGET (self), NULL);
}

/* @line is 0 for nowhere. */
static void
move_tag (LwSourcePanel *self, const char *tag, int line)
{
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_remove_tag_by_name (self->buffer, tag, &start, &end);
  if (line > 0 && gtk_text_buffer_get_iter_at_line (self->buffer, &start, line - 1))
    {
      /* With the line break in the tag, GTK 4.8 carries its background to the next line that it
       * lays out, wherever that is. */
      end = start;
      if (gtk_text_iter_ends_line (&end))
        gtk_text_iter_forward_line (&end);
      else
        gtk_text_iter_forward_to_line_end (&end);
      gtk_text_buffer_apply_tag_by_name (self->buffer, tag, &start, &end);
    }
}

static void
mark_current_line (LwSourcePanel *self)
{
  int line = lw_source_panel_get_text_line (self, self->current_line);

  move_tag (self, "current", self->arrow == LW_ARROW_NEXT ? line : 0);
  move_tag (self, "caller", self->arrow == LW_ARROW_CALLER ? line : 0);
  move_tag (self, "past", self->arrow == LW_ARROW_PAST ? line : 0);
  lw_source_gutter_set_current (self->gutter, line, self->arrow);
}

/* The line of a GPU exception stays marked wherever the focus goes. */
static void
mark_fault_line (LwSourcePanel *self)
{
  LwSession *session = lw_panel_get_session (self);
  const LwFault *fault =
      lw_faults_get_fault (lw_inferior_get_faults (lw_session_get_inferior (session)));
  gboolean is_here = fault != NULL && fault->file != NULL &&
                     lw_history_get_past (lw_session_get_inferior (session)) == NULL &&
                     lw_source_map_matches (lw_session_get_source_map (session), fault->file,
                                            lw_source_panel_get_path (self));

  if (!is_here && self->fault_line == 0)
    return;
  self->fault_line = is_here ? lw_source_panel_get_text_line (self, fault->line) : 0;
  move_tag (self, "fault", self->fault_line);
  lw_source_gutter_set_fault (self->gutter, self->fault_line);
}

/* A tag does not take in what is typed at its start. */
static void
on_edited (LwSourcePanel *self)
{
  if (self->current_line > 0)
    mark_current_line (self);
  mark_fault_line (self);
}

/* While the program runs there is no telling, and the banner stays as it is. */
static void
update_banner (LwSourcePanel *self)
{
  LwSession *session = lw_panel_get_session (self);

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  if (lw_session_get_state (session) != LW_STATE_RUNNING)
    self->staleness =
        lw_source_get_staleness (session, lw_source_panel_get_path (self), self->is_executed);
  lw_source_banner_update (self->banner, self->document, session, self->staleness);
}

/* For when the file or the program may have changed. */
void
lw_source_panel_check_file (LwSourcePanel *self)
{
  lw_document_check_file (self->document);
  update_banner (self);
}

static void
on_session_changed (LwSourcePanel *self)
{
  if (lw_inferior_get_backend (lw_panel_get_inferior (self)) == NULL)
    self->is_executed = FALSE;
  update_banner (self);
}

/* @line is the program's, or 0 for none. */
void
lw_source_panel_set_current (LwSourcePanel *self, int line, LwArrow arrow)
{
  if (line == 0 && self->current_line == 0)
    return;

  self->current_line = line;
  self->arrow = arrow;
  mark_current_line (self);
  if (line > 0 && !self->is_executed)
    {
      self->is_executed = TRUE;
      update_banner (self);
    }
}

static void
on_status_changed (LwSourcePanel *self)
{
  gtk_text_view_set_editable (GTK_TEXT_VIEW (self->view), lw_document_is_editable (self->document));
  update_banner (self);
  if (lw_document_is_loading (self->document))
    return;

  lw_source_indent_adopt (self->view);
  mark_fault_line (self);
  if (self->wanted != NULL)
    lw_source_panel_go_to_spot (self, self->wanted);
}

static gboolean
on_key_pressed (LwSourcePanel *self, guint key)
{
  if (key != GDK_KEY_Escape || self->find_bar == NULL ||
      lw_find_bar_get_summary (self->find_bar) == NULL)
    return GDK_EVENT_PROPAGATE;
  lw_find_bar_close (self->find_bar);
  return GDK_EVENT_STOP;
}

static void
toggle_comment (GtkWidget *widget, const char *name, GVariant *parameter)
{
  lw_source_toggle_comment (LW_SOURCE_PANEL (widget)->view);
}

static void
build_view (LwSourcePanel *self)
{
  self->view =
      g_object_new (GTK_SOURCE_TYPE_VIEW, "buffer", self->buffer, "editable", FALSE, "monospace",
                    TRUE, "show-line-numbers", TRUE, "left-margin", 6, "pixels-above-lines", 2,
                    "pixels-below-lines", 1, "smart-backspace", TRUE, "smart-home-end",
                    GTK_SOURCE_SMART_HOME_END_BEFORE, "input-hints", GTK_INPUT_HINT_NO_EMOJI, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  lw_document_get_name (self->document), -1);
  lw_source_indent_attach (self->view);
  lw_text_view_copy_as_bytes (GTK_TEXT_VIEW (self->view));
  lw_source_menu_attach (self->view);
  lw_source_input_attach (self->view);
  gtk_widget_add_css_class (GTK_WIDGET (self->view), "source-file");
  g_settings_bind (lw_session_get_settings (lw_panel_get_session (self)), "tab-width", self->view,
                   "tab-width", G_SETTINGS_BIND_GET);
  gtk_text_buffer_create_tag (self->buffer, "current", "paragraph-background",
                              "rgba(242,184,40,0.24)", NULL);
  gtk_text_buffer_create_tag (self->buffer, "caller", "paragraph-background",
                              "rgba(63,181,107,0.2)", NULL);
  gtk_text_buffer_create_tag (self->buffer, "past", "paragraph-background", "rgba(122,92,196,0.3)",
                              NULL);
  gtk_text_buffer_create_tag (self->buffer, "fault", "paragraph-background", "rgba(229,72,77,0.22)",
                              NULL);

  self->gutter =
      lw_source_gutter_new (lw_panel_get_session (self), lw_source_panel_get_path (self));
  gtk_source_gutter_insert (gtk_source_view_get_gutter (self->view, GTK_TEXT_WINDOW_LEFT),
                            GTK_SOURCE_GUTTER_RENDERER (self->gutter), -100);
  self->overlay =
      g_object_new (GTK_TYPE_OVERLAY, "child",
                    g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL), NULL);
  lw_panel_set_content (self, self->overlay);
}

/* Takes @document. */
LwSourcePanel *
lw_source_panel_new (LwSession *session, LwDocument *document)
{
  LwSourcePanel *self = g_object_new (LW_TYPE_SOURCE_PANEL, "session", session, NULL);

  self->document = document;
  self->buffer = GTK_TEXT_BUFFER (document);
  build_view (self);
  lw_source_banner_add_actions (self->banner, document);

  g_signal_connect_swapped (document, "status-changed", G_CALLBACK (on_status_changed), self);
  g_signal_connect_swapped (document, "lines-moved", G_CALLBACK (on_edited), self);
  g_signal_connect_swapped (document, "end-user-action", G_CALLBACK (on_edited), self);
  g_signal_connect_object (session, "faults-changed", G_CALLBACK (mark_fault_line), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "changed-for-long", G_CALLBACK (on_session_changed), self,
                           G_CONNECT_SWAPPED);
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
  static const char *const line_ends[] = { "lf", "crlf", "cr", "mixed" };
  LwSourcePanel *self = LW_SOURCE_PANEL (panel);
  const LwTextFormat *format = lw_document_get_format (self->document);
  GtkSourceLanguage *language = gtk_source_buffer_get_language (GTK_SOURCE_BUFFER (self->buffer));
  int cursor = lw_source_panel_get_cursor_line (self);
  g_autofree char *text = NULL;
  GtkTextIter start;
  GtkTextIter end;
  GtkTextIter insert = get_cursor (self);

  gtk_text_buffer_get_iter_at_line (self->buffer, &start, cursor - 1);
  gtk_text_buffer_get_iter_at_line_offset (self->buffer, &end, cursor - 1, G_MAXINT);
  text = gtk_text_iter_get_text (&start, &end);

  lw_json_add_string (builder, "file", lw_document_get_name (self->document));
  lw_json_add_string (builder, "path", lw_source_panel_get_path (self));
  lw_json_add_int (builder, "line", lw_source_panel_get_text_line (self, self->current_line));
  lw_json_add_int (builder, "fault", self->fault_line);
  lw_json_add_int (builder, "cursor", cursor);
  lw_json_add_int (builder, "column", gtk_text_iter_get_line_offset (&insert) + 1);
  lw_json_add_string (builder, "text", text);
  lw_json_add_int (builder, "lines", gtk_text_buffer_get_line_count (self->buffer));
  lw_json_add_boolean (builder, "modified", lw_document_is_unsaved (self->document));
  lw_json_add_string (builder, "encoding", format->encoding);
  lw_json_add_string (builder, "line-ends", line_ends[format->line_ends]);
  lw_json_add_string (builder, "language",
                      language != NULL ? gtk_source_language_get_id (language) : NULL);
  lw_json_add_string (builder, "banner", lw_banner_get_message (self->banner));
  lw_json_add_string (builder, "matches",
                      self->find_bar != NULL ? lw_find_bar_get_summary (self->find_bar) : NULL);
  lw_source_errors_describe (self->errors, builder);
}

static gboolean
lw_source_panel_is_busy (LwPanel *panel)
{
  LwSourcePanel *self = LW_SOURCE_PANEL (panel);

  return lw_document_is_loading (self->document) || lw_document_is_saving (self->document) ||
         (self->find_bar != NULL && lw_find_bar_is_busy (self->find_bar));
}

static gboolean
lw_source_panel_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (LW_SOURCE_PANEL (widget)->view));
}

static void
lw_source_panel_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (lw_source_panel_parent_class)->map (widget);
  lw_source_panel_check_file (LW_SOURCE_PANEL (widget));
}

static void
lw_source_panel_dispose (GObject *object)
{
  LwSourcePanel *self = LW_SOURCE_PANEL (object);

  g_signal_handlers_disconnect_by_data (self->document, self);
  lw_document_close (self->document);

  /* GtkSourceView 5.6 never frees a view that has a gutter. Let it hold nothing of ours. */
  if (self->gutter != NULL)
    {
      gtk_source_gutter_remove (gtk_source_view_get_gutter (self->view, GTK_TEXT_WINDOW_LEFT),
                                GTK_SOURCE_GUTTER_RENDERER (g_steal_pointer (&self->gutter)));
      g_settings_unbind (self->view, "tab-width");
      gtk_text_view_set_buffer (GTK_TEXT_VIEW (self->view), NULL);
    }

  G_OBJECT_CLASS (lw_source_panel_parent_class)->dispose (object);
}

static void
lw_source_panel_finalize (GObject *object)
{
  g_object_unref (LW_SOURCE_PANEL (object)->document);
  g_clear_object (&LW_SOURCE_PANEL (object)->wanted);

  G_OBJECT_CLASS (lw_source_panel_parent_class)->finalize (object);
}

static void
lw_source_panel_class_init (LwSourcePanelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_source_panel_dispose;
  G_OBJECT_CLASS (klass)->finalize = lw_source_panel_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = lw_source_panel_grab_focus;
  GTK_WIDGET_CLASS (klass)->map = lw_source_panel_map;
  LW_PANEL_CLASS (klass)->describe = lw_source_panel_describe;
  LW_PANEL_CLASS (klass)->is_busy = lw_source_panel_is_busy;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "source.toggle-comment", NULL,
                                   toggle_comment);
}

static void
lw_source_panel_init (LwSourcePanel *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->banner = lw_banner_new ();
  self->top = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_box_append (GTK_BOX (self->top), GTK_WIDGET (self->banner));
  gtk_widget_insert_after (self->top, GTK_WIDGET (self), NULL);

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}
