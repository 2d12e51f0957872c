#include "panels/base/lw-widget.h"

static void
insert_actions (GtkWidget *widget, GParamSpec *spec, GActionGroup *group)
{
  gtk_widget_insert_action_group (widget, g_object_get_data (G_OBJECT (group), "lw-prefix"), group);
}

/* As gtk_widget_insert_action_group(), for a widget in a dock. When that moves, GTK 4.8 tells its
 * buttons that all their actions are gone, and restores only those from further up. */
void
lw_widget_insert_actions (gpointer widget, const char *prefix, gpointer group)
{
  g_object_set_data_full (group, "lw-prefix", g_strdup (prefix), g_free);
  g_signal_connect_object (widget, "notify::root", G_CALLBACK (insert_actions), group, 0);
  insert_actions (widget, NULL, group);
}

/* Not gdk_clipboard_set_text(): on X11, GTK 4.8 and 4.18 deadlock when some hundred kilobytes of
 * that are pasted, because it closes its character set converter synchronously. Bytes need none. */
void
lw_widget_copy_text (gpointer widget, const char *text)
{
  char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GBytes) bytes = g_bytes_new_take (valid, strlen (valid));
  GdkContentProvider *forms[] = { gdk_content_provider_new_for_bytes ("text/plain;charset=utf-8",
                                                                      bytes),
                                  gdk_content_provider_new_for_bytes ("text/plain", bytes) };
  g_autoptr (GdkContentProvider) content =
      gdk_content_provider_new_union (forms, G_N_ELEMENTS (forms));

  gdk_clipboard_set_content (gtk_widget_get_clipboard (widget), content);
}

static gboolean
copy_selection (GtkTextView *view)
{
  g_autofree char *text = NULL;
  GtkTextIter start;
  GtkTextIter end;

  if (!gtk_text_buffer_get_selection_bounds (gtk_text_view_get_buffer (view), &start, &end))
    return FALSE;
  text = gtk_text_iter_get_text (&start, &end);
  lw_widget_copy_text (view, text);
  return TRUE;
}

static void
on_copy (GtkTextView *view)
{
  g_signal_stop_emission_by_name (view, "copy-clipboard");
  copy_selection (view);
}

static void
on_cut (GtkTextView *view)
{
  g_signal_stop_emission_by_name (view, "cut-clipboard");
  if (copy_selection (view))
    gtk_text_buffer_delete_selection (gtk_text_view_get_buffer (view), TRUE,
                                      gtk_text_view_get_editable (view));
  gtk_text_view_scroll_mark_onscreen (view,
                                      gtk_text_buffer_get_insert (gtk_text_view_get_buffer (view)));
}

void
lw_text_view_copy_as_bytes (GtkTextView *view)
{
  g_signal_connect (view, "copy-clipboard", G_CALLBACK (on_copy), NULL);
  g_signal_connect (view, "cut-clipboard", G_CALLBACK (on_cut), NULL);
}

/* The name that assistive technology reads, and that scripts can locate. */
void
lw_widget_set_label (gpointer widget, const char *label)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
  gtk_widget_set_name (widget, label);
}

static gboolean
on_query_tooltip (GObject *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const char *text = g_object_get_data (widget, "lw-tooltip");

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL && *text != '\0';
}

/* For a tooltip that changes at each stop. With its own, GTK makes several round trips to the
 * display server at every change, wherever the pointer is. */
void
lw_widget_set_tooltip (gpointer widget, const char *text)
{
  if (g_strcmp0 (text, g_object_get_data (widget, "lw-tooltip")) == 0)
    return;

  g_object_set_data_full (widget, "lw-tooltip", g_strdup (text), g_free);
  if (!gtk_widget_get_has_tooltip (widget))
    {
      gtk_widget_set_has_tooltip (widget, TRUE);
      g_signal_connect (widget, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
    }
  if (gtk_widget_get_state_flags (widget) & GTK_STATE_FLAG_PRELIGHT)
    gtk_widget_trigger_tooltip_query (widget);
}

/* Takes @controller. @handler gets the widget first, and the controller last. */
void
lw_widget_listen (gpointer widget, gpointer controller, const char *signal, GCallback handler)
{
  g_signal_connect_swapped (controller, signal, handler, widget);
  gtk_widget_add_controller (widget, controller);
}

void
lw_widget_redraw_on (gpointer widget, gpointer source, const char *signal)
{
  g_signal_connect_object (source, signal, G_CALLBACK (gtk_widget_queue_draw), widget,
                           G_CONNECT_SWAPPED);
}

void
lw_widget_toggle_class (gpointer widget, const char *css_class, gboolean enabled)
{
  if (enabled == gtk_widget_has_css_class (widget, css_class))
    return;
  if (enabled)
    gtk_widget_add_css_class (widget, css_class);
  else
    gtk_widget_remove_css_class (widget, css_class);
}

/* For the size_allocate of a widget that has no layout manager. */
void
lw_widget_present_popovers (gpointer widget)
{
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_POPOVER (child))
      gtk_popover_present (GTK_POPOVER (child));
}

void
lw_widget_unparent_children (gpointer widget)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (widget)) != NULL)
    gtk_widget_unparent (child);
}

static void
build_menu (GtkMenuButton *button, gpointer menu)
{
  if (gtk_menu_button_get_popover (button) == NULL)
    gtk_menu_button_set_menu_model (button, menu);
}

/* Its widgets, which are slow to make, wait for the first click. */
void
lw_menu_button_set_menu (gpointer button, GMenu *menu)
{
  gtk_menu_button_set_create_popup_func (button, build_menu, g_object_ref (menu), g_object_unref);
}

/* Without blanks around it; NULL if nothing is left. */
char *
lw_editable_dup_text (gpointer editable)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (editable)));

  return *text != '\0' ? g_steal_pointer (&text) : NULL;
}
