/* A footprint in words. */

#include <glib/gi18n.h>

#include "core/warp/lw-footprint.h"
#include "core/warp/lw-lane-frames.h"

static guint
count_bits (guint32 bits)
{
  return (guint) __builtin_popcount (bits);
}

char *
lw_footprint_dup_verdict (const LwFootprint *self)
{
  guint n_misaligned = count_bits (self->misaligned);

  if (n_misaligned > 0)
    return g_strdup_printf (
        ngettext ("Misaligned in %u lane", "Misaligned in %u lanes", n_misaligned), n_misaligned);
  if (self->kind == LW_FOOTPRINT_SECTORS)
    return g_strdup_printf (ngettext ("%u sector", "%u sectors", self->cost), self->cost);
  if (self->kind == LW_FOOTPRINT_ADDRESSES)
    return self->cost == 1 && self->sharing != 0
               ? g_strdup (_ ("Broadcast: 1 address"))
               : g_strdup_printf (ngettext ("%u address", "%u addresses", self->cost), self->cost);
  if (self->cost > 1)
    return g_strdup_printf (_ ("%u-way bank conflict"), self->cost);
  return g_strdup (self->sharing != 0 ? _ ("Broadcast: no bank conflict") : _ ("No bank conflict"));
}

static void add_sentence (GString *text, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
add_sentence (GString *text, const char *format, ...)
{
  va_list arguments;

  if (text->len > 0)
    g_string_append_c (text, ' ');
  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
}

static void
explain_banks (const LwFootprint *self, GString *text)
{
  guint worst = 0;

  while (g_array_index (self->units, LwFootprintUnit, worst).load < self->cost)
    worst++;
  if (self->cost > 1)
    add_sentence (text, _ ("Bank %u is asked for %u different words, and serves them in turn."),
                  worst, self->cost);
  if (self->sharing != 0)
    add_sentence (text,
                  _ ("Lanes that read the same word get it as a broadcast, which is no conflict."));
  if (lw_footprint_get_group_size (self) < LW_WARP_SIZE)
    add_sentence (
        text, _ ("Accesses this wide are served %u lanes at a time, and only those can conflict."),
        lw_footprint_get_group_size (self));
}

static void
explain_sectors (const LwFootprint *self, GString *text)
{
  add_sentence (text, _ ("%u of the %u bytes fetched are used."), self->n_bytes,
                self->cost * LW_SECTOR_SIZE);
  if (self->cost > self->least_cost)
    add_sentence (text,
                  ngettext ("Side by side and aligned, they would take %u sector.",
                            "Side by side and aligned, they would take %u sectors.",
                            self->least_cost),
                  self->least_cost);
  else
    add_sentence (text, _ ("This is the minimum number of sectors."));
  if (self->space == LW_SPACE_LOCAL)
    add_sentence (text, _ ("In local memory the lanes’ copies of each word lie side by side."));
}

char *
lw_footprint_explain (const LwFootprint *self)
{
  guint n_lanes = count_bits (self->lanes);
  GString *text = g_string_new (NULL);

  add_sentence (text,
                ngettext ("%u lane, a %u-byte element in %s memory.",
                          "%u lanes, %u-byte elements in %s memory.", n_lanes),
                n_lanes, self->size, lw_space_get_name (self->space));
  if (self->width < self->size)
    add_sentence (
        text, _ ("Based on its alignment, an element is assumed to be accessed in %u-byte pieces."),
        self->width);

  if (self->misaligned != 0)
    add_sentence (text, _ ("An address that is not a multiple of %u makes the access fault."),
                  self->width);
  else if (self->kind == LW_FOOTPRINT_BANKS)
    explain_banks (self, text);
  else if (self->kind == LW_FOOTPRINT_SECTORS)
    explain_sectors (self, text);
  else if (self->cost > 1)
    add_sentence (text, _ ("The constant cache serves different addresses in turn."));
  return g_string_free (text, FALSE);
}

char *
lw_footprint_describe_lane (const LwFootprint *self, guint lane)
{
  unsigned long long address = self->addresses[lane];
  guint first = address / LW_WORD_SIZE % LW_N_BANKS;
  guint last = (address + self->size - 1) / LW_WORD_SIZE % LW_N_BANKS;

  if (self->kind != LW_FOOTPRINT_BANKS)
    return g_strdup_printf (_ ("Lane %u: address 0x%llx"), lane, address);
  if (first == last)
    return g_strdup_printf (_ ("Lane %u: address 0x%llx, bank %u"), lane, address, first);
  return g_strdup_printf (_ ("Lane %u: address 0x%llx, banks %u to %u"), lane, address, first,
                          last);
}

char *
lw_footprint_describe_unit (const LwFootprint *self, guint index)
{
  const LwFootprintUnit *unit = &g_array_index (self->units, LwFootprintUnit, index);
  unsigned long long key = unit->key;
  g_autofree char *lanes = lw_lanes_to_string (unit->lanes);
  g_autofree char *users =
      g_strdup_printf (ngettext ("Lane %s", "Lanes %s", count_bits (unit->lanes)), lanes);
  g_autofree char *name = NULL;

  if (unit->lanes == 0)
    return g_strdup_printf (_ ("Bank %u: unused"), index);

  if (self->kind == LW_FOOTPRINT_BANKS)
    name = g_strdup_printf (
        ngettext ("Bank %u: %u word at once", "Bank %u: %u different words at once", unit->load),
        index, unit->load);
  else if (self->kind == LW_FOOTPRINT_ADDRESSES)
    name = g_strdup_printf (_ ("Address 0x%llx"), key);
  else if (self->space == LW_SPACE_LOCAL)
    name = g_strdup_printf (_ ("Sector: %u of 32 bytes used"), count_bits (unit->bytes));
  else
    name = g_strdup_printf (_ ("Sector at 0x%llx: %u of 32 bytes used"), key,
                            count_bits (unit->bytes));
  return g_strjoin ("\n", name, users, NULL);
}
