#pragma once

#include "core/run/lw-freeze.h"
#include "core/system/lw-gpu-types.h"

/* The state machine behind Global Freeze.
 *
 * cuda-gdb holds the other warps still only in "stepi", and in "next" for as long as that meets no
 * barrier and enters no call. So each move is split into sub-steps. Before one, the machine reads
 * the code ahead, and puts temporary step breakpoints on the first place along each path where the
 * sub-step must end: another line, a barrier, a return, a call that is to be entered. With nothing
 * frozen, one sub-step takes the thread past all the code that is inlined into its line. */

#define LW_MAX_STEP_DEPTH 128

typedef struct
{
  guint64 pc;
  guint64 active_pc; /* of the lanes that the hardware runs next */
  gboolean on_breakpoint;
  guint depth;  /* the number of frames, inlined ones too */
  guint n_here; /* the top frame, and those that it is inlined into */

  /* Of the top frames. */
  int lines[LW_MAX_STEP_DEPTH];
  guint files[LW_MAX_STEP_DEPTH];         /* only to tell them apart */
  gboolean in_library[LW_MAX_STEP_DEPTH]; /* in the toolkit's headers, or without source */
  /* nvcc also leaves instructions of a library's lines in a function of the user's. */
  gboolean is_library_function[LW_MAX_STEP_DEPTH];
} LwStepPosition;

typedef enum
{
  LW_SUBSTEP_INSTRUCTION,
  LW_SUBSTEP_EXIT,    /* an instruction that may end the thread */
  LW_SUBSTEP_BARRIER, /* an instruction that takes the whole block along */
  LW_SUBSTEP_LINE,
  LW_SUBSTEP_FREE, /* with nothing frozen, until the thread itself is at a step breakpoint */
} LwSubstep;

/* The primitives. */
typedef struct
{
  /* FALSE once the thread has exited. */
  gboolean (*locate) (gpointer data, const LwFocus *thread, LwStepPosition *position);
  /* The LwWarpSlots of the thread's block. */
  GArray *(*list_block) (gpointer data, const LwFocus *thread);
  /* The function around @pc, or NULL. It stays the driver's. */
  const GArray *(*get_code) (gpointer data, const LwFocus *thread, guint64 pc);
  /* Appends the addresses of the barriers inside a call. FALSE if they cannot be known. */
  gboolean (*find_barriers) (gpointer data, const LwFocus *thread, guint64 call, GArray *found);
  gboolean (*may_have_source) (gpointer data, const LwFocus *thread, guint64 call);
  /* Whether the instruction comes from a library's source. */
  gboolean (*is_in_library) (gpointer data, const LwFocus *thread, guint64 pc);
  /* Where the prologue of the function that starts at @entry ends. */
  guint64 (*find_body) (gpointer data, const LwFocus *thread, guint64 entry);
  /* For each instruction of the function around @pc, its line as lw_debug_info_map_lines() gives
   * it. NULL if that is not known. The caller frees it. */
  int *(*map_lines) (gpointer data, const LwFocus *thread, guint64 pc, guint inlining);
  /* FALSE if Break All, an exception or the like ends the whole move. */
  gboolean (*substep) (gpointer data, const LwFocus *thread, LwSubstep how, GArray *stop_pcs);
  /* Whether the warp has just come to a breakpoint that asks for a stop. */
  gboolean (*has_hit) (gpointer data, const LwFocus *thread);
  /* Whether the user wants the rest of a frozen step made with nothing frozen. */
  gboolean (*is_released) (gpointer data);
} LwStepperDriver;

typedef struct
{
  LwMove move;
  LwMovers movers;
  LwFocus thread;
  guint frame; /* the selected one */
  LwDim3 block_dim;
  gboolean release_barriers;
  LwWaitKind wait;       /* that the thread is shown in */
  const GArray *choices; /* of LwWarpChoice, or NULL. The thread's own warp moves regardless */
  gboolean just_my_code;
} LwStepRequest;

typedef enum
{
  LW_OUTCOME_DONE,
  LW_OUTCOME_KERNEL_END, /* Step Out of a kernel has come to its last instruction */
  LW_OUTCOME_HIT,
  LW_OUTCOME_HALTED,
  LW_OUTCOME_HELD,    /* at a barrier, which the next move releases */
  LW_OUTCOME_BLOCKED, /* at a barrier that needs a warp which the user has frozen */
  LW_OUTCOME_STUCK,   /* at a barrier that a warp shows no sign of reaching */
  LW_OUTCOME_REFUSED, /* at a barrier that the debugger failed to cross */
  LW_OUTCOME_THREAD_EXITED,
  LW_OUTCOME_WARP_EXITED,
  LW_OUTCOME_BLOCK_EXITED,
} LwOutcomeKind;

typedef struct
{
  LwOutcomeKind kind;
  gboolean has_thread;
  LwFocus thread; /* the one to show */
  guint frame;
  gboolean released;  /* the block was let go, to pass a barrier */
  guint n_waiting;    /* other warps of the block that stayed at a barrier */
  guint missing_warp; /* that it is stuck on, or blocked by */
  int missing_line;
} LwOutcome;

typedef struct _LwStepper LwStepper;

LwStepper *lw_stepper_new (void);
void lw_stepper_free (LwStepper *self);
/* For when warps have run freely. */
void lw_stepper_forget (LwStepper *self);
/* A thread of each warp that has been stepped since then; NULL past the last. */
const LwFocus *lw_stepper_get_moved (LwStepper *self, guint index);
/* Runs one move to its end. It waits wherever the @driver does. */
LwOutcome lw_stepper_run (LwStepper *self,
                          const LwStepRequest *request,
                          const LwStepperDriver *driver,
                          gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwStepper, lw_stepper_free)
