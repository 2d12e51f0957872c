"""--demo, in each of its forms that this machine can show."""
import os
import shutil
import unittest

from harness import CUDA_GDB, Case, display, needs_cuda_gdb, rows_by_name
from harness.tools import HAS_GPU, NVCC


class Demo(Case):
    @needs_cuda_gdb
    def test_lands_on_a_diverged_warp(self):
        scratch = self.folder / "tmp"
        scratch.mkdir()
        app = self.start("--demo", "--debugger", CUDA_GDB, env={"TMPDIR": str(scratch)})
        status = app.print("status")
        self.assertEqual((status["file"], status["line"], status["thread"]),
                         ("lab.cu", 29, "(0,0,0)"), status)
        self.assertIn("is live" if HAS_GPU and NVCC else "GPU dump", status["banner"])
        display.keep_screenshot("demo")

        lanes = app.rows("warp-watch-1")
        self.assertEqual([row["state"] for row in lanes],
                         ["focus"] + 15 * ["same"] + 16 * ["diverged"])
        self.assertEqual([row["cells"][0]["text"] for row in lanes], [str(n) for n in range(32)])
        self.assertEqual(rows_by_name(app.rows("locals"))["low_only"], "1000")
        self.assertEqual(rows_by_name(app.rows("watch-1"))["low_only + value"], "1000")
        self.assertEqual(app.print("memory-1")["space"], "global")
        self.assertEqual(app.print("cuda-info")["total"], 2)

        self.assertEqual([row["line"] for row in app.rows("timeline")], [25, 27, 28, 29])
        app.menu("Debug", "Step Back")
        app.until(lambda: app.do()["line"], 28)
        self.assertEqual([strip["line"] for strip in app.print("source")["strips"]], [28, 31])
        self.assertEqual([row["cells"][2]["text"] for row in app.rows("warp-watch-1")[:16]],
                         [str(10 * lane) for lane in range(16)])

        folder, = scratch.glob("lanewise-demo-*")
        self.assertEqual(folder.stat().st_mode & 0o077, 0)
        self.finish(app)
        self.assertEqual([name for name in os.listdir(scratch) if "lanewise" in name], [])

    @needs_cuda_gdb
    def test_from_the_start_page_and_again(self):
        app = self.start_interactive("--debugger", CUDA_GDB)
        app.click("window", "Try the Demo")
        app.until(lambda: app.print("status")["line"], 29)
        self.assertEqual(app.do("demo")["line"], 29)
        self.assertEqual(len(app.rows("warp-watch-1")[0]["cells"]), 3)

    @unittest.skipUnless(shutil.which("gdb"), "gdb is not installed")
    def test_with_plain_gdb(self):
        app = self.start("--demo", "--debugger", shutil.which("gdb"))
        status = app.print("status")
        self.assertEqual((status["state"], status["file"]), ("stopped", "host.c"), status)
        self.assertIn("install cuda-gdb", status["banner"])
        self.assertEqual(len(app.rows("timeline")), 4)
        self.assertEqual(rows_by_name(app.rows("watch-1"))["ball.speed"], "-0.5")
