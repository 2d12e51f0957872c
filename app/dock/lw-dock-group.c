/* A row of tabs over the current one's page. It asks for no room: a page that needs more than it
 * gets is cut off at the right and the bottom, and never pushes its neighbours. */

#include <glib/gi18n.h>

#include "dock/lw-dock-private.h"

G_DEFINE_FINAL_TYPE (LwDockGroup, lw_dock_group, GTK_TYPE_WIDGET)

static void
show_tab (LwDockTab *tab, gboolean is_current)
{
  /* A page that is only kept from being mapped would still be restyled with each new sibling. */
  gtk_widget_set_visible (tab->page, is_current);
  gtk_accessible_update_state (GTK_ACCESSIBLE (tab), GTK_ACCESSIBLE_STATE_SELECTED, is_current, -1);
  if (is_current)
    gtk_widget_set_state_flags (GTK_WIDGET (tab), GTK_STATE_FLAG_CHECKED, FALSE);
  else
    gtk_widget_unset_state_flags (GTK_WIDGET (tab), GTK_STATE_FLAG_CHECKED);
}

/* If the keyboard was in the page that goes behind, it moves to the new one. */
void
lw_dock_group_select (LwDockGroup *self, LwDockTab *tab)
{
  gboolean had_focus;

  if (tab == self->current)
    return;

  had_focus = self->current != NULL && lw_dock_release_focus (self->current->page);
  if (self->current != NULL)
    show_tab (self->current, FALSE);
  self->current = tab;
  if (tab != NULL)
    show_tab (tab, TRUE);
  gtk_widget_set_child_visible (self->hint, tab == NULL);
  if (had_focus && tab != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self));

  self->must_reveal_current = TRUE;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  lw_dock_area_queue_tidy (self->area);
}

/* The tab that was last active here, or else the first. */
static LwDockTab *
find_successor (LwDockGroup *self)
{
  for (guint i = 0; i < self->area->tabs->len; i++)
    if (LW_DOCK_TAB (g_ptr_array_index (self->area->tabs, i))->group == self)
      return g_ptr_array_index (self->area->tabs, i);
  return NULL;
}

void
lw_dock_group_remove (LwDockGroup *self, LwDockTab *tab)
{
  tab->group = NULL;
  g_ptr_array_remove (self->tabs, tab);
  if (tab == self->current)
    lw_dock_group_select (self, find_successor (self));
  gtk_box_remove (GTK_BOX (self->strip), GTK_WIDGET (tab));
  gtk_widget_unparent (tab->page);
}

/* Takes @tab from wherever it is, and puts it before the tab that is now at @index, or last. */
void
lw_dock_group_insert (LwDockGroup *self, LwDockTab *tab, guint index)
{
  guint old_index;

  if (g_ptr_array_find (self->tabs, tab, &old_index) && old_index < index)
    index--;
  if (tab->group != NULL)
    lw_dock_group_remove (tab->group, tab);

  index = MIN (index, self->tabs->len);
  gtk_box_insert_child_after (GTK_BOX (self->strip), GTK_WIDGET (tab),
                              index > 0 ? g_ptr_array_index (self->tabs, index - 1) : NULL);
  g_ptr_array_insert (self->tabs, (int) index, tab);
  tab->group = self;
  show_tab (tab, FALSE);
  gtk_widget_set_parent (tab->page, GTK_WIDGET (self));
  if (self->current == NULL)
    lw_dock_group_select (self, tab);
}

static void
select_by_index (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LwDockGroup *self = LW_DOCK_GROUP (widget);
  guint index = g_variant_get_uint32 (parameter);

  if (index < self->tabs->len)
    lw_dock_area_focus (self->area, LW_DOCK_TAB (g_ptr_array_index (self->tabs, index))->page);
}

static void
mark_active (LwDockGroup *self)
{
  if (self->current != NULL)
    lw_dock_area_set_active (self->area, self->current);
}

/* The menu names every tab, since they may not all fit. */
static void
build_menu (GtkMenuButton *button, gpointer data)
{
  LwDockGroup *self = data;
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; i < self->tabs->len; i++)
    {
      LwDockTab *tab = g_ptr_array_index (self->tabs, i);
      g_autoptr (GString) title = g_string_new (gtk_label_get_text (tab->label));
      g_autofree char *action = g_strdup_printf ("group.select(uint32 %u)", i);

      g_string_replace (title, "_", "__", 0);
      g_menu_append (menu, title->str, action);
    }
  if (self->area->tab_menu != NULL)
    g_menu_prepend_section (menu, NULL, self->area->tab_menu);
  mark_active (self);
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
  gtk_popover_set_has_arrow (gtk_menu_button_get_popover (button), FALSE);
}

void
lw_dock_group_show_menu (LwDockGroup *self, GtkWidget *tab)
{
  graphene_rect_t bounds;

  gtk_menu_button_popup (self->menu_button);
  if (gtk_widget_compute_bounds (tab, GTK_WIDGET (self->menu_button), &bounds))
    gtk_popover_set_pointing_to (gtk_menu_button_get_popover (self->menu_button),
                                 &(GdkRectangle){ (int) bounds.origin.x, (int) bounds.origin.y,
                                                  (int) bounds.size.width,
                                                  (int) bounds.size.height });
}

/* Gives @child the @box, or its minimum size if that is more. A text view asks for a new size in
 * the middle of being allocated. GTK loses that request at an ancestor whose size is unchanged, and
 * then cannot draw that ancestor. The second round serves it, and otherwise costs nothing. */
void
lw_dock_allocate (GtkWidget *child, GtkAllocation box)
{
  for (guint round = 0; round < 2; round++)
    {
      int minimum;

      gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, NULL, NULL, NULL);
      box.width = MAX (box.width, minimum);
      gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, box.width, &minimum, NULL, NULL, NULL);
      box.height = MAX (box.height, minimum);
      gtk_widget_size_allocate (child, &box, -1);
    }
}

static void
lw_dock_group_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LwDockGroup *self = LW_DOCK_GROUP (widget);
  graphene_rect_t tab;
  int top;

  lw_dock_allocate (self->header, (GtkAllocation){ 0, 0, width, 0 });
  if (self->must_reveal_current && self->current != NULL &&
      gtk_widget_compute_bounds (GTK_WIDGET (self->current), self->strip, &tab))
    {
      gtk_adjustment_clamp_page (
          gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (self->scroller)), tab.origin.x,
          tab.origin.x + tab.size.width);
      lw_dock_allocate (self->header, (GtkAllocation){ 0, 0, width, 0 });
    }
  self->must_reveal_current = FALSE;

  top = gtk_widget_get_height (self->header);
  lw_dock_allocate (self->current != NULL ? self->current->page : self->hint,
                    (GtkAllocation){ 0, top, width, height - top });
}

static gboolean
lw_dock_group_grab_focus (GtkWidget *widget)
{
  LwDockGroup *self = LW_DOCK_GROUP (widget);
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));
  GtkWidget *page = self->current != NULL ? self->current->page : self->hint;

  return (focus != NULL && gtk_widget_is_ancestor (focus, page)) || gtk_widget_grab_focus (page) ||
         gtk_widget_child_focus (page, GTK_DIR_TAB_FORWARD) ||
         gtk_widget_grab_focus (GTK_WIDGET (self->menu_button));
}

/* GTK's default would also walk through the pages that are behind. */
static gboolean
lw_dock_group_focus (GtkWidget *widget, GtkDirectionType direction)
{
  LwDockGroup *self = LW_DOCK_GROUP (widget);
  GtkWidget *page = self->current != NULL ? self->current->page : self->hint;
  gboolean is_back = direction == GTK_DIR_TAB_BACKWARD || direction == GTK_DIR_UP;
  GtkWidget *first = is_back ? page : self->header;
  GtkWidget *second = is_back ? self->header : page;

  return (gtk_widget_get_focus_child (widget) != second &&
          gtk_widget_child_focus (first, direction)) ||
         gtk_widget_child_focus (second, direction);
}

LwDockGroup *
lw_dock_group_new (LwDockArea *area, LwDockPlace place)
{
  LwDockGroup *self = g_object_new (LW_TYPE_DOCK_GROUP, NULL);

  self->area = area;
  self->place = place;
  return self;
}

static void
lw_dock_group_dispose (GObject *object)
{
  LwDockGroup *self = LW_DOCK_GROUP (object);

  self->current = NULL;
  for (guint i = 0; self->tabs != NULL && i < self->tabs->len; i++)
    LW_DOCK_TAB (g_ptr_array_index (self->tabs, i))->group = NULL;
  g_clear_pointer (&self->tabs, g_ptr_array_unref);
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL;)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (lw_dock_group_parent_class)->dispose (object);
}

static void
lw_dock_group_class_init (LwDockGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lw_dock_group_dispose;
  widget_class->size_allocate = lw_dock_group_size_allocate;
  widget_class->grab_focus = lw_dock_group_grab_focus;
  widget_class->focus = lw_dock_group_focus;
  gtk_widget_class_set_css_name (widget_class, "dockgroup");
  gtk_widget_class_install_action (widget_class, "group.select", "u", select_by_index);
}

static void
lw_dock_group_init (LwDockGroup *self)
{
  GtkEventController *focus = gtk_event_controller_focus_new ();

  self->tabs = g_ptr_array_new ();
  self->strip = g_object_new (GTK_TYPE_BOX, "accessible-role", GTK_ACCESSIBLE_ROLE_TAB_LIST, NULL);
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->strip, "hexpand", TRUE,
                                 "hscrollbar-policy", GTK_POLICY_EXTERNAL, "vscrollbar-policy",
                                 GTK_POLICY_NEVER, "can-focus", FALSE, NULL);
  self->menu_button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "pan-down-symbolic",
                                    "has-frame", FALSE, "tooltip-text", _ ("Tab Menu"), NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->menu_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Tab Menu"), -1);
  gtk_menu_button_set_create_popup_func (self->menu_button, build_menu, self, NULL);
  self->header = g_object_new (GTK_TYPE_BOX, "css-name", "header", NULL);
  gtk_box_append (GTK_BOX (self->header), self->scroller);
  gtk_box_append (GTK_BOX (self->header), GTK_WIDGET (self->menu_button));
  self->hint = g_object_new (GTK_TYPE_LABEL, "label",
                             _ ("No file is open. Press Ctrl+P to open one."), "wrap", TRUE, NULL);

  gtk_widget_set_parent (self->header, GTK_WIDGET (self));
  gtk_widget_set_parent (self->hint, GTK_WIDGET (self));
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  g_signal_connect_swapped (focus, "enter", G_CALLBACK (mark_active), self);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
}
