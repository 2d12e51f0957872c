#pragma once

#include <glib.h>

/* Where a value lives. */
typedef enum
{
  LW_SPACE_NONE, /* not known, or nowhere */
  LW_SPACE_HOST,
  LW_SPACE_GLOBAL,
  LW_SPACE_SHARED,
  LW_SPACE_LOCAL,
  LW_SPACE_CONSTANT,
  LW_SPACE_PARAMETER,
  LW_SPACE_GENERIC, /* a GPU address that leads into global, shared or local memory */
  LW_SPACE_REGISTER,
} LwSpace;

typedef struct
{
  LwSpace space;
  guint64 offset;
} LwAddress;

/* CUDA's own word, as in scripts and in cuda-gdb. It is not translated. */
const char *lw_space_get_name (LwSpace space);
LwSpace lw_space_from_name (const char *name);
gboolean lw_space_is_gpu_memory (LwSpace space);
