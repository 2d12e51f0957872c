/* A data breakpoint watches the memory that its expression names now, whatever goes out of scope
 * later. */

#include "core/run/lw-data-breakpoint.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/inferior/lw-addin.h"
#include "core/run/lw-binder.h"
#include "core/values/lw-value-private.h"

/* What the processor's debug registers cover. For more, the debugger would single-step the program.
 */
#define MAX_SIZE 32
#define VARIABLE "$lanewise_watched_"

typedef struct
{
  LwInferior *inferior;
  LwView *view;
  char *expression;
} Request;

/* A variable of the debugger's that holds the address of @object, and so its type too, which may
 * have no name outside its scope. NULL if it has no address. */
static char *
keep_address (const LwScope *scope, const char *object)
{
  g_autofree char *variable =
      g_strdup_printf (VARIABLE "%u", lw_backend_next_serial (lw_job_get_backend (scope->job)));
  g_autofree char *assignment = g_strdup_printf ("(void *) (%s = &(%s))", variable, object);
  g_autofree char *result = lw_gdb_evaluate (scope->job, &scope->context, assignment, NULL);

  return result != NULL ? g_steal_pointer (&variable) : NULL;
}

static gboolean
read_alike (const LwScope *scope, const char *format, const char *one, const char *other)
{
  g_autofree char *first = g_strdup_printf (format, one);
  g_autofree char *second = g_strdup_printf (format, other);
  g_autofree char *a = lw_gdb_evaluate (scope->job, &scope->context, first, NULL);
  g_autofree char *b = lw_gdb_evaluate (scope->job, &scope->context, second, NULL);

  /* A reference has its address before its value. */
  return a != NULL && b != NULL && (g_str_equal (a, b) || *b == '@');
}

/* The address of a bit field is that of its neighbours too, so a member is reached through its
 * owner. NULL if @value is not a member. */
static char *
spell_member (const LwScope *scope, const LwValue *value)
{
  g_autoptr (GRegex) regex = g_regex_new (
      "^(?|\\((?:(.*)(\\.|->))?\\s*([\\w:]+)\\s*\\)|(?:(.*)(\\.|->))?\\s*([\\w:]+))$", 0, 0, NULL);
  g_auto (GStrv) parts = g_regex_split (regex, value->source, 0);
  g_autofree char *text = NULL;
  g_autoptr (LwValue) owner = NULL;
  g_autofree char *variable = NULL;
  g_autofree char *member = NULL;

  if (g_strv_length (parts) < 4 || lw_type_is_reference (value->type))
    return NULL;

  text = *parts[2] == '\0'  ? g_strdup ("*this")
         : *parts[2] == '-' ? g_strdup_printf ("*(%s)", parts[1])
                            : g_strdup (parts[1]);
  owner = lw_evaluate_bare (scope, text, 0);
  variable = owner->error == NULL ? keep_address (scope, owner->operand.text) : NULL;
  if (variable == NULL)
    return NULL;

  member = g_strdup_printf ("(*%s).%s", variable, parts[3]);
  return read_alike (scope, "(void *) &(%s)", member, value->operand.text)
             ? g_steal_pointer (&member)
             : NULL;
}

/* The debugger would follow a pointer in the old value into memory that has changed since. */
static gboolean
holds_pointer (const LwScope *scope, const LwValue *value)
{
  g_autoptr (GPtrArray) children = NULL;
  gboolean more;

  if (value->kind != LW_VALUE_STRUCT && value->kind != LW_VALUE_ARRAY)
    return value->kind == LW_VALUE_POINTER || value->kind == LW_VALUE_CONTAINER;

  children = lw_value_list_children (scope, value, 0, MAX_SIZE, &more);
  for (guint i = 0; i < children->len; i++)
    {
      const LwValue *child = g_ptr_array_index (children, i);

      if (lw_type_is_reference (child->type) || holds_pointer (scope, child))
        return TRUE;
    }
  return FALSE;
}

static gboolean
check_place (const LwScope *scope, const char *object, LwSpace home, LwPlace *place, GError **error)
{
  if (scope->view->kernel == NULL && !lw_place_find (scope, object, home, place, error))
    return FALSE;
  if (scope->view->kernel != NULL || place->address.space != LW_SPACE_HOST)
    return lw_fail (
        error, LW_ERROR_FAILED,
        _ ("The GPU has no data breakpoints, and cuda-gdb would accept one and never stop. Use "
           "Find Writer, or a breakpoint with a condition."));
  if (place->size == 0 || place->size > MAX_SIZE)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The processor can watch at most %d bytes. Choose a member or an element."),
                    MAX_SIZE);
  return TRUE;
}

/* The debugger's expression for the memory. Without a VARIABLE in it, it is for mere bytes. */
static char *
resolve (const LwScope *scope, const char *expression, GError **error)
{
  g_autoptr (LwValue) value = lw_evaluate (scope, expression);
  g_autofree char *object = NULL;
  g_autofree char *variable = NULL;
  g_autofree char *watched = NULL;
  LwPlace place = { 0 };

  if (value->error != NULL)
    {
      g_propagate_error (error, g_error_copy (value->error));
      return NULL;
    }

  object = value->is_slice
               ? g_strdup_printf ("*(%s)@%" G_GUINT64_FORMAT, value->operand.text, value->length)
               : g_strdup (value->operand.text);
  if (!check_place (scope, object, lw_operand_get_hidden_home (&value->operand), &place, error))
    return NULL;

  if (value->kind == LW_VALUE_NUMBER || value->kind == LW_VALUE_OTHER)
    watched = spell_member (scope, value);
  if (watched != NULL)
    return g_steal_pointer (&watched);

  if (value->kind == LW_VALUE_POINTER)
    {
      g_free (object);
      object = g_strdup_printf ("*(void **) 0x%" G_GINT64_MODIFIER "x", place.address.offset);
    }
  else if (holds_pointer (scope, value))
    return g_strdup_printf ("*(unsigned char (*)[%u]) 0x%" G_GINT64_MODIFIER "x",
                            (guint) place.size, place.address.offset);

  variable = keep_address (scope, object);
  watched = variable != NULL ? g_strconcat ("*", variable, NULL) : NULL;
  if (watched != NULL && read_alike (scope, "(%s)", watched, object))
    return g_steal_pointer (&watched);

  lw_fail (error, LW_ERROR_FAILED,
           _ ("The debugger cannot locate this bit field. Write it as “object.member”."));
  return NULL;
}

static void
add (LwJob *job, gpointer data)
{
  Request *request = data;
  g_autoptr (LwBreakpoint) breakpoint = g_object_new (LW_TYPE_BREAKPOINT, NULL);
  LwBinder *binder = lw_inferior_get_binder (request->inferior);
  LwBreakpointBinding *binding = lw_breakpoint_get_binding (breakpoint, binder);
  g_auto (LwScope) scope = { 0 };
  g_autoptr (GError) error = NULL;

  lw_scope_init (&scope, request->inferior, job, request->view);
  breakpoint->data = g_strdup (request->expression);
  binding->watched = resolve (&scope, request->expression, &error);

  if (lw_job_is_cancelled (job))
    return;
  if (binding->watched != NULL)
    lw_breakpoints_add (lw_binder_get_breakpoints (binder), breakpoint);
  else
    lw_inferior_report_problem (request->inferior, _ ("Cannot break when “%s” changes. %s"),
                                request->expression, error->message);
}

static void
request_free (gpointer data)
{
  Request *request = data;

  g_object_unref (request->inferior);
  lw_view_unref (request->view);
  g_free (request->expression);
  g_free (request);
}

void
lw_data_breakpoint_add (LwInferior *inferior, const char *expression)
{
  Request *request = g_new (Request, 1);

  *request = (Request){ g_object_ref (inferior), lw_view_ref (lw_inferior_get_view (inferior)),
                        g_strdup (expression) };
  lw_inferior_start_job (inferior, LW_PRIORITY_CONTROL, add, request, request_free);
}

static void
reword (const LwScope *scope, const LwRawValue *watched, const char *expression, char **text)
{
  char *bare = *text + (g_str_has_prefix (*text, "(void *) ") ? strlen ("(void *) ") : 0);
  g_autoptr (LwValue) value =
      lw_value_new (scope, &(LwRawValue){ .type = watched->type, .text = bare },
                    &(LwOperand){ .text = (char *) expression }, 0);

  lw_text_set (text, value->error == NULL ? value->text : NULL);
}

void
lw_data_breakpoint_explain (LwInferior *inferior, LwJob *job, LwStop *stop)
{
  LwBreakpointBinding *binding =
      lw_binder_find_number (lw_inferior_get_binder (inferior), stop->breakpoint);
  g_autofree char *expression = binding != NULL ? g_strdup (binding->watched) : NULL;
  g_autoptr (LwView) view = NULL;
  g_auto (LwScope) scope = { 0 };
  g_autoptr (LwRawValue) watched = NULL;

  if (expression == NULL || stop->old_value == NULL || stop->new_value == NULL ||
      (view = lw_inferior_read_view (inferior, job, &stop->focus, 0, NULL)) == NULL)
    return;

  lw_scope_init (&scope, inferior, job, view);
  if (strstr (expression, VARIABLE) != NULL)
    watched = lw_gdb_describe (job, &scope.context, expression, NULL);
  /* The text of a character array ends at the first null. */
  if (watched == NULL || g_str_equal (stop->old_value, stop->new_value))
    g_clear_pointer (&stop->old_value, g_free);
  else if (watched->n_children == 0)
    {
      reword (&scope, watched, expression, &stop->old_value);
      reword (&scope, watched, expression, &stop->new_value);
    }
}
