"""The Help menu: Check Setup, the shortcuts window and About."""
import os
import shutil
import subprocess

from harness import CUDA_GDB, LANEWISE, Case, display, needs_cuda_gdb
from harness.app import environment

CUDA_GDB_12 = r"printf 'NVIDIA (R) CUDA Debugger\n12.1 release\nGNU gdb (GDB) 12.1\n'"
SMI = """case $1 in
  *driver_version) echo 580.65.06; echo 580.65.06;;
  *) echo 'NVIDIA <H200> & Co, 9.0';;
esac"""


class HelpCase(Case):
    def install(self, name, body):
        """A stand-in for a program of the toolkit or the driver, first on PATH."""
        path = self.folder / name
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def path(self):
        return {"PATH": f"{self.folder}:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": "0"}


class CheckSetup(HelpCase):
    def check(self, *arguments, **variables):
        env = {**environment(self.folder), **self.path(), "DISPLAY": "", **variables}
        done = subprocess.run([LANEWISE, "--check-setup", *arguments], env=env, text=True,
                              capture_output=True, timeout=90)
        self.assertEqual(done.stderr, "")
        return done.returncode, done.stdout

    @needs_cuda_gdb
    def test_the_real_tools(self):
        status, report = self.check("--debugger", CUDA_GDB)
        self.assertEqual(status, 0)
        self.assertRegex(report, r"\[OK\] Debugger: cuda-gdb \d+\.\d+ ")
        self.assertRegex(report, r"\[OK\] cuobjdump: \d+\.\d+")
        self.assertRegex(report, r"\[OK\] nvdisasm: \d+\.\d+")
        self.assertRegex(report, r"\[(OK|Limited)\] Right to debug")

    def test_each_fault_has_its_remedy(self):
        self.install("nvcc", "echo 'libc.so.7: cannot open' >&2; exit 127")
        self.install("compute-sanitizer", "exec yes")
        self.install("nvidia-smi", "echo 'Driver/library version mismatch'; exit 18")
        status, report = self.check("--debugger", self.install("cuda-gdb", CUDA_GDB_12))
        self.assertEqual(status, 0)
        self.assertRegex(report, r"\[Limited\] Debugger: cuda-gdb 12\.1 .*\n.*12\.4 or later")
        self.assertRegex(report, r"\[Missing\] nvcc: .*libc\.so\.7.*\n.*cuda-nvcc")
        self.assertRegex(report, r"\[Missing\] compute-sanitizer: .*\n.*Memory Checker")
        self.assertRegex(report, r"\[Missing\] NVIDIA driver: .*version mismatch.*\n.*restart")

        self.install("nvidia-smi", SMI)
        status, report = self.check("--debugger", shutil.which("true"), CUDA_VISIBLE_DEVICES="")
        self.assertEqual(status, 1)
        self.assertIn("neither cuda-gdb nor gdb", report)
        self.assertRegex(report, r"\[Limited\] GPU: .*\n.*CUDA_VISIBLE_DEVICES")


class Menu(HelpCase):
    def test_every_item(self):
        self.install("nvidia-smi", SMI)
        debugger = self.folder / "late-gdb"
        app = self.start("--debugger", debugger, env=self.path())

        app.menu("Help", "Check Setup")
        app.locate("window", "NVIDIA <H200> & Co, compute capability 9.0")
        app.click("window", "Copy")
        app.until(lambda: "[Missing] Debugger" in display.clipboard())
        self.install(debugger.name, "echo 'GNU gdb (Debian 13.1-3) 13.1'")
        app.click("window", "Check Again")
        app.locate("window", "Limited")
        app.click("window", "Copy")
        app.until(lambda: "Only host code" in display.clipboard())
        self.assertIn("[OK] NVIDIA driver: 580.65.06\n", display.clipboard())

        # Closing does not wait for a tool that hangs.
        self.install(debugger.name, "exec sleep 600")
        app.click("window", "Check Again")
        app.key("Escape")
        app.until(lambda: app.find("window", "Check Again"), None)

        app.focus()
        app.key("F1")
        app.locate("window", "F11")
        app.type("step ov")
        app.until(lambda: app.find("window", "F11"), None)
        app.locate("window", "F10")
        app.key("Escape")
        app.until(lambda: app.find("window", "F10"), None)

        app.menu("Help", "About Lanewise")
        version = subprocess.check_output([LANEWISE, "--version"], text=True).split()[1]
        app.locate("window", version)
