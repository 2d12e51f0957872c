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
  return self->groups != NULL ? lw_thread_groups_describe (self->groups, self->kernel) : NULL;
}

char *
lw_report_dup_notes (const LwReport *self)
{
  const LwFault *fault = self->fault;
  const char *notes[] = {
    fault != NULL ? fault->caveat : NULL,
    fault != NULL && fault->is_late
        ? _ ("The instruction is in a library’s code. The line shown is where the warp stopped, "
             "and can be later than the call.")
        : NULL,
    fault != NULL && fault->unknown_because != NULL
        ? _ ("CUDA > Start with Memory Checker checks each access as it is made.")
        : NULL,
    self->groups_error,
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

char *
lw_report_to_text (const LwReport *self)
{
  const LwFault *fault = self->fault;
  guint n_warps = fault != NULL ? fault->warps->len : 0;
  GString *text = g_string_new (NULL);

  append_line (text, "", lw_report_dup_title (self));
  append_line (text, "", lw_report_dup_summary (self));
  for (guint i = 0; i < MIN (n_warps, MAX_WARPS_IN_TEXT); i++)
    append_line (text, "  ",
                 lw_warp_fault_describe (&g_array_index (fault->warps, LwWarpFault, i)));
  if (n_warps > MAX_WARPS_IN_TEXT)
    append_line (text, "  ", lw_fault_describe_rest (n_warps - MAX_WARPS_IN_TEXT));
  if (fault != NULL && fault->instruction != NULL)
    append_line (text, "", g_strdup_printf (_ ("Instruction: %s"), fault->instruction));
  if (fault != NULL && self->groups != NULL)
    {
      g_autofree char *groups = lw_thread_groups_describe (self->groups, self->kernel);

      append_line (text, "", g_strdup_printf (_ ("At the stop, %s"), groups));
    }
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
add_groups (JsonBuilder *builder, const LwReport *self)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "where"));
  for (guint i = 0; self->groups != NULL && i < self->groups->len; i++)
    {
      const LwThreadGroup *group = &g_array_index (self->groups, LwThreadGroup, i);

      lw_json_add_place (json_builder_begin_object (builder), group->file, group->line);
      lw_json_add_int (builder, "threads", group->n_threads);
      lw_json_add_boolean (builder, "at_barrier", group->wait.address != 0);
      if (group->wait.kind != LW_WAIT_NONE)
        lw_json_add_string (builder, "waiting", lw_wait_get_name (&group->wait));
      if (group->wait.barrier != 0)
        lw_json_add_int (builder, "barrier", group->wait.barrier);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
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
  add_groups (builder, self);
  lw_json_add_string (builder, "instruction", fault != NULL ? fault->instruction : NULL);
  lw_json_add_string (builder, "summary", summary);
  lw_json_add_string (builder, "notes", notes);
}
