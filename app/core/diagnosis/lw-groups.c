/* The debugger does not tell who waits at a barrier, and the PC of a warp that does is some way
 * past it. So a warp is held to wait only if it stands right behind a barrier, and another warp of
 * its block has yet to get there. */

#include "core/diagnosis/lw-groups.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-fault.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/sass/lw-flow.h"
#include "core/session/lw-toolkit.h"

#define MAX_FRAMES 32
/* The first look at a function takes over half a second. */
#define MAX_FUNCTIONS 16
#define MAX_DESCRIBED_GROUPS 6

/* An instruction, and the calls that led there. */
typedef struct
{
  GArray *pcs;      /* of guint64, outermost first; for a barrier, that of the barrier is last */
  const char *file; /* of the user's own code */
  int line;
  gboolean is_behind_barrier;
  const char *barrier_file;
  int barrier_line;
} Place;

typedef struct
{
  LwJob *job;
  const LwKernel *kernel;
  GArray *runs;
  Place **places;    /* of each run */
  GHashTable *known; /* Places by the text of their PCs */
  GHashTable *waits; /* what a pair of Places says about the first */
  GPtrArray *functions;
} Survey;

static void
place_free (gpointer data)
{
  g_array_unref (((Place *) data)->pcs);
  g_free (data);
}

static LwFocus
get_first_thread (const Survey *self, const LwThreadRun *run)
{
  return (LwFocus){ .on_device = TRUE,
                    .kernel = self->kernel->id,
                    .block = run->block,
                    .thread = lw_dim3_unflatten (run->first, self->kernel->block_dim) };
}

/* NULL if it cannot be had. */
static const GArray *
get_function (Survey *self, guint64 pc)
{
  LwContext context = { get_first_thread (self, &g_array_index (self->runs, LwThreadRun, 0)), 0 };
  GArray *code;

  for (guint i = 0; i < self->functions->len; i++)
    if (lw_flow_find (g_ptr_array_index (self->functions, i), pc) >= 0)
      return g_ptr_array_index (self->functions, i);

  code = self->functions->len < MAX_FUNCTIONS
             ? lw_gdb_disassemble_function (self->job, &context, pc, NULL)
             : NULL;
  g_ptr_array_add (self->functions,
                   code != NULL ? code : g_array_new (FALSE, FALSE, sizeof (LwInstruction)));
  return code != NULL && lw_flow_find (code, pc) >= 0 ? code : NULL;
}

static gboolean
is_own (const char *file)
{
  return file != NULL && !lw_toolkit_owns_source (file);
}

static void
look_for_barrier (Survey *self, Place *place)
{
  guint64 *pc = &g_array_index (place->pcs, guint64, place->pcs->len - 1);
  const GArray *code = get_function (self, *pc);
  int index = code != NULL ? lw_flow_find_barrier (code, (guint) lw_flow_find (code, *pc)) : -1;
  const LwInstruction *barrier = index >= 0 ? &g_array_index (code, LwInstruction, index) : NULL;

  if (barrier == NULL)
    return;
  *pc = barrier->address;
  place->is_behind_barrier = TRUE;
  place->barrier_file = is_own (barrier->file) ? g_intern_string (barrier->file) : place->file;
  place->barrier_line = is_own (barrier->file) ? barrier->line : place->line;
}

/* Only a stack tells where in the user's code a thread is that runs a library's. Most threads are
 * in the kernel itself, and there one stack stands for all at that PC. */
static Place *
find_place (Survey *self, const LwThreadRun *run)
{
  LwFocus thread = get_first_thread (self, run);
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (GPtrArray) frames = NULL;
  Place *place;

  g_string_printf (key, "%" G_GINT64_MODIFIER "x", run->pc);
  if ((place = g_hash_table_lookup (self->known, key->str)) != NULL)
    return place;

  place = g_new0 (Place, 1);
  place->pcs = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_array_append_val (place->pcs, run->pc);
  frames = lw_gdb_list_frames (self->job, &thread, 0, MAX_FRAMES, NULL);
  for (guint i = 0; frames != NULL && i < frames->len; i++)
    {
      const LwFrame *frame = g_ptr_array_index (frames, i);

      if (frame->pc != g_array_index (place->pcs, guint64, 0))
        {
          g_array_prepend_val (place->pcs, frame->pc);
          g_string_append_printf (key, " %" G_GINT64_MODIFIER "x", frame->pc);
        }
      if (frame->file != NULL && !is_own (place->file) &&
          (place->file == NULL || is_own (frame->file)))
        {
          place->file = g_intern_string (frame->file);
          place->line = frame->line;
        }
    }

  if (g_hash_table_contains (self->known, key->str))
    {
      place_free (place);
      return g_hash_table_lookup (self->known, key->str);
    }
  look_for_barrier (self, place);
  g_hash_table_insert (self->known, g_strdup (key->str), place);
  return place;
}

/* What a thread at @other, in the same block, says about one behind a barrier. They are compared
 * in the innermost function that both are in. */
static LwWait
compare_places (Survey *self, const Place *waiter, const Place *other)
{
  guint depth = 0;
  const GArray *code;
  int barrier;
  int index;

  while (depth + 1 < MIN (waiter->pcs->len, other->pcs->len) &&
         g_array_index (waiter->pcs, guint64, depth) == g_array_index (other->pcs, guint64, depth))
    depth++;
  code = get_function (self, g_array_index (waiter->pcs, guint64, depth));
  if (code == NULL)
    return LW_WAIT_NONE;

  /* The PC of a caller is that behind its call. */
  barrier = lw_flow_find (code, g_array_index (waiter->pcs, guint64, depth)) -
            (depth + 1 < waiter->pcs->len);
  index = lw_flow_find (code, g_array_index (other->pcs, guint64, depth)) -
          (depth + 1 < other->pcs->len);
  if (barrier < 0 || index < 0 || (barrier == index && other->is_behind_barrier))
    return LW_WAIT_NONE;
  if (!lw_flow_leads (code, (guint) barrier, (guint) index, -1))
    return other->is_behind_barrier ? LW_WAIT_LIKELY : LW_WAIT_CERTAIN;
  if (other->is_behind_barrier)
    return LW_WAIT_NONE;
  return lw_flow_leads (code, (guint) index, (guint) barrier, -1) ||
                 lw_flow_leads (code, 0, (guint) index, barrier)
             ? LW_WAIT_LIKELY
             : LW_WAIT_NONE;
}

/* @first and @end bound the runs of one block. */
static LwWait
find_wait (Survey *self, const Place *waiter, guint first, guint end)
{
  LwWait wait = LW_WAIT_NONE;

  for (guint i = first; waiter->is_behind_barrier && i < end && wait != LW_WAIT_CERTAIN; i++)
    {
      const Place *pair[] = { waiter, self->places[i] };
      g_autoptr (GBytes) key = g_bytes_new (pair, sizeof pair);

      if (!g_hash_table_contains (self->waits, key))
        g_hash_table_insert (self->waits, g_bytes_ref (key),
                             GINT_TO_POINTER (compare_places (self, waiter, self->places[i])));
      wait = MAX (wait, (LwWait) GPOINTER_TO_INT (g_hash_table_lookup (self->waits, key)));
    }
  return wait;
}

static LwThreadGroup *
get_group (GArray *groups, const LwThreadGroup *wanted)
{
  for (guint i = 0; i < groups->len; i++)
    {
      LwThreadGroup *group = &g_array_index (groups, LwThreadGroup, i);

      if (group->file == wanted->file && group->line == wanted->line && group->pc == wanted->pc &&
          (group->wait != LW_WAIT_NONE) == (wanted->wait != LW_WAIT_NONE))
        return group;
    }
  g_array_append_val (groups, *wanted);
  return &g_array_index (groups, LwThreadGroup, groups->len - 1);
}

static void
add_run (Survey *self, GArray *groups, guint index, LwWait wait)
{
  const LwThreadRun *run = &g_array_index (self->runs, LwThreadRun, index);
  const Place *place = self->places[index];
  const char *file = wait != LW_WAIT_NONE ? place->barrier_file : place->file;
  guint64 block_size = lw_dim3_volume (self->kernel->block_dim);
  guint64 base = lw_dim3_flatten (run->block, self->kernel->grid_dim) * LW_WARP_SIZE;
  guint end = run->first + run->count;
  LwThreadGroup *group =
      get_group (groups, &(LwThreadGroup){
                             .file = file,
                             .line = wait != LW_WAIT_NONE ? place->barrier_line : place->line,
                             .pc = file == NULL ? run->pc : 0,
                             .wait = wait,
                             .has_whole_warps = TRUE,
                             .first = get_first_thread (self, run),
                             .last_warp = G_MAXUINT64,
                         });

  group->wait = MIN (group->wait, wait);
  group->n_threads += run->count;
  group->n_warps += group->last_warp != base + run->first / LW_WARP_SIZE;
  group->last_warp = base + run->first / LW_WARP_SIZE;
  group->has_whole_warps &=
      run->first % LW_WARP_SIZE == 0 && (end % LW_WARP_SIZE == 0 || end == block_size);
}

/* Threads at one PC need not have come by the same calls, but those of one warp nearly always do.
 */
static GArray *
split_by_warp (const GArray *runs)
{
  GArray *pieces = g_array_new (FALSE, FALSE, sizeof (LwThreadRun));

  for (guint i = 0; i < runs->len; i++)
    {
      LwThreadRun piece = g_array_index (runs, LwThreadRun, i);

      for (guint end = piece.first + piece.count; piece.first < end; piece.first += piece.count)
        {
          piece.count = MIN (end - piece.first, LW_WARP_SIZE - piece.first % LW_WARP_SIZE);
          g_array_append_val (pieces, piece);
        }
    }
  return pieces;
}

static int
compare_groups (gconstpointer first, gconstpointer second)
{
  const LwThreadGroup *a = first;
  const LwThreadGroup *b = second;
  int order = (b->wait != LW_WAIT_NONE) - (a->wait != LW_WAIT_NONE);

  if (order == 0)
    order = g_strcmp0 (a->file, b->file);
  return order != 0 ? order : a->line - b->line;
}

/* LwThreadGroups: those that wait, then the others, each by line. */
GArray *
lw_groups_find (LwJob *job, const LwKernel *kernel, GError **error)
{
  g_autoptr (GArray) spans = lw_gdb_list_thread_runs (job, kernel, error);
  g_autoptr (GArray) runs = spans != NULL ? split_by_warp (spans) : NULL;
  g_autoptr (GArray) groups = g_array_new (FALSE, FALSE, sizeof (LwThreadGroup));
  g_autoptr (GHashTable) known =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, place_free);
  g_autoptr (GHashTable) waits =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  g_autoptr (GPtrArray) functions = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autofree Place **places = g_new0 (Place *, runs != NULL ? runs->len : 0);
  Survey survey = { job, kernel, runs, places, known, waits, functions };

  if (runs == NULL)
    return NULL;

  for (guint i = 0; i < runs->len; i++)
    {
      places[i] = find_place (&survey, &g_array_index (runs, LwThreadRun, i));
      if (!lw_job_check (job, error))
        return NULL;
    }

  for (guint first = 0, end = 0; first < runs->len; first = end)
    {
      while (end < runs->len && lw_dim3_equal (g_array_index (runs, LwThreadRun, end).block,
                                               g_array_index (runs, LwThreadRun, first).block))
        end++;
      for (guint i = first; i < end; i++)
        add_run (&survey, groups, i, find_wait (&survey, places[i], first, end));
    }

  g_array_sort (groups, compare_groups);
  return g_steal_pointer (&groups);
}

static char *
describe_members (const LwThreadGroup *self, const LwKernel *kernel, guint *count)
{
  g_autofree char *block = lw_dim3_to_string (self->first.block);
  g_autofree char *thread = lw_dim3_to_string (self->first.thread);
  g_autofree char *one = NULL;

  *count = self->has_whole_warps ? self->n_warps : self->n_threads;
  if (*count > 1)
    return g_strdup_printf (self->has_whole_warps ? ngettext ("%u warp", "%u warps", *count)
                                                  : ngettext ("%u thread", "%u threads", *count),
                            *count);

  one = self->has_whole_warps
            ? g_strdup_printf (_ ("warp %u"),
                               lw_warp_index_of (self->first.thread, kernel->block_dim))
            : g_strdup_printf (_ ("thread %s"), thread);
  return lw_dim3_volume (kernel->grid_dim) == 1
             ? g_steal_pointer (&one)
             : g_strdup_printf (_ ("%s of block %s"), one, block);
}

/* "3 warps wait at the barrier on line 94" */
char *
lw_group_describe (const LwThreadGroup *self, const LwKernel *kernel, gboolean names_file)
{
  g_autofree char *name = self->file != NULL ? g_filename_display_basename (self->file) : NULL;
  guint count;
  g_autofree char *who = describe_members (self, kernel, &count);
  g_autofree char *where = name == NULL ? g_strdup_printf (_ ("address 0x%lx"), (gulong) self->pc)
                           : names_file ? g_strdup_printf (_ ("line %d of %s"), self->line, name)
                                        : g_strdup_printf (_ ("line %d"), self->line);

  if (self->wait == LW_WAIT_CERTAIN)
    return g_strdup_printf (
        ngettext ("%s waits at the barrier on %s", "%s wait at the barrier on %s", count), who,
        where);
  if (self->wait == LW_WAIT_LIKELY)
    return g_strdup_printf (ngettext ("%s waits at the barrier on %s, or has just passed it",
                                      "%s wait at the barrier on %s, or have just passed it",
                                      count),
                            who, where);
  return g_strdup_printf (ngettext ("%s is at %s", "%s are at %s", count), who, where);
}

/* "3 warps wait at the barrier on line 94; warp 2 is at line 92" */
char *
lw_groups_describe (const GArray *groups, const LwKernel *kernel)
{
  GString *text = g_string_new (NULL);
  gboolean has_several_files = FALSE;

  for (guint i = 0; i < groups->len; i++)
    has_several_files |= g_array_index (groups, LwThreadGroup, i).file !=
                         g_array_index (groups, LwThreadGroup, 0).file;

  for (guint i = 0; i < MIN (groups->len, MAX_DESCRIBED_GROUPS); i++)
    {
      g_autofree char *group =
          lw_group_describe (&g_array_index (groups, LwThreadGroup, i), kernel, has_several_files);

      g_string_append_printf (text, "%s%s", i > 0 ? "; " : "", group);
    }
  if (groups->len > MAX_DESCRIBED_GROUPS)
    g_string_append_printf (text,
                            ngettext ("; others are at %u more place",
                                      "; others are at %u more places",
                                      groups->len - MAX_DESCRIBED_GROUPS),
                            groups->len - MAX_DESCRIBED_GROUPS);
  return g_string_free (text, FALSE);
}
