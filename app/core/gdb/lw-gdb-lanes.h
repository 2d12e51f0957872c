#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"

/* What a name stands for in one scope. Both are NULL if it stands for nothing. */
typedef struct
{
  char *type;
  char *storage; /* differs between two variables of one name, whatever the lane and the PC */
} LwBinding;

void lw_binding_clear (LwBinding *self);
void
lw_gdb_find_binding (LwJob *job, const LwContext *context, const char *name, LwBinding *binding);
