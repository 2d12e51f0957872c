#pragma once

#include <glib.h>

/* For a pattern that matches any bytes. By default “.” and “$” take 0x85, which is part of many
 * characters, for a line end. \s, \S, \w and \b still read bytes as Latin-1, so where the text may
 * not be ASCII, list the bytes instead. */
#define LW_REGEX_BYTES (G_REGEX_RAW | G_REGEX_NEWLINE_LF)

/* Paths and the program's text are bytes until they are shown. NULL gives "". */
char *lw_text_for_display (const char *bytes);
/* "lab.cu:29", or "" without a path. */
char *lw_text_location (const char *path, int line);
/* "a, b and c". @parts ends with NULL. */
char *lw_text_enumerate (char *const *parts);
/* Sorts an array of strings by their bytes. */
void lw_texts_sort (GPtrArray *texts);
/* Stores a copy of @text, and tells whether that changed the field. */
gboolean lw_text_set (char **field, const char *text);
/* Appends one cell of a tab-separated table, without a separator, such that a spreadsheet takes
 * it as one cell and never as a formula. */
void lw_text_append_cell (GString *table, const char *cell);
/* For a @pattern that is a constant, which is compiled once. @text need not be UTF-8. */
gboolean lw_text_matches (const char *text, const char *pattern);
