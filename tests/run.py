#!/usr/bin/env python3
"""Runs test modules, classes or methods, and reports them as TAP.

    tests/run.py window.test_start window.test_locals.HostLocals.test_struct

With --cuda-gdb-only, only those that are marked needs_cuda_gdb.
"""
import sys
import unittest


class TapResult(unittest.TestResult):
    count = 0

    def report(self, outcome, test, directive="", details=""):
        self.count += 1
        print(f"{outcome} {self.count} {test.id()}{directive}")
        for line in details.splitlines():
            print("#", line)
        sys.stdout.flush()

    def addSuccess(self, test):
        self.report("ok", test)

    def addSkip(self, test, reason):
        self.report("ok", test, f" # SKIP {reason}")

    def addError(self, test, err):
        super().addError(test, err)
        self.report("not ok", test, details=self.errors[-1][1])

    addFailure = addError

    def addSubTest(self, test, subtest, err):
        if err is not None:
            self.addError(subtest, err)


def with_cuda_gdb(suite):
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from with_cuda_gdb(test)
        elif any(hasattr(part, "needs_cuda_gdb")
                 for part in (test, getattr(test, test.id().rpartition(".")[2]))):
            yield test


def main():
    names = [word for word in sys.argv[1:] if word != "--cuda-gdb-only"]
    suite = unittest.defaultTestLoader.loadTestsFromNames(names)
    if names != sys.argv[1:]:
        suite = unittest.TestSuite(with_cuda_gdb(suite))
    result = TapResult()
    suite.run(result)
    print(f"1..{result.count}")
    return 0 if result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main())
