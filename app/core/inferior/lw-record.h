#pragma once

#include "core/gdb/lw-gdb-run.h"
#include "core/inferior/lw-view.h"

/* A value as it was shown. Its strings are interned GRefStrings or NULL, so that what is alike in
 * many lanes and stops is stored once. */
typedef struct
{
  char *key; /* tells it from its siblings */
  char *name;
  char *type;
  char *text; /* NULL if it was not read */
  char *fingerprint;
  char *explanation;
  double real;
  guint64 bits;
  gint16 level;      /* in a tree, its depth; in a lane, its frame */
  guint8 kind;       /* an LwValueKind */
  guint8 number;     /* an LwNumberType */
  guint8 space;      /* an LwSpace */
  guint8 cell_error; /* an LwCellError */
  guint is_failure : 1;
  guint has_no_value : 1;
  guint has_children : 1;
  guint has_changed : 1;
  guint is_shadowed : 1;
  guint is_other_variable : 1;
  guint is_not_finite : 1;
} LwRecordedValue;

/* Where two groups of lanes went different ways. */
typedef struct
{
  guint32 lanes;      /* of both groups */
  char *file;         /* NULL if it cannot be told */
  GArray *lines;      /* of int: the branch's, or several if any of them may be it */
  char *condition;    /* NULL if the source does not tell */
  GArray *conditions; /* its LwRecordedValue in each lane, at this stop */
} LwParting;

/* What was read at one stop, in the thread that had the focus last. Whatever is NULL or missing
 * was not read. */
typedef struct
{
  LwView *view; /* only the place: see lw_view_copy_place() */
  LwStopReason reason;

  /* Rows of LwRecordedValues, each before its children, in the view's frame. */
  GArray *locals;
  GArray *watches;

  GHashTable *columns; /* by expression: an LwRecordedValue for each lane, in the view's frame */
  GStrv automatic;     /* the expressions that Warp Watch had chosen itself */

  /* These are true of the view's warp, whichever lane has the focus. */
  GPtrArray *stacks[LW_WARP_SIZE]; /* of LwFrame */
  GArray *variables[LW_WARP_SIZE]; /* of LwRecordedValue: those of each frame, innermost first */
  GPtrArray *partings;

  /*< private >*/
  gsize size;
} LwRecord;

/* An empty array that owns its LwRecordedValues. New elements are zero. */
GArray *lw_recorded_values_new (void);
#define lw_recorded_value_at(values, index) (&g_array_index (values, LwRecordedValue, index))
/* Sets one of a value's strings. @text may be NULL. */
void lw_recorded_text_set (char **field, const char *text);
/* The index of the first top-level row of that name, or -1. @rows may be NULL. */
int lw_recorded_rows_find (const GArray *rows, const char *name);
/* The index after the last row under the one at @index. */
guint lw_recorded_rows_skip (const GArray *rows, guint index);

void lw_parting_free (LwParting *self);

LwRecord *lw_record_new (const LwView *view, LwStopReason reason);
void lw_record_free (LwRecord *self);
/* Moves it to another thread of the stop, and drops what is not true of that. */
void lw_record_move (LwRecord *self, const LwView *view);
/* For when the program may have been written to: drops what will be read again in @view. */
void lw_record_invalidate (LwRecord *self, const LwView *view);
/* Whether @view has the record's thread and frame. */
gboolean lw_record_is_of (const LwRecord *self, const LwView *view);
/* Takes @rows, which replace the watches of the same names. */
void lw_record_add_watches (LwRecord *self, GArray *rows);
/* Takes @cells. */
void lw_record_add_column (LwRecord *self, const char *expression, GArray *cells);
const GArray *lw_record_get_column (const LwRecord *self, const char *expression);
/* The variable that @name means in one frame of a lane, or NULL. */
const LwRecordedValue *
lw_record_find_variable (const LwRecord *self, guint lane, int level, const char *name);
/* What @expression was in the thread and frame of @view, whoever read it; or NULL. */
const LwRecordedValue *
lw_record_find_value (const LwRecord *self, const LwView *view, const char *expression);
/* The innermost frame of a lane in the user's own code; NULL if its stack was not read. */
const LwFrame *lw_record_get_frame (const LwRecord *self, guint lane);
/* A view of another lane of the record's warp, or NULL if it is not known where that stood. */
LwView *lw_record_dup_lane_view (const LwRecord *self, guint lane);
/* No less than the bytes that it keeps from being freed, besides names and types. */
gsize lw_record_measure (const LwRecord *self);

/* What stands in for a value that is not in a record. */
const char *lw_describe_not_recorded (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwParting, lw_parting_free)
