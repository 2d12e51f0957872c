#include "core/report/lw-ranks-reader.h"

#include <glib/gi18n.h>

#include "core/session/lw-session.h"

/* A debugger takes up to a gigabyte for the dump of a full GPU. */
#define MAX_WORKERS 8

struct _LwRanksReader
{
  GSettings *settings;
  char *debugger;
  GPtrArray
      *sessions; /* those that are idle, which remember the code that they have disassembled */
};

typedef struct _Reading Reading;
typedef void (*StepFunc) (Reading *reading, gpointer item);

struct _Reading
{
  LwRanksReader *reader;
  const char *const *paths;
  LwProgressFunc progress;
  gpointer data;
  GCancellable *cancellable;
  LwSourceMap *source_map;
  GHashTable *launches; /* the set of the different ones, as most ranks launch the same */
  LwDumpListing listing;
  guint n_done;
  guint n_steps;

  const GPtrArray *items;
  StepFunc step;
  guint next;
  guint n_workers;
  LwFiber *waiter;
};

LwRanksReader *
lw_ranks_reader_new (GSettings *settings, const char *debugger)
{
  LwRanksReader *self = g_new (LwRanksReader, 1);

  *self = (LwRanksReader){ g_object_ref (settings), g_strdup (debugger),
                           g_ptr_array_new_with_free_func (g_object_unref) };
  return self;
}

void
lw_ranks_reader_free (LwRanksReader *self)
{
  for (guint i = 0; i < self->sessions->len; i++)
    {
      lw_session_close (self->sessions->pdata[i]);
      lw_session_wait_for_debuggers (self->sessions->pdata[i]);
    }
  g_ptr_array_unref (self->sessions);
  g_object_unref (self->settings);
  g_free (self->debugger);
  g_free (self);
}

LwDumpSummary *
lw_ranks_reader_read_dump (LwRanksReader *self,
                           const char *path,
                           LwSummaryParts parts,
                           GCancellable *cancellable,
                           GError **error)
{
  LwSession *session = self->sessions->len > 0 ? g_ptr_array_steal_index (self->sessions, 0)
                                               : lw_session_new (self->settings);
  LwDumpSummary *summary;

  lw_session_set_debugger (session, self->debugger);
  summary =
      lw_dump_summary_read (lw_session_get_inferior (session), path, parts, cancellable, error);
  g_ptr_array_add (self->sessions, session);
  return summary;
}

static void
work (gpointer data)
{
  Reading *self = data;

  while (self->next < self->items->len && !g_cancellable_is_cancelled (self->cancellable))
    {
      self->step (self, g_ptr_array_index (self->items, self->next++));
      self->n_done++;
      if (self->progress != NULL && !g_cancellable_is_cancelled (self->cancellable))
        self->progress (self->n_done, self->n_steps, self->data);
    }
  if (--self->n_workers == 0)
    lw_fiber_wake (&self->waiter);
}

static void
do_in_parallel (Reading *self, const GPtrArray *items, StepFunc step)
{
  self->items = items;
  self->step = step;
  self->next = 0;
  self->n_steps += items->len;
  self->n_workers = CLAMP (g_get_num_processors (), 2, MAX_WORKERS);
  for (guint i = 0; i < self->n_workers; i++)
    lw_fiber_spawn (work, self);
  lw_fiber_wait (&self->waiter);
}

static void
read_process (Reading *self, gpointer item)
{
  LwDumpedProcess *process = lw_rank_get_dumped (item);
  GBytes *same;

  lw_dumped_rank_read (item, self->source_map);
  if (process->launches == NULL)
    return;

  same = g_hash_table_lookup (self->launches, process->launches);
  if (same == NULL)
    g_hash_table_add (self->launches, process->launches);
  else
    {
      g_bytes_unref (process->launches);
      process->launches = g_bytes_ref (same);
    }
}

/* The debugger may yet find a dump damaged, and then the next stands for the rest. */
static void
diagnose (Reading *self, gpointer item)
{
  const GPtrArray *ranks = ((const LwRankGroup *) item)->ranks;
  LwDumpSummary *found = NULL;

  for (guint i = 0; i < ranks->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      LwDumpedProcess *process = lw_rank_get_dumped (lw_rank_at (ranks, i));
      g_autoptr (GError) error = NULL;

      process->gpu =
          found != NULL ? lw_dump_summary_ref (found)
                        : lw_ranks_reader_read_dump (self->reader, process->dump,
                                                     LW_SUMMARY_KERNELS, self->cancellable, &error);
      found = process->gpu;
      if (error != NULL)
        process->error = g_strdup (error->message);
    }
}

static char *
dup_fingerprint (const LwRank *rank, gpointer unused)
{
  const LwDumpedProcess *process = lw_rank_get_dumped (rank);

  if (process->dump == NULL || process->error != NULL)
    return NULL;
  return g_strdup (process->fingerprint != NULL ? process->fingerprint : process->dump);
}

static void
list_in_thread (gpointer data)
{
  Reading *self = data;

  lw_dump_listing_init (&self->listing, self->paths);
}

static LwRanksReport *
read_all (Reading *self)
{
  g_autoptr (GPtrArray) alike = NULL;

  lw_fiber_run_in_thread (list_in_thread, self);
  do_in_parallel (self, self->listing.ranks, read_process);
  alike = lw_rank_groups_new (self->listing.ranks, dup_fingerprint, NULL);
  do_in_parallel (self, alike, diagnose);
  return !g_cancellable_is_cancelled (self->cancellable)
             ? lw_ranks_report_new (&self->listing, self->source_map)
             : NULL;
}

LwRanksReport *
lw_ranks_reader_read (LwRanksReader *self,
                      const char *const *paths,
                      LwProgressFunc progress,
                      gpointer data,
                      GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (GHashTable) launches = g_hash_table_new (g_bytes_hash, g_bytes_equal);
  Reading reading = { self, paths, progress, data, cancellable, lw_source_map_new (), launches };
  g_autoptr (LwRanksReport) report = read_all (&reading);

  lw_dump_listing_clear (&reading.listing);
  lw_source_map_free (reading.source_map);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (report->ranks->len > 0 || report->capture != NULL)
    return g_steal_pointer (&report);
  lw_fail (error, LW_ERROR_FAILED, _ ("“%s” holds no GPU dump, and is not a capture."), paths[0]);
  return NULL;
}
