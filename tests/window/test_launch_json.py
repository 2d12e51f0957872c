"""launch.json as people write it: variables, inputs, commands, other kinds of entries, tasks."""
import json
import os
import shutil
import subprocess
import sys

from harness import HOST_DEBUGGER, PROGRAMS, build, line_of
from window.test_launch import LaunchCase


class JsonCase(LaunchCase):
    def entries(self, *entries, **members):
        self.write(".vscode/launch.json", json.dumps({"configurations": [
            {"name": "Debug", "type": "cppdbg", "program": "launch", **entry}
            for entry in entries], **members}))

    def task(self, **members):
        self.write(".vscode/tasks.json", json.dumps({"tasks": [
            {"label": "b", "type": "shell", **members}]}))

    def open(self, *lines, path=None):
        app = self.start("--debugger", HOST_DEBUGGER, path or self.project, env=self.env)
        app.do(*lines)
        return app

    def open_interactive(self):
        return self.start_interactive("--debugger", HOST_DEBUGGER, self.project, env=self.env)

    def fail_with(self, *lines):
        done = self.script(lines, "--debugger", HOST_DEBUGGER, self.project, env=self.env)
        self.assertEqual(done.returncode, 1)
        return done.stderr

    def arguments(self):
        return self.report()[1][1:]


class Variables(JsonCase):
    has_window = False

    def test_the_file_and_its_kin(self):
        source = self.write("src/a.b.cu", "")
        values = {"file": str(source), "fileBasename": "a.b.cu", "fileBasenameNoExtension": "a.b",
                  "fileExtname": ".cu", "fileDirname": str(source.parent),
                  "fileDirnameBasename": "src", "relativeFile": "src/a.b.cu",
                  "relativeFileDirname": "src", "fileWorkspaceFolder": str(self.project),
                  "config:my.size": f"{self.project.name}-1"}
        self.write(".vscode/settings.json", '{"my.size": "${workspaceFolderBasename}-1",}')
        self.entries({"args": [f"${{{name}}}" for name in values]})
        self.assertIn("Open the file to debug", self.fail_with("start"))
        self.open(f"open {source}", "start")
        self.assertEqual(self.arguments(), list(values.values()))

    def test_home_and_redirection(self):
        self.env["HOME"] = str(self.folder)
        self.entries({"args": ["~/a", "b~", "<", "in.txt", "~"], "cwd": "~", "env": {"D": "~/d"},
                      "program": f"~/{self.project.name}/launch"},
                     {"name": "Echo", "program": str(build("echo_line.c")), "args": "< in.txt"})
        self.write("in.txt", "four")
        app = self.open("start")
        folder, arguments, environment = self.report()
        home = str(self.folder)
        self.assertEqual((folder, arguments[1:], environment["D"]),
                         (home, [f"{home}/a", "b~", home], f"{home}/d"))
        self.assertIn("code 4", app.do("configuration Echo", "start")["message"])

    def test_an_unknown_variable_is_named_in_the_banner(self):
        self.entries({"program": "${command:bazel.pick}"}, {"name": "B", "args": ["${input:no}"]},
                     {"name": "C", "program": "${typo}/launch"},
                     {"name": "D", "args": ["${HOME}"], "stopAtEntry": True})
        app = self.open()
        for name, variable in [("Debug", "command:bazel.pick"), ("B", "input:no"), ("C", "typo")]:
            self.assertIn(f"${{{variable}}}", app.do(f"configuration {name}")["banner"])
            self.assertIn(f"${{{variable}}}", self.fail_with(f"configuration {name}", "start"))

        # The program may know what to do with this one.
        self.assertIn("${HOME}", app.do("configuration D", "start")["banner"])
        app.do("continue")
        self.assertEqual(self.arguments(), ["${HOME}"])

    def test_inputs_in_a_script(self):
        self.entries({"args": "${input:size} ${input:kind} ${input:name}"}, inputs=[
            {"id": "size", "type": "promptString", "default": 64},
            {"id": "kind", "type": "pickString", "options": [{"label": "L", "value": "v"}, "w"]},
            {"id": "name", "type": "promptString"}])
        self.assertIn("input name VALUE", self.fail_with("start"))
        self.open("input name -n 'a b'", "start")
        self.assertEqual(self.arguments(), ["64", "v", "-n", "a b"])


class Entries(JsonCase):
    has_window = False

    def test_debugger_commands_run_after_approval(self):
        marker = self.folder / "ran"
        self.entries({"stopAtEntry": True, "setupCommands": [
            {"text": "-enable-pretty-printing"}, {"text": "no-such-command"}, {"text": "run"},
            {"text": f"python open('{marker}', 'w')"}, {"text": "-gdb-set $answer = 42"},
            {"text": "set output-radix 16"}], "initCommands": ["set env FROM = here"]})
        self.assertIn("“no-such-command”", self.fail_with("start"))
        app = self.open("approve-all")
        self.assertFalse(marker.exists())

        self.assertEqual(app.do("start")["function"], "main")
        self.assertTrue(marker.exists())
        app.do("console output $answer")
        self.assertIn("42", app.print("console")["text"])
        self.assertEqual(app.print("output")["text"].count("was not carried out"), 2)
        app.do("continue")
        self.assertEqual(self.report()[2]["FROM"], "here")

    def test_python(self):
        """An interpreter of a virtual environment is a link, which must not be followed."""
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", self.project / ".venv"],
                       check=True)
        self.env["VIRTUAL_ENV"] = None
        self.write("train.py", "import os, sys\nprint(os.path.basename(sys.prefix), sys.argv[1:])")
        python = {"type": "debugpy", "args": ["-x", "1"]}
        self.entries({**python, "name": "File", "program": "train.py"},
                     {**python, "name": "Module", "module": "train", "program": None},
                     {"name": "Native", "program": "${command:python.interpreterPath}",
                      "args": "train.py -x 1"})
        app = self.open()
        for name in "File", "Module", "Native":
            self.assertIn("code 0", app.do(f"configuration {name}", "start")["message"])
            app.until(lambda: app.print("terminal")["text"].strip(), ".venv ['-x', '1']")

    def test_a_workspace_with_two_folders(self):
        other = self.make_project("other")
        shutil.copy(self.program, other / "second")
        (other / ".vscode").mkdir()
        entry = {"type": "cuda-gdb", "args": ["${workspaceFolder:Lib}", "${config:size}"]}
        (other / ".vscode/launch.json").write_text(json.dumps({"configurations": [
            {**entry, "name": "Second", "program": "${workspaceFolder}/second"}]}))
        workspace = self.folder / "all.code-workspace"
        workspace.write_text(json.dumps({
            "folders": [{"path": self.project.name}, {"path": "other", "name": "Lib"}],
            "settings": {"size": 8},
            "launch": {"configurations": [{**entry, "program": "launch", "preLaunchTask": "t"}]},
            "tasks": {"tasks": [{"label": "t", "type": "shell", "command": "touch built"}]}}))
        app = self.open("approve-all", "start", path=workspace)
        self.assertEqual(self.report()[:2],
                         (str(self.project), [str(self.program), str(other), "8"]))
        self.assertTrue((self.project / "built").exists())
        app.do("configuration Second", "start")
        self.assertEqual(self.report()[:2], (str(other), [str(other / "second"), str(other), "8"]))

    def test_a_task_runs_under_bash_and_values_stay_text(self):
        source = self.write("$(touch hacked) x.cu", "")
        self.entries({"preLaunchTask": "b"})
        self.task(command="source /dev/null && [[ 1 ]] && for n in {1..2}; do a+=(${n}); done; "
                          "./launch ${a[@]} ${fileBasename} '${fileExtname}'",
                  args=["${relativeFile}"])
        self.open("approve-all", f"open {source}", "build")
        self.assertEqual(self.arguments(), ["1", "2", source.name, ".cu", source.name])
        self.assertFalse((self.project / "hacked").exists())


class Pointer(JsonCase):
    def test_the_file_in_the_editor_is_built_and_debugged(self):
        shutil.copy(PROGRAMS / "count.c", self.project)
        self.entries({"program": "${fileDirname}/${fileBasenameNoExtension}", "preLaunchTask": "b"})
        self.task(type="cppbuild", command="cc", options={"cwd": "${fileDirname}"},
                  args=["-g", "${file}", "-o", "${fileDirname}/${fileBasenameNoExtension}"])
        app = self.open_interactive()
        app.click("files", "count.c", count=2)
        line = line_of("count.c", "square")
        app.click("source", f"gutter:{line}")
        app.click("window", "Start")
        app.click("window", "Allow")
        self.wait_for_line(app, line)

    def test_inputs(self):
        self.entries({"args": ["${input:size}", "${input:kind}"]}, inputs=[
            {"id": "size", "type": "promptString", "description": "Matrix size", "default": "64"},
            {"id": "kind", "type": "pickString", "options": ["naive", "tiled"]}])
        app = self.open_interactive()
        app.click("window", "Start")
        app.click("window", "Cancel")
        app.until(lambda: app.find("window", "Matrix size"), None)
        self.assertEqual(app.do()["state"], "idle")

        app.click("window", "Start")
        self.fill(app, "Matrix size", "1 k")
        app.click("window", "field:kind")
        app.click("window", "tiled")
        for _ in range(2):
            app.click("window", "OK")
            app.until((self.folder / "report").exists)
            app.until(lambda: app.do()["state"], "exited")
            self.assertEqual(self.arguments(), ["1 k", "tiled"])
            app.click("window", "Start")
        app.locate("window", "Matrix size")

    def test_an_attach_entry(self):
        program = shutil.copy(build("echo_line.c"), self.folder / f"waiter{os.getpid()}")
        process = self.enterContext(subprocess.Popen([program], stdin=subprocess.PIPE,
                                                     stdout=subprocess.DEVNULL))
        self.addCleanup(process.kill)
        self.entries({"request": "attach", "processId": "${command:cuda.pickProcess}"},
                     {"request": "attach", "name": "By number", "processId": process.pid})
        app = self.open_interactive()
        self.assertEqual(app.do("configuration By number")["message"], "Ready. Press F5 to attach.")
        self.assertIn(f"Attached to process {process.pid}", app.do("start")["message"])

        app.do("detach", "configuration Debug")
        app.click("window", "Start")
        app.locate("window", "Attach")
        app.type(program.name)
        app.click("window", str(process.pid), count=2)
        app.until(lambda: f"Attached to process {process.pid}" in app.do()["message"])
