#pragma once

#include <glib.h>

typedef enum
{
  LW_TOKEN_END,
  LW_TOKEN_NAME, /* also $register, @space and 'quoted name' */
  LW_TOKEN_LITERAL,
  LW_TOKEN_SYMBOL,
} LwTokenKind;

typedef struct
{
  LwTokenKind kind;
  char *text;
  gsize offset;
} LwToken;

gboolean lw_is_name_char (char c);
/* @choices are separated by spaces. */
gboolean lw_word_is_among (const char *word, gsize length, const char *choices);
/* Splits C++ into LwTokens, the last of which is LW_TOKEN_END. */
GArray *lw_tokenize (const char *text, GError **error);
