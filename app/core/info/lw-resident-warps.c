#include "core/info/lw-resident-warps.h"

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-gpu.h"

/* About 2 ms of the debugger's time. Two slices are under way at once, so that it works on one
 * while the other is parsed. */
#define WARPS_PER_SLICE 128
#define SLICES_IN_FLIGHT 2

/* Who called a library's function takes a stack to tell, so only a short list shows it. */
#define MAX_STACKS 256

typedef struct
{
  int device;
  int sm;
} Sm;

typedef struct
{
  GArray *sms;
  GArray *slots;
  char *error;
} Slice;

typedef struct
{
  LwResidentWarps *resident;
  GArray *sms;
  guint next;
  LwResidentWarpsFunc progress;
  gpointer data;
} Scan;

/* An upper bound, for cutting slices. */
static guint
estimate_warps_per_sm (const LwView *view)
{
  guint64 warps = 1;
  guint64 room = 1;

  for (guint i = 0; i < view->kernels->len; i++)
    {
      const LwKernel *kernel = g_ptr_array_index (view->kernels, i);
      guint64 blocks = lw_dim3_volume (kernel->grid_dim) / MAX (kernel->sms->len, 1);

      warps += CLAMP (blocks, 1, WARPS_PER_SLICE) *
               ((lw_dim3_volume (kernel->block_dim) + LW_WARP_SIZE - 1) / LW_WARP_SIZE);
    }
  for (guint i = 0; i < view->devices->len; i++)
    room = MAX (room, (guint64) ((LwDevice *) g_ptr_array_index (view->devices, i))->warps_per_sm);
  return (guint) MIN (warps, room);
}

static LwCallers
choose_callers (guint n_rows)
{
  return n_rows <= MAX_STACKS ? LW_CALLERS_OF_LIBRARIES : LW_CALLERS_NONE;
}

LwResidentWarps *
lw_resident_warps_new (const LwView *view, guint epoch)
{
  LwResidentWarps *self = g_rc_box_new0 (LwResidentWarps);

  self->epoch = epoch;
  self->slots = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));
  self->unread = g_array_new (FALSE, FALSE, sizeof (Sm));
  self->places = g_array_new (FALSE, FALSE, sizeof (LwThreadSet));
  self->reconverging = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->locator = lw_locator_ref (view->locator);
  self->kernels = g_ptr_array_ref (view->kernels);
  self->focus = view->context.focus;
  self->warps_per_sm = estimate_warps_per_sm (view);

  for (guint i = 0; i < view->devices->len; i++)
    {
      const LwDevice *device = g_ptr_array_index (view->devices, i);

      for (guint j = 0; j < device->active_sms->len; j++)
        g_array_append_vals (self->unread,
                             &(Sm){ device->id, g_array_index (device->active_sms, int, j) }, 1);
    }
  self->callers = choose_callers (self->unread->len * self->warps_per_sm);
  return self;
}

LwResidentWarps *
lw_resident_warps_ref (LwResidentWarps *self)
{
  return g_rc_box_acquire (self);
}

static void
resident_warps_clear (gpointer data)
{
  LwResidentWarps *self = data;

  g_array_unref (self->slots);
  g_array_unref (self->unread);
  g_array_unref (self->places);
  g_array_unref (self->reconverging);
  g_ptr_array_unref (self->kernels);
  lw_locator_unref (self->locator);
  g_free (self->error);
}

void
lw_resident_warps_unref (LwResidentWarps *self)
{
  g_rc_box_release_full (self, resident_warps_clear);
}

gboolean
lw_resident_warps_is_complete (const LwResidentWarps *self)
{
  return self->unread->len == 0;
}

static gboolean
take_unread (LwResidentWarps *self, Sm sm)
{
  for (guint i = 0; i < self->unread->len; i++)
    if (g_array_index (self->unread, Sm, i).device == sm.device &&
        g_array_index (self->unread, Sm, i).sm == sm.sm)
      {
        g_array_remove_index (self->unread, i);
        return TRUE;
      }
  return FALSE;
}

void
lw_resident_warps_prefer (LwResidentWarps *self, int device, int sm)
{
  Sm wanted = { device, sm };

  if (take_unread (self, wanted))
    g_array_prepend_val (self->unread, wanted);
}

void
lw_resident_warps_read_lanes (LwResidentWarps *self, LwJob *job, GArray *warps, GArray *places)
{
  for (guint i = 0; i < warps->len; i++)
    {
      LwWarp *warp = &g_array_index (warps, LwWarp, i);

      lw_locator_read_warp (self->locator, job, warp);
      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        g_array_append_vals (places,
                             &(LwThreadSet){ lw_warp_get_lane_focus (warp, lane),
                                             .pc = warp->lanes[lane].pc,
                                             .wait = warp->lanes[lane].wait },
                             1);
    }
  lw_locator_find_mbarriers (self->locator, job, places);
  lw_locator_find_lines (self->locator, job, places, choose_callers (places->len));
}

static void
read_sm (LwJob *job, guint index, gpointer data)
{
  Slice *slice = data;
  Sm sm = g_array_index (slice->sms, Sm, index);
  g_autoptr (GError) error = NULL;

  if (!lw_gdb_list_sm_warps (job, sm.device, sm.sm, slice->slots, &error))
    lw_text_set (&slice->error, error->message);
}

/* It takes a look at each lane, so in a large grid it is done only for the focus block. */
static guint32
find_reconverging_lanes (LwResidentWarps *self, LwJob *job, const LwWarpSlot *slot)
{
  const LwKernel *kernel = lw_kernels_find (self->kernels, slot->kernel);
  LwFocus thread = lw_warp_slot_get_focus (slot);
  LwWarp warp;

  if (slot->divergent_mask == 0 || kernel == NULL ||
      (self->callers == LW_CALLERS_NONE && !lw_focus_same_block (&thread, &self->focus)) ||
      !lw_gdb_read_slot (job, slot, kernel, &warp, NULL))
    return 0;

  lw_locator_read_warp (self->locator, job, &warp);
  return lw_warp_get_reconverging_lanes (&warp);
}

/* Adds all of these SMs, with the places of their warps, or none. */
static void
read_slice (LwResidentWarps *self, LwJob *job, const Sm *first, guint count)
{
  g_autoptr (GArray) sms = g_array_new (FALSE, FALSE, sizeof (Sm));
  g_autoptr (GArray) slots = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (LwThreadSet));
  Slice slice = { g_array_append_vals (sms, first, count), slots, NULL };
  g_autofree guint32 *reconverging = NULL;

  lw_job_for_each (job, count, read_sm, &slice);
  for (guint i = 0; i < slots->len; i++)
    {
      LwThreadSet place = lw_thread_set_of_slot (&g_array_index (slots, LwWarpSlot, i));

      g_array_append_val (places, place);
    }
  lw_locator_find_waits (self->locator, job, places);
  lw_locator_find_mbarriers (self->locator, job, places);
  lw_locator_find_lines (self->locator, job, places, self->callers);

  reconverging = g_new0 (guint32, slots->len);
  for (guint i = 0; i < slots->len; i++)
    reconverging[i] = find_reconverging_lanes (self, job, &g_array_index (slots, LwWarpSlot, i));

  if (!lw_job_is_cancelled (job))
    {
      g_array_append_vals (self->slots, slots->data, slots->len);
      g_array_append_vals (self->places, places->data, places->len);
      g_array_append_vals (self->reconverging, reconverging, slots->len);
      for (guint i = 0; i < count; i++)
        take_unread (self, g_array_index (sms, Sm, i));
      if (slice.error != NULL)
        lw_text_set (&self->error, slice.error);
    }
  g_free (slice.error);
}

static guint
get_slice_size (const LwResidentWarps *self)
{
  return MAX (WARPS_PER_SLICE / self->warps_per_sm, 1);
}

void
lw_resident_warps_read_first (LwResidentWarps *self, LwJob *job, guint min_sms)
{
  if (self->slots->len == 0)
    read_slice (self, job, (const Sm *) self->unread->data,
                MIN (MAX (get_slice_size (self), min_sms), self->unread->len));
}

static void
read_slices (LwJob *job, guint index, gpointer data)
{
  Scan *scan = data;

  while (scan->next < scan->sms->len && !lw_job_is_cancelled (job))
    {
      guint first = scan->next;

      scan->next = MIN (first + get_slice_size (scan->resident), scan->sms->len);
      read_slice (scan->resident, job, &g_array_index (scan->sms, Sm, first), scan->next - first);
      if (scan->progress != NULL && !lw_job_is_cancelled (job))
        scan->progress (scan->data);
    }
}

void
lw_resident_warps_read_rest (LwResidentWarps *self,
                             LwJob *job,
                             LwResidentWarpsFunc progress,
                             gpointer data)
{
  g_autoptr (GArray) sms = g_array_copy (self->unread);

  if (sms->len > 0)
    lw_job_for_each (job, SLICES_IN_FLIGHT, read_slices, &(Scan){ self, sms, 0, progress, data });
}
