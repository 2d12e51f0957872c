"""Run control, Rank Watch and mishaps in the ranks of a job under Open MPI."""
import os
import signal
import socket
from pathlib import Path

from harness import CliCase, rows_by_name
from harness.jobs import needs_mpi
from harness.processes import descendants, is_alive, status_of
from harness.ranks import (across_ranks, groups, line, open_ring, pids, places, run_ring_to, values)

START, LOOP, BODY = line("start"), line("loop"), line("body")


def debugger_of(pid):
    return int(status_of(pid, "TracerPid"))


@needs_mpi
class Moves(CliCase):
    def test_a_job_from_start_to_end(self):
        words = ["two words", "it's", ":", ""]
        app = open_ring(self, *words)
        status = app.do(f"break ring.c:{START}", "start")
        self.assertEqual((status["state"], status["rank"], status["line"]), ("stopped", 0, START))
        rows = app.rows("ranks")
        self.assertEqual([(row["rank"], row["host"], row["state"], row["file"], row["line"])
                          for row in rows],
                         [(n, socket.gethostname(), "stopped", "ring.c", START) for n in range(4)])
        self.assertEqual(app.rows("breakpoints")[0]["hits"], 4)
        self.assertEqual(app.print("output")["text"].count("Stopped at a breakpoint"), 1)
        self.assertIn("Ranks 0-3: Stopped at a breakpoint in main", app.print("output")["text"])

        self.assertEqual(app.do("rank 2")["rank"], 2)
        self.assertEqual(rows_by_name(app.rows("locals"))["offset"], "116")
        self.assertEqual(app.watch("count"), ["63"])
        self.assertEqual(app.rows("threads")[0]["system_id"], rows[2]["pid"])
        self.assertEqual(app.do("step-over")["rank"], 2)
        self.assertEqual(places(app), [LOOP] * 4)
        app.do(f"run-to ring.c:{line('print')}")
        self.assertEqual(values(app, "sum"), [str(499500 * count) for count in (64, 64, 63, 64)])

        self.assertEqual(app.do("continue")["state"], "exited")
        self.assertEqual(places(app), ["exited"] * 4)
        text = app.print("terminal")["text"]
        for row in rows:
            self.assertIn(f"rank {row['rank']} of 4, process {row['pid']},", text)
        self.assertIn("".join(f"argument <{word}>\n" for word in words), text)
        self.assertIn("token 6", text)
        self.assertEqual(list((self.folder / "shared").iterdir()), [])

        app.do("start")
        self.assertEqual(places(app), [START] * 4)

    def test_all_a_group_and_one(self):
        app = run_ring_to(self, "start")
        app.do("move-ranks one", "rank 1", "step-over", "rank 3", "step-over")
        self.assertEqual(places(app), [START, LOOP, START, LOOP])
        self.assertCountEqual(groups(app), [[0, 2], [1, 3]])
        app.do("move-ranks group", "step-over")
        self.assertEqual(places(app), [START, BODY, START, BODY])
        app.do("move-ranks all", "step-over")
        self.assertEqual(places(app), [LOOP] * 4)

    def test_ranks_that_wait_for_a_stopped_one(self):
        app = run_ring_to(self, "take")
        status = app.do("rank-patience 1", "step-over")
        self.assertEqual(places(app), [line("add"), "running", "running", "running"])
        self.assertIn("ranks 1-3 running", status["message"])
        self.assertEqual(values(app, "token"), ["0", "running", "running", "running"])

        app.do("move-ranks one", "rank 3", "break-all")
        self.assertEqual(places(app), [line("add"), "running", "running", line("receive")])
        # The message lets rank 1 finish its step.
        app.do("rank 0", "step-over", "step-over")
        app.until(lambda: places(app)[1:3], [line("add"), "running"])

        # Rank 2 is still in its step, which must not stop it now.
        app.do("move-ranks all", f"run-to ring.c:{line('end')}")
        app.until(lambda: places(app), [line("end")] * 4)

    def test_a_hang_shows_the_odd_rank_and_merged_stacks(self):
        app = run_ring_to(self, "write", "hang")
        app.do("continue &")
        app.until(lambda: places(app), ["running"] * 4)
        waiting = [line("barrier")] * 2 + [line("receive"), line("barrier")]
        app.until(lambda: app.do("break-all") and places(app) == waiting
                  or not app.do("continue &"))
        self.assertEqual(groups(app), [[2], [0, 1, 3]])
        self.assertEqual(
            [(branch["ranks"], [frame["line"] for frame in branch["frames"]
                                if frame["file"] == "ring.c"])
             for branch in app.print("ranks")["stacks"][:3]],
            [([0, 1, 2, 3], []), ([2], [line("stray"), line("receive")]),
             ([0, 1, 3], [line("barrier")])])

        # Rank 2 is read in its call of the current rank's function.
        self.assertEqual(values(app, "offset"), [str(101 + 8 * rank) for rank in range(4)])
        app.do("rank 2")
        self.assertEqual([(cell["text"], cell["error"]) for cell in across_ranks(app, "tag")[1]],
                         [("not in scope", "scope")] * 2 + [("1", None), ("not in scope", "scope")])

    def test_a_condition_and_a_first_step(self):
        app = open_ring(self)
        app.do("step-into")
        self.assertEqual(len(set(places(app))), 1)
        self.assertEqual(app.do()["function"], "main")
        status = app.do("rank-patience 1", f"break ring.c:{START} if rank == 2", "continue")
        self.assertEqual((status["rank"], status["line"]), (2, START))
        self.assertEqual(places(app), ["running", "running", START, "running"])

    def test_chosen_ranks(self):
        app = run_ring_to(self, "start", options=["--ranks", "1,3"])
        self.assertEqual(places(app), ["not-debugged", START] * 2)
        self.assertEqual([debugger_of(pid) != 0 for pid in pids(app)], [False, True] * 2)
        self.assertEqual(os.readlink(f"/proc/{pids(app)[0]}/exe"),
                         os.readlink(f"/proc/{pids(app)[1]}/exe"))
        self.assertEqual(values(app, "rank"), ["1", "3"])
        self.assertEqual(app.do("continue")["state"], "exited")
        self.assertIn("token 6", app.print("terminal")["text"])


@needs_mpi
class RankWatch(CliCase):
    def test_patterns_and_outliers(self):
        app = run_ring_to(self, "start")
        for expression, pattern, outliers in [
                ("size", "all 4", []), ("offset", "8*rank+100", []), ("rank % 2", "rank%2", []),
                ("count", "all 64 but rank 2", [2]), ("loss", "0 to 2.25 but rank 1", [1]),
                ("rank == 3 ? -1 : offset", "8*rank+100 but rank 3", [3]),
                ("0.5 + rank * 0.01", "0.01*rank+0.5", []), ("0.1f * rank", "0.1*rank", []),
                ("nothing", None, [])]:
            with self.subTest(expression):
                found, cells = across_ranks(app, expression)
                self.assertEqual(found, pattern)
                self.assertEqual([n for n, cell in enumerate(cells) if cell["outlier"]], outliers)

        app.do("rank 1", "set-value count := 5")
        table = app.print("rank-watch")
        self.assertEqual([(row["cells"][3]["text"], row["cells"][3]["changed"])
                          for row in table["rows"]],
                         [("64", False), ("5", True), ("63", False), ("64", False)])


@needs_mpi
class Mishaps(CliCase):
    def test_a_crash_becomes_the_current_rank(self):
        app = open_ring(self, "crash")
        status = app.do(f"break ring.c:{line('ring')}", "start")
        self.assertEqual((status["rank"], status["line"]), (2, line("write")))
        self.assertIn("SIGSEGV", status["message"])
        self.assertEqual(groups(app), [[2], [0, 1, 3]])

    def test_the_others_outlive_a_rank_and_a_debugger(self):
        app = run_ring_to(self, "start")
        first, second, *_ = pids(app)
        os.kill(first, signal.SIGKILL)
        os.kill(debugger_of(second), signal.SIGKILL)
        app.until(lambda: places(app), ["exited", "lost", START, START])
        status = app.do("sleep 2", "step-over")
        self.assertEqual((status["rank"], status["line"]), (2, LOOP))
        self.assertIn("ranks 0 and 1 failed", status["message"])
        self.assertEqual(values(app, "offset"), ["exited", "lost", "116", "124"])
        app.do(f"break ring.c:{START}", "restart")
        self.assertEqual(places(app), [START] * 4)

    def test_a_silent_debugger_holds_up_nobody(self):
        app = run_ring_to(self, "start")
        debugger = debugger_of(pids(app)[1])
        os.kill(debugger, signal.SIGSTOP)
        app.do("step-over")
        self.assertEqual(places(app), [LOOP, "lost", LOOP, LOOP])
        self.assertEqual(values(app, "offset"), ["100", "lost", "116", "124"])
        os.kill(debugger, signal.SIGCONT)
        app.until(lambda: places(app), [LOOP] * 4)

    def check_all_ends(self, app, end):
        processes = descendants(app.process.pid)
        self.assertLessEqual(set(pids(app)), set(processes))
        os.kill(debugger_of(pids(app)[1]), signal.SIGSTOP)
        end()
        app.until(lambda: [Path(f"/proc/{pid}/cmdline").read_text()
                           for pid in processes if is_alive(pid)], [])
        app.until(lambda: list((self.folder / "shared").iterdir()), [])

    def test_stop_ends_the_whole_job(self):
        app = run_ring_to(self, "start", "hang", options=["--ranks", "0-1"])
        self.check_all_ends(app, lambda: self.assertEqual(app.do("stop")["state"], "idle"))
        self.assertEqual(app.rows("ranks"), [])

    def test_so_does_the_death_of_lanewise(self):
        self.start = self.start_doomed
        app = run_ring_to(self, "start", "hang", options=["--ranks", "0-1"])
        self.check_all_ends(app, app.process.kill)

    def test_the_launcher_gets_a_ranks_status(self):
        app = open_ring(self, "fail")
        status = app.do("start")
        self.assertEqual((status["state"], status["rank"]), ("exited", 1))
        self.assertIn("code 3", status["message"])
        self.assertIn("“mpirun -n 4” ended with code 3", app.print("output")["text"])
