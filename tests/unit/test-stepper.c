/* Global Freeze's state machine, on a simulated GPU. */

#include "simulated-gpu.h"

#define FOCUS 1

static const SimOp kernel[] = {
  { 10, "MOV" },
  { 10, "IADD" },
  { 11, "MOV" },
  { 11, "MOV" },
  { 11, "CALL.ABS 1" },
  { 11, "MOV" },
  { 12, "CALL.ABS 2" }, /* too near the start of its line for a safe "next" */
  { 12, "MOV" },
  { 13, "BAR.SYNC 0x0" },
  { 14, "MOV" },
  { 14, "ST.E" },
  { 15, "MOV" },
  { 15, "EXIT" },
  { 0 },
};
static const SimOp callee[] = {
  { 1, "MOV" }, { 2, "IADD" }, { 3, "MOV" }, { 3, "RET.ABS" }, { 0 },
};
static const SimOp library[] = { { 0, "MOV" }, { 0, "MUFU" }, { 0, "RET.ABS" }, { 0 } };
static const SimOp *const program[] = { kernel, callee, library, NULL };

/* Warp 2 polls for ever, ahead of the barrier. */
static const SimOp spinning_kernel[] = {
  { 20, "MOV" },
  { 21, "LDG.E.STRONG.SYS" },
  { 21, "@W2 BRA 1" },
  { 22, "BAR.SYNC 0x0" },
  { 23, "ST.E" },
  { 23, "EXIT" },
  { 0 },
};
static const SimOp *const deadlock[] = { spinning_kernel, NULL };

static const SimOp meeting_kernel[] = {
  { 30, "MOV" }, { 30, "MOV" }, { 30, "CALL.ABS 1" }, { 31, "MOV" }, { 31, "EXIT" }, { 0 },
};
static const SimOp meet[] = {
  { 5, "MOV" }, { 6, "BAR.SYNC 0x0" }, { 7, "ST.E" }, { 7, "RET.ABS" }, { 0 },
};
static const SimOp *const hidden_barrier[] = { meeting_kernel, meet, NULL };

/* if (warp != 1) { line 41 } */
static const SimOp branching_kernel[] = {
  { 40, "BSSY B0" }, { 40, "@W1 BRA 3" }, { 41, "MOV" }, { 41, "BSYNC B0" }, { 42, "EXIT" }, { 0 },
};
static const SimOp *const branching[] = { branching_kernel, NULL };

/* Line 50 has leftovers of an inlined header, and line 51 calls a barrier in one. */
static const SimOp grouping_kernel[] = {
  { 50, "MOV" },        { 477, "MOV" }, { 50, "MOV" }, { 51, "MOV" },  { 51, "MOV" },
  { 51, "CALL.ABS 1" }, { 51, "MOV" },  { 52, "MOV" }, { 52, "EXIT" }, { 0 },
};
static const SimOp group_sync[] = {
  { 405, "MOV" }, { 406, "BAR.SYNC 0x0" }, { 407, "ST.E" }, { 408, "RET.ABS" }, { 0 },
};
static const SimOp *const grouping[] = { grouping_kernel, group_sync, NULL };

/* Lines 61 and 62 are all inlined from the user's header, with a branch and calls. */
static const SimOp inlining_kernel[] = {
  { 60, "MOV" },
  { 301, "MOV", 61 },
  { 302, "@W2 BRA 4", 61 },
  { 303, "MOV", 61 },
  { 304, "MOV", 61 },
  { 304, "MOV", 61 },
  { 304, "CALL.ABS 1", 61 },
  { 305, "MOV", 61 },
  { 306, "MOV", -61 },
  { 311, "CALL.ABS 1", 62 },
  { 312, "MOV", 62 },
  { 63, "MOV" },
  { 63, "EXIT" },
  { 0 },
};
static const SimOp header_function[] = {
  { 321, "MOV" }, { 322, "MOV" }, { 323, "RET.ABS" }, { 0 }
};
static const SimOp *const inlining[] = { inlining_kernel, header_function, NULL };

typedef struct
{
  SimGpu gpu;
  LwStepper *stepper;
  LwStepRequest request;
  GArray *choices;
  LwFreezeMode mode;
  LwOutcome outcome;
  char moved[SIM_WARPS + 1]; /* an "x" for each warp that the last move took along */
} Run;

static void
run_init (Run *run, const SimOp *const *functions, LwFreezeMode mode)
{
  *run = (Run){ .stepper = lw_stepper_new (), .mode = mode };
  run->request.thread = sim_thread (FOCUS);
  run->request.block_dim = (LwDim3){ SIM_WARPS_PER_BLOCK * LW_WARP_SIZE, 1, 1 };
  run->request.choices = run->choices = g_array_new (FALSE, FALSE, sizeof (LwWarpChoice));
  sim_init (&run->gpu, functions);
}

static void
run_clear (Run *run)
{
  g_assert_false (run->gpu.has_hung);
  sim_clear (&run->gpu);
  lw_stepper_free (run->stepper);
  g_array_unref (run->choices);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static void
move (Run *run, LwMove how)
{
  SimGpu before = run->gpu;

  run->request.move = how;
  run->request.movers = lw_freeze_mode_get_movers (run->mode, how);
  run->outcome = lw_stepper_run (run->stepper, &run->request, &sim_driver, &run->gpu);
  for (guint i = 0; i < SIM_WARPS; i++)
    {
      const SimWarp *a = &before.warps[i];
      const SimWarp *b = &run->gpu.warps[i];

      run->moved[i] =
          a->depth != b->depth || a->pcs[0] != b->pcs[0] || a->pcs[1] != b->pcs[1] ? 'x' : '-';
    }
}

#define assert_move(run, how, expected_kind, line, movers)                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    move (run, LW_MOVE_##how);                                                                     \
    g_assert_cmpint ((run)->outcome.kind, ==, LW_OUTCOME_##expected_kind);                         \
    g_assert_cmpint (sim_line (&(run)->gpu, FOCUS), ==, line);                                     \
    g_assert_cmpstr ((run)->moved, ==, movers);                                                    \
  }                                                                                                \
  G_STMT_END

static void
test_table (void)
{
  static const char *const expected[LW_N_FREEZE_MODES] = { "aa", "bb", "ww", "ab", "aw" };
  static const char letters[] = {
    [LW_MOVERS_ALL] = 'a', [LW_MOVERS_BLOCK] = 'b', [LW_MOVERS_WARP] = 'w'
  };

  for (LwFreezeMode mode = 0; mode < LW_N_FREEZE_MODES; mode++)
    for (LwMove how = LW_MOVE_CONTINUE; how <= LW_MOVE_STEP_INSTRUCTION; how++)
      g_assert_true (letters[lw_freeze_mode_get_movers (mode, how)] ==
                     expected[mode][how != LW_MOVE_CONTINUE]);
}

static void
walk_to_barrier (Run *run, const char *movers)
{
  assert_move (run, STEP_OVER, DONE, 11, movers);
  assert_move (run, STEP_INTO, DONE, 2, movers);
  assert_move (run, STEP_OUT, DONE, 11, movers);
  assert_move (run, STEP_OVER, DONE, 12, movers);
  assert_move (run, STEP_INTO, DONE, 13, movers);
}

static void
test_warp_steps (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_STEP_WARP);
  walk_to_barrier (&run, "-x----");
  assert_move (&run, STEP_OVER, HELD, 13, "------");
  assert_move (&run, STEP_OVER, DONE, 14, "xxx---");
  g_assert_true (run.outcome.released);
  assert_move (&run, STEP_OVER, DONE, 15, "-x----");
  assert_move (&run, STEP_OVER, WARP_EXITED, 0, "-x----");
}

static void
test_block_steps (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_STEP_BLOCK);
  assert_move (&run, STEP_OVER, DONE, 11, "xxx---");
  g_assert_cmpuint (run.gpu.n_substeps, ==, SIM_WARPS_PER_BLOCK);
  assert_move (&run, STEP_OVER, DONE, 12, "xxx---");
  assert_move (&run, STEP_OVER, DONE, 13, "xxx---");
  assert_move (&run, STEP_OVER, DONE, 14, "xxx---");
  g_assert_false (run.outcome.released);
  for (guint i = 0; i < SIM_WARPS_PER_BLOCK; i++)
    g_assert_cmpint (sim_line (&run.gpu, i), ==, 14);
}

static void
test_block_calls (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_RESUME_BLOCK);
  walk_to_barrier (&run, "xxx---");
}

static void
test_free_steps (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_RESUME_ALL);
  walk_to_barrier (&run, "xxxxxx");
}

static void
test_warp_run (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_RESUME_WARP);
  run.gpu.breakpoint = sim_address (1, 2);
  assert_move (&run, CONTINUE, HIT, 3, "-x----");
  run.gpu.breakpoint = 1;
  assert_move (&run, CONTINUE, HELD, 13, "-x----");
  assert_move (&run, CONTINUE, WARP_EXITED, 0, "xxx---");
  g_assert_cmpint (sim_line (&run.gpu, 0), ==, 14);
}

static void
test_block_run (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_RESUME_BLOCK);
  run.gpu.breakpoint = sim_address (0, 11);
  assert_move (&run, CONTINUE, HIT, 15, "xxx---");
  g_assert_cmpuint (run.outcome.thread.thread.x, ==, FOCUS * LW_WARP_SIZE);
  assert_move (&run, CONTINUE, BLOCK_EXITED, 0, "xxx---");
}

static void
test_release_preference (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_STEP_WARP);
  run.request.release_barriers = TRUE;
  walk_to_barrier (&run, "-x----");
  assert_move (&run, STEP_OVER, DONE, 14, "xxx---");
}

static void
test_barrier_in_callee (void)
{
  g_auto (Run) run;

  run_init (&run, hidden_barrier, LW_FREEZE_STEP_WARP);
  assert_move (&run, STEP_OVER, HELD, 6, "-x----");
  assert_move (&run, STEP_OUT, DONE, 31, "xxx---");
  assert_move (&run, STEP_OUT, KERNEL_END, 31, "-x----");
}

static void
test_barrier_in_library (void)
{
  g_auto (Run) run;

  run_init (&run, grouping, LW_FREEZE_STEP_WARP);
  assert_move (&run, STEP_OVER, DONE, 51, "-x----");
  assert_move (&run, STEP_OVER, HELD, 406, "-x----");
  g_assert_cmpuint (run.outcome.frame, ==, 1);
  run.request.frame = run.outcome.frame;
  assert_move (&run, STEP_OVER, DONE, 52, "xxx---");
  g_assert_cmpuint (run.outcome.frame, ==, 0);

  /* The others were left inside the library, and finish the line that called it. */
  g_assert_cmpint (sim_line (&run.gpu, 0), ==, 407);
  run.mode = LW_FREEZE_STEP_BLOCK;
  run.request.frame = 0;
  move (&run, LW_MOVE_STEP_OVER);
  g_assert_cmpint (sim_line (&run.gpu, 0), ==, 52);
}

static void
test_steps_within_library (void)
{
  g_auto (Run) run;

  run_init (&run, grouping, LW_FREEZE_STEP_BLOCK);
  assert_move (&run, STEP_OVER, DONE, 51, "xxx---");
  assert_move (&run, STEP_INTO, DONE, 406, "xxx---");
  assert_move (&run, STEP_OVER, DONE, 407, "xxx---");
  g_assert_cmpuint (run.outcome.frame, ==, 0);
  g_assert_cmpint (sim_line (&run.gpu, 0), ==, 407);
}

/* Line 71 is a library's inlined code, and line 72 a library's function that calls the user's. */
static void
test_just_my_code (void)
{
  static const SimOp calling_kernel[] = {
    { 70, "MOV" },        { 410, "MOV", 71 }, { 411, "MOV", 71 }, { 412, "MOV", 71 }, { 72, "MOV" },
    { 72, "CALL.ABS 1" }, { 72, "MOV" },      { 73, "MOV" },      { 73, "EXIT" },     { 0 },
  };
  static const SimOp algorithm[] = {
    { 420, "MOV" }, { 421, "MOV" },     { 422, "CALL.ABS 2" },
    { 423, "MOV" }, { 423, "RET.ABS" }, { 0 },
  };
  static const SimOp *const calling[] = { calling_kernel, algorithm, callee, NULL };
  static const LwFreezeMode modes[] = { LW_FREEZE_STEP_WARP, LW_FREEZE_RESUME_ALL };

  for (guint i = 0; i < G_N_ELEMENTS (modes); i++)
    {
      static const int lines[] = { 410, 72, 2, 3, 72, 73 };
      g_auto (Run) run;

      run_init (&run, calling, modes[i]);
      run.request.just_my_code = TRUE;
      for (guint j = 0; j < G_N_ELEMENTS (lines); j++)
        {
          move (&run, LW_MOVE_STEP_INTO);
          g_assert_cmpint (sim_line (&run.gpu, FOCUS), ==, lines[j]);
          run.request.frame = run.outcome.frame;
        }
    }
}

static void
test_failed_crossing (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_STEP_BLOCK);
  walk_to_barrier (&run, "xxx---");
  run.gpu.barrier_failures = 3;
  assert_move (&run, STEP_OVER, REFUSED, 13, "------");
  assert_move (&run, STEP_OVER, DONE, 14, "xxx---");
}

static void
test_join (void)
{
  g_auto (Run) run;

  run_init (&run, branching, LW_FREEZE_STEP_BLOCK);
  assert_move (&run, STEP_OVER, DONE, 42, "xxx---");
  g_assert_cmpint (sim_line (&run.gpu, 0), ==, 41);
}

static void
test_deadlock (void)
{
  g_auto (Run) run;

  run_init (&run, deadlock, LW_FREEZE_RESUME_WARP);
  assert_move (&run, CONTINUE, HELD, 22, "-x----");
  assert_move (&run, STEP_OVER, STUCK, 22, "x-x---");
  g_assert_cmpuint (run.outcome.missing_warp, ==, 2);
  g_assert_cmpint (run.outcome.missing_line, ==, 21);
}

/* It has run on to line 14, and is shown on line 13. */
static void
test_step_from_a_wait (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_STEP_WARP);
  run.gpu.warps[FOCUS].pcs[0] = sim_address (0, 10);
  run.gpu.warps[FOCUS].has_arrived = TRUE;
  run.request.wait = LW_WAIT_BARRIER;
  assert_move (&run, STEP_OVER, HELD, 14, "------");
  assert_move (&run, STEP_OVER, DONE, 14, "x-x---");
}

static void
test_break_all (void)
{
  g_auto (Run) run;

  run_init (&run, deadlock, LW_FREEZE_RESUME_WARP);
  run.request.thread = sim_thread (2);
  run.gpu.substeps_left = 50;
  assert_move (&run, CONTINUE, HALTED, 20, "--x---");
}

static void
choose (Run *run, guint warp, gboolean is_frozen)
{
  LwFocus thread = sim_thread (warp);
  LwWarpChoice choice = { thread.kernel, thread.block, warp % SIM_WARPS_PER_BLOCK, is_frozen };

  g_array_append_val (run->choices, choice);
}

/* The other block is not released for its one thawed warp. */
static void
test_thawed_warps (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_STEP_WARP);
  choose (&run, 2, FALSE);
  choose (&run, 4, FALSE);
  walk_to_barrier (&run, "-xx-x-");
  assert_move (&run, STEP_OVER, HELD, 13, "------");
  assert_move (&run, STEP_OVER, DONE, 14, "xxx---");
  assert_move (&run, STEP_OVER, DONE, 15, "-xx---");
  g_assert_cmpint (sim_line (&run.gpu, 4), ==, 13);
}

static void
test_thawed_block (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_RESUME_BLOCK);
  for (guint warp = SIM_WARPS_PER_BLOCK; warp < SIM_WARPS; warp++)
    choose (&run, warp, FALSE);
  walk_to_barrier (&run, "xxxxxx");
  assert_move (&run, STEP_OVER, DONE, 14, "xxxxxx");
  g_assert_false (run.outcome.released);
  assert_move (&run, CONTINUE, BLOCK_EXITED, 0, "xxxxxx");
}

/* Not even a barrier takes it along. */
static void
test_frozen_warp (void)
{
  g_auto (Run) run;

  run_init (&run, program, LW_FREEZE_STEP_BLOCK);
  run.request.release_barriers = TRUE;
  choose (&run, 2, TRUE);
  walk_to_barrier (&run, "xx----");
  assert_move (&run, STEP_OVER, BLOCKED, 13, "------");
  assert_move (&run, STEP_OVER, BLOCKED, 13, "------");
  g_assert_cmpuint (run.outcome.missing_warp, ==, 2);

  g_array_set_size (run.choices, 0);
  assert_move (&run, STEP_OVER, DONE, 14, "xxx---");
}

/* Each step goes on in the frame that the last one has shown. */
static void
step_over_inlined (Run *run, int line, guint frame)
{
  move (run, LW_MOVE_STEP_OVER);
  g_assert_cmpint (run->outcome.kind, ==, LW_OUTCOME_DONE);
  g_assert_cmpint (sim_line (&run->gpu, FOCUS), ==, line);
  g_assert_cmpuint (run->outcome.frame, ==, frame);
  run->request.frame = frame;
}

static void
test_inlined_code (void)
{
  g_auto (Run) frozen;
  g_auto (Run) free;

  run_init (&frozen, inlining, LW_FREEZE_STEP_WARP);
  run_init (&free, inlining, LW_FREEZE_RESUME_ALL);
  for (guint i = 0; i < 2; i++)
    {
      step_over_inlined (i == 0 ? &frozen : &free, 301, 1);
      step_over_inlined (i == 0 ? &frozen : &free, 311, 1);
      step_over_inlined (i == 0 ? &frozen : &free, 63, 0);
    }
  g_assert_cmpuint (free.gpu.n_substeps, ==, 3);
  g_assert_cmpint (sim_line (&frozen.gpu, 0), ==, 60);
}

static void
test_release (void)
{
  g_auto (Run) run;

  run_init (&run, inlining, LW_FREEZE_STEP_BLOCK);
  step_over_inlined (&run, 301, 1);
  g_assert_cmpstr (run.moved, ==, "xxx---");

  run.gpu.release_at = run.gpu.n_substeps + SIM_WARPS_PER_BLOCK;
  step_over_inlined (&run, 311, 1);
  g_assert_cmpstr (run.moved, ==, "xxxxxx");
  g_assert_cmpuint (run.gpu.n_substeps, ==, run.gpu.release_at + 1);
}

static void
test_break_all_in_inlined_code (void)
{
  g_auto (Run) run;

  run_init (&run, inlining, LW_FREEZE_STEP_WARP);
  step_over_inlined (&run, 301, 1);
  step_over_inlined (&run, 311, 1);

  run.gpu.substeps_left = 1;
  assert_move (&run, STEP_OVER, HALTED, 321, "-x----");
  g_assert_cmpuint (run.outcome.frame, ==, 2);

  run.gpu.substeps_left = 100;
  run.request.frame = run.outcome.frame;
  step_over_inlined (&run, 63, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/stepper/table", test_table);
  g_test_add_func ("/stepper/warp-steps", test_warp_steps);
  g_test_add_func ("/stepper/block-steps", test_block_steps);
  g_test_add_func ("/stepper/block-calls", test_block_calls);
  g_test_add_func ("/stepper/free-steps", test_free_steps);
  g_test_add_func ("/stepper/warp-run", test_warp_run);
  g_test_add_func ("/stepper/block-run", test_block_run);
  g_test_add_func ("/stepper/release-preference", test_release_preference);
  g_test_add_func ("/stepper/barrier-in-callee", test_barrier_in_callee);
  g_test_add_func ("/stepper/barrier-in-library", test_barrier_in_library);
  g_test_add_func ("/stepper/just-my-code", test_just_my_code);
  g_test_add_func ("/stepper/steps-within-library", test_steps_within_library);
  g_test_add_func ("/stepper/failed-crossing", test_failed_crossing);
  g_test_add_func ("/stepper/join", test_join);
  g_test_add_func ("/stepper/deadlock", test_deadlock);
  g_test_add_func ("/stepper/step-from-a-wait", test_step_from_a_wait);
  g_test_add_func ("/stepper/break-all", test_break_all);
  g_test_add_func ("/stepper/inlined-code", test_inlined_code);
  g_test_add_func ("/stepper/release", test_release);
  g_test_add_func ("/stepper/break-all-in-inlined-code", test_break_all_in_inlined_code);
  g_test_add_func ("/stepper/thawed-warps", test_thawed_warps);
  g_test_add_func ("/stepper/thawed-block", test_thawed_block);
  g_test_add_func ("/stepper/frozen-warp", test_frozen_warp);
  return g_test_run ();
}
