#include "core/values/lw-resolver.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-memory.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/memory/lw-memory.h"

static gboolean
is_concrete (LwSpace space)
{
  return lw_space_is_gpu_memory (space) && space != LW_SPACE_GENERIC;
}

static gboolean
is_address (const char *text)
{
  return g_str_has_prefix (text, "0x");
}

/* cuda-gdb 13.0 obeys a cast's space and then leaves it out of the type, so that is carried along.
 */
static LwSpace
choose_space (const char *type, LwSpace cast_space)
{
  LwSpace space = type != NULL ? lw_type_get_target_space (type) : LW_SPACE_NONE;

  return is_concrete (space) ? space : cast_space;
}

/* Where a pointer leads, given the debugger's type and text for it. Leaves the size alone. */
void
lw_resolve_pointer (const LwScope *scope,
                    const char *type,
                    const char *text,
                    LwSpace cast_space,
                    LwTargetInfo *target)
{
  LwSpace space = choose_space (type, cast_space);
  guint64 number = g_ascii_strtoull (text, NULL, 0);

  target->address = lw_address_new (space, number);
  target->found = is_concrete (space) || lw_memory_locate (scope, number, &target->address);
}

static gboolean
fail_to_read (const LwTargetInfo *target, GError **error)
{
  if (is_concrete (target->address.space))
    return lw_fail (error, LW_ERROR_MEMORY, _ ("Cannot read %s memory at 0x%llx."),
                    lw_space_get_name (target->address.space),
                    (unsigned long long) target->address.offset);
  return lw_fail (error, LW_ERROR_MEMORY, _ ("Cannot read memory at 0x%llx."),
                  (unsigned long long) target->address.offset);
}

/* Spells out a read from GPU memory that the debugger would otherwise make in the host's. */
static void
redirect (const LwScope *scope, LwOperand *operand, const char *pointer_type, LwAddress address)
{
  g_autofree char *type = lw_type_without_spaces (pointer_type);
  g_autofree char *element = lw_type_dup_element (type);
  g_autofree char *number = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address.offset);
  g_autofree char *bare = lw_type_unqualified (type);
  g_autofree char *declarator = g_strstrip (g_strdup (bare + strlen (element)));
  g_autofree char *pointer = NULL;

  if (g_str_has_prefix (declarator, "**"))
    {
      /* A cast's space reaches only the innermost type, so a stored pointer is read as a number. */
      g_autofree char *stored = lw_gdb_spell_pointer (address.space, "unsigned long", "*", number);

      operand->space = scope->context.focus.on_device ? LW_SPACE_GENERIC : LW_SPACE_NONE;
      lw_operand_set_text (operand, "*%s", stored);
      pointer = lw_gdb_spell_pointer (operand->space, element, declarator + 1, operand->text);
      lw_operand_set_text (operand, "%s", pointer);
      return;
    }

  if (operand->stand_in.carrier == NULL && g_str_equal (declarator, "*") &&
      lw_stand_in_find (element, &operand->stand_in) && operand->stand_in.length > 0)
    operand->stand_in.carrier = NULL;

  pointer = lw_gdb_spell_pointer (
      address.space, operand->stand_in.carrier != NULL ? operand->stand_in.carrier : element,
      declarator, number);
  lw_operand_set_text (operand, "(*%s)", pointer);
}

static gboolean
needs_redirect (const LwScope *scope,
                const LwOperand *pointer,
                const char *type,
                const LwTargetInfo *target)
{
  g_autofree char *bare = lw_type_unqualified (type);

  if (!is_concrete (target->address.space))
    return FALSE;
  if (pointer->space != LW_SPACE_NONE && g_str_has_suffix (bare, "**"))
    return TRUE;
  return !scope->context.focus.on_device && !is_concrete (choose_space (type, pointer->space));
}

/* Turns @pointer into its target, after making sure that all of that can be read. What is no
 * pointer (a class with an operator, an array in registers) is left to the debugger. */
gboolean
lw_resolve_dereference (const LwScope *scope,
                        LwOperand *pointer,
                        const char *index,
                        LwTargetInfo *target,
                        GError **error)
{
  g_autofree char *sum = g_strdup_printf ("%s + (%s)", pointer->text, index != NULL ? index : "0");
  g_autoptr (LwRawValue) raw = NULL;
  g_autofree char *resolved = NULL;
  const char *type;

  *target = (LwTargetInfo){ 0 };
  raw = lw_gdb_describe_pointer (scope->job, &scope->context, sum, &target->size, NULL);
  if (index != NULL)
    lw_operand_set_text (pointer, "%s[%s]", pointer->text, index);
  else
    lw_operand_set_text (pointer, "(*%s)", pointer->text);
  if (raw == NULL || raw->type == NULL || !is_address (raw->text))
    return lw_job_check (scope->job, error);

  lw_resolve_pointer (scope, raw->type, raw->text, pointer->space, target);
  if (!target->found || !lw_memory_is_readable (scope, target->address, target->size))
    return lw_job_check (scope->job, error) && fail_to_read (target, error);

  if (needs_redirect (scope, pointer, raw->type, target))
    {
      if (!lw_type_is_pointer (raw->type))
        resolved = lw_gdb_resolve_type (scope->job, &scope->context, raw->type);
      type = resolved != NULL ? resolved : raw->type;
      pointer->space = target->address.space;
      redirect (scope, pointer, type, target->address);
    }
  return TRUE;
}

static gboolean
ask_dereference (
    gpointer data, LwOperand *pointer, const char *index, gboolean conditional, GError **error)
{
  const LwScope *scope = data;
  g_autoptr (GError) local_error = NULL;
  LwTargetInfo target;

  if (lw_resolve_dereference (scope, pointer, index, &target, &local_error))
    return TRUE;

  /* "i < n && a[i]" may never get here. Moved to the null page, the read fails only if it is made.
   * A read in a named space needs no help to fail. */
  if (conditional && g_error_matches (local_error, LW_ERROR, LW_ERROR_MEMORY))
    {
      if (!is_concrete (target.address.space))
        lw_operand_set_text (pointer, "(&%s)[-%" G_GUINT64_FORMAT "L]", pointer->text,
                             target.address.offset / MAX (target.size, 1));
      return TRUE;
    }

  g_propagate_error (error, g_steal_pointer (&local_error));
  return FALSE;
}

/* The debugger follows a reference by itself, unchecked and in the host's memory. */
static gboolean
ask_variable (gpointer data, LwOperand *name, GError **error)
{
  const LwScope *scope = data;
  g_autoptr (LwRawValue) raw = NULL;

  if (scope->context.focus.on_device || scope->view->devices->len == 0)
    return TRUE;

  raw = lw_gdb_describe (scope->job, &scope->context, name->text, NULL);
  if (raw == NULL || raw->type == NULL || !lw_type_is_reference (raw->type))
    return TRUE;

  lw_operand_set_text (name, "(&%s)", name->text);
  return ask_dereference (data, name, NULL, FALSE, error);
}

static gboolean
ask_is_type (gpointer data, const char *name)
{
  const LwScope *scope = data;
  g_autofree char *probe = g_strdup_printf ("sizeof (%s *)", name);
  g_autofree char *size = lw_gdb_evaluate (scope->job, &scope->context, probe, NULL);

  return size != NULL;
}

/* Users cast a generic pointer to the space that it leads into, which the debugger cannot do. */
static gboolean
convert_generic (
    const LwScope *scope, LwSpace wanted, const char *text, LwOperand *operand, GError **error)
{
  guint64 number = g_ascii_strtoull (text, NULL, 0);
  gboolean is_window = wanted == LW_SPACE_SHARED || wanted == LW_SPACE_LOCAL;
  LwAddress address;

  if (!is_window || lw_address_new (wanted, number).offset <= G_MAXUINT32)
    return TRUE;
  if (!lw_memory_locate (scope, number, &address) || address.space != wanted)
    return lw_fail (error, LW_ERROR_MEMORY, _ ("The address 0x%llx does not lead into %s memory."),
                    (unsigned long long) number, lw_space_get_name (wanted));

  lw_operand_set_text (operand, "0x%" G_GINT64_MODIFIER "x", address.offset);
  return TRUE;
}

static gboolean
ask_cast (gpointer data, const LwCast *cast, LwOperand *operand, GError **error)
{
  const LwScope *scope = data;
  gboolean on_device = scope->context.focus.on_device;
  g_autoptr (LwRawValue) raw = NULL;
  g_autofree char *pointer = NULL;
  LwSpace space = cast->space;

  if (space != LW_SPACE_NONE && !on_device &&
      (space != LW_SPACE_GLOBAL || scope->view->devices->len == 0))
    return lw_fail (error, LW_ERROR_CONTEXT,
                    _ ("Reading %s memory needs the focus on a GPU thread."),
                    lw_space_get_name (space));

  if (scope->view->devices->len > 0)
    {
      gboolean is_array;
      LwSpace origin;

      raw = lw_gdb_describe (scope->job, &scope->context, operand->text, error);
      if (raw == NULL)
        return FALSE;

      is_array = *raw->text == '[';
      origin = is_array || is_address (raw->text) ? choose_space (raw->type, operand->space)
                                                  : LW_SPACE_NONE;
      if (space == LW_SPACE_NONE)
        space = is_concrete (origin) ? origin : on_device ? LW_SPACE_GENERIC : LW_SPACE_NONE;
      else if (is_concrete (origin) && origin != space &&
               !(origin == LW_SPACE_CONSTANT && space == LW_SPACE_GLOBAL))
        return lw_fail (error, LW_ERROR_MEMORY, _ ("That is in %s memory, not in %s memory."),
                        lw_space_get_name (origin), lw_space_get_name (space));
      else if (!is_array && !convert_generic (scope, space, raw->text, operand, error))
        return FALSE;
    }

  pointer = lw_gdb_spell_pointer (space, cast->type, cast->declarator, operand->text);
  lw_operand_set_text (operand, "%s", pointer);
  operand->space = space;
  return TRUE;
}

/* Clear @result whatever the outcome. */
gboolean
lw_resolve (const LwScope *scope,
            const char *text,
            gboolean allow_side_effects,
            LwOperand *result,
            GError **error)
{
  static const LwOracle oracle = { ask_is_type, ask_variable, ask_cast, ask_dereference };
  /* A macro can hide an assignment. nvcc records no macros for device code. */
  g_autofree char *expanded = scope->context.focus.on_device
                                  ? g_strdup (text)
                                  : lw_gdb_expand_macros (scope->job, &scope->context, text);

  return lw_expression_translate (expanded, allow_side_effects, &oracle, (gpointer) scope, result,
                                  error);
}
