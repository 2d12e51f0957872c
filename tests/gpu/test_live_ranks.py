"""Two live ranks of torchrun's, on one GPU."""
import shutil
import unittest

from harness import CUDA_GDB, PROGRAMS, Case, build, display, line_of, needs_gpu
from harness.ranks import places, values
from harness.warp import WarpTable, each

TORCHRUN = "torchrun --nproc-per-node 2 --master-addr 127.0.0.1"


@needs_gpu
@unittest.skipUnless(shutil.which("torchrun"), "torchrun is not installed")
class Torchrun(Case):
    def open(self, launcher, *arguments):
        return self.start("--debugger", CUDA_GDB, "--launcher", launcher, *arguments,
                          env={"LANEWISE_SHARED_DIR": self.folder, "TRITON_CACHE_DIR": self.folder})

    def test_two_ranks_in_a_kernel(self):
        launch, value, store = (line_of("rank_sum.cu", name)
                                for name in ("launch", "value", "store"))
        app = self.open(TORCHRUN + " --no-python", build("rank_sum.cu"))
        app.do("rank-patience 30", f"break rank_sum.cu:{launch}", f"break rank_sum.cu:{value}",
               "start")
        self.assertEqual(places(app), [launch] * 2)
        self.assertIn("shared among ranks 0 and 1", app.print("ranks")["summary"])

        app.do("continue")
        self.assertEqual(places(app), [value] * 2)
        self.assertEqual(values(app, "base"), ["0", "1000"])
        app.do("step-over")
        self.assertEqual(places(app), [store] * 2)
        for rank in 1, 0:
            app.do(f"rank {rank}")
            self.assertEqual(WarpTable.of(app, "value").texts("value"),
                             each(lambda lane: 1000 * rank + lane))
        app.do("focus thread (5,0,0)")
        self.assertEqual(values(app, "value"), ["5", "1005"])
        display.keep_screenshot("live-ranks")

        self.assertEqual(app.do("continue")["state"], "exited")
        for rank in 0, 1:
            self.assertIn(f"rank {rank}: sum {32000 * rank + sum(range(32))}",
                          app.print("terminal")["text"])

    def test_one_rank_of_a_python_script(self):
        line = line_of("rank_add.py", "add")
        app = self.open(TORCHRUN, "--ranks", "1", PROGRAMS / "rank_add.py")
        app.do(f"break rank_add.py:{line}", "start &")
        app.until(lambda: places(app), ["not-debugged", line], patience=150)
        ranks = app.print("ranks")
        self.assertIsNone(ranks["summary"])
        self.assertEqual([branch["kind"] for branch in ranks["stacks"]], ["gpu", "python"])
        app.do("delete-breakpoints", "continue")
        app.until(lambda: app.do()["state"], "exited")
        app.until(lambda: all(f"rank {rank}: total {128 * 3}" in app.print("terminal")["text"]
                              for rank in (0, 1)))
