"""Disassembly, Registers and Console."""
import shutil
import unittest

from harness import CUDA_GDB, Case, dump, line_of, needs_cuda_gdb, rows_by_name
from harness.tools import CALLING_DEBUGGER
from harness.tools import cuda_gdb_version

CALL = line_of("count.c", "call")
SQUARE = line_of("count.c", "square")


def marked(rows, mark):
    return [row for row in rows if row[mark]]


def enter(app, *lines):
    """Gives the Console some lines, and returns what it has added since the first."""
    before = app.print("console")["text"]
    app.do(*(f"console {line}" for line in lines))
    return app.print("console")["text"][len(before):]


@needs_cuda_gdb
class Dumps(Case):
    def test_a_fault_without_its_source(self):
        app = self.start("--debugger", CUDA_GDB, "--core", dump("out-of-bounds"))
        app.locate("disassembly", "Warp Illegal Address")
        rows = app.rows("disassembly")
        fault, = marked(rows, "fault")
        current, = marked(rows, "current")
        self.assertRegex(fault["text"], r"^ST\.E ")
        self.assertEqual((fault["line"], fault["note"]), (78, "Warp Illegal Address"))
        self.assertEqual((current["line"], current["note"]), (79, "lanes 0–31"))

        registers = rows_by_name(app.rows("registers"))
        self.assertEqual((int(registers["pc"], 16), int(registers["errorpc"], 16)),
                         (int(current["address"], 16), int(fault["address"], 16)))

    def test_a_diverged_warp(self):
        app = self.open_dump("diverge-low")
        self.assertIsNone(app.find("disassembly", "Machine code"))
        rows = app.rows("disassembly")
        self.assertEqual({row["note"]: row["line"] for row in marked(rows, "note")},
                         {"lanes 0–15": 29, "lanes 16–31": 31})
        self.assertTrue(marked(rows, "current")[0]["source"].startswith("out[threadIdx.x] = low"))
        self.assertEqual(marked(rows, "fault"), [])
        calls = [row["text"] for row in rows if "CALL.ABS" in row["text"]]
        self.assertTrue(calls and all(text.endswith("???") for text in calls), calls)

        app.do("focus lane 20")
        app.locate("disassembly", "Machine code")
        self.assertEqual(marked(app.rows("disassembly"), "current")[0]["line"], 31)

        app.do("focus lane 7")
        rows = app.rows("registers")
        self.assertIn("1007", [row["integer"] for row in rows])
        self.assertEqual(marked(rows, "changed"), [])
        # The kernel has far fewer than the 255 that the debugger would read as 0.
        self.assertNotIn("R100", rows_by_name(rows))
        app.click("registers", "Register group")
        app.click("window", "Predicate")
        app.until(lambda: [row["name"] for row in app.rows("registers")],
                  [f"P{i}" for i in range(7)])
        # cuda-gdb 12.4 cannot read them in a dump of a later driver.
        values = {row["value"] for row in app.rows("registers")}
        self.assertEqual(values <= {"0", "1"}, cuda_gdb_version() > (12, 4), values)

        enter(app, "cuda lane 3")
        self.assertEqual(app.do()["thread"], "(3,0,0)")
        self.assertIn("= 1003", enter(app, "p low_only"))
        self.assertIn("crashes", enter(app, "i th"))
        self.assertIn("not available", enter(app, "continue"))
        enter(app, "thread", "thread apply all bt", "info inferiors", "bt full", "set var lane = 1")
        self.assertEqual(app.do()["state"], "stopped")

    def test_the_console_and_frames(self):
        app = self.open_dump("sub-frame")
        enter(app, "up", "info cuda warps")
        self.assertEqual(app.do()["function"], "diverge")
        self.assertIn("innermost", app.print("registers")["notice"])
        enter(app, "down")
        self.assertEqual(app.do()["function"], "sub_frame")


class Host(Case):
    def test_instructions_and_registers(self):
        app = self.run_to("count.c", "square")
        before = rows_by_name(app.rows("registers"))
        rows = app.rows("disassembly")
        index = rows.index(marked(rows, "current")[0])
        self.assertIn("int result = n * n;", rows[index]["source"])

        app.click("disassembly", "Step Instruction")
        app.until(lambda: marked(app.rows("disassembly"), "current"),
                  [{**rows[index + 1], "current": True}])
        after = app.rows("registers")
        changed = {row["name"] for row in marked(after, "changed")}
        self.assertTrue(changed & {"rip", "pc"})
        self.assertEqual(changed, {row["name"] for row in after
                                   if before[row["name"]] != row["value"]})

        app.click("disassembly", "Code to disassemble")
        app.type("main")
        app.key("Return")
        app.until(lambda: CALL in [row["line"] for row in app.rows("disassembly")])
        app.do("disassemble $rax = 1")
        self.assertIn("change", app.print("disassembly")["notice"])
        app.do("disassemble 8")
        self.assertIn("Cannot access memory", app.print("disassembly")["notice"])

    def test_a_crash_in_a_stripped_program(self):
        app = self.open_program("console_io.c", "crash", flags=["-s"])
        self.assertIn("SIGSEGV", app.do("start")["message"])
        app.locate("disassembly", "Machine code")
        fault, = marked(app.rows("disassembly"), "fault")
        self.assertEqual((fault["note"], fault["current"]), ("SIGSEGV", True))

        # With no lines to go by, a step is one instruction.
        app.do("break printf", "restart", "delete-breakpoints", "step-out")
        rows = app.rows("disassembly")
        following = rows[rows.index(marked(rows, "current")[0]) + 1]["address"]
        app.do("step-over")
        self.assertEqual(marked(app.rows("disassembly"), "current")[0]["address"], following)


class Console(Case):
    def test_the_docks_follow(self):
        app = self.open_program("count.c")
        self.assertIn("Nothing is being debugged", enter(app, "p 1"))
        enter(app, "b square", "r")
        self.assertEqual(app.do()["line"], SQUARE)

        app.click("console", "Debugger command")
        app.type("set var n = 9")
        app.key("Return")
        app.until(lambda: rows_by_name(app.rows("locals"))["n"], "9")
        app.key("Up", "BackSpace", "7", "Return")
        app.until(lambda: rows_by_name(app.rows("locals"))["n"], "7")
        app.type("output resu")
        app.key("Tab")
        app.do("sleep 0.5")
        app.key("Return")
        app.until(lambda: "(gdb) output result\n" in app.print("console")["text"])

        enter(app, "n")
        self.assertEqual(rows_by_name(app.rows("locals"))["result"], "49")
        enter(app, "up")
        self.assertEqual(app.do()["line"], CALL)
        self.assertIn("{\n  x = 0x3", enter(app, "set print pretty", "set radix 16", "p origin"))
        self.assertEqual(app.watch("origin.x + 10"), ["13"])

        enter(app, "condition 1 n == 3", "c")
        self.assertEqual(app.watch("n"), ["3"])
        enter(app, "delete", f"b {line_of('count.c', 'print')}", "cont")
        self.assertEqual(app.watch("total"), ["79"])

    def test_what_would_swallow_or_block(self):
        app = self.run_to("count.c", "call")
        self.assertIn("4\n4\n", enter(app, "define twice", "if 1", "output $arg0", "echo \\n",
                                      "end", "output $arg0", "end", "twice 4"))
        for line in ["shell sleep 99", "!cat", "| p 1 | cat", "q", "pi", "file /bin/ls", "gcore",
                     "set mi-async off", "set may-write-memory off"]:
            self.assertIn("is not available here", enter(app, line))
        self.assertIn("was not run", enter(app, "while 1", "next", "end"))
        self.assertIn("Undefined command", enter(app, "nonsense"))
        self.assertIn("left out", enter(app, "x/20000xb $sp - 20000"))

        enter(app, f"break {SQUARE}", "commands", 'printf "seen %d\\n", n', "end", "c")
        app.until(lambda: "seen 0" in app.print("console")["text"])

        enter(app, "eval \"continue\"")
        self.assertEqual((app.do()["line"], app.watch("n")), (SQUARE, ["1"]))
        self.assertIn("took too long", enter(app, "delete", "while 1", "end"))
        self.assertEqual(app.do("step-over")["line"], SQUARE + 1)

    @unittest.skipUnless(shutil.which("gdb"), "gdb is not installed")
    def test_python_and_a_call_that_never_returns(self):
        app = self.run_to("count.c", "call", debugger=CALLING_DEBUGGER)
        self.assertRegex(enter(app, "python", "shell = 6", "print(shell * 7)", "end"),
                         "42|not supported")
        app.do("console call (int) pause()")
        self.assertIn("took too long", app.print("console")["text"])
        self.assertEqual(app.do("step-over")["line"], CALL + 1)
