"""A cuda-gdb or compute-sanitizer that is too old is refused by name. The banners and options are
those of the real ones."""
import os
import subprocess

from harness import CUDA_GDB, LANEWISE, PROGRAMS, Case, build, dump, line_of, needs_cuda_gdb
from harness.app import environment
from harness.debuggers import rewriting, run_report

BANNER = "NVIDIA (R) CUDA Debugger\\nCUDA Toolkit 12.2 release\\nGNU gdb (GDB) 12.1\\n"
TOO_OLD = r"cuda-gdb 12\.2 is too old.*12\.4 or later"
HELP = """General options:
  --coredump-behavior arg (=full)       Controls the behavior of the target application
  --coredump-name arg                   Name to use for the generated coredump file
  --generate-coredump                   When this is set, a coredump will be generated
  --log-file arg                        File where compute-sanitizer will write
  --print-limit arg (=100)              When this is set, compute-sanitizer will stop
  --save arg                            Saves the error record to file.
  --xml                                 Emit error output to file in XML format.
"""


class OldCase(Case):
    def install(self, name, body):
        path = self.folder / name
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def path(self):
        return {"PATH": f"{self.folder}:{os.environ['PATH']}"}

    def check_setup(self):
        return subprocess.run([LANEWISE, "--check-setup"], text=True, capture_output=True,
                              env={**environment(self.folder), **self.path()}).stdout


class Debugger(OldCase):
    def disguise(self, debugger):
        (self.folder / "banner").write_text(f"echo {BANNER}\n")
        return rewriting(self, debugger, "-gdb-version",
                         f'-interpreter-exec console "source {self.folder}/banner"')

    def test_check_setup(self):
        self.install("cuda-gdb", f"printf '{BANNER}'")
        self.assertRegex(self.check_setup(),
                         rf"\[Limited\] Debugger: cuda-gdb 12\.2 .*\n.*{TOO_OLD}")

    @needs_cuda_gdb
    def test_a_dump(self):
        done = run_report(self, dump("spaces"), debugger=self.disguise(CUDA_GDB))
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, TOO_OLD)

    @needs_cuda_gdb
    def test_host_code_is_debugged(self):
        line = line_of("console_io.c", "arguments")
        app = self.open_program("console_io.c", debugger=self.disguise(CUDA_GDB),
                                flags=["-g", "-DWITH_GPU_SECTION"])
        self.assertRegex(app.do()["banner"], TOO_OLD)
        self.assertEqual(app.do(f"break console_io.c:{line}", "start")["line"], line)
        self.assertEqual(app.watch("answer"), ["42"])
        self.assertRegex(app.print("cuda-info")["notice"], TOO_OLD)

    @needs_cuda_gdb
    def test_a_stop_in_a_kernel_is_not_shown(self):
        app = self.start("--debugger", self.disguise(str(PROGRAMS / "film_gdb.py")),
                         build("count.c"),
                         env={"FILM": str(dump("spaces")), "FILM_DEBUGGER": CUDA_GDB})
        status = app.do("start")
        self.assertEqual((status["state"], status["thread"]), ("stopped", None))
        self.assertIn("on the GPU, which cannot be shown", status["message"])
        self.assertRegex(status["banner"], TOO_OLD)


class Sanitizer(OldCase):
    def install_sanitizer(self, version, options):
        self.install("compute-sanitizer", f"""case $1 in
            --version) printf 'NVIDIA (R) Compute Sanitizer\\nVersion {version} (build 1)\\n';;
            --help) echo '{options}';;
            *) echo "the argument ('--save') for option '--xml' is invalid." >&2; exit 255;;
            esac""")

    def test_refusals(self):
        for version, options, cause in [
            ("2023.2.2.0", HELP, r"2023\.2\.2\.0 is too old.*CUDA 12\.4"),
            ("2031.1", HELP.replace("--xml    ", "--xml arg"), r"2031\.1 does not take “--xml”"),
            ("2031.1", HELP.replace("--log-file", "--log-path"), "does not take “--log-file"),
        ]:
            with self.subTest(cause):
                self.install_sanitizer(version, options)
                self.assertRegex(self.check_setup(),
                                 rf"\[Missing\] compute-sanitizer: .*\n.*{cause}")
                done = self.script(["check-memory"], build("count.c"), env=self.path())
                self.assertEqual(done.returncode, 1)
                self.assertRegex(done.stderr, cause)

    def test_one_that_fits(self):
        self.install_sanitizer("2024.1.1.0", HELP)
        self.assertIn("[OK] compute-sanitizer: 2024.1.1.0", self.check_setup())
