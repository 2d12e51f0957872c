"""Attaching to a running kernel, and a snapshot of it."""
from harness import CUDA_GDB, Case, build, line_of, needs_gpu, rows_by_name
from harness.processes import spawn


@needs_gpu
class Attach(Case):
    def test_attach_and_detach(self):
        process = spawn(self, build("waiting.cu"))
        self.assertEqual(process.stdout.readline(), "ready\n")
        app = self.start("--debugger", CUDA_GDB, "--attach", str(process.pid))
        status = app.do()
        self.assertEqual((status["state"], status["file"], status["line"], status["block"]),
                         ("stopped", "waiting.cu", line_of("waiting.cu", "wait"), "(0,0,0)"),
                         status)
        with self.subTest("values"):
            app.do("focus lane 7")
            self.assertEqual(rows_by_name(app.rows("locals"))["mark"], "21")

        self.assertEqual(app.do("continue &", "sleep 0.5")["state"], "running")
        self.assertEqual(app.do("detach", "sleep 0")["state"], "idle")
        self.assertEqual(app.close(), 0)
        self.assertEqual(process.communicate("\n", timeout=20)[0], "21 no error\n")

    def test_snapshot(self):
        path = self.folder / "my snapshot.nvcudmp"
        app = self.run_to("lab.cu", "low", "diverge")
        self.assertIn("Saved the snapshot", app.do(f"snapshot {path}")["message"])
        self.assertLess(path.stat().st_size, 200 << 20)
        self.assertEqual(list(self.folder.glob(".lanewise*")), [])
        self.assertEqual(app.do("step-over")["state"], "stopped")

        status = app.do(f"open {path}", "focus block (0,0,0) thread (3,0,0)")
        self.assertEqual((status["file"], status["line"]), ("lab.cu", line_of("lab.cu", "low")))
        self.assertEqual(rows_by_name(app.rows("locals"))["low_only"], "1003")
