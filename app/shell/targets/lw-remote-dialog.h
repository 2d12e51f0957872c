#pragma once

#include "core/session/lw-session.h"
#include "panels/base/lw-alert.h"

/* Asks where a server is and how to start it, and connects the session to it. */
#define LW_TYPE_REMOTE_DIALOG (lw_remote_dialog_get_type ())
G_DECLARE_FINAL_TYPE (LwRemoteDialog, lw_remote_dialog, LW, REMOTE_DIALOG, LwAlert)

void lw_remote_dialog_show (GtkWindow *parent, LwSession *session);
