#include "panels/array/lw-array-panel.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "panels/array/lw-array-text.h"
#include "panels/array/lw-array-view.h"
#include "panels/array/lw-compare-bar.h"
#include "panels/memory/lw-memory-widgets.h"

static const char *const pages[] = { "table", "heat-map", "plot", NULL };
static const char *const page_titles[] = { N_ ("Table"), N_ ("Heat Map"), N_ ("Plot") };
static const char *const series_names[] = { "all", "row", "column", NULL };
static const char *const series_titles[] = { N_ ("All"), N_ ("Row"), N_ ("Column") };
/* These three go by LwArraySearch. */
static const char *const findings[] = { "nan", "change", "difference", NULL };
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
  char *expression; /* what the entries were last given */
  char *shape;
  GtkWidget *badge;
  GtkWidget *format_button;
  GtkWidget *view_bar;
  GtkWidget *series_switch;
  GtkWidget *find_buttons[LW_N_ARRAY_SEARCHES];
  GtkWidget *statistics;
  GtkWidget *element;
};

G_DEFINE_FINAL_TYPE (LwArrayPanel, lw_array_panel, LW_TYPE_PANEL)

LwArrayModel *
lw_array_panel_get_model (LwArrayPanel *self)
{
  return self->model;
}

void
lw_array_panel_select (LwArrayPanel *self, guint index)
{
  lw_array_view_select (self->view, index);
}

static GAction *
get_option (LwArrayPanel *self, const char *name)
{
  return g_action_map_lookup_action (self->options, name);
}

static const char *
get_choice (LwArrayPanel *self, const char *name)
{
  g_autoptr (GVariant) state = g_action_get_state (get_option (self, name));

  return g_intern_string (g_variant_get_string (state, NULL));
}

static gboolean
is_at (LwArrayPanel *self, LwArraySearch finding)
{
  guint index = lw_array_view_get_selected (self->view);

  return index != LW_NO_INDEX && (lw_array_model_get_statistics (self->model)->findings[index] &
                                  LW_ARRAY_SEARCH_BIT (finding));
}

static void
update_selection (LwArrayPanel *self)
{
  const LwArrayStatistics *statistics = lw_array_model_get_statistics (self->model);
  g_autofree char *text =
      lw_array_describe_element (self->model, lw_array_view_get_selected (self->view));

  /* The line keeps its room, so that a click does not move what was clicked. */
  lw_caption_set (self->element, statistics != NULL && text == NULL
                                     ? _ ("Click an element to see its value and address.")
                                     : text);
  gtk_widget_set_visible (self->series_switch, statistics != NULL &&
                                                   statistics->array->n_rows > 1 &&
                                                   g_str_equal (get_choice (self, "page"), "plot"));
  for (LwArraySearch i = 0; i < LW_N_ARRAY_SEARCHES; i++)
    {
      gboolean has_next = is_at (self, i) && statistics->counts[i] > 1;

      gtk_widget_set_visible (self->find_buttons[i],
                              statistics != NULL && statistics->counts[i] > 0);
      gtk_label_set_text (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (self->find_buttons[i]))),
                          _ (has_next ? next_titles[i] : first_titles[i]));
    }
}

/* Only if the model's text is new, so that a step does not undo what is being typed. */
static void
update_entry (GtkWidget *entry, char **last, const char *text)
{
  if (lw_text_set (last, text) && !g_str_equal (gtk_editable_get_text (GTK_EDITABLE (entry)), text))
    gtk_editable_set_text (GTK_EDITABLE (entry), text);
}

static void
update (LwArrayPanel *self)
{
  const LwArrayLayout *layout = lw_array_model_get_layout (self->model);
  const LwCellFormat *format = lw_array_model_get_format (self->model);
  gboolean is_shown = lw_array_model_get_statistics (self->model) != NULL;
  g_autofree char *statistics = is_shown ? lw_array_describe_statistics (self->model) : NULL;

  update_entry (self->expression_entry, &self->expression,
                lw_array_model_get_expression (self->model));
  update_entry (self->shape_entry, &self->shape, lw_array_model_get_shape (self->model));
  lw_space_badge_set (self->badge, layout->address.space, &layout->thread);
  lw_format_button_set (self->format_button, format);
  g_simple_action_set_state (G_SIMPLE_ACTION (get_option (self, "format")),
                             g_variant_new_string (format != NULL ? format->id : ""));
  gtk_widget_set_visible (self->view_bar, is_shown);
  lw_caption_set (self->statistics, statistics);
  lw_array_view_update (self->view);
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

/* A pointer keeps the shape, which suits the next matrix of the same kernel. */
static void
lw_array_panel_take_expression (LwPanel *panel, const char *expression, const LwFocus *focus)
{
  LwArrayPanel *self = LW_ARRAY_PANEL (panel);

  g_clear_pointer (&self->expression, g_free);
  lw_array_model_choose_format (self->model, NULL);
  lw_array_model_set_expression (self->model, expression, focus, TRUE);
}

static void
lw_array_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  LwArrayPanel *self = LW_ARRAY_PANEL (panel);
  LwSpace space = lw_array_model_get_layout (self->model)->address.space;
  const LwCellFormat *format = lw_array_model_get_format (self->model);
  g_autofree char *selected =
      lw_array_describe_element (self->model, lw_array_view_get_selected (self->view));

  lw_json_add_string (builder, "expression", lw_array_model_get_expression (self->model));
  lw_json_add_string (builder, "shape", lw_array_model_get_shape (self->model));
  lw_json_add_string (builder, "space", space != LW_SPACE_NONE ? lw_space_get_name (space) : NULL);
  lw_json_add_string (builder, "format", format != NULL ? format->id : NULL);
  lw_json_add_string (builder, "view", get_choice (self, "page"));
  lw_json_add_string (builder, "selected", selected);
  if (lw_array_model_get_statistics (self->model) != NULL)
    lw_array_add_json (self->model, builder);
  lw_array_view_describe (self->view, builder);
}

static gboolean
lw_array_panel_is_busy (LwPanel *panel)
{
  return lw_model_is_busy (LW_ARRAY_PANEL (panel)->model) ||
         lw_array_view_is_busy (LW_ARRAY_PANEL (panel)->view);
}

static void
save_number (JsonObject *state, const char *name, double value)
{
  g_autofree char *text = lw_number_format_float (LW_NUMBER_F64, value);

  json_object_set_string_member (state, name, text);
}

static void
lw_array_panel_save (LwPanel *panel, JsonObject *state)
{
  LwArrayPanel *self = LW_ARRAY_PANEL (panel);
  const LwCellFormat *format = lw_array_model_get_chosen_format (self->model);
  const char *path = lw_array_model_get_reference (self->model);
  g_autofree char *uri = path != NULL ? g_filename_to_uri (path, NULL, NULL) : NULL;

  json_object_set_string_member (state, "expression", lw_array_model_get_expression (self->model));
  json_object_set_string_member (state, "shape", lw_array_model_get_shape (self->model));
  json_object_set_string_member (state, "format", format != NULL ? format->id : "");
  json_object_set_string_member (state, "view", get_choice (self, "page"));
  json_object_set_string_member (state, "reference", uri != NULL ? uri : "");
  save_number (state, "atol", lw_array_model_get_tolerance (self->model).absolute);
  save_number (state, "rtol", lw_array_model_get_tolerance (self->model).relative);
}

static void
lw_array_panel_load (LwPanel *panel, JsonObject *state)
{
  LwArrayPanel *self = LW_ARRAY_PANEL (panel);
  g_autofree char *path =
      g_filename_from_uri (lw_state_get_string (state, "reference"), NULL, NULL);
  LwTolerance tolerance = LW_DEFAULT_TOLERANCE;

  lw_tolerance_parse_part (lw_state_get_string (state, "atol"), &tolerance.absolute, NULL);
  lw_tolerance_parse_part (lw_state_get_string (state, "rtol"), &tolerance.relative, NULL);
  lw_array_model_set_tolerance (self->model, tolerance);
  lw_array_model_set_reference (self->model, path);
  lw_array_model_choose_format (self->model,
                                lw_cell_format_find (lw_state_get_string (state, "format"), NULL));
  lw_array_model_set_expression (self->model, lw_state_get_string (state, "expression"), NULL,
                                 FALSE);
  lw_array_model_set_shape (self->model, lw_state_get_string (state, "shape"));
  if (!lw_array_panel_activate (self, "page", lw_state_get_string (state, "view"), NULL))
    lw_array_panel_activate (self, "page", "heat-map", NULL);
}

/* The action "page", "series" or "find", as its buttons would. */
gboolean
lw_array_panel_activate (LwArrayPanel *self, const char *name, const char *choice, GError **error)
{
  const char *const *choices = g_str_equal (name, "page")     ? pages
                               : g_str_equal (name, "series") ? series_names
                                                              : findings;

  if (!g_strv_contains (choices, choice))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is none of “%s”, “%s” and “%s”."), choice,
                    choices[0], choices[1], choices[2]);
  g_action_activate (get_option (self, name), g_variant_new_string (choice));
  return TRUE;
}

static void
change_format (GSimpleAction *action, GVariant *state, gpointer data)
{
  lw_array_model_choose_format (LW_ARRAY_PANEL (data)->model,
                                lw_cell_format_find (g_variant_get_string (state, NULL), NULL));
}

static void
change_view (GSimpleAction *action, GVariant *state, gpointer data)
{
  LwArrayPanel *self = data;

  g_simple_action_set_state (action, state);
  lw_array_view_set_page (self->view, get_choice (self, "page"));
  lw_array_view_set_series (self->view, get_choice (self, "series"));
  update_selection (self);
}

/* The first; or the next, if one is selected. */
static void
find (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwArrayPanel *self = data;
  const LwArrayStatistics *statistics = lw_array_model_get_statistics (self->model);

  for (LwArraySearch i = 0; statistics != NULL && i < LW_N_ARRAY_SEARCHES; i++)
    if (g_str_equal (findings[i], g_variant_get_string (parameter, NULL)))
      lw_array_view_select (
          self->view,
          lw_array_statistics_find (
              statistics, i, is_at (self, i) ? lw_array_view_get_selected (self->view) + 1 : 0));
}

static void
stop_comparing (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_array_model_set_reference (LW_ARRAY_PANEL (data)->model, NULL);
}

static GMenu *
make_file_menu (void)
{
  GMenu *menu = g_menu_new ();

  g_menu_append (menu, _ ("Export as ._npy…"), "win.array-export-npy");
  g_menu_append (menu, _ ("Export as CS_V…"), "win.array-export-csv");
  g_menu_append (menu, _ ("Compare _with .npy…"), "win.array-choose-reference");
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
  self->badge = lw_space_badge_new ();
  self->format_button = lw_format_button_new ();
  lw_widget_set_label (more, _ ("Export and Compare"));

  gtk_box_append (toolbar, self->expression_entry);
  gtk_box_append (toolbar, self->shape_entry);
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
  add_switch (self->view_bar, "view.page", pages, page_titles);
  self->series_switch = add_switch (self->view_bar, "view.series", series_names, series_titles);
  gtk_box_append (GTK_BOX (self->view_bar), g_object_new (GTK_TYPE_BOX, "hexpand", TRUE, NULL));
  for (LwArraySearch i = 0; i < LW_N_ARRAY_SEARCHES; i++)
    self->find_buttons[i] =
        add_button (self->view_bar, GTK_TYPE_BUTTON, _ (first_titles[i]), "view.find", findings[i]);

  g_menu_prepend (menu, _ ("_Copy"), "grid.copy");
  self->view = lw_array_view_new (self->model, G_MENU_MODEL (menu));
  self->statistics = lw_caption_new ();
  self->element = lw_caption_new ();
  gtk_widget_add_css_class (self->element, "element");
  g_signal_connect_swapped (self->view, "selected", G_CALLBACK (update_selection), self);

  gtk_box_append (content, self->view_bar);
  gtk_box_append (content, self->statistics);
  gtk_box_append (content, GTK_WIDGET (self->view));
  gtk_box_append (content, self->element);
  gtk_box_append (content, lw_compare_bar_new (self->model));
  return GTK_WIDGET (content);
}

static void
lw_array_panel_constructed (GObject *object)
{
  static const GActionEntry options[] = {
    { .name = "format", .parameter_type = "s", .state = "''", .change_state = change_format },
    { .name = "page", .parameter_type = "s", .state = "'heat-map'", .change_state = change_view },
    { .name = "series", .parameter_type = "s", .state = "'all'", .change_state = change_view },
    { .name = "find", .activate = find, .parameter_type = "s" },
    { .name = "stop-comparing", .activate = stop_comparing },
  };
  LwArrayPanel *self = LW_ARRAY_PANEL (object);

  G_OBJECT_CLASS (lw_array_panel_parent_class)->constructed (object);

  self->model = lw_array_model_new (lw_panel_get_inferior (self));
  self->options = lw_view_actions_add (self, options, G_N_ELEMENTS (options));
  lw_panel_set_model (self, self->model);
  lw_panel_set_toolbar (self, make_toolbar (self));
  lw_panel_set_content (self, make_content (self));
  g_signal_connect_object (self->model, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
}

static void
lw_array_panel_finalize (GObject *object)
{
  g_free (LW_ARRAY_PANEL (object)->expression);
  g_free (LW_ARRAY_PANEL (object)->shape);

  G_OBJECT_CLASS (lw_array_panel_parent_class)->finalize (object);
}

static void
lw_array_panel_class_init (LwArrayPanelClass *klass)
{
  LwPanelClass *panel_class = LW_PANEL_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = lw_array_panel_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_array_panel_finalize;
  panel_class->describe = lw_array_panel_describe;
  panel_class->take_expression = lw_array_panel_take_expression;
  panel_class->is_busy = lw_array_panel_is_busy;
  panel_class->save = lw_array_panel_save;
  panel_class->load = lw_array_panel_load;
}

static void
lw_array_panel_init (LwArrayPanel *self)
{
}
