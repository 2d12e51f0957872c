#include "core/memory/lw-apertures.h"

#include <string.h>

#include "core/gdb/lw-gdb-memory.h"
#include "core/memory/lw-memory.h"

#define SAMPLE_SIZE 16
#define SEARCH_SIZE 2048
/* Where there are clusters, the shared aperture starts at a multiple of 4 GiB. */
#define RANK_MASK (0xff * LW_APERTURE_SIZE)

static void
read_raw (const LwScope *scope, LwRawRead *reads, guint n_reads)
{
  lw_gdb_read_raw (scope->job, &scope->context, reads, n_reads);
}

/* Zeros are also what a wild pointer reads, so this looks nearby for a byte that is not zero, and
 * sees whether the aperture at @base shows it. Where there is none, nothing speaks against it. */
static gboolean
is_aperture (const LwScope *scope, guint64 base, LwAddress address)
{
  const LwKernel *kernel = lw_kernels_find (scope->view->kernels, scope->context.focus.kernel);
  GHashTable *known = scope->view->caches->apertures;
  g_autofree char *key = g_strdup_printf (
      "%d %d %" G_GUINT64_FORMAT, kernel != NULL ? kernel->device : -1, address.space, base);
  guint8 bytes[SEARCH_SIZE];
  guint8 valid[SEARCH_SIZE];
  guint8 seen = 0;
  guint i = 0;
  LwRawRead read;

  if (g_hash_table_contains (known, key))
    return TRUE;

  /* Shared memory fills from the bottom, and the stack from the top. */
  address.offset = address.space == LW_SPACE_SHARED
                       ? 0
                       : MIN (address.offset - address.offset % (SEARCH_SIZE / 2),
                              LW_APERTURE_SIZE - SEARCH_SIZE);
  lw_memory_read (scope, address, sizeof bytes, bytes, valid);
  while (i < sizeof bytes && (!valid[i] || bytes[i] == 0))
    i++;
  if (i == sizeof bytes)
    return TRUE;

  read = (LwRawRead){ { LW_SPACE_GENERIC, base + address.offset + i }, 1, &seen, FALSE };
  read_raw (scope, &read, 1);
  if (!read.ok || seen != bytes[i])
    return FALSE;

  g_hash_table_add (known, g_steal_pointer (&key));
  return TRUE;
}

/* For where the apertures are not known. Live, a generic read of a bad address gives zeros, so an
 * aperture has to show the same bytes as the space behind it. */
static gboolean
compare_spaces (const LwScope *scope, guint64 pointer, LwAddress *address)
{
  static const guint8 zeros[SAMPLE_SIZE];
  guint64 aligned = pointer - pointer % SAMPLE_SIZE;
  guint64 offset = pointer % LW_APERTURE_SIZE;
  guint8 samples[3][SAMPLE_SIZE];
  LwRawRead reads[] = {
    { { LW_SPACE_GENERIC, aligned }, SAMPLE_SIZE, samples[0], FALSE },
    { { LW_SPACE_SHARED, aligned % LW_APERTURE_SIZE }, SAMPLE_SIZE, samples[1], FALSE },
    { { LW_SPACE_LOCAL, aligned % LW_APERTURE_SIZE }, SAMPLE_SIZE, samples[2], FALSE },
  };

  if (pointer < LW_APERTURE_SIZE)
    return FALSE;

  read_raw (scope, reads, G_N_ELEMENTS (reads));
  for (guint i = 1; reads[0].ok && i < G_N_ELEMENTS (reads); i++)
    if (reads[i].ok && memcmp (samples[0], samples[i], SAMPLE_SIZE) == 0 &&
        (memcmp (samples[0], zeros, SAMPLE_SIZE) != 0 ||
         is_aperture (scope, pointer - offset, reads[i].address)))
      {
        *address = (LwAddress){ reads[i].address.space, offset };
        return TRUE;
      }
  return FALSE;
}

static const LwKernel *
get_kernel (const LwScope *scope)
{
  const LwFocus *focus = &scope->context.focus;

  return focus->on_device ? lw_kernels_find (scope->view->kernels, focus->kernel) : NULL;
}

static gboolean
get_cluster (const LwScope *scope, LwDim3 *size)
{
  const LwKernel *kernel = get_kernel (scope);

  return kernel != NULL &&
         lw_gdb_get_cluster_dim (scope->job, kernel, &scope->context.focus, size) &&
         lw_dim3_volume (*size) > 1;
}

LwShare
lw_apertures_get_share (const LwScope *scope, guint64 address, LwDim3 *block)
{
  guint64 rank = (address & RANK_MASK) / LW_APERTURE_SIZE;
  LwDim3 own = scope->context.focus.block;
  LwDim3 size;
  LwDim3 place;

  if (!get_cluster (scope, &size) || rank >= lw_dim3_volume (size))
    return LW_SHARE_NONE;

  place = lw_dim3_unflatten (rank, size);
  if (block != NULL)
    *block = (LwDim3){ own.x - own.x % size.x + place.x, own.y - own.y % size.y + place.y,
                       own.z - own.z % size.z + place.z };
  return rank == lw_block_rank_of (own, size) ? LW_SHARE_OWN : LW_SHARE_FOREIGN;
}

/* Live, a block's memory shows in its own share. In a dump it shows in the first. */
static gboolean
compare_shares (const LwScope *scope, guint64 pointer)
{
  guint64 first = pointer & ~RANK_MASK;
  guint64 own;
  LwAddress found;
  LwDim3 size;

  if (!get_cluster (scope, &size) || (pointer - first) / LW_APERTURE_SIZE >= lw_dim3_volume (size))
    return FALSE;

  own = first + lw_block_rank_of (scope->context.focus.block, size) * LW_APERTURE_SIZE;
  return (compare_spaces (scope, own, &found) || compare_spaces (scope, first, &found)) &&
         found.space == LW_SPACE_SHARED;
}

/* A shared @address keeps its rank. FALSE if @pointer is in neither aperture. */
static gboolean
find_aperture (const LwScope *scope, guint64 pointer, LwAddress *address)
{
  const LwKernel *kernel = get_kernel (scope);
  LwApertures apertures;

  if (kernel != NULL &&
      lw_gdb_get_apertures (scope->job, kernel, &scope->context.focus, &apertures))
    {
      *address = lw_apertures_resolve (&apertures, pointer);
      return address->space != LW_SPACE_GLOBAL;
    }

  *address = (LwAddress){ LW_SPACE_SHARED, pointer & G_MAXUINT32 };
  return compare_shares (scope, pointer) || compare_spaces (scope, pointer, address);
}

LwAddress
lw_apertures_resolve (const LwApertures *self, guint64 pointer)
{
  if (pointer - self->local < LW_APERTURE_SIZE)
    return (LwAddress){ LW_SPACE_LOCAL, pointer - self->local };
  if (pointer - self->shared < LW_APERTURE_SIZE * LW_MAX_CLUSTER_SIZE)
    return (LwAddress){ LW_SPACE_SHARED, pointer - self->shared };
  return (LwAddress){ LW_SPACE_GLOBAL, pointer };
}

gboolean
lw_apertures_locate (const LwScope *scope, guint64 pointer, LwAddress *address)
{
  LwAddress found;
  LwShare share;

  if (!find_aperture (scope, pointer, &found))
    return FALSE;

  share = found.space == LW_SPACE_SHARED ? lw_apertures_get_share (scope, found.offset, NULL)
                                         : LW_SHARE_OWN;
  if (share == LW_SHARE_FOREIGN || (share == LW_SHARE_NONE && found.offset >= LW_APERTURE_SIZE))
    return FALSE;
  *address = (LwAddress){ found.space, found.offset % LW_APERTURE_SIZE };
  return TRUE;
}

gboolean
lw_apertures_make_generic (const LwScope *scope, LwAddress *address)
{
  const LwKernel *kernel = get_kernel (scope);
  LwApertures apertures;
  LwDim3 size;

  if (kernel == NULL || (address->space != LW_SPACE_SHARED && address->space != LW_SPACE_LOCAL) ||
      !lw_gdb_get_apertures (scope->job, kernel, &scope->context.focus, &apertures))
    return FALSE;

  if (get_cluster (scope, &size))
    apertures.shared += lw_block_rank_of (scope->context.focus.block, size) * LW_APERTURE_SIZE;
  address->offset += address->space == LW_SPACE_SHARED ? apertures.shared : apertures.local;
  address->space = LW_SPACE_GENERIC;
  return TRUE;
}

gboolean
lw_apertures_find_foreign_block (const LwScope *scope, guint64 pointer, LwDim3 *block)
{
  LwAddress found;

  return lw_apertures_get_share (scope, pointer, block) == LW_SHARE_FOREIGN &&
         find_aperture (scope, pointer, &found) && found.space == LW_SPACE_SHARED;
}
