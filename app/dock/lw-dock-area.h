#pragma once

#include <gtk/gtk.h>

/* Where a page goes when the user has not put it anywhere. */
typedef enum
{
  LW_DOCK_DOCUMENTS,
  LW_DOCK_RIGHT,
  LW_DOCK_BOTTOM_LEFT,
  LW_DOCK_BOTTOM_MIDDLE,
  LW_DOCK_BOTTOM_RIGHT,
  LW_N_DOCK_PLACES,
} LwDockPlace;

/* Pages in groups of tabs. A page is any widget.
 *
 * Signals:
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
