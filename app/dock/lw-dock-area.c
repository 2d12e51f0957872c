#include "dock/lw-dock-private.h"

enum
{
  ARRANGED,
  CLOSE_REQUEST,
  PAGE_REMOVED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwDockArea, lw_dock_area, GTK_TYPE_WIDGET)

LwDockTab *
lw_dock_area_find_tab (LwDockArea *self, GtkWidget *page)
{
  for (guint i = 0; i < self->tabs->len; i++)
    if (LW_DOCK_TAB (g_ptr_array_index (self->tabs, i))->page == page)
      return g_ptr_array_index (self->tabs, i);
  return NULL;
}

/* @id names the page in saved layouts. A page that was open before returns to its group, if that
 * is still there. */
void
lw_dock_area_add (
    LwDockArea *self, GtkWidget *page, const char *id, const char *title, LwDockPlace place)
{
  LwDockTab *tab = lw_dock_tab_new (self, page, id, title, FALSE);
  GWeakRef *last = g_hash_table_lookup (self->last_groups, id);
  g_autoptr (LwDockGroup) group = last != NULL ? g_weak_ref_get (last) : NULL;

  tab->place = place;
  g_ptr_array_add (self->tabs, tab);
  if (group != NULL && gtk_widget_get_mapped (GTK_WIDGET (group)))
    lw_dock_group_insert (group, tab, G_MAXINT);
  else
    lw_dock_area_send_home (self, tab);
}

/* A document's tab has a button that closes it. */
void
lw_dock_area_add_document (
    LwDockArea *self, GtkWidget *page, const char *id, const char *title, const char *tooltip)
{
  LwDockTab *tab = lw_dock_tab_new (self, page, id, title, TRUE);

  tab->place = LW_DOCK_DOCUMENTS;
  gtk_widget_set_tooltip_text (GTK_WIDGET (tab), tooltip);
  g_ptr_array_add (self->tabs, tab);
  lw_dock_area_send_home (self, tab);
}

static void
free_weak_ref (gpointer ref)
{
  g_weak_ref_clear (ref);
  g_free (ref);
}

void
lw_dock_area_remove (LwDockArea *self, GtkWidget *page)
{
  g_autoptr (LwDockTab) tab = g_object_ref (lw_dock_area_find_tab (self, page));

  if (!tab->is_document)
    {
      GWeakRef *last = g_new (GWeakRef, 1);

      g_weak_ref_init (last, tab->group);
      g_hash_table_insert (self->last_groups, g_strdup (tab->id), last);
    }
  lw_dock_group_remove (tab->group, tab);
  g_ptr_array_remove (self->tabs, tab);
  g_signal_emit (self, signals[PAGE_REMOVED], 0, page);
}

/* Removes the page, unless a handler of "close-request" objects. */
void
lw_dock_area_close (LwDockArea *self, GtkWidget *page)
{
  gboolean must_stay = FALSE;

  g_signal_emit (self, signals[CLOSE_REQUEST], 0, page, &must_stay);
  if (!must_stay)
    lw_dock_area_remove (self, page);
}

gboolean
lw_dock_area_contains (LwDockArea *self, GtkWidget *page)
{
  return lw_dock_area_find_tab (self, page) != NULL;
}

/* Brings the page's tab to the front. */
void
lw_dock_area_present (LwDockArea *self, GtkWidget *page)
{
  LwDockTab *tab = lw_dock_area_find_tab (self, page);

  lw_dock_group_select (tab->group, tab);
}

void
lw_dock_area_set_active (LwDockArea *self, LwDockTab *tab)
{
  guint index;

  if (g_ptr_array_find (self->tabs, tab, &index))
    g_ptr_array_insert (self->tabs, 0, g_ptr_array_steal_index (self->tabs, index));
}

void
lw_dock_area_emit_arranged (LwDockArea *self)
{
  g_signal_emit (self, signals[ARRANGED], 0);
}

/* Presents the page, and gives it the keyboard. */
void
lw_dock_area_focus (LwDockArea *self, GtkWidget *page)
{
  LwDockTab *tab = lw_dock_area_find_tab (self, page);
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (page));

  lw_dock_group_select (tab->group, tab);
  gtk_widget_grab_focus (GTK_WIDGET (tab->group));
  lw_dock_area_set_active (self, tab);
  if (self->floats->len > 0 && gtk_widget_get_visible (GTK_WIDGET (window)) &&
      !gtk_window_is_active (window))
    gtk_window_present (window);
}

static LwDockTab *
get_active_tab (LwDockArea *self)
{
  return self->tabs->len > 0 ? LW_DOCK_TAB (g_ptr_array_index (self->tabs, 0))->group->current
                             : NULL;
}

/* The page in front in the group that last had the keyboard, or NULL if there are no pages. */
GtkWidget *
lw_dock_area_get_active (LwDockArea *self)
{
  return self->tabs->len > 0 ? get_active_tab (self)->page : NULL;
}

static gpointer
get_neighbour (GPtrArray *items, gpointer item, int step)
{
  guint index = 0;

  g_ptr_array_find (items, item, &index);
  return g_ptr_array_index (items, (index + items->len + step) % items->len);
}

/* @step is 1 or -1. */
void
lw_dock_area_cycle_tabs (LwDockArea *self, int step)
{
  LwDockTab *tab = get_active_tab (self);

  if (tab != NULL)
    lw_dock_area_focus (self, LW_DOCK_TAB (get_neighbour (tab->group->tabs, tab, step))->page);
}

void
lw_dock_area_cycle_groups (LwDockArea *self, int step)
{
  g_autoptr (GPtrArray) groups = lw_dock_area_list_groups (self);
  LwDockGroup *group;

  if (self->tabs->len == 0)
    return;

  group = get_active_tab (self)->group;
  do
    group = get_neighbour (groups, group, step);
  while (group->current == NULL);
  lw_dock_area_focus (self, group->current->page);
}

void
lw_dock_area_set_title (LwDockArea *self, GtkWidget *page, const char *title)
{
  gtk_label_set_text (lw_dock_area_find_tab (self, page)->label, title);
  lw_dock_area_queue_tidy (self);
}

/* Offered on every tab. Its actions are to work on the active page. */
void
lw_dock_area_set_tab_menu (LwDockArea *self, GMenuModel *menu)
{
  g_set_object (&self->tab_menu, menu);
}

static gboolean
accept_drop (void)
{
  return TRUE;
}

/* A tab that is dropped on the rest of the window floats. Unless something takes that drop, Wayland
 * reports it as it does Escape. */
static void
lw_dock_area_root (GtkWidget *widget)
{
  GtkDropTarget *target = gtk_drop_target_new (LW_TYPE_DOCK_TAB, GDK_ACTION_MOVE);

  GTK_WIDGET_CLASS (lw_dock_area_parent_class)->root (widget);
  g_signal_connect (target, "drop", G_CALLBACK (accept_drop), NULL);
  gtk_widget_add_controller (GTK_WIDGET (gtk_widget_get_root (widget)),
                             GTK_EVENT_CONTROLLER (target));
}

static void
lw_dock_area_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (lw_dock_area_parent_class)->map (widget);
  lw_dock_area_queue_tidy (LW_DOCK_AREA (widget));
}

/* Floating windows hold the main window's actions, and so would keep it alive. */
static void
lw_dock_area_unrealize (GtkWidget *widget)
{
  LwDockArea *self = LW_DOCK_AREA (widget);

  for (guint i = 0; i < self->tabs->len; i++)
    {
      LwDockTab *tab = g_ptr_array_index (self->tabs, i);

      if (!gtk_widget_is_ancestor (tab->page, widget))
        lw_dock_area_send_home (self, tab);
    }
  g_ptr_array_set_size (self->floats, 0);

  GTK_WIDGET_CLASS (lw_dock_area_parent_class)->unrealize (widget);
}

static void
lw_dock_area_dispose (GObject *object)
{
  LwDockArea *self = LW_DOCK_AREA (object);

  g_ptr_array_set_size (self->floats, 0);
  g_clear_pointer (&self->site, gtk_widget_unparent);
  g_ptr_array_set_size (self->tabs, 0);
  g_clear_object (&self->dragged);
  g_clear_object (&self->tab_menu);
  g_clear_handle_id (&self->tidy_source, g_source_remove);

  G_OBJECT_CLASS (lw_dock_area_parent_class)->dispose (object);
}

static void
lw_dock_area_finalize (GObject *object)
{
  LwDockArea *self = LW_DOCK_AREA (object);

  g_ptr_array_unref (self->floats);
  g_ptr_array_unref (self->tabs);
  g_hash_table_unref (self->last_groups);

  G_OBJECT_CLASS (lw_dock_area_parent_class)->finalize (object);
}

static void
lw_dock_area_class_init (LwDockAreaClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lw_dock_area_dispose;
  G_OBJECT_CLASS (klass)->finalize = lw_dock_area_finalize;
  widget_class->root = lw_dock_area_root;
  widget_class->map = lw_dock_area_map;
  widget_class->unrealize = lw_dock_area_unrealize;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_css_name (widget_class, "dockarea");

  signals[ARRANGED] = g_signal_new ("arranged", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[CLOSE_REQUEST] = g_signal_new ("close-request", G_TYPE_FROM_CLASS (klass),
                                         G_SIGNAL_RUN_LAST, 0, g_signal_accumulator_true_handled,
                                         NULL, NULL, G_TYPE_BOOLEAN, 1, GTK_TYPE_WIDGET);
  signals[PAGE_REMOVED] =
      g_signal_new ("page-removed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 1, GTK_TYPE_WIDGET);
}

static void
lw_dock_area_init (LwDockArea *self)
{
  self->floats = g_ptr_array_new_with_free_func (lw_dock_float_free);
  self->tabs = g_ptr_array_new_with_free_func (g_object_unref);
  self->last_groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_weak_ref);
  lw_dock_area_reset (self);
}
