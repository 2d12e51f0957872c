"""A Warp Watch of 32 lanes by 8 expressions, and a Grid Watch of 1,024 threads."""
from harness import Case, needs_cuda_gdb, needs_gpu
from harness.bare import bare_at, bare_dump, report
from harness.warp import WarpTable, each

ROUNDS = 9
COLUMNS = ["lane", "value", "late", "out", "lane * 2", "value + lane", "threadIdx.x", "lane < 16"]


def queries(block, threads, expressions):
    return [command for thread in threads for command in (
        f"-cuda-focus-switch kernel 0 block {block} thread ({thread},0,0)",
        *(f'-data-evaluate-expression "{expression}"' for expression in expressions))]


def block_of(gdb):
    gdb.run("-cuda-focus-query block")
    return gdb.replies[0].split('blockIdx="')[1].split('"')[0]


class Lanes:
    """Each time is of the whole window: a move to another warp also refreshes the other docks."""

    def test_warp_watch(self):
        def move(turn):
            return app.do(f"focus block (0,0,0) thread ({32 * (1 - turn % 2)},0,0)")["ms"]

        app = self.open_ours("diverge")
        app.do("focus block (0,0,0) thread (0,0,0)")
        WarpTable.of(app, *COLUMNS)
        ours = [move(turn) for turn in range(ROUNDS)]
        self.assertEqual(WarpTable(app).texts("threadIdx.x"), each(lambda n: n + 32))
        self.finish(app)

        with self.open_bare("diverge") as gdb:
            bare = [gdb.run(*queries("(0,0,0)", range(32), COLUMNS)) for _ in range(ROUNDS)]
        report(f"32 x 8 Warp Watch, {self.where}", ours, bare, "ratio 1.3, +20 ms")

    def test_grid_watch(self):
        kinds = {"": "threadIdx.x + {}", " of an element": "flag[threadIdx.x % 1] + {}"}
        rounds = {kind: [text.format(n) for n in range(3)] for kind, text in kinds.items()}
        app = self.open_ours("spin")
        app.print("cuda-info")
        ours = {}
        for kind, expressions in rounds.items():
            ours[kind] = [app.do(f"grid-watch {expression}")["ms"] for expression in expressions]
            self.assertRegex(app.rows("grid-watch")[1023]["text"], r"^-?\d")
        self.finish(app)

        with self.open_bare("spin") as gdb:
            block = block_of(gdb)
            for kind, expressions in rounds.items():
                bare = [gdb.run(*queries(block, range(1024), [one])) for one in expressions]
                report(f"1,024-thread Grid Watch{kind}, {self.where}", ours[kind], bare,
                       "ratio 1.3")


@needs_cuda_gdb
class Dumps(Lanes, Case):
    where = "on a dump"
    dumps = {"diverge": "diverge-low", "spin": "full-gpu"}

    def open_ours(self, scene):
        return self.open_dump(self.dumps[scene])

    def open_bare(self, scene):
        return bare_dump(self.dumps[scene])


@needs_gpu
class Live(Lanes, Case):
    where = "live"
    markers = {"diverge": "low", "spin": "spin"}

    def open_ours(self, scene):
        return self.run_to("lab.cu", self.markers[scene], scene)

    def open_bare(self, scene):
        return bare_at("lab.cu", self.markers[scene], scene)
