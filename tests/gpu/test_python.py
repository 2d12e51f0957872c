"""Kernels under Python: of Triton, Numba and a PyTorch extension."""
import shutil
import subprocess

from harness import CUDA_GDB, PROGRAMS, Case, line_of, needs_gpu
from harness.known_libraries import check_numba
from harness.memory import show_array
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
        source = PROGRAMS / "torch_scale.cu"
        app.do(f"break {source}:{line_of(source.name, 'launch')}", f"break {source}:{line}",
               "start &")
        app.until(lambda: app.do()["state"], "stopped", patience=240)
        numbers = [[str(8 * i + j) for j in range(8)] for i in range(4)]
        with self.subTest("tensors on the GPU, from host code"):
            self.assertEqual(app.watch("data", "turned(5, 2)"), [
                "float32, cuda:0, shape = (4, 8) {0, 1, 2, 3, 4, 5, 6, 7, …}", "21"])
            self.assertEqual(show_array(app, "turned")["rows"], list(map(list, zip(*numbers))))

        app.do("continue")
        app.until(lambda: app.do()["line"], line)
        with self.subTest("a packed accessor in the kernel"):
            self.assertEqual(app.watch("data(2, 5)", "data.size(1)"), ["21", "8"])
            self.assertEqual(show_array(app, "data")["rows"], numbers)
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
