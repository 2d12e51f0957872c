"""The window's own costs: its launch, its memory, and a flood of output."""
import subprocess
import time

from harness import LANEWISE, build, line_of
from harness.app import environment
from harness.bare import report
from harness.processes import megabytes
from harness.stalls import Watched

LAUNCHES = 21
STEPS = 5000


def build_with_adwaita(name, *flags):
    found = subprocess.check_output(
        ["pkg-config", "--cflags", "--libs", "libadwaita-1"], text=True)
    return build(name, "-O2", "-Wl,--no-as-needed", *flags, *found.split())


class Window(Watched):
    def time_launch(self, *command):
        probe = build_with_adwaita("first_frame.c", "-shared", "-fPIC")
        env = {**environment(self.folder), "LD_PRELOAD": str(probe)}
        start = time.perf_counter()
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:
            self.assertEqual(process.stdout.readline(), b"painted\n")
            return (time.perf_counter() - start) * 1000

    def test_launch(self):
        commands = ([build_with_adwaita("empty_window.c")], [LANEWISE],
                    [LANEWISE, build("steps.c")])
        empty, alone, with_program = zip(*(
            [self.time_launch(*command) for command in commands] for _ in range(LAUNCHES)))
        report("Launch to the start page, against an empty window", alone, empty)
        report("Launch with a program, against an empty window", with_program, empty)

    def test_memory(self):
        app = self.run_to("steps.c", "start")
        app.do("watch total", *["step-over"] * 100)
        before = megabytes(app.process.pid)
        for _ in range(STEPS // 100):
            self.assertEqual(app.do(*["step-over"] * 100)["state"], "stopped")
        print(f"# Own memory, default layout: {before:.0f} MB (goal: under 130 MB)")
        print(f"# Growth in {STEPS:,} steps: {megabytes(app.process.pid) - before:.1f} MB "
              "(goal: under 5 MB)")

    def test_output_flood(self):
        source = "console_io.c"
        app = self.run_to(source, "arguments", "talk")
        app.do(f"break {source}:{line_of(source, 'heard')}", "continue &")
        app.until(lambda: "name?" in app.print("terminal")["text"])
        app.click("terminal", "Program terminal")
        app.type("\n")
        app.until(lambda: app.do()["state"], "stopped")
        with self.meter.watch("100 MB of output"):
            app.do("delete-breakpoints", "continue &")
            app.until(lambda: app.do("sleep 1")["state"], "exited", patience=400)
        self.assertEqual(app.print("terminal")["text"].splitlines()[-1], "flood over")
        print(f"# Own memory after it: {megabytes(app.process.pid):.0f} MB (goal: under 130 MB)")
