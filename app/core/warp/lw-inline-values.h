#pragma once

#include "core/inferior/lw-model.h"

typedef struct
{
  int line;
  char *name;
  char *text;
  char *pattern; /* across the focus warp; NULL on the host, if none holds, or until it is known */
} LwInlineValue;

/* The variables that were last assigned on the way to the current line, if that is in this file.
 *
 * Signals:
 *   char *read-lines (int first, int last)    asks for the text; NULL if it is not the program's */
#define LW_TYPE_INLINE_VALUES (lw_inline_values_get_type ())
G_DECLARE_FINAL_TYPE (LwInlineValues, lw_inline_values, LW, INLINE_VALUES, LwModel)

LwInlineValues *lw_inline_values_new (LwInferior *inferior, const char *path);
/* Of LwInlineValue, in the order of the source. */
const GArray *lw_inline_values_get (LwInlineValues *self);
