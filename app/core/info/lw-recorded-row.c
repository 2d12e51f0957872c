#include "core/info/lw-recorded-row.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-short-name.h"

#define MAX_TIP_FRAMES 16

static LwCellValue
number (guint64 value)
{
  return (LwCellValue){ .number = value };
}

/* Missing if it is 0. */
static LwCellValue
ordinal (guint64 value)
{
  return (LwCellValue){ .number = value, .is_missing = value == 0 };
}

static LwCellValue
device (int id)
{
  return (LwCellValue){ .number = id, .is_missing = id < 0 };
}

static LwCellValue
word (const char *english)
{
  return (LwCellValue){ .text = _ (english), .english = english };
}

static LwCellValue
status (gconstpointer thing, const char *alive, const char *ended)
{
  return word (((const LwLifetime *) thing)->end_time == 0 ? alive : ended);
}

static LwCellValue
name_stream (const LwStream *stream, LwCellBuffer *buffer)
{
  if (stream->handle == LW_STREAM_LEGACY)
    return word (N_ ("Default"));
  if (stream->handle == LW_STREAM_PER_THREAD)
    return word (N_ ("Per-Thread"));
  g_snprintf (buffer->bytes, sizeof *buffer, stream->number != 0 ? "%lu" : "%#lx",
              (gulong) (stream->number != 0 ? stream->number : stream->handle));
  return (LwCellValue){ .text = buffer->bytes };
}

/* What has no known type is shown as its bits. */
static void
append_argument (GString *text, const guint8 *bytes, guint size, const char *type)
{
  LwNumberType number_type = type != NULL ? lw_number_type_from_c_name (type) : LW_NUMBER_NONE;
  g_autofree char *value = NULL;
  guint64 bits = 0;

  memcpy (&bits, bytes, size);
  if (number_type != LW_NUMBER_NONE && lw_number_type_get_size (number_type) == size)
    value = lw_number_to_string (number_type, bits);
  else
    value = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", bits);
  g_string_append (text, value);
}

static char *
format_arguments (const LwRecordedRow *self)
{
  const LwInvocation *invocation = self->invocation;
  const LwGpuFunction *function = invocation->function;
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_types;

  if (function == NULL || function->parameters == NULL)
    return g_strdup ("???");
  has_types = self->types != NULL && g_strv_length ((GStrv) self->types) == function->n_parameters;
  for (guint i = 0; i < function->n_parameters; i++)
    {
      LwParameterSlot slot = function->parameters[i];

      g_string_append (text, i > 0 ? ", " : "");
      if (slot.size > sizeof (guint64))
        g_string_append (text, "{…}");
      else if ((guint) slot.offset + slot.size > invocation->n_argument_bytes)
        g_string_append (text, "???");
      else
        append_argument (text, invocation->arguments + slot.offset, slot.size,
                         has_types ? self->types[i] : NULL);
    }
  return g_string_free (g_steal_pointer (&text), FALSE);
}

static LwCellValue
get_of_allocation (const LwMemoryBlock *block, LwInfoField field)
{
  switch (field)
    {
    case LW_FIELD_ADDRESS:
      return number (block->address);
    case LW_FIELD_SIZE:
      return number (block->size);
    case LW_FIELD_KIND:
      return word (lw_allocation_kind_get_name (block->kind));
    case LW_FIELD_DEVICE:
      return device (block->device);
    default:
      return status (block, N_ ("Allocated"), N_ ("Freed"));
    }
}

static LwCellValue
get_of_stream (const LwStream *stream, LwInfoField field, LwCellBuffer *buffer)
{
  switch (field)
    {
    case LW_FIELD_STREAM:
      return name_stream (stream, buffer);
    case LW_FIELD_HANDLE:
      return number (stream->handle);
    case LW_FIELD_DEVICE:
      return device (stream->device);
    case LW_FIELD_PRIORITY:
      return (LwCellValue){ .number = stream->priority, .is_missing = stream->number == 0 };
    case LW_FIELD_NON_BLOCKING:
      return (LwCellValue){ .number = stream->is_non_blocking, .is_missing = stream->number == 0 };
    case LW_FIELD_HOST_THREAD:
      return ordinal (stream->thread);
    default:
      return status (stream, N_ ("Active"), N_ ("Destroyed"));
    }
}

static LwCellValue
get_of_launch (LwRecordedRow *self, LwInfoField field, LwCellBuffer *buffer)
{
  const LwKernelLaunch *launch = self->thing;
  const LwInvocation *invocation = self->invocation;

  switch (field)
    {
    case LW_FIELD_GRID_DIM:
      return (LwCellValue){ .index = invocation->grid, .is_missing = invocation->grid.x == 0 };
    case LW_FIELD_BLOCK_DIM:
      return (LwCellValue){ .index = invocation->block, .is_missing = invocation->block.x == 0 };
    case LW_FIELD_SHARED_BYTES:
      return number (invocation->shared_bytes);
    case LW_FIELD_STREAM:
      return name_stream (launch->stream, buffer);
    case LW_FIELD_GRAPH:
      return ordinal (launch->graph != NULL ? launch->graph->number : 0);
    case LW_FIELD_DEVICE:
      return device (launch->stream->device);
    case LW_FIELD_HOST_THREAD:
      return number (launch->thread);
    case LW_FIELD_HANDLE:
      return ordinal (invocation->function != NULL ? invocation->function->handle : 0);
    default:
      if (self->arguments == NULL)
        self->arguments = format_arguments (self);
      return (LwCellValue){ .text = self->arguments };
    }
}

/* Replacing a node does not change their count. */
static guint
count_nodes (const LwGraph *graph, gboolean only_kernels)
{
  guint count = 0;

  for (guint i = 0; i < graph->nodes->len; i++)
    {
      const LwGraphNode *node = graph->nodes->pdata[i];

      count += node->life.end_time == 0 && (!only_kernels || node->type == LW_NODE_KERNEL);
    }
  return count;
}

static LwCellValue
get_of_graph (const LwGraph *graph, LwInfoField field)
{
  if (field == LW_FIELD_NODES || field == LW_FIELD_KERNELS)
    return number (count_nodes (graph, field == LW_FIELD_KERNELS));
  return field == LW_FIELD_HANDLE ? number (graph->handle)
                                  : status (graph, N_ ("Active"), N_ ("Destroyed"));
}

static LwCellValue
get_of_module (const LwRecordedRow *self, LwInfoField field)
{
  const LwModule *module = self->thing;

  if (field == LW_FIELD_FUNCTIONS)
    return number (self->n_functions);
  return field == LW_FIELD_HANDLE ? number (module->handle)
                                  : status (module, N_ ("Loaded"), N_ ("Unloaded"));
}

static LwCellValue
get_of_function (const LwGpuFunction *function, LwInfoField field)
{
  switch (field)
    {
    case LW_FIELD_MODULE:
      return ordinal (function->module != NULL ? function->module->number : 0);
    case LW_FIELD_HANDLE:
      return number (function->handle);
    case LW_FIELD_PARAMETERS:
      return (LwCellValue){ .number = function->n_parameters,
                            .is_missing = function->parameters == NULL };
    default:
      return status (function, N_ ("Loaded"), N_ ("Unloaded"));
    }
}

LwCellValue
lw_recorded_row_get (LwRecordedRow *self, LwInfoField field, LwCellBuffer *buffer)
{
  if (field == LW_FIELD_KERNEL_NAME)
    return (LwCellValue){ .text = self->name };
  if (field == LW_FIELD_STACK)
    return (LwCellValue){ .text = self->stack };
  if (field == LW_FIELD_LAUNCHES)
    return number (self->n_launches);
  if (lw_info_field_is_second_source (field))
    return (LwCellValue){ .text = self->second_source.label };

  switch (self->list)
    {
    case LW_RECORDED_ALLOCATIONS:
      return field == LW_FIELD_ALLOCATION ? number (self->number)
                                          : get_of_allocation (self->thing, field);
    case LW_RECORDED_STREAMS:
      return get_of_stream (self->thing, field, buffer);
    case LW_RECORDED_LAUNCHES:
      return field == LW_FIELD_LAUNCH ? number (self->number) : get_of_launch (self, field, buffer);
    case LW_RECORDED_GRAPHS:
      return field == LW_FIELD_GRAPH ? number (self->number) : get_of_graph (self->thing, field);
    case LW_RECORDED_MODULES:
      return field == LW_FIELD_MODULE ? number (self->number) : get_of_module (self, field);
    default:
      return get_of_function (self->thing, field);
    }
}

char *
lw_recorded_row_dup_stack (const LwRecordedRow *self, LwInfoField field)
{
  const LwHostStack *stack = field == LW_FIELD_SOURCE ? ((const LwLifetime *) self->thing)->stack
                             : lw_info_field_is_second_source (field) ? self->second_stack
                                                                      : NULL;
  GString *text;

  if (stack == NULL || stack->frames->len == 0)
    return NULL;
  text = g_string_new (NULL);
  for (guint i = 0; i < stack->frames->len; i++)
    {
      g_autofree char *name = lw_frame_dup_name (stack->frames->pdata[i]);
      g_autofree char *short_name = lw_name_shorten (name, NULL);
      g_autofree char *origin = lw_frame_dup_origin (stack->frames->pdata[i]);

      /* The user's code is at the outer end. */
      if (stack->frames->len - i < MAX_TIP_FRAMES || i == 0)
        g_string_append_printf (text, "%s%s — %s", i > 0 ? "\n" : "", short_name, origin);
      else if (i == 1)
        g_string_append (text, "\n…");
    }
  return g_string_free (text, FALSE);
}
