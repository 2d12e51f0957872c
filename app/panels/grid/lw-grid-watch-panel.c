#include "panels/grid/lw-grid-watch-panel.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/grid/lw-thread-search.h"
#include "panels/grid/lw-grid-map.h"
#include "panels/memory/lw-memory-widgets.h"

struct _LwGridWatchPanel
{
  LwPanel parent_instance;

  LwGridWatch *watch;
  LwThreadSearch *search;
  GActionMap *options; /* "view.NAME" */
  LwGridMap *map;
  GtkWidget *expression_entry;
  char *expression; /* what that entry was last given */
  GtkWidget *condition_entry;
  GtkWidget *outcome;
  GtkWidget *progress_row;
  GtkWidget *progress_label;
  GtkWidget *progress_bar;
  GtkWidget *progress_button;
};

G_DEFINE_FINAL_TYPE (LwGridWatchPanel, lw_grid_watch_panel, LW_TYPE_PANEL)

static const char *
get_scope (LwGridWatchPanel *self)
{
  return lw_grid_watch_has_all_blocks (self->watch) ? "all" : "block";
}

static const char *
get_condition (LwGridWatchPanel *self)
{
  return gtk_editable_get_text (GTK_EDITABLE (self->condition_entry));
}

static gboolean
is_searching (LwGridWatchPanel *self)
{
  guint64 done;
  guint64 total;

  return lw_thread_search_get_progress (self->search, &done, &total);
}

static guint64
count_threads (const LwGridSummary *summary)
{
  guint64 total = 0;

  for (LwThreadState state = 0; state < LW_N_THREAD_STATES; state++)
    total += summary->counts[state];
  return total;
}

/* A search goes before a scan. NULL if there is neither. */
static char *
describe_progress (LwGridWatchPanel *self, double *fraction)
{
  const LwGridSummary *summary = lw_grid_map_get_summary (self->map);
  guint64 done;
  guint64 total;

  if (lw_thread_search_get_progress (self->search, &done, &total))
    {
      *fraction = total > 0 ? (double) done / (double) total : 0;
      return total > 0 ? g_strdup_printf (_ ("Searched %'lu of %'lu threads"), (gulong) done,
                                          (gulong) total)
                       : g_strdup (_ ("Searching…"));
    }
  if (summary->counts[LW_THREAD_UNREAD] == 0)
    return NULL;

  total = count_threads (summary);
  done = total - summary->counts[LW_THREAD_UNREAD];
  *fraction = (double) done / (double) total;
  return g_strdup_printf (lw_grid_watch_is_paused (self->watch)
                              ? _ ("Stopped at %'lu of %'lu threads")
                              : _ ("Read %'lu of %'lu threads"),
                          (gulong) done, (gulong) total);
}

static void
update_progress (LwGridWatchPanel *self)
{
  double fraction = 0;
  g_autofree char *progress = describe_progress (self, &fraction);
  gboolean can_resume = lw_grid_watch_is_paused (self->watch) && !is_searching (self);

  lw_caption_set (self->outcome, lw_thread_search_get_outcome (self->search));
  gtk_widget_set_visible (self->progress_row, progress != NULL);
  gtk_label_set_text (GTK_LABEL (self->progress_label), progress != NULL ? progress : "");
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress_bar), fraction);
  gtk_button_set_label (GTK_BUTTON (self->progress_button),
                        can_resume ? _ ("Resume") : _ ("Cancel"));
}

static void
update (LwGridWatchPanel *self)
{
  const LwView *view = lw_session_get_view (lw_panel_get_session (self));

  /* Only if the model's text is new, so that a step does not undo what is being typed. */
  if (lw_text_set (&self->expression, lw_grid_watch_get_expression (self->watch)) &&
      !g_str_equal (gtk_editable_get_text (GTK_EDITABLE (self->expression_entry)),
                    self->expression))
    gtk_editable_set_text (GTK_EDITABLE (self->expression_entry), self->expression);

  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (self->options, "scope")),
                             g_variant_new_string (get_scope (self)));
  lw_panel_set_action_enabled (self, "find", view != NULL && view->kernel != NULL);
  update_progress (self);
}

/* "block" or "all". */
gboolean
lw_grid_watch_panel_set_scope (LwGridWatchPanel *self, const char *scope, GError **error)
{
  if (!g_str_equal (scope, "block") && !g_str_equal (scope, "all"))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is neither “block” nor “all”."), scope);
  lw_grid_watch_set_all_blocks (self->watch, g_str_equal (scope, "all"));
  return TRUE;
}

gboolean
lw_grid_watch_panel_find (LwGridWatchPanel *self, const char *condition, GError **error)
{
  g_autofree char *text = lw_text_for_display (condition);

  if (!g_str_equal (text, get_condition (self)))
    gtk_editable_set_text (GTK_EDITABLE (self->condition_entry), text);
  return lw_thread_search_start (self->search, text, error);
}

void
lw_grid_watch_panel_ask_condition (LwGridWatchPanel *self)
{
  gtk_widget_grab_focus (self->condition_entry);
}

/* The search if there is one, else the scan. */
void
lw_grid_watch_panel_cancel (LwGridWatchPanel *self)
{
  if (is_searching (self))
    lw_thread_search_cancel (self->search);
  else if (lw_model_is_busy (self->watch))
    lw_grid_watch_set_paused (self->watch, TRUE);
}

static void
on_progress_button_clicked (LwGridWatchPanel *self)
{
  if (lw_grid_watch_is_paused (self->watch) && !is_searching (self))
    lw_grid_watch_set_paused (self->watch, FALSE);
  else
    lw_grid_watch_panel_cancel (self);
}

static void
on_expression_entered (LwGridWatchPanel *self)
{
  lw_grid_watch_set_expression (self->watch,
                                gtk_editable_get_text (GTK_EDITABLE (self->expression_entry)));
}

static void
on_condition_entered (LwGridWatchPanel *self)
{
  g_autoptr (GError) error = NULL;

  if (!lw_grid_watch_panel_find (self, get_condition (self), &error))
    lw_caption_set (self->outcome, error->message);
}

static void
find (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  on_condition_entered (data);
}

static void
cancel (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_grid_watch_panel_cancel (data);
}

static void
change_scope (GSimpleAction *action, GVariant *state, gpointer data)
{
  lw_grid_watch_panel_set_scope (data, g_variant_get_string (state, NULL), NULL);
}

static void
lw_grid_watch_panel_take_expression (LwPanel *panel, const char *expression, const LwFocus *focus)
{
  LwGridWatchPanel *self = LW_GRID_WATCH_PANEL (panel);

  g_clear_pointer (&self->expression, g_free);
  lw_grid_watch_set_expression (self->watch, expression);
}

static void
describe_focus_block (LwGridWatch *watch, JsonBuilder *builder)
{
  const LwView *view = lw_grid_watch_get_view (watch);
  const LwKernel *kernel = view->kernel;
  guint64 index = lw_dim3_flatten (view->context.focus.block, kernel->grid_dim);
  g_autofree char *block = lw_dim3_to_string (view->context.focus.block);

  for (guint i = 0; i < lw_dim3_volume (kernel->block_dim); i++)
    {
      const LwThreadValue *value = lw_grid_values_get (lw_grid_watch_get_values (watch), index, i);
      g_autofree char *thread = lw_dim3_to_string (lw_dim3_unflatten (i, kernel->block_dim));

      json_builder_begin_object (builder);
      lw_json_add_string (builder, "block", block);
      lw_json_add_string (builder, "thread", thread);
      lw_json_add_string (builder, "text", value->text != NULL ? value->text : "");
      lw_json_add_string (builder, "error", lw_cell_error_get_name (value->error));
      json_builder_end_object (builder);
    }
}

static void
lw_grid_watch_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  LwGridWatchPanel *self = LW_GRID_WATCH_PANEL (panel);
  const LwGridSummary *summary = lw_grid_map_get_summary (self->map);

  lw_json_add_string (builder, "expression", lw_grid_watch_get_expression (self->watch));
  lw_json_add_string (builder, "scope", get_scope (self));
  lw_json_add_int (builder, "threads", (gint64) count_threads (summary));
  lw_json_add_int (builder, "unread", (gint64) summary->counts[LW_THREAD_UNREAD]);
  lw_json_add_int (builder, "exited", (gint64) summary->counts[LW_THREAD_EXITED]);
  lw_json_add_int (builder, "failed", (gint64) summary->counts[LW_THREAD_FAILED]);
  lw_json_add_int (builder, "nan", (gint64) summary->n_nan);
  lw_json_add_int (builder, "infinite", (gint64) summary->n_infinite);
  lw_json_add_string (builder, "min", summary->lowest != NULL ? summary->lowest->text : NULL);
  lw_json_add_string (builder, "max", summary->highest != NULL ? summary->highest->text : NULL);
  lw_json_add_string (builder, "statistics", lw_grid_map_get_statistics (self->map));
  lw_json_add_string (builder, "detail", lw_grid_map_get_detail (self->map));
  lw_json_add_string (builder, "found", lw_thread_search_get_outcome (self->search));

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  if (lw_grid_watch_get_view (self->watch) != NULL)
    describe_focus_block (self->watch, builder);
  json_builder_end_array (builder);
}

static gboolean
lw_grid_watch_panel_is_busy (LwPanel *panel)
{
  LwGridWatchPanel *self = LW_GRID_WATCH_PANEL (panel);

  return lw_model_is_busy (self->watch) || is_searching (self) || lw_grid_map_is_busy (self->map);
}

static void
lw_grid_watch_panel_save (LwPanel *panel, JsonObject *state)
{
  LwGridWatchPanel *self = LW_GRID_WATCH_PANEL (panel);

  json_object_set_string_member (state, "expression", lw_grid_watch_get_expression (self->watch));
  json_object_set_string_member (state, "scope", get_scope (self));
  json_object_set_string_member (state, "condition", get_condition (self));
}

static void
lw_grid_watch_panel_load (LwPanel *panel, JsonObject *state)
{
  LwGridWatchPanel *self = LW_GRID_WATCH_PANEL (panel);

  gtk_editable_set_text (GTK_EDITABLE (self->condition_entry),
                         lw_state_get_string (state, "condition"));
  lw_grid_watch_set_all_blocks (self->watch,
                                g_str_equal (lw_state_get_string (state, "scope"), "all"));
  lw_grid_watch_panel_take_expression (panel, lw_state_get_string (state, "expression"), NULL);
}

static GtkWidget *
make_scope_button (const char *label, const char *tooltip, const char *scope)
{
  return g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "tooltip-text", tooltip,
                       "action-name", "view.scope", "action-target", g_variant_new_string (scope),
                       NULL);
}

static GtkWidget *
make_toolbar (LwGridWatchPanel *self)
{
  GtkGrid *toolbar = GTK_GRID (gtk_grid_new ());
  GtkWidget *scopes = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, NULL);
  GtkWidget *find_button = g_object_new (
      GTK_TYPE_BUTTON, "label", _ ("Find Thread"), "action-name", "panel.find", "tooltip-text",
      _ ("Focus the next thread of the kernel in which the condition holds"), NULL);

  self->expression_entry = lw_expression_entry_new (_ ("Expression"), _ ("expression"), 6,
                                                    G_CALLBACK (on_expression_entered), self);
  self->condition_entry =
      lw_expression_entry_new (_ ("Condition"), _ ("condition, such as isnan(value)"), 6,
                               G_CALLBACK (on_condition_entered), self);
  gtk_widget_add_css_class (scopes, "linked");
  gtk_box_append (
      GTK_BOX (scopes),
      make_scope_button (_ ("Focus Block"), _ ("The threads of the focus block"), "block"));
  gtk_box_append (GTK_BOX (scopes),
                  make_scope_button (_ ("All Blocks"),
                                     _ ("The threads of all resident blocks of the kernel"),
                                     "all"));

  gtk_grid_attach (toolbar, self->expression_entry, 0, 0, 1, 1);
  gtk_grid_attach (toolbar, scopes, 1, 0, 1, 1);
  gtk_grid_attach (toolbar, self->condition_entry, 0, 1, 1, 1);
  gtk_grid_attach (toolbar, find_button, 1, 1, 1, 1);
  return GTK_WIDGET (toolbar);
}

static GtkWidget *
make_progress_row (LwGridWatchPanel *self)
{
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  self->progress_label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->progress_bar =
      g_object_new (GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  self->progress_button = gtk_button_new ();
  lw_widget_set_label (self->progress_bar, _ ("Progress"));
  gtk_widget_add_css_class (self->progress_label, "numeric");
  gtk_widget_add_css_class (GTK_WIDGET (row), "panel-toolbar");
  g_signal_connect_swapped (self->progress_button, "clicked",
                            G_CALLBACK (on_progress_button_clicked), self);

  gtk_box_append (row, self->progress_label);
  gtk_box_append (row, self->progress_bar);
  gtk_box_append (row, self->progress_button);
  return GTK_WIDGET (row);
}

/* What comes and goes is below the map, whose cells then stay where they are. */
static GtkWidget *
make_content (LwGridWatchPanel *self)
{
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->map = lw_grid_map_new (self->watch);
  self->outcome = lw_caption_new ();
  self->progress_row = make_progress_row (self);
  gtk_widget_add_css_class (self->outcome, "outcome");

  gtk_box_append (content, GTK_WIDGET (self->map));
  gtk_box_append (content, self->outcome);
  gtk_box_append (content, self->progress_row);
  return GTK_WIDGET (content);
}

static void
lw_grid_watch_panel_constructed (GObject *object)
{
  static const GActionEntry options[] = {
    { .name = "scope", .parameter_type = "s", .state = "'block'", .change_state = change_scope },
  };
  static const GActionEntry actions[] = {
    { .name = "find", .activate = find },
    { .name = "cancel", .activate = cancel },
  };
  LwGridWatchPanel *self = LW_GRID_WATCH_PANEL (object);

  G_OBJECT_CLASS (lw_grid_watch_panel_parent_class)->constructed (object);

  self->watch = lw_grid_watch_new (lw_panel_get_inferior (self));
  self->search = lw_thread_search_new (lw_panel_get_inferior (self));
  self->options = lw_view_actions_add (self, options, G_N_ELEMENTS (options));
  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  lw_panel_add_shortcut (self, "Escape", "panel.cancel");
  lw_panel_set_model (self, self->watch);
  lw_panel_set_toolbar (self, make_toolbar (self));
  lw_panel_set_content (self, make_content (self));
  g_signal_connect_object (self->watch, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->search, "changed", G_CALLBACK (update_progress), self,
                           G_CONNECT_SWAPPED);
  update (self);
}

static void
lw_grid_watch_panel_finalize (GObject *object)
{
  LwGridWatchPanel *self = LW_GRID_WATCH_PANEL (object);

  lw_thread_search_cancel (self->search);
  g_object_unref (self->search);
  g_free (self->expression);

  G_OBJECT_CLASS (lw_grid_watch_panel_parent_class)->finalize (object);
}

static void
lw_grid_watch_panel_class_init (LwGridWatchPanelClass *klass)
{
  LwPanelClass *panel_class = LW_PANEL_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = lw_grid_watch_panel_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_grid_watch_panel_finalize;
  panel_class->describe = lw_grid_watch_panel_describe;
  panel_class->take_expression = lw_grid_watch_panel_take_expression;
  panel_class->is_busy = lw_grid_watch_panel_is_busy;
  panel_class->save = lw_grid_watch_panel_save;
  panel_class->load = lw_grid_watch_panel_load;
}

static void
lw_grid_watch_panel_init (LwGridWatchPanel *self)
{
}
