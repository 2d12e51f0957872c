#!/usr/bin/env python3
"""Stands in for a GPU that moves: each run or step ends in the next dump of FILM, a list of paths
like PATH, and the program exits after the last. The real debugger, FILM_DEBUGGER, answers
everything else. A run has stopped at a breakpoint if a warp of the dump is at one. An empty path
makes it last until it is interrupted."""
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


def find_stop(gdb, may_hit):
    """Moves the focus to a warp that is at a breakpoint, if there is one."""
    breakpoints = ask(gdb, "-break-list\n")[-1].removesuffix("]}\n").split("bkpt=")[1:]
    for breakpoint in breakpoints:
        print(f"=breakpoint-modified,bkpt={breakpoint.rstrip(',')}")

    for breakpoint in breakpoints * may_hit:
        warps = ask(gdb, '-cuda-info-warps "kernel 0"\n')[-1]
        for pc in re.findall('enabled="y",addr="(0x[^"]*)"', breakpoint):
            if warp := re.search(f'pc="{pc}",kernel="0",blockIdx="(.*?)",threadIdx="(.*?)"', warps):
                ask(gdb, f"-cuda-focus-switch kernel 0 block {warp[1]} thread {warp[2]}\n")
                number = re.search(r'number="(\d+)', breakpoint)[1]
                return f'reason="breakpoint-hit",bkptno="{number}",frame={{addr="{pc}"}}'
    return 'reason="end-stepping-range"'


def main():
    dumps, settings, gdb = os.environ["FILM"].split(os.pathsep), [], start()
    for line in sys.stdin:
        token, command = re.match(r"(\d*)(\S*)", line).groups()
        if not command.startswith("-exec-"):
            settings += [line] * command.startswith(("-gdb-set", "-break-"))
            print(*ask(gdb, line), sep="", end="", flush=True)
            if command == "-gdb-exit":
                break
            continue

        print(f"{token}^done" if command == "-exec-interrupt" else f"{token}^running", flush=True)
        if not dumps:
            print('*stopped,reason="exited-normally"', flush=True)
            continue
        if not (path := dumps.pop(0)):
            continue

        gdb.communicate("-gdb-exit\n")
        gdb = start()
        ask(gdb, f"-target-select cudacore {path}\n")
        for setting in settings:
            ask(gdb, setting)
        reason = find_stop(gdb, command in ("-exec-run", "-exec-continue", "-exec-interrupt"))
        query = "-cuda-focus-query device sm warp lane kernel grid block thread\n"
        focus = re.search("CudaFocus={.*?}", ask(gdb, query)[-1])[0]
        print(f"*stopped,{reason},{focus}", flush=True)
    gdb.communicate()


main()
