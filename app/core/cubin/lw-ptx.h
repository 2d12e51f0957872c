#pragma once

#include "core/system/lw-elf-file.h"

/* A variable, and a place in it. */
typedef struct
{
  char *name; /* the linker's */
  guint64 size;
  gint64 offset; /* -1 if it is not known */
} LwVariablePlace;

/* Finds the shared variable that the instruction on @line accesses. @ptx has a NUL after each line.
 * FALSE unless its address can come from only one, which has a size of its own. */
gboolean lw_ptx_find_shared_variable (LwSection ptx, guint line, LwVariablePlace *place);
void lw_variable_place_clear (LwVariablePlace *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwVariablePlace, lw_variable_place_clear)
