/* The keys are a public interface. */

#include "core/base/lw-text.h"
#include "core/report/lw-ranks-report.h"

static void
add_text (JsonBuilder *builder, const char *bytes)
{
  g_autofree char *text = lw_text_for_display (bytes);

  json_builder_add_string_value (builder, text);
}

static void
add_size (JsonBuilder *builder, const char *name, LwDim3 size)
{
  g_autofree char *text = size.x != 0 ? lw_dim3_to_string (size) : NULL;

  lw_json_add_string (builder, name, text);
}

static void
add_dumps (JsonBuilder *builder, const GPtrArray *ranks)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "dumps"));
  for (guint i = 0; i < ranks->len; i++)
    {
      const LwDumpedProcess *process = lw_rank_get_dumped (lw_rank_at (ranks, i));
      g_autofree char *name = g_path_get_basename (process->label);

      if (process->gpu != NULL)
        add_text (builder, name);
    }
  json_builder_end_array (builder);
}

static void
add_processes (JsonBuilder *builder, const GPtrArray *ranks)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "processes"));
  for (guint i = 0; i < ranks->len; i++)
    {
      const LwDumpedProcess *process = lw_rank_get_dumped (lw_rank_at (ranks, i));

      lw_json_add_rank (json_builder_begin_object (builder), lw_rank_at (ranks, i));
      lw_json_add_string (builder, "dump", process->dump);
      lw_json_add_string (builder, "program", process->program);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

/* @gpu may be NULL. */
static void
add_places (JsonBuilder *builder, const LwDumpSummary *gpu)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "places"));
  for (guint i = 0; gpu != NULL && i < gpu->kernels->len; i++)
    {
      const LwKernelPlaces *kernel = lw_dump_summary_get_kernel (gpu, i);

      for (guint j = 0; j < kernel->places->len; j++)
        {
          const LwKernelPlace *place = lw_kernel_place_at (kernel, j);

          lw_json_add_string (json_builder_begin_object (builder), "kernel", kernel->name);
          lw_json_add_place (builder, place->file, place->line);
          lw_json_add_string (builder, "text", place->label);
          lw_json_add_boolean (builder, "waits", place->waits);
          json_builder_end_object (builder);
        }
    }
  json_builder_end_array (builder);
}

static void
add_group (JsonBuilder *builder, const LwRankGroup *group)
{
  static const LwKernelPlaces no_kernel;
  const LwRank *first = lw_rank_group_get_first (group);
  const LwDumpedProcess *process = lw_rank_get_dumped (first);
  LwFate fate = lw_dumped_process_get_fate (process);
  const LwDumpSummary *gpu = fate == LW_FATE_FAULT || fate == LW_FATE_KERNELS ? process->gpu : NULL;
  const LwKernelPlaces *kernel =
      gpu != NULL && process->kernel != NULL ? process->kernel : &no_kernel;
  g_autofree char *text = lw_rank_describe (first);
  g_autofree char *notes = lw_rank_group_dup_notes (group);

  add_dumps (json_builder_begin_object (builder), group->ranks);
  lw_json_add_string (builder, "kernel", kernel->name);
  add_size (builder, "grid", kernel->grid);
  add_size (builder, "block", kernel->block);
  lw_json_add_string (builder, "exception", gpu != NULL ? gpu->exception : NULL);
  lw_json_add_place (builder, first->file, first->line);
  lw_json_add_rank_numbers (builder, group->ranks);
  lw_json_add_boolean (builder, "odd", group->is_odd);
  lw_json_add_string (builder, "end", fate == LW_FATE_END ? process->end : NULL);
  add_places (builder, gpu);
  lw_json_add_frames (builder, "frames",
                      gpu == NULL && process->host != NULL ? process->host->frames : NULL);
  lw_json_add_string (builder, "text", text);
  lw_json_add_string (builder, "diagnosis", gpu != NULL ? gpu->text : NULL);
  lw_json_add_string (builder, "notes", notes);
  add_processes (builder, group->ranks);
  json_builder_end_object (builder);
}

static void
add_groups (JsonBuilder *builder, const char *name, const GPtrArray *groups, gboolean are_set_aside)
{
  json_builder_begin_array (json_builder_set_member_name (builder, name));
  for (guint i = 0; i < groups->len; i++)
    if (lw_rank_group_get_first (lw_rank_group_at (groups, i))->is_set_aside == are_set_aside)
      add_group (builder, lw_rank_group_at (groups, i));
  json_builder_end_array (builder);
}

static void
add_unreadable (JsonBuilder *builder, const GPtrArray *ranks)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "unreadable"));
  for (guint i = 0; i < ranks->len; i++)
    {
      const LwDumpedProcess *process = lw_rank_get_dumped (lw_rank_at (ranks, i));
      g_autofree char *name = g_path_get_basename (process->label);

      lw_json_add_string (json_builder_begin_object (builder), "file", name);
      lw_json_add_string (builder, "cause", process->error);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
add_capture (JsonBuilder *builder, const LwRanksReport *self)
{
  g_autofree char *text = lw_ranks_report_describe_capture (self);

  json_builder_set_member_name (builder, "capture");
  if (self->capture == NULL)
    {
      json_builder_add_null_value (builder);
      return;
    }
  lw_json_add_string (json_builder_begin_object (builder), "folder", self->capture_folder);
  lw_json_add_string (builder, "cause", lw_cause_get_name (self->capture->cause));
  lw_json_add_string (builder, "text", text);
  json_builder_end_object (builder);
}

void
lw_ranks_report_describe (const LwRanksReport *self, JsonBuilder *builder)
{
  lw_json_add_int (builder, "dumps", self->n_dumps);
  add_groups (builder, "groups", self->groups, FALSE);
  lw_json_add_string (builder, "summary", self->summary);
  add_unreadable (builder, self->unreadable);
  lw_json_add_launch_partings (builder, self->partings);
  add_groups (builder, "not_compared", self->groups, TRUE);
  lw_json_add_merged_stack (builder, self->stacks);
  add_capture (builder, self);
}
