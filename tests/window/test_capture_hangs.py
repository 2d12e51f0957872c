"""What --hang-after takes for a hang, and what for progress."""
import os
import signal
import sys
import time

from harness import PROGRAMS, build, dump
from harness.app import PATIENCE
from harness.capture import CaptureCase
from harness.recorder import driver_flags

C, PYTHON = "unattended.c", "unattended.py"
SCRIPT = [sys.executable, PROGRAMS / PYTHON]
TERMINATED = 128 + signal.SIGTERM


class Hangs(CaptureCase):
    def hang(self, *command, status=TERMINATED):
        job = self.start(*command, hang_after=0.5)
        job.wait(PATIENCE)
        self.finish(job, status)
        self.assert_cause("hang")
        self.assertIn("The job made no progress for 0.5 s.", self.errors)
        return self.processes()[0]

    def test_a_deadlock(self):
        process = self.hang(build(C), "deadlock")
        self.assert_at(process, C, ("main", "forwards"), thread=0)
        self.assert_at(process, C, ("lock_backwards", "backwards"), thread=1)

    def test_a_loop_that_waits(self):
        self.assert_at(self.hang(build(C), "spin"), C, ("main", "spin"))

    def test_a_spin_lock_in_a_static_program(self):
        self.assert_at(self.hang(build(C, "-g", "-static"), "spinlock"), C, ("main", "spinlock"))

    def test_a_loop_that_sleeps(self):
        self.assert_at(self.hang(build(C), "doze"), C, ("main", "doze"))

    def test_pythons_threads(self):
        process = self.hang(*SCRIPT, "deadlock")
        self.assert_at(process, PYTHON, ("deadlock", "join"), ("<module>", "main"), thread=0)
        self.assert_at(process, PYTHON, ("größe", "acquire"), thread=1)

    def test_a_python_loop_that_spins(self):
        self.assert_at(self.hang(*SCRIPT, "spin"), PYTHON, ("spin", "spin"))

    def test_a_python_loop_that_sleeps(self):
        self.assert_at(self.hang(*SCRIPT, "doze"), PYTHON, ("doze", "doze"))

    def test_a_script_that_sleeps_and_ends_with_0(self):
        self.hang("sh", "-c", "trap 'exit 0' TERM; while :; do sleep 0.1; done", status=124)

    def test_processes_that_ignore_sigterm(self):
        self.hang(build(C), "stubborn", status=128 + signal.SIGKILL)
        self.assertEqual(len(self.processes()), 2)

    def test_a_kernel(self):
        process = self.hang(build("dumping.c", *driver_flags()), "wait", dump("missing-bytes"))
        self.assert_at(process, "dumping.c", ("main", "wait"))
        self.assertEqual([name.split(".")[1] for name in self.names()],
                         ["json", "lwrec", "nvcudmp", "json"])


class Progress(CaptureCase):
    """Each runs for several times as long as it may go without."""

    def check(self, *command, **options):
        self.capture(0, *command, hang_after=1, **options)
        self.assert_succeeded()

    def test_computing_in_python(self):
        self.check(*SCRIPT, "compute", "3")

    def test_loops_that_sleep_and_count(self):
        self.check("sh", "-c", '"$0" count 2 && "$@" count_in_thread 2', build(C), *SCRIPT)

    def test_printing(self):
        self.check(build(C), "print", "3")

    def test_computing_in_a_static_program_below_a_shell(self):
        self.check("sh", "-c", '"$0" compute 3; :', build(C, "-O2", "-static"))

    def test_time_in_which_the_job_is_suspended(self):
        job = self.start(build(C), "print", "1", hang_after=1, preexec_fn=os.setpgrp)
        job.stdout.readline()
        os.killpg(job.pid, signal.SIGSTOP)
        time.sleep(2.5)
        os.killpg(job.pid, signal.SIGCONT)
        self.finish(job, 0)
        self.assert_succeeded()

    def test_launching(self):
        self.check(build("dumping.c", *driver_flags()), "launches", dump("missing-bytes"))
