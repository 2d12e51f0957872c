/* Compiles a filter's text, checking names and types as it goes. */

#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-text.h"
#include "core/info/lw-filter-private.h"

#define BLANKS " \t\r\n"

/* "!" binds less tightly than in C, and "&" more, so that both do what they seem to. */
enum
{
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_COMPARISON,
  LEVEL_BIT_OR,
  LEVEL_BIT_AND,
  LEVEL_SUM,
  LEVEL_PRODUCT,
};

/* Longer spellings come before their prefixes. */
static const struct
{
  const char *text;
  LwFilterOp op;
  int level;
} operators[] = {
  { "||", LW_OP_OR, LEVEL_OR },
  { "&&", LW_OP_AND, LEVEL_AND },
  { "==", LW_OP_EQUAL, LEVEL_COMPARISON },
  { "!=", LW_OP_UNEQUAL, LEVEL_COMPARISON },
  { "<=", LW_OP_AT_MOST, LEVEL_COMPARISON },
  { ">=", LW_OP_AT_LEAST, LEVEL_COMPARISON },
  { "<", LW_OP_LESS, LEVEL_COMPARISON },
  { ">", LW_OP_GREATER, LEVEL_COMPARISON },
  { "|", LW_OP_BIT_OR, LEVEL_BIT_OR },
  { "&", LW_OP_BIT_AND, LEVEL_BIT_AND },
  { "+", LW_OP_ADD, LEVEL_SUM },
  { "-", LW_OP_SUBTRACT, LEVEL_SUM },
  { "*", LW_OP_MULTIPLY, LEVEL_PRODUCT },
  { "/", LW_OP_DIVIDE, LEVEL_PRODUCT },
  { "%", LW_OP_REMAINDER, LEVEL_PRODUCT },
};

typedef struct
{
  const char *text;
  const char *cursor;
  const LwFilterColumn *columns;
  guint n_columns;
  LwFilter *filter;
  guint nesting;
  LwFilterSpan *mistake;
  GError **error;
} Parser;

/* A part of the text that has been compiled. */
typedef struct
{
  LwCellValueType type;
  const char *start;
  const char *end;
  gboolean is_string; /* a literal, and so the one step at this index */
  guint step;
  gboolean is_number; /* a literal, likewise */
  double reach;       /* the greatest magnitude that can occur */
} Operand;

static gboolean parse_level (Parser *self, int level, Operand *result);

static gboolean
fail (Parser *self, const char *start, const char *end, const char *message)
{
  *self->mistake = (LwFilterSpan){ (guint) (start - self->text), (guint) (end - self->text) };
  return lw_fail (self->error, LW_ERROR_SYNTAX, "%s", message);
}

static gsize
measure_word (const char *text)
{
  gsize length = 0;

  while (g_ascii_isalnum (text[length]) || text[length] == '_' || (guchar) text[length] >= 0x80)
    length++;
  return length;
}

/* Marks the word or sign at the cursor. */
static gboolean
fail_here (Parser *self, const char *message)
{
  gsize length = *self->cursor != '\0' ? MAX (measure_word (self->cursor), 1) : 0;

  return fail (self, self->cursor, self->cursor + length, message);
}

static gboolean
accept (Parser *self, const char *sign)
{
  self->cursor += strspn (self->cursor, BLANKS);
  if (!g_str_has_prefix (self->cursor, sign))
    return FALSE;
  self->cursor += strlen (sign);
  return TRUE;
}

static gboolean
expect_closing (Parser *self)
{
  return accept (self, ")") || fail_here (self, _ ("A closing bracket is missing here."));
}

static void
emit (Parser *self, LwFilterStep step)
{
  g_array_append_val (self->filter->steps, step);
}

static gboolean
emit_constant (Parser *self, LwCellValue constant, Operand *result)
{
  result->type = constant.type;
  result->is_string = constant.type == LW_CELL_VALUE_TEXT;
  result->is_number = constant.type == LW_CELL_VALUE_NUMBER;
  result->reach = fabs ((double) constant.number);
  result->step = self->filter->steps->len;
  emit (self, (LwFilterStep){ LW_OP_CONSTANT, .constant = constant });
  return TRUE;
}

static int
find_column (Parser *self, const char *name)
{
  for (guint i = 0; i < self->n_columns; i++)
    if (lw_filter_is_same_name (name, self->columns[i].title) ||
        lw_filter_is_same_name (name, _ (self->columns[i].title)) ||
        (self->columns[i].alias != NULL && lw_filter_is_same_name (name, self->columns[i].alias)))
      return (int) i;
  return -1;
}

static gboolean
emit_column (Parser *self, const char *name, Operand *result)
{
  int column = find_column (self, name);

  if (column < 0)
    {
      g_autofree char *message = g_strdup_printf (
          _ ("This page has no column “%s”. Text goes in quotes, and a title with a space is "
             "written like $(\"Active Mask\")."),
          name);

      return fail (self, result->start, self->cursor, message);
    }

  result->type = self->columns[column].type;
  result->reach = result->type == LW_CELL_VALUE_ADDRESS ? 0x1p64 : 0x1p32;
  emit (self, (LwFilterStep){ LW_OP_COLUMN, .column = (guint) column });
  return TRUE;
}

/* The text belongs to the filter. */
static const char *
parse_string (Parser *self)
{
  const char *start = self->cursor += strspn (self->cursor, BLANKS);
  g_autoptr (GString) text = g_string_new (NULL);
  char *kept;

  if (*start != '"' && *start != '\'')
    {
      fail_here (self, _ ("Text in quotes is expected here."));
      return NULL;
    }

  for (self->cursor++; *self->cursor != *start; g_string_append_c (text, *self->cursor++))
    {
      self->cursor += *self->cursor == '\\';
      if (*self->cursor == '\0')
        {
          fail (self, start, self->cursor, _ ("The closing quote is missing."));
          return NULL;
        }
    }

  self->cursor++;
  kept = g_strdup (text->str);
  g_ptr_array_add (self->filter->texts, kept);
  return kept;
}

static gboolean
read_number (const char *text, const char **end, LwInt128 *number)
{
  const char *digits = text + (*text == '-');
  gboolean is_hex = g_ascii_strncasecmp (digits, "0x", 2) == 0;
  char *after;

  errno = 0;
  *number = g_ascii_strtoull (digits, &after, is_hex ? 16 : 10);
  if (*text == '-')
    *number = -*number;
  *end = digits + measure_word (digits);
  return errno == 0 && g_ascii_isdigit (*digits) && after == *end;
}

static gboolean
parse_word (Parser *self, Operand *result)
{
  g_autofree char *word = g_strndup (self->cursor, measure_word (self->cursor));
  gboolean truth = g_ascii_strcasecmp (word, "true") == 0;

  if (*word == '\0')
    return fail_here (self, _ ("A column, a number or text in quotes is expected here."));
  self->cursor += strlen (word);
  if (truth || g_ascii_strcasecmp (word, "false") == 0)
    return emit_constant (self, (LwCellValue){ LW_CELL_VALUE_FLAG, .number = truth }, result);
  return emit_column (self, word, result);
}

static gboolean
parse_primary (Parser *self, Operand *result)
{
  const char *start = self->cursor;
  LwCellValue constant = { 0 };
  const char *end;

  if (*start == '(' && lw_dim3_parse (start, &constant.index, &end) &&
      memchr (start, ',', (gsize) (end - start)) != NULL)
    {
      self->cursor = end;
      constant.type = LW_CELL_VALUE_INDEX;
      return emit_constant (self, constant, result);
    }
  if (g_ascii_isdigit (start[*start == '-']))
    {
      constant.type = LW_CELL_VALUE_NUMBER;
      if (!read_number (start, &self->cursor, &constant.number))
        return fail (self, start, self->cursor, _ ("This is not an integer that fits in 64 bits."));
      return emit_constant (self, constant, result);
    }
  if (*start == '"' || *start == '\'')
    return (constant.text = parse_string (self)) != NULL && emit_constant (self, constant, result);
  if (accept (self, "$("))
    return (constant.text = parse_string (self)) != NULL && expect_closing (self) &&
           emit_column (self, constant.text, result);
  if (accept (self, "("))
    return parse_level (self, LEVEL_OR, result) && expect_closing (self);
  return parse_word (self, result);
}

static gboolean
parse_member (Parser *self, Operand *result)
{
  static const struct
  {
    const char *name;
    LwFilterOp op;
  } members[] = {
    { "x", LW_OP_X },
    { "y", LW_OP_Y },
    { "z", LW_OP_Z },
    { "Contains", LW_OP_CONTAINS },
    { "StartsWith", LW_OP_STARTS_WITH },
    { "EndsWith", LW_OP_ENDS_WITH },
  };
  g_autofree char *name = g_strndup (self->cursor, measure_word (self->cursor));
  Operand argument;

  for (guint i = 0; i < G_N_ELEMENTS (members); i++)
    if (g_ascii_strcasecmp (name, members[i].name) == 0)
      {
        gboolean is_coordinate = members[i].op <= LW_OP_Z;

        if (is_coordinate && result->type != LW_CELL_VALUE_INDEX)
          return fail_here (self, _ ("Only an index such as Block has x, y and z."));
        self->cursor += strlen (name);
        if (!is_coordinate && !accept (self, "("))
          return fail_here (self, _ ("An opening bracket is missing here."));
        if (!is_coordinate && !(parse_level (self, LEVEL_OR, &argument) && expect_closing (self)))
          return FALSE;

        emit (self, (LwFilterStep){ members[i].op });
        result->type = is_coordinate ? LW_CELL_VALUE_NUMBER : LW_CELL_VALUE_FLAG;
        result->is_string = result->is_number = FALSE;
        return TRUE;
      }
  return fail_here (self, _ ("Contains, StartsWith, EndsWith, x, y or z is expected here."));
}

static LwFilterStep *
get_step (Parser *self, const Operand *operand)
{
  return &g_array_index (self->filter->steps, LwFilterStep, operand->step);
}

/* Text in quotes, where a condition belongs, is searched for. */
static gboolean
use_as_condition (Parser *self, const Operand *operand)
{
  if (operand->is_string)
    get_step (self, operand)->op = LW_OP_SEARCH;
  if (operand->is_number)
    return fail (self, operand->start, operand->end,
                 _ ("A number must be compared with something, as in “Warp == 1 || Warp == 2”."));
  return operand->type != LW_CELL_VALUE_INDEX ||
         fail (self, operand->start, operand->end,
               _ ("An index must be compared with another index."));
}

static gboolean
is_numeric (LwCellValueType type)
{
  return type != LW_CELL_VALUE_TEXT && type != LW_CELL_VALUE_INDEX;
}

static gboolean
use_as_number (Parser *self, const Operand *operand)
{
  return is_numeric (operand->type) ||
         fail (self, operand->start, operand->end, _ ("A number is expected here."));
}

static gboolean
parse_operand (Parser *self, Operand *result)
{
  const char *start = self->cursor += strspn (self->cursor, BLANKS);
  gboolean ok;

  *result = (Operand){ .start = start };
  if (++self->nesting > LW_FILTER_MAX_NESTING)
    return fail_here (self, _ ("The filter is nested too deeply."));

  if (accept (self, "!"))
    {
      ok = parse_level (self, LEVEL_COMPARISON, result) && use_as_condition (self, result);
      emit (self, (LwFilterStep){ LW_OP_NOT });
      *result = (Operand){ LW_CELL_VALUE_FLAG, .reach = 1 };
    }
  else if (*start == '-' && !g_ascii_isdigit (start[1]) && accept (self, "-"))
    {
      emit (self, (LwFilterStep){ LW_OP_CONSTANT, .constant.type = LW_CELL_VALUE_NUMBER });
      ok = parse_operand (self, result) && use_as_number (self, result);
      emit (self, (LwFilterStep){ LW_OP_SUBTRACT });
      *result = (Operand){ LW_CELL_VALUE_NUMBER, .reach = result->reach };
    }
  else
    {
      ok = parse_primary (self, result);
      while (ok && *self->cursor == '.' && accept (self, "."))
        ok = parse_member (self, result);
    }

  self->nesting--;
  result->start = start;
  result->end = self->cursor;
  return ok;
}

/* Lets "(1,0,0)", "0x1f" and "No", which is how cells read, stand for the values. */
static void
convert_string (Parser *self, Operand *operand, LwCellValueType type)
{
  const char *const flags[] = { "no", "yes", "false", "true", _ ("No"), _ ("Yes"), "" };
  LwCellValue *constant = operand->is_string ? &get_step (self, operand)->constant : NULL;
  gboolean fits = FALSE;
  const char *end;

  if (constant == NULL || type == LW_CELL_VALUE_TEXT)
    return;

  if (type == LW_CELL_VALUE_INDEX)
    fits = lw_dim3_parse (constant->text, &constant->index, NULL);
  else if (type != LW_CELL_VALUE_FLAG)
    fits = read_number (constant->text, &end, &constant->number) && *end == '\0';
  for (guint i = 0; type == LW_CELL_VALUE_FLAG && !fits && i < G_N_ELEMENTS (flags); i++)
    {
      fits = g_ascii_strcasecmp (constant->text, flags[i]) == 0;
      constant->number = i % 2;
    }

  if (fits)
    operand->type = constant->type = type;
}

/* In C, -1 would be a mask of all ones. */
static gboolean
check_sign (Parser *self, const Operand *column, const Operand *number)
{
  return (column->type != LW_CELL_VALUE_MASK && column->type != LW_CELL_VALUE_ADDRESS) ||
         !number->is_number || get_step (self, number)->constant.number >= 0 ||
         fail (self, number->start, number->end,
               _ ("A mask or an address is never negative. Write it in hexadecimal."));
}

static gboolean
check_operands (Parser *self, int level, Operand *left, Operand *right)
{
  if (level < LEVEL_COMPARISON)
    return use_as_condition (self, left) && use_as_condition (self, right);
  if (level > LEVEL_COMPARISON)
    return use_as_number (self, left) && use_as_number (self, right);
  if (!check_sign (self, left, right) || !check_sign (self, right, left))
    return FALSE;

  convert_string (self, right, left->type);
  convert_string (self, left, right->type);
  if (left->type == right->type || (is_numeric (left->type) && is_numeric (right->type)))
    return TRUE;
  if (left->type == LW_CELL_VALUE_INDEX)
    return fail (self, right->start, right->end, _ ("An index such as (1,0,0) is expected here."));
  return fail (self, right->start, right->end,
               left->type == LW_CELL_VALUE_TEXT ? _ ("Text in quotes is expected here.")
                                                : _ ("A number is expected here."));
}

static double
find_reach (LwFilterOp op, const Operand *left, const Operand *right)
{
  if (op <= LW_OP_AT_LEAST)
    return 1;
  if (op == LW_OP_MULTIPLY)
    return left->reach * right->reach;
  return op >= LW_OP_DIVIDE ? left->reach : left->reach + right->reach;
}

/* Takes the operators of @level and of those that bind more tightly. */
static gboolean
parse_level (Parser *self, int level, Operand *result)
{
  gboolean has_compared = FALSE;

  if (!parse_operand (self, result))
    return FALSE;

  for (;;)
    {
      Operand right;
      guint i = 0;

      self->cursor += strspn (self->cursor, BLANKS);
      while (i < G_N_ELEMENTS (operators) && !g_str_has_prefix (self->cursor, operators[i].text))
        i++;
      if (i == G_N_ELEMENTS (operators))
        return *self->cursor != '=' || fail_here (self, _ ("Write “==” to compare."));
      if (operators[i].level < level)
        return TRUE;

      if (has_compared && operators[i].level == LEVEL_COMPARISON)
        return fail (self, self->cursor, self->cursor + strlen (operators[i].text),
                     _ ("Comparisons cannot be chained. Write “3 < Warp && Warp < 6”."));
      has_compared = operators[i].level == LEVEL_COMPARISON;

      accept (self, operators[i].text);
      if (!parse_level (self, operators[i].level + 1, &right) ||
          !check_operands (self, operators[i].level, result, &right))
        return FALSE;
      emit (self, (LwFilterStep){ operators[i].op });
      *result = (Operand){ operators[i].level > LEVEL_COMPARISON ? LW_CELL_VALUE_NUMBER
                                                                 : LW_CELL_VALUE_FLAG,
                           result->start, right.end,
                           .reach = find_reach (operators[i].op, result, &right) };
      if (result->reach >= 0x1p127)
        return fail (self, result->start, result->end,
                     _ ("The result may be too large: the limit is 127 bits."));
    }
}

/* "lab.cu:29", "(1,0,0)" and "reduce<float>" are plain text. */
static gboolean
is_expression (Parser *self)
{
  g_autofree char *word = g_strndup (self->cursor, measure_word (self->cursor));
  const char *rest = self->cursor + strlen (word);
  int column = find_column (self, word);

  rest += strspn (rest, BLANKS);
  if (column >= 0 && *rest == '\0')
    return self->columns[column].type == LW_CELL_VALUE_FLAG;
  return (column >= 0 && strchr (".<>%+-*/", *rest) != NULL) ||
         g_regex_match_simple (
             "[=!&|\"'$]|[ \t][<>]|^[( \t]*[-\\d].*[<>]|^[( \t]*\\([ \t]*[a-z]|\\.\\w+\\(",
             self->cursor, G_REGEX_CASELESS | LW_REGEX_BYTES, 0);
}

static gboolean
parse_filter (Parser *self)
{
  Operand whole;
  char *plain;

  if (!g_utf8_validate (self->text, -1, NULL))
    return fail (self, self->text, self->text, _ ("The filter is not UTF-8."));
  if (strlen (self->text) > LW_FILTER_MAX_LENGTH)
    return fail (self, self->text, self->text + strlen (self->text), _ ("The filter is too long."));

  self->cursor += strspn (self->cursor, BLANKS);
  if (is_expression (self))
    return parse_level (self, LEVEL_OR, &whole) && use_as_condition (self, &whole) &&
           (*self->cursor == '\0' ||
            fail_here (self, *self->cursor == ')'
                                 ? _ ("This bracket closes nothing.")
                                 : _ ("An operator such as == or && is expected here.")));

  plain = g_strchomp (g_strdup (self->cursor));
  g_ptr_array_add (self->filter->texts, plain);
  if (*plain != '\0')
    emit (self, (LwFilterStep){ LW_OP_SEARCH, .constant.text = plain });
  return TRUE;
}

LwFilter *
lw_filter_parse (const char *text,
                 const LwFilterColumn *columns,
                 guint n_columns,
                 LwFilterSpan *mistake,
                 GError **error)
{
  g_autoptr (LwFilter) filter = g_new0 (LwFilter, 1);
  Parser parser = { text, text, columns, n_columns, filter, 0, mistake, error };

  filter->steps = g_array_new (FALSE, FALSE, sizeof (LwFilterStep));
  filter->searched = g_array_new (FALSE, FALSE, sizeof (guint));
  filter->texts = g_ptr_array_new_with_free_func (g_free);
  if (!parse_filter (&parser))
    return NULL;

  for (guint i = 0; i < n_columns; i++)
    if (columns[i].is_searched)
      g_array_append_val (filter->searched, i);
  filter->stack = g_new (LwCellValue, filter->steps->len);
  return g_steal_pointer (&filter);
}
