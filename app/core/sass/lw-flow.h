#pragma once

#include "core/system/lw-gpu-generation.h"

/* Where a warp can go next. @code is a whole GPU function, of LwInstruction, and places in it are
 * indices. */

typedef struct
{
  guint64 address;
  char *text; /* "@P0 LD.E R4,desc[UR4][R6.64]" */
  char *file; /* NULL without line information */
  int line;
} LwInstruction;

typedef enum
{
  LW_FLOW_PLAIN,
  LW_FLOW_CONVERGENCE, /* goes on to the next instruction, but ends the debugger's fast stepping */
  LW_FLOW_BRANCH,
  LW_FLOW_INDIRECT_BRANCH,
  LW_FLOW_CALL,
  LW_FLOW_RETURN,
  LW_FLOW_EXIT,
  LW_FLOW_BARRIER, /* waits for other warps */
} LwFlowKind;

typedef gboolean (*LwFlowStopFunc) (const GArray *code, guint index, gpointer data);

#define lw_code_at(code, index) (&g_array_index (code, LwInstruction, index))

/* One instruction. */
int lw_flow_find (const GArray *code, guint64 pc);
const char *lw_flow_get_text (const GArray *code, guint index);
LwFlowKind lw_flow_get_kind (const GArray *code, guint index);
gboolean lw_flow_is_conditional (const GArray *code, guint index);
gboolean lw_flow_leaves (const GArray *code, guint index);
int lw_flow_get_target (const GArray *code, guint index);
gboolean lw_flow_is_lost (const GArray *code, guint index);
gboolean lw_flow_is_loop_end (const GArray *code, guint index);
gboolean lw_flow_is_join (const GArray *code, guint index);

/* The ways through the function. */
gboolean lw_flow_is_kernel (const GArray *code);
GArray *lw_flow_find_frontier (const GArray *code, guint from, LwFlowStopFunc stop, gpointer data);
gboolean lw_flow_leads (const GArray *code, guint from, guint to, int avoid);
gboolean lw_flow_can_skip_call (const GArray *code, guint from, guint call);
gboolean lw_flow_leads_to_barrier (const GArray *code, guint from, guint barrier);
gboolean lw_flow_may_poll (const GArray *code, guint from);
int lw_flow_find_barrier (const GArray *code, guint index);
