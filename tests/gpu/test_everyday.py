"""Stepping through ordinary code, in which the lanes of a warp go different ways."""
from harness import Case, line_of, needs_gpu
from harness.warps import lines, moved, positions


def line(marker):
    return line_of("everyday.cu", marker)


@needs_gpu
class Everyday(Case):
    def walk(self, app, action, *markers):
        seen = [app.do(action) for _ in markers]
        self.assertEqual([status["line"] for status in seen], [line(name) for name in markers])
        self.assertEqual({status["thread"] for status in seen}, {"(5,0,0)"})

    def test_one_warp(self):
        app = self.run_to("everyday.cu", "start")
        app.do("focus block (0,0,0) thread (5,0,0)")
        before = positions(app)
        with self.subTest("loop and switch"):
            self.walk(app, "step-over", "turn", *2 * ["while", "body", "increment"], "while",
                      "switch", "case_one", "leave_one")
        app.do("freeze resume-warp", f"run-to everyday.cu:{line('call_clamp')}")
        with self.subTest("template and recursion"):
            self.walk(app, "step-into", "clamp")
            self.assertEqual(app.watch("x"), [str(5 + 5 + 2 + 5)])
            self.walk(app, "step-out", "call_clamp")
            self.walk(app, "step-over", "call_factorial")
            self.walk(app, "step-into", "factorial", "recurse", "factorial")
            self.walk(app, "step-over", "recurse")
            self.assertEqual(app.watch("n"), ["2"])
            self.walk(app, "step-out", "recurse", "call_factorial")
        self.assertEqual(moved(before, positions(app)), {(0, 0)})

        status = app.do("release-barriers on", f"run-to everyday.cu:{line('for')}")
        self.assertEqual(status["line"], line("for"), status)
        with self.subTest("reduction"):
            self.walk(app, "step-over", *2 * ["if", "add", "barrier", "for"])
        app.do("freeze resume-block", f"run-to everyday.cu:{line('atomic')}")
        total = sum(min(3 * n + min(n % 4, 2) + 1, 100) + 6 for n in range(64))
        self.assertEqual(app.watch("total"), [str(total)])
        self.assertEqual({lines(app)[1, 0], lines(app)[1, 1]}, {line("start")})
        self.assertNotIn("let frozen warps move", app.print("output")["text"])

    def test_an_optimised_build(self):
        app = self.open_program("everyday.cu", flags=["-O3", "-lineinfo"])
        app.do(f"break everyday.cu:{line('share')}", "start", "delete-breakpoints",
               "release-barriers on", "focus block (0,0,0) thread (5,0,0)")
        for action in 4 * ["step-over", "step-into"]:
            before = positions(app)
            status = app.do(action)
            self.assertEqual((status["state"], status["thread"]), ("stopped", "(5,0,0)"), status)
            self.assertIn(moved(before, positions(app)), [{(0, 0)}, {(0, 0), (0, 1)}], status)

    def test_every_continue_stops(self):
        app = self.open_program("everyday.cu", "rounds")
        app.do(f"break everyday.cu:{line('round')}", "start", "watch round")
        for expected in range(40):
            self.assertEqual(app.rows("watch-1")[0]["value"], str(expected))
            app.do(f"focus lane {expected % 32}", "continue")
        status = app.print("status")
        self.assertEqual(status["state"], "exited", status)
