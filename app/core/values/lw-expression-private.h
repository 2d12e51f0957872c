#pragma once

#include "core/values/lw-expression.h"
#include "core/values/lw-token.h"

typedef struct
{
  GArray *tokens;
  guint position;
  LwIsTypeFunc is_type; /* may be NULL */
  gconstpointer data;
  guint depth;
  GError **error;
} LwParser;

/* lw-expression-names.c */
const LwToken *lw_parser_peek (LwParser *self, guint ahead);
const LwToken *lw_parser_next (LwParser *self);
/* @choices are separated by spaces. */
gboolean lw_parser_is_at (LwParser *self, const char *choices);
gboolean lw_parser_accept (LwParser *self, const char *text);
/* Takes "a", "::a" or "ns::Box<int>::a". NULL if there is none. */
char *lw_parser_take_name (LwParser *self);
/* Takes a type and @closer, or nothing. With @is_sure, a lone name is a type. */
gboolean
lw_parser_take_type (LwParser *self, const char *closer, gboolean is_sure, LwTypeName *type);
gboolean lw_parser_take_bracketed_type (LwParser *self, LwTypeName *type);
/* Takes the "float (" of "float (n)", or nothing. */
gboolean lw_parser_take_conversion (LwParser *self, LwTypeName *type);
