#pragma once

#include <glib.h>

/* For a pattern that matches any bytes. By default “.” and “$” take 0x85, which is part of many
 * characters, for a line end. \s, \S, \w and \b still read bytes as Latin-1, so where the text may
 * not be ASCII, list the bytes instead. */
#define LW_REGEX_BYTES (G_REGEX_RAW | G_REGEX_NEWLINE_LF)

char *lw_text_for_display (const char *bytes);
char *lw_text_location (const char *path, int line);
gboolean lw_text_set (char **field, const char *text);
void lw_text_append_cell (GString *table, const char *cell);
gboolean lw_text_matches (const char *text, const char *pattern);
