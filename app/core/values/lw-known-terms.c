/* The evaluator's steps for an operand of a known type, which ask the debugger nothing. Each gives
 * FALSE, and changes nothing, where it cannot be taken so. */

#include "core/memory/lw-pages.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-known-type.h"

static gboolean
is_known (const LwScope *scope, const LwOperand *operand)
{
  return operand->known != NULL && scope->pages != NULL;
}

gboolean
lw_known_read_number (const LwScope *scope, const LwOperand *operand, LwScalar *number)
{
  const LwKnownType *type =
      is_known (scope, operand) && !operand->is_computed ? operand->known : NULL;
  LwScalarType scalar = type != NULL ? type->info.scalar : LW_SCALAR_NONE;
  guint64 bits = 0;

  if (type == NULL || type->info.kind != LW_TYPE_KIND_NUMBER || type->size > sizeof bits ||
      type->size != lw_scalar_type_get_size (scalar) ||
      !lw_pages_read_host (scope->pages, scope, operand->address, type->size, &bits) ||
      (scalar == LW_SCALAR_BOOL && bits > 1))
    return FALSE;

  if (scalar == LW_SCALAR_FLOAT || scalar == LW_SCALAR_DOUBLE)
    *number = lw_scalar_new_real (
        scalar,
        lw_number_to_double (scalar == LW_SCALAR_FLOAT ? LW_NUMBER_F32 : LW_NUMBER_F64, bits));
  else
    *number = lw_scalar_type_is_float (scalar) ? lw_scalar_new_from_bits (scalar, bits)
                                               : lw_scalar_new_integer (scalar, bits);
  return TRUE;
}

/* Where a pointer or an array leads. */
static LwKnownType *
find_target (const LwScope *scope, const LwOperand *operand, guint64 *address)
{
  LwKnownType *target = NULL;

  *address = operand->address;
  if (is_known (scope, operand))
    target =
        operand->is_computed ? operand->known : lw_known_type_get_target (operand->known, scope);
  if (target != NULL && !operand->is_computed &&
      operand->known->info.kind == LW_TYPE_KIND_POINTER &&
      !lw_pages_read_host (scope->pages, scope, operand->address, sizeof *address, address))
    return NULL;
  return target;
}

/* Where only a type is wanted, a pointer need not lead anywhere. */
static LwKnownType *
find_target_for (const LwEvaluator *evaluator, const LwOperand *operand, guint64 *address)
{
  LwKnownType *target = find_target (evaluator->scope, operand, address);

  if (target != NULL || !evaluator->is_dry || !is_known (evaluator->scope, operand))
    return target;
  *address = 0;
  return lw_known_type_get_target (operand->known, evaluator->scope);
}

gboolean
lw_known_find_type (const LwOperand *operand, LwTypeInfo *type)
{
  const LwTypeInfo *known = operand->known == NULL ? NULL
                            : operand->is_computed ? &operand->known->pointer_info
                                                   : &operand->known->info;

  if (known == NULL)
    return FALSE;

  lw_type_info_clear (type);
  *type = *known;
  type->name = g_strdup (known->name);
  type->definition = g_strdup (known->definition);
  return TRUE;
}

gboolean
lw_known_load_pointer (const LwScope *scope, LwTerm *term)
{
  guint64 address;
  const LwKnownType *target = find_target (scope, &term->operand, &address);

  if (target == NULL)
    return FALSE;

  term->pointer = g_new0 (LwRawValue, 1);
  term->pointer->type = g_strdup (target->pointer_info.name);
  term->pointer->text = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);
  term->target_size = target->size;
  return TRUE;
}

gboolean
lw_known_take_member (const LwScope *scope, LwOperand *owner, const char *name)
{
  guint64 address = owner->address;
  LwKnownType *member = is_known (scope, owner) && !owner->is_computed
                            ? lw_known_type_get_member (owner->known, scope, name, &address)
                            : NULL;

  if (member != NULL)
    lw_operand_set_known (owner, member, address, FALSE);
  return member != NULL;
}

gboolean
lw_known_is_readable (const LwScope *scope, const LwOperand *pointer, LwInt128 first, guint64 count)
{
  guint64 address;
  const LwKnownType *target = find_target (scope, pointer, &address);
  guint8 byte;

  if (target == NULL)
    return FALSE;
  address += (guint64) first * target->size;
  return lw_pages_read_host (scope->pages, scope, address, 1, &byte) &&
         lw_pages_read_host (scope->pages, scope, address + count * target->size - 1, 1, &byte);
}

gboolean
lw_known_advance (const LwEvaluator *evaluator,
                  const LwOperand *pointer,
                  LwInt128 count,
                  gboolean follows,
                  LwOperand *result)
{
  guint64 address;
  LwKnownType *target = find_target_for (evaluator, pointer, &address);

  if (target != NULL)
    lw_operand_set_known (result, target, address + (guint64) count * target->size, !follows);
  return target != NULL;
}

gboolean
lw_known_cast (const LwEvaluator *evaluator, const LwTypeName *type, LwOperand *pointer)
{
  guint64 address;
  LwKnownType *target = find_target_for (evaluator, pointer, &address);

  target = target != NULL && type->space == LW_SPACE_NONE
               ? lw_known_type_cast (target, evaluator->scope, type, &address)
               : NULL;
  if (target != NULL)
    lw_operand_set_known (pointer, target, address, TRUE);
  return target != NULL;
}
