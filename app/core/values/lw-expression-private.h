#pragma once

#include "core/values/lw-expression.h"
#include "core/values/lw-token.h"

typedef struct
{
  GArray *tokens;
  guint position;
  const LwOracle *oracle;
  gpointer data;
  gboolean allow_calls;
  gboolean allow_writes;
  guint depth;
  guint unevaluated;    /* inside sizeof */
  gboolean conditional; /* past an && || or ? */
  gboolean has_effects; /* past a side effect, which a question to the oracle would repeat */
  GError **error;
} LwParser;

typedef struct
{
  char *name;
  char *declarator;
  LwSpace space;
} LwTypeName;

/* A row of operands, with an operator before each but the first. */
typedef struct
{
  GArray *operands;
  GPtrArray *symbols;
} LwTerms;

/* lw-terms.c */
void lw_terms_clear (LwTerms *self);
LwOperand *lw_terms_add (LwTerms *self, const char *symbol);
gboolean lw_terms_reconcile (LwTerms *self, LwParser *parser);
void lw_terms_join (LwTerms *self, LwOperand *result);

/* lw-expression-names.c */
void lw_type_name_clear (LwTypeName *self);
const LwToken *lw_parser_peek (LwParser *self, guint ahead);
const LwToken *lw_parser_next (LwParser *self);
gboolean lw_parser_is_at (LwParser *self, const char *choices);
gboolean lw_parser_accept (LwParser *self, const char *text);
gboolean lw_parser_dereferences_again (LwParser *self);
char *lw_parser_take_name (LwParser *self);
gboolean
lw_parser_take_type (LwParser *self, const char *closer, gboolean is_sure, LwTypeName *type);
gboolean lw_parser_take_bracketed_type (LwParser *self, LwTypeName *type);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwTypeName, lw_type_name_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwTerms, lw_terms_clear)
