#pragma once

#include <gtk/gtk.h>

#include "core/session/lw-session.h"

/* A form for naming a kernel, a block and a thread, which says as the user types whether that
 * thread exists. */
#define LW_TYPE_FOCUS_PICKER (lw_focus_picker_get_type ())
G_DECLARE_FINAL_TYPE (LwFocusPicker, lw_focus_picker, LW, FOCUS_PICKER, GtkPopover)

GtkWidget *lw_focus_button_new (LwSession *session);
