#include "panels/source/lw-find-results-panel.h"

#include <glib/gi18n.h>

#include "core/search/lw-find-results.h"
#include "panels/base/lw-table.h"

struct _LwFindResultsPanel
{
  LwPanel parent_instance;

  LwFindResults *model;
  LwTable *table;
  GtkWidget *form;
  GtkEditable *text;
  GtkEditable *files;
  GtkToggleButton *matches_case;
  GtkToggleButton *matches_words;
  GtkToggleButton *is_regex;
};

G_DEFINE_FINAL_TYPE (LwFindResultsPanel, lw_find_results_panel, LW_TYPE_PANEL)

LwTextQuery
lw_find_results_panel_get_query (LwFindResultsPanel *self)
{
  return (LwTextQuery){ gtk_editable_get_text (self->text), gtk_editable_get_text (self->files),
                        gtk_toggle_button_get_active (self->matches_case),
                        gtk_toggle_button_get_active (self->matches_words),
                        gtk_toggle_button_get_active (self->is_regex) };
}

void
lw_find_results_panel_fill (LwFindResultsPanel *self, const char *text, const char *files)
{
  if (text != NULL)
    gtk_editable_set_text (self->text, text);
  if (files != NULL)
    gtk_editable_set_text (self->files, files);
}

static void
search (LwFindResultsPanel *self)
{
  if (*gtk_editable_get_text (self->text) != '\0')
    gtk_widget_activate_action (GTK_WIDGET (self), "win.find-text", "s",
                                gtk_editable_get_text (self->text));
}

static char *
get_place (gpointer row, gpointer model)
{
  g_autofree char *file = lw_find_results_dup_file (model, row);

  return g_strdup_printf ("%s:%d", file, LW_SPOT (row)->line);
}

static GtkWidget *
make_place (gpointer data)
{
  GtkWidget *cell = lw_cell_new ();

  gtk_inscription_set_text_overflow (GTK_INSCRIPTION (cell),
                                     GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START);
  return cell;
}

static void
update_place (GtkWidget *cell, gpointer row, gpointer model)
{
  g_autofree char *place = get_place (row, model);

  lw_cell_set_text (cell, place);
  lw_widget_set_tooltip (cell, place);
}

static char *
get_text (gpointer row, gpointer data)
{
  return g_strdup (LW_SPOT (row)->label);
}

static void
update_text (GtkWidget *cell, gpointer row, gpointer data)
{
  gtk_widget_add_css_class (cell, "code");
}

static void
go_to (LwFindResultsPanel *self, LwSpot *spot)
{
  g_autofree char *number = NULL;
  guint position;

  if (spot == NULL ||
      !g_list_store_find (G_LIST_STORE (lw_find_results_get_rows (self->model)), spot, &position))
    return;
  number = g_strdup_printf ("%u", position + 1);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.go-to-result", "s", number);
}

/* After the list has taken the keyboard, which is to go on to the source. */
static void
on_released (LwFindResultsPanel *self, int n_press, double x, double y)
{
  go_to (self, lw_table_get_row_at (self->table, x, y, NULL));
}

static void
follow_current (LwFindResultsPanel *self)
{
  if (lw_find_results_get_current (self->model) >= 0)
    lw_table_select (self->table, (guint) lw_find_results_get_current (self->model));
}

static gboolean
lw_find_results_panel_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (LW_FIND_RESULTS_PANEL (widget)->text));
}

static void
lw_find_results_panel_constructed (GObject *object)
{
  static const LwColumn columns[] = {
    { N_ ("Source"), 170, FALSE, get_place, make_place, update_place },
    { N_ ("Text"), 200, TRUE, get_text, NULL, update_text },
  };
  LwFindResultsPanel *self = LW_FIND_RESULTS_PANEL (object);
  GtkGesture *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_PRIMARY,
                                    "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  g_autoptr (GMenu) menu = g_menu_new ();

  G_OBJECT_CLASS (lw_find_results_panel_parent_class)->constructed (object);

  self->model = lw_panel_get_model (self);
  self->table = lw_table_new (lw_find_results_get_rows (self->model), _ ("Find Results"));
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    lw_table_add_column (self->table, &columns[i], self->model);
  g_menu_append (menu, _ ("_Copy"), "table.copy");
  g_menu_append (menu, _ ("Copy _All"), "table.copy-all");
  lw_table_set_menu (self->table, G_MENU_MODEL (menu));
  g_signal_connect_swapped (self->table, "activate", G_CALLBACK (go_to), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  gtk_widget_add_controller (GTK_WIDGET (self->table), GTK_EVENT_CONTROLLER (click));
  g_signal_connect_object (self->model, "changed", G_CALLBACK (follow_current), self,
                           G_CONNECT_SWAPPED);

  lw_panel_set_toolbar (self, self->form);
  lw_panel_set_content (self, GTK_WIDGET (self->table));
}

static void
lw_find_results_panel_class_init (LwFindResultsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = lw_find_results_panel_constructed;
  widget_class->grab_focus = lw_find_results_panel_grab_focus;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/panels/source/lw-find-results-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, LwFindResultsPanel, form);
  gtk_widget_class_bind_template_child (widget_class, LwFindResultsPanel, text);
  gtk_widget_class_bind_template_child (widget_class, LwFindResultsPanel, files);
  gtk_widget_class_bind_template_child (widget_class, LwFindResultsPanel, matches_case);
  gtk_widget_class_bind_template_child (widget_class, LwFindResultsPanel, matches_words);
  gtk_widget_class_bind_template_child (widget_class, LwFindResultsPanel, is_regex);
  gtk_widget_class_bind_template_callback (widget_class, search);
}

static void
lw_find_results_panel_init (LwFindResultsPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
