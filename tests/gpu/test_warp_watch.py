"""Warp Watch, lane strips and inline values in running kernels."""
from harness import Case, line_of, needs_gpu
from harness.warp import WarpTable, each, inline_values, strips

LOW, HIGH = range(16), range(16, 32)


@needs_gpu
class Live(Case):
    def test_diverge(self):
        app = self.run_to("lab.cu", "low", "diverge")
        self.assertEqual(app.print("status")["line"], 29)
        table = WarpTable.of(app, "lane", "low_only", "value", "out[threadIdx.x]", "inner")
        with self.subTest("at the breakpoint"):
            self.assertEqual(table.texts("lane"), each(int))
            self.assertEqual(table.states(), [("focus", 1), ("same", 15), ("diverged", 16)])
            self.assertEqual(table.texts("low_only"),
                             each(lambda n: n + 1000, LOW) + ["<scope>"] * 16)
            self.assertEqual(table.texts("value")[:16], each(lambda n: n * 10, LOW))
            self.assertEqual(table.texts("out[threadIdx.x]")[:16], ["0"] * 16)
        with self.subTest("in the source"):
            self.assertEqual(strips(app)[0][:2], (29, "F" + "S" * 15 + "." * 16))
            self.assertIn(strips(app)[0][2], (16, 32))
            self.assertEqual(inline_values(app), [(24, "lane", "0", "lane"),
                                                  (25, "value", "0", "10*lane"),
                                                  (28, "low_only", "1000", "lane+1000")])

        app.focus()
        app.key("F10")
        app.until(lambda: app.print("status")["line"] not in (29, None))
        table = WarpTable(app)
        with self.subTest("after F10"):
            self.assertEqual(table.texts("lane"), each(int))
            self.assertEqual(table.texts("out[threadIdx.x]")[:16],
                             each(lambda n: 11 * n + 1000, LOW))
            self.assertEqual(table.cells("out[threadIdx.x]", "changed")[:16], [True] * 16)
            self.assertEqual(table.cells("lane", "changed"), [False] * 32)

        app.do(f"break lab.cu:{line_of('lab.cu', 'sub_frame')}", "continue")
        self.assertEqual(WarpTable(app).texts("inner"),
                         each(lambda n: 100 * n if n % 2 else "<frame>"))
        app.do("frame 1")
        self.assertEqual(WarpTable(app).texts("lane"), each(int))

    def test_vectors_exits_twins_and_recursion(self):
        app = self.run_to("lanes.cu", "stored")
        table = WarpTable.of(app, "quad", "mine", "vectors[lane].y", "twin", "owner", "left")
        with self.subTest("aggregates"):
            self.assertEqual(table.texts("quad"),
                             each(lambda n: f"{{x = {n}, y = {2 * n}, z = 0.5, w = {-n}}}"))
            self.assertEqual(table.texts("mine"), each(lambda n: f"{{{n}, {n * n}, 7}}"))
            self.assertEqual(table.texts("vectors[lane].y"), each(lambda n: 2 * n))

        app.do(f"run-to lanes.cu:{line_of('lanes.cu', 'twin')}")
        table = WarpTable(app)
        with self.subTest("another variable of the same type"):
            self.assertEqual(table.texts("twin")[:8], each(lambda n: n + 200, range(8)))
            self.assertEqual(table.texts("twin")[10:], each(lambda n: n + 100, range(10, 32)))
            self.assertEqual(table.cells("twin", "other_variable")[10:], [True] * 22)
            self.assertEqual(inline_values(app)[-1][1:], ("twin", "200", "lane+200"))

        app.do(f"run-to lanes.cu:{line_of('lanes.cu', 'bottom')}")
        table = WarpTable(app)
        with self.subTest("recursion"):
            self.assertEqual(table.rows[9]["state"], "inactive")
            for row, owner, left in zip(table.rows, table.texts("owner"), table.texts("left")):
                if row["state"] in ("focus", "same"):
                    self.assertEqual((owner, left), (str(row["lane"]), "0"))
                else:
                    self.assertIn(owner, (str(row["lane"]), "<frame>", "<other>", ""))
