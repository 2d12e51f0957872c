/* A data breakpoint watches the memory that its expression names now, whatever goes out of scope
 * later. */

#include "core/run/lw-data-breakpoint.h"

#include <glib/gi18n.h>

#include "core/values/lw-value.h"

/* What the processor's debug registers cover. For more, the debugger would single-step the program.
 */
#define MAX_SIZE 32

typedef struct
{
  LwSession *session;
  LwView *view;
  char *expression;
} Request;

static char *
resolve (const LwScope *scope, const char *expression, GError **error)
{
  g_autoptr (LwValue) value = lw_evaluate (scope, expression);
  g_autofree char *pointer = g_strdup_printf ("&(%s)", expression);
  LwPlace place = { 0 };

  if (value->error != NULL)
    g_propagate_error (error, g_error_copy (value->error));
  else if (scope->view->kernel != NULL || (lw_evaluate_place (scope, pointer, &place, error) &&
                                           place.address.space != LW_SPACE_HOST))
    lw_fail (
        error, LW_ERROR_FAILED,
        _ ("The GPU has no data breakpoints, and cuda-gdb would accept one and never stop. Use "
           "a breakpoint with a condition instead."));
  else if (*error == NULL && (place.size == 0 || place.size > MAX_SIZE))
    lw_fail (error, LW_ERROR_FAILED,
             _ ("The processor can watch at most %d bytes. Choose a member or an element."),
             MAX_SIZE);

  if (*error != NULL)
    return NULL;
  if (value->kind == LW_VALUE_NUMBER || value->kind == LW_VALUE_POINTER)
    return g_strdup_printf ("*(%s *) 0x%" G_GINT64_MODIFIER "x",
                            value->kind == LW_VALUE_NUMBER ? value->type : "void *",
                            place.address.offset);
  return g_strdup_printf ("*(unsigned char (*)[%u]) 0x%" G_GINT64_MODIFIER "x", (guint) place.size,
                          place.address.offset);
}

static void
add (LwJob *job, gpointer data)
{
  Request *request = data;
  g_autoptr (LwBreakpoint) breakpoint = g_object_new (LW_TYPE_BREAKPOINT, NULL);
  g_auto (LwScope) scope = { 0 };
  g_autoptr (GError) error = NULL;

  lw_scope_init (&scope, request->session, job, request->view);
  breakpoint->data = g_strdup (request->expression);
  breakpoint->watched = resolve (&scope, request->expression, &error);

  if (lw_job_is_cancelled (job))
    return;
  if (breakpoint->watched != NULL)
    lw_breakpoints_add (lw_session_get_breakpoints (request->session), breakpoint);
  else
    lw_session_report_problem (request->session, _ ("Cannot break when “%s” changes. %s"),
                               request->expression, error->message);
}

static void
request_free (gpointer data)
{
  Request *request = data;

  g_object_unref (request->session);
  lw_view_unref (request->view);
  g_free (request->expression);
  g_free (request);
}

/* The program must be stopped. A refusal comes as the session's "problem". */
void
lw_data_breakpoint_add (LwSession *session, const char *expression)
{
  Request *request = g_new (Request, 1);

  *request = (Request){ g_object_ref (session), lw_view_ref (lw_session_get_view (session)),
                        g_strdup (expression) };
  lw_session_start_job (session, LW_PRIORITY_CONTROL, add, request, request_free);
}
