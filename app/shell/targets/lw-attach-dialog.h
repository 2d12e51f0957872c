#pragma once

#include <adwaita.h>

#include "core/session/lw-session.h"

/* Lists the user's processes, and attaches the session to the chosen one. */
#define LW_TYPE_ATTACH_DIALOG (lw_attach_dialog_get_type ())
G_DECLARE_FINAL_TYPE (LwAttachDialog, lw_attach_dialog, LW, ATTACH_DIALOG, AdwWindow)

void lw_attach_dialog_show (GtkWindow *parent, LwSession *session);
