"""Types are read by what they are: not by their names, their width or a pointer's declaration."""
import re

from harness import CUDA_GDB, Case, CliCase, display, line_of, needs_cuda_gdb
from harness.known_values import check_rows, check_watches, children
from harness.memory import read_npy, show_array, write_npy
from harness.warp import grid

FLAGS = ("-g", "-std=c++20")
LARGE = (1 << 100) + 255


def types(rows, names):
    """Without the namespace, which older debuggers do not know."""
    return {row["name"]: row["type"].replace("zoo::", "") for row in rows if row["name"] in names}


class Types(Case):
    debugger = None

    def stop_in(self, source):
        return self.run_to(source, "ready", debugger=self.debugger, flags=FLAGS)

    def test_namesakes_of_standard_types(self):
        app = self.stop_in("namesakes.cpp")
        check_watches(self, app, {
            "big": "{5000000000, -5000000000}", "fractions": "{0.25, -1.5}", "sizes": "{-1, 2}",
            "sizes[0],x": "0xffffffff", "precise": "{0.1, 1e+300}", "counts[0],x": "0xffff",
            "halves[1]": "{i = -8}", "outer": "{real = 1.5}", "outer.real": "1.5", "inner": "7",
        })

        for expression, format, rows in [
                ("points", "f64", [["1.5", "2.5"], ["3.5", "4.5"]]),
                ("first,2", "f64", [["1.5", "2.5"], ["3.5", "4.5"]]),
                ("halves", "i32", [["7", "-8", "9"]]),
                ("triples", "u8", [["1", "2", "3"], ["4", "5", "6"]]),
                ("twins", "f32", [["0.5", "1.5"]]),
                ("pairs", "f64", [["1", "2", "3", "4"]]),
                ("big", "i64", [["5000000000", "-5000000000"]]),
                ("fractions", "f32", [["0.25", "-1.5"]]),
                ("sizes", "i32", [["-1", "2"]]),
                ("precise", "f64", [["0.1", "1e+300"]]),
                ("counts", "u16", [["65535", "1"]]),
                ("shorts", "i16", [["-2", "3"]]),
                ("rows", "f32", [["1", "2", "3"], ["4", "5", "6"]]),
                ("samples,3", "f32", [["4", "5", "6"]]),
                ("truths", "u8", [["1", "0"]]),
                ("wide", "i32", [["97", "-1"]]),
                ("units", "u16", [["97", "65535"]]),
                ("small", "f16", [["1.5", "-2"]])]:
            with self.subTest(expression):
                array = show_array(app, expression)
                self.assertEqual((array["format"], array["rows"]), (format, rows))
        self.assertEqual(show_array(app, "first", "1, 2")["rows"], [["1.5", "2.5", "3.5", "4.5"]])

        for expression in ("mixed", "either", "packed", "padded", "polygons", "extended", "huge",
                           "waves"):
            with self.subTest(expression):
                self.assertIn("Choose a format", show_array(app, expression)["notice"])

        app.do("show-in-memory points")
        self.assertEqual(app.print("memory-1")["format"], "f64")

    def test_wide_text_and_numbers(self):
        app = self.stop_in("wide.cpp")
        check_rows(self, app.rows("locals"), {
            "wide": re.compile(r'^0x\w+ L"wide 世界"$'), "utf8": re.compile(r'^0x\w+ u8"café"$'),
            "utf16": re.compile(r'^0x\w+ u"a😀\\n"$'), "utf32": re.compile(r'^0x\w+ U"😀\\""$'),
            "letters": re.compile(r' L"abc"$'), "name": re.compile(r' "typed"$'), "none": "0x0",
            "buffer": 'L"ab"', "lone": r'u"\xd800\061z"', "beyond": r'U"\x110000\u200b"',
            "full": 'L"xy"', "lines": '{L"ab", L"c"}', "world": "19990 L'世'",
            "negative": r"-1 L'\xffffffff'", "unit8": "97 u8'a'", "lead": r"195 u8'\303'",
            "unit16": "233 u'é'", "unit32": "128512 U'😀'", "wide_string": 'L"世 string"',
            "string16": 'u"sixteen"', "view32": 'U"view"', "string8": 'u8"é"',
            "large": str(LARGE), "least": str(-(1 << 127)), "most": str((1 << 128) - 1),
            "label": '{text = u"hi", id = -1}', "tenth": "0.1", "vast": "1e+4000",
            "third": "0.33333333333333333334", "tiny": "-1e-4000", "zero": "-0",
            "undefined": "nan", "endless": "-inf", "odd": "9007199254740993", "small": "0.1",
            "quad": "1.5",
        })
        check_watches(self, app, {
            "wide,s": 'L"wide 世界"', "utf16,s": r'u"a😀\n"', "buffer,s": 'L"ab"', "wide,2": 'L"wi"',
            "lines,s": '{L"ab", L"c"}', "world,c": "19990 L'世'", "world,x": "0x00004e16",
            "unit16,d": "233", "large,d": str(LARGE), "large,x": f"0x{LARGE:032x}",
            "large,X": f"0x{LARGE:032X}", "large,o": f"0{LARGE:o}", "large,b": f"0b{LARGE:0128b}",
            "large,e": f"{LARGE:e}", "large,c": str(LARGE), "minus,x": f"0x{(1 << 128) - 2:x}",
            "most,g": "3.40282e+38", "key,x": f"0x{1 << 64:032x}", "vast,e": "1.000000e+4000",
            # Device code records wide characters as such integers.
            "(const int *) wide,s": 'L"wide 世界"', "(unsigned short *) utf16,s": r'u"a😀\n"',
            "code,c": "19990 L'世'",
        })
        app.do("hex on")
        check_rows(self, app.rows("locals"), {
            "large": f"0x{LARGE:032x}", "unit16": "0x00e9", "tenth": "0.1",
            "label": f'{{text = u"hi", id = 0x{"f" * 32}}}'})

    def test_dynamic_types(self):
        app = self.stop_in("dynamic.cpp")
        d = "{B = {b = 1}, d = 2}"
        both = "{Other = {other = 3}, D = {B = {…}, d = 2}, both = 4}"
        expected = {
            "*p": ("D", d), "p[0]": ("D", d), "*constant": ("const D", d), "*shared": ("D", d),
            "*second": ("Both", both), "reference": ("Both &", both), "*unique": ("Both", both),
            "*holder.pointer": ("Both", both), "holder.reference": ("D &", d),
            "*list[1]": ("D", d), "*several[0]": ("D", d),
            "*shared_base": ("Diamond", re.compile("diamond = 7")),
            "*right": ("Diamond", re.compile("left = 5.*right = 6.*diamond = 7")),
            "*box": ("Box<long>", "{B = {b = 1}, content = 9}"),
            "*row": ("Row<2>", "{B = {b = 1}, cells = {0, 0}}"),
            "*unnamed": ("Unnamed", "{B = {b = 1}, unnamed = 10}"),
            "*inner": ("Inner", "{B = {b = 1}, inner = 13}"),
            "*same": ("B", "{b = 1}"), "*sliced": ("B", "{b = 1}"), "plenty[1]": ("B", "{b = 14}"),
            "*plain": ("Plain", "{plain = 11}"), "*garbage": ("B", "{b = 21}"),
            "*stranger": ("B", "{b = 3}"), "*misplaced": ("B", "{b = 3}"),
            "stale": ("B", "{b = 1}"), "hiding->b": ("int", "1"),
        }
        check_watches(self, app, {name: value for name, (_, value) in expected.items()})
        self.assertEqual(types(app.rows("watch-1"), expected),
                         {name: type for name, (type, _) in expected.items()})

        # A pointer keeps its own value, which is not the address of the whole object.
        pointer, number = app.watch("second", "(unsigned long) second")
        self.assertEqual(int(pointer, 16), int(number))

        app.do("expand shared_base", "expand wild")
        rows = app.rows("locals")
        self.assertEqual(types(rows, ("p", "same", "null", "wild")),
                         {"p": "B * {D}", "same": "B *", "null": "B *", "wild": "B *"})
        self.assertEqual([name for name, _ in children(rows, "shared_base")],
                         ["Left", "Right", "diamond"])

        word = f"{line_of('dynamic.cpp', 'ready')}:econd"
        display.xdotool("mousemove", *app.locate("source", word))
        app.click("source", "▸")
        app.locate("source", "both")

        app.do(f"break dynamic.cpp:{line_of('dynamic.cpp', 'namesake')}", "continue")
        self.assertIn(app.watch("*outsider")[0], ("{b = 1}", "{B = {b = 1}, keeper = 17}"))

    def test_members_of_the_dynamic_type_are_edited(self):
        app = self.stop_in("dynamic.cpp")

        def edit(old, new):
            app.click("watch-1", old, count=2)
            app.locate("watch-1", "Cell editor")
            app.type(new + "\n")
            app.until(lambda: new in [row["value"] for row in app.rows("watch-1")])

        app.do("watch *twin", "expand *twin", "expand Twin", "expand B")
        edit("15", "16")
        app.do("watch second", "expand second")
        edit("4", "40")
        self.assertEqual(app.watch("twin->b", "*second"),
                         ["16", "{Other = {other = 3}, D = {B = {…}, d = 2}, both = 40}"])


@needs_cuda_gdb
class UnderCudaGdb(Types):
    debugger = CUDA_GDB


class MoreThanADoubleHolds(CliCase):
    def test_array(self):
        app = self.run_to("wide.cpp", "ready", flags=FLAGS)
        stamps = [(1 << 62) + n for n in (1, 3, 5, 3)]
        top = (1 << 64) - 1
        for name, expected in [("masks", [top - 2, top, top - 1, 1]),
                               ("stamps", [stamps[0], stamps[2], stamps[1], "1.41421"])]:
            array = show_array(app, name)
            self.assertEqual([array[key] for key in ("minimum", "maximum", "mean", "deviation")],
                             list(map(str, expected)))

        exported, table = self.folder / "a.npy", self.folder / "a.csv"
        app.do(f"array-export {exported}", f"array-export {table}")
        self.assertEqual(read_npy(exported), ("<i8", (4,), stamps))
        self.assertEqual(list(map(int, table.read_text().split())), stamps)

        app.do(f"array-compare {write_npy(exported, '<i8', (4,), stamps[:3] + [stamps[3] + 1])}")
        self.assertIn(f"[3] is {stamps[3]}, not {stamps[3] + 1}", app.print("array")["comparison"])

    @needs_cuda_gdb
    def test_grid_watch(self):
        answer = grid(self.open_dump("transpose"), "0xfffffffffffffff0 + threadIdx.x")
        self.assertEqual((answer["min"], answer["max"]), (str((1 << 64) - 16), str((1 << 64) - 1)))
