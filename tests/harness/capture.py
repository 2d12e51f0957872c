"""Runs commands under lanewise-cli --capture, and reads what that leaves."""
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from .app import PATIENCE
from .processes import is_alive
from .tools import LANEWISE_CLI, line_of


def until(probe):
    deadline = time.monotonic() + PATIENCE
    while not (result := probe()):
        assert time.monotonic() < deadline, "it has not come about"
        time.sleep(0.05)
    return result


def places(process, source, thread=None):
    """The functions and lines of a thread's frames in one test program, innermost first. The
    default is the thread at fault, or else the main one."""
    threads = process["threads"]
    thread = threads[thread] if thread is not None else \
        next((one for one in threads if one["faulting"]), threads[0])
    return [(frame["function"], frame["line"])
            for frame in thread["frames"] + thread["python_frames"]
            if frame.get("file", "").endswith("/" + source)]


class CaptureCase(unittest.TestCase):
    environment = {}

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="lanewise-test-")
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)
        self.folder = self.scratch / "evidence"
        self.temporary = self.scratch / "tmp"
        self.temporary.mkdir()
        self.addCleanup(self.kill_leftovers)

    def start(self, *command, hang_after=None, before=(), cli=LANEWISE_CLI, env=None, **options):
        """before are words in front of lanewise-cli."""
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
                   "text": True, "errors": "surrogateescape", **options}
        job = subprocess.Popen(
            [*before, cli, "--capture", self.folder,
             *(["--hang-after", str(hang_after)] if hang_after else []), "--", *command],
            env={**os.environ, "TMPDIR": str(self.temporary), "LC_ALL": "C.UTF-8",
                 "XDG_CACHE_HOME": str(self.scratch / "cache"), **self.environment, **(env or {})},
            **options)
        self.addCleanup(job.__exit__, None, None, None)
        self.addCleanup(job.kill)
        return job

    def finish(self, job, status, text=None):
        """Sets self.out and self.errors. The status may be None, for any but 0."""
        self.out, self.errors = job.communicate(text, timeout=PATIENCE)
        if status is None:
            self.assertNotEqual(job.returncode, 0, self.errors)
        else:
            self.assertEqual(job.returncode, status, self.errors)
        self.assertNotRegex(self.errors or "", "Sanitizer|runtime error|CRITICAL|ld\\.so")
        self.assert_tidy()

    def capture(self, status, *command, **options):
        self.finish(self.start(*command, **options), status)

    def leftovers(self):
        """The processes that have this test's folder in their command or their environment."""
        def is_ours(entry):
            try:
                return bytes(self.scratch) in (entry / "cmdline").read_bytes() + \
                    (entry / "environ").read_bytes() and is_alive(entry.name)
            except OSError:
                return False
        return [int(entry.name) for entry in Path("/proc").glob("[0-9]*") if is_ours(entry)]

    def kill_leftovers(self):
        for pid in self.leftovers():
            os.kill(pid, signal.SIGKILL)

    def assert_tidy(self):
        until(lambda: not self.leftovers())
        self.assertEqual([*self.folder.glob(".*"), *self.temporary.glob("lanewise-*"),
                          *self.scratch.glob("cache/lanewise/*")], [])

    def names(self, place="."):
        return sorted(path.name for path in (self.folder / place).iterdir())

    def read(self, name, place="."):
        return json.loads((self.folder / place / f"{name}.json").read_text())

    def processes(self, pattern="*", place="."):
        """In the order of their IDs."""
        return sorted((self.read(path.stem, place) for path in (self.folder / place).glob(
            pattern + ".json") if path.stem != "summary"), key=lambda process: process["pid"])

    def assert_succeeded(self):
        self.assertEqual(self.names(), ["summary.json"])
        self.assert_cause(None)
        self.assertEqual(self.read("summary")["status"], 0)

    def assert_cause(self, cause, place="."):
        self.assertEqual(self.read("summary", place)["cause"], cause)

    def assert_at(self, process, source, *expected, thread=None):
        """Each of expected is a function and a marker, and they are the innermost in source."""
        self.assertEqual(places(process, source, thread)[:len(expected)],
                         [(function, line_of(source, marker)) for function, marker in expected])
