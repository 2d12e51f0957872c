"""Live kernels behind a command: ssh to this machine if it has a server to start, else env."""
import math
import os

from harness import CUDA_GDB, CliCase, build, line_of, needs_gpu, rows_by_name
from harness.faults import FAULTING, faulting_in
from harness.findings import DEBUG
from harness.memory import read_npy, show_array
from harness.processes import descendants, is_alive, status_of
from harness.recorder import at, listed
from harness.ssh import SSHD, Sshd, cut_link
from harness.tools import PROGRAMS

SIDE = 1024


@needs_gpu
class Via(CliCase):
    def setUp(self):
        super().setUp()
        server = Sshd(self) if SSHD else None
        self.command = server.command if server else "env"
        self.far_parent = server.process.pid if server else os.getpid()
        # The test’s tools may not be on the PATH of a login.
        self.command += f" env PATH={os.environ['PATH']}"

    def start(self, *arguments, env=None):
        return super().start("--via", self.command, *arguments, env=env)

    def test_a_kernel_and_its_snapshot(self):
        app = self.run_to("lab.cu", "low", "diverge")
        app.do("focus lane 3", "warp-watch lane")
        self.assertEqual(rows_by_name(app.rows("locals"))["low_only"], "1003")
        self.assertEqual([row["cells"][-1]["text"] for row in app.rows("warp-watch-1")],
                         [str(lane) for lane in range(32)])
        self.assertEqual(listed(app, "launches", "Name"), [("diverge",)])

        path = self.folder / "my snapshots" / "low.nvcudmp"
        path.parent.mkdir()
        self.assertIn("Saved the snapshot", app.do(f"snapshot {path}")["message"])
        self.assertEqual(sorted(file.suffix for file in path.parent.iterdir()),
                         [".lwrec", ".nvcudmp"])
        app.do("step-over", "memory out", "memory-format i32")
        self.assertEqual(app.rows("memory-1")[0]["cells"][:2], ["1000", "1011"])
        self.assertEqual(app.do("continue")["state"], "exited")
        self.assertIn("diverge: no error", app.print("terminal")["text"])

        status = app.do(f"open {path}", "focus block (0,0,0) thread (3,0,0)")
        self.assertEqual(status["line"], line_of("lab.cu", "low"))
        self.assertEqual(rows_by_name(app.rows("locals"))["low_only"], "1003")

    def test_the_recorder(self):
        app = self.run_to("recorded.cu", "listed", "kinds")
        self.assertEqual(listed(app, "allocations", "Size", "Source")[0],
                         ("4000", at("recorded.cu", "plain")))

    def test_a_million_floats(self):
        app = self.run_to("memory.cu", "filled")
        show_array(app, "matrix", f"{SIDE}, {SIDE}")
        app.do(f"array-export {self.folder}/matrix.npy")
        values = read_npy(self.folder / "matrix.npy")[2]
        self.assertEqual([i for i, value in enumerate(values) if value != i], [700 * SIDE + 300])
        self.assertTrue(math.isnan(values[700 * SIDE + 300]))

    def test_the_memory_checker(self):
        app = self.open_program("lab.cu", "misaligned")
        app.do("check-memory")
        finding = app.rows("memory-checker")[0]
        self.assertEqual((finding["line"], faulting_in(finding)), (73, FAULTING["misaligned"]))
        status = app.do("debug-finding")
        self.assertEqual((status["state"], status["line"]), ("stopped", 73))

    def test_the_first_nan(self):
        app = self.open_program("stores.cu", "loop", flags=DEBUG)
        status = app.do("find-nan", "debug-finding")
        self.assertEqual((status["state"], status["line"], status["thread"]),
                         ("stopped", line_of("stores.cu", "keep"), "(7,0,0)"))

    def test_break_all_and_a_lost_connection(self):
        self.command = f"{PROGRAMS}/slow_link.py 2 {self.command}"
        app = self.start("--debugger", CUDA_GDB, build("signals.cu"))
        app.do("start &")
        app.until(lambda: "ready" in app.print("terminal")["text"])
        self.assertEqual(app.do("break-all")["block"], "(1,0,0)")
        self.assertEqual(app.watch("flags[1]"), ["1"])

        app.do("continue &")
        far = [pid for pid in descendants(self.far_parent)
               if (status_of(pid, "Name") or "").startswith(("signals", "cuda-gdb"))]
        self.assertGreaterEqual(len(far), 2)
        cut_link(app)
        app.until(lambda: app.do()["state"], "failed")
        app.until(lambda: any(map(is_alive, far)), False)
