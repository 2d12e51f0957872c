#pragma once

#include <glib.h>

/* These hold for every known generation. */
#define LW_INSTRUCTION_SIZE 16
/* A generic address into shared or local memory is the base of an aperture plus an offset. In a
 * cluster, the shared aperture has a part of this size for each block, by its rank. */
#define LW_APERTURE_SIZE (G_GUINT64_CONSTANT (1) << 24)
#define LW_MAX_CLUSTER_SIZE 16

#define LW_OFFSET_UNKNOWN G_MAXUINT

/* What NVIDIA does not document about the GPUs of one major compute capability, which all run the
 * same machine code. */
typedef struct
{
  gboolean is_known; /* else nothing may be concluded from its machine code */

  /* Offsets in constant bank 0, or LW_OFFSET_UNKNOWN. */
  guint block_dim;  /* three words */
  guint grid_dim;   /* three words */
  guint apertures;  /* the 64-bit bases of the shared one and of the local one */
  guint stack_base; /* the stack pointer that a kernel starts with */
  guint parameters;
  guint dynamic_shared_size; /* in bytes, as the launch gave it */
  guint grid_workspace;      /* of a cooperative launch: the high word, and then the low one */

  guint reserved_shared_size; /* at the start of each block's shared memory */
} LwGpuGeneration;

/* @number is 90 for sm_90. These return static data, and never NULL. */
const LwGpuGeneration *lw_gpu_generation_find (guint number);
/* @architecture is "sm_90", any other text, or NULL. */
const LwGpuGeneration *lw_gpu_generation_parse (const char *architecture);
