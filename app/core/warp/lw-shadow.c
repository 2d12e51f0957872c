/* The names are compared, not the results: "value > 3" is a bool whichever "value" it reads. */

#include "core/warp/lw-shadow.h"

#include "core/gdb/lw-gdb-lanes.h"
#include "core/values/lw-expression.h"
#include "core/values/lw-token.h"

typedef struct
{
  const LwScope *scopes[2];
  GPtrArray *names;
  LwBinding *bindings; /* of all names in the first scope, then in the second */
} Comparison;

void
lw_shadow_clear (LwShadow *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->type, g_free);
  g_clear_pointer (&self->focus_type, g_free);
}

static void
add_names (GPtrArray *names, const char *expression)
{
  static const char *const qualifiers[] = { ".", "->", "::", "@", NULL };
  g_autoptr (GArray) tokens = expression != NULL ? lw_tokenize (expression, NULL) : NULL;

  for (guint i = 0; tokens != NULL && i < tokens->len; i++)
    {
      const LwToken *token = &g_array_index (tokens, LwToken, i);

      if (token->kind == LW_TOKEN_NAME && *token->text != '$' &&
          (i == 0 || !g_strv_contains (qualifiers, token[-1].text)) &&
          !g_ptr_array_find_with_equal_func (names, token->text, g_str_equal, NULL))
        g_ptr_array_add (names, g_strdup (token->text));
    }
}

static void
find_binding (LwJob *job, guint index, gpointer data)
{
  Comparison *comparison = data;
  guint count = comparison->names->len;

  lw_gdb_find_binding (job, &comparison->scopes[index / count]->context,
                       g_ptr_array_index (comparison->names, index % count),
                       &comparison->bindings[index]);
}

/* A name of another type goes before one of the same type. */
static void
compare (LwShadow *self, const char *name, const LwBinding *focus, const LwBinding *own)
{
  g_autofree char *focus_type = NULL;
  g_autofree char *type = NULL;

  if (focus->type == NULL || own->type == NULL || g_strcmp0 (self->type, self->focus_type) != 0)
    return;

  focus_type = lw_type_without_spaces (focus->type);
  type = lw_type_without_spaces (own->type);
  if (g_str_equal (type, focus_type) &&
      (self->name != NULL || g_strcmp0 (own->storage, focus->storage) == 0))
    return;

  lw_shadow_clear (self);
  *self = (LwShadow){ g_strdup (name), g_steal_pointer (&type), g_steal_pointer (&focus_type) };
}

/* Finds a name in @expression that stands for one variable in @focus and another in @lane. */
void
lw_shadow_find (LwShadow *self, const LwScope *focus, const LwScope *lane, const char *expression)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_auto (LwWatchSyntax) syntax = { 0 };
  g_autofree LwBinding *bindings = NULL;

  *self = (LwShadow){ 0 };
  if (!lw_watch_syntax_parse (&syntax, expression, NULL))
    return;
  add_names (names, syntax.body);
  add_names (names, syntax.count);

  bindings = g_new0 (LwBinding, 2 * (gsize) names->len);
  lw_job_for_each (focus->job, 2 * names->len, find_binding,
                   &(Comparison){ { focus, lane }, names, bindings });
  for (guint i = 0; i < names->len; i++)
    {
      compare (self, g_ptr_array_index (names, i), &bindings[i], &bindings[names->len + i]);
      lw_binding_clear (&bindings[i]);
      lw_binding_clear (&bindings[names->len + i]);
    }
}
