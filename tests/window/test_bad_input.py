"""What cannot be debugged says why, and ordinary oddities are debugged like anything else."""
import os
import shutil
import socket
import subprocess
import unittest

from harness import CUDA_GDB, PROGRAMS, Case, build, dump, line_of, needs_cuda_gdb, rows_by_name

GDB = shutil.which("gdb")
needs_gdb = unittest.skipUnless(GDB, "gdb is not installed")
SOURCE = "console_io.c"
ARGUMENTS = line_of(SOURCE, "arguments")


class BadInputCase(Case):
    def write(self, name, content, mode=0o755):
        path = self.folder / name
        path.write_bytes(content)
        path.chmod(mode)
        return path

    def fake_debugger(self, body):
        return self.write("debugger", f"#!/bin/sh\n{body}\n".encode())

    def assert_refused(self, arguments, *words, env=None):
        done = self.script(["print status"], *arguments, env=env)
        self.assertEqual((done.returncode, done.stdout), (1, ""), done.stderr)
        for word in words:
            self.assertIn(str(word), done.stderr)


class Refusals(BadInputCase):
    def test_programs(self):
        program = build(SOURCE).read_bytes()
        self.assert_refused([self.folder / os.fsdecode(b"gone\xe9")], "gone", "No such file")
        for path, cause in [(self.write("locked", program, 0o644), "chmod +x"),
                            (self.write("cut", program[:5000]), "truncated"),
                            (build(SOURCE, "-c"), "not an executable")]:
            self.assert_refused([path], path, cause)

    def test_truncated_dump(self):
        whole = dump("spaces").read_bytes()
        path = self.write("cut.nvcudmp", whole[:len(whole) // 2])
        self.assert_refused(["--core", path], path, "truncated")

    def test_missing_debugger(self):
        self.assert_refused(["--debugger", "/no/gdb", build(SOURCE)], "/no/gdb", "does not exist")

    @unittest.skipIf(shutil.which("cuda-gdb", path="/usr/local/cuda/bin:/opt/cuda/bin"),
                     "the toolkit's cuda-gdb is always found")
    def test_no_debugger_at_all(self):
        nowhere = dict.fromkeys(["PATH", "CUDA_HOME", "CUDA_PATH", "XDG_CACHE_HOME"], self.folder)
        self.assert_refused([build(SOURCE)], "No debugger", "conda-forge", env=nowhere)

    def test_what_is_no_debugger(self):
        for body, cause in [("echo 'libtinfo.so.5: cannot open' >&2; exit 127", "libtinfo.so.5"),
                            ("exec cat", "did not answer")]:
            fake = self.fake_debugger(body)
            self.assert_refused(["--debugger", fake, build(SOURCE)], fake, cause)

    @needs_gdb
    def test_dump_under_plain_gdb(self):
        self.assert_refused(["--debugger", GDB, dump("spaces")], dump("spaces"), "needs cuda-gdb")

    @needs_cuda_gdb
    def test_dump_from_the_future(self):
        content = bytearray(dump("spaces").read_bytes())
        content[8] = 99  # EI_ABIVERSION
        path = self.write("new.nvcudmp", content)
        self.assert_refused(["--debugger", CUDA_GDB, path], path, "too old")


@needs_gdb
class Recovery(BadInputCase):
    def test_killed_debugger(self):
        """The debugger is real, but its output is cut off in the middle of a step's stop."""
        fake = self.fake_debugger(f"""exec 3<&0; mkfifo {self.folder}/$$
            {GDB} "$@" <&3 >{self.folder}/$$ &
            while IFS= read -r line; do
              case $line in *end-stepping-range*) printf '%.30s' "$line"; kill -9 $! $$;; esac
              printf '%s\\n' "$line"
            done <{self.folder}/$$""")
        app = self.open_program(SOURCE, debugger=fake)
        status = app.do(f"break {SOURCE}:{ARGUMENTS}", "start", "watch answer", "step-over")
        self.assertEqual(status["state"], "failed")
        self.assertRegex(status["banner"], r"debugger died.*console_io.*Killed.*restart")

        app.click("window", "Restart")
        app.until(lambda: app.do()["line"], ARGUMENTS)
        self.assertEqual(rows_by_name(app.rows("watch-1"))["answer"], "42")

    def test_programs_with_less_to_show(self):
        app = self.open_program(SOURCE, flags=["-s"])
        self.assertIn("stripped", app.do()["banner"])
        self.assertIn("code 10", app.do("start")["message"])
        self.assertIn("no debug information", app.do(f"open {build(SOURCE, '-O0')}")["banner"])
        status = app.do(f"open {build(SOURCE, '-g', '-DWITH_GPU_SECTION')}")
        self.assertIn("only host code", status["banner"])
        self.assertEqual(app.do(f"break {SOURCE}:{ARGUMENTS}", "start")["line"], ARGUMENTS)


class Oddities(BadInputCase):
    def test_paths_arguments_and_user_settings(self):
        folder = self.folder / os.fsdecode("a b,c:'d\"é".encode() + b"\xe9")
        folder.mkdir()
        source = shutil.copy(PROGRAMS / SOURCE, folder)
        subprocess.run(["cc", "-g", source, "-o", folder / "my $program"], check=True)
        self.write(".gdbinit", b"set output-radix 16\nquit\n")
        debuginfod = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(debuginfod.close)
        words = [b"*.c", b"a b", b"$HOME", b"", b"it's \"so\"", b"two\nlines", b">out", b"\xe9\\"]

        app = self.start("--debugger", GDB or CUDA_GDB, folder / "my $program", *words, env={
            "SHELL": "/bin/false", "HOME": self.folder,
            "DEBUGINFOD_URLS": f"http://127.0.0.1:{debuginfod.getsockname()[1]}"})
        self.assertEqual(app.do(f"break {SOURCE}:{ARGUMENTS}", "start")["line"], ARGUMENTS)
        self.assertEqual(app.watch("answer"), ["42"])
        status = app.do("delete-breakpoints", "continue")
        self.assertEqual(status["message"], "The program exited with code 10.")
        self.assertIn("".join(f"{word.hex()};\n" for word in words) + "SHELL=/bin/false",
                      app.print("terminal")["text"])
        debuginfod.setblocking(False)
        self.assertRaises(BlockingIOError, debuginfod.accept)

    @needs_cuda_gdb
    def test_a_dump_with_an_odd_path(self):
        path = self.write(os.fsdecode(b"a b,c:'d\"\xe9.nvcudmp"), dump("diverge-low").read_bytes())
        self.assertEqual(self.start("--debugger", CUDA_GDB, path).do()["line"], 29)

    @needs_gdb
    def test_init_files_that_the_user_asks_for(self):
        self.write(".gdbinit", b"set radix 16\nset print pretty\nset print elements 2\n"
                               b"set print array on\nset backtrace limit 1\nset non-stop on\n"
                               b"set confirm on\nset height 2\nset prompt hello\n"
                               b"define greet\necho good day\\n\nend\nnonsense\n")
        app = self.start("--debugger", GDB, build("count.c"), env={"HOME": self.folder})
        app.do("read-gdbinit on", "break square", "start", "console greet", "frame 1")
        self.assertIn("good day", app.print("console")["text"])
        self.assertEqual(app.watch("origin.x + 10", "origin"), ["13", "{x = 3, y = 0.1}"])

    def test_the_programs_own_terminal(self):
        """It prints MI, reads a line, and floods 100 MB."""
        app = self.open_program(SOURCE, "talk")
        app.do(f"break {SOURCE}:{line_of(SOURCE, 'heard')}", "start &")
        app.until(lambda: "name?" in app.print("terminal")["text"])
        self.assertEqual(app.do()["state"], "running")
        app.click("terminal", "Program terminal")
        app.type("Adx")
        app.key("BackSpace")
        app.type("a\n")
        app.until(lambda: app.do()["state"], "stopped")
        self.assertIn('"Ada"', app.watch("line")[0])

        app.do("delete-breakpoints", "continue &")
        app.until(lambda: "0" * 90 in app.print("terminal")["text"])
        app.until(lambda: app.do("sleep 1")["state"], "exited", patience=400)
        lines = app.print("terminal")["text"].splitlines()
        self.assertEqual(lines[-1], "flood over")
        self.assertLess(len(lines), 20000)
