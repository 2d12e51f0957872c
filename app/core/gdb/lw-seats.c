#include "core/gdb/lw-seats.h"

#include "core/gpu/lw-gpu-types.h"

struct _LwSeats
{
  GHashTable *block_dims; /* of LwDim3, by the kernel's id */
  GHashTable *seats;      /* "device 0 sm 3 warp 7", by the warp's name */

  /* The thread that the stop has named, whose block's size may not be known yet. */
  LwFocus stopped;
  char *stopped_seat;
  int stopped_lane;
};

LwSeats *
lw_seats_new (void)
{
  LwSeats *self = g_new0 (LwSeats, 1);

  self->block_dims = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->seats = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
lw_seats_free (LwSeats *self)
{
  g_hash_table_unref (self->block_dims);
  g_hash_table_unref (self->seats);
  g_free (self->stopped_seat);
  g_free (self);
}

/* For when the program has run: warps come and go, and preemption can move them. */
void
lw_seats_forget (LwSeats *self)
{
  g_hash_table_remove_all (self->block_dims);
  g_hash_table_remove_all (self->seats);
  g_clear_pointer (&self->stopped_seat, g_free);
}

void
lw_seats_note_kernel (LwSeats *self, int kernel, LwDim3 block_dim)
{
  g_hash_table_insert (self->block_dims, GINT_TO_POINTER (kernel),
                       g_memdup2 (&block_dim, sizeof block_dim));
}

/* NULL if the thread's warp and @lane cannot be told. */
static char *
name_warp (LwSeats *self, const LwFocus *focus, guint *lane)
{
  const LwDim3 *block_dim = g_hash_table_lookup (self->block_dims, GINT_TO_POINTER (focus->kernel));

  if (block_dim == NULL || !lw_dim3_contains (*block_dim, focus->thread))
    return NULL;

  *lane = lw_lane_index_of (focus->thread, *block_dim);
  return g_strdup_printf ("%d %u %u %u %u", focus->kernel, focus->block.x, focus->block.y,
                          focus->block.z, lw_warp_index_of (focus->thread, *block_dim));
}

/* NULL if @results lack a coordinate. */
static char *
parse_seat (const LwMiValue *results, int *lane)
{
  const LwMiValue *cuda = lw_mi_get (results, "CudaFocus");
  int device = lw_mi_get_int (cuda, "device", -1);
  int sm = lw_mi_get_int (cuda, "sm", -1);
  int slot = lw_mi_get_int (cuda, "warp", -1);

  *lane = lw_mi_get_int (cuda, "lane", -1);
  if (device < 0 || sm < 0 || slot < 0 || *lane < 0)
    return NULL;
  return g_strdup_printf ("device %d sm %d warp %d", device, sm, slot);
}

/* @results are those of a stop in the GPU thread @focus. */
void
lw_seats_note_stop (LwSeats *self, const LwFocus *focus, const LwMiValue *results)
{
  g_free (self->stopped_seat);
  self->stopped = *focus;
  self->stopped_seat = parse_seat (results, &self->stopped_lane);
}

/* @results are those of a switch that has come to the GPU thread @reached. */
void
lw_seats_note_switch (LwSeats *self, const LwFocus *reached, const LwMiValue *results)
{
  guint lane = 0;
  int reached_lane;
  g_autofree char *name = name_warp (self, reached, &lane);
  g_autofree char *seat = parse_seat (results, &reached_lane);

  if (name != NULL && seat != NULL && reached_lane == (int) lane)
    g_hash_table_insert (self->seats, g_steal_pointer (&name), g_steal_pointer (&seat));
}

/* The command that goes to a GPU thread. Either way it names all coordinates, or the debugger would
 * choose the others. */
char *
lw_seats_spell_switch (LwSeats *self, const LwFocus *focus)
{
  guint lane = 0;
  g_autofree char *name = name_warp (self, focus, &lane);
  const char *seat = name != NULL ? g_hash_table_lookup (self->seats, name) : NULL;

  if (seat != NULL)
    return g_strdup_printf ("-cuda-focus-switch %s lane %u", seat, lane);
  if (self->stopped_seat != NULL && lw_focus_equal (focus, &self->stopped))
    return g_strdup_printf ("-cuda-focus-switch %s lane %d", self->stopped_seat,
                            self->stopped_lane);
  return g_strdup_printf ("-cuda-focus-switch kernel %d block (%u,%u,%u) thread (%u,%u,%u)",
                          focus->kernel, focus->block.x, focus->block.y, focus->block.z,
                          focus->thread.x, focus->thread.y, focus->thread.z);
}
