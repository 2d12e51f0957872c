"""Warp Watch on dumps. The expected values come from the kernels' source."""
from harness import Case, CliCase, display, needs_cuda_gdb
from harness.warp import WarpTable, each

LOW, HIGH = range(16), range(16, 32)


@needs_cuda_gdb
class Values(CliCase):
    def test_divergence_is_relative_to_the_focus(self):
        app = self.open_dump("diverge-low")
        table = WarpTable.of(app, "lane", "low_only", "value", "value > 3", "late")
        self.assertEqual([(row["lane"], row["thread"]) for row in table.rows],
                         [(lane, f"({lane},0,0)") for lane in range(32)])
        self.assertEqual(table.states(), [("focus", 1), ("same", 15), ("diverged", 16)])
        self.assertEqual(table.texts("lane"), each(int))
        self.assertEqual(table.texts("low_only"), each(lambda n: n + 1000, LOW) + ["<scope>"] * 16)
        self.assertEqual(table.texts("value"), each(lambda n: n * 10, LOW) + ["<shadow>"] * 16)
        self.assertEqual(table.cells("value", "text")[16], "shadowed by float")
        self.assertEqual(table.texts("value > 3"), ["false"] + ["true"] * 15 + ["<shadow>"] * 16)
        self.assertEqual(table.texts("late"), ["<other>"] * 32)
        self.assertEqual([table.pattern(expression) for expression in table.expressions],
                         ["lane", "lane+1000", "10*lane", "all true but lane 0", None])

        app.do("focus lane 5")
        table = WarpTable(app)
        self.assertEqual(table.states(),
                         [("same", 5), ("focus", 1), ("same", 10), ("diverged", 16)])
        self.assertEqual(table.texts("low_only")[:16], each(lambda n: n + 1000, LOW))

        app.do("focus lane 16")
        table = WarpTable(app)
        self.assertEqual(table.states(), [("diverged", 16), ("focus", 1), ("same", 15)])
        self.assertEqual(table.texts("value")[:16], ["<shadow>"] * 16)
        self.assertEqual(table.cells("value", "text")[:16], ["value is int in this lane"] * 16)
        self.assertRegex(table.cells("value", "tooltip")[3], "own value: 30$")
        self.assertEqual(table.texts("low_only")[:16], each(lambda n: n + 1000, LOW))

        app.do("next-warp")
        table = WarpTable.of(app, "threadIdx.x")
        self.assertEqual(table.texts("threadIdx.x"), each(lambda n: n + 32))
        self.assertEqual(table.rows[0]["thread"], "(32,0,0)")
        app.do("hex on")
        table = WarpTable(app)
        self.assertEqual(table.texts("lane"), each(lambda n: f"0x{n:08x}"))
        self.assertEqual(table.pattern("threadIdx.x"), "lane+0x20")

    def test_a_shadowed_lane_has_its_own_value_in_the_tooltip(self):
        table = WarpTable.of(self.open_dump("diverge-high"), "value")
        self.assertEqual(table.texts("value"), ["<shadow>"] * 16 + each(lambda n: n + 0.5, HIGH))
        for lane in LOW:
            self.assertRegex(table.cells("value", "tooltip")[lane], f"own value: {lane * 10}$")
        self.assertEqual(table.pattern("value"), "lane+0.5")

    def test_each_lane_is_read_in_the_matching_frame(self):
        app = self.open_dump("sub-frame")
        table = WarpTable.of(app, "inner", "lane")
        self.assertEqual(table.texts("inner"), each(lambda n: 100 * n if n % 2 else "<frame>"))
        self.assertEqual(table.texts("lane"), each(lambda n: "<scope>" if n % 2 else "<frame>"))
        self.assertEqual(table.pattern("inner"), "100*lane")
        self.assertIn("sub_frame", table.cells("inner", "tooltip")[0])

        for move in ("frame 1", "focus lane 2"):
            app.do(move)
            table = WarpTable(app)
            self.assertEqual(table.texts("lane"), each(int))
            self.assertEqual(table.texts("inner"), ["<scope>"] * 32)

    def test_the_syntax_of_watch(self):
        app = self.open_dump("spaces")
        app.do("focus block (1,0,0) thread (40,0,0)")
        expected = {
            "particle.id": lambda x: 64 + x,
            "particle.position": lambda x: f"{{x = 1, y = 2, z = {x}}}",
            "threadIdx": lambda x: f"{{x = {x}, y = 0, z = 0}}",
            "scratch": lambda x: f"{{11, 22, 33, {x}}}",
            "scratch[3]": lambda x: x,
            "tile[threadIdx.x]": lambda x: 1000.25 + x,
            "((__shared__ float*)p)[threadIdx.x]": lambda x: 1000.25 + x,
            "data[index]": lambda x: (64 + x) * 0.5,
            "&scratch[2],2": lambda x: f"{{33, {x}}}",
            "weights[index % 4]": lambda x: x % 4 + 0.5,
            "h": lambda x: 1.5 + x,
            "index,x": lambda x: f"0x{64 + x:08x}",
            "p[threadIdx.x * 1000]": lambda x: "<other>",
            "index = 3": lambda x: "<other>",
            "index +": lambda x: "<other>",
            "launches": lambda x: 7,
            "threadIdx.x == 45 ? 1 : 0": lambda x: int(x == 45),
        }
        table = WarpTable.of(app, *expected)
        for expression, formula in expected.items():
            with self.subTest(expression):
                self.assertEqual(table.texts(expression), each(formula, range(32, 64)))
        self.assertEqual(table.pattern("launches"), "all 7")
        self.assertEqual(table.pattern("threadIdx.x == 45 ? 1 : 0"), "all 0 but lane 13")
        self.assertEqual(table.pattern("weights[index % 4]"), "lane%4+0.5")
        self.assertIsNone(table.pattern("scratch"))

    def test_exited_and_unlaunched_lanes(self):
        app = self.open_dump("partial-warps")
        table = WarpTable.of(app, "index")
        self.assertEqual(table.states(), [("focus", 1), ("same", 2), ("inactive", 1), ("same", 28)])
        self.assertEqual(table.texts("index"), each(lambda n: "" if n == 3 else n))
        self.assertTrue(table.rows[3]["launched"])

        app.do("focus block (1,0,0) thread (32,0,0)")
        table = WarpTable(app)
        self.assertEqual(table.states(), [("focus", 1), ("same", 7), ("inactive", 24)])
        self.assertEqual(table.texts("index"), each(lambda n: 72 + n if n < 8 else ""))
        self.assertEqual([row["launched"] for row in table.rows], [True] * 8 + [False] * 24)

    def test_two_dimensions_and_nan(self):
        app = self.open_dump("transpose")
        app.do("focus block (1,0,0) thread (0,8,0)")
        table = WarpTable.of(app, "value", "x", "y", "1.0f / (x - 16)")
        self.assertEqual([row["thread"] for row in table.rows],
                         each(lambda n: f"({n % 16},{8 + n // 16},0)"))
        self.assertEqual(table.cells("value", "not_finite"), [n == 21 for n in range(32)])
        self.assertEqual(table.cells("1.0f / (x - 16)", "not_finite"),
                         [n % 16 == 0 for n in range(32)])
        self.assertEqual([table.pattern(name) for name in ("value", "x", "y")],
                         [None, "lane%16+16", "lane/16+8"])


@needs_cuda_gdb
class Input(Case):
    def test_pointer_and_keyboard(self):
        app = self.open_dump("diverge-low")
        dock = "warp-watch-1"

        def expect(*expressions):
            app.until(lambda: WarpTable(app).expressions, list(expressions))

        app.drag(("locals", "lane"), (dock, "add"))
        expect("lane")
        app.drag((dock, "cell:3:lane"), (dock, "cell:9:lane"))  # adds nothing
        app.click(dock, "add")
        app.type("lane * 2")
        app.key("Return")
        expect("lane", "lane * 2")
        app.click(dock, "cell:3:lane", button=3)
        app.menu("Add Watch")
        app.locate(dock, "Cell editor")
        app.type("-lane")
        app.key("Return")
        expect("lane", "lane * 2", "-lane")

        app.click(dock, "cell:3:lane * 2")
        app.key("F2")
        app.type("low_only")
        app.key("Return")
        expect("lane", "low_only", "-lane")
        for old, new in ("low_only", "value"), ("value", "low_only"):
            app.click(dock, f"cell:3:{old}", button=3)
            app.click(dock, "Edit")  # not the menu bar’s
            app.locate(dock, "Cell editor")
            app.type(f"{new}\n")
            expect("lane", new, "-lane")

        app.click(dock, "cell:3:lane", button=3)
        app.menu("Copy Column")
        app.until(display.clipboard, "".join(f"{text}\n" for text in ["lane", *range(32)]))
        app.do("automatic-columns off")
        app.click(dock, "cell:3:lane", button=3)
        app.menu("Copy All")
        # A spreadsheet would take the last heading for a formula.
        app.until(display.clipboard, "Lane\tthreadIdx\tlane\tlow_only\t'-lane\n" + "".join(
            f"{n}\t({n},0,0)\t{n}\t{n + 1000 if n < 16 else 'not in scope'}\t{-n}\n"
            for n in range(32)))

        app.click(dock, "lane:20", count=2)
        app.until(lambda: app.print("status")["thread"], "(20,0,0)")
        app.locate(dock, "lane:21")
        app.key("Down", "Return")
        app.until(lambda: app.print("status")["thread"], "(21,0,0)")

        app.click(dock, "cell:3:lane", button=3)
        app.menu("Hexadecimal Display")
        app.until(lambda: WarpTable(app).texts("lane")[31], "0x0000001f")

        app.click(dock, "heading:low_only", button=3)
        app.menu("Delete Watch")
        expect("lane", "-lane")
        app.click(dock, "heading:lane")
        app.key("Delete")
        expect("-lane")

        self.assertEqual(WarpTable(app, "warp-watch-4").expressions, [])
        app.drag(("locals", "out"), ("warp-watch-4", "add"))
        app.until(lambda: WarpTable(app, "warp-watch-4").expressions, ["out"])
        expect("-lane")
        app.click(dock, "lane:0", button=3)
        app.menu("Clear All")
        expect()


class Host(CliCase):
    def test_it_says_why_it_is_empty(self):
        app = self.start()
        self.assertIn("Not debugging", WarpTable.of(app, "lane").answer["notice"])
        app = self.open_program("count.c")
        app.do("break main", "start")
        table = WarpTable.of(app, "lane")
        self.assertEqual(table.rows, [])
        self.assertIn("on the host", table.answer["notice"])
