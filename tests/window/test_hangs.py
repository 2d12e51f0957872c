"""What the threads of a hung kernel wait for, on dumps."""
from harness import Case, CliCase, display, line_of, needs_cuda_gdb
from harness.known_hangs import FIELD, PIPELINES, check, stage


def at(marker):
    return line_of("pipelines.cu", marker)


@needs_cuda_gdb
class Reports(CliCase):
    def report(self, name):
        app = self.open_dump(name)
        report = app.print("diagnosis")
        self.finish(app)
        return report

    def test_field(self):
        reports = {scene: self.report(scene) for scene in FIELD}
        for scene, report in reports.items():
            check(self, report, scene)
        self.assertEqual(reports["missing-bytes"]["summary"],
                         "128 threads wait at line 30 on `full` for 512 bytes that have not come; "
                         "thread 0 waits at line 26 on `empty` for 128 arrivals")
        self.assertEqual(
            reports["missing-arrivals"]["waits"][0]["frames"],
            [{"function": "wait_phase", "file": "field.cu", "line": 10},
             {"function": "pipeline", "file": "field.cu", "line": 26}])
        self.assertRegex(reports["missing-arrivals"]["summary"],
                         "for 32 of 160 arrivals; .*; threads 1–31 have exited$")
        self.assertRegex(self.report("rank-2")["summary"],
                         "^2 warps are at line 49, polling 0x[0-9a-f]+004, which holds 0$")

    def test_optimised_kernels(self):
        endings = {
            "early-return": "for 28 of 128 arrivals; threads 100–127 have exited",
            "grid": "on the grid’s barrier for 1 more block; block 2 has exited",
            "surplus": "for the announcement of 256 bytes that have come already",
            "named-return": "32 more threads, or have just passed it; threads 64–95 have exited",
            "flags": f"reads no memory; warp 2 is at line {at('flags_sum')}",
        }
        for scene in PIPELINES:
            with self.subTest(scene):
                report = self.report(f"pipelines-release-{scene}")
                check(self, report, scene)
                self.assertRegex(report["summary"], endings.get(scene, "") + "$")

    def test_debug_builds(self):
        for scene in "staged", "early-return", "neighbours", "polls":
            with self.subTest(scene):
                check(self, self.report(f"pipelines-debug-{scene}"), scene)

    def test_without_lines(self):
        report = self.report("pipelines-bare-staged")
        self.assertEqual([(wait["block"], wait["id"], wait["missing_bytes"])
                          for wait in report["waits"][:2]],
                         [("(3,0,0)", stage(1), 256), ("(3,0,0)", stage(4), 0)])
        self.assertEqual([(row["first"], row["count"], row["odd"]) for row in report["blocks"]],
                         [("(3,0,0)", 1, True), ("(0,0,0)", 4, False)])
        self.assertIsNone(report["second_look"])

    def test_a_kernel_at_work_waits_on_nothing(self):
        for name in "diverge-high", "gemm", "cluster", "cooperative":
            report = self.report(name)
            self.assertEqual([wait for wait in report["waits"] + report["polls"]
                              if wait["kind"] != "barrier"], [], name)


@needs_cuda_gdb
class Picture(Case):
    def test_each_node_is_a_link(self):
        app = self.open_dump("pipelines-release-staged")
        app.print("diagnosis")
        app.find("diagnosis", "! In block (3,0,0), unlike most")
        app.find("diagnosis", "In each of 4 blocks like (0,0,0)")
        display.keep_screenshot("pipeline")

        def place():
            status = app.do()
            return status["block"], status["thread"], status["line"]

        app.click("diagnosis", "thread 0")
        app.until(place, ("(3,0,0)", "(0,0,0)", at("acquire")))
        app.click("diagnosis", f"the mbarrier at {stage(2)}")
        app.until(place, ("(0,0,0)", "(128,0,0)", at("consume")))
        self.assertIn(stage(2), app.print("memory-1")["expression"])

    def test_a_wait_without_a_line_is_shown_in_the_source(self):
        status = self.open_dump("pipelines-release-across").do()
        self.assertEqual((status["file"], status["line"]), ("pipelines.cu", at("across_sync")))

    def test_a_link_leads_out_of_a_helper(self):
        app = self.open_dump("missing-bytes")
        self.assertEqual(app.do()["line"], line_of("field.cu", "wait_full"))
        app.print("diagnosis")
        app.click("diagnosis", "thread 0")
        app.until(lambda: app.do()["line"], line_of("field.cu", "wait_empty"))
        self.assertEqual([(row["function"], row["line"]) for row in app.rows("call-stack")],
                         [("wait_phase", 10), ("pipeline", line_of("field.cu", "wait_empty"))])
