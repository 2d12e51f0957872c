#pragma once

#include "core/gdb/lw-job.h"
#include "core/system/lw-gpu-types.h"

/* What a name stands for in one scope. Both are NULL if it stands for nothing. */
typedef struct
{
  char *type;
  char *storage;  /* differs between two variables of one name, whatever the lane and the PC */
  guint n_locals; /* of that name: all but one are hidden */
} LwNameBinding;

void lw_name_binding_clear (LwNameBinding *self);
/* Reads no value, so it also answers for a variable that has none yet. May wait. */
void lw_gdb_find_binding (LwJob *job,
                          const LwContext *context,
                          const char *name,
                          LwNameBinding *binding);
