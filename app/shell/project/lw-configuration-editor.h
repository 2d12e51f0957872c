#pragma once

#include <adwaita.h>

#include "core/project/lw-configuration.h"

/* The fields of one launch configuration. Relative paths start at its "base", a GFile. */
#define LW_TYPE_CONFIGURATION_EDITOR (lw_configuration_editor_get_type ())
G_DECLARE_FINAL_TYPE (
    LwConfigurationEditor, lw_configuration_editor, LW, CONFIGURATION_EDITOR, AdwBin)

GtkEditable *lw_configuration_editor_get_name (LwConfigurationEditor *self);
void lw_configuration_editor_show (LwConfigurationEditor *self, JsonObject *configuration);
gboolean lw_configuration_editor_store (LwConfigurationEditor *self,
                                        JsonObject *configuration,
                                        GError **error);
