#include <string.h>

#include "core/recording/lw-recording-private.h"

#define MAX_MATCHES 1024
#define MAX_GRAPH_LAUNCHES 256

guint64
lw_memory_block_get_distance (const LwMemoryBlock *self, guint64 address)
{
  if (address < self->address)
    return self->address - address;
  return address - self->address < self->size ? 0 : address - self->address - self->size + 1;
}

static gboolean
is_alive_at (const LwLifetime *life, guint64 time)
{
  return life->time <= time && (life->end_time == 0 || life->end_time > time);
}

/* A tensor is younger than its segment. */
const LwMemoryBlock *
lw_recording_find_at (LwRecording *self, guint64 address, guint64 time)
{
  const GPtrArray *allocations = self->lists[LW_RECORDED_ALLOCATIONS];

  for (guint i = allocations->len; i-- > 0;)
    {
      const LwMemoryBlock *allocation = allocations->pdata[i];

      if (address - allocation->address < allocation->size && is_alive_at (&allocation->life, time))
        return allocation;
    }
  return NULL;
}

const LwMemoryBlock *
lw_recording_find_live (LwRecording *self, guint64 address)
{
  return lw_recording_is_cut_short (self) ? NULL
                                          : lw_recording_find_at (self, address, G_MAXUINT64);
}

/* What has been freed is near nothing, as long as anything is alive. */
static gboolean
is_nearer (const LwMemoryBlock *one, const LwMemoryBlock *other, guint64 address)
{
  if ((one->life.end_time == 0) != (other->life.end_time == 0))
    return one->life.end_time == 0;
  return lw_memory_block_get_distance (one, address) <
         lw_memory_block_get_distance (other, address);
}

const LwMemoryBlock *
lw_recording_find_nearest (LwRecording *self, guint64 address)
{
  const GPtrArray *allocations = self->lists[LW_RECORDED_ALLOCATIONS];
  const LwMemoryBlock *nearest = NULL;

  for (guint i = lw_recording_is_cut_short (self) ? 0 : allocations->len; i-- > 0;)
    {
      const LwMemoryBlock *allocation = allocations->pdata[i];

      if (lw_memory_block_get_distance (allocation, address) == 0)
        return allocation;
      if (nearest == NULL || is_nearer (allocation, nearest, address))
        nearest = allocation;
    }
  return nearest;
}

gboolean
lw_recording_has_finished (LwRecording *self, const LwKernelLaunch *launch)
{
  const LwWaitEntry *wait =
      g_hash_table_lookup (self->finished_until, GINT_TO_POINTER (launch->stream->device));

  return launch->life.time <= MAX (launch->stream->finished_until, wait != NULL ? wait->until : 0);
}

static int
compare_nodes (gconstpointer a, gconstpointer b)
{
  guint one = (*(const LwGraphNode *const *) a)->index;
  guint other = (*(const LwGraphNode *const *) b)->index;

  return (one > other) - (one < other);
}

GPtrArray *
lw_kernel_launch_list_nodes (const LwKernelLaunch *self)
{
  GPtrArray *nodes = g_ptr_array_new ();

  for (guint i = 0; self->graph != NULL && i < self->graph->nodes->len; i++)
    {
      LwGraphNode *node = self->graph->nodes->pdata[i];

      if (node->type == LW_NODE_KERNEL && is_alive_at (&node->life, self->life.time))
        g_ptr_array_add (nodes, node);
    }
  g_ptr_array_sort (nodes, compare_nodes);
  return nodes;
}

static gboolean
has_arguments (const LwInvocation *self, const LwLaunchQuery *query)
{
  gsize n_bytes = MIN (self->n_argument_bytes, query->n_argument_bytes);

  for (guint i = 0; query->arguments != NULL && i < self->function->n_parameters; i++)
    {
      LwParameterSlot parameter = self->function->parameters[i];

      if (parameter.offset < n_bytes &&
          memcmp (self->arguments + parameter.offset, query->arguments + parameter.offset,
                  MIN (parameter.size, n_bytes - parameter.offset)) != 0)
        return FALSE;
    }
  return TRUE;
}

static gboolean
matches (const LwInvocation *self, const LwLaunchQuery *query)
{
  return self->function != NULL &&
         (query->grid.x == 0 || lw_dim3_equal (self->grid, query->grid)) &&
         (query->block.x == 0 || lw_dim3_equal (self->block, query->block)) &&
         (query->symbol == NULL || g_str_equal (self->function->symbol, query->symbol)) &&
         has_arguments (self, query);
}

GArray *
lw_recording_match_launches (LwRecording *self, const LwLaunchQuery *query)
{
  const GPtrArray *launches = self->lists[LW_RECORDED_LAUNCHES];
  GArray *found = g_array_new (FALSE, FALSE, sizeof (LwLaunchMatch));
  guint n_graphs = 0;

  for (guint i = lw_recording_is_cut_short (self) ? 0 : launches->len;
       i-- > 0 && found->len < MAX_MATCHES;)
    {
      const LwKernelLaunch *launch = launches->pdata[i];

      if (lw_recording_has_finished (self, launch))
        continue;
      if (matches (&launch->invocation, query))
        g_array_prepend_val (found, ((LwLaunchMatch){ launch }));
      if (launch->graph == NULL || n_graphs++ >= MAX_GRAPH_LAUNCHES)
        continue;
      for (guint j = launch->graph->nodes->len; j-- > 0 && found->len < MAX_MATCHES;)
        {
          const LwGraphNode *node = launch->graph->nodes->pdata[j];

          if (is_alive_at (&node->life, launch->life.time) && matches (&node->invocation, query))
            g_array_prepend_val (found, ((LwLaunchMatch){ launch, node }));
        }
    }
  return found;
}
