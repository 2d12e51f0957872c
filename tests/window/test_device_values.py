"""Locals and Watch in GPU dumps."""
import re

from harness import CUDA_GDB, PROGRAMS, Case, display, dump, needs_cuda_gdb, rows_by_name
from harness.known_types import check_kernel
from harness.known_values import KERNEL, SPACES, changed, check_rows, check_watches, children


@needs_cuda_gdb
class Dumps(Case):
    def test_a_variable_that_moves_between_registers(self):
        app = self.open_dump("diverge-low")
        app.do("focus lane 3")
        check_rows(self, app.rows("locals"), {"value": ("30", "register")})
        check_watches(self, app, {"value": ("30", "register"), "value + 1": ("31", None)})

    def test_spaces(self):
        app = self.open_dump("spaces")
        rows = app.rows("locals")
        self.assertEqual([(row["name"], row["type"]) for row in rows[:6]],
                         [("threadIdx", "uint3"), ("blockIdx", "uint3"), ("blockDim", "dim3"),
                          ("gridDim", "dim3"), ("data", "float *"), ("count", "int")])
        check_rows(self, rows, {
            "gridDim": "{x = 2, y = 1, z = 1}",
            "tile": ("{0.25, 1.25, 2.25, 3.25, 4.25, 5.25, 6.25, 7.25, …}", "shared"),
            "scratch": ("{11, 22, 33, 0}", "local"),
            "index": ("0", "register"),
            "fixed": "42",
        })
        check_watches(self, app, SPACES)

        # Locals is hidden, and has not seen this thread, when it is asked to expand.
        app.do("focus block (1,0,0) thread (5,0,0)", "expand particle", "expand position",
               "expand tile", "expand p", "expand *(float4*)p")
        rows = app.rows("locals")
        self.assertEqual(children(rows, "position"), [("x", "1"), ("y", "2"), ("z", "5")])
        self.assertEqual(children(rows, "tile"), [(f"[{i}]", f"{1000.25 + i}") for i in range(64)])
        self.assertEqual(children(rows, "p"), [("*p", "1000.25")])
        self.assertEqual(changed(rows), set())
        self.assertEqual(children(app.rows("watch-1"), "*(float4*)p")[3], ("w", "1003.25"))

        app.do("focus block (0,0,0) thread (31,0,0)", "pointers-as-arrays on")
        rows = app.rows("locals")
        self.assertEqual(children(rows, "position")[2], ("z", "31"))
        elements = children(rows, "p")
        self.assertEqual(elements[63], ("[63]", "63.25"))
        for name, value in elements[64:100]:
            self.assertRegex(value, "Cannot read", name)

    def test_by_hand(self):
        app = self.open_dump("spaces")
        app.do("focus lane 1")
        for word, member in ("51:article =", "position"), ("52:eights", "[3]"):
            display.xdotool("mousemove", *app.locate("source", word))
            display.xdotool("mousemove", *app.locate("source", "▸"))
            app.do("sleep 0.8")  # the tip must outlast the pointer's leaving the word
            app.click("source", "▸")
            app.locate("source", member)
            display.xdotool("mousemove", *app.locate("window", "Debug"))
            app.until(lambda: app.find("source", member), None)

        # A row stays in sight as it expands.
        app.do("watch data,50")
        app.click("watch-1", "▸")
        app.locate("watch-1", "[0]")
        app.locate("watch-1", "data,50")

        app.do("show watch-4")
        app.click("watch-4", "Add a watch")
        app.locate("watch-4", "Cell editor")
        app.type("scratch[1]")
        app.key("Return")
        app.until(lambda: rows_by_name(app.rows("watch-4")), {"scratch[1]": "22"})

        app.do("warp-watch scratch[1]", "memory scratch", "array scratch")
        app.click("window", "Hex")
        app.until(lambda: app.rows("watch-4")[0]["value"], "0x00000016")
        self.assertEqual({app.rows("warp-watch-1")[0]["cells"][0]["text"], app.rows("array")[0][1],
                          app.rows("memory-1")[0]["cells"][1]}, {"0x00000016"})

    def test_pointers_references_and_globals(self):
        app = self.open_dump("values")
        absent = re.compile("^(The dump does not hold that memory|Cannot access memory)")
        check_watches(self, app, {**KERNEL, "managed": absent})
        unset = next(row for row in app.rows("locals") if row["name"] == "sum")
        self.assertEqual(unset["value"], "???")
        self.assertIn("has not been set yet", unset["error"])

    def test_classes_and_pointer_chains(self):
        check_kernel(self, self.open_dump("types"))

    def test_a_bit_field_is_not_written(self):
        app = self.open_dump("types")
        app.do("frame 1", "show watch-1")
        for expression in ("cells->flags.middle = 1", "(flags.low)++"):
            app.do(f"watch {expression}")
            app.click("watch-1", expression)
            app.key("Return")
            app.until(lambda: "wiping its neighbours" in app.rows("watch-1")[-1]["value"])

    def test_divergence(self):
        app = self.open_dump("diverge-high")
        self.assertEqual([(row["type"], row["shadowed"]) for row in app.rows("locals")
                          if row["name"] == "value"], [("float", False), ("int", True)])
        app.locate("locals", "Built-in variables")
        value, low_only = app.watch("value", "low_only")
        self.assertEqual(value, "16.5")
        self.assertIn("low_only", low_only)
        app.do("focus lane 3")
        self.assertEqual(rows_by_name(app.rows("watch-1"))["value"], "30")

    def test_frames(self):
        app = self.open_dump("sub-frame")
        self.assertEqual(app.watch("inner"), ["100"])
        app.do("focus lane 3", "frame 1")
        self.assertEqual(app.watch("lane"), ["3"])
        self.assertNotIn("inner", rows_by_name(app.rows("locals")))
        self.assertIn("No symbol", rows_by_name(app.rows("watch-1"))["inner"])
        app.do("frame 0")
        self.assertEqual(rows_by_name(app.rows("watch-1"))["inner"], "300")

    def test_nan(self):
        app = self.open_dump("transpose")
        app.do("focus block (1,0,0) thread (5,9,0)")
        self.assertRegex(app.watch("tile[9][5]")[0], "(?i)^nan$")
        self.assertEqual(app.watch("isnan(tile[9][5])", "tile[4][0]"), ["true", "8"])

    def test_why_there_are_no_variables(self):
        self.assertRegex(self.open_dump("misaligned-release").print("locals")["notice"],
                         "-lineinfo only.*nvcc -G")
        app = self.open_dump("assert")
        app.do("frame 0")
        self.assertIn("Select a frame of your own", app.print("locals")["notice"])
        app.do("frame 1")
        self.assertIn("no local variables", app.print("locals")["notice"])

    def test_a_dump_cannot_be_changed(self):
        done = self.script(["set-value index := 1"], "--debugger", CUDA_GDB, "--source-dir",
                           PROGRAMS, "--core", dump("spaces"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("A dump cannot be changed", done.stderr)
