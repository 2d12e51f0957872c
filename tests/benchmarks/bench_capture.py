"""What --capture costs a job, and how long it takes to gather."""
import importlib.util
import signal
import subprocess
import sys
import time
import unittest

from harness import PROGRAMS, build, needs_gpu
from harness.capture import CaptureCase
from harness.jobs import MPI_ENVIRONMENT, build_mpi, needs_mpi

ROUNDS = 5


class Benchmark(CaptureCase):
    environment = MPI_ENVIRONMENT

    def measure(self, *command, hang_after=None):
        """The least seconds of the captured command and of the bare one, which take turns."""
        def timed(start):
            began = time.monotonic()
            with start() as job:
                job.communicate()
            self.assertEqual(job.returncode, 0)
            return time.monotonic() - began

        return map(min, zip(*((
            timed(lambda: self.start(*command, hang_after=hang_after)),
            timed(lambda: subprocess.Popen(command, stdout=subprocess.PIPE)))
            for _ in range(ROUNDS))))

    def compare(self, work, *command, **options):
        ours, bare = self.measure(*command, **options)
        print(f"# {work}: {ours:.3f} s, bare {bare:.3f} s, ratio {ours / bare:.3f}", flush=True)


class Host(Benchmark):
    def test_start_and_end(self):
        self.compare("A command that does nothing", "true")

    def test_processes(self):
        self.compare("1,000 programs from a shell", "sh", "-c",
                     "for i in $(seq 1000); do /bin/true; done")

    def test_computing(self):
        self.compare("A loop in Python, with --hang-after 2", sys.executable, "-c",
                     "for i in range(50_000_000): pass", hang_after=2)

    @needs_mpi
    def test_gathering(self):
        job = self.start("mpirun", "-n", "64", build_mpi("ring.c"), "hang")
        for _ in range(64 + 1):
            job.stdout.readline()
        began = time.monotonic()
        job.send_signal(signal.SIGUSR1)
        self.assertIn("on request", job.stderr.readline())
        print(f"# Gathering 64 spinning ranks: {time.monotonic() - began:.1f} s", flush=True)
        self.assertEqual([process["notes"] for process in self.processes("rank-*")], [[]] * 64)
        job.terminate()
        self.finish(job, None)


@needs_gpu
class Live(Benchmark):
    def test_launches(self):
        self.compare("300,000 launches", build("unattended.cu", "-O3"), "launches", "3")

    @unittest.skipUnless(importlib.util.find_spec("torch"), "python3 lacks torch")
    def test_training(self):
        """The two programs take turns, so that whatever else the machine does slows both."""
        def time_step(program):
            print(file=program.stdin, flush=True)
            return float(program.stdout.readline())

        command = [sys.executable, PROGRAMS / "torch_training.py", "1024", "128"]
        captured = self.start(*command, hang_after=60)
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              text=True) as plain:
            ours, bare = map(min, zip(*((time_step(captured), time_step(plain))
                                        for _ in range(2 * ROUNDS))))
        self.finish(captured, 0)
        print(f"# A training step: ratio {ours / bare:.3f}", flush=True)
