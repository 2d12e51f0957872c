#include "panels/history/lw-compare-panel.h"

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/history/lw-comparison.h"
#include "panels/base/lw-table.h"

/* In bytes: a shorter common start of two values is kept. */
#define MIN_SKIPPED 8

/* All that belongs to one of the two lanes. */
typedef struct
{
  guint index;
  GtkSpinButton *lane;
  GtkWidget *place;
  GtkColumnViewColumn *column;
} Side;

struct _LwComparePanel
{
  LwPanel parent_instance;

  LwComparison *comparison;
  Side sides[2];
  GtkLabel *summary;
  GtkWidget *branch_button;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (LwComparePanel, lw_compare_panel, LW_TYPE_PANEL)

static char *
get_sign (gpointer row, gpointer data)
{
  static const char *const signs[] = {
    [LW_DIFFERENCE_VALUES] = "≠",
    [LW_DIFFERENCE_ONE_SIDED] = "≠",
    [LW_DIFFERENCE_UNKNOWN] = "?",
    [LW_DIFFERENCE_NONE] = "",
  };

  return g_strdup (signs[LW_COMPARED_VARIABLE (row)->difference]);
}

static char *
get_name (gpointer item, gpointer data)
{
  LwComparedVariable *row = item;

  return row->is_shadowed ? g_strdup_printf (_ ("%s (shadowed)"), row->name) : g_strdup (row->name);
}

static char *
get_value (gpointer row, gpointer side)
{
  return g_strdup (LW_COMPARED_VARIABLE (row)->texts[((Side *) side)->index]);
}

static char *
get_type (gpointer row, gpointer data)
{
  return g_strdup (LW_COMPARED_VARIABLE (row)->type);
}

static char *
get_function (gpointer row, gpointer data)
{
  return g_strdup (LW_COMPARED_VARIABLE (row)->function);
}

static void
update_text (GtkWidget *cell, gpointer row, gpointer data)
{
  lw_widget_toggle_class (cell, "code", TRUE);
  lw_widget_toggle_class (cell, "dim",
                          LW_COMPARED_VARIABLE (row)->difference > LW_DIFFERENCE_ONE_SIDED);
  lw_widget_set_tooltip (cell, gtk_inscription_get_text (GTK_INSCRIPTION (cell)));
}

/* A type or a function. The whole name is what is copied, and in the tooltip. */
static void
update_long_name (GtkWidget *cell, gpointer row, gpointer data)
{
  g_autofree char *brief =
      lw_name_shorten (gtk_inscription_get_text (GTK_INSCRIPTION (cell)), NULL);

  update_text (cell, row, NULL);
  lw_cell_set_text (cell, brief);
}

/* Two tensors begin with the same layout, which alone would fill the cell. */
static void
skip_to_difference (GtkWidget *cell, const char *text, const char *other)
{
  g_autofree char *rest = NULL;
  gsize start = 0;

  for (gsize i = 0; text[i] != '\0' && text[i] == other[i]; i++)
    if (text[i] == '{' || (text[i] == ' ' && i > 0 && text[i - 1] == ','))
      start = i;

  if (start >= MIN_SKIPPED && !g_str_equal (text, other))
    lw_cell_set_text (cell, rest = g_strconcat ("…", text + start, NULL));
}

static void
update_value (GtkWidget *cell, gpointer item, gpointer side)
{
  LwComparedVariable *row = item;
  const char *explanation = row->explanations[((Side *) side)->index];

  update_text (cell, row, NULL);
  lw_widget_toggle_class (cell, "differs", row->difference == LW_DIFFERENCE_VALUES);
  lw_widget_toggle_class (cell, "failure", explanation != NULL);
  if (explanation != NULL)
    lw_widget_set_tooltip (cell, explanation);
  else if (row->difference == LW_DIFFERENCE_VALUES)
    skip_to_difference (cell, row->texts[((Side *) side)->index],
                        row->texts[!((Side *) side)->index]);
}

static void
update (LwComparePanel *self)
{
  const char *summary = lw_comparison_get_summary (self->comparison);
  const char *file;
  int line;

  self->is_updating = TRUE;
  for (Side *side = self->sides; side < self->sides + 2; side++)
    {
      guint lane = lw_comparison_get_lane (self->comparison, side->index);
      const char *place = lw_comparison_get_place (self->comparison, side->index);
      g_autofree char *title = g_strdup_printf (_ ("Lane %u"), lane);

      if (gtk_spin_button_get_value_as_int (side->lane) != (int) lane)
        gtk_spin_button_set_value (side->lane, lane);
      lw_cell_set_text (side->place, place != NULL ? place : "");
      lw_widget_set_tooltip (side->place, place != NULL ? place : "");
      gtk_column_view_column_set_title (side->column, title);
    }
  self->is_updating = FALSE;

  gtk_label_set_text (self->summary, summary != NULL ? summary : "");
  gtk_widget_set_visible (self->branch_button,
                          lw_comparison_get_branch (self->comparison, &file, &line));
}

static void
on_lane_chosen (LwComparePanel *self)
{
  if (!self->is_updating)
    lw_comparison_set_lanes (self->comparison,
                             (guint) gtk_spin_button_get_value_as_int (self->sides[0].lane),
                             (guint) gtk_spin_button_get_value_as_int (self->sides[1].lane));
}

static void
go_to_branch (LwComparePanel *self)
{
  const char *file;
  int line;

  if (lw_comparison_get_branch (self->comparison, &file, &line))
    lw_session_reveal (lw_panel_get_session (self), file, line);
}

static GtkWidget *
make_toolbar (LwComparePanel *self)
{
  GtkWidget *toolbar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  for (guint i = 0; i < 2; i++)
    {
      Side *side = &self->sides[i];

      side->index = i;
      side->lane = GTK_SPIN_BUTTON (gtk_spin_button_new_with_range (0, LW_WARP_SIZE - 1, 1));
      side->place = lw_cell_new ();
      gtk_widget_add_css_class (side->place, "dim");
      lw_widget_set_label (side->lane, i == 0 ? _ ("First lane") : _ ("Second lane"));
      g_signal_connect_swapped (side->lane, "value-changed", G_CALLBACK (on_lane_chosen), self);
      gtk_box_append (GTK_BOX (toolbar), GTK_WIDGET (side->lane));
      gtk_box_append (GTK_BOX (toolbar), side->place);
    }
  return toolbar;
}

static GtkWidget *
make_heading (LwComparePanel *self)
{
  GtkWidget *heading = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  self->summary = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                "xalign", 0.0, "hexpand", TRUE, "selectable", TRUE, "lines", 3,
                                "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->branch_button =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Go to Branch"), "valign", GTK_ALIGN_START, NULL);
  g_signal_connect_swapped (self->branch_button, "clicked", G_CALLBACK (go_to_branch), self);
  gtk_box_append (GTK_BOX (heading), GTK_WIDGET (self->summary));
  gtk_box_append (GTK_BOX (heading), self->branch_button);
  gtk_widget_add_css_class (heading, "panel-toolbar");
  return heading;
}

static GtkWidget *
make_table (LwComparePanel *self)
{
  static const LwColumn sign = { "", 22, FALSE, get_sign, NULL, update_text };
  static const LwColumn name = { N_ ("Name"), 110, TRUE, get_name, NULL, update_text };
  static const LwColumn value = { "", 116, TRUE, get_value, NULL, update_value };
  static const LwColumn type = { N_ ("Type"), 90, FALSE, get_type, NULL, update_long_name };
  static const LwColumn function = { N_ ("Function"), 90,   FALSE,
                                     get_function,    NULL, update_long_name };
  LwTable *table = lw_table_new (lw_comparison_get_rows (self->comparison), _ ("Compare Lanes"));
  g_autoptr (GMenu) menu = g_menu_new ();

  lw_table_add_column (table, &sign, NULL);
  lw_table_add_column (table, &name, NULL);
  for (guint i = 0; i < 2; i++)
    self->sides[i].column = lw_table_add_column (table, &value, &self->sides[i]);
  lw_table_add_column (table, &type, NULL);
  lw_table_add_column (table, &function, NULL);

  g_menu_append (menu, _ ("_Copy"), "table.copy");
  g_menu_append (menu, _ ("Copy _All"), "table.copy-all");
  lw_table_set_menu (table, G_MENU_MODEL (menu));
  gtk_widget_set_vexpand (GTK_WIDGET (table), TRUE);
  return GTK_WIDGET (table);
}

static void
lw_compare_panel_constructed (GObject *object)
{
  LwComparePanel *self = LW_COMPARE_PANEL (object);
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  G_OBJECT_CLASS (lw_compare_panel_parent_class)->constructed (object);

  self->comparison = lw_panel_get_model (self);
  lw_panel_set_toolbar (self, make_toolbar (self));
  gtk_box_append (GTK_BOX (content), make_heading (self));
  gtk_box_append (GTK_BOX (content), make_table (self));
  lw_panel_set_content (self, content);
  gtk_widget_add_css_class (GTK_WIDGET (self), "compare");

  g_signal_connect_object (self->comparison, "changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  update (self);
}

static void
lw_compare_panel_class_init (LwComparePanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_compare_panel_constructed;
}

static void
lw_compare_panel_init (LwComparePanel *self)
{
}
