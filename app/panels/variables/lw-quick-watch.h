#pragma once

#include "panels/base/lw-panel.h"

/* One expression and its value, as the content of the QuickWatch window. */
#define LW_TYPE_QUICK_WATCH (lw_quick_watch_get_type ())
G_DECLARE_FINAL_TYPE (LwQuickWatch, lw_quick_watch, LW, QUICK_WATCH, LwPanel)

void lw_quick_watch_show (GtkApplicationWindow *parent, LwSession *session, const char *expression);
