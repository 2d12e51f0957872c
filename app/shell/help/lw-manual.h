#pragma once

#include <adwaita.h>

/* A window with the pages of docs/, as they are installed with the program. */
#define LW_TYPE_MANUAL (lw_manual_get_type ())
G_DECLARE_FINAL_TYPE (LwManual, lw_manual, LW, MANUAL, AdwWindow)

/* Brings forward the one that is open, if there is one. Fails if the pages are not installed. */
gboolean lw_manual_show (GtkWindow *parent, GError **error);
