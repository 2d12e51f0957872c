"""Reads what `print` writes about the history, and plays dumps as the stops of a run."""
import os

from .tools import CUDA_GDB, PROGRAMS, build, dump

FILM = ("diverge-low", "diverge-high", "sub-frame")


def film(names=FILM):
    """The arguments and environment with which each start or step ends in the next dump."""
    return (["--debugger", PROGRAMS / "film_gdb.py", "--source-dir", PROGRAMS, build("count.c")],
            {"FILM_DEBUGGER": CUDA_GDB,
             "FILM": os.pathsep.join(name and str(dump(name)) for name in names)})


def start_film(case, names=FILM):
    arguments, env = film(names)
    return case.start(*arguments, env=env)


def place(status):
    return status["steps_back"], status["line"]


def compared(app):
    """Maps the names of Compare Lanes, without hidden variables, to their two values."""
    return {row["name"]: tuple(row["values"])
            for row in reversed(app.rows("compare")) if not row["shadowed"]}


def automatic(app):
    """Maps the automatic columns of Warp Watch 1 to the texts of their cells."""
    return {column["expression"]: [cell["text"] for cell in column["cells"]]
            for column in app.print("warp-watch-1")["automatic"]}
