#include "core/grid/lw-grid-values.h"

#include "core/base/lw-text.h"

#include <math.h>
#include <string.h>

struct _LwGridValues
{
  guint block_size;
  GHashTable *blocks; /* of Block, by the index */
  GStringChunk *strings;
  GHashTable *ordinals; /* from 1, of the texts that are no numbers, by their shared string */
};

typedef struct
{
  guint64 index;
  guint32 read_warps;
  LwGridSummary summary;
  LwThreadValue threads[];
} Block;

LwGridValues *
lw_grid_values_new (LwDim3 block_dim)
{
  LwGridValues *self = g_rc_box_new (LwGridValues);

  self->block_size = (guint) lw_dim3_volume (block_dim);
  self->blocks = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  self->strings = g_string_chunk_new (4096);
  self->ordinals = g_hash_table_new (NULL, NULL);
  return self;
}

LwGridValues *
lw_grid_values_ref (LwGridValues *self)
{
  return g_rc_box_acquire (self);
}

static void
grid_values_clear (gpointer data)
{
  LwGridValues *self = data;

  g_hash_table_unref (self->blocks);
  g_string_chunk_free (self->strings);
  g_hash_table_unref (self->ordinals);
}

void
lw_grid_values_unref (LwGridValues *self)
{
  g_rc_box_release_full (self, grid_values_clear);
}

static const char *
share (LwGridValues *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (self->strings, text) : NULL;
}

static guint
find_ordinal (LwGridValues *self, const char *text)
{
  if (!g_hash_table_contains (self->ordinals, text))
    g_hash_table_insert (self->ordinals, (gpointer) text,
                         GUINT_TO_POINTER (g_hash_table_size (self->ordinals) + 1));
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->ordinals, text));
}

static gboolean
find_number (const LwValue *value, long double *number)
{
  LwSample sample = lw_sample_take (value);
  char *end;

  *number = sample.number;
  if (sample.kind != LW_SAMPLE_TEXT)
    return TRUE;
  if (g_str_equal (value->text, "true") || g_str_equal (value->text, "false"))
    {
      *number = *value->text == 't';
      return TRUE;
    }

  /* An 8-bit float is a struct that shows as its number. */
  *number = g_ascii_strtod (value->text, &end);
  return value->kind == LW_VALUE_STRUCT && end > value->text && *end == '\0';
}

static LwThreadValue
condense (LwGridValues *self, const LwLaneCell *cell)
{
  LwThreadValue value = {
    .text = share (self, cell->text),
    .explanation = share (self, cell->explanation),
    .state = LW_THREAD_TEXT,
    .error = cell->error,
    .frame = cell->frame,
  };

  if (!lw_lane_cell_has_value (cell))
    value.state = cell->text == NULL ? LW_THREAD_EXITED : LW_THREAD_FAILED;
  else if (find_number (cell->value, &value.number))
    value.state = LW_THREAD_NUMBER;
  else if (cell->is_not_finite)
    value.number = lw_text_matches (cell->text, "[{ ]nan[,}]") ? NAN : INFINITY;
  else
    value.number = find_ordinal (self, value.text);
  return value;
}

static void
widen (LwGridSummary *summary, const LwThreadValue *value)
{
  if (summary->lowest == NULL || value->number < summary->lowest->number)
    summary->lowest = value;
  if (summary->highest == NULL || value->number > summary->highest->number)
    summary->highest = value;
}

static void
count (LwGridSummary *summary, const LwThreadValue *value)
{
  summary->counts[value->state]++;
  if (isnan (value->number))
    summary->n_nan++;
  else if (isinf (value->number))
    summary->n_infinite++;
  else if (value->state == LW_THREAD_NUMBER)
    widen (summary, value);
  else if (value->state == LW_THREAD_FAILED && summary->failure == NULL)
    summary->failure = value;
}

void
lw_grid_values_store (LwGridValues *self, guint64 block, guint warp, const LwLaneValues *lanes)
{
  Block *entry = g_hash_table_lookup (self->blocks, &block);

  if (entry == NULL)
    {
      entry = g_malloc0 (sizeof (Block) + self->block_size * sizeof (LwThreadValue));
      entry->index = block;
      g_hash_table_insert (self->blocks, &entry->index, entry);
    }

  entry->read_warps |= 1U << warp;
  for (guint lane = 0; lane < LW_WARP_SIZE && warp * LW_WARP_SIZE + lane < self->block_size; lane++)
    {
      LwThreadValue *value = &entry->threads[warp * LW_WARP_SIZE + lane];

      *value = condense (self, &lanes->cells[lane]);
      count (&entry->summary, value);
    }
}

guint32
lw_grid_values_get_read_warps (LwGridValues *self, guint64 block)
{
  const Block *entry = g_hash_table_lookup (self->blocks, &block);

  return entry != NULL ? entry->read_warps : 0;
}

const LwThreadValue *
lw_grid_values_get (LwGridValues *self, guint64 block, guint thread)
{
  static const LwThreadValue unread = { .state = LW_THREAD_UNREAD };
  const Block *entry = g_hash_table_lookup (self->blocks, &block);

  return entry != NULL && thread < self->block_size ? &entry->threads[thread] : &unread;
}

guint
lw_grid_values_count_texts (LwGridValues *self)
{
  return g_hash_table_size (self->ordinals);
}

LwGridSummary
lw_grid_values_summarize (LwGridValues *self, const GArray *blocks)
{
  LwGridSummary total = { .counts[LW_THREAD_UNREAD] = (guint64) blocks->len * self->block_size };

  for (guint i = 0; i < blocks->len; i++)
    {
      const Block *entry = g_hash_table_lookup (self->blocks, &g_array_index (blocks, guint64, i));

      if (entry == NULL)
        continue;

      for (LwThreadState state = LW_THREAD_EXITED; state < LW_N_THREAD_STATES; state++)
        {
          total.counts[state] += entry->summary.counts[state];
          total.counts[LW_THREAD_UNREAD] -= entry->summary.counts[state];
        }
      total.n_nan += entry->summary.n_nan;
      total.n_infinite += entry->summary.n_infinite;
      if (total.failure == NULL)
        total.failure = entry->summary.failure;
      if (entry->summary.lowest != NULL)
        {
          widen (&total, entry->summary.lowest);
          widen (&total, entry->summary.highest);
        }
    }
  return total;
}

guint64
lw_grid_summary_count_threads (const LwGridSummary *summary)
{
  guint64 total = 0;

  for (LwThreadState state = 0; state < LW_N_THREAD_STATES; state++)
    total += summary->counts[state];
  return total;
}
