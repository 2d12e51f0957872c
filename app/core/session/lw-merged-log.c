#include "core/session/lw-merged-log.h"

#include <glib/gi18n.h>

#include "core/base/lw-rank-list.h"

#define GATHER_MSEC 1000

struct _LwMergedLog
{
  LwLog *output;
  GHashTable *ranks;   /* their numbers, by their logs */
  GPtrArray *lines;    /* that have yet to be written */
  GHashTable *by_text; /* the last of those lines that has it */
  guint source;
};

typedef struct
{
  LwLogLevel level;
  char *text;
  char *file;
  int line;
  GArray *ranks;
} Line;

static void
line_free (gpointer data)
{
  Line *line = data;

  g_free (line->text);
  g_free (line->file);
  g_array_unref (line->ranks);
  g_free (line);
}

void
lw_merged_log_flush (LwMergedLog *self)
{
  g_clear_handle_id (&self->source, g_source_remove);
  for (guint i = 0; i < self->lines->len; i++)
    {
      const Line *line = g_ptr_array_index (self->lines, i);
      g_autofree char *ranks = lw_rank_list_format ((guint *) line->ranks->data, line->ranks->len);

      lw_log_add_at (self->output, line->level, line->file, line->line,
                     ngettext ("Rank %s: %s", "Ranks %s: %s", line->ranks->len), ranks, line->text);
    }
  g_hash_table_remove_all (self->by_text);
  g_ptr_array_set_size (self->lines, 0);
}

static gboolean
on_gathered (gpointer data)
{
  LwMergedLog *self = data;

  self->source = 0;
  lw_merged_log_flush (self);
  return G_SOURCE_REMOVE;
}

static gboolean
has_rank (const Line *line, guint rank)
{
  for (guint i = line->ranks->len; i-- > 0;)
    if (g_array_index (line->ranks, guint, i) == rank)
      return TRUE;
  return FALSE;
}

/* What one rank says twice, as a tracepoint may, is written twice. */
static void
on_added (LwMergedLog *self, const LwLogEntry *entry, LwLog *log)
{
  guint rank = GPOINTER_TO_UINT (g_hash_table_lookup (self->ranks, log));
  Line *line = g_hash_table_lookup (self->by_text, entry->text);

  if (line == NULL || has_rank (line, rank))
    {
      line = g_new (Line, 1);
      *line = (Line){ entry->level, g_strdup (entry->text), g_strdup (entry->file), entry->line,
                      g_array_new (FALSE, FALSE, sizeof (guint)) };
      g_ptr_array_add (self->lines, line);
      g_hash_table_replace (self->by_text, line->text, line);
    }
  g_array_append_val (line->ranks, rank);
  lw_log_clear (log);
  if (self->source == 0)
    self->source = g_timeout_add (GATHER_MSEC, on_gathered, self);
}

LwLog *
lw_merged_log_open (LwMergedLog *self, guint rank)
{
  LwLog *log = g_object_new (LW_TYPE_LOG, NULL);

  g_hash_table_insert (self->ranks, g_object_ref (log), GUINT_TO_POINTER (rank));
  g_signal_connect_swapped (log, "added", G_CALLBACK (on_added), self);
  return log;
}

LwMergedLog *
lw_merged_log_new (LwLog *output)
{
  LwMergedLog *self = g_new0 (LwMergedLog, 1);

  self->output = g_object_ref (output);
  self->ranks = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
  self->lines = g_ptr_array_new_with_free_func (line_free);
  self->by_text = g_hash_table_new (g_str_hash, g_str_equal);
  return self;
}

static void
close_log (gpointer log, gpointer rank, gpointer self)
{
  g_signal_handlers_disconnect_by_data (log, self);
}

void
lw_merged_log_free (LwMergedLog *self)
{
  lw_merged_log_flush (self);
  g_hash_table_foreach (self->ranks, close_log, self);
  g_hash_table_unref (self->ranks);
  g_hash_table_unref (self->by_text);
  g_ptr_array_unref (self->lines);
  g_object_unref (self->output);
  g_free (self);
}
