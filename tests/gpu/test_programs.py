"""Kernels of a CMake project or a lone file, behind a wrapper script, and with AddressSanitizer."""
import os
import shutil
import signal

from harness import CUDA_GDB, PROGRAMS, build, line_of, needs_gpu
from harness.app import children_of, runs
from harness.projects import ProjectCase

# The first stop of lab.cu's scene "diverge".
LINE = 25


@needs_gpu
class Programs(ProjectCase):
    has_window = False

    def open(self, *arguments):
        return self.start("--debugger", CUDA_GDB, *arguments,
                          env={"XDG_CACHE_HOME": str(self.folder / "cache"), "ASAN_OPTIONS": None})

    def check_lab(self, app):
        status = app.do(f"break lab.cu:{LINE}", "start")
        self.assertEqual((status["line"], status["block"]), (LINE, "(0,0,0)"), status)
        self.assertEqual(app.watch("blockDim.x"), ["64"])
        self.assertEqual(app.do("delete-breakpoints", "continue")["message"],
                         "The program exited with code 0.")
        app.until(lambda: "diverge: no error" in app.print("terminal")["text"])

    def test_cmake(self):
        if not shutil.which("cmake"):
            self.skipTest("cmake is not installed")
        line = line_of("shop/discount.cu", "kernel")
        app = self.open(self.make_shop())
        status = app.do("approve-all", "configuration checkout", f"break discount.cu:{line}",
                        "break-on-throw on", "start")
        self.assertEqual((status["line"], app.watch("tenth")), (line, ["60"]), status)
        self.assertIn("no price for unicorn", app.do("continue")["banner"])

    def test_a_silent_signal_loses_no_hit(self):
        app = self.open(build("lab.cu"))
        app.do(f"break lab.cu:{LINE}", "start", "delete-breakpoints", "freeze resume-all")
        program, = (pid for child in app.children() for pid in children_of(child)
                    if runs(pid, build("lab.cu")))
        for actions, line in (["step-over"], LINE + 2), (["break lab.cu:29", "continue"], 29):
            os.kill(program, signal.SIGWINCH)
            status = app.do(*actions)
            self.assertEqual((status["line"], status["block"]), (line, "(0,0,0)"), status)
        self.assertEqual(app.do("freeze step-warp", "step-over")["block"], "(0,0,0)")

    def test_a_lone_file(self):
        self.check_lab(self.open(shutil.copy(PROGRAMS / "lab.cu", self.folder)))

    def test_a_wrapper_script(self):
        script = self.folder / "run"
        script.write_text(f'#!/bin/bash\n{build("lab.cu")} diverge | cat\necho "status $?"\n')
        script.chmod(0o755)
        app = self.open(script)
        self.check_lab(app)
        app.until(lambda: "status 0" in app.print("terminal")["text"])

    def test_address_sanitizer(self):
        self.check_lab(self.open(build("lab.cu", "-g", "-G", "-Xcompiler", "-fsanitize=address")))
