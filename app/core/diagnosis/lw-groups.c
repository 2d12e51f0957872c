#include "core/diagnosis/lw-groups.h"

#include <glib/gi18n.h>

#include "core/system/lw-toolkit.h"

#define MAX_DESCRIBED_GROUPS 6

static gboolean
is_at_barrier (const LwWait *wait)
{
  return wait->address != 0;
}

static LwThreadGroup *
get_group (GArray *groups, const LwThreadSet *set)
{
  LwThreadGroup wanted = {
    .file = set->source.file,
    .line = set->source.line,
    .pc = set->source.file != NULL     ? 0
          : is_at_barrier (&set->wait) ? set->wait.address
                                       : set->pc,
    .wait = set->wait,
    .first = set->first,
    .label = set->source.label,
    .last_warp = G_MAXUINT64,
  };

  for (guint i = 0; i < groups->len; i++)
    {
      LwThreadGroup *group = &g_array_index (groups, LwThreadGroup, i);

      if (group->label == wanted.label && group->pc == wanted.pc &&
          group->wait.kind == wanted.wait.kind && group->wait.barrier == wanted.wait.barrier)
        return group;
    }
  g_array_append_val (groups, wanted);
  return &g_array_index (groups, LwThreadGroup, groups->len - 1);
}

static void
add_set (GArray *groups, const LwKernel *kernel, const LwThreadSet *set)
{
  guint64 index = lw_warp_index_of (set->first.thread, kernel->block_dim);
  guint64 warp = lw_dim3_flatten (set->first.block, kernel->grid_dim) * LW_WARP_SIZE + index;
  LwThreadGroup *group = get_group (groups, set);

  group->n_threads += set->n_threads;
  if (group->last_warp == warp)
    return;
  group->last_warp = warp;
  group->n_warps++;
  group->n_launched +=
      (guint) MIN (lw_dim3_volume (kernel->block_dim) - index * LW_WARP_SIZE, LW_WARP_SIZE);
}

/* The line table names a file as the compiler was given it, and a frame by its whole path. */
static const char *
get_base_name (const char *path)
{
  const char *slash = path != NULL ? strrchr (path, '/') : NULL;

  return slash != NULL ? slash + 1 : path;
}

static int
compare_groups (gconstpointer first, gconstpointer second)
{
  const LwThreadGroup *a = first;
  const LwThreadGroup *b = second;
  int order = is_at_barrier (&b->wait) - is_at_barrier (&a->wait);

  if (order == 0)
    order = g_strcmp0 (get_base_name (a->file), get_base_name (b->file));
  return order != 0 ? order : a->line - b->line;
}

/* All lines are named with their files, unless all are in that of the kernel. */
static void
name_files (GArray *groups, const char *kernel_file)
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
}

GArray *
lw_thread_groups_find (LwLocator *locator, LwJob *job, const LwKernel *kernel, GError **error)
{
  g_autoptr (GArray) sets = lw_locator_list_threads (locator, job, kernel, -1, error);
  g_autoptr (GArray) groups = g_array_new (FALSE, FALSE, sizeof (LwThreadGroup));

  if (sets == NULL)
    return NULL;

  lw_locator_find_lines (locator, job, sets, LW_CALLERS_ALL);
  for (guint i = 0; i < sets->len; i++)
    add_set (groups, kernel, &g_array_index (sets, LwThreadSet, i));
  if (sets->len > 0)
    name_files (groups, lw_locator_find_kernel_file (locator, job,
                                                     &g_array_index (sets, LwThreadSet, 0).first));
  g_array_sort (groups, compare_groups);
  return lw_job_check (job, error) ? g_steal_pointer (&groups) : NULL;
}

static char *
describe_members (const LwThreadGroup *self, const LwKernel *kernel, guint *count)
{
  g_autofree char *block = lw_dim3_to_string (self->first.block);
  g_autofree char *thread = lw_dim3_to_string (self->first.thread);
  gboolean has_whole_warps = self->n_threads == self->n_launched;
  g_autofree char *one = NULL;

  *count = has_whole_warps ? self->n_warps : self->n_threads;
  if (*count > 1)
    return g_strdup_printf (has_whole_warps ? ngettext ("%u warp", "%u warps", *count)
                                            : ngettext ("%u thread", "%u threads", *count),
                            *count);

  one = has_whole_warps ? g_strdup_printf (_ ("warp %u"),
                                           lw_warp_index_of (self->first.thread, kernel->block_dim))
                        : g_strdup_printf (_ ("thread %s"), thread);
  return lw_dim3_volume (kernel->grid_dim) == 1
             ? g_steal_pointer (&one)
             : g_strdup_printf (_ ("%s of block %s"), one, block);
}

char *
lw_thread_group_describe (const LwThreadGroup *self, const LwKernel *kernel)
{
  g_autofree char *name = self->file != NULL ? g_filename_display_basename (self->file) : NULL;
  guint count;
  g_autofree char *who = describe_members (self, kernel, &count);
  g_autofree char *where = name == NULL ? g_strdup_printf (_ ("address 0x%lx"), (gulong) self->pc)
                           : self->names_file
                               ? g_strdup_printf (_ ("line %d of %s"), self->line, name)
                               : g_strdup_printf (_ ("line %d"), self->line);

  if (self->wait.kind == LW_WAIT_RECONVERGENCE)
    return g_strdup_printf (
        ngettext ("%s waits to reconverge at %s", "%s wait to reconverge at %s", count), who,
        where);
  if (self->wait.kind == LW_WAIT_BARRIER && self->wait.barrier != 0)
    return g_strdup_printf (
        ngettext ("%s waits at barrier %d on %s", "%s wait at barrier %d on %s", count), who,
        self->wait.barrier, where);
  if (self->wait.kind == LW_WAIT_BARRIER)
    return g_strdup_printf (
        ngettext ("%s waits at the barrier on %s", "%s wait at the barrier on %s", count), who,
        where);
  if (self->wait.kind == LW_WAIT_BARRIER_OR_PAST)
    return g_strdup_printf (ngettext ("%s waits at the barrier on %s, or has just passed it",
                                      "%s wait at the barrier on %s, or have just passed it",
                                      count),
                            who, where);
  return g_strdup_printf (ngettext ("%s is at %s", "%s are at %s", count), who, where);
}

char *
lw_thread_groups_describe (const GArray *groups, const LwKernel *kernel)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (groups->len, MAX_DESCRIBED_GROUPS); i++)
    {
      g_autofree char *group =
          lw_thread_group_describe (&g_array_index (groups, LwThreadGroup, i), kernel);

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
