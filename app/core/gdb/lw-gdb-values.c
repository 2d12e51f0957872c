#include "core/gdb/lw-gdb-values.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-answers.h"
#include "core/gdb/lw-backend.h"
#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-gdb-run.h"
#include "mi/lw-mi-quote.h"

#define CALL_LIMIT_SECONDS 3

LwRawValue *
lw_raw_value_copy (const LwRawValue *self)
{
  LwRawValue *copy = g_memdup2 (self, sizeof *self);

  copy->name = g_strdup (self->name);
  copy->handle = g_strdup (self->handle);
  copy->type = g_strdup (self->type);
  copy->text = g_strdup (self->text);
  return copy;
}

void
lw_raw_value_free (LwRawValue *self)
{
  g_free (self->name);
  g_free (self->handle);
  g_free (self->type);
  g_free (self->text);
  g_free (self);
}

static LwRawValue *
parse_value (const LwMiValue *fields, const char *name_field)
{
  LwRawValue *value = g_new0 (LwRawValue, 1);
  const char *hint = lw_mi_get_string (fields, "displayhint");

  value->name = lw_mi_dup_text (fields, name_field);
  value->type = lw_mi_dup_text (fields, "type");
  value->text = lw_mi_dup_text (fields, "value");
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

static gboolean
is_listed (const GPtrArray *locals, const char *name)
{
  for (guint i = 0; i < locals->len; i++)
    if (g_str_equal (((LwRawValue *) g_ptr_array_index (locals, i))->name, name))
      return TRUE;
  return FALSE;
}

/* MI leaves constants out of its list, and the console does not. The limit keeps that from reading
 * arrays. "info scope" would read nothing, but takes longer the longer the function is. */
static const LwMiReply *
ask_for_constants (LwBatch *batch, const char *kind)
{
  return lw_batch_add_console (batch, "with max-value-size 16 -- info %s", kind);
}

/* Each line of @listing is "NAME = VALUE". */
static void
add_constants (GPtrArray *locals, const LwMiReply *listing, gboolean are_arguments)
{
  g_auto (GStrv) lines = g_strsplit (listing->error == NULL ? listing->console : "", "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      gsize length = strcspn (lines[i], " ");
      g_autofree char *name = g_utf8_make_valid (lines[i], (gssize) length);
      LwRawValue *constant;

      if (length == 0 || !g_str_has_prefix (lines[i] + length, " = ") || is_listed (locals, name))
        continue;

      constant = g_new0 (LwRawValue, 1);
      constant->name = g_steal_pointer (&name);
      constant->is_argument = are_arguments;
      g_ptr_array_add (locals, constant);
    }
}

typedef struct
{
  const LwContext *context;
  LwBatch *constants; /* NULL if they are not wanted */
  LwMiValue *variables;
  GError **error;
} Listing;

static void
list_part (LwJob *job, guint part, gpointer data)
{
  Listing *self = data;

  if (part == 0)
    self->variables =
        lw_gdb_ask_once (job, self->context,
                         "-stack-list-variables --no-frame-filters --simple-values", self->error);
  else
    lw_batch_run (self->constants, NULL);
}

GPtrArray *
lw_gdb_list_locals (LwJob *job, const LwContext *context, gboolean with_constants, GError **error)
{
  gboolean asks = with_constants && context->focus.on_device;
  g_autoptr (LwBatch) batch = asks ? lw_batch_new (job, context, LW_BATCH_READS) : NULL;
  const LwMiReply *arguments = asks ? ask_for_constants (batch, "args") : NULL;
  const LwMiReply *others = asks ? ask_for_constants (batch, "locals") : NULL;
  Listing listing = { context, batch, .error = error };
  g_autoptr (LwMiValue) variables = NULL;
  GPtrArray *locals;

  lw_job_for_each (job, asks ? 2 : 1, list_part, &listing);
  if ((variables = listing.variables) == NULL || !lw_job_check (job, error))
    return NULL;

  locals = parse_values (lw_mi_get (variables, "variables"), "name");
  if (asks)
    {
      add_constants (locals, arguments, TRUE);
      add_constants (locals, others, FALSE);
    }
  return locals;
}

void
lw_gdb_add_local_names (LwJob *job, const LwContext *context, GHashTable *names)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply =
      lw_batch_add (batch, "-stack-list-variables --no-frame-filters --no-values");
  const LwMiValue *list =
      lw_batch_run_for (batch, reply, NULL) ? lw_mi_get (reply->results, "variables") : NULL;

  for (guint i = 0; i < lw_mi_length (list); i++)
    if (lw_mi_get_string (lw_mi_nth (list, i), "name") != NULL)
      g_hash_table_add (names, lw_mi_dup_text (lw_mi_nth (list, i), "name"));
}

char *
lw_gdb_evaluate (LwJob *job, const LwContext *context, const char *expression, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_evaluation (batch, "%s", expression);

  /* It may assign to a variable of the debugger's. */
  if (!(strchr (expression, '$') == NULL ? lw_batch_run_once : lw_batch_run) (batch, error) ||
      !lw_reply_check (reply, error))
    return NULL;
  return lw_mi_get (reply->results, "value") != NULL ? lw_mi_dup_text (reply->results, "value")
                                                     : g_strdup ("");
}

void
lw_gdb_set_variables (LwJob *job, const LwContext *context, const char *assignments)
{
  LwBatch *batch = lw_batch_new (job, context, LW_BATCH_READS);

  lw_batch_add_evaluation (batch, "%s", assignments);
  lw_batch_post (batch);
}

/* Variable objects are never updated, only made again: on the GPU they go out of scope at the first
 * update, and a fresh one cannot hold anything from another stop or lane. */
LwRawValue *
lw_gdb_describe_pointer (LwJob *job,
                         const LwContext *context,
                         const char *expression,
                         guint64 *target_size,
                         GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  g_autofree char *handle =
      g_strdup_printf ("v%u", lw_backend_next_serial (lw_job_get_backend (job)));
  g_autofree char *command = g_strdup_printf ("-var-create %s *", handle);
  const LwMiReply *reply = lw_batch_add_quoted (batch, command, "%s", expression);
  const LwMiReply *size =
      target_size != NULL ? lw_batch_add_evaluation (batch, "sizeof (*(%s))", expression) : NULL;
  g_autoptr (LwRawValue) value = NULL;
  g_autoptr (GError) failure = NULL;
  g_autofree char *text = NULL;

  /* A cancelled batch hides whether the object was made. One that was made ahead has another name.
   */
  if (lw_batch_run (batch, NULL) ? reply->error == NULL : batch->n_answered > 0)
    lw_job_defer (
        job, g_strdup_printf ("-var-delete %s", lw_mi_get_string (reply->results, "name") != NULL
                                                    ? lw_mi_get_string (reply->results, "name")
                                                    : handle));
  if (size != NULL)
    *target_size = (guint64) lw_mi_get_int (size->results, "value", 0);

  if (reply->error == NULL)
    value = parse_value (reply->results, "exp");
  if (value != NULL && value->type != NULL &&
      (value->is_container || (value->text != NULL && *value->text != '\0')))
    return g_steal_pointer (&value);

  if (!lw_reply_check (reply, &failure) &&
      (failure->code == LW_ERROR_SCOPE || failure->code == LW_ERROR_NO_VALUE))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  /* Otherwise a variable object does not say what went wrong. */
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

void
lw_gdb_show_raw (LwJob *job, const LwContext *context, const char *handle)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  g_autofree char *quoted = lw_mi_quote (handle);

  lw_batch_add (batch, "-var-set-visualizer %s None", quoted);
  lw_batch_run (batch, NULL);
}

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
  LwBackend *backend;
  guint source;
} CallLimit;

static gboolean
abandon_call (gpointer data)
{
  CallLimit *limit = data;

  limit->source = 0;
  lw_gdb_interrupt_command (limit->backend);
  return G_SOURCE_REMOVE;
}

char *
lw_gdb_evaluate_with_side_effects (LwJob *job,
                                   const LwContext *context,
                                   const char *expression,
                                   GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_ASSIGNS);
  CallLimit limit = { lw_job_get_backend (job), 0 };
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
    return lw_mi_get (reply->results, "value") != NULL ? lw_mi_dup_text (reply->results, "value")
                                                       : g_strdup ("");
  return NULL;
}
