/* In a kernel the four built-in variables are folded into one line, above the table. */

#include "panels/variables/lw-locals-panel.h"

#include <glib/gi18n.h>

#include "core/values/lw-locals.h"
#include "panels/variables/lw-variable-view.h"

struct _LwLocalsPanel
{
  LwPanel parent_instance;

  LwVariableView *view;
  GtkExpander *built_ins;
  GtkWidget *coordinates;
};

G_DEFINE_FINAL_TYPE (LwLocalsPanel, lw_locals_panel, LW_TYPE_PANEL)

static gboolean
is_of_program (gpointer row, gpointer data)
{
  return !lw_locals_is_built_in (row);
}

static void
fold_built_ins (LwLocalsPanel *self)
{
  g_autoptr (GtkFilter) filter = NULL;

  if (!gtk_expander_get_expanded (self->built_ins))
    filter = GTK_FILTER (gtk_custom_filter_new (is_of_program, NULL, NULL));
  lw_variable_view_set_filter (self->view, filter);
  if (filter == NULL)
    lw_variable_tree_reveal (lw_panel_get_model (self), 0);
}

static void
update (LwLocalsPanel *self)
{
  g_autofree char *text = lw_locals_dup_built_ins (lw_panel_get_model (self));

  lw_cell_set_text (self->coordinates, text);
  lw_widget_set_tooltip (self->coordinates, text);
  gtk_widget_set_visible (GTK_WIDGET (self->built_ins), text != NULL);
}

/* A script can expand a row that is folded away. */
static void
on_row_wanted (LwLocalsPanel *self, guint position, LwVariableTree *tree)
{
  g_autoptr (LwVariable) row = g_list_model_get_item (lw_variable_tree_get_rows (tree), position);

  if (row != NULL && lw_locals_is_built_in (row))
    gtk_expander_set_expanded (self->built_ins, TRUE);
}

static void
lw_locals_panel_constructed (GObject *object)
{
  LwLocalsPanel *self = LW_LOCALS_PANEL (object);
  LwLocals *locals = lw_panel_get_model (self);

  G_OBJECT_CLASS (lw_locals_panel_parent_class)->constructed (object);

  /* Before the view's own handler, which selects the row. */
  g_signal_connect_object (locals, "row-wanted", G_CALLBACK (on_row_wanted), self,
                           G_CONNECT_SWAPPED);
  self->view = lw_variable_view_new (locals, LW_VARIABLE_VIEW_LOCALS, _ ("Locals"));
  lw_panel_set_content (self, GTK_WIDGET (self->view));

  self->coordinates = lw_cell_new ();
  self->built_ins = g_object_new (GTK_TYPE_EXPANDER, "label-widget", self->coordinates, NULL);
  lw_widget_set_label (GTK_WIDGET (self->built_ins), _ ("Built-in variables"));
  gtk_widget_add_css_class (GTK_WIDGET (self->built_ins), "built-ins");
  lw_panel_set_toolbar (self, GTK_WIDGET (self->built_ins));

  g_signal_connect_swapped (self->built_ins, "notify::expanded", G_CALLBACK (fold_built_ins), self);
  g_signal_connect_object (locals, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  fold_built_ins (self);
  update (self);
}

static void
lw_locals_panel_class_init (LwLocalsPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_locals_panel_constructed;
}

static void
lw_locals_panel_init (LwLocalsPanel *self)
{
}
