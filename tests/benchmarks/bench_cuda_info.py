"""CUDA Info on a full GPU, moves of the focus and a deep stack."""
import time

from harness import CUDA_GDB, PROGRAMS, dump, needs_cuda_gdb, needs_gpu
from harness.bare import bare_at, bare_dump, report
from harness.info import page
from harness.processes import megabytes
from harness.stalls import Watched

ROUNDS = 7
LANES = range(1, 16)


def list_warps(sms):
    return [f'-cuda-info-warps "device 0 sm {sm}"' for sm in range(sms)]


def switch_lanes(gdb):
    return [gdb.run(f"-cuda-focus-switch lane {lane}", "-cuda-info-lanes", "-stack-list-frames 0 0",
                    "-stack-list-variables --all-values") for lane in LANES]


def time_listing(app):
    """Milliseconds to the first rows and to all. A change of a setting has everything read again,
    as a stop does. The filter keeps the printing of thousands of rows out of the time."""
    page(app, "warps", "Warp == 0 && FlatBlockIdx < 30")
    first, whole = [], []
    for turn in range(ROUNDS):
        start = time.perf_counter()
        app.send("hex off" if turn % 2 else "hex on")
        first.append(app.print("cuda-info")["ms"])
        whole.append((time.perf_counter() - start) * 1000)
        time.sleep(1)
    return first, whole


@needs_cuda_gdb
class Dumps(Watched):
    def test_full_gpu(self):
        app = self.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS)
        app.do("sleep 0.5")  # As a user reads the start page, the docks are made.
        with self.meter.watch("opening full-gpu"):
            app.do(f"open {dump('full-gpu')}")
            self.assertEqual(page(app, "warps", "Focus")["total"], 8448)
        with self.meter.watch("listing 8,448 warps"):
            first, whole = time_listing(app)
        with self.meter.watch("filtering and sorting them"):
            filters = [app.do(f"info-filter {text}")["ms"] for text in (
                'Status == "Stopped" && FlatBlockIdx > 30', "(200,", 'Source.Contains("lab")',
                '$("Active Mask") != 0xffffffff', "nowhere", "")]
            sorts = [app.do(f"info-sort {title}")["ms"]
                     for title in ("SM", "-Block", "Source", "Lanes", "-Status", "")]
        with self.meter.watch("changing the focus and the page"):
            lanes = [app.do(f"focus lane {lane}")["ms"] for lane in LANES]
            app.do(*(f"info-page {name}" for name in ("devices", "grids", "blocks", "lanes")))
        with self.meter.watch("printing every row"):
            self.assertEqual(len(page(app, "warps")["rows"]), 8448)
        peak = megabytes(app.process.pid, "VmHWM")

        with bare_dump("full-gpu") as gdb:
            bare = [gdb.run(*list_warps(132)) for _ in range(ROUNDS)]
            bare_lanes = switch_lanes(gdb)
        report("First Warps rows of full-gpu", first, bare, "under 150 ms")
        report("All 8,448 warps", whole, bare, "ratio 1.5")
        report("The slowest filter of them", [max(filters)], bare, "under 100 ms")
        report("The slowest sort of them", [max(sorts)], bare, "under 100 ms")
        report("Changing the focus lane on full-gpu", lanes, bare_lanes, "under 33 ms")
        print(f"# Peak memory on full-gpu: {peak:.0f} MB (goal: under 180 MB)")

    def test_focus_lane(self):
        app = self.open_dump("diverge-low")
        app.do("warp-watch lane", "warp-watch value")
        ours = [app.do(f"focus lane {lane}")["ms"] for lane in LANES]
        self.assertEqual(app.do()["thread"], f"({LANES[-1]},0,0)")
        with bare_dump("diverge-low") as gdb:
            report("Changing the focus lane", ours, switch_lanes(gdb), "under 33 ms")


@needs_gpu
class Live(Watched):
    def test_full_gpu(self):
        app = self.run_to("lab.cu", "spin", "spin")
        sms = int(page(app, "devices")["rows"][0]["SMs"])
        first, whole = time_listing(app)
        app.do("info-filter", "step-over")
        with self.meter.watch("stepping on a full GPU"):
            steps = [app.do("step-over")["ms"] for _ in range(ROUNDS)]
        self.assertGreaterEqual(page(app, "warps", "Focus")["total"], 32 * sms)
        self.finish(app)

        with bare_at("lab.cu", "spin", "spin") as gdb:
            bare = [gdb.run(*list_warps(sms)) for _ in range(ROUNDS)]
            bare_steps = [gdb.run("-exec-next") for _ in range(ROUNDS + 1)][1:]
        report("First Warps rows of a full GPU, live", first, bare, "under 150 ms")
        report("All its warps", whole, bare, "ratio 1.5")
        report("Step Over while they are being listed", steps, bare_steps, "+35 ms")


class Host(Watched):
    def test_deep_stack(self):
        app = self.run_to("stacks.c", "bottom", "deep")
        with self.meter.watch("a stack of 100,000 frames"):
            app.print("call-stack")
            app.do("frame 5000")
            self.assertGreater(len(app.rows("call-stack")), 5000)
            ours = [app.do("step-over")["ms"] for _ in range(ROUNDS)]
        with bare_at("stacks.c", "bottom", "deep") as gdb:
            bare = [gdb.run("-exec-next") + gdb.run("-stack-list-frames 0 100")
                    for _ in range(ROUNDS)]
        report("Host step 100,000 frames deep, with Call Stack", ours, bare, "+16 ms")
