#pragma once

#include "core/info/lw-cell-value.h"
#include "core/info/lw-resident-warps.h"
#include "core/warp/lw-lane-look.h"

/* A warp or a block is in one of the first five; later ones outrank earlier ones. */
typedef enum
{
  LW_STATUS_STOPPED,
  LW_STATUS_AT_OR_PAST_BARRIER,
  LW_STATUS_AT_BARRIER,
  LW_STATUS_AT_MBARRIER,
  LW_STATUS_BREAKPOINT,
  LW_STATUS_EXCEPTION,
  LW_STATUS_ACTIVE,
  LW_STATUS_DIVERGED,
  LW_STATUS_RECONVERGING,
  LW_STATUS_EXITED,
  LW_STATUS_NOT_LAUNCHED,
  LW_STATUS_NOT_IN_DUMP,
} LwInfoStatus;

/* What a row is about, the same from stop to stop. Parts below its page's level are 0. */
typedef struct
{
  int device;
  int kernel;
  guint64 context;
  guint64 flat_block;
  guint warp;
  guint lane;
} LwInfoKey;

typedef struct _LwRecordedRow LwRecordedRow;

/* A device, a context, a grid, a block, a warp or a lane, which borrows from a view and its
 * resident warps. Or something that was recorded, which has only a key, a source and a status. */
typedef struct
{
  LwInfoKey key;
  const LwDevice *device;
  const LwKernel *kernel; /* for a device or a context, its first, if any */
  const char *state;      /* of a context */
  LwWarpSlot slot;        /* for a block, its first warp */
  LwDim3 thread;
  guint64 pc; /* 0 if it has none */
  LwSourceLine source;
  const char *exception;
  LwInfoStatus status;
  guint32 faulting_lanes;
  guint32 focus_mask;
  guint32 reconverging_lanes; /* as far as they are known */
  int n_children;             /* the rows that it has on the next page; -1 if that is not known */
  int n_warps;
  int n_threads;
  guint has_focus : 1;
  guint in_focus_block : 1;
  guint is_frozen : 1;
  LwRecordedRow *recorded;
} LwInfoRow;

typedef enum
{
  LW_FIELD_FOCUS,
  LW_FIELD_DEVICE,
  LW_FIELD_DEVICE_NAME,
  LW_FIELD_ARCHITECTURE,
  LW_FIELD_CHIP,
  LW_FIELD_SMS,
  LW_FIELD_ACTIVE_SMS,
  LW_FIELD_WARPS_PER_SM,
  LW_FIELD_REGISTERS,
  LW_FIELD_PCI_BUS,
  LW_FIELD_CONTEXTS,
  LW_FIELD_CONTEXT,
  LW_FIELD_STATE,
  LW_FIELD_GRIDS,
  LW_FIELD_KERNEL,
  LW_FIELD_KERNEL_NAME,
  LW_FIELD_GRID,
  LW_FIELD_GRID_STATUS,
  LW_FIELD_GRID_DIM,
  LW_FIELD_BLOCK_DIM,
  LW_FIELD_GRID_SMS,
  LW_FIELD_BLOCKS,
  LW_FIELD_TOTAL_BLOCKS,
  LW_FIELD_WARPS,
  LW_FIELD_THREADS,
  LW_FIELD_BLOCK,
  LW_FIELD_FLAT_BLOCK,
  LW_FIELD_FOCUS_BLOCK,
  LW_FIELD_WARP,
  LW_FIELD_SM,
  LW_FIELD_SLOT,
  LW_FIELD_FROZEN,
  LW_FIELD_LANES,
  LW_FIELD_ACTIVE_MASK,
  LW_FIELD_DIVERGENT_MASK,

  LW_FIELD_ALLOCATION,
  LW_FIELD_ADDRESS,
  LW_FIELD_SIZE,
  LW_FIELD_KIND,
  LW_FIELD_STREAM,
  LW_FIELD_HANDLE,
  LW_FIELD_PRIORITY,
  LW_FIELD_NON_BLOCKING,
  LW_FIELD_HOST_THREAD,
  LW_FIELD_LAUNCH,
  LW_FIELD_LAUNCHES,
  LW_FIELD_SHARED_BYTES,
  LW_FIELD_ARGUMENTS,
  LW_FIELD_GRAPH,
  LW_FIELD_NODES,
  LW_FIELD_KERNELS,
  LW_FIELD_MODULE,
  LW_FIELD_FUNCTIONS,
  LW_FIELD_PARAMETERS,
  LW_FIELD_STACK,
  LW_FIELD_FREED_AT,
  LW_FIELD_DESTROYED_AT,
  LW_FIELD_CAPTURED_AT,

  /* These differ between the lanes of a warp, as does the focus. */
  LW_FIELD_LANE,
  LW_FIELD_THREAD,
  LW_FIELD_STATUS,
  LW_FIELD_PC,
  LW_FIELD_SOURCE,
  LW_FIELD_LINE,
  LW_FIELD_EXCEPTION,
  LW_N_FIELDS,
} LwInfoField;

/* In English. */
const char *lw_info_field_get_title (LwInfoField field);
LwCellValueType lw_info_field_get_type (LwInfoField field);
/* Whether it is a location other than Source. */
gboolean lw_info_field_is_second_source (LwInfoField field);
int lw_info_key_compare (const LwInfoKey *a, const LwInfoKey *b);
/* The value's text may lie in @buffer. */
LwCellValue lw_info_row_get (const LwInfoRow *self, LwInfoField field, LwCellBuffer *buffer);
/* What the cell links to, if it is a location with a file; else NULL. */
const LwSourceLine *lw_info_row_get_link (const LwInfoRow *self, LwInfoField field);
/* Of a warp's row. */
LwLaneLook lw_info_row_get_look (const LwInfoRow *self, guint lane);
const char *lw_info_row_format (const LwInfoRow *self, LwInfoField field, LwCellBuffer *buffer);
