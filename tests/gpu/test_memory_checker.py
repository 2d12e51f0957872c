"""The Memory Checker with the real compute-sanitizer."""
import os
import signal
from pathlib import Path

from harness import Case, display, line_of, needs_gpu
from harness.faults import FAULTING, RELEASE, faulting_in, threads
from harness.findings import DEBUG, Checks
from harness.processes import is_alive, status_of


def descendants(pid):
    try:
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return []
    children = [int(child) for child in " ".join(lists).split()]
    return children + [grandchild for child in children for grandchild in descendants(child)]


@needs_gpu
class Live(Case):
    def findings(self, app):
        app.do("check-memory")
        return [(row["file"], row["line"], faulting_in(row)) for row in app.rows("memory-checker")]

    def test_misaligned(self):
        app = self.open_program("lab.cu", "misaligned")
        self.assertEqual(self.findings(app),
                         [("lab.cu", 73, FAULTING["misaligned"]), ("lab.cu", 134, [])])
        with self.subTest("the program has the terminal"):
            self.assertIn("misaligned: ", app.print("terminal")["text"])
            self.assertIn("found 81 errors", app.print("status")["message"])

        status = app.do("debug-finding")
        self.assertEqual((status["state"], status["line"], status["banner"]), ("stopped", 73, None))
        self.assertEqual(faulting_in(app.print("diagnosis")), FAULTING["misaligned"])
        display.keep_screenshot("finding")

    def test_overruns_that_the_hardware_misses(self):
        line = line_of("faults.cu", "overrun_store")
        app = self.open_program("faults.cu", "overrun")
        self.assertEqual(self.findings(app)[0], ("faults.cu", line, threads([30, 31])))
        status = app.do("debug-finding")
        self.assertEqual((status["line"], status["thread"]), (line, "(30,0,0)"))
        self.assertEqual(faulting_in(app.print("diagnosis")), threads([30, 31]))

    def test_stop_ends_a_kernel_that_hangs(self):
        app = self.open_program("lab.cu", "deadlock")
        app.do("check-memory &")

        def find_program():
            return [pid for pid in descendants(app.process.pid) if status_of(pid, "Name") == "lab"]

        program = app.until(find_program)[0]
        self.addCleanup(lambda: is_alive(program) and os.kill(program, signal.SIGKILL))
        app.do("stop")
        app.until(lambda: is_alive(program), False, patience=15)

    def test_a_sound_program(self):
        app = self.open_program("lab.cu", "diverge")
        self.assertEqual(self.findings(app), [])
        self.assertIn("found no errors", app.print("status")["message"])


@needs_gpu
class OtherTools(Checks, Case):
    def check(self, name, scene, tool, flags=RELEASE):
        app = self.open_program(name, scene, flags=flags)
        app.do(f"check-memory {tool}")
        return app


@needs_gpu
class Debugging(Case):
    def debug(self, name, scene, tool, flags=RELEASE):
        app = self.open_program(name, scene, flags=flags)
        status = app.do(f"check-memory {tool}", "debug-finding")
        display.keep_screenshot(tool)
        return status

    def test_a_race(self):
        status = self.debug("field.cu", "race", "racecheck")
        self.assertEqual(status["line"], line_of("field.cu", "race_write"))
        self.assertIn("first warp to reach that write", status["banner"])

    def test_an_uninitialised_read(self):
        status = self.debug("field.cu", "unwritten", "initcheck")
        self.assertEqual((status["line"], status["banner"]), (line_of("field.cu", "scale"), None))

    def test_a_bad_mask(self):
        status = self.debug("field.cu", "bad-mask", "synccheck", DEBUG)
        self.assertEqual(status["line"], line_of("field.cu", "bad_mask"))
        self.assertIn("Invalid arguments. This is the first time", status["banner"])

    def test_a_bad_mask_in_an_optimised_build(self):
        self.assertIn("Its line has no code of its own",
                      self.debug("field.cu", "bad-mask", "synccheck")["banner"])

    def test_a_leak(self):
        status = self.debug("findings.cu", "leaks", "leakcheck", DEBUG)
        self.assertEqual(status["line"], line_of("findings.cu", "allocate"))
