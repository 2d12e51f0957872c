"""The recorder's pages of CUDA Info, on dumps of recorded.cu and torch_lookup.py."""
import os
import shutil
import struct

from harness import CUDA_GDB, PROGRAMS, Case, CliCase, line_of, needs_cuda_gdb
from harness.info import page, shown
from harness.recorder import at, listed, recorded_dump

DOCK = "cuda-info"


def line(marker):
    return at("recorded.cu", marker)


def open_recorded(test, path):
    return test.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS, "--core", path)


@needs_cuda_gdb
class Pages(CliCase):
    def test_a_graph_whose_workspace_was_freed(self):
        app = open_recorded(self, recorded_dump("recorded-graph"))
        self.assertEqual(listed(app, "allocations", "Size", "Status", "Source", "Freed At"), [
            (str(4 << 20), "Freed", line("allocate_workspace"), line("free_workspace")),
            ("1024", "Allocated", line("allocate_out"), "")])
        (workspace,), (out,) = shown(app, "Address")
        self.assertEqual(listed(app, "launches", "Launch", "Name", "Arguments", "Source",
                                "Captured At"), [
            ("1", "fill", f"{out}, {{…}}, 2", line("replay"), line("capture_fill")),
            ("2", "add", f"{workspace}, {out}", line("replay"), line("capture_add")),
            ("3", "fill", f"{out}, {{…}}, 2", line("replay_freed"), line("capture_fill")),
            ("4", "add", f"{workspace}, {out}", line("replay_freed"), line("capture_add"))])
        self.assertEqual(listed(app, "graphs", "Nodes", "Kernels", "Launches", "Source"),
                         [("3", "2", "2", line("instantiate"))])
        self.assertEqual(listed(app, "streams", "Launches", "Source"),
                         [("4", line("graph_stream"))])

    def test_pytorch(self):
        """Its own dump would hold PyTorch's code. The lists need only the record."""
        app = open_recorded(self, recorded_dump("recorded-lookup", "recorded-graph"))
        lookup = at("torch_lookup.py", "lookup")
        kernel = "at::native::vectorized_gather_kernel<16, long>"
        self.assertEqual(listed(app, "launches", "Name", "gridDim", "Source")[1:],
                         [(kernel, "(24,1,1)", lookup)] * 2)
        self.assertEqual(listed(app, "launches", "Launch", where=at("torch_lookup.py", "bad")),
                         [("3",)])
        self.assertEqual(listed(app, "allocations", "Kind", "Source",
                                where=f"Size == {100 * 64 * 4}"),
                         [("Tensor", at("torch_lookup.py", "table"))])

    def test_records_that_cannot_be_read(self):
        dump = shutil.copy(recorded_dump("recorded-graph"), self.folder / "copy.nvcudmp")
        whole = recorded_dump("recorded-graph").with_suffix(".lwrec").read_bytes()
        record = self.folder / "copy.lwrec"
        app = open_recorded(self, dump)

        def notice():
            app.do(f"open {dump}")
            return page(app, "allocations")["notice"]

        self.assertIn("There is no record “copy.lwrec”", notice())
        for content, expected in [
                (b"", "is not a record"),
                (whole[:8] + struct.pack("<I", 2) + whole[12:], "has version 2"),
                (whole[:16] + struct.pack("<Q", 1 << 40) + whole[24:], "larger than a record"),
                (whole[:700], "damaged or truncated")]:
            record.write_bytes(content)
            self.assertIn(expected, notice())
        record.unlink()
        os.mkfifo(record)
        self.assertIn("Cannot read the record", notice())


@needs_cuda_gdb
class Pointer(Case):
    def setUp(self):
        super().setUp()
        self.app = open_recorded(self, recorded_dump("recorded-graph"))
        self.app.do(f"show {DOCK}")

    def expect_line(self, marker):
        self.app.until(lambda: self.app.print("source")["cursor"], line_of("recorded.cu", marker))

    def test_rows_link_to_lines_and_pages(self):
        app = self.app
        app.click(DOCK, "Page")
        app.click(DOCK, "Allocations")
        app.click(DOCK, line("free_workspace"))
        self.expect_line("free_workspace")
        app.click(DOCK, "1024", count=2)
        self.expect_line("allocate_out")

        app.do("info-page graphs")
        app.click(DOCK, "Active", button=3)
        app.menu("Show Launches")
        app.until(lambda: (app.print(DOCK)["page"], app.print(DOCK)["filter"]),
                  ("launches", "Graph == 1"))
        app.click(DOCK, "add", button=3)
        app.menu("Go to the Capture")
        self.expect_line("capture_add")

    def test_an_allocation_goes_to_memory_and_array(self):
        app = self.app
        address = listed(app, "allocations", "Address")[1][0]
        app.do("show memory-1")
        app.drag((DOCK, "1024"), ("memory-1", "Address"))
        app.until(lambda: app.print("memory-1")["expression"], f"(float *) {address},256")
        self.assertEqual(app.rows("memory-1")[0]["cells"][:2], ["2", "2"])
        app.click(DOCK, "1024", button=3)
        app.menu("Show in Array")
        app.until(lambda: [cell for row in app.print("array").get("rows", []) for cell in row],
                  ["2"] * 32 + ["0"] * 224)
