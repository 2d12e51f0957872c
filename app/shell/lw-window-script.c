#include "shell/lw-window-script.h"

#include <glib/gi18n.h>

#include "core/base/lw-file.h"
#include "panels/base/lw-locatable.h"
#include "shell/window/lw-commands.h"

/* A line that comes this soon after a finished frame needs no other before it. */
#define FRESH_USEC (4 * G_TIME_SPAN_MILLISECOND)

struct _LwWindowScript
{
  LwScript parent_instance;

  LwWindow *window;
  gboolean frame_is_late; /* the one being painted began with all work done */
  gint64 painted_at;      /* when such a frame ended; 0 if there has been work since */
};

G_DEFINE_FINAL_TYPE (LwWindowScript, lw_window_script, LW_TYPE_SCRIPT)

LwScript *
lw_window_script_new (LwWindow *window)
{
  LwWindowScript *self = g_object_new (LW_TYPE_WINDOW_SCRIPT, NULL);

  self->window = g_object_ref (window);
  return LW_SCRIPT (self);
}

static gboolean
lw_window_script_is_closed (LwScript *script)
{
  return !gtk_widget_get_visible (GTK_WIDGET (LW_WINDOW_SCRIPT (script)->window));
}

static gboolean
lw_window_script_is_busy (LwScript *script, const char *dock)
{
  LwWindow *window = LW_WINDOW_SCRIPT (script)->window;
  LwPanel *panel = dock != NULL ? lw_window_get_panel (window, dock) : NULL;

  return LW_SCRIPT_CLASS (lw_window_script_parent_class)->is_busy (script, dock) ||
         lw_documents_is_busy (lw_window_get_documents (window)) ||
         (panel != NULL && (lw_panel_is_busy (panel) || lw_panel_has_busy_secondary_model (panel)));
}

static void
on_before_paint (LwWindowScript *self)
{
  self->frame_is_late = !lw_script_is_busy (LW_SCRIPT (self));
}

/* Painting can show a dock or resize one, and so start more work. */
static void
on_after_paint (LwWindowScript *self)
{
  self->painted_at =
      self->frame_is_late && !lw_script_is_busy (LW_SCRIPT (self)) ? g_get_monotonic_time () : 0;
  lw_script_wake (LW_SCRIPT (self));
}

static void
wait_for_paint (LwWindowScript *self)
{
  g_autoptr (GdkFrameClock) clock =
      g_object_ref (gtk_widget_get_frame_clock (GTK_WIDGET (self->window)));

  g_signal_connect_swapped (clock, "before-paint", G_CALLBACK (on_before_paint), self);
  g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (on_after_paint), self);
  self->painted_at = 0;
  while (lw_script_can_wait (LW_SCRIPT (self)))
    {
      if (lw_script_is_busy (LW_SCRIPT (self)))
        self->painted_at = 0;
      else if (self->painted_at != 0)
        break;
      else
        gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
      lw_script_pause (LW_SCRIPT (self), LW_SCRIPT_POLL_MSEC);
    }
  g_signal_handlers_disconnect_by_data (clock, self);
}

/* A needless frame would make the next action's wait for the frame clock. */
static void
lw_window_script_wait (LwScript *script, gboolean has_acted)
{
  LwWindowScript *self = LW_WINDOW_SCRIPT (script);

  if (has_acted || lw_script_is_busy (script) ||
      g_get_monotonic_time () - self->painted_at > FRESH_USEC)
    wait_for_paint (self);
}

static gboolean
lw_window_script_show (LwScript *script, const char *dock, GError **error)
{
  LwWindow *window = LW_WINDOW_SCRIPT (script)->window;
  LwPanel *panel = lw_window_get_panel (window, dock);

  if (panel == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("Unknown dock “%s”."), dock);
  if (!gtk_widget_get_mapped (GTK_WIDGET (panel)))
    {
      lw_window_show_panel (window, dock);
      lw_script_note_action (script);
    }
  return TRUE;
}

static void
lw_window_script_describe (LwScript *script, const char *dock, JsonBuilder *builder)
{
  LwWindow *window = LW_WINDOW_SCRIPT (script)->window;
  g_autoptr (LwPanel) panel = NULL;

  if (g_set_object (&panel, lw_window_get_panel (window, dock)))
    lw_panel_describe (panel, builder);
  else
    {
      LW_SCRIPT_CLASS (lw_window_script_parent_class)->describe (script, "status", builder);
      lw_json_add_string (builder, "missing",
                          lw_documents_get_missing (lw_window_get_documents (window)));
    }
}

static gboolean
print_menus (LwWindowScript *self)
{
  g_autoptr (JsonBuilder) builder = lw_script_begin_answer (LW_SCRIPT (self), "menus");

  lw_commands_describe_menus (self->window, builder);
  lw_script_answer (g_steal_pointer (&builder));
  return TRUE;
}

/* "DOCK NAME". The dock "window" is every window, the topmost first. */
static gboolean
locate (LwWindowScript *self, const char *argument, GError **error)
{
  g_auto (GStrv) words = g_strsplit (argument, " ", 2);
  g_autoptr (GList) roots = NULL;
  g_autoptr (JsonBuilder) builder = NULL;
  graphene_point_t center;

  if (g_strv_length (words) < 2)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“locate” takes a dock and a text."));
  if (g_str_equal (words[0], "window"))
    roots = gtk_window_list_toplevels ();
  else if (lw_window_get_panel (self->window, words[0]) != NULL)
    roots = g_list_prepend (NULL, lw_window_get_panel (self->window, words[0]));

  builder = lw_script_begin_answer (LW_SCRIPT (self), words[0]);
  for (GList *root = roots; root != NULL; root = root->next)
    if (lw_locate (root->data, words[1], &center))
      {
        lw_json_add_string (builder, "window",
                            gtk_window_get_title (GTK_WINDOW (gtk_widget_get_root (root->data))));
        lw_json_add_int (builder, "x", (int) center.x);
        lw_json_add_int (builder, "y", (int) center.y);
        break;
      }
  lw_script_answer (g_steal_pointer (&builder));
  return TRUE;
}

static gboolean
take_screenshot (LwWindowScript *self, const char *path, GError **error)
{
  GtkWidget *window = GTK_WIDGET (self->window);
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (window);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkTexture) texture = NULL;
  g_autoptr (GBytes) png = NULL;

  gtk_widget_queue_draw (window);
  wait_for_paint (self);
  gdk_paintable_snapshot (paintable, snapshot, gdk_paintable_get_intrinsic_width (paintable),
                          gdk_paintable_get_intrinsic_height (paintable));
  node = gtk_snapshot_free_to_node (snapshot);
  if (node == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The window is not on screen."));

  texture = gsk_renderer_render_texture (gtk_native_get_renderer (GTK_NATIVE (window)), node, NULL);
  png = gdk_texture_save_to_png_bytes (texture);
  return lw_file_save (path, g_bytes_get_data (png, NULL), g_bytes_get_size (png), error);
}

static gboolean
lw_window_script_run_line (LwScript *script, const char *name, const char *argument, GError **error)
{
  LwWindowScript *self = LW_WINDOW_SCRIPT (script);

  if (g_str_equal (name, "print") && g_str_equal (argument, "menus"))
    return print_menus (self);
  if (g_str_equal (name, "locate"))
    return locate (self, argument, error);
  if (g_str_equal (name, "screenshot"))
    return lw_script_settle (script, "source", error) &&
           (lw_window_script_is_closed (script) || take_screenshot (self, argument, error));
  return LW_SCRIPT_CLASS (lw_window_script_parent_class)->run_line (script, name, argument, error);
}

static void
lw_window_script_finalize (GObject *object)
{
  g_object_unref (LW_WINDOW_SCRIPT (object)->window);

  G_OBJECT_CLASS (lw_window_script_parent_class)->finalize (object);
}

static void
lw_window_script_class_init (LwWindowScriptClass *klass)
{
  LwScriptClass *script_class = LW_SCRIPT_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_window_script_finalize;
  script_class->is_closed = lw_window_script_is_closed;
  script_class->is_busy = lw_window_script_is_busy;
  script_class->wait = lw_window_script_wait;
  script_class->show = lw_window_script_show;
  script_class->describe = lw_window_script_describe;
  script_class->run_line = lw_window_script_run_line;
}

static void
lw_window_script_init (LwWindowScript *self)
{
}
