#include "panels/base/lw-panel.h"

#include "core/base/lw-text.h"

#define HINT_CHARS 46

typedef struct
{
  LwSession *session;
  LwModel *model;
  GtkWidget *overlay; /* of the content */
  GtkWidget *hint;    /* the notice, in the middle of an empty dock */
  GtkWidget *footer;  /* the notice, below what the dock shows */
  char *notice;
  gboolean is_muted;
  GSimpleActionGroup *actions;
  GPtrArray *secondary_models;
} LwPanelPrivate;

typedef struct
{
  char *expression;
  gboolean has_focus;
  LwFocus focus;
} LwExpressionDrag;

enum
{
  PROP_SESSION = 1,
  PROP_MODEL,
};

static guint notice_changed_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LwPanel, lw_panel, GTK_TYPE_WIDGET)

static void
drag_clear (gpointer drag)
{
  g_free (((LwExpressionDrag *) drag)->expression);
}

static LwExpressionDrag *
drag_ref (LwExpressionDrag *drag)
{
  return g_rc_box_acquire (drag);
}

static void
drag_unref (LwExpressionDrag *drag)
{
  g_rc_box_release_full (drag, drag_clear);
}

GType lw_expression_drag_get_type (void);
G_DEFINE_BOXED_TYPE (LwExpressionDrag, lw_expression_drag, drag_ref, drag_unref)

static LwPanelPrivate *
get_private (gpointer self)
{
  return lw_panel_get_instance_private (LW_PANEL (self));
}

LwSession *
lw_panel_get_session (gpointer self)
{
  return get_private (self)->session;
}

LwInferior *
lw_panel_get_inferior (gpointer self)
{
  return lw_session_get_inferior (get_private (self)->session);
}

static gboolean
has_rows (GtkWidget *widget)
{
  GtkSelectionModel *rows =
      GTK_IS_LIST_VIEW (widget) ? gtk_list_view_get_model (GTK_LIST_VIEW (widget)) : NULL;

  if (!gtk_widget_should_layout (widget))
    return FALSE;
  if (GTK_IS_LIST_VIEW (widget))
    return rows != NULL && g_list_model_get_n_items (G_LIST_MODEL (rows)) > 0;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_child_visible (child) && has_rows (child))
      return TRUE;
  return FALSE;
}

static gboolean
lw_panel_real_has_content (LwPanel *self)
{
  return has_rows (get_private (self)->overlay);
}

gboolean
lw_panel_is_empty (LwPanel *self)
{
  return get_private (self)->notice != NULL && !LW_PANEL_GET_CLASS (self)->has_content (self);
}

static void
show_label (GtkWidget *label, const char *text)
{
  if (text != NULL && !g_str_equal (text, gtk_label_get_text (GTK_LABEL (label))))
    gtk_label_set_text (GTK_LABEL (label), text);
  gtk_widget_set_visible (label, text != NULL);
}

/* Only on screen, where a subclass is sure to be complete. */
static void
show_notice (LwPanel *self)
{
  LwPanelPrivate *priv = get_private (self);
  const char *text = priv->is_muted ? NULL : priv->notice;
  gboolean is_empty;

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  is_empty = lw_panel_is_empty (self);
  show_label (priv->hint, is_empty ? text : NULL);
  show_label (priv->footer, is_empty ? NULL : text);
}

/* Why the dock is empty or incomplete, and what to do; NULL for nothing. Call it once the content
 * is up to date. */
void
lw_panel_set_notice (gpointer self, const char *notice)
{
  if (lw_text_set (&get_private (self)->notice, notice))
    g_signal_emit (self, notice_changed_signal, 0);
  show_notice (self);
}

void
lw_panel_set_muted (LwPanel *self, gboolean is_muted)
{
  get_private (self)->is_muted = is_muted;
  show_notice (self);
}

const char *
lw_panel_get_notice (LwPanel *self)
{
  return get_private (self)->notice;
}

static void
show_model_notice (LwPanel *self)
{
  lw_panel_set_notice (self, lw_model_get_notice (get_private (self)->model));
}

static void
follow_notice (LwPanel *self)
{
  g_signal_connect_object (get_private (self)->model, "changed", G_CALLBACK (show_model_notice),
                           self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  show_model_notice (self);
}

gpointer
lw_panel_get_model (gpointer self)
{
  return get_private (self)->model;
}

/* Takes @model. */
void
lw_panel_set_model (gpointer self, gpointer model)
{
  get_private (self)->model = LW_MODEL (model);
  lw_session_bind_model (get_private (self)->session, model);
  follow_notice (self);
}

/* Takes a further @model, for something that a feature lays over the panel. It is held and printed
 * with the panel's own, but has no notice. */
void
lw_panel_add_secondary_model (gpointer self, gpointer model)
{
  g_ptr_array_add (get_private (self)->secondary_models, LW_MODEL (model));
  lw_session_bind_model (get_private (self)->session, model);
  if (gtk_widget_get_mapped (self))
    lw_model_hold (model);
}

gboolean
lw_panel_has_busy_secondary_model (LwPanel *self)
{
  for (guint i = 0; i < get_private (self)->secondary_models->len; i++)
    if (lw_model_is_busy (get_private (self)->secondary_models->pdata[i]))
      return TRUE;
  return FALSE;
}

void
lw_panel_set_toolbar (gpointer self, GtkWidget *toolbar)
{
  gtk_widget_add_css_class (toolbar, "panel-toolbar");
  gtk_widget_insert_after (toolbar, self, NULL);
}

void
lw_panel_set_content (gpointer self, GtkWidget *content)
{
  gtk_widget_set_vexpand (content, TRUE);
  gtk_overlay_set_child (GTK_OVERLAY (get_private (self)->overlay), content);
}

/* They are named "panel.NAME", and get the panel as their data. */
void
lw_panel_add_actions (gpointer self, const GActionEntry *entries, int n_entries)
{
  g_action_map_add_action_entries (G_ACTION_MAP (get_private (self)->actions), entries, n_entries,
                                   self);
  lw_widget_insert_actions (self, "panel", get_private (self)->actions);
}

void
lw_panel_set_action_enabled (gpointer self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (
                                   G_ACTION_MAP (get_private (self)->actions), name)),
                               enabled);
}

/* A key that works while the keyboard focus is in the panel. */
void
lw_panel_add_shortcut (gpointer self, const char *trigger, const char *action)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (controller),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (trigger),
                        gtk_named_action_new (action)));
  gtk_widget_add_controller (self, controller);
}

void
lw_panel_describe (LwPanel *self, JsonBuilder *builder)
{
  if (get_private (self)->model != NULL)
    lw_model_describe (get_private (self)->model, builder);
  if (LW_PANEL_GET_CLASS (self)->describe != NULL)
    LW_PANEL_GET_CLASS (self)->describe (self, builder);
  for (guint i = 0; i < get_private (self)->secondary_models->len; i++)
    lw_model_describe (get_private (self)->secondary_models->pdata[i], builder);
  lw_json_add_string (builder, "notice", lw_panel_get_notice (self));
}

void
lw_panel_take_expression (LwPanel *self, const char *expression, const LwFocus *focus)
{
  if (LW_PANEL_GET_CLASS (self)->take_expression != NULL)
    LW_PANEL_GET_CLASS (self)->take_expression (self, expression, focus);
  else
    lw_model_take_expression (get_private (self)->model, expression, focus);
}

gboolean
lw_panel_is_busy (LwPanel *self)
{
  return LW_PANEL_GET_CLASS (self)->is_busy (self);
}

static gboolean
lw_panel_real_is_busy (LwPanel *self)
{
  return get_private (self)->model != NULL && lw_model_is_busy (get_private (self)->model);
}

/* For a GtkDragSource. Other programs get the text. */
GdkContentProvider *
lw_expression_drag_new (const char *expression, const LwFocus *focus)
{
  LwExpressionDrag *drag = g_rc_box_new0 (LwExpressionDrag);
  GdkContentProvider *providers[2];

  *drag = (LwExpressionDrag){ g_strdup (expression), focus != NULL,
                              focus != NULL ? *focus : (LwFocus){ 0 } };
  providers[0] = gdk_content_provider_new_typed (lw_expression_drag_get_type (), drag);
  providers[1] = gdk_content_provider_new_typed (G_TYPE_STRING, expression);
  drag_unref (drag);
  return gdk_content_provider_new_union (providers, G_N_ELEMENTS (providers));
}

static gboolean
on_drop (LwPanel *self, const GValue *value)
{
  const LwExpressionDrag *drag = G_VALUE_HOLDS_BOXED (value) ? g_value_get_boxed (value) : NULL;
  const char *text = drag != NULL ? drag->expression : g_value_get_string (value);
  g_autofree char *expression =
      g_strstrip (g_strdelimit (lw_text_for_display (text), "\r\n\t", ' '));

  if (LW_PANEL_GET_CLASS (self)->ignores_drop != NULL &&
      LW_PANEL_GET_CLASS (self)->ignores_drop (self))
    return TRUE;
  if (*expression != '\0')
    lw_panel_take_expression (self, expression,
                              drag != NULL && drag->has_focus ? &drag->focus : NULL);
  return *expression != '\0';
}

static void
lw_panel_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (lw_panel_parent_class)->map (widget);
  if (get_private (widget)->model != NULL)
    lw_model_hold (get_private (widget)->model);
  for (guint i = 0; i < get_private (widget)->secondary_models->len; i++)
    lw_model_hold (get_private (widget)->secondary_models->pdata[i]);
  g_signal_emit (widget, notice_changed_signal, 0);
  show_notice (LW_PANEL (widget));
}

static void
lw_panel_unmap (GtkWidget *widget)
{
  if (get_private (widget)->model != NULL)
    lw_model_release (get_private (widget)->model);
  for (guint i = 0; i < get_private (widget)->secondary_models->len; i++)
    lw_model_release (get_private (widget)->secondary_models->pdata[i]);
  GTK_WIDGET_CLASS (lw_panel_parent_class)->unmap (widget);
  g_signal_emit (widget, notice_changed_signal, 0);
}

static void
lw_panel_constructed (GObject *object)
{
  LwModel *model = get_private (object)->model;

  G_OBJECT_CLASS (lw_panel_parent_class)->constructed (object);

  if (model != NULL)
    follow_notice (LW_PANEL (object));
  if (LW_PANEL_GET_CLASS (object)->take_expression != NULL ||
      (model != NULL && LW_MODEL_GET_CLASS (model)->take_expression != NULL))
    {
      GType types[] = { lw_expression_drag_get_type (), G_TYPE_STRING };
      GtkDropTarget *target = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY);

      gtk_drop_target_set_gtypes (target, types, G_N_ELEMENTS (types));
      g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), object);
      gtk_widget_add_controller (GTK_WIDGET (object), GTK_EVENT_CONTROLLER (target));
    }
}

static void
lw_panel_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_SESSION)
    get_private (object)->session = g_value_dup_object (value);
  else
    get_private (object)->model = g_value_dup_object (value);
}

static void
lw_panel_dispose (GObject *object)
{
  LwPanelPrivate *priv = get_private (object);

  if (priv->model != NULL)
    g_signal_handlers_disconnect_by_data (priv->model, object);
  lw_widget_unparent_children (object);

  G_OBJECT_CLASS (lw_panel_parent_class)->dispose (object);
}

static void
lw_panel_finalize (GObject *object)
{
  g_ptr_array_unref (get_private (object)->secondary_models);
  g_free (get_private (object)->notice);
  g_clear_object (&get_private (object)->model);
  g_clear_object (&get_private (object)->session);
  g_clear_object (&get_private (object)->actions);

  G_OBJECT_CLASS (lw_panel_parent_class)->finalize (object);
}

static void
lw_panel_class_init (LwPanelClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->constructed = lw_panel_constructed;
  object_class->set_property = lw_panel_set_property;
  object_class->dispose = lw_panel_dispose;
  object_class->finalize = lw_panel_finalize;
  widget_class->map = lw_panel_map;
  widget_class->unmap = lw_panel_unmap;
  klass->is_busy = lw_panel_real_is_busy;
  klass->has_content = lw_panel_real_has_content;

  notice_changed_signal = g_signal_new ("notice-changed", G_TYPE_FROM_CLASS (klass),
                                        G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_object_class_install_property (
      object_class, PROP_SESSION,
      g_param_spec_object ("session", NULL, NULL, LW_TYPE_SESSION,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (
      object_class, PROP_MODEL,
      g_param_spec_object ("model", NULL, NULL, LW_TYPE_MODEL,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_css_name (widget_class, "panel");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static GtkWidget *
new_label (const char *css_class)
{
  return g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "visible",
                       FALSE, "css-classes", (const char *[]){ css_class, NULL }, NULL);
}

static void
lw_panel_init (LwPanel *self)
{
  LwPanelPrivate *priv = get_private (self);

  gtk_orientable_set_orientation (
      GTK_ORIENTABLE (gtk_widget_get_layout_manager (GTK_WIDGET (self))), GTK_ORIENTATION_VERTICAL);
  priv->secondary_models = g_ptr_array_new_with_free_func (g_object_unref);
  priv->actions = g_simple_action_group_new ();

  priv->hint = new_label ("hint");
  g_object_set (priv->hint, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, "justify",
                GTK_JUSTIFY_CENTER, "max-width-chars", HINT_CHARS, "can-target", FALSE, NULL);
  priv->overlay = gtk_overlay_new ();
  gtk_overlay_add_overlay (GTK_OVERLAY (priv->overlay), priv->hint);
  gtk_widget_set_parent (priv->overlay, GTK_WIDGET (self));

  priv->footer = new_label ("notice");
  gtk_label_set_xalign (GTK_LABEL (priv->footer), 0);
  gtk_widget_set_parent (priv->footer, GTK_WIDGET (self));
}
