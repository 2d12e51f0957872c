/* Casts. One to a pointer also settles the address space that it leads into. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-memory.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-viewed.h"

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

/* Settles @space: a cast that names none stays in the space of what is cast. */
static gboolean
choose_space (const LwScope *scope, LwOperand *operand, LwSpace *space, GError **error)
{
  g_autoptr (LwRawValue) raw = lw_describe (scope, operand->text, NULL, error);
  LwSpace origin = LW_SPACE_NONE;

  if (raw == NULL)
    return FALSE;

  if (*raw->text == '[')
    origin = lw_resolve_space (raw->type, lw_operand_get_hidden_home (operand));
  else if (g_str_has_prefix (raw->text, "0x"))
    origin = lw_resolve_space (raw->type, operand->space);
  if (origin == LW_SPACE_CONSTANT && (*space == LW_SPACE_GLOBAL || !scope->context.focus.on_device))
    origin = LW_SPACE_GLOBAL;

  if (*space == LW_SPACE_NONE)
    {
      *space = lw_space_is_concrete (origin)    ? origin
               : scope->context.focus.on_device ? LW_SPACE_GENERIC
                                                : LW_SPACE_NONE;
      return TRUE;
    }
  if (lw_space_is_concrete (origin) && origin != *space)
    return lw_fail (error, LW_ERROR_MEMORY, _ ("That is in %s memory, not in %s memory."),
                    lw_space_get_name (origin), lw_space_get_name (*space));
  return *raw->text == '[' || convert_generic (scope, *space, raw->text, operand, error);
}

gboolean
lw_cast_to_pointer (const LwEvaluator *evaluator,
                    const LwTypeName *type,
                    LwOperand *operand,
                    GError **error)
{
  const LwScope *scope = evaluator->scope;
  gboolean has_gpu = scope->view->devices->len > 0;
  g_autofree char *bare = lw_type_unqualified (type->name);
  g_autofree char *name = NULL;
  g_autofree char *declarator = NULL;
  g_autofree char *pointer = NULL;
  LwSpace space = type->space;
  LwSubstituteType substitute;

  if (space != LW_SPACE_NONE && !scope->context.focus.on_device &&
      (space != LW_SPACE_GLOBAL || !has_gpu))
    return lw_fail (error, LW_ERROR_CONTEXT,
                    _ ("Reading %s memory needs the focus on a GPU thread."),
                    lw_space_get_name (space));

  if (operand->number.type != LW_SCALAR_NONE)
    lw_operand_set_text (operand, "0x%" G_GINT64_MODIFIER "x", (guint64) operand->number.integer);
  /* Even for a type, cuda-gdb reads what is cast, and from the host's memory. */
  if (has_gpu && evaluator->is_dry)
    lw_operand_set_text (operand, "0");
  if (has_gpu && !evaluator->is_dry && !choose_space (scope, operand, &space, error))
    return FALSE;

  if (!g_str_equal (type->declarator, "*") || !lw_substitute_type_find (bare, &substitute) ||
      lw_is_type (scope, bare))
    substitute = (LwSubstituteType){ 0 };
  name = substitute.carrier != NULL ? g_strdup (substitute.carrier)
                                    : lw_recall (scope, lw_gdb_name_type, type->name);
  declarator = substitute.length > 0 ? g_strdup_printf ("(*)[%u]", substitute.length)
                                     : g_strdup (type->declarator);

  pointer = lw_gdb_spell_pointer (space, name, declarator, operand->text);
  lw_operand_clear (operand);
  *operand = (LwOperand){ .text = g_steal_pointer (&pointer),
                          .space = space,
                          .is_computed = TRUE,
                          .is_never_null = operand->is_never_null,
                          .substitute = substitute,
                          .points_to_substitute = substitute.carrier != NULL };
  return TRUE;
}

/* A base class can lie anywhere in a derived one. The debugger moves the address by itself only for
 * a plain cast of a host pointer. */
static gboolean
find_shift (const LwScope *scope, const LwTerm *term, const LwTypeName *type, gint64 *shift)
{
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;
  g_autofree char *bare = NULL;

  if (scope->view->devices->len == 0 || !g_str_equal (type->declarator, "*") ||
      term->pointer == NULL || !lw_type_info_points_to_class (&term->type) ||
      g_ascii_strtoull (term->pointer->text, NULL, 16) == 0)
    return FALSE;

  from = lw_type_dup_element (term->type.name);
  bare = lw_type_unqualified (type->name);
  to = lw_recall (scope, lw_gdb_name_type, bare);
  if (lw_find_base_offset (scope, from, to, shift))
    return *shift != 0;
  if (!lw_find_base_offset (scope, to, from, shift))
    return FALSE;
  *shift = -*shift;
  return *shift != 0;
}

static gboolean
cast_pointer (const LwEvaluator *self,
              const LwTypeName *type,
              gboolean reinterprets,
              LwTerm *term,
              GError **error)
{
  const LwTypeName bytes = { (char *) "char", (char *) "*" };
  LwOperand *operand = &term->operand;
  gint64 shift = 0;
  gboolean is_shifted;

  if (!reinterprets && lw_known_cast (self, type, operand))
    return TRUE;

  is_shifted = !reinterprets && find_shift (self->scope, term, type, &shift);
  if (lw_type_info_is_number (&term->type) && lw_scalar_type_is_float (term->number.type))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Only an integer or a pointer can be cast to a pointer."));
  if (lw_type_info_is_number (&term->type))
    lw_operand_set_number (operand, term->number);

  operand->is_never_null |= term->type.kind == LW_TYPE_KIND_ARRAY;
  if ((reinterprets || is_shifted) && !lw_cast_to_pointer (self, &bytes, operand, error))
    return FALSE;
  if (is_shifted)
    lw_operand_set_text (operand, "(%s + %" G_GINT64_FORMAT ")", operand->text, shift);
  return lw_cast_to_pointer (self, type, operand, error);
}

gboolean
lw_cast_to_class_of (const LwEvaluator *evaluator,
                     const LwTerm *model,
                     LwTerm *term,
                     GError **error)
{
  g_autofree char *wanted = NULL;
  g_autofree char *present = NULL;

  if (model->type.kind != LW_TYPE_KIND_POINTER || term->type.kind != LW_TYPE_KIND_POINTER ||
      !lw_type_info_points_to_class (&model->type) || !lw_type_info_points_to_class (&term->type))
    return TRUE;

  wanted = lw_type_dup_element (model->type.name);
  present = lw_type_dup_element (term->type.name);
  return g_str_equal (wanted, present) ||
         (cast_pointer (evaluator, &(LwTypeName){ wanted, (char *) "*" }, FALSE, term, error) &&
          lw_term_load (term, evaluator, error));
}

/* The debugger would convert the value, where C++ reinterprets its bytes. */
static gboolean
cast_reference (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  g_autoptr (LwNode) address = lw_node_new (LW_NODE_ADDRESS, NULL);
  g_autofree char *declarator = g_strdelimit (g_strdup (node->type.declarator), "&", '*');
  g_auto (LwTerm) term = { 0 };
  gboolean ok;

  g_ptr_array_add (address->operands, (gpointer) lw_node_get (node, 0));
  ok = lw_evaluator_read (self, address, &term, error) &&
       cast_pointer (self, &(LwTypeName){ node->type.name, declarator, node->type.space },
                     node->text != NULL, &term, error);
  g_ptr_array_steal_index (address->operands, 0);
  lw_operand_move (&term.operand, result);

  if (ok && self->is_dry)
    lw_operand_follow (result, NULL);
  return ok && (self->is_dry || lw_resolve_dereference (self->scope, result, NULL, error));
}

/* Gives the @term of any kind the number that a cast to @type makes of it. */
static gboolean
convert (const LwEvaluator *self, LwTerm *term, LwScalarType type, GError **error)
{
  gboolean holds;

  if (type == LW_SCALAR_BOOL)
    return lw_term_test (term, self, &holds, error) &&
           (term->number = lw_scalar_new_integer (type, holds), TRUE);
  if (lw_type_info_is_address (&term->type) &&
      !lw_pointer_to_number (term, self, &term->number, error))
    return FALSE;

  if (self->is_dry)
    term->number = lw_scalar_new_integer (LW_SCALAR_INT, 1);
  return lw_scalar_convert (&term->number, type, error);
}

static gboolean
cast_value (const LwEvaluator *self, const char *name, LwTerm *term, GError **error)
{
  const LwScope *scope = self->scope;
  g_autofree char *bare = lw_type_unqualified (name);
  g_autofree char *known = lw_recall (scope, lw_gdb_name_type, name);
  g_auto (LwTypeInfo) type = { .kind = LW_TYPE_KIND_NUMBER,
                               .scalar = lw_scalar_type_from_name (bare) };
  /* A program's own int64 or __half is whatever it says. */
  gboolean is_built_in =
      type.scalar != LW_SCALAR_NONE && (strpbrk (bare, "_123468") == NULL ||
                                        strchr (bare, ' ') != NULL || !lw_is_type (scope, bare));
  gboolean is_plain = lw_type_info_is_number (&term->type) || lw_type_info_is_address (&term->type);

  if (!is_built_in && !lw_type_info_read (&type, scope, known, error))
    return FALSE;

  if (type.kind == LW_TYPE_KIND_POINTER && is_plain)
    type.scalar = LW_SCALAR_UNSIGNED_LONG;
  if (type.scalar != LW_SCALAR_NONE && (is_plain || type.scalar == LW_SCALAR_BOOL))
    {
      if (!convert (self, term, type.scalar, error))
        return FALSE;
      lw_operand_set_number (&term->operand, term->number);

      /* The debugger adds only the name of a typedef or an enum. */
      if (type.kind == LW_TYPE_KIND_NUMBER && (is_built_in || type.scalar < LW_SCALAR_CHAR ||
                                               type.scalar > LW_SCALAR_UNSIGNED_LONG_LONG))
        return TRUE;
    }

  lw_operand_set_text (&term->operand, "((%s) %s)", known, term->operand.text);
  lw_operand_mark_computed (&term->operand);
  return TRUE;
}

/* The debugger calls a function without debug information only if a cast gives its type. */
static gboolean
read_operand (const LwEvaluator *self, const LwNode *node, LwTerm *term, GError **error)
{
  const LwNode *operand = lw_node_get (node, 0);
  g_autofree char *type = NULL;
  gboolean ok;

  if (operand->kind != LW_NODE_CALL)
    return lw_evaluator_read (self, operand, term, error);
  if (lw_evaluator_answer_call (self, operand, &term->operand, &ok, error))
    return ok && lw_term_load (term, self, error) &&
           lw_term_convert (term, self, LW_VIEW_VALUE, error);

  if (!lw_evaluator_spell_call (self, operand, &term->operand, error))
    return FALSE;
  type = lw_describe_type (self->scope, term->operand.text);
  if (type == NULL)
    lw_operand_set_text (&term->operand, "((%s %s) %s)", node->type.name, node->type.declarator,
                         term->operand.text);
  return lw_evaluator_delegate (self, &term->operand, error) && lw_term_load (term, self, error);
}

gboolean
lw_evaluator_cast (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  const LwTypeName *type = &node->type;
  g_auto (LwTerm) term = { 0 };
  gboolean ok;

  if (g_str_has_suffix (type->declarator, "&"))
    return cast_reference (self, node, result, error);
  if (!read_operand (self, node, &term, error))
    return FALSE;
  if (term.type.kind == LW_TYPE_KIND_CLASS && term.operand.substitute.carrier != NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The debugger cannot compute with this %s."),
                    term.operand.substitute.name);

  ok = *type->declarator != '\0' ? cast_pointer (self, type, node->text != NULL, &term, error)
                                 : cast_value (self, type->name, &term, error);
  lw_operand_move (&term.operand, result);
  return ok;
}
