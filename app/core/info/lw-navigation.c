/* Ways to move the focus: by naming a thread, and from warp to warp. */

#include "core/info/lw-navigation.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-gpu.h"
#include "core/inferior/lw-history.h"

typedef enum
{
  PART_KERNEL,
  PART_BLOCK,
  PART_THREAD,
  PART_WARP,
  PART_LANE,
  PART_HOST,
  N_PARTS
} Part;

typedef struct
{
  guint count;
  gboolean has[N_PARTS];
  LwDim3 value[N_PARTS];
  const char *index; /* the rest of the text, after that word */
} Parts;

typedef struct
{
  LwInferior *inferior;
  LwView *view;
  int direction;
  const LwKernel *kernel; /* to go to the first warp of; NULL to go on from the focus */
} Walk;

static gboolean
parse_part (const char **cursor, Parts *parts)
{
  static const char *const words[N_PARTS] = { "kernel", "block", "thread", "warp", "lane", "host" };

  for (Part part = 0; part < N_PARTS; part++)
    if (g_str_has_prefix (*cursor, words[part]) && !parts->has[part])
      {
        LwDim3 *value = &parts->value[part];

        *cursor += strlen (words[part]);
        parts->has[part] = TRUE;
        if (!lw_dim3_parse (*cursor, value, cursor))
          return part == PART_HOST;
        return part == PART_BLOCK || part == PART_THREAD ||
               (value->x <= G_MAXINT && value->y == 0 && value->z == 0);
      }
  return FALSE;
}

static gboolean
parse_parts (const char *text, Parts *parts)
{
  for (text += strspn (text, " \t"); *text != '\0'; text += strspn (text, " \t"), parts->count++)
    if (g_str_has_prefix (text, "index"))
      {
        parts->index = text + strlen ("index");
        return parts->count++ == (guint) parts->has[PART_KERNEL];
      }
    else if (!parse_part (&text, parts))
      return FALSE;

  if (parts->has[PART_HOST])
    return parts->count == 1;
  return parts->count > 0 &&
         !(parts->has[PART_THREAD] && (parts->has[PART_WARP] || parts->has[PART_LANE]));
}

static gboolean
apply_warp_and_lane (const Parts *parts, LwDim3 size, LwDim3 *thread, GError **error)
{
  guint warp = parts->has[PART_WARP] ? parts->value[PART_WARP].x : lw_warp_index_of (*thread, size);
  guint lane = parts->has[PART_LANE] ? parts->value[PART_LANE].x : lw_lane_index_of (*thread, size);
  guint64 flat = (guint64) warp * LW_WARP_SIZE + lane;

  if (lane >= LW_WARP_SIZE)
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("There is no lane %u: lanes go from 0 to 31."),
                    lane);
  if (flat >= lw_dim3_volume (size))
    return lw_fail (error, LW_ERROR_CONTEXT,
                    _ ("Lane %u of warp %u was never launched: the block has %u threads."), lane,
                    warp, (guint) lw_dim3_volume (size));
  *thread = lw_dim3_unflatten (flat, size);
  return TRUE;
}

gboolean
lw_focus_parse (const char *text, const LwView *view, LwFocus *focus, GError **error)
{
  const LwKernel *kernel = view->kernel;
  Parts parts = { 0 };

  if (!parse_parts (text, &parts))
    return lw_fail (
        error, LW_ERROR_SYNTAX,
        _ ("“%s” names no thread. Write “block (x,y,z) thread (x,y,z)”, “index N”, “lane N” or "
           "“host”."),
        text);
  if (parts.has[PART_HOST])
    {
      *focus = (LwFocus){ .host_thread = (int) parts.value[PART_HOST].x };
      return TRUE;
    }

  if (parts.has[PART_KERNEL])
    kernel = lw_kernels_find (view->kernels, (int) parts.value[PART_KERNEL].x);
  else if (kernel == NULL && view->kernels->len > 0)
    kernel = g_ptr_array_index (view->kernels, 0);
  if (kernel == NULL && parts.has[PART_KERNEL])
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("Kernel %d is not running."),
                    (int) parts.value[PART_KERNEL].x);
  if (kernel == NULL)
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("No kernel is running."));

  if (parts.index != NULL)
    return lw_kernel_parse_index (kernel, parts.index, focus, error);

  *focus = kernel == view->kernel ? view->context.focus
                                  : (LwFocus){ .on_device = TRUE, .kernel = kernel->id };
  if (parts.has[PART_BLOCK])
    focus->block = parts.value[PART_BLOCK];
  if (parts.has[PART_THREAD])
    focus->thread = parts.value[PART_THREAD];
  return parts.has[PART_THREAD] ||
         apply_warp_and_lane (&parts, kernel->block_dim, &focus->thread, error);
}

gboolean
lw_inferior_focus_text (LwInferior *inferior, const char *text, GError **error)
{
  LwFocus focus = { 0 };
  Parts parts = { 0 };

  if (!lw_focus_parse (text, lw_inferior_get_shown_view (inferior), &focus, error))
    return FALSE;

  /* A kernel's block (0,0,0) may be long gone. */
  parse_parts (text, &parts);
  if (parts.has[PART_KERNEL] && parts.count == 1 && lw_inferior_is_stopped (inferior))
    lw_inferior_focus_kernel (inferior, focus.kernel);
  else if (!focus.on_device && focus.host_thread == 0)
    lw_inferior_focus_host (inferior);
  else
    lw_inferior_set_focus (inferior, &focus);
  return TRUE;
}

/* The nearest warp of a block, strictly beyond the index @after in the walk's direction. */
static gboolean
find_in_block (
    LwJob *job, const Walk *walk, const LwKernel *kernel, LwDim3 block, int after, LwFocus *found)
{
  g_autoptr (GArray) slots = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));
  int nearest = G_MAXINT;

  lw_gdb_list_block_warps (job, kernel->id, block, slots, NULL);
  for (guint i = 0; i < slots->len; i++)
    {
      const LwWarpSlot *slot = &g_array_index (slots, LwWarpSlot, i);
      int distance =
          ((int) lw_warp_index_of (slot->first_active_thread, kernel->block_dim) - after) *
          walk->direction;

      if (distance > 0 && distance < nearest)
        {
          nearest = distance;
          *found = lw_warp_slot_get_lane_focus (slot, kernel->block_dim, walk->view->lane);
        }
    }
  return nearest != G_MAXINT;
}

/* The nearest warp of a kernel, in a block beyond @after, or in any if that is NULL. */
static gboolean
find_in_kernel (
    LwJob *job, const Walk *walk, const LwKernel *kernel, const LwDim3 *after, LwFocus *found)
{
  g_autoptr (GArray) blocks = lw_gdb_list_blocks (job, kernel);
  guint64 limit = after != NULL ? lw_dim3_flatten (*after, kernel->grid_dim) : 0;
  gboolean forwards = walk->direction > 0;

  for (guint i = 0; i < blocks->len; i++)
    {
      guint64 flat = g_array_index (blocks, guint64, forwards ? i : blocks->len - 1 - i);

      if ((after == NULL || (forwards ? flat > limit : flat < limit)) &&
          find_in_block (job, walk, kernel, lw_dim3_unflatten (flat, kernel->grid_dim),
                         forwards ? -1 : G_MAXINT16, found))
        return TRUE;
    }
  return FALSE;
}

static gboolean
find_next_warp (LwJob *job, const Walk *walk, LwFocus *found)
{
  const LwView *view = walk->view;
  guint count = view->kernels->len;
  guint position = walk->direction > 0 ? count - 1 : 0;

  if (walk->kernel != NULL)
    return find_in_kernel (job, walk, walk->kernel, NULL, found);

  if (view->kernel != NULL)
    {
      if (find_in_block (job, walk, view->kernel, view->warp.block, (int) view->warp.index,
                         found) ||
          find_in_kernel (job, walk, view->kernel, &view->warp.block, found))
        return TRUE;
      g_ptr_array_find (view->kernels, view->kernel, &position);
    }

  for (guint i = 0; i < count; i++)
    {
      position = (walk->direction > 0 ? position + 1 : position + count - 1) % count;
      if (find_in_kernel (job, walk, g_ptr_array_index (view->kernels, position), NULL, found))
        return TRUE;
    }
  return FALSE;
}

static void
run_walk (LwJob *job, gpointer data)
{
  const Walk *walk = data;
  LwFocus focus;
  gboolean found = find_next_warp (job, walk, &focus);

  if (lw_job_is_cancelled (job) || lw_inferior_get_view (walk->inferior) != walk->view)
    return;
  if (found)
    lw_inferior_set_focus (walk->inferior, &focus);
  else
    lw_inferior_report_problem (walk->inferior, _ ("No warp is resident."));
}

static void
walk_free (gpointer data)
{
  Walk *walk = data;

  g_object_unref (walk->inferior);
  lw_view_unref (walk->view);
  g_free (walk);
}

static void
start_walk (LwInferior *inferior, int direction, const LwKernel *kernel)
{
  Walk *walk = g_new (Walk, 1);

  *walk = (Walk){ g_object_ref (inferior), lw_view_ref (lw_inferior_get_view (inferior)), direction,
                  kernel };
  lw_inferior_start_job (inferior, LW_PRIORITY_CONTROL, run_walk, walk, walk_free);
}

void
lw_inferior_focus_next_warp (LwInferior *inferior, gboolean backwards)
{
  start_walk (inferior, backwards ? -1 : 1, NULL);
}

void
lw_inferior_focus_kernel (LwInferior *inferior, int id)
{
  const LwKernel *kernel = lw_kernels_find (lw_inferior_get_view (inferior)->kernels, id);

  if (kernel != NULL)
    start_walk (inferior, 1, kernel);
  else
    lw_inferior_report_problem (inferior, _ ("Kernel %d is not running."), id);
}
