"""CUDA Info on dumps. The expected values come from lab.cu and shapes.cu."""
import itertools
import re

from harness import (CUDA_GDB, PROGRAMS, Case, CliCase, display, dump, line_of,
                     needs_cuda_gdb)
from harness.info import cells, focus_of, page, shown

DOCK = "cuda-info"


def index(x, y=0, z=0):
    return f"({x},{y},{z})"


def place(app):
    """The page and its filter."""
    dock = app.print(DOCK)
    return dock["page"], dock["filter"]


@needs_cuda_gdb
class Pages(CliCase):
    def test_diverged_warps(self):
        app = self.open_dump("diverge-low")
        warps = app.print(DOCK)
        self.assertEqual((warps["page"], warps["total"]), ("warps", 2))
        self.assertCountEqual(warps["columns"], [
            "Block", "Warp", "SM", "Status", "Lanes", "Active Mask", "PC", "Source", "Exception",
            "Frozen"])
        self.assertEqual(
            shown(app, "Block", "Warp", "Status", "Active Mask", "Source", "FlatBlockIdx"),
            [(index(0), warp, "Stopped", "0x0000ffff", "lab.cu:29", "0") for warp in "01"])
        self.assertEqual(shown(app, "Lanes"),
                         [("F" + "A" * 15 + "d" * 16,), ("A" * 16 + "d" * 16,)])

        lanes = page(app, "lanes")
        self.assertEqual(lanes["columns"],
                         ["Lane", "threadIdx", "Status", "PC", "Source", "Exception"])
        self.assertEqual(
            cells(lanes["rows"], "Lane", "threadIdx", "Status", "Source"),
            [(str(n), index(n), *(("Active", "lab.cu:29") if n < 16 else ("Diverged", "lab.cu:31")))
             for n in range(32)])
        app.do("focus block (0,0,0) thread (50,0,0)")
        self.assertEqual(shown(app, "threadIdx"), [(index(n),) for n in range(32, 64)])

        app.do("info-bookmark Diverged Warps")
        self.assertEqual(shown(app, "Warp", "Focus"), [("0", "No"), ("1", "Yes")])
        self.assertEqual(shown(app, "Lanes")[1], ("A" * 16 + "ddF" + "d" * 13,))

    def test_partial_warps_and_freeze(self):
        app = self.open_dump("partial-warps")
        self.assertEqual(shown(app, "Block", "Warp", "Active Mask", "Threads"),
                         [(index(block), *warp) for block in range(2)
                          for warp in [("0", "0xfffffff7", "31"), ("1", "0x000000ff", "8")]])
        for mode, frozen in [("resume-all", "No No No No"), ("step-block", "No No Yes Yes"),
                             ("resume-warp", "No Yes Yes Yes"), ("resume-block", "No No Yes Yes"),
                             ("step-warp", "No Yes Yes Yes")]:
            status = app.do(f"freeze {mode}")
            self.assertEqual(status["freeze"], mode)
            self.assertIn("Freeze: " + mode.replace("-", " ").title(), status["tools"])
            self.assertEqual(shown(app, "Frozen"), [(word,) for word in frozen.split()])

        self.assertEqual(cells(page(app, "blocks")["rows"], "Warps", "Threads"), [("2", "39")] * 2)
        self.assertEqual(cells(page(app, "lanes", "Status != 'Active'")["rows"], "Lane", "Status"),
                         [("3", "Exited")])
        lanes = page(app, "lanes", "Block == (1,0,0) && Warp == 1")
        self.assertEqual(lanes["total"], 4 * 32)
        self.assertEqual(
            cells(lanes["rows"], "threadIdx", "Status"),
            [(index(n), "Active") for n in range(32, 40)] + [("", "Not Launched")] * 24)

    def test_three_dimensions(self):
        app = self.open_dump("cube")
        blocks = [(index(x, y, z), str(flat)) for flat, (z, y, x)
                  in enumerate(itertools.product(range(2), repeat=3)) if flat != 5]
        self.assertEqual(shown(app, "Block", "FlatBlockIdx", "Warp", "Active Mask"),
                         [(*block, *warp) for block in blocks
                          for warp in [("0", "0xffffffff"), ("1", "0x0fffffff")]])
        page(app, "blocks", "Block.z == 1")
        self.assertEqual(shown(app, "Block", "FlatBlockIdx"), blocks[4:])
        self.assertEqual(
            cells(page(app, "grids")["rows"], "gridDim", "blockDim", "Blocks", "Total Blocks"),
            [("(2,2,2)", "(4,3,5)", "7", "8")])

        app.do("focus block (1,1,0) thread (3,2,4)", "info-page lanes")
        self.assertEqual(shown(app, "threadIdx")[:28],
                         [(index(n % 4, n // 4 % 3, n // 12),) for n in range(32, 60)])
        app.do("info-bookmark Focus Block")
        self.assertEqual(shown(app, "Block", "Focus"), [("(1,1,0)", "No"), ("(1,1,0)", "Yes")])

    def test_warp_exceptions_are_the_warps_that_output_names(self):
        for name, warps, faulting, exception, others in [
                ("misaligned", "01234", range(16), "Warp Misaligned Address", "Active"),
                ("out-of-bounds", "1", [5], "Warp Illegal Address", "Active"),
                ("assert", "0", [5], "Warp Assert", "Exited"),
                ("misaligned-sanitizer", "01234", range(16), "Memory Checker Error",
                 "Not in Dump")]:
            with self.subTest(name):
                app = self.open_dump(name)
                app.do("info-bookmark Warp Exceptions")
                rows = app.rows(DOCK)
                self.assertEqual(cells(rows, "Warp", "Status", "Exception"),
                                 [(warp, "Exception", exception) for warp in warps])
                self.assertEqual(
                    cells(rows, "Block", "Warp"),
                    re.findall(r"Block (\S+), warp (\d+)", app.print("output")["text"]))
                for row in rows:
                    self.assertEqual([n for n in range(32) if row["Lanes"][n] == "X"], [*faulting])
                self.assertEqual(cells(page(app, "lanes")["rows"], "Status", "Exception"),
                                 [("Exception", exception) if n in faulting else (others, "")
                                  for n in range(32)])

                frame, = [row for row in app.rows("call-stack") if row["selected"]]
                self.assertEqual(frame["line"], app.do()["line"])
                if name == "assert":
                    self.assertEqual(rows[0]["Source"], "__assert_fail")
                self.finish(app)

    def test_warps_on_sms_that_the_device_calls_idle(self):
        """A live cuda-gdb does that after a step; a dump has to be made to."""
        debugger = self.folder / "cuda-gdb"
        debugger.write_text(f"""#!/bin/sh
            '{CUDA_GDB}' "$@" | sed -u 's/active_sms_mask="0x[0-9a-f]*"/active_sms_mask="0x0"/'""")
        debugger.chmod(0o755)
        app = self.start("--debugger", debugger, "--core", dump("two-kernels"))
        self.assertEqual(app.print(DOCK)["total"], 2 * 2 + 3)
        self.assertEqual(cells(page(app, "devices")["rows"], "Active SMs"), [("5",)])

    def test_without_a_kernel_the_dock_says_why(self):
        app = self.run_to("count.c", "start", debugger=CUDA_GDB)
        dock = app.print(DOCK)
        self.assertEqual((dock["rows"], dock["total"]), ([], 0))
        self.assertIn("has not started CUDA", dock["notice"])
        done = self.script(["info-page sms"])
        self.assertEqual(done.returncode, 1)
        self.assertIn("no page “sms”", done.stderr)


@needs_cuda_gdb
class Pointer(Case):
    def test_links_lead_from_the_device_to_a_lane(self):
        app = self.open_dump("two-kernels")
        app.click(DOCK, "Page")
        app.click(DOCK, "Devices")
        app.until(lambda: place(app), ("devices", ""))
        self.assertEqual(shown(app, "Name", "Architecture", "Contexts", "SMs", "Active SMs"),
                         [("NVIDIA H200", "sm_90", "1", "132", "5")])

        app.click(DOCK, "1")
        app.until(lambda: place(app), ("contexts", "Device == 0"))
        self.assertEqual(shown(app, "Grids"), [("2",)])
        app.click(DOCK, "2")
        app.until(lambda: place(app), ("grids", "Device == 0"))
        self.assertEqual(shown(app, "Name", "gridDim", "blockDim", "Blocks", "Warps"),
                         [("worker", "(3,1,1)", "(32,1,1)", "3", "3"),
                          ("waiter", "(2,1,1)", "(64,1,1)", "2", "4")])

        app.click(DOCK, "waiter", button=3)
        app.menu("Show Blocks")
        app.until(lambda: place(app), ("blocks", "Kernel == 1"))
        app.click(DOCK, "(1,0,0)")
        app.until(lambda: place(app), ("warps", "Kernel == 1 && Block == (1,0,0)"))
        source = f"shapes.cu:{line_of('shapes.cu', 'waiter')}"
        self.assertEqual(shown(app, "Name", "Warp", "Source"),
                         [("waiter", warp, source) for warp in "01"])
        self.assertEqual(app.print(DOCK)["total"], 7)
        app.click(DOCK, "(1,0,0)")
        app.until(lambda: place(app), ("lanes", "Kernel == 1 && Block == (1,0,0) && Warp == 0"))
        self.assertEqual(app.do()["function"], "worker")

        app.click(DOCK, "(3,0,0)", count=2)
        app.until(lambda: focus_of(app), ("(1,0,0)", "(3,0,0)"))
        self.assertEqual(app.do()["function"], "waiter")

        page(app, "grids")
        app.click(DOCK, "worker", button=3)
        app.menu("Set Focus")
        app.until(lambda: app.do()["function"], "worker")

    def test_focus_sort_columns_and_copy(self):
        app = self.open_dump("partial-warps")
        app.click(DOCK, "0x000000ff", count=2)
        app.until(lambda: focus_of(app), ("(0,0,0)", "(32,0,0)"))
        # Lane 16 is just right of the middle of the strip.
        x, y = app.locate(DOCK, "AAA." + "A" * 28)
        display.click((x + 5, y), count=2)
        app.until(lambda: focus_of(app), ("(0,0,0)", "(16,0,0)"))
        app.key("End", "Up", "Return")
        app.until(lambda: focus_of(app), ("(1,0,0)", "(16,0,0)"))

        first, second = ("(0,0,0)", "(1,0,0)")
        app.click(DOCK, "Warp")
        app.until(lambda: shown(app, "Warp", "Block"),
                  [("0", first), ("0", second), ("1", first), ("1", second)])
        app.do("sleep 0.5")  # or it would be a double click
        app.click(DOCK, "Warp")
        app.until(lambda: shown(app, "Warp", "Block"),
                  [("1", first), ("1", second), ("0", first), ("0", second)])

        for title in "FlatBlockIdx", "Frozen":
            before = title in app.print(DOCK)["columns"]
            app.click(DOCK, "Block", button=3)
            app.click(DOCK, title)
            app.until(lambda: title in app.print(DOCK)["columns"], not before)
            app.key("Escape")

        columns = app.print(DOCK)["columns"]
        lines = ["\t".join(row) for row in [columns, *shown(app, *columns)]]
        app.click(DOCK, "0x000000ff", button=3)
        app.menu("Copy All")
        app.until(lambda: display.clipboard().splitlines(), lines)
        app.click(DOCK, "0xfffffff7")
        app.key("ctrl+c")
        app.until(lambda: display.clipboard().splitlines(), lines[3:4])
        app.click(DOCK, "Filter")
        app.key("ctrl+v")
        app.until(lambda: place(app), ("warps", lines[3]))

    def test_typed_filters_and_bookmarks_that_come_back(self):
        arguments = "--debugger", CUDA_GDB, "--source-dir", PROGRAMS, "--core", dump("deadlock")
        app = self.start_interactive(*arguments)
        app.click(DOCK, "Filter")
        app.type("cu:94")
        app.until(lambda: shown(app, "Warp"), [("0",), ("1",), ("3",)])

        app.key("ctrl+a")
        app.type("Warp >= 2 && Warp < x")
        app.until(lambda: place(app), ("warps", "Warp >= 2 && Warp < x"))
        dock = app.print(DOCK)
        self.assertEqual((cells(dock["rows"], "Warp"), dock["error_at"]), ([("2",), ("3",)], 20))
        self.assertIn("no column “x”", dock["error"])
        app.locate(DOCK, dock["error"])
        app.key("BackSpace", "3")
        app.until(lambda: shown(app, "Warp"), [("2",)])
        self.assertIsNone(app.print(DOCK)["error"])

        app.click(DOCK, "Bookmarks")
        app.click(DOCK, "Bookmark Name")
        app.type("<b>Spinner")
        app.key("Return")
        app.until(lambda: app.find(DOCK, "Bookmark Name"), None)
        app.click(DOCK, "Bookmarks")
        app.click(DOCK, "At Breakpoint")
        app.until(lambda: app.print(DOCK)["notice"], "No row passes the filter.")
        app.do("info-page devices")
        self.finish(app)

        app = self.start_interactive(*arguments)
        app.click(DOCK, "Bookmarks")
        app.click(DOCK, "<b>Spinner")
        app.until(lambda: place(app), ("warps", "Warp >= 2 && Warp < 3"))
        app.click(DOCK, "Bookmarks")
        app.click(DOCK, "Delete <b>Spinner")
        app.until(lambda: app.find(DOCK, "Bookmark Name"), None)
        app.click(DOCK, "Bookmarks")
        app.locate(DOCK, "Focus Block")
        self.assertIsNone(app.find(DOCK, "<b>Spinner"))


@needs_cuda_gdb
class FullGpu(Case):
    def test_every_warp_once(self):
        app = self.open_dump("full-gpu")
        # These interrupt the first reading.
        app.do("next-warp", "focus lane 3", "info-page blocks", "info-page warps")
        warps = app.print(DOCK)
        self.assertEqual(warps["total"], 132 * 64)
        self.assertEqual(cells(warps["rows"], "Block", "Warp"),
                         [(index(block), str(warp)) for block in range(264) for warp in range(32)])
        self.assertEqual({int(row["SM"]) for row in warps["rows"]}, set(range(132)))

        app.click(DOCK, "Stopped", button=3)
        app.menu("Copy All")
        app.until(lambda: len(display.clipboard().splitlines()), 1 + 8448)

        app.do("focus block (200,0,0) thread (5,0,0)")
        self.assertEqual(
            cells(page(app, "warps", "Focus")["rows"], "Block", "Warp", "Hardware Warp"),
            [("(200,0,0)", "0", "33")])
        for text, count in [('Status == "Stopped" && FlatBlockIdx > 30', 233 * 32),
                            ('$("Active Mask") != 0xffffffff', 0), ("(26", 5 * 32),
                            ('!(SM < 131 || Warp > 1) && Source.Contains("lab")', 4)]:
            dock = page(app, "warps", text)
            self.assertEqual((len(dock["rows"]), dock["total"], dock["error"]), (count, 8448, None))

        app.do("info-filter Warp == 31", "info-sort -Block")
        app.click(DOCK, "Stopped")
        app.locate(DOCK, "(263,0,0)")
        app.key("End")
        app.click(DOCK, "(1,0,0)", count=2)
        app.until(lambda: focus_of(app), ("(1,0,0)", "(997,0,0)"))

        self.assertEqual(cells(page(app, "grids")["rows"], "Blocks", "Warps", "Total Blocks"),
                         [("264", "8448", "4096")])
        lanes = page(app, "lanes", "Block.x == 263 && Lane == 31")
        self.assertEqual(cells(lanes["rows"], "threadIdx"),
                         [(index(n),) for n in range(31, 1024, 32)])
