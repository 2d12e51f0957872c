"""Debugging behind a command, through lanewise-cli."""
import json
import os
import shlex
import shutil
import unittest

from harness import (CUDA_GDB, HOST_DEBUGGER, PROGRAMS, Case, CliCase, build, dump, line_of,
                     needs_cuda_gdb, rows_by_name)
from harness.faults import FAULTING, SANITIZER, faulting_in
from harness.far import FarCase
from harness.findings import LINES, first_stores, store, unpack
from harness.jobs import Slurm
from harness.memory import show_array
from harness.processes import spawn
from harness.random_user import ACTIONS, GPU_DOCKS, HOST_DOCKS, STEPS, RandomUser
from harness.recorder import at, driver_flags, listed
from harness.ssh import cut_link, kill_ssh
from harness.tools import FETCHED, NVCC, TESTS

LINK = f"{PROGRAMS}/slow_link.py"
API = SANITIZER or shutil.which("compute-sanitizer", path=FETCHED / "compute-sanitizer/bin")
ADD = line_of("count.c", "add")


class Far(FarCase):
    has_window = False

    def fails(self, command, *arguments, lines=("start",)):
        """Returns what a script that has to fail says."""
        done = self.script(lines, "--via", command, *arguments)
        self.assertEqual(done.returncode, 1, done.stderr)
        return done.stderr

    def tools(self, **scripts):
        """A command for the container, with these shell scripts first on its PATH."""
        for name, text in scripts.items():
            (self.far / name).write_text(f"#!/bin/sh\n{text}\n")
            (self.far / name).chmod(0o755)
        return f"{self.container} {shlex.quote(f'PATH={self.work}:' + os.environ['PATH'])}"


class Commands(Far):
    ARGUMENTS = ["a b", "it's", 'say "no"', "$HOME", "", "*", "back\\slash", "two\nlines", "é;|&"]

    def check_arguments(self, command, program, env=None):
        app = self.start_via(command, program, *self.ARGUMENTS, env=env)
        self.assertEqual(app.do("start")["message"], "The program exited with code 10.")
        self.assertEqual(app.print("terminal")["text"].split(";\n")[:-1],
                         [word.encode().hex() for word in self.ARGUMENTS])
        self.finish(app)
        return app

    def test_ssh_with_a_banner_and_a_talkative_login(self):
        (self.folder / "banner").write_text("Authorised use only.\n")
        command = self.ssh(settings=f"Banner {self.folder}/banner\nForceCommand "
                           "printf 'Welcome\\nno line end'; eval \"$SSH_ORIGINAL_COMMAND\"")
        app = self.start_via(command, self.compile("count.c"))
        status = app.do(f"break count.c:{ADD} if i == 3", "start")
        self.assertEqual((status["file"], status["line"], status["missing"]),
                         ("count.c", ADD, None))
        self.assertEqual(rows_by_name(app.rows("locals"))["squares"], "{0, 1, 4, 9, 0}")
        self.assertRegex(app.print("output")["text"],
                         "Authorised use only.\nWelcome\nno line end\nConnected to box ")
        self.assertEqual(app.do("continue")["state"], "exited")
        self.assertEqual(app.print("terminal")["text"], "total 30, x 3, 0 arguments\n")
        self.finish(app)
        self.assert_nothing_is_left(app)

    def test_arguments_through_each_kind(self):
        program = self.compile("console_io.c")
        for command in self.ssh(), self.container, f"{PROGRAMS}/by_lines.py {self.container}":
            with self.subTest(command):
                self.assert_nothing_is_left(self.check_arguments(command, program))

    def test_srun_with_several_tasks(self):
        self.check_arguments("srun -n 2", build("console_io.c"), Slurm(self).environment)

    def test_the_environment_and_the_folder_are_the_far_ones(self):
        self.compile("launch.c")
        app = self.start_via(f"{self.container} env -u HERE -C '{self.work}' REPORT=report THERE=1",
                             "./launch", env={"HERE": "1"})
        self.assertEqual(app.do("start")["state"], "exited")
        report = (self.far / "report").read_text().split("\0")
        self.assertEqual(report[:2], [f"d{self.work}", f"a{self.work}/launch"])
        self.assertEqual([line for line in report if line.startswith(("eHERE", "eTHERE", "eLANE"))
                          and not line.startswith("eLANEWISE_TEST") and "eLANEWISE=" not in line],
                         ["eTHERE=1"])

    def test_another_architecture_compiles_the_agent(self):
        app = self.start_via(self.tools(uname="echo Linux other"), self.compile("count.c"))
        self.assertEqual(app.do(f"break count.c:{ADD}", "start")["line"], ADD)

    def test_what_goes_wrong_is_named(self):
        program = self.compile("count.c")
        (self.far / "count").unlink()
        for command, cause in [
                ("no-such-command", "There is no program “no-such-command”."),
                ("sh -c 'echo No such container: box >&2; exit 1'", "No such container: box"),
                ("sh -c 'exec $0 </dev/null'", "need the option -i"),
                ("ssh 'gpu7", "quot"),
                (self.ssh(is_known=False).replace("ssh ", "ssh -oBatchMode=yes ", 1),
                 "Host key verification failed"),
                (self.container, "count”: No such file or directory")]:
            with self.subTest(command):
                self.assertIn(cause, self.fails(command, program))
        self.assertIn("does not run Linux", self.fails(self.tools(uname="echo Darwin arm64")))


class Features(Far):
    def test_break_all_and_attach_take_far_process_ids(self):
        program = self.compile("ticker.c")
        app = self.start_via(self.container, program)
        app.do("start &")
        app.until(lambda: "ready" in app.print("terminal")["text"])
        self.assertEqual(app.do("break-all")["function"], "main")
        app.do("stop")

        ticker = spawn(self, *self.node.enter, "sh", "-c", 'echo $$; exec "$0"', program)
        pid = int(ticker.stdout.readline())
        self.assertEqual(ticker.stdout.readline(), "ready\n")
        self.assertIn("Attached", app.do(f"attach {pid}")["message"])
        app.do("frame 0", f"break ticker.c:{line_of('ticker.c', 'tick')}", "continue &")
        self.finish(app)
        ticker.stdin.write("\n")
        self.assertEqual(ticker.stdout.readline(), "1\n")

    def test_a_bulk_read(self):
        app = self.start_via(self.container, self.compile("arrays.cpp"))
        app.do(f"break arrays.cpp:{line_of('arrays.cpp', 'ready')}", "start")
        array = show_array(app, "counting", "512, 512")
        self.assertEqual((array["minimum"], array["maximum"]), ("0", str(512 * 512 - 1)))

    def test_the_recorder(self):
        source = "driver_calls.c"
        app = self.start_via(self.container, self.compile(source, f"-I{PROGRAMS}", *driver_flags()),
                             "kinds")
        app.do(f"break {at(source, 'listed')}", "start")
        self.assertEqual(listed(app, "allocations", "Size", "Source")[1],
                         ("1000", at(source, "allocate_out")))

    def test_a_wrapper_script_and_a_run_without_debugging(self):
        program = self.compile("count.c")
        (self.far / "run").write_text(f"#!/bin/sh\n'{program}' x | tr a-z A-Z\necho after\n")
        (self.far / "run").chmod(0o755)
        app = self.start_via(self.container, self.work / "run")
        self.assertEqual(app.do(f"break count.c:{ADD}", "start")["line"], ADD)
        app.do("delete-breakpoints", "continue")
        app.until(lambda: app.print("terminal")["text"], "TOTAL 30, X 3, 1 ARGUMENTS\nafter\n")
        self.assertEqual(app.do(f"open {program}", "start-without-debugging")["message"],
                         "The program exited with code 0.")

    @needs_cuda_gdb
    def test_the_memory_checker(self):
        (self.far / "save").symlink_to(TESTS / "dumps/misaligned-sanitizer.xml")
        (self.far / "log-file").write_text("========= ERROR SUMMARY: 81 errors\n")
        (self.far / "coredump-name").symlink_to(dump("misaligned-sanitizer"))
        command = f"{self.container} 'REPLAY={self.work}' PATH={PROGRAMS}:{os.environ['PATH']}"
        app = self.start("--via", command, "--debugger", CUDA_GDB, self.compile("count.c"))
        app.do("check-memory")
        self.assertEqual(faulting_in(app.rows("memory-checker")[0]), FAULTING["misaligned"])
        self.assertEqual(app.do("debug-finding")["line"], 73)

    @needs_cuda_gdb
    @unittest.skipUnless(NVCC and API, "needs nvcc and the Compute Sanitizer API")
    def test_the_first_nan(self):
        unpack("stores.cu", "loop", LINES, self.far / "replay")
        shutil.copy(PROGRAMS / "stores.cu", self.far)
        path = ":".join([os.path.dirname(API), os.path.dirname(CUDA_GDB), os.environ["PATH"]])
        app = self.start("--via", f"{self.container} 'REPLAY={self.work}/replay' PATH={path}",
                         "--debugger", CUDA_GDB,
                         self.compile("replayed_stores.c", f"-I{PROGRAMS}", *driver_flags()))
        app.do("find-nan")
        self.assertEqual(first_stores(app), [store("rows", "keep", 2, 0, 7, "float")])

    @needs_cuda_gdb
    def test_a_large_dump_stays_there(self):
        (self.far / "full.nvcudmp").symlink_to(dump("full-gpu"))
        shutil.copy(PROGRAMS / "lab.cu", self.far)
        counts = self.folder / "counts"
        app = self.start("--via", f"{LINK} 0 {self.container}", "--debugger", CUDA_GDB, "--core",
                         self.work / "full.nvcudmp", env={"SLOW_LINK_COUNT": str(counts)})
        status = app.do("focus block (200,0,0) thread (5,0,0)")
        self.assertEqual((status["file"], status["missing"]), ("lab.cu", None))
        self.assertEqual(app.watch("blockIdx.x * 1000 + threadIdx.x"), ["200005"])
        self.assertLess(int(counts.read_text().split()[-1]), dump("full-gpu").stat().st_size / 50)


class Projects(Far):
    def test_a_configuration_runs_nothing_until_it_is_approved(self):
        shutil.copy(PROGRAMS / "count.c", self.far)
        mark = self.folder / "mark"
        self.write_project(self.work, program="count", build="hostname; cc -g count.c -o count",
                           via=f"sh -c 'touch {mark}; exec \"$@\"' sh {self.container}")
        done = self.script(["print status", "start"], self.work)
        self.assertIn("Press F5 to connect", json.loads(done.stdout)["message"])
        self.assertIn("needs approval", done.stderr)
        self.assertFalse(mark.exists())

        app = self.start(self.work)
        self.assertEqual(app.do("approve-all", f"break count.c:{ADD}", "start")["line"], ADD)
        self.assertIn("\nbox\n", app.print("output")["text"])
        self.assertEqual([(self.far / "count").exists(), (self.work / "count").exists()],
                         [True, False])

    def test_a_project_of_the_far_side(self):
        self.make_shop(name="far/shop")
        app = self.start_via(self.container, self.work / "shop")
        self.assertEqual(app.do("approve-all", "stop-at-entry on", "start")["function"], "main")
        self.assertEqual(list(self.work.iterdir()), [])

    def test_pipe_transport(self):
        program = self.compile("count.c")
        project = self.make_project("here")
        (project / ".vscode").mkdir()
        words = self.node.enter + self.inside
        for arguments in [*words[1:], "sh", "-c"], [*words[1:], "sh", "-c", "${debuggerCommand}"], [
                *words[1:], "sh", "-c", "cd / && ${debuggerCommand}"]:
            (project / ".vscode/launch.json").write_text(json.dumps({"configurations": [{
                "name": "In a box", "type": "cppdbg", "request": "launch", "program": str(program),
                "cwd": str(self.work), "args": ["a b"], "miDebuggerPath": "/not/this/one",
                "pipeTransport": {"pipeCwd": "${workspaceFolder}", "pipeProgram": words[0],
                                  "pipeArgs": arguments, "debuggerPath": HOST_DEBUGGER}}]}))
            with self.subTest(arguments[-1]):
                app = self.start(project)
                status = app.do("approve-all", f"break count.c:{ADD}", "start")
                self.assertEqual(status["line"], ADD)
                self.assertEqual(app.watch("argv[1][1]"), ["32 ' '"])
                self.assertNotIn("not understood", app.print("output")["text"])


class Losses(Far):
    def lose(self, command, cut):
        tick = line_of("ticker.c", "tick")
        app = self.start_via(command, self.compile("ticker.c"))
        app.do(f"break ticker.c:{tick - 2}", "start", "watch ticks + 7", "continue &")
        app.until(lambda: "ticker" in self.far_processes())
        cut(app)
        app.until(lambda: app.do()["state"], "failed")
        self.assertIn("is lost", app.do()["banner"])
        self.assert_nothing_is_left(app)
        app.do("restart")
        self.wait_for_line(app, tick - 2)
        self.assertEqual(app.rows("watch-1")[0]["value"], "7")

    def test_a_network_that_is_down(self):
        self.lose(f"{LINK} 0 {self.ssh()}", cut_link)

    def test_a_command_that_is_killed(self):
        self.lose(self.ssh(), kill_ssh)

    def test_lanewise_is_killed(self):
        program = self.compile("ticker.c")
        (self.far / "run").write_text(f"#!/bin/sh\nsetsid sleep 1000 &\nexec '{program}'\n")
        (self.far / "run").chmod(0o755)
        app = self.start_doomed("--via", self.ssh(), self.work / "run")
        app.do("start-without-debugging &")
        app.until(lambda: {"sleep", "ticker"} <= set(self.far_processes()))
        app.process.kill()
        self.assert_nothing_is_left(app)


class SlowLink(CliCase):
    """What is asked ahead must never show another stop’s values."""

    def walk(self, *options):
        app = self.start(*options, "--debugger", HOST_DEBUGGER, build("count.c"))
        app.do(f"break count.c:{line_of('count.c', 'call')}", "start", "delete-breakpoints",
               "watch squares", "watch origin.x + total", "watch n")
        seen = []
        for action in ["step-into", "step-over", "step-out", "step-over",
                       "console set var total = 100", "step-over", "step-over"] * 3:
            app.do(action)
            seen.append([[(row.get("name"), row.get("value"), row.get("line")) for row in rows
                          if row.get("name") not in ("argv", "result")]
                         for rows in map(app.rows, ("locals", "watch-1", "call-stack"))])
        return seen

    def test_the_docks_say_what_they_do_here(self):
        self.assertEqual(self.walk("--via", f"{LINK} 6 env"), self.walk())


class RandomUsers(Case):
    def start(self, *arguments, env=None):
        return super().start("--via", f"{LINK} 4 env", *arguments, env=env)

    def test_a_host_program(self):
        app = self.open_program("wander.c")
        app.do(f"break wander.c:{line_of('wander.c', 'leaf')}", "start")
        RandomUser(self, app, HOST_DOCKS, ["n", "value", "depth", "tally.turn", "history[3]"],
                   ["history", "pair", "tally"], [(20, STEPS), (2, ["continue"])]).run(
                       ACTIONS // 5, 50, lambda: app.do()["state"] == "stopped" or app.do("start"))

    @needs_cuda_gdb
    def test_lanes_in_different_frames(self):
        RandomUser(self, self.open_dump("sub-frame"), GPU_DOCKS,
                   ["threadIdx.x", "seed", "inner", "lane", "out[threadIdx.x]"], ["out"],
                   [(9, [f"focus lane {lane}" for lane in range(32)]),
                    (3, ["next-warp", "previous-warp"])],
                   waiting_line=line_of("lab.cu", "after")).run(ACTIONS // 10, 50)
