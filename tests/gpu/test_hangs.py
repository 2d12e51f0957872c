"""What the threads of a hung kernel wait for, after Break All."""
import time

from harness import CUDA_GDB, Case, CliCase, build, display, line_of, needs_gpu
from harness.known_hangs import BUILDS, FIELD, PIPELINES, check
from harness.tools import needs_cutlass


def hang(case, scene, kernel, kind="release"):
    source, flags = (("field.cu", ("-O3", "-lineinfo")) if scene in FIELD
                     else ("pipelines.cu", BUILDS[kind]))
    app = case.open_program(source, scene, flags=flags)
    app.do(f"break {kernel}", "start", "delete-breakpoints", "continue &")
    time.sleep(1)
    app.do("break-all")
    return app


@needs_gpu
@needs_cutlass
class Live(CliCase):
    def check_scenes(self, *scenes, kind="release"):
        for scene in scenes:
            with self.subTest(scene):
                app = hang(self, scene, {**FIELD, **PIPELINES}[scene][0], kind)
                check(self, app.print("diagnosis"), scene)
                app.do("look-again")
                report = app.print("diagnosis")
                self.finish(app)
                check(self, report, scene)
                self.assertEqual(report["second_look"], "busy" if scene == "flags" else "hung")

    def test_field(self):
        self.check_scenes(*FIELD)

    def test_a_rank_that_polls(self):
        app = self.start("--debugger", CUDA_GDB, build("field.cu", "-O3", "-lineinfo"), "ranks",
                         env={"RANK": "2"})
        app.do("break exchange", "start", "delete-breakpoints", "continue &")
        time.sleep(1)
        app.do("break-all")
        self.assertEqual([(poll["threads"], poll["value"], poll["frames"][0]["line"])
                          for poll in app.print("diagnosis")["polls"]],
                         [(64, "0", line_of("field.cu", "stray_rank"))])

    def test_pipelines(self):
        self.check_scenes("staged", "early-return", "neighbours", "grid")

    def test_lanes_and_flags(self):
        self.check_scenes("across", "lanes", "polls", "numbered", "flags")

    def test_a_debug_build(self):
        self.check_scenes("early-return", kind="debug")

    def test_one_block_among_many(self):
        app = hang(self, "crowd", "staged")
        start = time.monotonic()
        report = app.print("diagnosis")
        print(f"# 264 blocks were examined in {time.monotonic() - start:.1f} s")
        self.assertEqual([(row["first"], row["count"], row["odd"]) for row in report["blocks"]],
                         [("(200,0,0)", 1, True), ("(0,0,0)", 263, False)])

    def test_slow_progress_is_no_hang(self):
        app = hang(self, "slow", "slow")
        app.do("look-again")
        self.assertIn(app.print("diagnosis")["second_look"], ("busy", "progressing"))


@needs_gpu
class Button(Case):
    def test_look_again(self):
        app = hang(self, "missing-bytes", "pipeline")
        self.assertIsNone(app.print("diagnosis")["second_look"])
        app.click("diagnosis", "Look Again")
        app.until(lambda: app.print("diagnosis")["second_look"], "hung")
        display.keep_screenshot("look-again")
