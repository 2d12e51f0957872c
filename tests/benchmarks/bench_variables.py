"""Huge arrays, and steps with full Locals."""
import re
import statistics

from harness import HOST_DEBUGGER, Case, build, line_of
from harness.bare import bare_at, report
from harness.processes import megabytes

SOURCE = "values.cpp"
LIBRARY = "standard.cpp"
CPP20 = ("-g", "-std=c++20")
LAST_PAGE = 10_000_000 - 100
ROUNDS = 15


def memory_of(app):
    """Of Lanewise and its debugger together."""
    return sum(map(megabytes, [app.process.pid, *app.children()]))


def list_commands(log, start):
    """A bulk read goes nowhere."""
    text = re.sub(r"/proc/\d+/fd/\d+", "/dev/null", log.read_bytes()[start:].decode())
    return re.findall(r"^\S+ > (-.*)", text, re.M)


def is_read(command):
    return not re.match("-exec-|-var-delete|-gdb-set", command)


class Variables(Case):
    def test_huge_array(self):
        app = self.run_to(SOURCE, "ready")
        app.do("watch big")
        before = memory_of(app)
        expanding = app.do("expand big")["ms"]
        jumping = [app.do(f"go-to-index {LAST_PAGE - 100 * n} big")["ms"]
                   for n in reversed(range(ROUNDS))]
        self.assertEqual(app.rows("watch-1")[-1]["value"], "9999999")
        growth = memory_of(app) - before

        with bare_at(SOURCE, "ready") as gdb:
            bare = [gdb.run(f"-var-create v{n} * big[{LAST_PAGE - 100 * n}]@100",
                            f"-var-list-children --all-values v{n}") for n in range(ROUNDS)]
        report("Expand 10,000,000 elements", [expanding], bare, "under 100 ms")
        report("Jump to their end", jumping, bare, "under 100 ms")
        print(f"# Memory added by both: {growth:.1f} MB (goal: under 20 MB)", flush=True)

    def test_step_with_locals(self):
        app = self.run_to(SOURCE, "fill")
        ours = [app.do("step-over")["ms"] for _ in range(ROUNDS)]
        self.assertGreater(len(app.rows("locals")), 20)
        with bare_at(SOURCE, "fill") as gdb:
            bare = [gdb.run("-exec-next") + gdb.run("-stack-list-variables --simple-values")
                    for _ in range(ROUNDS)]
        report("Host step with arrays, structs and containers in Locals", ours, bare, "+16 ms")

    def test_step_with_type_views(self):
        """The bare debugger is sent the very commands that Lanewise sent."""
        log = self.folder / "mi.log"
        app = self.start("--debugger", HOST_DEBUGGER, build(LIBRARY, *CPP20), "1", "1",
                         env={"LANEWISE_MI_LOG": log})
        app.do(f"break {LIBRARY}:{line_of(LIBRARY, 'crowded')}", "start", "delete-breakpoints")
        self.assertEqual(len(app.rows("locals")), 20)
        learning = [line for line in list_commands(log, 0) if re.search(r"\$_type\d+ = ", line)]
        steps = []
        for _ in range(ROUNDS):
            start = log.stat().st_size
            app.do("step-over", "sleep 0.1")
            steps.append(list_commands(log, start))
        app.close()

        # Without the log, which takes time to write.
        app = self.run_to(LIBRARY, "crowded", "1", "1", flags=CPP20)
        ours = [app.do("sleep 0.1", "step-over")["ms"] for _ in range(ROUNDS)]

        with bare_at(LIBRARY, "crowded", "1", "1", flags=CPP20) as gdb:
            gdb.run("-enable-pretty-printing", *learning)
            bare = [gdb.run("-exec-next") + gdb.run(*filter(is_read, step)) for step in steps]
        report(f"Host step with 20 containers, {len(steps[-1])} commands", ours, bare, "+16 ms")

    def page_through(self, marker):
        app = self.run_to(LIBRARY, marker, "1000000", flags=CPP20)
        app.do("watch doubles")
        for index in 0, 999_000, 499_000:
            first, *others = [app.do(f"go-to-index {index + 100 * n} doubles")["ms"]
                              for n in range(5)]
            self.assertEqual(app.rows("watch-1")[2]["value"], str(2 * (index + 400)))
            print(f"# A map of 1,000,000 ({marker}): to {index} in {first:.0f} ms, the next pages "
                  f"in {statistics.median(others):.0f} ms (goal: under 200 ms)", flush=True)

    def test_long_map(self):
        self.page_through("large")

    def test_map_filled_in_random_order(self):
        self.page_through("scattered")
