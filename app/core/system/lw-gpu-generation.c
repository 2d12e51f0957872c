/* The offsets are those in the code that ptxas 13.0 makes for each generation. */

#include "core/system/lw-gpu-generation.h"

#include <string.h>

#define UNKNOWN LW_OFFSET_UNKNOWN

/* By major compute capability; 0 stands for any other. From 10 on, bank 0 lacks the shared
 * aperture, and has the dynamic size at a place that depends on the cluster. */
/* clang-format off */
static const LwGpuGeneration generations[] = {
  /*       known  block    grid     apertures stack    parameters dynamic  workspace reserved */
  [0]  = { FALSE, UNKNOWN, UNKNOWN, UNKNOWN,  UNKNOWN, UNKNOWN,   UNKNOWN, UNKNOWN,  0 },
  [7]  = { TRUE,  0x0,     0xc,     0x18,     0x28,    0x160,     0x2c,    0x8c,     0 },
  [8]  = { TRUE,  0x0,     0xc,     0x18,     0x28,    0x160,     0x2c,    0x8c,     0 },
  [9]  = { TRUE,  0x0,     0xc,     0x18,     0x28,    0x210,     0x2c,    0x44,     0x400 },
  [10] = { TRUE,  0x360,   0x370,   UNKNOWN,  0x37c,   0x380,     UNKNOWN, 0x254,    0x400 },
  [11] = { TRUE,  0x360,   0x370,   UNKNOWN,  0x37c,   0x380,     UNKNOWN, 0x254,    0x400 },
  [12] = { TRUE,  0x360,   0x370,   UNKNOWN,  0x37c,   0x380,     UNKNOWN, 0x254,    0x400 },
};
/* clang-format on */

const LwGpuGeneration *
lw_gpu_generation_find (guint number)
{
  guint major = number / 10;

  return &generations[major < G_N_ELEMENTS (generations) && generations[major].is_known ? major
                                                                                        : 0];
}

const LwGpuGeneration *
lw_gpu_generation_parse (const char *architecture)
{
  guint64 number = architecture != NULL && g_str_has_prefix (architecture, "sm_")
                       ? g_ascii_strtoull (architecture + strlen ("sm_"), NULL, 10)
                       : 0;

  return lw_gpu_generation_find ((guint) MIN (number, G_MAXUINT));
}
