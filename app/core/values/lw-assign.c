/* Changes a variable, or says why not. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/values/lw-resolver.h"
#include "core/values/lw-value-private.h"

/* The debugger keeps the top exponent for infinity and NaN, as IEEE formats do. */
#define E4M3_LIMIT 240

typedef struct
{
  LwSession *session;
  LwView *view;
  char *target;
  char *text;
} Assignment;

/* The debugger does not pass a struct's const on to its members. */
static gboolean
is_const (const LwScope *scope, const LwValue *value, const char *text)
{
  g_autofree char *owner_text = lw_expression_dup_owner (text);
  g_autoptr (LwValue) owner = owner_text != NULL ? lw_evaluate_bare (scope, owner_text, 0) : NULL;

  return lw_type_is_const (value->type) || (owner != NULL && is_const (scope, owner, owner_text));
}

static gboolean
check_assignable (const LwScope *scope, const LwValue *value, const char *text, GError **error)
{
  if (value->error != NULL)
    return lw_fail (error, LW_ERROR_FAILED, "%s", value->error->message);
  if (is_const (scope, value, text))
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is const."));
  if (value->space == LW_SPACE_CONSTANT || value->space == LW_SPACE_PARAMETER)
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is in %s memory, which is read-only."),
                    lw_space_get_name (value->space));
  if (value->operand.is_computed)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The debugger has no place to write it to."));
  if (value->kind > LW_VALUE_POINTER)
    return lw_fail (error, LW_ERROR_FAILED, _ ("Expand it, and change its parts one by one."));
  if (value->operand.stand_in.carrier != NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The debugger cannot write a %s here."),
                    value->type);
  return lw_check_device_write (scope, &value->operand, error);
}

static gboolean
assign (const LwScope *scope, const char *target, const char *source, GError **error)
{
  g_autofree char *assignment = g_strdup_printf ("(%s) = (%s)", target, source);
  g_autofree char *result =
      lw_gdb_evaluate_unguarded (scope->job, &scope->context, assignment, error);

  return result != NULL;
}

static gboolean
read_alike (const LwScope *scope, const char *one, const char *other)
{
  g_autofree char *first = lw_gdb_evaluate (scope->job, &scope->context, one, NULL);
  g_autofree char *second = lw_gdb_evaluate (scope->job, &scope->context, other, NULL);

  return first != NULL && g_strcmp0 (first, second) == 0;
}

/* Writes by address. A bit-field shows only in that its address holds something else. */
static gboolean
assign_fetched (const LwScope *scope, const LwValue *variable, const char *source, GError **error)
{
  g_auto (LwOperand) word = variable->operand;
  g_autofree char *old = g_strdup_printf ("%" G_GINT64_FORMAT, (gint64) variable->bits);

  word.text = g_strdup (word.text);
  if (!lw_resolve_for_writing (scope, &word, error))
    return FALSE;

  if (variable->kind == LW_VALUE_NUMBER && read_alike (scope, word.text, variable->operand.text))
    {
      if (!assign (scope, word.text, source, error))
        return FALSE;
      if (read_alike (scope, word.text, variable->operand.text))
        return TRUE;
      assign (scope, word.text, old, NULL);
    }
  return lw_fail (error, LW_ERROR_FAILED, _ ("The debugger cannot write this member from here."));
}

static gboolean
is_past_e4m3_limit (const LwScope *scope, const LwOperand *source)
{
  g_autoptr (LwValue) value = lw_value_new_for_operand (scope, source, 0);

  return !(fabs (value->real) <= E4M3_LIMIT);
}

static gboolean
evaluate_assignment (const LwScope *scope, const char *target, const char *text, GError **error)
{
  g_autoptr (LwValue) variable = lw_evaluate_bare (scope, target, 0);
  g_auto (LwOperand) source = { 0 };

  if (!check_assignable (scope, variable, target, error) ||
      !lw_resolve (scope, text, FALSE, &source, error))
    return FALSE;
  if (source.stand_in.carrier != NULL && !source.points_to_stand_in)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The debugger cannot compute with this %s."),
                    source.stand_in.name);

  if (!lw_resolve_device_pointers (scope, (LwOperand[]){ variable->operand, source }, 2, TRUE,
                                   error))
    return FALSE;

  lw_resolve_device_number (scope, &source);
  if (variable->number == LW_NUMBER_E4M3 && is_past_e4m3_limit (scope, &source))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The debugger cannot write an e4m3 of a magnitude above %d."), E4M3_LIMIT);
  if (variable->operand.access == LW_ACCESS_FETCHED)
    return assign_fetched (scope, variable, source.text, error);
  return assign (scope, variable->operand.text, source.text, error);
}

static void
assignment_free (gpointer data)
{
  Assignment *assignment = data;

  g_object_unref (assignment->session);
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

  lw_scope_init (&scope, assignment->session, job, assignment->view);
  if (!evaluate_assignment (&scope, assignment->target, assignment->text, &error) &&
      !lw_job_is_cancelled (job))
    lw_session_report_problem (assignment->session, _ ("Cannot change “%s”. %s"),
                               assignment->target, error->message);
  else
    lw_session_invalidate (assignment->session);
}

/* Sets the variable @target to the expression @text, and then every dock follows. A refusal comes
 * as the session's "problem". */
void
lw_assign (LwSession *session, const char *target, const char *text)
{
  LwView *view = lw_session_get_view (session);
  Assignment *assignment;

  if (view == NULL || !lw_session_is_live (session))
    {
      lw_session_report_problem (session, _ ("Cannot change “%s”. %s"), target,
                                 view == NULL ? _ ("The program is not stopped.")
                                              : _ ("A dump cannot be changed."));
      return;
    }

  assignment = g_new (Assignment, 1);
  *assignment = (Assignment){ g_object_ref (session), lw_view_ref (view), g_strdup (target),
                              g_strdup (text) };
  lw_session_start_job (session, LW_PRIORITY_CONTROL, run_assignment, assignment, assignment_free);
}

/* The value as an expression: without the character after a number, or the text after a pointer. */
char *
lw_value_dup_editable (const LwValue *self)
{
  return g_ascii_isdigit (self->text[*self->text == '-'])
             ? g_strndup (self->text, strcspn (self->text, " "))
             : g_strdup (self->text);
}
