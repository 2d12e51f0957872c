#pragma once

#include "core/array/lw-array.h"
#include "core/base/lw-space.h"
#include "core/inferior/lw-scope.h"
#include "core/memory/lw-allocations.h"
#include "core/values/lw-strides.h"

/* Functions that take a scope may wait. */

/* From the first element to the last, with the gaps between rows. */
#define LW_ARRAY_MAX_SPAN (G_GUINT64_CONSTANT (1) << 40)

/* How an array lies in the program's memory. */
typedef struct
{
  LwAddress address;
  LwFocus thread; /* that it is read in */
  LwNumberType type;
  guint n_rows;
  guint n_columns;
  guint n_dimensions; /* that a slice must have */
  LwStrides whole;    /* before slicing */
  LwStrides
      strides;      /* of what is shown. The last axis makes the columns, and the others the rows */
  guint64 step;     /* the bytes that a stride of 1 stands for */
  guint components; /* the numbers that follow each other at each place that the strides lead to */
  guint64 pitch;    /* from one row to the next, in bytes; 0 if the elements are scattered */
  gboolean has_own_shape;       /* the expression is an array, and not just a pointer */
  gboolean leaves_variable;     /* and the shape is larger than that array */
  LwAllocationPlace allocation; /* that it starts in; its size is 0 if that is not known */
  gboolean leaves_allocation;
  guint64 n_omitted; /* numbers past the limit, of a pointer that has no shape */
} LwArrayLayout;

/* What the user has asked for. */
typedef struct
{
  const char *expression;
  const char *shape;          /* "n", "rows, columns" or "rows, columns, stride"; may be empty */
  gboolean prefers_own_shape; /* use the shape only for a plain pointer */
  LwNumberType type;          /* LW_NUMBER_NONE for that of the elements */
  const char *slice;          /* as "3, :, :"; may be empty */
  /* NULL, or the array that this one is to be compared with. It gives its dimensions to a pointer,
   * and to an array that has as many numbers in one. */
  const LwArrayLayout *like;
} LwArrayRequest;

/* On failure, the address and the type are there if they were found. Nothing is read yet. */
gboolean lw_array_layout_find (LwArrayLayout *self,
                               const LwScope *scope,
                               const LwArrayRequest *request,
                               GError **error);
/* Whether they are the same elements. */
gboolean lw_array_layout_equal (const LwArrayLayout *a, const LwArrayLayout *b);
guint64 lw_array_layout_get_offset (const LwArrayLayout *self, guint index);

/* lw-array-reader.c */

/* A new array, read up to the first element that cannot be. */
LwArray *lw_array_layout_read (const LwArrayLayout *self, const LwScope *scope);
