#pragma once

#include "core/system/lw-gpu-generation.h"

/* Where a warp can go next. @code is a whole GPU function, of LwInstruction, and places in it are
 * indices. */

/* In place of a line, for an instruction that is no part of the inlined call in question. */
#define LW_LINE_OUTSIDE (-1)

typedef enum
{
  LW_FLOW_PLAIN,
  LW_FLOW_CONVERGENCE, /* falls through to the next instruction, but ends the debugger's fast
                          stepping */
  LW_FLOW_BRANCH,
  LW_FLOW_INDIRECT_BRANCH,
  LW_FLOW_CALL,
  LW_FLOW_RETURN,
  LW_FLOW_EXIT,
  LW_FLOW_BARRIER, /* waits for other warps */
} LwFlowKind;

typedef struct
{
  guint64 address;
  char *text; /* "@P0 LD.E R4,desc[UR4][R6.64]" */
  char *file; /* NULL without line information */
  int line;

  /*< private >*/
  /* What the text says, for the walks through functions of many thousand instructions. */
  LwFlowKind kind;
  gboolean is_guarded;
  gboolean has_own_condition;
} LwInstruction;

typedef gboolean (*LwFlowStopFunc) (const GArray *code, guint index, gpointer data);

/* An empty array of LwInstruction, which owns their texts. */
GArray *lw_code_new (void);
/* Takes the texts of @instruction. */
void lw_code_append (GArray *code, LwInstruction instruction);
#define lw_code_at(code, index) (&g_array_index (code, LwInstruction, index))

/* One instruction. */

/* -1 if no instruction is at @pc. */
int lw_flow_find (const GArray *code, guint64 pc);
const char *lw_flow_get_text (const GArray *code, guint index);
LwFlowKind lw_flow_get_kind (const GArray *code, guint index);
gboolean lw_flow_is_conditional (const GArray *code, guint index);
/* Whether a thread that passes the guard never falls through to the next instruction. */
gboolean lw_flow_leaves (const GArray *code, guint index);
/* Of a branch or a call; -1 unless it is in this function. */
int lw_flow_get_target (const GArray *code, guint index);
/* Whether it branches to a place that the code does not tell. */
gboolean lw_flow_is_lost (const GArray *code, guint index);
gboolean lw_flow_is_loop_end (const GArray *code, guint index);
/* Where the paths of an "if" meet. The compiler gives that the line of the last of them, which a
 * lane that comes by another way has not run. */
gboolean lw_flow_is_join (const GArray *code, guint index);

/* The paths through the function. */

/* Whether threads begin here. Only a kernel takes its stack pointer, R1, from a constant. */
gboolean lw_flow_is_kernel (const GArray *code);
/* Appends the places (guint) that can come after @index. */
void lw_flow_add_successors (const GArray *code, guint index, GArray *places);
/* A new array of the first places (guint) at which @stop holds, on every path from @from. That can
 * be @from itself, by way of a loop. */
GArray *lw_flow_find_frontier (const GArray *code, guint from, LwFlowStopFunc stop, gpointer data);
/* Whether a thread may get to @to after it has run @from, without running @avoid, which may be -1.
 * FALSE is certain: a branch that is lost counts as leading everywhere. */
gboolean lw_flow_leads (const GArray *code, guint from, guint to, int avoid);
/* Whether cuda-gdb's "next", begun at @from, takes @call within a stretch that it runs in one go.
 * Otherwise it single-steps into the callee, and then resumes the whole GPU to get out. */
gboolean lw_flow_can_skip_call (const GArray *code, guint from, guint call);
/* Whether @barrier can be the next one that a warp at @from comes to. */
gboolean lw_flow_leads_to_barrier (const GArray *code, guint from, guint barrier);
/* Whether a warp at @from may wait in a loop for another thread, before its next barrier. */
gboolean lw_flow_may_poll (const GArray *code, guint from);
/* Whether a thread at @index comes to a block's or a cluster's barrier with no branch or access. */
gboolean lw_flow_precedes_barrier (const GArray *code, guint index);
/* The compiler moves the retries of a wait behind the function's end. If @index is in such a piece,
 * this is the one branch that leads there; else -1. */
int lw_flow_find_origin (const GArray *code, guint index);
/* The block barrier that a thread at @index can be waiting at, or -1. A waiting warp runs on until
 * it is about to touch memory, so its PC is some way past the barrier. */
int lw_flow_find_barrier (const GArray *code, guint index);
