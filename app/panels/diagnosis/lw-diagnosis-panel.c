#include "panels/diagnosis/lw-diagnosis-panel.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/diagnosis/lw-diagnosis.h"
#include "core/diagnosis/lw-fault-text.h"
#include "core/inferior/lw-inferior-focus.h"
#include "panels/base/lw-heading.h"
#include "panels/base/lw-table.h"
#include "panels/diagnosis/lw-launch-details.h"
#include "panels/diagnosis/lw-wait-graph.h"

/* A faulting warp, or a group of threads. It leads to its first thread. */
#define LW_TYPE_LEAD_ROW (lw_lead_row_get_type ())
G_DECLARE_FINAL_TYPE (LwLeadRow, lw_lead_row, LW, LEAD_ROW, LwRow)

struct _LwLeadRow
{
  LwRow parent_instance;

  char *text;
  const char *file; /* interned */
  int line;
  guint n_threads; /* 0 if that is not known */
  gboolean is_fault;
  LwFocus first;
};

struct _LwDiagnosisPanel
{
  LwPanel parent_instance;

  LwDiagnosis *diagnosis;
  GListStore *rows;
  guint n_filled;
  LwHang *drawn; /* may be NULL */

  GtkWidget *content;
  GtkWidget *title;
  GtkWidget *summary;
  GtkWidget *verdict;
  GtkWidget *look_again;
  GtkWidget *pictures;
  GtkWidget *instruction;
  GtkWidget *details;
  GtkWidget *notes;
};

G_DEFINE_FINAL_TYPE (LwLeadRow, lw_lead_row, LW_TYPE_ROW)
G_DEFINE_FINAL_TYPE (LwDiagnosisPanel, lw_diagnosis_panel, LW_TYPE_PANEL)

static void
lw_lead_row_finalize (GObject *object)
{
  g_free (LW_LEAD_ROW (object)->text);

  G_OBJECT_CLASS (lw_lead_row_parent_class)->finalize (object);
}

static void
lw_lead_row_class_init (LwLeadRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_lead_row_finalize;
}

static void
lw_lead_row_init (LwLeadRow *self)
{
}

static char *
get_marker (gpointer row, gpointer data)
{
  return g_strdup (LW_LEAD_ROW (row)->is_fault ? "!" : "");
}

static char *
get_text (gpointer row, gpointer data)
{
  return g_strdup (LW_LEAD_ROW (row)->text);
}

static char *
get_count (gpointer row, gpointer data)
{
  return LW_LEAD_ROW (row)->n_threads > 0 ? g_strdup_printf ("%u", LW_LEAD_ROW (row)->n_threads)
                                          : NULL;
}

static char *
get_location (gpointer row, gpointer data)
{
  return lw_text_location (LW_LEAD_ROW (row)->file, LW_LEAD_ROW (row)->line);
}

static void
update_marker (GtkWidget *cell, gpointer row, gpointer data)
{
  lw_widget_toggle_class (cell, "at-fault", TRUE);
}

static void
update_link (GtkWidget *cell, gpointer row, gpointer data)
{
  lw_widget_toggle_class (cell, "lead", TRUE);
  gtk_widget_set_cursor_from_name (cell, "pointer");
  lw_widget_set_tooltip (cell, LW_LEAD_ROW (row)->text);
}

/* Takes @text. Rows are reused, so the one just clicked keeps the keyboard. */
static void
fill_row (LwDiagnosisPanel *self,
          char *text,
          const char *file,
          int line,
          guint n_threads,
          const LwFocus *first,
          gboolean is_fault)
{
  g_autoptr (LwLeadRow) row = g_list_model_get_item (G_LIST_MODEL (self->rows), self->n_filled++);
  gboolean is_new = row == NULL;

  if (is_new)
    row = g_object_new (LW_TYPE_LEAD_ROW, NULL);
  g_free (row->text);
  row->text = text;
  row->file = g_intern_string (file);
  row->line = line;
  row->n_threads = n_threads;
  row->first = *first;
  row->is_fault = is_fault;

  if (is_new)
    g_list_store_append (self->rows, row);
  else
    lw_row_changed (row);
}

static void
fill_rows (LwDiagnosisPanel *self, const LwReport *report)
{
  const LwFault *fault = report->fault;

  self->n_filled = 0;
  for (guint i = 0, n_faulting = 0;
       fault != NULL && i < MIN (fault->warps->len, LW_MAX_LISTED_WARPS + 1); i++)
    {
      const LwWarpFault *warp = &g_array_index (fault->warps, LwWarpFault, i);
      guint count = (guint) __builtin_popcount (warp->faulting_lanes);

      fill_row (self,
                i < LW_MAX_LISTED_WARPS ? lw_warp_fault_describe (warp)
                                        : lw_fault_describe_rest (fault->warps->len - i),
                fault->file, fault->line,
                i < LW_MAX_LISTED_WARPS ? count : fault->threads->len - n_faulting,
                count > 0 ? &g_array_index (fault->threads, LwFaultingThread, n_faulting).thread
                          : &fault->reported,
                TRUE);
      n_faulting += count;
    }

  for (guint i = 0; report->hang != NULL && i < report->hang->groups->len; i++)
    {
      const LwThreadGroup *group = &g_array_index (report->hang->groups, LwThreadGroup, i);

      fill_row (self, lw_thread_group_describe (group), group->file, group->line, group->n_threads,
                &group->first, FALSE);
    }
  g_list_store_splice (self->rows, self->n_filled,
                       g_list_model_get_n_items (G_LIST_MODEL (self->rows)) - self->n_filled, NULL,
                       0);
}

/* Takes @text, which may be NULL. */
static void
show_text (GtkWidget *label, char *text)
{
  if (text != NULL && !g_str_equal (text, gtk_label_get_text (GTK_LABEL (label))))
    gtk_label_set_text (GTK_LABEL (label), text);
  gtk_widget_set_visible (label, text != NULL);
  g_free (text);
}

static GtkWidget *
add_label (GtkWidget *box, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                   "xalign", 0.0, "selectable", TRUE, "hexpand", TRUE, NULL);

  gtk_widget_add_css_class (label, css_class);
  gtk_box_append (GTK_BOX (box), label);
  return label;
}

static void
draw_pattern (LwDiagnosisPanel *self, const LwBlockPattern *pattern)
{
  g_autofree char *blocks = lw_block_pattern_describe (pattern);

  if (lw_dim3_volume (self->drawn->grid_dim) > 1)
    show_text (
        add_label (self->pictures, pattern->is_odd ? "at-fault" : "heading"),
        g_strdup_printf (pattern->is_odd ? _ ("! In %s, unlike most") : _ ("In %s"), blocks));
  gtk_box_append (GTK_BOX (self->pictures),
                  lw_wait_graph_new (lw_panel_get_inferior (self), self->drawn, pattern));
}

/* A kernel that has hit a breakpoint has threads that wait too, but no hang to draw. */
static void
show_hang (LwDiagnosisPanel *self, const LwReport *report)
{
  LwInferior *inferior = lw_panel_get_inferior (self);
  const LwStop *stop = lw_inferior_get_stop (inferior);
  LwHang *hang = stop != NULL && (stop->reason == LW_STOP_INTERRUPT || stop->reason == LW_STOP_DUMP)
                     ? report->hang
                     : NULL;

  show_text (self->verdict, hang != NULL ? g_strdup (lw_hang_get_verdict (hang)) : NULL);
  gtk_widget_set_visible (self->look_again, hang != NULL && lw_inferior_is_live (inferior));
  gtk_widget_set_visible (self->pictures, hang != NULL && hang->patterns->len > 0);
  if (hang == self->drawn)
    return;

  g_clear_pointer (&self->drawn, lw_hang_unref);
  self->drawn = hang != NULL ? lw_hang_ref (hang) : NULL;
  lw_widget_unparent_children (self->pictures);
  for (guint i = 0; hang != NULL && i < hang->patterns->len; i++)
    if (lw_hang_shows_pattern (hang, i))
      draw_pattern (self, g_ptr_array_index (hang->patterns, i));
}

static void
on_changed (LwDiagnosisPanel *self)
{
  const LwReport *report = lw_diagnosis_get_report (self->diagnosis);
  gboolean has_report = report->kernel != NULL || report->exception != NULL;

  gtk_widget_set_child_visible (self->content, has_report);
  lw_panel_set_action_enabled (self, "copy-report", has_report);
  lw_widget_toggle_class (self->title, "at-fault",
                          report->fault != NULL || report->exception != NULL);
  show_text (self->title, lw_report_dup_title (report));
  lw_widget_set_tooltip (self->title, report->kernel != NULL ? report->kernel->name : NULL);
  show_text (self->summary, lw_report_dup_summary (report));
  show_text (self->instruction,
             report->fault != NULL ? g_strdup (report->fault->instruction) : NULL);
  show_text (self->notes, lw_report_dup_notes (report));
  lw_launch_details_show (LW_LAUNCH_DETAILS (self->details), report);
  show_hang (self, report);
  fill_rows (self, report);
}

static void
on_activate (LwDiagnosisPanel *self, LwLeadRow *row)
{
  lw_inferior_set_focus_on_line (lw_panel_get_inferior (self), &row->first, row->file, row->line);
}

static void
copy_report (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  g_autofree char *text =
      lw_report_to_text (lw_diagnosis_get_report (LW_DIAGNOSIS_PANEL (data)->diagnosis));

  lw_widget_copy_text (data, text);
}

static GtkWidget *
make_heading (LwDiagnosisPanel *self)
{
  GtkWidget *heading = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  GtkWidget *top = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *copy = g_object_new (GTK_TYPE_BUTTON, "icon-name", "edit-copy-symbolic", "has-frame",
                                  FALSE, "valign", GTK_ALIGN_START, "action-name",
                                  "panel.copy-report", "tooltip-text", _ ("Copy Report"), NULL);

  gtk_widget_add_css_class (heading, "conclusion");
  gtk_box_append (GTK_BOX (heading), top);
  self->title = add_label (top, "heading");
  self->summary = add_label (heading, "summary");
  self->verdict = add_label (heading, "heading");
  self->look_again = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Look Again"), "halign",
                                   GTK_ALIGN_START, "action-name", "win.look-again", "tooltip-text",
                                   _ ("Run for a second, to tell a hang from slow progress"), NULL);
  gtk_box_append (GTK_BOX (heading), self->look_again);
  self->pictures = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);
  gtk_box_append (GTK_BOX (heading), self->pictures);
  self->details = lw_launch_details_new ();
  gtk_box_append (GTK_BOX (heading), self->details);
  self->instruction = add_label (heading, "code");
  self->notes = add_label (heading, "dim");
  gtk_widget_add_css_class (self->instruction, "dim");
  lw_widget_set_label (copy, _ ("Copy Report"));
  gtk_box_append (GTK_BOX (top), copy);

  return lw_heading_new (heading, -1);
}

static GtkWidget *
make_table (LwDiagnosisPanel *self)
{
  static const LwColumn columns[] = {
    { "", 22, FALSE, get_marker, NULL, update_marker },
    { N_ ("Location"), 200, TRUE, get_text, NULL, update_link },
    { N_ ("Threads"), 74, FALSE, get_count },
    { N_ ("Source"), 130, FALSE, get_location, NULL, lw_cell_update_place },
  };
  LwTable *table =
      lw_table_new (G_LIST_MODEL (self->rows), _ ("Faulting threads and thread locations"));
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    lw_table_add_column (table, &columns[i], NULL);
  g_menu_append (menu, _ ("_Copy"), "table.copy");
  g_menu_append (menu, _ ("Copy _All"), "table.copy-all");
  lw_table_set_menu (table, G_MENU_MODEL (menu));
  gtk_column_view_set_single_click_activate (lw_table_get_view (table), TRUE);
  gtk_widget_set_vexpand (GTK_WIDGET (table), TRUE);
  g_signal_connect_swapped (table, "activate", G_CALLBACK (on_activate), self);
  return GTK_WIDGET (table);
}

static void
lw_diagnosis_panel_constructed (GObject *object)
{
  static const GActionEntry actions[] = { { .name = "copy-report", .activate = copy_report } };
  LwDiagnosisPanel *self = LW_DIAGNOSIS_PANEL (object);

  G_OBJECT_CLASS (lw_diagnosis_panel_parent_class)->constructed (object);

  self->diagnosis = lw_panel_get_model (self);
  self->rows = g_list_store_new (LW_TYPE_LEAD_ROW);
  self->content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_box_append (GTK_BOX (self->content), make_heading (self));
  gtk_box_append (GTK_BOX (self->content), make_table (self));

  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  lw_panel_set_content (self, self->content);
  g_signal_connect_object (self->diagnosis, "changed", G_CALLBACK (on_changed), self,
                           G_CONNECT_SWAPPED);
  on_changed (self);
}

static void
lw_diagnosis_panel_finalize (GObject *object)
{
  g_object_unref (LW_DIAGNOSIS_PANEL (object)->rows);
  g_clear_pointer (&LW_DIAGNOSIS_PANEL (object)->drawn, lw_hang_unref);

  G_OBJECT_CLASS (lw_diagnosis_panel_parent_class)->finalize (object);
}

static void
lw_diagnosis_panel_class_init (LwDiagnosisPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_diagnosis_panel_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_diagnosis_panel_finalize;
}

static void
lw_diagnosis_panel_init (LwDiagnosisPanel *self)
{
}
