"""The fast ways through large grids and many launches, against cuda-gdb's own conditions."""
import re

from harness import CUDA_GDB, Case, CliCase, build, display, line_of, needs_gpu
from harness.bare import Bare
from harness.known_tensors import FLAGS
from harness.tools import needs_cutlass


def at(marker, source="deep.cu"):
    return f"{source}:{line_of(source, marker)}"


def place(status):
    return status["line"], status["block"], status["thread"]


def debuggers_hits(scene, marker, condition, expression):
    """The block, the thread and the value at each stop of the debugger by itself."""
    hits = []
    with Bare(CUDA_GDB, build("deep.cu"), scene) as gdb:
        gdb.run("-gdb-set breakpoint conditional-pending on",
                f'-break-insert -f -c "{condition}" {at(marker)}', "-exec-run")
        while True:
            gdb.run("-cuda-focus-query block thread", f"-data-evaluate-expression {expression}")
            if not (found := re.findall(r'"(\(.*?\))"', gdb.replies[0])):
                return hits
            hits.append((*found, gdb.replies[1].split('"')[1]))
            gdb.run("-exec-continue")


def logged(app):
    return re.findall(r"^block (\S+) thread (\S+): (.*)$", app.print("output")["text"], re.M)


@needs_gpu
class Conditions(CliCase):
    def test_two_kernels_as_in_the_debugger(self):
        condition = ("blockIdx.z * 10 + blockIdx.y == 103 && blockIdx.x == 6 && threadIdx.x == 5 "
                     "&& threadIdx.y == 2")
        expected = debuggers_hits("pair", "cube_end", condition, "tag")

        app = self.open_program("deep.cu", "pair")
        status, hits = app.do(f"break {at('cube_end')} if {condition}", "start"), []
        while status["state"] == "stopped":
            hits.append((status["block"], status["thread"], *app.watch("tag")))
            status = app.do("continue")
        self.assertCountEqual(hits, [("(6,3,10)", "(5,2,0)", tag) for tag in ("100", "200")])
        self.assertCountEqual(hits, expected)

    def test_a_loop_as_in_the_debugger(self):
        condition = ("blockIdx.x == 1 && blockIdx.y == 9 && blockIdx.z == 11 && "
                     "threadIdx.x + threadIdx.y == 10")
        expected = debuggers_hits("cube", "twice", condition, "value")
        self.assertEqual(expected, [("(1,9,11)", "(7,3,0)", turn) for turn in "012"])

        app = self.open_program("deep.cu", "cube")
        app.do(f"break {at('twice')} if {condition}", "break-log {value}", "start")
        self.assertEqual(logged(app), expected)

    def test_several_breakpoints(self):
        """The debugger's own conditions miss hits here, so the source has to tell."""
        app = self.open_program("deep.cu", "cube")
        status = app.do(
            f"break {at('third')} if blockIdx.x == 9 && blockIdx.y == 7 && @threadIdx(1,1,0)",
            "break-log {block}",
            f"break {at('turn')} if @blockIdx(2,2,9) && @threadIdx(0,3,0)", "break-hits 2", "start")
        self.assertEqual(place(status), (line_of("deep.cu", "turn"), "(2,2,9)", "(0,3,0)"), status)
        self.assertEqual(app.watch("turn"), ["1"])
        self.assertEqual(app.do("continue")["state"], "exited")
        self.assertCountEqual(logged(app), [(f"(9,7,{z})", "(1,1,0)", str(z * 120 + 93))
                                            for z in range(12)])
        self.assertEqual(app.rows("breakpoints")[1]["hits"], 3)

    def test_progress_and_a_pause_among_variables(self):
        app = self.open_program("field.cu", "nan")
        app.do(f"break {at('decay', 'field.cu')} if i == -1", "start &")
        app.until(lambda: "decay is at block" in app.print("status")["message"])
        status = app.do("break-all")
        self.assertEqual((status["state"], status["function"]), ("stopped", "decay"), status)


@needs_gpu
class Launches(CliCase):
    def test_every_kind_of_call(self):
        app = self.open_program("deep.cu", "many")
        app.do(f"break {at('count')} if @launch(7) || @launch(8) || @launch(12)", "start")
        for launch in ("7", "8", "12"):
            self.assertEqual(app.watch("launch"), [launch], app.print("output")["text"])
            status = app.do("continue")
        self.assertEqual(status["state"], "exited", status)

    def test_launches_that_are_queued_or_run_at_once(self):
        for scene, marker, name, value in (("slow", "linger", "launch", "20"),
                                           ("pair", "cube", "tag", "200")):
            with self.subTest(scene):
                app = self.open_program("deep.cu", scene)
                number = 20 if scene == "slow" else 2
                app.do(f"break {at(marker)} if @launch({number})", "start")
                self.assertEqual(app.watch(name), [value], app.print("output")["text"])
                self.finish(app)

    def test_a_graph_cannot_be_counted(self):
        app = self.open_program("deep.cu", "graph")
        status = app.do(f"break {at('count')} if @launch(8)", "start")
        self.assertIn("CUDA graph", status["message"])
        self.assertEqual((app.do("continue")["state"], app.rows("breakpoints")[0]["hits"]),
                         ("exited", 0))


@needs_gpu
class RunToThread(Case):
    def test_by_its_index(self):
        line = line_of("deep.cu", "twice")
        app = self.open_program("deep.cu", "cube")
        app.do(f"break {at('twice')}", "start")
        app.click("window", "Focus Picker")
        app.fill("window", "Focus Index", str(900 * 32 + 13))
        app.locate("window", "Run to This Thread")
        display.keep_screenshot("run-to-thread")
        app.click("window", "Run to This Thread")
        app.until(lambda: place(app.do()), (line, "(0,5,7)", "(5,1,0)"))
        self.assertEqual(app.rows("breakpoints")[0]["hits"], 1)

    def test_a_thread_that_takes_another_path(self):
        app = self.open_program("deep.cu", "wide")
        app.do(f"break {at('third')}", "start")
        self.assertIn("without coming here", app.do("run-to-thread block (1,0,25)")["message"])


@needs_gpu
class LibraryCode(Case):
    def step_over(self, app, source, *ends):
        before = app.do("freeze resume-all")
        for end in ends:
            status = app.do("step-over")
            self.assertEqual((status["file"], *place(status)),
                             (source, line_of(source, end), *place(before)[1:]), status)

    def test_cooperative_groups(self):
        app = self.run_to("kernels.cu", "reduce", "norm")
        self.step_over(app, "kernels.cu", "reduce_again", "mean")
        self.assertEqual(app.watch("sum", "squares"), [str(768 * 2), str(768 * 4)])

    def test_cub(self):
        self.step_over(self.run_to("kernels.cu", "cub", "sums"), "kernels.cu", "cub_end")

    @needs_cutlass
    def test_cute(self):
        line = line_of("gemm.cu", "gemm")
        app = self.run_to("gemm.cu", "gemm", "small", flags=FLAGS)
        before = app.do()

        with self.subTest("Break All returns to the user's frame"):
            app.do("step-over &")
            app.until(lambda: re.search(r"step \d\d", app.print("status")["message"]) is not None)
            self.assertIn("all warps running", app.print("status")["banner"])
            display.keep_screenshot("slow-step")
            status = app.do("break-all")
            self.assertEqual((place(status), status["banner"]), (place(before), None), status)

        with self.subTest("one more step finishes it"):
            app.do("step-over &")
            app.until(lambda: "all warps running" in (app.print("status")["banner"] or ""))
            app.key("F10")
            app.until(lambda: place(app.print("status")), (line + 1, *place(before)[1:]))
