/* Brings the cursor to the middle of a text view, and holds it there while GTK is still measuring
 * lines. Left to itself, GTK forgets a scroll that comes before the first allocation, glides to a
 * place that is no longer the line's, and loses the line when those above it outgrow the old end of
 * the text. */

#include "panels/base/lw-text-jump.h"

#define KEY "lw-jump"

typedef struct
{
  GtkTextView *view;
  GtkAdjustment *adjustment;
  gboolean has_started;
  double bottom; /* the highest value before the latest change */
  guint idle;
} Jump;

static void
jump_free (gpointer data)
{
  Jump *self = data;

  g_signal_handlers_disconnect_by_data (self->adjustment, self);
  g_object_unref (self->adjustment);
  g_clear_handle_id (&self->idle, g_source_remove);
  g_free (self);
}

static void
center_cursor (GtkTextView *view)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view));
  GdkRectangle cursor;
  int above;

  gtk_text_view_get_cursor_locations (view, NULL, &cursor, NULL);
  above = ((int) gtk_adjustment_get_page_size (adjustment) - cursor.height) / 2;
  gtk_adjustment_set_value (adjustment, gtk_text_view_get_top_margin (view) + cursor.y - above);
}

/* GTK measures lines at a higher priority. */
static gboolean
on_measured (gpointer data)
{
  Jump *self = data;

  self->idle = 0;
  g_object_set_data (G_OBJECT (self->view), KEY, NULL);
  return G_SOURCE_REMOVE;
}

static gboolean
end_glide (GtkWidget *view, GdkFrameClock *clock, gpointer data)
{
  Jump *self = g_object_get_data (G_OBJECT (view), KEY);

  center_cursor (GTK_TEXT_VIEW (view));
  if (self != NULL && self->has_started && self->idle == 0)
    self->idle = g_idle_add (on_measured, self);
  return G_SOURCE_REMOVE;
}

static void
on_changed (Jump *self)
{
  double page_size = gtk_adjustment_get_page_size (self->adjustment);
  gboolean was_at_bottom = gtk_adjustment_get_value (self->adjustment) > self->bottom - 1;

  self->bottom = gtk_adjustment_get_upper (self->adjustment) - page_size;
  if (!self->has_started && page_size >= 1)
    {
      self->has_started = TRUE;
      gtk_text_view_scroll_to_mark (
          self->view, gtk_text_buffer_get_insert (gtk_text_view_get_buffer (self->view)), 0, TRUE,
          1, 0.5);
      gtk_widget_add_tick_callback (GTK_WIDGET (self->view), end_glide, NULL, NULL);
    }
  else if (self->idle != 0 && was_at_bottom)
    center_cursor (self->view);
}

void
lw_text_jump_to_cursor (GtkTextView *view)
{
  Jump *self = g_new0 (Jump, 1);

  self->view = view;
  self->adjustment = g_object_ref (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view)));
  g_object_set_data_full (G_OBJECT (view), KEY, self, jump_free);
  g_signal_connect_swapped (self->adjustment, "changed", G_CALLBACK (on_changed), self);
  on_changed (self);
}
