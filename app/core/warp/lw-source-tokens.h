#pragma once

#include <glib.h>

/* A token of C or C++ source. Comments and preprocessor lines have none. */
typedef struct
{
  const char *text;
  guint line; /* from 0 */
  int start;  /* in bytes */
  int end;
} LwSourceToken;

#define lw_source_token_at(tokens, index) (&g_array_index (tokens, LwSourceToken, index))

/* A new array of LwSourceTokens, whose texts are in @strings. @text may start anywhere in a file.
 */
GArray *lw_source_tokens_split (const char *text, GStringChunk *strings);
/* ";" outside the array. */
const char *lw_source_tokens_peek (const GArray *tokens, int index);
/* The index of the bracket that closes the one at @open, or -1. */
int lw_source_tokens_find_close (const GArray *tokens, int open);
/* The tokens from @first to @last on one line, with a space wherever the source has a gap. */
char *lw_source_tokens_join (const GArray *tokens, int first, int last);

gboolean lw_token_is_one_of (const char *token, const char *characters);
/* A name or a keyword. */
gboolean lw_token_is_word (const char *token);
