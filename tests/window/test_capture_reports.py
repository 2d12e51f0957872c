"""--report on real captures of jobs that have no GPU."""
import shutil
import subprocess
import sys

from harness import build, dump, line_of, needs_cuda_gdb
from harness.jobs import build_mpi, needs_mpi
from harness.recorder import driver_flags
from harness.reports import ReportCase, capture, capture_four_ranks, truncated


def ranks_of(report):
    return [group["ranks"] for group in report["groups"]]


class Stacks(ReportCase):
    def report(self, *paths):
        """No debugger is needed."""
        return super().report(*paths, debugger="/nowhere/cuda-gdb")

    @needs_mpi
    def test_a_hang_of_mpi(self):
        report = self.report(capture(self, "mpirun", "-n", "4", build_mpi("ring.c"), "hang"))
        receive, barrier = line_of("ring.c", "receive"), line_of("ring.c", "barrier")
        self.assertRegex(report["summary"],
                         f"^rank 2 is in P?MPI_Recv at line {receive} of ring.c; "
                         f"ranks 0, 1 and 3 in P?MPI_Barrier at line {barrier} of ring.c$")
        self.assertEqual((report["dumps"], ranks_of(report)), (0, [[2], [0, 1, 3]]))
        self.assertEqual([frame["line"] for frame in report["groups"][0]["frames"]],
                         [receive, line_of("ring.c", "stray")])
        self.assertEqual(report["capture"]["cause"], "hang")
        self.assertEqual([one["program"] for group in report["not_compared"]
                          for one in group["processes"]], ["mpirun"])

    @needs_mpi
    def test_a_crash_of_mpi(self):
        report = self.report(capture(self, "mpirun", "-n", "4", build_mpi("ring.c"), "crash"))
        self.assertEqual([report["groups"][0][key] for key in ("ranks", "end", "file", "line")],
                         [[2], "received SIGSEGV", "ring.c", line_of("ring.c", "write")])

    def test_python(self):
        script = self.folder / "train.py"
        script.write_text("import os, time\n"
                          "def wait():\n    time.sleep(600)\n"
                          "if os.environ['RANK'] == '3':\n    wait()\n"
                          "wait()\n")
        folder = capture_four_ranks(self, sys.executable, script)
        self.assertEqual(self.report(folder)["summary"],
                         "rank 3 is at line 3 of train.py, by way of line 5 of train.py; "
                         "ranks 0-2 at line 3 of train.py, by way of line 6 of train.py")
        self.assertIn("Python: ranks 0-3\n"
                      "  rank 3\n    <module>, train.py:5\n    wait, train.py:3\n"
                      "  ranks 0-2\n    <module>, train.py:6\n",
                      self.run_report("--report", folder).stdout)

    def test_a_program_without_lines(self):
        source = self.folder / "bare.c"
        source.write_text("#include <stdlib.h>\n#include <unistd.h>\nint main (void) {\n"
                          '  if (atoi (getenv ("RANK")) == 1) pause ();\n  pause ();\n}\n')
        subprocess.run(["cc", source, "-o", self.folder / "bare"], check=True)
        report = self.report(capture_four_ranks(self, self.folder / "bare"))
        self.assertEqual(ranks_of(report), [[1], [0, 2, 3]])

    def test_the_latest_capture_and_one_that_succeeded(self):
        folder = capture(self, "sh", "-c", "kill -SEGV $$")
        capture(self, "true")
        self.assertRegex(self.run_report("--report", folder).stdout,
                         "capture-2 is a capture of “true”.* It succeeded.")
        self.assertEqual(self.report(folder / "summary.json")["capture"]["cause"], "signal")


class Launches(ReportCase):
    def capture(self, scene):
        return capture_four_ranks(self, build("stray_launches.c", *driver_flags()), scene)

    def test_where_they_part(self):
        step, rescale = (f"stray_launches.c:{line_of('stray_launches.c', marker)}"
                         for marker in ("step", "rescale"))
        report = self.report(self.capture("apart"))
        self.assertEqual(report["summary"].splitlines()[:-1], [
            "the launches part at launch 2: "
            f"rank 3 launched step<<<(3,1,1), (64,1,1)>>> from {step}; "
            f"ranks 0-2 launched step<<<(2,1,1), (64,1,1)>>> from {step}",
            f"the launches part at launch 5: rank 1 launched rescale from {rescale}; "
            f"ranks 0, 2 and 3 launched step from {step}",
            "the launches part at launch 8: rank 0 did not get that far; "
            f"ranks 2 and 3 launched step from {step}"])
        odd = report["partings"][1]["branches"][0]
        self.assertEqual((odd["ranks"], odd["kernel"], odd["launched_at"][0]["function"]),
                         ([1], "rescale", "main"))

    def test_sizes_that_always_differ_are_no_parting(self):
        self.assertEqual([parting["launch"]
                          for parting in self.report(self.capture("ragged"))["partings"]], [5])

    @needs_cuda_gdb
    def test_with_dumps_and_damage(self):
        folder = self.capture("ragged")
        for name in "rank-0", "rank-2":
            shutil.copy(dump(name), folder)
        truncated(folder / "rank-1.nvcudmp")
        (folder / "rank-0.lwrec").write_bytes(b"LWRECORD")
        (folder / "rank-9.json").write_text('{"format": "lanewise-capt')
        report = self.report(folder)
        self.assertEqual([one["file"] for one in report["unreadable"]],
                         ["rank-1.nvcudmp", "rank-3.json", "rank-9.json"])
        self.assertEqual([(group["ranks"], group["kernel"]) for group in report["groups"]],
                         [([0], "exchange"), ([2], "exchange")])
        self.assertIn("has no GPU dump", report["unreadable"][1]["cause"])
        self.assertIn("rank 0: Its launches are not compared.", report["groups"][0]["notes"])
        self.assertEqual([branch["ranks"] for branch in report["partings"][0]["branches"]],
                         [[1], [2, 3]])

        (folder / "rank-3.lwrec").unlink()
        self.assertIn("; rank 3 has no GPU dump, and is in pause at line",
                      self.report(folder)["summary"])
