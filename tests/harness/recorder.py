"""The recorder's library, and programs that call a stand-in for the driver."""
import functools
import lzma
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from .app import App
from .info import cells, page
from .tools import HOST_DEBUGGER, PROGRAMS, TESTS, build, cached, dump, line_of

# Where the stand-in puts the first two allocations of driver_calls.c.
IN, OUT = 0x7e0040000000, 0x7e0080000000


def stand_in_driver():
    source = PROGRAMS / "stand_in_driver.c"
    command = ["cc", "-O1", "-shared", "-fPIC", source,
               "-Wl,-Bsymbolic,-soname,libcuda.so.1,--default-symver", "-o"]
    return cached("libcuda.so.1", source.read_bytes() + source.with_suffix(".h").read_bytes(),
                  lambda path: subprocess.run([*command, path], check=True))


def driver_flags(*flags):
    """For build(), of a program that is linked with the stand-in."""
    driver = stand_in_driver()
    return [*(flags or ["-g", "-O0"]), str(driver), f"-Wl,-rpath,{driver.parent}"]


@functools.cache
def library():
    """The one that Lanewise preloads."""
    with tempfile.TemporaryDirectory() as home:
        app = App(["--debugger", HOST_DEBUGGER, build("count.c")], home, {"TMPDIR": home},
                  has_window=False)
        app.do("stop-at-entry on", "start")
        content = next(Path(home).glob("*/liblanewise-recorder.so")).read_bytes()
        app.close()
        app.errors.close()
    return cached("liblanewise-recorder.so", content, lambda path: path.write_bytes(content))


def recorded_environment(folder, **variables):
    """For a run with no debugger."""
    return {**os.environ, "LD_PRELOAD": str(library()), "LANEWISE_RECORDER_FOLDER": str(folder),
            **variables}


def recorded_dump(name, dump_name=None):
    """Unpacks a record of tests/dumps, beside its own dump or another."""
    record = lzma.decompress((TESTS / "dumps" / f"{name}.lwrec.xz").read_bytes())
    path = cached(f"{name}.nvcudmp", record,
                  lambda path: shutil.copy(dump(dump_name or name), path))
    cached(f"{name}.lwrec", record, lambda path: path.write_bytes(record))
    return path


def at(name, marker):
    """A line as a Source column has it."""
    return f"{name}:{line_of(name, marker)}"


def listed(app, name, *titles, where=""):
    """Some columns of a page of CUDA Info."""
    return cells(page(app, name, where)["rows"], *titles)
