#pragma once

#include "core/values/lw-scalar.h"
#include "core/values/lw-strides.h"

/* CuTe's layouts and tuples of integers. Their structure and their constants are in the type alone,
 * and an object stores just the other integers, in order. */
typedef struct
{
  char *text;              /* as CuTe prints it */
  LwStrides strides;       /* a tuple counts as a shape */
  LwScalarType index_type; /* of its size and its offsets */
  guint n_stored;
} LwCuteLayout;

/* @stored is the debugger's text for an object of the @type. With NULL, each stored integer is
 * taken for 1. Clear @self whatever the outcome. */
gboolean
lw_cute_layout_parse (LwCuteLayout *self, const char *type, const char *stored, GError **error);
void lw_cute_layout_clear (LwCuteLayout *self);
/* For a @type such as "cute::Swizzle<3, 4, 3>". */
gboolean lw_cute_swizzle_parse (LwSwizzle *swizzle, const char *type);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwCuteLayout, lw_cute_layout_clear)
