"""Find First NaN and Find Writer, with the real patch, and the debugger's way to what they find."""
import importlib.util
import re
import unittest

from harness import CUDA_GDB, PROGRAMS, Case, display, line_of, needs_gpu
from harness.faults import RELEASE
from harness.findings import DEBUG, LINES, NO_LINES, Searches, first_stores, store
from harness.warp import WarpTable


def place_of(status):
    return status["state"], status["line"], status["block"], status["thread"], status["banner"]


def stored_values(app):
    """What the lanes are about to store, from the column that Warp Watch gets for it."""
    return [cell["text"] for cell in app.print("warp-watch-1")["automatic"][0]["cells"]]


@needs_gpu
class Listing(Searches, Case):
    def search(self, name, scene, flags, action):
        app = self.open_program(name, scene, flags=flags)
        app.do(action)
        return app

    def test_a_program_that_ends_abruptly(self):
        app = self.search("stores.cu", "abrupt", LINES, "find-nan")
        self.assertEqual(first_stores(app), [store("root<float>", "root", 2, 1, 7, "float")])

    def test_a_bulk_copy(self):
        app = self.search("stores.cu", "bulk", LINES, "find-nan")
        if "no bulk copies" in app.print("terminal")["text"]:
            self.skipTest("this GPU has no bulk copies")
        finding = app.print("finding")
        self.assertEqual([finding[key] for key in ("kernel", "launch", "line", "address")],
                         ["in_bulk", 2, line_of("stores.cu", "tile"), "shared memory"])

        app = self.run_to("stores.cu", "end", "bulk", flags=DEBUG)
        self.assertIn("not seen; the first is in_bulk, in launch 2.",
                      app.do("find-writer out[0]")["message"])

    def test_ignoring_and_an_endless_program(self):
        app = self.search("stores.cu", "endless", LINES, "find-nan")
        self.assertEqual([row[0] for row in first_stores(app)], ["pad", "root<float>"])
        self.assertIn("The run was ended", app.do("ignore-finding")["message"])
        self.assertEqual(first_stores(app), [store("root<float>", "root", 3, 1, 7, "float")])


@needs_gpu
class Debugging(Case):
    def test_field_nan(self):
        app = self.open_program("field.cu", "nan", flags=RELEASE)
        status = app.do("find-nan", "debug-finding")
        display.keep_screenshot("first-nan")
        self.assertEqual(place_of(status), ("stopped", 70, "(11718,0,0)", "(209,0,0)", None))
        self.assertIn("about to store nan, in launch 277", status["message"])
        self.assertEqual([text == "nan" for text in stored_values(app)],
                         [lane == 209 % 32 for lane in range(32)])

    def test_a_loop_and_a_breakpoint_on_the_way(self):
        app = self.open_program("stores.cu", "loop", flags=DEBUG)
        status = app.do(f"break stores.cu:{line_of('stores.cu', 'call')}", "find-nan",
                        "debug-finding")
        self.assertEqual(place_of(status),
                         ("stopped", line_of("stores.cu", "keep"), "(0,0,0)", "(7,0,0)", None))
        self.assertEqual(WarpTable.of(app, "value").texts("value")[7], "nan")
        self.assertEqual(app.do("continue")["line"], line_of("stores.cu", "call"))

    def test_behind_a_queue_of_the_same_kernel(self):
        app = self.open_program("stores.cu", "queue", flags=LINES)
        status = app.do("find-nan", "debug-finding")
        self.assertEqual(place_of(status),
                         ("stopped", line_of("stores.cu", "slow"), "(0,2,0)", "(3,1,1)", None))
        self.assertIn("about to store nan, in launch 26", status["message"])

    def test_the_second_node_of_a_graphs_second_launch(self):
        app = self.open_program("stores.cu", "nodes", flags=LINES)
        status = app.do("find-nan", "debug-finding")
        self.assertEqual(place_of(status),
                         ("stopped", line_of("stores.cu", "root"), "(1,0,0)", "(7,0,0)", None))
        self.assertIn("about to store nan, in launch 11", status["message"])
        self.assertIn("only the recorder", app.do("recorder off", "debug-finding")["banner"])

    def test_types_with_no_lines_and_no_recorder(self):
        app = self.open_program("stores.cu", "types", flags=NO_LINES)
        app.do("recorder off", "find-nan")
        for number, thread in (1, 7), (4, 7), (5, 17):
            status = app.do(f"finding {number}", "debug-finding")
            self.assertEqual((status["thread"], status["banner"]), (f"({thread},0,0)", None))
            self.assertEqual(stored_values(app)[thread], "nan")

    def test_a_run_that_goes_differently(self):
        app = self.open_program("stores.cu", "moody", self.folder / "mood", flags=LINES)
        app.do("find-nan")
        for difference in ("Launch 2 is invert<<<", "Launch 2 is root<float><<<(2,1,1)",
                           "The thread stores 0, and in the search it stored nan"):
            self.assertIn(difference, app.do("debug-finding")["banner"])

    def test_writers(self):
        app = self.run_to("stores.cu", "end", "writers", flags=DEBUG)
        app.do("find-writer out[70]")
        rows = app.rows("memory-checker")
        self.assertEqual(
            [(row["function"], [(each["launch"], each["value"]) for each in row["stores"]])
             for row in rows],
            [("cudaMemset", []), ("add", [(2, "1"), (3, "3"), (4, "6")]), ("cudaMemcpy", []),
             ("count", [(5, None)])])
        status = app.do("finding 2 2", "debug-finding")
        display.keep_screenshot("writers")
        self.assertEqual(place_of(status),
                         ("stopped", line_of("stores.cu", "add"), "(1,0,0)", "(6,0,0)", None))
        self.assertIn("about to store 3, in launch 3", status["message"])

        app.do("find-writer out + 62,4")
        self.assertEqual(app.rows("memory-checker")[1]["count"], 3 * 4 + 2)

    def test_the_first_launch(self):
        app = self.run_to("stores.cu", "first_launch", flags=DEBUG)
        status = app.do("find-writer in[71]", "debug-finding")
        self.assertEqual(place_of(status),
                         ("stopped", line_of("stores.cu", "start"), "(1,0,0)", "(7,0,0)", None))
        self.assertIn("about to store -1, in launch 1", status["message"])


@needs_gpu
@unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
class Torch(Case):
    def search(self, kind, name):
        app = self.start("--debugger", CUDA_GDB, PROGRAMS / "stores.py", kind)
        app.do("find-nan")
        finding = app.print("finding")
        self.assertIn("log_kernel_cuda", finding["kernel"])
        self.assertEqual((finding["type"], finding["guess"]), (name, False))
        return app, finding

    def test_half(self):
        app, finding = self.search("float16", "half")
        status = app.do("debug-finding")
        display.keep_screenshot("torch-nan")
        self.assertEqual((status["block"], status["thread"], status["banner"]),
                         (finding["block"], finding["thread"], None))
        self.assertIn("nan", stored_values(app))

    def test_bfloat16(self):
        self.search("bfloat16", "bfloat16")

    def test_float(self):
        self.search("float32", "float")

    def test_double(self):
        self.search("float64", "double")

    def test_a_matrix_product_is_seen_or_owned_up_to(self):
        """Infinity times 0. On sm_90 the product leaves by stmatrix and TMA."""
        script = self.folder / "product.py"
        script.write_text("import torch\n"
                          "a, b = torch.ones(2, 2048, 2048, dtype=torch.bfloat16)\n"
                          "a[700, 3], b[3, 900] = torch.inf, 0\n"
                          "print((a.cuda() @ b.cuda()).cpu().isnan().sum())\n")
        app = self.start("--debugger", CUDA_GDB, script)
        message = app.do("find-nan")["message"]
        self.assertTrue(app.rows("memory-checker") or "which are not seen" in message, message)

    def test_the_writers_of_a_tensor(self):
        script = self.folder / "tensors.py"
        script.write_text("import os, torch\n"
                          "other = torch.ones(1024, 1024, device='cuda')\n"
                          "kept = [other @ other for _ in range(8)]\n"
                          "tensor = torch.full((1024, 1024), 2.0, device='cuda')\n"
                          "tensor *= 3\n"
                          "print('at', hex(tensor[5, 7].data_ptr()), flush=True)\n"
                          "os.getpgrp()\n")
        app = self.start("--debugger", CUDA_GDB, script)
        app.do("break getpgrp", "start")
        address = app.until(lambda: re.search("at (0x.*)", app.print("terminal")["text"]))[1]
        app.do(f"find-writer (float *) {address}")
        self.assertEqual([row["stores"][0]["value"] for row in app.rows("memory-checker")],
                         ["2", "6"])

    def test_leaks_are_one_row(self):
        app = self.start("--debugger", CUDA_GDB, PROGRAMS / "stores.py", "float16")
        self.assertRegex(app.do("check-memory leakcheck")["message"],
                         "found no errors .* allocations were never freed.* with code 0")
        self.assertEqual([row["kind"] for row in app.rows("memory-checker")], ["leak"])
