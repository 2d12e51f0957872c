#include "panels/source/lw-find-bar.h"

#include <glib/gi18n.h>

#include "panels/base/lw-widget.h"

struct _LwFindBar
{
  GtkGrid parent_instance;

  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkSourceSearchContext *search; /* only while the bar is open: it scans the whole text */
  GCancellable *finding;
  gboolean is_forward;
  gboolean must_replace; /* the match, if it turns out to be at the cursor */

  GtkWidget *pattern;
  GtkLabel *summary;
  GtkWidget *replacement;
  GtkWidget *replace_buttons;
};

G_DEFINE_FINAL_TYPE (LwFindBar, lw_find_bar, GTK_TYPE_GRID)

static GtkSourceSearchSettings *
get_settings (void)
{
  GObject *application = G_OBJECT (g_application_get_default ());

  if (g_object_get_data (application, "lw-search") == NULL)
    g_object_set_data_full (
        application, "lw-search",
        g_object_new (GTK_SOURCE_TYPE_SEARCH_SETTINGS, "wrap-around", TRUE, NULL), g_object_unref);
  return g_object_get_data (application, "lw-search");
}

static void
set_summary (LwFindBar *self, const char *text, gboolean is_failure)
{
  gtk_label_set_text (self->summary, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->summary), is_failure ? text : NULL);
  lw_widget_toggle_class (self->pattern, "error", is_failure);
}

static void
update_summary (LwFindBar *self)
{
  g_autoptr (GError) error = gtk_source_search_context_get_regex_error (self->search);
  int count = gtk_source_search_context_get_occurrences_count (self->search);
  g_autofree char *text = NULL;
  GtkTextIter start;
  GtkTextIter end;
  int position;

  gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end);
  position = gtk_source_search_context_get_occurrence_position (self->search, &start, &end);
  if (position > 0)
    text = g_strdup_printf (_ ("%d of %d"), position, count);
  else
    text = g_strdup_printf (ngettext ("%d match", "%d matches", count), count);

  if (error != NULL)
    set_summary (self, error->message, TRUE);
  else if (count < 0 || gtk_source_search_settings_get_search_text (get_settings ()) == NULL)
    set_summary (self, "", FALSE);
  else
    set_summary (self, count > 0 ? text : _ ("No matches"), count == 0);
}

static void
stop_finding (LwFindBar *self)
{
  g_cancellable_cancel (self->finding);
  g_clear_object (&self->finding);
}

static void
replace_match (LwFindBar *self, GtkTextIter *start, GtkTextIter *end)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->replacement));
  g_autoptr (GError) error = NULL;

  if (gtk_source_search_context_replace (self->search, start, end, text, -1, &error))
    {
      gtk_text_buffer_place_cursor (self->buffer, end);
      lw_find_bar_find (self, TRUE);
    }
  else if (error != NULL)
    set_summary (self, error->message, TRUE);
}

static void
on_found (GObject *search, GAsyncResult *result, gpointer data)
{
  g_autoptr (LwFindBar) self = data;
  gboolean is_found;
  GtkTextIter cursor;
  GtkTextIter start;
  GtkTextIter end;

  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;

  g_clear_object (&self->finding);
  gtk_text_buffer_get_selection_bounds (self->buffer, &cursor, NULL);
  is_found = (self->is_forward ? gtk_source_search_context_forward_finish
                               : gtk_source_search_context_backward_finish) (
      self->search, result, &start, &end, NULL, NULL);
  if (is_found && self->must_replace && gtk_text_iter_equal (&start, &cursor))
    {
      replace_match (self, &start, &end);
      return;
    }

  if (is_found)
    {
      gtk_text_buffer_select_range (self->buffer, &start, &end);
      gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (self->buffer), 0.15,
                                    FALSE, 0, 0);
    }
  update_summary (self);
}

static void
find_from (LwFindBar *self, const GtkTextIter *iter, gboolean forward)
{
  stop_finding (self);
  self->finding = g_cancellable_new ();
  self->is_forward = forward;
  self->must_replace = FALSE;
  (forward ? gtk_source_search_context_forward_async : gtk_source_search_context_backward_async) (
      self->search, iter, self->finding, on_found, g_object_ref (self));
}

/* The match grows in place as the user types. */
static void
on_settings_changed (LwFindBar *self)
{
  GtkTextIter start;

  if (self->search == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  gtk_text_buffer_get_selection_bounds (self->buffer, &start, NULL);
  find_from (self, &start, TRUE);
}

static void
show (LwFindBar *self)
{
  if (self->search != NULL)
    return;

  self->search = gtk_source_search_context_new (GTK_SOURCE_BUFFER (self->buffer), get_settings ());
  g_signal_connect_swapped (self->search, "notify::occurrences-count", G_CALLBACK (update_summary),
                            self);
  update_summary (self);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

/* It starts with the selected text, if that is within a line. */
void
lw_find_bar_open (LwFindBar *self, gboolean with_replace)
{
  GtkTextIter start;
  GtkTextIter end;

  if (gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end) &&
      gtk_text_iter_get_line (&start) == gtk_text_iter_get_line (&end) &&
      gtk_widget_is_focus (GTK_WIDGET (self->view)))
    {
      g_autofree char *text = gtk_text_iter_get_text (&start, &end);
      g_autofree char *escaped = g_regex_escape_string (text, -1);

      gtk_source_search_settings_set_search_text (
          get_settings (),
          gtk_source_search_settings_get_regex_enabled (get_settings ()) ? escaped : text);
    }

  show (self);
  gtk_widget_set_visible (self->replacement, with_replace);
  gtk_widget_set_visible (self->replace_buttons, with_replace);
  gtk_widget_grab_focus (self->pattern);
}

static void
drop_search (LwFindBar *self)
{
  stop_finding (self);
  if (self->search != NULL)
    g_signal_handlers_disconnect_by_data (self->search, self);
  g_clear_object (&self->search);
}

void
lw_find_bar_close (LwFindBar *self)
{
  drop_search (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

void
lw_find_bar_find (LwFindBar *self, gboolean forward)
{
  GtkTextIter start;
  GtkTextIter end;

  if (gtk_source_search_settings_get_search_text (get_settings ()) == NULL)
    lw_find_bar_open (self, FALSE);
  show (self);
  gtk_text_buffer_get_selection_bounds (self->buffer, &start, &end);
  find_from (self, forward ? &end : &start, forward);
}

gboolean
lw_find_bar_is_busy (LwFindBar *self)
{
  return self->finding != NULL;
}

/* Such as "2 of 5". NULL while the bar is closed. */
const char *
lw_find_bar_get_summary (LwFindBar *self)
{
  return self->search != NULL ? gtk_label_get_text (self->summary) : NULL;
}

/* It searches again, since the match is unselected as soon as an entry selects its own text. */
static void
replace (LwFindBar *self)
{
  GtkTextIter start;

  gtk_text_buffer_get_selection_bounds (self->buffer, &start, NULL);
  find_from (self, &start, TRUE);
  self->must_replace = gtk_text_view_get_editable (self->view);
}

static void
replace_all (LwFindBar *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->replacement));
  g_autoptr (GError) error = NULL;

  if (!gtk_text_view_get_editable (self->view))
    return;
  gtk_source_search_context_replace_all (self->search, text, -1, &error);
  if (error != NULL)
    set_summary (self, error->message, TRUE);
}

static void
find_next (LwFindBar *self)
{
  lw_find_bar_find (self, TRUE);
}

static void
find_previous (LwFindBar *self)
{
  lw_find_bar_find (self, FALSE);
}

static gboolean
on_key_pressed (LwFindBar *self, guint key, guint code, GdkModifierType modifiers)
{
  if (key != GDK_KEY_Return && key != GDK_KEY_KP_Enter)
    return GDK_EVENT_PROPAGATE;
  lw_find_bar_find (self, (modifiers & GDK_SHIFT_MASK) == 0);
  return GDK_EVENT_STOP;
}

static void
add_button (LwFindBar *self, GtkWidget *box, const char *icon, const char *label, GCallback func)
{
  GtkWidget *button =
      icon != NULL ? gtk_button_new_from_icon_name (icon) : gtk_button_new_with_mnemonic (label);

  if (icon != NULL)
    {
      gtk_button_set_has_frame (GTK_BUTTON (button), FALSE);
      gtk_widget_set_tooltip_text (button, label);
      lw_widget_set_label (button, label);
    }
  gtk_widget_set_focus_on_click (button, FALSE);
  g_signal_connect_swapped (button, "clicked", func, self);
  gtk_box_append (GTK_BOX (box), button);
}

static void
add_option (GtkWidget *box, const char *sign, const char *label, const char *property)
{
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", sign, "tooltip-text", label,
                                    "has-frame", FALSE, "focus-on-click", FALSE, NULL);

  lw_widget_set_label (button, label);
  g_object_bind_property (get_settings (), property, button, "active",
                          G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  gtk_box_append (GTK_BOX (box), button);
}

static GtkWidget *
new_entry (const char *label)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", label, "width-chars", 10,
                                   "max-width-chars", 34, NULL);

  lw_widget_set_label (entry, label);
  return entry;
}

static gboolean
null_to_empty (GBinding *binding, const GValue *from, GValue *to, gpointer data)
{
  g_value_set_string (to, g_value_get_string (from) != NULL ? g_value_get_string (from) : "");
  return TRUE;
}

LwFindBar *
lw_find_bar_new (GtkSourceView *view)
{
  LwFindBar *self = g_object_new (LW_TYPE_FIND_BAR, "visible", FALSE, "row-spacing", 3,
                                  "column-spacing", 4, NULL);

  self->view = GTK_TEXT_VIEW (view);
  self->buffer = gtk_text_view_get_buffer (self->view);
  g_object_bind_property_full (get_settings (), "search-text", self->pattern, "text",
                               G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE, null_to_empty, NULL,
                               NULL, NULL);
  g_signal_connect_object (get_settings (), "notify", G_CALLBACK (on_settings_changed), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return self;
}

/* A search under way holds the bar, so it cannot wait for dispose. */
static void
lw_find_bar_unroot (GtkWidget *widget)
{
  stop_finding (LW_FIND_BAR (widget));

  GTK_WIDGET_CLASS (lw_find_bar_parent_class)->unroot (widget);
}

static void
lw_find_bar_dispose (GObject *object)
{
  drop_search (LW_FIND_BAR (object));

  G_OBJECT_CLASS (lw_find_bar_parent_class)->dispose (object);
}

static void
lw_find_bar_class_init (LwFindBarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_find_bar_dispose;
  GTK_WIDGET_CLASS (klass)->unroot = lw_find_bar_unroot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_SEARCH);
}

static void
lw_find_bar_init (LwFindBar *self)
{
  GtkWidget *tools = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2);
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->pattern = new_entry (_ ("Text to find"));
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (self->pattern, keys);

  self->summary =
      g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "ellipsize",
                    PANGO_ELLIPSIZE_END, "max-width-chars", 12, "margin-start", 6, NULL);
  add_button (self, tools, "go-up-symbolic", _ ("Previous Match"), G_CALLBACK (find_previous));
  add_button (self, tools, "go-down-symbolic", _ ("Next Match"), G_CALLBACK (find_next));
  add_option (tools, "Aa", _ ("Match Case"), "case-sensitive");
  add_option (tools, "[ab]", _ ("Match Whole Word"), "at-word-boundaries");
  add_option (tools, ".*", _ ("Use Regular Expressions"), "regex-enabled");
  gtk_box_append (GTK_BOX (tools), GTK_WIDGET (self->summary));
  add_button (self, tools, "window-close-symbolic", _ ("Close Search"),
              G_CALLBACK (lw_find_bar_close));

  self->replacement = new_entry (_ ("Replace with"));
  self->replace_buttons = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  g_signal_connect_swapped (self->replacement, "activate", G_CALLBACK (replace), self);
  add_button (self, self->replace_buttons, NULL, _ ("_Replace Next"), G_CALLBACK (replace));
  add_button (self, self->replace_buttons, NULL, _ ("Replace _All"), G_CALLBACK (replace_all));
  gtk_widget_set_visible (self->replacement, FALSE);
  gtk_widget_set_visible (self->replace_buttons, FALSE);

  gtk_grid_attach (GTK_GRID (self), self->pattern, 0, 0, 1, 1);
  gtk_grid_attach (GTK_GRID (self), tools, 1, 0, 1, 1);
  gtk_grid_attach (GTK_GRID (self), self->replacement, 0, 1, 1, 1);
  gtk_grid_attach (GTK_GRID (self), self->replace_buttons, 1, 1, 1, 1);
}
