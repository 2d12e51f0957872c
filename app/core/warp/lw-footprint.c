/* The memory rules of compute capability 5.0 and later. */

#include "core/warp/lw-footprint.h"

static gboolean
has_lane (guint32 lanes, guint lane)
{
  return (lanes >> lane & 1) != 0;
}

/* The unit with @key, which is made if need be. It lasts until the next call. */
static LwFootprintUnit *
ensure_unit (LwFootprint *self, guint64 key)
{
  guint i = 0;

  while (i < self->units->len && g_array_index (self->units, LwFootprintUnit, i).key < key)
    i++;
  if (i == self->units->len || g_array_index (self->units, LwFootprintUnit, i).key != key)
    g_array_insert_vals (self->units, i, &(LwFootprintUnit){ .key = key }, 1);
  return &g_array_index (self->units, LwFootprintUnit, i);
}

guint
lw_footprint_get_group_size (const LwFootprint *self)
{
  return self->kind == LW_FOOTPRINT_BANKS
             ? LW_N_BANKS * LW_WORD_SIZE / MAX (self->width, LW_WORD_SIZE)
             : LW_WARP_SIZE;
}

/* One turn of one bank: the lanes of @group access the part of their elements at @offset. */
static void
load_bank (LwFootprint *self, LwFootprintUnit *bank, guint32 group, guint offset)
{
  guint64 words[LW_WARP_SIZE];
  guint32 askers[LW_WARP_SIZE] = { 0 };
  guint32 lanes = 0;
  guint n_words = 0;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      guint64 start = self->addresses[lane] + offset;
      guint64 first = start / LW_WORD_SIZE;
      guint64 word = first + (bank->key - first) % LW_N_BANKS;
      guint i = 0;

      if (!has_lane (group, lane) || word > (start + self->width - 1) / LW_WORD_SIZE)
        continue;

      while (i < n_words && words[i] != word)
        i++;
      if (i == n_words)
        words[n_words++] = word;
      else
        self->sharing |= askers[i] | 1U << lane;
      askers[i] |= 1U << lane;
      lanes |= 1U << lane;
    }

  bank->lanes |= lanes;
  bank->load = MAX (bank->load, n_words);
  if (n_words > 1)
    self->conflicting |= lanes;
}

static void
find_banks (LwFootprint *self)
{
  guint group_size = lw_footprint_get_group_size (self);

  for (guint number = 0; number < LW_N_BANKS; number++)
    {
      LwFootprintUnit *bank = ensure_unit (self, number);

      for (guint offset = 0; offset < self->size; offset += self->width)
        for (guint first = 0; first < LW_WARP_SIZE; first += group_size)
          load_bank (self, bank, self->lanes & G_MAXUINT32 >> (LW_WARP_SIZE - group_size) << first,
                     offset);
      self->cost = MAX (self->cost, bank->load);
    }
  self->least_cost = 1;
}

/* Local memory is interleaved: the 32 lanes' copies of a word lie side by side. */
static guint64
locate_byte (const LwFootprint *self, guint lane, guint offset)
{
  guint64 address = self->addresses[lane] + offset;

  if (self->space != LW_SPACE_LOCAL)
    return address;
  return (address / LW_WORD_SIZE * LW_WARP_SIZE + lane) * LW_WORD_SIZE + address % LW_WORD_SIZE;
}

static void
find_sectors (LwFootprint *self)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    for (guint offset = 0; has_lane (self->lanes, lane) && offset < self->size; offset++)
      {
        guint64 byte = locate_byte (self, lane, offset);
        LwFootprintUnit *sector = ensure_unit (self, byte - byte % LW_SECTOR_SIZE);
        guint32 bit = 1U << byte % LW_SECTOR_SIZE;

        self->n_bytes += (sector->bytes & bit) == 0;
        sector->bytes |= bit;
        sector->lanes |= 1U << lane;
      }
  self->cost = self->units->len;
  self->least_cost = (self->n_bytes + LW_SECTOR_SIZE - 1) / LW_SECTOR_SIZE;
}

static void
find_addresses (LwFootprint *self)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (has_lane (self->lanes, lane))
      ensure_unit (self, self->addresses[lane])->lanes |= 1U << lane;
  self->cost = self->units->len;
  self->least_cost = 1;
}

static void
find_shared_elements (LwFootprint *self)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    for (guint other = 0; has_lane (self->lanes, lane) && other < lane; other++)
      if (has_lane (self->lanes, other) && self->addresses[other] == self->addresses[lane])
        self->sharing |= 1U << lane | 1U << other;
}

void
lw_footprint_analyze (LwFootprint *self)
{
  self->units = g_array_new (FALSE, FALSE, sizeof (LwFootprintUnit));
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (has_lane (self->lanes, lane) && self->addresses[lane] % self->width != 0)
      self->misaligned |= 1U << lane;
  if (self->space != LW_SPACE_LOCAL)
    find_shared_elements (self);

  switch (self->space)
    {
    case LW_SPACE_SHARED:
      self->kind = LW_FOOTPRINT_BANKS;
      find_banks (self);
      break;
    case LW_SPACE_CONSTANT:
    case LW_SPACE_PARAMETER:
      self->kind = LW_FOOTPRINT_ADDRESSES;
      find_addresses (self);
      break;
    default:
      self->kind = LW_FOOTPRINT_SECTORS;
      find_sectors (self);
    }
}

void
lw_footprint_clear (LwFootprint *self)
{
  g_clear_pointer (&self->units, g_array_unref);
  *self = (LwFootprint){ 0 };
}

gboolean
lw_footprint_is_ideal (const LwFootprint *self)
{
  return self->misaligned == 0 && self->cost <= self->least_cost;
}
