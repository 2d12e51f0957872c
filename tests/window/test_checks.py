"""Races, uninitialised reads, barrier errors and leaks, as compute-sanitizer has reported them on a
GPU."""
import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import HOST_DEBUGGER, PROGRAMS, Case, CliCase, build, display, line_of
from harness.faults import RELEASE
from harness.findings import DEBUG, LINES, Checks, at, unpack
from harness.tools import NVCC

# The places of inlined code are looked up in the program, which must be the recorded one.
needs_same_nvcc = unittest.skipUnless(
    NVCC and "V13.0." in subprocess.run([NVCC, "--version"], capture_output=True, text=True).stdout,
    "needs the nvcc of CUDA 13.0")


class Replay:
    def setUp(self):
        super().setUp()
        self.replay = self.folder / "replay"
        self.env = {"PATH": f"{PROGRAMS}:{os.environ['PATH']}", "REPLAY": str(self.replay)}

    def open(self, name, scene, flags=RELEASE, program=None):
        unpack(name, scene, flags, self.replay)
        if program is None and scene in ("races", "library") and flags == LINES:
            program = build(name, *flags)
        elif program is None:
            program = shutil.copy(shutil.which("true"), self.folder / Path(name).stem)
        return self.start("--debugger", HOST_DEBUGGER, "--source-dir", PROGRAMS, program,
                          env=self.env)

    def options(self):
        return json.loads((self.replay / "run.json").read_text())["options"]

    def record(self, xml, *remarks):
        (self.replay / "save").write_text(xml)
        (self.replay / "log-file").write_text("".join(f"========= {r}\n" for r in remarks))


def leak(*frames):
    stack = "".join("<frame>" + "".join(f"<{key}>{value}</{key}>" for key, value in frame.items())
                    + "</frame>" for frame in frames)
    return (f"<record><kind>Leak</kind><what><text>Leaked</text><size>100</size></what>"
            f"<hostStack>{stack}</hostStack></record>\n")


def document(*records):
    return f"<ComputeSanitizerOutput>\n{''.join(records)}</ComputeSanitizerOutput>\n"


class Recorded(Replay, Checks, CliCase):
    def check(self, name, scene, tool, flags=RELEASE):
        app = self.open(name, scene, flags)
        app.do(f"check-memory {tool}")
        option, value = ("--leak-check", "full") if tool == "leakcheck" else ("--tool", tool)
        self.assertEqual(self.options()[option], value)
        return app

    test_several_races_and_a_warning = needs_same_nvcc(Checks.test_several_races_and_a_warning)
    test_a_race_in_a_library_has_the_users_lines = needs_same_nvcc(
        Checks.test_a_race_in_a_library_has_the_users_lines)

    def test_what_a_library_keeps_is_one_finding(self):
        app = self.open("field.cu", "overrun")
        self.record(document(*(
            leak({"func": "cuMemAlloc_v2", "module": "/lib/libcuda.so.1"},
                 {"func": "cudaMalloc", "module": "/lib/libcudart.so.13"},
                 {"func": "malloc", "module": "/torch/lib/libc10_cuda.so"},
                 {"func": "forward", "path": "/model.py", "line": line})
            for line in range(1, 501))), "ERROR SUMMARY: 500 errors")
        self.assertIn("found no errors", app.do("check-memory leakcheck")["message"])
        self.assertEqual([(row["function"], row["text"]) for row in app.rows("memory-checker")],
                         [("libc10_cuda.so", "The library keeps 50000 bytes in 500 allocations")])

    def test_pythons_leaks_are_taken_without_stacks(self):
        script = self.folder / "train.py"
        script.write_text("")
        app = self.open("field.cu", "overrun", program=script)
        self.record(document(leak(), leak()), "ERROR SUMMARY: 2 errors")
        app.do("check-memory leakcheck")
        self.assertIn("--show-backtrace=device", self.options())
        self.assertEqual([row["text"] for row in app.rows("memory-checker")],
                         ["Leaked 200 bytes in 2 allocations"])

    def test_a_leak_leads_to_its_allocation(self):
        line = line_of("count.c", "start")
        app = self.open("field.cu", "overrun", program=build("count.c"))
        self.record(document(leak({"path": PROGRAMS / "count.c", "line": line})),
                    "ERROR SUMMARY: 1 error")
        status = app.do("check-memory leakcheck", "debug-finding")
        self.assertEqual((status["state"], status["line"]), ("stopped", line))
        self.assertIn("Leaked 100 bytes in 1 allocation. This is the first time", status["banner"])

    def test_a_barriers_breakpoint_is_not_left_behind(self):
        app = self.open("field.cu", "bad-mask")
        self.assertEqual(app.do("check-memory synccheck", "debug-finding")["state"], "exited")
        self.assertEqual(app.rows("breakpoints"), [])

    def test_what_cannot_be_debugged(self):
        for name, scene, flags, lines, cause in (
                ("findings.cu", "races", ("-O3",), ["check-memory racecheck"], "no line to run to"),
                ("field.cu", "overrun", RELEASE, ["check-memory leakcheck", "finding 3"],
                 "with -g"),
                ("findings.cu", "unwritten", LINES, ["check-memory initcheck", "finding 2"],
                 "set a breakpoint on the call"),
                ("field.cu", "race", RELEASE, ["check-memory helgrind"], "not one of memcheck")):
            unpack(name, scene, flags, self.replay)
            done = self.script([*lines, "debug-finding"], "--debugger", HOST_DEBUGGER,
                               shutil.which("true"), env=self.env)
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stderr)


class Window(Replay, Case):
    def test_from_a_clean_check_to_both_sides_of_a_race(self):
        app = self.open("field.cu", "race")
        self.record("", "ERROR SUMMARY: 0 errors")
        app.menu("CUDA", "Start with Memory Checker")
        app.until(lambda: app.print("memory-checker")["offers"],
                  ["racecheck", "initcheck", "synccheck", "leakcheck"])
        self.assertIn("Not checked: races in shared memory, uninitialised reads, barrier errors, "
                      "leaks.", app.print("memory-checker")["notice"])
        display.keep_screenshot("clean-check")

        unpack("field.cu", "race", RELEASE, self.replay)
        app.click("memory-checker", "Check for races in shared memory")
        app.until(lambda: len(app.rows("memory-checker")), 1)
        self.assertEqual((self.options()["--tool"], app.print("memory-checker")["offers"]),
                         ("racecheck", []))
        write, read = at("field.cu", "race_write", "race_read")
        for text, line in ("Read", read), ("Write", write):
            app.click("memory-checker", text)
            app.until(lambda: app.print("source")["cursor"], line)
        display.keep_screenshot("race")

    def test_the_menus_and_a_leak(self):
        app = self.open("findings.cu", "leaks", DEBUG)
        app.menu("CUDA", "Check For", "Leaks")
        app.until(lambda: len(app.rows("memory-checker")), 2)
        for line in at("findings.cu", "leak", "allocate"):
            app.click("memory-checker", f"findings.cu:{line}")
            app.until(lambda: app.print("source")["cursor"], line)

        unpack("field.cu", "bad-mask", RELEASE, self.replay)
        app.click("memory-checker", "Other Checks")
        app.menu("Barrier Errors")
        app.until(lambda: [row["file"] for row in app.rows("memory-checker")], ["field.cu"])
        unpack("field.cu", "unwritten", RELEASE, self.replay)
        app.click("memory-checker", "Run Check")
        app.until(lambda: [row["line"] for row in app.rows("memory-checker")], [57])
        self.assertEqual(self.options()["--tool"], "synccheck")
