"""The recorder with the real driver. The expected values come from recorded.cu."""
import importlib.util
import shutil
import unittest

from harness import CUDA_GDB, PROGRAMS, CliCase, build, line_of, needs_gpu
from harness.recorder import at, listed

SOURCE = "recorded.cu"


def line(marker):
    return at(SOURCE, marker)


@needs_gpu
class Recorder(CliCase):
    def check_kinds(self, default_stream, *flags):
        app = self.run_to(SOURCE, "listed", "kinds", flags=flags)
        self.assertEqual(listed(app, "allocations", "Size", "Kind", "Source", "Freed At"), [
            ("4000", "Device", line("plain"), ""),
            ("1536", "Device", line("pitched"), ""),
            ("4002", "Managed", line("managed"), ""),
            ("4003", "Async", line("async"), line("free_async")),
            ("4004", "Pool", line("pooled"), ""),
            ("4005", "Host", line("pinned"), line("free_pinned")),
            ("8192", "Registered", line("registered"), ""),
            (str(2 << 20), "Mapped", line("mapped"), line("unmap"))])
        self.assertIsNone(app.print("cuda-info").get("notice"))
        plain = listed(app, "allocations", "Address")[0][0]
        self.assertEqual(listed(app, "launches", "Launch", "Name", "blockDim", "Stream",
                                "Source"), [
            ("1", "fill", "(32,1,1)", default_stream, line("first")),
            ("2", "nothing", "(8,4,1)", "1", line("second")),
            ("3", "add", "(16,1,1)", "1", line("third")),
            ("4", "add", "(8,1,1)", default_stream, line("fourth"))])
        self.assertEqual(listed(app, "launches", "Arguments")[0], (f"{plain}, {{…}}, 1.5",))
        self.assertNotRegex(str(app.print("output")), "paramIndex|GetParamInfo")

    def test_the_static_runtime(self):
        self.check_kinds("Default")

    def test_the_shared_runtime_with_a_stream_for_each_thread(self):
        self.check_kinds("Per-Thread", "-g", "-cudart", "shared", "--default-stream", "per-thread")

    def test_its_numbers_are_those_of_breakpoints(self):
        app = self.open_program(SOURCE, "kinds")
        app.do(f"break {line('add')} if @launch(4)", "start")
        self.assertEqual(app.watch("blockDim.x"), ["8"])
        self.assertEqual(listed(app, "launches", "blockDim", where="Launch == 4"), [("(8,1,1)",)])

    def test_a_snapshot_takes_the_record_along(self):
        program = shutil.copy(build(SOURCE), self.folder / "program")
        app = self.start("--debugger", CUDA_GDB, program, "graph")
        self.assertEqual(app.do("start")["line"], line_of(SOURCE, "add"))
        app.do(f"snapshot {self.folder}/saved.nvcudmp")
        program.unlink()
        app.do(f"open {self.folder}/saved.nvcudmp")
        self.assertEqual(listed(app, "launches", "Launch", "Source", "Captured At")[-1],
                         ("4", line("replay_freed"), line("capture_add")))
        self.assertEqual(listed(app, "functions", "Name", "Launches"),
                         [("fill", "2"), ("add", "2")])

    @unittest.skipUnless(importlib.util.find_spec("torch"), "python3 lacks torch")
    def test_pytorch(self):
        script = "torch_lookup.py"
        app = self.start("--debugger", CUDA_GDB, PROGRAMS / script)
        app.do("start &")
        app.until(lambda: app.do()["state"] != "running", patience=150)
        self.assertEqual(listed(app, "launches", "Source")[1:], [(at(script, "lookup"),)] * 2)
        self.assertIn((str(100 * 64 * 4), "Tensor", at(script, "table")),
                      listed(app, "allocations", "Size", "Kind", "Source"))
