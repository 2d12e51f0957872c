"""Stepping one warp through what makes cuda-gdb let the others go, or hang."""
import time

from harness import Case, line_of, needs_gpu
from harness.warps import lines, moved, positions


def line(marker):
    return line_of("freeze.cu", marker)


@needs_gpu
class Stepping(Case):
    def walk(self, app, *steps, movers=frozenset({(0, 0)})):
        for action, marker in steps:
            before = positions(app)
            status = app.do(action)
            note = f"{action} to {marker}: {status}"
            self.assertEqual((status["line"], status["thread"]), (line(marker), "(0,0,0)"), note)
            self.assertEqual(moved(before, positions(app)), movers, note)
        return status

    def test_over_calls_of_every_kind(self):
        app = self.run_to("freeze.cu", "calls", "calls")
        self.walk(app, *[("step-over", marker) for marker in
                         ("twice", "thrice", "if", "printf", "library", "call_meet")])
        self.assertIn("barrier", self.walk(app, ("step-over", "meet"))["banner"])
        self.walk(app, ("step-out", "after_meet"),
                  movers={(0, 0), (0, 1)})

        status = app.do("step-out")
        self.assertIn("no caller", status["message"])
        self.assertIn("warp has exited", app.do("step-out")["message"])
        self.assertNotIn("let frozen warps move", app.print("output")["text"])

    def test_into_only_what_has_source(self):
        app = self.run_to("freeze.cu", "twice", "calls")
        status = app.do("step-into")
        self.assertEqual((status["function"], app.watch("x")), ("twice", ["7"]), status)
        self.walk(app, ("step-out", "twice"), ("step-over", "thrice"), ("step-into", "inlined"),
                  ("step-out", "thrice"), ("step-over", "if"), ("step-into", "printf"),
                  ("step-into", "library"), ("step-into", "call_meet"))

        before = positions(app)
        app.do("step-instruction")
        self.assertEqual(int(positions(app)[0, 0][0], 16), int(before[0, 0][0], 16) + 16)

    def test_conditions_and_tracepoints_in_a_frozen_run(self):
        app = self.open_program("freeze.cu", "rounds")
        app.do(f"break freeze.cu:{line('rounds')} if threadIdx.x == 0", "start",
               "freeze resume-block", "focus block (0,0,0) thread (0,0,0)",
               f"break freeze.cu:{line('round')} if round == 2 && @threadIdx(40,0,0)",
               f"break freeze.cu:{line('store')} if index < 2", "break-log total is {total}")
        status = app.do("continue")
        self.assertEqual((status["line"], status["block"], status["thread"]),
                         (line("round"), "(0,0,0)", "(40,0,0)"), status)
        self.assertEqual(app.watch("round", "total"), ["2", str(40 + 41)])

        self.assertIn("block has exited", app.do("continue")["message"])
        self.assertEqual(lines(app), dict.fromkeys([(1, 0), (1, 1)], line("rounds")))
        self.assertEqual([text for text in app.print("output")["text"].splitlines()
                          if "total is" in text],
                         ["block (0,0,0) thread (0,0,0): total is 3",
                          "block (0,0,0) thread (1,0,0): total is 6"])

    def test_the_preference_releases_barriers(self):
        app = self.run_to("freeze.cu", "rounds", "rounds")
        app.do("freeze resume-warp", "release-barriers on")
        self.walk(app, (f"run-to freeze.cu:{line('store')}", "store"), movers={(0, 0), (0, 1)})
        self.assertEqual(app.watch("total"), ["3"])

    def test_break_all_ends_a_frozen_run(self):
        app = self.run_to("freeze.cu", "forever", "forever")
        before = positions(app)
        app.do("freeze resume-warp", "continue &")
        app.until(lambda: "alone" in app.print("status")["message"])
        status = app.do("break-all")
        self.assertEqual((status["state"], status["thread"]), ("stopped", "(0,0,0)"), status)
        print(f"# Break All in a frozen run: {status['ms']:.0f} ms")
        self.assertEqual(moved(before, positions(app)), {(0, 0)})

    def test_a_diverged_lane_keeps_the_focus(self):
        app = self.open_program("lab.cu", "diverge")
        app.do("break lab.cu:29", "start", "delete-breakpoints", "focus lane 20")
        for expected in (32, 34, 35, 37):
            status = app.do("step-over")
            self.assertEqual((status["line"], status["thread"]), (expected, "(20,0,0)"), status)
        self.assertEqual(lines(app)[0, 1], 29)

    def test_no_step_is_made_across_a_deadlock(self):
        app = self.open_program("lab.cu", "deadlock")
        app.do("break lab.cu:91", "start", "delete-breakpoints", "continue &")
        time.sleep(0.5)
        app.do("break-all", "focus block (0,0,0) thread (0,0,0)")
        self.assertIn("barrier", app.do("step-over")["banner"])
        status = app.do("step-over")
        self.assertEqual(status["state"], "stopped", status)
        self.assertRegex(status["banner"], "Warp 2 .* line 92")
        self.assertEqual(app.do("focus block (0,0,0) thread (64,0,0)")["line"], 92)
