"""Drives the real window, with the real debugger, under a private X server."""
from .app import App, Case, CliCase, rows_by_name
from .leaks import meets_gtk_leaks
from .tools import (CUDA_GDB, HOST_DEBUGGER, LANEWISE, PROGRAMS, build, cuda_gdb_version, dump,
                    line_of, needs_cuda_gdb, needs_gpu, needs_nvcc)

__all__ = [
    "App", "Case", "CliCase", "CUDA_GDB", "HOST_DEBUGGER", "LANEWISE", "PROGRAMS", "build",
    "cuda_gdb_version", "dump", "line_of", "meets_gtk_leaks", "needs_cuda_gdb", "needs_gpu",
    "needs_nvcc", "rows_by_name",
]
