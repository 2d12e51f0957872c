/* The dynamic type of an object in host code, as its virtual table tells it. Device code has no
 * symbols for those tables.
 *
 * The debugger's own “print object” is not used: it changes the values of pointers and the meaning
 * of members, believes any table that garbage points to, and mixes up classes of one name. */

#include <string.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-classes.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-value-private.h"

#define TAG "struct "
#define MAX_BASE_DEPTH 32
#define MAX_BASES 64

/* The complete object that another is a base of. */
typedef struct
{
  char *name;    /* of its class, as a user would write it */
  char *pointer; /* to it, for the debugger */
  guint64 offset;
} Whole;

static void
whole_clear (Whole *self)
{
  g_free (self->name);
  g_free (self->pointer);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Whole, whole_clear)

G_GNUC_PRINTF (3, 4)
static gboolean
compute (const LwScope *scope, guint64 *result, const char *format, ...)
{
  g_autofree char *expression = NULL;
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  expression = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  text = lw_gdb_evaluate (scope->job, &scope->context, expression, NULL);
  return text != NULL && g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, result, NULL);
}

static gboolean
is_known (const LwScope *scope, const char *class)
{
  g_autofree char *type = lw_gdb_resolve_type (scope->job, &scope->context, class);

  return type != NULL;
}

/* Up to 13.0, cuda-gdb knows a class only by its last name, which alone means the constructor. */
static char *
spell_anonymous_class (const LwScope *scope, const char *name)
{
  g_autofree char *quoted = g_strdup_printf ("'%s'", name);

  if (!lw_gdb_is_only_type (scope->job, name))
    return NULL;
  if (is_known (scope, quoted))
    return g_steal_pointer (&quoted);
  return g_strconcat (
      TAG, g_strrstr (name, LW_ANONYMOUS_NAMESPACE) + strlen (LW_ANONYMOUS_NAMESPACE), NULL);
}

/* Inside a namespace, the name can lead to a class of that namespace. */
static gboolean
leads_to (const LwScope *scope, const char *class, const char *name)
{
  g_autofree char *pointer = g_strdup_printf ("(%s *) 0", class);
  g_autoptr (LwRawValue) raw = lw_gdb_describe (scope->job, &scope->context, pointer, NULL);

  return raw != NULL && raw->type != NULL && strncmp (raw->type, name, strcspn (name, "<")) == 0;
}

/* How the debugger knows the class that the linker calls @name. NULL if it may find another of the
 * same name. */
static char *
spell_class (const LwScope *scope, const char *name)
{
  const char *function = scope->view->frame->function;
  const char *last = g_strrstr (name, "::");
  g_autoptr (GRegex) suffix = NULL;
  g_autofree char *plain = NULL;
  g_autofree char *class = NULL;

  if (strstr (name, LW_ANONYMOUS_NAMESPACE) != NULL)
    return spell_anonymous_class (scope, name);

  /* A local class is known only inside its function. */
  if (function != NULL && last != NULL && g_str_has_prefix (name, function) &&
      (name + strlen (function) == last || name[strlen (function)] == '('))
    return g_strdup (last + strlen ("::"));

  /* GCC records “Row<2ul>” as “Row<2>”. */
  suffix = g_regex_new ("\\b[0-9]+\\K[ul]+\\b", 0, 0, NULL);
  plain = g_regex_replace_literal (suffix, name, -1, 0, "", 0, NULL);
  class = lw_gdb_name_type (scope->job, &scope->context, is_known (scope, name) ? name : plain);
  return leads_to (scope, class, name) ? g_steal_pointer (&class) : NULL;
}

static gboolean
has_base (const LwScope *scope, const LwRawValue *object, const char *base, guint depth)
{
  g_autoptr (GPtrArray) parts =
      object != NULL && object->handle != NULL && depth < MAX_BASE_DEPTH
          ? lw_gdb_list_children (scope->job, &scope->context, object->handle, 0, MAX_BASES, NULL,
                                  NULL)
          : NULL;

  for (guint i = 0; parts != NULL && i < parts->len; i++)
    {
      const LwRawValue *part = g_ptr_array_index (parts, i);

      if (g_strcmp0 (part->name, part->type) == 0 &&
          (g_str_equal (part->name, base) || has_base (scope, part, base, depth + 1)))
        return TRUE;
    }
  return FALSE;
}

/* Whether @whole has a base of the type of @object, and has it at @address. */
static gboolean
holds (const LwScope *scope, const Whole *whole, const char *object, guint64 address)
{
  g_autofree char *real = lw_gdb_resolve_type (scope->job, &scope->context, object);
  g_autofree char *base = lw_type_dup_element (real != NULL ? real : "");
  g_autofree char *target = g_strconcat ("*", whole->pointer, NULL);
  g_autoptr (LwRawValue) raw = lw_gdb_describe (scope->job, &scope->context, target, NULL);
  guint64 found;

  /* The cast fails for a base that is there twice. */
  return has_base (scope, raw, base, 0) &&
         (!compute (scope, &found, "(unsigned long) (typeof (&%s)) %s", object, whole->pointer) ||
          found == address);
}

/* FALSE if @object is complete itself, or nothing sure can be said. */
static gboolean
find_whole (const LwScope *scope, const char *object, Whole *whole)
{
  g_autofree char *table = g_strdup_printf ("*(unsigned long **) (unsigned long) &%s", object);
  g_autofree char *name = lw_gdb_find_table_owner (scope->job, &scope->context, table);
  g_autofree char *class = name != NULL ? spell_class (scope, name) : NULL;
  g_autoptr (GString) written = g_string_new (class);
  guint64 address;

  /* In the Itanium C++ ABI, the way back to the complete object lies before the functions. */
  if (class == NULL || !compute (scope, &address, "(unsigned long) &%s", object) ||
      !compute (scope, &whole->offset, "-(%s)[-2]", table))
    return FALSE;

  g_string_replace (written, LW_ANONYMOUS_NAMESPACE, "", 0);
  g_string_replace (written, TAG, "", 1);
  whole->name = g_strdup (g_strstrip (g_strdelimit (written->str, "'", ' ')));
  whole->pointer =
      g_strdup_printf ("((%s *) 0x%" G_GINT64_MODIFIER "x)", class, address - whole->offset);
  return holds (scope, whole, object, address);
}

/* C++ has no plain cast from a virtual base, or from one that is there twice. */
static char *
cast_source (const char *source, const char *type, guint64 offset)
{
  g_autofree char *object = *source == '*' && strchr (source, '?') == NULL
                                ? g_strdup (source)
                                : lw_expression_wrap (source);

  return offset == 0 ? g_strdup_printf ("*(%s *) &%s", type, object)
                     : g_strdup_printf ("*(%s *) ((char *) &%s - %" G_GUINT64_FORMAT ")", type,
                                        object, offset);
}

static gboolean
can_tell (const LwScope *scope, const LwValue *self)
{
  return !scope->context.focus.on_device && self->operand.text != NULL;
}

gboolean
lw_value_may_be_base (const LwScope *scope, const LwValue *self)
{
  const char *source = self->source != NULL ? self->source : "";
  g_autofree char *prefix = NULL;
  g_autoptr (LwValue) owner = NULL;

  if (self->kind != LW_VALUE_STRUCT || self->is_part || !can_tell (scope, self))
    return FALSE;
  if (lw_type_is_reference (self->type) || *source == '*' ||
      lw_text_matches (source, "^\\(\\*[^()]*\\)$"))
    return TRUE;
  if (self->is_element || !g_str_has_suffix (source, "[0]"))
    return FALSE;

  prefix = g_strndup (source, strlen (source) - strlen ("[0]"));
  owner = lw_evaluate_bare (scope, prefix, 0);
  return owner->kind == LW_VALUE_POINTER;
}

void
lw_value_take_dynamic_type (const LwScope *scope, LwValue *self)
{
  g_autofree char *object = NULL;
  g_autofree char *type = NULL;
  g_autofree char *shown = NULL;
  g_auto (Whole) whole = { 0 };
  g_auto (LwOperand) operand = { 0 };
  g_autoptr (LwValue) value = NULL;

  if (self->kind != LW_VALUE_STRUCT || !can_tell (scope, self))
    return;

  object = g_strdup_printf ("(%s)", self->operand.text);
  if (!find_whole (scope, object, &whole))
    return;

  operand.text = g_strdup (whole.pointer);
  if (!lw_resolve_dereference (scope, &operand, NULL, NULL))
    return;
  value = lw_value_new_for_operand (scope, &operand, self->format);
  if (value->kind != LW_VALUE_STRUCT)
    return;

  type = g_strconcat (lw_type_is_const (self->type) ? "const " : "", whole.name, NULL);
  self->owner_source = self->source != NULL ? cast_source (self->source, type, whole.offset) : NULL;
  lw_operand_clear (&self->operand);
  self->operand = operand;
  operand.text = NULL;
  self->has_children = value->has_children;
  lw_text_set (&self->handle, value->handle);
  lw_text_set (&self->raw_type, value->raw_type);
  shown = g_strconcat (type, lw_type_is_reference (self->type) ? " &" : "", NULL);
  lw_text_set (&self->type, shown);
}

void
lw_value_name_dynamic_type (const LwScope *scope, LwValue *self)
{
  g_autofree char *element = NULL;
  g_autofree char *object = NULL;
  g_autofree char *type = NULL;
  g_auto (Whole) whole = { 0 };

  if (self->kind != LW_VALUE_POINTER || !self->has_children || self->bits == 0 ||
      !can_tell (scope, self))
    return;

  element = lw_type_dup_element (self->raw_type);
  object = g_strdup_printf ("(*(%s))", self->operand.text);
  if (lw_find_base_type (element) == LW_NUMBER_NONE && find_whole (scope, object, &whole))
    {
      type = g_strdup_printf ("%s {%s}", self->type, whole.name);
      lw_text_set (&self->type, type);
    }
}
