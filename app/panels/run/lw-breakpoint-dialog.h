#pragma once

#include "core/run/lw-breakpoints.h"
#include "core/session/lw-session.h"
#include "panels/base/lw-alert.h"

/* Edits a breakpoint's condition, hit count and message. */
#define LW_TYPE_BREAKPOINT_DIALOG (lw_breakpoint_dialog_get_type ())
G_DECLARE_FINAL_TYPE (LwBreakpointDialog, lw_breakpoint_dialog, LW, BREAKPOINT_DIALOG, LwAlert)

void lw_breakpoint_dialog_edit (GtkWidget *parent, LwSession *session, LwBreakpoint *breakpoint);
