"""Threads that wait, in a running kernel."""
import time

from harness import Case, line_of, needs_gpu
from harness.info import cells, page


def at(marker):
    return line_of("hangs.cu", marker)


@needs_gpu
class Waiting(Case):
    def hang(self, scene, kernel, *breakpoints, **options):
        app = self.open_program("hangs.cu", scene, **options)
        app.do(f"break {kernel}", "start", "delete-breakpoints", *breakpoints, "continue &")
        time.sleep(1)
        app.do("break-all")
        return app

    def test_a_warp_that_waits_on_a_breakpoint_has_not_hit_it(self):
        app = self.hang("leader", "leader", f"break hangs.cu:{at('leader_barrier') + 1}")
        self.assertEqual(cells(page(app, "warps")["rows"][1:], "Status", "Source"),
                         [("At Barrier", f"hangs.cu:{at('leader_barrier')}")] * 2)
        for action in "focus block (0,0,0) thread (32,0,0)", "step-over":
            status = app.do(action)
            self.assertEqual((status["line"], status["waiting"]), (at("leader_barrier"), "barrier"))
        self.assertIn("barrier", status["banner"])

    def test_a_hang_in_an_optimised_library(self):
        app = self.hang("library", "library_barrier", flags=("-O3", "-lineinfo"))
        status = app.do("focus block (0,0,0) thread (40,0,0)")
        self.assertEqual((status["file"], status["line"]), ("hangs.cu", at("second_wait")))

    def test_a_warp_that_has_passed_is_not_put_back(self):
        app = self.open_program("hangs.cu", "rounds")
        line = at("rounds_barrier") + 1
        status = app.do(f"break hangs.cu:{line}", "start")
        self.assertEqual((status["line"], status["waiting"]), (line, None))
        app.do("delete-breakpoints", "step-over")
        self.assertEqual({row["Status"] for row in page(app, "warps")["rows"]}, {"Stopped"})

    def test_a_breakpoint_on_a_line_without_code_binds_in_the_kernel(self):
        app = self.open_program("lab.cu", "diverge")
        app.do("break lab.cu:24", "break lab.cu:33", "start")
        self.assertEqual([row["bound"] for row in app.rows("breakpoints")], [True, True])
