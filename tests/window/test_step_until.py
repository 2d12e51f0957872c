"""Step Until, on a host program."""
from harness import CliCase, build, line_of, rows_by_name
from harness.history import place

START, REST, ADD, COUNT, SHARE = (
    line_of("turns.c", marker) for marker in ("start", "rest", "add", "count", "share"))


def local(app, *names):
    values = rows_by_name(app.rows("locals"))
    return [values[name] for name in names]


class StepUntil(CliCase):
    def test_a_nan_and_the_turn_before(self):
        app = self.run_to("turns.c", "start")
        status = app.do("step-until isnan(sum)")
        self.assertEqual(place(status), (0, COUNT))
        self.assertEqual(status["banner"],
                         "“isnan(sum)” holds. It took 24 steps; Step Back goes through them.")
        self.assertEqual(local(app, "turn", "rest"), ["4", "0"])

        timeline = app.print("timeline")
        self.assertEqual(timeline["expression"], "sum")
        self.assertEqual([row["lanes"][0]["value"].lstrip("-")
                          for row in timeline["rows"] if row["line"] == COUNT],
                         ["1", "2", "3", "4", "nan"])
        self.assertEqual(place(app.do(*["step-back"] * 5)), (5, COUNT))
        self.assertEqual(local(app, "turn", "sum"), ["3", "4"])

    def test_a_change(self):
        app = self.run_to("turns.c", "start")
        self.assertEqual(app.do("step-until sum changes")["line"], COUNT)
        status = app.do("step-back", "step-until seen changes")
        self.assertIn("“seen” has changed", status["banner"])
        self.assertEqual(local(app, "seen"), ["{count = 1, last = 0}"])

    def test_a_name_that_comes_into_scope(self):
        app = self.run_to("turns.c", "start")
        self.assertEqual(app.do("step-until rest == 2")["line"], ADD)
        self.assertEqual(local(app, "turn"), ["2"])

    def test_only_the_breakpoint_that_led_here_is_passed(self):
        app = self.open_program("turns.c")
        app.do(f"break turns.c:{REST}", "start", "step-over", "step-until turn == 3")
        self.assertEqual(local(app, "turn"), ["3"])

        status = app.do(f"break turns.c:{SHARE}", "step-until turn == 6")
        self.assertEqual(status["line"], SHARE)
        self.assertIn("has come to a breakpoint", status["banner"])

    def test_the_end_of_the_function(self):
        app = self.run_to("turns.c", "share")
        status = app.do("step-until ratio == 7")
        self.assertEqual(status["function"], "main")
        self.assertIn("without being met. The function has returned.", status["banner"])

    def test_a_failure_ends_it(self):
        app = self.run_to("turns.c", "start")
        status = app.do("step-until turn == 2 && *nowhere")
        self.assertRegex(status["banner"], "without being met.*0x0")
        self.assertEqual(local(app, "turn"), ["2"])

    def test_break_all_ends_it(self):
        app = self.run_to("turns.c", "forever", "spin")
        app.do("step-until spins < 0 &")
        app.until(lambda: len(app.rows("timeline")) > 10)
        self.assertRegex(app.do()["message"], r"Step Until “spins < 0”: step \d+")
        status = app.do("break-all")
        self.assertEqual(status["state"], "stopped")
        spins = local(app, "spins")
        self.assertIn("without being met", app.print("output")["text"])
        app.do("sleep 0.2")
        self.assertEqual(local(app, "spins"), spins)

    def test_what_cannot_be_tested_takes_no_step(self):
        program = build("turns.c")
        for goal, cause in [("", "takes a condition"), ("sum = 1", "=="), ("sum +", "lanewise:"),
                            ("isnan(sun)", "sun"), ("large changes", "too large")]:
            with self.subTest(goal):
                done = self.script([f"break turns.c:{START}", "start", "wait off",
                                    f"step-until {goal}", "wait on", "print status",
                                    f"step-until {goal}"], program)
                self.assertEqual(done.returncode, 1)
                self.assertIn(cause, done.stderr)
                self.assertIn(f'"line":{START},', done.stdout)
