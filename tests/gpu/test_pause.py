"""Pausing a kernel of a program that would end at any signal."""
from harness import Case, build, line_of, needs_gpu
from harness.processes import loopback_address
from harness.tools import find_cuda_tool

WAIT = line_of("signals.cu", "wait")


@needs_gpu
class Pause(Case):
    def break_into_the_kernel(self, app):
        status = app.do("break-all")
        self.assertEqual((status["state"], status["block"]), ("stopped", "(1,0,0)"), status)
        self.assertIn(status["line"], (WAIT, WAIT + 1))
        return status

    def pause_and_edit(self, app, dock):
        app.until(lambda: "ready" in app.print(dock)["text"])
        self.assertEqual(self.break_into_the_kernel(app)["thread"], "(32,0,0)")
        self.assertEqual(app.watch("flags[1]"), ["1"])

        app.do("focus lane 7", "continue &", "sleep 0.3")
        self.assertEqual(self.break_into_the_kernel(app)["thread"], "(39,0,0)")

        app.do("continue &", "sleep 0.3", f"break signals.cu:{WAIT + 1}")
        app.until(lambda: "breakpoint" in app.print("status")["message"], patience=10)
        app.do("delete-breakpoints")
        self.assertNotIn("got signal", app.print(dock)["text"])

    def test_launched(self):
        app = self.open_program("signals.cu")
        app.do("start &")
        self.pause_and_edit(app, "terminal")

        with self.subTest("a frozen run"):
            app.do("freeze resume-warp", "continue &", "sleep 2")
            self.break_into_the_kernel(app)
            status = app.do("freeze resume-all", "continue &", "sleep 1")
            self.assertEqual(status["state"], "running", status)

    def test_through_a_server(self):
        address = loopback_address()
        app = self.open_program("signals.cu")
        app.do(f"remote {address} {find_cuda_tool('cuda-gdbserver')} {address} "
               f"{build('signals.cu')}", "continue &")
        self.pause_and_edit(app, "output")
