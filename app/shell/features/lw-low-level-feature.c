#include <glib/gi18n.h>

#include "panels/low-level/lw-console-panel.h"
#include "panels/low-level/lw-disassembly-panel.h"
#include "panels/low-level/lw-registers-panel.h"
#include "shell/features/lw-features.h"

/* Decides, for each new view, whether Disassembly goes in front of the source. */
typedef struct
{
  LwWindow *window;
  LwView *view; /* the last one; NULL between runs */
  gboolean had_source;
  gboolean is_chosen; /* the user is looking at the code although there is source */
  gboolean had_focus;
} Follower;

static void
before_view (Follower *self)
{
  LwPanel *panel = lw_window_get_visible_panel (self->window, "disassembly");

  self->is_chosen = self->had_source && panel != NULL;
  self->had_focus = panel != NULL && (gtk_widget_get_state_flags (GTK_WIDGET (panel)) &
                                      GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
}

static void
after_view (Follower *self, LwSession *session)
{
  LwView *view = lw_session_get_view (session);
  g_autofree char *source = NULL;

  if (view == self->view || lw_session_get_state (session) == LW_STATE_RUNNING)
    return;
  g_clear_pointer (&self->view, lw_view_unref);
  self->had_source = FALSE;
  if (view == NULL)
    return;

  self->view = lw_view_ref (view);
  source = lw_source_map_resolve (lw_session_get_source_map (session), view->frame->file);
  self->had_source = source != NULL;
  if (source == NULL || self->is_chosen)
    lw_window_show_panel (self->window, "disassembly");
  if (self->is_chosen && self->had_focus)
    lw_dock_area_focus (lw_window_get_dock_area (self->window),
                        GTK_WIDGET (lw_window_get_panel (self->window, "disassembly")));
}

static void
stop_following (Follower *self)
{
  g_signal_handlers_disconnect_by_data (lw_window_get_session (self->window), self);
  g_signal_handlers_disconnect_by_data (self->window, self);
  g_clear_pointer (&self->view, lw_view_unref);
  g_free (self);
}

static void
follow_views (LwWindow *window)
{
  LwSession *session = lw_window_get_session (window);
  Follower *self = g_new0 (Follower, 1);

  self->window = window;
  g_signal_connect_swapped (session, "invalidated", G_CALLBACK (before_view), self);
  g_signal_connect_data (session, "changed-for-long", G_CALLBACK (after_view), self, NULL,
                         G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_swapped (window, "unrealize", G_CALLBACK (stop_following), self);
}

void
lw_low_level_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "disassembly", N_ ("Disassembly"), lw_disassembly_panel_get_type, LW_DOCK_DOCUMENTS, 1, FALSE,
      "<Control><Alt>d <Alt>8" },
    { "registers", N_ ("Registers"), lw_registers_panel_get_type, LW_DOCK_BOTTOM_RIGHT, 1, TRUE,
      "<Control><Alt>g <Alt>5" },
    { "console", N_ ("Console"), lw_console_panel_get_type, LW_DOCK_BOTTOM_MIDDLE, 1, TRUE,
      "<Control><Alt>i" },
  };
  static const LwWindowCommand commands[] = {
    { "go-to-disassembly", NULL, NULL, N_ ("Go to _Disassembly"), "source-run", "<Alt>g" },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_commands_add_setting (window, "read-gdbinit", NULL, NULL);
  follow_views (window);
}
