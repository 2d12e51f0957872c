#include <glib/gi18n.h>

#include "shell/window/lw-commands.h"
#include "shell/window/lw-frame-gate.h"
#include "shell/window/lw-menu-bar.h"
#include "shell/window/lw-start-page.h"
#include "shell/window/lw-status-bar.h"
#include "shell/window/lw-window-private.h"

#define DEFAULT_WIDTH 1600
#define DEFAULT_HEIGHT 1000

G_DEFINE_FINAL_TYPE_WITH_CODE (LwWindow,
                               lw_window,
                               GTK_TYPE_APPLICATION_WINDOW,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_FRONTEND, lw_window_frontend_init))

LwSession *
lw_window_get_session (LwWindow *self)
{
  return self->session;
}

LwInferior *
lw_window_get_inferior (LwWindow *self)
{
  return lw_session_get_inferior (self->session);
}

LwWorkspace *
lw_window_get_workspace (LwWindow *self)
{
  return lw_workbench_get_workspace (self->workbench);
}

LwDockArea *
lw_window_get_dock_area (LwWindow *self)
{
  return self->dock_area;
}

LwDocuments *
lw_window_get_documents (LwWindow *self)
{
  return self->documents;
}

LwWorkbench *
lw_window_get_workbench (LwWindow *self)
{
  return self->workbench;
}

void
lw_window_add_tool (LwWindow *self, LwToolbarPlace place, GtkWidget *widget)
{
  gtk_box_append (GTK_BOX (self->tools[place]), widget);
  gtk_widget_set_visible (self->tools[place], TRUE);
}

GtkWidget *
lw_window_get_start_page (LwWindow *self)
{
  return self->start_page;
}

/* GTK would work out the styles of the one behind too, unless that is invisible. */
static void
bring_to_front (LwWindow *self, GtkWidget *front, GtkWidget *behind)
{
  gtk_widget_set_visible (front, TRUE);
  gtk_stack_set_visible_child (self->stack, front);
  gtk_widget_set_visible (behind, FALSE);
}

static gboolean
prepare_docks (gpointer data)
{
  LwWindow *self = data;

  if (lw_window_make_next_default (self))
    return G_SOURCE_CONTINUE;

  lw_window_ensure_layout (self);
  gtk_widget_set_visible (GTK_WIDGET (self->dock_area), TRUE);
  self->prepare_source = 0;
  return G_SOURCE_REMOVE;
}

/* The docks are made and get their styles while the user reads the start page, so that neither that
 * nor their own first paint waits for it. */
static gboolean
on_start_page_frame (GtkWidget *start_page, GdkFrameClock *clock, gpointer data)
{
  LwWindow *self = data;

  if (self->prepare_source == 0)
    self->prepare_source = g_idle_add_full (G_PRIORITY_LOW, prepare_docks, self, NULL);
  return G_SOURCE_REMOVE;
}

void
lw_window_show_start_page (LwWindow *self)
{
  gtk_widget_add_tick_callback (self->start_page, on_start_page_frame, self, NULL);
  bring_to_front (self, self->start_page, GTK_WIDGET (self->dock_area));
}

void
lw_window_leave_start_page (LwWindow *self)
{
  lw_window_ensure_layout (self);
  bring_to_front (self, GTK_WIDGET (self->dock_area), self->start_page);
}

static void
on_session_changed (LwWindow *self)
{
  const LwTarget *target = lw_session_get_target (self->session);
  const char *advice = lw_inferior_get_advice (lw_session_get_inferior (self->session));
  g_autofree char *name = target != NULL ? lw_target_dup_name (target) : NULL;
  g_autofree char *title =
      name != NULL ? g_strconcat (name, " — Lanewise", NULL) : g_strdup ("Lanewise");

  if (g_strcmp0 (title, gtk_window_get_title (GTK_WINDOW (self))) != 0)
    gtk_window_set_title (GTK_WINDOW (self), title);
  if (advice != NULL)
    gtk_label_set_text (self->banner_label, advice);
  gtk_widget_set_visible (self->banner, advice != NULL);
  gtk_widget_set_visible (self->past_banner,
                          lw_history_get_past (lw_window_get_inferior (self)) != NULL);
  gtk_widget_set_visible (self->banner_restart,
                          lw_inferior_needs_restart (lw_session_get_inferior (self->session)));
  if (target != NULL && lw_session_get_state (self->session) != LW_STATE_FAILED)
    lw_window_leave_start_page (self);
}

static void
on_problem (LwWindow *self, const char *message)
{
  g_autofree char *markup = g_markup_escape_text (message, -1);

  /* A toast would cover the very errors that are to be clicked. */
  if (lw_workspace_is_building (lw_window_get_workspace (self)) &&
      lw_window_get_visible_panel (self, "output") != NULL)
    return;
  if (g_strcmp0 (message, lw_inferior_get_advice (lw_session_get_inferior (self->session))) != 0)
    adw_toast_overlay_add_toast (
        self->toasts,
        g_object_new (ADW_TYPE_TOAST, "title", markup, "priority", ADW_TOAST_PRIORITY_HIGH, NULL));
}

static void
dismiss_advice (LwWindow *self)
{
  lw_inferior_dismiss_advice (lw_session_get_inferior (self->session));
}

LwWindow *
lw_window_new (GtkApplication *application, LwWorkbench *workbench)
{
  LwWindow *self = g_object_new (LW_TYPE_WINDOW, "application", application, NULL);
  g_autoptr (GdkMonitor) monitor = g_list_model_get_item (
      gdk_display_get_monitors (gtk_widget_get_display (GTK_WIDGET (self))), 0);
  GdkRectangle screen = { 0, 0, DEFAULT_WIDTH, DEFAULT_HEIGHT };

  self->workbench = g_object_ref (workbench);
  self->session = lw_workbench_get_session (workbench);
  lw_workbench_set_frontend (workbench, LW_FRONTEND (self));
  lw_commands_add_shared (self);
  lw_frame_gate_install (self->session);
  self->documents =
      lw_documents_new (self->session, self->dock_area, lw_workbench_is_interactive (workbench));
  gtk_box_insert_child_after (GTK_BOX (self->content),
                              GTK_WIDGET (lw_documents_get_banner (self->documents)), self->banner);
  lw_window_follow_kernels (self);
  g_signal_connect_object (self->session, "changed-for-long", G_CALLBACK (on_session_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "problem", G_CALLBACK (on_problem), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->documents, "opened", G_CALLBACK (lw_window_leave_start_page), self,
                           G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (self->content), GTK_WIDGET (lw_status_bar_new (self->session)));

  if (monitor != NULL)
    gdk_monitor_get_geometry (monitor, &screen);
  gtk_window_set_default_size (GTK_WINDOW (self), MIN (screen.width, DEFAULT_WIDTH),
                               MIN (screen.height, DEFAULT_HEIGHT));
  lw_widget_toggle_class (self, "short-screen", screen.height < DEFAULT_HEIGHT);
  return self;
}

void
lw_window_complete (LwWindow *self)
{
  gtk_box_prepend (
      GTK_BOX (self->content),
      lw_menu_bar_new (GTK_WINDOW (self), G_MENU_MODEL (lw_commands_get_menu (self, "main"))));
  lw_window_show_start_page (self);
}

/* GTK 4.8 would go on to show a tooltip that is due in a popover which has lost its surface. */
static void
drop_tooltip (GdkDisplay *display)
{
  GObject *tooltip = g_object_steal_data (G_OBJECT (display), "gdk-display-current-tooltip");

  if (tooltip == NULL)
    return;
  /* It would not survive a second disposal, so the display keeps the last reference. */
  g_object_run_dispose (tooltip);
  g_object_set_data (G_OBJECT (display), "lw-dropped-tooltip", tooltip);
}

/* The debugger ends with the window, whoever still holds a reference to that. Features save what
 * they must in "unrealize", whose handlers come first. */
static void
lw_window_unrealize (GtkWidget *widget)
{
  LwWindow *self = LW_WINDOW (widget);

  g_clear_handle_id (&self->prepare_source, g_source_remove);
  g_clear_handle_id (&self->host_source, g_source_remove);
  g_signal_handlers_disconnect_by_data (self->session, self);
  lw_workbench_close (self->workbench);
  gtk_window_set_focus (GTK_WINDOW (self), NULL);

  GTK_WIDGET_CLASS (lw_window_parent_class)->unrealize (widget);
  drop_tooltip (gtk_widget_get_display (widget));
}

/* A second round for the docks, for the reason given at lw_dock_allocate(). */
static void
lw_window_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *content = LW_WINDOW (widget)->content;

  GTK_WIDGET_CLASS (lw_window_parent_class)->size_allocate (widget, width, height, baseline);
  gtk_layout_manager_allocate (gtk_widget_get_layout_manager (content), content,
                               gtk_widget_get_width (content), gtk_widget_get_height (content), -1);
}

static void
lw_window_finalize (GObject *object)
{
  g_ptr_array_unref (LW_WINDOW (object)->slots);
  g_clear_object (&LW_WINDOW (object)->documents);
  g_clear_object (&LW_WINDOW (object)->workbench);

  G_OBJECT_CLASS (lw_window_parent_class)->finalize (object);
}

static void
lw_window_class_init (LwWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_window_finalize;

  widget_class->size_allocate = lw_window_size_allocate;
  widget_class->unrealize = lw_window_unrealize;

  g_type_ensure (LW_TYPE_DOCK_AREA);
  g_type_ensure (LW_TYPE_START_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/lanewise/Lanewise/shell/window/lw-window.ui");
  gtk_widget_class_bind_template_child (widget_class, LwWindow, content);
  gtk_widget_class_bind_template_child (widget_class, LwWindow, toolbar);
  gtk_widget_class_bind_template_child (widget_class, LwWindow, past_banner);
  gtk_widget_class_bind_template_child (widget_class, LwWindow, banner);
  gtk_widget_class_bind_template_child (widget_class, LwWindow, banner_label);
  gtk_widget_class_bind_template_child (widget_class, LwWindow, banner_restart);
  gtk_widget_class_bind_template_child (widget_class, LwWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, LwWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, LwWindow, start_page);
  gtk_widget_class_bind_template_child (widget_class, LwWindow, dock_area);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_advice);
}

static void
lw_window_init (LwWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->slots = g_ptr_array_new_with_free_func (lw_panel_slot_free);
  for (guint i = 0; i < LW_N_TOOLBAR_PLACES; i++)
    {
      self->tools[i] = g_object_new (GTK_TYPE_BOX, "spacing", 3, "visible", FALSE, NULL);
      gtk_box_append (GTK_BOX (self->toolbar), self->tools[i]);
    }
}
