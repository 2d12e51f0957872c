"""An expression means what it does in C++: in a watch, in a condition, and as a value to write."""
import re

from harness import CUDA_GDB, CliCase, build, line_of, needs_cuda_gdb, needs_nvcc, rows_by_name
from harness.known_values import check_watches, children
from harness.tools import CALLING_DEBUGGER, HAS_GPU, HOST_DEBUGGER
from harness.warp import WarpTable, each, find_thread

SOURCE = "arithmetic.cpp"
LOOP = line_of(SOURCE, "loop")


class Watches(CliCase):
    def test_promotions_and_signed_zeros(self):
        app = self.run_to(SOURCE, "ready")
        check_watches(self, app, {
            "bf.low - 6": "-1", "bf.mid < bf.low": "true", "bf.inner.low - 6": "4294967295",
            "colour - 1": "-1", "fixed - 1": "4294967295", "counter.inherited - 2": "-1",
            "fabs(-0.0f)": "0", "-(d - 1)": "-0", "1 / -(d - 1)": "-inf",
            "n ? -1 : 1u": "4294967295",
            "(n ? 1 : 2.0) / 2": "0.5", "(unsigned long)1e19": "10000000000000000000",
            "(wide << 100) / 3 >> 90": "341", "float(n) / 4": "0.25", "!none": "true",
            "1 << 32": re.compile("undefined"), "(int)1e10": re.compile("outside the range"),
            "n / 0": re.compile("by zero"), "n || nothing": re.compile("nothing"),
        })
        app.do(f"break {SOURCE}:{line_of(SOURCE, 'method')}", "continue")
        check_watches(self, app, {"own - 3": "-1", "inherited - 3": "-2"})

    @needs_cuda_gdb
    def test_names_that_cuda_gdb_takes_for_its_functions(self):
        app = self.run_to(SOURCE, "ready", debugger=CUDA_GDB)
        check_watches(self, app, {
            "abs": "4", "abs(1 - abs)": "3", "fmod.floor + fmod.ceil[1]": "16",
            "abs(" * 40 + "-abs" + ")" * 40: "4",
        })
        app.do("expand fmod", "set-value abs := 6")
        rows = app.rows("locals")
        self.assertEqual(rows_by_name(rows)["abs"], "6")
        self.assertEqual(children(rows, "fmod"), [("floor", "7"), ("ceil", "{8, 9}")])

    @needs_cuda_gdb
    def test_generic_addresses_and_offsets(self):
        app = self.open_dump("spaces")
        check_watches(self, app, {
            "&p[3] - tile": "3", "&p[3] == &tile[3]": "true", "&tile[5] - &p[2]": "3",
            "(char *)p - (char *)&tile[1]": "-4", "(count ? tile : p) == p": "true",
            "(size_t)p - (size_t)tile": re.compile("^0$|knows only the offset"),
            "p == data": "false", "!tile": "false",
        })
        self.assertIn("thread (9,0,0) matches", find_thread(app, "&p[threadIdx.x] == &tile[9]"))

        app = self.open_dump("types")
        app.do("frame 1")
        check_watches(self, app, {"&mine.samples[1] - own": "1", "flags.low - 6": "-1",
                                  "axis - 3": "-1", "&shared_cell == tile.cells": "true",
                                  "cells->phase == physics::Phase::Liquid": "true",
                                  "mine.phase == Phase::Gas": "false", "axis == Z": "true",
                                  "mine[0]": re.compile("no such operator")})

    @needs_cuda_gdb
    def test_numba_arrays(self):
        """The kernel is about to add each thread's square."""
        app = self.open_dump("numba")
        self.assertEqual(WarpTable.of(app, "data[index] + index").texts("data[index] + index"),
                         each(lambda lane: lane))
        check_watches(self, app, {"data[-1]": ("0", "global"), "data[64]": re.compile("of 64"),
                                  "data[0, 0]": re.compile("each of its axes")})


class Conditions(CliCase):
    def stops(self, location, condition, watch="i", debugger=None):
        app = self.open_program(SOURCE, debugger=debugger)
        found = []
        status = app.do(f"break {location} if {condition}", "start")
        while status["state"] == "stopped":
            found += app.watch(watch)
            status = app.do("continue")
        self.assertIsNone(app.rows("breakpoints")[0]["error"])
        return found

    def test_as_in_watch(self):
        for condition, expected in [("bf.low - 1 < 0", ["3"]), ("v[1] == 2", ["2"]),
                                    ("colour - 1 < 0 && i > 0", ["2"]), ("fixed - 1 < 0", []),
                                    ("!(v.size() - v[1] > 1)", ["2", "3"])]:
            with self.subTest(condition):
                self.assertEqual(self.stops(f"{SOURCE}:{LOOP}", condition), expected)

    def test_each_instance_has_its_own_types(self):
        """An int is 0 to 3, a double 0.5 to 3.5, and a Colour RED or GREEN."""
        self.assertEqual(self.stops("halve", "value - 1 < 0", "value"), ["0", "0.5", "RED", "RED"])

    def test_functions_are_called_once(self):
        for condition, expected in [("next_number() == 3", ["2"]),
                                    ('(int)strcmp(names[i], "two") == 0 || bf.low - 1 < 0',
                                     ["2", "3"])]:
            with self.subTest(condition):
                self.assertEqual(self.stops(f"{SOURCE}:{LOOP}", condition,
                                            debugger=CALLING_DEBUGGER), expected)

    def test_a_step_passes_a_condition_that_does_not_hold(self):
        app = self.run_to(SOURCE, "loop")
        status = app.do("break halve if value > 100", "step-over")
        self.assertEqual((status["function"], status["line"]), ("main", LOOP - 5))


@needs_nvcc
@needs_cuda_gdb
class DeviceFunctions(CliCase):
    def test_a_breakpoint_that_waits_for_its_module_stops_in_no_host_function(self):
        """The next host code after the method is fill(), which main calls."""
        app = self.open_program("types.cu")
        status = app.do(f"break types.cu:{line_of('types.cu', 'method')}", "start")
        self.assertEqual(app.rows("breakpoints")[0]["hits"], int(HAS_GPU))
        self.assertEqual(status["line"] == line_of("types.cu", "method"), HAS_GPU)


class Writes(CliCase):
    def test_values_are_written_as_typed(self):
        app = self.run_to(SOURCE, "ready")
        for name, typed, shown in [
                ("d", "nan", "nan"), ("d", "-0.0", "-0"), ("d", "-inf", "-inf"),
                ("f", "nan", "nan"),
                ("f", "1e-45", "1e-45"), ("d", "1.7976931348623157e+308", None),
                ("e", "0.1", None), ("ul", "1e19", "10000000000000000000"),
                ("ul", "18446744073709551615", None), ("n", "0xffffffff", "-1"),
                ("n", "-2147483648", None), ("c", "65 'A'", None), ("c", "'\\n'", "10 '\\n'"),
                ("w", "19990 L'世'", None),
                ("wide", "-170141183460469231731687303715884105728", None),
                ("bf.mid", "-16", None), ("colour", "GREEN", None), ("n", "d > 0 ? 2.9 : 1", "2")]:
            with self.subTest(f"{name} := {typed}"):
                app.do(f"set-value {name} := {typed}")
                self.assertEqual(app.watch(name), [shown or typed])

        app.do(f"set-value text := {app.watch('names[2]')[0]}", "set-value d := nan",
               "set-value f := -0", "set-value f := -0.0", "step-over", "step-over")
        self.assertRegex(app.print("terminal")["text"],
                         r"\bnan -0 0.10{19}1 18446744073709551615 -134217728 2 10 19990 two")

    def test_what_would_be_written_otherwise_is_refused(self):
        ready = f"break {SOURCE}:{line_of(SOURCE, 'ready')}"
        for assignment, cause in [("d := 1,5", "“,” is not expected"),
                                  ("n := 1.5", "cannot hold 1.5"),
                                  ("n := 3000000000", "cannot hold"),
                                  ("bf.low := 8", "cannot hold"),
                                  ("f := 1e39", "cannot hold"), ("n := nan", "outside the range"),
                                  ("n := text", "takes a number"), ("limit := 4", "const")]:
            with self.subTest(assignment):
                done = self.script([ready, "start", f"set-value {assignment}"],
                                   "--debugger", HOST_DEBUGGER, build(SOURCE))
                self.assertEqual(done.returncode, 1)
                self.assertIn(cause, done.stderr)
