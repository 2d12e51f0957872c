/* How a row of a variable tree looks. */

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "panels/variables/lw-variable-view-private.h"

#define INDENT 14
#define MAX_INDENTS 40
#define CELL_PADDING 14
#define BADGE_WIDTH 64
#define MAX_FITTED_WIDTH 440
#define NAME_WIDTH 86
#define VALUE_WIDTH 186
#define MIN_VALUE_WIDTH 110
#define TYPE_WIDTH 146

static char *
get_name (gpointer row, gpointer data)
{
  return g_strdup (LW_VARIABLE (row)->name);
}

static char *
get_value (gpointer item, gpointer data)
{
  LwVariable *row = item;

  return g_strdup (row->value != NULL ? row->value->text : row->range);
}

static char *
get_type (gpointer item, gpointer data)
{
  LwVariable *row = item;

  return g_strdup (row->value != NULL ? row->value->type : "");
}

static char *
dup_shown_name (LwVariable *row)
{
  if (row->is_shadowed)
    return g_strdup_printf (_ ("%s (shadowed)"), row->name);
  return g_strdup (row->role == LW_VARIABLE_NEW ? _ ("Add a watch") : row->name);
}

static const char *
get_shown_value (LwVariableView *self, LwVariable *row)
{
  if (lw_variable_is_pager (row))
    return self->kind != LW_VARIABLE_VIEW_TIP ? _ ("Go to index…") : "";
  return row->value != NULL ? row->value->text : "";
}

static char *
dup_shown_type (LwVariable *row)
{
  return row->value != NULL ? lw_name_shorten (row->value->type, NULL)
                            : g_strdup (row->range != NULL ? row->range : "");
}

static const char *
get_badge (LwVariable *row)
{
  LwSpace space = row->value != NULL ? row->value->space : LW_SPACE_NONE;

  return space == LW_SPACE_PARAMETER ? "param" : lw_space_get_name (space);
}

static void
on_sign_pressed (GtkGesture *gesture, int n_press, double x, double y, LwVariableView *self)
{
  LwVariable *row =
      lw_table_cell_get_row (gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (gesture)));

  if (row != NULL && (lw_variable_is_expandable (row) || lw_variable_awaits_consent (row)))
    {
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      lw_variable_view_activate (self, row);
    }
}

/* Before the name is a sign that expands the row or, for a watch with a side effect, evaluates it.
 */
static GtkWidget *
create_name (gpointer self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *sign = g_object_new (GTK_TYPE_INSCRIPTION, "min-chars", 0, "nat-chars", 0,
                                  "width-request", INDENT, NULL);
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect (click, "pressed", G_CALLBACK (on_sign_pressed), self);
  gtk_widget_add_controller (sign, GTK_EVENT_CONTROLLER (click));
  gtk_widget_set_css_classes (sign, (const char *[]){ "sign", "dim", NULL });
  gtk_box_append (GTK_BOX (box), sign);
  gtk_box_append (GTK_BOX (box), lw_cell_new ());
  gtk_widget_add_css_class (box, "code");
  return box;
}

/* Name takes what it lacks from Value, unless the user has set its width. It never gives it back,
 * so that it stays still from step to step. */
static gboolean
widen_names (gpointer data)
{
  LwVariableView *self = data;
  int spare = gtk_widget_get_width (GTK_WIDGET (self)) - NAME_WIDTH - VALUE_WIDTH - TYPE_WIDTH;
  int shift = CLAMP (self->widest_name - NAME_WIDTH - MAX (spare, 0) / 2, self->name_shift,
                     VALUE_WIDTH - MIN_VALUE_WIDTH + MAX (spare, 0) / 4);

  self->widening_source = 0;
  if (shift > self->name_shift &&
      gtk_column_view_column_get_fixed_width (self->name_column) == NAME_WIDTH + self->name_shift &&
      gtk_column_view_column_get_fixed_width (self->value_column) == VALUE_WIDTH - self->name_shift)
    {
      self->name_shift = MIN (shift, VALUE_WIDTH - 1);
      gtk_column_view_column_set_fixed_width (self->name_column, NAME_WIDTH + self->name_shift);
      gtk_column_view_column_set_fixed_width (self->value_column, VALUE_WIDTH - self->name_shift);
    }
  return G_SOURCE_REMOVE;
}

/* A cell may be filled during layout, when no column must change. */
static void
make_room_for_name (LwVariableView *self, GtkWidget *name, int indent)
{
  const char *text = gtk_inscription_get_text (GTK_INSCRIPTION (name));
  int width;

  if (self->kind == LW_VARIABLE_VIEW_TIP || text == NULL || gtk_widget_get_root (name) == NULL)
    return;
  if (self->character_width == 0)
    {
      g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (name, "0");

      pango_layout_get_pixel_size (layout, &self->character_width, NULL);
    }

  width =
      indent + (int) g_utf8_strlen (text, MAX_FITTED_WIDTH) * self->character_width + CELL_PADDING;
  if (width <= self->widest_name)
    return;
  self->widest_name = width;
  if (self->widening_source == 0)
    self->widening_source = g_idle_add (widen_names, self);
}

static void
update_name (GtkWidget *cell, gpointer item, gpointer data)
{
  LwVariable *row = item;
  GtkWidget *sign = gtk_widget_get_first_child (cell);
  GtkWidget *name = gtk_widget_get_last_child (cell);
  g_autofree char *text = dup_shown_name (row);
  int margin = (int) MIN (row->depth, MAX_INDENTS) * INDENT;

  if (margin != gtk_widget_get_margin_start (sign))
    gtk_widget_set_margin_start (sign, margin);
  lw_cell_set_text (sign, lw_variable_awaits_consent (row)   ? "↻"
                          : !lw_variable_is_expandable (row) ? ""
                          : row->is_expanded                 ? "▾"
                                                             : "▸");
  lw_cell_set_text (name, text);
  make_room_for_name (data, name, margin + INDENT);
  lw_widget_toggle_class (sign, "offer", lw_variable_awaits_consent (row));
  lw_widget_toggle_class (name, "offer", lw_variable_is_pager (row));
  lw_widget_toggle_class (name, "failure", row->role == LW_VARIABLE_NEW || row->is_shadowed);
}

static GtkWidget *
create_value (gpointer data)
{
  GtkWidget *cell = lw_cell_new ();

  gtk_widget_add_css_class (cell, "code");
  return cell;
}

static void
update_value (GtkWidget *cell, gpointer item, gpointer self)
{
  LwVariable *row = item;
  const LwValue *value = row->value;

  lw_cell_set_text (cell, get_shown_value (self, row));
  lw_widget_toggle_class (cell, "offer", lw_variable_is_pager (row));
  lw_widget_toggle_class (cell, "changed", value != NULL && row->has_changed);
  lw_widget_toggle_class (cell, "failure", value != NULL && value->error != NULL);
}

static GtkWidget *
create_type (gpointer data)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2);
  GtkWidget *type = lw_cell_new ();
  GtkWidget *badge = gtk_label_new (NULL);

  gtk_widget_set_css_classes (type, (const char *[]){ "code", "dim", NULL });
  gtk_widget_add_css_class (badge, "badge");
  gtk_box_append (GTK_BOX (box), type);
  gtk_box_append (GTK_BOX (box), badge);
  return box;
}

static void
update_type (GtkWidget *cell, gpointer row, gpointer data)
{
  GtkWidget *badge = gtk_widget_get_last_child (cell);
  const char *text = get_badge (row);
  g_autofree char *type = dup_shown_type (row);

  lw_cell_set_text (gtk_widget_get_first_child (cell), type);
  if (!g_str_equal (text, gtk_label_get_text (GTK_LABEL (badge))))
    gtk_label_set_text (GTK_LABEL (badge), text);
  gtk_widget_set_visible (badge, *text != '\0');
}

static char *
explain (LwVariableView *self, LwVariable *row, GtkColumnViewColumn *column)
{
  const LwValue *value = row->value;
  g_autofree char *text = NULL;

  if (lw_variable_awaits_consent (row))
    return g_strdup_printf (_ ("%s Click ↻, or press Enter, to evaluate it once."),
                            value->error->message);
  if (column == self->name_column)
    return g_strdup (row->is_shadowed ? _ ("An inner variable of the same name hides this one.")
                                      : row->name);
  if (column == self->type_column)
    return g_strdup (value->type);
  if (value->error != NULL)
    return g_strdup (value->error->message);

  text =
      row->has_changed ? g_strdup_printf (_ ("%s (changed)"), value->text) : g_strdup (value->text);
  return g_strjoin ("\n", text, value->allocation, NULL);
}

static gboolean
on_query_tooltip (LwVariableView *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  GtkColumnViewColumn *column = self->value_column;
  LwVariable *row = keyboard ? lw_table_get_selected (self->table)
                             : lw_table_get_row_at (self->table, x, y, &column);
  g_autofree char *text = row != NULL && row->value != NULL ? explain (self, row, column) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL && *text != '\0';
}

void
lw_variable_view_add_columns (LwVariableView *self)
{
  static const LwColumn columns[] = {
    { N_ ("Name"), NAME_WIDTH, TRUE, get_name, create_name, update_name },
    { N_ ("Value"), VALUE_WIDTH, TRUE, get_value, create_value, update_value },
    { N_ ("Type"), TYPE_WIDTH, FALSE, get_type, create_type, update_type },
  };

  self->name_column = lw_table_add_column (self->table, &columns[0], self);
  self->value_column = lw_table_add_column (self->table, &columns[1], self);
  self->type_column = lw_table_add_column (self->table, &columns[2], self);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
}

static void
widen (int *width, PangoLayout *layout, const char *text, int extra)
{
  int text_width;

  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, &text_width, NULL);
  *width = CLAMP (text_width + extra + CELL_PADDING, *width, MAX_FITTED_WIDTH);
}

/* Makes each column as wide as its texts. The view itself must have the font of its cells. */
void
lw_variable_view_fit_columns (LwVariableView *self)
{
  GListModel *rows = lw_variable_tree_get_rows (self->tree);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  int widths[3] = { 0 };

  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (LwVariable) row = g_list_model_get_item (rows, i);
      g_autofree char *name = dup_shown_name (row);
      g_autofree char *type = dup_shown_type (row);

      widen (&widths[0], layout, name, (int) (row->depth + 1) * INDENT);
      widen (&widths[1], layout, get_shown_value (self, row), 0);
      widen (&widths[2], layout, type, *get_badge (row) != '\0' ? BADGE_WIDTH : 2);
    }

  gtk_column_view_column_set_fixed_width (self->name_column, widths[0]);
  gtk_column_view_column_set_fixed_width (self->value_column, widths[1]);
  gtk_column_view_column_set_fixed_width (self->type_column, widths[2]);
}
