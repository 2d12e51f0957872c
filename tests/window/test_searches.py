"""Find First NaN and Find Writer. The patch is really built, and a stand-in hands out what it has
written on a GPU."""
import os
import shutil
import unittest

from harness import CUDA_GDB, PROGRAMS, Case, CliCase, build, display, line_of, needs_cuda_gdb
from harness.faults import SANITIZER
from harness.findings import DEBUG, LINES, Searches, first_stores, store, unpack
from harness.recorder import driver_flags
from harness.tools import CACHE, FETCHED, NVCC

API = SANITIZER or shutil.which("compute-sanitizer", path=FETCHED / "compute-sanitizer/bin")
needs_api = unittest.skipUnless(NVCC and (API or os.environ.get("CI")),
                                "needs nvcc and the Compute Sanitizer API")
END = line_of("replayed_stores.c", "end")


class Replay:
    def setUp(self):
        super().setUp()
        self.replay = self.folder / "replay"
        folders = [os.path.dirname(API), os.path.dirname(CUDA_GDB), os.environ["PATH"]]
        self.env = {"PATH": os.pathsep.join(folders), "REPLAY": str(self.replay),
                    "XDG_CACHE_HOME": str(CACHE)}

    def command(self, name, scene, flags, *arguments):
        unpack(name, scene, flags, self.replay)
        program = shutil.copy(build("replayed_stores.c", *driver_flags()), self.folder / "stores")
        return ["--debugger", CUDA_GDB, "--source-dir", PROGRAMS, program, *arguments]

    def open(self, *scene):
        return self.start(*self.command(*scene), env=self.env)

    def stop_after_allocating(self):
        app = self.open("stores.cu", "writers", DEBUG)
        app.do(f"break replayed_stores.c:{END}", "start")
        return app

    def assert_range(self, app, text):
        """Its size, how many of that size come before it, the offset and the length."""
        app.until(lambda: f"range: {text};" in app.print("terminal")["text"])
        app.until(lambda: app.do()["state"], "exited")


@needs_api
@needs_cuda_gdb
class Recorded(Replay, Searches, CliCase):
    def search(self, name, scene, flags, action):
        app = self.start(*self.command(name, scene, flags), env=self.env)
        app.do(action)
        return app

    def test_writers(self):
        app = self.stop_after_allocating()
        status = app.do("find-writer out[70]")
        self.assert_range(app, "1024 1 280 4")
        self.assertIn("Found 6 writes to the 4 bytes at offset 280 of an allocation of 1024 bytes.",
                      status["message"])
        self.assertEqual(
            [(row["function"], [(each["launch"], each["value"]) for each in row["stores"]])
             for row in app.rows("memory-checker")],
            [("cudaMemset", []), ("add", [(2, "1"), (3, "3"), (4, "6")]), ("cudaMemcpy", []),
             ("count", [(5, None)])])
        self.assertEqual(app.print("finding")["launch"], 2)
        app.do("finding 2 3")
        self.assertEqual(app.print("finding")["launch"], 4)

        with self.subTest("this program ends before that launch, and passes its breakpoint"):
            status = app.do("debug-finding")
            self.assertEqual(status["banner"], "This run went differently from the search. "
                                               "It has not come to launch 4.")
            self.assertEqual(app.do("start")["line"], END)
        app.do("find-writer in + 3,[2 * 5]")
        self.assert_range(app, "1024 0 12 40")

    def test_a_wrapper_script_is_searched_and_debugged(self):
        *options, program = self.command("stores.cu", "writers", DEBUG)
        wrapper = self.folder / "run.sh"
        wrapper.write_text(f"#!/bin/sh\n{program}\n")
        wrapper.chmod(0o755)
        app = self.start(*options, wrapper, env=self.env)
        app.do(f"break replayed_stores.c:{END}", "start", "find-writer out[70]")
        self.assertIn("not come to launch 4", app.do("finding 2 3", "debug-finding")["banner"])

    def test_stores_that_are_not_seen_matter_only_before_the_first_nan(self):
        for launch, matters in (1, True), (3, False):
            app = self.open("stores.cu", "padding", LINES)
            with next(self.replay.glob("*.stores")).open("a") as log:
                log.write(f"unseen {launch} _Z4gemmPf\n")
            self.assertEqual(f"not seen; the first is gemm, in launch {launch}."
                             in app.do("find-nan")["message"], matters)

    def test_an_endless_program_is_ended(self):
        app = self.open("stores.cu", "padding", LINES, "endless")
        self.assertRegex(app.do("find-nan")["message"], "^The first NaN .* was ended soon after")

    def fails(self, lines, cause, scene="writers", flags=DEBUG):
        done = self.script(lines, *self.command("stores.cu", scene, flags), env=self.env)
        self.assertEqual(done.returncode, 1)
        self.assertIn(cause, done.stderr)

    def test_what_cannot_be_done(self):
        stop = [f"break replayed_stores.c:{END}", "start"]
        self.fails(["find-writer out[0]"], "at a stop where the memory has been allocated")
        self.fails([*stop, "find-writer on_host[1]"], "is in no allocation")
        self.fails([*stop, "find-writer out + 250,7"], "Only 24 bytes")
        self.fails(["find-nan all"], "takes “inf”")
        self.env["REPLAY"] = "/nowhere"
        self.fails(["find-nan"], "could not check stores. It did not start CUDA.")
        self.env["PATH"] = f"{PROGRAMS}:{self.env['PATH']}"
        self.fails(["find-nan"], "needs the Compute Sanitizer API")


@needs_cuda_gdb
class StoredValues(CliCase):
    def test_a_registers_bits_as_a_float(self):
        expected = {
            "__int_as_float($R4 & 0 | 0x3fc00000)": "1.5", "__uint_as_float(-1)": "nan",
            "__ushort_as_half(0xc0003c00 >> 16)": "-2", "__ushort_as_bfloat16(0x3f80)": "1",
            "__hiloint2double(0x40000000, $R4 * 0)": "2", "__longlong_as_double(0)": "0",
            "__int_as_float($R4) == __int_as_float((int)$R4)": "true"}
        app = self.open_dump("misaligned-release")
        app.do(*(f"watch {expression}" for expression in expected))
        self.assertEqual({row["name"]: row["value"] for row in app.rows("watch-1")}, expected)


@needs_api
@needs_cuda_gdb
class Window(Replay, Case):
    def test_ignoring_a_harmless_place(self):
        pad = store("pad", "pad", 2, 0, 0, "float", guess=True)
        root = store("root<float>", "root", 3, 1, 7, "float")
        app = self.open("stores.cu", "padding", LINES)
        app.menu("CUDA", "Find First NaN")
        app.until(lambda: first_stores(app), [pad, root])
        app.click("memory-checker", "(2,0,0)")
        app.until(lambda: app.print("finding")["thread"], "(2,0,0)")
        display.keep_screenshot("nans")

        app.click("memory-checker", "Ignore")
        app.until(lambda: first_stores(app), [root])
        self.assertIn("1 place is ignored.", app.do()["message"])
        app.click("memory-checker", f"stores.cu:{root[1]}")
        app.until(lambda: app.print("source")["cursor"], root[1])
        app.click("memory-checker", "Other Checks")
        app.menu("Stop Ignoring Places")
        app.until(lambda: first_stores(app), [pad, root])

    def test_find_writer_in_each_dock(self):
        app = self.stop_after_allocating()
        for lines, place, expected in (
                (["watch out[70]", "show watch-1"], ("watch-1", "out[70]"), "1024 1 280 4"),
                (["set-value room[2] := 77", "memory room"], ("memory-1", "77"), "8192 0 8 4"),
                (["array in", "array-shape 4, 8"], ("array", "cell 2,3"), "1024 0 76 4"),
                (["set-value in[9] := 55", "array-view table"], ("array", "55"), "1024 0 36 4")):
            app.do(*lines)
            app.click(*place, button=3)
            app.menu("Find Writer")
            self.assert_range(app, expected)
            display.keep_screenshot("writers")
            app.do("start")
