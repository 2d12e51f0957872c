"""lanewise-cli: the window's options, commands and answers, with no display."""
import json
import signal
import subprocess

from harness import (CUDA_GDB, HOST_DEBUGGER, LANEWISE, PROGRAMS, App, Case, CliCase, build, dump,
                     line_of, needs_cuda_gdb)
from harness.app import environment
from harness.tools import LANEWISE_CLI


def run(case, program, *arguments):
    return subprocess.run([program, *arguments], capture_output=True, text=True,
                          env=environment(case.folder, has_window=False))


class CommandLine(CliCase):
    def test_it_links_no_gtk(self):
        libraries = subprocess.run(["ldd", LANEWISE_CLI], capture_output=True, text=True).stdout
        self.assertIn("libgio", libraries)
        self.assertNotRegex(libraries, "gtk|gdk|adwaita|vte|pango|cairo|X11|wayland")

    def test_it_needs_something_to_do(self):
        for arguments, cause in ([], "--script"), (["--script", "-", "--interactive"], "questions"):
            done = run(self, LANEWISE_CLI, *arguments)
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stderr)

    def test_what_needs_the_window_is_refused_by_name(self):
        for line, name in [("screenshot a.png", "screenshot"), ("print source", "source"),
                           ("toggle-breakpoint", "toggle-breakpoint"), ("show files", "files")]:
            done = self.script(["print status", line, "print status"])
            self.assertEqual((done.returncode, len(done.stdout.splitlines())), (1, 1))
            self.assertRegex(done.stderr, f":2: .*“{name}”.*needs the window")

    def test_a_command_that_fails_later_ends_the_script(self):
        done = self.script(["break main", "start", "frame 40", "print status"],
                           "--debugger", HOST_DEBUGGER, build("steps.c"))
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, ":3: .*[Ff]rame 40")

    def test_the_programs_output(self):
        source = self.folder / "talk.c"
        source.write_text('#include <stdio.h>\nint main(void) { for (int i = 0; i < 200000; i++)'
                          ' printf("\\033[1mline\\033[0m %d\\n", i); return 7; }')
        subprocess.run(["cc", "-g", source, "-o", self.folder / "talk"], check=True)
        app = self.start("--debugger", HOST_DEBUGGER, self.folder / "talk")
        self.assertIn("code 7", app.do("start")["message"])
        self.assertTrue(app.print("terminal")["text"].endswith("line 199998\nline 199999\n"))

    def test_a_signal_ends_the_debugger_too(self):
        app = App(["--debugger", HOST_DEBUGGER, build("ticker.c")], self.folder, has_window=False)
        self.addCleanup(app.errors.close)
        self.assertEqual(app.do("start &")["state"], "running")
        debugger, = app.children()
        app.process.send_signal(signal.SIGTERM)
        self.assertEqual(app.process.wait(30), 1)
        app.close()
        self.assertIn("Interrupted", app.stderr())
        self.assertRaises(OSError, open, f"/proc/{debugger}/stat")


class SameAnswers(Case):
    def compare(self, lines, docks, *arguments):
        answers = []
        for self.has_window in True, False:
            done = self.script([*lines, *(f"print {dock}" for dock in docks.split())], *arguments)
            self.assertEqual(done.returncode, 0, done.stderr)
            answers.append([{**json.loads(line), "ms": 0} for line in done.stdout.splitlines()])
        self.assertEqual(len(answers[0]), len(docks.split()))
        for window, cli in zip(*answers, strict=True):
            self.assertEqual(cli, window)

    def test_on_a_host_program(self):
        self.compare([f"break values.cpp:{line_of('values.cpp', 'ready')}", "break-hits >= 1",
                      "start", "watch n + 1", "expand grid", "hex on", "console print 6 * 7"],
                     "status watch-1 call-stack breakpoints output console memory-checker",
                     "--debugger", HOST_DEBUGGER, build("values.cpp"))

    @needs_cuda_gdb
    def test_on_a_dump(self):
        self.compare(["focus lane 3", "next-warp", "watch p,4", "warp-watch p[threadIdx.x]",
                      "access-pattern p[threadIdx.x]", "grid-watch index", "array tile",
                      "array-select 5", "info-filter Warp == 1"],
                     "status locals watch-1 warp-watch-1 grid-watch array cuda-info call-stack "
                     "registers disassembly diagnosis threads",
                     "--debugger", CUDA_GDB, "--source-dir", PROGRAMS, "--core", dump("spaces"))

    @needs_cuda_gdb
    def test_reports(self):
        for arguments in ["--check-setup"], ["--report", dump("out-of-bounds"), "--json"]:
            cli, window = (run(self, program, "--debugger", CUDA_GDB, *arguments)
                           for program in (LANEWISE_CLI, LANEWISE))
            self.assertEqual((cli.returncode, cli.stdout), (0, window.stdout), cli.stderr)
