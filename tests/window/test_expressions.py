"""Seeded expressions, conditions and assignments, checked against the compiler.

    LANEWISE_TEST_SEED="2 3 4" LANEWISE_TEST_EXPRESSIONS=500 tests/run.py window.test_expressions
"""
import lzma
import re

from harness import CUDA_GDB, HOST_DEBUGGER, CliCase, needs_cuda_gdb
from harness.differential import (COUNT, SEEDS, Outcome, assert_none, check_assignments,
                                  check_conditions, check_watches, find_wrong_lanes,
                                  find_wrong_watches, read_warp_watches, read_watches)
from harness.tools import TESTS


class Host(CliCase):
    debugger = HOST_DEBUGGER

    def each_seed(self, check, count):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                check(self, self.debugger, False, seed, count)

    def test_watches(self):
        self.each_seed(check_watches, COUNT)

    def test_conditions_and_tracepoints(self):
        self.each_seed(check_conditions, COUNT // 3)

    def test_assignments(self):
        self.each_seed(check_assignments, COUNT // 3)


@needs_cuda_gdb
class WithCudaGdb(CliCase):
    def test_host_conditions(self):
        """Here a host pointer may lead to a GPU, so the debugger is given more to test."""
        for seed in SEEDS:
            check_conditions(self, CUDA_GDB, False, seed, COUNT // 6)

    def test_a_cast_in_a_branch_that_is_not_taken(self):
        app = self.open_dump("expressions")
        self.assertEqual(app.watch("1 ? 5 : *((const float *)(const char *)to_shared + 2)"), ["5"])

    def test_watch_and_warp_watch_on_a_dump(self):
        """The program went on after the dump was taken, and its results were kept with it."""
        record = lzma.decompress((TESTS / "dumps/expressions.txt.xz").read_bytes()).decode()
        expressions = re.findall(r"^KEEP\(\d+, (.*)\)$", record, re.MULTILINE)
        outcome = Outcome(record[record.index("result "):])
        self.assertEqual(len(expressions), len(outcome.results))

        app = self.open_dump("expressions")
        app.do("focus lane 5")
        wrong = find_wrong_watches(expressions, read_watches(app, expressions), outcome, 5)
        wrong += find_wrong_lanes(expressions, read_warp_watches(app, expressions[:50]), outcome)
        assert_none(self, wrong, len(expressions) // 5)
