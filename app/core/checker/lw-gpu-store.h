#pragma once

#include "core/base/lw-focus.h"
#include "core/base/lw-number.h"
#include "core/base/lw-row.h"
#include "patch/lw-patch.h"

/* One launch of a kernel. */
typedef struct
{
  guint number;       /* from 1 */
  GRefString *kernel; /* as the linker has it; NULL if it is not known */
  LwDim3 grid;
  LwDim3 block;
  guint node; /* from 1, among those of its graph that have this kernel; else 0 */
} LwStoreLaunch;

/* A store by one thread. */
#define LW_TYPE_GPU_STORE (lw_gpu_store_get_type ())
G_DECLARE_FINAL_TYPE (LwGpuStore, lw_gpu_store, LW, GPU_STORE, LwRow)

struct _LwGpuStore
{
  LwRow parent_instance;

  LwStoreLaunch launch;
  LwDim3 block;
  LwDim3 thread;
  guint module;
  GRefString *function; /* that holds the instruction; NULL if it is not known */
  guint64 offset;       /* of the instruction in that */

  gboolean is_staged; /* it is to shared memory, in a kernel that stores from there in bulk */
  guint64 address;
  guint size;
  gboolean has_value; /* an atomic has none */
  guint8 bytes[LW_PATCH_MAX_STORE_SIZE];

  /* The part of it that was searched for. */
  guint element_offset;
  LwNumberType element;
  gboolean shows_bits; /* nothing is known of its type */
  gboolean is_guess;
};

LwGpuStore *lw_gpu_store_new (void);
/* By launch, and then in grid order. */
int lw_gpu_store_compare (const LwGpuStore *a, const LwGpuStore *b);
/* Of its element. */
char *lw_gpu_store_dup_address (const LwGpuStore *self);
guint64 lw_gpu_store_get_bits (const LwGpuStore *self);
/* @bytes, or with NULL its own, as its element. */
char *lw_gpu_store_dup_value (const LwGpuStore *self, const guint8 *bytes);
/* Whether the element of @bytes is a NaN, or with @or_infinite an infinity. */
gboolean
lw_gpu_store_is_special (const LwGpuStore *self, const guint8 *bytes, gboolean or_infinite);
/* Such as "bfloat16". NULL unless it is a floating-point type. */
const char *lw_gpu_store_get_type_name (const LwGpuStore *self);
