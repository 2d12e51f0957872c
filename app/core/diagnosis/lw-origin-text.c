/* Puts the origin of a bad address into words. */

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/diagnosis/lw-origin.h"

char *
lw_describe_distance (guint64 distance)
{
  static const char *const units[] = { "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
  guint unit = (g_bit_storage (distance) - 1) / 10;

  if (unit == 0)
    return g_strdup_printf (ngettext ("%u byte", "%u bytes", distance), (guint) distance);
  return g_strdup_printf ("%.4g %s",
                          (double) distance / (double) (G_GUINT64_CONSTANT (1) << 10 * unit),
                          units[unit - 1]);
}

char *
lw_origin_describe_pointer (const LwOrigin *origin)
{
  const LwArgument *argument = origin->argument;
  g_autofree char *label = lw_argument_dup_label (argument);
  g_autofree char *type = argument->type != NULL ? lw_name_shorten (argument->type, NULL) : NULL;
  g_autofree char *whole = argument->name != NULL ? g_strdup_printf ("`%s`", label)
                           : type != NULL         ? g_strdup_printf ("%s (`%s`)", label, type)
                                                  : g_strdup (label);

  if (argument->size == sizeof (guint64))
    return g_steal_pointer (&whole);
  /* Translators: %s is an argument that is a struct. */
  return g_strdup_printf (_ ("the pointer at byte %u of %s"), origin->offset, whole);
}

char *
lw_describe_offset (guint64 address, guint64 pointer, const char *name)
{
  gboolean is_past = (gint64) (address - pointer) > 0;
  g_autofree char *distance = NULL;

  if (address == pointer)
    return g_strdup_printf (_ ("where %s points"), name);
  distance = lw_describe_distance (is_past ? address - pointer : pointer - address);
  return g_strdup_printf (is_past ? _ ("%s past %s") : _ ("%s before %s"), distance, name);
}

static char *
describe_unmapped (const LwOrigin *origin, const char *name)
{
  g_autofree char *neighbour = origin->neighbour != NULL
                                   ? lw_origin_describe_pointer (&(LwOrigin){ origin->neighbour })
                                   : NULL;
  g_autofree char *offset =
      neighbour != NULL ? lw_describe_offset (origin->pointer, origin->neighbour_pointer, neighbour)
                        : NULL;

  if (offset == NULL)
    return g_strdup_printf (_ ("%s is itself not mapped"), name);
  /* Translators: an argument, and "256 GiB past argument 2". */
  return g_strdup_printf (_ ("%s is itself not mapped, and lies %s, the nearest that is"), name,
                          offset);
}

char *
lw_origin_describe_flaw (const LwOrigin *origin, guint alignment)
{
  g_autofree char *name = origin->argument != NULL ? lw_origin_describe_pointer (origin) : NULL;

  switch (origin->flaw)
    {
    case LW_FLAW_NULL:
      return g_strdup_printf (_ ("%s is null"), name);
    case LW_FLAW_ON_HOST:
      return g_strdup_printf (_ ("%s is a host pointer"), name);
    case LW_FLAW_UNMAPPED:
      return describe_unmapped (origin, name);
    case LW_FLAW_SAME_PAGE:
      return g_strdup_printf (
          _ ("%s lies in the same 2 MiB page, so most likely it is itself not mapped"), name);
    case LW_FLAW_MISALIGNED:
      return g_strdup_printf (_ ("%s is 0x%lx, and itself not aligned to %u bytes"), name,
                              (gulong) origin->pointer, alignment);
    case LW_FLAW_INDEX_TOO_SMALL:
      return g_strdup (_ ("the index is 2^32 too small, as after a 32-bit overflow"));
    case LW_FLAW_INDEX_NEGATIVE:
      return g_strdup (_ ("the index has turned negative in a 32-bit overflow"));
    case LW_FLAW_INDEX_TOO_LARGE:
      return g_strdup (
          _ ("the index is 2^32 too large, as after an unsigned subtraction that went below zero"));
    default:
      return NULL;
    }
}
