"""Wrapper scripts, input from a file, AddressSanitizer, and the core files of host processes."""
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness import (CUDA_GDB, HOST_DEBUGGER, PROGRAMS, build, dump, line_of, meets_gtk_leaks,
                     needs_cuda_gdb, needs_nvcc)
from harness.app import runs
from harness.projects import ProjectCase
from harness.tools import NVCC

PRINT, CRASH = (line_of("echo_line.c", marker) for marker in ("print", "crash"))


class ProgramCase(ProjectCase):
    has_window = False

    def write(self, name, text):
        path = self.folder / name
        path.write_text(text)
        path.chmod(0o755)
        return path

    def open(self, *arguments, debugger=HOST_DEBUGGER, env=None):
        return self.start("--debugger", debugger, *arguments, env=env)

    def wait_for_terminal(self, app, text):
        app.until(lambda: text in app.print("terminal")["text"])


class Input(ProgramCase):
    def configure(self, **members):
        return self.make_project("p", configurations=[
            {"name": "Debug", "program": str(build("echo_line.c")), **members}])

    def test_a_file_as_standard_input(self):
        folder = self.configure(stdin="my $input", folder="..")
        (folder / "my $input").write_text("seven!!\n")
        app = self.open(folder)
        for action in "start", "start", "start-without-debugging":
            self.assertEqual(app.do(action)["message"], "The program exited with code 7.")
            self.wait_for_terminal(app, "read seven!!")

    def test_a_file_that_is_missing(self):
        done = self.script(["start"], self.configure(stdin="gone"))
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "input file.*gone.*No such file")

    def test_a_run_without_debugging_ignores_breakpoints_and_can_be_stopped(self):
        app = self.open(build("echo_line.c"))
        status = app.do("break main", "start-without-debugging &")
        app.until(lambda: [runs(pid, build("echo_line.c")) for pid in app.children()], [True])
        self.assertEqual(status["state"], "running")
        self.assertEqual(app.do("stop")["state"], "idle")
        app.until(app.children, [])


class Wrappers(ProgramCase):
    def check_pipeline(self, debugger):
        script = self.write("run it", f"""#!/bin/bash
            cd "$(dirname "$0")" && mkdir -p inner && cd inner
            {sys.executable} -c 'print("prepared")'
            echo "$1" | MODE=fast {build("echo_line.c")} "two words" | tr a-z A-Z
            echo "status ${{PIPESTATUS[1]}}"
            """)
        app = self.open(script, "hello", debugger=debugger)
        self.assertEqual(app.print("terminal")["text"], "")
        for _ in range(2):
            status = app.do(f"break echo_line.c:{PRINT}", "start")
            self.assertEqual((status["file"], status["line"]), ("echo_line.c", PRINT))
            length, argument = app.watch("length", "argv[1]")
            self.assertEqual((length, argument[-11:]), ("5", '"two words"'))
            self.assertEqual(app.do("continue")["message"], "The program exited with code 5.")
            self.wait_for_terminal(app, "prepared\nREAD HELLO\nstatus 5")

    def test_a_program_in_the_middle_of_a_script(self):
        self.check_pipeline(HOST_DEBUGGER)

    @needs_cuda_gdb
    def test_under_cuda_gdb(self):
        self.check_pipeline(CUDA_GDB)

    def test_exec_keeps_the_folder_and_the_environment(self):
        report = self.folder / "report"
        script = self.write("run.sh", f'#!/bin/sh\nunset GONE\nexport ADDED="a b"\ncd /usr\n'
                                      f'exec {build("launch.c")} "$@" ""\n')
        app = self.open(script, "*", env={"REPORT": str(report), "GONE": "1"})
        self.assertEqual(app.do("stop-at-entry on", "start")["function"], "main")
        self.assertEqual(app.do("continue")["state"], "exited")
        entries = report.read_text().split("\0")
        self.assertEqual([entry for entry in entries if entry[:1] in ("d", "a")],
                         ["d/usr", f"a{build('launch.c')}", "a*", "a"])
        self.assertIn("eADDED=a b", entries)
        self.assertEqual([entry for entry in entries if "GONE" in entry or "_EXEC" in entry], [])

    def test_a_crash_reaches_the_script(self):
        app = self.open(self.write("run", f"#!/bin/sh\nulimit -c 0\necho crash | "
                                          f"{build('echo_line.c')}\necho status $?"))
        self.assertEqual(app.do("start")["line"], CRASH)
        app.do("continue")
        self.wait_for_terminal(app, "status 139")

    def test_stop_ends_the_script(self):
        pid = self.folder / "pid"
        app = self.open(self.write("run", f"#!/bin/sh\necho $$ >{pid}\n{build('echo_line.c')}\n"
                                          f"touch {self.folder}/after"))
        app.do("break main", "start", "stop")
        stat = Path(f"/proc/{pid.read_text().strip()}/stat")
        app.until(lambda: not stat.exists() or ") Z " in stat.read_text())
        self.assertFalse((self.folder / "after").exists())

    def test_a_script_that_starts_nothing(self):
        script = self.write("run", "#!/bin/sh\nls /\nexit 4")
        done = self.script(["start"], script)
        self.assertEqual(done.returncode, 1)
        self.assertIn("ended with code 4, and had started no program", done.stderr)
        script.chmod(0o644)
        self.assertIn("chmod +x", self.script([], script).stderr)


class AddressSanitizer(ProgramCase):
    def open_overflow(self, *arguments, debugger):
        return self.open(build("overflow.c", "-g", "-fsanitize=address"), *arguments,
                         debugger=debugger, env={"ASAN_OPTIONS": None})

    def check(self, debugger):
        app = self.open_overflow(debugger=debugger)
        self.assertEqual(app.do("start")["message"], "The program exited with code 0.")
        self.assertEqual(app.print("terminal")["text"], "")

        app = self.open_overflow("too far", debugger=debugger)
        status = app.do("start")
        self.assertEqual((status["file"], status["line"]),
                         ("overflow.c", line_of("overflow.c", "write")))
        self.assertIn("AddressSanitizer: heap-buffer-overflow", status["message"])
        self.assertIn("Terminal", status["banner"])
        self.assertEqual((app.watch("i"), app.rows("breakpoints")), (["4"], []))
        self.wait_for_terminal(app, "WRITE of size 4")

    def test_it_runs_cleanly_and_stops_at_its_first_error(self):
        self.check(HOST_DEBUGGER)

    @needs_cuda_gdb
    def test_under_cuda_gdb(self):
        self.check(CUDA_GDB)

    @needs_nvcc
    def test_only_a_cuda_program_loses_the_checks_that_the_driver_fails(self):
        source = self.write("options.cu", '#include <stdio.h>\n#include <stdlib.h>\n'
                                          'int main() { puts(getenv("ASAN_OPTIONS")); }')
        for compiler, is_cuda in ([NVCC, "-Xcompiler"], True), (["c++", "-xc++"], False):
            subprocess.run([*compiler, "-fsanitize=address", source, "-o", self.folder / "a"],
                           check=True)
            app = self.open(self.folder / "a", env={"ASAN_OPTIONS": "symbolize=0"})
            app.do("start")
            self.wait_for_terminal(app, "symbolize=0")
            self.assertEqual("alloc_dealloc_mismatch=0" in app.print("terminal")["text"], is_cuda)
            self.finish(app)


class CoreCase(ProgramCase):
    def setUp(self):
        """The debugger writes the core file, since the system may send its own elsewhere."""
        super().setUp()
        self.program = Path(shutil.copy(build("echo_line.c"), self.folder / "my program"))
        self.core = self.folder / "dumps/core"
        self.core.parent.mkdir()
        output = subprocess.run(
            [HOST_DEBUGGER, "-nx", "-batch", "-ex", "run", "-ex", f"gcore {self.core}", "-ex",
             "python print('pid', gdb.selected_inferior().pid)", self.program],
            input="crash\n", capture_output=True, text=True, check=True).stdout
        self.pid = output.split()[-1]

    def check_host(self, app):
        status = app.do()
        self.assertEqual((status["file"], status["line"], status["block"]),
                         ("echo_line.c", CRASH, None))
        self.assertEqual(app.watch("length", "argc"), ["5", "1"])
        self.assertEqual(len(app.rows("threads")), 1)

    def check_both(self, app):
        self.assertEqual(app.do()["line"], 52)
        app.do("focus host")
        self.check_host(app)
        self.assertEqual(app.do("focus block (1,0,0) thread (5,0,0)")["line"], 52)
        self.assertEqual(app.watch("threadIdx.x"), ["5"])


class Cores(CoreCase):
    def test_alone(self):
        app = self.open(self.core)
        self.check_host(app)
        self.assertIn("Segmentation fault (SIGSEGV) in main", app.do()["message"])
        self.assertIn("not available", self.script(["continue"], self.core).stderr)

    def test_a_program_that_has_moved_or_changed(self):
        moved = self.program.rename(self.folder / "moved")
        shutil.copy(build("count.c"), self.program)
        self.assertIn("gone or has been rebuilt", self.script([], self.core).stderr)
        self.assertIn("is not the build", self.script([], self.core, self.program).stderr)
        self.check_host(self.open("--core", self.core, moved))
        moved.rename(self.core.with_name("my program"))
        self.check_host(self.open(self.core))

    def test_launch_json(self):
        (self.folder / ".vscode").mkdir()
        self.write(".vscode/launch.json", json.dumps({"configurations": [
            {"type": "cppdbg", "program": "moved", "coreDumpPath": "dumps/core"}]}))
        self.program.rename(self.folder / "moved")
        self.check_host(self.open(self.folder))

    @needs_cuda_gdb
    def test_beside_a_gpu_dump(self):
        options = "--source-dir", PROGRAMS
        self.check_host(self.open(self.core, debugger=CUDA_GDB))
        self.check_both(self.open(*options, "--core", self.core, "--core", dump("spaces"),
                                  debugger=CUDA_GDB))

        # The driver's own name has the process ID. That of another process is left alone.
        beside = shutil.copy(dump("spaces"), self.core.with_name(f"core_1_gpu_{self.pid}.nvcudmp"))
        other = shutil.copy(beside, self.core.with_name(f"core_1_gpu_{self.pid}0.nvcudmp"))
        for path in beside, self.core:
            self.check_both(self.open(*options, path, debugger=CUDA_GDB))
        self.assertIn("no host threads",
                      self.open(other, debugger=CUDA_GDB).print("threads")["notice"])


@needs_cuda_gdb
class CoresInTheWindow(CoreCase):
    has_window = True

    @meets_gtk_leaks
    def test_adding_a_core_file_to_a_dump(self):
        app = self.start_interactive("--debugger", CUDA_GDB, "--source-dir", PROGRAMS,
                                     dump("spaces"))
        app.menu("File", "Add Host Core or GPU Dump…")
        app.choose(os.fspath(self.core))
        app.until(lambda: len(app.rows("threads")), 1)
        self.check_both(app)
