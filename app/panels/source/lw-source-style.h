#pragma once

#include <gtksourceview/gtksource.h>

/* Languages are GtkSourceView's, and our own "cuda", "sass" and "ptx". */
GtkSourceLanguage *lw_source_language_get (const char *id);
GtkSourceLanguage *lw_source_language_guess (const char *path);

/* Gives @buffer the light or dark colours, from now on. */
void lw_source_buffer_follow_style (GtkSourceBuffer *buffer);
