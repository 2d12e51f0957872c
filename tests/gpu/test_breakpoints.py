"""Breakpoints in kernels, and the other ways of stopping in one."""
from harness import Case, build, display, line_of, needs_gpu

SECOND = line_of("lab.cu", "second")


@needs_gpu
class Breakpoints(Case):
    def test_click_and_f5(self):
        app = self.open_program("lab.cu", "progress")
        app.do(f"go-to lab.cu:{SECOND}")
        app.click("source", f"gutter:{SECOND}")
        app.key("F5")
        app.until(lambda: app.print("status")["line"], SECOND)
        self.assertEqual([(row["bound"], row["hits"]) for row in app.rows("breakpoints")],
                         [(True, 1)])

        app.do("focus block (1,0,0) thread (70,0,0)")
        app.click("source", f"gutter:{SECOND + 3}", button=3)
        app.menu("Break Only in This Thread")
        app.until(lambda: len(app.rows("breakpoints")), 2)
        status = app.do("focus block (0,0,0) thread (0,0,0)", "continue")
        self.assertEqual((status["line"], status["block"], status["thread"]),
                         (SECOND + 3, "(1,0,0)", "(70,0,0)"), status)
        display.keep_screenshot("breakpoints")

    def test_conditions_and_tracepoints(self):
        app = self.open_program("lab.cu", "progress")
        status = app.do(f"break lab.cu:{SECOND} if index % 64 == 1", "break-log {index}: {total}",
                        f"break lab.cu:{SECOND + 2} if @blockIdx(1,0,0) && @threadIdx(5,0,0)",
                        "start")
        self.assertEqual((status["line"], status["block"], status["thread"]),
                         (SECOND + 2, "(1,0,0)", "(5,0,0)"), status)
        self.assertEqual(app.do("continue")["state"], "exited")
        logged = [text.partition("): ")[2] for text in app.print("output")["text"].splitlines()
                  if text.startswith("block (")]
        self.assertCountEqual(logged, [f"{index}: {index * 100 + 8}" for index in (1, 65, 129)])

    def test_hit_count_and_function(self):
        app = self.open_program("freeze.cu", "rounds")
        status = app.do("break rounds", f"break freeze.cu:{line_of('freeze.cu', 'round')} if "
                        "index == 3", "break-hits 3", "start")
        if status["block"] is None:
            status = app.do("continue")
        self.assertEqual((status["function"], status["block"]), ("rounds", "(0,0,0)"), status)
        status = app.do("continue")
        self.assertEqual((status["thread"], app.watch("round")), ("(3,0,0)", ["2"]), status)

    def test_a_bad_condition_is_reported_at_the_breakpoint(self):
        app = self.open_program("lab.cu", "progress")
        app.do(f"break lab.cu:{SECOND} if no_such_name == 1", "start")
        self.assertIn("condition", app.rows("breakpoints")[0]["error"] or "",
                      app.print("output")["text"])

    def test_misses_are_explained(self):
        app = self.open_program("lab.cu", "diverge")
        app.do(f"break lab.cu:{SECOND}", "start")
        self.assertIn("never launched", app.print("output")["text"])

        app = self.open_program("lab.cu", "progress", flags=["-g"])
        self.assertIn("-G", app.do(f"break lab.cu:{SECOND}", "start")["banner"] or "",
                      app.print("output")["text"])

    def test_break_on_launch(self):
        app = self.open_program("lab.cu", "progress")
        status = app.do("break-on-launch on", "start")
        self.assertEqual((status["function"], status["thread"]), ("progress", "(0,0,0)"), status)
        self.assertIn("launch", status["message"])
        self.assertGreater(app.do("step-over")["line"], status["line"])

    def test_break_on_api_error(self):
        app = self.open_program("lab.cu", "api_error")
        status = app.do("break-on-api-error on", "start")
        self.assertEqual((status["function"], status["line"]), ("main", 132), status)
        self.assertIn("cudaErrorInvalidValue", status["message"])

    def test_device_data_breakpoints_are_refused(self):
        done = self.script([f"break lab.cu:{line_of('lab.cu', 'host')}", "start",
                            "break-data data[0]"], build("lab.cu"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("GPU has no data breakpoints", done.stderr)
