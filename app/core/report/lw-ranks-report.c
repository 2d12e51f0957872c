#include "core/report/lw-ranks-report.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"

#define MAX_PLACES_IN_LINE 2

/* Any other JSON file may lie among dumps, so only a capture's are known to be damaged. */
static GPtrArray *
drop_other_files (const LwDumpListing *listing)
{
  GPtrArray *ranks = lw_rank_array_new ();
  gboolean is_capture = listing->capture != NULL;

  for (guint i = 0; i < listing->ranks->len; i++)
    is_capture |= lw_rank_get_dumped (lw_rank_at (listing->ranks, i))->is_captured;
  for (guint i = 0; i < listing->ranks->len; i++)
    {
      const LwDumpedProcess *process = lw_rank_get_dumped (lw_rank_at (listing->ranks, i));

      if (process->dump != NULL || process->is_captured ||
          (process->error != NULL && (is_capture || process->stacks == NULL)))
        g_ptr_array_add (ranks, lw_rank_ref (lw_rank_at (listing->ranks, i)));
    }
  return ranks;
}

static gboolean
is_helper (const LwDumpedProcess *process)
{
  return process->role == LW_ROLE_LAUNCHER || process->role == LW_ROLE_WORKER;
}

static char *
dup_number (const LwRank *rank, gpointer unused)
{
  return rank->number != LW_NO_RANK && !is_helper (lw_rank_get_dumped (rank))
             ? g_strdup_printf ("%d", rank->number)
             : NULL;
}

static void
give_names (GPtrArray *ranks)
{
  g_autoptr (GPtrArray) namesakes = lw_rank_groups_new (ranks, dup_number, NULL);

  for (guint i = 0; i < ranks->len; i++)
    {
      LwRank *rank = lw_rank_at (ranks, i);
      const LwDumpedProcess *process = rank->data;

      rank->name = g_strdup (process->label);
      if (process->is_captured && strrchr (rank->name, '.') != NULL)
        *strrchr (rank->name, '.') = '\0';
    }
  for (guint i = 0; i < namesakes->len; i++)
    if (lw_rank_group_at (namesakes, i)->ranks->len == 1)
      g_clear_pointer (&lw_rank_group_get_first (lw_rank_group_at (namesakes, i))->name, g_free);
}

/* The driver does not always write a dump. A process that used CUDA and lacks one is not odd for
 * that, if on the host it is just where others wait for their kernels. */
static void
note_missing_dumps (const GPtrArray *ranks)
{
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < ranks->len; i++)
    {
      const LwDumpedProcess *process = lw_rank_get_dumped (lw_rank_at (ranks, i));

      if (process->host != NULL && lw_dumped_process_get_fate (process) == LW_FATE_KERNELS)
        g_hash_table_add (places, process->host->key);
    }

  for (guint i = 0; i < ranks->len; i++)
    {
      LwDumpedProcess *process = lw_rank_get_dumped (lw_rank_at (ranks, i));
      g_autofree char *label = NULL;

      if (process->dump != NULL || process->record == NULL || process->host == NULL ||
          process->end != NULL || !g_hash_table_contains (places, process->host->key))
        continue;
      label = lw_text_for_display (process->label);
      process->error = g_strdup_printf (
          _ ("“%s” has no GPU dump beside it, so its kernels are not known. %s"), label,
          process->notes->len > 0 ? (const char *) process->notes->pdata[0] : "");
      g_strchomp (process->error);
    }
}

/* Where some have a rank, those without are helpers too. */
static gboolean
is_compared (const LwDumpedProcess *process, gboolean has_ranks)
{
  LwFate fate = lw_dumped_process_get_fate (process);

  if (process->role == LW_ROLE_LAUNCHER)
    return fate == LW_FATE_FAULT || fate == LW_FATE_KERNELS;
  return fate != LW_FATE_HOST || process->role == LW_ROLE_RANK ||
         (process->role == LW_ROLE_PROCESS && !(has_ranks && process->is_captured));
}

static void
classify (LwRank *rank, gboolean has_ranks)
{
  const LwDumpedProcess *process = rank->data;
  LwFate fate = lw_dumped_process_get_fate (process);

  rank->key = lw_dumped_process_dup_key (process, TRUE);
  rank->has_failed = fate == LW_FATE_FAULT || fate == LW_FATE_END;
  rank->is_set_aside = !is_compared (process, has_ranks);
  if (fate == LW_FATE_UNREADABLE)
    rank->state = LW_RANK_UNREADABLE;
}

static char *
dup_readable_key (const LwRank *rank, gpointer unused)
{
  return rank->state != LW_RANK_UNREADABLE ? lw_rank_dup_key (rank, NULL) : NULL;
}

/* How many of @groups have each kernel at its places. */
static GHashTable *
count_kernels (const GPtrArray *groups)
{
  GHashTable *counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < groups->len; i++)
    {
      const LwDumpSummary *gpu =
          lw_rank_get_dumped (lw_rank_group_get_first (lw_rank_group_at (groups, i)))->gpu;

      for (guint j = 0; gpu != NULL && j < gpu->kernels->len; j++)
        {
          char *key = lw_kernel_places_dup_key (lw_dump_summary_get_kernel (gpu, j), TRUE);

          g_hash_table_insert (
              counts, key,
              GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, key)) + 1));
        }
    }
  return counts;
}

/* Of several, the one that the fewest groups have tells most. The order of a dump's is chance. */
static void
choose_kernel (LwRank *rank, GHashTable *counts)
{
  LwDumpedProcess *process = rank->data;
  g_autofree char *best = NULL;

  for (guint i = 0; process->gpu != NULL && i < process->gpu->kernels->len; i++)
    {
      const LwKernelPlaces *kernel = lw_dump_summary_get_kernel (process->gpu, i);
      g_autofree char *key = lw_kernel_places_dup_key (kernel, TRUE);
      g_autofree char *order =
          g_strdup_printf ("%08x%s", GPOINTER_TO_UINT (g_hash_table_lookup (counts, key)), key);

      if (best == NULL || strcmp (order, best) < 0)
        {
          lw_text_set (&best, order);
          process->kernel = kernel;
        }
    }
  if (process->kernel != NULL)
    rank->stacks[LW_STACK_GPU] = lw_kernel_places_list_frames (process->kernel);
}

static void
choose_kernels (const GPtrArray *groups)
{
  g_autoptr (GHashTable) counts = count_kernels (groups);

  for (guint i = 0; i < groups->len; i++)
    for (guint j = 0; j < lw_rank_group_at (groups, i)->ranks->len; j++)
      choose_kernel (lw_rank_at (lw_rank_group_at (groups, i)->ranks, j), counts);
}

static char *
describe_kernel (const LwKernelPlaces *kernel, const char *fault)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *launch = lw_kernel_places_dup_launch (kernel);
  g_autofree char *places = NULL;
  guint n_more = kernel->places->len - MIN (kernel->places->len, MAX_PLACES_IN_LINE);
  const char *what = lw_kernel_places_all_wait (kernel) ? _ ("waiting") : _ ("on the GPU");

  for (guint i = 0; i < kernel->places->len - n_more; i++)
    g_ptr_array_add (labels, g_strdup (lw_kernel_place_at (kernel, i)->label));
  if (n_more > 0)
    g_ptr_array_add (labels, g_strdup_printf (ngettext ("%u more", "%u more", n_more), n_more));
  places = lw_text_enumerate ((char **) labels->pdata);

  what = fault != NULL ? fault : what;
  return labels->len > 0 ? g_strdup_printf (_ ("%s at %s in %s"), what, places, launch)
                         : g_strdup_printf (_ ("%s in %s"), what, launch);
}

static char *
describe_gpu (const LwDumpedProcess *process)
{
  const LwDumpSummary *gpu = process->gpu;
  g_autofree char *first =
      process->kernel != NULL ? describe_kernel (process->kernel, gpu->fault_name) : NULL;
  GString *text = g_string_new (first != NULL ? first : gpu->fault_name);

  for (guint i = 0; i < gpu->kernels->len; i++)
    if (lw_dump_summary_get_kernel (gpu, i) != process->kernel)
      {
        g_autofree char *other = describe_kernel (lw_dump_summary_get_kernel (gpu, i), NULL);

        g_string_append_printf (text, "; %s", other);
      }
  return g_string_free (text, FALSE);
}

static char *
describe_host (const LwDumpedProcess *process)
{
  const LwFrame *own = process->host != NULL ? lw_host_place_get_frame (process->host, 0) : NULL;
  const char *what = process->end != NULL ? process->end : _ ("on the host");
  g_autofree char *location = own != NULL ? lw_text_location (own->file, own->line) : NULL;
  const char *function;

  if (own == NULL && process->end != NULL)
    return g_strdup (process->end);
  if (own == NULL)
    return g_strdup (process->gpu != NULL ? _ ("no kernel is running") : _ ("no stack was read"));

  if (own->file == NULL && own->function == NULL)
    return g_strdup (what);
  function = own->function != NULL ? own->function : "???";
  return own->file != NULL ? g_strdup_printf (_ ("%s at %s in %s"), what, location, function)
                           : g_strdup_printf (_ ("%s in %s"), what, function);
}

/* Each gets the place of the first: the threads of all are there, if not the focus. */
static void
describe_group (const LwRankGroup *group)
{
  const LwDumpedProcess *first = lw_rank_group_get_first (group)->data;
  LwFate fate = lw_dumped_process_get_fate (first);
  gboolean is_on_gpu = fate == LW_FATE_FAULT || fate == LW_FATE_KERNELS;
  g_autofree char *description = is_on_gpu ? describe_gpu (first) : describe_host (first);
  const char *file = NULL;
  int line = 0;

  if (is_on_gpu && first->kernel != NULL && first->kernel->place != NULL)
    {
      file = first->kernel->place->file;
      line = first->kernel->place->line;
    }
  else if (!is_on_gpu && first->host != NULL)
    {
      file = lw_host_place_get_frame (first->host, 0)->file;
      line = lw_host_place_get_frame (first->host, 0)->line;
    }

  for (guint i = 0; i < group->ranks->len; i++)
    {
      LwRank *rank = lw_rank_at (group->ranks, i);

      rank->file = g_strdup (file);
      rank->line = line;
      rank->description = g_strdup (description);
    }
}

LwRanksReport *
lw_ranks_report_new (LwDumpListing *listing, LwSourceMap *source_map)
{
  LwRanksReport *self = g_new0 (LwRanksReport, 1);
  gboolean has_ranks = FALSE;

  self->ranks = drop_other_files (listing);
  self->compared = lw_rank_array_new ();
  self->unreadable = lw_rank_array_new ();
  self->capture = g_steal_pointer (&listing->capture);
  self->capture_folder = g_steal_pointer (&listing->capture_folder);

  give_names (self->ranks);
  note_missing_dumps (self->ranks);
  for (guint i = 0; i < self->ranks->len; i++)
    has_ranks |= lw_rank_get_dumped (lw_rank_at (self->ranks, i))->role == LW_ROLE_RANK;
  for (guint i = 0; i < self->ranks->len; i++)
    {
      LwRank *rank = lw_rank_at (self->ranks, i);
      const LwDumpedProcess *process = rank->data;

      classify (rank, has_ranks);
      self->n_dumps += process->gpu != NULL;
      if (process->error != NULL)
        g_ptr_array_add (self->unreadable, lw_rank_ref (rank));
      if (is_compared (process, has_ranks))
        g_ptr_array_add (self->compared, lw_rank_ref (rank));
    }

  self->groups = lw_rank_groups_new (self->ranks, dup_readable_key, NULL);
  choose_kernels (self->groups);
  for (guint i = 0; i < self->groups->len; i++)
    describe_group (lw_rank_group_at (self->groups, i));
  self->stacks = lw_merged_stack_new (self->compared);
  self->partings = lw_launch_partings_find (self->compared, source_map);
  self->summary = lw_ranks_dup_sentences (self->compared, self->partings);

  /* Their stacks and launches have been compared, but there is no telling their group. */
  for (guint i = 0; i < self->unreadable->len; i++)
    lw_rank_at (self->unreadable, i)->is_set_aside |=
        lw_rank_at (self->unreadable, i)->state == LW_RANK_UNREADABLE;
  return self;
}

void
lw_ranks_report_free (LwRanksReport *self)
{
  g_array_unref (self->stacks);
  g_array_unref (self->partings);
  g_ptr_array_unref (self->groups);
  g_ptr_array_unref (self->unreadable);
  g_ptr_array_unref (self->compared);
  g_ptr_array_unref (self->ranks);
  g_free (self->summary);
  g_clear_pointer (&self->capture, lw_capture_summary_free);
  g_free (self->capture_folder);
  g_free (self);
}

LwRank *
lw_ranks_report_get_oddest (const LwRanksReport *self)
{
  const LwRankGroup *first = self->groups->len > 0 ? lw_rank_group_at (self->groups, 0) : NULL;

  if (first != NULL && first->ranks->len == self->compared->len && self->partings->len > 0)
    {
      const GArray *branches = g_array_index (self->partings, LwLaunchParting, 0).branches;

      return lw_rank_at (g_array_index (branches, LwLaunchBranch, 0).ranks, 0);
    }
  return first != NULL ? lw_rank_group_get_first (first) : NULL;
}
