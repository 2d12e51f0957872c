#include "core/diagnosis/lw-fault-history.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-text.h"

/* Other blocks may have come and gone at the same address since the launch or the capture. */
static const LwMemoryBlock *
find_holder (LwRecording *recording, const LwLaunchSite *site, guint64 address)
{
  const LwMemoryBlock *latest = lw_recording_find_nearest (recording, address);
  const LwMemoryBlock *then =
      site != NULL ? lw_recording_find_at (recording, address, site->time) : NULL;

  if (latest == NULL || lw_memory_block_get_distance (latest, address) != 0)
    return NULL;
  /* A tensor that was freed before that leaves its segment, which says less. */
  return then != NULL && (latest->life.time > site->time || latest->kind != LW_ALLOCATION_TENSOR)
             ? then
             : latest;
}

/* A wild address can land beside any block, so that of its pointer comes first. */
static const LwMemoryBlock *
find_block (LwRecording *recording, const LwLaunchSite *site, const LwFault *fault)
{
  const LwMemoryBlock *block =
      fault->pointer != 0 ? find_holder (recording, site, fault->pointer) : NULL;

  if (block == NULL && fault->address != 0)
    block = find_holder (recording, site, fault->address);
  if (block == NULL && fault->address != 0)
    block = lw_recording_find_nearest (recording, fault->address);
  return block;
}

/* The host runs ahead, and a free in a stream's order that follows the launch has yet to happen.
 * Only a fault inside the block shows that it came first all the same. */
static gboolean
was_freed (const LwMemoryBlock *block, const LwLaunchSite *site, const LwFault *fault)
{
  return block->life.end_time != 0 && (site == NULL || block->life.end_time < site->last_time ||
                                       (lw_memory_block_get_distance (block, fault->address) == 0 &&
                                        strstr (lw_fault_get_name (fault), "Misaligned") == NULL));
}

void
lw_fault_history_read (LwFaultHistory *self,
                       LwInferior *inferior,
                       const LwKernel *kernel,
                       const LwArguments *arguments,
                       const LwFault *fault)
{
  g_autoptr (LwRecording) recording = lw_inferior_read_recording (inferior, NULL);
  const LwMemoryBlock *block;
  gboolean is_freed;

  *self = (LwFaultHistory){ lw_launch_site_find (inferior, kernel, arguments) };
  block = recording != NULL && fault != NULL ? find_block (recording, self->site, fault) : NULL;
  if (block == NULL)
    return;

  is_freed = was_freed (block, self->site, fault);
  self->block = g_new (LwFaultBlock, 1);
  *self->block = (LwFaultBlock){
    .address = block->address,
    .size = block->size,
    .is_tensor = block->kind == LW_ALLOCATION_TENSOR,
    .is_freed = is_freed,
    .is_stale_in_graph = is_freed && self->site != NULL && self->site->is_graph &&
                         self->site->time >= block->life.time &&
                         self->site->time < block->life.end_time,
  };
  lw_call_site_init (&self->block->allocated, inferior, recording, block->life.stack);
  lw_call_site_init (&self->block->freed, inferior, recording,
                     is_freed ? block->life.end_stack : NULL);
}

void
lw_fault_history_clear (LwFaultHistory *self)
{
  g_clear_pointer (&self->site, lw_launch_site_free);
  if (self->block != NULL)
    {
      lw_call_site_clear (&self->block->allocated);
      lw_call_site_clear (&self->block->freed);
    }
  g_clear_pointer (&self->block, g_free);
}

gboolean
lw_find_released_block (LwInferior *inferior, guint64 address, guint64 *start, guint64 *size)
{
  g_autoptr (LwRecording) recording = lw_inferior_read_recording (inferior, NULL);
  const LwMemoryBlock *block = recording != NULL ? find_holder (recording, NULL, address) : NULL;
  const GPtrArray *blocks =
      block != NULL ? lw_recording_get_list (recording, LW_RECORDED_ALLOCATIONS) : NULL;

  if (block == NULL)
    return FALSE;

  for (guint i = 0; i < blocks->len; i++)
    {
      const LwMemoryBlock *other = g_ptr_array_index (blocks, i);

      if (other->life.end_time == 0 && other->address < block->address + block->size &&
          block->address < other->address + other->size)
        return FALSE;
    }
  *start = block->address;
  *size = block->size;
  return TRUE;
}

/* "field.cu:95", or without lines "main"; NULL if it is not known. */
static char *
dup_place (const LwCallSite *site)
{
  const LwFrame *frame = site->own;

  if (frame != NULL && frame->file != NULL)
    return lw_text_location (frame->file, frame->line);
  return frame != NULL && frame->function != NULL ? lw_name_shorten (frame->function, NULL) : NULL;
}

/* "at field.cu:95" or "in main" */
static char *
describe_place (const LwCallSite *site)
{
  g_autofree char *place = dup_place (site);

  if (place == NULL)
    return g_strdup (_ ("at an unknown place"));
  /* Translators: a file and a line; a function. */
  return g_strdup_printf (site->own->file != NULL ? _ ("at %s") : _ ("in %s"), place);
}

char *
lw_fault_block_describe (const LwFaultBlock *self)
{
  g_autofree char *size = lw_format_exact_size (self->size);
  g_autofree char *allocated = describe_place (&self->allocated);
  g_autofree char *freed = describe_place (&self->freed);
  g_autofree char *block = NULL;

  if (self->size % 1024 == 0)
    block = g_strdup_printf (self->is_tensor ? _ ("a %s tensor") : _ ("a %s block"), size);
  else
    block = g_strdup_printf (self->is_tensor ? _ ("a tensor of %s") : _ ("a block of %s"), size);
  if (self->is_freed)
    return g_strdup_printf (_ ("%s that was allocated %s and freed %s"), block, allocated, freed);
  return g_strdup_printf (_ ("%s that was allocated %s"), block, allocated);
}

char *
lw_fault_history_describe_launch (const LwFaultHistory *self)
{
  g_autofree char *place = self->site != NULL ? dup_place (&self->site->launch) : NULL;
  g_autofree char *captured = self->site != NULL ? describe_place (&self->site->capture) : NULL;
  g_autofree char *launched =
      place != NULL ? g_strdup_printf (_ ("launched from %s"), place) : NULL;

  if (self->site == NULL || !self->site->is_graph)
    return g_steal_pointer (&launched);
  return g_strdup_printf (
      self->block != NULL && self->block->is_stale_in_graph
          /* Translators: "launched from a.cu:9", and "at a.cu:5". */
          ? _ ("%s in a graph, and the pointer was captured %s, before the free")
          : _ ("%s in a graph that was captured %s"),
      launched != NULL ? launched : _ ("launched"), captured);
}

void
lw_json_add_fault_history (JsonBuilder *builder, const LwFaultHistory *self)
{
  const LwFaultBlock *block = self->block;
  g_autofree char *address =
      block != NULL ? g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", block->address) : NULL;

  lw_json_add_frames (builder, "launched_at",
                      self->site != NULL ? self->site->launch.frames : NULL);
  lw_json_add_frames (builder, "captured_at",
                      self->site != NULL ? self->site->capture.frames : NULL);
  json_builder_set_member_name (builder, "allocation");
  if (block == NULL)
    {
      json_builder_add_null_value (builder);
      return;
    }

  lw_json_add_string (json_builder_begin_object (builder), "address", address);
  lw_json_add_int (builder, "size", (gint64) block->size);
  lw_json_add_boolean (builder, "freed", block->is_freed);
  lw_json_add_boolean (builder, "tensor", block->is_tensor);
  lw_json_add_frames (builder, "allocated_at", block->allocated.frames);
  lw_json_add_frames (builder, "freed_at", block->freed.frames);
  json_builder_end_object (builder);
}
