"""Every variable of every frame has the value that the source gives, or `???`."""
import shutil
import subprocess
import unittest

from harness import HOST_DEBUGGER, PROGRAMS, CliCase, cuda_gdb_version, needs_cuda_gdb, rows_by_name
from harness.differential import is_unknown
from harness.known_registers import HIGH, check_frames
from harness.warp import WarpTable, each, grid_texts


@needs_cuda_gdb
class Dumps(CliCase):
    def check(self, scene, thread, floor, *wanted, t=None):
        """At least `floor` values are shown, with the wanted ones among them."""
        app = self.open_dump(f"registers-{scene}")
        app.do(f"focus thread ({thread},0,0)")
        shown = check_frames(self, app, thread if t is None else t)
        self.assertGreaterEqual(len(shown), floor, shown)
        self.assertLessEqual(set(wanted), set(shown))
        return app

    def test_a_failed_assert(self):
        app = self.open_dump("dead-register")
        self.assertEqual(app.do()["thread"], "(50,0,0)")
        values = rows_by_name(app.rows("locals"))
        self.assertEqual((values["index"], values["count"]), ("???", "50"))
        self.assertEqual(app.watch("index", "index + 1", "count"), ["???", "???", "50"])
        self.assertEqual(WarpTable.of(app, "index").cells("index", "text")[18:], ["???"] * 14)

    def test_what_callees_saved_outlasts_an_assert(self):
        self.check("assert", 5, 12, "calls.t", "calls.wide", "calls.real", "calls.pair", t=37)

    def test_callers_around_an_inlined_frame(self):
        app = self.check("calls", 3, 22, "leaf.own_real", "inlined.given", "calls.narrow")
        self.assertEqual(app.watch("wide + early", "*mine", "pair.second", "real * 2"),
                         [str(2 * HIGH + 1006), "6003", "5503", "13"])
        # The callee's copy has the same contents.
        own, = app.watch("(long)&pair.first & 0xffffff")
        app.do("frame 3")
        copy, = app.watch("(long)&copy.first & 0xffffff")
        if cuda_gdb_version() >= (12, 9) or not (is_unknown(own) and is_unknown(copy)):
            self.assertGreater(int(own), int(copy))

        app.do("frame 4")
        table = WarpTable.of(app, "wide", "real", "*mine")
        self.assertEqual(table.texts("wide"), each(lambda t: 2 * HIGH + t))
        self.assertEqual(table.texts("real"), each(lambda t: 3.5 + t))
        self.assertEqual(table.texts("*mine"), each(lambda t: 6000 + t))
        self.assertEqual(grid_texts(app, "early"), each(lambda t: 1000 + t))

    def test_recursion(self):
        self.check("recursion", 7, 17, "descend.mark")

    def test_spills(self):
        self.check("spills", 9, 27, "spills.v10", "spills.w19")

    def test_members_and_references(self):
        if cuda_gdb_version() < (12, 9):
            self.skipTest("this cuda-gdb cannot follow a reference that is in a register")
        app = self.check("methods", 2, 14, "Counter::count.wide", "Counter::count.zero")
        app.do("frame 2")
        self.assertEqual(app.watch("start", "this->start + wide"), ["1302", str(2 * HIGH + 1304)])

    def test_half_of_a_variable_and_lanes_that_diverged(self):
        app = self.check("paths", 0, 3, "paths.t", "paths.sum")
        self.assertEqual(app.watch("only_even"), ["???"])
        app.do("focus thread (1,0,0)")
        self.assertIn("paths.t", check_frames(self, app, 1))

    def test_an_assignment_that_the_compiler_dropped(self):
        self.check("unread", 4, 3, "unread.t", "unread.i")

    def test_other_warps_are_inside_printf(self):
        app = self.check("prints", 255, 5, "prints.early", "prints.wide")
        self.assertEqual(grid_texts(app, "early"),
                         ["<other>"] * 224 + each(lambda t: 1000 + t, range(224, 256)))

    def test_a_load_that_failed(self):
        self.check("load", 37, 4, "bad_load.source", "bad_load.before")

    def test_a_warp_that_ran_on_after_a_store(self):
        self.check("store", 37, 3, "bad_store.steady")


class OptimisedCallers(CliCase):
    def check(self, compiler):
        program = self.folder / "callers"
        subprocess.run([compiler, "-gdwarf-4", "-O1", PROGRAMS / "callers.cpp", "-o", program],
                       check=True)
        app = self.start("--debugger", HOST_DEBUGGER, program)
        app.do("start")
        expected = {"stop": {"a": "1011", "b": "1011", "c": "1022.5"},
                    "overwrite": {"a": "11", "b": "11", "c": "22.5"},
                    "Owner::pass": {"spent": "11", "real": "22.5", "kept": "44"}}
        for level, (function, values) in enumerate(expected.items()):
            self.assertEqual(app.do(f"frame {level}")["function"], function)
            shown = rows_by_name(app.rows("locals"))
            for name, value in values.items():
                self.assertIn(shown[name], (value, "???"), f"{name} in {function}")
        self.assertEqual(shown["kept"], "44")
        return app

    def test_gcc(self):
        self.check("g++")

    @unittest.skipUnless(shutil.which("clang++"), "clang is not installed")
    def test_clang(self):
        self.check("clang++")

    @unittest.skipUnless(shutil.which("clang++"), "clang is not installed")
    def test_watches(self):
        texts = self.check("clang++").watch("spent + 1", "real", "member")
        for text, value in zip(texts, ("12", "22.5", "44")):
            self.assertIn(text, (value, "???"))
