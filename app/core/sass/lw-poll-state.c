#include "core/sass/lw-poll-state.h"

#define LAST_SOURCE 63

typedef struct
{
  guint64 key;
  LwSources bit;
  gboolean is_own;
  LwInput input;
} Source;

struct _LwInputs
{
  const LwPollReader *reader;
  gpointer data;
  GHashTable *sources; /* a set of Source, by its key */
};

typedef struct
{
  guint32 cell;
  gboolean may_be_unwritten; /* on some path */
  LwCellContent content;     /* on the others */
} Entry;

struct _LwPollState
{
  LwInputs *inputs;
  GArray *entries; /* by cell */
};

LwInputs *
lw_inputs_new (const LwPollReader *reader, gpointer data)
{
  LwInputs *self = g_new (LwInputs, 1);

  *self =
      (LwInputs){ reader, data, g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL) };
  return self;
}

void
lw_inputs_free (LwInputs *self)
{
  g_hash_table_unref (self->sources);
  g_free (self);
}

static Source *
get_source (LwInputs *self, guint64 key)
{
  Source *source = g_hash_table_lookup (self->sources, &key);

  if (source == NULL)
    {
      source = g_new0 (Source, 1);
      source->key = key;
      source->bit = (LwSources) 1 << MIN (g_hash_table_size (self->sources), LAST_SOURCE);
      g_hash_table_add (self->sources, source);
    }
  return source;
}

LwSources
lw_inputs_add_source (LwInputs *self, guint64 key)
{
  return get_source (self, ~key)->bit;
}

GArray *
lw_inputs_list (const LwInputs *self, LwSources sources)
{
  GArray *inputs = g_array_new (FALSE, FALSE, sizeof (LwInput));
  GHashTableIter iter;
  Source *source;

  g_hash_table_iter_init (&iter, self->sources);
  while (g_hash_table_iter_next (&iter, (gpointer *) &source, NULL))
    if (source->is_own && (source->bit & sources) != 0)
      g_array_append_val (inputs, source->input);
  return inputs;
}

void
lw_input_read (LwInput *input, const LwPollReader *reader, gpointer data)
{
  guint64 word = 0;

  input->value = 0;
  if (input->cell < LW_CELL_LOCAL)
    {
      input->is_known = reader->read_register ((int) input->cell, &input->value, data);
      return;
    }
  input->is_known = reader->read_memory ((LwAddress){ LW_SPACE_LOCAL, input->cell - LW_CELL_LOCAL },
                                         sizeof (guint32), &word, data);
  input->value = (guint32) word;
}

static LwCellContent
read_input (LwInputs *self, guint32 cell)
{
  guint byte = cell < LW_CELL_LOCAL ? 0 : (cell - LW_CELL_LOCAL) % sizeof (guint32);
  Source *source = get_source (self, cell - byte);
  guint32 value;

  if (!source->is_own)
    {
      source->is_own = TRUE;
      source->input.cell = cell - byte;
      lw_input_read (&source->input, self->reader, self->data);
    }
  value = source->input.value;
  return (LwCellContent){ cell < LW_CELL_LOCAL ? value : (guint8) (value >> 8 * byte),
                          source->input.is_known, source->bit };
}

LwPollState *
lw_poll_state_new (LwInputs *inputs)
{
  LwPollState *self = g_new (LwPollState, 1);

  *self = (LwPollState){ inputs, g_array_new (FALSE, FALSE, sizeof (Entry)) };
  return self;
}

LwPollState *
lw_poll_state_copy (const LwPollState *self)
{
  LwPollState *copy = lw_poll_state_new (self->inputs);

  g_array_append_vals (copy->entries, self->entries->data, self->entries->len);
  return copy;
}

void
lw_poll_state_free (LwPollState *self)
{
  g_array_unref (self->entries);
  g_free (self);
}

/* The index of the first entry that is not below @cell. */
static guint
find_index (const LwPollState *self, guint32 cell)
{
  guint low = 0;
  guint high = self->entries->len;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (g_array_index (self->entries, Entry, middle).cell < cell)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static Entry *
find_entry (const LwPollState *self, guint32 cell)
{
  guint index = find_index (self, cell);

  return index < self->entries->len && g_array_index (self->entries, Entry, index).cell == cell
             ? &g_array_index (self->entries, Entry, index)
             : NULL;
}

static LwCellContent
agree (LwCellContent a, LwCellContent b)
{
  return (LwCellContent){ a.value, a.is_known && b.is_known && a.value == b.value,
                          a.sources | b.sources };
}

LwCellContent
lw_poll_state_read (const LwPollState *self, guint32 cell)
{
  const Entry *entry = find_entry (self, cell);

  if (entry == NULL)
    return read_input (self->inputs, cell);
  return entry->may_be_unwritten && entry->content.is_known
             ? agree (entry->content, read_input (self->inputs, cell))
             : entry->content;
}

void
lw_poll_state_write (LwPollState *self, guint32 cell, LwCellContent content, gboolean is_certain)
{
  Entry written = { cell, !is_certain, content };
  Entry *entry = find_entry (self, cell);

  if (entry == NULL)
    g_array_insert_val (self->entries, find_index (self, cell), written);
  else if (is_certain)
    *entry = written;
  else
    entry->content = agree (entry->content, content);
}

LwSources
lw_poll_state_get_sources (const LwPollState *self, guint32 cell)
{
  const Entry *entry = find_entry (self, cell);

  return entry != NULL ? entry->content.sources : 0;
}

void
lw_poll_state_pop (LwPollState *self, guint32 address)
{
  guint first = find_index (self, LW_CELL_LOCAL);
  guint end = find_index (self, LW_CELL_LOCAL + MIN (address, LW_APERTURE_SIZE));

  g_array_remove_range (self->entries, first, end - first);
}

gboolean
lw_poll_state_merge (LwPollState *self, const LwPollState *other)
{
  gboolean has_changed = FALSE;

  for (guint i = 0; i < self->entries->len; i++)
    {
      Entry *entry = &g_array_index (self->entries, Entry, i);
      const Entry *theirs = find_entry (other, entry->cell);
      Entry before = *entry;

      entry->may_be_unwritten |= theirs == NULL || theirs->may_be_unwritten;
      if (theirs != NULL)
        entry->content = agree (entry->content, theirs->content);
      has_changed |= entry->may_be_unwritten != before.may_be_unwritten ||
                     entry->content.is_known != before.content.is_known ||
                     entry->content.sources != before.content.sources;
    }

  for (guint i = 0; i < other->entries->len; i++)
    {
      const Entry *theirs = &g_array_index (other->entries, Entry, i);

      if (find_entry (self, theirs->cell) == NULL)
        {
          lw_poll_state_write (self, theirs->cell, theirs->content, FALSE);
          has_changed = TRUE;
        }
    }
  return has_changed;
}
