/* What a value is made of. Its type's name does not tell: a program may have a “half” or a
 * “size_t” of its own, and another in each scope. */

#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-classes.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-known-type.h"
#include "core/values/lw-value-private.h"

#define MAX_DEPTH 4
#define MAX_MEMBERS 16

static const LwLayout unknown = { LW_NUMBER_NONE, 1 };

static gboolean
is_wide_character (const char *name)
{
  return lw_text_matches (name, "^(wchar|char(8|16|32))_t$");
}

LwNumberType
lw_find_base_type (const char *name)
{
  g_autofree char *c_name = g_strconcat (name, "_t", NULL);

  if (g_str_equal (name, "float32") || g_str_equal (name, "float64"))
    return g_str_equal (name, "float32") ? LW_NUMBER_F32 : LW_NUMBER_F64;
  if (lw_text_matches (name, "^u?int(8|16|32|64)$"))
    return lw_number_type_from_c_name (c_name);
  return is_wide_character (name) || lw_text_matches (name, "^u?int(8|16|32|64)_t$")
             ? lw_number_type_from_c_name (name)
             : lw_number_type_from_reserved_name (name);
}

gboolean
lw_value_has_characters (const LwValue *self, const char *name)
{
  g_autofree char *declared = lw_type_dup_element (self->raw_type);
  LwNumberType unit = lw_find_base_type (name);

  return g_str_equal (name, "char") || is_wide_character (name) ||
         (is_wide_character (declared) && unit != LW_NUMBER_NONE &&
          !lw_number_type_is_float (unit));
}

/* The elements of an array have one type, and so have the targets of one cast. */
static char *
make_key (const LwValue *self)
{
  GString *key = g_string_new (self->raw_type);

  g_string_append_c (key, '\n');
  for (const char *p = self->operand.text; p != NULL && *p != '\0';)
    if (g_ascii_isdigit (*p) && p > self->operand.text && strchr ("[() ", p[-1]) != NULL)
      p += strspn (p, "0123456789abcdefx");
    else
      g_string_append_c (key, *p++);
  return g_string_free (key, FALSE);
}

char *
lw_value_dup_real_type (const LwScope *scope, const LwValue *self)
{
  g_autofree char *name = lw_type_dup_element (self->raw_type);
  g_autofree char *bare = lw_type_unqualified (self->raw_type);
  g_autofree char *key = NULL;
  g_autofree char *type = NULL;
  const char *declarator = "";

  if (*name == '\0' || g_str_equal (name, "bool") ||
      lw_number_type_from_reserved_name (name) != LW_NUMBER_NONE)
    return g_steal_pointer (&bare);

  if (self->operand.known != NULL && !self->operand.is_computed)
    return lw_type_unqualified (self->operand.known->info.name);

  key = make_key (self);
  if (g_hash_table_contains (scope->typedefs, key))
    return g_strdup (g_hash_table_lookup (scope->typedefs, key));

  if (self->operand.text != NULL)
    type = lw_gdb_resolve_type (scope->job, &scope->context, self->operand.text);
  else if ((type = lw_gdb_resolve_type (scope->job, &scope->context, name)) != NULL)
    declarator = bare + strlen (name);
  if (type == NULL)
    return g_strdup ("");

  g_free (bare);
  bare = g_strconcat (type, declarator, NULL);
  g_hash_table_insert (scope->typedefs, g_steal_pointer (&key), lw_type_unqualified (bare));
  return lw_type_unqualified (bare);
}

static guint64
measure (const LwScope *scope, const char *object)
{
  g_autofree char *question = g_strdup_printf ("sizeof (%s)", object);
  g_autofree char *answer = lw_gdb_evaluate (scope->job, &scope->context, question, NULL);

  return answer != NULL ? g_ascii_strtoull (answer, NULL, 10) : 0;
}

static LwLayout find_layout (const LwScope *scope, const char *expression, guint depth);

/* The members must be alike, fill the struct and not overlap. */
static LwLayout
find_struct_layout (const LwScope *scope, const char *object, guint depth)
{
  g_auto (GStrv) members = lw_gdb_list_plain_members (scope->job, &scope->context, object);
  LwNumberType common = LW_NUMBER_NONE;
  guint64 size = 0;

  if (members == NULL || g_strv_length (members) > MAX_MEMBERS)
    return unknown;

  for (guint i = 0; members[i] != NULL; i++)
    {
      g_autofree char *member = g_strdup_printf ("%s.%s", object, members[i]);
      LwNumberType number = find_layout (scope, member, depth + 1).element;

      if (number == LW_NUMBER_NONE || (i > 0 && number != common))
        return unknown;
      common = number;
      size += measure (scope, member);
    }

  if (size == 0 || size > G_MAXUINT || size != measure (scope, object))
    return unknown;
  return (LwLayout){ common, (guint) size / lw_number_type_get_size (common) };
}

/* That of an array is its innermost element's. */
static LwLayout
find_layout (const LwScope *scope, const char *expression, guint depth)
{
  g_autofree char *real = lw_gdb_resolve_type (scope->job, &scope->context, expression);
  g_autofree char *type = lw_type_unqualified (real != NULL ? real : "");
  g_autofree char *name = lw_type_dup_element (type);
  g_autoptr (GString) object = g_string_new (expression);
  const char *declarator = type + strlen (name);
  LwNumberType number = g_str_equal (name, "bool") ? LW_NUMBER_U8 : lw_find_base_type (name);

  /* A struct of pointers, such as a std::vector, is not the data that it stands for. */
  if (*name == '\0' || (depth > 0 && strpbrk (declarator, "*&") != NULL))
    return unknown;
  if (strchr (declarator, '*') != NULL)
    return (LwLayout){ LW_NUMBER_U64, 1 };

  for (const char *p = declarator; (p = strchr (p, '[')) != NULL; p++)
    g_string_append (object, "[0]");

  /* Only the name tells that the bits in a __half are a float, or that those in an fp4 or in a
   * pair of fp8 are no integer. */
  if (number != LW_NUMBER_NONE && measure (scope, object->str) == lw_number_type_get_size (number))
    return (LwLayout){ number, 1 };
  if (lw_find_viewed_number (scope, object->str, &number))
    return (LwLayout){ number, 1 };
  if (depth == MAX_DEPTH || g_str_has_prefix (name, "__nv_fp"))
    return unknown;
  return find_struct_layout (scope, object->str, depth);
}

LwLayout
lw_value_find_layout (const LwScope *scope, const LwValue *self)
{
  const LwSubstituteType *substitute = &self->operand.substitute;
  g_autofree char *object = NULL;

  if (self->operand.text == NULL)
    return unknown;
  if (substitute->carrier != NULL)
    return substitute->length > 0
               ? (LwLayout){ lw_number_type_from_c_name (substitute->carrier), substitute->length }
               : (LwLayout){ substitute->number, 1 };

  object =
      g_strdup_printf (self->kind == LW_VALUE_POINTER ? "(*(%s))" : "(%s)", self->operand.text);
  return find_layout (scope, object, 0);
}
