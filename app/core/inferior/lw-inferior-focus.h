#pragma once

#include "core/inferior/lw-inferior.h"

/* As lw_inferior_set_focus(), but selects the innermost frame that is on this line, if the thread
 * has one. @file may be NULL. */
void
lw_inferior_set_focus_on_line (LwInferior *self, const LwFocus *focus, const char *file, int line);
