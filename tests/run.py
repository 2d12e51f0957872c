#!/usr/bin/env python3
"""Runs test modules, classes or methods, and reports them as TAP.

    tests/run.py window.test_start window.test_locals.HostLocals.test_struct
"""
import sys
import unittest


class TapResult(unittest.TestResult):
    count = 0

    def report(self, verdict, test, directive="", details=""):
        self.count += 1
        print(f"{verdict} {self.count} {test.id()}{directive}")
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


def main():
    result = TapResult()
    unittest.defaultTestLoader.loadTestsFromNames(sys.argv[1:]).run(result)
    print(f"1..{result.count}")
    return 0 if result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main())
