/* Streams, waits and contexts. */

#include "recorder/lw-calls.h"
#include "recorder/lw-stack.h"

/* The detail is the index of the priority, which follows the flags, or 0. */
void
lw_hook_create_stream (LwCall *call)
{
  int index = call->hook->detail;
  LwContext context = lw_driver_get_context ();
  LwStreamEntry stream = {
    .entry = { LW_ENTRY_STREAM },
    .handle = LW_OUTPUT (call, 0),
    .flags = call->arguments[index != 0 ? index - 1 : 1],
    .priority = index != 0 ? (int32_t) call->arguments[index] : 0,
    .device = context.device,
  };
  LwItem *item;

  if (!lw_recorder_lock ())
    return;
  stream.entry.stack = lw_stack_record ();
  stream.number = ++lw_recorder.n_streams;
  item = lw_recorder_add (LW_SPACE_STREAM, stream.handle);
  lw_recorder_append_end (item->id, 0);
  item->id = lw_recorder_append (&stream.entry, sizeof stream, NULL, 0);
  item->owner = context.handle;
  lw_recorder_unlock ();
}

void
lw_hook_before_destroy_stream (LwCall *call)
{
  call->subject = lw_recorder_copy (LW_SPACE_STREAM, call->arguments[0]).id;
}

void
lw_hook_destroy_stream (LwCall *call)
{
  LwItem *item;

  if (call->subject == 0 || !lw_recorder_lock ())
    return;
  lw_recorder_append_end (call->subject, lw_stack_record ());
  item = lw_recorder_find (LW_SPACE_STREAM, call->arguments[0]);
  if (item != NULL && item->id == call->subject)
    lw_map_remove (&lw_recorder.map, item);
  lw_recorder_unlock ();
}

void
lw_hook_before_wait (LwCall *call)
{
  call->last_launch = __atomic_load_n (&lw_recorder.last_launch, __ATOMIC_RELAXED);
}

void
lw_hook_wait (LwCall *call)
{
  static LW_THREAD_LOCAL LwWaitEntry last;
  int index = call->hook->detail;
  LwContext context = lw_driver_get_context ();
  LwWaitEntry wait = {
    { LW_ENTRY_WAIT }, call->last_launch, 0, context.device, lw_recorder_get_thread ()
  };

  if (index >= 0 || index == LW_WAITS_FOR_DEFAULT_STREAM)
    wait.stream = lw_call_get_stream (call, index >= 0 ? call->arguments[index] : 0);
  if (index == LW_WAITS_FOR_CONTEXT && call->arguments[0] != 0 &&
      call->arguments[0] != context.handle)
    return;
  if (wait.until == 0 ||
      (wait.until == last.until && wait.stream == last.stream && wait.device == last.device) ||
      !lw_recorder_lock ())
    return;
  last = wait;
  lw_recorder_append (&wait.entry, sizeof wait, NULL, 0);
  lw_recorder_unlock ();
}

static void
end_context (uint64_t context)
{
  uint64_t stack = lw_stack_record ();

  lw_recorder_end_owned (LW_SPACE_ALLOCATION, context, stack);
  lw_recorder_end_owned (LW_SPACE_STREAM, context, stack);
  lw_unload_context_modules (context, stack);
  __atomic_fetch_add (&lw_recorder.n_ended_contexts, 1, __ATOMIC_RELAXED);
}

void
lw_hook_retain_primary (LwCall *call)
{
  if (!lw_recorder_lock ())
    return;
  lw_recorder_add (LW_SPACE_PRIMARY, (uint32_t) call->arguments[1])->data = LW_OUTPUT (call, 0);
  lw_recorder_unlock ();
}

/* Without the detail it is a release, of which only the last resets. */
void
lw_hook_reset_primary (LwCall *call)
{
  int is_active = !call->hook->detail;
  const LwItem *item;
  unsigned flags;

  if (is_active && lw_driver.get_primary_state != NULL)
    lw_driver.get_primary_state ((int) call->arguments[0], &flags, &is_active);
  if (is_active || !lw_recorder_lock ())
    return;
  item = lw_recorder_find (LW_SPACE_PRIMARY, (uint32_t) call->arguments[0]);
  if (item != NULL)
    end_context (item->data);
  lw_recorder_unlock ();
}

void
lw_hook_destroy_context (LwCall *call)
{
  if (!lw_recorder_lock ())
    return;
  end_context (call->arguments[0]);
  lw_recorder_unlock ();
}
