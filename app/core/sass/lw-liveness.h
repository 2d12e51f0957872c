#pragma once

#include "core/sass/lw-sass.h"

/* Finds the registers that certainly hold a variable's value at an instruction.
 *
 * The compiler's tables give ranges of addresses, and so know nothing of branches. A range also
 * starts at the instruction that is yet to write the value. So the value is followed through the
 * code, and the tables are believed only where every path to the instruction bears them out. */

/* A cell is a slot, or this plus an offset from the stack pointer. */
#define LW_CELL_STACK LW_N_SLOTS

/* From instruction @first to before @end, the variable is the PTX register @name, unless that is 0.
 */
typedef struct
{
  guint first;
  guint end;
  guint64 name;
} LwSpan;

/* From instruction @first to @last, a word of the PTX register @name has @cell to itself. */
typedef struct
{
  guint64 name;
  guint word;
  int cell; /* LW_SLOT_NONE if it is of an unknown kind */
  gboolean is_whole_register;
  guint first;
  guint last;
} LwAllocation;

typedef struct
{
  guint index;       /* of the instruction that the thread is to run next */
  gboolean has_left; /* or else of the call that it is in */
  int fault;         /* -1, or the instruction that it has run on from */
  gboolean rewinds;  /* the value at @fault is wanted; else only its result is distrusted */
} LwPosition;

typedef struct _LwLiveness LwLiveness;

/* @code is the whole function, of LwInstruction. Without it, the tables are believed wherever they
 * do not promise a value that is yet to be written. Takes @allocations. */
LwLiveness *lw_liveness_new (const GArray *code, GArray *allocations);
void lw_liveness_free (LwLiveness *self);
/* A cell that holds this @word of the variable with these @spans; else LW_SLOT_NONE. */
int
lw_liveness_find (LwLiveness *self, const GArray *spans, guint word, const LwPosition *position);
/* A new array of the instructions (guint) that may assign to the variable with these @spans. */
GArray *lw_liveness_list_assignments (LwLiveness *self, const GArray *spans);
gboolean lw_liveness_is_in_loop (LwLiveness *self, guint index);
guint lw_liveness_count_words (LwLiveness *self, guint64 name);
/* A new array of the LwAllocations that the debugger uses for the PTX register @name at @index. */
GArray *lw_liveness_list_allocations (LwLiveness *self, guint64 name, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwLiveness, lw_liveness_free)
