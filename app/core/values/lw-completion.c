#include "core/values/lw-completion.h"

#include <string.h>

#include "core/gdb/lw-gdb-names.h"
#include "core/source/lw-source-lines.h"
#include "core/values/lw-token.h"
#include "core/values/lw-value-private.h"

#define MAX_BASE_DEPTH 16
#define LINES_ABOVE 200

typedef struct
{
  const char *prefix;
  GHashTable *names;
} Choices;

/* A library's own names are offered only to one who asks for them. */
static void
offer (Choices *self, const char *name)
{
  if (g_str_has_prefix (name, self->prefix) && (*name != '_' || *self->prefix == '_'))
    g_hash_table_add (self->names, g_strdup (name));
}

static void
offer_all (Choices *self, const char *const *names)
{
  for (guint i = 0; names != NULL && names[i] != NULL; i++)
    offer (self, names[i]);
}

gboolean
lw_completion_find_start (const char *text, gsize *start)
{
  gsize length = strlen (text);

  for (*start = length; *start > 0 && lw_is_name_char (text[*start - 1]);)
    --*start;
  while (*start > 2 && g_str_has_prefix (text + *start - 2, "::") &&
         lw_is_name_char (text[*start - 3]))
    for (*start -= 2; *start > 0 && lw_is_name_char (text[*start - 1]);)
      --*start;
  return *start < length ? !g_ascii_isdigit (text[*start])
                         : g_str_has_suffix (text, ".") || g_str_has_suffix (text, "->");
}

static void
offer_members (Choices *self, const LwScope *scope, const LwValue *owner, guint depth)
{
  g_autoptr (LwValue) raw = lw_value_new_raw (owner);
  g_autoptr (GPtrArray) members = NULL;
  gboolean more;

  if ((raw == NULL && owner->kind != LW_VALUE_STRUCT) || depth == MAX_BASE_DEPTH)
    return;

  members = lw_value_list_bare_children (scope, raw != NULL ? raw : owner, 0, 1, &more);
  for (guint i = 0; i < members->len; i++)
    {
      const LwValue *member = g_ptr_array_index (members, i);

      if (member->is_part || g_str_equal (member->name, member->type))
        offer_members (self, scope, member, depth + 1);
      else if (lw_is_name_char (*member->name))
        offer (self, member->name);
    }
}

/* Where the chain of members, elements and calls starts that ends at @end. */
static gsize
find_owner (const char *text, gsize end)
{
  for (int depth = 0; end > 0; end--)
    {
      char c = text[end - 1];

      depth += (c == ')' || c == ']') - (c == '(' || c == '[');
      if (depth == 0 && c == '>' && end > 1 && text[end - 2] == '-')
        end--;
      else if (depth < 0 || (depth == 0 && !lw_is_name_char (c) && strchr (".:([", c) == NULL))
        break;
    }
  return end;
}

/* FALSE if the name at @start is not a member. */
static gboolean
offer_for_owner (Choices *self, const LwScope *scope, const char *text, gsize start)
{
  g_autofree char *before = g_strndup (text, start);
  gboolean is_arrow = g_str_has_suffix (before, "->");
  g_autofree char *owner = NULL;
  g_autoptr (LwValue) value = NULL;
  g_auto (GStrv) methods = NULL;

  if (!is_arrow && !g_str_has_suffix (before, "."))
    return FALSE;
  if (scope == NULL)
    return TRUE;

  before[start - strlen (is_arrow ? "->" : ".")] = '\0';
  owner = g_strconcat (is_arrow ? "*" : "", before + find_owner (before, strlen (before)), NULL);
  value = lw_evaluate_bare (scope, owner, 0);
  methods = lw_value_list_methods (scope, value);
  offer_all (self, (const char *const *) methods);
  offer_members (self, scope, value, 0);
  return TRUE;
}

/* The words above a line, for a place where the program is not. */
static void
offer_words (Choices *self, LwInferior *inferior, const char *file, int line)
{
  int first = MAX (line - LINES_ABOVE, 1);
  g_autofree char *text =
      lw_source_read_lines (lw_inferior_get_source_map (inferior), file, first, line - first + 1);
  g_auto (GStrv) words =
      g_regex_split_simple ("(?://.*|\\W)+", text != NULL ? text : "", G_REGEX_NEWLINE_LF, 0);

  offer_all (self, (const char *const *) words);
}

static void
offer_variables (Choices *self, const LwScope *scope)
{
  g_autoptr (GHashTable) locals = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree const char **names = NULL;

  lw_gdb_add_local_names (scope->job, &scope->context, locals);
  names = (const char **) g_hash_table_get_keys_as_array (locals, NULL);
  offer_all (self, names);
  if (scope->context.focus.on_device)
    offer_all (self, lw_built_in_variables);
}

/* A function may be named with or without its namespaces. */
static void
offer_functions (Choices *self, const char *program)
{
  g_auto (GStrv) names = lw_elf_list_functions (program);

  for (guint i = 0; names[i] != NULL; i++)
    {
      offer (self, names[i]);
      if (strrchr (names[i], ':') != NULL)
        offer (self, strrchr (names[i], ':') + 1);
    }
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

GStrv
lw_complete (LwInferior *inferior, const LwScope *scope, const LwCompletionRequest *request)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const LwTarget *target = lw_inferior_get_target (inferior);
  Choices choices = { "", names };
  g_autofree char **sorted = NULL;
  g_auto (GStrv) globals = NULL;
  gboolean is_member = FALSE;
  gsize start;

  if (!lw_completion_find_start (request->text, &start))
    return g_new0 (char *, 1);

  choices.prefix = request->text + start;
  if (request->kind == LW_COMPLETE_FUNCTION && target != NULL && target->path != NULL)
    offer_functions (&choices, target->path);
  if (request->kind == LW_COMPLETE_EXPRESSION)
    is_member = offer_for_owner (&choices, scope, request->text, start);
  if (request->kind == LW_COMPLETE_EXPRESSION && !is_member && request->file == NULL &&
      scope != NULL)
    offer_variables (&choices, scope);
  if (request->file != NULL && *choices.prefix != '\0' && g_hash_table_size (names) == 0)
    offer_words (&choices, inferior, request->file, request->line);

  /* The debugger reads all its symbols for this, which can take seconds. */
  if (scope != NULL && !is_member && g_hash_table_size (names) == 0)
    globals = lw_gdb_complete_name (scope->job, &scope->context, choices.prefix,
                                    request->kind == LW_COMPLETE_FUNCTION);
  offer_all (&choices, (const char *const *) globals);

  sorted = (char **) g_hash_table_get_keys_as_array (names, NULL);
  qsort (sorted, g_hash_table_size (names), sizeof *sorted, compare_names);
  return g_strdupv (sorted);
}
