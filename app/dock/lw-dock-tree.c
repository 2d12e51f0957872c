/* Changes to the tree of groups: splitting, finding a page a home, and collapsing what is empty. */

#include "dock/lw-dock-private.h"

#define LEFT_SHARE 0.17
#define BOTTOM_SHARE 0.3

static void
collect_groups (GtkWidget *node, GPtrArray *groups)
{
  if (LW_IS_DOCK_GROUP (node))
    g_ptr_array_add (groups, node);
  else
    collect_groups (gtk_widget_get_first_child (node), groups);
  if (LW_IS_DOCK_SPLIT (node))
    collect_groups (gtk_widget_get_last_child (node), groups);
}

/* In reading order, the main window's first. */
GPtrArray *
lw_dock_area_list_groups (LwDockArea *self)
{
  GPtrArray *groups = g_ptr_array_new ();

  collect_groups (self->site, groups);
  for (guint i = 0; i < self->floats->len; i++)
    collect_groups (gtk_window_get_child (g_ptr_array_index (self->floats, i)), groups);
  return groups;
}

/* Takes the keyboard out of a widget that is about to be hidden or moved, or GTK would later send
 * it somewhere arbitrary. Returns whether it was there. */
gboolean
lw_dock_release_focus (GtkWidget *widget)
{
  GtkRoot *root = gtk_widget_get_root (widget);
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  if (focus == NULL || (focus != widget && !gtk_widget_is_ancestor (focus, widget)))
    return FALSE;
  gtk_root_set_focus (root, NULL);
  return TRUE;
}

static GtkWidget *
dup_focus (GtkWidget *widget)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));

  return focus != NULL ? g_object_ref (focus) : NULL;
}

/* A list makes its rows again when it is moved, so the widget may be gone from the window. */
static void
restore_focus (LwDockArea *self, GtkWidget *focus)
{
  if (gtk_widget_get_root (focus) != NULL)
    gtk_widget_grab_focus (focus);
  else if (lw_dock_area_get_active (self) != NULL)
    lw_dock_area_focus (self, lw_dock_area_get_active (self));
}

/* Makes an empty group on one @side of @node, with a @share of its room. */
LwDockGroup *
lw_dock_area_split (LwDockArea *self, GtkWidget *node, GtkPositionType side, double share)
{
  g_autoptr (GtkWidget) held = g_object_ref (node);
  GtkWidget *group = GTK_WIDGET (lw_dock_group_new (self, LW_DOCK_NO_PLACE));
  GtkWidget *parent = gtk_widget_get_parent (node);
  GtkWidget *previous = gtk_widget_get_prev_sibling (node);
  g_autoptr (GtkWidget) focus = dup_focus (node);
  gboolean had_focus = lw_dock_release_focus (node);
  GtkOrientation orientation = side == GTK_POS_LEFT || side == GTK_POS_RIGHT
                                   ? GTK_ORIENTATION_HORIZONTAL
                                   : GTK_ORIENTATION_VERTICAL;

  gtk_widget_unparent (node);
  gtk_widget_insert_after (side == GTK_POS_LEFT || side == GTK_POS_TOP
                               ? lw_dock_split_new (orientation, share, group, node)
                               : lw_dock_split_new (orientation, 1 - share, node, group),
                           parent, previous);
  if (had_focus)
    restore_focus (self, focus);
  return LW_DOCK_GROUP (group);
}

static gboolean
is_docked (LwDockGroup *group)
{
  return gtk_widget_is_ancestor (GTK_WIDGET (group), group->area->site);
}

static guint
count_tabs_from (LwDockGroup *group, LwDockPlace place)
{
  guint count = 0;

  for (guint i = 0; i < group->tabs->len; i++)
    count += LW_DOCK_TAB (g_ptr_array_index (group->tabs, i))->place == place;
  return count;
}

static LwDockGroup *
find_place (LwDockArea *self, LwDockPlace place)
{
  g_autoptr (GPtrArray) groups = lw_dock_area_list_groups (self);

  for (guint i = 0; i < groups->len; i++)
    if (LW_DOCK_GROUP (g_ptr_array_index (groups, i))->place == place)
      return g_ptr_array_index (groups, i);
  return NULL;
}

/* Brings back a place whose group has collapsed, about where the default layout has it. */
static LwDockGroup *
make_place (LwDockArea *self, LwDockPlace place)
{
  GtkWidget *documents = GTK_WIDGET (find_place (self, LW_DOCK_DOCUMENTS));

  if (place == LW_DOCK_LEFT)
    return lw_dock_area_split (self, documents, GTK_POS_LEFT, LEFT_SHARE);
  if (place == LW_DOCK_RIGHT)
    return lw_dock_area_split (self, documents, GTK_POS_RIGHT, LW_DOCK_RIGHT_SHARE);

  for (LwDockPlace other = LW_DOCK_BOTTOM_LEFT; other <= LW_DOCK_BOTTOM_RIGHT; other++)
    if (find_place (self, other) != NULL)
      return lw_dock_area_split (self, GTK_WIDGET (find_place (self, other)),
                                 place < other ? GTK_POS_LEFT : GTK_POS_RIGHT, 0.5);
  return lw_dock_area_split (self, gtk_widget_get_first_child (self->site), GTK_POS_BOTTOM,
                             BOTTOM_SHARE);
}

/* Documents come before the other pages of their group. */
void
lw_dock_area_send_home (LwDockArea *self, LwDockTab *tab)
{
  LwDockGroup *group = find_place (self, tab->place);
  guint index;

  if (group == NULL)
    {
      group = make_place (self, tab->place);
      group->place = tab->place;
    }

  index = group->tabs->len;
  while (tab->is_document && index > 0 &&
         !LW_DOCK_TAB (g_ptr_array_index (group->tabs, index - 1))->is_document)
    index--;
  lw_dock_group_insert (group, tab, index);
}

static LwDockGroup *
make_destination (LwDockArea *self, LwDockGroup *from, LwDockMove move)
{
  g_autoptr (GPtrArray) groups = lw_dock_area_list_groups (self);
  LwDockGroup *group;
  guint index = 0;

  if (move <= LW_DOCK_MOVE_DOWN)
    return lw_dock_area_split (self, GTK_WIDGET (from), (GtkPositionType) move, 0.5);

  if (move == LW_DOCK_MOVE_NEXT_GROUP)
    {
      g_ptr_array_find (groups, from, &index);
      return g_ptr_array_index (groups, (index + 1) % groups->len);
    }

  group = lw_dock_group_new (self, LW_DOCK_NO_PLACE);
  lw_dock_float_new (self, GTK_WIDGET (group), MAX (gtk_widget_get_width (GTK_WIDGET (from)), 400),
                     MAX (gtk_widget_get_height (GTK_WIDGET (from)), 300));
  return group;
}

void
lw_dock_area_move (LwDockArea *self, GtkWidget *page, LwDockMove move)
{
  LwDockTab *tab = lw_dock_area_find_tab (self, page);

  if (move == LW_DOCK_MOVE_HOME)
    lw_dock_area_send_home (self, tab);
  else
    lw_dock_group_insert (make_destination (self, tab->group, move), tab, G_MAXINT);
  lw_dock_area_focus (self, page);
  lw_dock_area_emit_arranged (self);
}

LwDockPlace
lw_dock_area_get_place (LwDockArea *self, GtkWidget *page)
{
  return lw_dock_area_find_tab (self, page)->group->place;
}

void
lw_dock_area_set_place (LwDockArea *self, GtkWidget *page, LwDockPlace place)
{
  LwDockTab *tab = lw_dock_area_find_tab (self, page);

  tab->place = place;
  if (tab->group->place != place)
    lw_dock_area_send_home (self, tab);
}

void
lw_dock_area_set_share (LwDockArea *self, LwDockPlace place, double share)
{
  GtkWidget *group = GTK_WIDGET (find_place (self, place));
  GtkWidget *split = group != NULL ? gtk_widget_get_parent (group) : NULL;

  if (LW_IS_DOCK_SPLIT (split) &&
      lw_dock_split_get_orientation (LW_DOCK_SPLIT (split)) == GTK_ORIENTATION_HORIZONTAL)
    lw_dock_split_set_ratio (LW_DOCK_SPLIT (split),
                             gtk_widget_get_first_child (split) == group ? share : 1 - share);
}

/* An empty group's place passes to a docked group that holds only such pages. Returns FALSE if the
 * group must stay: there is always one for documents. */
static gboolean
hand_over_place (LwDockGroup *empty, GPtrArray *groups)
{
  for (guint i = 0; i < groups->len; i++)
    {
      LwDockGroup *heir = g_ptr_array_index (groups, i);

      if (heir->place == LW_DOCK_NO_PLACE && heir->tabs->len > 0 && is_docked (heir) &&
          count_tabs_from (heir, empty->place) == heir->tabs->len)
        {
          heir->place = empty->place;
          return TRUE;
        }
    }
  return empty->place != LW_DOCK_DOCUMENTS;
}

/* The group's neighbour takes the place of their split. A window's last group takes the window. */
static void
collapse (LwDockArea *self, GtkWidget *group)
{
  GtkWidget *split = gtk_widget_get_parent (group);
  g_autoptr (GtkWidget) focus = dup_focus (group);
  g_autoptr (GtkWidget) other = NULL;
  gboolean had_focus;

  if (!LW_IS_DOCK_SPLIT (split))
    {
      g_ptr_array_remove (self->floats, gtk_widget_get_root (group));
      return;
    }

  other = g_object_ref (gtk_widget_get_first_child (split) == group
                            ? gtk_widget_get_last_child (split)
                            : gtk_widget_get_first_child (split));
  had_focus = lw_dock_release_focus (other);
  lw_dock_release_focus (split);
  gtk_widget_unparent (other);
  gtk_widget_insert_after (other, gtk_widget_get_parent (split), split);
  gtk_widget_unparent (split);
  if (had_focus)
    restore_focus (self, focus);
}

static gboolean
collapse_one (LwDockArea *self)
{
  g_autoptr (GPtrArray) groups = lw_dock_area_list_groups (self);

  for (guint i = 0; i < groups->len; i++)
    {
      LwDockGroup *group = g_ptr_array_index (groups, i);

      if (group->tabs->len == 0 && hand_over_place (group, groups))
        {
          collapse (self, GTK_WIDGET (group));
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
tidy (gpointer data)
{
  LwDockArea *self = data;

  /* The window that a drag began in must last until the drag ends. */
  while (self->dragged == NULL && collapse_one (self))
    continue;
  g_ptr_array_foreach (self->floats, (GFunc) lw_dock_float_update, self);
  self->tidy_source = 0;
  return G_SOURCE_REMOVE;
}

/* Before the next frame, but not under the feet of the event that emptied a group. */
void
lw_dock_area_queue_tidy (LwDockArea *self)
{
  if (self->tidy_source == 0)
    self->tidy_source = g_idle_add_full (G_PRIORITY_DEFAULT, tidy, self, NULL);
}
