#include "core/checker/lw-checker.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/checker/lw-sanitizer.h"
#include "core/inferior/lw-addin.h"

#define MAX_FINDINGS_IN_OUTPUT 20

struct _LwChecker
{
  LwAddin parent_instance;

  LwInferior *inferior; /* owns us */
  LwTarget *program;    /* that the findings are about */
  GListStore *findings;
  char *summary;

  LwSanitizer *run;
  LwFinding *wanted;  /* what the run is to take a dump of; NULL if it makes the list */
  LwSanitizer *taken; /* the run whose dump is the inferior's target */
  LwFinding *opening; /* what that dump should show, until it has been compared */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (LwChecker, lw_checker, LW_TYPE_ADDIN)

GListModel *
lw_checker_get_findings (LwChecker *self)
{
  return G_LIST_MODEL (self->findings);
}

const char *
lw_checker_get_summary (LwChecker *self)
{
  return self->summary;
}

gboolean
lw_checker_is_running (LwChecker *self)
{
  return self->run != NULL;
}

gboolean
lw_checker_is_available (LwInferior *inferior)
{
  const LwTarget *target = lw_inferior_get_target (inferior);
  LwState state = lw_inferior_get_state (inferior);

  return target != NULL && state != LW_STATE_RUNNING &&
         (target->is_finding || (target->kind == LW_TARGET_PROGRAM && state != LW_STATE_STOPPED));
}

static void
set_summary (LwChecker *self, const char *summary)
{
  lw_text_set (&self->summary, summary);
  g_signal_emit (self, changed_signal, 0);
}

static void
add_sentence (GString *text, char *sentence)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", sentence);
  g_free (sentence);
}

/* Only the sanitizer's own count tells that there are no errors. */
static gboolean
has_checked (const LwSanitizerOutput *output)
{
  return output->n_read > 0 || (output->n_errors == 0 && output->complaint == NULL);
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

static char *
summarize (const LwSanitizerOutput *output, LwSanitizer *run, const char *name)
{
  GString *text = g_string_new (NULL);
  gulong count = (gulong) MAX (output->n_errors, output->n_read);

  if (!has_checked (output))
    g_string_printf (text, _ ("The Memory Checker could not check %s."), name);
  else if (count == 0)
    g_string_printf (text, _ ("The Memory Checker found no errors in %s."), name);
  else
    g_string_printf (text,
                     ngettext ("The Memory Checker found %lu error in %s.",
                               "The Memory Checker found %lu errors in %s.", count),
                     count, name);

  if (output->n_read > 0 && output->n_read < count)
    add_sentence (text, g_strdup_printf (
                            ngettext ("Only %u is listed.", "Only %u are listed.", output->n_read),
                            output->n_read));
  add_circumstances (text, output, run);
  return g_string_free (text, FALSE);
}

static void
on_listed (const LwSanitizerOutput *output, gpointer data)
{
  LwChecker *self = data;
  LwLog *log = lw_inferior_get_log (self->inferior);
  g_autoptr (LwSanitizer) run = g_steal_pointer (&self->run);
  g_autofree char *name = lw_target_dup_name (self->program);
  g_autofree char *summary = summarize (output, run, name);

  for (guint i = 0; i < MIN (output->findings->len, MAX_FINDINGS_IN_OUTPUT); i++)
    {
      LwFinding *finding = g_ptr_array_index (output->findings, i);
      g_autofree char *text = lw_finding_describe (finding);

      lw_log_add_at (log, LW_LOG_ERROR, finding->file, finding->line, "%s", text);
    }
  g_list_store_splice (self->findings, 0, 0, output->findings->pdata, output->findings->len);

  lw_inferior_set_state (self->inferior, LW_STATE_EXITED, summary);
  set_summary (self, summary);
  if (has_checked (output))
    lw_log_add (log, LW_LOG_INFO, "%s", summary);
  else
    lw_inferior_report_problem (self->inferior, "%s", summary);
}

static void
open_dump (LwChecker *self, const char *path, LwFinding *finding)
{
  g_autoptr (LwTarget) dump = lw_target_new (LW_TARGET_DUMP, path);

  dump->is_finding = TRUE;
  dump->debugger = g_strdup (self->program->debugger);
  dump->debugger_arguments = g_strdupv (self->program->debugger_arguments);
  if (finding->bad_accesses->len > 0)
    {
      const LwBadAccess *first = &g_array_index (finding->bad_accesses, LwBadAccess, 0);

      dump->preferred_thread =
          (LwFocus){ .on_device = TRUE, .block = first->block, .thread = first->thread };
    }
  lw_inferior_open (self->inferior, dump);
  self->opening = g_object_ref (finding);
}

static void
on_dumped (const LwSanitizerOutput *output, gpointer data)
{
  LwChecker *self = data;
  g_autoptr (LwSanitizer) run = g_steal_pointer (&self->run);
  g_autoptr (LwFinding) finding = g_steal_pointer (&self->wanted);
  g_autofree char *path = lw_sanitizer_dup_dump (run);

  if (path != NULL)
    {
      open_dump (self, path, finding);
      self->taken = g_steal_pointer (&run);
    }
  else
    {
      g_autoptr (GString) text =
          g_string_new (has_checked (output) && output->n_read == 0
                            ? _ ("The error did not happen again, so there is no dump to open.")
                            : _ ("The Memory Checker took no dump."));

      add_circumstances (text, output, run);
      lw_inferior_set_state (self->inferior, LW_STATE_EXITED, text->str);
      lw_inferior_report_problem (self->inferior, "%s", text->str);
    }
  g_signal_emit (self, changed_signal, 0);
}

static void
on_inferior_changed (LwChecker *self)
{
  const LwTarget *target = lw_inferior_get_target (self->inferior);

  if (target == NULL || !target->is_finding)
    g_clear_pointer (&self->taken, lw_sanitizer_free);
}

/* The sanitizer takes its dump at the first error, which need not be the one that was chosen. */
static void
on_stopped (LwChecker *self)
{
  g_autoptr (LwFinding) finding = g_steal_pointer (&self->opening);
  const LwFault *fault = lw_faults_get_fault (lw_inferior_get_faults (self->inferior));
  g_autofree char *wanted = finding != NULL ? lw_finding_dup_place (finding) : NULL;
  g_autofree char *shown = fault != NULL ? lw_text_location (fault->file, fault->line) : NULL;
  g_autofree char *advice = NULL;

  if (finding == NULL || finding->file == NULL || fault == NULL || fault->file == NULL ||
      g_str_equal (wanted, shown))
    return;

  advice = g_strdup_printf (_ ("This is the error at %s, not the one at %s: the Memory Checker "
                               "writes its dump at the first error it finds. Fix this one first."),
                            shown, wanted);
  lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_WARNING, "%s", advice);
  lw_inferior_set_advice (self->inferior, advice, FALSE);
}

static gboolean
launch (LwChecker *self, const LwTarget *program, LwFinding *wanted, GError **error)
{
  g_autofree char *name = lw_target_dup_name (program);
  g_autofree char *message = g_strdup_printf (
      wanted != NULL ? _ ("Running %s again to get a dump from the Memory Checker…")
                     : _ ("Running %s under the Memory Checker…"),
      name);
  LwSanitizer *run =
      lw_sanitizer_start (program, wanted != NULL ? LW_SANITIZER_DUMP : LW_SANITIZER_LIST,
                          lw_inferior_get_terminal (self->inferior),
                          wanted != NULL ? on_dumped : on_listed, self, error);

  if (run == NULL)
    return FALSE;

  lw_inferior_set_target (self->inferior, program, message);
  self->run = run;
  g_set_object (&self->wanted, wanted);
  lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_INFO, "%s", message);
  lw_inferior_set_state (self->inferior, LW_STATE_RUNNING, message);
  return TRUE;
}

gboolean
lw_checker_start (LwChecker *self, GError **error)
{
  const LwTarget *target = lw_inferior_get_target (self->inferior);
  g_autoptr (LwTarget) program = NULL;

  if (target != NULL && target->is_finding)
    target = self->program;
  if (target == NULL || target->kind != LW_TARGET_PROGRAM)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The Memory Checker needs a program that it can start on this machine."));

  program = lw_target_copy (target);
  lw_log_begin (lw_inferior_get_log (self->inferior), LW_LOG_RUN);
  if (!launch (self, program, NULL, error))
    return FALSE;

  g_clear_pointer (&self->program, lw_target_free);
  self->program = g_steal_pointer (&program);
  g_list_store_remove_all (self->findings);
  set_summary (self, lw_inferior_get_message (self->inferior));
  return TRUE;
}

gboolean
lw_checker_debug (LwChecker *self, LwFinding *finding, GError **error)
{
  if (!finding->is_on_device)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("This finding is a call on the host, so there is no dump of it. To stop "
                       "there, turn on CUDA > Break on CUDA API Error and start debugging."));
  if (!launch (self, self->program, finding, error))
    return FALSE;
  g_signal_emit (self, changed_signal, 0);
  return TRUE;
}

static void
lw_checker_reset (LwAddin *addin)
{
  LwChecker *self = LW_CHECKER (addin);
  gboolean was_listing = self->wanted == NULL;

  g_clear_object (&self->opening);
  if (self->run == NULL)
    return;

  g_clear_pointer (&self->run, lw_sanitizer_free);
  g_clear_object (&self->wanted);
  set_summary (self,
               was_listing ? _ ("The check was stopped before the program ended.") : self->summary);
}

void
lw_checker_clear (LwChecker *self)
{
  g_list_store_remove_all (self->findings);
  set_summary (self, NULL);
}

LwChecker *
lw_inferior_get_checker (LwInferior *self)
{
  return lw_inferior_find_addin (self, LW_TYPE_CHECKER);
}

static void
lw_checker_attach (LwAddin *addin, LwInferior *inferior)
{
  LW_CHECKER (addin)->inferior = inferior;
  g_signal_connect_object (inferior, "changed", G_CALLBACK (on_inferior_changed), addin,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (inferior, "stopped", G_CALLBACK (on_stopped), addin, G_CONNECT_SWAPPED);
}

static void
lw_checker_finalize (GObject *object)
{
  LwChecker *self = LW_CHECKER (object);

  g_clear_pointer (&self->run, lw_sanitizer_free);
  g_clear_pointer (&self->taken, lw_sanitizer_free);
  g_clear_pointer (&self->program, lw_target_free);
  g_clear_object (&self->wanted);
  g_clear_object (&self->opening);
  g_object_unref (self->findings);
  g_free (self->summary);

  G_OBJECT_CLASS (lw_checker_parent_class)->finalize (object);
}

static void
lw_checker_class_init (LwCheckerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_checker_finalize;
  LW_ADDIN_CLASS (klass)->attach = lw_checker_attach;
  LW_ADDIN_CLASS (klass)->reset = lw_checker_reset;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_checker_init (LwChecker *self)
{
  self->findings = g_list_store_new (LW_TYPE_FINDING);
}
