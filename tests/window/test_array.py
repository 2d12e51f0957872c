"""The Array dock, on a host program and on GPU dumps."""
import math

from harness import (HOST_DEBUGGER, Case, CliCase, build, display, line_of, needs_cuda_gdb,
                     meets_gtk_leaks)
from harness.memory import read_npy, show_array, write_npy
from harness.projects import ProjectCase

SOURCE = "arrays.cpp"
SIDE = 1024
PADDED = [["0", "1", "2", "3"], ["10", "11", "inf", "13"], ["20", "nan", "22", "23"]]
NUMBERS = [float(text) for row in PADDED for text in row]


def selected(app):
    return (app.print("array")["selected"] or "").split(" · ")[0]


def enter(app, name, text):
    app.fill("array", name, text)
    app.key("Return")


class HostValues(CliCase):
    def test_strides_and_slices(self):
        app = self.run_to(SOURCE, "ready")
        self.assertEqual(show_array(app, "padded", "(columns, rows), (1, stride)")["rows"],
                         [list(column) for column in zip(*PADDED)])
        self.assertEqual(show_array(app, "padded", "(2, 2, 2), (stride, 2, 1)")["rows"],
                         [["0", "1"], ["2", "3"], ["10", "11"], ["inf", "13"]])
        for part, rows in {":, :, 1": [["1", "3"], ["11", "13"]], "[1, 0, :]": [["10", "11"]],
                           "1, 1, 1": [["13"]], "2, :, :": [], ":, :": [], "-1, :, :": []}.items():
            with self.subTest(part):
                app.do(f"array-slice {part}")
                self.assertEqual(app.rows("array"), rows)

        array = show_array(app, "(int*)(pages + page) - 3", "(2, 2), (1, 2)")
        self.assertEqual(array["rows"], [[str(0x07070707)] * 2, [str(0x07070707), "??"]])

        app.do("array grid", "array-slice :, 1", "array-compare-with padded")
        self.assertEqual(app.print("array")["comparison"], "All 3 elements agree.")

    def test_shapes(self):
        app = self.run_to(SOURCE, "ready")
        self.assertIn("Type a shape", show_array(app, "padded")["notice"])
        for shape in "rows, columns, stride", "rows, stride - 1, pitch bytes":
            self.assertEqual(show_array(app, "padded", shape)["rows"], PADDED)

        array = app.print("array")
        self.assertEqual([array[key] for key in ("minimum", "maximum", "mean", "nan", "infinite")],
                         ["0", "23", "10.5", 1, 1])
        self.assertEqual(show_array(app, "grid")["rows"], [row + ["-1"] for row in PADDED])
        self.assertEqual(show_array(app, "shorts")["rows"], [["-1", "2", "-3"]])
        self.assertEqual(show_array(app, "pair")["rows"], [["0.25", "0.5"]])
        self.assertEqual(show_array(app, "counting + 2,3")["rows"], [["2", "3", "4"]])
        self.assertEqual(show_array(app, "(float2*)padded", "2")["rows"], [["0", "1"], ["2", "3"]])
        self.assertIn("Choose a format", show_array(app, "records")["notice"])
        app.do("array halves", "array-format f16")
        self.assertEqual(app.rows("array"), [["1.5", "-2"]])
        self.assertIn("larger than the array", show_array(app, "doubles", "3")["notice"])

        array = show_array(app, "(int*)(pages + page) - 2", "4")
        self.assertEqual(array["rows"], [[str(0x07070707)] * 2 + ["??"] * 2])
        self.assertIn("from [2] on", array["notice"])
        self.assertEqual(show_array(app, "pages", "2, 2, 2 * page")["rows"], [["7", "7"]] * 2)

        for shape, words in [("4097, 4096", "limit is 16777216"), ("1L << 40, 1L << 40", "limit"),
                             ("2, 2, 1L << 50", "limit of 1 TiB"), ("2, 4, 3", "less than"),
                             ("0", "above zero"), ("2.5", "whole number"), ("2,,2", "empty"),
                             ("1, 2, 3, 4", "A shape is"), ("height", "No symbol"),
                             ("rows++", "changes the program")]:
            with self.subTest(shape):
                array = show_array(app, "matrix", shape)
                self.assertIn(words, array["notice"])
                self.assertEqual(array["rows"], [])

        array = show_array(app, "matrix", f"{SIDE}, {SIDE}")
        self.assertEqual((array["maximum"], array["not_finite"]),
                         (str(SIDE * SIDE - 1), {"count": 1, "first": ["[700][300]"]}))

    def test_shapes_as_libraries_print_them(self):
        app = self.run_to(SOURCE, "ready")
        app.do("array matrix")

        def measure(shape):
            app.do(f"array-shape {shape}")
            array = app.print("array")
            return (array["height"], array["width"]) if array["rows"] else array["notice"]

        for shape, expected in [
                *((text, (4, 32)) for text in (
                    "(4, 32)", "[4, 32]", "[ 4 32]", "{4, 32}", "4x32", "4 × 32", "4 X 0x20",
                    "torch.Size([4, 32])", "shape=(4, 32,)", "(2, 2, 32)", "2x2x32", "(4), (32)")),
                ("(128,)", (1, 128)), ("0x32", (1, 50)), ("(rows, columns)", (3, 4)),
                ("rows x columns", (3, 4)), ("(rows + 1) * (columns)", (1, 16))]:
            with self.subTest(shape):
                self.assertEqual(measure(shape), expected)

        for shape, words in [("2 * (4, 32)", "has a comma"), ("((4, 32), 40)", "has a comma"),
                             ("1,024", "starts with a zero"), ("4, (32, 40)", "A shape is"),
                             ("()", "empty"), ("4x", "empty"), ("(4, 32), (128, 4)", "“bytes”"),
                             ("(128,), 2", "A shape is")]:
            with self.subTest(shape):
                self.assertIn(words, measure(shape))

        for shape in "(3, 4), 5", "3x4, 20 bytes", "(3, 4), (5, 1)", "(3, 4), (20, 4) bytes":
            with self.subTest(shape):
                self.assertEqual(show_array(app, "padded", shape)["rows"], PADDED)
        app.do("array-select (1, 2)")
        self.assertEqual(selected(app), "[1][2] = inf")
        app.do("array-select [2][3]")
        self.assertEqual(selected(app), "[2][3] = 23")


class Host(Case):
    def test_the_table_scrolls_to_what_is_found(self):
        app = self.run_to(SOURCE, "ready")
        show_array(app, "matrix", f"{SIDE}, {SIDE}")
        app.do("array-find nan", "array-view table")
        app.locate("array", "nan")

    def test_export_and_compare(self):
        app = self.run_to(SOURCE, "ready")
        show_array(app, "padded", "3, 4, 5")
        exported, table = self.folder / "é a.npy", self.folder / "a.csv"
        app.do(f"array-export {exported}", f"array-export {table}")
        self.assertEqual(repr(read_npy(exported)), repr(("<f4", (3, 4), NUMBERS)))
        self.assertEqual([line.split(",") for line in table.read_text().splitlines()], PADDED)

        def compare(path):
            app.do(f"array-compare {path}")
            return app.print("array")["comparison"]

        path = self.folder / "reference.npy"
        self.assertEqual(compare(exported), "All 12 elements agree.")
        self.assertIn("The worst, [2][3], is 23, not 25",
                      compare(write_npy(path, "<f4", (3, 4), [0.5, *NUMBERS[1:11], 25])))
        self.assertEqual(app.print("array")["different"]["first"], ["[0][0]", "[2][3]"])
        enter(app, "Absolute Tolerance", "1")
        app.until(lambda: app.print("array")["different"]["first"], ["[2][3]"])
        app.click("array", "First Difference")
        app.until(lambda: selected(app), "[2][3] = 23")
        app.do("array-tolerance 0.5 0.1")
        self.assertEqual(app.print("array")["different"]["count"], 0)

        self.assertIn("shape 4 × 3, and the array has the shape 3 × 4",
                      compare(write_npy(path, "<f4", (4, 3), NUMBERS)))
        self.assertIn("type float64", compare(write_npy(path, "<f8", (3, 4), NUMBERS)))
        path.write_bytes(exported.read_bytes()[:-1])
        self.assertIn("damaged", compare(path))
        self.assertIn("not a .npy file", compare(table))
        self.assertEqual(app.rows("array"), PADDED)
        app.click("array", "Stop Comparing")
        app.until(lambda: app.print("array")["comparison"], None)

    @meets_gtk_leaks
    def test_by_hand(self):
        app = self.run_to(SOURCE, "ready")
        app.do("show array")
        app.drag(("locals", "doubles"), ("array", "Pointer or Array"))
        app.until(lambda: app.rows("array"), [["0.1", "-32"]])
        app.click("locals", "shorts", button=3)
        app.menu("Show in Array")
        app.until(lambda: app.rows("array"), [["-1", "2", "-3"]])
        enter(app, "Pointer or Array", "padded")
        enter(app, "Shape", "rows, columns, stride")
        app.until(lambda: app.rows("array"), PADDED)

        app.click("array", "First NaN or Inf")
        app.until(lambda: selected(app), "[1][2] = inf")
        app.click("array", "Next NaN or Inf")
        app.until(lambda: selected(app), "[2][1] = nan")

        # All of a small table shows, wherever the selection is.
        app.click("array", "Table")
        app.click("array", "1")
        app.until(lambda: selected(app), "[0][1] = 1")
        app.key("shift+Right", "ctrl+c")
        app.until(display.clipboard, "1\t2")
        app.click("array", "Plot")
        app.click("array", "Column")
        app.until(lambda: app.print("array")["view"], "plot")

        app.do("step-over", "step-over", "step-over")
        self.assertEqual(app.print("array")["changed"], {"count": 1, "first": ["[2][3]"]})
        app.click("array", "First Change")
        app.until(lambda: "[2][3] = 24 · was 23" in app.print("array")["selected"])
        app.do("step-over")
        self.assertEqual(app.print("array")["changed"]["count"], 0)

        app.click("array", "Export and Compare")
        app.menu("Export as CSV…")
        app.locate("window", "Save")
        app.key("ctrl+a")
        app.type(f"{self.folder}/by hand.csv")
        app.key("Return")
        app.until((self.folder / "by hand.csv").exists)
        self.assertTrue((self.folder / "by hand.csv").read_text().endswith("20,nan,22,24\n"))

        exported = self.folder / "by hand.npy"
        app.click("array", "Export and Compare")
        app.menu("Export as .npy…")
        app.locate("window", "Save")
        app.key("ctrl+a")
        app.type(f"{exported}\n")
        app.until(exported.exists)
        self.assertEqual(read_npy(exported)[1], (3, 4))

        app.click("array", "Export and Compare")
        app.menu("Compare with .npy…")
        app.choose(exported)
        app.locate("array", "All 12 elements agree.")


class State(ProjectCase):
    def test_array_and_memory_come_back(self):
        arguments = "--debugger", HOST_DEBUGGER, build(SOURCE)
        reference = write_npy(self.folder / "reference.npy", "<f4", (3, 4), [0.5, *NUMBERS[1:]])
        app = self.start_interactive(*arguments)
        app.do(f"break {SOURCE}:{line_of(SOURCE, 'ready')}", "array padded", "array-shape 3, 4, 5",
               "array-view table", f"array-compare {reference}", "array-tolerance 1",
               "memory text", "memory-format x8", "memory-columns 3", "memory-text on")
        self.quit(app)

        app = self.start_interactive(*arguments)
        app.do("start")
        array, row = app.print("array"), app.rows("memory-1")[0]
        self.assertEqual((array["rows"], array["view"]), (PADDED, "table"))
        self.assertEqual((row["cells"], row["text"]), (["3c", "62", "3e"], "<b>"))
        for name in "inf", "All 12 elements agree.":
            app.locate("array", name)
        app.click("array", "Shape")
        app.key("ctrl+a", "ctrl+c")
        app.until(display.clipboard, "3, 4, 5")


@needs_cuda_gdb
class DumpValues(CliCase):
    def test_spaces(self):
        app = self.open_dump("spaces")
        for expression, shape, space, row in [
                ("weights", None, "constant", ["0.5", "1.5", "2.5", "3.5"]),
                ("scratch", None, "local", ["11", "22", "33", "0"]),
                ("&h", "1", "local", ["1.5"]),
                ("data", "count", "global", [f"{i / 2:g}" for i in range(128)]),
                ("p", "1000", "shared", [f"{i}.25" for i in range(64)] + ["??"] * 936)]:
            with self.subTest(expression):
                array = show_array(app, expression, shape)
                self.assertEqual((array["space"], array["rows"]), (space, [row]))
        self.assertIn("no address", show_array(app, "index")["notice"])


@needs_cuda_gdb
class Dumps(Case):
    def test_transpose(self):
        app = self.open_dump("transpose")
        array = show_array(app, "matrix", "blockDim.y, blockDim.x * gridDim.x")
        self.assertEqual((array["space"], array["not_finite"]["first"]), ("global", ["[9][21]"]))
        app.do(f"array-export {self.folder}/matrix.npy")
        _, shape, values = read_npy(self.folder / "matrix.npy")
        self.assertEqual(shape, (16, 32))
        for index, value in enumerate(values):
            if index != 9 * 32 + 21:
                self.assertAlmostEqual(value, math.sqrt(index // 32 * (index % 32)), 5)

        app.drag(("locals", "tile"), ("array", "Array Heat Map"))
        app.until(lambda: app.print("array")["space"], "shared")
        array = show_array(app, "tile", "16, 16, 32")
        self.assertEqual((array["rows"][4][9], array["nan"]), ("6", 0))
        app.do("focus block (1,0,0) thread (0,0,0)")
        array = app.print("array")
        self.assertEqual((array["not_finite"]["first"], array["changed"]["count"]), (["[9][5]"], 0))
