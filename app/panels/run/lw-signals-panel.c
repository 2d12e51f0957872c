#include "panels/run/lw-signals-panel.h"

#include <glib/gi18n.h>

#include "core/run/lw-signals.h"
#include "panels/base/lw-table.h"

/* A column of check buttons. */
typedef struct
{
  LwSignals *signals;
  gboolean is_stop; /* else it is whether the signal is passed */
} Choice;

struct _LwSignalsPanel
{
  LwPanel parent_instance;

  Choice choices[2];
};

G_DEFINE_FINAL_TYPE (LwSignalsPanel, lw_signals_panel, LW_TYPE_PANEL)

static gboolean *
select_flag (const Choice *choice, LwSignalAction *action)
{
  return choice->is_stop ? &action->stops : &action->passes;
}

static void
on_toggled (GtkCheckButton *button, Choice *choice)
{
  LwSignal *signal = lw_table_cell_get_row (GTK_WIDGET (button));
  LwSignalAction action;

  if (signal == NULL)
    return;
  action = signal->action;
  *select_flag (choice, &action) = gtk_check_button_get_active (button);
  lw_signals_set_action (choice->signals, signal, action);
}

static GtkWidget *
create_check (gpointer choice)
{
  GtkWidget *button = g_object_new (GTK_TYPE_CHECK_BUTTON, "halign", GTK_ALIGN_START, NULL);

  g_signal_connect (button, "toggled", G_CALLBACK (on_toggled), choice);
  return button;
}

static void
update_check (GtkWidget *cell, gpointer row, gpointer data)
{
  const Choice *choice = data;
  g_autofree char *label = g_strdup_printf (
      choice->is_stop ? _ ("Stop at %s") : _ ("Pass %s to the program"), LW_SIGNAL (row)->name);

  lw_widget_set_tooltip (cell, label);
  lw_widget_set_label (cell, label);
  gtk_check_button_set_active (GTK_CHECK_BUTTON (cell),
                               *select_flag (choice, &LW_SIGNAL (row)->action));
}

static char *
get_check (gpointer row, gpointer choice)
{
  return g_strdup (*select_flag (choice, &LW_SIGNAL (row)->action) ? "✓" : "");
}

static char *
get_name (gpointer row, gpointer data)
{
  return g_strdup (LW_SIGNAL (row)->name);
}

static char *
get_description (gpointer row, gpointer data)
{
  return g_strdup (LW_SIGNAL (row)->description);
}

static void
activate_reset (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  lw_signals_reset (LW_SIGNALS_PANEL (self)->choices->signals);
}

static void
lw_signals_panel_constructed (GObject *object)
{
  static const LwColumn columns[] = {
    { N_ ("Signal"), 90, FALSE, get_name },
    { N_ ("Stop"), 50, FALSE, get_check, create_check, update_check },
    { N_ ("Pass"), 50, FALSE, get_check, create_check, update_check },
    { N_ ("Description"), 140, TRUE, get_description },
  };
  static const GActionEntry actions[] = { { "reset", activate_reset } };
  LwSignalsPanel *self = LW_SIGNALS_PANEL (object);
  g_autoptr (GMenu) menu = g_menu_new ();
  LwSignals *signals;
  LwTable *table;

  G_OBJECT_CLASS (lw_signals_panel_parent_class)->constructed (object);

  signals = lw_inferior_get_signals (lw_panel_get_inferior (self));
  self->choices[0] = (Choice){ signals, TRUE };
  self->choices[1] = (Choice){ signals, FALSE };
  table = lw_table_new (lw_signals_get_list (signals), _ ("Signals"));
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    lw_table_add_column (table, &columns[i], &self->choices[i == 2]);

  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  g_menu_append (menu, _ ("_Restore Defaults"), "panel.reset");
  g_menu_append (menu, _ ("Copy _All"), "table.copy-all");
  lw_table_set_menu (table, G_MENU_MODEL (menu));
  lw_panel_set_content (self, GTK_WIDGET (table));
}

static void
lw_signals_panel_class_init (LwSignalsPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_signals_panel_constructed;
}

static void
lw_signals_panel_init (LwSignalsPanel *self)
{
}
