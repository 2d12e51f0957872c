"""The debugger by itself, as the baseline of benchmarks."""
import os
import statistics
import subprocess
import time

from .tools import CUDA_GDB, HOST_DEBUGGER, build, dump, line_of


class Bare:
    """with Bare(debugger, program, argument…) as gdb: milliseconds = gdb.run("-exec-next")"""

    def __init__(self, debugger, *command):
        path = os.path.dirname(debugger) + os.pathsep + os.environ["PATH"]
        self.process = subprocess.Popen(
            [debugger, "--interpreter=mi", "-nx", "-q", *(["--args", *command] if command else [])],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            env={**os.environ, "PATH": path})
        self.replies = []
        self.run("-gdb-set mi-async on", "-gdb-set breakpoint pending on",
                 "-inferior-tty-set /dev/null")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        try:
            self.process.communicate(b"-gdb-exit\n", timeout=5)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.communicate()

    def run(self, *commands, wait=True):
        """Pipelines the commands. Returns the milliseconds until all are answered and, unless wait
        is false, a program that they resumed has stopped. The answers are left in replies."""
        start = time.perf_counter()
        self.replies = []
        running = False
        for first in range(0, len(commands), 256):
            chunk = commands[first:first + 256]
            self.process.stdin.write("".join(f"{command}\n" for command in chunk).encode())
            self.process.stdin.flush()
            running |= wait and "-exec-interrupt" in chunk
            while len(self.replies) < first + len(chunk) or running:
                line = self.process.stdout.readline()
                assert line, "the debugger ended"
                if line.startswith(b"^"):
                    self.replies.append(line.decode(errors="replace").rstrip())
                    running |= wait and line.startswith(b"^running")
                elif line.startswith(b"*stopped"):
                    running = False
        return (time.perf_counter() - start) * 1000


def bare_dump(name):
    gdb = Bare(CUDA_GDB)
    gdb.run(f"-target-select cudacore {dump(name)}")
    return gdb


def bare_at(source, marker, *arguments, flags=()):
    """As Case.run_to()."""
    gdb = Bare(CUDA_GDB if source.endswith(".cu") else HOST_DEBUGGER, build(source, *flags),
               *arguments)
    gdb.run(f"-break-insert -f {source}:{line_of(source, marker)}", "-exec-run")
    gdb.run("-break-delete")
    return gdb


def report(work, ours, bare, goal="none"):
    """Prints the medians of two lists of milliseconds, as a TAP comment."""
    ours, bare = statistics.median(ours), statistics.median(bare)
    print(f"# {work}: Lanewise {ours:.1f} ms, bare {bare:.1f} ms, "
          f"{ours - bare:+.1f} ms, ratio {ours / bare:.2f} (goal: {goal})", flush=True)
