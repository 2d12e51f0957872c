#pragma once

#include <glib.h>

const char *lw_skip_prose (const char *p);
char *lw_declarations_adapt (const char *source, const char *expression, int line, int frame_line);
