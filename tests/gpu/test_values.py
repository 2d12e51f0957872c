"""Locals and Watch in live kernels: every address space, and writing."""
from harness import Case, line_of, needs_gpu, rows_by_name
from harness.known_values import SPACES, changed, check_rows, check_watches, children


@needs_gpu
class Kernels(Case):
    def test_spaces(self):
        app = self.run_to("lab.cu", "spaces", "spaces")
        app.do("focus block (0,0,0) thread (0,0,0)")
        check_rows(self, app.rows("locals"), {
            "blockDim": "{x = 64, y = 1, z = 1}",
            "count": ("128", "parameter"),
            "scratch": ("{11, 22, 33, 0}", "local"),
            "particle": "{position = {x = 1, y = 2, z = 0}, id = 0}",
            "index": "0",
            "fixed": "42",
        })
        check_watches(self, app, SPACES)

        with self.subTest("shared memory follows the block, and local memory the thread"):
            app.do("focus block (1,0,0) thread (5,0,0)", "expand tile")
            self.assertEqual(app.watch("*(__shared__ float*)p", "scratch[3]", "h"),
                             ["1000.25", "5", "6.5"])
            self.assertEqual(children(app.rows("locals"), "tile"),
                             [(f"[{i}]", f"{1000.25 + i}") for i in range(64)])

        with self.subTest("a watch added, and a value edited, by hand"):
            app.do("show locals")
            app.click("locals", "Built-in variables")
            app.click("locals", "blockIdx", button=3)
            app.menu("Add Watch")
            app.until(lambda: app.rows("watch-1")[-1]["value"], "{x = 1, y = 0, z = 0}", 10)
            app.do("watch scratch[1]")
            app.click("watch-1", "22", count=2)
            app.locate("watch-1", "Cell editor")
            app.type("77")
            app.key("Return")
            app.until(lambda: rows_by_name(app.rows("locals"))["scratch"], "{11, 77, 33, 5}", 10)

        for target, value in [("tile[1]", "9.5"), ("p[2]", "8.5"), ("data[2]", "-32"),
                              ("index", "3"), ("particle.position.y", "4"), ("launches", "8"),
                              ("h", "2.5"), ("((__shared__ float*)p)[7]", "0.5"),
                              ("((float4*)data)[2].y", "6.5")]:
            with self.subTest(f"{target} = {value}"):
                self.assertEqual(app.do(f"set-value {target} := {value}")["state"], "stopped")
                self.assertEqual(app.watch(target), [value])

    def test_steps_and_shadows(self):
        app = self.run_to("lab.cu", "before_branch", "diverge")
        app.do("focus block (0,0,0) thread (3,0,0)", "expand threadIdx")
        check_rows(self, app.rows("locals"), {"lane": "3", "value": "30", "late": "???"})

        app.do(f"break lab.cu:{line_of('lab.cu', 'high')}", "continue", "delete-breakpoints",
               "focus block (0,0,0) thread (16,0,0)")
        rows = app.rows("locals")
        self.assertEqual([(row["type"], row["shadowed"]) for row in rows if row["name"] == "value"],
                         [("float", False), ("int", True)])
        self.assertEqual(rows_by_name(rows)["value"], "16.5")
        self.assertEqual(children(rows, "threadIdx"), [("x", "16"), ("y", "0"), ("z", "0")])
        self.assertEqual(changed(rows), set())

        self.assertEqual(app.watch("out[threadIdx.x]"), ["0"])
        app.do("step-over")
        self.assertEqual([(row["value"], row["changed"]) for row in app.rows("watch-1")],
                         [("16", True)])
