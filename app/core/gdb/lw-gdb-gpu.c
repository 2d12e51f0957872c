#include "core/gdb/lw-gdb-gpu.h"

#include <string.h>

#include "core/gdb/lw-answers.h"
#include "core/gdb/lw-backend-private.h"
#include "core/gdb/lw-gdb-kernel.h"
#include "core/gdb/lw-gdb-stack.h"

static const LwMiValue *
get_rows (const LwMiValue *results)
{
  return lw_mi_get (lw_mi_nth (results, 0), "body");
}

static char *
dup_text (const LwMiValue *row, const char *name)
{
  const char *text = lw_mi_get_string (row, name);

  return g_utf8_make_valid (text != NULL ? text : "", -1);
}

/* Masks of SMs are wider than any integer. */
static GArray *
parse_wide_mask (const char *text)
{
  GArray *bits = g_array_new (FALSE, FALSE, sizeof (int));
  int length = text != NULL ? (int) strlen (text) : 0;

  for (int bit = 0; bit / 4 < length && g_ascii_isxdigit (text[length - 1 - bit / 4]); bit++)
    if (g_ascii_xdigit_value (text[length - 1 - bit / 4]) & (1 << (bit % 4)))
      g_array_append_val (bits, bit);
  return bits;
}

/* Both are ascending. */
static void
merge_sms (GArray *sms, const GArray *others)
{
  for (guint i = 0, position = 0; i < others->len; i++)
    {
      int sm = g_array_index (others, int, i);

      while (position < sms->len && g_array_index (sms, int, position) < sm)
        position++;
      if (position == sms->len || g_array_index (sms, int, position) != sm)
        g_array_insert_val (sms, position, sm);
    }
}

/* The invocation is "name()" in a dump, and "name(,args=[…])" live. */
static char *
parse_kernel_name (const LwMiValue *row)
{
  g_autofree char *invocation = dup_text (row, "invocation");
  char *name = lw_gdb_dup_function_name (invocation);
  char *arguments = strstr (name, "(,args=");

  if (arguments == NULL)
    arguments = strrchr (name, '(');
  if (arguments != NULL)
    *arguments = '\0';
  return name;
}

static int
compare_kernels (gconstpointer a, gconstpointer b)
{
  return (*(LwKernel *const *) a)->id - (*(LwKernel *const *) b)->id;
}

/* In the order of their ids. */
static GPtrArray *
list_kernels (LwJob *job, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add (batch, "-cuda-info-kernels");
  GPtrArray *kernels = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_kernel_free);

  lw_batch_run_for (batch, reply, error);
  for (guint i = 0; i < lw_mi_length (get_rows (reply->results)); i++)
    {
      const LwMiValue *row = lw_mi_nth (get_rows (reply->results), i);
      LwKernel *kernel = g_new0 (LwKernel, 1);

      kernel->id = lw_mi_get_int (row, "kernel", 0);
      kernel->device = lw_mi_get_int (row, "device", 0);
      kernel->generation = lw_gpu_generation_parse (NULL);
      kernel->grid = lw_mi_get_int (row, "grid", 0);
      kernel->name = parse_kernel_name (row);
      kernel->status = dup_text (row, "status");
      kernel->sms = parse_wide_mask (lw_mi_get_string (row, "sms_mask"));
      lw_dim3_parse (lw_mi_get_string (row, "gridDim"), &kernel->grid_dim, NULL);
      lw_dim3_parse (lw_mi_get_string (row, "blockDim"), &kernel->block_dim, NULL);
      g_ptr_array_add (kernels, kernel);
    }
  g_ptr_array_sort (kernels, compare_kernels);
  return kernels;
}

gboolean
lw_gdb_focus_any_kernel (LwJob *job)
{
  g_autoptr (GPtrArray) kernels = list_kernels (job, NULL);

  for (guint i = 0; i < kernels->len; i++)
    {
      const LwKernel *kernel = g_ptr_array_index (kernels, i);
      g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);
      const LwMiReply *reply = lw_batch_add (batch, "-cuda-focus-switch kernel %d", kernel->id);

      if (lw_batch_run_for (batch, reply, NULL))
        return TRUE;
    }
  return FALSE;
}

/* After a step, a device's mask has only the SMs that moved. Those of its kernels stay whole. */
static void
adopt_kernels (LwJob *job, LwDevice *device, const GPtrArray *kernels)
{
  for (guint i = 0; i < kernels->len; i++)
    {
      LwKernel *kernel = g_ptr_array_index (kernels, i);

      if (kernel->device != device->id)
        continue;
      merge_sms (device->active_sms, kernel->sms);
      kernel->generation = lw_gpu_generation_parse (device->architecture);
      lw_gdb_correct_grid (job, kernel);
    }
}

/* @row is NULL for one of which nothing is known. */
static LwDevice *
parse_device (const LwMiValue *row)
{
  LwDevice *device = g_new0 (LwDevice, 1);

  device->id = lw_mi_get_int (row, "device", 0);
  device->name = row != NULL ? dup_text (row, "name") : g_strdup ("???");
  device->chip = dup_text (row, "description");
  device->architecture = row != NULL ? dup_text (row, "sm_type") : g_strdup ("???");
  device->pci_bus = dup_text (row, "pci_bus");
  device->n_sms = lw_mi_get_int (row, "num_sms", 0);
  device->warps_per_sm = lw_mi_get_int (row, "num_warps", 0);
  device->registers_per_lane = lw_mi_get_int (row, "num_regs", 0);
  device->active_sms = parse_wide_mask (lw_mi_get_string (row, "active_sms_mask"));
  return device;
}

GPtrArray *
lw_gdb_list_devices (LwJob *job, GPtrArray **kernels)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add (batch, "-cuda-info-devices");
  GPtrArray *devices = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_device_free);
  g_autoptr (GError) error = NULL;

  if (!lw_batch_run_for (batch, reply, &error))
    g_ptr_array_add (devices, parse_device (NULL));
  for (guint i = 0; i < lw_mi_length (get_rows (reply->results)); i++)
    g_ptr_array_add (devices, parse_device (lw_mi_nth (get_rows (reply->results), i)));

  *kernels =
      devices->len > 0 ? list_kernels (job, error == NULL ? &error : NULL) : g_ptr_array_new ();
  for (guint i = 0; i < devices->len; i++)
    {
      LwDevice *device = g_ptr_array_index (devices, i);

      device->error = error != NULL ? g_strdup (error->message) : NULL;
      adopt_kernels (job, device, *kernels);
    }
  return devices;
}

void
lw_gdb_announce_launches (LwJob *job, gboolean is_wanted)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_BREAKPOINTS);

  lw_batch_add (batch, "-gdb-set cuda kernel_events %s", is_wanted ? "application" : "none");
  lw_batch_run (batch, NULL);
}

gboolean
lw_gdb_request_launch (LwJob *job, guint launch)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_ASSIGNS);
  const LwMiReply *reply = lw_batch_add (
      batch, "-data-write-memory-bytes &lanewise_stop_launch %08x", GUINT32_SWAP_LE_BE (launch));

  return lw_batch_run (batch, NULL) && reply->error == NULL;
}

GArray *
lw_gdb_list_contexts (LwJob *job)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add (batch, "-cuda-info-contexts");
  GArray *contexts;

  if (!lw_batch_run_for (batch, reply, NULL))
    return NULL;

  contexts = g_array_new (FALSE, FALSE, sizeof (LwGpuContext));
  for (guint i = 0; i < lw_mi_length (get_rows (reply->results)); i++)
    {
      const LwMiValue *row = lw_mi_nth (get_rows (reply->results), i);
      g_autofree char *state = dup_text (row, "state");
      LwGpuContext context = { lw_mi_get_address (row, "context"), lw_mi_get_int (row, "device", 0),
                               g_intern_string (state) };

      g_array_append_val (contexts, context);
    }
  return contexts;
}

static int
compare_indices (gconstpointer a, gconstpointer b)
{
  return (*(const guint64 *) a > *(const guint64 *) b) -
         (*(const guint64 *) a < *(const guint64 *) b);
}

static gboolean
list_warps (LwJob *job, const char *filter, LwWarpSlot known, GArray *slots, GError **error);

/* The slow way, for when the debugger fails to list the blocks.  */
static void
add_blocks_of_warps (LwJob *job, const LwKernel *kernel, GArray *blocks)
{
  g_autofree char *filter = g_strdup_printf ("kernel %d", kernel->id);
  g_autoptr (GArray) slots = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  list_warps (job, filter, (LwWarpSlot){ 0 }, slots, NULL);
  for (guint i = 0; i < slots->len; i++)
    {
      guint64 flat = lw_dim3_flatten (g_array_index (slots, LwWarpSlot, i).block, kernel->grid_dim);

      if (g_hash_table_add (seen, GSIZE_TO_POINTER (flat)))
        g_array_append_val (blocks, flat);
    }
}

GArray *
lw_gdb_list_blocks (LwJob *job, const LwKernel *kernel)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply =
      lw_batch_add_quoted (batch, "-cuda-info-blocks", "kernel %d", kernel->id);
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (guint64));

  if (!lw_batch_run_for (batch, reply, NULL))
    add_blocks_of_warps (job, kernel, blocks);
  for (guint i = 0; i < lw_mi_length (get_rows (reply->results)); i++)
    {
      const LwMiValue *row = lw_mi_nth (get_rows (reply->results), i);
      LwDim3 from;
      LwDim3 to;

      if (lw_dim3_parse (lw_mi_get_string (row, "from"), &from, NULL) &&
          lw_dim3_parse (lw_mi_get_string (row, "to"), &to, NULL))
        for (guint64 flat = lw_dim3_flatten (from, kernel->grid_dim);
             flat <= lw_dim3_flatten (to, kernel->grid_dim); flat++)
          g_array_append_val (blocks, flat);
    }
  g_array_sort (blocks, compare_indices);
  return blocks;
}

/* @results is NULL if the question has failed. */
static gboolean
parse_lanes (const LwMiValue *results, const LwFocus *focus, const LwKernel *kernel, LwWarp *warp)
{
  *warp = (LwWarp){
    .kernel = focus->kernel,
    .block = focus->block,
    .index = lw_warp_index_of (focus->thread, kernel->block_dim),
    .block_dim = kernel->block_dim,
  };

  for (guint i = 0; i < lw_mi_length (get_rows (results)); i++)
    {
      const LwMiValue *row = lw_mi_nth (get_rows (results), i);
      const char *exception = lw_mi_get_string (row, "exception");
      int number = lw_mi_get_int (row, "lane", -1);
      LwLane *lane;

      if (number < 0 || number >= LW_WARP_SIZE)
        continue;
      lane = &warp->lanes[number];
      lane->exists = lw_dim3_parse (lw_mi_get_string (row, "threadIdx"), &lane->thread, NULL);
      lane->active = g_strcmp0 (lw_mi_get_string (row, "state"), "active") == 0;
      lane->pc = lw_mi_get_address (row, "physical_pc");
      lane->exception = g_strcmp0 (exception, "None") != 0 ? g_intern_string (exception) : NULL;
    }
  return results != NULL;
}

gboolean
lw_gdb_read_warp (
    LwJob *job, const LwFocus *focus, const LwKernel *kernel, LwWarp *warp, GError **error)
{
  g_autoptr (LwMiValue) results = NULL;

  /* Whoever reads a warp is about to visit its lanes. */
  lw_coordinate_cache_note_kernel (
      lw_queue_get_coordinate_cache (lw_backend_get_queue (lw_job_get_backend (job))), kernel->id,
      kernel->block_dim);
  results = lw_gdb_ask_once (job, &(LwContext){ *focus, 0 }, "-cuda-info-lanes", error);
  return parse_lanes (results, focus, kernel, warp);
}

gboolean
lw_gdb_read_slot (
    LwJob *job, const LwWarpSlot *slot, const LwKernel *kernel, LwWarp *warp, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_quoted (
      batch, "-cuda-info-lanes", "device %d sm %d warp %d", slot->device, slot->sm, slot->slot);
  LwFocus focus = lw_warp_slot_get_focus (slot);

  return parse_lanes (lw_batch_run_for (batch, reply, error) ? reply->results : NULL, &focus,
                      kernel, warp);
}

static gboolean
list_warps (LwJob *job, const char *filter, LwWarpSlot known, GArray *slots, GError **error)
{
  g_autofree char *command = g_strdup_printf ("-cuda-info-warps \"%s\"", filter);
  g_autoptr (LwMiValue) results = lw_gdb_ask_once (job, NULL, command, error);

  for (guint i = 0; i < lw_mi_length (get_rows (results)); i++)
    {
      const LwMiValue *row = lw_mi_nth (get_rows (results), i);
      LwWarpSlot slot = known;

      slot.slot = lw_mi_get_int (row, "warp", 0);
      slot.kernel = lw_mi_get_int (row, "kernel", 0);
      slot.active_mask = (guint32) lw_mi_get_address (row, "active_lanes_mask");
      slot.divergent_mask = (guint32) lw_mi_get_address (row, "divergent_lanes_mask");
      slot.pc = lw_mi_get_address (row, "active_physical_pc");
      if (lw_dim3_parse (lw_mi_get_string (row, "blockIdx"), &slot.block, NULL) &&
          lw_dim3_parse (lw_mi_get_string (row, "threadIdx"), &slot.first_active_thread, NULL))
        g_array_append_val (slots, slot);
    }
  return results != NULL;
}

/* Appends LwWarpSlots. The debugger's rows name no SM, so the whole GPU is read SM by SM. */
gboolean
lw_gdb_list_sm_warps (LwJob *job, int device, int sm, GArray *slots, GError **error)
{
  g_autofree char *filter = g_strdup_printf ("device %d sm %d", device, sm);

  return list_warps (job, filter, (LwWarpSlot){ .device = device, .sm = sm }, slots, error);
}

gboolean
lw_gdb_list_block_warps (LwJob *job, int kernel, LwDim3 block, GArray *slots, GError **error)
{
  g_autofree char *filter =
      g_strdup_printf ("kernel %d block (%u,%u,%u)", kernel, block.x, block.y, block.z);

  return list_warps (job, filter, (LwWarpSlot){ .device = -1, .sm = -1 }, slots, error);
}
