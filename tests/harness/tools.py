"""Finds the tools, and makes the programs and dumps that tests debug."""
import functools
import hashlib
import lzma
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
PROGRAMS = TESTS / "programs"
LANEWISE = os.environ.get("LANEWISE", str(TESTS.parent / "_build/app/lanewise"))
LANEWISE_CLI = LANEWISE + "-cli"
CACHE = Path(os.environ.get("LANEWISE_TEST_CACHE", TESTS.parent / "_build/tests/cache"))
FETCHED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "lanewise"
LIBTORCH = FETCHED / "libtorch"
CUTLASS = Path(os.environ.get("LANEWISE_TEST_CUTLASS", FETCHED / "cutlass/include"))


def find_cuda_tool(name):
    roots = [os.environ.get("CUDA_HOME"), "/usr/local/cuda", FETCHED / "cuda-gdb"]
    folders = [os.environ["PATH"]] + [f"{root}/bin" for root in roots if root]
    return shutil.which(name, path=os.pathsep.join(folders))


CUDA_GDB = os.environ.get("LANEWISE_TEST_CUDA_GDB") or find_cuda_tool("cuda-gdb")
HOST_DEBUGGER = shutil.which("gdb") or CUDA_GDB
# gdb 13 cannot call a function on a processor that has AMX.
CALLING_DEBUGGER = CUDA_GDB or HOST_DEBUGGER
NVCC = find_cuda_tool("nvcc")
HAS_GPU = os.path.exists("/dev/nvidiactl")

needs_nvcc = unittest.skipUnless(NVCC, "nvcc is not installed")
needs_cutlass = unittest.skipUnless(NVCC and CUTLASS.exists(), "needs nvcc and CUTLASS’s headers")
needs_libtorch = unittest.skipUnless(LIBTORCH.exists(), "libtorch is not installed")
needs_gpu = unittest.skipUnless(HAS_GPU and NVCC and CUDA_GDB, "needs a GPU, nvcc and cuda-gdb")


def needs_cuda_gdb(test):
    """Under CI these tests run regardless, and so fail without cuda-gdb."""
    test.needs_cuda_gdb = True
    return unittest.skipUnless(CUDA_GDB or os.environ.get("CI"), "cuda-gdb is not installed")(test)


@functools.cache
def cuda_gdb_version():
    """Such as (13, 2)."""
    banner = subprocess.run([CUDA_GDB, "--version"], capture_output=True, text=True).stdout
    return tuple(map(int, re.search(r"(?:cuda-gdb |Debugger\s+)(\d+)\.(\d+)", banner).groups()))


def cached(name, key, make):
    """Returns CACHE/KEY/NAME, made by make(path) if it is missing. Safe in parallel runs."""
    path = CACHE / hashlib.sha256(key).hexdigest()[:12] / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{name}.{os.getpid()}")
        make(partial)
        partial.replace(path)
    return path


def build(name, *flags):
    """Compiles a file of tests/programs, for debugging unless flags are given."""
    source = PROGRAMS / name
    if source.suffix == ".cu":
        command = [NVCC, "-arch=native" if HAS_GPU else "-arch=sm_90", *(flags or ["-g", "-G"])]
    else:
        command = ["cc" if source.suffix == ".c" else "c++", "-pthread", *(flags or ["-g3", "-O0"])]
    command.insert(1, str(source))

    def make(path):
        done = subprocess.run([*command, "-o", path], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    return cached(source.stem, source.read_bytes() + repr(command).encode(), make)


def dump(name):
    """Unpacks a GPU dump of tests/dumps."""
    packed = (TESTS / "dumps" / f"{name}.nvcudmp.xz").read_bytes()
    return cached(f"{name}.nvcudmp", packed, lambda path: path.write_bytes(lzma.decompress(packed)))


def line_of(name, marker):
    """The number of the line of a test program that ends in the comment @marker."""
    lines = (PROGRAMS / name).read_text(errors="replace").splitlines()
    return next(n for n, line in enumerate(lines, 1) if line.rstrip(" */").endswith("@" + marker))
