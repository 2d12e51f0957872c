#include "core/report/lw-dumped-process.h"

#include <glib/gi18n.h>

#include "core/base/lw-machine.h"
#include "core/base/lw-text.h"
#include "core/report/lw-dump-fingerprint.h"
#include "core/report/lw-launch-partings.h"

typedef struct
{
  LwDumpedProcess *process;
  LwCapturedProcess *captured;
  GError *error; /* of its stacks */
} Reading;

static void
process_free (gpointer data)
{
  LwDumpedProcess *self = data;

  g_free (self->label);
  g_free (self->dump);
  g_free (self->stacks);
  g_free (self->record);
  g_free (self->error);
  g_free (self->fingerprint);
  g_clear_pointer (&self->gpu, lw_dump_summary_unref);
  g_clear_pointer (&self->launches, g_bytes_unref);
  g_free (self->program);
  g_free (self->end);
  g_clear_pointer (&self->host, lw_host_place_free);
  g_ptr_array_unref (self->notes);
  g_free (self);
}

LwRank *
lw_dumped_rank_new (const char *label)
{
  LwRank *self = lw_rank_new (LW_NO_RANK);
  LwDumpedProcess *process = g_new0 (LwDumpedProcess, 1);

  process->label = g_strdup (label);
  process->notes = g_ptr_array_new_with_free_func (g_free);
  self->state = LW_RANK_DUMPED;
  self->data = process;
  self->destroy = process_free;
  return self;
}

LwDumpedProcess *
lw_rank_get_dumped (const LwRank *self)
{
  return self->destroy == process_free ? self->data : NULL;
}

static gboolean
read_dump (LwDumpedProcess *self, GError **error)
{
  g_autoptr (LwTarget) target = lw_target_new (LW_TARGET_DUMP, self->dump);
  g_autoptr (LwElfFile) file = NULL;
  g_auto (LwDumpFile) facts = { 0 };

  if (!lw_target_check (target, error))
    return FALSE;
  /* Its tables would have to come over. */
  if (lw_path_is_far (self->dump))
    return TRUE;

  file = lw_elf_file_open (self->dump, error);
  if (file == NULL || !lw_dump_file_parse (&facts, file, error))
    return FALSE;
  self->fingerprint = lw_dump_fingerprint (file, &facts);
  return TRUE;
}

/* The end of a record that was cut short is not that of its launches. */
static void
read_record (LwDumpedProcess *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LwRecording) recording = lw_recording_open (self->record, &error);

  if (recording != NULL && !lw_recording_is_cut_short (recording))
    self->launches = lw_recording_mark_launches (recording);
  else
    {
      g_autofree char *cause =
          recording != NULL ? lw_recording_dup_caveat (recording) : g_strdup (error->message);

      g_ptr_array_add (self->notes,
                       g_strdup_printf (_ ("Its launches are not compared. %s"), cause));
    }
}

static void
read_in_thread (gpointer data)
{
  Reading *reading = data;
  LwDumpedProcess *self = reading->process;
  g_autoptr (GError) error = NULL;

  if (self->stacks != NULL)
    reading->captured = lw_captured_process_read (self->stacks, &reading->error);
  if (self->dump != NULL && !read_dump (self, &error))
    self->error = g_strdup (error->message);
  if (self->record != NULL)
    read_record (self);
}

/* Under Python, those down to the interpreter. Its own tell less than Python's frames do. */
static GPtrArray *
list_native_frames (const LwCapturedThread *thread)
{
  GPtrArray *frames = lw_frames_new ();

  for (guint i = 0; i < thread->frames->len; i++)
    {
      const LwFrame *frame = thread->frames->pdata[i];

      g_ptr_array_add (frames, lw_frame_copy (frame));
      if (thread->python_frames->len > 0 && frame->library != NULL &&
          lw_text_matches (frame->library, "(^|/)(lib)?python[0-9][^/]*\\z"))
        break;
    }
  return frames;
}

/* It is shown with the host's place, which is not where a kernel's fault comes from. */
static char *
describe_end (const LwCapturedProcess *captured)
{
  return captured->end == LW_CAUSE_EXCEPTION ? g_strdup (_ ("learnt of a GPU exception"))
                                             : lw_captured_process_describe_end (captured);
}

static void
take_captured (LwRank *self, const LwCapturedProcess *captured, LwSourceMap *source_map)
{
  const LwCapturedThread *thread = lw_captured_process_choose_thread (captured);
  LwDumpedProcess *process = self->data;

  self->number = captured->rank >= 0 ? captured->rank : LW_NO_RANK;
  self->host = *captured->host != '\0' ? g_strdup (captured->host) : NULL;
  self->pid = captured->pid;
  process->is_captured = TRUE;
  process->role = captured->role;
  process->program =
      captured->command[0] != NULL ? g_path_get_basename (captured->command[0]) : NULL;
  g_ptr_array_extend (process->notes, captured->notes, (GCopyFunc) (GCallback) g_strdup, NULL);
  /* A launcher terminates all ranks, whichever of them is to blame. */
  if (captured->end != LW_CAUSE_TERMINATED)
    process->end = describe_end (captured);
  if (thread == NULL)
    return;

  self->stacks[LW_STACK_HOST] = list_native_frames (thread);
  self->stacks[LW_STACK_PYTHON] = g_ptr_array_ref (thread->python_frames);
  process->host = lw_host_place_new (thread, source_map);
}

void
lw_dumped_rank_read (LwRank *self, LwSourceMap *source_map)
{
  LwDumpedProcess *process = self->data;
  Reading reading = { process };
  g_autoptr (LwCapturedProcess) captured = NULL;
  g_autoptr (GError) error = NULL;

  lw_fiber_run_in_thread (read_in_thread, &reading);
  captured = reading.captured;
  error = reading.error;
  if (captured != NULL)
    take_captured (self, captured, source_map);
  else if (g_error_matches (error, LW_ERROR, LW_ERROR_UNAVAILABLE))
    g_clear_pointer (&process->stacks, g_free);
  else if (error != NULL && process->dump == NULL)
    process->error = g_strdup (error->message);
  else if (error != NULL)
    g_ptr_array_add (process->notes,
                     g_strdup_printf (_ ("Its stacks cannot be read. %s"), error->message));
}

LwFate
lw_dumped_process_get_fate (const LwDumpedProcess *self)
{
  if (self->gpu != NULL && self->gpu->fault_name != NULL)
    return LW_FATE_FAULT;
  if (self->end != NULL)
    return LW_FATE_END;
  if (self->error != NULL)
    return LW_FATE_UNREADABLE;
  return self->gpu != NULL && self->gpu->kernels->len > 0 ? LW_FATE_KERNELS : LW_FATE_HOST;
}

char *
lw_dumped_process_dup_key (const LwDumpedProcess *self, gboolean with_sizes)
{
  switch (lw_dumped_process_get_fate (self))
    {
    case LW_FATE_UNREADABLE:
      return g_strdup ("");
    case LW_FATE_FAULT:
    case LW_FATE_KERNELS:
      return lw_dump_summary_dup_key (self->gpu, with_sizes);
    default:
      return g_strconcat ("host\n", self->end != NULL ? self->end : "", "\n",
                          self->host != NULL ? self->host->key : "", NULL);
    }
}
