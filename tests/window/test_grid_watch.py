"""Grid Watch and Find Thread on dumps. The expected values come from the kernels' source."""
import math

from harness import CUDA_GDB, Case, CliCase, display, dump, needs_cuda_gdb
from harness.projects import ProjectCase
from harness.info import focus_of
from harness.warp import WarpTable, access, each, find_thread, grid, grid_texts

DOCK = "grid-watch"


@needs_cuda_gdb
class Values(CliCase):
    def test_the_nan_of_transpose(self):
        app = self.open_dump("transpose")
        answer = grid(app, "value")
        self.assertEqual([(row["block"], row["thread"]) for row in answer["rows"]],
                         [("(0,0,0)", f"({x},{y},0)") for y in range(16) for x in range(16)])
        for flat, row in enumerate(answer["rows"]):
            self.assertAlmostEqual(float(row["text"]), math.sqrt(flat % 16 * (flat // 16)), 5)
        self.assertEqual(answer["statistics"], "256 values  ·  min 0  ·  max 15  ·  0 NaN")

        app.do("grid-scope all")
        answer = app.print(DOCK)
        self.assertEqual((answer["threads"], answer["nan"], len(answer["rows"])), (512, 1, 256))
        self.assertAlmostEqual(float(answer["max"]), math.sqrt(31 * 15), 5)

        self.assertEqual(find_thread(app, "isnan(value)"), "Block (1,0,0), thread (5,9,0) matches.")
        self.assertEqual(focus_of(app), ("(1,0,0)", "(5,9,0)"))
        self.assertEqual(app.rows(DOCK)[9 * 16 + 5],
                         {"block": "(1,0,0)", "thread": "(5,9,0)", "text": "nan", "error": None})

        app.do("grid-scope block")
        self.assertEqual(grid(app, "1.0f / (x - 16)")["infinite"], 16)

    def test_each_thread_has_its_own_scope(self):
        app = self.open_dump("diverge-high")
        self.assertEqual(grid_texts(app, "value"),
                         (["<shadow>"] * 16 + each(lambda n: n + 0.5, range(16, 32))) * 2)
        app.do("focus lane 3")
        self.assertEqual(grid_texts(app),
                         (each(lambda n: n * 10, range(16)) + ["<shadow>"] * 16) * 2)
        self.assertEqual(find_thread(app, "value == 20.5"),
                         "Block (0,0,0), thread (20,0,0) matches.")

        self.assertRegex(find_thread(app, "nowhere"), "no value in any thread.*nowhere")
        self.assertIn("nowhere", grid(app, "nowhere")["statistics"])
        self.assertIn("changes the program", find_thread(app, "lane = 3"))
        self.assertIn("ends too early", find_thread(app, "lane >"))
        self.assertIn("cannot be used as a condition", find_thread(app, "threadIdx"))
        self.assertEqual(focus_of(app), ("(0,0,0)", "(20,0,0)"))

    def test_frames(self):
        app = self.open_dump("sub-frame")
        self.assertEqual(grid_texts(app, "inner")[:32],
                         each(lambda n: 100 * n if n % 2 else "<frame>"))
        self.assertRegex(find_thread(app, "inner < 0"),
                         r"^No match in \d+ threads. \d+ others could not")
        app.do("frame 1")
        self.assertEqual(grid_texts(app, "lane"), each(int) * 2)
        for thread in "(5,0,0)", "(37,0,0)", "(5,0,0)":
            find_thread(app, "lane == 5")
            self.assertEqual(focus_of(app)[1], thread)
            self.assertEqual(grid_texts(app), each(int) * 2)

    def test_partial_warps_and_exited_threads(self):
        app = self.open_dump("partial-warps")
        app.do("focus block (1,0,0) thread (39,0,0)", "grid-scope all")
        self.assertEqual(grid_texts(app, "index"),
                         each(lambda n: "" if n == 3 else 40 + n, range(40)))
        self.assertEqual(app.print(DOCK)["statistics"],
                         "78 values  ·  min 0  ·  max 79  ·  0 NaN  ·  2 exited")
        self.assertEqual(find_thread(app, "index == 3"), "No match in 78 threads.")
        self.assertEqual(find_thread(app, "index >= 79"),
                         "Only block (1,0,0), thread (39,0,0) matches.")
        self.assertEqual(find_thread(app, "index > 2"), "Block (0,0,0), thread (4,0,0) matches.")

        app.do("hex on")
        self.assertEqual(app.print(DOCK)["max"], "0x0000004f")
        self.assertEqual(grid(app, "index > 70")["max"], "true")
        self.assertIn("not numbers", grid(app, "threadIdx")["statistics"])

    def test_only_the_focus_kernel(self):
        app = self.open_dump("two-kernels")
        app.do("grid-scope all")
        answer = grid(app, "index")
        self.assertEqual((answer["threads"], answer["min"], answer["max"]), (96, "0", "95"))

    def test_an_unknown_scope_ends_a_script(self):
        done = self.script(["grid-scope warp"], "--debugger", CUDA_GDB, "--core", dump("cube"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("“warp” is neither", done.stderr)


@needs_cuda_gdb
class Input(Case):
    def test_pointer_and_keyboard(self):
        """2 x 2 x 2 blocks of 4 x 3 x 5 threads, of which block (1,0,1) has finished."""
        app = self.open_dump("cube")
        app.do("focus block (0,0,0) thread (0,0,0)")
        self.assertIn("Type an expression", app.print(DOCK)["notice"])
        app.drag(("locals", "flat"), (DOCK, "Grid Heat Map"))
        app.until(lambda: grid_texts(app), each(int, range(60)))

        display.xdotool("mousemove", *app.locate(DOCK, "cell 7,2"))
        app.until(lambda: app.print(DOCK)["detail"], "Block (0,0,0), thread (2,1,2): 30")
        app.click(DOCK, "cell 7,2")
        app.until(lambda: focus_of(app), ("(0,0,0)", "(2,1,2)"))
        app.key("Down", "Right", "Return")
        app.until(lambda: focus_of(app), ("(0,0,0)", "(3,2,2)"))

        app.click(DOCK, "All Blocks")
        app.until(lambda: app.print(DOCK)["threads"], 7 * 60)
        app.click(DOCK, "cell 49,5")
        app.until(lambda: focus_of(app), ("(1,1,1)", "(1,1,1)"))

        app.click(DOCK, "Expression")
        app.key("ctrl+a")
        app.type("block")
        app.key("Return")
        app.until(lambda: grid_texts(app), ["7"] * 60)

        app.click(DOCK, "Find Thread")
        app.locate(DOCK, "Find Thread needs a condition, such as “isnan(value)” or “i >= n”.")
        app.menu("CUDA", "Find Thread…")
        app.type("block >= 4 && flat == 0")
        app.key("Return")
        app.until(lambda: focus_of(app), ("(0,0,1)", "(0,0,0)"))
        app.click(DOCK, "Find Thread")
        app.until(lambda: focus_of(app), ("(0,1,1)", "(0,0,0)"))

    def test_a_long_scan_can_be_cancelled(self):
        app = self.open_dump("full-gpu")
        app.do("grid-watch threadIdx.x", "grid-scope all")
        app.click(DOCK, "Cancel")
        app.locate(DOCK, "Resume")
        answer = app.print(DOCK)
        self.assertEqual([row["text"] for row in answer["rows"]], each(int, range(1024)))
        self.assertEqual(answer["threads"], 8448 * 32)
        self.assertGreater(answer["unread"], 0)

        def unread_after_a_spell():
            app.click(DOCK, "Resume")
            app.locate(DOCK, "Cancel")
            app.do("sleep 0.5", "grid-cancel")
            return app.print(DOCK)["unread"]

        app.until(lambda: unread_after_a_spell() < answer["unread"])

        app.do("find-thread threadIdx.x > 1024")
        app.click(DOCK, "Cancel")
        self.assertEqual(app.print(DOCK)["found"], "The search was stopped before its end.")


@needs_cuda_gdb
class State(ProjectCase):
    def test_the_questions_come_back(self):
        arguments = "--debugger", CUDA_GDB, "--core", dump("diverge-low")
        app = self.start_interactive(*arguments)
        app.do("access-pattern out[lane]", "grid-watch lane", "grid-scope all",
               "find-thread lane == 7")
        self.quit(app)

        app = self.start_interactive(*arguments)
        answer = app.print(DOCK)
        self.assertEqual((answer["expression"], answer["scope"], answer["max"]),
                         ("lane", "all", "31"))
        app.click(DOCK, "Find Thread")
        app.until(lambda: focus_of(app)[1], "(7,0,0)")
        self.assertEqual(WarpTable(app).expressions, ["out[lane]"])
        self.assertEqual(access(app)["verdict"], "2 sectors")


class Host(CliCase):
    def test_it_says_why_it_is_empty(self):
        app = self.open_program("count.c")
        self.assertIn("Not debugging", grid(app, "lane")["notice"])
        app.do("break main", "start")
        answer = app.print(DOCK)
        self.assertEqual(answer["rows"], [])
        self.assertIn("on the host", answer["notice"])
