#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"

typedef struct
{
  char *name;
  char *hex; /* with 0x, and of any length; NULL if it cannot be read */
} LwRegisterValue;

/* The LwRegisterValues of a thread's innermost frame. May wait. */
GArray *lw_gdb_read_registers (LwJob *job, const LwFocus *focus, GError **error);
