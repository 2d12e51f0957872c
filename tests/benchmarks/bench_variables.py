"""Huge arrays, and steps with full Locals and Watch docks."""
import re
import shutil
from pathlib import Path

from harness import CUDA_GDB, Case, build, line_of
from harness.bare import Bare, report

SOURCE = "values.cpp"
DEBUGGER = shutil.which("gdb") or CUDA_GDB
LAST_PAGE = 10_000_000 - 100
ROUNDS = 15


def megabytes(app):
    """Resident in Lanewise and its debugger together."""
    pids = [app.process.pid, *app.children()]
    statuses = [Path(f"/proc/{pid}/status").read_text() for pid in pids]
    return sum(int(re.search(r"VmRSS:\s*(\d+)", status)[1]) for status in statuses) / 1024


def stopped_at(marker):
    gdb = Bare(DEBUGGER, build(SOURCE))
    gdb.run(f"-break-insert -t {SOURCE}:{line_of(SOURCE, marker)}", "-exec-run")
    return gdb


class Variables(Case):
    def test_huge_array(self):
        app = self.run_to(SOURCE, "ready")
        app.do("watch big")
        before = megabytes(app)
        expanding = app.do("expand big")["ms"]
        jumping = [app.do(f"go-to-index {LAST_PAGE - 100 * n} big")["ms"]
                   for n in reversed(range(ROUNDS))]
        self.assertEqual(app.rows("watch-1")[-1]["value"], "9999999")
        growth = megabytes(app) - before

        with stopped_at("ready") as gdb:
            bare = [gdb.run(f"-var-create v{n} * big[{LAST_PAGE - 100 * n}]@100",
                            f"-var-list-children --all-values v{n}") for n in range(ROUNDS)]
        report("Expand 10,000,000 elements", [expanding], bare, "under 100 ms")
        report("Jump to their end", jumping, bare, "under 100 ms")
        print(f"# Memory added by both: {growth:.1f} MB (goal: under 20 MB)", flush=True)

    def test_step_with_locals(self):
        app = self.run_to(SOURCE, "fill")
        ours = [app.do("step-over")["ms"] for _ in range(ROUNDS)]
        self.assertGreater(len(app.rows("locals")), 20)
        with stopped_at("fill") as gdb:
            bare = [gdb.run("-exec-next") + gdb.run("-stack-list-variables --all-values")
                    for _ in range(ROUNDS)]
        report("Host step with arrays, structs and containers in Locals", ours, bare, "+16 ms")

    def test_ten_times_the_watches(self):
        app = self.run_to(SOURCE, "fill")
        with stopped_at("fill") as gdb:
            for added, count in (range(20), 20), (range(20, 200), 200):
                for n in added:
                    app.do(f"watch big[{n}] + i")
                ours = [app.do("step-over")["ms"] for _ in range(ROUNDS)]
                queries = [f'-data-evaluate-expression "big[{n}] + i"' for n in range(count)]
                bare = [gdb.run("-exec-next") + gdb.run(*queries) for _ in range(ROUNDS)]
                report(f"Host step with {count} watches", ours, bare, "grows as the watches do")
