#include "panels/run/lw-breakpoints-panel.h"

#include <glib/gi18n.h>

#include "panels/base/lw-table.h"
#include "panels/run/lw-breakpoint-dialog.h"

struct _LwBreakpointsPanel
{
  LwPanel parent_instance;

  LwBreakpoints *breakpoints;
  LwTable *table;
};

G_DEFINE_FINAL_TYPE (LwBreakpointsPanel, lw_breakpoints_panel, LW_TYPE_PANEL)

static void
set_enabled (LwBreakpointsPanel *self, LwBreakpoint *breakpoint, gboolean enabled)
{
  if (breakpoint == NULL || breakpoint->enabled == enabled)
    return;
  breakpoint->enabled = enabled;
  lw_breakpoints_edited (self->breakpoints, breakpoint);
}

static void
on_toggled (GtkCheckButton *button, LwBreakpointsPanel *self)
{
  set_enabled (self, lw_table_cell_get_row (GTK_WIDGET (button)),
               gtk_check_button_get_active (button));
}

static GtkWidget *
create_switch (gpointer self)
{
  GtkWidget *button = g_object_new (GTK_TYPE_CHECK_BUTTON, "halign", GTK_ALIGN_CENTER, NULL);

  lw_widget_set_label (button, _ ("Enabled"));
  g_signal_connect (button, "toggled", G_CALLBACK (on_toggled), self);
  return button;
}

static void
update_switch (GtkWidget *cell, gpointer row, gpointer data)
{
  gtk_check_button_set_active (GTK_CHECK_BUTTON (cell), LW_BREAKPOINT (row)->enabled);
}

static char *
get_switch (gpointer row, gpointer data)
{
  return g_strdup (LW_BREAKPOINT (row)->enabled ? "✓" : "");
}

static char *
get_name (gpointer row, gpointer data)
{
  return lw_breakpoint_describe (row);
}

static char *
get_condition (gpointer row, gpointer data)
{
  return g_strdup (LW_BREAKPOINT (row)->condition);
}

static char *
get_hits (gpointer row, gpointer data)
{
  g_autofree char *rule = lw_breakpoint_describe_hit_rule (row);

  return rule != NULL ? g_strdup_printf ("%u (%s)", lw_breakpoint_get_hits (row), rule)
                      : g_strdup_printf ("%u", lw_breakpoint_get_hits (row));
}

static char *
get_status (gpointer row, gpointer data)
{
  LwBreakpoint *breakpoint = row;
  g_auto (GStrv) places = lw_breakpoint_list_places (breakpoint);
  guint count = g_strv_length (places);

  if (lw_breakpoint_get_error (breakpoint) != NULL)
    return g_strconcat ("⚠ ", lw_breakpoint_get_error (breakpoint), NULL);
  if (lw_breakpoint_is_waiting (breakpoint))
    return g_strdup (_ ("Not loaded yet"));
  if (breakpoint->trace != NULL)
    return g_strdup_printf (_ ("Logs “%s”"), breakpoint->trace);
  if (count > 1)
    return g_strdup_printf (ngettext ("%u location", "%u locations", count), count);
  return g_strdup (places[0]);
}

static void
update_status (GtkWidget *cell, gpointer row, gpointer data)
{
  LwBreakpoint *breakpoint = row;
  g_auto (GStrv) places = lw_breakpoint_list_places (breakpoint);
  g_autofree char *list = g_strjoinv ("\n", places);

  lw_widget_toggle_class (cell, "error", lw_breakpoint_get_error (breakpoint) != NULL);
  lw_widget_set_tooltip (cell, lw_breakpoint_get_error (breakpoint) != NULL
                                   ? lw_breakpoint_get_error (breakpoint)
                                   : list);
}

static void
on_activate (LwBreakpointsPanel *self, LwBreakpoint *breakpoint)
{
  LwBreakpointSite site;

  if (lw_breakpoint_get_site (breakpoint, 0, &site))
    lw_session_reveal (lw_panel_get_session (self), site.file, site.line);
}

static void
act (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwBreakpointsPanel *self = data;
  LwBreakpoint *breakpoint = lw_table_get_selected (self->table);
  const char *name = g_action_get_name (G_ACTION (action));

  if (breakpoint == NULL)
    return;
  if (g_str_equal (name, "edit"))
    lw_breakpoint_dialog_edit (GTK_WIDGET (self), lw_panel_get_session (self), breakpoint);
  else if (g_str_equal (name, "toggle"))
    set_enabled (self, breakpoint, !breakpoint->enabled);
  else
    lw_breakpoints_remove (self->breakpoints, breakpoint);
}

static void
lw_breakpoints_panel_constructed (GObject *object)
{
  static const LwColumn columns[] = {
    { "", 30, FALSE, get_switch, create_switch, update_switch },
    { N_ ("Breakpoint"), 120, FALSE, get_name },
    { N_ ("Condition"), 90, TRUE, get_condition },
    { N_ ("Hits"), 64, FALSE, get_hits },
    { N_ ("Status"), 100, TRUE, get_status, NULL, update_status },
  };
  static const GActionEntry actions[] = { { "edit", act }, { "toggle", act }, { "delete", act } };
  LwBreakpointsPanel *self = LW_BREAKPOINTS_PANEL (object);
  g_autoptr (GMenu) menu = g_menu_new ();

  G_OBJECT_CLASS (lw_breakpoints_panel_parent_class)->constructed (object);

  self->breakpoints = lw_session_get_breakpoints (lw_panel_get_session (self));
  self->table = lw_table_new (lw_breakpoints_get_list (self->breakpoints), _ ("Breakpoints"));
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    lw_table_add_column (self->table, &columns[i], self);

  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  lw_panel_add_shortcut (self, "F2", "panel.edit");
  lw_panel_add_shortcut (self, "Delete", "panel.delete");
  g_menu_append (menu, _ ("_Settings…"), "panel.edit");
  g_menu_append (menu, _ ("_Enable or Disable"), "panel.toggle");
  g_menu_append (menu, _ ("_Delete"), "panel.delete");
  g_menu_append (menu, _ ("Copy _All"), "table.copy-all");
  lw_table_set_menu (self->table, G_MENU_MODEL (menu));

  g_signal_connect_swapped (self->table, "activate", G_CALLBACK (on_activate), self);
  lw_panel_set_content (self, GTK_WIDGET (self->table));
}

static void
lw_breakpoints_panel_class_init (LwBreakpointsPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_breakpoints_panel_constructed;
}

static void
lw_breakpoints_panel_init (LwBreakpointsPanel *self)
{
}
