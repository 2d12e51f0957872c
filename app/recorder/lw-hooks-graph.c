/* However a graph was built, its nodes are read from the driver when it is instantiated. Until
 * then, only where and when each kernel got its arguments is kept. */

#include <sys/mman.h>

#include "recorder/lw-calls.h"
#include "recorder/lw-stack.h"

#define NODE_KERNEL 0
#define NODE_CHILD_GRAPH 4
#define NODE_ALLOCATION 10
#define NODE_CONDITIONAL 13
#define MAX_NESTING 8

/* CUgraphNodeParams */
typedef struct
{
  int type;
  int reserved[3];
  LwKernelParameters kernel;
} NodeParameters;

typedef struct
{
  uint64_t handle;
  uint64_t id;
  uint32_t n_nodes;
  uint64_t n_kernels;
  bool is_incomplete;
} Executable;

typedef void (*NodeFunc) (uint64_t node, int type, Executable *executable);

/* Visits the nodes of child graphs too. False if some could not be had. */
static bool
for_each_node (uint64_t graph, NodeFunc func, Executable *executable, int depth)
{
  size_t count = 0;
  uint64_t *nodes;
  size_t size;
  bool is_whole;

  if (depth > MAX_NESTING || lw_driver.get_nodes == NULL || lw_driver.get_node_type == NULL ||
      lw_driver.get_child_graph == NULL || lw_driver.get_nodes (graph, NULL, &count) != 0)
    return false;
  size = count * sizeof *nodes;
  nodes = count > 0 ? lw_pages_new (size) : NULL;
  if (nodes == NULL)
    return count == 0;

  is_whole = lw_driver.get_nodes (graph, nodes, &count) == 0;
  for (size_t i = 0; is_whole && i < count; i++)
    {
      uint64_t child;
      int type;

      is_whole = lw_driver.get_node_type (nodes[i], &type) == 0;
      if (is_whole && type == NODE_CHILD_GRAPH)
        is_whole = lw_driver.get_child_graph (nodes[i], &child) == 0 &&
                   for_each_node (child, func, executable, depth + 1);
      else if (is_whole)
        func (nodes[i], type, executable);
    }
  munmap (nodes, size);
  return is_whole;
}

/* A capture that failed to end leaves the count too high, which only costs time. */
void
lw_hook_count_capture (LwCall *call)
{
  __atomic_fetch_add (&lw_recorder.n_captures, call->hook->detail, __ATOMIC_RELAXED);
}

void
lw_note_capture (uint64_t node, uint64_t function)
{
  uint64_t stack;
  LwItem *item;

  if (node == 0 || !lw_recorder_lock ())
    return;
  stack = lw_stack_record ();
  item = lw_recorder_add (LW_SPACE_CAPTURE, node);
  item->id = ++lw_recorder.last_id;
  item->owner = function;
  item->data = stack;
  lw_recorder_unlock ();
}

/* The detail is the index of a CUgraphNodeParams, or 0 for a kernel. */
void
lw_hook_add_node (LwCall *call)
{
  int index = call->hook->detail;
  const NodeParameters *parameters = LW_ARGUMENT (call, const NodeParameters *, index);

  if (index == 0 || parameters->type == NODE_KERNEL)
    lw_note_capture (LW_OUTPUT (call, 0), 0);
  else if (parameters->type == NODE_ALLOCATION)
    lw_hook_allocate_node (&(LwCall){ { [4] = (uintptr_t) &parameters->kernel } });
}

void
lw_hook_set_node (LwCall *call)
{
  lw_note_capture (call->arguments[0], 0);
}

static void
forget_capture (uint64_t node, int type, Executable *executable)
{
  LwItem *item;

  if (!lw_recorder_lock ())
    return;
  item = lw_recorder_find (LW_SPACE_CAPTURE, node);
  if (item != NULL)
    lw_map_remove (&lw_recorder.map, item);
  lw_recorder_unlock ();
}

void
lw_hook_before_destroy_node (LwCall *call)
{
  forget_capture (call->arguments[0], 0, NULL);
}

void
lw_hook_before_destroy_graph (LwCall *call)
{
  if (call->arguments[0] != 0)
    for_each_node (call->arguments[0], forget_capture, NULL, 0);
}

static LwFunction
describe_kernel (const LwKernelParameters *parameters)
{
  return lw_describe_function (parameters->function != 0 ? parameters->function
                                                         : parameters->kernel);
}

static void
record_node (uint64_t handle, int type, Executable *executable)
{
  LwNodeEntry node = { { LW_ENTRY_NODE }, executable->id, 0, executable->n_nodes++, type };
  LwKernelParameters parameters = { 0 };
  LwFunction function = { 0 };
  LwItem capture =
      type == NODE_KERNEL ? lw_recorder_copy (LW_SPACE_CAPTURE, handle) : (LwItem){ 0 };
  LwItem *item;

  /* The driver answers with another handle than the runtime launches by. */
  if (type == NODE_KERNEL && lw_driver.get_kernel_node != NULL &&
      lw_driver.get_kernel_node (handle, &parameters) == 0)
    function =
        capture.owner != 0 ? lw_describe_function (capture.owner) : describe_kernel (&parameters);
  executable->n_kernels += type == NODE_KERNEL;
  executable->is_incomplete |=
      type == NODE_CONDITIONAL || (type == NODE_KERNEL && function.id == 0);
  if (!lw_recorder_lock ())
    return;
  node.captured = capture.id;
  node.entry.stack = capture.data;
  lw_append_kernel_call (&node.entry, &node.call, &function, &parameters);
  if (type == NODE_KERNEL)
    {
      item = lw_recorder_add (LW_SPACE_NODE, lw_hash_mix (handle, executable->handle * 3));
      item->id = node.entry.id;
      item->owner = executable->id;
      item->data = node.index;
    }
  lw_recorder_unlock ();
}

/* Returns its number, or 0. */
static uint64_t
end_executable (uint64_t handle, uint64_t stack)
{
  LwItem *item = lw_recorder_find (LW_SPACE_GRAPH, handle);
  LwMap *map = &lw_recorder.map;
  LwItem ended;

  if (item == NULL)
    return 0;
  ended = *item;
  lw_map_remove (map, item);
  for (size_t i = 0; i < map->capacity; i++)
    while (map->items[i].space == LW_SPACE_NODE && map->items[i].owner == ended.id)
      lw_map_remove (map, &map->items[i]);
  lw_recorder_append_end (ended.id, stack);
  return ended.owner;
}

void
lw_hook_instantiate (LwCall *call)
{
  bool is_update = call->hook->detail;
  Executable executable = { is_update ? call->arguments[0] : LW_OUTPUT (call, 0) };
  LwGraphEntry graph = { { LW_ENTRY_GRAPH }, 0, executable.handle };

  if (!lw_recorder_lock ())
    return;
  graph.entry.stack = lw_stack_record ();
  graph.number = end_executable (graph.handle, 0);
  if (graph.number == 0 || !is_update)
    graph.number = ++lw_recorder.n_graphs;
  executable.id = lw_recorder_append (&graph.entry, sizeof graph, NULL, 0);
  lw_recorder_unlock ();

  if (!for_each_node (call->arguments[1], record_node, &executable, 0) || executable.is_incomplete)
    lw_hook_unknown (call);
  if (!lw_recorder_lock ())
    return;
  *lw_recorder_add (LW_SPACE_GRAPH,
                    graph.handle) = (LwItem){ graph.handle,  LW_SPACE_GRAPH, 0,
                                              executable.id, graph.number,   executable.n_kernels };
  lw_recorder_unlock ();
}

static bool
replace_node (const LwCall *call, const LwKernelParameters *parameters)
{
  LwNodeEntry node = { { LW_ENTRY_NODE }, .type = NODE_KERNEL };
  LwFunction function = describe_kernel (parameters);
  LwItem *item;

  if (!lw_recorder_lock ())
    return true;
  node.entry.stack = lw_stack_record ();
  item = lw_recorder_find (LW_SPACE_NODE, lw_hash_mix (call->arguments[1], call->arguments[0] * 3));
  if (item != NULL)
    {
      lw_recorder_append_end (item->id, 0);
      node.graph = item->owner;
      node.captured = ++lw_recorder.last_id;
      node.index = item->data;
      item->id = lw_append_kernel_call (&node.entry, &node.call, &function, parameters);
    }
  lw_recorder_unlock ();
  return item != NULL;
}

void
lw_hook_set_executable_node (LwCall *call)
{
  const NodeParameters *any = LW_ARGUMENT (call, const NodeParameters *, 2);
  const LwKernelParameters *kernel = call->hook->detail != 0 ? (const void *) any : &any->kernel;

  if (call->hook->detail == 0 && any->type != NODE_KERNEL && any->type != NODE_CHILD_GRAPH)
    return;
  if ((call->hook->detail == 0 && any->type == NODE_CHILD_GRAPH) || !replace_node (call, kernel))
    lw_hook_unknown (call);
}

void
lw_hook_before_launch_graph (LwCall *call)
{
  LwLaunchEntry launch = { { LW_ENTRY_LAUNCH },
                           .stream = lw_call_get_stream (call, call->arguments[1]),
                           .device = lw_driver_get_context ().device };
  const LwItem *graph;

  if (!lw_recorder_lock ())
    return;
  graph = lw_recorder_find (LW_SPACE_GRAPH, call->arguments[0]);
  if (graph != NULL && graph->data > 0)
    {
      launch.graph = graph->id;
      lw_begin_launch (call, &launch, graph->data);
      lw_recorder_append (&launch.entry, sizeof launch, NULL, 0);
    }
  lw_recorder_unlock ();
  lw_announce_launch (call, launch.stream);
}

void
lw_hook_before_destroy_executable (LwCall *call)
{
  if (!lw_recorder_lock ())
    return;
  end_executable (call->arguments[0], lw_stack_record ());
  lw_recorder_unlock ();
}
