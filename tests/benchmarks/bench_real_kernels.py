"""The everyday moves in kernels of real shape and size. One debugger runs at a time."""
import time

from harness import CUDA_GDB, Case, build, line_of, needs_gpu
from harness.bare import Bare, bare_at, report
from harness.known_tensors import FLAGS
from harness.tools import needs_cutlass

from .bench_faults import milliseconds
from .bench_stepping import by_twos

# Of library code: the source, the scene, and the markers of the line and of the next.
LINES = {"cg::reduce": ("kernels.cu", ["norm"], "reduce", "reduce_again"),
         "CUB's BlockReduce": ("kernels.cu", ["sums"], "cub", "cub_end"),
         "CuTe's gemm": ("gemm.cu", [], "gemm", "gemm_end")}


def flags_for(source):
    return FLAGS if source == "gemm.cu" else ()


@needs_gpu
class DeepThread(Case):
    LINE = f"field.cu:{line_of('field.cu', 'decay')}"

    def test_block_11718_of_16384(self):
        with Bare(CUDA_GDB, build("field.cu"), "nan") as gdb:
            bare = gdb.run("-gdb-set breakpoint conditional-pending on",
                           '-break-insert -f -c "blockIdx.x == 11718 && threadIdx.x == 209" '
                           + self.LINE, "-exec-run")

        app = self.open_program("field.cu", "nan")
        status = app.do(f"break {self.LINE} if @blockIdx(11718,0,0) && @threadIdx(209,0,0)",
                        "start")
        self.assertEqual(app.watch("i"), ["3000017"])
        report("To thread 209 of block 11,718", [status["ms"]], [bare], "ratio 0.25")

    def test_launch_277(self):
        app = self.open_program("field.cu", "nan")
        status = app.do(f"break field.cu:{line_of('field.cu', 'root')} if @launch(277)", "start")
        print(f"# To launch 277: {status['ms']:.0f} ms")
        status = app.do("run-to-thread index 3000017")
        self.assertEqual(app.watch("x[i]"), ["-0.5"])
        print(f"# Run to This Thread, from there to thread 3,000,017: {status['ms']:.0f} ms")


@needs_gpu
class Steps(Case):
    def test_tiled_product(self):
        with bare_at("kernels.cu", "product", "product") as gdb:
            first, *bare = [gdb.run("-exec-next") for _ in range(25)]

        app = self.run_to("kernels.cu", "product", "product")
        ours = [app.do("sleep 2" if step == 0 else "", "step-over")["ms"] for step in range(25)]
        report("The first step in a tiled product, after 2 s", ours[:1], [first])
        report("A step there, 6,400 warps resident", by_twos(ours[1:]), by_twos(bare), "+35 ms")

    @needs_cutlass
    def test_first_step_in_cute(self):
        with bare_at("gemm.cu", "gemm_end", flags=FLAGS) as gdb:
            bare = gdb.run("-exec-next")

        app = self.open_program("gemm.cu", flags=FLAGS)
        app.do(f"break gemm.cu:{line_of('gemm.cu', 'ready') + 1}")
        for start, look, work in (("start", bare / 1000 * 1.5, "after as long a look"),
                                  ("restart", 2, "2 s after a restart")):
            app.do(start, f"sleep {look:.1f}")
            report(f"The first step in a CuTe kernel, {work}", [app.do("step-over")["ms"]], [bare])

    def step_over(self, name):
        source, scene, marker, end = LINES[name]
        with bare_at(source, marker, *scene, flags=flags_for(source)) as gdb:
            bare = gdb.run(f"-break-insert {source}:{line_of(source, end)}", "-exec-continue")

        app = self.open_program(source, *scene, flags=flags_for(source))
        ours = []
        for start in ("start", "restart", "restart"):
            app.do(f"break {source}:{line_of(source, marker)}", start, "delete-breakpoints",
                   "freeze resume-all", "sleep 1")
            status = app.do("step-over")
            self.assertEqual(status["line"], line_of(source, end), status)
            ours.append(status["ms"])
        report(f"Step Over {name}, against any warp's arrival", ours, [bare], "1500 ms")
        print(f"# The slowest took {max(ours):.0f} ms")

    def test_over_reduce(self):
        self.step_over("cg::reduce")

    def test_over_cub(self):
        self.step_over("CUB's BlockReduce")

    @needs_cutlass
    def test_over_gemm(self):
        self.step_over("CuTe's gemm")

    def test_frozen_over_reduce(self):
        app = self.run_to("kernels.cu", "reduce", "norm")
        app.do("sleep 2")
        whole = app.do("step-over")["ms"]
        app.do("sleep 2")

        def wait_for(field, text):
            while text not in (app.print("status")[field] or ""):
                time.sleep(0.01)

        progress = milliseconds(lambda: (app.do("step-over &"), wait_for("message", "alone")))
        banner = progress + milliseconds(lambda: wait_for("banner", "all warps"))
        rest = milliseconds(lambda: (app.do("step-over &"), wait_for("state", "stopped")))
        print(f"# Step Over cg::reduce in Step Warp: {whole:.0f} ms")
        print(f"# Progress after {progress:.0f} ms (goal: 300), the banner after {banner:.0f} ms, "
              f"released in {rest:.0f} ms")
