#pragma once

#include <gtk/gtk.h>

#include "core/values/lw-completion.h"

/* Makes Tab complete the name before the cursor of an entry, and go through the choices if there
 * are several. Where there is nothing to add, Tab does what it would without.
 *
 * @file, which may be NULL, and @line are as in an LwCompletionRequest. */
void lw_entry_add_completion (
    gpointer entry, LwInferior *inferior, LwCompletionKind kind, const char *file, int line);
