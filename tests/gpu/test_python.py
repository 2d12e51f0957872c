"""Kernels under Python: of Triton, Numba and a PyTorch extension."""
import shutil
import subprocess

from harness import CUDA_GDB, PROGRAMS, Case, line_of, needs_gpu
from harness.known_libraries import check_numba
from harness.warp import WarpTable, each


@needs_gpu
class Python(Case):
    def require(self, module):
        find = f"from importlib.util import find_spec; assert find_spec('{module}')"
        if subprocess.run([shutil.which("python3"), "-c", find], capture_output=True).returncode:
            self.skipTest(f"python3 lacks {module}")

    def test_pytorch_extension(self):
        self.require("torch")
        line = line_of("torch_scale.cu", "scale")
        app = self.start("--debugger", CUDA_GDB, PROGRAMS / "torch_scale.py")
        app.do(f"break {PROGRAMS / 'torch_scale.cu'}:{line}", "start &")
        app.until(lambda: app.do()["state"], "stopped", patience=240)
        self.assertEqual(app.do()["line"], line)
        self.assertEqual(WarpTable.of(app, "before * factor").texts("before * factor"),
                         each(lambda lane: 3 * lane))
        app.do("delete-breakpoints", "continue")
        app.until(lambda: app.do()["state"], "exited")
        self.assertIn(f"sum {3 * sum(range(32))}", app.print("terminal")["text"])

    def test_numba(self):
        self.require("numba")
        app = self.start("--debugger", CUDA_GDB, PROGRAMS / "numba_add.py")
        app.do(f"break numba_add.py:{line_of('numba_add.py', 'add')}", "start")
        check_numba(self, app)
        self.assertEqual(app.do("step-over")["line"], line_of("numba_add.py", "again"))
        self.assertEqual(app.watch("data.data[34]", "data.data[2]"), [str(34 * 34), "0"])

    def test_triton(self):
        self.require("torch")
        self.require("triton")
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
