"""Processes are killed and the disk fills up, at random moments of a busy window."""
import json
import os
import random
import resource
import shutil
import signal
import time
from pathlib import Path

from harness import CUDA_GDB, PROGRAMS, build, line_of, needs_cuda_gdb, rows_by_name
from harness.processes import descendants, is_alive
from harness.projects import ProjectCase
from harness.random_user import ACTIONS, SEED

DEBUGGER = shutil.which("gdb") or CUDA_GDB
LEAF = line_of("wander.c", "leaf")
ROUNDS = max(3, ACTIONS // 400)


class MishapCase(ProjectCase):
    def setUp(self):
        super().setUp()
        self.random = random.Random(SEED)
        self.program = Path(shutil.copy(build("wander.c"), self.folder))
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()

    def keep_busy(self, app, *more):
        """Returns while the window is still at it."""
        app.send("wait off")
        for _ in range(30):
            app.send(self.random.choice(["step-over", "step-into", "continue", "frame 1", *more]))
            app.send("sleep 0.01")
        app.send("wait on")
        time.sleep(self.random.uniform(0, 0.3))

    def saved_files(self):
        return [json.loads(path.read_text()) for path in self.folder.glob("state/**/*.json")]


class Survival(MishapCase):
    def setUp(self):
        super().setUp()
        self.notes = self.folder / "notes.c"
        self.notes.write_text("edit\n")
        self.app = app = self.start_interactive("--debugger", DEBUGGER, self.program)
        app.do(f"break wander.c:{LEAF}", "watch value", f"go-to {self.notes}:1", "view-code")
        app.focus()
        app.type("my ")
        app.locate("window", "notes.c*")
        app.do("start")

    def processes(self):
        """The debugger and the program, once those of earlier runs are gone."""
        self.app.until(lambda: len(descendants(self.app.process.pid)), 2)
        return descendants(self.app.process.pid)

    def check_nothing_is_lost(self):
        app = self.app
        app.until(lambda: rows_by_name(app.rows("watch-1")).get("value"), "14")
        self.assertEqual((app.do()["line"], app.do()["banner"]), (LEAF, None))
        app.do(f"go-to {self.notes}:1")
        self.assertEqual(app.print("source")["text"], "my edit")

    def survive(self, victim, number, news, button):
        # The first round is at rest.
        for turn in range(ROUNDS):
            processes = self.processes()
            if turn > 0:
                self.keep_busy(self.app)
            os.kill(processes[victim], number)
            self.app.until(lambda: news if news in (said := self.news()) else said, news)
            self.app.click("window", button)
            self.app.until(lambda: list(filter(is_alive, processes)), [])
            self.check_nothing_is_lost()

    def news(self):
        status = self.app.do()
        return f"{status['message']} {status['banner']}"

    def test_a_killed_debugger(self):
        self.survive(0, signal.SIGKILL, "The debugger died", "Restart")

    def test_a_killed_program(self):
        self.survive(1, signal.SIGKILL, "ended by SIGKILL", "Restart")

    def test_a_suspended_debugger(self):
        self.survive(0, signal.SIGSTOP, "suspended", "Restart Now")

    def test_a_full_disk(self):
        """A limit on file size stands in for it, in the debugger too."""
        app = self.app
        limits = resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE)
        for turn in range(1, ROUNDS + 1):
            self.keep_busy(app)
            room = self.random.randrange(200)
            for pid in app.process.pid, self.processes()[0]:
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, limits[1]))
            app.do(f"watch {turn}")
            app.until(lambda: app.print("output")["text"].count("cannot be saved") >= turn)
            self.assertTrue(self.saved_files())
            app.click("window", "Restart")
            self.check_nothing_is_lost()

            resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, limits)
            app.until(lambda: f'"{turn}"' in json.dumps(self.state(self.program)))


class KilledLanewise(MishapCase):
    def launch(self, *arguments, **env):
        return self.start_doomed("--interactive", *arguments,
                                 env={"TMPDIR": str(self.temporary), **env})

    def kill(self, app):
        processes = descendants(app.process.pid)
        for path in self.temporary.glob("lanewise*"):
            self.assertEqual(path.stat().st_mode & 0o077, 0)
        app.process.kill()
        app.process.wait()
        app.until(lambda: list(filter(is_alive, processes)), [])
        app.until(lambda: list(self.temporary.glob("lanewise*")), [])

    def test_while_it_steps_and_saves(self):
        for turn in range(ROUNDS):
            app = self.launch("--debugger", DEBUGGER, self.program)
            if turn == 0:
                app.do(f"break wander.c:{LEAF}")
                app.until(lambda: self.state(self.program).get("breakpoints"))
            self.assertEqual(app.do("start")["line"], LEAF)
            self.keep_busy(app, "watch n", "move-tab left")
            self.kill(app)
            self.assertTrue(self.saved_files())

    def test_while_the_program_runs_and_the_debugger_is_suspended(self):
        app = self.launch("--debugger", DEBUGGER, self.program)
        app.do("start &")
        app.until(lambda: len(descendants(app.process.pid)), 2)
        os.kill(app.children()[0], signal.SIGSTOP)
        self.kill(app)

    @needs_cuda_gdb
    def test_in_the_demo(self):
        app = self.launch("--demo", "--debugger", CUDA_GDB)
        app.until(lambda: app.do()["state"], "stopped", patience=90)
        self.assertTrue(list(self.temporary.glob("lanewise-demo-*/*")))
        self.kill(app)

    def test_in_the_memory_checker(self):
        app = self.launch("--debugger", DEBUGGER, self.program, REPLAY=str(self.folder),
                          PATH=f"{PROGRAMS}:{os.environ['PATH']}")
        app.do("check-memory &")
        app.until((self.folder / "run.json").exists)
        self.assertTrue(list(self.temporary.glob("lanewise-check-*")))
        self.kill(app)
