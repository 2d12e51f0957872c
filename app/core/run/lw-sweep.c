#include "core/run/lw-sweep.h"

/* Listing more blocks one by one takes longer than listing the whole kernel. */
#define MAX_SINGLE_BLOCKS 64
/* The grid has stalled if fewer than one in so many resident blocks are new since the last stop. */
#define STALLED_RATIO 8

typedef struct
{
  gpointer breakpoint;
  gpointer gate;
} Gate;

struct _LwSweep
{
  GArray *gates;
  int kernel; /* of the last stop, or -1 */
  guint64 n_started;
};

typedef struct
{
  const LwSweepStop *stop;
  const LwSweepDriver *driver;
  gpointer data;

  gboolean *is_near; /* for each breakpoint: whether a block that may hit it is resident */
  gboolean has_stalled;
  GArray *warps;
} Visit;

LwSweep *
lw_sweep_new (void)
{
  LwSweep *self = g_new0 (LwSweep, 1);

  self->gates = g_array_new (FALSE, FALSE, sizeof (Gate));
  self->kernel = -1;
  return self;
}

void
lw_sweep_free (LwSweep *self)
{
  g_array_unref (self->gates);
  g_free (self);
}

guint64
lw_sweep_get_n_started (LwSweep *self)
{
  return self->n_started;
}

static void
note_progress (LwSweep *self, Visit *visit, const GArray *blocks)
{
  gboolean is_same = self->kernel == visit->stop->kernel;
  guint64 before = is_same ? self->n_started : 0;

  self->kernel = visit->stop->kernel;
  self->n_started = MAX (before, g_array_index (blocks, guint64, blocks->len - 1) + 1);
  visit->has_stalled = is_same && (self->n_started - before) * STALLED_RATIO < blocks->len;
}

static gboolean
is_wanted (Visit *visit, const LwKernel *kernel, LwDim3 block)
{
  const GPtrArray *breakpoints = visit->stop->breakpoints;
  gboolean is_wanted = FALSE;

  for (guint i = 0; i < breakpoints->len; i++)
    if (visit->driver->may_hit (visit->data, breakpoints->pdata[i], kernel, block))
      is_wanted = visit->is_near[i] = TRUE;
  return is_wanted;
}

static void
visit_kernel (LwSweep *self, Visit *visit, const LwKernel *kernel)
{
  g_autoptr (GArray) blocks = visit->driver->list_blocks (visit->data, kernel);
  g_autoptr (GArray) wanted = g_array_new (FALSE, FALSE, sizeof (LwDim3));

  if (kernel->id == visit->stop->kernel && blocks->len > 0)
    note_progress (self, visit, blocks);

  for (guint i = 0; i < blocks->len; i++)
    {
      LwDim3 block = lw_dim3_unflatten (g_array_index (blocks, guint64, i), kernel->grid_dim);

      if (is_wanted (visit, kernel, block))
        g_array_append_val (wanted, block);
    }

  if (wanted->len > MAX_SINGLE_BLOCKS)
    visit->driver->list_warps (visit->data, kernel, NULL, visit->warps);
  else
    for (guint i = 0; i < wanted->len; i++)
      visit->driver->list_warps (visit->data, kernel, &g_array_index (wanted, LwDim3, i),
                                 visit->warps);
}

/* Those of @breakpoint, or with NULL all. */
static void
remove_gates (LwSweep *self, gpointer breakpoint, const LwSweepDriver *driver, gpointer data)
{
  for (guint i = self->gates->len; i > 0; i--)
    {
      Gate gate = g_array_index (self->gates, Gate, i - 1);

      if (breakpoint != NULL && gate.breakpoint != breakpoint)
        continue;
      g_array_remove_index (self->gates, i - 1);
      driver->remove_gate (data, gate.gate);
    }
}

GArray *
lw_sweep_visit (LwSweep *self, const LwSweepStop *stop, const LwSweepDriver *driver, gpointer data)
{
  g_autofree gboolean *is_near = g_new0 (gboolean, stop->breakpoints->len);
  Visit visit = { stop,    driver, data,
                  is_near, FALSE,  g_array_new (FALSE, FALSE, sizeof (LwWarpSlot)) };

  for (guint i = 0; i < stop->kernels->len; i++)
    visit_kernel (self, &visit, g_ptr_array_index (stop->kernels, i));

  for (guint i = 0; i < stop->breakpoints->len; i++)
    {
      Gate gate = { stop->breakpoints->pdata[i] };

      if (is_near[i])
        remove_gates (self, gate.breakpoint, driver, data);
      else if (visit.has_stalled &&
               (gate.gate = driver->add_gate (data, gate.breakpoint, stop->address)) != NULL)
        g_array_append_val (self->gates, gate);
    }
  return visit.warps;
}

void
lw_sweep_end (LwSweep *self, const LwSweepDriver *driver, gpointer data)
{
  remove_gates (self, NULL, driver, data);
  self->kernel = -1;
}
