/* Arithmetic on pointers. To the debugger the address of a shared or local variable is an offset,
 * while a pointer to that variable holds a generic address. C++ knows only the second. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/memory/lw-apertures.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-resolver.h"

gboolean
lw_pointer_check (const LwTerm *self, const LwEvaluator *evaluator, GError **error)
{
  if (self->pointer != NULL || evaluator->is_dry)
    return TRUE;
  if (self->type.kind == LW_TYPE_KIND_ARRAY)
    return lw_fail (error, LW_ERROR_NO_ADDRESS,
                    _ ("The value is not in memory, so it has no address."));
  return lw_fail (error, LW_ERROR_NO_VALUE, _ ("The variable has no value at this point."));
}

static LwSpace
get_named_space (const LwTerm *self)
{
  return self->type.kind == LW_TYPE_KIND_ARRAY && self->operand.space == LW_SPACE_NONE
             ? lw_operand_get_hidden_home (&self->operand)
             : self->operand.space;
}

static gboolean
is_never_null (const LwTerm *self)
{
  return self->operand.is_never_null || self->type.kind == LW_TYPE_KIND_ARRAY;
}

LwAddress
lw_pointer_get_address (const LwTerm *self, const LwScope *scope)
{
  guint64 number = g_ascii_strtoull (self->pointer->text, NULL, 16);
  LwSpace space = lw_resolve_space (self->pointer->type, get_named_space (self));
  LwAddress address;

  if (space == LW_SPACE_NONE && self->type.kind == LW_TYPE_KIND_ARRAY)
    space = lw_type_get_own_space (self->type.name);
  address = lw_address_new (space, number);
  if (scope->context.focus.on_device && lw_space_is_concrete (space) && space != LW_SPACE_GLOBAL &&
      address.offset <= G_MAXUINT32 && (address.offset != 0 || is_never_null (self)))
    return address;
  return (LwAddress){ LW_SPACE_GENERIC, number };
}

static gboolean
make_generic (const LwScope *scope, LwAddress *address, GError **error)
{
  return address->space == LW_SPACE_GENERIC || lw_apertures_make_generic (scope, address) ||
         lw_fail (error, LW_ERROR_FAILED,
                  _ ("The debugger knows only the offset of that object in %s memory, not the "
                     "address that a pointer to it would hold."),
                  lw_space_get_name (address->space));
}

gboolean
lw_pointer_to_number (const LwTerm *self,
                      const LwEvaluator *evaluator,
                      LwScalar *number,
                      GError **error)
{
  LwAddress address = { LW_SPACE_GENERIC, 1 };

  if (!lw_pointer_check (self, evaluator, error))
    return FALSE;
  if (!evaluator->is_dry)
    address = lw_pointer_get_address (self, evaluator->scope);
  if (!make_generic (evaluator->scope, &address, error))
    return FALSE;

  *number = lw_scalar_new_integer (LW_SCALAR_UNSIGNED_LONG, address.offset);
  return TRUE;
}

/* Where the apertures are not known, a generic address can still be traced to its space. */
static gboolean
trace (const LwScope *scope, LwAddress *generic, LwSpace other, GError **error)
{
  guint64 number = generic->offset;

  if (number == 0 || lw_memory_locate (scope, number, generic))
    return TRUE;

  /* A pointer may stand one past the end. */
  if (lw_memory_locate (scope, number - 1, generic))
    {
      generic->offset++;
      return TRUE;
    }
  return lw_fail (error, LW_ERROR_MEMORY,
                  _ ("Cannot compare 0x%llx, which leads nowhere, with an address in %s memory."),
                  (unsigned long long) number, lw_space_get_name (other));
}

/* Brings two addresses into one space, if that can be done. */
static gboolean
reconcile (const LwScope *scope, LwAddress *addresses, GError **error)
{
  LwAddress generic[] = { addresses[0], addresses[1] };

  if (addresses[0].space == addresses[1].space)
    return TRUE;
  if (make_generic (scope, &generic[0], NULL) && make_generic (scope, &generic[1], NULL))
    {
      memcpy (addresses, generic, sizeof generic);
      return TRUE;
    }

  for (guint i = 0; i < 2; i++)
    if (addresses[i].space == LW_SPACE_GENERIC)
      return trace (scope, &addresses[i], addresses[1 - i].space, error);
  return TRUE;
}

/* A small number beside an offset is one too, since that is how Lanewise shows offsets. */
static LwAddress
get_address_beside (const LwTerm *self, const LwTerm *other, const LwScope *scope)
{
  guint64 number = (guint64) self->number.integer;

  if (self->pointer != NULL)
    return lw_pointer_get_address (self, scope);
  return (LwAddress){ number > 0 && number <= G_MAXUINT32
                          ? lw_pointer_get_address (other, scope).space
                          : LW_SPACE_GENERIC,
                      number };
}

/* Compares, or subtracts. One side may be an integer. */
static gboolean
relate (const LwScope *scope,
        const LwTerm *left,
        const char *symbol,
        const LwTerm *right,
        LwScalar *result,
        GError **error)
{
  LwAddress addresses[] = { get_address_beside (left, right, scope),
                            get_address_beside (right, left, scope) };

  if (*symbol == '-' && (left->target_size != right->target_size || left->target_size == 0))
    return lw_fail (
        error, LW_ERROR_FAILED,
        _ ("Pointers can be subtracted only if their element types have the same size."));
  if (!reconcile (scope, addresses, error))
    return FALSE;

  if (addresses[0].space != addresses[1].space)
    {
      *result = lw_scalar_new_integer (LW_SCALAR_BOOL, *symbol == '!');
      return strchr ("=!", *symbol) != NULL ||
             lw_fail (error, LW_ERROR_FAILED,
                      _ ("One address is in %s memory, and the other in %s memory."),
                      lw_space_get_name (addresses[0].space),
                      lw_space_get_name (addresses[1].space));
    }

  *result = lw_scalar_new_integer (LW_SCALAR_UNSIGNED_LONG, addresses[0].offset);
  lw_scalar_apply_binary (
      result, symbol, lw_scalar_new_integer (LW_SCALAR_UNSIGNED_LONG, addresses[1].offset), NULL);
  if (*symbol == '-')
    *result = lw_scalar_new_integer (LW_SCALAR_LONG,
                                     (gint64) result->integer / (gint64) left->target_size);
  return TRUE;
}

/* The debugger adds, and keeps the pointer's type. */
static void
offset (const LwEvaluator *evaluator,
        const LwTerm *pointer,
        char symbol,
        const LwTerm *count,
        LwOperand *result)
{
  g_autofree char *steps =
      lw_scalar_spell (lw_scalar_new_integer (LW_SCALAR_LONG, count->number.integer));

  if (lw_known_advance (evaluator, &pointer->operand,
                        symbol == '-' ? -count->number.integer : count->number.integer, FALSE,
                        result))
    return;

  lw_operand_clear (result);
  *result = (LwOperand){
    .text = g_strdup_printf ("(%s %c %s)", pointer->operand.text, symbol, steps),
    .space = get_named_space (pointer),
    .is_computed = TRUE,
    .is_never_null = is_never_null (pointer),
    .substitute = pointer->operand.substitute,
    .points_to_substitute = pointer->operand.points_to_substitute,
  };
}

static gboolean
is_integer (const LwTerm *term)
{
  return lw_type_info_is_number (&term->type) && !lw_scalar_type_is_float (term->number.type);
}

gboolean
lw_pointer_apply (const LwEvaluator *evaluator,
                  LwTerm *left,
                  const char *symbol,
                  LwTerm *right,
                  LwOperand *result,
                  GError **error)
{
  gboolean is_comparison = lw_is_comparison (symbol);
  gboolean are_pointers[] = { lw_type_info_is_address (&left->type),
                              lw_type_info_is_address (&right->type) };
  LwScalar number = lw_scalar_new_integer (is_comparison ? LW_SCALAR_BOOL : LW_SCALAR_LONG, 1);

  if (is_integer (right) && (g_str_equal (symbol, "+") || g_str_equal (symbol, "-")))
    offset (evaluator, left, *symbol, right, result);
  else if (is_integer (left) && g_str_equal (symbol, "+"))
    offset (evaluator, right, *symbol, left, result);
  else if (is_comparison
               ? !(are_pointers[0] || is_integer (left)) || !(are_pointers[1] || is_integer (right))
               : !g_str_equal (symbol, "-") || !are_pointers[0] || !are_pointers[1])
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("“%s” cannot be applied to a pointer in this way. Cast it to size_t."),
                    symbol);
  else
    {
      if (!evaluator->is_dry &&
          !(lw_cast_to_class_of (evaluator, left, right, error) &&
            (!are_pointers[0] || lw_pointer_check (left, evaluator, error)) &&
            (!are_pointers[1] || lw_pointer_check (right, evaluator, error)) &&
            relate (evaluator->scope, left, symbol, right, &number, error)))
        return FALSE;
      lw_operand_set_number (result, number);
    }
  return TRUE;
}
