#include "core/gpu/lw-faults.h"

struct _LwFaults
{
  GObject parent_instance;

  GHashTable *warps; /* a set of LwWarpFault */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (LwFaults, lw_faults, G_TYPE_OBJECT)

static guint
hash_warp (gconstpointer key)
{
  const LwWarpFault *fault = key;

  return ((fault->block.z * 1021 + fault->block.y) * 1021 + fault->block.x) * 32 +
         fault->warp_index;
}

static gboolean
is_same_warp (gconstpointer first, gconstpointer second)
{
  const LwWarpFault *a = first;
  const LwWarpFault *b = second;

  return a->kernel == b->kernel && lw_dim3_equal (a->block, b->block) &&
         a->warp_index == b->warp_index;
}

void
lw_faults_set (LwFaults *self, const LwWarpFault *faults, guint n_faults)
{
  if (n_faults == 0 && g_hash_table_size (self->warps) == 0)
    return;

  g_hash_table_remove_all (self->warps);
  for (guint i = 0; i < n_faults; i++)
    g_hash_table_add (self->warps, g_memdup2 (&faults[i], sizeof faults[i]));
  g_signal_emit (self, changed_signal, 0);
}

/* NULL if that warp is not at fault. */
const LwWarpFault *
lw_faults_find (LwFaults *self, int kernel, LwDim3 block, guint warp_index)
{
  return g_hash_table_lookup (
      self->warps, &(LwWarpFault){ .kernel = kernel, .block = block, .warp_index = warp_index });
}

static void
lw_faults_finalize (GObject *object)
{
  g_hash_table_unref (LW_FAULTS (object)->warps);

  G_OBJECT_CLASS (lw_faults_parent_class)->finalize (object);
}

static void
lw_faults_class_init (LwFaultsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_faults_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_faults_init (LwFaults *self)
{
  self->warps = g_hash_table_new_full (hash_warp, is_same_warp, g_free, NULL);
}
