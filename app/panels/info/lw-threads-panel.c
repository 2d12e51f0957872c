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

static const LwFrame *
get_frame (const LwHostThread *thread)
{
  return thread->own != NULL ? thread->own : thread->top;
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
  return lw_frame_dup_name (get_frame (get_thread (self, row)));
}

static char *
get_source (gpointer row, gpointer self)
{
  return lw_frame_dup_origin (get_frame (get_thread (self, row)));
}

/* Where the thread is, if that is deeper than the user's code. */
static char *
dup_inside (const LwHostThread *thread)
{
  const LwFrame *top = thread->top;

  if (get_frame (thread)->level == 0)
    return NULL;
  return top->function != NULL || top->library == NULL ? lw_frame_dup_name (top)
                                                       : lw_frame_dup_origin (top);
}

static char *
get_inside (gpointer row, gpointer self)
{
  return dup_inside (get_thread (self, row));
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
lw_threads_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  LwThreads *threads = LW_THREADS_PANEL (panel)->threads;
  const LwHostThread *thread;

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; (thread = lw_threads_get (threads, i)) != NULL; i++)
    {
      g_autofree char *inside = dup_inside (thread);

      json_builder_begin_object (builder);
      lw_json_add_int (builder, "id", thread->id);
      lw_json_add_int (builder, "system_id", thread->system_id);
      lw_json_add_string (builder, "name", thread->name);
      lw_json_add_frame (builder, get_frame (thread));
      lw_json_add_string (builder, "inside", inside);
      lw_json_add_boolean (builder, "focus", lw_threads_has_focus (threads, thread));
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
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

  self->threads = lw_threads_new (lw_panel_get_inferior (self));
  self->list = lw_long_table_new (_ ("Threads"));
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    lw_table_add_column (lw_long_table_get_table (self->list), &columns[i], self);

  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  g_menu_append (menu, _ ("_Switch to Thread"), "panel.switch");
  lw_long_table_add_copy_items (menu);
  lw_table_set_menu (lw_long_table_get_table (self->list), G_MENU_MODEL (menu));

  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (switch_to_thread), self);
  g_signal_connect_swapped (self->list, "moved", G_CALLBACK (update_actions), self);
  g_signal_connect_swapped (self->threads, "changed", G_CALLBACK (update), self);
  lw_panel_set_model (self, self->threads);
  lw_panel_set_content (self, GTK_WIDGET (self->list));
  update (self);
}

static void
lw_threads_panel_class_init (LwThreadsPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_threads_panel_constructed;
  LW_PANEL_CLASS (klass)->describe = lw_threads_panel_describe;
}

static void
lw_threads_panel_init (LwThreadsPanel *self)
{
}
