#pragma once

#include "core/base/lw-focus.h"
#include "core/base/lw-number.h"

typedef enum
{
  LW_DATUM_TEXT,
  LW_DATUM_NUMBER,
  LW_DATUM_MASK,    /* a number shown as eight hexadecimal digits */
  LW_DATUM_ADDRESS, /* a number shown in hexadecimal */
  LW_DATUM_INDEX,   /* (x,y,z) */
  LW_DATUM_FLAG,    /* the number 0 or 1 */
} LwDatumType;

/* The value of a cell, which is filtered and sorted as what it is, not as what it looks like. */
typedef struct
{
  LwDatumType type;
  gboolean is_missing;
  LwInt128 number; /* so that signed and unsigned ones of 64 bits compare as they should */
  LwDim3 index;
  const char *text;    /* borrowed */
  const char *english; /* if the text is a translation, so that filters work in any language */
} LwDatum;

typedef struct
{
  char bytes[LW_INT128_BUFFER_SIZE];
} LwDatumBuffer;

const char *lw_datum_format (const LwDatum *self, LwDatumBuffer *buffer);
const char *lw_datum_format_english (const LwDatum *self, LwDatumBuffer *buffer);
int lw_datum_compare (const LwDatum *a, const LwDatum *b);
