#pragma once

#include <glib.h>

GStrv lw_words_split (const char *line, GError **error);
char *lw_words_join (char **words);

char *lw_bytes_decode (const char *data, gsize size, GError **error);
char *lw_bytes_to_text (const char *bytes);
char *lw_bytes_from_text (const char *text);
char *lw_bytes_make_visible (const char *bytes);
