#pragma once

/* The widget tree is the layout. The area and each floating window hold a site. A site holds a
 * node, and a node is a group of tabs or a split of two nodes. */

#include "dock/lw-dock-area.h"

#define LW_TYPE_DOCK_TAB (lw_dock_tab_get_type ())
G_DECLARE_FINAL_TYPE (LwDockTab, lw_dock_tab, LW, DOCK_TAB, GtkBox)

#define LW_TYPE_DOCK_GROUP (lw_dock_group_get_type ())
G_DECLARE_FINAL_TYPE (LwDockGroup, lw_dock_group, LW, DOCK_GROUP, GtkWidget)

#define LW_TYPE_DOCK_SPLIT (lw_dock_split_get_type ())
G_DECLARE_FINAL_TYPE (LwDockSplit, lw_dock_split, LW, DOCK_SPLIT, GtkWidget)

#define LW_TYPE_DOCK_SITE (lw_dock_site_get_type ())
G_DECLARE_FINAL_TYPE (LwDockSite, lw_dock_site, LW, DOCK_SITE, GtkWidget)

struct _LwDockArea
{
  GtkWidget parent_instance;

  GtkWidget *site;
  GPtrArray *floats;       /* of GtkWindow */
  GPtrArray *tabs;         /* of all open pages, the one that was last active first */
  GHashTable *last_groups; /* by the id of a closed page, a GWeakRef to where it was */
  GMenuModel *tab_menu;
  LwDockTab *dragged;
  guint tidy_source;
};

struct _LwDockTab
{
  GtkBox parent_instance;

  LwDockArea *area;
  LwDockGroup *group;
  GtkWidget *page;
  GtkLabel *label;
  char *id;
  LwDockPlace place;
  gboolean is_document;
  gboolean is_dropped; /* in its drag, the button has been released */
  gboolean is_settled; /* that drag has ended in a group, or was called off */
  guint hover_source;
};

struct _LwDockGroup
{
  GtkWidget parent_instance;

  LwDockArea *area;
  LwDockPlace place; /* whose new pages come here */
  GPtrArray *tabs;
  LwDockTab *current;
  gboolean must_reveal_current;

  GtkWidget *header;
  GtkWidget *scroller;
  GtkWidget *strip;
  GtkMenuButton *menu_button;
  GtkWidget *hint;
};

/* lw-dock-area.c */
LwDockTab *lw_dock_area_find_tab (LwDockArea *self, GtkWidget *page);
void lw_dock_area_set_active (LwDockArea *self, LwDockTab *tab);
void lw_dock_area_emit_arranged (LwDockArea *self);

/* lw-dock-tree.c */
GPtrArray *lw_dock_area_list_groups (LwDockArea *self);
void lw_dock_area_send_home (LwDockArea *self, LwDockTab *tab);
LwDockGroup *
lw_dock_area_split (LwDockArea *self, GtkWidget *node, GtkPositionType side, double share);
void lw_dock_area_queue_tidy (LwDockArea *self);
gboolean lw_dock_release_focus (GtkWidget *widget);

/* lw-dock-float.c */
void lw_dock_float_new (LwDockArea *area, GtkWidget *node, int width, int height);
void lw_dock_float_update (GtkWindow *window, LwDockArea *area);
void lw_dock_float_free (gpointer window);

/* lw-dock-tab.c */
LwDockTab *lw_dock_tab_new (
    LwDockArea *area, GtkWidget *page, const char *id, const char *title, gboolean is_document);

/* lw-dock-group.c */
LwDockGroup *lw_dock_group_new (LwDockArea *area, LwDockPlace place);
void lw_dock_group_insert (LwDockGroup *self, LwDockTab *tab, guint index);
void lw_dock_group_remove (LwDockGroup *self, LwDockTab *tab);
void lw_dock_allocate (GtkWidget *child, GtkAllocation box);
void lw_dock_group_select (LwDockGroup *self, LwDockTab *tab);
void lw_dock_group_show_menu (LwDockGroup *self, GtkWidget *tab);

/* lw-dock-split.c: its first and last children are the nodes. */
GtkWidget *
lw_dock_split_new (GtkOrientation orientation, double ratio, GtkWidget *start, GtkWidget *end);
GtkOrientation lw_dock_split_get_orientation (LwDockSplit *self);
double lw_dock_split_get_ratio (LwDockSplit *self);
void lw_dock_split_set_ratio (LwDockSplit *self, double ratio);

/* lw-dock-site.c: its first child is the node. */
GtkWidget *lw_dock_site_new (LwDockArea *area, GtkWidget *node);
/* The area that a @node in a site belongs to. */
LwDockArea *lw_dock_node_get_area (GtkWidget *node);
