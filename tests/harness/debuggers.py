"""Debuggers that misbehave, and --report."""
import os
import subprocess

from .app import PATIENCE, environment
from .tools import CUDA_GDB, LANEWISE

FAILURE = 'Undefined command: "fail"'


def rewriting(case, debugger, pattern, replacement="-interpreter-exec console fail"):
    """The real debugger, which gets another command in place of those that match."""
    path = case.folder / "debugger"
    path.write_text(f"""#!/bin/bash
        PATH=$PATH:{os.path.dirname(debugger)}
        exec {debugger} "$@" < <(sed -uE 's%^([0-9]+)({pattern}).*%\\1{replacement}%')""")
    path.chmod(0o755)
    return path


def run_report(case, path, *options, debugger=CUDA_GDB):
    return subprocess.run([LANEWISE, "--debugger", debugger, *options, "--report", path],
                          env=environment(case.folder), capture_output=True, text=True,
                          timeout=2 * PATIENCE)
