#include "panels/source/lw-source-gutter.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/search/lw-build-errors.h"
#include "panels/base/lw-panel.h"
#include "panels/base/lw-table.h"

#define WIDTH 24
#define RADIUS 5.5

struct _LwSourceGutter
{
  GtkSourceGutterRenderer parent_instance;

  LwSession *session;
  char *path;
  GHashTable *breakpoints; /* by line */
  int current_line;
  LwArrow arrow;
  int fault_line;
  GHashTable *errors; /* by line; may be NULL */
};

G_DEFINE_FINAL_TYPE (LwSourceGutter, lw_source_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static void
forget_breakpoints (LwSourceGutter *self)
{
  g_clear_pointer (&self->breakpoints, g_hash_table_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* A line's own breakpoint goes before a function's. */
static void
add_breakpoint (LwSourceGutter *self, LwBreakpoint *breakpoint)
{
  LwBreakpointSite site;

  for (guint i = 0; lw_breakpoint_get_site (breakpoint, i, &site); i++)
    if (lw_source_map_matches (lw_session_get_source_map (self->session), site.file, self->path) &&
        (breakpoint->file != NULL ||
         !g_hash_table_contains (self->breakpoints, GINT_TO_POINTER (site.line))))
      g_hash_table_insert (self->breakpoints, GINT_TO_POINTER (site.line), breakpoint);
}

static LwBreakpoint *
find_breakpoint (LwSourceGutter *self, int line)
{
  LwBreakpoints *all = lw_session_get_breakpoints (self->session);

  if (self->breakpoints == NULL)
    {
      self->breakpoints = g_hash_table_new (NULL, NULL);
      for (guint i = 0; i < lw_breakpoints_get_count (all); i++)
        add_breakpoint (self, lw_breakpoints_get (all, i));
    }
  return g_hash_table_lookup (self->breakpoints, GINT_TO_POINTER (line));
}

/* Shape tells the kind, as in Visual Studio: a diamond logs, a plus has a condition, a hollow one
 * is not in force, and one with an exclamation mark has an error. */
static void
draw_breakpoint (cairo_t *cr, LwBreakpoint *breakpoint)
{
  gboolean is_hollow = !breakpoint->enabled || lw_breakpoint_get_error (breakpoint) != NULL ||
                       lw_breakpoint_is_waiting (breakpoint);

  if (breakpoint->trace != NULL)
    {
      cairo_save (cr);
      cairo_rotate (cr, G_PI / 4);
      cairo_rectangle (cr, -4.5, -4.5, 9, 9);
      cairo_restore (cr);
    }
  else
    cairo_arc (cr, 0, 0, RADIUS, 0, 2 * G_PI);

  gdk_cairo_set_source_rgba (cr, breakpoint->enabled ? &(GdkRGBA){ 0.90F, 0.28F, 0.30F, 1 }
                                                     : &(GdkRGBA){ 0.55F, 0.55F, 0.55F, 1 });
  cairo_set_line_width (cr, 1.5);
  if (!is_hollow)
    cairo_fill_preserve (cr);
  cairo_stroke (cr);

  if (!is_hollow)
    cairo_set_source_rgb (cr, 1, 1, 1);
  if (lw_breakpoint_get_error (breakpoint) != NULL)
    {
      cairo_rectangle (cr, -1, -3.5, 2, 4);
      cairo_rectangle (cr, -1, 1.5, 2, 2);
    }
  else if (breakpoint->condition != NULL || breakpoint->hit_rule != LW_HITS_ANY)
    {
      cairo_rectangle (cr, -1, -3, 2, 6);
      cairo_rectangle (cr, -3, -1, 6, 2);
    }
  cairo_fill (cr);
}

static void
draw_arrow (cairo_t *cr, LwArrow arrow)
{
  static const GdkRGBA colors[] = {
    [LW_ARROW_NEXT] = { 0.95F, 0.72F, 0.16F, 1 },
    [LW_ARROW_CALLER] = { 0.25F, 0.71F, 0.42F, 1 },
    [LW_ARROW_PAST] = { 0.55F, 0.43F, 0.85F, 1 },
  };

  /* The past's points back. */
  if (arrow == LW_ARROW_PAST)
    cairo_transform (cr, &(cairo_matrix_t){ -1, 0, 0, 1, 3, 0 });
  cairo_move_to (cr, -3, -5);
  cairo_line_to (cr, 6, 0);
  cairo_line_to (cr, -3, 5);
  cairo_close_path (cr);
  gdk_cairo_set_source_rgba (cr, &colors[arrow]);
  cairo_set_line_width (cr, 1.5);
  if (arrow != LW_ARROW_CALLER)
    cairo_fill_preserve (cr);
  cairo_stroke (cr);
}

/* A cross, left of where the arrow goes. */
static void
draw_fault (cairo_t *cr)
{
  cairo_move_to (cr, -11, -3.5);
  cairo_rel_line_to (cr, 7, 7);
  cairo_move_to (cr, -11, 3.5);
  cairo_rel_line_to (cr, 7, -7);
  gdk_cairo_set_source_rgba (cr, &LW_ERROR_COLOR);
  cairo_set_line_width (cr, 2);
  cairo_stroke (cr);
}

/* At the left edge, clear of a breakpoint: an exclamation mark, or for warnings a triangle. */
static void
draw_build_error (cairo_t *cr, const LwBuildError *error)
{
  gdk_cairo_set_source_rgba (cr, error->is_error ? &LW_ERROR_COLOR : &LW_WARNING_COLOR);
  if (error->is_error)
    {
      cairo_rectangle (cr, -10, -6, 3, 8);
      cairo_rectangle (cr, -10, 3.5, 3, 2.5);
    }
  else
    {
      cairo_move_to (cr, -8, -4);
      cairo_rel_line_to (cr, 4, 8);
      cairo_rel_line_to (cr, -8, 0);
    }
  cairo_fill (cr);
}

static const LwBuildError *
find_build_error (LwSourceGutter *self, int line)
{
  return self->errors != NULL ? g_hash_table_lookup (self->errors, GINT_TO_POINTER (line)) : NULL;
}

static void
lw_source_gutter_snapshot_line (GtkSourceGutterRenderer *renderer,
                                GtkSnapshot *snapshot,
                                GtkSourceGutterLines *lines,
                                guint index)
{
  LwSourceGutter *self = LW_SOURCE_GUTTER (renderer);
  int line = (int) index + 1;
  LwBreakpoint *breakpoint = find_breakpoint (self, line);
  const LwBuildError *error = find_build_error (self, line);
  cairo_t *cr;
  float x;
  float y;

  if (breakpoint == NULL && error == NULL && line != self->current_line && line != self->fault_line)
    return;

  gtk_source_gutter_renderer_align_cell (renderer, index, 0, 0, &x, &y);
  y = floorf (y);
  cr =
      gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, y - WIDTH / 2.0F, WIDTH, WIDTH));
  cairo_translate (cr, WIDTH / 2.0, y);
  if (line == self->fault_line)
    {
      draw_fault (cr);
      cairo_translate (cr, 3, 0);
    }
  else if (error != NULL)
    draw_build_error (cr, error);
  if (breakpoint != NULL)
    draw_breakpoint (cr, breakpoint);
  if (line == self->current_line)
    draw_arrow (cr, self->arrow);
  cairo_destroy (cr);
}

static gboolean
lw_source_gutter_query_activatable (GtkSourceGutterRenderer *renderer,
                                    GtkTextIter *iter,
                                    GdkRectangle *area)
{
  return TRUE;
}

static void
go_to (GtkSourceGutterRenderer *renderer, GtkTextIter *iter)
{
  gtk_text_buffer_place_cursor (gtk_text_iter_get_buffer (iter), iter);
  gtk_widget_grab_focus (GTK_WIDGET (gtk_source_gutter_renderer_get_view (renderer)));
}

static void
lw_source_gutter_activate (GtkSourceGutterRenderer *renderer,
                           GtkTextIter *iter,
                           GdkRectangle *area,
                           guint button,
                           GdkModifierType state,
                           int n_presses)
{
  LwSourceGutter *self = LW_SOURCE_GUTTER (renderer);

  go_to (renderer, iter);
  lw_breakpoints_toggle (lw_session_get_breakpoints (self->session), self->path,
                         gtk_text_iter_get_line (iter) + 1);
}

static void
find_line (LwSourceGutter *self, int y, GtkTextIter *iter)
{
  GtkTextView *view =
      GTK_TEXT_VIEW (gtk_source_gutter_renderer_get_view (GTK_SOURCE_GUTTER_RENDERER (self)));

  gtk_text_view_window_to_buffer_coords (view, GTK_TEXT_WINDOW_LEFT, 0, y, NULL, &y);
  gtk_text_view_get_line_at_y (view, iter, y, NULL);
}

/* The renderer is activated by the primary button alone. */
static void
on_secondary_press (LwSourceGutter *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GtkWidget *panel = gtk_widget_get_ancestor (GTK_WIDGET (self), LW_TYPE_PANEL);
  graphene_point_t point;
  GtkTextIter iter;

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  find_line (self, (int) y, &iter);
  go_to (GTK_SOURCE_GUTTER_RENDERER (self), &iter);
  if (gtk_widget_compute_point (GTK_WIDGET (self), panel,
                                &GRAPHENE_POINT_INIT ((float) x, (float) y), &point))
    lw_context_menu_show (panel,
                          G_MENU_MODEL (gtk_application_get_menu_by_id (
                              GTK_APPLICATION (g_application_get_default ()), "gutter")),
                          point.x, point.y);
}

static gboolean
lw_source_gutter_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  LwSourceGutter *self = LW_SOURCE_GUTTER (widget);
  const LwFault *fault =
      lw_faults_get_fault (lw_inferior_get_faults (lw_session_get_inferior (self->session)));
  const LwBuildError *error;
  LwBreakpoint *breakpoint;
  GtkTextIter iter;

  find_line (self, y, &iter);
  breakpoint = find_breakpoint (self, gtk_text_iter_get_line (&iter) + 1);
  error = find_build_error (self, gtk_text_iter_get_line (&iter) + 1);

  if (fault != NULL && gtk_text_iter_get_line (&iter) + 1 == self->fault_line)
    gtk_tooltip_set_text (tooltip, lw_fault_get_name (fault));
  else if (error != NULL)
    gtk_tooltip_set_text (tooltip, error->spot->label);
  else if (breakpoint != NULL && lw_breakpoint_get_error (breakpoint) != NULL)
    gtk_tooltip_set_text (tooltip, lw_breakpoint_get_error (breakpoint));
  else if (breakpoint != NULL && lw_breakpoint_is_waiting (breakpoint))
    gtk_tooltip_set_text (tooltip, _ ("The code for this line is not loaded yet. A kernel’s code "
                                      "is loaded at its first launch."));
  else if (breakpoint != NULL && breakpoint->condition != NULL)
    gtk_tooltip_set_text (tooltip, breakpoint->condition);
  else
    return FALSE;
  return TRUE;
}

/* @line is 0 for none. */
void
lw_source_gutter_set_fault (LwSourceGutter *self, int line)
{
  self->fault_line = line;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* @line is 0 for none. */
void
lw_source_gutter_set_current (LwSourceGutter *self, int line, LwArrow arrow)
{
  self->current_line = line;
  self->arrow = arrow;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
lw_source_gutter_set_errors (LwSourceGutter *self, GHashTable *lines)
{
  g_clear_pointer (&self->errors, g_hash_table_unref);
  self->errors = g_hash_table_ref (lines);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

LwSourceGutter *
lw_source_gutter_new (LwSession *session, const char *path)
{
  LwSourceGutter *self = g_object_new (LW_TYPE_SOURCE_GUTTER, "width-request", WIDTH, "yalign", 0.5,
                                       "has-tooltip", TRUE, NULL);

  self->session = g_object_ref (session);
  self->path = g_strdup (path);
  lw_widget_set_label (self, _ ("Breakpoint margin"));
  g_signal_connect_object (lw_session_get_breakpoints (session), "changed",
                           G_CALLBACK (forget_breakpoints), self, G_CONNECT_SWAPPED);
  return self;
}

static void
lw_source_gutter_finalize (GObject *object)
{
  LwSourceGutter *self = LW_SOURCE_GUTTER (object);

  g_object_unref (self->session);
  g_free (self->path);
  g_clear_pointer (&self->errors, g_hash_table_unref);
  g_clear_pointer (&self->breakpoints, g_hash_table_unref);

  G_OBJECT_CLASS (lw_source_gutter_parent_class)->finalize (object);
}

static void
lw_source_gutter_class_init (LwSourceGutterClass *klass)
{
  GtkSourceGutterRendererClass *renderer_class = GTK_SOURCE_GUTTER_RENDERER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_source_gutter_finalize;
  GTK_WIDGET_CLASS (klass)->query_tooltip = lw_source_gutter_query_tooltip;
  renderer_class->snapshot_line = lw_source_gutter_snapshot_line;
  renderer_class->query_activatable = lw_source_gutter_query_activatable;
  renderer_class->activate = lw_source_gutter_activate;
}

static void
lw_source_gutter_init (LwSourceGutter *self)
{
  lw_widget_listen (self,
                    g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL),
                    "pressed", G_CALLBACK (on_secondary_press));
}
