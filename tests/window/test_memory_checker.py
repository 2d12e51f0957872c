"""The Memory Checker, with a stand-in that replays what compute-sanitizer wrote on a GPU."""
import json
import os
import shutil

from harness import CUDA_GDB, PROGRAMS, build, display, dump, needs_cuda_gdb
from harness.faults import FAULTING, SANITIZER, faulting_in
from harness.processes import is_alive
from harness.projects import ProjectCase
from harness.tools import TESTS
from harness.warp import WarpTable

XML = (TESTS / "dumps/misaligned-sanitizer.xml").read_text()
MISALIGNED = "Invalid __global__ read of size 4 bytes is misaligned"


@needs_cuda_gdb
class MemoryChecker(ProjectCase):
    def setUp(self):
        super().setUp()
        self.replay, self.temporary = self.folder / "replay", self.folder / "100%p"
        self.replay.mkdir()
        self.temporary.mkdir()
        self.env = {"PATH": f"{PROGRAMS}:{os.environ['PATH']}", "REPLAY": str(self.replay),
                    "TMPDIR": str(self.temporary)}
        self.options = ["--debugger", CUDA_GDB, "--source-dir", PROGRAMS]
        self.record(XML, "ERROR SUMMARY: 81 errors")

    def record(self, xml, *remarks):
        (self.replay / "save").write_text(xml)
        (self.replay / "log-file").write_text("".join(f"========= {r}\n" for r in remarks))

    def record_dump(self):
        (self.replay / "coredump-name").symlink_to(dump("misaligned-sanitizer"))

    def last_run(self):
        return json.loads((self.replay / "run.json").read_text())

    def open(self, *command):
        return self.start(*self.options, *(command or [build("console_io.c")]), env=self.env)

    def leftovers(self):
        return list(self.temporary.glob("lanewise-check-*"))

    def test_from_the_menu_to_the_dump(self):
        self.record_dump()
        app = self.open(build("console_io.c"), "a b", "$HOME")
        self.assertIn("Start with Memory Checker", app.print("memory-checker")["notice"])
        app.menu("CUDA", "Start with Memory Checker")
        first, call = app.until(lambda: app.rows("memory-checker"))
        self.assertEqual((first["file"], first["line"], first["function"], first["text"]),
                         ("lab.cu", 73, "misaligned", MISALIGNED))
        self.assertEqual(faulting_in(first), FAULTING["misaligned"])
        self.assertEqual((call["line"], call["function"], call["faulting"]), (134, "main", []))
        self.assertEqual(app.do()["message"], "The Memory Checker found 81 errors in console_io. "
                                              "The run ended with code 10.")
        self.assertIn(f"lab.cu:73: {MISALIGNED} (80 threads)", app.print("output")["text"])
        self.assertIn(f"{b'a b'.hex()};\n{b'$HOME'.hex()};", app.print("terminal")["text"])

        for line in 134, 73:
            app.click("memory-checker", f"lab.cu:{line}")
            app.until(lambda: app.print("source")["cursor"], line)
        app.click("memory-checker", "0x7feb6e800001", button=3)
        app.menu("Copy All")
        app.until(lambda: len(display.clipboard().splitlines()), 81)
        display.keep_screenshot("memory-checker")

        app.click("memory-checker", "Debug This Finding")
        app.until(lambda: app.do()["state"], "stopped")
        self.assertEqual(self.last_run()["command"][1:], ["a b", "$HOME"])
        self.assertEqual(self.last_run()["options"]["--coredump-behavior"], "exit")
        status = app.do()
        self.assertEqual((status["line"], status["thread"]), (73, "(0,0,0)"))
        self.assertEqual(faulting_in(app.print("diagnosis")), FAULTING["misaligned"])
        self.assertEqual([row["fault"] for row in WarpTable.of(app, "lane").rows],
                         [True] * 16 + [False] * 16)
        app.do("info-bookmark Warp Exceptions")
        self.assertEqual([row["Exception"] for row in app.rows("cuda-info")],
                         ["Memory Checker Error"] * 5)

        # The next check, and the next start, are of the program again.
        self.record("", "ERROR SUMMARY: 0 errors")
        self.assertIn("no errors in console_io", app.do("check-memory")["message"])
        self.assertEqual(app.rows("memory-checker"), [])
        self.assertEqual(app.do("break main", "start")["file"], "console_io.c")
        self.finish(app)
        self.assertEqual(self.leftovers(), [])

    def test_the_dump_is_of_another_finding(self):
        self.record_dump()
        self.record(XML.replace("<line>73<", "<line>78<", 1), "ERROR SUMMARY: 500 errors")
        app = self.open()
        self.assertIn("found 500 errors in console_io. Only 81 are listed.",
                      app.do("check-memory")["message"])
        self.assertEqual([(row["line"], row["count"]) for row in app.rows("memory-checker")],
                         [(73, 79), (78, 1), (134, 1)])
        self.assertEqual(app.do("debug-finding")["banner"], None)
        self.assertIn("the error at lab.cu:73, not the one at lab.cu:78",
                      app.do("finding 2", "debug-finding")["banner"])

    def test_a_project_is_built_first(self):
        command = "cc -g -o console_io console_io.c"
        folder = self.make_project("p", "console_io.c", configurations=[
            {"name": "Debug", "program": "console_io", "build": command, "arguments": ["x"],
             "environment": {"SHELL": "from the project"}}])
        done = self.script(["check-memory"], *self.options, folder, env=self.env)
        self.assertEqual(done.returncode, 1)
        self.assertIn("needs approval", done.stderr)

        app = self.open(folder)
        app.do(f"approve {command}", "check-memory")
        self.assertEqual(len(app.rows("memory-checker")), 2)
        self.assertIn("78;\nSHELL=from the project", app.print("terminal")["text"])
        self.assertTrue(folder.samefile(self.last_run()["folder"]))

    def test_stop_and_quit_end_the_program(self):
        app = self.open(build("ticker.c"))
        for end in lambda: app.do("stop"), lambda: self.finish(app):
            (self.replay / "run.json").unlink(missing_ok=True)
            self.assertEqual(app.do("check-memory &")["state"], "running")
            app.until(lambda: any(path.stat().st_size for path in self.replay.glob("run.json")))
            self.assertTrue(is_alive(self.last_run()["pid"]))
            end()
            app.until(lambda: is_alive(self.last_run()["pid"]), False)
            self.assertEqual(self.leftovers(), [])

    def fails(self, lines, cause, *target):
        done = self.script(lines, *self.options, *(target or [build("console_io.c")]), env=self.env)
        self.assertEqual(done.returncode, 1)
        self.assertIn(cause, done.stderr)

    def test_what_cannot_be_done(self):
        self.fails(["check-memory", "finding 2", "debug-finding"], "a call on the host")
        self.fails(["check-memory", "finding 3"], "from 1 to 2")
        self.fails(["check-memory", "debug-finding"], "took no dump")
        self.fails(["check-memory"], "check-memory", "--core", dump("out-of-bounds"))
        self.record("", "Error: Target application terminated before first instrumented API call")
        self.fails(["check-memory"], "could not check console_io. compute-sanitizer says: “Target")

        if SANITIZER is None:
            del self.env["PATH"]
            self.fails(["check-memory"], "needs compute-sanitizer")

    def test_a_damaged_list_keeps_its_beginning(self):
        self.record(XML[:XML.index("<x>3</x>")])
        shutil.copy(build("console_io.c"), self.folder / "<b>&")
        app = self.open(self.folder / "<b>&")
        self.assertRegex(app.do("check-memory")["message"],
                         "found 3 errors in <b>&. Its list could not be read to the end")
        self.assertEqual(faulting_in(app.rows("memory-checker")[0]), FAULTING["misaligned"][:3])
