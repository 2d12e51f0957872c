#include <glib/gi18n.h>

#include "core/recording/lw-recording.h"

char *
lw_memory_block_dup_name (const LwMemoryBlock *self)
{
  g_autofree char *number = g_strdup_printf ("#%" G_GUINT64_FORMAT, self->number);

  return self->kind == LW_ALLOCATION_TENSOR ? g_strdup_printf (_ ("tensor %s"), number)
                                            : g_steal_pointer (&number);
}

char *
lw_format_exact_size (guint64 size)
{
  static const char *const units[] = { "KiB", "MiB", "GiB", "TiB" };
  guint n_steps = 0;

  for (; size > 0 && size % 1024 == 0 && n_steps < G_N_ELEMENTS (units); n_steps++)
    size /= 1024;
  if (n_steps > 0)
    return g_strdup_printf ("%'lu %s", (gulong) size, units[n_steps - 1]);
  return g_strdup_printf (ngettext ("%'lu byte", "%'lu bytes", size), (gulong) size);
}

const char *
lw_allocation_kind_get_name (LwAllocationKind kind)
{
  static const char *const names[LW_N_ALLOCATION_KINDS] = {
    N_ ("Device"), N_ ("Managed"),    N_ ("Async"),    N_ ("Pool"),  N_ ("Mapped"),
    N_ ("Host"),   N_ ("Registered"), N_ ("Imported"), N_ ("Graph"), N_ ("Tensor"),
  };

  return names[kind];
}
