#pragma once

#include <glib.h>

/* Splits at white space, with a shell's quotes and backslashes, and nothing else of a shell's.
 * g_shell_parse_argv() would drop what follows a “#”. */
GStrv lw_words_split (const char *line, GError **error);
/* The inverse of lw_words_split(), for people to read and edit. It is not for a shell. */
char *lw_words_join (char **words);
/* One word for a shell, with quotes only if it needs them. */
char *lw_word_quote (const char *word);

/* A file that someone has written, without its byte order mark and with LF for every line end.
 * Windows PowerShell and Notepad write UTF-16. */
char *lw_bytes_decode (const char *data, gsize size, GError **error);
/* Paths and arguments are bytes, and JSON is Unicode. This makes UTF-8 of any bytes, losing none.
 */
char *lw_bytes_to_text (const char *bytes);
char *lw_bytes_from_text (const char *text);
/* For a user to review: makes hidden and bidirectional control characters visible. */
char *lw_bytes_make_visible (const char *bytes);
