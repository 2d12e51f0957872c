#pragma once

#include "shell/window/lw-window.h"

/* One dock, which is made when first needed and kept when closed. */
typedef struct
{
  const LwPanelKind *kind;
  char *id;
  char *title;
  gboolean is_default;
  LwDockPlace host_place; /* while there is no kernel; none for a dock that is then closed */
  gboolean is_automatic;  /* it is opened and closed as kernels come and go */
  gboolean was_in_front;  /* when the last kernel went */
  LwPanel *panel;
} LwPanelSlot;

struct _LwWindow
{
  GtkApplicationWindow parent_instance;

  GtkWidget *toolbar;
  GtkWidget *past_banner;
  GtkWidget *banner;
  GtkLabel *banner_label;
  GtkWidget *banner_restart;
  AdwToastOverlay *toasts;
  GtkStack *stack;
  GtkWidget *start_page;
  LwDockArea *dock_area;
  GtkWidget *content;
  GtkWidget *tools[LW_N_TOOLBAR_PLACES];

  LwWorkbench *workbench;
  LwSession *session; /* the workbench's */
  LwDocuments *documents;
  GPtrArray *slots;
  const LwHostLayout *host_layout;
  gboolean has_layout;
  gboolean has_kernel;
  gboolean is_arranged; /* the user has moved a tab or a divider */
  guint host_source;
  guint prepare_source;
};

void lw_window_frontend_init (LwFrontendInterface *iface);

/* lw-window-panels.c */
void lw_panel_slot_free (gpointer data);
LwPanelSlot *lw_window_find_slot (LwWindow *self, const char *id);

/* lw-window-layout.c */
void lw_window_follow_kernels (LwWindow *self);
gboolean lw_window_has_open (LwWindow *self, LwPanelSlot *slot);
void lw_window_open_slot (LwWindow *self, LwPanelSlot *slot);
gboolean lw_window_make_next_default (LwWindow *self);
void lw_window_ensure_layout (LwWindow *self);
