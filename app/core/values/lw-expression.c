/* The debugger does the arithmetic, so precedence does not matter here: an expression is a row of
 * unary expressions with operators between them. What matters is each cast and each dereference,
 * whose address space the oracle decides, and anything that would change the program. */

#include "core/values/lw-expression.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/values/lw-expression-private.h"

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="
#define OPERATORS "+ - * / % << >> < > <= >= == != & | ^ && || ? : ,"

static gboolean parse_sequence (LwParser *parser, LwOperand *result);
static gboolean parse_unary (LwParser *parser, gboolean address_only, LwOperand *result);

static gboolean
fail_at_token (LwParser *parser)
{
  const LwToken *token = lw_parser_peek (parser, 0);

  if (token->kind == LW_TOKEN_END)
    return lw_fail (parser->error, LW_ERROR_SYNTAX, _ ("The expression ends too early."));
  return lw_fail (parser->error, LW_ERROR_SYNTAX, _ ("“%s” is not expected here."), token->text);
}

static gboolean
fail_too_long (LwParser *parser)
{
  return lw_fail (parser->error, LW_ERROR_SYNTAX, _ ("The expression is longer than %d bytes."),
                  LW_EXPRESSION_MAX_LENGTH);
}

static gboolean
expect (LwParser *parser, const char *text)
{
  return lw_parser_accept (parser, text) || fail_at_token (parser);
}

static gboolean
check_call (LwParser *parser)
{
  parser->has_effects = TRUE;
  return parser->allow_calls ||
         lw_fail (parser->error, LW_ERROR_SIDE_EFFECT,
                  _ ("This expression calls a function, so it is not evaluated automatically."));
}

static gboolean
check_write (LwParser *parser, const LwOperand *target)
{
  if (!parser->allow_writes)
    return lw_fail (
        parser->error, LW_ERROR_SIDE_EFFECT,
        _ ("This expression changes the program, so it is not evaluated automatically."));
  if (target->access == LW_ACCESS_FETCHED ||
      (target->stand_in.carrier != NULL && !target->points_to_stand_in))
    return lw_fail (
        parser->error, LW_ERROR_FAILED,
        _ ("An expression cannot write there. Watch the variable, and edit its value."));
  return parser->oracle == NULL || parser->oracle->writable == NULL ||
         parser->oracle->writable (parser->data, target, parser->error);
}

/* The debugger sees only a stand-in's bits, and would compute with those. */
static gboolean
check_is_plain (LwParser *parser, LwOperand *operand)
{
  if (operand->stand_in.carrier != NULL && !operand->points_to_stand_in)
    return lw_fail (parser->error, LW_ERROR_FAILED, _ ("The debugger cannot compute with this %s."),
                    operand->stand_in.name);
  return TRUE;
}

static gboolean
can_ask (LwParser *parser)
{
  return parser->oracle != NULL && !parser->has_effects;
}

static gboolean
compute_with (LwParser *parser, LwOperand *operand)
{
  if (!check_is_plain (parser, operand))
    return FALSE;
  if (can_ask (parser) && parser->oracle->number != NULL && parser->unevaluated == 0)
    parser->oracle->number (parser->data, operand);
  return TRUE;
}

static gboolean
ask_method (LwParser *parser, LwOperand *owner, const char *name)
{
  return can_ask (parser) && parser->oracle->method != NULL &&
         parser->oracle->method (parser->data, owner, name);
}

static gboolean
check_unasked (LwParser *parser)
{
  if (parser->oracle == NULL || !parser->has_effects ||
      parser->oracle->trusts_pointers (parser->data))
    return TRUE;
  return lw_fail (parser->error, LW_ERROR_FAILED,
                  _ ("After a side effect, there is no telling which memory a pointer leads into. "
                     "Evaluate the parts one by one."));
}

static gboolean
dereference (LwParser *parser, LwOperand *operand, const char *index, gboolean address_only)
{
  if (!check_is_plain (parser, operand) || !check_unasked (parser))
    return FALSE;

  /* Only the oracle can tell an array inside a cast's target from a pointer stored there. */
  if (can_ask (parser) && parser->unevaluated == 0 &&
      (!address_only || operand->access != LW_ACCESS_NATIVE))
    return parser->oracle->dereference (parser->data, operand, index, parser->conditional,
                                        parser->error);

  ask_method (parser, operand, "operator[]");
  lw_operand_follow (operand, index);
  return TRUE;
}

static void
take_address (LwOperand *operand)
{
  lw_operand_set_text (operand, "(&%s)", operand->text);
  *operand = (LwOperand){ .text = operand->text,
                          .space = lw_operand_get_hidden_home (operand),
                          .is_computed = TRUE,
                          .stand_in = operand->stand_in,
                          .points_to_stand_in = operand->stand_in.carrier != NULL };
}

static gboolean
parse_member (LwParser *parser, LwOperand *operand)
{
  g_autofree char *name = lw_parser_take_name (parser);
  const char *axis = name != NULL && name[1] == '\0' ? strchr ("xyzw", *name) : NULL;
  guint component = axis != NULL ? (guint) (4 - strlen (axis)) : G_MAXUINT;

  if (name == NULL)
    return fail_at_token (parser);

  if (lw_parser_is_at (parser, "(") && g_strcmp0 (lw_parser_peek (parser, 1)->text, ")") == 0 &&
      ask_method (parser, operand, name))
    return expect (parser, "(") && expect (parser, ")");

  if (operand->stand_in.carrier == NULL)
    lw_operand_set_text (operand, "%s.%s", operand->text, name);
  else if (component < operand->stand_in.length && !operand->points_to_stand_in)
    lw_operand_set_text (operand, "%s[%u]", operand->text, component);
  else
    return lw_fail (parser->error, LW_ERROR_FAILED, _ ("%s has no member “%s”."),
                    operand->stand_in.name, name);

  *operand = (LwOperand){ .text = operand->text, .home = operand->home, .access = operand->access };
  return !can_ask (parser) || parser->unevaluated > 0 || lw_parser_is_at (parser, "(") ||
         parser->oracle->member (parser->data, operand, parser->error);
}

/* The debugger works these out itself for some standard containers. For any other class they are
 * calls, which its own guard refuses. */
static gboolean
is_query (const char *function)
{
  return g_str_has_suffix (function, ".size") || g_str_has_suffix (function, ".empty");
}

static gboolean
parse_call (LwParser *parser, LwOperand *operand)
{
  /* The debugger has no maths library, and cannot call one on the GPU. */
  static const char *const intrinsics[][2] = {
    { "isnan", "((#) != (#))" },
    { "isinf", "((#) == (#) && (#) - (#) != (#) - (#))" },
    { "isfinite", "((#) - (#) == (#) - (#))" },
    { "abs", "((#) < 0 ? -(#) : (#))" },
    { "fabs", "((#) < 0 ? -(#) : (#))" },
    { "fabsf", "((#) < 0 ? -(#) : (#))" },
  };
  g_auto (LwOperand) arguments = { 0 };
  const char *pattern = NULL;
  g_autoptr (GString) text = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (intrinsics); i++)
    if (g_str_equal (operand->text + (g_str_has_prefix (operand->text, "std::") ? 5 : 0),
                     intrinsics[i][0]))
      pattern = intrinsics[i][1];

  if (g_str_has_prefix (operand->text, "$_shell"))
    return lw_fail (parser->error, LW_ERROR_FAILED, _ ("Expressions cannot run shell commands."));
  if (!parser->allow_calls && is_query (operand->text) && lw_parser_accept (parser, ")"))
    {
      lw_operand_set_text (operand, "%s()", operand->text);
      lw_operand_mark_computed (operand);
      return TRUE;
    }
  if (pattern == NULL && !parser->allow_calls)
    return check_call (parser);
  if (!lw_parser_accept (parser, ")") &&
      !(parse_sequence (parser, &arguments) && compute_with (parser, &arguments) &&
        expect (parser, ")")))
    return FALSE;

  if (pattern != NULL && arguments.text != NULL &&
      strlen (arguments.text) > LW_EXPRESSION_MAX_LENGTH)
    return fail_too_long (parser);
  if (pattern != NULL && arguments.text != NULL && !parser->has_effects)
    {
      text = g_string_new (pattern);
      g_string_replace (text, "#", arguments.text, 0);
      lw_operand_set_text (operand, "%s", text->str);
    }
  else if (check_call (parser))
    lw_operand_set_text (operand, "%s(%s)", operand->text,
                         arguments.text != NULL ? arguments.text : "");
  else
    return FALSE;

  lw_operand_mark_computed (operand);
  return TRUE;
}

static gboolean
parse_suffix (LwParser *parser, gboolean address_only, LwOperand *operand)
{
  g_auto (LwOperand) index = { 0 };
  const char *symbol = lw_parser_next (parser)->text;

  if (g_str_equal (symbol, "["))
    return parse_sequence (parser, &index) && check_is_plain (parser, &index) &&
           expect (parser, "]") &&
           dereference (parser, operand, index.text,
                        address_only && !lw_parser_dereferences_again (parser));
  if (g_str_equal (symbol, "->"))
    return dereference (parser, operand, NULL,
                        address_only && !lw_parser_dereferences_again (parser)) &&
           parse_member (parser, operand);
  if (g_str_equal (symbol, "."))
    return (!can_ask (parser) || parser->unevaluated > 0 ||
            parser->oracle->owner (parser->data, operand, parser->conditional, parser->error)) &&
           parse_member (parser, operand);
  if (g_str_equal (symbol, "("))
    return parse_call (parser, operand);

  if (!check_write (parser, operand))
    return FALSE;
  lw_operand_set_text (operand, "%s%s", operand->text, symbol);
  parser->has_effects = TRUE;
  return TRUE;
}

static gboolean
apply_cast (LwParser *parser, const LwTypeName *type, LwOperand *operand)
{
  g_autofree char *declarator = NULL;
  LwCast cast = { type->name, type->declarator, type->space };
  g_autofree char *bare = lw_type_unqualified (type->name);
  LwStandIn stand_in = { 0 };

  /* The debugger would convert the value, where C++ reinterprets its bytes. */
  if (g_str_equal (type->declarator, "&"))
    {
      take_address (operand);
      return apply_cast (parser, &(LwTypeName){ type->name, (char *) "*", type->space }, operand) &&
             dereference (parser, operand, NULL, FALSE);
    }

  if (*type->declarator == '\0' ? !compute_with (parser, operand)
                                : !check_is_plain (parser, operand) || !check_unasked (parser))
    return FALSE;

  /* The debugger would cut the value down to a byte first. */
  if (*type->declarator == '\0' && g_str_equal (bare, "bool"))
    {
      lw_operand_set_text (operand, "(%s != 0)", operand->text);
      lw_operand_mark_computed (operand);
      return TRUE;
    }
  if (strchr (type->declarator, '*') == NULL || !can_ask (parser))
    {
      lw_operand_set_text (operand, "((%s%s %s %s)%s)", type->space != LW_SPACE_NONE ? "@" : "",
                           lw_space_get_name (type->space), type->name, type->declarator,
                           operand->text);
      lw_operand_mark_computed (operand);
      return TRUE;
    }

  if (g_str_equal (type->declarator, "*") && lw_stand_in_find (bare, &stand_in) &&
      !parser->oracle->is_type (parser->data, bare))
    {
      declarator =
          stand_in.length > 0 ? g_strdup_printf ("(*)[%u]", stand_in.length) : g_strdup ("*");
      cast.type = stand_in.carrier;
      cast.declarator = declarator;
    }
  else
    stand_in.carrier = NULL;

  operand->stand_in = stand_in;
  operand->points_to_stand_in = stand_in.carrier != NULL;
  return parser->oracle->cast (parser->data, &cast, operand, parser->error);
}

/* static_cast<T> (x) and its kin. */
static gboolean
parse_named_cast (LwParser *parser, LwOperand *result)
{
  g_auto (LwTypeName) type = { 0 };

  if (!expect (parser, "<") ||
      !(lw_parser_take_type (parser, ">", TRUE, &type) || fail_at_token (parser)))
    return FALSE;
  if (!expect (parser, "(") || !parse_sequence (parser, result) || !expect (parser, ")"))
    return FALSE;

  lw_operand_set_text (result, "(%s)", result->text);
  return apply_cast (parser, &type, result);
}

/* @blockIdx(0,1,0) and @threadIdx(5,0,0), as in Nsight's conditions. */
static gboolean
parse_coordinates (LwParser *parser, LwOperand *result)
{
  const char *name = lw_parser_peek (parser, 0)->text;
  g_autoptr (GString) text = g_string_new ("(");

  if (!lw_parser_accept (parser, "blockIdx") && !expect (parser, "threadIdx"))
    return FALSE;
  if (!expect (parser, "("))
    return FALSE;

  for (const char *axis = "xyz"; *axis != '\0'; axis++)
    {
      const char *number = "0";

      if (*axis == 'x' || lw_parser_accept (parser, ","))
        {
          if (lw_parser_peek (parser, 0)->kind != LW_TOKEN_LITERAL)
            return fail_at_token (parser);
          number = lw_parser_next (parser)->text;
        }
      g_string_append_printf (text, "%s.%c == %s%s", name, *axis, number,
                              *axis == 'z' ? ")" : " && ");
    }

  lw_operand_set_text (result, "%s", text->str);
  return expect (parser, ")");
}

static gboolean
parse_primary (LwParser *parser, LwOperand *result)
{
  if (lw_parser_peek (parser, 0)->kind == LW_TOKEN_LITERAL)
    {
      lw_operand_set_text (result, "%s", lw_parser_next (parser)->text);
      return TRUE;
    }
  if (lw_parser_accept (parser, "nullptr NULL __null"))
    {
      lw_operand_set_text (result, "0");
      return TRUE;
    }
  if (lw_parser_accept (parser, "@"))
    return parse_coordinates (parser, result);
  if (lw_parser_accept (parser, "static_cast") || lw_parser_accept (parser, "reinterpret_cast") ||
      lw_parser_accept (parser, "const_cast"))
    return parse_named_cast (parser, result);

  if (lw_parser_accept (parser, "("))
    {
      if (!parse_sequence (parser, result) || !expect (parser, ")"))
        return FALSE;
      lw_operand_set_text (result, "(%s)", result->text);
      return TRUE;
    }

  result->text = lw_parser_take_name (parser);
  if (result->text == NULL)
    return fail_at_token (parser);
  if (parser->oracle == NULL || parser->unevaluated > 0 || lw_parser_is_at (parser, "("))
    return TRUE;
  return parser->oracle->variable (parser->data, result, parser->error);
}

static gboolean
parse_sizeof (LwParser *parser, LwOperand *result)
{
  g_auto (LwTypeName) type = { 0 };
  gboolean ok = TRUE;

  parser->unevaluated++;
  if (lw_parser_take_bracketed_type (parser, &type))
    lw_operand_set_text (result, "(%s %s)", type.name, type.declarator);
  else
    ok = parse_unary (parser, FALSE, result);
  parser->unevaluated--;

  /* The debugger's is a signed int. */
  if (ok)
    lw_operand_set_text (result, "((unsigned long) sizeof %s)", result->text);
  lw_operand_mark_computed (result);
  return ok;
}

static gboolean
parse_prefix (LwParser *parser, gboolean address_only, LwOperand *result)
{
  const char *symbol = lw_parser_next (parser)->text;

  if (symbol[1] != '\0' && !parser->allow_writes)
    return check_write (parser, result);
  if (!parse_unary (parser, *symbol == '&', result))
    return FALSE;
  if (*symbol == '*')
    return dereference (parser, result, NULL, address_only);

  if (*symbol == '&')
    {
      take_address (result);
      return TRUE;
    }

  if (symbol[1] != '\0' ? !check_write (parser, result) : !compute_with (parser, result))
    return FALSE;
  parser->has_effects |= symbol[1] != '\0';
  lw_operand_mark_computed (result);
  lw_operand_set_text (result, "(%s%s)", symbol, result->text);
  return TRUE;
}

/* With @address_only, the operand's own memory is not read, as in "&p[n]". */
static gboolean
parse_unary (LwParser *parser, gboolean address_only, LwOperand *result)
{
  g_auto (LwTypeName) type = { 0 };
  gboolean ok;

  if (++parser->depth > LW_EXPRESSION_MAX_DEPTH)
    return lw_fail (parser->error, LW_ERROR_SYNTAX,
                    _ ("The expression is nested more than %d deep."), LW_EXPRESSION_MAX_DEPTH);

  if (lw_parser_accept (parser, "sizeof"))
    ok = parse_sizeof (parser, result);
  else if (lw_parser_is_at (parser, "* & - + ! ~ ++ --"))
    ok = parse_prefix (parser, address_only, result);
  else if (lw_parser_take_bracketed_type (parser, &type))
    ok = parse_unary (parser, FALSE, result) && apply_cast (parser, &type, result);
  else
    for (ok = parse_primary (parser, result); ok && lw_parser_is_at (parser, "[ -> . ( ++ --");)
      ok = parse_suffix (parser, address_only, result);

  parser->depth--;
  return ok;
}

static gboolean
parse_sequence (LwParser *parser, LwOperand *result)
{
  g_auto (LwTerms) terms = { 0 };
  gboolean assigns = FALSE;
  const char *symbol = "";
  LwOperand *operand;

  for (;;)
    {
      operand = lw_terms_add (&terms, symbol);
      if (!parse_unary (parser, FALSE, operand))
        return FALSE;
      if (!lw_parser_is_at (parser, OPERATORS " " ASSIGNMENTS))
        break;

      if (lw_parser_is_at (parser, ASSIGNMENTS) ? !check_write (parser, operand)
                                                : !compute_with (parser, operand))
        return FALSE;
      assigns |= lw_parser_is_at (parser, ASSIGNMENTS);
      parser->has_effects |= assigns && lw_parser_is_at (parser, ",");
      parser->conditional |= lw_parser_is_at (parser, "&& || ?");
      symbol = lw_parser_next (parser)->text;
    }

  /* The debugger would read the elements unchecked. */
  if (lw_parser_is_at (parser, "@"))
    return lw_fail (parser->error, LW_ERROR_SYNTAX,
                    _ ("For several elements, write “p,3” instead of “*p@3”."));
  if ((*symbol != '\0' && !compute_with (parser, operand)) ||
      (can_ask (parser) && !lw_terms_reconcile (&terms, parser)))
    return FALSE;

  lw_terms_join (&terms, result);
  parser->has_effects |= assigns;
  return TRUE;
}

static gboolean
translate (LwParser *parser, const char *text, LwOperand *result)
{
  g_autoptr (GArray) tokens = NULL;

  *result = (LwOperand){ 0 };
  if (strlen (text) > LW_EXPRESSION_MAX_LENGTH)
    return fail_too_long (parser);

  parser->tokens = tokens = lw_tokenize (text, parser->error);
  return tokens != NULL && parse_sequence (parser, result) &&
         (lw_parser_peek (parser, 0)->kind == LW_TOKEN_END || fail_at_token (parser));
}

/* Without an @oracle, this only checks and respells. Clear @result whatever the outcome. */
gboolean
lw_expression_translate (const char *text,
                         gboolean allow_side_effects,
                         const LwOracle *oracle,
                         gpointer data,
                         LwOperand *result,
                         GError **error)
{
  LwParser parser = { .oracle = oracle,
                      .data = data,
                      .allow_calls = allow_side_effects,
                      .allow_writes = allow_side_effects,
                      .error = error };

  return translate (&parser, text, result);
}

/* A condition may call strcmp() and the like, but "i = 5" is surely a slip. */
char *
lw_expression_translate_condition (const char *text, GError **error)
{
  g_autoptr (GError) local_error = NULL;
  LwParser parser = { .allow_calls = TRUE, .error = &local_error };
  g_auto (LwOperand) result = { 0 };

  if (translate (&parser, text, &result))
    return g_steal_pointer (&result.text);

  if (g_error_matches (local_error, LW_ERROR, LW_ERROR_SIDE_EFFECT))
    lw_fail (error, LW_ERROR_SIDE_EFFECT,
             _ ("The condition would change the program. To compare, write “==”."));
  else
    g_propagate_error (error, g_steal_pointer (&local_error));
  return NULL;
}
