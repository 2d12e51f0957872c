#include "core/checker/lw-check.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"

static const struct
{
  const char *name;
  const char *subject;
  const char *label;
} kinds[] = {
  [LW_CHECK_ACCESSES] = { "memcheck", N_ ("invalid accesses"), N_ ("Invalid _Accesses") },
  [LW_CHECK_RACES] = { "racecheck", N_ ("races in shared memory"), N_ ("_Races") },
  [LW_CHECK_UNINITIALIZED] = { "initcheck", N_ ("uninitialised reads"),
                               N_ ("_Uninitialised Reads") },
  [LW_CHECK_SYNCHRONIZATION] = { "synccheck", N_ ("barrier errors"), N_ ("_Barrier Errors") },
  [LW_CHECK_LEAKS] = { "leakcheck", N_ ("leaks"), N_ ("_Leaks") },
  [LW_CHECK_NANS] = { "find-nan" },
  [LW_CHECK_WRITERS] = { "find-writer" },
};

char *
lw_allocation_range_describe (const LwAllocationRange *self)
{
  return g_strdup_printf (
      ngettext ("the %lu byte at offset %lu of an allocation of %lu bytes",
                "the %lu bytes at offset %lu of an allocation of %lu bytes", self->length),
      (gulong) self->length, (gulong) self->offset, (gulong) self->allocation_size);
}

gboolean
lw_check_parse (const char *name, LwCheck *check, GError **error)
{
  for (LwCheckKind kind = 0; kind < LW_N_SANITIZER_CHECKS; kind++)
    if (*name == '\0' || g_str_equal (name, kinds[kind].name))
      {
        *check = (LwCheck){ kind };
        return TRUE;
      }
  return lw_fail (error, LW_ERROR_USAGE,
                  _ ("“%s” is not one of memcheck, racecheck, initcheck, synccheck and leakcheck."),
                  name);
}

const char *
lw_check_kind_get_name (LwCheckKind kind)
{
  return kinds[kind].name;
}

const char *
lw_check_kind_get_subject (LwCheckKind kind)
{
  return _ (kinds[kind].subject);
}

const char *
lw_check_kind_get_label (LwCheckKind kind)
{
  return _ (kinds[kind].label);
}

gboolean
lw_check_is_search (const LwCheck *self)
{
  return self->kind >= LW_N_SANITIZER_CHECKS;
}

gboolean
lw_check_covers (const LwCheck *self, LwCheckKind kind)
{
  return self->kind == kind || (self->kind == LW_CHECK_LEAKS && kind == LW_CHECK_ACCESSES);
}
