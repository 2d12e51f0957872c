"""What the end of a run and the start of the next leave on screen."""
from harness import Case, display, line_of

PRINTED = "total 30, x 3, 0 arguments"


class Restart(Case):
    def test_the_terminal_starts_afresh(self):
        app = self.open_program("count.c")
        app.do("show terminal", "start")
        app.until(lambda: PRINTED in app.print("terminal")["text"])
        app.do(f"break count.c:{line_of('count.c', 'call')}", "restart")
        app.until(lambda: app.print("terminal")["text"].strip(), "")
        app.do("delete-breakpoints", "continue")
        app.until(lambda: app.print("terminal")["text"].strip(), PRINTED)
        app.do("show output")
        display.keep_screenshot("restart")

    def test_a_run_reads_nothing_that_was_typed_for_the_last(self):
        app = self.open_program("console_io.c", "talk")
        app.do("break talk", "start", "delete-breakpoints", "show terminal")
        app.click("terminal", "Program terminal")
        app.type("stale\n")
        app.until(lambda: "stale" in app.print("terminal")["text"])
        app.do(f"break console_io.c:{line_of('console_io.c', 'heard')}", "restart &")
        app.until(lambda: "name?" in app.print("terminal")["text"])
        app.type("fresh\n")
        app.until(lambda: app.do()["state"], "stopped")
        self.assertIn('"fresh"', app.watch("line")[0])

    def test_nothing_is_left_to_stop(self):
        app = self.run_to("count.c", "print")

        def can_stop():
            return any(row["enabled"] for row in app.rows("menus") if row.get("action") == "stop")

        self.assertTrue(can_stop())
        self.assertEqual(app.do("continue")["state"], "exited")
        self.assertFalse(can_stop())
        self.assertEqual(app.do("stop")["state"], "exited")
