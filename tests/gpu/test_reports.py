"""A capture of ranks that hang on the GPU, and its report."""
from harness import build, line_of, needs_gpu
from harness.reports import ReportCase, capture_four_ranks


def at(marker):
    return line_of("strays.cu", marker)


@needs_gpu
class Captures(ReportCase):
    def summarise(self, scene):
        program = build("strays.cu", "-O3", "-lineinfo", "-g")
        report = self.report(capture_four_ranks(self, program, scene))
        self.assertEqual((report["dumps"], report["unreadable"]), (4, []), report)
        return report["summary"].splitlines()

    def test_one_of_two_kernels_differs(self):
        self.assertEqual(self.summarise("pair"),
                         [f"rank 2 waits in receive at line {at('stray_receive')}; "
                          f"ranks 0, 1 and 3 in receive at line {at('receive')}"])

    def test_only_the_launches_differ(self):
        self.assertEqual(self.summarise("launches"), [
            "the launches part at launch 4: "
            f"rank 1 launched rescale from strays.cu:{at('launch_rescale')}; "
            f"ranks 0, 2 and 3 launched step from strays.cu:{at('launch_step')}",
            f"ranks 0-3 wait in wait_for at line {at('wait_for')} of strays.cu"])
