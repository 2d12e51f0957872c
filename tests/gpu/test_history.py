"""The history of a live kernel, and warps that are frozen and thawed one by one."""
from harness import Case, display, line_of, needs_gpu, rows_by_name
from harness.history import compared, place

BRANCH, ODD, STORE = (
    line_of("turns.cu", marker) for marker in ("branch", "odd", "store"))


def lines(app):
    """Of the warps of each block."""
    return [int(row["Line"]) for row in app.rows("cuda-info")]


@needs_gpu
class History(Case):
    def start_kernel(self):
        app = self.run_to("turns.cu", "start")
        app.do("focus block 0 thread 1")
        return app

    def test_the_turn_before_a_nan(self):
        app = self.start_kernel()
        app.menu("Debug", "Step Until…")
        app.locate("window", "Cancel")
        app.type("isnan(sum)\n")
        app.until(lambda: app.do()["thread"], "(13,0,0)")
        self.assertEqual(place(app.do()), (0, STORE))
        self.assertEqual(rows_by_name(app.rows("locals"))["turn"], "4")

        rows = app.rows("timeline")
        before = [row["steps_back"] for row in rows if row["line"] == STORE][-2]
        app.click("timeline", f"stop:{before}:13")
        app.until(lambda: place(app.do()), (before, STORE))
        app.click("warp-watch-1", "lane:13")
        display.xdotool("keydown", "ctrl")
        app.click("warp-watch-1", "lane:12")
        display.xdotool("keyup", "ctrl")
        app.locate("compare", "Lane 13")
        values = compared(app)
        self.assertEqual((values["turn"], values["sum"]), (("3", "3"), ("44", "4")))

        self.assertEqual([row["splits"] for row in rows if row["line"] == ODD], [True] * 5)
        app.do(f"go-to-stop {next(row['steps_back'] for row in rows if row['line'] == ODD)}")
        self.assertEqual(app.print("compare")["branch"],
                         {"file": "turns.cu", "lines": [BRANCH], "condition": "lane % 2 == 1",
                          "values": ["true", "false"]})

    def test_single_warps(self):
        app = self.start_kernel()
        before = lines(app)
        app.do("thaw-warp block 1 warp 2", "step-over")
        self.assertEqual([now != then for now, then in zip(lines(app), before)],
                         [True, False, False, False, False, True])

        before = lines(app)
        app.do("freeze step-block", "freeze-warp warp 1", "step-over")
        self.assertEqual([now != then for now, then in zip(lines(app), before)],
                         [True, False, True, False, False, False])
        self.assertNotIn("let frozen warps move", app.print("output")["text"])
