"""--report on dumps of jobs in which one rank differs: the scenes of strays.cu."""
from harness import CUDA_GDB, line_of, needs_cuda_gdb
from harness.reports import ReportCase, link_scene


def at(marker):
    return line_of("strays.cu", marker)


@needs_cuda_gdb
class Scenes(ReportCase):
    def check(self, scene, *keys):
        """Returns the sentences, and those fields of each group."""
        report = self.report(link_scene(self.folder / scene, scene))
        return report["summary"].splitlines(), [[group[key] for key in ("ranks", *keys)]
                                                for group in report["groups"]]

    def test_another_grid(self):
        sentences, groups = self.check("grid", "grid", "line")
        self.assertEqual(sentences, [
            "rank 4 launched 3 blocks, the others 2",
            f"ranks 0, 1 and 4 wait in wait_for at line {at('wait_for')} of strays.cu"])
        self.assertEqual(groups,
                         [[[4], "(3,1,1)", at("wait_for")], [[0, 1], "(2,1,1)", at("wait_for")]])

    def test_a_cooperative_launch_of_another_grid(self):
        self.assertEqual(self.check("cooperative", "grid")[1], [[[0], "(2,1,1)"], [[2], "(3,1,1)"]])

    def test_any_instruction_of_a_wait(self):
        debugger, count_runs = self.counting_debugger()
        report = self.report(link_scene(self.folder / "job", "loop"), debugger=debugger)
        self.assertEqual(count_runs(), 3)
        self.assertEqual([(group["ranks"], group["line"]) for group in report["groups"]],
                         [([0, 1, 3], at("back_off"))])

    def test_any_line_of_a_loop_that_also_stores(self):
        self.assertEqual(self.check("count", "line")[1],
                         [[[2], at("stray_count")], [[0, 1, 3], at("count")]])

    def test_the_kernel_that_differs_is_named(self):
        sentences, groups = self.check("pair", "kernel", "line", "diagnosis")
        self.assertEqual(sentences, [f"rank 2 waits in receive at line {at('stray_receive')}; "
                                     f"ranks 0 and 1 in receive at line {at('receive')}"])
        self.assertEqual([group[:3] for group in groups], [[[2], "receive", at("stray_receive")],
                                                           [[0, 1], "receive", at("receive")]])
        for marker in "wait_for", "stray_receive":
            self.assertIn(f"warp 0 is at line {at(marker)}, polling", groups[0][3])

    def test_only_the_launches_differ(self):
        sentences, groups = self.check("launches")
        self.assertEqual(sentences[0], "the launches part at launch 4: rank 1 launched rescale; "
                         "ranks 0 and 2 launched step")
        self.assertEqual(groups, [[[0, 1, 2]]])
        app = self.start("--debugger", CUDA_GDB, self.folder / "launches")
        self.assertEqual([row["rank"] for row in app.rows("ranks") if row["current"]], [1])
