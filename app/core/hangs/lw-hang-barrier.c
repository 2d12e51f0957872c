#include "core/hangs/lw-hang-barrier.h"

#include <glib/gi18n.h>

#define MAX_RANGES 4

LwBarrier *
lw_barrier_new (LwBarrierKind kind, const LwFocus *first)
{
  LwBarrier *self = g_new (LwBarrier, 1);

  *self = (LwBarrier){ kind,
                       *first,
                       .is_certain = TRUE,
                       .number = LW_COUNT_UNKNOWN,
                       .expected = LW_COUNT_UNKNOWN,
                       .missing = LW_COUNT_UNKNOWN,
                       .missing_bytes = LW_COUNT_UNKNOWN,
                       .parity = LW_COUNT_UNKNOWN,
                       .exited = g_array_new (FALSE, FALSE, sizeof (guint64)) };
  return self;
}

void
lw_barrier_free (LwBarrier *self)
{
  g_clear_pointer (&self->frames, g_ptr_array_unref);
  g_array_unref (self->exited);
  g_free (self->name);
  g_free (self);
}

gboolean
lw_barrier_is_of_block (const LwBarrier *self)
{
  return self->kind != LW_BARRIER_KIND_CLUSTER && self->kind != LW_BARRIER_KIND_GRID;
}

static char *
dup_address (const LwBarrier *self)
{
  return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", self->address.offset);
}

static char *
dup_memory_name (const LwBarrier *self)
{
  g_autofree char *address = dup_address (self);

  if (self->address.space == LW_SPACE_NONE)
    return g_strdup (_ ("an mbarrier"));
  if (self->name != NULL && self->is_inside)
    return g_strdup_printf (_ ("%s in `%s`"), address, self->name);
  if (self->name != NULL)
    return g_strdup_printf ("`%s`", self->name);
  if (self->kind == LW_BARRIER_KIND_MBARRIER)
    return g_strdup_printf (_ ("the mbarrier at %s"), address);
  return g_strdup_printf (self->address.space == LW_SPACE_SHARED ? _ ("%s in shared memory") : "%s",
                          address);
}

char *
lw_barrier_dup_name (const LwBarrier *self)
{
  switch (self->kind)
    {
    case LW_BARRIER_KIND_BLOCK:
      return self->number > 0
                 ? g_strdup_printf (_ ("barrier %d"), self->number)
                 : g_strdup (self->number == 0 ? _ ("the block’s barrier") : _ ("a named barrier"));
    case LW_BARRIER_KIND_WARP:
      return g_strdup_printf (_ ("the warp mask 0x%08x"), self->mask);
    case LW_BARRIER_KIND_CLUSTER:
      return g_strdup (_ ("the cluster’s barrier"));
    case LW_BARRIER_KIND_GRID:
      return g_strdup (_ ("the grid’s barrier"));
    case LW_BARRIER_KIND_NOTHING:
      return g_strdup (_ ("an endless loop that reads no memory"));
    default:
      return dup_memory_name (self);
    }
}

static char *
describe_arrivals (const LwBarrier *self)
{
  guint count = (guint) self->missing;

  if (self->kind == LW_BARRIER_KIND_GRID)
    return g_strdup_printf (ngettext ("%u more block", "%u more blocks", count), count);
  if (self->kind != LW_BARRIER_KIND_MBARRIER)
    return g_strdup_printf (ngettext ("%u more thread", "%u more threads", count), count);
  if (self->missing < self->expected)
    return g_strdup_printf (ngettext ("%u of %d arrival", "%u of %d arrivals", self->expected),
                            count, self->expected);
  return g_strdup_printf (ngettext ("%u arrival", "%u arrivals", count), count);
}

static char *
describe_bytes (int bytes)
{
  guint count = (guint) ABS (bytes);

  return g_strdup_printf (
      bytes > 0 ? ngettext ("%u byte that has not come", "%u bytes that have not come", count)
                : ngettext ("the announcement of %u byte that has come already",
                            "the announcement of %u bytes that have come already", count),
      count);
}

char *
lw_barrier_describe_missing (const LwBarrier *self)
{
  g_autofree char *arrivals = self->missing > 0 ? describe_arrivals (self) : NULL;
  g_autofree char *bytes = self->missing_bytes != LW_COUNT_UNKNOWN && self->missing_bytes != 0
                               ? describe_bytes (self->missing_bytes)
                               : NULL;

  if (arrivals != NULL && bytes != NULL)
    return g_strdup_printf (_ ("%s and %s"), arrivals, bytes);
  return arrivals != NULL ? g_steal_pointer (&arrivals) : g_steal_pointer (&bytes);
}

/* Its type is not known, so it is shown as bits unless it is a small number in any type. */
static char *
dup_value (const LwBarrier *self)
{
  if (!self->has_value)
    return NULL;
  return self->value <= (self->size < sizeof (guint32) ? G_MAXINT8 : G_MAXUINT16)
             ? g_strdup_printf ("%u", (guint) self->value)
             : g_strdup_printf ("0x%0*" G_GINT64_MODIFIER "x", 2 * (int) self->size, self->value);
}

char *
lw_barrier_describe_value (const LwBarrier *self)
{
  g_autofree char *value = dup_value (self);

  return value != NULL ? g_strdup_printf (_ ("holds %s"), value) : NULL;
}

static char *
describe_ranges (const GArray *indices)
{
  const guint64 *index = (const guint64 *) indices->data;
  GString *text = g_string_new (NULL);

  for (guint first = 0, last = 0, count = 0; first < indices->len; first = ++last)
    {
      while (last + 1 < indices->len && index[last + 1] == index[last] + 1)
        last++;
      g_string_append (text, first > 0 ? ", " : "");
      if (count++ == MAX_RANGES)
        return g_string_free (g_string_append (text, "…"), FALSE);
      g_string_append_printf (text, "%" G_GUINT64_FORMAT, index[first]);
      if (last > first)
        g_string_append_printf (text, "–%" G_GUINT64_FORMAT, index[last]);
    }
  return g_string_free (text, FALSE);
}

char *
lw_barrier_describe_exited (const LwBarrier *self)
{
  guint count = self->exited->len;
  g_autofree char *ranges = describe_ranges (self->exited);

  if (count == 0)
    return NULL;
  return g_strdup_printf (self->kind == LW_BARRIER_KIND_GRID
                              ? ngettext ("block %s has exited", "blocks %s have exited", count)
                              : ngettext ("thread %s has exited", "threads %s have exited", count),
                          ranges);
}

static void
add_count (JsonBuilder *builder, const char *name, int count)
{
  if (count != LW_COUNT_UNKNOWN)
    lw_json_add_int (builder, name, count);
  else
    lw_json_add_string (builder, name, NULL);
}

static void
add_counts (JsonBuilder *builder, const LwBarrier *self)
{
  gboolean has_bytes = self->missing_bytes != LW_COUNT_UNKNOWN;

  add_count (builder, "expected_arrivals", self->expected);
  add_count (builder, "missing_arrivals", self->missing);
  add_count (builder, "missing_bytes", has_bytes ? MAX (self->missing_bytes, 0) : LW_COUNT_UNKNOWN);
  add_count (builder, "surplus_bytes",
             has_bytes ? MAX (-self->missing_bytes, 0) : LW_COUNT_UNKNOWN);
  lw_json_add_int (builder, "exited", self->exited->len);
  lw_json_add_boolean (builder, "certain", self->is_certain);
}

void
lw_barrier_describe (const LwBarrier *self, JsonBuilder *builder)
{
  static const char *const kinds[] = { "barrier", "mbarrier", "warp", "cluster",
                                       "grid",    "flag",     "loop" };
  g_autofree char *address = self->address.space != LW_SPACE_NONE ? dup_address (self) : NULL;
  g_autofree char *block = lw_dim3_to_string (self->first.block);
  g_autofree char *mask = g_strdup_printf ("0x%08x", self->mask);
  g_autofree char *value = dup_value (self);

  lw_json_add_string (builder, "kind", kinds[self->kind]);
  if (self->kind == LW_BARRIER_KIND_BLOCK)
    add_count (builder, "id", self->number);
  else
    lw_json_add_string (builder, "id",
                        self->kind == LW_BARRIER_KIND_WARP   ? mask
                        : self->kind == LW_BARRIER_KIND_GRID ? NULL
                        : self->name != NULL                 ? self->name
                                                             : address);
  lw_json_add_string (builder, "address", address);
  lw_json_add_string (builder, "block", block);
  lw_json_add_int (builder, "threads", self->n_threads);
  if (self->kind < LW_BARRIER_KIND_FLAG)
    add_counts (builder, self);
  else
    lw_json_add_string (builder, "value", value);
  lw_json_add_frames (builder, "frames", self->frames);
}
