#include "core/gdb/lw-gdb-values.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>

#include "core/gdb/lw-backend-private.h"
#include "mi/lw-mi-quote.h"

#define CALL_LIMIT_SECONDS 3

void
lw_raw_value_free (LwRawValue *self)
{
  g_free (self->name);
  g_free (self->handle);
  g_free (self->type);
  g_free (self->text);
  g_free (self);
}

static char *
dup_valid (const LwMiValue *fields, const char *name)
{
  const char *text = lw_mi_get_string (fields, name);

  return text != NULL ? g_utf8_make_valid (text, -1) : NULL;
}

static LwRawValue *
parse_value (const LwMiValue *fields, const char *name_field)
{
  LwRawValue *value = g_new0 (LwRawValue, 1);
  const char *hint = lw_mi_get_string (fields, "displayhint");

  value->name = dup_valid (fields, name_field);
  value->type = dup_valid (fields, "type");
  value->text = dup_valid (fields, "value");
  value->n_children = lw_mi_get_int (fields, "numchild", 0);
  value->is_argument = lw_mi_get_int (fields, "arg", 0);
  value->is_container = lw_mi_get_int (fields, "dynamic", 0);
  value->is_map = g_strcmp0 (hint, "map") == 0;
  value->is_string = g_strcmp0 (hint, "string") == 0;
  if (lw_mi_get (fields, "numchild") != NULL)
    value->handle = g_strdup (lw_mi_get_string (fields, "name"));
  return value;
}

static GPtrArray *
parse_values (const LwMiValue *list, const char *name_field)
{
  GPtrArray *values = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_raw_value_free);

  for (guint i = 0; i < lw_mi_length (list); i++)
    if (lw_mi_get_string (lw_mi_nth (list, i), name_field) != NULL)
      g_ptr_array_add (values, parse_value (lw_mi_nth (list, i), name_field));
  return values;
}

/* cuda-gdb leaves constants out of its list, and names them only in the description of a scope. */
static void
add_constants (GPtrArray *locals, const char *scope)
{
  g_auto (GStrv) lines = g_strsplit (scope, "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      char *end = strstr (lines[i], " is a constant");
      const char *name = lines[i] + strlen ("Symbol ");
      gboolean is_listed = FALSE;

      if (end == NULL || !g_str_has_prefix (lines[i], "Symbol ") || end < name)
        continue;
      *end = '\0';
      for (guint j = 0; j < locals->len; j++)
        is_listed |= g_str_equal (((LwRawValue *) g_ptr_array_index (locals, j))->name, name);

      if (!is_listed)
        {
          LwRawValue *constant = g_new0 (LwRawValue, 1);

          constant->name = g_utf8_make_valid (name, -1);
          g_ptr_array_add (locals, constant);
        }
    }
}

/* Innermost scope first, so a shadowed name comes twice. Only simple values have their text:
 * printing a container that has not been constructed yet can take seconds. */
GPtrArray *
lw_gdb_list_locals (LwJob *job, const LwContext *context, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply =
      lw_batch_add (batch, "-stack-list-variables --no-frame-filters --simple-values");
  const LwMiReply *scope =
      context->focus.on_device ? lw_batch_add_console (batch, "info scope *$pc") : NULL;
  GPtrArray *locals;

  if (!lw_batch_run_for (batch, reply, error))
    return NULL;

  locals = parse_values (lw_mi_get (reply->results, "variables"), "name");
  if (scope != NULL && scope->error == NULL)
    add_constants (locals, scope->console);
  return locals;
}

char *
lw_gdb_evaluate (LwJob *job, const LwContext *context, const char *expression, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_evaluation (batch, "%s", expression);

  if (!lw_batch_run_for (batch, reply, error))
    return NULL;
  return lw_mi_get (reply->results, "value") != NULL ? dup_valid (reply->results, "value")
                                                     : g_strdup ("");
}

/* Variable objects are never updated, only made anew: on the GPU they go out of scope at the first
 * update, and a fresh one cannot hold anything from another stop or lane. */
LwRawValue *
lw_gdb_describe_pointer (LwJob *job,
                         const LwContext *context,
                         const char *expression,
                         guint64 *target_size,
                         GError **error)
{
  static guint64 serial;
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  g_autofree char *handle = g_strdup_printf ("v%" G_GUINT64_FORMAT, ++serial);
  g_autofree char *command = g_strdup_printf ("-var-create %s *", handle);
  const LwMiReply *reply = lw_batch_add_quoted (batch, command, "%s", expression);
  const LwMiReply *size =
      target_size != NULL ? lw_batch_add_evaluation (batch, "sizeof (*(%s))", expression) : NULL;
  g_autoptr (LwRawValue) value = NULL;
  g_autofree char *text = NULL;

  lw_batch_run (batch, NULL);
  if (batch->n_answered > 0)
    lw_job_defer (job, g_strdup_printf ("-var-delete %s", handle));
  if (size != NULL)
    *target_size = (guint64) lw_mi_get_int (size->results, "value", 0);

  if (reply->error == NULL)
    value = parse_value (reply->results, "exp");
  if (value != NULL && value->type != NULL &&
      (value->is_container || (value->text != NULL && *value->text != '\0')))
    return g_steal_pointer (&value);

  /* A variable object does not say what went wrong. */
  text = lw_gdb_evaluate (job, context, expression, error);
  if (text == NULL)
    return NULL;
  if (value == NULL)
    value = g_new0 (LwRawValue, 1);
  g_free (value->text);
  value->text = g_steal_pointer (&text);
  return g_steal_pointer (&value);
}

LwRawValue *
lw_gdb_describe (LwJob *job, const LwContext *context, const char *expression, GError **error)
{
  return lw_gdb_describe_pointer (job, context, expression, NULL, error);
}

/* Not for a large array: the debugger makes all its children, whatever the range. */
GPtrArray *
lw_gdb_list_children (LwJob *job,
                      const LwContext *context,
                      const char *handle,
                      guint64 first,
                      guint count,
                      gboolean *more,
                      GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  g_autofree char *quoted = lw_mi_quote (handle);
  const LwMiReply *reply = lw_batch_add (
      batch, "-var-list-children --all-values %s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, quoted,
      first, first + count);

  if (!lw_batch_run_for (batch, reply, error))
    return NULL;
  if (more != NULL)
    *more = lw_mi_get_int (reply->results, "has_more", 0);
  return parse_values (lw_mi_get (reply->results, "children"), "exp");
}

typedef struct
{
  LwMiProcess *process;
  guint source;
} CallLimit;

/* During a call the debugger reads no commands, but it still takes a signal. */
static gboolean
abandon_call (gpointer data)
{
  CallLimit *limit = data;

  limit->source = 0;
  lw_mi_process_signal (limit->process, SIGINT);
  return G_SOURCE_REMOVE;
}

/* Evaluates once, letting the expression assign and call. Breakpoints are off meanwhile, so that
 * the program cannot be left standing inside the call. */
char *
lw_gdb_evaluate_unguarded (LwJob *job,
                           const LwContext *context,
                           const char *expression,
                           GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_WRITES);
  CallLimit limit = { lw_backend_get_process (lw_job_get_backend (job)), 0 };
  const LwMiReply *reply;
  gboolean timed_out;
  gboolean ran;

  if (!context->focus.on_device)
    lw_batch_add (batch, "-break-disable");
  reply = lw_batch_add_evaluation (batch, "%s", expression);
  if (!context->focus.on_device)
    lw_batch_add (batch, "-break-enable");

  limit.source = g_timeout_add (CALL_LIMIT_SECONDS * 1000, abandon_call, &limit);
  ran = lw_batch_run (batch, error);
  timed_out = limit.source == 0;
  g_clear_handle_id (&limit.source, g_source_remove);

  if (ran && timed_out && reply->error != NULL)
    lw_fail (error, LW_ERROR_FAILED,
             _ ("The call did not return within %d seconds, and was abandoned."),
             CALL_LIMIT_SECONDS);
  else if (ran && lw_reply_check (reply, error))
    return lw_mi_get (reply->results, "value") != NULL ? dup_valid (reply->results, "value")
                                                       : g_strdup ("");
  return NULL;
}

static char *
ask_console (LwJob *job,
             const LwContext *context,
             const char *command,
             const char *argument,
             const char *prefix)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_console (batch, "%s %s", command, argument);

  if (!lw_batch_run_for (batch, reply, NULL) || !g_str_has_prefix (reply->console, prefix))
    return NULL;
  return g_strstrip (g_utf8_make_valid (reply->console + strlen (prefix), -1));
}

/* The code of nvcc's functions, one for each .cu file, that register variables with the runtime. It
 * is kept until the list of those functions changes. */
static const char *
get_registrations (LwJob *job, const LwContext *context, const char *places)
{
  GObject *backend = G_OBJECT (lw_job_get_backend (job));
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  g_autoptr (GString) code = g_string_new (NULL);

  if (g_strcmp0 (g_object_get_data (backend, "lw-registrars"), places) == 0)
    return g_object_get_data (backend, "lw-registrations");

  for (const char *p = places; (p = strstr (p, "address 0x")) != NULL; p++)
    lw_batch_add_console (batch, "disassemble 0x%" G_GINT64_MODIFIER "x",
                          g_ascii_strtoull (p + strlen ("address "), NULL, 16));
  if (!lw_batch_run (batch, NULL))
    return "";

  for (guint i = 0; i < batch->replies->len; i++)
    if (((LwMiReply *) batch->replies->pdata[i])->error == NULL)
      g_string_append (code, ((LwMiReply *) batch->replies->pdata[i])->console);
  g_object_set_data_full (backend, "lw-registrars", g_strdup (places), g_free);
  g_object_set_data_full (backend, "lw-registrations", g_strdup (code->str), g_free);
  return g_object_get_data (backend, "lw-registrations");
}

/* Whether @name, in host code, is the stand-in for a variable on the GPU. Nothing marks those but
 * that their addresses are registered with the runtime. */
gboolean
lw_gdb_is_shadow (LwJob *job, const LwContext *context, const char *name)
{
  g_autofree char *place =
      ask_console (job, context, "info address", name + strspn (name, ":"), "Symbol");
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_evaluation (batch, "(void *) &%s", name);
  const LwMiReply *registrars =
      lw_batch_add_console (batch, "info line __nv_cudaEntityRegisterCallback");
  const char *address;

  if (place == NULL || strstr (place, "is static storage") == NULL ||
      !lw_batch_run_for (batch, reply, NULL) || registrars->error != NULL ||
      (address = lw_mi_get_string (reply->results, "value")) == NULL)
    return FALSE;

  for (const char *p = get_registrations (job, context, registrars->console);
       (p = strstr (p, address)) != NULL; p++)
    if (!g_ascii_isxdigit (p[strlen (address)]))
      return TRUE;
  return FALSE;
}

/* Whether the debugger knows the types of @function, as it does not from line information alone. */
gboolean
lw_gdb_has_types (LwJob *job, const LwContext *context, const char *function)
{
  g_autofree char *quoted = g_strdup_printf ("'%s'", function);
  g_autofree char *type = ask_console (job, context, "whatis", quoted, "type = ");

  return type != NULL && strstr (type, "no debug info") == NULL;
}

/* Gives @expression itself if the debugger cannot tell. */
char *
lw_gdb_expand_macros (LwJob *job, const LwContext *context, const char *expression)
{
  char *expansion = ask_console (job, context, "macro expand", expression, "expands to:");

  return expansion != NULL ? expansion : g_strdup (expression);
}

/* Where the last part of "a::b<c::d>" starts. */
static const char *
skip_scopes (const char *name)
{
  const char *last = name;
  int depth = 0;

  for (const char *p = name; *p != '\0'; p++)
    {
      depth += (*p == '<') - (*p == '>');
      if (depth == 0 && g_str_has_prefix (p, "::"))
        last = p + 2;
    }
  return last;
}

/* How to write the type @name in an expression. Up to 13.0, cuda-gdb knows a type in a namespace or
 * a class only by its last name, which will do unless it leads to a namesake. */
char *
lw_gdb_name_type (LwJob *job, const LwContext *context, const char *name)
{
  const char *last = skip_scopes (name);
  g_autofree char *whole = NULL;
  g_autofree char *cast = NULL;
  g_autofree char *found = NULL;
  g_autofree char *wanted = NULL;

  if (last == name || (whole = ask_console (job, context, "whatis", name, "type = ")) != NULL)
    return g_strdup (name);

  cast = g_strdup_printf ("(%s *) 0", last);
  found = ask_console (job, context, "whatis", cast, "type = ");
  if (found == NULL)
    return g_strdup (name);

  /* Device code records no namespaces. */
  wanted = g_strndup (name, (gsize) (last - name));
  return g_strdup (context->focus.on_device || g_str_has_prefix (found, wanted) ? last : name);
}

/* The members by which nvcc describes the base classes of @expression in device code. */
GStrv
lw_gdb_list_base_members (LwJob *job, const LwContext *context, const char *expression)
{
  g_autofree char *type = ask_console (job, context, "ptype/mt", expression, "type = ");
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (const char *p = type; p != NULL && (p = strstr (p, " " LW_BASE_MEMBER_PREFIX)) != NULL; p++)
    {
      g_autofree char *name = g_strndup (p + 1, strcspn (p + 1, ";"));

      g_strv_builder_add (names, name);
    }
  return g_strv_builder_end (names);
}

/* What a type's name stands for, or the type of an expression, once all typedefs are gone, or NULL.
 * The debugger answers with the whole definition of a class or an enum, of which only the name and
 * the declarator are kept. */
char *
lw_gdb_resolve_type (LwJob *job, const LwContext *context, const char *name)
{
  g_autofree char *type = ask_console (job, context, "ptype/mt", name, "type = ");
  g_autoptr (GRegex) definition = NULL;

  if (type == NULL || strchr (type, '{') == NULL)
    return g_steal_pointer (&type);

  definition =
      g_regex_new ("(?:struct|class|union|enum class|enum) (.*?)(?: : | \\[with | ?\\{).*\\}",
                   G_REGEX_DOTALL, 0, NULL);
  return g_regex_replace (definition, type, -1, 0, "\\1", 0, NULL);
}
