#pragma once

#include "shell/window/lw-window.h"

/* Goes to "NAME", "NAME:LINE" or ":LINE", among the open files, the program's sources and the
 * project's folder; or to "#SYMBOL". */
#define LW_TYPE_QUICK_OPEN (lw_quick_open_get_type ())
G_DECLARE_FINAL_TYPE (LwQuickOpen, lw_quick_open, LW, QUICK_OPEN, GtkPopover)

void lw_quick_open_show (LwWindow *window, const char *text);
