"""Attaching, servers on loopback, and Python, with host programs."""
import os
import shutil
import sys
import unittest

from harness import CUDA_GDB, Case, build, dump, line_of, needs_cuda_gdb
from harness.processes import is_alive, loopback_address, spawn, status_of
from harness.tools import find_cuda_tool

DEBUGGER = shutil.which("gdb") or CUDA_GDB
SERVER = shutil.which("gdbserver") or find_cuda_tool("gdbserver")
TICK = line_of("ticker.c", "tick")
ADD = line_of("count.c", "add")


def tick(process):
    process.stdin.write("\n")
    return process.stdout.readline()


class Attach(Case):
    def setUp(self):
        super().setUp()
        self.ticker = spawn(self, build("ticker.c"), self.folder.name)
        self.ticker.stdout.readline()

    def test_from_the_list_and_back(self):
        self.assertEqual(tick(self.ticker), "1\n")
        app = self.start("--debugger", DEBUGGER)
        app.menu("Debug", "Attach to Process…")
        app.locate("window", "Refresh")
        app.type(f"{self.folder.name}x")
        app.locate("window", "No process of yours matches.")
        app.key("BackSpace")
        app.until(lambda: app.find("window", "No process of yours matches."), None)
        app.click("window", str(self.ticker.pid), count=2)
        app.until(lambda: app.do()["state"], "stopped")
        self.assertEqual(app.do()["file"], "ticker.c")
        self.assertEqual(app.watch("ticks"), ["1"])

        self.ticker.stdin.write("\n")
        self.assertEqual(app.do(f"break ticker.c:{TICK}", "continue")["line"], TICK)
        app.do("continue &")
        self.assertEqual(self.ticker.stdout.readline(), "2\n")
        app.menu("Debug", "Detach")
        app.until(lambda: status_of(self.ticker.pid, "TracerPid"), "0")
        self.assertEqual(tick(self.ticker), "3\n")

        app.do(f"attach {self.ticker.pid}")
        app.until(lambda: app.do()["state"], "stopped")
        second = self.script([], "--debugger", DEBUGGER, "--attach", str(self.ticker.pid))
        self.assertIn("already being debugged", second.stderr)
        self.assertEqual(app.close(), 0)
        self.assertEqual(tick(self.ticker), "4\n")

    def test_the_process_survives_a_killed_lanewise(self):
        app = self.start_doomed("--debugger", DEBUGGER, "--attach", str(self.ticker.pid))
        app.do(f"break ticker.c:{TICK}", "continue &", "sleep 1")
        debugger, = app.children()
        app.process.kill()
        app.until(lambda: is_alive(debugger), False)
        self.assertEqual(tick(self.ticker), "1\n")

    @unittest.skipUnless(os.geteuid() != 0 or shutil.which("setpriv"), "root needs setpriv")
    def test_a_process_that_forbids_it(self):
        undumpable = "import ctypes; ctypes.CDLL(None).prctl(4, 0); print(flush=True); input()"
        process = spawn(self, sys.executable, "-c", undumpable)
        process.stdout.readline()
        debugger = self.folder / "debugger"
        as_user = "setpriv --bounding-set -sys_ptrace" if os.geteuid() == 0 else ""
        debugger.write_text(f'#!/bin/sh\nexec {as_user} {DEBUGGER} "$@"\n')
        debugger.chmod(0o755)
        done = self.script([], "--debugger", debugger, "--attach", str(process.pid))
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, f"refused to attach to process {process.pid}.*ptrace")

    def test_refusals(self):
        self.ticker.kill()
        self.ticker.wait()
        for pid, cause in [(str(self.ticker.pid), "no process"), ("first", "not a process ID")]:
            done = self.script([], "--debugger", DEBUGGER, "--attach", pid)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, f"{cause}.*{pid}|{pid}.*{cause}")


@unittest.skipUnless(SERVER, "gdbserver is not installed")
class Remote(Case):
    def test_dialog_with_a_start_command(self):
        address = loopback_address()
        app = self.open_program("count.c")
        app.do(f"break count.c:{ADD}")
        app.menu("Debug", "Connect to Remote GPU…")
        app.locate("window", "Connect")
        app.type("gpu")
        app.locate("window", "“gpu” is not HOST:PORT, such as localhost:2345.")
        app.key("ctrl+a")
        app.type(f"{address}\t\t{SERVER} {address} {build('count.c')}")
        app.key("Return")
        app.until(lambda: "Connected" in app.do()["message"])

        self.assertEqual(app.do("continue", "continue", "continue")["line"], ADD)
        self.assertEqual(app.watch("squares[2]"), ["4"])
        self.assertIn("code 0", app.do("delete-breakpoints", "continue")["message"])
        app.until(lambda: "total 30" in app.print("output")["text"])

        self.assertIn("Connected", app.do("restart")["message"])
        children = app.children()
        app.do("stop")
        app.until(lambda: any(map(is_alive, children)), False)

    def test_a_running_server_without_a_local_program(self):
        address = loopback_address()
        server = spawn(self, SERVER, address, build("count.c"))
        app = self.start("--debugger", DEBUGGER, "--remote", address)
        self.assertEqual(app.do(f"break count.c:{ADD}", "start")["line"], ADD)
        app.do("stop")
        server.wait(30)

    def test_refusals(self):
        address = loopback_address()
        for line, cause in [(f"remote {address}", "No server answers"),
                            (f"remote {address} echo no route >&2", "no route"),
                            ("remote |true", "not HOST:PORT")]:
            done = self.script([line], "--debugger", DEBUGGER)
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stderr)


class Python(Case):
    def test_a_script_with_an_extension(self):
        library = self.folder / "count.so"
        shutil.copy(build("count.c", "-g", "-shared", "-fPIC"), library)
        script = self.folder / "use.py"
        script.write_text(f"#!{sys.executable}\nimport ctypes, sys\ninput(sys.argv[1])\n"
                          f"ctypes.CDLL('{library}').main(1, (ctypes.c_char_p * 2)())\n")
        app = self.start("--debugger", DEBUGGER, script, "go?")
        app.do(f"break count.c:{ADD}", "start &")
        app.until(lambda: "libraries loaded" in app.do()["message"])
        app.until(lambda: "go?" in app.print("terminal")["text"])
        app.click("terminal", "Program terminal")
        app.type("\n")
        app.until(lambda: app.do()["line"], ADD)
        self.assertEqual(app.watch("origin.x"), ["3"])


@needs_cuda_gdb
class Snapshot(Case):
    def test_needs_a_live_kernel(self):
        path = self.folder / "copy.nvcudmp"
        done = self.script([f"snapshot {path}"], "--debugger", CUDA_GDB, dump("spaces"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("not available", done.stderr)
        self.assertFalse(path.exists())
