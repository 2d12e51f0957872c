#include "shell/window/lw-status-bar.h"

#include <glib/gi18n.h>

#include "core/run/lw-runner.h"
#include "panels/base/lw-table.h"

#define SEPARATOR "   ·   "

struct _LwStatusBar
{
  GtkWidget parent_instance;

  LwSession *session;
  GtkWidget *message;
  GtkWidget *tools;
};

static const char *const state_names[] = {
  [LW_STATE_IDLE] = "idle",     [LW_STATE_RUNNING] = "running", [LW_STATE_STOPPED] = "stopped",
  [LW_STATE_EXITED] = "exited", [LW_STATE_FAILED] = "failed",
};

G_DEFINE_FINAL_TYPE (LwStatusBar, lw_status_bar, GTK_TYPE_WIDGET)

static const LwWait *
get_wait (const LwView *view)
{
  static const LwWait none;

  return view != NULL && view->kernel != NULL ? &view->warp.lanes[view->lane].wait : &none;
}

static char *
build_message (LwStatusBar *self)
{
  const LwView *view = lw_session_get_view (self->session);
  GString *text = g_string_new (lw_inferior_get_message (lw_session_get_inferior (self->session)));
  g_autofree char *wait = lw_wait_describe (get_wait (view));
  guint diverged = 0;
  guint alive = 0;

  for (guint i = 0; view != NULL && view->kernel != NULL && i < LW_WARP_SIZE; i++)
    {
      alive += (guint) view->warp.lanes[i].exists;
      diverged +=
          view->warp.lanes[i].exists && view->warp.lanes[i].pc != view->warp.lanes[view->lane].pc;
    }

  if (wait != NULL)
    g_string_append_printf (text, SEPARATOR "%s", wait);
  if (diverged > 0)
    {
      g_string_append (text, SEPARATOR);
      g_string_append_printf (text, _ ("%u of %u lanes diverged from the focus"), diverged, alive);
    }
  return g_string_free (text, FALSE);
}

static LwFreezeMode
get_mode (LwStatusBar *self)
{
  return lw_runner_get_mode (lw_inferior_get_runner (lw_session_get_inferior (self->session)));
}

static char *
build_tools (LwStatusBar *self)
{
  const LwView *view = lw_session_get_view (self->session);
  GString *text = g_string_new (NULL);

  if (lw_inferior_get_debugger (lw_session_get_inferior (self->session))->has_cuda)
    {
      g_string_append_printf (text, _ ("Freeze: %s"), lw_freeze_mode_get_label (get_mode (self)));
      g_string_append (text, SEPARATOR);
    }

  for (guint i = 0; view != NULL && i < view->devices->len; i++)
    {
      const LwDevice *device = g_ptr_array_index (view->devices, i);

      if (view->kernel != NULL ? view->kernel->device == device->id : i == 0)
        g_string_append_printf (text, "%s (%s)" SEPARATOR, device->name, device->architecture);
    }

  if (lw_inferior_get_debugger (lw_session_get_inferior (self->session))->name != NULL)
    g_string_append (text,
                     lw_inferior_get_debugger (lw_session_get_inferior (self->session))->name);
  return g_string_free (text, FALSE);
}

static void
update (LwStatusBar *self)
{
  g_autofree char *message = build_message (self);
  g_autofree char *tools = build_tools (self);

  lw_cell_set_text (self->message, message);
  if (!g_str_equal (tools, gtk_label_get_text (GTK_LABEL (self->tools))))
    gtk_label_set_text (GTK_LABEL (self->tools), tools);
  for (guint i = 0; i < G_N_ELEMENTS (state_names); i++)
    lw_widget_toggle_class (self, state_names[i], i == lw_session_get_state (self->session));
}

void
lw_status_bar_describe (LwStatusBar *self, JsonBuilder *builder)
{
  const LwView *view = lw_session_get_view (self->session);
  gboolean has_line = view != NULL && view->frame->file != NULL;
  gboolean on_device = view != NULL && view->kernel != NULL;
  g_autofree char *file = has_line ? g_path_get_basename (view->frame->file) : NULL;
  g_autofree char *block = on_device ? lw_dim3_to_string (view->context.focus.block) : NULL;
  g_autofree char *thread = on_device ? lw_dim3_to_string (view->context.focus.thread) : NULL;
  g_autofree char *message = build_message (self);
  g_autofree char *tools = build_tools (self);

  lw_json_add_string (builder, "state", state_names[lw_session_get_state (self->session)]);
  lw_json_add_string (builder, "file", file);
  if (has_line)
    lw_json_add_int (builder, "line", view->frame->line);
  else
    lw_json_add_string (builder, "line", NULL);
  lw_json_add_string (builder, "function", view != NULL ? view->frame->function : NULL);
  lw_json_add_string (builder, "block", block);
  lw_json_add_string (builder, "thread", thread);
  lw_json_add_string (builder, "waiting", lw_wait_get_name (get_wait (view)));
  lw_json_add_string (builder, "message", message);
  lw_json_add_string (builder, "banner",
                      lw_inferior_get_advice (lw_session_get_inferior (self->session)));
  lw_json_add_string (builder, "freeze", lw_freeze_mode_get_name (get_mode (self)));
  lw_json_add_string (builder, "tools", tools);
}

LwStatusBar *
lw_status_bar_new (LwSession *session)
{
  LwStatusBar *self = g_object_new (LW_TYPE_STATUS_BAR, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "changed-for-long", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "marks-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return self;
}

static void
lw_status_bar_dispose (GObject *object)
{
  LwStatusBar *self = LW_STATUS_BAR (object);

  g_clear_pointer (&self->message, gtk_widget_unparent);
  g_clear_pointer (&self->tools, gtk_widget_unparent);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (lw_status_bar_parent_class)->dispose (object);
}

static void
lw_status_bar_class_init (LwStatusBarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_status_bar_dispose;
  gtk_widget_class_set_layout_manager_type (GTK_WIDGET_CLASS (klass), GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "statusbar");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_STATUS);
}

static void
lw_status_bar_init (LwStatusBar *self)
{
  self->message = lw_cell_new ();
  self->tools = gtk_label_new (NULL);
  gtk_widget_set_parent (self->message, GTK_WIDGET (self));
  gtk_widget_set_parent (self->tools, GTK_WIDGET (self));
}
