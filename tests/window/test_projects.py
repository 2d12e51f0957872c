"""Opening, configuring and building projects."""
import json
import shutil
import subprocess

from harness import (CUDA_GDB, PROGRAMS, Case, build, display, dump, line_of, needs_cuda_gdb,
                     meets_gtk_leaks)
from harness.app import environment
from harness.projects import ProjectCase

DEBUGGER = shutil.which("gdb") or CUDA_GDB
COMPILE = "cc -g -o count count.c"
COUNT = {"name": "Debug", "program": "count", "build": COMPILE}


class Scripts(ProjectCase):
    def test_folder_with_launch_json(self):
        folder = self.make_project("my project")
        shutil.copy(build("console_io.c"), folder)
        (folder / "data").mkdir()
        (folder / ".env").write_text("FROM_FILE=yes\n")
        (folder / ".vscode").mkdir()
        (folder / ".vscode/launch.json").write_bytes(b"""\xef\xbb\xbf{ // comment\r
            "configurations": [\r
              {"name": "First", "type": "cuda-gdb", "request": "launch", "stopAtEntry": true,\r
               "program": "${workspaceFolder}/console_io", "args": "'a b' ${env:WORD}",\r
               "cwd": "data", "envFile": ".env", "colour": "red",},\r
              {"name": "Second", "type": "cppdbg", "program": "console_io", "args": ["2"]},],}""")
        before = sorted(folder.rglob("*"))

        app = self.start("--debugger", DEBUGGER, folder, env={"WORD": "z"})
        self.assertIn("“First”: “colour” is not understood", app.print("output")["text"])
        self.assertEqual(app.do("start")["state"], "stopped")
        argc, first, second = app.watch("argc", "argv[1]", "argv[2]")
        self.assertEqual((argc, first[-5:], second[-3:]), ("3", '"a b"', '"z"'))
        with open(f"/proc/{app.children()[0]}/task/{app.children()[0]}/children") as children:
            program = f"/proc/{children.read().split()[0]}"
        self.assertTrue((folder / "data").samefile(f"{program}/cwd"))
        with open(f"{program}/environ") as variables:
            self.assertIn("FROM_FILE=yes", variables.read().split("\0"))

        app.do("stop", "configuration Second", "break main", "start")
        self.assertEqual(app.watch("argc"), ["2"])
        self.finish(app)
        self.assertEqual(sorted(folder.rglob("*")), before)
        self.assertFalse((self.folder / "state/lanewise").exists())

    def test_what_needs_approval(self):
        marker = self.folder / "ran"
        wrapper = self.folder / "wrapper"
        wrapper.write_text(f'#!/bin/sh\ntouch {marker}\nexec {DEBUGGER} "$@"\n')
        wrapper.chmod(0o755)
        program = str(build("count.c"))
        folder = self.make_project("p", configurations=[
            {"name": "Debugger", "program": program, "debugger": str(wrapper)},
            {"name": "Build", "program": program, "build": f"touch {marker}"},
            {"name": "Option", "program": program,
             "debugger_arguments": ["-ex", f"!touch {marker}"]},
        ])
        for name, command in [("Debugger", wrapper), ("Build", "touch"), ("Option", "-ex")]:
            done = self.script([f"configuration {name}", "print status", "start"], folder)
            self.assertEqual((done.returncode, json.loads(done.stdout)["state"]), (1, "idle"))
            self.assertRegex(done.stderr, f"{command}.*needs approval")
            self.assertFalse(marker.exists())

        self.assertEqual(self.script([f"approve {wrapper}", "start"], folder).returncode, 0)
        self.assertTrue(marker.exists())

    def test_what_cannot_be_opened_or_built(self):
        folder = self.make_project("p")
        done = self.script([], folder)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, f"{folder}.*no configuration")

        (folder / "lanewise.json").write_text('{"version": 1,\n"configurations": [}')
        done = self.script([], folder / "lanewise.json")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "lanewise.json” is damaged. Line 2")
        self.assertEqual([path.name for path in folder.iterdir()], ["lanewise.json"])

        folder = self.make_project("q", configurations=[COUNT])
        done = self.script([f"approve {COMPILE}", "start", "print status"], folder)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, "build failed.*count.c")


class Building(ProjectCase):
    def test_approval_errors_and_cancel(self):
        slow = "echo waiting; sleep 600"
        folder = self.make_project("p", "count.c", configurations=[
            COUNT, {"name": "Slow_one", "program": "count", "build": slow}])
        source = folder / "count.c"
        good = source.read_text()
        source.write_text(good.replace("n * n", "n * missing"))
        app = self.start_interactive("--debugger", DEBUGGER, folder)

        app.focus()
        app.key("F5")
        app.locate("window", COMPILE)
        app.click("window", "Cancel")
        app.until(lambda: app.find("window", COMPILE), None)
        self.assertNotIn("Building", app.print("output")["text"])

        app.menu("Build")
        app.key("b")
        app.click("window", "Allow")
        self.wait_for_output(app, "The build failed")
        line = line_of("count.c", "square")
        app.click("output", f"count.c:{line}:")
        app.locate("source", f"{line}:missing")
        app.key("F9")

        source.write_text(good)
        app.key("F5")
        self.wait_for_line(app, line)
        app.key("shift+F5")

        app.menu("Debug: count", "Slow_one")
        app.locate("window", "Slow_one: count")
        app.key("F5")
        app.click("window", "Allow")
        self.wait_for_output(app, "\nwaiting")
        app.click("window", "Cancel the Build")
        self.wait_for_output(app, "The build was cancelled")
        self.assertEqual((app.do()["state"], app.children()), ("idle", []))

        # A command that has changed is a new command.
        project = folder / "lanewise.json"
        project.write_text(project.read_text().replace("sleep 600", "sleep 601"))
        app.key("ctrl+shift+b")
        app.click("window", "Allow")
        app.locate("window", "Cancel the Build")
        self.quit(app)
        self.assertEqual(self.state(folder)["configuration"], "Slow_one")


class Dialogs(ProjectCase):
    def test_configurations(self):
        folder = self.make_project("p", "count.c")
        project = folder / "lanewise.json"
        project.write_text("{ not JSON")
        app = self.start_interactive("--debugger", DEBUGGER, folder)
        app.click("window", "Set It Aside")

        app.click("window", "Save")
        app.locate("window", "The configuration “Debug” has no program.")
        self.assertEqual((folder / "lanewise.json.damaged").read_text(), "{ not JSON")
        self.fill(app, "Program", "count")
        self.fill(app, "Build command", COMPILE)
        self.fill(app, "Arguments", "one 'two three")
        app.click("window", "Duplicate the Configuration")
        app.locate("window", "The quote ' is not closed.")
        self.fill(app, "Arguments", "one 'two three'")
        app.click("window", "Duplicate the Configuration")
        app.locate("window", "Debug 2")
        self.fill(app, "Name", "At main")
        self.fill(app, "Environment", "A=1\nB=x y")
        app.click("window", "Stop at Entry")
        app.click("window", "Add a Configuration")
        app.click("window", "Remove the Configuration")
        app.click("window", "Save")

        app.locate("window", "At main: count")
        first = {**COUNT, "arguments": ["one", "two three"]}
        second = {**first, "name": "At main", "stop_at_entry": True,
                  "environment": {"A": "1", "B": "x y"}}
        self.assertEqual(json.loads(project.read_text()),
                         {"version": 1, "configurations": [first, second]})
        app.key("F5")
        app.until(lambda: app.do()["state"], "stopped")
        self.assertEqual(app.watch("argc"), ["3"])

        saved = project.read_text()
        app.menu("At main: count", "Configurations…")
        self.fill(app, "Name", "Dropped")
        app.key("Escape")
        app.until(lambda: app.find("window", "field:Name"), None)
        self.assertEqual((project.read_text(), app.do()["state"]), (saved, "stopped"))


@needs_cuda_gdb
class Opening(Case):
    def drop(self, app, path, point, label=""):
        flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "gtk4"], text=True)
        source = build("drag_file.c", "-Wl,--no-as-needed", *flags.split())
        with subprocess.Popen([source, path], env=environment(self.folder)) as files:
            try:
                app.until(lambda: display.find_window(files.pid, "Files"))
                display.drag((50, 50), point, catch_up=app.do)
                app.locate("window", label + path.name)
            finally:
                files.terminate()

    @meets_gtk_leaks
    def test_drops_and_the_file_menu(self):
        app = self.start_interactive("--debugger", CUDA_GDB, "--source-dir", PROGRAMS)
        self.drop(app, dump("diverge-low"), app.locate("window", "Recent"), "Dump: ")
        self.assertEqual(app.do()["line"], 29)
        self.drop(app, PROGRAMS / "console_io.c", app.locate("source", "29:low_only"))
        self.assertEqual(app.do()["line"], 29)
        self.drop(app, build("count.c"), app.locate("locals", "low_only"), "Debug: ")
        app.locate("source", f"{line_of('count.c', 'start')}:total")
        self.assertIsNone(app.find("window", "Close lab.cu"))

        app.menu("File", "Close Project")
        app.click("window", "Open a GPU Dump…")
        app.locate("window", "Open")
        app.type(f"{dump('spaces')}")
        app.until(lambda: app.key("Return") or app.find("window", "Dump: spaces.nvcudmp"))
        self.assertEqual(app.do()["line"], 52)
