#include "panels/info/lw-threads-panel.h"

#include <glib/gi18n.h>

#include "core/info/lw-threads.h"
#include "panels/base/lw-long-table.h"

struct _LwThreadsPanel
{
  LwPanel parent_instance;

  LwThreads *threads;
  LwLongTable *list;
};

G_DEFINE_FINAL_TYPE (LwThreadsPanel, lw_threads_panel, LW_TYPE_PANEL)

static const LwHostThread *
get_thread (LwThreadsPanel *self, gpointer row)
{
  return lw_threads_get (self->threads, lw_long_table_get_position (self->list, row));
}

static char *
get_marker (gpointer row, gpointer data)
{
  LwThreadsPanel *self = data;

  return g_strdup (lw_threads_has_focus (self->threads, get_thread (self, row)) ? "▶" : "");
}

static char *
get_id (gpointer row, gpointer self)
{
  return g_strdup_printf ("%d", get_thread (self, row)->id);
}

static char *
get_system_id (gpointer row, gpointer self)
{
  int id = get_thread (self, row)->system_id;

  return id != 0 ? g_strdup_printf ("%d", id) : NULL;
}

static char *
get_name (gpointer row, gpointer self)
{
  return g_strdup (get_thread (self, row)->name);
}

static char *
get_function (gpointer row, gpointer self)
{
  return lw_frame_dup_name (lw_host_thread_get_frame (get_thread (self, row)));
}

static char *
get_source (gpointer row, gpointer self)
{
  return lw_frame_dup_origin (lw_host_thread_get_frame (get_thread (self, row)));
}

static char *
get_inside (gpointer row, gpointer self)
{
  return lw_host_thread_dup_inside (get_thread (self, row));
}

static void
update_text (GtkWidget *cell, gpointer row, gpointer self)
{
  lw_widget_toggle_class (cell, "code", TRUE);
  lw_widget_toggle_class (cell, "dim", get_thread (self, row)->own == NULL);
}

static void
switch_to_thread (LwThreadsPanel *self)
{
  const LwHostThread *thread =
      lw_threads_get (self->threads, (guint) lw_long_table_get_state (self->list).selected);

  if (thread != NULL)
    lw_inferior_set_focus (lw_panel_get_inferior (self), &(LwFocus){ .host_thread = thread->id });
}

static void
activate_switch (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  switch_to_thread (self);
}

static void
update_actions (LwThreadsPanel *self)
{
  lw_panel_set_action_enabled (self, "switch", lw_long_table_get_state (self->list).selected >= 0);
}

static void
update (LwThreadsPanel *self)
{
  LwLongTableState state = lw_long_table_get_state (self->list);

  state.length = lw_threads_get_count (self->threads);
  lw_long_table_set_state (self->list, state);
  update_actions (self);
}

static void
lw_threads_panel_constructed (GObject *object)
{
  static const LwColumn columns[] = {
    { "", 24, FALSE, get_marker, NULL, lw_cell_update_marker },
    { N_ ("ID"), 42, FALSE, get_id, NULL, update_text },
    { N_ ("Name"), 122, FALSE, get_name, NULL, update_text },
    { N_ ("Function"), 110, TRUE, get_function, NULL, update_text },
    { N_ ("Source"), 130, FALSE, get_source, NULL, update_text },
    { N_ ("Inside"), 110, TRUE, get_inside, NULL, update_text },
    { N_ ("System ID"), 86, FALSE, get_system_id, NULL, update_text },
  };
  static const GActionEntry actions[] = { { "switch", activate_switch } };
  LwThreadsPanel *self = LW_THREADS_PANEL (object);
  g_autoptr (GMenu) menu = g_menu_new ();

  G_OBJECT_CLASS (lw_threads_panel_parent_class)->constructed (object);

  self->threads = lw_panel_get_model (self);
  self->list = lw_long_table_new (_ ("Threads"));
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    lw_table_add_column (lw_long_table_get_table (self->list), &columns[i], self);

  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  g_menu_append (menu, _ ("_Switch to Thread"), "panel.switch");
  lw_long_table_add_copy_items (menu);
  lw_table_set_menu (lw_long_table_get_table (self->list), G_MENU_MODEL (menu));

  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (switch_to_thread), self);
  g_signal_connect_swapped (self->list, "moved", G_CALLBACK (update_actions), self);
  g_signal_connect_object (self->threads, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  lw_panel_set_content (self, GTK_WIDGET (self->list));
  update (self);
}

static void
lw_threads_panel_class_init (LwThreadsPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_threads_panel_constructed;
}

static void
lw_threads_panel_init (LwThreadsPanel *self)
{
}
