"""A step with the default docks behind a link of 50 ms, beside a local one."""
import statistics

from harness import CUDA_GDB, PROGRAMS, Case, build, line_of, needs_gpu
from harness.ssh import Sshd

ROUND_TRIP = 50
LINK = f"{PROGRAMS}/slow_link.py {ROUND_TRIP}"


class Steps(Case):
    def time_steps(self, options, source, marker, actions, *arguments):
        """The first is left out: it disassembles the function."""
        app = self.start(*options, "--debugger", CUDA_GDB, build(source), *arguments)
        app.do(f"break {source}:{line_of(source, marker)}", "start", "delete-breakpoints",
               "step-over")
        times = [app.do("sleep 0.1", action)["ms"] for action in actions]
        self.finish(app)
        return times

    def compare(self, work, *steps, via=f"{LINK} env"):
        local = self.time_steps([], *steps)
        far = self.time_steps(["--via", via], *steps)
        more = [(slow - quick) / ROUND_TRIP for slow, quick in zip(far, local)]
        print(f"# {work}: local {statistics.median(local):.0f} ms, behind the link "
              f"{statistics.median(far):.0f} ms, {statistics.median(more):.1f} round trips more; "
              f"each: {' '.join(f'{count:.1f}' for count in more)} (goal: 4)", flush=True)


class Host(Steps):
    def test_step_over(self):
        self.compare("Host Step Over", "count.c", "start", ["step-over"] * 12)

    def test_into_and_out(self):
        self.compare("Host Step Into and Out", "count.c", "start",
                     ["step-over"] + ["step-into", "step-over", "step-out", *["step-over"] * 3] * 3)

    def test_through_ssh(self):
        self.compare("Host Step Over, through ssh", "count.c", "start", ["step-over"] * 12,
                     via=f"{LINK} {Sshd(self).command}")


@needs_gpu
class Gpu(Steps):
    def test_straight_code(self):
        self.compare("GPU Step Over", "steps.cu", "start", ["step-over"] * 6)

    def test_a_divergent_warp(self):
        self.compare("GPU Step Over, divergent", "lab.cu", "low", ["step-over"] * 3, "diverge")
