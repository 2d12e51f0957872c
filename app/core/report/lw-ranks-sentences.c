/* What sets the odd ranks apart. A sentence says only as much of a place as it takes for that. */

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-text.h"
#include "core/report/lw-ranks-report.h"

#define MAX_CLAUSES 5
#define MAX_PLACES 3
#define MAX_KERNELS 2

/* The groups of one sentence. */
typedef struct
{
  const GPtrArray *groups;
  gboolean is_of_host; /* whatever their kernels do */
  GHashTable *counts;  /* how many of them have a kernel, a place or a frame */
  GHashTable *kernels; /* the sets of all names */
  GHashTable *files;
  guint n_running; /* groups that have kernels, and no fault */
} Contrast;

static const LwDumpedProcess *
get_first (const LwRankGroup *group)
{
  return lw_rank_get_dumped (lw_rank_group_get_first (group));
}

static LwFate
get_fate (const Contrast *self, const LwRankGroup *group)
{
  return self->is_of_host ? LW_FATE_HOST : lw_dumped_process_get_fate (get_first (group));
}

/* Both take @key. */
static guint
get_count (const Contrast *self, char *key)
{
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (self->counts, key));

  g_free (key);
  return count;
}

static void
count (Contrast *self, char *key)
{
  g_hash_table_insert (self->counts, key, GUINT_TO_POINTER (get_count (self, g_strdup (key)) + 1));
}

static char *
dup_place_key (const LwKernelPlace *place, gboolean with_lacks)
{
  return g_strdup_printf ("%s\n%d", place->label, with_lacks ? (int) place->lacks : -1);
}

static void
count_kernel (Contrast *self, const LwKernelPlaces *kernel, gboolean is_running)
{
  if (kernel->name != NULL)
    g_hash_table_add (self->kernels, kernel->name);
  if (is_running)
    count (self, lw_kernel_places_dup_key (kernel, FALSE));

  for (guint i = 0; i < kernel->places->len; i++)
    {
      const LwKernelPlace *place = lw_kernel_place_at (kernel, i);

      if (place->file != NULL)
        g_hash_table_add (self->files, g_path_get_basename (place->file));
      if (is_running)
        {
          count (self, dup_place_key (place, TRUE));
          count (self, dup_place_key (place, FALSE));
        }
    }
}

static void
count_frames (Contrast *self, const LwHostPlace *host)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < host->frames->len; i++)
    if (g_hash_table_add (seen, lw_frame_dup_key (lw_host_place_get_frame (host, i))))
      count (self, lw_frame_dup_key (lw_host_place_get_frame (host, i)));
}

static void
count_group (Contrast *self, const LwRankGroup *group)
{
  const LwDumpedProcess *process = get_first (group);
  LwFate fate = get_fate (self, group);
  gboolean is_on_gpu = fate == LW_FATE_FAULT || fate == LW_FATE_KERNELS;

  self->n_running += fate == LW_FATE_KERNELS;
  for (guint i = 0; is_on_gpu && i < process->gpu->kernels->len; i++)
    count_kernel (self, lw_dump_summary_get_kernel (process->gpu, i), fate == LW_FATE_KERNELS);
  if (!is_on_gpu && process->host != NULL)
    count_frames (self, process->host);
}

static char *
describe_line (const char *file, int line, gboolean names_file)
{
  g_autofree char *name = g_filename_display_basename (file);

  return names_file ? g_strdup_printf (_ ("line %d of %s"), line, name)
                    : g_strdup_printf (_ ("line %d"), line);
}

/* A kernel's name and its file go without saying only where others are in the same. */
static gboolean
needs_names (const Contrast *self, GHashTable *names)
{
  return g_hash_table_size (names) > 1 || self->n_running < 2 ||
         self->n_running < self->groups->len;
}

static char *
describe_place (const Contrast *self, const LwKernelPlace *place, gboolean names_file)
{
  g_autofree char *where = place->file != NULL
                               ? describe_line (place->file, place->line, names_file)
                               : g_strdup (place->label);

  if (place->lacks == 0 || get_count (self, dup_place_key (place, TRUE)) ==
                               get_count (self, dup_place_key (place, FALSE)))
    return g_steal_pointer (&where);
  return g_strdup_printf (_ ("%s for %s"), where, lw_lacks_describe (place->lacks));
}

/* Those that not all groups have come first. */
static GPtrArray *
order_places (const Contrast *self, const LwKernelPlaces *kernel)
{
  GPtrArray *places = g_ptr_array_new ();
  guint n_rare = 0;

  for (guint i = 0; i < kernel->places->len; i++)
    {
      LwKernelPlace *place = lw_kernel_place_at (kernel, i);
      gboolean is_rare = get_count (self, dup_place_key (place, TRUE)) < self->n_running;

      g_ptr_array_insert (places, is_rare ? (int) n_rare++ : -1, place);
    }
  return places;
}

static char *
describe_places (const Contrast *self, const LwKernelPlaces *kernel)
{
  g_autoptr (GPtrArray) places = order_places (self, kernel);
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  guint n_more = places->len - MIN (places->len, MAX_PLACES);

  for (guint i = 0; i < places->len - n_more; i++)
    {
      const LwKernelPlace *place = places->pdata[i];
      const LwKernelPlace *next = i + 1 < places->len - n_more ? places->pdata[i + 1] : NULL;

      g_ptr_array_add (
          parts, describe_place (self, place,
                                 needs_names (self, self->files) &&
                                     (next == NULL || g_strcmp0 (next->file, place->file) != 0)));
    }
  if (n_more > 0)
    g_ptr_array_add (
        parts, g_strdup_printf (ngettext ("%u more place", "%u more places", n_more), n_more));
  return lw_text_enumerate ((char **) parts->pdata);
}

/* "at line 49", or "in exchange at line 49 of field.cu" */
static char *
describe_kernel (const Contrast *self, const LwKernelPlaces *kernel)
{
  g_autofree const char **others =
      (const char **) g_hash_table_get_keys_as_array (self->kernels, NULL);
  g_autofree char *name = lw_name_shorten (kernel->name != NULL ? kernel->name : "???", others);
  g_autofree char *places = describe_places (self, kernel);

  if (kernel->places->len == 0)
    return g_strdup_printf (_ ("in %s"), name);
  return needs_names (self, self->kernels) && kernel->name != NULL
             ? g_strdup_printf (_ ("in %s at %s"), name, places)
             : g_strdup_printf (_ ("at %s"), places);
}

/* Only those that not all groups have, if there are such. */
static char *
describe_kernels (const Contrast *self, const LwDumpSummary *gpu)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint pass = 0; pass < 2 && parts->len == 0; pass++)
    for (guint i = 0; i < gpu->kernels->len && parts->len < MAX_KERNELS; i++)
      {
        const LwKernelPlaces *kernel = lw_dump_summary_get_kernel (gpu, i);

        if (pass > 0 ||
            get_count (self, lw_kernel_places_dup_key (kernel, FALSE)) < self->n_running)
          g_ptr_array_add (parts, describe_kernel (self, kernel));
      }
  return lw_text_enumerate ((char **) parts->pdata);
}

static char *
describe_frame (const LwFrame *frame)
{
  return frame->file != NULL
             ? describe_line (frame->file, frame->line, TRUE)
             : lw_name_shorten (frame->function != NULL ? frame->function : "???", NULL);
}

/* "in MPI_Recv at line 12 of ring.c", and the caller if others are on that line too. */
static char *
describe_host (const Contrast *self, const LwHostPlace *host)
{
  const LwFrame *own = lw_host_place_get_frame (host, 0);
  g_autofree char *frame = describe_frame (own);
  g_autofree char *callee = host->callee != NULL ? lw_name_shorten (host->callee, NULL) : NULL;
  g_autofree char *text = NULL;

  if (own->file != NULL)
    text = callee != NULL ? g_strdup_printf (_ ("in %s at %s"), callee, frame)
                          : g_strdup_printf (_ ("at %s"), frame);
  else
    text = callee != NULL ? g_strdup_printf (_ ("in %s, called by %s"), callee, frame)
                          : g_strdup_printf (_ ("in %s"), frame);

  for (guint i = 1; i < host->frames->len; i++)
    if (get_count (self, lw_frame_dup_key (lw_host_place_get_frame (host, i))) <
        get_count (self, lw_frame_dup_key (own)))
      {
        g_autofree char *caller = describe_frame (lw_host_place_get_frame (host, i));

        return g_strdup_printf (_ ("%s, by way of %s"), text, caller);
      }
  return g_steal_pointer (&text);
}

static gboolean
all_wait (const LwRankGroup *group)
{
  for (guint i = 0; i < group->ranks->len; i++)
    {
      const LwDumpSummary *gpu = lw_rank_get_dumped (lw_rank_at (group->ranks, i))->gpu;

      for (guint j = 0; j < gpu->kernels->len; j++)
        if (!lw_kernel_places_all_wait (lw_dump_summary_get_kernel (gpu, j)))
          return FALSE;
    }
  return TRUE;
}

static gboolean
all_have_dumps (const LwRankGroup *group)
{
  for (guint i = 0; i < group->ranks->len; i++)
    if (lw_rank_get_dumped (lw_rank_at (group->ranks, i))->gpu == NULL)
      return FALSE;
  return TRUE;
}

/* One that is the same as that of the clause before goes without saying. */
typedef enum
{
  VERB_OTHER,
  VERB_WAITS,
  VERB_IS,
} Verb;

static char *
join_clause (const char *who, guint count, Verb verb, Verb *last, const char *where)
{
  gboolean is_same = verb == *last;

  *last = verb;
  if (is_same)
    return g_strdup_printf (C_ ("who, and where", "%s %s"), who, where);
  return g_strdup_printf (verb == VERB_WAITS ? ngettext ("%s waits %s", "%s wait %s", count)
                                             : ngettext ("%s is %s", "%s are %s", count),
                          who, where);
}

static char *
describe_end (const char *who, guint count, const char *end, const char *where)
{
  g_autofree char *each = count > 1 ? g_strdup_printf (_ ("each of %s"), who) : g_strdup (who);

  return g_strjoin (" ", each, end, where, NULL);
}

static char *
describe_idle (const char *who, guint count, gboolean has_dump, const char *where)
{
  if (where == NULL)
    return g_strdup_printf (has_dump ? ngettext ("%s runs no kernel", "%s run no kernel", count)
                                     : _ ("%s left no stack"),
                            who);
  return g_strdup_printf (
      has_dump
          ? ngettext ("%s runs no kernel, and is %s", "%s run no kernel, and are %s", count)
          : ngettext ("%s has no GPU dump, and is %s", "%s have no GPU dump, and are %s", count),
      who, where);
}

static char *
describe_group (const Contrast *self, const LwRankGroup *group, Verb *last)
{
  const LwDumpedProcess *process = get_first (group);
  LwFate fate = get_fate (self, group);
  guint count = group->ranks->len;
  g_autofree char *who = lw_rank_array_describe (group->ranks);
  g_autofree char *where = NULL;

  if (fate == LW_FATE_FAULT || fate == LW_FATE_KERNELS)
    where = describe_kernels (self, process->gpu);
  else if (process->host != NULL)
    where = describe_host (self, process->host);

  if (fate == LW_FATE_KERNELS)
    return join_clause (who, count, all_wait (group) ? VERB_WAITS : VERB_IS, last, where);
  if (fate == LW_FATE_HOST && where != NULL && self->n_running == 0)
    return join_clause (who, count, VERB_IS, last, where);

  *last = VERB_OTHER;
  if (fate == LW_FATE_HOST)
    return describe_idle (who, count, all_have_dumps (group), where);
  if (fate == LW_FATE_END)
    return describe_end (who, count, process->end, where);
  return *where != '\0'
             ? g_strdup_printf (_ ("%s faulted %s (%s)"), who, where, process->gpu->fault_name)
             : g_strdup_printf (_ ("%s faulted (%s)"), who, process->gpu->fault_name);
}

/* The smallest groups, and the largest. */
static gboolean
is_told (const GPtrArray *groups, guint index)
{
  return index + 1 < MAX_CLAUSES || index + 1 == groups->len;
}

static void
append_rest (GString *text, const GPtrArray *groups)
{
  guint n_rest = 0;

  for (guint i = 0; i < groups->len; i++)
    n_rest += is_told (groups, i) ? 0 : lw_rank_group_at (groups, i)->ranks->len;
  if (n_rest > 0)
    g_string_append_printf (
        text, ngettext ("; %u more differs too", "; %u more differ too", n_rest), n_rest);
}

static char *
describe_groups (const GPtrArray *groups, gboolean is_of_host)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) kernels = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Contrast contrast = { groups, is_of_host, counts, kernels, files };
  GString *text = g_string_new (NULL);
  Verb last = VERB_OTHER;

  for (guint i = 0; i < groups->len; i++)
    count_group (&contrast, lw_rank_group_at (groups, i));
  for (guint i = 0; i < groups->len; i++)
    if (is_told (groups, i))
      {
        g_autofree char *clause = describe_group (&contrast, lw_rank_group_at (groups, i), &last);

        g_string_append_printf (text, "%s%s", i > 0 ? "; " : "", clause);
      }
  append_rest (text, groups);
  return g_string_free (text, FALSE);
}

static char *
dup_place (const LwRank *rank, gpointer unused)
{
  return rank->state != LW_RANK_UNREADABLE
             ? lw_dumped_process_dup_key (lw_rank_get_dumped (rank), FALSE)
             : NULL;
}

/* Of those whose host has not been told of yet. */
static char *
dup_host_place (const LwRank *rank, gpointer unused)
{
  const LwDumpedProcess *process = lw_rank_get_dumped (rank);
  LwFate fate = lw_dumped_process_get_fate (process);

  return process->host != NULL && (fate == LW_FATE_KERNELS || fate == LW_FATE_UNREADABLE)
             ? g_strdup (process->host->key)
             : NULL;
}

char *
lw_ranks_dup_sentences (const GPtrArray *ranks, const GArray *partings)
{
  g_autoptr (GPtrArray) sentences = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GPtrArray) by_place = lw_rank_groups_new (ranks, dup_place, NULL);
  g_autoptr (GPtrArray) by_host = lw_rank_groups_new (ranks, dup_host_place, NULL);
  g_autofree char *of_host = by_host->len > 1 ? describe_groups (by_host, TRUE) : NULL;

  if (by_place->len > 1)
    g_ptr_array_add (sentences, describe_groups (by_place, FALSE));
  lw_ranks_add_size_sentences (ranks, sentences);
  if (of_host != NULL)
    g_ptr_array_add (sentences, g_strdup_printf (_ ("on the host, %s"), of_host));
  for (guint i = 0; i < partings->len; i++)
    g_ptr_array_add (sentences,
                     lw_launch_parting_describe (&g_array_index (partings, LwLaunchParting, i)));
  /* What all have in common comes last. */
  if (by_place->len == 1)
    g_ptr_array_add (sentences, describe_groups (by_place, FALSE));
  return g_strjoinv ("\n", (char **) sentences->pdata);
}
