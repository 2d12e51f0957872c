"""Containers and tensors as their users think of them: the built-in type views, and a project's."""
import json
import re
import shutil

from harness import (CUDA_GDB, HOST_DEBUGGER, Case, CliCase, build, cuda_gdb_version, display,
                     line_of, needs_cuda_gdb, needs_nvcc)
from harness.history import automatic
from harness.known_tensors import (FLAGS, check_fragments, check_partitions, check_product,
                                   check_standard, check_tensors, check_tiles, check_wide_tiles,
                                   indexes, table)
from harness.known_values import check_rows, check_watches, children
from harness.memory import look, show_array
from harness.tools import LIBTORCH, needs_cutlass, needs_libtorch
from harness.warp import WarpTable, each

SOURCE = "standard.cpp"
CPP20 = ("-g", "-std=c++20")
UNMADE = "{object = {…} (not constructed)}"


class Standard(CliCase):
    """With gdb, whose pretty-printers must make no difference."""
    debugger = HOST_DEBUGGER

    def stop_at(self, marker, *arguments):
        return self.run_to(SOURCE, marker, *arguments, flags=CPP20, debugger=self.debugger)

    def test_sequences(self):
        app = self.stop_at("sequences")
        check_rows(self, app.rows("locals"), {
            "numbers": "size = 3 {10, 20, 30}", "none": "size = 0 {}",
            "points": "size = 2 {{x = 1, y = 2}, {x = 3, y = 4}}",
            "bits": "size = 70 {false, true, false, false, false, false, false, false, …}",
            "triple": "size = 3 {0.5, 1.5, 2.5}", "tail": "size = 2 {20, 30}",
            "fixed": "size = 3 {0.5, 1.5, 2.5}", "listed": "size = 2 {4, 5}",
            "queue": re.compile("^size = 1000 {-500, -499,"), "forward": "{3, 2, 1}",
            "words": 'size = 3 {"one", "two", "three"}', "aligned": "size = 2 {{id = 7}, {id = 8}}",
            "mask": "size = 4 {false, true, true, false}",
            "stack": "size = 3 {1, 2, 3}", "wide": 'L"wide"', "part": '"than"',
            "path": "{std::vector = size = 1 {6}, _M_impl = -1}"})
        check_watches(self, app, {
            "numbers.size() - 4": str(2**64 - 1), "&numbers[3] - numbers.data()": "3",
            "numbers.at(3)": re.compile("outside"), "size(numbers)": "3", "none.empty()": "true",
            "bits[69]": "true", "bits[68]": "false", "bits[70]": re.compile("outside"),
            "queue[999]": "499", "words.back()": '"three"', "forward.size()": "3",
            "stack.top()": "3", "heap.top()": "9", "*second": "20", "second[1]": "30",
            "*last": "30", "*word": '"two"', "word->size()": "3", "*middle": "200", "*link": "3",
            "*bit": "true", "text[1]": "98 'b'", 'text == "abc"': "true", 'text == "abd"': "false",
            '"ab" != text': "true", 'text == "\\x61\\142c\\0d"': "true",
            "text == sentence": "false",
            'wide == L"wide"': "true", 'part == "than"': "true",
            "text == wide": re.compile("differ in size"),
            "path.size()": "1", "route.back()": "8", "size(route)": "2", "route[0]": "7",
            "owners[4]": "1", "legs.front()": "7", "legs.size()": re.compile("calls a function"),
            "numbers.clear()": re.compile("calls a function")})

        app.do("go-to-index 998 queue")
        self.assertEqual(children(app.rows("locals"), "queue")[1:],
                         [("[998]", "498"), ("[999]", "499")])
        self.assertIn("not an array", show_array(app, "queue")["notice"])
        self.assertEqual(show_array(app, "tail")["rows"], [["20", "30"]])

    def test_associations(self):
        app = self.stop_at("associations")
        app.do("expand places", "expand [7]")
        rows = app.rows("locals")
        check_rows(self, rows, {
            "ages": 'size = 3 {["a key that is too long to be inline"] = 3, ["one"] = 1, '
                    '["two"] = 2}',
            "nobody": "size = 0 {}",
            "bins": "size = 2 {[0.5] = size = 1 {1}, [1.5] = size = 2 {2, 3}}",
            "repeats": "size = 2 {{first = 1, second = 10}, {first = 1, second = 11}}",
            "primes": "size = 4 {2, 3, 5, 7}", "letters": "size = 3 {97 'a', 98 'b', 98 'b'}",
            "weights": 'size = 1 {["light"] = 0.25}', "lonely": "size = 1 {42}",
            "it": '{first = "two", second = 2}', "end": "end", "prime": "2", "missing": "end"})
        self.assertEqual(children(rows, "[7]"), [("x", "3"), ("y", "4")])

        absent = re.compile("No key")
        check_watches(self, app, {
            'ages["one"]': "1", "ages[key]": "2", 'ages["on"]': absent, 'nobody[""]': absent,
            'ages.at("a key that is too long to be inline")': "3", 'ages.count("two")': "1",
            "places.contains(6)": "false", "places[-5].y": "2", "bins[1.5][1]": "3",
            "bytes[257]": "10", 'weights["light"]': "0.25", "squares[17]": "289",
            "squares.size()": "300", "it->second": "2", "it == end": "false",
            "end->second": re.compile("holds no value"), "square->second": "144",
            "ages[1]": re.compile("compared only")})

        app.do('set-value ages["one"] := 5', "watch squares", "max-array-elements 300",
               "expand squares")
        self.assertEqual(app.watch('ages["one"]'), ["5"])
        self.assertEqual(dict(children(app.rows("watch-1"), "squares")),
                         {f"[{i}]": str(i * i) for i in range(300)})

    def test_wrappers(self):
        app = self.stop_at("wrappers")
        app.do("expand owned")
        rows = app.rows("locals")
        check_rows(self, rows, {
            "hollow": "{nullopt}",
            "some": "5", "none": "nullopt", "corner": "{x = 8, y = 9}", "number": "3",
            "word": '"text"', "point": "{x = 5, y = 6}", "record": '{1, 2.5, "three"}',
            "twins": "{4, 5, {6}}", "pair": "{first = 1, second = 112 'p'}", "null": "0x0",
            "expired": "expired", "counter": "41", "flag": "true", "total": "1.5",
            "root": "{real = 1.5, imag = -2}", "unit": "{real = 0, imag = 1}", "reference": "8",
            "lambda": "{limit = 8, count = 0}"})
        self.assertEqual(children(rows, "owned"), [("x", "1"), ("y", "2")])
        check_watches(self, app, {
            "*some": "5", "*none": re.compile("nullopt"), "corner->y": "9", "none ? 1 : 2": "2",
            "some.has_value()": "true", "point.index()": "2", "record[2]": '"three"',
            "twins[2][0]": "6", "many[2]": "6", "counted->x": "3", "!null": "true",
            "shared.use_count()": "2", "shared == twin": "true", "weak->y": "6",
            "counter + 1": "42", "*cursor": "8", "root.imag()": "-2", "reference * 2": "16",
            "min(limit, 2.5)": "2.5", "std::max(count, -1)": "0", "fmaxf(NAN, 1)": "1"})
        self.assertEqual(look(app, 1, "memory many")[0], "host")

        app.do("set-value counter := reference + 1", "set-value *some := 6")
        self.assertEqual(app.watch("counter", "some"), ["9", "6"])

    def test_what_is_no_object(self):
        app = self.stop_at("damage")
        rows = app.rows("locals")
        check_rows(self, rows, dict.fromkeys(
            "vector string map zeroed list deque table optional variant".split(), UNMADE))
        check_rows(self, rows, dict.fromkeys(("ring", "tangled"), "{…} (not constructed)"))
        check_watches(self, app, {
            "vector.object.size()": re.compile("not constructed"),
            "ring.size()": re.compile("links"),
            "*optional.object": re.compile("not constructed"), "tangled[1]": re.compile("links"),
            'map.object["a"]': re.compile("Cannot|not constructed")})

    def test_the_old_abi(self):
        app = self.run_to(SOURCE, "sequences", flags=(*CPP20, "-D_GLIBCXX_USE_CXX11_ABI=0"),
                          debugger=self.debugger)
        check_watches(self, app, {"words": '{"one", "two", "three"}', 'text == "abc"': "true"})
        app.do(f"break {SOURCE}:{line_of(SOURCE, 'associations')}", "continue")
        check_watches(self, app, {'ages["two"]': re.compile("cannot be looked up")})

    def test_raw_view(self):
        app = self.stop_at("associations")
        app.do("watch key", "expand key")
        self.assertEqual([name for name, _ in children(app.rows("watch-1"), "key")],
                         ["[0]", "[1]", "[2]"])
        app.do("expand [Raw View]")
        self.assertIn(("_M_string_length", "3"), children(app.rows("watch-1"), "[Raw View]"))

    def test_a_long_map_and_list(self):
        app = self.stop_at("large", "200000")
        app.do("go-to-index 199998 doubles", "go-to-index 123456 chain")
        rows = app.rows("locals")
        self.assertEqual(children(rows, "doubles")[1:],
                         [("[199998]", "399996"), ("[199999]", "399998")])
        self.assertEqual(children(rows, "chain")[1], ("[123456]", "123456"))
        self.assertEqual(app.watch("doubles[150000]"), ["300000"])

        for index in 70_000, 70_150, 69_990, 64, 130_000, 129_900:
            app.do(f"go-to-index {index} doubles", f"go-to-index {index} chain")
            rows = app.rows("locals")
            self.assertEqual(children(rows, "doubles")[1], (f"[{index}]", str(2 * index)))
            self.assertEqual(children(rows, "chain")[1], (f"[{index}]", str(index)))

    def test_conditions(self):
        app = self.open_program(SOURCE, "50", flags=CPP20, debugger=self.debugger)
        app.do(f"break {SOURCE}:{line_of(SOURCE, 'grow')} if chain.size() > 3 && doubles.count(20)",
               "start")
        self.assertEqual(app.watch("i"), ["21"])


@needs_cuda_gdb
class WithoutPython(Standard):
    debugger = CUDA_GDB


class Tensors(CliCase):
    def test_eigen(self):
        app = self.run_to("matrices.cpp", "ready")
        check_rows(self, app.rows("locals"), {
            "dynamic": "shape = (2, 3) {0, 1, 2, 10, 11, 12}", "column": "shape = (3) {0, 10, 20}",
            "row": "shape = (3) {0, 1, 2}", "empty": "shape = (0, 0) {}"})
        check_watches(self, app, {"dynamic(1, 2)": "12", "column[2]": "20", "fixed.rows()": "3"})
        for name, shape in {"dynamic": (2, 3), "fixed": (3, 3), "by_rows": (2, 3), "array": (2, 2),
                            "bounded": (2, 2), "mapped": (2, 2)}.items():
            with self.subTest(name):
                self.assertEqual(show_array(app, name)["rows"],
                                 table(*shape, lambda i, j: 10 * i + j))

        app.do("array dynamic", "array-compare-with by_rows")
        self.assertEqual(app.print("array")["comparison"], "All 6 elements agree.")
        app.do("set-value by_rows(1, 0) := 7")
        self.assertEqual(app.print("array")["different"], {"count": 1, "first": ["[1][0]"]})
        app.do("array-compare-with fixed")
        self.assertIn("3 × 3", app.print("array")["comparison"])

    @needs_nvcc
    def test_thrust(self):
        app = self.run_to("containers.cu", "on_host", flags=("-g",))
        check_watches(self, app, {"on_host": "size = 3 {0.5, 1.5, 2.5}", "on_host.back()": "2.5"})

    @needs_libtorch
    def test_pytorch(self):
        app = self.run_to("torch_tensors.cpp", "ready", flags=(
            "-g", "-std=c++17", f"-I{LIBTORCH}/include", f"-L{LIBTORCH}/lib", "-ltorch_cpu",
            "-lc10", f"-Wl,-rpath,{LIBTORCH}/lib,--allow-shlib-undefined"))
        raw = re.compile("impl_")
        check_watches(self, app, {
            "cube": "float32, cpu, shape = (2, 3, 4) {0, 1, 2, 3, 4, 5, 6, 7, …}",
            "longs": "int64, cpu, shape = (3) {0, 5, 10}",
            "halves": "float16, cpu, shape = (3) {0, 5, 10}",
            "brains": "bfloat16, cpu, shape = (3) {0, 5, 10}",
            "flags": "bool, cpu, shape = (3) {false, true, true}",
            "scalar": "float32, cpu, shape = () {276}",
            "deep": "int32, cpu, shape = (1, 1, 2, 1, 1, 2) {0, 1, 2, 3}",
            "sparse": raw, "negated": raw, "undefined": raw,
            "cube[1, -1, 2]": "22", "cube.size(1)": "3", "turned.stride(1)": "4",
            "cube.numel()": "24", "accessor(1, 0, 3)": "15", "packed(3, 1)": "19"})
        for name in "turned", "packed":
            self.assertEqual(show_array(app, name)["rows"],
                             table(4, 3, lambda i, j: 12 + i + 4 * j))
        self.assertEqual(show_array(app, "brains")["rows"], [["0", "5", "10"]])

    @needs_cutlass
    def test_libcu(self):
        check_standard(self, self.run_to("tensors.cu", "standard", flags=FLAGS))

    @needs_cutlass
    def test_cute(self):
        check_tensors(self, self.run_to("tensors.cu", "tensors", flags=FLAGS))


@needs_cuda_gdb
class Dumps(CliCase):
    def test_libcu(self):
        check_standard(self, self.open_dump("tensors-standard"))

    def test_cute(self):
        app = self.open_dump("tensors-cute")
        app.do("focus lane 9")
        check_tensors(self, app)

    def test_a_matrix_product(self):
        check_product(self, self.open_dump("gemm"))

    def test_fragments(self):
        check_fragments(self, self.open_dump("mma"))

    def test_tiles(self):
        check_tiles(self, self.open_dump("tiles"))

    def test_wide_tiles(self):
        check_wide_tiles(self, self.open_dump("wide-tiles"))

    def test_partitions(self):
        check_partitions(self, self.open_dump("partitions"))

    def test_cooperative_groups(self):
        app = self.open_dump("cluster")
        app.do("focus block (3,0,0) thread (2,0,0)")
        check_watches(self, app, {"cluster": "{thread_rank = 34, size = 64}",
                                  "cluster.block_rank()": "1"})
        self.assertEqual(WarpTable.of(app, "cluster.thread_rank()").texts("cluster.thread_rank()"),
                         each(lambda lane: 32 + lane))

    def test_template_parameters(self):
        check_watches(self, self.open_dump("cub"), {"SIZE": "64", "min(SIZE, 100)": "64"})
        app = self.open_dump("types")
        app.do("frame 1")
        check_watches(self, app, {"Width * 2": "16"})

    def test_dynamic_shared_memory(self):
        """Before 13.0, cuda-gdb cannot read a launch's constants in a dump."""
        app = self.open_dump("values")
        expected = [[str(100 + i) for i in range(32)]]
        if cuda_gdb_version() >= (13, 0):
            self.assertEqual(show_array(app, "dynamic")["rows"], expected)
        else:
            self.assertIn("unknown length", app.watch("dynamic")[0])
            self.assertEqual(show_array(app, "dynamic,32")["rows"], expected)


class OwnViews(CliCase):
    def open_with(self, text, marker="sequences"):
        program = shutil.copy(build(SOURCE, *CPP20), self.folder)
        (self.folder / "lanewise-views.json").write_text(text)
        app = self.start("--debugger", HOST_DEBUGGER, program)
        app.do(f"break {SOURCE}:{line_of(SOURCE, marker)}", "start")
        return app

    def open_with_views(self, *views):
        return self.open_with(json.dumps({"version": 1, "views": views}))

    def test_a_view_of_a_struct(self):
        app = self.open_with_views(
            {"type": "Point", "members": {"missing": "z"}},
            {"type": "Point", "summary": "{{{x} by {y}}}", "members": {"area": "x * y"},
             "methods": {"scaled(k)": "k * area()", "operator[](n)": "n ? y : x"}},
            {"type": "std::span<$T, 3>", "summary": "three of {sizeof($T)} bytes"})
        app.do("watch points[1]", "expand points[1]")
        self.assertEqual(children(app.rows("watch-1"), "points[1]"), [("area", "12")])
        check_watches(self, app, {
            "points": "size = 2 {{1 by 2}, {3 by 4}}", "points[1].scaled(2)": "24",
            "points[0][1]": "2", "fixed": "three of 4 bytes", "tail": "size = 2 {20, 30}"})

    def test_a_view_runs_nothing_and_ends(self):
        app = self.open_with_views(
            {"type": "Point", "let": {"a": "b + b", "b": "a + a"},
             "methods": {"loop()": "a", "call()": "damage()", "outside()": "numbers",
                         "again()": "this->again() + this->again()"}},
            {"type": "Aligned", "content": "*this"})
        app.do(*(f"watch points[0].{name}()" for name in ("loop", "call", "outside", "again")))
        for row in app.rows("watch-1"):
            self.assertIsNotNone(row["error"], row)
        self.assertIn("id = 7", app.watch("aligned[0]")[0])

    def test_a_bad_file_names_its_line(self):
        for line, words in [('"sise": "1"', "no key “sise”"), ('"value": "x = 1"', "cannot change"),
                            ('"value": "$N"', "has no “$N”"), ('"summary": "{x"', "braces"),
                            ('"methods": {"at": "x"}', "not a method"), ('"value" "x"', "colon")]:
            with self.subTest(line):
                app = self.open_with('{"version": 1, "views": [\n// mine\n{"type": "Point",\n'
                                     + line + "}]}")
                self.assertRegex(app.print("output")["text"], f"Line 4: .*{re.escape(words)}")
                self.assertEqual(app.watch("points[0]"), ["{x = 1, y = 2}"])
                self.finish(app)


class ByHand(Case):
    def test_tab_completes(self):
        app = self.run_to(SOURCE, "sequences", flags=CPP20)
        app.do("show watch-1")
        app.click("watch-1", "Add a watch")
        app.locate("watch-1", "Cell editor")
        for typed in "poi", ".ba", ".":
            app.type(typed)
            app.key("Tab")
            app.do()
        app.key("Tab", "Tab", "Return")
        app.until(lambda: [(row["name"], row["value"]) for row in app.rows("watch-1")],
                  [("points.back().y", "4")])

    def test_tab_completes_a_condition(self):
        app = self.run_to(SOURCE, "sequences", flags=CPP20)
        app.click("source", f"gutter:{line_of(SOURCE, 'sequences')}")
        app.until(lambda: len(app.rows("breakpoints")), 1)
        app.click("source", f"gutter:{line_of(SOURCE, 'sequences')}", button=3)
        app.menu("Breakpoint Settings…")
        app.locate("window", "Condition")
        for typed in "numb", ".emp":
            app.type(typed)
            app.key("Tab")
            app.do()
        app.key("Return")
        app.until(lambda: app.rows("breakpoints")[0]["condition"], "numbers.empty()")

    def test_tab_completes_a_function_before_the_start(self):
        app = self.open_program(SOURCE, flags=CPP20)
        app.do("new-function-breakpoint")
        app.type("wrapp")
        app.key("Tab", "Return")
        app.until(lambda: len(app.rows("breakpoints")), 1)
        self.assertEqual(app.do("start")["function"], "wrappers")

    @needs_cuda_gdb
    def test_dragging_a_tensor_and_marking_a_partition(self):
        app = self.open_dump("tensors-cute")
        app.do("focus lane 9", "show array")
        app.drag(("locals", "line"), ("array", "Pointer or Array"))
        app.until(lambda: app.rows("array"), [["5", "6", "7", "8"]])
        app.drag(("locals", "line"), ("memory-1", "Address"))
        app.until(lambda: look(app, 4), ("global", ["5", "6", "7", "8"]))

        app.do("watch whole", "watch mine", "watch banked")
        app.drag(("watch-1", "banked"), ("memory-1", "Address"))
        app.until(lambda: look(app, 2), ("shared", ["0", "1"]))
        app.drag(("watch-1", "whole"), ("array", "Array Heat Map"))
        app.until(lambda: app.rows("array"), table(16, 8, lambda i, j: i + 16 * j))

        def owned():
            return app.print("array").get("owned_by_thread", {}).get("first")

        app.click("watch-1", "mine", button=3)
        app.menu("Mark in Array")
        app.until(owned, indexes((1, 9), (1, 5)))
        app.click("array", "cell 2,7")
        app.until(lambda: "owned by lane 26" in (app.print("array")["selected"] or ""))
        app.do("focus lane 26", "array-view table")
        self.assertEqual(owned(), indexes((2, 10), (3, 7)))

        app.click("array", "Stop Marking")
        app.until(owned, None)
        app.click("array", "Export and Compare")
        app.menu("Mark a Partition…")
        app.locate("window", "Cancel")
        app.type("data[thread]\n")
        app.until(owned, ["[10][1]"])

    @needs_cuda_gdb
    def test_a_hover(self):
        app = self.open_dump("tensors-cute")
        app.do("focus lane 9")
        line = line_of("tensors.cu", "tensors")
        display.xdotool("mousemove", *app.locate("source", f"{line + 1}:egisters"))
        app.locate("source", "(_2,_2):(_1,_2) {17, 81, 25, 89}")

    @needs_cuda_gdb
    def test_long_names_keep_their_place_in_view(self):
        app = self.open_dump("thrust")
        status = app.do("show call-stack", "frame 3")
        self.assertRegex(status["message"], r"…::transform_kernel<…><<<.*>>>, transform\.cuh:\d+$")
        app.locate("call-stack", "…::transform_kernel<…>")

        app = self.open_dump("gemm")
        app.do("compare-lanes 3 19")
        app.locate("compare", "Tensor<ViewEngine<gmem_ptr<…>>,Layout<tuple<…>, type>>")
        app.locate("compare", f"…{{19, {19 + 32}}}")
        self.assertEqual(list(automatic(app)), ["turn", "to_b"])

    def test_raw_view_is_one_click_away(self):
        app = self.run_to(SOURCE, "wrappers", flags=CPP20)
        app.do("show watch-1", "watch root", "expand root")
        app.click("watch-1", "[Raw View]")
        app.key("Right")
        app.until(lambda: [row["name"] for row in app.rows("watch-1")],
                  ["root", "real", "imag", "[Raw View]", "_M_value"])
