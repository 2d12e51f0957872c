#pragma once

#include "core/sass/lw-sass.h"

/* lw-sass.c */

/* Where the text of the operand with this @index starts. */
const char *lw_sass_find_operand (const char *text, guint index);

/* lw-sass-results.c */

/* Fills in what @op writes. */
void lw_sass_find_results (LwSassOp *op);

/* lw-sass-math.c */

/* One instruction, while it is being worked out. */
typedef struct
{
  const LwSassOp *op;
  LwSassReadFunc read;
  LwSassWriteFunc write;
  gpointer data;

  const LwSassOperand *result;
  const LwSassOperand *carries; /* the predicates behind it */
  guint n_carries;
  const LwSassOperand *sources;
  guint n_sources;
  gboolean is_known; /* all that has been read so far */
} LwSassMath;

/* These apply the sign of the source. */
guint32 lw_sass_math_get (LwSassMath *self, guint source);
guint64 lw_sass_math_get_pair (LwSassMath *self, guint source);
guint32 lw_sass_math_get_lane (LwSassMath *self);
/* These write nothing if an input was not known. */
void lw_sass_math_put (LwSassMath *self, const LwSassOperand *operand, guint word, guint64 value);
void lw_sass_math_put_result (LwSassMath *self, guint64 value, gboolean is_pair);

/* lw-sass-bits.c */

void lw_sass_compute_bit_count (LwSassMath *math);
void lw_sass_compute_comparison (LwSassMath *math);
void lw_sass_compute_election (LwSassMath *math);
void lw_sass_compute_extension (LwSassMath *math);
void lw_sass_compute_extreme (LwSassMath *math);
void lw_sass_compute_leading_bit (LwSassMath *math);
void lw_sass_compute_logic (LwSassMath *math);
void lw_sass_compute_mask (LwSassMath *math);
void lw_sass_compute_permutation (LwSassMath *math);
void lw_sass_compute_predicate_logic (LwSassMath *math);
void lw_sass_compute_reversal (LwSassMath *math);
void lw_sass_compute_select (LwSassMath *math);
void lw_sass_compute_shift (LwSassMath *math);
void lw_sass_compute_shuffle (LwSassMath *math);
void lw_sass_compute_vote (LwSassMath *math);
