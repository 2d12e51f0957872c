#include "core/values/lw-dead-stores.h"

#include <string.h>

#include "core/values/lw-declarations.h"
#include "core/values/lw-token.h"

typedef struct
{
  int line;
  gboolean is_store;
  gboolean is_compiled;
} Mention;

static gboolean
starts_with_any (const char *text, const char *const *prefixes)
{
  while (*prefixes != NULL && !g_str_has_prefix (text, *prefixes))
    prefixes++;
  return *prefixes != NULL;
}

/* @before is the token in front of the name, and @after the text behind it. */
static gboolean
is_store (const char *before, const char *after)
{
  static const char *const steps[] = { "++", "--", NULL };
  static const char *const assignments[] = { "=",  "+=", "-=", "*=",  "/=",  "%=",
                                             "&=", "|=", "^=", "<<=", ">>=", NULL };

  after += strspn (after, " \t");
  if (starts_with_any (before, steps))
    return strchr ("[.-", *after) == NULL;
  return starts_with_any (after, steps) ||
         (*before != '*' && starts_with_any (after, assignments) &&
          !g_str_has_prefix (after, "=="));
}

static gsize
measure_token (const char *text)
{
  static const char *const pairs[] = { "++", "--", "->", "::", NULL };
  gsize length = 0;

  while (lw_is_name_char (text[length]))
    length++;
  return length > 0 ? length : 1U + (gsize) starts_with_any (text, pairs);
}

static gboolean
is_type (const char *token)
{
  return lw_is_name_char (*token) &&
         !lw_word_is_among (token, measure_token (token), "return else do case sizeof");
}

/* Whether the code sets the variable on a line of the statement that goes on with @text. */
static gboolean
is_compiled (const LwAssignmentSearch *search, int line, const char *text)
{
  int last = line;

  for (; *text != '\0' && *text != ';' && *text != '{'; text++)
    last += *text == '\n';
  for (guint i = 0; i < search->compiled->len; i++)
    if (g_array_index (search->compiled, int, i) >= line &&
        g_array_index (search->compiled, int, i) <= last)
      return TRUE;
  return FALSE;
}

/* From behind the declaration to the end of its block, without the blocks that declare another. */
static GArray *
list_mentions (const char *p, const LwAssignmentSearch *search)
{
  static const char *const selectors[] = { ".", "->", "::", NULL };
  GArray *mentions = g_array_new (FALSE, FALSE, sizeof (Mention));
  const char *before = ";";
  gboolean is_declared = FALSE;
  int hidden_from = G_MAXINT;
  int depth = 0;

  for (int line = 1; *p != '\0' && depth >= 0;)
    {
      const char *end = lw_skip_prose (p);
      gsize length = end == p ? measure_token (p) : 0;

      for (; p < end; p++)
        line += *p == '\n';
      if (length == 0)
        continue;

      depth += is_declared ? (*p == '{') - (*p == '}') : 0;
      depth -= is_declared && search->is_parameter && *p == '}' && depth == 0;
      hidden_from = depth < hidden_from ? G_MAXINT : hidden_from;
      if (line >= search->declaration && lw_word_is_among (p, length, search->name) &&
          !starts_with_any (before, selectors) && depth < hidden_from)
        {
          Mention mention = { line, is_store (before, p + length), is_compiled (search, line, p) };

          if (is_declared && is_type (before))
            hidden_from = depth;
          else if (is_declared)
            g_array_append_val (mentions, mention);
          is_declared = TRUE;
        }
      before = p;
      p += length;
    }
  return mentions;
}

gboolean
lw_source_has_dead_store (const char *source, const LwAssignmentSearch *search)
{
  g_autoptr (GArray) mentions = list_mentions (source, search);
  const Mention *all = (const Mention *) mentions->data;
  gboolean has_dead = FALSE;
  guint i = 0;

  for (; i < mentions->len && all[i].line < search->here; i++)
    has_dead |=
        all[i].is_store && !all[i].is_compiled && (i + 1 == mentions->len || all[i + 1].is_store);
  if (i == mentions->len)
    return has_dead;
  return all[i].is_store && (has_dead || (search->is_in_loop && !all[i].is_compiled &&
                                          (i + 1 == mentions->len || all[i + 1].is_store)));
}
