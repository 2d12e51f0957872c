"""--capture on one node: crashes, requests, the folder, and what the command notices."""
import os
import pty
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from harness import PROGRAMS, build, dump, line_of
from harness.capture import CaptureCase, places, until
from harness.nodes import Node
from harness.processes import status_of
from harness.recorder import driver_flags
from harness.tools import LANEWISE_CLI, TESTS

C, PYTHON = "unattended.c", "unattended.py"
SCRIPT = [sys.executable, PROGRAMS / PYTHON]
SEGFAULT, ABORTED = 128 + signal.SIGSEGV, 128 + signal.SIGABRT


class Crashes(CaptureCase):
    def test_a_fatal_signal(self):
        self.capture(SEGFAULT, build(C), "crash")
        process, = self.processes()
        self.assert_at(process, C, ("write_through", "write"), ("main", "crash"))
        self.assertEqual(process["threads"][0]["frames"][0]["function"], "write_through")
        self.assertEqual((process["end"], process["signal"], process["rank"], process["command"]),
                         ("signal", signal.SIGSEGV, None, [str(build(C)), "crash"]))
        self.assertEqual((self.read("summary")["cause"], self.read("summary")["status"]),
                         ("signal", SEGFAULT))
        self.assertRegex(self.errors, f"received SIGSEGV.* --report {self.folder}\n$")

    def test_abort(self):
        self.capture(ABORTED, build(C), "abort")
        self.assert_at(*self.processes(), C, ("main", "abort"))

    def test_a_stack_that_overflows(self):
        self.capture(SEGFAULT, build(C), "overflow")
        process, = self.processes()
        self.assertEqual(places(process, C)[1:201], [("recurse", line_of(C, "recurse"))] * 200)
        self.assertIn("only its innermost frames", *process["notes"])

    def test_all_threads(self):
        self.capture(SEGFAULT, build(C, "-g", "-O1", "-fomit-frame-pointer"), "thread")
        process, = self.processes()
        self.assertEqual([thread["faulting"] for thread in process["threads"]], [False, True])
        self.assert_at(process, C, ("write_through", "write"), ("crash_in_thread", "in_thread"))
        self.assert_at(process, C, ("main", "join"), thread=0)

    def test_the_programs_own_handler_runs_first(self):
        self.capture(SEGFAULT, build(C), "handler")
        self.assertEqual(self.out, "default: 1\nhandled\n")
        self.assert_at(*self.processes(), C, ("write_through", "write"), ("main", "handled"))

    def test_workers_also_with_an_empty_environment(self):
        for scene, marker in ("fork", "forked"), ("spawn", "crash"), ("exec", "crash"):
            with self.subTest(scene):
                self.folder = self.scratch / scene
                self.capture(5, build(C), scene)
                worker, parent = sorted(self.processes(), key=lambda one: one["end"] is None)
                self.assert_at(parent, C, ("main", "parent"))
                self.assert_at(worker, C, ("write_through", "write"), ("main", marker))

    def test_a_script_that_hides_the_crash_and_sets_its_own_preload(self):
        self.capture(0, "sh", "-c", 'LD_PRELOAD=libm.so.6 "$0" crash | cat', build(C))
        self.assert_at(*self.processes("unattended-*"), C, ("write_through", "write"))

    def test_a_static_program(self):
        self.capture(SEGFAULT, build(C, "-g", "-static"), "crash")
        self.assertEqual(self.read("summary")["description"], "The command received SIGSEGV.")

    def test_a_program_with_address_sanitizer(self):
        self.capture(0, build(C, "-g", "-fsanitize=address"), "nothing")
        self.assert_succeeded()

    def test_python_in_native_code(self):
        self.capture(SEGFAULT, sys.executable, "-X", "dev", PROGRAMS / PYTHON, "crash")
        self.assert_at(*self.processes(), PYTHON, ("crash", "crash"), ("<module>", "main"))

    def test_an_uncaught_exception(self):
        self.capture(1, *SCRIPT, "look_up")
        process, = self.processes()
        self.assertEqual((process["end"], process["raised"]), ("uncaught", "KeyError"))
        self.assert_at(process, PYTHON, ("look_up", "raise"), ("<module>", "main"))
        self.assertIn("KeyError: 'missing'", self.errors)

    def test_workers_that_take_their_ranks_as_they_run(self):
        for method in "fork", "spawn":
            with self.subTest(method):
                self.folder = self.scratch / method
                self.capture(1, *SCRIPT, "workers", method)
                self.assertEqual(self.read("rank-1")["status"], 3)
                for rank, marker in enumerate(["work", "fail", "work"]):
                    self.assert_at(self.read(f"rank-{rank}"), PYTHON, ("work", marker))

    @unittest.skipUnless(os.geteuid() == 0, "the other tests run as an ordinary user")
    def test_an_ordinary_user(self):
        cli, program = (shutil.copy(path, self.scratch) for path in (LANEWISE_CLI, build(C)))
        for folder in self.scratch, self.temporary:
            shutil.chown(folder, "nobody")
        self.capture(5, program, "spawn", cli=cli, cwd="/",
                     before=["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"])
        self.assertEqual(sorted(places(process, C)[0][0] for process in self.processes()),
                         ["main", "write_through"])


class Dumps(CaptureCase):
    """The driver is a stand-in, which hands out a recorded dump."""

    def command(self, scene, path=None):
        return [build("dumping.c", *driver_flags()), scene, path or dump("missing-bytes")]

    def only_file(self, suffix):
        path, = self.folder.glob("dumping-*" + suffix)
        return path

    def test_an_exception(self):
        self.capture(ABORTED, *self.command("fault"), umask=0)
        process, = self.processes()
        self.assertEqual((process["end"], process["notes"]), ("exception", []))
        self.assertEqual(self.only_file(".nvcudmp").read_bytes(),
                         dump("missing-bytes").read_bytes())
        self.assertIn(b"main\0" + bytes(PROGRAMS / "dumping.c"),
                      self.only_file(".lwrec").read_bytes())
        self.assertEqual({path.stat().st_mode & 0o777 for path in self.folder.iterdir()}, {0o600})
        self.assertEqual(self.folder.stat().st_mode & 0o777, 0o700)

    def test_a_crash_of_the_host_keeps_its_own_signal(self):
        self.capture(SEGFAULT, *self.command("crash"))
        self.assertEqual(self.processes()[0]["signal"], signal.SIGSEGV)
        self.only_file(".nvcudmp")

    def start_waiting(self, *before):
        job = self.start(*before, *self.command("wait"))
        self.assertEqual(job.stdout.readline(), "waiting\n")
        return job

    def test_a_request_for_stacks_and_one_for_all(self):
        job = self.start_waiting()
        (self.folder / "gather-stacks").touch()
        self.assertIn("Stacks were gathered", job.stderr.readline())
        job.send_signal(signal.SIGUSR1)
        job.wait()
        self.finish(job, ABORTED)
        self.assertEqual([[Path(name).suffix for name in self.names(place)]
                          for place in (".", "capture-2")],
                         [["", ".json", ".lwrec", ".json"],
                          [".json", ".lwrec", ".nvcudmp", ".json"]])

    def beside_a_crash(self):
        os.mkfifo(self.scratch / "go")
        job = self.start_waiting(
            "sh", "-c", '(read x <"$0/go"; exec "$1" crash) & shift; exec "$@"', self.scratch,
            build(C))
        (self.scratch / "go").write_text("\n")
        until(lambda: any(path.stat().st_size > 0 and "might go on" in path.read_text()
                          for path in self.folder.glob("dumping-*.json")))
        return job

    def test_the_crash_of_a_helper_ends_nobody_else(self):
        self.finish(self.beside_a_crash(), 0, "\n")
        self.assertEqual(list(self.folder.glob("*.nvcudmp")), [])

    def test_who_is_then_terminated_is_dumped(self):
        job = self.beside_a_crash()
        job.terminate()
        job.wait()
        self.finish(job, 128 + signal.SIGTERM)
        self.only_file(".nvcudmp")
        self.assertEqual(self.processes("dumping-*")[0]["notes"], [])

    def test_an_error_keeps_the_record(self):
        self.capture(1, *self.command("error"))
        self.assert_cause("exit")
        self.assertIn(b"idle\0", self.only_file(".lwrec").read_bytes())

    def test_an_error_that_a_script_gets_over(self):
        self.capture(0, "sh", "-c", '"$@"; true', "sh", *self.command("error"))
        self.assert_succeeded()

    def test_a_dump_that_is_cut_short(self):
        part = self.scratch / "part"
        part.write_bytes(dump("missing-bytes").read_bytes()[:5000])
        self.capture(ABORTED, *self.command("fault", part))
        self.assertEqual(self.processes()[0]["notes"],
                         ["There is no GPU dump. The driver did not finish it."])
        self.assertEqual(list(self.folder.glob("*.nvcudmp*")), [])

    def test_half_of_the_disk_stays_free(self):
        node = Node(self, "small")
        self.folder.mkdir()
        node.run("mount", "-t", "tmpfs", "-o", "size=8m", "none", self.folder)
        large = self.scratch / "large"
        large.write_bytes(dump("missing-bytes").read_bytes().ljust(6 << 20, b"\0"))
        self.capture(ABORTED, *self.command("fault", large), before=node.enter)

        self.folder = Path(f"/proc/{node.holder.pid}/root{self.folder}")
        self.assertEqual(self.processes()[0]["notes"],
                         ["There is no GPU dump. It would take more than half of the free space."])
        self.assertEqual([Path(name).suffix for name in self.names()], [".json", ".lwrec", ".json"])


class Requests(CaptureCase):
    def test_the_job_goes_on(self):
        job = self.start(build(C), "listen")
        self.assertEqual(job.stdout.readline(), "listening\n")
        job.send_signal(signal.SIGUSR1)
        self.assertRegex(job.stderr.readline(), f"on request.* --report {self.folder}$")
        (self.folder / "gather-now").touch()
        self.assertRegex(job.stderr.readline(), f" --report {self.folder}/capture-2$")

        self.finish(job, 0, "\n")
        self.assertEqual((self.out, self.errors), ("1\n", ""))
        for place in ".", "capture-2":
            self.assert_cause("request", place)
            self.assert_at(*self.processes(place=place), C, ("main", "listen"))
        self.assertNotIn("gather-now", self.names())
        for path, read in ("", "/capture-2"), ("/summary.json", ""):
            self.assertIn(f"{self.folder}{read} is a capture of", subprocess.check_output(
                [LANEWISE_CLI, "--report", f"{self.folder}{path}"], text=True))

    def test_runs_on_one_folder_are_one_job(self):
        jobs = [self.start(build(C), "listen", env={"RANK": str(rank)}) for rank in range(2)]
        for job in jobs:
            job.stdout.readline()
        jobs[1].send_signal(signal.SIGUSR1)
        for job in jobs:
            self.assertIn("on request", job.stderr.readline())
        jobs[0].communicate("\n")
        self.finish(jobs[1], 0, "\n")
        self.assertEqual(self.names(), ["rank-0.json", "rank-1.json", "summary.json"])


class Folders(CaptureCase):
    def test_nothing_is_lost(self):
        self.folder.mkdir()
        own = {"rank-0.json": "mine", "summary.json": "mine too", "gather-now": "and this",
               "capture-2": "a file"}
        for name, text in own.items():
            (self.folder / name).write_text(text)
        self.capture(SEGFAULT, build(C), "crash", env={"RANK": "0"})
        self.capture(0, "true")

        self.assertEqual({name: (self.folder / name).read_text() for name in own}, own)
        self.assertEqual(self.names("capture-3"), ["rank-0.json", "summary.json"])
        self.assertEqual(self.names("capture-4"), ["summary.json"])

    def test_version_1_is_read(self):
        report = subprocess.check_output([LANEWISE_CLI, "--report", TESTS / "samples/capture-1"],
                                         text=True)
        self.assertRegex(report, "^rank 1 received SIGSEGV at line 52 .* MPI_Recv at line 58")

    def test_an_odd_name(self):
        self.folder = self.scratch / "a b:c$d'%p\udcff" / "new"
        self.capture(SEGFAULT, build(C), "crash")
        self.assert_at(*self.processes(), C, ("write_through", "write"))

    def test_one_that_cannot_be_made(self):
        self.folder.touch()
        self.capture(125, "echo", "started")
        self.assertEqual((self.out, self.errors),
                         ("", f"lanewise: Cannot capture into “{self.folder}”: Not a directory.\n"))


class TheCommand(CaptureCase):
    def test_streams_and_arguments(self):
        words = ["", "a b", "--json", "'\"$x", "\udcff", "--"]
        job = self.start("sh", "-c", 'cat; printf "<%s>" "$@"; echo oh >&2; grep -q a /dev/null; :',
                         "sh", *words)
        self.finish(job, 0, "in\n")
        self.assertEqual((self.out, self.errors),
                         ("in\n" + "".join(f"<{word}>" for word in words), "oh\n"))
        self.assert_succeeded()

    def test_statuses(self):
        for status, *command in [(3, "sh", "-c", "exit 3"), (127, "no-such-program"), (126, "/")]:
            self.folder = self.scratch / str(status)
            self.capture(status, *command)
            self.assertEqual((self.names(), self.read("summary")["status"]),
                             (["summary.json"], status))

    def test_descriptors_threads_and_signals(self):
        def set_up():
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])

        with open(os.devnull) as extra:
            options = {"preexec_fn": set_up, "pass_fds": [extra.fileno()]}
            for command in (["grep", "-E", "^(SigIgn|SigBlk|Threads|TracerPid|Umask|NSpgid)",
                             "/proc/self/status"], ["ls", "/proc/self/fd"]):
                self.capture(0, *command, **options)
                self.assertEqual(self.out, subprocess.check_output(command, text=True, **options))

    def test_signals_are_passed_on(self):
        job = self.start("sh", "-c", "trap 'echo usr2' USR2; trap 'exit 7' TERM; echo ready; "
                                     "while :; do sleep 0.1; done")
        job.stdout.readline()
        job.send_signal(signal.SIGUSR2)
        self.assertEqual(job.stdout.readline(), "usr2\n")
        job.terminate()
        self.finish(job, 7)
        self.assertEqual(self.names(), ["summary.json"])

    def test_a_terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        job = self.start(sys.executable, "-u", "-c",
                         "import os; print(os.isatty(0), input()); input()",
                         stdin=theirs, before=["setsid", "--ctty"], env={"RANK": "0"})
        os.close(theirs)
        os.write(ours, b"typed\n")
        self.assertEqual(job.stdout.readline(), "True typed\n")
        os.write(ours, b"\x03")
        self.finish(job, -signal.SIGINT)
        self.assertEqual((self.errors.count("KeyboardInterrupt"), self.names()),
                         (1, ["summary.json"]))

    def test_suspending(self):
        job = self.start("sh", "-c", "echo $$; read x", preexec_fn=os.setpgrp)
        pids = job.pid, int(job.stdout.readline())
        job.send_signal(signal.SIGTSTP)
        until(lambda: all(status_of(pid, "State") == "T" for pid in pids))
        job.send_signal(signal.SIGCONT)
        self.finish(job, 0, "\n")

    def test_nothing_is_left_if_lanewise_is_killed(self):
        job = self.start(build(C), "listen")
        job.stdout.readline()
        job.kill()
        until(lambda: not self.leftovers())
        self.finish(job, -signal.SIGKILL)

    def test_what_it_leaves_in_the_background_goes_on(self):
        job = self.start("sh", "-c", "exec 3<&0; { read x <&3; env echo late; } &")
        job.wait()
        self.finish(job, 0, "\n")
        self.assertEqual((self.out, self.errors), ("late\n", ""))
