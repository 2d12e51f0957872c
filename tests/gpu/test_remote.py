"""A kernel behind cuda-gdbserver, on loopback."""
from harness import Case, build, line_of, needs_gpu, rows_by_name
from harness.processes import loopback_address
from harness.tools import find_cuda_tool


@needs_gpu
class Remote(Case):
    def test_kernel_through_a_server(self):
        address = loopback_address()
        line = line_of("lab.cu", "low")
        server = f"{find_cuda_tool('cuda-gdbserver')} {address} {build('lab.cu')} diverge"
        app = self.open_program("lab.cu")
        self.assertIn("Connected", app.do(f"remote {address} {server}")["message"])
        status = app.do(f"break lab.cu:{line}", "continue", "delete-breakpoints", "focus lane 3")
        self.assertEqual((status["line"], status["thread"]), (line, "(3,0,0)"), status)

        with self.subTest("locals"):
            self.assertEqual(rows_by_name(app.rows("locals"))["low_only"], "1003")
        with self.subTest("warp"):
            app.do("warp-watch lane")
            self.assertEqual([row["cells"][-1]["text"] for row in app.rows("warp-watch-1")],
                             [str(lane) for lane in range(32)])
        with self.subTest("memory after a step"):
            app.do("step-over", "memory out", "memory-format i32")
            self.assertEqual(app.rows("memory-1")[0]["cells"][:2], ["1000", "1011"])

        self.assertEqual(app.do("continue")["state"], "exited")
        app.until(lambda: "diverge: no error" in app.print("output")["text"])
