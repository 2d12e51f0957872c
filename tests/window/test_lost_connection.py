"""A server on loopback that is killed or frozen."""
import os
import shutil
import signal
import unittest

from harness import HOST_DEBUGGER, Case, build, line_of
from harness.processes import descendants, is_alive, loopback_address, spawn, status_of
from harness.tools import find_cuda_tool

SERVER = shutil.which("gdbserver") or find_cuda_tool("gdbserver")
TICK = line_of("ticker.c", "tick")


@unittest.skipUnless(SERVER, "gdbserver is not installed")
class LostConnection(Case):
    def connect(self, hides_server=False):
        """To a server of the test's own. Under another name, it is as opaque as a distant one."""
        self.address = loopback_address()
        server = shutil.copy(SERVER, self.folder / "distant") if hides_server else SERVER
        self.server = spawn(self, server, self.address, build("ticker.c"), self.folder.name)
        app = self.start("--debugger", HOST_DEBUGGER, "--remote", self.address, build("ticker.c"))
        self.server.stdin.write("\n")
        self.assertEqual(app.do(f"break ticker.c:{TICK}", "start")["line"], TICK)
        return app

    def resume(self, app):
        program, = descendants(self.server.pid)
        app.do("continue &")
        app.until(lambda: status_of(program, "State"), "S")

    def assert_offers_restart(self, app, words):
        app.until(lambda: f"{self.address} {words}" in (app.do("sleep 0")["banner"] or ""))
        app.locate("window", "Restart")

    def test_killed(self):
        for is_running in True, False:
            with self.subTest(is_running=is_running):
                app = self.connect()
                if is_running:
                    self.resume(app)
                self.server.kill()
                self.assert_offers_restart(app, "is lost")
                self.assertEqual((app.do()["state"], app.rows("locals")), ("failed", []))

                spawn(self, SERVER, self.address, build("ticker.c"), "again").stdin.write("\n")
                app.click("window", "Restart")
                app.until(lambda: "Connected" in app.do()["message"])
                app.do("continue")
                app.until(lambda: app.do()["line"], TICK)
                self.finish(app)

    def test_frozen_while_stopped(self):
        app = self.connect(hides_server=True)
        self.server.send_signal(signal.SIGSTOP)
        self.assert_offers_restart(app, "does not answer")
        self.server.send_signal(signal.SIGCONT)
        app.until(lambda: app.do()["banner"], None)
        self.assertEqual(app.watch("ticks"), ["0"])

    def test_frozen_while_running(self):
        app = self.connect(hides_server=True)
        self.resume(app)
        self.server.send_signal(signal.SIGSTOP)
        app.send("break-all &")
        self.assert_offers_restart(app, "does not answer")

    def test_a_frozen_server_of_the_start_command_is_replaced(self):
        self.address = loopback_address()
        app = self.open_program("ticker.c")
        os.mkfifo(self.folder / "input")
        app.do(f"remote {self.address} exec {SERVER} {self.address} {build('ticker.c')} "
               f"<>{self.folder}/input", "continue &")
        app.until(lambda: "ready" in app.print("output")["text"])
        server, = (pid for pid in app.children() if status_of(pid, "Name") == "gdbserver")
        os.kill(server, signal.SIGSTOP)
        self.assert_offers_restart(app, "does not answer")

        app.click("window", "Restart")
        app.until(lambda: "Connected" in app.do()["message"])
        self.assertFalse(is_alive(server))
