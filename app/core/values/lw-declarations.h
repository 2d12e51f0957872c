#pragma once

#include <glib.h>

char *lw_declarations_adapt (const char *source, const char *expression, int line, int frame_line);
