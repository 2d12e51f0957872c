#include "core/memory-view/lw-byte-history.h"

#define CHUNK_SIZE 256
#define MAX_CHUNKS 1024

typedef struct
{
  guint generation;
  guint stop;
  guint8 value;
  guint8 old;
  guint8 is_valid;
  guint8 has_old;
} Byte;

typedef struct
{
  guint64 index;
  Byte bytes[CHUNK_SIZE];
} Chunk;

struct _LwByteHistory
{
  GHashTable *chunks;
  guint generation;
  guint stop;
};

LwByteHistory *
lw_byte_history_new (void)
{
  LwByteHistory *self = g_new0 (LwByteHistory, 1);

  self->chunks = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  self->generation = 1;
  return self;
}

void
lw_byte_history_free (LwByteHistory *self)
{
  g_hash_table_unref (self->chunks);
  g_free (self);
}

void
lw_byte_history_clear (LwByteHistory *self)
{
  g_hash_table_remove_all (self->chunks);
}

void
lw_byte_history_expire (LwByteHistory *self)
{
  self->generation++;
}

void
lw_byte_history_next_stop (LwByteHistory *self)
{
  self->generation++;
  self->stop++;
}

static Byte *
find_byte (LwByteHistory *self, guint64 offset, gboolean create)
{
  guint64 index = offset / CHUNK_SIZE;
  Chunk *chunk = g_hash_table_lookup (self->chunks, &index);

  if (chunk == NULL && create)
    {
      chunk = g_new0 (Chunk, 1);
      chunk->index = index;
      g_hash_table_insert (self->chunks, &chunk->index, chunk);
    }
  return chunk != NULL ? &chunk->bytes[offset % CHUNK_SIZE] : NULL;
}

void
lw_byte_history_store (
    LwByteHistory *self, guint64 offset, guint length, const guint8 *bytes, const guint8 *valid)
{
  if (g_hash_table_size (self->chunks) > MAX_CHUNKS)
    lw_byte_history_clear (self);

  for (guint i = 0; i < length; i++)
    {
      Byte *byte = find_byte (self, offset + i, TRUE);

      /* Within a stop the first value seen stands in for the old one, so that an edit shows. */
      if (byte->stop != self->stop || !byte->has_old)
        {
          byte->has_old = byte->is_valid && byte->stop + 1 >= self->stop;
          byte->old = byte->value;
        }
      byte->generation = self->generation;
      byte->stop = self->stop;
      byte->value = bytes[i];
      byte->is_valid = valid[i];
    }
}

LwBytesState
lw_byte_history_get (LwByteHistory *self, guint64 offset, guint length, guint8 *bytes)
{
  gboolean is_valid = TRUE;
  gboolean has_changed = FALSE;

  for (guint i = 0; i < length; i++)
    {
      const Byte *byte = find_byte (self, offset + i, FALSE);

      if (byte == NULL || byte->generation != self->generation)
        return LW_BYTES_PENDING;
      is_valid = is_valid && byte->is_valid;
      has_changed = has_changed || (byte->has_old && byte->old != byte->value);
      if (bytes != NULL)
        bytes[i] = byte->value;
    }

  if (!is_valid)
    return LW_BYTES_UNREADABLE;
  return has_changed ? LW_BYTES_CHANGED : LW_BYTES_READ;
}
