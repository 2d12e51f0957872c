#include "core/gdb/lw-gdb-symbols.h"

#include <string.h>

#include "core/gdb/lw-batch.h"

void
lw_line_info_clear (LwLineInfo *self)
{
  g_clear_pointer (&self->file, g_free);
}

static guint64
address_after (const char *text, const char *words)
{
  const char *found = g_strrstr (text, words);

  return found != NULL ? g_ascii_strtoull (found + strlen (words), NULL, 16) : 0;
}

/* MI has no command for this. The console says
 * Line 52 of "lab.cu" starts at address 0x… <f+8> and ends at 0x… <f+24>. */
static gboolean
parse_line_info (const char *text, LwLineInfo *info)
{
  const char *name = text != NULL ? strstr (text, " of \"") : NULL;
  const char *name_end = name != NULL ? strstr (name, "\" starts at") : NULL;

  if (name != NULL && name_end == NULL)
    name_end = strstr (name, "\" is at");
  if (name_end == NULL || !g_str_has_prefix (text, "Line "))
    return FALSE;

  name += strlen (" of \"");
  info->file = g_strndup (name, (gsize) (name_end - name));
  info->line = (int) g_ascii_strtoll (text + strlen ("Line "), NULL, 10);
  info->start = address_after (name_end, "at address ");
  info->end = MAX (address_after (name_end, "ends at "), info->start);
  return TRUE;
}

gboolean
lw_gdb_find_line (LwJob *job, const LwContext *context, guint64 pc, LwLineInfo *info)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_console (batch, "info line *0x%" G_GINT64_MODIFIER "x", pc);

  return lw_batch_run_for (batch, reply, NULL) && parse_line_info (reply->console, info);
}

char *
lw_gdb_find_function (LwJob *job, guint64 pc)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply =
      lw_batch_add_console (batch, "info symbol 0x%" G_GINT64_MODIFIER "x", pc);
  const char *section;
  const char *offset;

  if (!lw_batch_run_for (batch, reply, NULL) || reply->console == NULL ||
      (section = strstr (reply->console, " in section ")) == NULL)
    return NULL;
  offset = g_strrstr_len (reply->console, section - reply->console, " + ");
  return g_utf8_make_valid (reply->console, (offset != NULL ? offset : section) - reply->console);
}

/* A GPU module has a section for each function, where a linked program has one for all. The program
 * may be running. */
gboolean
lw_gdb_is_device_code (LwJob *job, guint64 address)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply =
      lw_batch_add_console (batch, "info symbol 0x%" G_GINT64_MODIFIER "x", address);

  return lw_batch_run_for (batch, reply, NULL) && reply->console != NULL &&
         strstr (reply->console, " in section .text.") != NULL;
}

gboolean
lw_gdb_find_main (LwJob *job, LwLineInfo *info)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_console (batch, "info line main");
  g_autoptr (LwBatch) next = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *source = lw_batch_add (next, "-file-list-exec-source-file");
  const char *path;

  if (!lw_batch_run_for (batch, reply, NULL) || !parse_line_info (reply->console, info))
    return FALSE;

  /* Only now: with debug information that it cannot read, this command crashes gdb 13. */
  lw_batch_run (next, NULL);
  path = lw_mi_get_string (source->results, "fullname");
  if (path != NULL)
    {
      g_free (info->file);
      info->file = g_strdup (path);
    }
  return TRUE;
}

static char *
build_name_pattern (const char *name)
{
  GString *pattern = g_string_new ("^");

  for (const char *p = name; *p != '\0'; p++)
    {
      if (strchr (".*[\\^$", *p) != NULL)
        g_string_append_c (pattern, '\\');
      g_string_append_c (pattern, *p);
    }
  return g_string_free (g_string_append_c (pattern, '$'), FALSE);
}

GStrv
lw_gdb_list_sources (LwJob *job, const char *base_name)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  g_autofree char *pattern = base_name != NULL ? build_name_pattern (base_name) : g_strdup (".");
  const LwMiReply *reply =
      lw_batch_add_quoted (batch, "-file-list-exec-source-files --basename --", "%s", pattern);
  const LwMiValue *files;

  lw_batch_run (batch, NULL);
  files = lw_mi_get (reply->results, "files");
  for (guint i = 0; i < lw_mi_length (files); i++)
    {
      const char *path = lw_mi_get_string (lw_mi_nth (files, i), "fullname");

      if (path == NULL)
        path = lw_mi_get_string (lw_mi_nth (files, i), "file");
      /* Such names as <built-in> are the compiler's, and no files. */
      if (path != NULL && !g_str_has_suffix (path, ">"))
        g_strv_builder_add (paths, path);
    }
  return g_strv_builder_end (paths);
}

char *
lw_gdb_dup_producer (LwJob *job, const LwContext *context)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply;
  const char *producer;

  lw_batch_add_console (batch, "frame"); /* makes the frame's file the current one */
  reply = lw_batch_add_console (batch, "info source");
  if (!lw_batch_run_for (batch, reply, NULL) ||
      (producer = strstr (reply->console, "Producer is ")) == NULL)
    return NULL;

  producer += strlen ("Producer is ");
  return g_utf8_make_valid (producer, (gssize) strcspn (producer, "\n"));
}

gboolean
lw_producer_is_optimising (const char *producer)
{
  const char *flag = producer != NULL ? g_strrstr (producer, " -O") : NULL;

  return flag != NULL && flag[3] != '0';
}
