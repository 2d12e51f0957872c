/* The Memory Checker's findings, and below them the threads, places or stores of the selected one.
 */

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
  GtkStack *details;
  GListStore *bad_accesses;
  GListStore *places;
  GListStore *stores;
  LwTable *store_table;
  LwFinding *shown; /* whose details those are */
  GtkWidget *ignore_button;
  GtkWidget *offers;
  GtkWidget *offer_buttons[LW_N_SANITIZER_CHECKS];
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

static LwChecker *
get_checker (LwCheckerPanel *self)
{
  return lw_inferior_get_checker (lw_panel_get_inferior (self));
}

static char *
get_place (gpointer row, gpointer data)
{
  return lw_finding_dup_place (row);
}

static char *
get_text (gpointer row, gpointer data)
{
  LwFinding *finding = row;

  return finding->is_warning && finding->kind < LW_FINDING_LEAK
             ? g_strdup_printf (_ ("Warning: %s"), finding->text)
             : g_strdup (finding->text);
}

static char *
get_count (gpointer row, gpointer data)
{
  LwFinding *finding = row;
  gboolean may_have_more = finding->kind == LW_FINDING_STORE &&
                           finding->count >= LW_PATCH_MAX_NANS &&
                           lw_checker_get_check (get_checker (data))->kind == LW_CHECK_NANS;

  return g_strdup_printf ("%u%s", finding->count, may_have_more ? "+" : "");
}

static void
make_link (GtkWidget *cell, const char *file, const char *function)
{
  lw_widget_toggle_class (cell, "lead", file != NULL);
  gtk_widget_set_cursor_from_name (cell, file != NULL ? "pointer" : NULL);
  lw_widget_set_tooltip (cell, function);
}

static void
update_place (GtkWidget *cell, gpointer row, gpointer data)
{
  make_link (cell, LW_FINDING (row)->file, LW_FINDING (row)->function);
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

static char *
get_role (gpointer row, gpointer data)
{
  return g_strdup (lw_place_role_get_label (LW_FINDING_PLACE (row)->role));
}

static char *
get_part (gpointer row, gpointer data)
{
  return lw_finding_place_describe (row);
}

static void
update_part (GtkWidget *cell, gpointer row, gpointer data)
{
  make_link (cell, LW_FINDING_PLACE (row)->file, LW_FINDING_PLACE (row)->function);
}

static char *
get_function (gpointer row, gpointer data)
{
  return g_strdup (LW_FINDING_PLACE (row)->function);
}

static char *
get_launch (gpointer row, gpointer data)
{
  return g_strdup_printf ("%u", LW_GPU_STORE (row)->launch.number);
}

static char *
get_store_block (gpointer row, gpointer data)
{
  return lw_dim3_to_string (LW_GPU_STORE (row)->block);
}

static char *
get_store_thread (gpointer row, gpointer data)
{
  return lw_dim3_to_string (LW_GPU_STORE (row)->thread);
}

static char *
get_value (gpointer row, gpointer data)
{
  return lw_gpu_store_dup_value (row, NULL);
}

static char *
get_store_address (gpointer row, gpointer data)
{
  return lw_gpu_store_dup_address (row);
}

static void
reveal (LwCheckerPanel *self, gpointer row)
{
  const char *file = LW_IS_FINDING (row)         ? LW_FINDING (row)->file
                     : LW_IS_FINDING_PLACE (row) ? LW_FINDING_PLACE (row)->file
                                                 : NULL;

  if (file != NULL)
    lw_session_reveal (lw_panel_get_session (self), file,
                       LW_IS_FINDING (row) ? LW_FINDING (row)->line : LW_FINDING_PLACE (row)->line);
}

static void
replace_rows (GListStore *store, const GPtrArray *rows)
{
  g_list_store_splice (store, 0, g_list_model_get_n_items (G_LIST_MODEL (store)),
                       rows != NULL ? rows->pdata : NULL, rows != NULL ? rows->len : 0);
}

static void
show_details (LwCheckerPanel *self, LwFinding *finding)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; finding != NULL && i < finding->bad_accesses->len; i++)
    {
      LwBadAccessRow *row = g_object_new (LW_TYPE_BAD_ACCESS_ROW, NULL);

      row->bad_access = g_array_index (finding->bad_accesses, LwBadAccess, i);
      g_ptr_array_add (rows, row);
    }
  replace_rows (self->bad_accesses, rows);
  replace_rows (self->places, finding != NULL ? finding->places : NULL);
  replace_rows (self->stores, finding != NULL ? finding->stores : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->details), finding != NULL);
  if (finding != NULL)
    gtk_stack_set_visible_child_name (self->details, finding->kind >= LW_FINDING_STORE ? "stores"
                                                     : finding->places->len > 0        ? "places"
                                                                                       : "threads");
}

/* Not the list's own activation by a single click, which also selects whatever the pointer crosses
 * on its way to the button. */
static void
on_clicked (LwCheckerPanel *self, int n_press, double x, double y, GtkEventController *click)
{
  reveal (self,
          lw_table_get_row_at (LW_TABLE (gtk_event_controller_get_widget (click)), x, y, NULL));
}

static void
on_row_selected (LwCheckerPanel *self)
{
  if (lw_table_get_selected (self->findings) != NULL)
    lw_findings_select (self->model, lw_table_get_selected (self->findings), NULL);
}

static void
on_store_selected (LwCheckerPanel *self)
{
  LwGpuStore *store = lw_table_get_selected (self->store_table);

  if (self->shown != NULL && g_ptr_array_find (self->shown->stores, store, NULL))
    lw_findings_select (self->model, self->shown, store);
}

static void
debug_store (LwCheckerPanel *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.debug-finding", NULL);
}

static void
select_row (LwTable *table, GListStore *rows, gpointer row)
{
  guint position;

  if (row != NULL && row != lw_table_get_selected (table) &&
      g_list_store_find (rows, row, &position))
    lw_table_select (table, position);
}

static void
on_changed (LwCheckerPanel *self)
{
  LwFinding *finding = lw_findings_get_selected (self->model);
  gboolean has_offers = FALSE;

  select_row (self->findings, G_LIST_STORE (lw_findings_get_rows (self->model)), finding);
  if (g_set_object (&self->shown, finding))
    show_details (self, finding);
  select_row (self->store_table, self->stores, lw_findings_get_store (self->model));

  for (LwCheckKind kind = 0; kind < LW_N_SANITIZER_CHECKS; kind++)
    {
      gtk_widget_set_visible (gtk_widget_get_parent (self->offer_buttons[kind]),
                              lw_checker_offers (get_checker (self), kind));
      has_offers |= lw_checker_offers (get_checker (self), kind);
    }
  gtk_widget_set_visible (self->offers, has_offers);
  gtk_widget_set_visible (self->ignore_button,
                          lw_checker_get_check (get_checker (self))->kind == LW_CHECK_NANS);
}

/* @columns end with an empty one. */
static LwTable *
make_table (LwCheckerPanel *self, gpointer rows, const char *label, const LwColumn *columns)
{
  LwTable *table = lw_table_new (rows, label);
  GtkGesture *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_PRIMARY,
                                    "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  g_autoptr (GMenu) menu = g_menu_new ();

  for (; columns->title != NULL; columns++)
    lw_table_add_column (table, columns, self);
  if (rows != self->bad_accesses && rows != self->places)
    g_menu_append (menu, _ ("_Debug This Finding"), "win.debug-finding");
  g_menu_append (menu, _ ("_Copy"), "table.copy");
  g_menu_append (menu, _ ("Copy _All"), "table.copy-all");
  lw_table_set_menu (table, G_MENU_MODEL (menu));

  g_signal_connect_swapped (table, "activate", G_CALLBACK (reveal), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_clicked), self);
  gtk_widget_add_controller (GTK_WIDGET (table), GTK_EVENT_CONTROLLER (click));
  return table;
}

static GtkStack *
make_details (LwCheckerPanel *self)
{
  static const LwColumn bad_access_columns[] = {
    { N_ ("Block"), 120, FALSE, get_block },
    { N_ ("Thread"), 120, FALSE, get_thread },
    { N_ ("Address"), 150, TRUE, get_address },
    { NULL },
  };
  static const LwColumn place_columns[] = {
    { N_ ("Access"), 100, FALSE, get_role },
    { N_ ("Source"), 140, FALSE, get_part, NULL, update_part },
    { N_ ("Function"), 150, TRUE, get_function },
    { NULL },
  };
  static const LwColumn store_columns[] = {
    { N_ ("Launch"), 64, FALSE, get_launch },         { N_ ("Block"), 96, FALSE, get_store_block },
    { N_ ("Thread"), 80, FALSE, get_store_thread },   { N_ ("Value"), 90, FALSE, get_value },
    { N_ ("Address"), 110, TRUE, get_store_address }, { NULL },
  };
  GtkStack *stack = g_object_new (GTK_TYPE_STACK, "visible", FALSE, NULL);

  self->store_table = make_table (self, self->stores, _ ("Stores of the finding"), store_columns);
  g_signal_connect_swapped (self->store_table, "selected", G_CALLBACK (on_store_selected), self);
  g_signal_connect_swapped (self->store_table, "activate", G_CALLBACK (debug_store), self);

  gtk_stack_add_named (stack,
                       GTK_WIDGET (make_table (self, self->bad_accesses,
                                               _ ("Threads of the finding"), bad_access_columns)),
                       "threads");
  gtk_stack_add_named (
      stack,
      GTK_WIDGET (make_table (self, self->places, _ ("Places of the finding"), place_columns)),
      "places");
  gtk_stack_add_named (stack, GTK_WIDGET (self->store_table), "stores");
  return stack;
}

static char *
dup_check_action (LwCheckKind kind)
{
  return g_strconcat ("win.check-memory::", lw_check_kind_get_name (kind), NULL);
}

GMenu *
lw_checks_menu_new (void)
{
  GMenu *menu = g_menu_new ();

  for (LwCheckKind kind = LW_CHECK_ACCESSES + 1; kind < LW_N_SANITIZER_CHECKS; kind++)
    {
      g_autofree char *action = dup_check_action (kind);

      g_menu_append (menu, lw_check_kind_get_label (kind), action);
    }
  return menu;
}

static GtkWidget *
make_offers (LwCheckerPanel *self)
{
  GtkFlowBox *box = g_object_new (GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE,
                                  "css-classes", (const char *[]){ "panel-toolbar", NULL }, NULL);

  for (LwCheckKind kind = 0; kind < LW_N_SANITIZER_CHECKS; kind++)
    {
      g_autofree char *action = dup_check_action (kind);
      g_autofree char *label =
          g_strdup_printf (_ ("Check for %s"), lw_check_kind_get_subject (kind));

      self->offer_buttons[kind] = gtk_button_new_with_label (label);
      gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (self->offer_buttons[kind]), action);
      gtk_flow_box_append (box, self->offer_buttons[kind]);
      gtk_widget_set_focusable (gtk_widget_get_parent (self->offer_buttons[kind]), FALSE);
    }
  return GTK_WIDGET (box);
}

static GtkWidget *
make_content (LwCheckerPanel *self)
{
  static const LwColumn columns[] = {
    { N_ ("Source"), 120, FALSE, get_place, NULL, update_place },
    { N_ ("Finding"), 200, TRUE, get_text, NULL, update_text },
    { N_ ("Count"), 60, FALSE, get_count },
    { NULL },
  };
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->findings = make_table (self, lw_findings_get_rows (self->model), _ ("Findings"), columns);
  g_signal_connect_swapped (self->findings, "selected", G_CALLBACK (on_row_selected), self);
  self->details = make_details (self);
  self->offers = make_offers (self);

  gtk_box_append (content,
                  g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "position",
                                150, "resize-start-child", FALSE, "vexpand", TRUE, "start-child",
                                self->findings, "end-child", self->details, NULL));
  gtk_box_append (content, self->offers);
  return GTK_WIDGET (content);
}

static GtkWidget *
add_button (GtkWidget *box, const char *label, const char *action)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", label, "action-name", action, NULL);

  gtk_box_append (GTK_BOX (box), button);
  return button;
}

static GtkWidget *
make_toolbar (LwCheckerPanel *self)
{
  GtkWidget *toolbar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *more = g_object_new (GTK_TYPE_MENU_BUTTON, "tooltip-text", _ ("Other Checks"), NULL);
  g_autoptr (GMenu) menu = lw_checks_menu_new ();
  g_autoptr (GMenu) searches = g_menu_new ();
  g_autofree char *first = dup_check_action (LW_CHECK_ACCESSES);

  g_menu_prepend (menu, lw_check_kind_get_label (LW_CHECK_ACCESSES), first);
  g_menu_append (searches, _ ("Find Fir_st NaN"), "win.find-nan('')");
  g_menu_append (searches, _ ("Find First NaN or Infinit_y"), "win.find-nan::inf");
  g_menu_append (searches, _ ("Stop _Ignoring Places"), "win.stop-ignoring");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (searches));
  lw_menu_button_set_menu (more, menu);
  lw_widget_set_label (more, _ ("Other Checks"));

  add_button (toolbar, _ ("Run Check"), "win.check-again");
  gtk_box_append (GTK_BOX (toolbar), more);
  add_button (toolbar, _ ("Debug This Finding"), "win.debug-finding");
  self->ignore_button = add_button (toolbar, _ ("Ignore"), "win.ignore-finding");
  gtk_widget_set_tooltip_text (self->ignore_button, _ ("Search again without this place"));
  return toolbar;
}

static void
lw_checker_panel_constructed (GObject *object)
{
  LwCheckerPanel *self = LW_CHECKER_PANEL (object);

  G_OBJECT_CLASS (lw_checker_panel_parent_class)->constructed (object);

  self->model = lw_panel_get_model (self);
  self->bad_accesses = g_list_store_new (LW_TYPE_BAD_ACCESS_ROW);
  self->places = g_list_store_new (LW_TYPE_FINDING_PLACE);
  self->stores = g_list_store_new (LW_TYPE_GPU_STORE);
  lw_panel_set_toolbar (self, make_toolbar (self));
  lw_panel_set_content (self, make_content (self));

  g_signal_connect_object (self->model, "changed", G_CALLBACK (on_changed), self,
                           G_CONNECT_SWAPPED);
  on_changed (self);
}

static void
lw_checker_panel_dispose (GObject *object)
{
  LwCheckerPanel *self = LW_CHECKER_PANEL (object);

  if (self->findings != NULL)
    {
      g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->findings), self);
      g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->store_table), self);
    }
  g_signal_handlers_disconnect_by_data (self->model, self);
  g_clear_object (&self->bad_accesses);
  g_clear_object (&self->places);
  g_clear_object (&self->stores);
  g_clear_object (&self->shown);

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
