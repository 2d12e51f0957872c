"""Paging through Memory, and a million floats in Array."""
from harness import Case, needs_cuda_gdb, needs_gpu
from harness.bare import bare_at, bare_dump, report
from harness.memory import cells, show_array

SIDE = 1024
ROUNDS = 15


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

    def measure(self, where, source, marker, pointer):
        app = self.run_to(source, marker)
        pages, size = time_pages(app, "matrix", ROUNDS)
        matrix = self.time_matrix(app)
        self.finish(app)
        with bare_at(source, marker) as gdb:
            report(f"Memory page down, {where}", pages, read_pages(gdb, pointer, size), "+20 ms")
            report(f"1024 × 1024 floats to a heat map, {where}", matrix,
                   self.dump_matrix(gdb, pointer), "under 300 ms")

    def test_host(self):
        self.measure("host", "arrays.cpp", "ready", "(char*)matrix")

    @needs_gpu
    def test_gpu(self):
        self.measure("GPU", "memory.cu", "zeros", "(@global char*)(unsigned long)matrix")

    @needs_cuda_gdb
    def test_dump(self):
        pages, size = time_pages(self.open_dump("transpose"), "matrix", ROUNDS)
        with bare_dump("transpose") as gdb:
            bare = read_pages(gdb, "(@global char*)(unsigned long)matrix", size)
        report("Memory page down, GPU dump", pages, bare, "+20 ms")
