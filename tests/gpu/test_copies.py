"""Faults in cp.async, bulk copies, TMA and ldmatrix, in running kernels."""
from harness import CliCase, copies, needs_gpu
from harness.faults import RELEASE

IN_RELEASE = ("async-part", "async-misaligned-target", "matrix-single", "matrix-store",
              "bulk-source", "bulk-tail", "bulk-misaligned-target", "tensor-base", "tensor-map",
              "tensor-store", "ring", "async-loop")
IN_DEBUG = ("async-source", "matrix-load", "bulk-source", "tensor-pitch")


@needs_gpu
class Live(CliCase):
    def check(self, scenes, flags):
        for scene in scenes:
            with self.subTest(scene=scene):
                app = self.open_program("copies.cu", scene, flags=flags)
                app.do("start")
                report = app.print("diagnosis")
                self.finish(app)
                print("#", scene, report["summary"], report["notes"])
                copies.check(self, scene, report)

    def test_release(self):
        self.check(IN_RELEASE, RELEASE)

    def test_debug(self):
        self.check(IN_DEBUG, ())
