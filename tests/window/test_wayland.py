"""The window under a headless Weston, with the renderer that GTK chooses."""
import os
import shutil
import subprocess
import time
import unittest

from harness import HOST_DEBUGGER, Case, build, line_of, rows_by_name
from harness.app import PATIENCE

SOCKET = "wayland-test"


@unittest.skipUnless(shutil.which("weston") or os.environ.get("CI"), "weston is not installed")
class Wayland(Case):
    def setUp(self):
        super().setUp()
        runtime = {"XDG_RUNTIME_DIR": str(self.folder)}
        weston = subprocess.Popen(
            ["weston", "--backend=headless-backend.so", "--use-pixman", "--no-config",
             "--idle-time=0", "--width=1600", "--height=1000", f"--socket={SOCKET}"],
            env={**os.environ, **runtime}, stderr=subprocess.DEVNULL)
        self.addCleanup(weston.wait)
        self.addCleanup(weston.terminate)
        deadline = time.monotonic() + PATIENCE
        while not (self.folder / SOCKET).exists():
            self.assertTrue(weston.poll() is None and time.monotonic() < deadline, "no Weston")
            time.sleep(0.05)
        self.env = {**runtime, "WAYLAND_DISPLAY": SOCKET, "DISPLAY": None, "GDK_BACKEND": None,
                    "GDK_DEBUG": None, "GDK_DISABLE": None, "GSK_RENDERER": None}

    def test_a_session(self):
        app = self.start("--debugger", HOST_DEBUGGER, build("steps.c"), env=self.env)
        line = line_of("steps.c", "add")
        app.do(f"break steps.c:{line}", "start", "continue", "continue", "delete-breakpoints")
        self.assertEqual(app.do("step-over")["line"], line + 1)
        self.assertEqual(rows_by_name(app.rows("locals"))["total"], "3")

        app.do(f"screenshot {self.folder}/window.png")
        colours = subprocess.check_output("pngtopnm window.png | ppmhist -noheader", shell=True,
                                          cwd=self.folder)
        self.assertGreater(len(colours.splitlines()), 100)

        for command, text in [("quick-watch-on total", "Reevaluate"), ("preferences", "Stopping"),
                              ("shortcuts", "In Tables")]:
            app.do(command)
            app.until(lambda: "x" in app.ask(f"locate window {text}"))
