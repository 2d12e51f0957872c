"""Conditions in kernels, with dumps as the stops of a run. The debugger stops for any thread, and
Lanewise finds those that count."""
from harness import Case, CliCase, line_of, needs_cuda_gdb
from harness.history import start_film

CUBE = f"shapes.cu:{line_of('shapes.cu', 'cube')}"
# In full-gpu, blocks 0 to 263 of 4,096 are resident. A few warps are at the start of this line.
SPIN = f"lab.cu:{line_of('lab.cu', 'spin')}"


def thread(status):
    return status["state"], status["block"], status["thread"]


@needs_cuda_gdb
class Conditions(CliCase):
    def test_coordinates_and_variables(self):
        for condition, expected in (
                ("@blockIdx(1,1,0) && @threadIdx(3,2,4)", ("stopped", "(1,1,0)", "(3,2,4)")),
                ("blockIdx.z == 1 && block == 6 && flat == 13", ("stopped", "(0,1,1)", "(1,0,1)")),
                ("@blockIdx(1,0,1)", ("exited", None, None))):
            with self.subTest(condition):
                app = start_film(self, ["cube"])
                self.assertEqual(thread(app.do(f"break {CUBE} if {condition}", "start")), expected)

    def test_a_tracepoint_logs_each_thread_once_at_each_stop(self):
        app = start_film(self, ["cube", "cube"])
        app.do(f"break {CUBE} if threadIdx.z == 4 && flat % 12 == 7 && blockIdx.y == 0",
               "break-log {block}/{flat}", "start")
        logged = [text.partition("): ")[2] for text in app.print("output")["text"].splitlines()
                  if text.startswith("block (")]
        self.assertCountEqual(logged, ["0/55", "1/55", "4/55"] * 2)
        self.assertEqual(app.rows("breakpoints")[0]["hits"], 2)

    def test_a_hit_count(self):
        app = start_film(self, ["cube"] * 3)
        status = app.do(f"break {CUBE} if @blockIdx(0,1,1) && flat == 59", "break-hits 2", "start")
        self.assertEqual(thread(status), ("stopped", "(0,1,1)", "(3,2,4)"))
        self.assertEqual(app.do("continue")["state"], "exited")

    def test_a_condition_that_is_not_valid(self):
        app = start_film(self, ["cube"])
        self.assertEqual(app.do(f"break {CUBE} if no_such_name", "start")["state"], "exited")
        self.assertIn("not valid", app.rows("breakpoints")[0]["error"])

    def test_progress(self):
        app = start_film(self, ["cube", "full-gpu", ""])
        app.do("start", f"break {SPIN} if @blockIdx(4000,0,0)", "continue &")
        app.until(lambda: app.print("status")["message"], "Running: spin is at block 264 of 4096")
        app.do("stop")

    def test_a_test_that_break_all_cuts_short_is_made_again(self):
        app = start_film(self, ["diverge-low", "", "cube"])
        status = app.do("start", f"break {CUBE} if block == 2 && flat == 59", "continue &",
                        "sleep 0.5", "break-all")
        self.assertIn("Paused", status["message"])
        self.assertEqual(app.rows("breakpoints")[0]["hits"], 0)
        self.assertEqual(thread(app.do("continue")), ("stopped", "(0,1,0)", "(3,2,4)"))

    def test_warps_that_are_on_a_breakpoint_at_another_kind_of_stop(self):
        """Running on would carry them past it."""
        app = start_film(self, ["cube"])
        status = app.do("start", f"break {CUBE} if @blockIdx(1,1,1) && flat == 4", "continue")
        self.assertEqual(thread(status), ("stopped", "(1,1,1)", "(0,1,0)"))
        self.assertEqual(app.do("continue")["state"], "exited")

    def test_launches_that_were_not_counted(self):
        app = start_film(self, ["cube", "cube"])
        app.do(f"break {CUBE}", "start", "delete-breakpoints", f"break {CUBE} if @launch(2)",
               "continue")
        self.assertIn("Restart", app.rows("breakpoints")[0]["error"])


@needs_cuda_gdb
class RunToThread(Case):
    def test_the_picker_offers_it_for_a_block_that_is_to_come(self):
        app = start_film(self, ["full-gpu"])
        app.do("start")
        app.click("window", "Focus Picker")
        app.fill("window", "Focus Index", "3,000,017")
        app.click("window", "Run to This Thread")
        app.until(lambda: app.print("status")["state"], "exited")

    def test_a_block_that_has_finished_is_refused(self):
        app = start_film(self, ["cube"])
        self.assertEqual(thread(app.do("start", "run-to-thread index 239")),
                         ("stopped", "(1,1,0)", "(3,2,4)"))
        app.click("window", "Focus Picker")
        app.fill("window", "Focus Block", "1,0,1")
        app.locate("window",
                   "Block (1,0,1) is not resident: it has finished, or has not started yet.")
        self.assertIsNone(app.find("window", "Run to This Thread"))
