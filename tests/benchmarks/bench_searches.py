"""From "the output has a NaN" to the thread that made it, in 401 launches of 4 million threads."""
import subprocess

from harness import CUDA_GDB, Case, build, needs_gpu
from harness.bare import report
from harness.faults import RELEASE

from .bench_faults import ROUNDS, milliseconds


@needs_gpu
class Live(Case):
    def test_field_nan(self):
        program = build("field.cu", *RELEASE)
        app = self.start("--debugger", CUDA_GDB, program, "nan")

        def run_plainly():
            subprocess.run([program, "nan"], check=True, stdout=subprocess.DEVNULL)

        print(f"# The first search, which may build the patch: {app.do('find-nan')['ms']:.0f} ms")
        ours, plain = zip(*((app.do("find-nan")["ms"], milliseconds(run_plainly))
                            for _ in range(ROUNDS)))
        self.assertEqual(app.print("finding")["launch"], 277)
        report("Find First NaN, against the plain run", ours, plain, "ratio 3")

        status = app.do("debug-finding")
        self.assertEqual((status["line"], status["block"], status["thread"], status["banner"]),
                         (70, "(11718,0,0)", "(209,0,0)", None))
        print(f"# Debug This Finding: {status['ms']:.0f} ms (goal: 20000 ms)")
