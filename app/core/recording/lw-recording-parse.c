/* The file may come from anywhere. An entry that refers to one that is missing or of another kind
 * refers to nothing. */

#include <string.h>

#include "core/recording/lw-recording-private.h"

/* Each other thread can have launched something while the driver thought about a launch. */
#define MAX_LAUNCHES_BEFORE_REFUSAL 1024
#define STREAM_IS_NON_BLOCKING 1

typedef struct
{
  guint64 id;
  LwEntryKind kind;
  gpointer thing;
} IndexItem;

typedef struct
{
  gsize size;
  guint n_strings; /* that follow */
  gboolean (*add) (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size);
} Parser;

static const IndexItem *
find_item (LwRecording *self, guint64 id)
{
  const IndexItem *items = (const IndexItem *) self->index->data;
  guint low = 0;

  for (guint high = self->index->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (items[middle].id < id)
        low = middle + 1;
      else
        high = middle;
    }
  return low < self->index->len && items[low].id == id ? &items[low] : NULL;
}

gpointer
lw_recording_look_up (LwRecording *self, guint64 id, LwEntryKind kind)
{
  const IndexItem *item = id != 0 ? find_item (self, id) : NULL;

  return item != NULL && item->kind == kind ? item->thing : NULL;
}

static void
add_to_index (LwRecording *self, const LwEntry *entry, gconstpointer thing)
{
  g_array_append_val (self->index, ((IndexItem){ entry->id, entry->kind, (gpointer) thing }));
}

/* Something that begins with an LwLifetime. @list may be NULL. */
static gpointer
make (LwRecording *self, const LwEntry *entry, gsize size, GPtrArray *list)
{
  LwLifetime *life = g_malloc0 (size);

  life->time = entry->id;
  life->stack = lw_recording_look_up (self, entry->stack, LW_ENTRY_STACK);
  g_ptr_array_add (self->things, life);
  if (list != NULL)
    g_ptr_array_add (list, life);
  add_to_index (self, entry, life);
  return life;
}

static gboolean
add_object (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwObjectEntry *entry = data;

  if (entry->build_id_size > sizeof entry->build_id)
    return FALSE;
  g_ptr_array_add (self->objects, (gpointer) entry);
  add_to_index (self, data, entry);
  return TRUE;
}

static gboolean
add_python_code (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  add_to_index (self, data, tail);
  return TRUE;
}

static gboolean
add_frame (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwFrameEntry *entry = data;
  const LwObjectEntry *object = lw_recording_look_up (self, entry->object, LW_ENTRY_OBJECT);

  return object == NULL || lw_symbolizer_learn (self->symbolizer, object, entry->address, tail,
                                                tail + strlen (tail) + 1, entry->line & G_MAXINT);
}

static gboolean
add_stack (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwStackEntry *entry = data;
  LwHostStack *stack;

  if (entry->n_addresses > LW_RECORDER_MAX_FRAMES ||
      entry->n_python_frames > LW_RECORDER_MAX_FRAMES ||
      entry->n_addresses * sizeof (guint64) + entry->n_python_frames * sizeof (LwPythonFrameEntry) >
          tail_size)
    return FALSE;
  stack = g_new (LwHostStack, 1);
  *stack = (LwHostStack){ NULL, entry, self->objects->len };
  g_ptr_array_add (self->stacks, stack);
  add_to_index (self, data, stack);
  return TRUE;
}

static gboolean
add_allocation (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwAllocationEntry *entry = data;
  LwMemoryBlock *allocation;

  if (entry->kind >= LW_N_ALLOCATION_KINDS || entry->size > G_MAXUINT64 - entry->address)
    return FALSE;
  allocation = make (self, data, sizeof *allocation, self->lists[LW_RECORDED_ALLOCATIONS]);
  *allocation = (LwMemoryBlock){ allocation->life, entry->number, entry->address,
                                 entry->size,      entry->kind,   entry->device };
  return TRUE;
}

static gboolean
is_default (const LwStream *stream)
{
  return stream->handle == LW_STREAM_LEGACY || stream->handle == LW_STREAM_PER_THREAD;
}

static guint
hash_stream (gconstpointer data)
{
  const LwStream *stream = data;

  return g_int64_hash (&stream->handle) + 31 * stream->thread +
         (is_default (stream) ? 1021 * (guint) stream->device : 0);
}

static gboolean
is_same_stream (gconstpointer a, gconstpointer b)
{
  const LwStream *one = a;
  const LwStream *other = b;

  return one->handle == other->handle && one->thread == other->thread &&
         (!is_default (one) || one->device == other->device);
}

static gboolean
add_stream (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwStreamEntry *entry = data;
  LwStream *stream = make (self, data, sizeof *stream, self->lists[LW_RECORDED_STREAMS]);

  *stream = (LwStream){ stream->life,
                        entry->number,
                        entry->handle,
                        entry->device,
                        0,
                        entry->priority,
                        entry->flags & STREAM_IS_NON_BLOCKING };
  g_hash_table_add (self->streams, stream);
  return TRUE;
}

static LwStream *
ensure_stream (LwRecording *self, guint64 time, guint64 handle, int device, guint thread)
{
  LwStream wanted = { { time }, 0, handle, device, handle == LW_STREAM_PER_THREAD ? thread : 0 };
  LwStream *stream = g_hash_table_lookup (self->streams, &wanted);

  if (stream != NULL && stream->life.end_time == 0)
    return stream;
  stream = g_memdup2 (&wanted, sizeof wanted);
  g_ptr_array_add (self->things, stream);
  g_ptr_array_add (self->lists[LW_RECORDED_STREAMS], stream);
  g_hash_table_add (self->streams, stream);
  return stream;
}

static gboolean
add_module (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwModuleEntry *entry = data;
  LwModule *module = make (self, data, sizeof *module, self->lists[LW_RECORDED_MODULES]);

  *module = (LwModule){ module->life, entry->number, entry->handle, tail };
  return TRUE;
}

static gboolean
add_function (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwFunctionEntry *entry = data;
  LwGpuFunction *function = make (self, data, sizeof *function, self->lists[LW_RECORDED_FUNCTIONS]);

  function->handle = entry->handle;
  function->module = lw_recording_look_up (self, entry->module, LW_ENTRY_MODULE);
  function->symbol = tail;
  return TRUE;
}

static gboolean
add_parameters (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwParametersEntry *entry = data;
  LwGpuFunction *function = lw_recording_look_up (self, entry->function, LW_ENTRY_FUNCTION);

  if (entry->count > MIN (LW_RECORDER_MAX_PARAMETERS, tail_size / sizeof (LwParameterSlot)))
    return FALSE;
  if (function != NULL)
    {
      function->parameters = (gconstpointer) tail;
      function->n_parameters = entry->count;
    }
  return TRUE;
}

static LwInvocation
make_invocation (LwRecording *self, const LwKernelCall *call)
{
  return (LwInvocation){
    lw_recording_look_up (self, call->function, LW_ENTRY_FUNCTION),
    { call->grid[0], call->grid[1], call->grid[2] },
    { call->block[0], call->block[1], call->block[2] },
    call->shared_bytes,
    call->argument_bytes,
    (const guint8 *) (call + 1),
  };
}

static gboolean
add_launch (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwLaunchEntry *entry = data;
  LwKernelLaunch *launch;

  if (entry->call.argument_bytes > tail_size)
    return FALSE;
  launch = make (self, data, sizeof *launch, self->lists[LW_RECORDED_LAUNCHES]);
  launch->number = entry->number;
  launch->n_kernels = entry->n_kernels;
  launch->stream =
      ensure_stream (self, entry->entry.id, entry->stream, entry->device, entry->thread);
  launch->graph = lw_recording_look_up (self, entry->graph, LW_ENTRY_GRAPH);
  launch->thread = entry->thread;
  launch->invocation = make_invocation (self, &entry->call);
  return TRUE;
}

static gboolean
add_graph (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwGraphEntry *entry = data;
  LwGraph *graph = make (self, data, sizeof *graph, self->lists[LW_RECORDED_GRAPHS]);

  *graph = (LwGraph){ graph->life, entry->number, entry->handle, g_ptr_array_new () };
  return TRUE;
}

static gboolean
add_node (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwNodeEntry *entry = data;
  const LwGraph *graph = lw_recording_look_up (self, entry->graph, LW_ENTRY_GRAPH);
  LwGraphNode *node;

  if (entry->call.argument_bytes > tail_size || graph == NULL)
    return graph == NULL;
  node = make (self, data, sizeof *node, graph->nodes);
  *node = (LwGraphNode){ node->life,   graph,       entry->captured,
                         entry->index, entry->type, make_invocation (self, &entry->call) };
  return TRUE;
}

static gboolean
withdraw_launch (LwRecording *self, const LwKernelLaunch *refused)
{
  GPtrArray *launches = self->lists[LW_RECORDED_LAUNCHES];

  for (guint i = launches->len; i-- > 0 && launches->len - i <= MAX_LAUNCHES_BEFORE_REFUSAL;)
    if (launches->pdata[i] == refused)
      {
        for (g_ptr_array_remove_index (launches, i); i < launches->len; i++)
          ((LwKernelLaunch *) launches->pdata[i])->number -= refused->n_kernels;
        return TRUE;
      }
  return FALSE;
}

/* Of two threads that note the same end, the later has the stack. */
static gboolean
add_end (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwEndEntry *entry = data;
  const IndexItem *item = find_item (self, entry->subject);
  LwLifetime *life;

  if (item == NULL)
    return TRUE;
  if (item->kind < LW_ENTRY_ALLOCATION)
    return FALSE;
  life = item->thing;
  if (item->kind == LW_ENTRY_LAUNCH && life->end_time == 0)
    withdraw_launch (self, item->thing);
  if (life->end_time == 0)
    life->end_time = entry->entry.id;
  if (life->end_stack == NULL)
    life->end_stack = lw_recording_look_up (self, entry->entry.stack, LW_ENTRY_STACK);
  return TRUE;
}

static gboolean
add_wait (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  const LwWaitEntry *entry = data;
  LwStream *stream;

  if (entry->stream == 0)
    {
      g_hash_table_insert (self->finished_until, GINT_TO_POINTER (entry->device), (gpointer) entry);
      return TRUE;
    }
  stream = ensure_stream (self, entry->entry.id, entry->stream, entry->device, entry->thread);
  stream->finished_until = MAX (stream->finished_until, entry->until);
  return TRUE;
}

static gboolean
add_unknown_call (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  g_ptr_array_add (self->unknown_calls, (gpointer) tail);
  return TRUE;
}

static gboolean
add_source (LwRecording *self, gconstpointer data, const char *tail, gsize tail_size)
{
  LwRuntimeSource *source = g_new (LwRuntimeSource, 1);

  *source = (LwRuntimeSource){ tail, tail + strlen (tail) + 1 };
  g_ptr_array_add (self->things, source);
  g_ptr_array_add (self->lists[LW_RECORDED_SOURCES], source);
  return TRUE;
}

static const Parser parsers[] = {
  [LW_ENTRY_OBJECT] = { sizeof (LwObjectEntry), 1, add_object },
  [LW_ENTRY_PYTHON_CODE] = { sizeof (LwEntry), 2, add_python_code },
  [LW_ENTRY_STACK] = { sizeof (LwStackEntry), 0, add_stack },
  [LW_ENTRY_ALLOCATION] = { sizeof (LwAllocationEntry), 0, add_allocation },
  [LW_ENTRY_STREAM] = { sizeof (LwStreamEntry), 0, add_stream },
  [LW_ENTRY_MODULE] = { sizeof (LwModuleEntry), 1, add_module },
  [LW_ENTRY_FUNCTION] = { sizeof (LwFunctionEntry), 1, add_function },
  [LW_ENTRY_PARAMETERS] = { sizeof (LwParametersEntry), 0, add_parameters },
  [LW_ENTRY_LAUNCH] = { sizeof (LwLaunchEntry), 0, add_launch },
  [LW_ENTRY_GRAPH] = { sizeof (LwGraphEntry), 0, add_graph },
  [LW_ENTRY_NODE] = { sizeof (LwNodeEntry), 0, add_node },
  [LW_ENTRY_END] = { sizeof (LwEndEntry), 0, add_end },
  [LW_ENTRY_WAIT] = { sizeof (LwWaitEntry), 0, add_wait },
  [LW_ENTRY_UNKNOWN_CALL] = { sizeof (LwEntry), 1, add_unknown_call },
  [LW_ENTRY_SOURCE] = { sizeof (LwEntry), 2, add_source },
  [LW_ENTRY_FRAME] = { sizeof (LwFrameEntry), 2, add_frame },
};

/* A kind that a later recorder has added is passed over. */
static gboolean
add_entry (LwRecording *self, const LwEntry *entry)
{
  const Parser *parser = &parsers[entry->kind < G_N_ELEMENTS (parsers) ? entry->kind : 0];
  const char *end = (const char *) entry + entry->size;
  const char *tail;
  const char *at;

  if (parser->add == NULL || entry->size < parser->size)
    return parser->add == NULL;
  at = tail = (const char *) entry + parser->size;
  for (guint i = 0; i < parser->n_strings; i++, at++)
    if ((at = memchr (at, '\0', end - at)) == NULL)
      return FALSE;
  return parser->add (self, entry, tail, end - tail);
}

void
lw_recording_parse (LwRecording *self, GBytes *chunk)
{
  gsize size;
  const char *data = g_bytes_get_data (chunk, &size);
  gsize at = 0;

  while (!self->is_damaged && size - at >= sizeof (LwEntry))
    {
      const LwEntry *entry = (gconstpointer) (data + at);

      if (entry->size < sizeof *entry || entry->size % 8 != 0 || entry->size > size - at ||
          entry->id <= self->last_id || !add_entry (self, entry))
        break;
      self->last_id = entry->id;
      at += entry->size;
    }
  self->is_damaged |= at != size;
  g_ptr_array_add (self->chunks, g_bytes_new_from_bytes (chunk, 0, at));
}

void
lw_recording_init_parser (LwRecording *self)
{
  self->index = g_array_new (FALSE, FALSE, sizeof (IndexItem));
  self->streams = g_hash_table_new (hash_stream, is_same_stream);
}
