/* What names stand for: questions that read no value. */

#include "core/gdb/lw-gdb-names.h"

#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-answers.h"
#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-gdb-caches.h"

static char *
ask_console (LwJob *job,
             const LwContext *context,
             const char *command,
             const char *argument,
             const char *prefix)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_console (batch, "%s %s", command, argument);

  /* A variable of the debugger's can change its type at any time. */
  if (!(strchr (argument, '$') == NULL ? lw_batch_run_once : lw_batch_run) (batch, NULL) ||
      reply->error != NULL || !g_str_has_prefix (reply->console, prefix))
    return NULL;
  return g_strstrip (g_utf8_make_valid (reply->console + strlen (prefix), -1));
}

/* The code of nvcc's functions, one for each .cu file, that register variables with the runtime. It
 * is kept until the list of those functions changes. */
static const char *
get_registrations (LwJob *job, const LwContext *context, const char *places)
{
  /* The debugger disassembles for the processor that has the focus. */
  static const LwContext main_thread = { .focus.host_thread = 1 };
  LwGdbCaches *caches = lw_job_get_caches (job);
  g_autoptr (LwBatch) batch =
      lw_batch_new (job, context->focus.on_device ? &main_thread : context, LW_BATCH_READS);
  g_autoptr (GString) code = g_string_new (NULL);

  if (g_strcmp0 (caches->registrars, places) == 0)
    return caches->registrations;

  for (const char *p = places; (p = strstr (p, "address 0x")) != NULL; p++)
    lw_batch_add_console (batch, "disassemble 0x%" G_GINT64_MODIFIER "x",
                          g_ascii_strtoull (p + strlen ("address "), NULL, 16));
  if (!lw_batch_run (batch, NULL))
    return "";

  for (guint i = 0; i < batch->replies->len; i++)
    if (((LwMiReply *) batch->replies->pdata[i])->error == NULL)
      g_string_append (code, ((LwMiReply *) batch->replies->pdata[i])->console);
  lw_text_set (&caches->registrars, places);
  lw_text_set (&caches->registrations, code->str);
  return caches->registrations;
}

gboolean
lw_gdb_is_host_twin (LwJob *job, const LwContext *context, const char *name)
{
  g_autofree char *place = lw_gdb_dup_storage (job, context, name + strspn (name, ":"));
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_evaluation (batch, "(void *) &%s", name);
  const LwMiReply *registrars =
      lw_batch_add_console (batch, "info line __nv_cudaEntityRegisterCallback");
  const char *address;

  if (place == NULL || strstr (place, "is static storage") == NULL ||
      !lw_batch_run_once (batch, NULL) || reply->error != NULL || registrars->error != NULL ||
      (address = lw_mi_get_string (reply->results, "value")) == NULL)
    return FALSE;

  for (const char *p = get_registrations (job, context, registrars->console);
       (p = strstr (p, address)) != NULL; p++)
    if (!g_ascii_isxdigit (p[strlen (address)]))
      return TRUE;
  return FALSE;
}

gboolean
lw_gdb_is_local (LwJob *job, const LwContext *context, const char *name, char **global)
{
  g_autofree char *place = lw_gdb_dup_storage (job, context, name);
  g_autofree char *address = g_strconcat ("&", name, NULL);
  g_autofree char *symbol = NULL;

  *global = NULL;
  if (place == NULL || strstr (place, "is static storage") == NULL)
    return place != NULL;

  symbol = ask_console (job, context, "info symbol", address, "");
  *global = symbol != NULL && strstr (symbol, " in section ") != NULL
                ? g_strndup (symbol, strcspn (symbol, " "))
                : g_strdup (name);
  return FALSE;
}

gboolean
lw_gdb_is_in_register (LwJob *job, const LwContext *context, const char *name)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_evaluation (batch, "&%s", name);

  return lw_batch_run_once (batch, NULL) && reply->error != NULL &&
         strstr (reply->error, "which is in register") != NULL;
}

char *
lw_gdb_find_recorded_type (LwJob *job, const LwContext *context, const char *mangled)
{
  g_autofree char *place = lw_gdb_dup_storage (job, context, mangled);
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply =
      lw_batch_add_quoted (batch, "-symbol-info-variables --name", "^%s$", mangled);
  const LwMiValue *file;

  /* The search is slow in a large program. */
  if (place == NULL || !lw_batch_run_for (batch, reply, NULL))
    return NULL;

  file = lw_mi_nth (lw_mi_get (lw_mi_get (reply->results, "symbols"), "debug"), 0);
  return g_strdup (lw_mi_get_string (lw_mi_nth (lw_mi_get (file, "symbols"), 0), "type"));
}

gboolean
lw_gdb_has_types (LwJob *job, const LwContext *context, const char *function)
{
  g_autofree char *quoted = g_strdup_printf ("'%s'", function);
  g_autofree char *type = ask_console (job, context, "whatis", quoted, "type = ");

  return type != NULL && strstr (type, "no debug info") == NULL;
}

GStrv
lw_gdb_complete_name (LwJob *job,
                      const LwContext *context,
                      const char *prefix,
                      gboolean wants_functions)
{
  const char *command = wants_functions ? "break -function " : "output ";
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_quoted (batch, "-complete", "%s%s", command, prefix);
  const LwMiValue *matches =
      lw_batch_run_for (batch, reply, NULL) ? lw_mi_get (reply->results, "matches") : NULL;
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < lw_mi_length (matches); i++)
    {
      const char *line = lw_mi_nth (matches, i)->text;
      const char *start =
          line != NULL && g_str_has_prefix (line, command) ? line + strlen (command) : "";
      g_autofree char *name = g_utf8_make_valid (start, (gssize) strcspn (start, "(<@[."));

      g_strv_builder_add (names, name);
    }
  return g_strv_builder_end (names);
}

char *
lw_gdb_expand_macros (LwJob *job, const LwContext *context, const char *expression)
{
  /* What Step Out has returned is not worth a round trip. */
  char *expansion = lw_text_matches (expression, "^\\$\\d+$")
                        ? NULL
                        : ask_console (job, context, "macro expand", expression, "expands to:");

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

char *
lw_gdb_dup_storage (LwJob *job, const LwContext *context, const char *name)
{
  return ask_console (job, context, "info address", name, "Symbol");
}

char *
lw_gdb_dup_definition (LwJob *job, const LwContext *context, const char *name)
{
  return ask_console (job, context, "ptype/mtr", name, "type = ");
}

char *
lw_gdb_dup_interface (LwJob *job, const LwContext *context, const char *name)
{
  return ask_console (job, context, "ptype/tr", name, "type = ");
}

char *
lw_gdb_dup_declared_type (LwJob *job, const LwContext *context, const char *expression)
{
  return ask_console (job, context, "whatis", expression, "type = ");
}

char *
lw_gdb_find_declaration (LwJob *job, const LwContext *context, const char *type, int *line)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_quoted (batch, "-symbol-info-types --name", "^%s$", type);
  const LwMiValue *file;

  if (!lw_batch_run_for (batch, reply, NULL))
    return NULL;

  file = lw_mi_nth (lw_mi_get (lw_mi_get (reply->results, "symbols"), "debug"), 0);
  *line = lw_mi_get_int (lw_mi_nth (lw_mi_get (file, "symbols"), 0), "line", 0);
  return g_strdup (lw_mi_get_string (file, "fullname"));
}

GStrv
lw_definition_list_base_members (const char *definition)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (const char *p = definition; p != NULL && (p = strstr (p, " " LW_BASE_MEMBER_PREFIX)) != NULL;
       p++)
    {
      g_autofree char *name = g_strndup (p + 1, strcspn (p + 1, ";"));

      g_strv_builder_add (names, name);
    }
  return g_strv_builder_end (names);
}

char *
lw_gdb_demangle_type (LwJob *job, const char *mangled)
{
  g_autofree char *symbol = g_strconcat ("_ZTS", mangled, NULL);

  return ask_console (job, NULL, "demangle -l c++", symbol, "typeinfo name for ");
}

char *
lw_gdb_name_base_member (LwJob *job, const LwContext *context, const char *member)
{
  return lw_gdb_demangle_type (job, member + strlen (LW_BASE_MEMBER_PREFIX));
}

char *
lw_definition_dup_name (const char *definition)
{
  g_autoptr (GRegex) body = NULL;

  if (strchr (definition, '{') == NULL)
    return g_strdup (definition);

  body = g_regex_new ("(?:struct|class|union|enum class|enum) (.*?)(?: : | \\[with | ?\\{).*\\}",
                      G_REGEX_DOTALL, 0, NULL);
  return g_regex_replace (body, definition, -1, 0, "\\1", 0, NULL);
}

char *
lw_gdb_resolve_type (LwJob *job, const LwContext *context, const char *name)
{
  g_autofree char *definition = lw_gdb_dup_definition (job, context, name);

  return definition != NULL ? lw_definition_dup_name (definition) : NULL;
}
