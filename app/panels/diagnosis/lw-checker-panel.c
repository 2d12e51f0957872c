/* The Memory Checker's findings, and below them the threads of the selected one. */

#include "panels/diagnosis/lw-checker-panel.h"

#include <glib/gi18n.h>

#include "core/checker/lw-findings.h"
#include "panels/base/lw-table.h"

#define LW_TYPE_BAD_ACCESS_ROW (lw_bad_access_row_get_type ())
G_DECLARE_FINAL_TYPE (LwBadAccessRow, lw_bad_access_row, LW, BAD_ACCESS_ROW, LwRow)

struct _LwBadAccessRow
{
  LwRow parent_instance;

  LwBadAccess bad_access;
};

struct _LwCheckerPanel
{
  LwPanel parent_instance;

  LwFindings *model;
  LwTable *findings;
  GListStore *bad_accesses;
};

G_DEFINE_FINAL_TYPE (LwBadAccessRow, lw_bad_access_row, LW_TYPE_ROW)
G_DEFINE_FINAL_TYPE (LwCheckerPanel, lw_checker_panel, LW_TYPE_PANEL)

static void
lw_bad_access_row_class_init (LwBadAccessRowClass *klass)
{
}

static void
lw_bad_access_row_init (LwBadAccessRow *self)
{
}

static char *
get_place (gpointer row, gpointer data)
{
  return lw_finding_dup_place (row);
}

static char *
get_text (gpointer row, gpointer data)
{
  return g_strdup (LW_FINDING (row)->text);
}

static char *
get_threads (gpointer row, gpointer data)
{
  guint count = LW_FINDING (row)->n_threads;

  return count > 0 ? g_strdup_printf ("%u", count) : NULL;
}

static void
update_place (GtkWidget *cell, gpointer row, gpointer data)
{
  lw_widget_toggle_class (cell, "lead", LW_FINDING (row)->file != NULL);
  gtk_widget_set_cursor_from_name (cell, LW_FINDING (row)->file != NULL ? "pointer" : NULL);
  lw_widget_set_tooltip (cell, LW_FINDING (row)->function);
}

static void
update_text (GtkWidget *cell, gpointer row, gpointer data)
{
  lw_widget_set_tooltip (cell, LW_FINDING (row)->text);
}

static char *
get_block (gpointer row, gpointer data)
{
  return lw_dim3_to_string (LW_BAD_ACCESS_ROW (row)->bad_access.block);
}

static char *
get_thread (gpointer row, gpointer data)
{
  return lw_dim3_to_string (LW_BAD_ACCESS_ROW (row)->bad_access.thread);
}

static char *
get_address (gpointer row, gpointer data)
{
  return lw_bad_access_dup_address (&LW_BAD_ACCESS_ROW (row)->bad_access);
}

static void
reveal_selected (LwCheckerPanel *self)
{
  LwFinding *finding = lw_findings_get_selected (self->model);

  if (finding != NULL && finding->file != NULL)
    lw_session_reveal (lw_panel_get_session (self), finding->file, finding->line);
}

static void
show_threads (LwCheckerPanel *self)
{
  LwFinding *finding = lw_findings_get_selected (self->model);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; finding != NULL && i < finding->bad_accesses->len; i++)
    {
      LwBadAccessRow *row = g_object_new (LW_TYPE_BAD_ACCESS_ROW, NULL);

      row->bad_access = g_array_index (finding->bad_accesses, LwBadAccess, i);
      g_ptr_array_add (rows, row);
    }
  g_list_store_splice (self->bad_accesses, 0,
                       g_list_model_get_n_items (G_LIST_MODEL (self->bad_accesses)), rows->pdata,
                       rows->len);
}

/* Not the list's own activation by a single click, which also selects whatever the pointer crosses
 * on its way to the button. */
static void
on_clicked (LwCheckerPanel *self, int n_press, double x, double y)
{
  LwFinding *finding = lw_table_get_row_at (self->findings, x, y, NULL);

  if (finding != NULL && finding->file != NULL)
    lw_session_reveal (lw_panel_get_session (self), finding->file, finding->line);
}

static void
on_row_selected (LwCheckerPanel *self)
{
  if (lw_table_get_selected (self->findings) != NULL)
    lw_findings_select (self->model, lw_table_get_selected (self->findings));
}

static void
on_changed (LwCheckerPanel *self)
{
  LwFinding *finding = lw_findings_get_selected (self->model);
  guint position;

  if (finding != NULL && finding != lw_table_get_selected (self->findings) &&
      g_list_store_find (G_LIST_STORE (lw_findings_get_rows (self->model)), finding, &position))
    lw_table_select (self->findings, position);
  show_threads (self);
}

static LwTable *
make_table (GListModel *rows, const char *label, const LwColumn columns[3], gboolean can_debug)
{
  LwTable *table = lw_table_new (rows, label);
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; i < 3; i++)
    lw_table_add_column (table, &columns[i], NULL);
  if (can_debug)
    g_menu_append (menu, _ ("_Debug This Finding"), "win.debug-finding");
  g_menu_append (menu, _ ("_Copy"), "table.copy");
  g_menu_append (menu, _ ("Copy _All"), "table.copy-all");
  lw_table_set_menu (table, G_MENU_MODEL (menu));
  return table;
}

static GtkWidget *
make_tables (LwCheckerPanel *self)
{
  static const LwColumn finding_columns[] = {
    { N_ ("Source"), 120, FALSE, get_place, NULL, update_place },
    { N_ ("Finding"), 200, TRUE, get_text, NULL, update_text },
    { N_ ("Threads"), 74, FALSE, get_threads },
  };
  static const LwColumn bad_access_columns[] = {
    { N_ ("Block"), 120, FALSE, get_block },
    { N_ ("Thread"), 120, FALSE, get_thread },
    { N_ ("Address"), 150, TRUE, get_address },
  };
  GtkGesture *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_PRIMARY,
                                    "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  self->findings =
      make_table (lw_findings_get_rows (self->model), _ ("Findings"), finding_columns, TRUE);
  g_signal_connect_swapped (self->findings, "selected", G_CALLBACK (on_row_selected), self);
  g_signal_connect_swapped (self->findings, "activate", G_CALLBACK (reveal_selected), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_clicked), self);
  gtk_widget_add_controller (GTK_WIDGET (self->findings), GTK_EVENT_CONTROLLER (click));

  return g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "position", 150,
                       "resize-start-child", FALSE, "start-child", self->findings, "end-child",
                       make_table (G_LIST_MODEL (self->bad_accesses), _ ("Threads of the finding"),
                                   bad_access_columns, FALSE),
                       NULL);
}

static void
add_button (GtkWidget *box, const char *label, const char *action)
{
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_BUTTON, "label", label, "action-name", action, NULL));
}

static void
lw_checker_panel_constructed (GObject *object)
{
  LwCheckerPanel *self = LW_CHECKER_PANEL (object);
  GtkWidget *toolbar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  G_OBJECT_CLASS (lw_checker_panel_parent_class)->constructed (object);

  self->model = lw_panel_get_model (self);
  self->bad_accesses = g_list_store_new (LW_TYPE_BAD_ACCESS_ROW);
  add_button (toolbar, _ ("Run Check"), "win.check-memory");
  add_button (toolbar, _ ("Debug This Finding"), "win.debug-finding");
  lw_panel_set_toolbar (self, toolbar);
  lw_panel_set_content (self, make_tables (self));

  g_signal_connect_object (self->model, "changed", G_CALLBACK (on_changed), self,
                           G_CONNECT_SWAPPED);
  on_changed (self);
}

static void
lw_checker_panel_dispose (GObject *object)
{
  LwCheckerPanel *self = LW_CHECKER_PANEL (object);

  if (self->findings != NULL)
    g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->findings), self);
  g_signal_handlers_disconnect_by_data (self->model, self);
  g_clear_object (&self->bad_accesses);

  G_OBJECT_CLASS (lw_checker_panel_parent_class)->dispose (object);
}

static void
lw_checker_panel_class_init (LwCheckerPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_checker_panel_constructed;
  G_OBJECT_CLASS (klass)->dispose = lw_checker_panel_dispose;
}

static void
lw_checker_panel_init (LwCheckerPanel *self)
{
}
