"""How long the main loop of a window was kept from its input."""
import contextlib

from .app import Case
from .tools import build


class StallMeter:
    def __init__(self, folder):
        self.log = folder / "stalls"
        self.env = {"LD_PRELOAD": str(build("stall_meter.c", "-shared", "-fPIC", "-O2")),
                    "STALL_LOG": str(self.log)}

    @contextlib.contextmanager
    def watch(self, work):
        """Prints the longest turn of the loop, as a TAP comment."""
        self.log.write_text("")
        yield
        turns = [tuple(map(float, line.split())) for line in self.log.read_text().splitlines()]
        passed, computed = map(max, zip((1, 1), *turns))
        print(f"# Longest stall, {work}: {passed:.1f} ms, or {computed:.1f} ms of computing "
              "(goal: under 50 ms)", flush=True)


class Watched(Case):
    """Its windows have a meter: with self.meter.watch(work): …"""

    def start(self, *arguments, env=None):
        self.meter = StallMeter(self.folder)
        return super().start(*arguments, env={**self.meter.env, **(env or {})})
