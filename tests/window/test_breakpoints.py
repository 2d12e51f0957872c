"""Breakpoints in a host program: conditions, hit counts, tracepoints, data, and misses."""
import shutil

from harness import CUDA_GDB, HOST_DEBUGGER, Case, build, line_of, needs_cuda_gdb, needs_nvcc
from harness.tools import HAS_GPU

START, CALL, ADD, SQUARE, PRINT = (line_of("count.c", marker)
                                   for marker in ("start", "call", "add", "square", "print"))


def logged(app, word):
    return [line for line in app.print("output")["text"].splitlines() if line.startswith(word)]


class Breakpoints(Case):
    def stops(self, app, expression):
        """The expression's value at each stop of a run."""
        values = []
        status = app.do(f"watch {expression}", "start")
        while status["state"] == "stopped":
            values.append(app.rows("watch-1")[-1]["value"])
            status = app.do("continue")
        return values

    def test_conditions_hit_counts_and_functions(self):
        app = self.open_program("count.c")
        for lines, expression, expected in [
                ([f"break count.c:{ADD} if i % 2 == 1"], "i", ["1", "3"]),
                ([f"break count.c:{ADD}", "break-hits 3"], "i", ["2"]),
                ([f"break count.c:{ADD}", "break-hits % 2"], "i", ["1", "3"]),
                ([f"break count.c:{ADD} if i > 0", "break-hits >= 3"], "i", ["3", "4"]),
                ([f"break count.c:{ADD} if isnan(0.0 / (i - 2))"], "i", ["2"]),
                (["break square if n > 2"], "n", ["3", "4"])]:
            with self.subTest(lines):
                app.do("delete-breakpoints", *lines)
                self.assertEqual(self.stops(app, expression), expected)

    def test_a_tracepoint_logs_and_does_not_cut_a_step(self):
        app = self.run_to("count.c", "call")
        app.do(f"break count.c:{SQUARE}", "break-log square of {n} is {n * n,x} \\{n\\} {nothing}")
        self.assertEqual(app.do("step-over")["line"], ADD)
        self.assertEqual(app.do("continue")["state"], "exited")
        lines = logged(app, "square of")
        self.assertEqual(len(lines), 5)
        self.assertRegex(lines[4], r"^square of 4 is 0x0*10 \{n\} <.+>$")

    def test_a_functions_breakpoint_has_a_mark_during_the_run(self):
        def rows():
            return [row["enabled"] for row in app.rows("breakpoints")]

        app = self.open_program("count.c")
        self.assertEqual(app.do("break square", "start")["line"], SQUARE)
        app.click("source", f"{SQUARE}:result")
        for enabled in False, True:
            app.key("ctrl+F9")
            app.until(rows, [enabled])
        app.click("source", f"gutter:{SQUARE}")
        app.until(rows, [])
        self.assertEqual(app.do("continue")["state"], "exited")

        app.do("break square", "start", "stop")
        app.click("source", f"gutter:{SQUARE}")
        app.until(rows, [True, True])

    def test_the_dialog_and_the_dock(self):
        app = self.open_program("count.c")
        app.do(f"go-to count.c:{ADD}")
        app.click("source", f"gutter:{ADD}", button=3)
        app.menu("Breakpoint Settings…")
        app.locate("window", "Condition")
        app.type("i == 4\n")
        app.until(lambda: [row["condition"] for row in app.rows("breakpoints")], ["i == 4"])
        self.assertEqual(self.stops(app, "total"), ["14"])
        self.assertEqual(app.rows("breakpoints")[0]["hits"], 1)

        app.click("breakpoints", "Enabled")
        app.until(lambda: app.rows("breakpoints")[0]["enabled"], False)
        self.assertEqual(app.do("start")["state"], "exited")
        app.print("breakpoints")
        app.click("breakpoints", f"count.c:{ADD}")
        app.key("Delete")
        app.until(lambda: app.rows("breakpoints"), [])

    def test_a_bad_condition_is_reported_at_the_breakpoint(self):
        app = self.open_program("count.c")
        app.do(f"break count.c:{ADD} if nothing == 1", "start")
        self.assertIn("nothing", app.rows("breakpoints")[0]["error"])

        status = app.do("stop", "delete-breakpoints", f"break count.c:{ADD} if *(int *)0 == 1",
                        "start")
        self.assertEqual(status["line"], ADD)
        self.assertIn("cannot be evaluated", app.rows("breakpoints")[0]["error"])

    def test_a_template_is_one_row(self):
        app = self.open_program("control.cpp", "templates")
        app.do(f"break control.cpp:{line_of('control.cpp', 'twice')}", "start")
        row, = app.rows("breakpoints")
        self.assertEqual(len(row["places"]), 2, row)
        app.do("stop")
        self.assertCountEqual(self.stops(app, "x"), ["3", "1.25"])

    def test_data(self):
        app = self.run_to("count.c", "call")
        status = app.do("break-data total", "continue")
        self.assertIn("from 0 to 1", status["message"])
        self.assertIn("from 1 to 5", app.do("continue")["message"])

    def test_misses_are_explained(self):
        app = self.open_program("count.c")
        app.do("break other.c:3", "break no_function", f"break count.c:{ADD} if i == 9", "start")
        self.assertEqual([line.partition("never hit. ")[2] for line in logged(app, "The break")],
                         ["The program has no code from this file.",
                          "No function of that name was loaded.",
                          "It was not reached, or its condition never held."])

        app = self.open_program("count.c", flags=["-O0"])
        self.assertIn("-g", app.do(f"break count.c:{ADD}", "start")["banner"])

        script = self.folder / "plain.py"
        script.write_text("print(1)\n")
        app = self.start("--debugger", HOST_DEBUGGER, script)
        self.assertIn("Only a kernel’s lines", app.do("break plain.py:1", "start")["banner"])

    @needs_nvcc
    @needs_cuda_gdb
    def test_a_kernels_breakpoint_waits_on_its_line(self):
        app = self.start("--debugger", CUDA_GDB, build("lab.cu"))
        status = app.do("break lab.cu:29", f"break lab.cu:{line_of('lab.cu', 'host') - 10}",
                        "start")
        self.assertEqual(status["function"], "main")
        row = app.rows("breakpoints")[0]
        self.assertEqual((row["name"], row["bound"]), ("lab.cu:29", False))
        if not HAS_GPU:
            self.assertIn("no NVIDIA GPU", app.do("continue")["banner"])

    @needs_nvcc
    def test_a_kernel_under_plain_gdb(self):
        if not shutil.which("gdb"):
            self.skipTest("gdb is not installed")
        app = self.start("--debugger", "gdb", build("lab.cu"))
        self.assertIn("not cuda-gdb", app.print("status")["banner"])
        status = app.do("break lab.cu:52", "start")
        self.assertEqual(status["state"], "exited", status)
        self.assertIn("Only cuda-gdb", status["banner"])
