/* min and max, CUDA's functions that reinterpret bits, and the functions of type views that read
 * the program. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/memory/lw-memory.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-token.h"

/* Garbage easily spans from the heap to the stack, and no object does. */
#define MAX_OBJECT_SIZE (G_GUINT64_CONSTANT (1) << 40)

static const struct
{
  const char *name;
  guint n_arguments;
  LwScalarType result;
} reinterpretations[] = {
  { "__int_as_float", 1, LW_SCALAR_FLOAT },
  { "__uint_as_float", 1, LW_SCALAR_FLOAT },
  { "__ushort_as_half", 1, LW_SCALAR_HALF },
  { "__ushort_as_bfloat16", 1, LW_SCALAR_BFLOAT16 },
  { "__longlong_as_double", 1, LW_SCALAR_DOUBLE },
  { "__hiloint2double", 2, LW_SCALAR_DOUBLE },
};

/* The type of the result, or LW_SCALAR_NONE if @call is none of those. */
static LwScalarType
find_reinterpretation (const LwNode *call)
{
  for (guint i = 0; i < G_N_ELEMENTS (reinterpretations); i++)
    if (g_str_equal (lw_node_get (call, 0)->text, reinterpretations[i].name) &&
        call->operands->len == 1 + reinterpretations[i].n_arguments)
      return reinterpretations[i].result;
  return LW_SCALAR_NONE;
}

gboolean
lw_is_extremum (const char *name)
{
  return lw_word_is_among (name, strlen (name),
                           "min max std::min std::max cuda::std::min cuda::std::max fmin fmax "
                           "std::fmin std::fmax fminf fmaxf");
}

gboolean
lw_evaluator_is_own_function (const LwNode *call)
{
  const LwNode *function = lw_node_get (call, 0);

  if (function->kind == LW_NODE_NAME && find_reinterpretation (call) != LW_SCALAR_NONE)
    return TRUE;
  return function->kind == LW_NODE_NAME && call->operands->len == 3 &&
         (lw_is_extremum (function->text) ||
          lw_word_is_among (function->text, strlen (function->text), "$readable $bits $ones"));
}

static gboolean
check_number (const LwTerm *term, const char *name, GError **error)
{
  return lw_type_info_is_number (&term->type) ||
         lw_fail (error, LW_ERROR_FAILED, _ ("%s needs a number."), name);
}

/* fmin() and CUDA's min() pass over a NaN, where std::min() keeps its first argument. */
static gboolean
find_extremum (const LwScope *scope, const char *name, LwTerm *terms, GError **error)
{
  gboolean is_of_floats = strstr (name, "fm") != NULL;
  gboolean skips_nan =
      is_of_floats || (scope->context.focus.on_device && strchr (name, ':') == NULL);
  LwScalarType type;
  LwScalar is_better;

  for (guint i = 0; i < 2; i++)
    if (!check_number (&terms[i], name, error) || !lw_term_promote (&terms[i], scope, TRUE, error))
      return FALSE;

  type = terms[0].number.type == terms[1].number.type
             ? terms[0].number.type
             : lw_scalar_type_unite (terms[0].number.type, terms[1].number.type);
  if (is_of_floats && (g_str_has_suffix (name, "f") || !lw_scalar_type_is_float (type)))
    type = g_str_has_suffix (name, "f") ? LW_SCALAR_FLOAT : LW_SCALAR_DOUBLE;
  if (!lw_scalar_convert (&terms[0].number, type, error) ||
      !lw_scalar_convert (&terms[1].number, type, error))
    return FALSE;

  is_better = terms[1].number;
  if (!lw_scalar_apply_binary (&is_better, strstr (name, "min") != NULL ? "<" : ">",
                               terms[0].number, error))
    return FALSE;
  if (lw_scalar_is_true (is_better) ||
      (skips_nan && lw_scalar_type_is_float (type) && isnan (terms[0].number.real)))
    terms[0].number = terms[1].number;
  return TRUE;
}

static gboolean
is_readable (const LwScope *scope, const LwTerm *pointer, guint64 count)
{
  LwTargetInfo target;

  lw_resolve_pointer (scope, pointer->pointer->type, pointer->pointer->text, pointer->operand.space,
                      &target);
  return target.found &&
         lw_memory_is_readable (scope, target.address, count * pointer->target_size);
}

/* $readable (pointer, count) */
static gboolean
test_readable (const LwEvaluator *self, LwTerm *terms, GError **error)
{
  LwInt128 count = terms[1].number.integer;
  gboolean is_so = count == 0;

  if (!check_number (&terms[1], "$readable", error) || !lw_pointer_check (&terms[0], self, error))
    return FALSE;

  if (!self->is_dry && count > 0 && count < MAX_OBJECT_SIZE / MAX (terms[0].target_size, 1))
    is_so = lw_known_is_readable (self->scope, &terms[0].operand, 0, (guint64) count) ||
            is_readable (self->scope, &terms[0], (guint64) count);
  terms[0].number = lw_scalar_new_integer (LW_SCALAR_BOOL, is_so);
  return TRUE;
}

static LwScalar
from_bits (LwScalarType type, guint64 bits)
{
  if (type == LW_SCALAR_FLOAT || type == LW_SCALAR_DOUBLE)
    return lw_scalar_new_real (
        type, lw_number_to_double (type == LW_SCALAR_FLOAT ? LW_NUMBER_F32 : LW_NUMBER_F64, bits));
  return lw_scalar_new_from_bits (type, bits);
}

static gboolean
reinterpret (const LwNode *call, LwTerm *terms, GError **error)
{
  LwScalarType type = find_reinterpretation (call);
  guint64 bits = 0;

  for (guint i = 0; i + 1 < call->operands->len; i++)
    {
      if (!check_number (&terms[i], lw_node_get (call, 0)->text, error) ||
          !lw_scalar_convert (&terms[i].number, LW_SCALAR_LONG_LONG, error))
        return FALSE;
      bits = i == 0 ? (guint64) terms[i].number.integer
                    : bits << 32 | (guint32) terms[i].number.integer;
    }
  terms[0].number = from_bits (type, type == LW_SCALAR_DOUBLE  ? bits
                                     : type == LW_SCALAR_FLOAT ? (guint32) bits
                                                               : (guint16) bits);
  return TRUE;
}

/* $bits (bits, type), whose expansion has a number of that type. */
static gboolean
take_bits (LwTerm *terms, GError **error)
{
  LwScalarType type = terms[1].number.type;
  guint64 bits = (guint64) terms[0].number.integer;

  if (!check_number (&terms[0], "$bits", error))
    return FALSE;
  if (lw_scalar_type_is_float (terms[0].number.type) ||
      (type != LW_SCALAR_FLOAT && lw_scalar_type_get_small_float (type) == LW_NUMBER_NONE))
    return lw_fail (error, LW_ERROR_FAILED, _ ("The type view does not fit this object."));

  terms[0].number = from_bits (type, bits);
  return TRUE;
}

/* $ones (bits, count) */
static gboolean
count_ones (LwTerm *terms, GError **error)
{
  guint ones = 0;

  if (!check_number (&terms[0], "$ones", error) || !check_number (&terms[1], "$ones", error))
    return FALSE;

  for (guint i = 0; i < MIN (terms[1].number.integer, 64); i++)
    ones += (guint64) terms[0].number.integer >> i & 1;
  terms[0].number = lw_scalar_new_integer (LW_SCALAR_UNSIGNED_INT, ones);
  return TRUE;
}

gboolean
lw_evaluator_run_own_function (const LwEvaluator *self,
                               const LwNode *call,
                               LwOperand *result,
                               GError **error)
{
  const char *name = lw_node_get (call, 0)->text;
  LwTerm terms[2] = { 0 };
  gboolean ok =
      lw_evaluator_read (self, lw_node_get (call, 1), &terms[0], error) &&
      (call->operands->len < 3 ||
       lw_evaluator_read (self, lw_node_get (call, 2), &terms[1], error)) &&
      (find_reinterpretation (call) != LW_SCALAR_NONE ? reinterpret (call, terms, error)
       : g_str_equal (name, "$bits")                  ? take_bits (terms, error)
       : g_str_equal (name, "$ones")                  ? count_ones (terms, error)
       : g_str_equal (name, "$readable")              ? test_readable (self, terms, error)
                                         : find_extremum (self->scope, name, terms, error));

  if (ok)
    lw_operand_set_number (result, terms[0].number);
  lw_term_clear (&terms[0]);
  lw_term_clear (&terms[1]);
  return ok;
}
