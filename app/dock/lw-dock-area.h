#pragma once

#include <gtk/gtk.h>
#include <json-glib/json-glib.h>

/* Where a page goes when the user has not put it anywhere. */
typedef enum
{
  LW_DOCK_DOCUMENTS,
  LW_DOCK_RIGHT,
  LW_DOCK_BOTTOM_LEFT,
  LW_DOCK_BOTTOM_MIDDLE,
  LW_DOCK_BOTTOM_RIGHT,
  LW_DOCK_LEFT,
  LW_N_DOCK_PLACES,
} LwDockPlace;

#define LW_DOCK_NO_PLACE LW_N_DOCK_PLACES

/* The share of the width that the places at the right have by default. */
#define LW_DOCK_RIGHT_SHARE 0.42

typedef enum
{
  LW_DOCK_MOVE_LEFT, /* these four split the page's group */
  LW_DOCK_MOVE_RIGHT,
  LW_DOCK_MOVE_UP,
  LW_DOCK_MOVE_DOWN,
  LW_DOCK_MOVE_NEXT_GROUP,
  LW_DOCK_MOVE_FLOAT,
  LW_DOCK_MOVE_HOME,
} LwDockMove;

/* Adds the page that a saved layout names, if there is such a page. */
typedef void (*LwDockOpenFunc) (const char *id, gpointer data);

/* Pages in groups of tabs, which the user rearranges, splits and floats. A page is any widget.
 *
 * Signals:
 *   arranged                                      the user has moved a tab or a divider
 *   close-request (GtkWidget *page) → gboolean    return TRUE to keep the page open
 *   page-removed (GtkWidget *page) */
#define LW_TYPE_DOCK_AREA (lw_dock_area_get_type ())
G_DECLARE_FINAL_TYPE (LwDockArea, lw_dock_area, LW, DOCK_AREA, GtkWidget)

void lw_dock_area_add (
    LwDockArea *self, GtkWidget *page, const char *id, const char *title, LwDockPlace place);
void lw_dock_area_remove (LwDockArea *self, GtkWidget *page);
gboolean lw_dock_area_contains (LwDockArea *self, GtkWidget *page);
void lw_dock_area_present (LwDockArea *self, GtkWidget *page);
void lw_dock_area_set_title (LwDockArea *self, GtkWidget *page, const char *title);
void lw_dock_area_add_document (
    LwDockArea *self, GtkWidget *page, const char *id, const char *title, const char *tooltip);
void lw_dock_area_close (LwDockArea *self, GtkWidget *page);
void lw_dock_area_focus (LwDockArea *self, GtkWidget *page);
GtkWidget *lw_dock_area_get_active (LwDockArea *self);
void lw_dock_area_cycle_tabs (LwDockArea *self, int step);
void lw_dock_area_cycle_groups (LwDockArea *self, int step);
void lw_dock_area_set_tab_menu (LwDockArea *self, GMenuModel *menu);

/* lw-dock-tree.c */
void lw_dock_area_move (LwDockArea *self, GtkWidget *page, LwDockMove move);
/* That of the page's group, which may have none. */
LwDockPlace lw_dock_area_get_place (LwDockArea *self, GtkWidget *page);
/* Gives the page another home, and takes it there. */
void lw_dock_area_set_place (LwDockArea *self, GtkWidget *page, LwDockPlace place);
/* How much of the width the group for @place takes from its neighbour, if it has one at its side.
 */
void lw_dock_area_set_share (LwDockArea *self, LwDockPlace place, double share);

/* lw-dock-layout.c */
/* Whether nothing floats, and the splits are those that a reset makes. */
gboolean lw_dock_area_has_default_splits (LwDockArea *self);
void lw_dock_area_reset (LwDockArea *self);
JsonNode *lw_dock_area_save (LwDockArea *self);
gboolean lw_dock_area_load (LwDockArea *self, JsonNode *layout, LwDockOpenFunc open, gpointer data);
