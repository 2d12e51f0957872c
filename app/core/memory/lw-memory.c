#include "core/memory/lw-memory.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-memory.h"
#include "core/memory/lw-apertures.h"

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
  g_autofree char *maps = scope->view->pid != 0 ? lw_gdb_read_mappings (scope->job) : NULL;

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

gboolean
lw_memory_locate (const LwScope *scope, guint64 pointer, LwAddress *address)
{
  gboolean on_device = scope->context.focus.on_device;

  *address = (LwAddress){ LW_SPACE_GLOBAL, pointer };
  if (scope->view->devices->len > 0 && lw_memory_is_readable (scope, *address, 1))
    return TRUE;

  address->space = on_device ? LW_SPACE_GENERIC : LW_SPACE_HOST;
  return on_device ? lw_apertures_locate (scope, pointer, address)
                   : lw_memory_is_readable (scope, *address, 1);
}

char *
lw_memory_find_obstacle (const LwScope *scope, LwAddress address)
{
  const char *hidden = NULL;
  LwDim3 block;

  if (address.space == LW_SPACE_GENERIC &&
      lw_apertures_find_foreign_block (scope, address.offset, &block))
    {
      g_autofree char *name = lw_dim3_to_string (block);

      return g_strdup_printf (_ ("That is in the shared memory of block %s. Move the focus to that "
                                 "block to read it."),
                              name);
    }

  if (scope->view->devices->len > 0)
    hidden = lw_gdb_find_hidden_space (scope->job, &scope->context, address.space);
  if (hidden == NULL)
    return NULL;
  return g_strdup_printf (_ ("The debugger cannot read %s memory, because the program has a type, "
                             "function or namespace called “%s”."),
                          hidden, hidden);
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

/* Threads and elements mostly lie next to each other, so one look at a piece answers for many. A
 * block's shared memory has no holes, and is as large as any other's of the kernel. */
static gboolean
is_in_readable_piece (const LwScope *scope, LwAddress address, guint64 length)
{
  gboolean is_shared = address.space == LW_SPACE_SHARED;
  guint64 start = address.offset - address.offset % PIECE_SIZE;
  guint64 key = start + (is_shared ? 1 : 0);
  LwRawRead reads[] = {
    { { address.space, start }, is_shared ? 1 : PIECE_SIZE, NULL, FALSE },
    { { address.space, start + PIECE_SIZE - 1 }, 1, NULL, !is_shared },
  };

  if (scope->pieces == NULL || (address.space != LW_SPACE_GLOBAL && !is_shared) ||
      length > PIECE_SIZE - address.offset % PIECE_SIZE)
    return FALSE;

  if (!g_hash_table_contains (scope->pieces, &key))
    {
      read_raw (scope, reads, is_shared ? 2 : 1);
      g_hash_table_insert (scope->pieces, g_memdup2 (&key, sizeof key),
                           GINT_TO_POINTER (reads[0].ok && reads[1].ok));
    }
  return g_hash_table_lookup (scope->pieces, &key) != NULL;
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

gboolean
lw_memory_read_whole (const LwScope *scope, LwAddress address, guint length, guint8 *bytes)
{
  LwRawRead read = { address, length, bytes, FALSE };

  /* In the host's memory the debugger does notice where a read goes wrong. */
  if ((address.space == LW_SPACE_HOST ? is_reachable : lw_memory_is_readable) (scope, address,
                                                                               length))
    lw_gdb_read_bulk (scope->job, &scope->context, &read);
  return read.ok;
}

/* What fails as a whole is halved, until it is small enough to be read piece by piece. */
static gsize
read_chunk (const LwScope *scope, LwAddress address, guint length, guint8 *bytes)
{
  guint half = length / 2;
  gsize done;

  if (length <= PIECE_SIZE)
    {
      guint8 valid[PIECE_SIZE + 1] = { 0 };

      lw_memory_read (scope, address, length, bytes, valid);
      return strlen ((const char *) valid);
    }

  if (lw_memory_read_whole (scope, address, length, bytes))
    return length;

  done = read_chunk (scope, address, half, bytes);
  address.offset += half;
  return done < half ? done : half + read_chunk (scope, address, length - half, bytes + half);
}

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
