"""Diagnosis of running kernels must agree with compute-sanitizer, or say that it cannot tell."""
import re
import time
from concurrent.futures import ThreadPoolExecutor

from harness import Case, build, display, line_of, needs_gpu
from harness.faults import FAULTING, RELEASE, faulting_in, sanitizer_faulting

LAB_SCENES = ("out_of_bounds", "misaligned")

# In these the addresses always survive, so Diagnosis has to name the threads.
TOLD_DEBUG = ("out_of_bounds", "misaligned", "shared_range", "wide_load", "predicated",
              "null_pointer", "histogram", "managed", "scatter", "local_range")
TOLD_RELEASE = ("misaligned", "shared_range", "guarded", "uniform")
OTHER_DEBUG = ("branch", "reduce")
OTHER_RELEASE = ("wide_load", "follow", "callee")


def program_of(scene):
    return "lab.cu" if scene in LAB_SCENES else "faults.cu"


@needs_gpu
class Live(Case):
    def examine(self, scene, flags):
        app = self.open_program(program_of(scene), scene, flags=flags)
        app.do("start")
        report, status = app.print("diagnosis"), app.print("status")
        self.finish(app)
        return report, status, sanitizer_faulting(build(program_of(scene), *flags), scene)

    def check(self, scene, must_tell, report, status, listed):
        print("#", scene, report["exception"], report["instruction"], report["summary"],
              report["notes"])
        # The sanitizer ends the kernel at the first error, so it too can miss a late warp.
        self.assertTrue(listed)
        self.assertLessEqual(listed, set(FAULTING[scene]))
        found = faulting_in(report)
        if found is None:
            self.assertTrue(report["unknown_because"])
            self.assertFalse(must_tell, report["unknown_because"])
            return

        # A warp that had not come as far when the GPU stopped is missing, and the notes say so.
        self.assertLessEqual(set(found), set(FAULTING[scene]))
        if not listed <= set(found):
            self.assertRegex(report["notes"] or "", "may have the same fault")
        self.assertEqual((status["block"], status["thread"]), found[0])
        marker = {"managed": "gather"}.get(scene, scene)
        self.assertEqual([report["line"], status["line"]], [line_of(program_of(scene), marker)] * 2)

    def test_faulting_threads_agree_with_the_sanitizer(self):
        runs = [(scene, (), scene in TOLD_DEBUG) for scene in TOLD_DEBUG + OTHER_DEBUG]
        runs += [(scene, RELEASE, scene in TOLD_RELEASE) for scene in TOLD_RELEASE + OTHER_RELEASE]
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda key: build(key[0], *key[1]),
                          {(program_of(scene), flags) for scene, flags, _ in runs}))
        # One at a time: of debuggers that fault together on one GPU, one may never hear of it.
        for scene, flags, must_tell in runs:
            with self.subTest(scene=scene, flags=flags):
                self.check(scene, must_tell, *self.examine(scene, flags))

    def test_a_whole_grid_at_fault(self):
        app = self.open_program("faults.cu", "everyone")
        print("#", app.do("start")["ms"], "ms")
        report = app.print("diagnosis")
        self.assertGreater(len(report["faulting"]), 0)
        self.assertEqual(len(report["faulting"]) % 32, 0)
        self.assertNotIn("still being checked", report["notes"] or "")

    def test_assert_selects_the_users_frame(self):
        app = self.open_program("lab.cu", "assert")
        app.do("start")
        self.assertEqual(faulting_in(app.print("diagnosis")), FAULTING["assert"])
        status = app.print("status")
        self.assertEqual((status["file"], status["line"], status["thread"]),
                         ("lab.cu", 81, "(5,0,0)"))
        self.assertIn("continuing will end it", status["banner"])

    def test_continue_ends_the_program(self):
        app = self.open_program("lab.cu", "misaligned")
        self.assertIn("continuing will end the program", app.do("start")["banner"])
        with self.subTest("the bookmark lists the warps that Output names"):
            app.do("info-bookmark Warp Exceptions")
            self.assertEqual([row["Warp"] for row in app.rows("cuda-info")],
                             re.findall(r"warp (\d+): lanes 0–15", app.print("output")["text"]))
        display.keep_screenshot("exception")
        status = app.do("continue")
        self.assertEqual((status["state"], status["banner"]), ("exited", None))

    def test_break_all_explains_a_hang(self):
        app = self.open_program("faults.cu", "locked")
        app.do("break locked", "start", "delete-breakpoints")
        app.send("continue &")
        time.sleep(1)
        app.do("break-all")
        report = app.print("diagnosis")
        print("#", report["summary"])
        waiting = sum(group["threads"] for group in report["where"] if group["at_barrier"])
        self.assertIn(waiting, (64, 95))
        self.assertEqual({group["line"] for group in report["where"] if group["at_barrier"]},
                         {line_of("faults.cu", "locked_barrier")})
        self.assertIn({"file": "faults.cu", "line": line_of("faults.cu", "locked_spin"),
                       "threads": 1, "at_barrier": False}, report["where"])
