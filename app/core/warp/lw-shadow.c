/* The names are compared, not the results: "value > 3" is a bool whichever "value" it reads. */

#include "core/warp/lw-shadow.h"

#include "core/gdb/lw-gdb-lanes.h"
#include "core/values/lw-expression.h"
#include "core/values/lw-token.h"
#include "core/values/lw-type.h"

struct _LwNameTable
{
  GHashTable *bindings; /* of LwNameBinding, by the place and the name */
};

typedef struct
{
  LwNameTable *table;
  const LwContext *context;
  guint64 place;
  GPtrArray *names;
} Lookup;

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
add_watch_names (GPtrArray *names, const char *expression)
{
  g_auto (LwWatchSyntax) syntax = { 0 };

  if (!lw_watch_syntax_parse (&syntax, expression, NULL))
    return;
  add_names (names, syntax.body);
  add_names (names, syntax.count);
}

static void
free_binding (gpointer binding)
{
  lw_name_binding_clear (binding);
  g_free (binding);
}

LwNameTable *
lw_name_table_new (void)
{
  LwNameTable *self = g_new (LwNameTable, 1);

  self->bindings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_binding);
  return self;
}

void
lw_name_table_free (LwNameTable *self)
{
  g_hash_table_unref (self->bindings);
  g_free (self);
}

static char *
make_key (guint64 place, const char *name)
{
  return g_strdup_printf ("%" G_GINT64_MODIFIER "x %s", place, name);
}

static void
learn_name (LwJob *job, guint index, gpointer data)
{
  const Lookup *lookup = data;
  const char *name = g_ptr_array_index (lookup->names, index);
  g_autofree char *key = make_key (lookup->place, name);
  LwNameBinding *binding;

  if (g_hash_table_contains (lookup->table->bindings, key))
    return;

  binding = g_new0 (LwNameBinding, 1);
  lw_gdb_find_binding (job, lookup->context, name, binding);
  g_hash_table_insert (lookup->table->bindings, g_steal_pointer (&key), binding);
}

void
lw_name_table_learn (LwNameTable *self,
                     const LwScope *scope,
                     guint64 place,
                     const GPtrArray *expressions)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < expressions->len; i++)
    add_watch_names (names, g_ptr_array_index (expressions, i));
  lw_job_for_each (scope->job, names->len, learn_name,
                   &(Lookup){ self, &scope->context, place, names });
}

static const LwNameBinding *
get_binding (LwNameTable *self, guint64 place, const char *name)
{
  g_autofree char *key = make_key (place, name);

  return g_hash_table_lookup (self->bindings, key);
}

/* A name of another type goes before one of the same type. */
static void
compare (LwShadow *self, const char *name, const LwNameBinding *focus, const LwNameBinding *own)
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
  *self = (LwShadow){ g_strdup (name), g_steal_pointer (&type), g_steal_pointer (&focus_type),
                      own->n_locals > focus->n_locals };
}

void
lw_name_table_find_shadow (
    LwNameTable *self, guint64 focus_place, guint64 place, const char *expression, LwShadow *shadow)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  *shadow = (LwShadow){ 0 };
  add_watch_names (names, expression);
  for (guint i = 0; i < names->len; i++)
    {
      const char *name = g_ptr_array_index (names, i);

      compare (shadow, name, get_binding (self, focus_place, name),
               get_binding (self, place, name));
    }
}
