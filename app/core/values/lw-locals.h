#pragma once

#include "core/values/lw-variable-tree.h"

/* The variables of the selected frame. */
#define LW_TYPE_LOCALS (lw_locals_get_type ())
G_DECLARE_FINAL_TYPE (LwLocals, lw_locals, LW, LOCALS, LwVariableTree)

/* Whether the row is threadIdx, blockIdx, blockDim or gridDim, or a member of one. */
gboolean lw_locals_is_built_in (LwVariable *row);
/* Those four in one line; NULL if they are not among the rows. */
char *lw_locals_dup_built_ins (LwLocals *self);

/* Adds an LwRecordedValue to @values for each variable of the scope's frame. FALSE if they cannot
 * be listed. May wait. */
gboolean lw_locals_record_frame (const LwScope *scope, GArray *values);
