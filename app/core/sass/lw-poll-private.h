#pragma once

#include "core/sass/lw-poll.h"

#define LW_POLL_MAX_DEPTH 64

typedef struct
{
  guint depth;
  guint64 pcs[LW_POLL_MAX_DEPTH +
              1]; /* where the calls return to, outermost first; then the instruction */
} LwPollPosition;

typedef enum
{
  LW_POLL_READ_PLAIN,
  LW_POLL_READ_VOLATILE, /* or atomic */
  LW_POLL_READ_PHASE,
} LwPollReadKind;

typedef struct
{
  LwPollReadKind kind;
  guint64 instruction;
  LwAddress address;
  guint size;
  LwSources source;
} LwPollRead;

/* The code from where paths may meet, up to where they part or turn back. */
typedef struct
{
  LwPollPosition start;
  LwPollState *state; /* there, on all paths so far */
  gboolean is_queued;
  gboolean leads_back; /* to where the thread stands */

  /* Of the last time through. */
  GPtrArray *successors;
  GArray *reads;
  gboolean escapes;   /* some path does something that others can see, or is lost */
  LwSources tested;   /* by its conditions */
  LwSources decisive; /* for its known conditions and addresses */
} LwPollStretch;

typedef struct
{
  const LwPollTarget *target;
  gpointer data;
  LwInputs *inputs;
  GHashTable *ops;      /* LwSassOps by their text */
  GPtrArray *stretches; /* the first starts where the thread stands */
  GQueue queue;
  guint n_instructions;

  /* The instruction at hand. */
  LwPollStretch *stretch;
  LwPollState *state;
  LwPollPosition position;
  const char *text;
  const LwSassOp *op;
  gboolean is_certain; /* that it passes its guard */
  LwSources sources;   /* of the operands that have been read */
  LwCellContent *results;
} LwPollSearch;

/* lw-poll-execute.c */
guint64 lw_poll_search_get_pc (const LwPollSearch *self);
gboolean lw_poll_search_read (LwPollSearch *self, guint32 cell, guint32 *value);
/* FALSE if it is not known whether it @holds. */
gboolean lw_poll_search_test (LwPollSearch *self, const LwSassOperand *predicate, gboolean *holds);
/* Runs an instruction that does not branch. FALSE if other threads can see what it does, or that is
 * not known. */
gboolean lw_poll_search_execute (LwPollSearch *self);
