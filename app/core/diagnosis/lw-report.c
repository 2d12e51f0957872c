/* A report as text and as JSON. The keys are a public interface. */

#include <glib/gi18n.h>

#include "core/base/lw-json-builder.h"
#include "core/base/lw-short-name.h"
#include "core/base/lw-text.h"
#include "core/diagnosis/lw-diagnosis.h"
#include "core/diagnosis/lw-fault-text.h"

#define MAX_WARPS_IN_TEXT 8

/* NULL if the faulting threads are known, or there is no exception. */
static const char *
get_unknown_because (const LwReport *self)
{
  return self->fault != NULL ? self->fault->unknown_because : NULL;
}

static char *
describe_no_exception (const LwKernel *kernel)
{
  g_autofree char *name = lw_name_shorten (kernel->name, NULL);

  return g_strdup_printf (_ ("No exception in %s"), name);
}

char *
lw_report_dup_title (const LwReport *self)
{
  if (self->fault != NULL)
    return lw_fault_describe_place (self->fault);
  return self->kernel != NULL ? describe_no_exception (self->kernel)
                              : g_strdup (_ ("No kernel is running"));
}

char *
lw_report_dup_summary (const LwReport *self)
{
  if (self->fault != NULL)
    return lw_fault_dup_explanation (self->fault);
  return self->hang != NULL ? lw_hang_dup_summary (self->hang) : NULL;
}

/* NULL for a whole dump. */
static char *
describe_omissions (LwOmissions omissions)
{
  static const struct
  {
    LwOmissions omission;
    const char *flag;
    const char *loss;
  } kinds[] = {
    { LW_OMITS_GLOBAL, "skip_global_memory",
      N_ ("global memory (the data, and which addresses are valid)") },
    { LW_OMITS_SHARED, "skip_shared_memory", N_ ("shared memory (the state of mbarriers)") },
    { LW_OMITS_LOCAL, "skip_local_memory", N_ ("local memory (variables on the stack)") },
    { LW_OMITS_CONSTANT, "skip_constbank_memory", N_ ("constant banks (__constant__ data)") },
  };
  g_autoptr (GString) losses = g_string_new (NULL);
  g_autoptr (GString) flags = g_string_new (NULL);
  g_autofree char *text = NULL;

  if (omissions == 0)
    return NULL;

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (omissions & kinds[i].omission)
      {
        g_string_append_printf (losses, "%s%s", losses->len > 0 ? ", " : "", _ (kinds[i].loss));
        g_string_append_printf (flags, "%s%s", flags->len > 0 ? ", " : "", kinds[i].flag);
      }
  text = g_strdup_printf (
      _ ("The dump lacks %s. To keep that, leave %s out of CUDA_COREDUMP_GENERATION_FLAGS."),
      losses->str, flags->str);
  /* With skip_global_memory alone, driver 580 fails to write many dumps. */
  if (!(omissions & LW_OMITS_GLOBAL) || !(omissions & (LW_OMITS_SHARED | LW_OMITS_LOCAL)))
    return g_steal_pointer (&text);
  return g_strconcat (text, " ",
                      _ ("With only skip_global_memory and skip_constbank_memory, a dump stays "
                         "small and keeps the rest."),
                      NULL);
}

static gboolean
lacks_host_lines (const LwFaultHistory *history)
{
  const LwFrame *own = history->site != NULL ? history->site->launch.own : NULL;

  return own != NULL && own->file == NULL;
}

char *
lw_report_dup_notes (const LwReport *self)
{
  const LwFault *fault = self->fault;
  g_autofree char *omissions = describe_omissions (self->omissions);
  g_autofree char *of_hang = self->hang != NULL ? lw_hang_dup_notes (self->hang) : NULL;
  g_autofree char *rivals =
      self->history.site != NULL ? lw_launch_site_dup_caveat (self->history.site) : NULL;
  const char *notes[] = {
    fault != NULL ? fault->caveat : NULL,
    fault != NULL && fault->is_late
        ? _ ("The instruction is in a library’s code. The line shown is where the warp stopped, "
             "and can be later than the call.")
        : NULL,
    fault != NULL && fault->unknown_because != NULL
        ? _ ("CUDA > Start with Memory Checker checks each access as it is made.")
        : NULL,
    of_hang,
    rivals,
    lacks_host_lines (&self->history)
        ? _ ("The host code has no lines. Build it with -g, which leaves it optimised.")
        : NULL,
    omissions,
    self->hang_error,
  };
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (notes); i++)
    if (notes[i] != NULL)
      g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", notes[i]);
  return g_string_free (text, text->len == 0);
}

static void
append_line (GString *text, const char *indent, char *line)
{
  if (line != NULL)
    g_string_append_printf (text, "%s%s\n", indent, line);
  g_free (line);
}

static void
append_call_site (GString *text, const char *heading, const LwCallSite *site)
{
  if (site->frames->len == 0)
    return;
  append_line (text, "", g_strdup (heading));
  lw_call_site_append (site, text, "  ");
}

char *
lw_report_dup_launch (const LwReport *self)
{
  g_autofree char *name = NULL;
  g_autofree char *grid = NULL;
  g_autofree char *block = NULL;

  if (self->kernel == NULL)
    return NULL;
  name = lw_name_shorten (self->kernel->name, NULL);
  grid = self->kernel->grid_origin != LW_GRID_AT_LEAST ? lw_dim3_to_string (self->kernel->grid_dim)
                                                       : g_strdup ("???");
  block = lw_dim3_to_string (self->kernel->block_dim);
  return g_strdup_printf ("%s<<<%s, %s>>>", name, grid, block);
}

static void
append_arguments (GString *text, const LwReport *self)
{
  g_autofree char *launch = lw_report_dup_launch (self);

  if (launch != NULL)
    append_line (text, "", g_strdup_printf (_ ("Launch: %s"), launch));
  if (self->arguments != NULL)
    lw_arguments_append (self->arguments, text, "  ");
}

static void
append_history (GString *text, const LwFaultHistory *history)
{
  if (history->site != NULL)
    {
      append_call_site (text, _ ("Launched from:"), &history->site->launch);
      append_call_site (text, _ ("Captured at:"), &history->site->capture);
    }
  if (history->block != NULL)
    {
      append_call_site (text, _ ("Allocated at:"), &history->block->allocated);
      append_call_site (text, _ ("Freed at:"), &history->block->freed);
    }
}

char *
lw_report_to_text (const LwReport *self)
{
  const LwFault *fault = self->fault;
  guint n_warps = fault != NULL ? fault->warps->len : 0;
  GString *text = g_string_new (NULL);

  append_line (text, "", lw_report_dup_title (self));
  append_line (text, "", lw_report_dup_summary (self));
  append_line (text, "", self->hang != NULL ? g_strdup (lw_hang_get_verdict (self->hang)) : NULL);
  for (guint i = 0; i < MIN (n_warps, MAX_WARPS_IN_TEXT); i++)
    append_line (text, "  ",
                 lw_warp_fault_describe (&g_array_index (fault->warps, LwWarpFault, i)));
  if (n_warps > MAX_WARPS_IN_TEXT)
    append_line (text, "  ", lw_fault_describe_rest (n_warps - MAX_WARPS_IN_TEXT));
  if (fault != NULL && fault->instruction != NULL)
    append_line (text, "", g_strdup_printf (_ ("Instruction: %s"), fault->instruction));
  if (fault != NULL && self->hang != NULL)
    {
      g_autofree char *groups = lw_hang_dup_summary (self->hang);

      append_line (text, "", g_strdup_printf (_ ("At the stop, %s"), groups));
    }
  if (fault != NULL && fault->assertion.function != NULL)
    append_line (text, "", g_strdup_printf (_ ("Assertion in: %s"), fault->assertion.function));
  if (fault != NULL && fault->frames != NULL && fault->frames->len > 1)
    append_call_site (text, _ ("Call stack:"), &(LwCallSite){ fault->frames });
  append_arguments (text, self);
  append_history (text, &self->history);
  append_line (text, "", lw_report_dup_notes (self));
  return g_string_free (text, FALSE);
}

static void
add_thread (JsonBuilder *builder, const LwFocus *focus)
{
  g_autofree char *block = lw_dim3_to_string (focus->block);
  g_autofree char *thread = lw_dim3_to_string (focus->thread);

  lw_json_add_string (builder, "block", block);
  lw_json_add_string (builder, "thread", thread);
}

static void
add_faulting_threads (JsonBuilder *builder, const LwReport *self)
{
  json_builder_set_member_name (builder, "faulting");
  if (get_unknown_because (self) != NULL)
    {
      json_builder_add_null_value (builder);
      return;
    }

  json_builder_begin_array (builder);
  for (guint i = 0; self->fault != NULL && i < self->fault->threads->len; i++)
    {
      const LwFaultingThread *thread = &g_array_index (self->fault->threads, LwFaultingThread, i);
      g_autofree char *address = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", thread->address);

      add_thread (json_builder_begin_object (builder), &thread->thread);
      lw_json_add_string (builder, "address", thread->has_address ? address : NULL);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
add_assertion (JsonBuilder *builder, const LwFault *fault)
{
  g_autofree char *file = NULL;

  json_builder_set_member_name (builder, "assertion");
  if (fault == NULL || fault->assertion.line == 0)
    {
      json_builder_add_null_value (builder);
      return;
    }

  file = fault->assertion.file != NULL ? g_path_get_basename (fault->assertion.file) : NULL;
  lw_json_add_string (json_builder_begin_object (builder), "expression",
                      fault->assertion.expression);
  lw_json_add_string (builder, "file", file);
  lw_json_add_int (builder, "line", fault->assertion.line);
  lw_json_add_string (builder, "function", fault->assertion.function);
  json_builder_end_object (builder);
}

static void
add_sizes (JsonBuilder *builder, const LwKernel *kernel)
{
  g_autofree char *grid = kernel != NULL && kernel->grid_origin != LW_GRID_AT_LEAST
                              ? lw_dim3_to_string (kernel->grid_dim)
                              : NULL;
  g_autofree char *block = kernel != NULL ? lw_dim3_to_string (kernel->block_dim) : NULL;

  lw_json_add_string (builder, "grid", grid);
  lw_json_add_string (builder, "block", block);
}

void
lw_report_describe (const LwReport *self, JsonBuilder *builder)
{
  const LwFault *fault = self->fault;
  const LwFrame *frame =
      self->view != NULL && self->view->kernel != NULL ? self->view->frame : NULL;
  const char *kernel = self->kernel != NULL ? self->kernel->name : NULL;
  g_autofree char *summary = lw_report_dup_summary (self);
  g_autofree char *notes = lw_report_dup_notes (self);

  lw_json_add_string (builder, "exception", self->exception);
  lw_json_add_string (builder, "kernel", fault != NULL ? fault->kernel : kernel);
  if (fault != NULL)
    lw_json_add_place (builder, fault->file, fault->line);
  else
    lw_json_add_place (builder, frame != NULL ? frame->file : NULL,
                       frame != NULL ? frame->line : 0);
  add_faulting_threads (builder, self);
  lw_json_add_string (builder, "unknown_because", get_unknown_because (self));
  lw_hang_describe (self->hang, builder);
  lw_json_add_string (builder, "instruction", fault != NULL ? fault->instruction : NULL);
  lw_json_add_frames (builder, "frames", fault != NULL ? fault->frames : NULL);
  add_assertion (builder, fault);
  add_sizes (builder, self->kernel);
  lw_json_add_arguments (builder, "arguments", self->arguments);
  lw_json_add_fault_history (builder, &self->history);
  lw_json_add_string (builder, "summary", summary);
  lw_json_add_string (builder, "notes", notes);
}
