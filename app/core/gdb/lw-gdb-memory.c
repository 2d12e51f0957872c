#include "core/gdb/lw-gdb-memory.h"

#include <string.h>
#include <unistd.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-scratch.h"
#include "core/gdb/lw-backend-private.h"
#include "core/gdb/lw-batch.h"
#include "mi/lw-mi-quote.h"

static gboolean
is_offset (const char *address)
{
  char *end;

  return g_ascii_strtoull (address, &end, 0) <= G_MAXUINT32 && *end == '\0';
}

/* Casts the expression @address to a pointer into @space; @declarator is "*" or "(*)[4]".  The
 * detour through an integer matters: cast directly, a pointer that is itself a kernel parameter
 * would be read from the new space.  The generic space is left unnamed, since Thrust has a
 * namespace that hides its name. Whoever follows such a pointer finds out where it leads, and
 * spells that space. */
char *
lw_gdb_spell_pointer (LwSpace space, const char *type, const char *declarator, const char *address)
{
  /* A __constant__ variable has a global address, and in a dump cuda-gdb 12.9 reads it only so. */
  if (space == LW_SPACE_CONSTANT && !is_offset (address))
    space = LW_SPACE_GLOBAL;
  if (!lw_space_is_gpu_memory (space))
    return g_strdup_printf ("((%s %s)(%s))", type, declarator, address);
  if (space == LW_SPACE_GENERIC)
    return g_strdup_printf ("((%s %s)(unsigned long)(%s))", type, declarator, address);
  return g_strdup_printf ("((@%s %s %s)(unsigned long)(%s))", lw_space_get_name (space), type,
                          declarator, address);
}

static char *
spell_address (LwAddress address)
{
  g_autofree char *number = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address.offset);

  if (address.space == LW_SPACE_GENERIC)
    return g_strdup_printf ("((@generic char *) %s)", number);
  return lw_gdb_spell_pointer (address.space, "char", "*", number);
}

static gboolean
is_syntax_error (const LwMiReply *reply)
{
  return reply->error != NULL && strstr (reply->error, "syntax error") != NULL;
}

const char *
lw_gdb_find_hidden_space (LwJob *job, const LwContext *context, LwSpace space)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  LwSpace first = space == LW_SPACE_GENERIC || space == LW_SPACE_HOST ? LW_SPACE_GLOBAL : space;
  LwSpace last = space == LW_SPACE_GENERIC ? LW_SPACE_LOCAL : first;

  for (LwSpace each = first; each <= last; each++)
    lw_batch_add_evaluation (batch, "sizeof (@%s char *)", lw_space_get_name (each));
  lw_batch_run (batch, NULL);

  for (LwSpace each = first; each <= last; each++)
    if (is_syntax_error (g_ptr_array_index (batch->replies, each - first)))
      return lw_space_get_name (each);
  return NULL;
}

gboolean
lw_gdb_is_fictitious (guint64 offset)
{
  return offset > G_MAXUINT64 - G_MAXUINT16;
}

static gboolean
is_safe (const LwRawRead *read)
{
  return !lw_gdb_is_fictitious (read->address.offset) &&
         !lw_gdb_is_fictitious (read->address.offset + read->length);
}

static gboolean
parse_bytes (const LwMiReply *reply, LwRawRead *read)
{
  const LwMiValue *data = lw_mi_get (lw_mi_nth (lw_mi_get (reply->results, "memory"), 0), "data");

  if (lw_mi_length (data) != read->length)
    return FALSE;

  for (guint i = 0; i < read->length; i++)
    {
      const char *text = lw_mi_nth (data, i)->text;

      if (text == NULL || !g_str_has_prefix (text, "0x"))
        return FALSE;
      if (read->bytes != NULL)
        read->bytes[i] = (guint8) g_ascii_strtoull (text, NULL, 16);
    }
  return TRUE;
}

/* For where the generic space's name is hidden. Live, cuda-gdb 13.0 reads that space through a
 * plain pointer, but only in an expression. */
static void
read_unnamed (LwJob *job, const LwContext *context, LwRawRead *read)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);

  for (guint i = 0; i < read->length; i++)
    lw_batch_add_evaluation (batch, "(int) *(unsigned char *) 0x%" G_GINT64_MODIFIER "x",
                             read->address.offset + i);
  read->ok = lw_batch_run (batch, NULL);
  for (guint i = 0; read->ok && i < read->length; i++)
    {
      guint32 byte = 0;

      read->ok = lw_reply_get_word (g_ptr_array_index (batch->replies, i), &byte);
      if (read->bytes != NULL)
        read->bytes[i] = (guint8) byte;
    }
}

/* Uses the old -data-read-memory, which keeps the pointer's space. Its successor reads the host's
 * mapping of a GPU address, and answers with zeros. */
void
lw_gdb_read_raw (LwJob *job, const LwContext *context, LwRawRead *reads, guint n_reads)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);

  for (guint i = 0; i < n_reads; i++)
    if (is_safe (&reads[i]))
      {
        g_autofree char *pointer = spell_address (reads[i].address);
        g_autofree char *quoted = lw_mi_quote (pointer);

        lw_batch_add (batch, "-data-read-memory %s x 1 1 %u", quoted, reads[i].length);
      }

  if (batch->commands->len > 0)
    lw_batch_run (batch, NULL);
  for (guint i = 0, next = 0; i < n_reads; i++)
    {
      const LwMiReply *reply =
          is_safe (&reads[i]) ? g_ptr_array_index (batch->replies, next++) : NULL;

      reads[i].ok = reply != NULL && parse_bytes (reply, &reads[i]);
      if (reply != NULL && reads[i].address.space == LW_SPACE_GENERIC && is_syntax_error (reply))
        read_unnamed (job, context, &reads[i]);
    }
}

typedef struct
{
  const char *path;
  LwRawRead *read;
} BulkRead;

static void
fetch_bulk (gpointer data)
{
  BulkRead *self = data;
  g_autoptr (GBytes) bytes = lw_file_read_range (self->path, 0, self->read->length);

  self->read->ok = bytes != NULL && g_bytes_get_size (bytes) == self->read->length;
  if (self->read->ok)
    memcpy (self->read->bytes, g_bytes_get_data (bytes, NULL), self->read->length);
}

/* A hundred times as fast for large reads. */
void
lw_gdb_read_bulk (LwJob *job, const LwContext *context, LwRawRead *read)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  g_autofree char *pointer = spell_address (read->address);
  g_auto (LwScratchFile) file =
      lw_scratch_file_make (lw_backend_get_machine (lw_job_get_backend (job)));
  BulkRead bulk = { file.path, read };
  const LwMiReply *reply;

  read->ok = FALSE;
  if (file.path == NULL || !is_safe (read))
    return;

  reply =
      lw_batch_add_console (batch, "with max-value-size unlimited -- dump binary value %s *%s@%u",
                            lw_path_get_native (file.path), pointer, read->length);
  if (!lw_batch_run_for (batch, reply, NULL))
    return;
  if (file.fd >= 0)
    read->ok = pread (file.fd, read->bytes, read->length, 0) == (gssize) read->length;
  else
    lw_fiber_run_in_thread (fetch_bulk, &bulk);
}

GBytes *
lw_gdb_read_program_file (LwBackend *backend, const char *path, guint64 size)
{
  return lw_read_ahead_read_file (lw_queue_get_read_ahead (lw_backend_get_queue (backend)), path,
                                  size);
}

char *
lw_gdb_read_mappings (LwJob *job)
{
  LwBackend *backend = lw_job_get_backend (job);
  g_autofree char *path = lw_machine_dup_proc_path (lw_backend_get_machine (backend),
                                                    lw_backend_get_pid (backend), "maps");
  g_autoptr (GBytes) maps = lw_gdb_read_program_file (backend, path, G_MAXUINT64);

  return maps != NULL ? g_strndup (g_bytes_get_data (maps, NULL), g_bytes_get_size (maps)) : NULL;
}
