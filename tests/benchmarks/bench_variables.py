"""Huge arrays, and steps with full Locals."""
from harness import Case
from harness.bare import bare_at, report
from harness.processes import megabytes

SOURCE = "values.cpp"
LAST_PAGE = 10_000_000 - 100
ROUNDS = 15


def memory_of(app):
    """Of Lanewise and its debugger together."""
    return sum(map(megabytes, [app.process.pid, *app.children()]))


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
