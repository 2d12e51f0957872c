#include "core/info/lw-info-row.h"

#include <glib/gi18n.h>

#include "core/info/lw-recorded-row.h"

static const struct
{
  const char *title;
  LwCellValueType type;
} fields[LW_N_FIELDS] = {
  [LW_FIELD_FOCUS] = { N_ ("Focus"), LW_CELL_VALUE_FLAG },
  [LW_FIELD_DEVICE] = { N_ ("Device"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_DEVICE_NAME] = { N_ ("Name"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_ARCHITECTURE] = { N_ ("Architecture"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_CHIP] = { N_ ("Chip"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_SMS] = { N_ ("SMs"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_ACTIVE_SMS] = { N_ ("Active SMs"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_WARPS_PER_SM] = { N_ ("Warps per SM"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_REGISTERS] = { N_ ("Registers per Lane"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_PCI_BUS] = { N_ ("PCI Bus"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_CONTEXTS] = { N_ ("Contexts"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_CONTEXT] = { N_ ("Context"), LW_CELL_VALUE_ADDRESS },
  [LW_FIELD_STATE] = { N_ ("State"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_GRIDS] = { N_ ("Grids"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_KERNEL] = { N_ ("Kernel"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_KERNEL_NAME] = { N_ ("Name"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_GRID] = { N_ ("Grid"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_GRID_STATUS] = { N_ ("Status"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_GRID_DIM] = { "gridDim", LW_CELL_VALUE_INDEX },
  [LW_FIELD_BLOCK_DIM] = { "blockDim", LW_CELL_VALUE_INDEX },
  [LW_FIELD_GRID_SMS] = { N_ ("SMs"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_BLOCKS] = { N_ ("Blocks"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_TOTAL_BLOCKS] = { N_ ("Total Blocks"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_WARPS] = { N_ ("Warps"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_THREADS] = { N_ ("Threads"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_BLOCK] = { N_ ("Block"), LW_CELL_VALUE_INDEX },
  [LW_FIELD_FLAT_BLOCK] = { "FlatBlockIdx", LW_CELL_VALUE_NUMBER },
  [LW_FIELD_FOCUS_BLOCK] = { N_ ("Focus Block"), LW_CELL_VALUE_FLAG },
  [LW_FIELD_WARP] = { N_ ("Warp"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_SM] = { N_ ("SM"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_SLOT] = { N_ ("Hardware Warp"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_FROZEN] = { N_ ("Frozen"), LW_CELL_VALUE_FLAG },
  [LW_FIELD_LANES] = { N_ ("Lanes"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_ACTIVE_MASK] = { N_ ("Active Mask"), LW_CELL_VALUE_MASK },
  [LW_FIELD_DIVERGENT_MASK] = { N_ ("Divergent Mask"), LW_CELL_VALUE_MASK },
  [LW_FIELD_ALLOCATION] = { N_ ("Allocation"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_ADDRESS] = { N_ ("Address"), LW_CELL_VALUE_ADDRESS },
  [LW_FIELD_SIZE] = { N_ ("Size"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_KIND] = { N_ ("Kind"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_STREAM] = { N_ ("Stream"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_HANDLE] = { N_ ("Handle"), LW_CELL_VALUE_ADDRESS },
  [LW_FIELD_PRIORITY] = { N_ ("Priority"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_NON_BLOCKING] = { N_ ("Non-Blocking"), LW_CELL_VALUE_FLAG },
  [LW_FIELD_HOST_THREAD] = { N_ ("Host Thread"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_LAUNCH] = { N_ ("Launch"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_LAUNCHES] = { N_ ("Launches"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_SHARED_BYTES] = { N_ ("Dynamic Shared"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_ARGUMENTS] = { N_ ("Arguments"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_GRAPH] = { N_ ("Graph"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_NODES] = { N_ ("Nodes"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_KERNELS] = { N_ ("Kernels"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_MODULE] = { N_ ("Module"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_FUNCTIONS] = { N_ ("Functions"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_PARAMETERS] = { N_ ("Parameters"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_STACK] = { N_ ("Stack"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_FREED_AT] = { N_ ("Freed At"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_DESTROYED_AT] = { N_ ("Destroyed At"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_CAPTURED_AT] = { N_ ("Captured At"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_LANE] = { N_ ("Lane"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_THREAD] = { "threadIdx", LW_CELL_VALUE_INDEX },
  [LW_FIELD_STATUS] = { N_ ("Status"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_PC] = { N_ ("PC"), LW_CELL_VALUE_ADDRESS },
  [LW_FIELD_SOURCE] = { N_ ("Source"), LW_CELL_VALUE_TEXT },
  [LW_FIELD_LINE] = { N_ ("Line"), LW_CELL_VALUE_NUMBER },
  [LW_FIELD_EXCEPTION] = { N_ ("Exception"), LW_CELL_VALUE_TEXT },
};

const char *
lw_info_field_get_title (LwInfoField field)
{
  return fields[field].title;
}

LwCellValueType
lw_info_field_get_type (LwInfoField field)
{
  return fields[field].type;
}

gboolean
lw_info_field_is_second_source (LwInfoField field)
{
  return field >= LW_FIELD_FREED_AT && field <= LW_FIELD_CAPTURED_AT;
}

int
lw_info_key_compare (const LwInfoKey *a, const LwInfoKey *b)
{
  if (a->device != b->device)
    return a->device - b->device;
  if (a->context != b->context)
    return a->context < b->context ? -1 : 1;
  if (a->kernel != b->kernel)
    return a->kernel - b->kernel;
  if (a->flat_block != b->flat_block)
    return a->flat_block < b->flat_block ? -1 : 1;
  return a->warp != b->warp ? (int) a->warp - (int) b->warp : (int) a->lane - (int) b->lane;
}

/* Negative if it is not known. */
static LwCellValue
count (gint64 number)
{
  return (LwCellValue){ .is_missing = number < 0, .number = number };
}

static LwCellValue
text (const char *string)
{
  return (LwCellValue){ .text = string };
}

static LwCellValue
describe_status (LwInfoStatus status)
{
  static const char *const names[] = {
    [LW_STATUS_STOPPED] = N_ ("Stopped"),
    [LW_STATUS_BREAKPOINT] = N_ ("Breakpoint"),
    [LW_STATUS_EXCEPTION] = N_ ("Exception"),
    [LW_STATUS_ACTIVE] = N_ ("Active"),
    [LW_STATUS_DIVERGED] = N_ ("Diverged"),
    [LW_STATUS_EXITED] = N_ ("Exited"),
    [LW_STATUS_NOT_LAUNCHED] = N_ ("Not Launched"),
    [LW_STATUS_NOT_IN_DUMP] = N_ ("Not in Dump"),
    [LW_STATUS_AT_BARRIER] = N_ ("At Barrier"),
    [LW_STATUS_AT_MBARRIER] = N_ ("mbarrier"),
    [LW_STATUS_AT_OR_PAST_BARRIER] = N_ ("Barrier?"),
    [LW_STATUS_RECONVERGING] = N_ ("Reconverging"),
  };

  return (LwCellValue){ .text = _ (names[status]), .english = names[status] };
}

LwLaneLook
lw_info_row_get_look (const LwInfoRow *self, guint lane)
{
  guint32 bit = 1U << lane;

  if (self->faulting_lanes & bit)
    return LW_LANE_LOOK_FAULT;
  if (self->focus_mask & bit)
    return LW_LANE_LOOK_FOCUS;
  if (self->reconverging_lanes & bit)
    return LW_LANE_LOOK_RECONVERGING;
  if (self->slot.active_mask & bit)
    return self->status == LW_STATUS_AT_BARRIER || self->status == LW_STATUS_AT_MBARRIER
               ? LW_LANE_LOOK_BARRIER
               : LW_LANE_LOOK_ACTIVE;
  return self->slot.divergent_mask & bit ? LW_LANE_LOOK_DIVERGED : LW_LANE_LOOK_ABSENT;
}

static const char *
describe_lanes (const LwInfoRow *self, LwCellBuffer *buffer)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      guint32 bit = 1U << lane;

      buffer->bytes[lane] = self->faulting_lanes & bit        ? 'X'
                            : self->focus_mask & bit          ? 'F'
                            : self->slot.active_mask & bit    ? 'A'
                            : self->slot.divergent_mask & bit ? 'd'
                                                              : '.';
    }
  buffer->bytes[LW_WARP_SIZE] = '\0';
  return buffer->bytes;
}

static LwCellValue
get_of_device (const LwDevice *device, LwInfoField field)
{
  switch (field)
    {
    case LW_FIELD_DEVICE_NAME:
      return text (device->name);
    case LW_FIELD_ARCHITECTURE:
      return text (device->architecture);
    case LW_FIELD_CHIP:
      return text (device->chip);
    case LW_FIELD_SMS:
      return count (device->n_sms);
    case LW_FIELD_ACTIVE_SMS:
      return count (device->active_sms->len);
    case LW_FIELD_WARPS_PER_SM:
      return count (device->warps_per_sm);
    case LW_FIELD_REGISTERS:
      return count (device->registers_per_lane);
    default:
      return text (device->pci_bus);
    }
}

static LwCellValue
get_of_kernel (const LwKernel *kernel, LwInfoField field)
{
  switch (field)
    {
    case LW_FIELD_KERNEL:
      return count (kernel->id);
    case LW_FIELD_KERNEL_NAME:
      return text (kernel->name);
    case LW_FIELD_GRID:
      return (LwCellValue){ .number = kernel->grid }; /* negative if the GPU launched it */
    case LW_FIELD_GRID_STATUS:
      return text (kernel->status);
    case LW_FIELD_GRID_DIM:
      return (LwCellValue){ .index = kernel->grid_dim,
                            .is_missing = kernel->grid_origin == LW_GRID_AT_LEAST };
    case LW_FIELD_BLOCK_DIM:
      return (LwCellValue){ .index = kernel->block_dim };
    case LW_FIELD_GRID_SMS:
      return count (kernel->sms->len);
    default:
      return count (kernel->grid_origin == LW_GRID_AT_LEAST
                        ? -1
                        : (gint64) lw_dim3_volume (kernel->grid_dim));
    }
}

static LwCellValue
get (const LwInfoRow *self, LwInfoField field, LwCellBuffer *buffer)
{
  switch (field)
    {
    case LW_FIELD_FOCUS:
      return count (self->has_focus);
    case LW_FIELD_DEVICE:
      return count (self->key.device);
    case LW_FIELD_CONTEXT:
      return (LwCellValue){ .number = self->key.context };
    case LW_FIELD_STATE:
      return text (self->state);
    case LW_FIELD_CONTEXTS:
    case LW_FIELD_GRIDS:
    case LW_FIELD_BLOCKS:
      return count (self->n_children);
    case LW_FIELD_WARPS:
      return count (self->n_warps);
    case LW_FIELD_THREADS:
      return count (self->n_threads);
    case LW_FIELD_BLOCK:
      return (LwCellValue){ .index = self->slot.block };
    case LW_FIELD_FLAT_BLOCK:
      return count ((gint64) self->key.flat_block);
    case LW_FIELD_FOCUS_BLOCK:
      return count (self->in_focus_block);
    case LW_FIELD_WARP:
      return count (self->key.warp);
    case LW_FIELD_SM:
      return count (self->slot.sm);
    case LW_FIELD_SLOT:
      return count (self->slot.slot);
    case LW_FIELD_FROZEN:
      return count (self->is_frozen);
    case LW_FIELD_LANES:
      return text (describe_lanes (self, buffer));
    case LW_FIELD_ACTIVE_MASK:
      return count (self->slot.active_mask);
    case LW_FIELD_DIVERGENT_MASK:
      return count (self->slot.divergent_mask);
    case LW_FIELD_LANE:
      return count (self->key.lane);
    case LW_FIELD_THREAD:
      return (LwCellValue){ .is_missing = self->status == LW_STATUS_NOT_LAUNCHED,
                            .index = self->thread };
    case LW_FIELD_STATUS:
      return describe_status (self->status);
    case LW_FIELD_PC:
      return (LwCellValue){ .is_missing = self->pc == 0, .number = self->pc };
    case LW_FIELD_SOURCE:
      return text (self->source.label);
    case LW_FIELD_LINE:
      return count (self->source.file != NULL ? self->source.line : -1);
    case LW_FIELD_EXCEPTION:
      return text (self->exception);
    default:
      return field <= LW_FIELD_PCI_BUS ? get_of_device (self->device, field)
                                       : get_of_kernel (self->kernel, field);
    }
}

LwCellValue
lw_info_row_get (const LwInfoRow *self, LwInfoField field, LwCellBuffer *buffer)
{
  LwCellValue cell_value =
      self->recorded != NULL && field != LW_FIELD_SOURCE && field != LW_FIELD_LINE
          ? lw_recorded_row_get (self->recorded, field, buffer)
          : get (self, field, buffer);

  cell_value.type = fields[field].type;
  return cell_value;
}

const char *
lw_info_row_format (const LwInfoRow *self, LwInfoField field, LwCellBuffer *buffer)
{
  LwCellValue cell_value = lw_info_row_get (self, field, buffer);

  return lw_cell_value_format (&cell_value, buffer);
}

const LwSourceLine *
lw_info_row_get_link (const LwInfoRow *self, LwInfoField field)
{
  const LwSourceLine *source = field == LW_FIELD_SOURCE ? &self->source
                               : lw_info_field_is_second_source (field)
                                   ? &self->recorded->second_source
                                   : NULL;

  return source != NULL && source->file != NULL ? source : NULL;
}
