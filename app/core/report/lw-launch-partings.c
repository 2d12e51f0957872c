#include "core/report/lw-launch-partings.h"

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-signature.h"
#include "core/base/lw-text.h"
#include "core/report/lw-dumped-process.h"

#define MAX_PARTINGS 3
#define MAX_BRANCHES 4
/* Sizes that follow the data differ all the time, and tell nothing. */
#define MAX_LOOKS_AT_SIZES 16

/* In the launches that some of the processes have in common. */
typedef struct
{
  const LwLaunchMark *next;
  const LwLaunchMark *end;
} Cursor;

typedef struct
{
  LwSourceMap *source_map;
  GPtrArray *ranks;
  GHashTable *cursors; /* by the launches */
  GPtrArray *active;   /* the cursors of those ranks */
  guint64 oldest;      /* the first launch that all records have */
  gboolean is_of_sizes;
  guint n_looks_at_sizes;
  GArray *partings;
} Search;

static const char *
get_symbol (const LwKernelLaunch *launch)
{
  return launch->invocation.function != NULL ? launch->invocation.function->symbol : "";
}

static guint32
mix (guint32 hash, LwDim3 size)
{
  return ((hash * 1000003 + size.x) * 1000003 + size.y) * 1000003 + size.z;
}

GBytes *
lw_recording_mark_launches (LwRecording *self)
{
  const GPtrArray *launches = lw_recording_get_list (self, LW_RECORDED_LAUNCHES);
  LwLaunchMark *marks = g_new (LwLaunchMark, launches->len);

  for (guint i = 0; i < launches->len; i++)
    {
      const LwKernelLaunch *launch = g_ptr_array_index (launches, i);

      marks[i] = (LwLaunchMark){ launch->number,
                                 g_str_hash (get_symbol (launch)) + (guint32) launch->n_kernels,
                                 mix (mix (0, launch->invocation.grid), launch->invocation.block) };
    }
  return g_bytes_new_take (marks, launches->len * sizeof *marks);
}

static Cursor *
get_cursor (const Search *self, const LwRank *rank)
{
  return g_hash_table_lookup (self->cursors, lw_rank_get_dumped (rank)->launches);
}

/* Zeros at the end. */
static LwLaunchMark
peek (const Cursor *cursor)
{
  return cursor->next != cursor->end ? *cursor->next : (LwLaunchMark){ 0 };
}

static void
follow (Search *self, GPtrArray *ranks)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  g_clear_pointer (&self->ranks, g_ptr_array_unref);
  self->ranks = g_ptr_array_ref (ranks);
  g_ptr_array_set_size (self->active, 0);
  for (guint i = 0; i < ranks->len; i++)
    if (g_hash_table_add (seen, get_cursor (self, lw_rank_at (ranks, i))))
      g_ptr_array_add (self->active, get_cursor (self, lw_rank_at (ranks, i)));
}

static void
begin (Search *self, const GPtrArray *ranks)
{
  g_autoptr (GPtrArray) recorded = lw_rank_array_new ();

  for (guint i = 0; i < ranks->len; i++)
    {
      LwRank *rank = lw_rank_at (ranks, i);
      GBytes *launches = lw_rank_get_dumped (rank)->launches;
      gsize size = 0;
      const LwLaunchMark *marks = launches != NULL ? g_bytes_get_data (launches, &size) : NULL;
      Cursor cursor = { marks, size > 0 ? marks + size / sizeof *marks : marks };

      if (launches == NULL || (size == 0 && rank->number == LW_NO_RANK))
        continue;
      g_ptr_array_add (recorded, lw_rank_ref (rank));
      g_hash_table_insert (self->cursors, launches, g_memdup2 (&cursor, sizeof cursor));
      self->oldest = MAX (self->oldest, peek (&cursor).number);
    }

  follow (self, recorded);
  for (guint i = 0; i < self->active->len; i++)
    for (Cursor *cursor = self->active->pdata[i];
         cursor->next != cursor->end && cursor->next->number < self->oldest;)
      cursor->next++;
}

static char *
dup_key (const LwRank *rank, gpointer data)
{
  const Search *self = data;
  LwLaunchMark mark = peek (get_cursor (self, rank));

  return g_strdup_printf ("%" G_GUINT64_FORMAT " %x %x", mark.number, mark.kernel,
                          self->is_of_sizes ? mark.sizes : 0);
}

typedef struct
{
  const char *path;
  LwRecording *recording;
} Opening;

static void
open_in_thread (gpointer data)
{
  Opening *opening = data;

  opening->recording = lw_recording_open (opening->path, NULL);
}

/* Only the marks have been kept. */
static void
read_branch (LwLaunchBranch *branch, guint64 number, LwSourceMap *source_map)
{
  Opening opening = { lw_rank_get_dumped (lw_rank_at (branch->ranks, 0))->record };
  g_autoptr (LwRecording) recording = NULL;
  const GPtrArray *launches;

  lw_fiber_run_in_thread (open_in_thread, &opening);
  recording = opening.recording;
  launches = recording != NULL ? lw_recording_get_list (recording, LW_RECORDED_LAUNCHES) : NULL;
  for (guint i = 0; launches != NULL && i < launches->len; i++)
    {
      const LwKernelLaunch *launch = g_ptr_array_index (launches, i);
      const GPtrArray *frames;
      const LwHostFrame *own;

      if (launch->number != number)
        continue;
      branch->kernel = launch->invocation.function != NULL
                           ? lw_symbol_dup_name (launch->invocation.function->symbol)
                           : NULL;
      branch->n_kernels = launch->n_kernels;
      branch->grid = launch->invocation.grid;
      branch->block = launch->invocation.block;
      frames = lw_recording_get_frames (recording, launch->life.stack);
      own = lw_host_frames_find_own (frames, source_map);
      for (guint j = 0; j < frames->len; j++)
        {
          g_ptr_array_add (branch->frames, lw_frame_copy (frames->pdata[j]));
          if (frames->pdata[j] == own)
            branch->own = branch->frames->pdata[j];
        }
      return;
    }
}

static void
branch_clear (gpointer data)
{
  LwLaunchBranch *self = data;

  g_ptr_array_unref (self->ranks);
  g_ptr_array_unref (self->frames);
  g_free (self->kernel);
}

static void
add_parting (Search *self, const GPtrArray *groups)
{
  LwLaunchParting parting = { G_MAXUINT64, .is_of_sizes = self->is_of_sizes,
                              .branches = g_array_new (FALSE, FALSE, sizeof (LwLaunchBranch)) };

  g_array_set_clear_func (parting.branches, branch_clear);
  for (guint i = 0; i < groups->len; i++)
    {
      const LwRankGroup *group = lw_rank_group_at (groups, i);
      guint64 number = peek (get_cursor (self, lw_rank_group_get_first (group))).number;
      LwLaunchBranch branch = { g_ptr_array_ref (group->ranks), number != 0,
                                .frames = lw_frames_new () };

      if (number != 0)
        parting.number = MIN (parting.number, number);
      if (i + 1 >= MAX_BRANCHES && i + 1 < groups->len)
        {
          branch_clear (&branch);
          continue;
        }
      if (number != 0)
        read_branch (&branch, number, self->source_map);
      g_array_append_val (parting.branches, branch);
    }
  parting.is_oldest = self->oldest > 1 && parting.number == self->oldest;
  g_array_append_val (self->partings, parting);
}

static void
look_at_kernels (Search *self)
{
  g_autoptr (GPtrArray) groups = lw_rank_groups_new (self->ranks, dup_key, self);

  add_parting (self, groups);
  follow (self, lw_rank_group_at (groups, groups->len - 1)->ranks);
}

static void
look_at_sizes (Search *self)
{
  g_autoptr (GPtrArray) groups = NULL;

  self->is_of_sizes = TRUE;
  groups = lw_rank_groups_new (self->ranks, dup_key, self);
  self->n_looks_at_sizes++;
  if (lw_rank_group_at (groups, 0)->is_odd || self->ranks->len == 2)
    {
      add_parting (self, groups);
      self->n_looks_at_sizes = MAX_LOOKS_AT_SIZES;
    }
  self->is_of_sizes = FALSE;
}

/* FALSE at the end of all. */
static gboolean
step (Search *self)
{
  LwLaunchMark first = peek (self->active->pdata[0]);
  gboolean has_other_sizes = FALSE;

  for (guint i = 1; i < self->active->len; i++)
    {
      LwLaunchMark mark = peek (self->active->pdata[i]);

      if (mark.number != first.number || mark.kernel != first.kernel)
        {
          look_at_kernels (self);
          return TRUE;
        }
      has_other_sizes |= mark.sizes != first.sizes;
    }

  if (has_other_sizes && self->n_looks_at_sizes < MAX_LOOKS_AT_SIZES)
    look_at_sizes (self);
  for (guint i = 0; first.number != 0 && i < self->active->len; i++)
    ((Cursor *) self->active->pdata[i])->next++;
  return first.number != 0;
}

static void
parting_clear (gpointer parting)
{
  g_array_unref (((LwLaunchParting *) parting)->branches);
}

GArray *
lw_launch_partings_find (const GPtrArray *ranks, LwSourceMap *source_map)
{
  g_autoptr (GHashTable) cursors = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GPtrArray) active = g_ptr_array_new ();
  Search search = { source_map, NULL, cursors, active,
                    .partings = g_array_new (FALSE, FALSE, sizeof (LwLaunchParting)) };

  g_array_set_clear_func (search.partings, parting_clear);
  begin (&search, ranks);
  while (active->len > 1 && search.partings->len < MAX_PARTINGS && step (&search))
    ;
  g_ptr_array_unref (search.ranks);
  return search.partings;
}

static const LwLaunchBranch *
get_branch (const LwLaunchParting *self, guint index)
{
  return &g_array_index (self->branches, LwLaunchBranch, index);
}

/* Takes @name. PyTorch's kernels are told apart by a function that has several inside it. */
static char *
remove_lambdas (char *name)
{
  g_autoptr (GRegex) lambdas = g_regex_new (
      "(\\([^()]*\\))?::\\{lambda\\([^{}]*\\}(::operator\\(\\)\\(\\) ?|\\{lambda\\([^{}]*\\})*",
      LW_REGEX_BYTES, 0, NULL);
  g_autofree char *whole = name;

  return g_regex_replace_literal (lambdas, whole, -1, 0, "", 0, NULL);
}

static char *
describe_launch (const LwLaunchParting *self, const LwLaunchBranch *branch)
{
  const char *others[MAX_BRANCHES + 1] = { NULL };
  g_autofree char *grid = lw_dim3_to_string (branch->grid);
  g_autofree char *block = lw_dim3_to_string (branch->block);
  g_autofree char *name = NULL;
  guint count = (guint) branch->n_kernels;

  if (branch->kernel == NULL)
    return branch->grid.x != 0 || count == 0
               ? g_strdup (_ ("a kernel"))
               : g_strdup_printf (ngettext ("a graph of %u kernel", "a graph of %u kernels", count),
                                  count);

  for (guint i = 0, n_others = 0; i < self->branches->len; i++)
    if (get_branch (self, i)->kernel != NULL)
      others[n_others++] = get_branch (self, i)->kernel;
  name = remove_lambdas (lw_name_shorten (branch->kernel, others));
  return self->is_of_sizes ? g_strdup_printf ("%s<<<%s, %s>>>", name, grid, block)
                           : g_steal_pointer (&name);
}

static char *
describe_branch (const LwLaunchParting *self, const LwLaunchBranch *branch)
{
  g_autofree char *who = lw_rank_array_describe (branch->ranks);
  g_autofree char *what = describe_launch (self, branch);
  g_autofree char *where =
      branch->own != NULL && branch->own->file != NULL ? lw_frame_dup_origin (branch->own) : NULL;

  if (!branch->has_launched)
    return g_strdup_printf (_ ("%s did not get that far"), who);
  return where != NULL ? g_strdup_printf (_ ("%s launched %s from %s"), who, what, where)
                       : g_strdup_printf (_ ("%s launched %s"), who, what);
}

char *
lw_launch_parting_describe (const LwLaunchParting *self)
{
  g_autoptr (GString) clauses = g_string_new (NULL);

  for (guint i = 0; i < self->branches->len; i++)
    {
      g_autofree char *clause = describe_branch (self, get_branch (self, i));

      g_string_append_printf (clauses, "%s%s", i > 0 ? "; " : "", clause);
    }
  return g_strdup_printf (self->is_oldest ? _ ("the launches have parted by launch %lu: %s")
                                          : _ ("the launches part at launch %lu: %s"),
                          (gulong) self->number, clauses->str);
}

static void
add_branch (JsonBuilder *builder, const LwLaunchBranch *branch)
{
  g_autofree char *names = lw_rank_array_describe (branch->ranks);
  g_autofree char *grid = branch->grid.x != 0 ? lw_dim3_to_string (branch->grid) : NULL;
  g_autofree char *block = branch->block.x != 0 ? lw_dim3_to_string (branch->block) : NULL;

  lw_json_add_rank_numbers (json_builder_begin_object (builder), branch->ranks);
  lw_json_add_string (builder, "names", names);
  lw_json_add_boolean (builder, "launched", branch->has_launched);
  lw_json_add_string (builder, "kernel", branch->kernel);
  lw_json_add_string (builder, "grid", grid);
  lw_json_add_string (builder, "block", block);
  lw_json_add_frames (builder, "launched_at", branch->frames);
  json_builder_end_object (builder);
}

void
lw_json_add_launch_partings (JsonBuilder *builder, const GArray *partings)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "partings"));
  for (guint i = 0; i < partings->len; i++)
    {
      const LwLaunchParting *parting = &g_array_index (partings, LwLaunchParting, i);

      lw_json_add_int (json_builder_begin_object (builder), "launch", (gint64) parting->number);
      json_builder_begin_array (json_builder_set_member_name (builder, "branches"));
      for (guint j = 0; j < parting->branches->len; j++)
        add_branch (builder, get_branch (parting, j));
      json_builder_end_object (json_builder_end_array (builder));
    }
  json_builder_end_array (builder);
}
