"""Locals, Watch, hover, QuickWatch and Preferences, on a host program."""
import re
import shutil
import struct
import subprocess
import unittest

from harness import CUDA_GDB, PROGRAMS, Case, build, display, line_of, rows_by_name
from harness.known_values import UNREADABLE, changed, check_rows, check_watches, children
from harness.tools import CALLING_DEBUGGER

SOURCE = "values.cpp"
GDB = shutil.which("gdb")
needs_printers = unittest.skipUnless(
    GDB and subprocess.run([GDB, "-nx", "-batch", "-ex", "python pass"]).returncode == 0,
    "needs a gdb with Python")
CHANGES = re.compile("changes the program")
CALLS = re.compile("calls a function")


def names(app, dock="watch-1"):
    return [row["name"] for row in app.rows(dock)]


def selected(app, dock):
    return [row["name"] for row in app.rows(dock) if row["selected"]]


def enter(app, text):
    app.type(text)
    app.key("Return")


def in_source(marker, text):
    return "source", f"{line_of(SOURCE, marker)}:{text}"


class Values(Case):
    def test_locals(self):
        app = self.run_to(SOURCE, "ready")
        app.do("expand shape", "expand Base", "expand small", "expand first", "expand next",
               "expand next", "expand next")
        rows = app.rows("locals")
        check_rows(self, rows, {
            "fixed": "42", "ratio": "0.1", "letter": "65 'A'", "ready": "true", "colour": "GREEN",
            "grid": "{{1, 2, 3}, {4, 5, 6}}", "null": "0x0", "alias": "11", "id": "5", "flag": "6",
            "markup": re.compile(r'^0x\w+ "<b>&%s</b>"$'), "formula": '"=SUM(A1)"',
            "broken": re.compile(r'"caf\\351 é\\n"$'),
        })
        self.assertEqual([(row["value"], row["depth"]) for row in rows if row["name"] == "value"],
                         [("1", 1), ("2", 2), ("1", 3), ("2", 4)])
        self.assertEqual(changed(rows), set())

        self.assertEqual(changed(app.do("step-over") and app.rows("locals")), {"n"})
        rows = app.do("step-over") and app.rows("locals")
        self.assertEqual(changed(rows), {"small", "[2]"})
        self.assertEqual(children(rows, "small")[2], ("[2]", "256"))

        rows = app.do("step-over", "hex on") and app.rows("locals")
        self.assertEqual([(row["value"], row["type"], row["shadowed"])
                          for row in rows if row["name"] == "n"],
                         [("1.5", "float", False), ("0x00000100", "int", True)])
        app.click("locals", "locals", button=4, count=20)
        app.locate("locals", "n (shadowed)")

        # An unconstructed vector seems to hold millions of vectors.
        app.do(f"break {SOURCE}:{line_of(SOURCE, 'fresh')}", "continue", "expand unborn")
        self.assertLessEqual(len(app.rows("locals")), 103)
        app.do(f"break {SOURCE}:{line_of(SOURCE, 'nothing')}", "continue")
        self.assertIn("no local variables", app.print("locals")["notice"])
        app.do("frame 1", "hex off")
        self.assertEqual(children(app.rows("locals"), "small")[2], ("[2]", "256"))

    def test_expressions(self):
        app = self.run_to(SOURCE, "ready")
        check_watches(self, app, {
            "p[4]": "14", "*(p+4)": "14", "p,3": "{10, 11, 12}", "p,[fixed - 40]": "{10, 11}",
            "grid,1": "{{1, 2, 3}}", "(n & 15 | 64 ^ 1) << 1 >> 1": "79",
            "n > 0 && !null || n / 0": "true", "null && *null": "false",
            "((int4*)small)->w": "13", "*(unsigned char *)&n": "255", "TWICE(n)": "510",
            "n,x": "0x000000ff", "n,X": "0x000000FF", "n,o": "0377", "letter,b": "0b01000001",
            "letter,d": "65", "fixed,c": "42 '*'", "markup,s": '"<b>&%s</b>"',
            "shape.area,e": "2.500000e+00", "shape.area,g": "2.5", "colour,d": "1",
            "null == nullptr": "true", "*null": UNREADABLE, "p[": re.compile("ends too early"),
            "n,q": re.compile("is not a format"), "early": re.compile("No symbol"),
            "(__shared__ int*)p": re.compile("needs the focus on a GPU thread"),
            '"\\"\\n-exec-continue"[0]': "34 '\"'", '"open': re.compile("not closed"),
            "(" * 300 + "n" + ")" * 300: re.compile("nested more than"),
            "n++": CHANGES, "--n": CHANGES, "n=1": CHANGES, "BUMP": CHANGES, "$rax=1": CHANGES,
            "small[calls++]": CHANGES, "p,[n++]": CHANGES, "count_call()": CALLS,
            f'$_shell("touch {self.folder}/ran")': re.compile("cannot run shell"),
        })

        app.do(f"break {SOURCE}:{line_of(SOURCE, 'fresh')}", "continue", "step-over")
        self.assertEqual(rows_by_name(app.rows("watch-1"))["early"], "1")
        app.do("frame 1")
        self.assertEqual(app.watch("n", "calls"), ["256", "0"])
        self.assertFalse((self.folder / "ran").exists())

    @needs_printers
    def test_containers(self):
        app = self.run_to(SOURCE, "ready")
        app.do("expand ages", "expand nested", "go-to-index 299 [1]")
        rows = app.rows("locals")
        types = {row["name"]: row["type"] for row in rows}
        self.assertEqual((types["nested"], types["ages"]),
                         ("std::vector<std::vector<int>>", "std::map<std::string, int>"))
        check_rows(self, rows, {"text": '"hello"', '["ada"]': "36", "[299]": "3",
                                "numbers": "size = 250 {7, 7, 7, 7, 7, 7, 7, 7, …}"})
        self.assertEqual(len(children(rows, "nested")), 101)
        self.assertEqual(app.watch("numbers.size()", "nested[2][3]"), ["250", "3"])

    @unittest.skipUnless(CUDA_GDB, "cuda-gdb is not installed")
    def test_strings_under_cuda_gdb(self):
        app = self.run_to("strings.cpp", "ready", debugger=CUDA_GDB)
        check_watches(self, app, {
            "words": 'size = 3 {"one", "é\\n", ""}', "alias": '"one"', "middle": '"n"',
            "nothing": '""', "gap": '"a\\0001"', "longest": re.compile('^"x{200}"(…|\\.{3})$'),
            "entry": re.compile('^{(first = )?1, (second = )?"two"}$')})

    @unittest.skipUnless(CUDA_GDB, "cuda-gdb is not installed")
    def test_vector_under_cuda_gdb(self):
        app = self.run_to(SOURCE, "ready", debugger=CUDA_GDB)
        app.do("go-to-index 249 numbers")
        self.assertEqual(children(app.rows("locals"), "numbers"),
                         [("[Earlier…]", "249–249 of 250"), ("[249]", "7")])
        app.do("set-value nested[2][3] := 8")
        check_watches(self, app, {"nested[2][3]": "8", "nested[2].size()": "300", "*owned": "9",
                                  "numbers.data(),2": "{7, 7}", "&numbers[5] - &numbers[0]": "5"})

    def test_a_new_watch_leaves_the_others_as_they_are(self):
        log = self.folder / "mi.log"
        app = self.start("--debugger", GDB or CUDA_GDB, build(SOURCE), env={"LANEWISE_MI_LOG": log})
        app.do(f"break {SOURCE}:{line_of(SOURCE, 'ready')}", "start", "watch *p + 1000",
               "watch p,3", "expand p,3", "step-over", "step-over")
        asked = log.read_text().count("+ 1000")

        rows = app.do("watch grid", "expand grid") and app.rows("watch-1")
        self.assertEqual([row["value"] for row in rows],
                         ["1010", "{10, 11, 256}", "10", "11", "256", "{{1, 2, 3}, {4, 5, 6}}",
                          "{1, 2, 3}", "{4, 5, 6}"])
        self.assertEqual(changed(rows), {"p,3", "[2]"})
        self.assertGreater(asked, 0)
        self.assertEqual(log.read_text().count("+ 1000"), asked)

        app.do("set-value small[0] := 2", "hex on")
        self.assertEqual([row["value"] for row in app.rows("watch-1")][0:3:2],
                         ["0x000003ea", "0x00000002"])

    def test_const_is_refused(self):
        for target in "fixed", "*markup":
            done = self.script([f"break {SOURCE}:{line_of(SOURCE, 'ready')}", "start",
                                f"set-value {target} := 1"], "--debugger", GDB or CUDA_GDB,
                               build(SOURCE))
            self.assertEqual(done.returncode, 1)
            self.assertIn("It is const", done.stderr)


class ByHand(Case):
    def edit(self, app, dock, text):
        app.locate(dock, "Cell editor")
        enter(app, text)

    def test_watch_list(self):
        app = self.run_to(SOURCE, "ready")
        app.do("show watch-1")
        app.click("watch-1", "Add a watch")
        self.edit(app, "watch-1", "n")
        app.until(lambda: names(app), ["n"])
        for text in "fixed", "small", "ratio":
            enter(app, text)
        app.until(lambda: names(app), ["n", "fixed", "small", "ratio"])

        app.click("watch-1", "fixed")
        app.key("F2")
        self.edit(app, "watch-1", "fixed,x")
        app.until(lambda: rows_by_name(app.rows("watch-1")).get("fixed,x"), "0x0000002a")
        app.key("Down", "Right")
        app.until(lambda: len(names(app)), 9)
        app.key("Down", "Down", "Left")
        app.until(lambda: selected(app, "watch-1"), ["small"])
        app.key("Delete", "Delete")
        app.until(lambda: names(app), ["n", "fixed,x"])

        # Every dock follows an edit.
        app.click("watch-1", "255", count=2)
        self.edit(app, "watch-1", "fixed + 1")
        app.until(lambda: changed(app.rows("watch-1")), {"n"})
        self.assertEqual(rows_by_name(app.rows("locals"))["n"], "43")
        app.click("locals", "0.1", count=2)
        self.edit(app, "locals", "2.5")
        app.until(lambda: rows_by_name(app.rows("locals"))["ratio"], "2.5")

        app.click("locals", "letter", button=3)
        app.menu("Copy Value")
        app.until(display.clipboard, "65 'A'")
        app.click("locals", "letter", button=3)
        app.menu("Copy All")
        app.until(lambda: "\t=SUM" not in display.clipboard() and "<b>&%s" in display.clipboard())
        app.click("locals", "letter", button=3)
        app.menu("Add Watch")
        app.until(lambda: names(app), ["n", "fixed,x", "letter"])
        app.click("window", "Hex")
        app.until(lambda: rows_by_name(app.rows("watch-1"))["letter"], "0x41")
        app.click("watch-1", "letter", button=3)
        app.menu("Clear All")
        app.until(lambda: names(app), [])

    def test_a_refused_edit_gives_the_reason(self):
        app = self.start_interactive("--debugger", GDB or CUDA_GDB, build(SOURCE))
        app.do(f"break {SOURCE}:{line_of(SOURCE, 'ready')}", "start", "watch fixed")
        app.click("watch-1", "42", count=2)
        self.edit(app, "watch-1", "1")
        app.until(lambda: "Cannot change “fixed”. It is const." in app.print("output")["text"])
        self.assertEqual(rows_by_name(app.rows("watch-1")), {"fixed": "42"})

    def test_side_effects_on_request(self):
        app = self.run_to(SOURCE, "ready", debugger=CALLING_DEBUGGER)
        app.watch("calls", "count_call()")
        app.click("watch-1", "↻")
        app.until(lambda: rows_by_name(app.rows("watch-1")), {"calls": "1", "count_call()": "1"})
        app.do("hex on", "hex off", "step-over")
        check_rows(self, app.rows("watch-1"), {"calls": "1", "count_call()": CALLS})

        app.watch("never_return()")
        app.click("watch-1", "never_return()")
        app.key("Return")
        app.until(lambda: "abandoned" in rows_by_name(app.rows("watch-1"))["never_return()"])
        self.assertEqual(app.do("step-over")["line"], line_of(SOURCE, "shadow") - 1)

    def test_paging(self):
        app = self.run_to(SOURCE, "ready")
        app.do("watch big", "expand big")
        self.assertEqual(children(app.rows("watch-1"), "big"),
                         [(f"[{i}]", str(i)) for i in range(100)]
                         + [("[More…]", "0–99 of 10000000")])

        app.focus()
        app.menu("Edit", "Preferences")
        app.click("window", "Expand Pointers as Array")
        app.click("window", "Max Array Elements")
        app.key("ctrl+a")
        enter(app, "3")
        app.until(lambda: names(app), ["big", "[0]", "[1]", "[2]", "[More…]"])
        app.key("Escape")
        app.until(lambda: app.find("window", "Max Array Elements"), None)

        app.click("watch-1", "[More…]")
        app.until(lambda: names(app), ["big", "[Earlier…]", "[3]", "[4]", "[5]", "[More…]"])
        app.click("watch-1", "Go to index…")
        self.edit(app, "watch-1", "9999998")
        app.until(lambda: children(app.rows("watch-1"), "big")[1:],
                  [("[9999998]", "9999998"), ("[9999999]", "9999999")])
        app.do("expand p")
        self.assertEqual(children(app.rows("locals"), "p")[:3],
                         [("[0]", "10"), ("[1]", "11"), ("[2]", "12")])

        # The selection and the scroll position outlast steps, and a while of running.
        app.do("max-array-elements 100", "go-to-index 500 big")
        app.click("watch-1", "[500]")
        app.key("End")
        app.click("watch-1", "[598]")
        app.until(lambda: selected(app, "watch-1"), ["[598]"])
        before = app.locate("watch-1", "[598]")
        app.do("step-over", f"break {SOURCE}:{line_of(SOURCE, 'end')}", "continue")
        self.assertEqual(selected(app, "watch-1"), ["[598]"])
        self.assertEqual(app.locate("watch-1", "[598]"), before)

    def test_drags(self):
        app = self.run_to(SOURCE, "ready")
        app.do("expand small", "show watch-1", "show memory-1")
        app.drag(("window", "Watch 1"), ("memory-1", "memory-1"))
        app.do("show locals", "show watch-1")
        app.drag(("locals", "fixed"), ("watch-1", "Add a watch"))
        app.until(lambda: rows_by_name(app.rows("watch-1")), {"fixed": "42"})
        app.drag(("locals", "[1]"), ("watch-1", "Add a watch"))
        app.until(lambda: rows_by_name(app.rows("watch-1")).get("small[1]"), "11")

        word = "source", f"{line_of(SOURCE, 'shadow')}:atio"
        app.click(*word, count=2)
        app.do("sleep 0.6")  # or the next press would make a triple click
        app.drag(word, ("watch-1", "Add a watch"))
        app.until(lambda: rows_by_name(app.rows("watch-1")).get("ratio"), "0.1")

    def test_hover_and_quick_watch(self):
        app = self.run_to(SOURCE, "shadow")

        def hover(dock, name):
            display.xdotool("mousemove", *app.locate(dock, name))

        line = line_of(SOURCE, "ready") + 1
        hover("source", f"{line}:mall")
        app.locate("source", "{10, 11, 256, 13, 14}")
        app.click("source", "▸")
        app.locate("source", "[4]")
        hover("window", "Debug")
        app.until(lambda: app.find("source", "[4]"), None)
        hover(*in_source("shadow", "n;"))
        app.locate("source", "1.5")
        app.do("step-over")
        self.assertIsNone(app.find("source", "1.5"))
        hover(*in_source("ready", "n +="))
        app.locate("source", "256")
        hover("window", "Debug")
        app.until(lambda: app.find("source", "256"), None)

        app.click("source", f"{line}:mall")
        app.key("shift+F9")
        app.locate("window", "[4]")
        app.click("window", "Expression")
        app.key("ctrl+a")
        enter(app, "first.next->value * 50")
        app.locate("window", "100")
        app.click("window", "Add Watch")
        app.until(lambda: rows_by_name(app.rows("watch-1")), {"first.next->value * 50": "100"})
        app.click("window", "Expression")
        app.key("Escape")
        app.until(lambda: app.find("window", "Reevaluate"), None)


class EmptyLocals(Case):
    def notice(self, program):
        app = self.start("--debugger", GDB or CUDA_GDB, program)
        self.assertEqual(app.do("break main", "start")["state"], "stopped")
        return app.print("locals")["notice"]

    def test_flags(self):
        for flags, words in [(["-O0"], "no debug information. Build it with -g"),
                             (["-g1"], "no variables. Build it with -g"),
                             (["-g", "-O2"], "optimised.*-O0"),
                             (["-g", f"-fdebug-prefix-map={PROGRAMS}=/gone"],
                              "/gone/values.cpp.*not found.*--source-dir")]:
            with self.subTest(flags):
                self.assertRegex(self.notice(build(SOURCE, *flags)), words)

    def test_compiler_too_new(self):
        image = bytearray(build("count.c", "-gdwarf-5").read_bytes())
        # The version in the header of its one compilation unit.
        image[image.index(struct.pack("<HBBI", 5, 1, 8, 0))] = 9
        program = self.folder / "future"
        program.write_bytes(image)
        program.chmod(0o755)
        self.assertIn("too new", self.notice(program))
