"""A fault in every warp of a GPU."""
import time

from harness import CUDA_GDB, Case, build, dump, needs_cuda_gdb, needs_gpu
from harness.bare import Bare, bare_dump, report
from harness.debuggers import run_report

from .bench_cuda_info import list_warps

ROUNDS = 3


def milliseconds(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


@needs_cuda_gdb
class Dumps(Case):
    def test_report(self):
        def open_and_list():
            with bare_dump("freed-light") as gdb:
                gdb.run(*list_warps(132))

        path = dump("freed-light")
        ours, bare = zip(*((milliseconds(lambda: run_report(self, path).check_returncode()),
                            milliseconds(open_and_list)) for _ in range(ROUNDS)))
        report("--report on freed-light", ours, bare, "ratio 1.5")


@needs_gpu
class Live(Case):
    def test_freed(self):
        program = build("field.cu")
        with Bare(CUDA_GDB, program, "freed") as gdb:
            bare = gdb.run("-exec-run")

        app = self.start("--debugger", CUDA_GDB, program, "freed")
        first = app.do("start")["ms"]
        whole = first + milliseconds(lambda: app.print("output"))
        report("From the launch to the first faulting threads", [first], [bare], "+1000 ms")
        print(f"# All were counted after {whole:.0f} ms")
