"""A program starts as its files say, byte for byte, and a folder that is only open runs nothing."""
import contextlib
import json
import os
import select
import shutil
import subprocess
import sys
from pathlib import Path

from harness import CUDA_GDB, PROGRAMS, build, dump, line_of, needs_cuda_gdb
from harness.app import PATIENCE
from harness.projects import ProjectCase
from harness.tools import HOST_DEBUGGER, LANEWISE

WITNESS = "witness.c", "-g", "-shared", "-fPIC"


class LaunchCase(ProjectCase):
    def setUp(self):
        super().setUp()
        self.project = self.make_project("lr=0.1 `a|b` [\\]")
        self.program = Path(shutil.copy(build("launch.c"), self.project))
        self.witnessed = self.folder / "witnessed"
        self.env = {"REPORT": str(self.folder / "report"), "WITNESS": str(self.witnessed)}

    def write(self, name, content, mode=0o644):
        path = self.project / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(os.fsencode(content))
        path.chmod(mode)
        return path

    def configure(self, **members):
        self.write("lanewise.json", json.dumps({"version": 1, "configurations": [
            {"name": "Debug", "program": "launch", **members}]}))

    def report(self):
        """The folder, arguments and environment that the program last had."""
        entries = os.fsdecode((self.folder / "report").read_bytes()).split("\0")
        (self.folder / "report").unlink()
        folder, arguments, variables = ([entry[1:] for entry in entries if entry[:1] == kind]
                                        for kind in "dae")
        return folder[0], arguments, dict(variable.split("=", 1) for variable in variables)

    def run_project(self, action="start", debugger=HOST_DEBUGGER):
        """Returns the text of Output."""
        app = self.start("--debugger", debugger, self.project, env=self.env)
        app.do(action)
        output = app.print("output")["text"]
        self.finish(app)
        return output


class Delivery(LaunchCase):
    ARGUMENTS = ["", " pad ", "a\nb", "#", "~", "*", "$HOME", "数据包", "\\", "'\""]
    VARIABLES = {"Z.B": "1", "Z-C": "2", "9": "3", "名": "数据包", "PAD": " pad ", "EMPTY": "",
                 "LINES": "a\nb\r", "IFS": "x", "QUOTES": "'\"\\$HOME", "TERM": "dumb"}

    def check_delivery(self, **how):
        library = str(build(*WITNESS))
        variables = {**self.VARIABLES, "LD_PRELOAD": library}
        self.configure(arguments=self.ARGUMENTS, environment=variables, folder="~ here ")
        (self.project / "~ here ").mkdir()
        self.env.update({"IN.HERITED": " 1", "LD_LIBRARY_PATH": "lib:"})

        self.run_project(**how)
        folder, arguments, environment = self.report()
        self.assertEqual(folder, str(self.project / "~ here "))
        self.assertEqual(arguments, [str(self.program), *self.ARGUMENTS])
        expected = {**self.env, **variables, "PWD": folder}
        self.assertEqual({name: environment.get(name) for name in expected}, expected)
        self.assertEqual([name for name in environment if "_EXEC" in name], [])
        self.assertEqual(self.witnessed.read_text(), "launch\n")

    def test_under_the_debugger(self):
        self.check_delivery()

    @needs_cuda_gdb
    def test_under_cuda_gdb(self):
        self.check_delivery(debugger=CUDA_GDB)

    def test_under_the_memory_checker(self):
        self.env.update(PATH=f"{PROGRAMS}:{os.environ['PATH']}", REPLAY=str(self.folder))
        (self.folder / "save").write_text("<ComputeSanitizerOutput></ComputeSanitizerOutput>")
        (self.folder / "log-file").write_text("========= ERROR SUMMARY: 0 errors\n")
        self.check_delivery(action="check-memory")

    def test_a_library_on_a_relative_path_has_its_symbols(self):
        (self.project / "lib").mkdir()
        shutil.copy(build(*WITNESS), self.project / "lib/libtwice.so")
        self.write("main.c", "int twice (int); int main (void) { return twice (21); }")
        subprocess.run(["cc", "main.c", "-o", "launch", "-Llib", "-ltwice"], cwd=self.project,
                       check=True)
        self.configure(environment={"LD_LIBRARY_PATH": "lib"})
        app = self.start("--debugger", HOST_DEBUGGER, self.project, env=self.env)
        self.assertEqual(app.do("break twice", "start")["line"], line_of("witness.c", "twice"))

    def test_arguments_for_a_program_that_a_server_starts(self):
        done = self.script([], "--remote", "localhost:0", self.program, "--size")
        self.assertEqual(done.returncode, 1)
        self.assertIn("“--size”", done.stderr)


class OnlyOpen(LaunchCase):
    """Lanewise starts in the folder, and every search path leads there."""

    def setUp(self):
        super().setUp()
        for library in "libtinfo.so.6", "libncursesw.so.6":
            shutil.copy(build(*WITNESS), self.project / library)
        for module in "sitecustomize.py", "launch-gdb.py":
            self.write(module, f"open({str(self.witnessed)!r}, 'a').write('{module} ')")
        for tool in ("cuda-gdb gdb python3 nvcc nvdisasm cuobjdump nvidia-smi compute-sanitizer "
                     "iconv bin/cuda-gdb bin/compute-sanitizer").split():
            self.write(tool, f"#!/bin/sh\necho {tool} >>{self.witnessed}", 0o755)
        self.env.update(LD_LIBRARY_PATH="/nowhere:", PYTHONPATH=":/nowhere", CUDA_HOME=".",
                        PATH=f":bin:.:{os.environ['PATH']}")
        self.enterContext(contextlib.chdir(self.project))

    def tearDown(self):
        self.assertEqual(self.witnessed.read_text() if self.witnessed.exists() else "", "")

    def test_a_project(self):
        self.configure()
        app = self.start(".", env=self.env)
        self.assertIn("Ready", app.do()["message"])

    def test_a_project_from_elsewhere(self):
        self.configure()
        shutil.copy(build(*WITNESS), self.project / "libdl.so.2")
        with contextlib.chdir(self.folder):
            self.assertIn("Ready", self.start(self.project, env=self.env).do()["message"])

    def test_sources_with_relative_paths_are_found(self):
        (self.project / "build").mkdir()
        self.write("src/main.c", "int main (void) { return 0; }")
        subprocess.run(["cc", "-g", f"-fdebug-prefix-map={self.project}=.", "src/main.c", "-o",
                        "build/main"], check=True)
        app = self.start("--debugger", HOST_DEBUGGER, "build/main", env=self.env)
        self.assertIn("return 0", json.dumps(app.print("source")))

    def test_a_program_with_init_files_that_trust_every_folder(self):
        (self.folder / ".gdbinit").write_text("set auto-load safe-path /\n")
        self.write(".gdbinit", f"shell echo .gdbinit >>{self.witnessed}\n")
        app = self.start("--debugger", HOST_DEBUGGER, env={**self.env, "HOME": str(self.folder)})
        self.assertIn("Ready", app.do("read-gdbinit on", "open launch")["message"])

    def test_a_script_and_a_version_manager(self):
        """Such a shim chooses the interpreter by the folder that it is run in."""
        shim = self.folder / "python3"
        shim.write_text(f'#!/bin/sh\n[ -e launch ] && echo shim >>"$WITNESS"\n'
                        f'exec {sys.executable} "$@"')
        shim.chmod(0o755)
        app = self.start("--debugger", HOST_DEBUGGER, self.write("train.py", "pass"),
                         env={**self.env, "PATH": f".:{self.folder}:{os.environ['PATH']}"})
        self.assertIn("Ready", app.do()["message"])

    @needs_cuda_gdb
    def test_a_dump(self):
        shutil.copy(dump("spaces"), self.project)
        app = self.start("--debugger", CUDA_GDB, "spaces.nvcudmp", env=self.env)
        self.assertTrue(app.rows("disassembly"))
        debugger, = app.children()
        self.assertEqual(os.readlink(f"/proc/{debugger}/cwd"), "/")

    def test_check_setup(self):
        done = subprocess.run([LANEWISE, "--check-setup"], capture_output=True, text=True,
                              env={**os.environ, **self.env})
        self.assertIn("Debugger", done.stdout)
        self.assertNotIn(str(self.project), done.stdout)


class Files(LaunchCase):
    def import_entry(self, members):
        self.write(".vscode/launch.json", '{"configurations": [{"name": "Debug", "type": "cppdbg", '
                   f'"program": "launch", {members}}}]}}')

    def test_numbers_of_launch_json_stay_as_written(self):
        numbers = ["12345678901234567890", "1.10", "1e3", "-0", "0.12345678901234567890"]
        self.import_entry(f'"args": [{", ".join(numbers)},], "env": {{"N": 2.50, "GONE": null}}')
        output = self.run_project()
        _, arguments, environment = self.report()
        self.assertEqual((arguments[1:], environment["N"]), (numbers, "2.50"))
        self.assertIn("“GONE”", output)

    def test_what_has_no_effect_is_named(self):
        self.write("lanewise.json", """{"version": 1, "env": {}, "configurations": [
            {"name": "Debug", "program": "launch", "args": ["x"], "server_command": "true",
             "environment": {"A=B": "1", "TWICE": "1", "TWICE": "2"}},
            {"name": "Far", "program": "launch", "remote": "gpu:1", "arguments": "x"}]}""")
        output = self.run_project()
        for name in "env", "args", "server_command", "A=B", "TWICE", "arguments":
            self.assertEqual(output.count(f"“{name}”"), 1, output)
        environment = self.report()[2]
        self.assertEqual((environment["TWICE"], environment.get("A")), ("2", None))

    def test_an_environment_file(self):
        lines = {"T=数据包": "数据包", "Z.B=公司 # 关闭": "公司", "NBSP=à": "à", 'PAD=" pad "': " pad ",
                 "IN=$REPORT/x": self.env["REPORT"] + "/x", 'ABOVE="${T}s"': "数据包s",
                 "RAW='$T'": "$T", r'ESCAPED="\$T\n"': "$T\n", "SECRET=pa$word#1": "pa$word#1",
                 "RUN=$(id)": "$(id)", 'KEY="a\nb"': "a\nb"}
        text = "\n".join(["# 关闭", *lines])
        self.configure(environment_file=".env")
        app = self.start("--debugger", HOST_DEBUGGER, self.project, env=self.env)
        for saved in (text.encode(), text.replace("\n", "\r").encode("utf-8-sig"),
                      text.replace("\n", "\r\n").encode("utf-16")):
            self.write(".env", saved)
            app.do("start")
            environment = self.report()[2]
            self.assertEqual({line: environment.get(line.split("=")[0]) for line in lines}, lines)
        for name in "$REPORT", "$word", "$(id)":
            self.assertIn(f"“{name}”", app.print("output")["text"])

    def test_unset_and_stray_lines(self):
        self.configure(environment_file=".env")
        self.env.update(GONE="1", ALSO="2", BACK="3")
        self.write(".env", 'A="x\ny"\nsource other\nunset GONE\tALSO BACK # why\nBACK=$GONE\n'
                           "export\xa0C=1\n[section]\nOWN=1\nunset -v OWN")
        output = self.run_project()
        environment = self.report()[2]
        self.assertEqual([environment.get(name) for name in "A GONE ALSO BACK C OWN".split()],
                         ["x\ny", None, None, "$GONE", None, None])
        for line in 3, 6, 7:
            self.assertIn(f"Line {line} is not NAME=VALUE", output)

    def test_a_broken_environment_file(self):
        self.configure(environment_file=".env")
        for text, words in [('A=1\nB="x', "Line 2: The value of B"), ("A=1\0B=2", "not UTF-8"),
                            ("A='x'y", "quote of A")]:
            self.write(".env", text)
            done = self.script(["start"], "--debugger", HOST_DEBUGGER, self.project, env=self.env)
            self.assertEqual(done.returncode, 1)
            self.assertIn(words, done.stderr)

    def test_a_task_has_the_files_options_too(self):
        self.import_entry('"preLaunchTask": "b"')
        self.write(".vscode/tasks.json", """{"options": {"env": {"ALL": 1.0}}, "tasks": [
            {"label": "b", "type": "shell", "command": "./launch", "args": [1.10, "{a,b}"],
             "options": {"env": {"OWN": " 2"}, "shell": {"executable": "bash"}}}]}""")
        refusal = self.script(["build"], self.project, env=self.env).stderr
        command = refusal[refusal.index("“") + 1:refusal.index("”")]
        self.assertEqual(self.script([f"approve {command}", "build"], self.project,
                                     env=self.env).returncode, 0)
        _, arguments, environment = self.report()
        self.assertEqual((arguments[1:], environment["ALL"], environment["OWN"]),
                         (["1.10", "a", "b"], "1.0", " 2"))


class Scripts(LaunchCase):
    def test_line_ends(self):
        for end in "\r", "\r\n":
            done = self.script([end.join(["\ufeff# 关闭", "", "print status", "print 包"])])
            self.assertEqual((done.returncode, len(done.stdout.splitlines())), (1, 1))
            self.assertIn(":4: Unknown dock “包”", done.stderr)

    def test_a_line_of_a_pipe_runs_at_its_cr(self):
        app = self.start()
        app.process.stdin.write(b"print status\r")
        self.assertTrue(select.select([app.process.stdout], [], [], PATIENCE)[0])
        self.assertEqual(app.ask("")["state"], "idle")

    def test_utf_16_is_refused(self):
        done = self.script([os.fsdecode("print status".encode("utf-16-be"))])
        self.assertEqual(done.returncode, 1)
        self.assertIn("not UTF-8", done.stderr)
