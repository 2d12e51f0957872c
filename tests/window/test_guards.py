"""Expressions from every source leave the program alone, and a failed query stays in its place."""
import json
import shutil
from pathlib import Path

from harness import CUDA_GDB, build, display, line_of, rows_by_name
from harness.projects import ProjectCase

DEBUGGER = shutil.which("gdb") or CUDA_GDB
SOURCE = "values.cpp"
READY, SHADOW = line_of(SOURCE, "ready"), line_of(SOURCE, "shadow")


class Guards(ProjectCase):
    def test_hover_and_tracepoints(self):
        app = self.run_to(SOURCE, "ready")
        display.xdotool("mousemove", *app.locate("source", f"{READY}:n +="))
        app.locate("source", "255")
        app.do("go-to values.cpp:9")
        display.xdotool("mousemove", *app.locate("source", "9:BUMP"))
        app.do("sleep 1", f"break {SOURCE}:{READY + 1}", "break-log seen {calls++} {count_call()}",
               f"break {SOURCE}:{SHADOW}", "continue")
        self.assertRegex(app.print("output")["text"], "seen <.*changes the program.*> <.*calls a")
        self.assertEqual((app.do()["line"], app.watch("calls")), (SHADOW, ["0"]))

    def test_a_line_end_starts_no_command(self):
        """A saved file is one of the few ways in for one."""
        program = Path(shutil.copy(build(SOURCE), self.folder))
        second_line = "\n-gdb-set var calls = 5"
        self.state_path(program).parent.mkdir(parents=True)
        self.state_path(program).write_text(json.dumps({
            "version": 1, "path": str(program),
            "breakpoints": [{"function": "fresh", "enabled": True},
                            {"function": "soil" + second_line, "enabled": True},
                            {"function": "nothing", "enabled": True,
                             "condition": "1" + second_line}],
            "docks": {"watch-1": {"expressions": ["calls" + second_line, "calls +\n2"]},
                      "memory-1": {"expression": "big" + second_line}}}))
        app = self.start_interactive("--debugger", DEBUGGER, program)
        self.assertEqual(app.do("start", "show memory-1")["function"], "fresh")
        broken, whole = app.rows("watch-1")
        self.assertTrue(broken["error"])
        self.assertEqual((whole["value"], app.watch("calls")), ("2", ["0"]))

    def test_an_unreadable_register(self):
        """The debugger is real, but is asked for a register that it lacks instead of number 1."""
        debugger = self.folder / "debugger"
        debugger.write_text("#!/bin/sh\nsed -uE '/list-register-values/s/ 1( |$)/ 99999\\1/' |\n"
                            f'{DEBUGGER} "$@"\n')
        debugger.chmod(0o755)
        app = self.run_to("count.c", "print", debugger=debugger)
        values = [row["value"] for row in app.rows("registers")]
        self.assertEqual([n for n, value in enumerate(values) if value == "??"], [1])
        self.assertIn(len("0x") + 32, map(len, values))
        self.assertEqual(rows_by_name(app.rows("locals"))["total"], "30")

    def test_a_breakpoint_with_places_and_commands(self):
        """Older dialects of MI list both in a malformed way."""
        app = self.open_program("control.cpp", "templates")
        app.do(f"break control.cpp:{line_of('control.cpp', 'twice')}", "start", "console commands",
               "console echo once\\n", "console echo twice\\n", "console end", "continue")
        row, = app.rows("breakpoints")
        self.assertEqual((len(row["places"]), row["hits"]), (2, 2))
