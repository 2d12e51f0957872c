#pragma once

#include "core/base/lw-number.h"

/* 4096 × 4096. */
#define LW_ARRAY_MAX_ELEMENTS (1U << 24)

/* Numbers of one type, row after row with no gaps. Once filled it never changes, so threads can
 * share it. An array of one dimension has one row. */
typedef struct
{
  LwNumberType type;
  guint n_rows;
  guint n_columns;
  guint length;
  guint n_known; /* the elements from here on could not be read */
  guint8 *bytes;
} LwArray;

/* The shape must be within LW_ARRAY_MAX_ELEMENTS. No element is known yet. */
LwArray *lw_array_new (LwNumberType type, guint n_rows, guint n_columns);
LwArray *lw_array_ref (LwArray *self);
void lw_array_unref (LwArray *self);
const guint8 *lw_array_get_bytes (const LwArray *self, guint index);
double lw_array_get (const LwArray *self, guint index);
/* Exact also for 8-byte integers. */
long double lw_array_get_exact (const LwArray *self, guint index);
char *lw_array_print (const LwArray *self, guint index);
/* "[9][21]", or "[21]" in one dimension. */
char *lw_array_print_index (const LwArray *self, guint index);
char *lw_array_print_shape (const LwArray *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwArray, lw_array_unref)
