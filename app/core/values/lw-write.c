/* Stores a value in the program, exactly or not at all. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-token.h"

typedef struct
{
  const LwEvaluator *evaluator;
  const LwScope *scope;
  const LwOperand *target;
  LwTerm declared; /* the target's type */
} Write;

/* The debugger does not pass a struct's const on to its members. */
static gboolean
is_const (const LwEvaluator *evaluator, const LwNode *node)
{
  g_auto (LwTerm) term = { 0 };
  g_autofree char *referred = NULL;

  if (!lw_evaluator_inspect (evaluator, node, &term, NULL))
    return FALSE;

  referred = g_strdelimit (g_strdup (term.type.name), "&", ' ');
  return lw_type_is_const (referred) || (node->kind == LW_NODE_MEMBER && !term.type.is_reference &&
                                         is_const (evaluator, lw_node_get (node, 0)));
}

static gboolean
is_program_counter (const LwOperand *target)
{
  return lw_word_is_among (target->text, strlen (target->text), "$pc $errorpc");
}

static gboolean
check_writable (const Write *write, const LwNode *node, GError **error)
{
  const LwOperand *target = write->target;
  LwSpace space = target->home != LW_SPACE_NONE ? target->home
                                                : lw_type_get_own_space (write->declared.type.name);

  if (is_const (write->evaluator, node))
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is const."));
  if (space == LW_SPACE_CONSTANT || space == LW_SPACE_PARAMETER)
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is in %s memory, which is read-only."),
                    lw_space_get_name (space));
  if (target->is_computed)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("It has no location that the debugger can write to."));
  if (write->scope->context.focus.on_device && is_program_counter (target))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The debugger cannot move a GPU thread to another instruction."));
  return TRUE;
}

static gboolean
assign (const LwScope *scope, const char *target, const char *source, GError **error)
{
  g_autofree char *assignment = g_strdup_printf ("(%s) = (%s)", target, source);
  g_autofree char *result =
      lw_gdb_evaluate_with_side_effects (scope->job, &scope->context, assignment, error);

  return result != NULL;
}

static gboolean
assign_number (const LwScope *scope, const char *target, LwScalar number, GError **error)
{
  g_autofree char *source = lw_scalar_spell (number);

  return assign (scope, target, source, error);
}

/* Writes @bits as the unsigned integer of @size bytes at @index from the target's address. */
static gboolean
write_word (const Write *write, guint size, const char *index, guint64 bits, GError **error)
{
  LwScalarType type = size == 1   ? LW_SCALAR_UNSIGNED_CHAR
                      : size == 2 ? LW_SCALAR_UNSIGNED_SHORT
                      : size == 4 ? LW_SCALAR_UNSIGNED_INT
                                  : LW_SCALAR_UNSIGNED_LONG;
  LwTypeName pointer = { (char *) lw_scalar_type_get_name (type), (char *) "*" };
  g_auto (LwOperand) word = *write->target;

  word.text = g_strdup (word.text);
  lw_operand_take_address (&word);
  return lw_cast_to_pointer (write->evaluator, &pointer, &word, error) &&
         lw_resolve_dereference (write->scope, &word, index, error) &&
         assign_number (write->scope, word.text, lw_scalar_new_integer (type, bits), error);
}

static guint
get_size (const Write *write)
{
  g_autofree char *question = g_strdup_printf ("sizeof (%s)", write->target->text);
  g_autofree char *size =
      lw_gdb_evaluate (write->scope->job, &write->scope->context, question, NULL);

  return size != NULL ? (guint) g_ascii_strtoull (size, NULL, 10) : 0;
}

/* For what the debugger cannot assign to, or has no literal for. */
static gboolean
write_bits (const Write *write, LwScalar number, GError **error)
{
  guint size = get_size (write);

  if (size == 0 || size > sizeof number.integer || number.type == LW_SCALAR_LONG_DOUBLE)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The debugger cannot write this member from here."));
  return write_word (write, size, NULL, lw_scalar_get_bits (number), error) &&
         (size <= sizeof (guint64) ||
          write_word (write, size, "1", (guint64) (number.integer >> 64), error));
}

static gboolean
is_in_memory (const Write *write)
{
  return lw_type_get_own_space (write->declared.type.name) != LW_SPACE_REGISTER &&
         !lw_gdb_is_in_register (write->scope->job, &write->scope->context, write->target->text);
}

static gboolean
store (const Write *write, LwScalar number, GError **error)
{
  gboolean is_unusual = lw_scalar_type_get_small_float (number.type) != LW_NUMBER_NONE ||
                        number.type == LW_SCALAR_INT128 || number.type == LW_SCALAR_UNSIGNED_INT128;

  if (write->target->access == LW_ACCESS_FETCHED || (is_unusual && is_in_memory (write)))
    return write_bits (write, number, error);

  /* The debugger keeps the top exponent for infinity and NaN, as IEEE formats do. */
  if (number.type == LW_SCALAR_E4M3 && !(fabsl (number.real) < 256))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The debugger cannot write an e4m3 value this large to a register."));
  return assign_number (write->scope, write->target->text, number, error);
}

static gboolean
are_same (LwScalar one, LwScalar other)
{
  return one.integer == other.integer &&
         (isnan (one.real) ? isnan (other.real)
                           : one.real == other.real && signbit (one.real) == signbit (other.real));
}

/* The debugger says nothing where it stores something else, as into a variable that has a constant
 * for a place. */
static gboolean
verify (const Write *write, LwScalar wanted, GError **error)
{
  g_auto (LwTerm) stored = { .operand = *write->target };
  g_autofree char *text = NULL;

  stored.operand.text = g_strdup (stored.operand.text);
  if (!lw_term_load (&stored, write->evaluator, error))
    return FALSE;
  if (are_same (stored.number, wanted))
    return TRUE;

  text = lw_scalar_to_string (stored.number);
  return lw_fail (error, LW_ERROR_FAILED,
                  _ ("The debugger did not store that value. It now holds %s."), text);
}

static gboolean
write_number (const Write *write, LwTerm *source, GError **error)
{
  const LwTypeInfo *type = &write->declared.type;
  guint bit_width = lw_find_bit_width (write->scope, write->target);
  LwScalar number = source->number;
  gboolean holds;

  /* cuda-gdb reads the bits around it from the host's memory. */
  if (bit_width > 0 &&
      (write->scope->context.focus.on_device || write->target->access != LW_ACCESS_NATIVE))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The debugger cannot write a bit field on the GPU without wiping its "
                       "neighbours. Write the whole word through a cast."));

  if (type->scalar == LW_SCALAR_BOOL)
    {
      if (!lw_term_test (source, write->evaluator, &holds, error))
        return FALSE;
      number = lw_scalar_new_integer (LW_SCALAR_BOOL, holds);
    }
  else if (!lw_type_info_is_number (&source->type))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("It takes a number, but the new value is not numeric."));
  else if (!lw_scalar_convert (&number, type->scalar, error))
    return FALSE;

  if (bit_width > 0)
    lw_scalar_truncate (&number, bit_width);
  return store (write, number, error) &&
         (type->kind == LW_TYPE_KIND_ENUM || verify (write, number, error));
}

/* Optimised code can keep a pointer as an offset into the one space that it leads to. */
static gboolean
holds_offset (const Write *write)
{
  g_auto (LwTerm) present = { .operand = *write->target };

  present.operand.text = g_strdup (present.operand.text);
  return write->scope->context.focus.on_device && lw_term_load (&present, write->evaluator, NULL) &&
         present.pointer != NULL &&
         lw_pointer_get_address (&present, write->scope).space != LW_SPACE_GENERIC;
}

static gboolean
write_pointer (const Write *write, LwTerm *source, GError **error)
{
  LwScalar address = source->number;

  if (holds_offset (write))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("This pointer is stored as an offset, so it cannot be given an address."));

  if (source->operand.text[0] == '"' && !write->scope->context.focus.on_device)
    return assign (write->scope, write->target->text, source->operand.text, error);
  if (lw_type_info_is_address (&source->type))
    {
      if (!lw_cast_to_class_of (write->evaluator, &write->declared, source, error) ||
          !lw_pointer_to_number (source, write->evaluator, &address, error))
        return FALSE;
    }
  else if (!lw_type_info_is_number (&source->type) || lw_scalar_type_is_float (address.type))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Only an integer or a pointer can be cast to a pointer."));

  return store (write, lw_scalar_new_integer (LW_SCALAR_UNSIGNED_LONG, address.integer), error);
}

static gboolean
write_whole (const Write *write, const LwTerm *source, GError **error)
{
  LwTypeKind kind = write->declared.type.kind;
  g_autofree char *text = lw_term_spell (source);

  if (kind == LW_TYPE_KIND_ARRAY || kind == LW_TYPE_KIND_FUNCTION ||
      (kind == LW_TYPE_KIND_CLASS &&
       (source->type.kind != kind || write->target->access != LW_ACCESS_NATIVE)))
    return lw_fail (error, LW_ERROR_FAILED, _ ("Expand it, and change its members one at a time."));
  return assign (write->scope, write->target->text, text, error);
}

gboolean
lw_evaluator_write (const LwEvaluator *self,
                    const LwNode *node,
                    const LwOperand *target,
                    LwTerm *source,
                    GError **error)
{
  LwEvaluator dry = { self->scope, self->effects, TRUE };
  g_auto (LwOperand) place = *target;
  Write write = { self, self->scope, &place, { .operand = *target } };
  const LwTypeInfo *type = &write.declared.type;
  gboolean ok;

  place.text = g_strdup (place.text);
  write.declared.operand.text = g_strdup (place.text);
  ok = lw_term_load (&write.declared, &dry, error) &&
       (!type->is_reference || lw_resolve_reference (self->scope, &place, type->name, error)) &&
       check_writable (&write, node, error);

  /* The debugger's own variables take the type of what they are given, and registers convert. */
  if (ok && *place.text == '$')
    ok = assign (self->scope, place.text, source->operand.text, error);
  else if (ok)
    ok = lw_type_info_is_number (type)        ? write_number (&write, source, error)
         : type->kind == LW_TYPE_KIND_POINTER ? write_pointer (&write, source, error)
                                              : write_whole (&write, source, error);
  lw_term_clear (&write.declared);
  return ok;
}
