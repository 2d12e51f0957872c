"""Paging through Memory, and a million floats in Array."""
import shutil

from harness import CUDA_GDB, Case, build, dump, line_of, needs_cuda_gdb, needs_gpu
from harness.bare import Bare, report
from harness.memory import cells, show_array

DEBUGGER = shutil.which("gdb") or CUDA_GDB
SIDE = 1024
ROUNDS = 15


def stopped_at(debugger, source, marker):
    gdb = Bare(debugger, build(source))
    gdb.run(f"-break-insert -f -t {source}:{line_of(source, marker)}", "-exec-run")
    return gdb


def time_pages(app, expression, pages):
    """Gives the times, and the bytes on a page."""
    app.do(f"memory {expression}")
    size = 4 * len(cells(app.print("memory-1")))
    return [app.do("memory-scroll 1")["ms"] for _ in range(pages)], size


def read_pages(gdb, pointer, size):
    return [gdb.run(f'-data-read-memory "{pointer} + {n * size}" x 1 1 {size}')
            for n in range(ROUNDS)]


class Memory(Case):
    def time_matrix(self, app):
        """Each round reads and paints it anew."""
        show_array(app, "matrix", "1")
        times = [app.do("array-shape 1", f"array-shape {SIDE}, {SIDE}")["ms"] for _ in range(5)]
        self.assertEqual(app.print("array")["maximum"], str(SIDE * SIDE - 1))
        return times

    def dump_matrix(self, gdb, pointer):
        gdb.run("-gdb-set max-value-size unlimited")
        command = f"dump binary value {self.folder}/matrix *{pointer}@{4 * SIDE * SIDE}"
        times = [gdb.run(f'-interpreter-exec console "{command}"') for _ in range(5)]
        self.assertEqual((self.folder / "matrix").stat().st_size, 4 * SIDE * SIDE)
        return times

    def measure(self, where, debugger, source, marker, pointer):
        app = self.run_to(source, marker, debugger=debugger)
        pages, size = time_pages(app, "matrix", ROUNDS)
        matrix = self.time_matrix(app)
        self.finish(app)
        with stopped_at(debugger, source, marker) as gdb:
            report(f"Memory page down, {where}", pages, read_pages(gdb, pointer, size), "+20 ms")
            report(f"1024 × 1024 floats to a heat map, {where}", matrix,
                   self.dump_matrix(gdb, pointer), "under 300 ms")

    def test_host(self):
        self.measure("host", DEBUGGER, "arrays.cpp", "ready", "(char*)matrix")

    @needs_gpu
    def test_gpu(self):
        self.measure("GPU", CUDA_GDB, "memory.cu", "zeros", "(@global char*)(unsigned long)matrix")

    @needs_cuda_gdb
    def test_dump(self):
        pages, size = time_pages(self.open_dump("transpose"), "matrix", ROUNDS)
        with Bare(CUDA_GDB) as gdb:
            gdb.run(f"-target-select cudacore {dump('transpose')}")
            bare = read_pages(gdb, "(@global char*)(unsigned long)matrix", size)
        report("Memory page down, GPU dump", pages, bare, "+20 ms")
