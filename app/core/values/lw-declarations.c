/* Finds which declaration a name refers to on a line of C++ source. The debugger cannot be asked:
 * it resolves names for the selected frame only. This goes by brackets and by the look of
 * declarations, in one pass for each name. */

#include "core/values/lw-declarations.h"

#include <string.h>

#include "core/values/lw-token.h"

#define MAX_NAMES 16
#define MAX_TEMPLATE_LENGTH 256

typedef enum
{
  EXPECT_TYPE,
  EXPECT_NAME,
  EXPECT_NAME_OR_FACTOR, /* after "a *" */
  IN_EXPRESSION,
} State;

typedef struct
{
  int first_line;
  gboolean declares;
  gboolean is_namespace;
} Block;

typedef struct
{
  Block block; /* what a '{' would open: parameters and the variable of a "for" belong to that */
  State state;
  State outer_state; /* before the parentheses */
  int parentheses;
  gboolean is_declaration;
  gboolean is_control;
  gboolean may_have_parameter;
} Statement;

typedef struct
{
  const char *name;
  int line;
  GArray *blocks;
  Statement statement;
  guint n_closed;
  int lines[2];
  guint found[2]; /* for each of the lines, which block declares the name; 0 if no local one */
} Scanner;

/* Blocks close from the inside out, so the first that fits a line is the one. */
static void
close_block (Scanner *self, const Block *block)
{
  self->n_closed++;
  for (guint i = 0; block->declares && !block->is_namespace && i < G_N_ELEMENTS (self->lines); i++)
    if (self->found[i] == 0 && self->lines[i] >= block->first_line && self->lines[i] <= self->line)
      self->found[i] = self->n_closed;
}

static void
declare (Scanner *self, const char *after)
{
  Statement *statement = &self->statement;
  gboolean is_initialised = *after == ':' || (after[0] == '=' && after[1] != '=');

  if (statement->parentheses == 0 && self->blocks->len > 0)
    g_array_index (self->blocks, Block, self->blocks->len - 1).declares = TRUE;
  else if (statement->parentheses > 0 && (statement->state == EXPECT_NAME || is_initialised))
    statement->block.declares = TRUE;
  else if (statement->parentheses > 0)
    statement->may_have_parameter = !statement->is_control;
}

static const char *
take_word (Scanner *self, const char *word)
{
  Statement *statement = &self->statement;
  gboolean is_control;
  gsize length = 0;

  while (lw_is_name_char (word[length]))
    length++;

  is_control = lw_word_is_among (word, length, "if for while switch");
  statement->is_control |= is_control;
  statement->block.is_namespace |= lw_word_is_among (word, length, "namespace extern");
  if (is_control || g_ascii_isdigit (*word) ||
      lw_word_is_among (word, length, "return else case do sizeof delete throw using"))
    statement->state = IN_EXPRESSION;

  if (statement->state == EXPECT_NAME || statement->state == EXPECT_NAME_OR_FACTOR)
    {
      statement->is_declaration |= statement->parentheses == 0;
      if (lw_word_is_among (word, length, self->name))
        declare (self, word + length + strspn (word + length, " \t"));
    }
  else if (statement->state == EXPECT_TYPE)
    statement->state = EXPECT_NAME;
  return word + length;
}

/* The '>' that matches the '<' at @p, or NULL if this is a comparison. */
static const char *
find_template_end (const char *p)
{
  int depth = 0;

  for (guint i = 0; i < MAX_TEMPLATE_LENGTH && p[i] != '\0'; i++)
    {
      depth += (p[i] == '<') - (p[i] == '>');
      if (depth == 0)
        return p + i;
      if (!lw_is_name_char (p[i]) && strchr ("<>,:* ", p[i]) == NULL)
        break;
    }
  return NULL;
}

static void
end_statement (Scanner *self, char symbol)
{
  Block *block = &self->statement.block;

  if (symbol == '{')
    {
      block->declares |= self->statement.may_have_parameter;
      g_array_append_val (self->blocks, *block);
    }
  else if (symbol == ';')
    close_block (self, block);
  else if (self->blocks->len > 0)
    {
      close_block (self, &g_array_index (self->blocks, Block, self->blocks->len - 1));
      g_array_set_size (self->blocks, self->blocks->len - 1);
    }
  self->statement = (Statement){ 0 };
}

static const char *
take_symbol (Scanner *self, const char *p)
{
  Statement *statement = &self->statement;
  gboolean has_type = statement->state == EXPECT_NAME || statement->state == EXPECT_NAME_OR_FACTOR;

  if (*p == '{' || *p == '}' || (*p == ';' && statement->parentheses == 0))
    end_statement (self, *p);
  else if (*p == '(')
    {
      if (statement->parentheses++ == 0)
        statement->outer_state = statement->state;
      statement->state = EXPECT_TYPE;
      statement->block.is_namespace = FALSE;
    }
  else if (*p == ')' && statement->parentheses > 0)
    statement->state = --statement->parentheses == 0 ? statement->outer_state : IN_EXPRESSION;
  else if (*p == ',' && statement->parentheses > 0)
    statement->state = EXPECT_TYPE;
  else if (*p == ',' && statement->is_declaration)
    statement->state = EXPECT_NAME;
  else if (has_type && (*p == '*' || *p == '&'))
    statement->state = EXPECT_NAME_OR_FACTOR;
  else if (has_type && *p == '<' && find_template_end (p) != NULL)
    return find_template_end (p) + 1;
  else if (statement->state != IN_EXPRESSION && p[0] == ':' && p[1] == ':')
    {
      statement->state = EXPECT_TYPE;
      return p + 2;
    }
  else
    statement->state = IN_EXPRESSION;
  return p + 1;
}

const char *
lw_skip_prose (const char *p)
{
  const char *end;

  if (p[0] == '/' && p[1] == '*')
    return (end = strstr (p + 2, "*/")) != NULL ? end + 2 : p + strlen (p);
  if (*p == '#' || (p[0] == '/' && p[1] == '/'))
    return p + strcspn (p, "\n");
  if (*p != '"' && *p != '\'')
    return p + (g_ascii_isspace (*p) ? 1 : 0);

  for (end = p + 1; *end != *p && *end != '\n' && *end != '\0'; end++)
    end += *end == '\\' && end[1] != '\0';
  return end + (*end == *p);
}

static void
scan (Scanner *self, const char *p)
{
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (Block));

  self->blocks = blocks;
  for (self->line = 1; *p != '\0';)
    {
      const char *end = lw_skip_prose (p);

      if (end == p && self->statement.block.first_line == 0)
        self->statement.block.first_line = self->line;
      if (end == p)
        p = lw_is_name_char (*p) ? take_word (self, p) : take_symbol (self, p);
      for (; p < end; p++)
        self->line += *p == '\n';
    }
}

char *
lw_declarations_adapt (const char *source, const char *expression, int line, int frame_line)
{
  g_autoptr (GArray) tokens = lw_tokenize (expression, NULL);
  g_autoptr (GString) adapted = g_string_new (expression);
  guint n_names = 0;

  for (guint i = tokens != NULL ? tokens->len : 0; i-- > 0;)
    {
      const LwToken *token = &g_array_index (tokens, LwToken, i);
      Scanner scanner = { .name = token->text, .lines = { line, frame_line } };

      if (token->kind != LW_TOKEN_NAME ||
          (i > 0 && lw_word_is_among (token[-1].text, strlen (token[-1].text), ". -> ::")))
        continue;
      if (++n_names > MAX_NAMES)
        return NULL;

      scan (&scanner, source);
      if (scanner.found[0] != 0 && scanner.found[0] != scanner.found[1])
        return NULL;
      if (scanner.found[0] != scanner.found[1] || frame_line == 0)
        g_string_insert (adapted, (gssize) token->offset, "::");
    }
  return g_string_free (g_steal_pointer (&adapted), FALSE);
}
