#pragma once

#include "core/base/lw-focus.h"
#include "core/base/lw-number.h"

typedef enum
{
  LW_CELL_VALUE_TEXT,
  LW_CELL_VALUE_NUMBER,
  LW_CELL_VALUE_MASK,    /* a number shown as eight hexadecimal digits */
  LW_CELL_VALUE_ADDRESS, /* a number shown in hexadecimal */
  LW_CELL_VALUE_INDEX,   /* (x,y,z) */
  LW_CELL_VALUE_FLAG,    /* the number 0 or 1 */
} LwCellValueType;

/* The value of a cell, which is filtered and sorted as what it is, not as what it looks like. */
typedef struct
{
  LwCellValueType type;
  gboolean is_missing;
  LwInt128 number; /* so that signed and unsigned ones of 64 bits compare as they should */
  LwDim3 index;
  const char *text;    /* borrowed */
  const char *english; /* if the text is a translation, so that filters work in any language */
} LwCellValue;

typedef struct
{
  char bytes[LW_INT128_BUFFER_SIZE];
} LwCellBuffer;

/* The result may lie in @buffer. A filter formats every cell of a full GPU, so nothing is
 * allocated. */
const char *lw_cell_value_format (const LwCellValue *self, LwCellBuffer *buffer);
/* As lw_cell_value_format(), but the same in every language, for scripts. */
const char *lw_cell_value_format_english (const LwCellValue *self, LwCellBuffer *buffer);
/* Missing values come first. Indices are in the order of their flat numbers, and "a.cu:9" is before
 * "a.cu:10". */
int lw_cell_value_compare (const LwCellValue *a, const LwCellValue *b);
