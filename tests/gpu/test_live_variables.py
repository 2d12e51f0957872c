"""At every step through a kernel, every variable of every frame is the source's value, or `???`."""
from harness import Case, needs_gpu
from harness.known_registers import HIGH, check_frames, line

MAX_STEPS = 60


@needs_gpu
class LiveVariables(Case):
    def start_at(self, scene, first):
        app = self.open_program("registers.cu", scene)
        self.assertEqual(app.do(f"break registers.cu:{first}", "start")["line"], first)
        app.do("delete-breakpoints")
        return app

    def walk(self, scene, first, last, *wanted, base=0):
        """Steps into everything up to the line `last`. Each wanted variable has had a value."""
        app = self.start_at(scene, first)
        shown = set()
        for _ in range(MAX_STEPS):
            status = app.do()
            shown.update(check_frames(self, app, base + int(status["thread"][1:].split(",")[0])))
            if status["line"] == last:
                break
            app.do("frame 0", "step-into")
        self.assertEqual(status["line"], last)
        self.assertLessEqual(set(wanted), shown)
        return app

    def test_calls(self):
        self.walk("calls", line("calls") - 11, line("calls"), "bottom.last", "leaf.own_real",
                  "inlined.folded", "middle.ratio", "calls.wide", "calls.total", "calls.late")

    def test_branches_and_loops(self):
        self.walk("paths", line("even") - 8, line("paths"), "paths.chosen", "paths.sum", "paths.i",
                  "paths.step", "twice.doubled", "paths.after")

    def test_assignments_that_nothing_reads(self):
        self.walk("unread", line("turn") - 5, line("picked"), "unread.i", "unread.picked")

    def test_up_to_an_assert(self):
        app = self.walk("deep_assert", line("calls") - 2, line("assert"), "bottom.last", base=32)
        self.assertEqual(app.do("continue")["thread"], "(5,0,0)")
        self.assertIn("calls.wide", check_frames(self, app, 37))

    def test_the_line_after_printf(self):
        app = self.start_at("prints", line("printed"))
        t = int(app.do()["thread"][1:].split(",")[0])
        self.assertIn("prints.wide", check_frames(self, app, t))
        app.do(f"focus thread ({(t + 32) % 256},0,0)")
        check_frames(self, app, (t + 32) % 256)

    def test_a_write_does_not_reach_a_callees_register(self):
        app = self.start_at("calls", line("bottom"))
        app.do("frame 4")
        for name, old in ("wide", str(2 * HIGH)), ("early", "1000"):
            app.do("wait off", f"set-value {name} := 7", "wait on")
            is_refused = f"Cannot change “{name}”" in app.print("output")["text"]
            self.assertEqual(app.watch(name), [old if is_refused else "7"])
        self.assertIn("bottom.last", check_frames(self, app, 0))
