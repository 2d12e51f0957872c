#!/usr/bin/env python3
"""Stands in for a GPU that moves: each run or step ends in the next dump of FILM, a list of paths
like PATH. The real debugger, FILM_DEBUGGER, answers everything else."""
import os
import re
import subprocess
import sys

DEBUGGER = os.environ["FILM_DEBUGGER"]
os.environ["PATH"] += os.pathsep + os.path.dirname(DEBUGGER)


def start():
    return subprocess.Popen([DEBUGGER, "--interpreter=mi", "-nx", "-q"], text=True, bufsize=1,
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def ask(gdb, command):
    """The lines up to the reply."""
    gdb.stdin.write(command)
    lines = []
    for line in gdb.stdout:
        lines.append(line)
        if re.match(r"\d*\^", line):
            break
    return lines


def main():
    dumps, settings, gdb = os.environ["FILM"].split(os.pathsep), [], start()
    for line in sys.stdin:
        token, command = re.match(r"(\d*)(\S*)", line).groups()
        if not command.startswith("-exec-"):
            settings += [line] * (command == "-gdb-set")
            print(*ask(gdb, line), sep="", end="", flush=True)
            if command == "-gdb-exit":
                break
            continue

        gdb.communicate("-gdb-exit\n")
        gdb = start()
        for setting in settings:
            ask(gdb, setting)
        opened = ask(gdb, f"-target-select cudacore {dumps.pop(0)}\n")[-1]
        focus = re.search("CudaFocus={.*?}", opened)[0]
        print(f'{token}^running\n*stopped,reason="end-stepping-range",{focus}', flush=True)
    gdb.communicate()


main()
