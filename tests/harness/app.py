"""One running Lanewise, fed a script through a pipe, and the base class of tests that use it."""
import json
import os
import re
import select
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from . import display, leaks
from .tools import CUDA_GDB, LANEWISE, LANEWISE_CLI, PROGRAMS, TESTS, build, dump, line_of

PATIENCE = int(os.environ.get("LANEWISE_TEST_PATIENCE", 90))

# Whatever a test starts dies of a GLib warning, and the use of a deprecated property or signal is
# one. Scripts die only of a critical: Case.assert_clean() excuses a few of GTK's warnings.
os.environ.update(G_DEBUG="fatal-warnings", G_ENABLE_DIAGNOSTIC="1")
CRITICALS_ONLY = {"G_DEBUG": "fatal-criticals"}


def environment(home, sanitizer_options="", has_window=True):
    """Keeps the program away from the user's desktop and files."""
    return {
        "GDK_DEBUG": "gl-disable", **os.environ,
        "DISPLAY": display.name() if has_window else "",
        "GDK_BACKEND": "x11", "GSK_RENDERER": "cairo",
        "GTK_A11Y": "none", "GTK_USE_PORTAL": "0",
        "DBUS_SESSION_BUS_ADDRESS": "disabled:", "GSETTINGS_BACKEND": "keyfile",
        "GIO_USE_VFS": "local", "LC_ALL": "C.UTF-8", "G_SLICE": "always-malloc",
        # A fatal critical then comes with its stack.
        "ASAN_OPTIONS": ":".join(["handle_sigtrap=1:handle_abort=1", sanitizer_options,
                                  os.environ.get("ASAN_OPTIONS", "")]),
        "LSAN_OPTIONS": f"suppressions={TESTS / 'leaks.supp'}:print_suppressions=0",
        "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
        "XDG_CONFIG_HOME": f"{home}/config", "XDG_DATA_HOME": f"{home}/data",
        "XDG_STATE_HOME": f"{home}/state",
    }


def rows_by_name(rows):
    """Maps the names of a variable tree's rows to their values. The first of a name wins."""
    return {row["name"]: row["value"] for row in reversed(rows)}


def children_of(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for task in tasks for child in task.read_text().split()]


def runs(pid, program):
    try:
        return os.path.samefile(f"/proc/{pid}/exe", program)
    except FileNotFoundError:  # it has ended
        return False


class App:
    """In env, None unsets a variable."""

    def __init__(self, arguments, home, env=None, sanitizer_options="", has_window=True):
        self.errors = tempfile.TemporaryFile()
        self.unread = b""
        env = {**environment(home, sanitizer_options, has_window), **CRITICALS_ONLY, **(env or {})}
        self.process = subprocess.Popen(
            [LANEWISE if has_window else LANEWISE_CLI, "--script", "-", *arguments],
            env={name: value for name, value in env.items() if value is not None},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.errors, bufsize=0)

    def stderr(self):
        self.errors.seek(0)
        return self.errors.read().decode(errors="replace")

    def ask(self, line):
        """Sends a line that answers with JSON."""
        self.send(line)
        while b"\n" not in self.unread:
            ready, _, _ = select.select([self.process.stdout], [], [], PATIENCE)
            assert ready, f"no answer to {line!r}\n{self.stderr()}"
            chunk = os.read(self.process.stdout.fileno(), 1 << 20)
            assert chunk, f"ended with {self.process.wait()} before {line!r}\n{self.stderr()}"
            self.unread += chunk
        answer, self.unread = self.unread.split(b"\n", 1)
        return json.loads(answer)

    def send(self, line):
        try:
            self.process.stdin.write(os.fsencode(line) + b"\n")
        except BrokenPipeError:
            raise AssertionError(f"ended before {line!r}\n{self.stderr()}") from None

    def do(self, *lines):
        """Performs script lines, and returns the status after them."""
        for line in lines:
            self.send(line)
        return self.print("status")

    def print(self, dock):
        return self.ask(f"print {dock}")

    def rows(self, dock):
        return self.print(dock)["rows"]

    def watch(self, *expressions):
        """Adds watches, and returns their values."""
        self.do(*(f"watch {expression}" for expression in expressions))
        values = {row["name"]: row["value"] for row in self.rows("watch-1") if row["depth"] == 0}
        return [values[expression] for expression in expressions]

    def until(self, probe, expected=True, patience=PATIENCE):
        """Waits for probe() to give what is expected, as it must after real input."""
        deadline = time.monotonic() + patience
        while (found := probe()) != expected and not (expected is True and found):
            assert time.monotonic() < deadline, f"expected {expected!r}, found {found!r}"
            time.sleep(0.05)
        return found

    def find(self, dock, name):
        """The point on the screen of a text or named widget, or None."""
        answer = self.ask(f"locate {dock} {name}")
        window = "x" in answer and display.find_window(self.process.pid, answer["window"])
        if not window:
            return None
        try:
            left, top = display.origin_of(window)
        except subprocess.CalledProcessError:  # It has just closed.
            return None
        self.window = window
        return left + answer["x"], top + answer["y"]

    def locate(self, dock, name):
        """As find(), waiting for it. There is no window manager, so it also gives the keyboard."""
        try:
            # What has just popped up may not have its final place yet.
            point = None
            while point != (point := self.until(lambda: self.find(dock, name))):
                time.sleep(0.05)
        except AssertionError as error:
            raise AssertionError(f"{name!r} is not on screen in {dock}: {error}") from None
        if display.xdotool("getwindowfocus", check=False).strip() != self.window:
            display.xdotool("windowfocus", self.window)
        return point

    def click(self, dock, name, button=1, count=1):
        display.click(self.locate(dock, name), button, count)

    def menu(self, *labels):
        """Clicks through a menu of the menu bar, or one that is open."""
        for label in labels:
            self.click("window", label)

    def drag(self, source, target):
        """Both are (dock, name)."""
        display.drag(self.locate(*source), self.locate(*target))

    def key(self, *keys):
        display.xdotool("key", "--delay", 30, *keys)

    def type(self, text):
        """Some releases of xdotool would send a line end as the key Linefeed."""
        for piece in re.findall("\n|.+", text):
            if piece == "\n":
                self.key("Return")
            else:
                display.xdotool("type", "--delay", 15, "--", piece)

    def fill(self, dock, field, text):
        """Replaces the text of an entry."""
        self.click(dock, field)
        self.key("ctrl+a")
        self.type(text)

    def choose(self, path):
        """Answers the file chooser. It ignores Enter while it is still reading a folder."""
        self.locate("window", "Cancel")
        self.key("ctrl+l", "ctrl+a")
        self.type(str(path))
        self.key("shift+End", "Delete")  # GTK 4.18 can leave the rest of a completion behind.

        def accept():
            self.key("Return")
            self.send("sleep 1")
            return self.find("window", "Cancel")

        self.until(accept, None)

    def focus(self):
        """Gives the main window the keyboard."""
        self.locate("window", "Debug")

    def children(self):
        """The process ids of its debuggers."""
        return children_of(self.process.pid)

    def close(self):
        """Ends the script, and returns the exit status."""
        self.process.stdin.close()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.wait()
            self.process.stdout.close()


class Case(unittest.TestCase):
    """Each window that a test starts must end cleanly: no error, critical, leak or bad access."""

    maxDiff = None
    has_window = True
    # Widgets that may miss a frame. GtkTextView may move its scrollbar's slider in the middle of a
    # paint, and the file chooser the two arrows of its path bar. A box does so rarely, when docks
    # change faster than they are painted.
    painted_late = "GtkGizmo|GtkButton|GtkBox"

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="lanewise-test-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def start(self, *arguments, env=None):
        is_marked = hasattr(getattr(self, self._testMethodName), "meets_gtk_leaks")
        app = App(arguments, self.folder, env, leaks.WITH_STACKS if is_marked else leaks.OPTIONS,
                  self.has_window)
        self.addCleanup(self.finish, app)
        return app

    def start_interactive(self, *arguments, env=None):
        """A window that asks questions and keeps its state, in this test's folder."""
        return self.start("--interactive", *arguments, env=env)

    def start_doomed(self, *arguments, env=None):
        """For a window that the test is going to kill."""
        app = App(arguments, self.folder, env)
        self.addCleanup(app.errors.close)
        self.addCleanup(lambda: self.assert_clean(app.stderr()))
        self.addCleanup(app.close)
        return app

    def finish(self, app):
        if app.errors.closed:
            return
        status = app.close()
        errors = app.stderr()
        app.errors.close()
        self.assertEqual(status, 0, errors)
        self.assertFalse(lost := leaks.ours(errors), "\n".join(lost))
        self.assert_clean(errors)

    def assert_clean(self, errors):
        """Checks what a program wrote to standard error."""
        errors = re.sub(f".*Trying to snapshot ({self.painted_late}) .*", "", errors)
        # VTE 0.80 connects to this deprecated signal itself.
        errors = re.sub(".*The signal VteTerminal::window-title-changed .*", "", errors)
        self.assertNotRegex(errors, "-WARNING|-CRITICAL|ERROR: AddressSanitizer|runtime error")

    def open_dump(self, name):
        return self.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS, "--core", dump(name))

    def open_program(self, name, *arguments, debugger=None, flags=()):
        """Opens a test program: under cuda-gdb if it is CUDA or there is no gdb."""
        debugger = debugger or (not name.endswith(".cu") and shutil.which("gdb")) or CUDA_GDB
        return self.start("--debugger", debugger, build(name, *flags), *arguments)

    def run_to(self, name, marker, *arguments, **options):
        """Runs a test program to the line with the comment @marker, and deletes the breakpoint."""
        app = self.open_program(name, *arguments, **options)
        status = app.do(f"break {name}:{line_of(name, marker)}", "start", "delete-breakpoints")
        self.assertEqual((status["state"], status["line"]), ("stopped", line_of(name, marker)))
        return app

    def script(self, lines, *arguments, env=None):
        """Runs a whole script file, for tests of its exit status and standard error."""
        path = self.folder / "script"
        path.write_bytes(os.fsencode("\n".join(lines)))
        env = {**environment(self.folder, "", self.has_window), **CRITICALS_ONLY, **(env or {})}
        done = subprocess.run([LANEWISE if self.has_window else LANEWISE_CLI, "--script", path,
                               *arguments], capture_output=True, text=True, env=env,
                              errors="replace", timeout=PATIENCE)
        self.assertNotIn("ERROR: LeakSanitizer", done.stderr, done.stderr)
        self.assert_clean(done.stderr)
        return done


class CliCase(Case):
    """For tests of values, which are quicker through lanewise-cli."""

    has_window = False
