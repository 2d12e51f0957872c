#include "core/hangs/lw-groups.h"

#include <glib/gi18n.h>

#include "core/system/lw-toolkit.h"

#define MAX_DESCRIBED_GROUPS 6

static gboolean
is_at_barrier (const LwWait *wait)
{
  return wait->address != 0;
}

static LwThreadGroup *
get_group (GArray *groups, const LwKernel *kernel, const LwLaneSet *lanes, gboolean is_one_block)
{
  const LwThreadSet *set = &lanes->threads;
  LwThreadGroup wanted = {
    .file = set->source.file,
    .line = set->source.line,
    .pc = set->source.file != NULL           ? 0
          : lanes->poll.kind != LW_POLL_NONE ? lanes->poll.instruction
          : is_at_barrier (&set->wait)       ? set->wait.address
                                             : set->pc,
    .wait = set->wait,
    .barrier = is_one_block ? lanes->barrier : NULL,
    .awaited_by = is_one_block ? lanes->awaited_by : NULL,
    .first = set->first,
    .block_dim = kernel->block_dim,
    .names_block = !is_one_block && lw_dim3_volume (kernel->grid_dim) > 1,
    .label = set->source.label,
    .last_warp = G_MAXUINT64,
  };

  for (guint i = 0; i < groups->len; i++)
    {
      LwThreadGroup *group = &g_array_index (groups, LwThreadGroup, i);
      gboolean is_across_blocks =
          group->barrier != NULL && !lw_barrier_is_of_block (group->barrier);

      if (group->label == wanted.label && group->barrier == wanted.barrier &&
          (is_across_blocks || (group->pc == wanted.pc && group->wait.kind == wanted.wait.kind &&
                                group->wait.barrier == wanted.wait.barrier)))
        return group;
    }
  g_array_append_val (groups, wanted);
  return &g_array_index (groups, LwThreadGroup, groups->len - 1);
}

void
lw_thread_groups_add (GArray *groups,
                      const LwKernel *kernel,
                      const GArray *sets,
                      gboolean is_one_block)
{
  for (guint i = 0; i < sets->len; i++)
    {
      const LwLaneSet *set = &g_array_index (sets, LwLaneSet, i);
      const LwFocus *first = &set->threads.first;
      guint64 index = lw_warp_index_of (first->thread, kernel->block_dim);
      guint64 warp = lw_dim3_flatten (first->block, kernel->grid_dim) * LW_WARP_SIZE + index;
      LwThreadGroup *group = get_group (groups, kernel, set, is_one_block);

      group->n_threads += set->threads.n_threads;
      if (group->last_warp == warp)
        continue;
      group->last_warp = warp;
      group->n_warps++;
      group->n_launched +=
          (guint) MIN (lw_dim3_volume (kernel->block_dim) - index * LW_WARP_SIZE, LW_WARP_SIZE);
    }
}

/* The line table names a file as the compiler was given it, and a frame by its whole path. */
static const char *
get_base_name (const char *path)
{
  const char *slash = path != NULL ? strrchr (path, '/') : NULL;

  return slash != NULL ? slash + 1 : path;
}

static gboolean
waits_on_mbarrier (const LwThreadGroup *self)
{
  return self->barrier != NULL && self->barrier->kind == LW_BARRIER_KIND_MBARRIER;
}

/* Bytes that are missing are the likeliest cause of all else. */
static int
get_rank (const LwThreadGroup *self)
{
  if (waits_on_mbarrier (self))
    return self->barrier->missing == 0 ? 0 : 1;
  return is_at_barrier (&self->wait) ||
                 (self->barrier != NULL && self->barrier->kind < LW_BARRIER_KIND_FLAG)
             ? 1
             : 2;
}

static int
compare_groups (gconstpointer first, gconstpointer second)
{
  const LwThreadGroup *a = first;
  const LwThreadGroup *b = second;
  int order = get_rank (a) - get_rank (b);

  if (order == 0)
    order = g_strcmp0 (get_base_name (a->file), get_base_name (b->file));
  return order != 0 ? order : a->line - b->line;
}

/* All lines are named with their files, unless all are in that of the kernel. */
void
lw_thread_groups_sort (GArray *groups, const char *kernel_file)
{
  gboolean names_files = kernel_file != NULL && lw_toolkit_owns_source (kernel_file);

  for (guint i = 0; i < groups->len; i++)
    {
      const char *file = g_array_index (groups, LwThreadGroup, i).file;

      names_files |=
          file != NULL && g_strcmp0 (get_base_name (file), get_base_name (kernel_file)) != 0;
    }
  for (guint i = 0; i < groups->len; i++)
    g_array_index (groups, LwThreadGroup, i).names_file = names_files;
  g_array_sort (groups, compare_groups);
}

/* An mbarrier counts threads, not warps. */
static gboolean
counts_warps (const LwThreadGroup *self)
{
  return self->n_threads == self->n_launched && !waits_on_mbarrier (self);
}

static guint
count_members (const LwThreadGroup *self)
{
  return counts_warps (self) ? self->n_warps : self->n_threads;
}

char *
lw_thread_group_dup_members (const LwThreadGroup *self)
{
  g_autofree char *block = lw_dim3_to_string (self->first.block);
  g_autofree char *thread =
      waits_on_mbarrier (self) && self->block_dim.x == lw_dim3_volume (self->block_dim)
          ? g_strdup_printf ("%u", self->first.thread.x)
          : lw_dim3_to_string (self->first.thread);
  guint count = count_members (self);
  g_autofree char *one = NULL;

  if (count > 1)
    return g_strdup_printf (counts_warps (self) ? ngettext ("%u warp", "%u warps", count)
                                                : ngettext ("%u thread", "%u threads", count),
                            count);

  one =
      counts_warps (self)
          ? g_strdup_printf (_ ("warp %u"), lw_warp_index_of (self->first.thread, self->block_dim))
          : g_strdup_printf (_ ("thread %s"), thread);
  return self->names_block ? g_strdup_printf (_ ("%s of block %s"), one, block)
                           : g_steal_pointer (&one);
}

char *
lw_thread_group_dup_place (const LwThreadGroup *self)
{
  g_autofree char *name = self->file != NULL ? g_filename_display_basename (self->file) : NULL;

  if (name == NULL)
    return g_strdup_printf (_ ("address 0x%lx"), (gulong) self->pc);
  return self->names_file ? g_strdup_printf (_ ("line %d of %s"), self->line, name)
                          : g_strdup_printf (_ ("line %d"), self->line);
}

static char *
describe_poll (const LwBarrier *flag, const char *who, const char *where, guint count)
{
  g_autofree char *name = lw_barrier_dup_name (flag);
  g_autofree char *value = lw_barrier_describe_value (flag);
  g_autofree char *place =
      g_strdup_printf (ngettext ("%s is at %s", "%s are at %s", count), who, where);

  if (flag->kind == LW_BARRIER_KIND_NOTHING)
    return g_strdup_printf (_ ("%s, in %s"), place, name);
  if (flag->has_others)
    return g_strdup_printf (_ ("%s, polling %s and other addresses"), place, name);
  return value != NULL ? g_strdup_printf (_ ("%s, polling %s, which %s"), place, name, value)
                       : g_strdup_printf (_ ("%s, polling %s"), place, name);
}

static char *
describe_place (const LwThreadGroup *self)
{
  const LwBarrier *barrier = self->barrier;
  g_autofree char *who = lw_thread_group_dup_members (self);
  g_autofree char *where = lw_thread_group_dup_place (self);
  g_autofree char *name = barrier != NULL ? lw_barrier_dup_name (barrier) : NULL;
  guint count = count_members (self);

  if (barrier != NULL && barrier->kind >= LW_BARRIER_KIND_FLAG)
    return describe_poll (barrier, who, where, count);
  if (barrier != NULL && barrier->kind != LW_BARRIER_KIND_BLOCK)
    return g_strdup_printf (ngettext ("%s waits at %s on %s", "%s wait at %s on %s", count), who,
                            where, name);

  if (self->wait.kind == LW_WAIT_RECONVERGENCE)
    return g_strdup_printf (
        ngettext ("%s waits to reconverge at %s", "%s wait to reconverge at %s", count), who,
        where);
  if (self->wait.barrier != 0)
    return g_strdup_printf (
        ngettext ("%s waits at barrier %d on %s", "%s wait at barrier %d on %s", count), who,
        self->wait.barrier, where);
  if (is_at_barrier (&self->wait))
    return g_strdup_printf (
        ngettext ("%s waits at the barrier on %s", "%s wait at the barrier on %s", count), who,
        where);
  return g_strdup_printf (ngettext ("%s is at %s", "%s are at %s", count), who, where);
}

/* What the barrier of a whole block waits for goes without saying. */
char *
lw_thread_group_describe (const LwThreadGroup *self)
{
  const LwBarrier *barrier = self->barrier;
  g_autofree char *place = describe_place (self);
  g_autofree char *missing =
      barrier != NULL && (barrier->kind != LW_BARRIER_KIND_BLOCK || self->wait.n_threads != 0)
          ? lw_barrier_describe_missing (barrier)
          : NULL;
  g_autofree char *wait = missing != NULL ? g_strdup_printf (_ ("%s for %s"), place, missing)
                                          : g_steal_pointer (&place);

  if (barrier != NULL && barrier->kind != LW_BARRIER_KIND_BLOCK
          ? barrier->is_certain
          : self->wait.kind != LW_WAIT_BARRIER_OR_PAST)
    return g_steal_pointer (&wait);
  return g_strdup_printf (
      ngettext ("%s, or has just passed it", "%s, or have just passed it", count_members (self)),
      wait);
}

char *
lw_thread_groups_describe (const GArray *groups)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (groups->len, MAX_DESCRIBED_GROUPS); i++)
    {
      LwThreadGroup group = g_array_index (groups, LwThreadGroup, i);
      g_autofree char *clause = NULL;

      /* The waits of a pipeline are mostly in one header, whose name is long. */
      if (i > 0 && group.barrier != NULL &&
          group.file == g_array_index (groups, LwThreadGroup, i - 1).file)
        group.names_file = FALSE;
      clause = lw_thread_group_describe (&group);
      g_string_append_printf (text, "%s%s", i > 0 ? "; " : "", clause);
    }
  if (groups->len > MAX_DESCRIBED_GROUPS)
    g_string_append_printf (text,
                            ngettext ("; others are at %u more place",
                                      "; others are at %u more places",
                                      groups->len - MAX_DESCRIBED_GROUPS),
                            groups->len - MAX_DESCRIBED_GROUPS);
  return g_string_free (text, FALSE);
}
