#include "core/checker/lw-check-summary.h"

#include <glib/gi18n.h>

#include "patch/lw-patch.h"

gboolean
lw_sanitizer_output_has_checked (const LwSanitizerOutput *self)
{
  return self->n_read > 0 || (self->n_errors == 0 && self->complaint == NULL);
}

char *
lw_check_describe_start (const LwCheck *self, const char *name)
{
  return g_strdup_printf (self->kind == LW_CHECK_NANS ? _ ("Searching %s for NaNs…")
                          : self->kind == LW_CHECK_WRITERS
                              ? _ ("Searching %s for writers…")
                              : _ ("Running %s under the Memory Checker…"),
                          name);
}

static void
add_sentence (GString *text, char *sentence)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", sentence);
  g_free (sentence);
}

static void
add_circumstances (GString *text, const LwSanitizerOutput *output, LwSanitizer *run)
{
  if (output->refusal != NULL)
    {
      add_sentence (text, g_strdup (output->refusal));
      return;
    }
  if (output->damage != NULL)
    add_sentence (
        text, g_strdup_printf (_ ("Its list could not be read to the end (%s)."), output->damage));
  if (output->complaint != NULL)
    add_sentence (text, g_strdup_printf (_ ("compute-sanitizer says: “%s”."), output->complaint));
  add_sentence (text, lw_sanitizer_describe_end (run));
}

/* The sanitizer counts a leak as an error, and a race once in each launch. */
static void
add_counts (GString *text, const LwCheck *check, const LwSanitizerOutput *output, const char *name)
{
  gulong n_listed = output->n_read - output->n_warnings - output->n_leaks;
  gulong n_errors =
      check->kind == LW_CHECK_RACES || (check->kind == LW_CHECK_LEAKS && n_listed == 0)
          ? n_listed
          : (gulong) MAX (output->n_errors - output->n_leaks, (gint64) n_listed);

  if (n_errors > 0)
    g_string_printf (text,
                     ngettext ("The Memory Checker found %lu error in %s.",
                               "The Memory Checker found %lu errors in %s.", n_errors),
                     n_errors, name);
  else
    g_string_printf (text, _ ("The Memory Checker found no errors in %s."), name);
  if (n_listed > 0 && n_listed < n_errors)
    add_sentence (text,
                  g_strdup_printf (ngettext ("Only %u is listed.", "Only %u are listed.", n_listed),
                                   (guint) n_listed));

  if (output->n_warnings > 0)
    add_sentence (text, g_strdup_printf (ngettext ("It has %u warning.", "It has %u warnings.",
                                                   output->n_warnings),
                                         output->n_warnings));
  if (output->n_leaks > 0)
    add_sentence (text,
                  g_strdup_printf (ngettext ("%u allocation was never freed.",
                                             "%u allocations were never freed.", output->n_leaks),
                                   output->n_leaks));
}

static char *
list_unchecked (const LwCheck *check)
{
  g_autoptr (GString) others = g_string_new (NULL);

  for (LwCheckKind kind = 0; kind < LW_N_SANITIZER_CHECKS; kind++)
    if (!lw_check_covers (check, kind))
      g_string_append_printf (others, "%s%s", others->len > 0 ? ", " : "",
                              lw_check_kind_get_subject (kind));
  return g_strdup_printf (_ ("Not checked: %s."), others->str);
}

static char *
describe_nans (const LwCheck *check, const LwSanitizerOutput *output, const char *name)
{
  LwFinding *first = output->n_read > output->n_warnings ? *output->findings->pdata : NULL;
  g_autofree char *place = first != NULL ? lw_finding_dup_place (first) : NULL;

  if (first != NULL)
    return g_strdup_printf (
        check->wants_infinities
            ? _ ("The first NaN or infinity in %s is stored at %s, in launch %u.")
            : _ ("The first NaN in %s is stored at %s, in launch %u."),
        name, place, first->launch);
  return g_strdup_printf (check->wants_infinities
                              ? _ ("No store of a NaN or an infinity was found in %s.")
                              : _ ("No store of a NaN was found in %s."),
                          name);
}

static char *
describe_writers (const LwCheck *check, const LwSanitizerOutput *output, const char *name)
{
  g_autofree char *range = lw_allocation_range_describe (&check->range);

  if (output->range_start == 0)
    return g_strdup_printf (_ ("This run of %s went differently: it did not allocate %s."), name,
                            range);
  return g_strdup_printf (
      ngettext ("Found %u write to %s.", "Found %u writes to %s.", output->n_read), output->n_read,
      range);
}

static gboolean
is_at_limit (const LwSanitizerOutput *output)
{
  for (guint i = 0; i < output->findings->len; i++)
    if (LW_FINDING (output->findings->pdata[i])->count >= LW_PATCH_MAX_WRITES)
      return TRUE;
  return FALSE;
}

static gboolean
may_have_missed (const LwCheck *check, const LwSanitizerOutput *output)
{
  return output->unseen_kernel != NULL &&
         (check->kind == LW_CHECK_WRITERS || output->n_read == output->n_warnings ||
          output->unseen_launch <= LW_FINDING (*output->findings->pdata)->launch);
}

static char *
describe_unseen (const LwSanitizerOutput *output)
{
  g_autofree char *kernel = lw_kernel_shorten_name (output->unseen_kernel);

  return g_strdup_printf (_ ("Some kernels store with TMA or bulk copies, which are not seen; the "
                             "first is %s, in launch %u."),
                          kernel, output->unseen_launch);
}

static void
add_search (GString *text, const LwCheck *check, const LwSanitizerOutput *output, const char *name)
{
  gboolean has_found = output->n_read > output->n_warnings;

  if (has_found || !output->is_partial)
    add_sentence (text, check->kind == LW_CHECK_NANS ? describe_nans (check, output, name)
                                                     : describe_writers (check, output, name));
  add_sentence (text, g_strdup_printf (ngettext ("%u launch was searched.",
                                                 "%u launches were searched.", output->n_launches),
                                       output->n_launches));
  if (may_have_missed (check, output))
    add_sentence (text, describe_unseen (output));
  if (!has_found && !output->is_partial)
    add_sentence (text, g_strdup (check->kind == LW_CHECK_NANS
                                      ? _ ("Atomics and the host’s copies are not seen.")
                                      : _ ("The host’s own stores are not seen.")));
  if (output->n_ignored > 0)
    add_sentence (text, g_strdup_printf (ngettext ("%u place is ignored.", "%u places are ignored.",
                                                   output->n_ignored),
                                         output->n_ignored));
  if (output->n_processes > 1)
    add_sentence (text, g_strdup_printf (_ ("Each of its %u processes counts its own launches."),
                                         output->n_processes));
  if (output->has_lost || is_at_limit (output))
    add_sentence (text, g_strdup (_ ("There were too many stores to keep them all.")));
}

char *
lw_check_summarize (const LwCheck *self,
                    const LwSanitizerOutput *output,
                    LwSanitizer *run,
                    const char *name)
{
  GString *text = g_string_new (NULL);
  gboolean has_checked = lw_sanitizer_output_has_checked (output);

  if (output->is_partial)
    add_sentence (text, lw_check_describe_start (self, name));
  else if (!has_checked)
    g_string_printf (text, _ ("The Memory Checker could not check %s."), name);

  if (has_checked && lw_check_is_search (self))
    add_search (text, self, output, name);
  else if (has_checked)
    add_counts (text, self, output, name);
  else if (lw_check_is_search (self) && output->n_errors < 0 && output->refusal == NULL &&
           !output->is_partial)
    add_sentence (text, g_strdup (_ ("It did not start CUDA.")));

  if (has_checked && !lw_check_is_search (self) && output->n_read == output->n_leaks)
    add_sentence (text, list_unchecked (self));
  if (!output->is_partial)
    add_circumstances (text, output, run);
  return g_string_free (text, FALSE);
}

char *
lw_check_explain_missing_dump (const LwSanitizerOutput *output, LwSanitizer *run)
{
  GString *text =
      g_string_new (lw_sanitizer_output_has_checked (output) && output->n_read == 0
                        ? _ ("The error did not happen again, so there is no dump to open.")
                        : _ ("The Memory Checker took no dump."));

  add_circumstances (text, output, run);
  return g_string_free (text, FALSE);
}
