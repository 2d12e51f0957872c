"""The Memory Checker with the real compute-sanitizer."""
from harness import Case, display, line_of, needs_gpu
from harness.faults import CULPRITS, culprits_of, threads


@needs_gpu
class Live(Case):
    def findings(self, app):
        app.do("check-memory")
        return [(row["file"], row["line"], culprits_of(row)) for row in app.rows("memory-checker")]

    def test_misaligned(self):
        app = self.open_program("lab.cu", "misaligned")
        self.assertEqual(self.findings(app),
                         [("lab.cu", 73, CULPRITS["misaligned"]), ("lab.cu", 134, [])])
        with self.subTest("the program has the terminal"):
            self.assertIn("misaligned: ", app.print("terminal")["text"])
            self.assertIn("found 81 errors", app.print("status")["message"])

        status = app.do("debug-finding")
        self.assertEqual((status["state"], status["line"], status["banner"]), ("stopped", 73, None))
        self.assertEqual(culprits_of(app.print("diagnosis")), CULPRITS["misaligned"])
        display.keep_screenshot("finding")

    def test_overruns_that_the_hardware_misses(self):
        first, second = (line_of("faults.cu", f"twice_{which}") for which in ("first", "second"))
        app = self.open_program("faults.cu", "twice")
        self.assertEqual(self.findings(app)[:2], [("faults.cu", first, threads([2])),
                                                  ("faults.cu", second, threads([40, 41]))])

        # The dump is of the first error. Either it holds the second too, or the banner says not.
        status = app.do("finding 2", "debug-finding")
        shown = (status["line"], culprits_of(app.print("diagnosis")), bool(status["banner"]))
        self.assertIn(shown, [(second, threads([40, 41]), False), (first, threads([2]), True)])

    def test_a_sound_program(self):
        app = self.open_program("lab.cu", "diverge")
        self.assertEqual(self.findings(app), [])
        self.assertIn("found no errors", app.print("status")["message"])
