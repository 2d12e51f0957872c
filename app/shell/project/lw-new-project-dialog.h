#pragma once

#include "shell/project/lw-form.h"
#include "shell/window/lw-window.h"

/* Makes the project in @folder, and opens it. */
typedef gboolean (*LwCreateFunc) (LwWindow *window, const char *folder, GError **error);

/* Asks for the name and the place of a new project. */
#define LW_TYPE_NEW_PROJECT_DIALOG (lw_new_project_dialog_get_type ())
G_DECLARE_FINAL_TYPE (LwNewProjectDialog, lw_new_project_dialog, LW, NEW_PROJECT_DIALOG, LwForm)

void lw_new_project_dialog_show (LwWindow *window, LwCreateFunc create);
