#include "panels/run/lw-call-stack-panel.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/session/lw-call-stack.h"
#include "panels/base/lw-table.h"

struct _LwCallStackPanel
{
  LwPanel parent_instance;

  LwCallStack *stack;
};

G_DEFINE_FINAL_TYPE (LwCallStackPanel, lw_call_stack_panel, LW_TYPE_PANEL)

static char *
get_marker (gpointer row, gpointer data)
{
  return g_strdup (LW_FRAME_ROW (row)->is_selected ? "▶" : "");
}

static void
update_marker (GtkWidget *cell, gpointer row, gpointer data)
{
  lw_widget_toggle_class (cell, "current", TRUE);
}

static char *
get_function (gpointer row, gpointer data)
{
  const LwFrame *frame = LW_FRAME_ROW (row)->frame;

  if (frame == NULL)
    return g_strdup (_ ("[More frames…]"));
  return frame->function != NULL ? g_strdup (frame->function)
                                 : g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", frame->pc);
}

static char *
get_source (gpointer row, gpointer data)
{
  const LwFrame *frame = LW_FRAME_ROW (row)->frame;

  if (frame != NULL && frame->file == NULL && frame->library != NULL)
    return g_filename_display_basename (frame->library);
  return frame != NULL ? lw_text_location (frame->file, frame->line) : NULL;
}

static void
update_text (GtkWidget *cell, gpointer row, gpointer data)
{
  const LwFrame *frame = LW_FRAME_ROW (row)->frame;

  lw_widget_toggle_class (cell, "code", TRUE);
  lw_widget_toggle_class (cell, "dim", frame == NULL || frame->file == NULL);
}

static void
on_activate (LwCallStackPanel *self, LwFrameRow *row)
{
  if (row->frame != NULL)
    lw_session_select_frame (lw_panel_get_session (self), row->frame->level);
  else
    lw_call_stack_load_more (self->stack);
}

static void
lw_call_stack_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  GListModel *rows = lw_call_stack_get_rows (LW_CALL_STACK_PANEL (panel)->stack);
  gboolean more = FALSE;

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (LwFrameRow) row = g_list_model_get_item (rows, i);
      g_autofree char *function = get_function (row, NULL);
      g_autofree char *file = NULL;

      more = row->frame == NULL;
      if (more)
        break;
      file = row->frame->file != NULL ? g_path_get_basename (row->frame->file) : NULL;
      json_builder_begin_object (builder);
      lw_json_add_string (builder, "function", function);
      lw_json_add_string (builder, "file", file);
      lw_json_add_int (builder, "line", row->frame->line);
      lw_json_add_boolean (builder, "selected", row->is_selected);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
  lw_json_add_boolean (builder, "more", more);
}

static void
lw_call_stack_panel_constructed (GObject *object)
{
  static const LwColumn columns[] = {
    { "", 26, FALSE, get_marker, NULL, update_marker },
    { N_ ("Function"), 160, TRUE, get_function, NULL, update_text },
    { N_ ("Source"), 160, FALSE, get_source, NULL, update_text },
  };
  LwCallStackPanel *self = LW_CALL_STACK_PANEL (object);
  g_autoptr (GMenu) menu = g_menu_new ();
  LwTable *table;

  G_OBJECT_CLASS (lw_call_stack_panel_parent_class)->constructed (object);

  self->stack = lw_call_stack_new (lw_panel_get_session (self));
  table = lw_table_new (lw_call_stack_get_rows (self->stack), _ ("Call Stack"));
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    lw_table_add_column (table, &columns[i], NULL);

  g_menu_append (menu, _ ("_Copy"), "table.copy");
  g_menu_append (menu, _ ("Copy _All"), "table.copy-all");
  lw_table_set_menu (table, G_MENU_MODEL (menu));
  g_signal_connect_swapped (table, "activate", G_CALLBACK (on_activate), self);
  lw_panel_set_model (self, self->stack);
  lw_panel_set_content (self, GTK_WIDGET (table));
}

static void
lw_call_stack_panel_class_init (LwCallStackPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_call_stack_panel_constructed;
  LW_PANEL_CLASS (klass)->describe = lw_call_stack_panel_describe;
}

static void
lw_call_stack_panel_init (LwCallStackPanel *self)
{
}
