#pragma once

#include "shell/window/lw-window.h"

/* One dock, which is made when first needed and kept when closed. */
typedef struct
{
  const LwPanelKind *kind;
  char *id;
  char *title;
  gboolean is_default;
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
  gboolean has_layout;
  guint prepare_source;
};

void lw_window_frontend_init (LwFrontendInterface *iface);
void lw_panel_slot_free (gpointer data);
gboolean lw_window_make_next_default (LwWindow *self);
void lw_window_ensure_layout (LwWindow *self);
