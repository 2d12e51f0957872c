#include "panels/run/lw-call-stack-panel.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-short-name.h"
#include "core/info/lw-call-stack.h"
#include "panels/base/lw-long-table.h"

/* A shortened name is told apart from those of so many frames on either side. */
#define N_NEIGHBOURS 16

struct _LwCallStackPanel
{
  LwPanel parent_instance;

  LwCallStack *stack;
  LwLongTable *list;
  guint shown_stop;
  LwContext shown_context;
};

G_DEFINE_FINAL_TYPE (LwCallStackPanel, lw_call_stack_panel, LW_TYPE_PANEL)

/* NULL for the last row of a stack that has more. */
static const LwStackRow *
get_row_at (LwCallStackPanel *self, guint position)
{
  const GArray *rows = lw_call_stack_get_rows (self->stack);

  return position < rows->len ? &g_array_index (rows, LwStackRow, position) : NULL;
}

static const LwStackRow *
get_row (LwCallStackPanel *self, gpointer proxy)
{
  return get_row_at (self, lw_long_table_get_position (self->list, proxy));
}

static const LwFrame *
get_frame_at (LwCallStackPanel *self, guint level)
{
  const GPtrArray *frames = lw_call_stack_get_frames (self->stack);

  return level < frames->len ? g_ptr_array_index (frames, level) : NULL;
}

/* NULL unless the row is one frame. */
static const LwFrame *
get_frame (LwCallStackPanel *self, gpointer proxy)
{
  const LwStackRow *row = get_row (self, proxy);

  return row != NULL && row->n_frames == 1 ? get_frame_at (self, row->level) : NULL;
}

static gboolean
is_selected (LwCallStackPanel *self, const LwFrame *frame)
{
  return frame != NULL && frame->number == lw_call_stack_get_selected (self->stack);
}

static char *
get_marker (gpointer row, gpointer self)
{
  return g_strdup (is_selected (self, get_frame (self, row)) ? "▶" : "");
}

static char *
get_level (gpointer proxy, gpointer self)
{
  const LwStackRow *row = get_row (self, proxy);

  if (row != NULL && row->n_frames > 1)
    return g_strdup_printf ("%u–%u", row->level, row->level + row->n_frames - 1);
  return row != NULL && row->n_frames == 1 ? g_strdup_printf ("%u", row->level) : NULL;
}

/* Folded frames are named after the one that the user's code has called. */
static const LwFrame *
get_outermost (LwCallStackPanel *self, gpointer proxy)
{
  const LwStackRow *row = get_row (self, proxy);

  return row != NULL && row->n_frames > 0 ? get_frame_at (self, row->level + row->n_frames - 1)
                                          : NULL;
}

static char *
get_function (gpointer row, gpointer self)
{
  const LwFrame *frame = get_outermost (self, row);
  g_autofree char *brief = NULL;
  const char *neighbours[2 * N_NEIGHBOURS + 2] = { NULL };
  g_autofree char *name = NULL;
  guint count = 0;

  if (frame == NULL)
    return g_strdup (get_row (self, row) != NULL ? _ ("[Launched from the host]")
                                                 : _ ("[More frames…]"));

  for (int level = MAX (frame->number - N_NEIGHBOURS, 0); level <= frame->number + N_NEIGHBOURS;
       level++)
    if (get_frame_at (self, (guint) level) != NULL &&
        get_frame_at (self, (guint) level)->function != NULL)
      neighbours[count++] = get_frame_at (self, (guint) level)->function;
  name = lw_frame_dup_name (frame);
  /* That prefix would fill the column, and the Source column says as much. */
  brief = lw_name_shorten (g_str_has_prefix (name, LW_ANONYMOUS_NAMESPACE)
                               ? name + strlen (LW_ANONYMOUS_NAMESPACE)
                               : name,
                           neighbours);
  if (get_frame (self, row) != NULL)
    return g_steal_pointer (&brief);
  return g_strdup_printf (_ ("[External code] %s"), frame->function != NULL ? brief : "");
}

static char *
get_source (gpointer row, gpointer self)
{
  const LwFrame *frame = get_outermost (self, row);

  return frame != NULL ? lw_frame_dup_origin (frame) : NULL;
}

static void
update_text (GtkWidget *cell, gpointer row, gpointer self)
{
  const LwFrame *frame = get_frame (self, row);

  lw_widget_toggle_class (cell, "code", TRUE);
  lw_widget_toggle_class (cell, "dim", frame == NULL || frame->file == NULL);
}

static void
update_source (GtkWidget *cell, gpointer row, gpointer self)
{
  update_text (cell, row, self);
  lw_cell_update_place (cell, row, self);
}

static void
update_function (GtkWidget *cell, gpointer row, gpointer self)
{
  const LwFrame *frame = get_frame (self, row);

  /* The function itself comes last, after its namespaces and its class. */
  gtk_inscription_set_text_overflow (GTK_INSCRIPTION (cell),
                                     frame != NULL && frame->function != NULL &&
                                             strstr (frame->function, "::") != NULL
                                         ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START
                                         : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
  update_text (cell, row, self);
  lw_widget_set_tooltip (cell, frame != NULL ? frame->function
                               : get_outermost (self, row) != NULL
                                   ? _ ("Double-click to show these frames")
                                   : NULL);
}

static void
switch_to_frame (LwCallStackPanel *self)
{
  const LwStackRow *row = get_row_at (self, (guint) lw_long_table_get_state (self->list).selected);

  if (row == NULL)
    lw_call_stack_load_more (self->stack);
  else if (row->n_frames > 1)
    lw_call_stack_unfold (self->stack, row->level);
  else if (row->n_frames == 1)
    lw_call_stack_switch_to (self->stack, row->level);
}

static void
activate_switch (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  switch_to_frame (self);
}

static void
on_moved (LwCallStackPanel *self)
{
  LwLongTableState state = lw_long_table_get_state (self->list);

  lw_panel_set_action_enabled (self, "switch", state.selected >= 0);
  if (state.top > 0 && state.top + lw_long_table_get_capacity (self->list) >= state.length &&
      lw_model_is_current (self->stack))
    lw_call_stack_load_more (self->stack);
}

/* The selected frame is brought on screen when it changes, and not when more frames come. */
static void
update (LwCallStackPanel *self)
{
  const LwView *view = lw_session_get_view (lw_panel_get_session (self));
  LwLongTableState state = lw_long_table_get_state (self->list);
  guint capacity = lw_long_table_get_capacity (self->list);
  guint selected = 0;

  state.length = lw_call_stack_get_rows (self->stack)->len;
  while (selected < state.length &&
         (int) get_row_at (self, selected)->level != lw_call_stack_get_selected (self->stack))
    selected++;
  if (view != NULL && selected < state.length &&
      (view->stop_id != self->shown_stop || view->frame->number != self->shown_context.frame ||
       !lw_focus_equal (&view->context.focus, &self->shown_context.focus)))
    {
      self->shown_stop = view->stop_id;
      self->shown_context = (LwContext){ view->context.focus, view->frame->number };
      if (selected - state.top >= capacity)
        state.top = selected - MIN (selected, capacity / 2);
      if (state.selected != (int) selected)
        state.selected = -1;
    }

  state.length += (guint) lw_call_stack_has_more (self->stack);
  lw_long_table_set_state (self->list, state);
  lw_panel_set_action_enabled (self, "switch", lw_long_table_get_state (self->list).selected >= 0);
}

static void
lw_call_stack_panel_constructed (GObject *object)
{
  static const LwColumn columns[] = {
    { "", 24, FALSE, get_marker, NULL, lw_cell_update_marker },
    { N_ ("Frame"), 58, FALSE, get_level, NULL, update_text },
    { N_ ("Function"), 160, TRUE, get_function, NULL, update_function },
    { N_ ("Source"), 160, FALSE, get_source, NULL, update_source },
  };
  static const GActionEntry actions[] = { { "switch", activate_switch } };
  LwCallStackPanel *self = LW_CALL_STACK_PANEL (object);
  g_autoptr (GMenu) menu = g_menu_new ();

  G_OBJECT_CLASS (lw_call_stack_panel_parent_class)->constructed (object);

  self->stack = lw_panel_get_model (self);
  self->list = lw_long_table_new (_ ("Call Stack"));
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    lw_table_add_column (lw_long_table_get_table (self->list), &columns[i], self);

  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  g_menu_append (menu, _ ("_Switch to Frame"), "panel.switch");
  g_menu_append (menu, _ ("_Just My Code"), "win.just-my-code");
  lw_long_table_add_copy_items (menu);
  lw_table_set_menu (lw_long_table_get_table (self->list), G_MENU_MODEL (menu));

  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (switch_to_frame), self);
  g_signal_connect_swapped (self->list, "moved", G_CALLBACK (on_moved), self);
  g_signal_connect_object (self->stack, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  lw_panel_set_content (self, GTK_WIDGET (self->list));
  update (self);
}

static void
lw_call_stack_panel_class_init (LwCallStackPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_call_stack_panel_constructed;
}

static void
lw_call_stack_panel_init (LwCallStackPanel *self)
{
}
