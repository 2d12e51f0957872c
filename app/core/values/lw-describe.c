#include "core/values/lw-describe.h"

#include <string.h>

#include "core/base/lw-number.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-type.h"

typedef struct
{
  char *name;
  guint64 target_size; /* 0 if it has not been asked for */
} SimpleType;

static void
simple_type_free (gpointer data)
{
  g_free (((SimpleType *) data)->name);
  g_free (data);
}

/* For a scope's simple_types. */
GHashTable *
lw_simple_types_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, simple_type_free);
}

/* A number, a bool or a pointer to one. The debugger gives "a ? b : c" the type of the branch that
 * it has taken. */
static gboolean
has_simple_type (const char *expression, const LwRawValue *raw)
{
  g_autofree char *element = NULL;
  g_autofree char *name = NULL;

  if (raw->type == NULL || strpbrk (raw->type, "&[(") != NULL || strchr (expression, '?') != NULL ||
      raw->is_container || *raw->text == '{' || *raw->text == '[')
    return FALSE;

  element = lw_type_dup_element (raw->type);
  name = lw_type_unqualified (element);
  return lw_number_type_from_c_name (name) != LW_NUMBER_NONE || g_str_equal (name, "bool");
}

static LwRawValue *
describe_anew (const LwScope *scope, const char *expression, guint64 *target_size, GError **error)
{
  LwRawValue *raw =
      lw_gdb_describe_pointer (scope->job, &scope->context, expression, target_size, error);

  if (raw != NULL && scope->simple_types != NULL && has_simple_type (expression, raw))
    {
      SimpleType type = { g_strdup (raw->type), target_size != NULL ? *target_size : 0 };

      g_hash_table_insert (scope->simple_types, g_strdup (expression),
                           g_memdup2 (&type, sizeof type));
    }
  return raw;
}

/* @target_size, which may be NULL, is that of what a pointer points at. */
LwRawValue *
lw_describe (const LwScope *scope, const char *expression, guint64 *target_size, GError **error)
{
  const SimpleType *type =
      scope->simple_types != NULL ? g_hash_table_lookup (scope->simple_types, expression) : NULL;
  g_autoptr (LwRawValue) raw = NULL;

  if (type == NULL || (target_size != NULL && type->target_size == 0))
    return describe_anew (scope, expression, target_size, error);

  if (target_size != NULL)
    *target_size = type->target_size;
  raw = g_new0 (LwRawValue, 1);
  raw->type = g_strdup (type->name);
  raw->text = lw_gdb_evaluate (scope->job, &scope->context, expression, error);
  return raw->text != NULL ? g_steal_pointer (&raw) : NULL;
}

/* With typedefs resolved; NULL if there is no such expression. */
char *
lw_describe_type (const LwScope *scope, const char *expression)
{
  g_autofree char *key = g_strconcat ("type of\n", expression, NULL);
  const SimpleType *known =
      scope->simple_types != NULL ? g_hash_table_lookup (scope->simple_types, key) : NULL;
  char *type;

  if (known != NULL)
    return g_strdup (known->name);

  type = lw_gdb_resolve_type (scope->job, &scope->context, expression);
  if (type != NULL && scope->simple_types != NULL && strchr (expression, '?') == NULL &&
      !g_hash_table_contains (scope->simple_types, key))
    g_hash_table_insert (scope->simple_types, g_steal_pointer (&key),
                         g_memdup2 (&(SimpleType){ g_strdup (type) }, sizeof (SimpleType)));
  return type;
}
