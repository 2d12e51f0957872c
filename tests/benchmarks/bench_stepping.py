"""A step, from the action to the painted docks, beside the bare debugger's."""
from harness import Case, needs_gpu
from harness.bare import bare_at, report

STEPS = 24


def time_steps(app, count=STEPS):
    """The first is left out: it disassembles the function."""
    app.do("step-over")
    return [app.do("step-over")["ms"] for _ in range(count)]


def time_bare_steps(program, *arguments, count=STEPS):
    with bare_at(program, "start", *arguments) as gdb:
        gdb.run("-exec-next")
        return [gdb.run("-exec-next") for _ in range(count)]


class Host(Case):
    def test_step(self):
        app = self.run_to("steps.c", "start")
        bare = time_bare_steps("steps.c", count=200)
        report("Host step, default layout", time_steps(app, 200), bare, "+16 ms")
        paced = [app.do("sleep 0.03", "step-over")["ms"] for _ in range(200)]
        report("The same, at the pace of a held key", paced, bare, "+16 ms")


def by_twos(times):
    """steps.cu has short and long lines in turn, and the median of such a mix is a toss-up."""
    return [(first + second) / 2 for first, second in zip(times[::2], times[1::2])]


@needs_gpu
class Gpu(Case):
    """One debugger at a time: two on one GPU slow each other several times over."""

    def test_small_grid(self):
        bare = by_twos(time_bare_steps("steps.cu", count=40))
        app = self.run_to("steps.cu", "start")
        report("GPU step, default docks", by_twos(time_steps(app, 16)), bare, "+35 ms")

        app.do("freeze step-block")
        report("Step Block, 4 warps, default docks", by_twos(time_steps(app, 10)),
               [4 * time for time in bare], "ratio 1.2")

        app.do("freeze step-warp", *(f"warp-watch {name}" for name in ("a", "b", "index", "a + b")))
        report("GPU step, 32 x 4 Warp Watch", by_twos(time_steps(app, 16)), bare, "+50 ms")

    def test_full_gpu(self):
        bare = by_twos(time_bare_steps("steps.cu", "full"))
        app = self.run_to("steps.cu", "start", "full")
        report("GPU step, GPU full of warps", by_twos(time_steps(app)), bare, "+35 ms")
        print(f"# {app.print('cuda-info')['total']} warps were resident")
