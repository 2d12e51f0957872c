#include "core/values/lw-resolver.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-memory.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/memory/lw-apertures.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-describe.h"

/* The debugger reads a slice whole, however little of its elements is then looked at. */
#define MAX_SLICE_SIZE 65536

/* cuda-gdb 13.0 obeys a cast's space and then leaves it out of the type, so that is carried
 * along. */
LwSpace
lw_resolve_space (const char *type, LwSpace cast_space)
{
  LwSpace space = type != NULL ? lw_type_get_target_space (type) : LW_SPACE_NONE;

  return lw_space_is_concrete (space) && !lw_space_is_concrete (cast_space) ? space : cast_space;
}

/* A struct's space can leak into a generic pointer in it, whose value is no offset. */
static gboolean
is_mislabelled (LwSpace space, const char *text)
{
  return (space == LW_SPACE_SHARED || space == LW_SPACE_LOCAL) &&
         lw_address_new (space, g_ascii_strtoull (text, NULL, 0)).offset > G_MAXUINT32;
}

void
lw_resolve_pointer (const LwScope *scope,
                    const char *type,
                    const char *text,
                    LwSpace cast_space,
                    LwTargetInfo *target)
{
  LwSpace space = lw_resolve_space (type, cast_space);
  guint64 number = g_ascii_strtoull (text, NULL, 0);

  /* A __constant__ variable has a global address, and host code can read it only there. */
  if (space == LW_SPACE_CONSTANT && !scope->context.focus.on_device)
    space = LW_SPACE_GLOBAL;
  if (is_mislabelled (space, text))
    space = LW_SPACE_GENERIC;
  target->address = lw_address_new (space, number);
  target->found =
      lw_space_is_concrete (space) || lw_memory_locate (scope, number, &target->address);
}

static gboolean
fail_to_read (const LwScope *scope, const LwTargetInfo *target, GError **error)
{
  g_autofree char *obstacle = lw_memory_find_obstacle (scope, target->address);

  if (obstacle != NULL)
    return lw_fail (error, LW_ERROR_MEMORY, "%s", obstacle);
  if (lw_space_is_concrete (target->address.space))
    return lw_fail (error, LW_ERROR_MEMORY, _ ("Cannot read %s memory at 0x%llx."),
                    lw_space_get_name (target->address.space),
                    (unsigned long long) target->address.offset);
  return lw_fail (error, LW_ERROR_MEMORY, _ ("Cannot read memory at 0x%llx."),
                  (unsigned long long) target->address.offset);
}

/* The debugger cannot name these in a cast. */
static gboolean
find_small_float (const char *name, LwSubstituteType *substitute)
{
  if (lw_number_type_from_reserved_name (name) == LW_NUMBER_NONE ||
      !lw_substitute_type_find (name, substitute))
    substitute->carrier = NULL;
  return substitute->carrier != NULL;
}

/* "half" may be CUDA's, or the program's own. */
static gboolean
needs_resolving (const char *pointer_type)
{
  g_autofree char *element = lw_type_dup_element (pointer_type);
  LwSubstituteType substitute;

  return !lw_type_is_pointer (pointer_type) || strstr (pointer_type, "::") != NULL ||
         (lw_substitute_type_find (element, &substitute) && substitute.length == 0);
}

/* The type of a pointer to the first element of an array of this @type. A pointer's stays. */
static char *
decay (const char *type)
{
  g_autofree char *bare = lw_type_unqualified (type);
  const char *open = strchr (bare, '[');
  const char *rest = open != NULL ? strchr (open, ']') : NULL;

  if (rest == NULL || strstr (bare, "(*") != NULL)
    return g_strdup (type);
  return g_strdup_printf (rest[1] == '[' ? "%.*s(*)%s" : "%.*s*%s", (int) (open - bare), bare,
                          rest + 1);
}

/* Device code records no scope for a typedef, so its name in a cast may mean another class's. */
static gboolean
is_taken_for_another (const LwScope *scope, const char *name, const char *resolved)
{
  g_autofree char *meant = lw_type_dup_element (resolved);
  g_autofree char *type = g_str_equal (name, meant) ? NULL : lw_describe_type (scope, name);
  g_autofree char *found = type != NULL ? lw_type_unqualified (type) : NULL;

  return found != NULL && !g_str_equal (found, meant);
}

/* For the pointer or the array @base, whose sum with a number is a @pointer_type: that type without
 * typedefs, or NULL if it will do for a cast as it is. */
static char *
resolve_for_cast (const LwScope *scope, const char *base, const char *pointer_type)
{
  g_autofree char *sum = g_strconcat (base, " + 0", NULL);
  g_autofree char *element = lw_type_dup_element (pointer_type);
  g_autofree char *resolved = needs_resolving (pointer_type) ? lw_describe_type (scope, sum) : NULL;

  if (resolved != NULL || !scope->context.focus.on_device ||
      lw_number_type_from_reserved_name (element) != LW_NUMBER_NONE)
    return g_steal_pointer (&resolved);

  resolved = lw_describe_type (scope, base);
  return resolved != NULL && is_taken_for_another (scope, element, resolved) ? decay (resolved)
                                                                             : NULL;
}

/* Makes @operand the element at @address of @base, which gives a @pointer_type, with the space
 * spelled out. */
static void
spell (const LwScope *scope,
       LwOperand *operand,
       const char *base,
       const char *pointer_type,
       LwAddress address)
{
  g_autofree char *resolved = resolve_for_cast (scope, base, pointer_type);
  const char *type = resolved != NULL ? resolved : pointer_type;
  g_autofree char *element = lw_type_dup_element (type);
  g_autofree char *number = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address.offset);
  g_autofree char *bare = lw_type_unqualified (type);
  const char *declarator = g_strchug (bare + strlen (element));
  g_autofree char *known = lw_recall (scope, lw_gdb_name_type, element);
  g_autofree char *name = NULL;
  g_autofree char *pointer = NULL;

  if (g_str_has_prefix (declarator, "**"))
    {
      /* A cast's space reaches only the innermost type, so a stored pointer is read as a number.
       * The sum keeps the debugger from reading it a second time, as the new type. */
      g_autofree char *stored = lw_gdb_spell_pointer (address.space, "unsigned long", "*", number);

      operand->space = scope->context.focus.on_device ? LW_SPACE_GENERIC : LW_SPACE_NONE;
      operand->access = LW_ACCESS_NATIVE;
      operand->is_computed = TRUE;
      operand->points_to_substitute =
          g_str_equal (declarator, "**") && find_small_float (element, &operand->substitute);
      lw_operand_set_text (operand, "*%s + 0", stored);
      pointer = lw_gdb_spell_pointer (
          operand->space, operand->points_to_substitute ? operand->substitute.carrier : known,
          declarator + 1, operand->text);
      lw_operand_set_text (operand, "%s", pointer);
      return;
    }

  if (operand->substitute.carrier == NULL && g_str_equal (declarator, "*"))
    find_small_float (element, &operand->substitute);

  name =
      g_strconcat (g_str_has_prefix (type, "const ") ? "const " : "",
                   operand->substitute.carrier != NULL ? operand->substitute.carrier : known, NULL);
  pointer = lw_gdb_spell_pointer (address.space, name, declarator, number);
  lw_operand_set_text (operand, "(*%s)", pointer);
  operand->access =
      g_str_equal (declarator, "*") && lw_number_type_from_reserved_name (element) == LW_NUMBER_NONE
          ? LW_ACCESS_FETCHED
          : LW_ACCESS_SPELLED;
}

gboolean
lw_scope_mixes_spaces (const LwScope *scope)
{
  return scope->context.focus.on_device && lw_inferior_get_debugger (scope->inferior)->mixes_spaces;
}

LwSpace
lw_resolve_array_space (const LwScope *scope, const LwOperand *operand, const LwRawValue *first)
{
  g_autoptr (LwRawValue) raw = NULL;
  LwSpace space;

  if (operand->access == LW_ACCESS_NATIVE && !lw_scope_mixes_spaces (scope) &&
      (!scope->context.focus.on_device || first == NULL || first->type == NULL ||
       strchr (first->type, '@') != NULL))
    return LW_SPACE_NONE;

  raw = lw_gdb_describe (scope->job, &scope->context, operand->text, NULL);
  if (raw == NULL || raw->text == NULL || *raw->text != '[')
    return LW_SPACE_NONE;
  if (operand->access != LW_ACCESS_NATIVE)
    return operand->home;

  space = lw_type_get_own_space (raw->type);
  return lw_space_is_gpu_memory (space) ? space : LW_SPACE_NONE;
}

/* In a cluster, the debugger cannot follow a generic pointer into the block's own shared memory. */
static gboolean
is_ranked (const LwScope *scope, const char *text, const LwTargetInfo *target)
{
  guint64 number = g_ascii_strtoull (text, NULL, 0);

  return target->address.space == LW_SPACE_SHARED && number > G_MAXUINT32 &&
         lw_apertures_get_share (scope, number, NULL) == LW_SHARE_OWN;
}

/* Turns @pointer into what @raw, its sum with @index, leads to, after making sure that @count of
 * those can be read. @target has the size of one. */
static gboolean
arrive (const LwScope *scope,
        LwOperand *pointer,
        const char *index,
        const LwRawValue *raw,
        guint count,
        LwTargetInfo *target,
        GError **error)
{
  g_autofree char *base = g_strdup (pointer->text);
  LwSpace named;
  LwSpace typed;

  if (pointer->space == LW_SPACE_NONE)
    pointer->space = lw_resolve_array_space (scope, pointer, raw);
  named = pointer->space;
  lw_operand_follow (pointer, index);
  if (raw == NULL || raw->type == NULL || !g_str_has_prefix (raw->text, "0x"))
    return lw_job_check (scope->job, error);

  lw_resolve_pointer (scope, raw->type, raw->text, named, target);
  if (!target->found || !lw_memory_is_readable (scope, target->address, target->size * count))
    return lw_job_check (scope->job, error) && fail_to_read (scope, target, error);
  if (!lw_space_is_concrete (target->address.space))
    return TRUE;

  /* With no space in the type, the debugger would read the host's mapping: zeros. */
  pointer->home = lw_space_is_concrete (named) ? named : target->address.space;
  typed = lw_type_get_target_space (raw->type);
  if (named != LW_SPACE_NONE || !lw_space_is_gpu_memory (typed) ||
      is_mislabelled (typed, raw->text) || is_ranked (scope, raw->text, target))
    spell (scope, pointer, base, raw->type, target->address);
  return TRUE;
}

/* What is not a pointer (a class with an operator, an array in registers) is left to the
 * debugger. */
static gboolean
follow (const LwScope *scope,
        LwOperand *pointer,
        const char *index,
        guint count,
        LwTargetInfo *target,
        GError **error)
{
  g_autofree char *sum = g_strdup_printf ("%s + (%s)", pointer->text, index != NULL ? index : "0");
  g_autoptr (LwRawValue) raw = lw_describe (scope, sum, &target->size, NULL);

  return arrive (scope, pointer, index, raw, count, target, error);
}

/* The members of a struct do not inherit a cast's space. But "@" reads at once, and the members
 * then come from what it has read. */
static gboolean
fetch (LwOperand *target)
{
  if (target->access == LW_ACCESS_FETCHED)
    lw_operand_set_text (target, "(%s@1)[0]", target->text);
  return TRUE;
}

gboolean
lw_resolve_dereference (const LwScope *scope, LwOperand *pointer, const char *index, GError **error)
{
  LwTargetInfo target = { 0 };

  return follow (scope, pointer, index, 1, &target, error) && fetch (pointer);
}

gboolean
lw_resolve_element (const LwScope *scope,
                    LwOperand *pointer,
                    const LwRawValue *start,
                    guint64 size,
                    const LwScalar *index,
                    GError **error)
{
  g_autofree char *subscript = index != NULL ? lw_scalar_spell (*index) : NULL;
  g_autofree char *address = g_strdup_printf (
      "0x%" G_GINT64_MODIFIER "x", g_ascii_strtoull (start->text, NULL, 16) +
                                       (index != NULL ? (guint64) index->integer * size : 0));
  LwTargetInfo target = { .size = size };

  return arrive (scope, pointer, subscript, &(LwRawValue){ .type = start->type, .text = address },
                 1, &target, error) &&
         fetch (pointer);
}

/* cuda-gdb cannot work out "&r" for a @reference that is kept in local memory, but it prints the
 * address before the value. */
void
lw_resolve_address_of_reference (const LwScope *scope, LwOperand *reference, const char *type)
{
  g_autofree char *text = lw_type_get_own_space (type) == LW_SPACE_LOCAL
                              ? lw_gdb_evaluate (scope->job, &scope->context, reference->text, NULL)
                              : NULL;
  g_autofree char *element = lw_type_dup_element (type);
  g_autofree char *bare = lw_type_unqualified (type);
  g_autofree char *number = NULL;

  lw_operand_set_text (reference, "(&%s)", reference->text);
  lw_operand_mark_computed (reference);
  if (text == NULL || !g_str_has_prefix (text, "@0x"))
    return;

  number = g_strndup (text + 1, strcspn (text + 1, ":"));
  g_free (reference->text);
  reference->text = lw_gdb_spell_pointer (LW_SPACE_GENERIC, element,
                                          g_strdelimit (bare + strlen (element), "&", '*'), number);
  reference->space = LW_SPACE_GENERIC;
}

/* The debugger follows a reference unchecked, and from host code into the host's memory. */
gboolean
lw_resolve_reference (const LwScope *scope, LwOperand *reference, const char *type, GError **error)
{
  lw_resolve_address_of_reference (scope, reference, type);
  return lw_resolve_dereference (scope, reference, NULL, error);
}

char *
lw_resolve_slice (const LwScope *scope, LwOperand *pointer, guint64 first, guint count)
{
  g_autofree char *index = g_strdup_printf ("%" G_GUINT64_FORMAT, first);
  /* The debugger finds no type for a member of "(&p[n])[i]". */
  g_autofree char *start = g_strdup_printf ("(%s + %s)", pointer->text, index);
  LwTargetInfo target = { 0 };
  char *slice;

  /* Stored pointers that had to be respelled are no longer in memory. */
  if (!follow (scope, pointer, index, count, &target, NULL) || !target.found ||
      pointer->is_computed || target.size * count > MAX_SLICE_SIZE)
    return NULL;

  slice = g_strdup_printf ("%s@%u", pointer->text, count);
  if (pointer->access == LW_ACCESS_NATIVE)
    lw_operand_set_text (pointer, "%s", start);
  else
    {
      lw_operand_set_text (pointer, "(%s)", slice);
      pointer->access = LW_ACCESS_FETCHED;
    }
  return slice;
}
