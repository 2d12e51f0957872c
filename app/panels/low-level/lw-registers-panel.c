#include "panels/low-level/lw-registers-panel.h"

#include <glib/gi18n.h>

#include "core/low-level/lw-registers.h"
#include "panels/base/lw-table.h"

struct _LwRegistersPanel
{
  LwPanel parent_instance;

  LwRegisters *registers;
  GtkDropDown *group;
};

G_DEFINE_FINAL_TYPE (LwRegistersPanel, lw_registers_panel, LW_TYPE_PANEL)

static char *
get_marker (gpointer row, gpointer data)
{
  return g_strdup (LW_REGISTER (row)->changed ? "•" : "");
}

static char *
get_name (gpointer row, gpointer data)
{
  return g_strdup (LW_REGISTER (row)->name);
}

static char *
get_value (gpointer row, gpointer data)
{
  return g_strdup (LW_REGISTER (row)->value);
}

static char *
get_integer (gpointer row, gpointer data)
{
  return g_strdup (LW_REGISTER (row)->as_integer);
}

static char *
get_float (gpointer row, gpointer data)
{
  return g_strdup (LW_REGISTER (row)->as_float);
}

static void
update_cell (GtkWidget *cell, gpointer row, gpointer data)
{
  lw_widget_toggle_class (cell, "code", TRUE);
  lw_widget_toggle_class (cell, "changed", LW_REGISTER (row)->changed);
}

static void
on_group_chosen (LwRegistersPanel *self)
{
  lw_registers_set_group (self->registers, gtk_drop_down_get_selected (self->group));
}

static void
show_group (LwRegistersPanel *self)
{
  gtk_drop_down_set_selected (self->group, lw_registers_get_group (self->registers));
}

static GtkWidget *
create_toolbar (LwRegistersPanel *self)
{
  const char *const titles[] = { _ ("All Registers"), _ ("General"), _ ("Predicate"),
                                 _ ("Uniform"),       _ ("Vector"),  NULL };
  GtkWidget *toolbar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  self->group = GTK_DROP_DOWN (gtk_drop_down_new_from_strings (titles));
  lw_widget_set_label (self->group, _ ("Register group"));
  g_signal_connect_swapped (self->group, "notify::selected", G_CALLBACK (on_group_chosen), self);
  gtk_box_append (GTK_BOX (toolbar), GTK_WIDGET (self->group));
  return toolbar;
}

static void
lw_registers_panel_constructed (GObject *object)
{
  static const LwColumn columns[] = {
    { "", 22, FALSE, get_marker, NULL, update_cell },
    { N_ ("Name"), 76, FALSE, get_name, NULL, update_cell },
    { N_ ("Value"), 150, TRUE, get_value, NULL, update_cell },
    { N_ ("Integer"), 130, FALSE, get_integer, NULL, update_cell },
    { N_ ("Float"), 120, FALSE, get_float, NULL, update_cell },
  };
  LwRegistersPanel *self = LW_REGISTERS_PANEL (object);
  g_autoptr (GMenu) menu = g_menu_new ();
  LwTable *table;

  G_OBJECT_CLASS (lw_registers_panel_parent_class)->constructed (object);

  self->registers = lw_panel_get_model (self);
  table = lw_table_new (lw_registers_get_rows (self->registers), _ ("Registers"));
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    lw_table_add_column (table, &columns[i], NULL);

  g_menu_append (menu, _ ("_Copy"), "table.copy");
  g_menu_append (menu, _ ("Copy _All"), "table.copy-all");
  lw_table_set_menu (table, G_MENU_MODEL (menu));
  lw_panel_set_toolbar (self, create_toolbar (self));
  lw_panel_set_content (self, GTK_WIDGET (table));
  g_signal_connect_object (self->registers, "changed", G_CALLBACK (show_group), self,
                           G_CONNECT_SWAPPED);
  show_group (self);
}

static void
lw_registers_panel_class_init (LwRegistersPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_registers_panel_constructed;
}

static void
lw_registers_panel_init (LwRegistersPanel *self)
{
}
