/* The token cursor, and the reading of names and of the types in casts. */

#include <string.h>

#include "core/values/lw-expression-private.h"
#include "core/values/lw-type.h"

#define TYPE_KEYWORDS                                                                              \
  "void bool char short int long signed unsigned float double __int128 wchar_t char8_t char16_t "  \
  "char32_t"
#define KEYWORDS TYPE_KEYWORDS " const volatile struct class union enum"

const char *const lw_built_in_variables[] = { "threadIdx", "blockIdx", "blockDim", "gridDim",
                                              NULL };

const LwToken *
lw_parser_peek (LwParser *self, guint ahead)
{
  return &g_array_index (self->tokens, LwToken,
                         MIN (self->position + ahead, self->tokens->len - 1));
}

const LwToken *
lw_parser_next (LwParser *self)
{
  const LwToken *token = lw_parser_peek (self, 0);

  self->position += token->kind != LW_TOKEN_END;
  return token;
}

static gboolean
is_among (const LwToken *token, const char *choices)
{
  return lw_word_is_among (token->text, strlen (token->text), choices);
}

gboolean
lw_parser_is_at (LwParser *self, const char *choices)
{
  return is_among (lw_parser_peek (self, 0), choices);
}

gboolean
lw_parser_accept (LwParser *self, const char *text)
{
  gboolean found = lw_parser_is_at (self, text);

  self->position += (guint) found;
  return found;
}

/* The number of tokens in the "<…>" that starts here, or 0 if this is a comparison. */
static guint
measure_template_arguments (LwParser *self)
{
  int depth = 0;

  for (guint i = 0; i < LW_EXPRESSION_MAX_DEPTH && lw_parser_is_at (self, "<"); i++)
    {
      const LwToken *token = lw_parser_peek (self, i);

      if (token->kind == LW_TOKEN_END ||
          (token->kind == LW_TOKEN_SYMBOL && !is_among (token, "< > >> , :: * & -")))
        return 0;
      depth += is_among (token, "<") - is_among (token, ">") - 2 * is_among (token, ">>");
      if (depth <= 0)
        return depth == 0 ? i + 1 : 0;
    }
  return 0;
}

static void
append_token (GString *text, const LwToken *token)
{
  if (text->len > 0 && token->kind != LW_TOKEN_SYMBOL &&
      (g_ascii_isalnum (text->str[text->len - 1]) || text->str[text->len - 1] == '_'))
    g_string_append_c (text, ' ');
  g_string_append (text, token->text);
}

static char *
take_name (LwParser *self, gboolean is_type)
{
  g_autoptr (GString) name = g_string_new (lw_parser_accept (self, "::") ? "::" : "");

  while (lw_parser_peek (self, 0)->kind == LW_TOKEN_NAME)
    {
      guint length;

      g_string_append (name, lw_parser_next (self)->text);
      length = measure_template_arguments (self);
      if (length > 0 && (is_type || is_among (lw_parser_peek (self, length), "::")))
        while (length-- > 0)
          append_token (name, lw_parser_next (self));

      if (!lw_parser_accept (self, "::"))
        return g_string_free (g_steal_pointer (&name), FALSE);
      g_string_append (name, "::");
    }
  return NULL;
}

char *
lw_parser_take_name (LwParser *self)
{
  return take_name (self, FALSE);
}

static LwSpace
take_space (LwParser *self)
{
  static const struct
  {
    const char *spellings;
    LwSpace space;
  } spaces[] = {
    { "__shared__ __shared", LW_SPACE_SHARED },
    { "__local__ __local", LW_SPACE_LOCAL },
    { "__device__ __device __global__ __global", LW_SPACE_GLOBAL },
    { "__const__ __const __constant__ __constant", LW_SPACE_CONSTANT },
    { "__parameter__ __parameter", LW_SPACE_PARAMETER },
    { "__generic__ __generic", LW_SPACE_GENERIC },
  };
  LwSpace named = lw_space_from_name (lw_parser_peek (self, 1)->text);

  if (lw_parser_is_at (self, "@") && lw_space_is_gpu_memory (named))
    {
      self->position += 2;
      return named;
    }

  for (guint i = 0; i < G_N_ELEMENTS (spaces); i++)
    if (lw_parser_accept (self, spaces[i].spellings))
      return spaces[i].space;
  return LW_SPACE_NONE;
}

static char *
take_declarator (LwParser *self)
{
  GString *declarator = g_string_new (NULL);

  for (; lw_parser_is_at (self, "* & const volatile __restrict__"); lw_parser_next (self))
    if (lw_parser_is_at (self, "* &"))
      g_string_append (declarator, lw_parser_peek (self, 0)->text);

  if (lw_parser_is_at (self, "(") && is_among (lw_parser_peek (self, 1), "*") &&
      is_among (lw_parser_peek (self, 2), ")"))
    {
      self->position += 3;
      g_string_append (declarator, "(*)");
      for (; lw_parser_is_at (self, "[") && lw_parser_peek (self, 1)->kind == LW_TOKEN_LITERAL &&
             is_among (lw_parser_peek (self, 2), "]");
           self->position += 3)
        g_string_append_printf (declarator, "[%s]", lw_parser_peek (self, 1)->text);
    }
  return g_string_free (declarator, FALSE);
}

static gboolean
names_type (LwParser *self, const char *name)
{
  return self->is_type != NULL && self->is_type (self->data, name);
}

/* "(name)" is a cast if an operand must follow. Before "*p" or "-x", it takes the program to tell.
 */
static gboolean
is_cast_by_what_follows (LwParser *self, const char *name)
{
  const LwToken *next = lw_parser_peek (self, 0);

  if (next->kind == LW_TOKEN_NAME || next->kind == LW_TOKEN_LITERAL || is_among (next, "~ !"))
    return TRUE;
  return is_among (next, "( * & - + ++ --") && names_type (self, name);
}

/* Debug information holds only the typedefs that the program uses. Takes @word. */
static char *
respell_standard_type (LwParser *self, char *word, gboolean *is_type)
{
  const char *builtin = lw_type_find_builtin (word);

  *is_type |= builtin != NULL;
  if (builtin == NULL || names_type (self, word))
    return word;
  g_free (word);
  return g_strdup (builtin);
}

gboolean
lw_parser_take_type (LwParser *self, const char *closer, gboolean is_sure, LwTypeName *type)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (4, g_free, TRUE);
  guint start = self->position;

  for (;;)
    {
      LwSpace space = take_space (self);
      char *word;

      is_sure |= space != LW_SPACE_NONE || lw_parser_is_at (self, KEYWORDS);
      if (space != LW_SPACE_NONE)
        type->space = space;
      else if (!lw_parser_is_at (self, "sizeof") && (word = take_name (self, TRUE)) != NULL)
        g_ptr_array_add (words, respell_standard_type (self, word, &is_sure));
      else
        break;
    }

  type->name = g_strjoinv (" ", (char **) words->pdata);
  type->declarator = take_declarator (self);
  if (words->len > 0 && lw_parser_accept (self, closer) &&
      (is_sure || *type->declarator != '\0' || is_cast_by_what_follows (self, type->name)))
    return TRUE;

  lw_type_name_clear (type);
  self->position = start;
  return FALSE;
}

gboolean
lw_parser_take_bracketed_type (LwParser *self, LwTypeName *type)
{
  if (!lw_parser_accept (self, "("))
    return FALSE;
  if (lw_parser_take_type (self, ")", FALSE, type))
    return TRUE;

  self->position--;
  return FALSE;
}

gboolean
lw_parser_take_conversion (LwParser *self, LwTypeName *type)
{
  gboolean is_type = lw_parser_is_at (self, TYPE_KEYWORDS);
  guint start = self->position;
  g_autofree char *name = take_name (self, FALSE);

  if (name != NULL && !lw_is_intrinsic (name) && lw_parser_accept (self, "("))
    {
      name = respell_standard_type (self, name, &is_type);
      if (is_type || names_type (self, name))
        {
          *type = (LwTypeName){ g_steal_pointer (&name), g_strdup ("") };
          return TRUE;
        }
    }

  self->position = start;
  return FALSE;
}
