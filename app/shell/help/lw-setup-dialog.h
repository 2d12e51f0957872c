#pragma once

#include <adwaita.h>

#include "core/session/lw-session.h"

/* Help > Check Setup. */
#define LW_TYPE_SETUP_DIALOG (lw_setup_dialog_get_type ())
G_DECLARE_FINAL_TYPE (LwSetupDialog, lw_setup_dialog, LW, SETUP_DIALOG, AdwWindow)

void lw_setup_dialog_show (GtkWindow *parent, LwSession *session);
