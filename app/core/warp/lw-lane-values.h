#pragma once

#include "core/values/lw-value.h"
#include "core/warp/lw-lane-frames.h"
#include "core/warp/lw-pattern.h"
#include "core/warp/lw-shadow.h"

typedef enum
{
  LW_CELL_ERROR_NONE,
  LW_CELL_ERROR_SCOPE,  /* a name means nothing where this lane is */
  LW_CELL_ERROR_SHADOW, /* a name has another type than in the focus lane */
  LW_CELL_ERROR_FRAME,  /* this lane is not in the selected frame's function */
  LW_CELL_ERROR_OTHER,
} LwCellError;

/* An expression in one lane. All is zero for a lane that has exited or was never launched. */
typedef struct
{
  char *text;        /* the value, or the error in a word or two */
  char *explanation; /* NULL if the text says it all */
  LwCellError error;
  int frame;                  /* the level that it was evaluated in; negative if none matched */
  LwValue *value;             /* NULL if it was not evaluated */
  gboolean is_other_variable; /* a name stands for another variable, of the same type */
  gboolean is_not_finite;     /* it is, or holds, a NaN or an infinity */
  gboolean is_changed;        /* left for the owner to set */
} LwLaneCell;

/* An expression in each lane of a warp. */
typedef struct
{
  LwLaneCell cells[LW_WARP_SIZE];
  char *pattern; /* left for the owner to set */
} LwLaneValues;

/* What a reader has found out about names and types. It is true of any warp, for one epoch. */
typedef struct
{
  LwNameTable *names;
  GHashTable *places; /* what is known of each, by the address and the level of the frame */
} LwLaneNotes;

/* Evaluates in the warps of the focus kernel, for the length of one job. */
typedef struct
{
  const LwScope *scope; /* of the focus lane */
  LwFrameMatcher matcher;
  LwLaneNotes *notes;
  GHashTable *pieces; /* for scopes */
  /* For the owner to set: the expressions are names, and count only where they are locals. To learn
   * that there is no other variable of a name, the debugger searches the whole program. */
  gboolean wants_locals;
} LwLaneReader;

/* As scripts print it. */
const char *lw_cell_error_get_name (LwCellError error);
/* Adds what scripts print of it to an open object. */
void lw_json_add_lane_cell (JsonBuilder *builder, const LwLaneCell *cell);
gboolean lw_lane_cell_has_value (const LwLaneCell *self);
/* Whether its text leaves something out, and so can be like another where the values are not. */
gboolean lw_lane_cell_is_abridged (const LwLaneCell *self);
/* Sets the text, or the error and its explanation. */
void lw_lane_cell_take_value (LwLaneCell *cell, LwValue *value);
void lw_lane_cell_clear (LwLaneCell *self);
/* @value has no error. The sample borrows its text. */
LwSample lw_sample_take (const LwValue *value);

/* As lw_pattern_find(); NULL if there is none. */
char *lw_lane_values_find_pattern (const LwLaneValues *self,
                                   gboolean with_other_variables,
                                   gboolean hexadecimal);
void lw_lane_values_free (LwLaneValues *self);

void lw_lane_notes_free (LwLaneNotes *self);

/* @scope has its focus on the GPU, and outlives the reader. May wait. */
void lw_lane_reader_init (LwLaneReader *self, const LwScope *scope);
/* Goes on from the @notes of a reader that was not cancelled. */
void lw_lane_reader_take_notes (LwLaneReader *self, LwLaneNotes *notes);
void lw_lane_reader_clear (LwLaneReader *self);
/* A new array with an LwLaneValues for each of @expressions, with no pattern yet. May wait. */
GPtrArray *
lw_lane_reader_read (LwLaneReader *self, const LwWarp *warp, const GPtrArray *expressions);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwLaneValues, lw_lane_values_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwLaneReader, lw_lane_reader_clear)
