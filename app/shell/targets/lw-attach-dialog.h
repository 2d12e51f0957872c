#pragma once

#include <adwaita.h>

#include "core/base/lw-machine.h"

typedef void (*LwProcessChosenFunc) (int pid, gpointer data);

/* Lists the user's processes, to attach to one. */
#define LW_TYPE_ATTACH_DIALOG (lw_attach_dialog_get_type ())
G_DECLARE_FINAL_TYPE (LwAttachDialog, lw_attach_dialog, LW, ATTACH_DIALOG, AdwWindow)

/* @chosen is called once, with 0 if the user cancels. */
void lw_attach_dialog_show (GtkWindow *parent,
                            LwMachine *machine,
                            LwProcessChosenFunc chosen,
                            gpointer data);
