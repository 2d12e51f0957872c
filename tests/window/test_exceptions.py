"""C++ exceptions and the table of signals."""
from harness import CUDA_GDB, HOST_DEBUGGER, CliCase, build, line_of, needs_cuda_gdb
from harness.app import rows_by_name
from harness.projects import ProjectCase
from harness.tools import CALLING_DEBUGGER

SOURCE = "own_code.cpp"
STANDARD = 'std::runtime_error: “no price for "plums"”'
MISSING = "shop::Missing: “no such shelf”"
TIMERS = "timers.c"


class Exceptions(CliCase):
    debugger = HOST_DEBUGGER

    def check(self, app, action, text, marker):
        status = app.do(action)
        self.assertEqual(status["banner"], text, status)
        self.assertTrue(status["message"].startswith(text), status)
        self.assertEqual((status["file"], status["line"]), (SOURCE, line_of(SOURCE, marker)))

    def test_uncaught(self):
        for flags in (), ("-g", "-O1", "-static-libstdc++"):
            for scene, text, marker in (
                    ("standard", STANDARD, "standard"), ("derived", MISSING, "derived"),
                    ("number", "int", "number"), ("noexcept", STANDARD, "standard"),
                    ("thread", STANDARD, "standard"), ("pointer", MISSING, "pointer"),
                    ("second", "std::range_error: “the second”", "second")):
                with self.subTest(scene, flags=flags):
                    app = self.open_program(SOURCE, scene, flags=flags, debugger=self.debugger)
                    if flags or scene == "noexcept":
                        self.assertEqual(app.do("start")["banner"], f"Uncaught exception {text}.")
                    else:
                        self.check(app, "start", f"Uncaught exception {text}.", marker)
                    self.finish(app)

    def test_one_from_the_library_shows_the_users_line(self):
        status = self.open_program(SOURCE, "library", debugger=self.debugger).do("start")
        self.assertRegex(status["banner"], "^Uncaught exception std::out_of_range: “vector::")
        self.assertEqual(status["line"], line_of(SOURCE, "library"))

    def test_a_what_of_the_users(self):
        app = self.open_program(SOURCE, "own", debugger=CALLING_DEBUGGER)
        self.check(app, "start", "Uncaught exception shop::Coded: “code 42”.", "own")
        self.assertIn("code = 42", rows_by_name(app.rows("locals"))["Exception"])

    def test_a_plain_abort(self):
        status = self.open_program(SOURCE, "abort", debugger=self.debugger).do("start")
        self.assertEqual((status["banner"], status["line"]), (None, line_of(SOURCE, "abort")))
        self.assertIn("SIGABRT", status["message"])

    def test_a_step_ends_in_the_handler(self):
        for marker, action in (("try", "step-over"), ("standard", "step-over"),
                               ("standard", "step-out")):
            app = self.run_to(SOURCE, marker, "caught", "standard", debugger=self.debugger)
            status = app.do(action)
            self.assertEqual(status["line"], line_of(SOURCE, "caught"), status)
            self.assertIn("caught", status["message"])

    def test_a_step_passes_over_an_inner_handler(self):
        app = self.run_to(SOURCE, "quiet", "quiet", debugger=self.debugger)
        self.assertEqual(app.do("step-over")["line"], line_of(SOURCE, "last"))

    def test_break_on_throw(self):
        for scene, text in ("standard", STANDARD), ("own", "shop::Coded"), ("number", "int"):
            app = self.open_program(SOURCE, "caught", scene, debugger=self.debugger)
            app.do("break-on-throw on")
            self.check(app, "start", f"Exception thrown: {text}.", scene)
        self.assertEqual(rows_by_name(app.rows("locals"))["Exception"], "17")
        self.assertEqual(app.do("step-over")["line"], line_of(SOURCE, "caught"))
        self.assertEqual(app.do("break-on-throw off", "restart")["state"], "exited")


@needs_cuda_gdb
class ExceptionsInCudaGdb(Exceptions):
    debugger = CUDA_GDB


class Signals(CliCase):
    def test_timers_pass_silently(self):
        app = self.run_to(TIMERS, "call")
        for turn in range(30):
            is_inside = app.do()["function"] == "wait_for_ticks"
            status = app.do("sleep 0.01", "step-into" if not is_inside else
                            ("step-over", "step-into", "step-out")[turn % 3])
            self.assertIn(status["function"], ("main", "wait_for_ticks"), status)
            self.assertRegex(status["message"], "^Stopped in")
        status = app.do("continue")
        self.assertIn("SIGUSR1", status["message"])
        self.assertEqual(status["line"], line_of(TIMERS, "raise"))

    @needs_cuda_gdb
    def test_they_stay_hidden_while_a_kernel_may_stop(self):
        app = self.open_program(TIMERS, debugger=CUDA_GDB)
        self.assertIn("SIGUSR1", app.do("break kernel.cu:1", "start")["message"])
        self.assertEqual(app.watch("counts[14] > 0 && counts[36] >= 40"), ["1"])

    @needs_cuda_gdb
    def test_hidden_stops_do_not_starve_the_program(self):
        app = self.open_program("fast_timer.c", debugger=CUDA_GDB)
        self.assertEqual(app.do("break kernel.cu:1", "start")["message"],
                         "The program exited with code 0.")

    def test_the_table(self):
        for words, count in ("nostop", 1), ("nostop nopass", 0):
            app = self.open_program(TIMERS)
            self.assertEqual(app.do(f"signal SIGUSR1 {words}", "start")["state"], "exited")
            self.assertIn(f"{count} user signals", app.print("terminal")["text"])
        self.assertIn("SIG36", app.do("signal SIG36 stop", "restart")["message"])


class ByHand(ProjectCase):
    def test_the_table_is_kept_with_the_program(self):
        def is_stopping():
            return next(row["stop"] for row in app.rows("signals") if row["name"] == "SIGALRM")

        app = self.start_interactive("--debugger", HOST_DEBUGGER, build(TIMERS))
        app.menu("Debug", "Windows", "Signals")
        app.click("signals", "Stop at SIGALRM")
        app.until(is_stopping, True)
        self.quit(app)

        app = self.start_interactive("--debugger", HOST_DEBUGGER, build(TIMERS))
        self.assertIn("SIGALRM", app.do("start")["message"])
        app.do("show signals")
        app.click("signals", "SIGALRM", button=3)
        app.click("window", "Restore Defaults")
        app.until(is_stopping, False)
