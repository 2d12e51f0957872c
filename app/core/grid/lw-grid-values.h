#pragma once

#include "core/warp/lw-lane-values.h"

typedef enum
{
  LW_THREAD_UNREAD,
  LW_THREAD_EXITED,
  LW_THREAD_FAILED,
  LW_THREAD_NUMBER, /* also a bool or a pointer */
  LW_THREAD_TEXT,   /* an enum or an aggregate */
  LW_N_THREAD_STATES,
} LwThreadState;

/* An expression in one thread. A full GPU has a quarter of a million, so the texts are shared. */
typedef struct
{
  /* Exact for any number. For a text: the same for the same text, or the NaN or infinity in it. */
  long double number;
  const char *text;        /* the value, or the error in a word or two */
  const char *explanation; /* NULL if the text says it all */
  LwThreadState state;
  LwCellError error;
  int frame; /* that it was read in; negative if none */
} LwThreadValue;

typedef struct
{
  guint64 counts[LW_N_THREAD_STATES];
  guint64 n_nan;
  guint64 n_infinite;
  const LwThreadValue *lowest; /* of the finite numbers; NULL if there is none */
  const LwThreadValue *highest;
  const LwThreadValue *failure; /* one of the failed; NULL if there is none */
} LwGridSummary;

/* An expression in the threads of one kernel, as far as they have been read. Blocks and threads go
 * by their flat indices. */
typedef struct _LwGridValues LwGridValues;

LwGridValues *lw_grid_values_new (LwDim3 block_dim);
LwGridValues *lw_grid_values_ref (LwGridValues *self);
void lw_grid_values_unref (LwGridValues *self);
/* Each warp is stored once. */
void
lw_grid_values_store (LwGridValues *self, guint64 block, guint warp, const LwLaneValues *lanes);
/* A bit for each that has been stored. */
guint32 lw_grid_values_get_read_warps (LwGridValues *self, guint64 block);
/* Never NULL. */
const LwThreadValue *lw_grid_values_get (LwGridValues *self, guint64 block, guint thread);
/* The highest number that stands for a text. */
guint lw_grid_values_count_texts (LwGridValues *self);
/* Over @blocks, of guint64. */
LwGridSummary lw_grid_values_summarize (LwGridValues *self, const GArray *blocks);
guint64 lw_grid_summary_count_threads (const LwGridSummary *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwGridValues, lw_grid_values_unref)
