/* Numba's arrays: a struct with a pointer, a shape, and strides in bytes. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-memory.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-resolver.h"

gboolean
lw_is_numba_array (const LwTypeInfo *type)
{
  return type->kind == LW_TYPE_KIND_CLASS && strstr (type->name, "array(") != NULL &&
         strstr (type->definition, " strides;") != NULL;
}

/* "a[i, j]" has one index for each axis. */
static void
list_indexes (const LwNode *node, GPtrArray *indexes)
{
  if (node->kind == LW_NODE_COMMA)
    list_indexes (lw_node_get (node, 0), indexes);
  g_ptr_array_add (indexes,
                   (gpointer) (node->kind == LW_NODE_COMMA ? lw_node_get (node, 1) : node));
}

static gboolean
read_field (const LwEvaluator *evaluator,
            const LwOperand *array,
            const char *name,
            guint axis,
            gint64 *value,
            GError **error)
{
  g_autofree char *index = g_strdup_printf ("%u", axis);
  g_auto (LwTerm) term = { .operand.text = g_strconcat (array->text, ".", name, NULL) };

  if (!lw_resolve_dereference (evaluator->scope, &term.operand, index, error) ||
      !lw_term_load (&term, evaluator, error))
    return FALSE;
  *value = (gint64) term.number.integer;
  return TRUE;
}

/* As in Python, a negative index counts from the end. */
static gboolean
add_axis (const LwEvaluator *evaluator,
          const LwOperand *array,
          const LwNode *node,
          guint axis,
          guint64 *address,
          GError **error)
{
  g_auto (LwTerm) index = { 0 };
  gint64 length;
  gint64 stride;

  if (!lw_evaluator_read (evaluator, node, &index, error) ||
      !read_field (evaluator, array, "shape", axis, &length, error) ||
      !read_field (evaluator, array, "strides", axis, &stride, error))
    return FALSE;
  if (!lw_type_info_is_number (&index.type) || lw_scalar_type_is_float (index.number.type))
    return lw_fail (error, LW_ERROR_FAILED, _ ("An index must be an integer."));
  if (index.number.integer >= length || index.number.integer < -(LwInt128) length)
    return lw_fail (error, LW_ERROR_MEMORY, _ ("The index %lld is outside an axis of length %lld."),
                    (long long) index.number.integer, (long long) length);

  *address +=
      (guint64) (index.number.integer + (index.number.integer < 0 ? length : 0)) * (guint64) stride;
  return TRUE;
}

gboolean
lw_numba_index (const LwEvaluator *evaluator, const LwNode *index, LwOperand *array, GError **error)
{
  g_autoptr (GPtrArray) indexes = g_ptr_array_new ();
  g_autofree char *type = lw_describe_type (evaluator->scope, array->text);
  const char *rank = type != NULL ? strstr (type, "d, ") : NULL;
  g_auto (LwTerm) data = { .operand.text = g_strconcat (array->text, ".data", NULL) };
  g_autofree char *element = NULL;
  g_autofree char *number = NULL;
  guint64 address;

  list_indexes (index, indexes);
  if (rank != NULL && (guint) g_ascii_digit_value (rank[-1]) != indexes->len)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("This array needs one index for each of its axes, as in “a[i, j]”. The "
                       "number of axes is %c."),
                    rank[-1]);

  if (evaluator->is_dry)
    {
      lw_operand_set_text (array, "(*%s)", data.operand.text);
      return TRUE;
    }
  if (!lw_term_load (&data, evaluator, error) || !lw_pointer_check (&data, evaluator, error))
    return FALSE;

  address = g_ascii_strtoull (data.pointer->text, NULL, 16);
  for (guint axis = 0; axis < indexes->len; axis++)
    if (!add_axis (evaluator, array, g_ptr_array_index (indexes, axis), axis, &address, error))
      return FALSE;

  element = lw_type_dup_element (data.type.name);
  number = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);
  lw_operand_clear (array);
  *array = (LwOperand){ .text = lw_gdb_spell_pointer (LW_SPACE_GENERIC, element, "*", number),
                        .space = LW_SPACE_GENERIC };
  return lw_resolve_dereference (evaluator->scope, array, NULL, error);
}
