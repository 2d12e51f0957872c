#include "core/memory/lw-memory.h"

#include <string.h>

#include "core/gdb/lw-gdb-memory.h"

/* A generic address into shared or local memory is a window's base plus an offset of this size. */
#define WINDOW_MASK G_GUINT64_CONSTANT (0xffffff)
#define SAMPLE_SIZE 16
/* cuda-gdb 13.2 marks local addresses in their top bits. */
#define TAG_MASK (G_GUINT64_CONSTANT (0xff) << 56)

/* Memory is taken to be unreadable throughout a piece whose two ends are. Pieces are aligned, so
 * none crosses a page. A thread's local memory can be much smaller than the rest. */
#define PIECE_SIZE 1024
#define LOCAL_PIECE_SIZE 64

/* A step can get ahead of a long read after each chunk. */
#define CHUNK_SIZE (1 << 20)

typedef struct
{
  const LwScope *scope;
  LwAddress start;
  guint length;
  guint piece_size;
  guint8 *bytes;
  guint8 *valid;
} Reading;

/* From a pointer's value as the debugger prints it. */
LwAddress
lw_address_new (LwSpace space, guint64 number)
{
  gboolean is_offset =
      space == LW_SPACE_LOCAL || space == LW_SPACE_SHARED || space == LW_SPACE_PARAMETER;

  return (LwAddress){ space, is_offset && (number & ~TAG_MASK) <= G_MAXUINT32 ? number & ~TAG_MASK
                                                                              : number };
}

static void
read_raw (const LwScope *scope, LwRawRead *reads, guint n_reads)
{
  lw_gdb_read_raw (scope->job, &scope->context, reads, n_reads);
}

/* CUDA reserves GPU addresses in the process with no access. The debugger reads through that
 * protection and gets zeros, so it has to be looked up. */
static gboolean
is_reserved (const LwScope *scope, guint64 offset, guint64 length)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/maps", scope->view->pid);
  g_autofree char *maps = NULL;

  if (scope->view->pid == 0 || !g_file_get_contents (path, &maps, NULL, NULL))
    return FALSE;

  for (char *line = maps; line != NULL && *line != '\0';)
    {
      guint64 start = g_ascii_strtoull (line, &line, 16);
      guint64 end = *line == '-' ? g_ascii_strtoull (line + 1, &line, 16) : 0;

      if (start > offset && start - offset >= length)
        break;
      if (offset < end && g_str_has_prefix (line, " ---"))
        return TRUE;
      line = strchr (line, '\n');
      line = line != NULL ? line + 1 : NULL;
    }
  return FALSE;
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
  guint8 bytes[2 * PIECE_SIZE];
  guint8 valid[2 * PIECE_SIZE];
  guint8 seen = 0;
  guint i = 0;
  LwRawRead read;

  if (known != NULL && *known == base)
    return TRUE;

  /* Shared memory fills from the bottom, and the stack from the top. */
  address.offset =
      address.space == LW_SPACE_SHARED
          ? 0
          : MIN (address.offset - address.offset % PIECE_SIZE, WINDOW_MASK + 1 - sizeof bytes);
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
locate_in_window (const LwScope *scope, guint64 pointer, LwAddress *address)
{
  static const guint8 zeros[SAMPLE_SIZE];
  guint64 aligned = pointer - pointer % SAMPLE_SIZE;
  guint8 samples[3][SAMPLE_SIZE];
  LwRawRead reads[] = {
    { { LW_SPACE_GENERIC, aligned }, SAMPLE_SIZE, samples[0], FALSE },
    { { LW_SPACE_SHARED, aligned & WINDOW_MASK }, SAMPLE_SIZE, samples[1], FALSE },
    { { LW_SPACE_LOCAL, aligned & WINDOW_MASK }, SAMPLE_SIZE, samples[2], FALSE },
  };

  if (pointer <= WINDOW_MASK)
    return FALSE;

  read_raw (scope, reads, G_N_ELEMENTS (reads));
  for (guint i = 1; reads[0].ok && i < G_N_ELEMENTS (reads); i++)
    if (reads[i].ok && memcmp (samples[0], samples[i], SAMPLE_SIZE) == 0 &&
        (memcmp (samples[0], zeros, SAMPLE_SIZE) != 0 ||
         is_window (scope, pointer & ~WINDOW_MASK, reads[i].address)))
      {
        *address = (LwAddress){ reads[i].address.space, pointer & WINDOW_MASK };
        return TRUE;
      }
  return FALSE;
}

/* Finds the space that a plain pointer leads into. In host code that can be the GPU's global
 * memory. If it leads nowhere, the answer is FALSE and the space is generic or host. */
gboolean
lw_memory_locate (const LwScope *scope, guint64 pointer, LwAddress *address)
{
  gboolean on_device = scope->context.focus.on_device;

  *address = (LwAddress){ LW_SPACE_GLOBAL, pointer };
  if (scope->view->devices->len > 0 && lw_memory_is_readable (scope, *address, 1))
    return TRUE;

  address->space = on_device ? LW_SPACE_GENERIC : LW_SPACE_HOST;
  return on_device ? locate_in_window (scope, pointer, address)
                   : lw_memory_is_readable (scope, *address, 1);
}

static gboolean
is_reachable (const LwScope *scope, LwAddress address, guint64 length)
{
  switch (address.space)
    {
    case LW_SPACE_HOST:
      return !is_reserved (scope, address.offset, length);
    case LW_SPACE_GLOBAL:
      return scope->view->devices->len > 0;
    case LW_SPACE_SHARED:
    case LW_SPACE_LOCAL:
    case LW_SPACE_PARAMETER:
    case LW_SPACE_CONSTANT:
      return scope->context.focus.on_device;
    default:
      return FALSE;
    }
}

/* Threads mostly read next to each other, so one look at a whole piece answers for hundreds. */
static gboolean
is_in_readable_piece (const LwScope *scope, LwAddress address, guint64 length)
{
  guint64 start = address.offset - address.offset % PIECE_SIZE;
  LwRawRead read = { { LW_SPACE_GLOBAL, start }, PIECE_SIZE, NULL, FALSE };

  if (scope->pieces == NULL || address.space != LW_SPACE_GLOBAL ||
      length > PIECE_SIZE - address.offset % PIECE_SIZE)
    return FALSE;

  if (!g_hash_table_contains (scope->pieces, &start))
    {
      read_raw (scope, &read, 1);
      g_hash_table_insert (scope->pieces, g_memdup2 (&start, sizeof start),
                           GINT_TO_POINTER (read.ok));
    }
  return g_hash_table_lookup (scope->pieces, &start) != NULL;
}

/* The debugger checks only where a read starts, so each end is read by itself. */
gboolean
lw_memory_is_readable (const LwScope *scope, LwAddress address, guint64 length)
{
  LwAddress last = { address.space, address.offset + MAX (length, 1) - 1 };
  LwRawRead reads[] = { { last, 1, NULL, FALSE }, { address, 1, NULL, length <= 1 } };

  if (last.offset < address.offset || !is_reachable (scope, address, MAX (length, 1)))
    return FALSE;
  if (is_in_readable_piece (scope, address, length))
    return TRUE;

  read_raw (scope, reads, length > 1 ? 2 : 1);
  return reads[0].ok && reads[1].ok;
}

/* Reads a stretch whole if both its ends can be read, and halves it if only one can. */
static void
read_stretch (Reading *reading, guint from, guint length)
{
  LwAddress first = { reading->start.space, reading->start.offset + from };
  LwRawRead reads[] = {
    { first, length, reading->bytes + from, FALSE },
    { first, 1, NULL, FALSE },
    { { first.space, first.offset + length - 1 }, 1, NULL, FALSE },
  };

  read_raw (reading->scope, reads, G_N_ELEMENTS (reads));
  if (reads[0].ok && reads[1].ok && reads[2].ok)
    memset (reading->valid + from, TRUE, length);
  else if (length > 1 && (reads[1].ok || reads[2].ok))
    {
      read_stretch (reading, from, length / 2);
      read_stretch (reading, from + length / 2, length - length / 2);
    }
}

static void
read_piece (LwJob *job, guint index, gpointer data)
{
  Reading *reading = data;
  guint lead = (guint) (reading->start.offset % reading->piece_size);
  guint from = index > 0 ? index * reading->piece_size - lead : 0;
  guint to = MIN ((index + 1) * reading->piece_size - lead, reading->length);
  LwAddress first = { reading->start.space, reading->start.offset + from };

  if (first.offset >= reading->start.offset && is_reachable (reading->scope, first, to - from))
    read_stretch (reading, from, to - from);
}

/* Sets @valid[i] for each of @bytes that could be read. Generic addresses never can: find their
 * space with lw_memory_locate() first. */
void
lw_memory_read (const LwScope *scope, LwAddress address, guint length, guint8 *bytes, guint8 *valid)
{
  guint piece_size = address.space == LW_SPACE_LOCAL ? LOCAL_PIECE_SIZE : PIECE_SIZE;
  Reading reading = { scope, address, length, piece_size, bytes, valid };

  memset (bytes, 0, length);
  memset (valid, FALSE, length);
  if (length > 0)
    lw_job_for_each (scope->job,
                     (guint) ((address.offset % piece_size + length + piece_size - 1) / piece_size),
                     read_piece, &reading);
}

/* What fails as a whole is halved, until it is small enough to be read piece by piece. */
static gsize
read_chunk (const LwScope *scope, LwAddress address, guint length, guint8 *bytes)
{
  LwRawRead read = { address, length, bytes, FALSE };
  guint half = length / 2;
  gsize done;

  if (length <= PIECE_SIZE)
    {
      guint8 valid[PIECE_SIZE + 1] = { 0 };

      lw_memory_read (scope, address, length, bytes, valid);
      return strlen ((const char *) valid);
    }

  if (lw_memory_is_readable (scope, address, length))
    lw_gdb_read_bulk (scope->job, &scope->context, &read);
  if (read.ok)
    return length;

  done = read_chunk (scope, address, half, bytes);
  address.offset += half;
  return done < half ? done : half + read_chunk (scope, address, length - half, bytes + half);
}

/* For megabytes. Stops at the first byte that cannot be read, and returns how many came before. */
gsize
lw_memory_read_bulk (const LwScope *scope, LwAddress address, gsize length, guint8 *bytes)
{
  gsize done = 0;

  while (done < length && address.offset + done >= address.offset)
    {
      guint wanted = (guint) MIN (length - done, CHUNK_SIZE);
      gsize got = read_chunk (scope, (LwAddress){ address.space, address.offset + done }, wanted,
                              bytes + done);

      done += got;
      if (got < wanted)
        break;
    }
  return done;
}
