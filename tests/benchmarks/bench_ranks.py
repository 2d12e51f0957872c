"""64 ranks under Open MPI, beside 64 bare debuggers under the same launcher."""
import os
import select
import subprocess
import time

from harness import HOST_DEBUGGER, Case
from harness.bare import report
from harness.jobs import MPI_ENVIRONMENT, build_mpi, needs_mpi
from harness.ranks import line, open_ring, places

RANKS = int(os.environ.get("LANEWISE_TEST_RANKS", 64))
MOVES = 20


class BareJob:
    """Each debugger talks through two named pipes."""

    def __init__(self, case):
        self.inputs, self.outputs = [], []
        for rank in range(RANKS):
            for ends, name in (self.inputs, "in"), (self.outputs, "out"):
                os.mkfifo(case.folder / f"{name}{rank}")
                ends.append(os.open(case.folder / f"{name}{rank}", os.O_RDWR))
                case.addCleanup(os.close, ends[-1])
        self.launcher = subprocess.Popen(
            ["mpirun", "-n", str(RANKS), "sh", "-c",
             'exec "$@" <in$OMPI_COMM_WORLD_RANK >out$OMPI_COMM_WORLD_RANK', "sh", HOST_DEBUGGER,
             "--interpreter=mi", "-nx", "-q", "--tty=/dev/null", build_mpi("ring.c")],
            cwd=case.folder, env={**os.environ, **MPI_ENVIRONMENT}, stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.launcher.terminate()
        self.launcher.wait()

    def run(self, *commands):
        """The milliseconds until all have stopped."""
        start = time.perf_counter()
        for pipe in self.inputs:
            os.write(pipe, "".join(f"{command}\n" for command in commands).encode())
        unread = dict.fromkeys(self.outputs, b"")
        while unread:
            for pipe in select.select(unread, [], [])[0]:
                unread[pipe] = unread[pipe][-8:] + os.read(pipe, 1 << 16)
                if b"*stopped" in unread[pipe]:
                    del unread[pipe]
        return (time.perf_counter() - start) * 1000


@needs_mpi
class Ranks(Case):
    def test_stop_and_step(self):
        place = f"ring.c:{line('body')}"
        with BareJob(self) as job:
            bare_start = job.run(f"-break-insert {place}", "-exec-run")
            bare_stops = [job.run("-exec-continue") for _ in range(MOVES)]
            bare_steps = [job.run("-break-delete", "-exec-next")]
            bare_steps += [job.run("-exec-next") for _ in range(MOVES)]

        app = open_ring(self, launcher=f"mpirun -n {RANKS}")
        app.do(f"break {place}")
        report(f"{RANKS} ranks, start to a breakpoint", [app.do("start")["ms"]], [bare_start],
               "ratio 1.5")
        report("Continue to a breakpoint", [app.do("continue")["ms"] for _ in range(MOVES)],
               bare_stops, "ratio 1.5")
        app.do("delete-breakpoints")
        report("Step Over", [app.do("step-over")["ms"] for _ in range(MOVES)], bare_steps,
               "ratio 1.5")
        self.assertEqual(places(app), [line("body")] * RANKS)
