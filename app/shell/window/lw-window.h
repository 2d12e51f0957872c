#pragma once

#include <adwaita.h>

#include "core/workbench/lw-workbench.h"
#include "dock/lw-dock-area.h"
#include "panels/base/lw-panel.h"
#include "shell/window/lw-documents.h"

/* A kind of dock. Registering it also makes its item in View > Docks. */
typedef struct
{
  const char *id;    /* in scripts and saved layouts; numbered ones get "-1" to "-4" */
  const char *title; /* untranslated; numbered ones get " 1" to " 4" */
  GType (*get_type) (void);
  LwDockPlace place;   /* an LwHostLayout can give it another while there is no kernel */
  guint count;         /* 1, or 4 for numbered docks */
  gboolean is_default; /* (the first one) is open in the default layout */
  const char *accel;   /* for the first one, or NULL */
} LwPanelKind;

typedef struct
{
  const char *id;
  LwDockPlace place; /* LW_DOCK_NO_PLACE for a dock that is closed */
} LwHostDockPlace;

/* How the default layout differs while there is no kernel. */
typedef struct
{
  const LwHostDockPlace *places; /* ends with a NULL id */
  double bottom_right_share;
  /* Two docks of one group. If the other mode's is in front and empty, it gives way. */
  const char *host_front;
  const char *kernel_front;
} LwHostLayout;

/* Places in the toolbar, left to right. */
typedef enum
{
  LW_TOOLBAR_RUN,
  LW_TOOLBAR_TARGET,
  LW_TOOLBAR_FOCUS,
  LW_TOOLBAR_FREEZE,
  LW_TOOLBAR_DISPLAY,
  LW_N_TOOLBAR_PLACES,
} LwToolbarPlace;

/* The main window. It knows no dock and no command by name: the features in lw-features.h add
 * them. */
#define LW_TYPE_WINDOW (lw_window_get_type ())
G_DECLARE_FINAL_TYPE (LwWindow, lw_window, LW, WINDOW, GtkApplicationWindow)

LwWindow *lw_window_new (GtkApplication *application, LwWorkbench *workbench);
/* Call it once the features have added their menu items. */
void lw_window_complete (LwWindow *self);
LwSession *lw_window_get_session (LwWindow *self);
LwInferior *lw_window_get_inferior (LwWindow *self);
LwWorkspace *lw_window_get_workspace (LwWindow *self);
LwDockArea *lw_window_get_dock_area (LwWindow *self);
LwDocuments *lw_window_get_documents (LwWindow *self);
LwWorkbench *lw_window_get_workbench (LwWindow *self);
void lw_window_add_tool (LwWindow *self, LwToolbarPlace place, GtkWidget *widget);
GtkWidget *lw_window_get_start_page (LwWindow *self);
void lw_window_show_start_page (LwWindow *self);
void lw_window_leave_start_page (LwWindow *self);

/* lw-window-panels.c */
void lw_window_add_panel_kinds (LwWindow *self, const LwPanelKind *kinds, guint n_kinds);
LwPanel *lw_window_get_panel (LwWindow *self, const char *id);
LwPanel *lw_window_get_visible_panel (LwWindow *self, const char *id);
LwPanel *lw_window_show_panel (LwWindow *self, const char *id);

/* lw-window-layout.c */
/* @layout must be static. Call it once all the kinds of docks are added. */
void lw_window_set_host_layout (LwWindow *self, const LwHostLayout *layout);
/* The dock area's layout, and which docks still follow the kernels. */
JsonNode *lw_window_save_layout (LwWindow *self);
/* A damaged layout gives FALSE and changes nothing. Unknown docks and lost files are left out. */
gboolean lw_window_load_layout (LwWindow *self, JsonNode *layout);
/* These two are for a layout that the user names. All of it counts as the user's arrangement. */
JsonNode *lw_window_export_layout (LwWindow *self);
gboolean lw_window_import_layout (LwWindow *self, JsonNode *layout);
/* Files stay open. */
void lw_window_reset_layout (LwWindow *self);
