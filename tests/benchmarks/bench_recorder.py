"""What the recorder costs a program. No debugger takes part."""
import importlib.util
import subprocess
import sys
import unittest

from harness import PROGRAMS, CliCase, build, needs_gpu
from harness.bare import report
from harness.recorder import driver_flags, recorded_environment

ROUNDS = 5


class Benchmark(CliCase):
    def compare_launches(self, work, command):
        def time_launch(env):
            done = subprocess.run(command, env=env, text=True, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, check=True)
            return float(done.stdout.split()[0])

        ours, bare = map(min, zip(*((time_launch(recorded_environment(self.folder)),
                                     time_launch(None)) for _ in range(ROUNDS))))
        print(f"# {work}: {ours:.2f} µs, bare {bare:.2f} µs (goal: +5 µs)", flush=True)


class StandIn(Benchmark):
    def test_launches(self):
        self.compare_launches("A launch on the stand-in driver, of a million",
                              [build("driver_calls.c", *driver_flags()), "launches", "1000000"])


@needs_gpu
class Live(Benchmark):
    def test_launches(self):
        self.compare_launches("A launch", [build("recorded.cu", "-O3"), "launches"])

    def compare_training(self, width, batch):
        """The two programs take turns, so that whatever else the machine does slows both."""
        def time_step(program):
            print(file=program.stdin, flush=True)
            return float(program.stdout.readline())

        command = [sys.executable, PROGRAMS / "torch_training.py", str(width), str(batch)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with (subprocess.Popen(command, env=recorded_environment(self.folder), **pipes) as recorded,
              subprocess.Popen(command, **pipes) as plain):
            ours, bare = zip(*((time_step(recorded), time_step(plain)) for _ in range(2 * ROUNDS)))
        self.assertEqual(len(list(self.folder.glob("*.lwrec"))), 1)
        report(f"A training step, width {width}, batch {batch}", [min(ours)], [min(bare)],
               "ratio 1.03")

    @unittest.skipUnless(importlib.util.find_spec("torch"), "python3 lacks torch")
    def test_training(self):
        self.compare_training(1024, 128)

    @unittest.skipUnless(importlib.util.find_spec("torch"), "python3 lacks torch")
    def test_training_that_waits_for_the_host(self):
        self.compare_training(128, 2)
