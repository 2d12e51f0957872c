#include "core/gdb/lw-gdb-memory.h"

#include "core/gdb/lw-batch.h"
#include "mi/lw-mi-quote.h"

/* Casts the expression @address to a pointer into @space; @declarator is "*" or "(*)[4]".
 *
 * The detour through an integer matters: cast directly, a pointer that is itself a kernel
 * parameter would be read from the new space. */
char *
lw_gdb_spell_pointer (LwSpace space, const char *type, const char *declarator, const char *address)
{
  if (!lw_space_is_gpu_memory (space))
    return g_strdup_printf ("((%s %s)(%s))", type, declarator, address);
  return g_strdup_printf ("((@%s %s %s)(unsigned long)(%s))", lw_space_get_name (space), type,
                          declarator, address);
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

/* Uses the old -data-read-memory, which keeps the pointer's space. Its successor reads the host's
 * mapping of a GPU address, and answers with zeros. */
void
lw_gdb_read_raw (LwJob *job, const LwContext *context, LwRawRead *reads, guint n_reads)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);

  for (guint i = 0; i < n_reads; i++)
    {
      g_autofree char *number =
          g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", reads[i].address.offset);
      g_autofree char *pointer = lw_gdb_spell_pointer (reads[i].address.space, "char", "*", number);
      g_autofree char *quoted = lw_mi_quote (pointer);

      lw_batch_add (batch, "-data-read-memory %s x 1 1 %u", quoted, reads[i].length);
    }

  lw_batch_run (batch, NULL);
  for (guint i = 0; i < n_reads; i++)
    reads[i].ok = parse_bytes (g_ptr_array_index (batch->replies, i), &reads[i]);
}
