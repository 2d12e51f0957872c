#include "core/base/lw-space.h"

static const char *const names[] = {
  [LW_SPACE_NONE] = "",
  [LW_SPACE_HOST] = "host",
  [LW_SPACE_GLOBAL] = "global",
  [LW_SPACE_SHARED] = "shared",
  [LW_SPACE_LOCAL] = "local",
  [LW_SPACE_CONSTANT] = "constant",
  [LW_SPACE_PARAMETER] = "parameter",
  [LW_SPACE_GENERIC] = "generic",
  [LW_SPACE_REGISTER] = "register",
};

/* The name is CUDA's own word, the same in scripts and in cuda-gdb, so it is not translated. */
const char *
lw_space_get_name (LwSpace space)
{
  return names[space];
}

LwSpace
lw_space_from_name (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_strcmp0 (name, names[i]) == 0)
      return (LwSpace) i;
  return LW_SPACE_NONE;
}

gboolean
lw_space_is_gpu_memory (LwSpace space)
{
  return space >= LW_SPACE_GLOBAL && space <= LW_SPACE_GENERIC;
}
