#pragma once

#include "core/workbench/lw-frontend.h"
#include "shell/project/lw-form.h"

/* Asks for the ${input:…} of a configuration. */
#define LW_TYPE_INPUTS_DIALOG (lw_inputs_dialog_get_type ())
G_DECLARE_FINAL_TYPE (LwInputsDialog, lw_inputs_dialog, LW, INPUTS_DIALOG, LwForm)

/* Offers the last @answers, and puts the new ones there. A process is picked from their list. @done
 * is called once. */
void lw_inputs_dialog_show (
    GtkWindow *parent, JsonObject *inputs, JsonObject *answers, LwDoneFunc done, gpointer data);
