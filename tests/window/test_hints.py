"""What docks say when they have little to show, and the built-in variables of Locals."""
from harness import Case, needs_cuda_gdb, rows_by_name

IDLE = "Not debugging. Set a breakpoint and press F5."


class Hints(Case):
    def saying(self, app, text, docks):
        return [dock for dock in docks if app.find(dock, text)]

    def test_not_debugging_is_said_once(self):
        app = self.open_program("count.c")
        docks = ["locals", "memory-1", "warp-watch-1", "call-stack"]
        for dock in docks:
            self.assertEqual(app.print(dock)["notice"], IDLE)
        self.assertEqual(self.saying(app, IDLE, docks), ["locals"])

        app.click("window", "Locals", button=2)
        app.click("window", "Watch 1", button=2)
        app.until(lambda: self.saying(app, IDLE, docks), ["memory-1"])

    def test_a_hint_is_in_the_middle_and_covers_nothing(self):
        app = self.open_program("count.c")
        x, y = app.locate("locals", IDLE)
        left, top = app.locate("window", "Locals")
        right = app.locate("window", "Memory 1")[0]
        bottom = app.locate("window", app.do()["message"])[1]
        self.assertAlmostEqual(x, (left + right) / 2, delta=50)
        self.assertAlmostEqual(y, (top + bottom) / 2, delta=20)

        app.do("break square", "start", "frame 1", "show registers")
        notice = app.print("registers")["notice"]
        self.assertIn("innermost frame", notice)
        self.assertGreater(app.locate("registers", notice)[1], bottom - 50)


@needs_cuda_gdb
class BuiltIns(Case):
    NAMES = ["threadIdx", "blockIdx", "blockDim", "gridDim"]

    def test_they_take_one_line_and_unfold(self):
        app = self.open_dump("spaces")
        app.do("focus block (1,0,0) thread (5,0,0)")
        line = "Thread (5,0,0) of (64,1,1), block (1,0,0) of (2,1,1)"
        folded = app.locate("locals", "data")
        self.assertEqual([app.find("locals", name) for name in self.NAMES], [None] * 4)
        self.assertEqual([row["name"] for row in app.rows("locals")[:4]], self.NAMES)
        self.assertEqual(rows_by_name(app.rows("locals"))["threadIdx"], "{x = 5, y = 0, z = 0}")

        app.click("locals", line)
        self.assertEqual(app.locate("locals", "threadIdx")[1], folded[1])
        app.click("locals", "blockIdx", count=2)
        app.until(lambda: rows_by_name(app.rows("locals")).get("x"), "1")

        app.click("locals", line)
        app.until(lambda: app.find("locals", "x"), None)
        app.do("expand data")
        self.assertEqual([row["name"] for row in app.rows("locals") if row["selected"]], ["data"])
        app.do("expand gridDim")
        app.locate("locals", "gridDim")

        app.do("hex on")
        self.assertIsNone(app.find("locals", line))
        app.do("stop")
        self.assertIsNone(app.find("locals", "Built-in variables"))
