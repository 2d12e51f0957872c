#include "panels/variables/lw-value-tip.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/values/lw-declarations.h"
#include "core/values/lw-watches.h"
#include "panels/variables/lw-variable-view.h"

/* How long the pointer rests before a tip comes, and how long it has to get into the tip. */
#define REST_MSEC 300

/* It lies over the text. In a popover, the motion that GTK makes up after a layout would go to the
 * view below, and take the next click with it. */
struct _LwValueTip
{
  GtkBox parent_instance;

  GtkTextView *view;
  GtkWidget *allocation; /* of a pointer */
  char *path;
  LwWatches *watches;
  guint rest_source;
  graphene_point_t pointer; /* in the view; negative once it has left */
  GdkRectangle area;        /* of the expression, in the view */
  LwView *shown;            /* while there is an expression; the model is held meanwhile */
};

G_DEFINE_FINAL_TYPE (LwValueTip, lw_value_tip, GTK_TYPE_BOX)

/* The selection if @iter is in it, or else the name there, with what that is a member of. */
static gboolean
find_expression (const GtkTextIter *iter, GtkTextIter *start, GtkTextIter *end)
{
  GtkTextBuffer *buffer = gtk_text_iter_get_buffer (iter);
  g_autofree char *line = NULL;
  gsize from;
  gsize to;

  if (gtk_text_buffer_get_selection_bounds (buffer, start, end) &&
      gtk_text_iter_compare (start, iter) <= 0 && gtk_text_iter_compare (iter, end) <= 0)
    return gtk_text_iter_get_offset (end) - gtk_text_iter_get_offset (start) <=
           LW_EXPRESSION_MAX_LENGTH;

  *start = *end = *iter;
  gtk_text_iter_set_line_offset (start, 0);
  if (!gtk_text_iter_ends_line (end))
    gtk_text_iter_forward_to_line_end (end);
  line = gtk_text_iter_get_slice (start, end);
  if (!lw_expression_find (line, (gsize) gtk_text_iter_get_line_index (iter), &from, &to))
    return FALSE;

  *end = *start;
  gtk_text_iter_set_line_index (start, (int) from);
  gtk_text_iter_set_line_index (end, (int) to);
  return TRUE;
}

/* The selection, or the variable that the cursor touches. NULL if there is neither. */
char *
lw_source_dup_expression (GtkSourceView *view)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (view));
  GtkTextIter cursor;
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  if (!find_expression (&cursor, &start, &end) &&
      (gtk_text_iter_starts_line (&cursor) || !gtk_text_iter_backward_char (&cursor) ||
       !find_expression (&cursor, &start, &end)))
    return NULL;
  return g_strstrip (g_strdelimit (gtk_text_iter_get_text (&start, &end), "\r\n\t", ' '));
}

static void
dismiss (LwValueTip *self)
{
  g_clear_handle_id (&self->rest_source, g_source_remove);
  if (self->shown == NULL)
    return;

  g_clear_pointer (&self->shown, lw_view_unref);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  lw_model_release (self->watches);
}

/* The debugger knows names only as the selected frame sees them. Elsewhere in the source, the same
 * name can mean another variable, whose value it does not have. */
static char *
dup_expression_for_frame (LwValueTip *self, const GtkTextIter *start, const GtkTextIter *end)
{
  LwInferior *inferior = lw_model_get_inferior (self->watches);
  const LwFrame *frame = lw_inferior_get_view (inferior)->frame;
  gboolean is_here =
      frame->file != NULL &&
      lw_source_map_matches (lw_inferior_get_source_map (inferior), frame->file, self->path);
  g_autofree char *expression = gtk_text_iter_get_text (start, end);
  g_autofree char *source = NULL;

  g_object_get (gtk_text_iter_get_buffer (start), "text", &source, NULL);
  return lw_declarations_adapt (source, expression, gtk_text_iter_get_line (start) + 1,
                                is_here ? frame->line : 0);
}

static gboolean
is_prose (const GtkTextIter *iter)
{
  GtkSourceBuffer *buffer = GTK_SOURCE_BUFFER (gtk_text_iter_get_buffer (iter));

  return gtk_source_buffer_iter_has_context_class (buffer, iter, "comment") ||
         gtk_source_buffer_iter_has_context_class (buffer, iter, "string");
}

static void
get_area (LwValueTip *self, const GtkTextIter *start, const GtkTextIter *end, GdkRectangle *area)
{
  GdkRectangle last;

  gtk_text_view_get_iter_location (self->view, start, area);
  gtk_text_view_get_iter_location (self->view, end, &last);
  last.width = 0;
  gdk_rectangle_union (area, &last, area);
  gtk_text_view_buffer_to_window_coords (self->view, GTK_TEXT_WINDOW_WIDGET, area->x, area->y,
                                         &area->x, &area->y);
}

static gboolean
on_rest (gpointer data)
{
  LwValueTip *self = data;
  LwView *view = lw_inferior_get_view (lw_model_get_inferior (self->watches));
  g_autofree char *expression = NULL;
  GdkRectangle area;
  GtkTextIter iter;
  GtkTextIter start;
  GtkTextIter end;
  gboolean found;
  int x;
  int y;

  self->rest_source = 0;
  gtk_text_view_window_to_buffer_coords (self->view, GTK_TEXT_WINDOW_WIDGET, (int) self->pointer.x,
                                         (int) self->pointer.y, &x, &y);
  found = view != NULL && self->pointer.x >= 0 &&
          gtk_text_view_get_iter_at_position (self->view, &iter, NULL, x, y) && !is_prose (&iter) &&
          find_expression (&iter, &start, &end);
  if (found)
    get_area (self, &start, &end, &area);
  if (found && self->shown != NULL && gdk_rectangle_equal (&area, &self->area))
    return G_SOURCE_REMOVE;

  dismiss (self);
  if (found && (expression = dup_expression_for_frame (self, &start, &end)) != NULL)
    {
      /* Above whatever else lies over the text. */
      gtk_widget_insert_before (GTK_WIDGET (self), gtk_widget_get_parent (GTK_WIDGET (self)), NULL);
      self->area = area;
      lw_watches_set (self->watches, 0, expression);
      self->shown = lw_view_ref (view);
      lw_model_hold (self->watches);
    }
  return G_SOURCE_REMOVE;
}

static void
on_motion (LwValueTip *self, double x, double y, GtkEventController *controller)
{
  graphene_point_t pointer = GRAPHENE_POINT_INIT ((float) x, (float) y);

  /* GTK repeats the last motion whenever the view is laid out. */
  if (graphene_point_equal (&pointer, &self->pointer))
    return;

  self->pointer = pointer;
  g_clear_handle_id (&self->rest_source, g_source_remove);
  if (controller == NULL ||
      (gtk_event_controller_get_current_event_state (controller) & GDK_BUTTON1_MASK) == 0)
    self->rest_source = g_timeout_add (REST_MSEC, on_rest, self);
}

static void
on_leave (LwValueTip *self)
{
  self->pointer.y = 0;
  on_motion (self, -1, -1, NULL);
}

static void
on_enter_tip (LwValueTip *self)
{
  g_clear_handle_id (&self->rest_source, g_source_remove);
}

static gboolean
on_event (LwValueTip *self, GdkEvent *event)
{
  GdkEventType type = gdk_event_get_event_type (event);

  if (type == GDK_KEY_PRESS || type == GDK_BUTTON_PRESS || type == GDK_SCROLL)
    dismiss (self);
  return GDK_EVENT_PROPAGATE;
}

static void
on_invalidated (LwValueTip *self, LwSession *session)
{
  if (self->shown != NULL && self->shown != lw_session_get_view (session))
    dismiss (self);
}

/* Keywords, types and functions get no tip, nor does what cannot be evaluated. */
static void
on_evaluated (LwValueTip *self)
{
  g_autoptr (LwVariable) row =
      g_list_model_get_item (lw_variable_tree_get_rows (LW_VARIABLE_TREE (self->watches)), 0);
  const LwValue *value = row != NULL ? row->value : NULL;
  const char *allocation = value != NULL ? value->allocation : NULL;

  gtk_label_set_text (GTK_LABEL (self->allocation), allocation);
  gtk_widget_set_visible (self->allocation, allocation != NULL);
  if (self->shown != NULL && value != NULL &&
      !(value->kind == LW_VALUE_OTHER && *value->text == '{') &&
      (value->error == NULL || lw_value_failed_with (value, LW_ERROR_NO_VALUE) ||
       lw_value_failed_with (value, LW_ERROR_MEMORY)))
    gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

static int
measure_within (LwValueTip *self, GtkOrientation orientation, int room)
{
  int minimum;
  int natural;

  gtk_widget_measure (GTK_WIDGET (self), orientation, -1, &minimum, &natural, NULL, NULL);
  return MAX (MIN (natural, room), minimum);
}

/* Under the expression, as far as the view has room there. */
static gboolean
place (LwValueTip *self, GtkWidget *child, GdkRectangle *bounds, GtkWidget *overlay)
{
  int width = gtk_widget_get_width (overlay);
  int height = gtk_widget_get_height (overlay);

  if (child != GTK_WIDGET (self))
    return FALSE;

  bounds->width = measure_within (self, GTK_ORIENTATION_HORIZONTAL, width);
  bounds->height = measure_within (self, GTK_ORIENTATION_VERTICAL, height);
  bounds->x = MAX (MIN (self->area.x, width - bounds->width), 0);
  bounds->y = MAX (MIN (self->area.y + self->area.height, height - bounds->height), 0);
  return TRUE;
}

static void
follow (LwValueTip *self, gpointer object, const char *signal, GCallback callback)
{
  g_signal_connect_object (object, signal, callback, self, G_CONNECT_SWAPPED);
}

/* The panel owns the tip. */
void
lw_value_tip_attach (LwSourcePanel *panel)
{
  LwValueTip *self =
      g_object_new (LW_TYPE_VALUE_TIP, "visible", FALSE, "can-focus", FALSE, "overflow",
                    GTK_OVERFLOW_HIDDEN, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  GtkSourceView *view = lw_source_panel_get_view (panel);
  GtkEventController *over_view = gtk_event_controller_motion_new ();
  GtkEventController *over_tip = gtk_event_controller_motion_new ();
  GtkEventController *events = gtk_event_controller_legacy_new ();

  self->view = GTK_TEXT_VIEW (view);
  self->path = g_strdup (lw_source_panel_get_path (panel));
  self->watches = lw_watches_new (lw_panel_get_inferior (panel), FALSE);
  lw_session_bind_model (lw_panel_get_session (panel), self->watches);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (lw_variable_view_new (
                                      self->watches, LW_VARIABLE_VIEW_TIP, _ ("Value"))));
  self->allocation = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "margin-start", 8, "margin-end",
                                   8, "margin-bottom", 3, NULL);
  gtk_widget_add_css_class (self->allocation, "dim-label");
  gtk_box_append (GTK_BOX (self), self->allocation);
  gtk_widget_add_css_class (GTK_WIDGET (self), "value-tip");
  lw_source_panel_add_overlay (panel, GTK_WIDGET (self));

  follow (self, gtk_widget_get_parent (GTK_WIDGET (self)), "get-child-position",
          G_CALLBACK (place));
  follow (self, over_view, "motion", G_CALLBACK (on_motion));
  follow (self, over_view, "leave", G_CALLBACK (on_leave));
  follow (self, over_tip, "motion", G_CALLBACK (on_enter_tip));
  follow (self, over_tip, "enter", G_CALLBACK (on_enter_tip));
  follow (self, over_tip, "leave", G_CALLBACK (on_leave));
  follow (self, events, "event", G_CALLBACK (on_event));
  follow (self, view, "unmap", G_CALLBACK (dismiss));
  follow (self, self->watches, "changed", G_CALLBACK (on_evaluated));
  follow (self, lw_panel_get_session (panel), "invalidated", G_CALLBACK (on_invalidated));

  gtk_event_controller_set_propagation_phase (events, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (view), over_view);
  gtk_widget_add_controller (GTK_WIDGET (view), events);
  gtk_widget_add_controller (GTK_WIDGET (self), over_tip);
}

static void
lw_value_tip_finalize (GObject *object)
{
  LwValueTip *self = LW_VALUE_TIP (object);

  g_clear_handle_id (&self->rest_source, g_source_remove);
  g_object_unref (self->watches);
  g_free (self->path);

  G_OBJECT_CLASS (lw_value_tip_parent_class)->finalize (object);
}

static void
lw_value_tip_class_init (LwValueTipClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_value_tip_finalize;
}

static void
lw_value_tip_init (LwValueTip *self)
{
}
