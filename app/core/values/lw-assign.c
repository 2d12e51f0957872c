/* Changes a variable, or says why not. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-value.h"

typedef struct
{
  LwInferior *inferior;
  LwView *view;
  char *target;
  char *text;
} Assignment;

/* Takes off what Lanewise shows after a number: the character of "65 'A'", or the text or the name
 * after an address. */
static char *
strip_annotation (const char *text)
{
  g_autofree char *line = g_strstrip (g_strdup (text));

  return lw_text_matches (line, "^-?[0-9]\\w* (?:(?:L|u8?|U)?['\"].*['\"](?:…)?|<[^<=].*>)$")
             ? g_strndup (line, strcspn (line, " "))
             : g_steal_pointer (&line);
}

/* The number in "5" or "-5", and NULL for any other @node. */
static const LwNode *
find_literal (const LwNode *node)
{
  if (node->kind == LW_NODE_UNARY && (*node->text == '-' || *node->text == '+'))
    node = lw_node_get (node, 0);
  return node->kind == LW_NODE_NUMBER ? node : NULL;
}

/* A negative number may stand for an unsigned one's bits, and hexadecimal for a signed one's. */
static gboolean
fits_integer (LwScalar number, const LwNode *literal, LwScalarType type, guint bit_width)
{
  gboolean is_decimal = *literal->text != '0' && g_ascii_isdigit (*literal->text);
  LwScalar stored = number;

  if (!lw_scalar_convert (&stored, type, NULL) || number.real != truncl (number.real))
    return FALSE;
  if (lw_scalar_type_is_float (number.type))
    number = stored;

  stored.type = lw_scalar_is_negative (number) || (is_decimal && lw_scalar_type_is_signed (type))
                    ? LW_SCALAR_INT128
                    : LW_SCALAR_UNSIGNED_INT128;
  stored.integer = number.integer;
  lw_scalar_truncate (&stored, bit_width > 0 ? bit_width : 8 * lw_scalar_type_get_size (type));
  return stored.integer == number.integer;
}

/* An expression converts as in C++. A plain number is meant as it stands: it must fit, and is read
 * with all the digits of a long double. */
static gboolean
take_literally (const LwEvaluator *evaluator,
                const LwNode *node,
                const LwTerm *target,
                LwTerm *source,
                GError **error)
{
  const LwNode *literal = find_literal (node);
  LwScalarType type = target->type.scalar;
  g_autofree char *name = NULL;
  LwScalar stored = source->number;

  if (literal == NULL || !lw_type_info_is_number (&target->type) || type == LW_SCALAR_BOOL)
    return TRUE;

  if (type == LW_SCALAR_LONG_DOUBLE && literal->number.type == LW_SCALAR_DOUBLE &&
      lw_scalar_parse_reply (&stored, type, literal->text))
    source->number = lw_scalar_new_real (type, copysignl (stored.real, source->number.real));

  if (lw_scalar_type_is_float (type)
          ? lw_scalar_convert (&stored, type, NULL) && isfinite (stored.real)
          : fits_integer (source->number, literal, type,
                          lw_find_bit_width (evaluator->scope, &target->operand)))
    return TRUE;

  name = lw_scalar_to_string (source->number);
  return lw_fail (error, LW_ERROR_FAILED, _ ("It cannot hold %s."), name);
}

static gboolean
evaluate_assignment (const LwScope *scope, const char *target, const char *text, GError **error)
{
  LwEvaluator evaluator = { scope };
  g_autofree char *bare = strip_annotation (text);
  g_autoptr (LwNode) left = lw_resolve_syntax (scope, target, error);
  g_autoptr (LwNode) right = left != NULL ? lw_resolve_syntax (scope, bare, error) : NULL;
  g_auto (LwTerm) variable = { 0 };
  g_auto (LwTerm) source = { 0 };

  if (right == NULL || !lw_node_check_no_writes (left, error) ||
      !lw_node_check_no_writes (right, error))
    return FALSE;

  /* Reading it first tells whether it has a place at this point. */
  return lw_evaluator_read (&evaluator, left, &variable, error) &&
         lw_evaluator_read_beside (&evaluator, right, &variable, &source, error) &&
         take_literally (&evaluator, right, &variable, &source, error) &&
         lw_evaluator_write (&evaluator, left, &variable.operand, &source, error);
}

static void
assignment_free (gpointer data)
{
  Assignment *assignment = data;

  g_object_unref (assignment->inferior);
  lw_view_unref (assignment->view);
  g_free (assignment->target);
  g_free (assignment->text);
  g_free (assignment);
}

static void
run_assignment (LwJob *job, gpointer data)
{
  Assignment *assignment = data;
  g_auto (LwScope) scope = { 0 };
  g_autoptr (GError) error = NULL;

  lw_scope_init (&scope, assignment->inferior, job, assignment->view);
  if (!evaluate_assignment (&scope, assignment->target, assignment->text, &error) &&
      !lw_job_is_cancelled (job))
    lw_inferior_report_problem (assignment->inferior, _ ("Cannot change “%s”. %s"),
                                assignment->target, error->message);
  else
    lw_inferior_invalidate (assignment->inferior);
}

void
lw_assign (LwInferior *inferior, const char *target, const char *text)
{
  LwView *view = lw_inferior_get_view (inferior);
  Assignment *assignment;

  if (view == NULL || !lw_inferior_is_live (inferior))
    {
      lw_inferior_report_problem (inferior, _ ("Cannot change “%s”. %s"), target,
                                  view == NULL ? _ ("The program is not stopped.")
                                               : _ ("A dump cannot be changed."));
      return;
    }

  assignment = g_new (Assignment, 1);
  *assignment = (Assignment){ g_object_ref (inferior), lw_view_ref (view), g_strdup (target),
                              g_strdup (text) };
  lw_inferior_start_job (inferior, LW_PRIORITY_CONTROL, run_assignment, assignment,
                         assignment_free);
}

char *
lw_value_dup_editable (const LwValue *self)
{
  return strip_annotation (self->text);
}
