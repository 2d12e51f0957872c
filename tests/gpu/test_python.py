"""A Triton kernel under Python."""
import shutil
import subprocess

from harness import CUDA_GDB, PROGRAMS, Case, line_of, needs_gpu

FIND = "from importlib.util import find_spec; assert find_spec('triton') and find_spec('torch')"


@needs_gpu
class Triton(Case):
    def test_breakpoint_in_a_kernel(self):
        if subprocess.run([shutil.which("python3"), "-c", FIND], capture_output=True).returncode:
            self.skipTest("python3 lacks Triton or PyTorch")
        line = line_of("triton_add.py", "load")
        app = self.start("--debugger", CUDA_GDB, PROGRAMS / "triton_add.py",
                         env={"TRITON_CACHE_DIR": self.folder})
        app.do(f"break triton_add.py:{line}", "start &")
        with self.subTest("progress"):
            app.until(lambda: "libraries loaded" in app.do()["message"], patience=15)
        app.until(lambda: app.do()["state"] != "running", patience=150)

        status = app.do()
        self.assertEqual((status["state"], status["file"], status["line"]),
                         ("stopped", "triton_add.py", line), status)
        with self.subTest("focus"):
            self.assertEqual(app.do("focus block (1,0,0) thread (5,0,0)")["thread"], "(5,0,0)")
        app.do("delete-breakpoints", "continue")
        app.until(lambda: app.do()["state"], "exited")
        self.assertIn(f"sum {sum(range(1, 257))}", app.print("terminal")["text"])
