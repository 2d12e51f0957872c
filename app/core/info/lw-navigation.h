#pragma once

#include "core/inferior/lw-inferior.h"

gboolean lw_focus_parse (const char *text, const LwView *view, LwFocus *focus, GError **error);
gboolean lw_inferior_focus_text (LwInferior *inferior, const char *text, GError **error);
void lw_inferior_focus_next_warp (LwInferior *inferior, gboolean backwards);
void lw_inferior_focus_kernel (LwInferior *inferior, int id);
