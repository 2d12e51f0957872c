"""--report on a hundred dumps, and on a thousand."""
import contextlib
import json
import os
import shutil
import subprocess
import time

from harness import CUDA_GDB, Case, dump, needs_cuda_gdb
from harness.app import environment
from harness.dump_file import GRIDS, DumpFile
from harness.processes import status_of
from harness.tools import LANEWISE_CLI

COUNTS = [int(count) for count in os.environ.get("LANEWISE_BENCH_DUMPS", "100 1000").split()]


def write_sparse(path, content):
    """A dump is mostly zeros, and a thousand would take 11 GB."""
    with open(path, "wb") as file:
        for start in range(0, len(content), 4096):
            if any(page := content[start:start + 4096]):
                file.seek(start)
                file.write(page)
        file.truncate(len(content))


@needs_cuda_gdb
class Reports(Case):
    def run_report(self, folder):
        """Returns the report, the seconds, and the peak of Lanewise's own memory in MB."""
        start, peak = time.perf_counter(), 0
        with open(self.folder / "report", "w+") as out:
            process = subprocess.Popen(
                [LANEWISE_CLI, "--debugger", CUDA_GDB, "--report", folder, "--json"],
                env=environment(self.folder, has_window=False), stdout=out)
            while process.poll() is None:
                with contextlib.suppress(StopIteration):  # It has just ended.
                    peak = max(peak, int(status_of(process.pid, "VmHWM") or 0))
                time.sleep(0.01)
            seconds = time.perf_counter() - start
            out.seek(0)
            return json.load(out), seconds, peak / 1024

    def compare(self, title, write, count_groups):
        figures = []
        for count in COUNTS:
            folder = self.folder / str(count)
            folder.mkdir()
            for rank in range(count):
                write(rank, folder / f"rank-{rank}.nvcudmp")
            report, *costs = self.run_report(folder)
            self.assertEqual((report["dumps"], len(report["groups"])), (count, count_groups(count)))
            figures.append(costs)
            shutil.rmtree(folder)
        for name, values in zip(["s", "own memory, MB"], zip(*figures)):
            print(f"# {' and '.join(map(str, COUNTS))} dumps {title}, {name}: "
                  f"{' and '.join(f'{value:.1f}' for value in values)}, "
                  f"ratio {values[-1] / values[0]:.1f} (goal: at most {COUNTS[-1] / COUNTS[0]:g})",
                  flush=True)

    def sparse(self, name):
        write_sparse(self.folder / name, dump(name).read_bytes())
        return self.folder / name

    def copy(self, source, path):
        subprocess.run(["cp", "--sparse=always", source, path], check=True)

    def test_one_odd_rank(self):
        sources = [self.sparse(f"rank-{number}") for number in (0, 1, 3, 2)]
        self.compare("with one odd rank",
                     lambda rank, path: self.copy(sources[3 if rank == 2 else rank % 3], path),
                     lambda count: 2)

    def test_all_different(self):
        """Each has another grid, and so needs a debugger."""
        source, layout = self.sparse("rank-0"), DumpFile("rank-0")
        grid = layout.sections[layout.tables(GRIDS)[0]].offset + 72

        def write(rank, path):
            self.copy(source, path)
            with open(path, "r+b") as file:
                file.seek(grid)
                file.write((rank + 2).to_bytes(4, "little"))

        self.compare("that all differ", write, lambda count: count)
