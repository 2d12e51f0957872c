/* The grammar of expressions. Each function gives a node, or NULL with the parser's error set. */

#include "core/values/lw-expression.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/values/lw-expression-private.h"

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="

/* From the loosest to the tightest. */
static const char *const precedences[] = {
  "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %",
};

static LwNode *parse_sequence (LwParser *parser);
static LwNode *parse_assignment (LwParser *parser);
static LwNode *parse_unary (LwParser *parser);

static LwNode *
fail_at_token (LwParser *parser)
{
  const LwToken *token = lw_parser_peek (parser, 0);

  if (token->kind == LW_TOKEN_END)
    lw_fail (parser->error, LW_ERROR_SYNTAX, _ ("The expression ends too early."));
  else if (lw_parser_is_at (parser, "@"))
    lw_fail (parser->error, LW_ERROR_SYNTAX,
             _ ("For several elements, write “p,3” instead of “*p@3”."));
  else
    lw_fail (parser->error, LW_ERROR_SYNTAX, _ ("“%s” is not expected here."), token->text);
  return NULL;
}

static LwNode *
fail_too_deep (LwParser *parser)
{
  lw_fail (parser->error, LW_ERROR_SYNTAX, _ ("The expression is nested more than %d deep."),
           LW_EXPRESSION_MAX_DEPTH);
  return NULL;
}

/* This and the next two take their nodes. A NULL among them is a failure, and is passed on. */
static LwNode *
expect (LwParser *parser, LwNode *node, const char *text)
{
  if (node == NULL || lw_parser_accept (parser, text))
    return node;
  lw_node_free (node);
  return fail_at_token (parser);
}

static LwNode *
add (LwParser *parser, LwNode *node, LwNode *operand)
{
  if (operand != NULL)
    lw_node_add (node, operand);
  if (operand != NULL && node->height <= LW_EXPRESSION_MAX_DEPTH)
    return node;
  lw_node_free (node);
  return operand != NULL ? fail_too_deep (parser) : NULL;
}

static LwNode *
wrap (LwParser *parser, LwNodeKind kind, const char *text, LwNode *operand)
{
  return add (parser, lw_node_new (kind, text), operand);
}

/* Parses another operand of @node, unless that has failed. */
static LwNode *
add_next (LwParser *parser, LwNode *node, LwNode *(*parse) (LwParser *parser))
{
  if (node == NULL)
    return NULL;
  if (++parser->depth > LW_EXPRESSION_MAX_DEPTH)
    return add (parser, node, fail_too_deep (parser));

  node = add (parser, node, parse (parser));
  parser->depth--;
  return node;
}

static LwNode *
number_new (LwScalarType type, int value)
{
  return lw_node_new_number (lw_scalar_new_integer (type, value));
}

static LwNode *
parse_literal (LwParser *parser)
{
  const char *text = lw_parser_peek (parser, 0)->text;
  g_autoptr (LwNode) node = NULL;

  if (lw_parser_peek (parser, 0)->kind != LW_TOKEN_LITERAL)
    return fail_at_token (parser);

  lw_parser_next (parser);
  node = lw_node_new (g_str_has_suffix (text, "\"") ? LW_NODE_STRING : LW_NODE_NUMBER, text);
  if (node->kind == LW_NODE_NUMBER && !lw_scalar_parse_literal (&node->number, text, parser->error))
    return NULL;
  return g_steal_pointer (&node);
}

/* Takes @type. */
static LwNode *
cast_new (const char *keyword, LwTypeName *type)
{
  LwNode *node = lw_node_new (LW_NODE_CAST, keyword);

  node->type = *type;
  *type = (LwTypeName){ 0 };
  return node;
}

/* static_cast<T> (x) and the like. */
static LwNode *
parse_named_cast (LwParser *parser)
{
  const char *keyword = lw_parser_next (parser)->text;
  g_auto (LwTypeName) type = { 0 };

  if (!lw_parser_accept (parser, "<") || !lw_parser_take_type (parser, ">", TRUE, &type) ||
      !lw_parser_accept (parser, "("))
    return fail_at_token (parser);
  return expect (
      parser, add_next (parser, cast_new (*keyword == 'r' ? keyword : NULL, &type), parse_sequence),
      ")");
}

/* @blockIdx(0,1,0) and @threadIdx(5,0,0), as in Nsight's conditions. */
static LwNode *
parse_coordinates (LwParser *parser)
{
  const char *name = lw_parser_peek (parser, 0)->text;
  g_autoptr (LwNode) all = NULL;

  if (!lw_parser_accept (parser, "blockIdx threadIdx") || !lw_parser_accept (parser, "("))
    return fail_at_token (parser);

  for (const char *axis = "xyz"; *axis != '\0'; axis++)
    {
      LwNode *member =
          wrap (parser, LW_NODE_MEMBER, (char[]){ *axis, '\0' }, lw_node_new (LW_NODE_NAME, name));
      LwNode *test =
          add (parser, wrap (parser, LW_NODE_BINARY, "==", member),
               *axis == 'x' || lw_parser_accept (parser, ",") ? parse_literal (parser)
                                                              : number_new (LW_SCALAR_INT, 0));

      if (test == NULL)
        return NULL;
      all = all == NULL ? test : add (parser, wrap (parser, LW_NODE_LOGICAL, "&&", all), test);
    }
  return expect (parser, g_steal_pointer (&all), ")");
}

static LwNode *
parse_launch (LwParser *parser)
{
  g_autoptr (LwNode) number =
      lw_parser_accept (parser, "(") ? parse_literal (parser) : fail_at_token (parser);

  if (number == NULL)
    return NULL;
  if (number->kind != LW_NODE_NUMBER || lw_scalar_type_is_float (number->number.type) ||
      number->number.integer < 1 || number->number.integer > G_MAXINT)
    {
      lw_fail (parser->error, LW_ERROR_SYNTAX, _ ("Launches are numbered from 1."));
      return NULL;
    }
  return expect (
      parser,
      add (parser, wrap (parser, LW_NODE_BINARY, "==", lw_node_new (LW_NODE_NAME, LW_LAUNCH_NAME)),
           g_steal_pointer (&number)),
      ")");
}

static LwNode *
parse_primary (LwParser *parser)
{
  g_auto (LwTypeName) type = { 0 };
  g_autofree char *name = NULL;

  if (lw_parser_peek (parser, 0)->kind == LW_TOKEN_LITERAL)
    return parse_literal (parser);
  if (lw_parser_accept (parser, "nullptr NULL __null"))
    return number_new (LW_SCALAR_LONG, 0);
  if (lw_parser_is_at (parser, "true false"))
    return number_new (LW_SCALAR_BOOL, *lw_parser_next (parser)->text == 't');
  if (lw_parser_accept (parser, "@"))
    return lw_parser_accept (parser, "launch") ? parse_launch (parser) : parse_coordinates (parser);
  if (lw_parser_is_at (parser, "static_cast reinterpret_cast const_cast"))
    return parse_named_cast (parser);
  if (lw_parser_accept (parser, "("))
    return expect (parser, parse_sequence (parser), ")");
  if (lw_parser_take_conversion (parser, &type))
    return expect (parser, add_next (parser, cast_new (NULL, &type), parse_assignment), ")");

  name = lw_parser_take_name (parser);
  return name != NULL ? lw_node_new (LW_NODE_NAME, name) : fail_at_token (parser);
}

/* The debugger's own function of that name would run a command. */
static gboolean
is_shell (const LwNode *node)
{
  return node->kind == LW_NODE_NAME && strstr (node->text, "$_shell") != NULL;
}

/* The macros of math.h expand to the compiler's own names for functions and constants. */
static char *
dup_library_name (const LwNode *function)
{
  GString *name = g_string_new (function->kind == LW_NODE_NAME ? function->text : "");

  if (g_str_has_prefix (name->str, "std::"))
    g_string_erase (name, 0, strlen ("std::"));
  if (g_string_replace (name, "__builtin_", "", 1) > 0)
    g_string_replace (name, "_sign", "", 1);
  return g_string_free (name, FALSE);
}

/* Takes @function. */
static LwNode *
parse_call (LwParser *parser, LwNode *function)
{
  g_autofree char *bare = dup_library_name (function);
  LwNode *call = wrap (parser, LW_NODE_CALL, NULL, function);

  if (call != NULL && !lw_parser_is_at (parser, ")"))
    do
      call = add_next (parser, call, parse_assignment);
    while (call != NULL && lw_parser_accept (parser, ","));

  if (call != NULL && call->operands->len == 2 && lw_is_intrinsic (bare))
    {
      g_ptr_array_remove_index (call->operands, 0);
      call->kind = LW_NODE_INTRINSIC;
      call->text = g_steal_pointer (&bare);
    }
  else if (call != NULL && lw_word_is_among (bare, strlen (bare), "inff huge_valf huge_val nanf"))
    {
      g_ptr_array_set_size (call->operands, 0);
      call->kind = LW_NODE_NUMBER;
      call->text = g_strdup ("");
      call->number =
          lw_scalar_new_real (g_str_has_suffix (bare, "f") ? LW_SCALAR_FLOAT : LW_SCALAR_DOUBLE,
                              *bare == 'n' ? NAN : INFINITY);
    }
  return expect (parser, call, ")");
}

/* Takes @owner. */
static LwNode *
parse_member (LwParser *parser, LwNode *owner)
{
  g_autofree char *name = lw_parser_take_name (parser);

  if (owner == NULL || name != NULL)
    return wrap (parser, LW_NODE_MEMBER, name, owner);
  lw_node_free (owner);
  return fail_at_token (parser);
}

/* @symbol is "++" or "--". Takes @target. */
static LwNode *
increment_new (LwParser *parser, LwNodeKind kind, const char *symbol, LwNode *target)
{
  LwNode *node = wrap (parser, kind, symbol + 1, target);

  return node != NULL ? add (parser, node, number_new (LW_SCALAR_INT, 1)) : NULL;
}

static LwNode *
parse_postfix (LwParser *parser)
{
  LwNode *node = parse_primary (parser);

  if (node != NULL && is_shell (node))
    {
      lw_fail (parser->error, LW_ERROR_FAILED, _ ("Expressions cannot run shell commands."));
      g_clear_pointer (&node, lw_node_free);
    }

  while (node != NULL && lw_parser_is_at (parser, "[ -> . ( ++ --"))
    {
      const char *symbol = lw_parser_next (parser)->text;

      if (*symbol == '[')
        node = expect (parser,
                       add_next (parser, wrap (parser, LW_NODE_INDEX, NULL, node), parse_sequence),
                       "]");
      else if (*symbol == '(')
        node = parse_call (parser, node);
      else if (*symbol == '.')
        node = parse_member (parser, node);
      else if (symbol[1] == '>')
        node = parse_member (parser, wrap (parser, LW_NODE_INDEX, NULL, node));
      else
        node = increment_new (parser, LW_NODE_POSTFIX, symbol, node);
    }
  return node;
}

static LwNode *
parse_sizeof (LwParser *parser)
{
  LwNode *node = lw_node_new (LW_NODE_SIZEOF, NULL);

  return lw_parser_take_bracketed_type (parser, &node->type) ? node
                                                             : add_next (parser, node, parse_unary);
}

static LwNode *
parse_prefix (LwParser *parser)
{
  const char *symbol = lw_parser_next (parser)->text;
  LwNode *operand = parse_unary (parser);

  if (symbol[1] != '\0')
    return increment_new (parser, LW_NODE_ASSIGNMENT, symbol, operand);
  return wrap (parser,
               *symbol == '*'   ? LW_NODE_INDEX
               : *symbol == '&' ? LW_NODE_ADDRESS
                                : LW_NODE_UNARY,
               symbol, operand);
}

static LwNode *
parse_unary (LwParser *parser)
{
  g_auto (LwTypeName) type = { 0 };
  LwNode *node;

  if (++parser->depth > LW_EXPRESSION_MAX_DEPTH)
    return fail_too_deep (parser);

  if (lw_parser_accept (parser, "sizeof"))
    node = parse_sizeof (parser);
  else if (lw_parser_is_at (parser, "* & - + ! ~ ++ --"))
    node = parse_prefix (parser);
  else if (lw_parser_take_bracketed_type (parser, &type))
    node = add_next (parser, cast_new (NULL, &type), parse_unary);
  else
    node = parse_postfix (parser);

  parser->depth--;
  return node;
}

/* Takes in the operators of the precedence @lowest and above. */
static LwNode *
parse_binary (LwParser *parser, guint lowest)
{
  LwNode *node = parse_unary (parser);

  for (guint level = G_N_ELEMENTS (precedences); level-- > lowest;)
    while (node != NULL && lw_parser_is_at (parser, precedences[level]))
      {
        LwNodeKind kind = lw_parser_is_at (parser, "&& ||") ? LW_NODE_LOGICAL : LW_NODE_BINARY;

        node = wrap (parser, kind, lw_parser_next (parser)->text, node);
        if (node != NULL)
          node = add (parser, node, parse_binary (parser, level + 1));
      }
  return node;
}

static LwNode *
parse_assignment (LwParser *parser)
{
  LwNode *node = parse_binary (parser, 0);

  if (node != NULL && lw_parser_accept (parser, "?"))
    {
      node = add_next (parser, wrap (parser, LW_NODE_CHOICE, NULL, node), parse_sequence);
      return add_next (parser, expect (parser, node, ":"), parse_assignment);
    }
  if (node != NULL && lw_parser_is_at (parser, ASSIGNMENTS))
    {
      const char *symbol = lw_parser_next (parser)->text;
      g_autofree char *operation = g_strndup (symbol, strlen (symbol) - 1);

      return add_next (parser, wrap (parser, LW_NODE_ASSIGNMENT, operation, node),
                       parse_assignment);
    }
  return node;
}

static LwNode *
parse_sequence (LwParser *parser)
{
  LwNode *node = parse_assignment (parser);

  while (node != NULL && lw_parser_accept (parser, ","))
    node = add_next (parser, wrap (parser, LW_NODE_COMMA, NULL, node), parse_assignment);
  return node;
}

LwNode *
lw_expression_parse (const char *text, LwIsTypeFunc is_type, gconstpointer data, GError **error)
{
  LwParser parser = { .is_type = is_type, .data = data, .error = error };
  g_autoptr (GArray) tokens = NULL;
  g_autoptr (LwNode) node = NULL;

  if (strlen (text) > LW_EXPRESSION_MAX_LENGTH)
    {
      lw_fail (error, LW_ERROR_SYNTAX, _ ("The expression is longer than %d bytes."),
               LW_EXPRESSION_MAX_LENGTH);
      return NULL;
    }

  parser.tokens = tokens = lw_tokenize (text, error);
  node = tokens != NULL ? parse_assignment (&parser) : NULL;
  if (node != NULL && lw_parser_peek (&parser, 0)->kind != LW_TOKEN_END)
    return fail_at_token (&parser);
  return g_steal_pointer (&node);
}
