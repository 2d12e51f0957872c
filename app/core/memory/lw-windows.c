#include "core/memory/lw-windows.h"

#include <string.h>

#include "core/gdb/lw-gdb-kernel.h"
#include "core/gdb/lw-gdb-memory.h"
#include "core/memory/lw-memory.h"

#define SAMPLE_SIZE 16
#define SEARCH_SIZE 2048
/* Where there are clusters, the shared window starts at a multiple of 4 GiB. */
#define RANK_MASK (0xff * LW_WINDOW_SIZE)

static void
read_raw (const LwScope *scope, LwRawRead *reads, guint n_reads)
{
  lw_gdb_read_raw (scope->job, &scope->context, reads, n_reads);
}

/* Zeros are also what a wild pointer reads, so this looks nearby for a byte that is not zero, and
 * sees whether the window at @base shows it. Where there is none, nothing speaks against it. */
static gboolean
is_window (const LwScope *scope, guint64 base, LwAddress address)
{
  static const char *const keys[] = { "lw-shared-window", "lw-local-window" };
  GObject *backend = G_OBJECT (lw_job_get_backend (scope->job));
  const char *key = keys[address.space == LW_SPACE_LOCAL];
  const guint64 *known = g_object_get_data (backend, key);
  guint8 bytes[SEARCH_SIZE];
  guint8 valid[SEARCH_SIZE];
  guint8 seen = 0;
  guint i = 0;
  LwRawRead read;

  if (known != NULL && *known == base)
    return TRUE;

  /* Shared memory fills from the bottom, and the stack from the top. */
  address.offset =
      address.space == LW_SPACE_SHARED
          ? 0
          : MIN (address.offset - address.offset % (SEARCH_SIZE / 2), LW_WINDOW_SIZE - SEARCH_SIZE);
  lw_memory_read (scope, address, sizeof bytes, bytes, valid);
  while (i < sizeof bytes && (!valid[i] || bytes[i] == 0))
    i++;
  if (i == sizeof bytes)
    return TRUE;

  read = (LwRawRead){ { LW_SPACE_GENERIC, base + address.offset + i }, 1, &seen, FALSE };
  read_raw (scope, &read, 1);
  if (!read.ok || seen != bytes[i])
    return FALSE;

  g_object_set_data_full (backend, key, g_memdup2 (&base, sizeof base), g_free);
  return TRUE;
}

/* Live, a generic read of a bad address gives zeros, so a window has to show the same bytes as the
 * space behind it. */
static gboolean
compare_spaces (const LwScope *scope, guint64 pointer, LwAddress *address)
{
  static const guint8 zeros[SAMPLE_SIZE];
  guint64 aligned = pointer - pointer % SAMPLE_SIZE;
  guint64 offset = pointer % LW_WINDOW_SIZE;
  guint8 samples[3][SAMPLE_SIZE];
  LwRawRead reads[] = {
    { { LW_SPACE_GENERIC, aligned }, SAMPLE_SIZE, samples[0], FALSE },
    { { LW_SPACE_SHARED, aligned % LW_WINDOW_SIZE }, SAMPLE_SIZE, samples[1], FALSE },
    { { LW_SPACE_LOCAL, aligned % LW_WINDOW_SIZE }, SAMPLE_SIZE, samples[2], FALSE },
  };

  if (pointer < LW_WINDOW_SIZE)
    return FALSE;

  read_raw (scope, reads, G_N_ELEMENTS (reads));
  for (guint i = 1; reads[0].ok && i < G_N_ELEMENTS (reads); i++)
    if (reads[i].ok && memcmp (samples[0], samples[i], SAMPLE_SIZE) == 0 &&
        (memcmp (samples[0], zeros, SAMPLE_SIZE) != 0 ||
         is_window (scope, pointer - offset, reads[i].address)))
      {
        *address = (LwAddress){ reads[i].address.space, offset };
        return TRUE;
      }
  return FALSE;
}

static guint64
get_rank (LwDim3 block, LwDim3 cluster)
{
  return lw_dim3_flatten ((LwDim3){ block.x % cluster.x, block.y % cluster.y, block.z % cluster.z },
                          cluster);
}

static gboolean
get_cluster (const LwScope *scope, LwDim3 *size)
{
  const LwFocus *focus = &scope->context.focus;
  const LwKernel *kernel =
      focus->on_device ? lw_kernels_find (scope->view->kernels, focus->kernel) : NULL;

  return kernel != NULL && lw_gdb_get_cluster_dim (scope->job, kernel, focus, size) &&
         lw_dim3_volume (*size) > 1;
}

/* Whose share of the cluster's memory @address names, if it is a shared address or a generic one in
 * the shared window. @block may be NULL. */
LwShare
lw_windows_get_share (const LwScope *scope, guint64 address, LwDim3 *block)
{
  guint64 rank = (address & RANK_MASK) / LW_WINDOW_SIZE;
  LwDim3 own = scope->context.focus.block;
  LwDim3 size;
  LwDim3 place;

  if (!get_cluster (scope, &size) || rank >= lw_dim3_volume (size))
    return LW_SHARE_NONE;

  place = lw_dim3_unflatten (rank, size);
  if (block != NULL)
    *block = (LwDim3){ own.x - own.x % size.x + place.x, own.y - own.y % size.y + place.y,
                       own.z - own.z % size.z + place.z };
  return rank == get_rank (own, size) ? LW_SHARE_OWN : LW_SHARE_FOREIGN;
}

/* The debugger shows a block's own memory in the first share, whichever block that belongs to. */
static gboolean
is_in_shared_window (const LwScope *scope, guint64 pointer)
{
  LwAddress address;

  return compare_spaces (scope, pointer & ~RANK_MASK, &address) && address.space == LW_SPACE_SHARED;
}

/* FALSE unless @pointer leads into the local memory of the scope's thread, or into the shared
 * memory of its block. */
gboolean
lw_windows_locate (const LwScope *scope, guint64 pointer, LwAddress *address)
{
  LwShare share = lw_windows_get_share (scope, pointer, NULL);

  if (share == LW_SHARE_NONE || !is_in_shared_window (scope, pointer))
    {
      LwAddress found;

      if (!compare_spaces (scope, pointer, &found) ||
          (share == LW_SHARE_FOREIGN && found.space == LW_SPACE_SHARED))
        return FALSE;
      *address = found;
      return TRUE;
    }

  if (share == LW_SHARE_OWN)
    *address = (LwAddress){ LW_SPACE_SHARED, pointer % LW_WINDOW_SIZE };
  return share == LW_SHARE_OWN;
}

/* Whether @pointer leads into the shared memory of another @block of the cluster. */
gboolean
lw_windows_find_foreign_block (const LwScope *scope, guint64 pointer, LwDim3 *block)
{
  return lw_windows_get_share (scope, pointer, block) == LW_SHARE_FOREIGN &&
         is_in_shared_window (scope, pointer);
}
