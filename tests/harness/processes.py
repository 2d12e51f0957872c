"""Programs and servers that a test runs by itself, for Lanewise to attach or connect to."""
import socket
import subprocess
from pathlib import Path


def spawn(case, *command, **options):
    """Starts a process with piped text streams. It is killed when the test ends."""
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                               stderr=subprocess.STDOUT, text=True, bufsize=1, **options)
    case.addCleanup(process.__exit__, None, None, None)
    case.addCleanup(process.kill)
    return process


def loopback_address():
    """HOST:PORT of a port that is free."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"127.0.0.1:{server.getsockname()[1]}"


def status_of(pid, key):
    """The first word of a line of /proc/PID/status, or None if there is no such process."""
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return None
    return next(line.split()[1] for line in lines if line.startswith(key + ":"))


def is_alive(pid):
    return status_of(pid, "State") not in (None, "Z", "X")


def descendants(pid):
    """Each comes before its own."""
    try:
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:  # It has just ended.
        return []
    children = map(int, " ".join(lists).split())
    return [found for child in children for found in [child, *descendants(child)]]


def megabytes(pid, field="VmRSS"):
    """Resident memory; with VmHWM, its peak."""
    return int(status_of(pid, field)) / 1024
