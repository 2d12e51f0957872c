"""The Focus Picker, the walk from warp to warp, and the status bar."""
from harness import CUDA_GDB, Case, dump, line_of, needs_cuda_gdb, rows_by_name
from harness.info import focus_of, page


@needs_cuda_gdb
class Focus(Case):
    def test_the_picker_tells_what_there_is(self):
        app = self.open_dump("cube")
        start = focus_of(app)
        app.click("window", "Focus Picker")
        for text in ("(0,0,0) to (1,1,1)", "(0,0,0) to (3,2,4)",
                     "7 blocks are resident: (0,0,0) to (0,0,1), (0,1,1) to (1,1,1)"):
            app.locate("window", text)

        for field, text, error in [
                ("Focus Block", "1,0,1",
                 "Block (1,0,1) is not resident: it has finished, or has not started yet."),
                ("Focus Block", "2", "There is no block (2,0,0): the grid’s size is (2,2,2)."),
                ("Focus Block", "x", "Write coordinates as x, as x,y or as x,y,z.")]:
            app.fill("window", field, text)
            app.key("Return")
            app.locate("window", error)
        self.assertEqual(focus_of(app), start)

        app.fill("window", "Focus Block", "1,1")
        app.fill("window", "Focus Thread", "3,2,4")
        app.key("Return")
        app.until(lambda: focus_of(app), ("(1,1,0)", "(3,2,4)"))
        app.locate("window", "cube   block (1,1,0)   thread (3,2,4)   lane 27")
        values = rows_by_name(app.rows("locals"))
        self.assertEqual((values["flat"], values["block"]), ("59", "3"))

        # Past the block that has finished.
        self.assertEqual(focus_of(app, "focus block (0,0,1)", "next-warp"), ("(0,1,1)", "(3,0,2)"))
        self.assertEqual(focus_of(app, "previous-warp"), ("(0,0,1)", "(3,2,4)"))

    def test_a_global_index(self):
        """The cube's blocks have 60 threads each."""
        app = self.open_dump("cube")
        self.assertEqual(focus_of(app, "focus index 239"), ("(1,1,0)", "(3,2,4)"))
        self.assertEqual(focus_of(app, "focus kernel 0 index 73"), ("(1,0,0)", "(1,0,1)"))

        app.focus()
        app.key("ctrl+alt+f")
        app.locate("window", "0 to 479")
        for text, error in [
                ("3,000,017", "There is no index 3000017: the grid has 480 threads."),
                ("1,1,0", "Write the index as a whole number."),
                ("300", "Block (1,0,1) is not resident: it has finished, or has not started yet.")]:
            app.fill("window", "Focus Index", text)
            app.key("Return")
            app.locate("window", error)
        app.fill("window", "Focus Index", "185\n")
        app.until(lambda: focus_of(app), ("(1,1,0)", "(1,1,0)"))
        values = rows_by_name(app.rows("locals"))
        self.assertEqual((values["block"], values["flat"]), ("3", "5"))

    def test_two_kernels(self):
        app = self.open_dump("two-kernels")
        app.focus()
        app.key("ctrl+alt+f")
        app.click("window", "1: waiter")
        app.locate("window", "(0,0,0) to (63,0,0)")
        app.fill("window", "Focus Thread", "40")
        app.click("window", "Set Focus")
        app.until(lambda: focus_of(app), ("(0,0,0)", "(40,0,0)"))
        self.assertEqual(app.do()["message"],
                         f"Viewing waiter<<<2, 64>>>, shapes.cu:{line_of('shapes.cu', 'waiter')}")
        self.assertEqual(app.rows("call-stack")[0]["function"], "waiter")

        walk = [("waiter", "(1,0,0)", "(8,0,0)"), ("waiter", "(1,0,0)", "(40,0,0)"),
                *[("worker", f"({block},0,0)", "(8,0,0)") for block in range(3)],
                ("waiter", "(0,0,0)", "(8,0,0)")]

        def where():
            return app.do()["function"], *focus_of(app)

        for expected in walk:
            app.click("window", "Next Warp")
            app.until(where, expected)
        app.click("window", "Previous Warp")
        app.until(where, walk[-2])
        app.menu("CUDA", "Previous Warp")
        app.until(where, walk[-3])
        app.key("ctrl+alt+period")
        app.until(where, walk[-2])
        self.assertEqual([row["Block"] for row in page(app, "warps", "Focus")["rows"]], ["(2,0,0)"])

    def test_the_walk_keeps_to_lanes_that_exist(self):
        app = self.open_dump("partial-warps")
        self.assertEqual(focus_of(app, "focus lane 20", "next-warp"), ("(0,0,0)", "(32,0,0)"))
        self.assertEqual(focus_of(app, "focus lane 3", "next-warp"), ("(1,0,0)", "(0,0,0)"))

    def test_a_thread_that_cannot_have_the_focus_ends_a_script(self):
        for argument, cause in [("lane 3", "Thread (3,0,0) of block (0,0,0) has exited"),
                                ("warp 1 lane 8", "never launched"), ("lane 32", "no lane 32"),
                                ("host", "no host threads"), ("left", "names no thread")]:
            with self.subTest(argument):
                done = self.script([f"focus {argument}"], "--debugger", CUDA_GDB, "--core",
                                   dump("partial-warps"))
                self.assertEqual(done.returncode, 1)
                self.assertIn(cause, done.stderr)

    def test_the_status_bar_follows_the_focus(self):
        app = self.open_dump("sub-frame")
        status = app.do()
        self.assertRegex(status["message"],
                         r"in sub_frame, lab.cu:20 +· +16 of 32 lanes diverged from the focus$")
        self.assertRegex(status["tools"], r"NVIDIA H200 \(sm_90\) +· +cuda-gdb \d+\.\d+$")
        app.locate("window", status["message"])
        app.locate("window", status["tools"])

        self.assertEqual([(row["function"], row["line"]) for row in app.rows("call-stack")],
                         [("sub_frame", 20), ("diverge", 36)])
        app.click("call-stack", "diverge", count=2)
        app.until(lambda: app.do()["line"], 36)
        self.assertRegex(app.do()["message"], "^Viewing frame 1: diverge<<<1, 64>>>, lab.cu:36")
        self.assertEqual(app.do("frame 0")["message"], status["message"])
        app.do("focus lane 2")
        self.assertEqual([row["function"] for row in app.rows("call-stack")], ["diverge"])


class HostFocus(Case):
    def test_escape_closes_a_picker_without_kernels(self):
        app = self.run_to("count.c", "call")
        app.menu("CUDA", "Focus Picker…")
        app.locate("window", "Host")
        app.key("Escape")
        app.until(lambda: app.find("window", "Host"), None)
