"""Dumps of faults in cp.async, bulk copies, TMA and ldmatrix."""
import json

from harness import Case, copies, dump, line_of, needs_cuda_gdb
from harness.debuggers import run_report
from harness.faults import faulting_in, threads

IN_DEBUG = ("async-part", "bulk-source", "bulk-misaligned", "tensor-store")


@needs_cuda_gdb
class Copies(Case):
    def report(self, name):
        return json.loads(run_report(self, dump(name), "--json").stdout)

    def test_release_builds(self):
        for scene in copies.SCENES:
            with self.subTest(scene=scene):
                copies.check(self, scene, self.report(f"copies-release-{scene}"))

    def test_debug_builds(self):
        for scene in IN_DEBUG:
            with self.subTest(scene=scene):
                copies.check(self, scene, self.report(f"copies-{scene}"))

    def test_a_tensor_map_of_zeros(self):
        report = self.report("copies-release-tensor-invalid")
        self.assertEqual(report["faulting"],
                         [{"block": "(0,0,0)", "thread": "(0,0,0)", "address": None}])
        self.assertIn(f"box at (64,24). Its tensor map at {report['arguments'][1]['value']} is "
                      "most likely invalid", report["summary"])

    def test_an_address_that_came_from_memory(self):
        report = self.report("copies-release-ring-order")
        self.assertEqual(report["faulting"],
                         [{"block": "(0,0,0)", "thread": "(128,0,0)", "address": None}])

    def test_the_thread_that_has_diverged_from_its_warp(self):
        app = self.open_dump("wild-bulk")
        report, status = app.print("diagnosis"), app.print("status")
        self.assertEqual(faulting_in(report), threads([0]))
        self.assertEqual(report["faulting"][0]["address"], report["arguments"][0]["value"])
        self.assertIn("read 1024 bytes", report["summary"])
        self.assertEqual((status["thread"], report["line"]),
                         ("(0,0,0)", line_of("field.cu", "bulk")))
