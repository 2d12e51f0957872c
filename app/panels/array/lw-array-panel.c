#include "panels/array/lw-array-panel.h"

#include <glib/gi18n.h>

#include "core/array/lw-array-text.h"
#include "panels/array/lw-array-view.h"
#include "panels/array/lw-compare-bar.h"
#include "panels/array/lw-partition-bar.h"
#include "panels/memory/lw-memory-widgets.h"

static const char *const page_titles[] = { N_ ("Table"), N_ ("Heat Map"), N_ ("Plot") };
static const char *const series_titles[] = { N_ ("All"), N_ ("Row"), N_ ("Column") };
/* These two go by LwArraySearch. */
static const char *const first_titles[] = { N_ ("First NaN or Inf"), N_ ("First Change"),
                                            N_ ("First Difference") };
static const char *const next_titles[] = { N_ ("Next NaN or Inf"), N_ ("Next Change"),
                                           N_ ("Next Difference") };

struct _LwArrayPanel
{
  LwPanel parent_instance;

  LwArrayModel *model;
  LwArrayView *view;
  GActionMap *options; /* "view.NAME" */
  GtkWidget *expression_entry;
  GtkWidget *shape_entry;
  GtkWidget *slice_entry;
  GtkWidget *badge;
  GtkWidget *format_button;
  GtkWidget *view_bar;
  GtkWidget *series_switch;
  GtkWidget *find_buttons[LW_N_ARRAY_SEARCHES];
  GtkWidget *statistics;
  GtkWidget *element;
};

G_DEFINE_FINAL_TYPE (LwArrayPanel, lw_array_panel, LW_TYPE_PANEL)

static void
show_choice (LwArrayPanel *self, const char *action, const char *choice)
{
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (self->options, action)),
                             g_variant_new_string (choice));
}

static void
update_selection (LwArrayPanel *self)
{
  const LwArrayStatistics *statistics = lw_array_model_get_statistics (self->model);
  g_autofree char *text =
      lw_array_describe_element (self->model, lw_array_model_get_selected (self->model));
  const char *page = lw_array_model_get_page (self->model);

  show_choice (self, "page", page);
  show_choice (self, "series", lw_array_model_get_series (self->model));

  /* The line keeps its room, so that a click does not move what was clicked. */
  lw_caption_set (self->element, statistics != NULL && text == NULL
                                     ? _ ("Click an element to see its value and address.")
                                     : text);
  gtk_widget_set_visible (self->series_switch, statistics != NULL &&
                                                   statistics->array->n_rows > 1 &&
                                                   g_str_equal (page, "plot"));
  for (LwArraySearch i = 0; i < LW_N_ARRAY_SEARCHES; i++)
    {
      gboolean has_next = lw_array_model_is_at (self->model, i) && statistics->counts[i] > 1;

      gtk_widget_set_visible (self->find_buttons[i],
                              statistics != NULL && statistics->counts[i] > 0);
      gtk_label_set_text (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (self->find_buttons[i]))),
                          _ (has_next ? next_titles[i] : first_titles[i]));
    }
}

static void
update (LwArrayPanel *self)
{
  const LwArrayLayout *layout = lw_array_model_get_layout (self->model);
  const LwCellFormat *format = lw_array_model_get_format (self->model);
  gboolean is_shown = lw_array_model_get_statistics (self->model) != NULL;
  g_autofree char *statistics = is_shown ? lw_array_describe_statistics (self->model) : NULL;

  lw_space_badge_set (self->badge, layout->address.space, &layout->thread);
  gtk_widget_set_visible (self->slice_entry, layout->n_dimensions > 2 ||
                                                 *lw_array_model_get_slice (self->model) != '\0');
  lw_format_button_set (self->format_button, format);
  show_choice (self, "format", format != NULL ? format->id : "");
  gtk_widget_set_visible (self->view_bar, is_shown);
  lw_caption_set (self->statistics, statistics);
  update_selection (self);
}

static void
on_entered (LwArrayPanel *self)
{
  const char *expression = gtk_editable_get_text (GTK_EDITABLE (self->expression_entry));
  g_autofree char *shape = g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->shape_entry)));
  gboolean is_same_shape = g_str_equal (shape, lw_array_model_get_shape (self->model));

  if (g_str_equal (expression, lw_array_model_get_expression (self->model)))
    is_same_shape = FALSE;
  else
    lw_array_model_set_expression (self->model, expression, NULL, TRUE);
  if (!is_same_shape)
    lw_array_model_set_shape (self->model, shape);
}

static void
on_slice_entered (LwArrayPanel *self)
{
  lw_array_model_set_slice (self->model, gtk_editable_get_text (GTK_EDITABLE (self->slice_entry)));
}

static gboolean
lw_array_panel_is_busy (LwPanel *panel)
{
  return lw_array_view_is_busy (LW_ARRAY_PANEL (panel)->view);
}

static void
change_format (GSimpleAction *action, GVariant *state, gpointer data)
{
  lw_array_model_choose_format (LW_ARRAY_PANEL (data)->model,
                                lw_cell_format_find (g_variant_get_string (state, NULL), NULL));
}

static void
change_page (GSimpleAction *action, GVariant *state, gpointer data)
{
  lw_array_model_set_page (LW_ARRAY_PANEL (data)->model, g_variant_get_string (state, NULL), NULL);
}

static void
change_series (GSimpleAction *action, GVariant *state, gpointer data)
{
  lw_array_model_set_series (LW_ARRAY_PANEL (data)->model, g_variant_get_string (state, NULL),
                             NULL);
}

static void
find (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_array_model_find (LW_ARRAY_PANEL (data)->model, g_variant_get_string (parameter, NULL), NULL);
}

static void
stop_comparing (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_array_model_set_reference (LW_ARRAY_PANEL (data)->model, NULL);
}

static void
stop_marking (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_array_model_set_partition (LW_ARRAY_PANEL (data)->model, NULL);
}

static void
find_writer (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwArrayPanel *self = data;
  const LwArrayStatistics *statistics = lw_array_model_get_statistics (self->model);
  const LwArrayLayout *layout = lw_array_model_get_layout (self->model);
  guint index = lw_array_view_get_menu_index (self->view);

  if (statistics != NULL && index < statistics->array->length)
    lw_widget_find_writer (self, lw_array_layout_get_offset (layout, index),
                           lw_number_type_get_size (layout->type));
}

static GMenu *
make_file_menu (void)
{
  GMenu *menu = g_menu_new ();

  g_menu_append (menu, _ ("Export as ._npy…"), "win.array-export-npy");
  g_menu_append (menu, _ ("Export as CS_V…"), "win.array-export-csv");
  g_menu_append (menu, _ ("Compare _with .npy…"), "win.array-choose-reference");
  g_menu_append (menu, _ ("Compare with an _Expression…"), "win.array-ask-for-reference");
  g_menu_append (menu, _ ("Mark a _Partition…"), "win.array-ask-for-partition");
  return menu;
}

static GtkWidget *
make_toolbar (LwArrayPanel *self)
{
  GtkBox *toolbar = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));
  g_autoptr (GMenu) menu = make_file_menu ();
  GtkWidget *more =
      g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic", "has-frame", FALSE,
                    "tooltip-text", _ ("Export and Compare"), NULL);

  lw_menu_button_set_menu (more, menu);
  self->expression_entry = lw_expression_entry_new (_ ("Pointer or Array"), _ ("pointer or array"),
                                                    6, G_CALLBACK (on_entered), self);
  self->shape_entry = lw_expression_entry_new (_ ("Shape"), _ ("rows, cols, stride"), 6,
                                               G_CALLBACK (on_entered), self);
  gtk_widget_set_tooltip_text (
      self->shape_entry,
      _ ("The shape, as expressions: “n”, “rows, cols” or “rows, cols, stride”. The stride counts "
         "elements; for one from cudaMallocPitch, write “rows, cols, pitch bytes”."));
  self->slice_entry =
      lw_expression_entry_new (_ ("Slice"), "0, :, :", 6, G_CALLBACK (on_slice_entered), self);
  gtk_widget_set_tooltip_text (
      self->slice_entry,
      _ ("For each dimension, “:” to show it, or an expression for its index: “batch, :, :”."));
  lw_expression_entry_follow (self->slice_entry, self->model, "slice");
  lw_expression_entry_follow (self->expression_entry, self->model, "expression");
  lw_expression_entry_follow (self->shape_entry, self->model, "shape");
  self->badge = lw_space_badge_new ();
  self->format_button = lw_format_button_new ();
  lw_widget_set_label (more, _ ("Export and Compare"));

  gtk_box_append (toolbar, self->expression_entry);
  gtk_box_append (toolbar, self->shape_entry);
  gtk_box_append (toolbar, self->slice_entry);
  gtk_box_append (toolbar, self->badge);
  gtk_box_append (toolbar, self->format_button);
  gtk_box_append (toolbar, more);
  return GTK_WIDGET (toolbar);
}

/* Its label may shrink, so that the dock can. */
static GtkWidget *
add_button (GtkWidget *box, GType type, const char *title, const char *action, const char *target)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", title, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *button = g_object_new (type, "child", label, "action-name", action, "action-target",
                                    g_variant_new_string (target), NULL);

  gtk_accessible_update_relation (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                  label, NULL, -1);
  gtk_box_append (GTK_BOX (box), button);
  return button;
}

static GtkWidget *
add_switch (GtkWidget *bar, const char *action, const char *const *names, const char *const *titles)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  for (guint i = 0; names[i] != NULL; i++)
    add_button (box, GTK_TYPE_TOGGLE_BUTTON, _ (titles[i]), action, names[i]);
  gtk_widget_add_css_class (box, "linked");
  gtk_box_append (GTK_BOX (bar), box);
  return box;
}

static GtkWidget *
make_content (LwArrayPanel *self)
{
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  g_autoptr (GMenu) menu = make_file_menu ();

  self->view_bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_add_css_class (self->view_bar, "panel-toolbar");
  add_switch (self->view_bar, "view.page", lw_array_page_names, page_titles);
  self->series_switch =
      add_switch (self->view_bar, "view.series", lw_array_series_names, series_titles);
  gtk_box_append (GTK_BOX (self->view_bar), g_object_new (GTK_TYPE_BOX, "hexpand", TRUE, NULL));
  for (LwArraySearch i = 0; i < LW_N_ARRAY_SEARCHES; i++)
    self->find_buttons[i] = add_button (self->view_bar, GTK_TYPE_BUTTON, _ (first_titles[i]),
                                        "view.find", lw_array_search_names[i]);

  g_menu_prepend (menu, _ ("Find Wr_iter"), "view.find-writer");
  g_menu_prepend (menu, _ ("_Copy"), "grid.copy");
  self->view = lw_array_view_new (self->model, G_MENU_MODEL (menu));
  self->statistics = lw_caption_new ();
  self->element = lw_caption_new ();
  gtk_widget_add_css_class (self->element, "element");

  gtk_box_append (content, self->view_bar);
  gtk_box_append (content, self->statistics);
  gtk_box_append (content, GTK_WIDGET (self->view));
  gtk_box_append (content, self->element);
  gtk_box_append (content, lw_partition_bar_new (self->model));
  gtk_box_append (content, lw_compare_bar_new (self->model));
  return GTK_WIDGET (content);
}

static gboolean
lw_array_panel_has_content (LwPanel *panel)
{
  return lw_array_model_get_statistics (LW_ARRAY_PANEL (panel)->model) != NULL;
}

static void
lw_array_panel_constructed (GObject *object)
{
  static const GActionEntry options[] = {
    { .name = "format", .parameter_type = "s", .state = "''", .change_state = change_format },
    { .name = "page", .parameter_type = "s", .state = "'heat-map'", .change_state = change_page },
    { .name = "series", .parameter_type = "s", .state = "'all'", .change_state = change_series },
    { .name = "find", .activate = find, .parameter_type = "s" },
    { .name = "find-writer", .activate = find_writer },
    { .name = "stop-comparing", .activate = stop_comparing },
    { .name = "stop-marking", .activate = stop_marking },
  };
  LwArrayPanel *self = LW_ARRAY_PANEL (object);

  G_OBJECT_CLASS (lw_array_panel_parent_class)->constructed (object);

  self->model = lw_panel_get_model (self);
  self->options = lw_view_actions_add (self, options, G_N_ELEMENTS (options));
  lw_panel_set_toolbar (self, make_toolbar (self));
  lw_panel_set_content (self, make_content (self));
  g_signal_connect_object (self->model, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->model, "notify", G_CALLBACK (update_selection), self,
                           G_CONNECT_SWAPPED);
  update (self);
}

static void
lw_array_panel_class_init (LwArrayPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_array_panel_constructed;
  LW_PANEL_CLASS (klass)->is_busy = lw_array_panel_is_busy;
  LW_PANEL_CLASS (klass)->has_content = lw_array_panel_has_content;
}

static void
lw_array_panel_init (LwArrayPanel *self)
{
}
