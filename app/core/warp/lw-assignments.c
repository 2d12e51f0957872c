/* Finds the assignments that lie on the way to the end of some source text. It knows only brackets
 * and statements, and needs no more: the debugger has the last word on what a name means. */

#include "core/warp/lw-assignments.h"

#include <string.h>

#include "core/warp/lw-source-tokens.h"

/* A pair of braces, or what an "if" or a "for" governs. */
typedef struct
{
  guint first; /* of its assignments */
  guint outer_brackets;
  gboolean has_braces;
  gboolean is_function;
} Block;

typedef struct
{
  const LwSourceToken *tokens;
  GArray *found;
  GArray *blocks;
  guint brackets;
  guint n_complete; /* assignments whose statement has ended */
  gboolean is_declaring;
} Scanner;

static const char *const control_words[] = { "if",     "else", "for",   "while", "do",
                                             "switch", "try",  "catch", NULL };

static const char *
peek (const Scanner *self, int index)
{
  return index >= 0 ? self->tokens[index].text : ";";
}

static gboolean
is_name (const char *token)
{
  return lw_token_is_word (token) && !g_strv_contains (control_words, token) &&
         !g_str_equal (token, "return");
}

static gboolean
is_assigning (const char *token)
{
  static const char *const operators[] = { "=",  "+=", "-=",  "*=",  "/=", "%=", "&=",
                                           "|=", "^=", "<<=", ">>=", "++", "--", NULL };

  return g_strv_contains (operators, token);
}

/* @index is the last token of what is assigned to. Of "p.x" the variable is "p"; "a[i]" and "*p"
 * count only as declarations. */
static void
add_target (Scanner *self, int index)
{
  gboolean is_element = FALSE;
  int before;

  for (; lw_token_is_one_of (peek (self, index), "]"); index--, is_element = TRUE)
    while (!lw_token_is_one_of (peek (self, index), "[;"))
      index--;
  while (is_name (peek (self, index)) && lw_token_is_one_of (peek (self, index - 1), "."))
    index -= 2;
  if (!is_name (peek (self, index)) || g_str_equal (peek (self, index - 1), "->") ||
      g_str_equal (peek (self, index - 1), "::"))
    return;

  for (before = index - 1; lw_token_is_one_of (peek (self, before), "*&");)
    before--;
  self->is_declaring = is_name (peek (self, before)) ||
                       lw_token_is_one_of (peek (self, before), self->is_declaring ? ">," : ">");
  if (self->is_declaring || (!is_element && before == index - 1))
    g_array_append_vals (self->found,
                         &(LwAssignment){ g_strdup (peek (self, index)), self->tokens[index].line,
                                          self->is_declaring },
                         1);
}

static Block *
get_block (Scanner *self)
{
  return &g_array_index (self->blocks, Block, self->blocks->len - 1);
}

static void
enter_block (Scanner *self, gboolean has_braces, gboolean is_function)
{
  g_array_append_vals (self->blocks,
                       &(Block){ self->found->len, self->brackets, has_braces, is_function }, 1);
  self->brackets = 0;
}

/* Nothing tells whether a block that lies behind was run. The outermost is where the text starts.
 */
static void
leave_block (Scanner *self)
{
  g_array_set_size (self->found, get_block (self)->first);
  self->brackets = get_block (self)->outer_brackets;
  g_array_set_size (self->blocks, MAX (self->blocks->len - 1, 1));
}

static void
end_statement (Scanner *self)
{
  while (self->brackets == 0 && !get_block (self)->has_braces)
    leave_block (self);
  self->n_complete = self->found->len;
  self->is_declaring = FALSE;
}

static void
take_token (Scanner *self, int index)
{
  const char *token = peek (self, index);
  const char *previous = peek (self, index - 1);

  if (lw_token_is_one_of (token, "(["))
    self->brackets++;
  else if (lw_token_is_one_of (token, ")]"))
    self->brackets -= self->brackets > 0;
  else if (lw_token_is_one_of (token, "{"))
    {
      enter_block (self, TRUE,
                   (get_block (self)->has_braces || self->brackets > 0) &&
                       !lw_token_is_one_of (previous, ";{}:"));
      self->n_complete = self->found->len;
    }
  else if (lw_token_is_one_of (token, "}"))
    {
      while (!get_block (self)->has_braces)
        leave_block (self);
      leave_block (self);
      end_statement (self);
    }
  else if (lw_token_is_one_of (token, ";"))
    end_statement (self);
  else if (g_strv_contains (control_words, token))
    enter_block (self, FALSE, FALSE);
  /* Another branch of a switch begins; or the text began inside a comment. */
  else if (g_str_equal (token, "case") || g_str_equal (token, "default") ||
           g_str_equal (token, "*/"))
    g_array_set_size (self->found, get_block (self)->first);
  else if (is_assigning (token))
    add_target (self, index - 1);
  else if ((g_str_equal (previous, "++") || g_str_equal (previous, "--")) && is_name (token))
    add_target (self, index);
}

static void
clear_assignment (gpointer assignment)
{
  g_free (((LwAssignment *) assignment)->name);
}

/* Keeps what is in the innermost function, and of each name the last. */
static void
sift (Scanner *self)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  guint function_start = 0;
  guint block_start = 0;

  for (guint i = 0; i < self->blocks->len; i++)
    {
      const Block *block = &g_array_index (self->blocks, Block, i);

      function_start = block->is_function ? block->first : function_start;
      block_start = block->has_braces ? block->first : block_start;
    }

  g_array_set_size (self->found, MIN (self->n_complete, self->found->len));
  for (guint i = self->found->len; i-- > 0;)
    {
      LwAssignment *assignment = &g_array_index (self->found, LwAssignment, i);

      assignment->is_own_block &= i >= block_start;
      if (i < function_start || g_hash_table_contains (seen, assignment->name))
        g_array_remove_index (self->found, i);
      else
        g_hash_table_add (seen, assignment->name);
    }
}

GArray *
lw_assignments_find (const char *text)
{
  GStringChunk *strings = g_string_chunk_new (4096);
  g_autoptr (GArray) tokens =
      lw_source_tokens_split (strlen (text) <= LW_ASSIGNMENTS_MAX_BYTES ? text : "", strings);
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  Scanner self = {
    .tokens = (const LwSourceToken *) (gpointer) tokens->data,
    .found = g_array_new (FALSE, FALSE, sizeof (LwAssignment)),
    .blocks = blocks,
  };

  g_array_set_clear_func (self.found, clear_assignment);
  enter_block (&self, TRUE, FALSE);
  for (guint i = 0; i < tokens->len; i++)
    take_token (&self, (int) i);
  sift (&self);
  g_string_chunk_free (strings);
  return self.found;
}
