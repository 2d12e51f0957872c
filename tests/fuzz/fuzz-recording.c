/* The recorder's file. What is accepted is searched, and its stacks are resolved, on a fiber. */

#include <string.h>

#include "core/base/lw-fiber.h"
#include "core/info/lw-recorded-row.h"
#include "fuzz.h"

static void
read_launch (LwRecording *recording, const LwKernelLaunch *launch)
{
  const LwInvocation *call = &launch->invocation;
  LwLaunchQuery query = { call->function != NULL ? call->function->symbol : NULL, call->grid,
                          call->block, call->arguments, call->n_argument_bytes };
  g_autoptr (GArray) matches = lw_recording_match_launches (recording, &query);
  g_autoptr (GPtrArray) nodes = lw_kernel_launch_list_nodes (launch);
  LwRecordedRow row = { LW_RECORDED_LAUNCHES, launch, .invocation = call };
  LwCellBuffer buffer;

  if (call->function != NULL && !lw_recording_is_cut_short (recording) &&
      !lw_recording_has_finished (recording, launch))
    g_assert_cmpuint (matches->len, >, 0);
  g_assert_true (
      g_utf8_validate (lw_recorded_row_get (&row, LW_FIELD_ARGUMENTS, &buffer).text, -1, NULL));
  g_free (row.arguments);
}

static void
read_allocation (LwRecording *recording, const LwMemoryBlock *block)
{
  const LwMemoryBlock *holder = lw_recording_find_at (recording, block->address, block->life.time);

  g_assert_true (holder == block || block->size == 0);
  lw_recording_find_nearest (recording, block->address + block->size);
}

static void
read_all (gpointer data)
{
  LwRecording **recording = data;

  for (LwRecordedList list = 0; list < LW_RECORDED_SOURCES; list++)
    for (guint i = 0; i < lw_recording_get_list (*recording, list)->len; i++)
      {
        const LwLifetime *life = lw_recording_get_list (*recording, list)->pdata[i];
        const GPtrArray *frames = lw_recording_get_frames (*recording, life->stack);

        for (guint j = 0; j < frames->len; j++)
          g_assert_cmpint (((const LwFrame *) frames->pdata[j])->line, >=, 0);
        if (list == LW_RECORDED_LAUNCHES)
          read_launch (*recording, (gconstpointer) life);
        if (list == LW_RECORDED_ALLOCATIONS)
          read_allocation (*recording, (gconstpointer) life);
      }
  g_clear_pointer (recording, lw_recording_unref);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (GError) error = NULL;
  LwRecording *recording = lw_recording_new (bytes, &error);
  g_autofree char *caveat = recording != NULL ? lw_recording_dup_caveat (recording) : NULL;

  g_assert_true ((recording == NULL) == (error != NULL));
  g_assert_true (caveat == NULL || g_utf8_validate (caveat, -1, NULL));
  if (recording != NULL)
    lw_fiber_spawn (read_all, &recording);
  while (recording != NULL)
    g_main_context_iteration (NULL, TRUE);
  return 0;
}
