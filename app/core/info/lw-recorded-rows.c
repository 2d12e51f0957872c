#include "core/info/lw-recorded-rows.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-signature.h"
#include "core/base/lw-text.h"

/* Of launches, and of allocations that have been freed. */
#define MAX_PAST_ROWS 20000

typedef struct
{
  char *name;
  GStrv types;
} Kernel;

typedef struct
{
  LwSourceLine source;
  const char *lines;
} Origin;

struct _LwRecordedRows
{
  LwRecording *recording; /* or NULL */
  GArray *rows;           /* of LwRecordedRow */
  GHashTable *kernels;    /* by their LwGpuFunction */
  GHashTable *origins;    /* by their LwHostStack */
  GPtrArray *texts;
  gboolean is_cut;
  char *notice;
};

static void
kernel_free (Kernel *self)
{
  g_free (self->name);
  g_strfreev (self->types);
  g_free (self);
}

static const Kernel *
get_kernel (LwRecordedRows *self, const LwGpuFunction *function)
{
  Kernel *kernel = g_hash_table_lookup (self->kernels, function);
  g_autofree char *signature = NULL;
  g_autofree char *name = NULL;

  if (kernel != NULL)
    return kernel;
  signature = lw_symbol_demangle (function != NULL ? function->symbol : "???");
  name = lw_signature_dup_name (signature);
  kernel = g_new (Kernel, 1);
  *kernel = (Kernel){ lw_text_for_display (name), lw_signature_list_parameters (signature) };
  g_hash_table_insert (self->kernels, (gpointer) function, kernel);
  return kernel;
}

static const GPtrArray *
get_list (LwRecordedRows *self, LwRecordedList list)
{
  return lw_recording_get_list (self->recording, list);
}

static LwRecordedRow *
add_row (LwRecordedRows *self, LwRecordedList list, gconstpointer thing, guint64 number)
{
  LwRecordedRow row = { list, thing, number,
                        .second_stack = ((const LwLifetime *) thing)->end_stack };

  g_array_append_val (self->rows, row);
  return &g_array_index (self->rows, LwRecordedRow, self->rows->len - 1);
}

static void
add_allocations (LwRecordedRows *self)
{
  const GPtrArray *blocks = get_list (self, LW_RECORDED_ALLOCATIONS);
  guint n_freed = 0;

  for (guint i = 0; i < blocks->len; i++)
    n_freed += ((const LwLifetime *) blocks->pdata[i])->end_time != 0;
  self->is_cut = n_freed > MAX_PAST_ROWS;
  for (guint i = 0; i < blocks->len; i++)
    {
      const LwMemoryBlock *block = blocks->pdata[i];

      if (block->life.end_time == 0 || n_freed-- <= MAX_PAST_ROWS)
        add_row (self, LW_RECORDED_ALLOCATIONS, block, block->number);
    }
}

static void
add_kernel (LwRecordedRows *self,
            const LwKernelLaunch *launch,
            guint64 number,
            const LwInvocation *invocation,
            LwHostStack *capture)
{
  LwRecordedRow *row = add_row (self, LW_RECORDED_LAUNCHES, launch, number);
  const Kernel *kernel = get_kernel (self, invocation->function);

  row->invocation = invocation;
  row->second_stack = capture;
  row->name = kernel->name;
  row->types = (const char *const *) kernel->types;
}

/* A graph's launch has a row for each of its kernels. */
static void
add_launches (LwRecordedRows *self)
{
  const GPtrArray *launches = get_list (self, LW_RECORDED_LAUNCHES);
  guint first = launches->len;

  for (guint64 n_rows = 0; first > 0 && n_rows < MAX_PAST_ROWS;)
    {
      const LwKernelLaunch *launch = launches->pdata[--first];

      n_rows += launch->graph != NULL ? MAX (launch->graph->nodes->len, 1) : 1;
    }
  self->is_cut = first > 0;
  for (guint i = first; i < launches->len; i++)
    {
      const LwKernelLaunch *launch = launches->pdata[i];
      g_autoptr (GPtrArray) nodes = lw_kernel_launch_list_nodes (launch);

      if (launch->graph == NULL)
        add_kernel (self, launch, launch->number, &launch->invocation, NULL);
      for (guint j = 0; j < nodes->len; j++)
        {
          const LwGraphNode *node = nodes->pdata[j];

          add_kernel (self, launch, launch->number + j, &node->invocation, node->life.stack);
        }
    }
}

static void
add_to_count (GHashTable *counts, gconstpointer key, guint64 amount)
{
  g_hash_table_insert (
      counts, (gpointer) key,
      GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, key)) + (guint) amount));
}

static guint
get_count (GHashTable *counts, gconstpointer key)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (counts, key));
}

/* The kernels that have been launched on each stream, and how often each graph and each function
 * has been. A node that was replaced counts as what it is now. */
static GHashTable *
count_launches (LwRecordedRows *self)
{
  const GPtrArray *launches = get_list (self, LW_RECORDED_LAUNCHES);
  const GPtrArray *graphs = get_list (self, LW_RECORDED_GRAPHS);
  GHashTable *counts = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < launches->len; i++)
    {
      const LwKernelLaunch *launch = launches->pdata[i];

      add_to_count (counts, launch->stream, launch->n_kernels);
      add_to_count (counts, launch->graph, 1);
      add_to_count (counts, launch->invocation.function, 1);
    }
  for (guint i = 0; i < graphs->len; i++)
    {
      const LwGraph *graph = graphs->pdata[i];

      for (guint j = 0; j < graph->nodes->len; j++)
        {
          const LwGraphNode *node = graph->nodes->pdata[j];

          if (node->life.end_time == 0)
            add_to_count (counts, node->invocation.function, get_count (counts, graph));
        }
    }
  return counts;
}

static void
add_streams (LwRecordedRows *self)
{
  const GPtrArray *streams = get_list (self, LW_RECORDED_STREAMS);
  g_autoptr (GHashTable) counts = count_launches (self);

  for (guint i = 0; i < streams->len; i++)
    add_row (self, LW_RECORDED_STREAMS, streams->pdata[i], i)->n_launches =
        get_count (counts, streams->pdata[i]);
}

/* One that has been updated is listed as it is now. */
static void
add_graphs (LwRecordedRows *self)
{
  const GPtrArray *graphs = get_list (self, LW_RECORDED_GRAPHS);
  g_autoptr (GHashTable) counts = count_launches (self);
  g_autoptr (GHashTable) positions = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (guint i = 0; i < graphs->len; i++)
    {
      LwGraph *graph = graphs->pdata[i];
      LwRecordedRow *row;

      if (!g_hash_table_contains (positions, &graph->number))
        {
          add_to_count (positions, &graph->number, self->rows->len);
          add_row (self, LW_RECORDED_GRAPHS, graph, graph->number);
        }
      row = &g_array_index (self->rows, LwRecordedRow, get_count (positions, &graph->number));
      row->thing = graph;
      row->second_stack = graph->life.end_stack;
      row->n_launches += get_count (counts, graph);
    }
}

static void
add_modules (LwRecordedRows *self)
{
  const GPtrArray *modules = get_list (self, LW_RECORDED_MODULES);
  const GPtrArray *functions = get_list (self, LW_RECORDED_FUNCTIONS);
  g_autoptr (GHashTable) counts = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < functions->len; i++)
    add_to_count (counts, ((const LwGpuFunction *) functions->pdata[i])->module, 1);
  for (guint i = 0; i < modules->len; i++)
    {
      const LwModule *module = modules->pdata[i];
      LwRecordedRow *row = add_row (self, LW_RECORDED_MODULES, module, module->number);

      row->name = *module->source != '\0' ? g_filename_display_basename (module->source)
                                          : g_strdup (_ ("(from memory)"));
      g_ptr_array_add (self->texts, (gpointer) row->name);
      row->n_functions = get_count (counts, module);
    }
}

static void
add_functions (LwRecordedRows *self)
{
  const GPtrArray *functions = get_list (self, LW_RECORDED_FUNCTIONS);
  g_autoptr (GHashTable) counts = count_launches (self);

  for (guint i = 0; i < functions->len; i++)
    {
      const LwGpuFunction *function = functions->pdata[i];
      LwRecordedRow *row = add_row (self, LW_RECORDED_FUNCTIONS, function, i);

      row->name = get_kernel (self, function)->name;
      row->n_launches = get_count (counts, function);
    }
}

static LwSourceLine
find_source (const GPtrArray *frames, LwSourceMap *source_map)
{
  const LwFrame *frame = (const LwFrame *) lw_host_frames_find_own (frames, source_map);
  g_autofree char *label = NULL;

  if (frame == NULL)
    return (LwSourceLine){ 0 };
  label = frame->file == NULL && frame->function != NULL ? lw_frame_dup_name (frame)
                                                         : lw_frame_dup_origin (frame);
  return (LwSourceLine){ g_intern_string (frame->file), frame->line, g_intern_string (label) };
}

static char *
join_lines (const GPtrArray *frames)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < frames->len; i++)
    {
      const LwFrame *frame = frames->pdata[i];
      g_autofree char *location = lw_text_location (frame->file, frame->line);

      if (frame->file != NULL)
        g_string_append_printf (text, "%s%s", text->len > 0 ? " ← " : "", location);
    }
  return g_string_free (text, FALSE);
}

static void
find_sources (LwRecordedRows *self, LwSourceMap *source_map)
{
  g_autoptr (GPtrArray) stacks = g_ptr_array_new ();

  for (guint i = 0; i < self->rows->len; i++)
    {
      const LwRecordedRow *row = &g_array_index (self->rows, LwRecordedRow, i);

      g_ptr_array_add (stacks, ((const LwLifetime *) row->thing)->stack);
      g_ptr_array_add (stacks, row->second_stack);
    }
  lw_recording_resolve (self->recording, stacks);

  for (guint i = 0; i < stacks->len; i++)
    if (!g_hash_table_contains (self->origins, stacks->pdata[i]))
      {
        const GPtrArray *frames = lw_recording_get_frames (self->recording, stacks->pdata[i]);
        Origin origin = { find_source (frames, source_map), join_lines (frames) };

        g_ptr_array_add (self->texts, (gpointer) origin.lines);
        g_hash_table_insert (self->origins, stacks->pdata[i], g_memdup2 (&origin, sizeof origin));
      }
}

static char *
explain (LwRecordedRows *self, LwInfoPage page)
{
  static const char *const nothing[LW_N_PAGES] = {
    [LW_PAGE_ALLOCATIONS] = N_ ("The program has allocated nothing."),
    [LW_PAGE_STREAMS] = N_ ("The program has used no stream."),
    [LW_PAGE_LAUNCHES] = N_ ("The program has launched no kernel."),
    [LW_PAGE_GRAPHS] = N_ ("The program has instantiated no graph."),
    [LW_PAGE_MODULES] = N_ ("The program has loaded no module."),
    [LW_PAGE_FUNCTIONS] = N_ ("The program has used no kernel."),
  };
  char *caveat = lw_recording_dup_caveat (self->recording);

  if (caveat != NULL)
    return caveat;
  if (self->is_cut || lw_recording_has_dropped (self->recording))
    return g_strdup (
        _ ("Early launches, and what ended long ago, are no longer listed or counted."));
  return self->rows->len == 0 ? g_strdup (_ (nothing[page])) : NULL;
}

static void
clear_row (gpointer data)
{
  g_free (((LwRecordedRow *) data)->arguments);
}

LwRecordedRows *
lw_recorded_rows_read (LwInferior *inferior, LwInfoPage page)
{
  static void (*const adders[LW_N_PAGES]) (LwRecordedRows *) = {
    [LW_PAGE_ALLOCATIONS] = add_allocations, [LW_PAGE_STREAMS] = add_streams,
    [LW_PAGE_LAUNCHES] = add_launches,       [LW_PAGE_GRAPHS] = add_graphs,
    [LW_PAGE_MODULES] = add_modules,         [LW_PAGE_FUNCTIONS] = add_functions,
  };
  g_autoptr (LwInferior) kept = g_object_ref (inferior);
  LwRecordedRows *self = g_new0 (LwRecordedRows, 1);
  g_autoptr (GError) error = NULL;

  self->rows = g_array_new (FALSE, FALSE, sizeof (LwRecordedRow));
  g_array_set_clear_func (self->rows, clear_row);
  self->kernels = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) kernel_free);
  self->origins = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->texts = g_ptr_array_new_with_free_func (g_free);
  self->recording = lw_inferior_read_recording (kept, &error);
  if (self->recording == NULL)
    {
      self->notice = g_strdup (error->message);
      return self;
    }
  adders[page](self);
  self->notice = explain (self, page);
  find_sources (self, lw_inferior_get_source_map (kept));
  return self;
}

void
lw_recorded_rows_free (LwRecordedRows *self)
{
  g_array_unref (self->rows);
  g_hash_table_unref (self->kernels);
  g_hash_table_unref (self->origins);
  g_ptr_array_unref (self->texts);
  g_clear_pointer (&self->recording, lw_recording_unref);
  g_free (self->notice);
  g_free (self);
}

void
lw_recorded_rows_list (LwRecordedRows *self, GArray *rows)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      LwRecordedRow *recorded = &g_array_index (self->rows, LwRecordedRow, i);
      const LwLifetime *life = recorded->thing;
      const Origin *origin = g_hash_table_lookup (self->origins, life->stack);
      const Origin *second = g_hash_table_lookup (self->origins, recorded->second_stack);
      LwInfoRow row = {
        .key = { .context = life->time, .flat_block = recorded->number },
        .source = origin->source,
        .status = life->end_time != 0 ? LW_STATUS_EXITED : LW_STATUS_STOPPED,
        .recorded = recorded,
      };

      recorded->stack = origin->lines;
      recorded->second_source = second->source;
      g_array_append_val (rows, row);
    }
}

const char *
lw_recorded_rows_get_notice (LwRecordedRows *self)
{
  return self->notice;
}

gboolean
lw_recorded_rows_have_graphs (LwRecordedRows *self)
{
  return self->recording != NULL && get_list (self, LW_RECORDED_GRAPHS)->len > 0;
}

char *
lw_recorded_rows_build_link (const LwInfoRow *row)
{
  const LwRecordedRow *recorded = row->recorded;
  const LwStream *stream = recorded->thing;
  LwCellBuffer buffer;
  LwCellValue name;

  if (recorded->list == LW_RECORDED_FUNCTIONS)
    return g_strconcat ("Handle == ", lw_info_row_format (row, LW_FIELD_HANDLE, &buffer), NULL);
  if (recorded->list != LW_RECORDED_STREAMS)
    return g_strdup_printf ("%s == %" G_GUINT64_FORMAT,
                            recorded->list == LW_RECORDED_GRAPHS ? "Graph" : "Module",
                            recorded->number);
  if (stream->handle == LW_STREAM_PER_THREAD)
    return g_strdup_printf ("Stream == \"Per-Thread\" && HostThread == %u", stream->thread);
  if (stream->handle == LW_STREAM_LEGACY && stream->device >= 0)
    return g_strdup_printf ("Stream == \"Default\" && Device == %d", stream->device);
  name = lw_info_row_get (row, LW_FIELD_STREAM, &buffer);
  return g_strdup_printf ("Stream == \"%s\"", lw_cell_value_format_english (&name, &buffer));
}

/* The name of the numbers that a parameter points to in @block, or NULL. */
static char *
find_element_type (LwRecordedRows *self, const LwInvocation *invocation, const LwMemoryBlock *block)
{
  const LwGpuFunction *function = invocation->function;
  GStrv types = get_kernel (self, function)->types;

  if (types == NULL || g_strv_length (types) != function->n_parameters)
    return NULL;
  for (guint i = 0; i < function->n_parameters; i++)
    {
      const char *type = types[i] + (g_str_has_prefix (types[i], "const ") ? strlen ("const ") : 0);
      g_autofree char *element = NULL;
      guint64 address;

      if (!g_str_has_suffix (type, " *") ||
          function->parameters[i].offset + sizeof address > invocation->n_argument_bytes)
        continue;
      memcpy (&address, invocation->arguments + function->parameters[i].offset, sizeof address);
      if (address - block->address >= block->size)
        continue;
      element = g_strndup (type, strlen (type) - strlen (" *"));
      if (lw_number_type_from_reserved_name (element) != LW_NUMBER_NONE)
        return g_steal_pointer (&element);
    }
  return NULL;
}

char *
lw_recorded_rows_dup_expression (LwRecordedRows *self, const LwInfoRow *row)
{
  const LwMemoryBlock *block = row->recorded->thing;
  const GPtrArray *launches = get_list (self, LW_RECORDED_LAUNCHES);
  g_autoptr (GHashTable) graphs = g_hash_table_new (NULL, NULL);
  g_autofree char *type = NULL;
  guint size;

  if (row->recorded->list != LW_RECORDED_ALLOCATIONS || block->life.end_time != 0)
    return NULL;
  for (guint i = launches->len; i-- > 0 && type == NULL;)
    {
      const LwKernelLaunch *launch = launches->pdata[i];
      g_autoptr (GPtrArray) nodes = NULL;

      if (launch->life.time < block->life.time)
        break;
      type = find_element_type (self, &launch->invocation, block);
      if (!g_hash_table_add (graphs, (gpointer) launch->graph))
        continue;
      nodes = lw_kernel_launch_list_nodes (launch);
      for (guint j = nodes->len; j-- > 0 && type == NULL;)
        type = find_element_type (self, &((LwGraphNode *) nodes->pdata[j])->invocation, block);
    }
  size = type != NULL ? lw_number_type_get_size (lw_number_type_from_reserved_name (type)) : 1;
  return g_strdup_printf ("(%s *) 0x%" G_GINT64_MODIFIER "x,%" G_GUINT64_FORMAT,
                          type != NULL ? type : "unsigned char", block->address,
                          MAX (block->size / size, 1));
}
