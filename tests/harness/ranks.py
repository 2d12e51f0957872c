"""Live jobs of ring.c."""
from .jobs import MPI_ENVIRONMENT, build_mpi
from .tools import HOST_DEBUGGER, line_of


def line(marker):
    return line_of("ring.c", marker)


def open_ring(case, *arguments, launcher="mpirun -n 4", options=(), env=None):
    """The job's private folder is in the test's, under “shared”."""
    shared = case.folder / "shared"
    shared.mkdir(exist_ok=True)
    return case.start("--debugger", HOST_DEBUGGER, "--launcher", launcher, *options,
                      build_mpi("ring.c"), *arguments,
                      env={**MPI_ENVIRONMENT, "LANEWISE_SHARED_DIR": shared, **(env or {})})


def run_ring_to(case, marker, *arguments, **options):
    app = open_ring(case, *arguments, **options)
    app.do(f"break ring.c:{line(marker)}", "start", "delete-breakpoints")
    return app


def places(app):
    """For each rank its line, or its state if it has none."""
    return [row["line"] or row["state"] for row in app.rows("ranks")]


def pids(app):
    return [row["pid"] for row in app.rows("ranks")]


def groups(app):
    return [group["ranks"] for group in app.print("ranks")["groups"]]


def across_ranks(app, expression):
    """The column's pattern, and its cells."""
    app.do(f"rank-watch {expression}")
    table = app.print("rank-watch")
    return table["columns"][-1]["pattern"], [row["cells"][-1] for row in table["rows"]]


def values(app, expression):
    return [cell["text"] for cell in across_ranks(app, expression)[1]]
