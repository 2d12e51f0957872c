"""--capture with the real driver."""
import json
import shutil
import signal
import subprocess
import unittest

from harness import PROGRAMS, build, line_of, needs_gpu
from harness.capture import CaptureCase
from harness.tools import LANEWISE_CLI

SOURCE, JOB = "unattended.cu", "torch_job.py"
FLAGS = "-g", "-O3", "-lineinfo"


class GpuCase(CaptureCase):
    def report(self, pattern):
        dump, = self.folder.glob(pattern + ".nvcudmp")
        return json.loads(subprocess.check_output([LANEWISE_CLI, "--report", dump, "--json"]))


@needs_gpu
class Programs(GpuCase):
    def test_a_fault(self):
        self.capture(128 + signal.SIGABRT, build(SOURCE, *FLAGS), "fault")
        self.assert_cause("exception")
        self.assert_at(*self.processes(), SOURCE, ("main", "wait"))
        report = self.report("*")
        self.assertEqual(report["line"], line_of(SOURCE, "store"))
        self.assertEqual([argument["value"] for argument in report["arguments"]], ["0x0", "0"])
        self.assertEqual(report["launched_at"][0]["line"], line_of(SOURCE, "launch_fault"))

    def test_a_hang_keeps_shared_memory(self):
        self.capture(128 + signal.SIGTERM, build("field.cu", *FLAGS), "missing-bytes", hang_after=1)
        self.assert_cause("hang")
        self.assertIn(512, [wait["missing_bytes"] for wait in self.report("*")["waits"]])

    def test_a_kernel_goes_on_after_a_request_for_stacks(self):
        job = self.start(build(SOURCE, *FLAGS), "long", "2")
        job.stdout.readline()
        (self.folder / "gather-stacks").touch()
        self.finish(job, 0)
        self.assertEqual(self.out, f"cudaSuccess, {2 * 7 * 31}\n")
        self.assert_at(*self.processes(), SOURCE, ("main", "wait"))

    def test_a_request(self):
        job = self.start(build(SOURCE, *FLAGS), "long", "9")
        job.stdout.readline()
        job.send_signal(signal.SIGUSR1)
        self.finish(job, 128 + signal.SIGABRT)
        self.assertEqual(self.report("*")["arguments"][1]["value"], "9000")

    def test_a_crash_of_the_host(self):
        self.capture(128 + signal.SIGSEGV, build(SOURCE, *FLAGS), "host-crash", "5")
        self.assert_at(*self.processes(), SOURCE, ("main", "host_crash"))
        self.assertEqual(self.report("*")["arguments"][1]["value"], "5000")

    def test_a_long_queue_is_no_hang(self):
        self.capture(0, build(SOURCE, *FLAGS), "queue", "4", hang_after=1)
        self.assert_succeeded()

    def test_launching_is_no_hang(self):
        self.capture(0, build(SOURCE, *FLAGS), "steps", "3", hang_after=1)
        self.assert_succeeded()


@needs_gpu
@unittest.skipUnless(shutil.which("torchrun"), "PyTorch is not installed")
class Torchrun(GpuCase):
    def run_job(self, scene, **options):
        self.capture(None, "torchrun", "--standalone", "--local-addr=127.0.0.1",
                     "--nproc-per-node=3", PROGRAMS / JOB, scene, **options)
        for rank in 0, 2:
            self.assert_at(self.read(f"rank-{rank}"), JOB, ("step", "reduce"), ("<module>", "step"))

    def test_one_rank_hangs(self):
        self.run_job("hang", hang_after=3)
        self.assert_cause("hang")
        self.assert_at(self.read("rank-1"), JOB, ("step", "loss"))
        self.assertIn("spin_kernel", self.report("rank-1")["kernel"])

    def test_one_rank_crashes(self):
        self.run_job("crash")
        self.assertEqual(self.read("rank-1")["end"], "exception")
        self.assertIn("index out of bounds", self.report("rank-1")["assertion"]["expression"])
