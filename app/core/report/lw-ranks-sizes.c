/* Ranks that run one kernel with different sizes. */

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/report/lw-ranks-report.h"

#define MAX_SENTENCES 3
#define MAX_CLAUSES 5

typedef enum
{
  DIFFER_BLOCKS,  /* only in how many there are */
  DIFFER_THREADS, /* likewise, in a block */
  DIFFER_SHAPES,
} Difference;

/* NULL unless it runs a kernel of that @name whose sizes are known. */
static const LwKernelPlaces *
find_kernel (const LwRank *rank, const char *name)
{
  const LwDumpSummary *gpu = lw_rank_get_dumped (rank)->gpu;

  for (guint i = 0; gpu != NULL && i < gpu->kernels->len; i++)
    {
      const LwKernelPlaces *kernel = lw_dump_summary_get_kernel (gpu, i);

      if (g_strcmp0 (kernel->name, name) == 0 && kernel->grid.x != 0)
        return kernel;
    }
  return NULL;
}

static char *
dup_sizes (const LwRank *rank, gpointer name)
{
  const LwKernelPlaces *kernel = find_kernel (rank, name);

  return kernel != NULL ? lw_kernel_places_dup_launch (kernel) : NULL;
}

static const LwKernelPlaces *
get_kernel (const GPtrArray *groups, guint index, const char *name)
{
  return find_kernel (lw_rank_group_get_first (lw_rank_group_at (groups, index)), name);
}

static Difference
find_difference (const GPtrArray *groups, const char *name)
{
  const LwKernelPlaces *first = get_kernel (groups, 0, name);
  gboolean are_blocks = first->grid.x == lw_dim3_volume (first->grid);
  gboolean are_threads = first->block.x == lw_dim3_volume (first->block);

  for (guint i = 1; i < groups->len; i++)
    {
      const LwKernelPlaces *kernel = get_kernel (groups, i, name);

      are_blocks &= lw_dim3_equal (kernel->block, first->block) &&
                    kernel->grid.x == lw_dim3_volume (kernel->grid);
      are_threads &= lw_dim3_equal (kernel->grid, first->grid) &&
                     kernel->block.x == lw_dim3_volume (kernel->block);
    }
  if (are_blocks)
    return DIFFER_BLOCKS;
  return are_threads ? DIFFER_THREADS : DIFFER_SHAPES;
}

/* Only the first of a sentence has its unit. */
static char *
describe_sizes (const LwKernelPlaces *kernel, Difference difference, gboolean is_first)
{
  guint count = difference == DIFFER_BLOCKS ? kernel->grid.x : kernel->block.x;
  g_autofree char *grid = lw_dim3_to_string (kernel->grid);
  g_autofree char *block = lw_dim3_to_string (kernel->block);

  if (difference == DIFFER_SHAPES)
    return g_strdup_printf ("<<<%s, %s>>>", grid, block);
  if (!is_first)
    return g_strdup_printf ("%u", count);
  return g_strdup_printf (difference == DIFFER_BLOCKS
                              ? ngettext ("%u block", "%u blocks", count)
                              : ngettext ("%u thread a block", "%u threads a block", count),
                          count);
}

/* @n_ranks are compared in all. */
static char *
describe_groups (const GPtrArray *groups, const char *name, guint n_ranks, gboolean names_kernel)
{
  Difference difference = find_difference (groups, name);
  g_autofree char *brief = lw_name_shorten (name, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < groups->len; i++)
    {
      const GPtrArray *ranks = lw_rank_group_at (groups, i)->ranks;
      g_autofree char *who = NULL;
      g_autofree char *sizes = NULL;

      if (i + 1 >= MAX_CLAUSES && i + 1 < groups->len)
        continue;
      who = ranks->len == n_ranks && n_ranks > 1 ? g_strdup (_ ("the others"))
                                                 : lw_rank_array_describe (ranks);
      sizes = describe_sizes (get_kernel (groups, i, name), difference, i == 0);
      n_ranks -= ranks->len;
      if (i > 0)
        g_string_append_printf (text, C_ ("who, and how many", ", %s %s"), who, sizes);
      else if (names_kernel)
        g_string_printf (text, _ ("%s launched %s with %s"), who, brief, sizes);
      else
        g_string_printf (text, _ ("%s launched %s"), who, sizes);
    }
  return g_string_free (text, FALSE);
}

/* The ranks that run each kernel, by its name. @names gets those in the order of @ranks. */
static GHashTable *
sort_by_kernel (const GPtrArray *ranks, GPtrArray *names)
{
  GHashTable *runners =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < ranks->len; i++)
    {
      const LwDumpSummary *gpu = lw_rank_get_dumped (lw_rank_at (ranks, i))->gpu;

      for (guint j = 0; gpu != NULL && j < gpu->kernels->len; j++)
        {
          const LwKernelPlaces *kernel = lw_dump_summary_get_kernel (gpu, j);

          if (kernel->name == NULL || find_kernel (lw_rank_at (ranks, i), kernel->name) != kernel)
            continue;
          if (!g_hash_table_contains (runners, kernel->name))
            {
              g_hash_table_insert (runners, kernel->name, g_ptr_array_new ());
              g_ptr_array_add (names, kernel->name);
            }
          g_ptr_array_add (g_hash_table_lookup (runners, kernel->name), lw_rank_at (ranks, i));
        }
    }
  return runners;
}

void
lw_ranks_add_size_sentences (const GPtrArray *ranks, GPtrArray *sentences)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GHashTable) runners = sort_by_kernel (ranks, names);
  guint n_read = 0;

  for (guint i = 0; i < ranks->len; i++)
    n_read += lw_rank_at (ranks, i)->state != LW_RANK_UNREADABLE;

  for (guint i = 0, n_added = 0; i < names->len && n_added < MAX_SENTENCES; i++)
    {
      g_autoptr (GPtrArray) groups = lw_rank_groups_new (
          g_hash_table_lookup (runners, names->pdata[i]), dup_sizes, names->pdata[i]);

      if (groups->len < 2)
        continue;
      g_ptr_array_add (sentences,
                       describe_groups (groups, names->pdata[i], n_read, names->len > 1));
      n_added++;
    }
}
