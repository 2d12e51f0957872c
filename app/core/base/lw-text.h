#pragma once

#include <glib.h>

char *lw_text_for_display (const char *bytes);
char *lw_text_location (const char *path, int line);
gboolean lw_text_set (char **field, const char *text);
void lw_text_append_cell (GString *table, const char *cell);
gboolean lw_text_matches (const char *text, const char *pattern);
