"""The ten cells of the Freeze table, on lab's two blocks of three warps."""
from harness import Case, line_of, needs_gpu
from harness.warps import lines, moved, positions

FIRST, SECOND = line_of("lab.cu", "first"), line_of("lab.cu", "second")
CALL, BARRIER, IN_CALLEE = FIRST + 2, SECOND + 1, 19
WARP = {(0, 1)}
BLOCK = {(0, 0), (0, 1), (0, 2)}
ALL = BLOCK | {(1, 0), (1, 1), (1, 2)}
THREAD = ("(0,0,0)", "(37,0,0)")


@needs_gpu
class Table(Case):
    def begin(self, mode):
        app = self.run_to("lab.cu", "first", "progress")
        app.do(f"freeze {mode}", "focus block (0,0,0) thread (37,0,0)")
        self.assertEqual(lines(app), dict.fromkeys(ALL, FIRST))
        return app

    def check(self, app, action, line, movers):
        """Every mover, and no other warp, must have moved."""
        before = positions(app)
        status = app.do(action)
        after = positions(app)
        note = f"{action}: {status}\n{before}\n{after}"
        self.assertEqual((status["line"], status["block"], status["thread"]), (line, *THREAD), note)
        self.assertEqual(moved(before, after), movers, note)
        return status

    def check_steps(self, mode, movers):
        app = self.begin(mode)
        frozen = {(row["Block"], row["Warp"]) for row in app.rows("cuda-info")
                  if row["Frozen"] == "Yes"}
        self.assertEqual(len(frozen), len(ALL - movers), app.rows("cuda-info"))

        for action, line in [("step-over", FIRST + 1), ("step-into", CALL),
                             ("step-into", IN_CALLEE), ("step-over", IN_CALLEE + 1),
                             ("step-out", CALL), ("step-over", CALL + 1), ("step-over", SECOND),
                             ("step-into", BARRIER)]:
            self.check(app, action, line, movers)
            self.assertEqual({lines(app)[warp] for warp in movers}, {line})

        if movers == WARP:
            status = self.check(app, "step-over", BARRIER, WARP)
            self.assertIn("barrier", status["banner"])
        status = self.check(app, "step-over", BARRIER + 1, BLOCK)
        self.assertIsNone(status["banner"])
        self.assertEqual(app.watch("total"), [str(1 + 2 + 3701 + 4 + 5)])
        self.check(app, "step-over", BARRIER + 2, movers)
        self.assertNotIn("let frozen warps move", app.print("output")["text"])

    def check_run(self, mode, movers):
        app = self.begin(mode)
        self.check(app, "step-over", FIRST + 1, WARP if "warp" in mode else BLOCK)
        self.check(app, "step-over", CALL, WARP if "warp" in mode else BLOCK)
        status = self.check(app, f"run-to lab.cu:{CALL + 1}", CALL + 1, movers)
        self.assertIn("cursor", status["message"])
        app.do(f"break lab.cu:{BARRIER}")
        status = self.check(app, "continue", BARRIER, movers)
        self.assertIn("breakpoint", status["message"])
        return app

    def test_a_breakpoint_just_past_the_barrier(self):
        app = self.begin("resume-warp")
        app.do(f"break lab.cu:{BARRIER + 1}")
        self.assertIn("barrier", self.check(app, "continue", BARRIER, WARP)["banner"])
        self.assertIn("breakpoint", self.check(app, "continue", BARRIER + 1, BLOCK)["message"])

        status = app.do("freeze resume-block", "focus block (1,0,0) thread (0,0,0)", "continue")
        self.assertEqual((status["line"], status["block"]), (BARRIER + 1, "(1,0,0)"), status)
        self.assertEqual(lines(app), dict.fromkeys(ALL, BARRIER + 1))

    def test_steps_in_step_warp(self):
        self.check_steps("step-warp", WARP)

    def test_steps_in_resume_warp(self):
        self.check_steps("resume-warp", WARP)

    def test_steps_in_step_block(self):
        self.check_steps("step-block", BLOCK)

    def test_steps_in_resume_block(self):
        self.check_steps("resume-block", BLOCK)

    def test_steps_in_resume_all(self):
        app = self.begin("resume-all")
        self.assertEqual({row["Frozen"] for row in app.rows("cuda-info")} & {"Yes"}, set())
        for action, line in [("step-over", FIRST + 1), ("step-over", CALL),
                             ("step-into", IN_CALLEE), ("step-out", CALL), ("step-over", CALL + 1),
                             ("step-over", SECOND), ("step-over", BARRIER),
                             ("step-over", BARRIER + 1)]:
            self.check(app, action, line, ALL)

    def test_runs_in_resume_all(self):
        app = self.begin("resume-all")
        self.check(app, f"run-to lab.cu:{CALL + 1}", CALL + 1, ALL)
        app.do(f"break lab.cu:{BARRIER}")
        self.check(app, "continue", BARRIER, ALL)

    def test_runs_in_step_warp(self):
        self.check_run("step-warp", ALL)

    def test_runs_in_step_block(self):
        self.check_run("step-block", ALL)

    def test_runs_in_resume_warp(self):
        app = self.check_run("resume-warp", WARP)
        self.assertIn("barrier", self.check(app, "continue", BARRIER, WARP)["banner"])
        status = app.do("continue")
        self.assertIn("warp has exited", status["message"])
        self.assertEqual(lines(app), {(0, 0): BARRIER + 1, (0, 2): BARRIER + 1,
                                      **dict.fromkeys(ALL - BLOCK, FIRST)})

    def test_runs_in_resume_block(self):
        app = self.check_run("resume-block", BLOCK)
        status = app.do("continue")
        self.assertIn("block has exited", status["message"])
        self.assertEqual(lines(app), dict.fromkeys(ALL - BLOCK, FIRST))

        status = app.do("delete-breakpoints", "continue")
        self.assertIn("last warp has exited", status["message"])
        self.assertEqual(status["function"], "main")
        status = app.do("continue")
        self.assertEqual(status["state"], "exited", status)
        self.assertEqual(status["freeze"], "step-warp")
