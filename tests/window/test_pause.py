"""A program that is paused sees no signal, however it takes them."""
import re
import shutil
import sys

from harness import CUDA_GDB, Case, build, line_of, needs_cuda_gdb
from harness.processes import loopback_address, spawn, status_of
from harness.tools import HOST_DEBUGGER, find_cuda_tool

TURN = line_of("signals.c", "turn")


class Pause(Case):
    def see_it_run(self, app, dock="terminal"):
        def count():
            text = app.print(dock)["text"]
            self.assertNotIn("got signal", text)
            return max(map(int, re.findall(r"turn (\d+)", text)), default=0)

        before = count()
        app.until(lambda: count() > before)

    def pause_and_edit(self, app, dock="terminal"):
        self.see_it_run(app, dock)
        self.assertIn("Paused", app.do("break-all")["message"])
        app.do("continue &")
        self.see_it_run(app, dock)
        app.do(f"break signals.c:{TURN}")
        app.until(lambda: app.print("status")["state"] != "running")
        self.assertIn("breakpoint", app.print("status")["message"])
        app.do("delete-breakpoints", "continue &")
        self.see_it_run(app, dock)

    def test_each_way_to_take_signals(self):
        for way in "sigwait", "signalfd", "sigtimedwait", "handler", "child":
            with self.subTest(way):
                app = self.open_program("signals.c", way)
                app.do("follow-child on", "start &")
                self.pause_and_edit(app)
                self.finish(app)

    @needs_cuda_gdb
    def test_under_cuda_gdb(self):
        app = self.open_program("signals.c", "sigwait", debugger=CUDA_GDB)
        app.do("start &")
        self.pause_and_edit(app)

    def test_python(self):
        script = self.folder / "wait.py"
        script.write_text(f"""#!{sys.executable}
import itertools, signal, threading, time
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
threading.Thread(target=lambda: print("got signal", signal.sigwait([signal.SIGINT]))).start()
for turn in itertools.count(1):
    print("turn", turn, flush=True)
    time.sleep(0.05)
""")
        app = self.start("--debugger", HOST_DEBUGGER, script)
        app.do("start &")
        self.see_it_run(app)
        self.assertIn("Paused", app.do("break-all")["message"])
        app.do("continue &")
        self.see_it_run(app)

    def through(self, debugger, server):
        address = loopback_address()
        app = self.open_program("signals.c", debugger=debugger)
        app.do(f"remote {address} {server} {address} {build('signals.c')} signalfd", "continue &")
        self.pause_and_edit(app, "output")

    def test_through_gdbserver(self):
        self.through(HOST_DEBUGGER, shutil.which("gdbserver") or find_cuda_tool("gdbserver"))

    def test_attached_and_detached_while_running(self):
        process = spawn(self, build("signals.c"), "sigwait")
        self.assertEqual(process.stdout.readline(), "ready\n")
        app = self.start("--debugger", HOST_DEBUGGER, "--attach", str(process.pid))
        self.assertIn("Paused", app.do("continue &", "sleep 0.1", "break-all")["message"])
        turns = int(app.watch("turns")[0])
        app.do("continue &", "sleep 0.1", "detach")
        app.until(lambda: status_of(process.pid, "TracerPid"), "0")
        self.finish(app)
        for _ in range(turns // 50 + 10):
            self.assertRegex(process.stdout.readline(), "^turn")

    def test_a_call_that_is_interrupted(self):
        app = self.run_to("signals.c", "turn", "sigwait")
        app.watch("never_return()")
        app.click("watch-1", "↻")
        app.until(lambda: "abandoned" in app.rows("watch-1")[0]["value"])
        self.assertEqual(app.print("status")["line"], TURN)
        app.do("continue &")
        self.see_it_run(app)

    def test_ctrl_c_in_the_terminal(self):
        """It pauses a program that has a handler, and reaches one that waits for it."""
        for way, words in ("handler", "Paused"), ("sigwait", "code 3"):
            app = self.open_program("signals.c", way)
            app.do("start &")
            self.see_it_run(app)
            app.click("terminal", "Program terminal")
            app.key("ctrl+c")
            app.until(lambda: words in app.print("status")["message"])
            self.finish(app)
