"""Frozen steps without a GPU: dumps of one kernel stand for its stops."""
from harness import Case, line_of, needs_cuda_gdb, rows_by_name
from harness.history import start_film
from harness.warp import WarpTable

MOVED = "let frozen warps move"


@needs_cuda_gdb
class Film(Case):
    def test_nothing_is_left_of_the_stop_before(self):
        app = start_film(self)

        def check(action, marker, functions, name, value):
            status, line = app.do(action), line_of("lab.cu", marker)
            self.assertEqual((status["line"], status["thread"]), (line, "(17,0,0)"))
            self.assertEqual([row["function"] for row in app.rows("call-stack")], functions)
            self.assertEqual(rows_by_name(app.rows("locals"))[name], value)
            self.assertEqual(WarpTable.of(app, name).texts(name)[17], value)
            self.assertEqual(app.rows("cuda-info")[0]["Source"], f"lab.cu:{line}")

        app.do("start", "focus lane 17")
        self.assertEqual(app.rows("cuda-info")[0]["Source"], f"lab.cu:{line_of('lab.cu', 'low')}")
        self.assertNotIn(MOVED, app.print("output")["text"])

        # The other warp stands elsewhere in each dump, so it seems to have been let go.
        check("step-over", "high", ["diverge"], "value", "17.5")
        self.assertEqual(app.print("output")["text"].count(MOVED), 1)
        check("step-instruction", "sub_frame", ["sub_frame", "diverge"], "inner", "1700")
        self.assertEqual(app.print("output")["text"].count(MOVED), 2)

    def test_thawing_and_freezing_a_warp(self):
        app = start_film(self)

        def frozen():
            return [row["Frozen"] for row in app.rows("cuda-info")]

        app.do("start")
        self.assertEqual(frozen(), ["No", "Yes"])
        app.do("thaw-warp warp 1")
        self.assertEqual(frozen(), ["No", "No"])
        app.do("freeze step-block", "freeze-warp warp 1")
        self.assertEqual(frozen(), ["No", "Yes"])

        app.do("info-filter Warp == 1")
        app.click("cuda-info", "(0,0,0)", button=3)
        app.menu("Thaw")
        app.until(frozen, ["No"])
