/* Preloaded, it holds an older GTK to a rule of GTK 4.22: a page must fit into its range. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

typedef void *New (double, double, double, double, double, double);
typedef void Configure (void *, double, double, double, double, double, double);

static void
check (void *caller, double lower, double upper, double page)
{
  Dl_info info;

  /* Only the program's own calls are judged. */
  if (lower + page <= upper || !dladdr (caller, &info) || strstr (info.dli_fname, ".so") != NULL)
    return;
  fprintf (stderr, "Gtk-CRITICAL: a page of %g in a range from %g to %g\n", page, lower, upper);
}

void *
gtk_adjustment_new (double value, double lower, double upper, double step, double leap, double page)
{
  check (__builtin_return_address (0), lower, upper, page);
  return ((New *) dlsym (RTLD_NEXT, __func__)) (value, lower, upper, step, leap, page);
}

void
gtk_adjustment_configure (
    void *self, double value, double lower, double upper, double step, double leap, double page)
{
  check (__builtin_return_address (0), lower, upper, page);
  ((Configure *) dlsym (RTLD_NEXT, __func__)) (self, value, lower, upper, step, leap, page);
}
