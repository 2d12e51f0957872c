/* Questions about structs and classes. */

#include "core/gdb/lw-gdb-classes.h"

#include <string.h>

#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-gdb-caches.h"

#define TABLE "vtable for "

/* The answer is empty if there is none. */
static char *
ask (LwJob *job, const LwContext *context, const char *command, const char *argument)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_console (batch, "%s %s", command, argument);

  return g_strchomp (
      g_utf8_make_valid (lw_batch_run_for (batch, reply, NULL) ? reply->console : "", -1));
}

GStrv
lw_gdb_list_plain_members (LwJob *job, const LwContext *context, const char *expression)
{
  g_autofree char *type = ask (job, context, "ptype/mt", expression);
  g_auto (GStrv) lines = g_strsplit (type, "\n", -1);
  g_autoptr (GRegex) member = g_regex_new ("([A-Za-z_]\\w*)(?:\\[\\d+\\])*;$", 0, 0, NULL);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  if (g_strv_length (lines) < 2 || strstr (lines[0], " : ") != NULL)
    return NULL;

  for (guint i = 1; lines[i + 1] != NULL; i++)
    {
      const char *line = g_strstrip (lines[i]);
      g_autoptr (GMatchInfo) match = NULL;
      g_autofree char *name = NULL;

      if (*line == '\0' || g_str_has_suffix (line, ":") || g_str_has_prefix (line, "static "))
        continue;
      if (!g_regex_match (member, line, 0, &match))
        return NULL;
      name = g_match_info_fetch (match, 1);
      g_strv_builder_add (names, name);
    }
  return g_strv_builder_end (names);
}

char *
lw_gdb_find_table_owner (LwJob *job, const LwContext *context, const char *address)
{
  g_autofree char *symbol = ask (job, context, "info symbol", address);
  const char *offset = strstr (symbol, " + ");

  if (!g_str_has_prefix (symbol, TABLE) || offset == NULL)
    return NULL;
  return g_strndup (symbol + strlen (TABLE), (gsize) (offset - symbol) - strlen (TABLE));
}

gboolean
lw_gdb_is_only_type (LwJob *job, const char *name)
{
  GHashTable *counts = lw_job_get_caches (job)->n_definitions;
  g_autofree char *stem = g_strndup (name, strcspn (name, "<"));
  const char *colon = strrchr (stem, ':');

  if (g_hash_table_lookup (counts, name) == NULL)
    {
      g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
      const LwMiReply *reply =
          lw_batch_add_quoted (batch, "-symbol-info-types --name", "\\b%s\\(<.*>\\)*$",
                               colon != NULL ? colon + 1 : stem);

      if (lw_batch_run_for (batch, reply, NULL))
        g_hash_table_insert (counts, g_strdup (name),
                             GUINT_TO_POINTER (lw_mi_length (
                                 lw_mi_get (lw_mi_get (reply->results, "symbols"), "debug"))));
    }
  return GPOINTER_TO_UINT (g_hash_table_lookup (counts, name)) == 1;
}
