"""What the Memory Checker must find in field.cu, findings.cu and stores.cu, by their source. The
tests run live on a GPU, and elsewhere on what was recorded there."""
import shutil
from pathlib import Path

from .faults import faulting_in, threads
from .tools import TESTS, line_of

LINES = ("-O3", "-g", "-lineinfo")
NO_LINES = ("-O3",)
DEBUG = ("-g", "-G")


def at(name, *markers):
    return [line_of(name, marker) for marker in markers]


def places_in(row):
    return [(place["role"], place["line"]) for place in row["places"]]


class Checks:
    """Needs check(name, scene, tool, flags), which returns an app that has run the check."""

    def test_field_race(self):
        app = self.check("field.cu", "race", "racecheck")
        race, = app.rows("memory-checker")
        write, read = at("field.cu", "race_write", "race_read")
        self.assertEqual((race["kind"], race["warning"], race["line"]), ("race", False, write))
        self.assertEqual(places_in(race), [("write", write), ("read", read)])
        self.assertEqual(app.do()["message"],
                         "The Memory Checker found 1 error in field. The run ended with code 0.")

    def test_field_unwritten(self):
        row, = self.check("field.cu", "unwritten", "initcheck").rows("memory-checker")
        self.assertEqual((row["file"], row["line"]), ("field.cu", line_of("field.cu", "scale")))
        self.assertIn("Uninitialized __global__ memory read", row["text"])

    def test_field_bad_mask(self):
        row, = self.check("field.cu", "bad-mask", "synccheck").rows("memory-checker")
        self.assertEqual((row["file"], row["line"], row["text"]),
                         ("field.cu", line_of("field.cu", "bad_mask"),
                          "Barrier error: Invalid arguments"))

    def test_field_overrun_comes_before_its_leaks(self):
        app = self.check("field.cu", "overrun", "leakcheck")
        error, call, leak = app.rows("memory-checker")
        self.assertEqual((error["line"], faulting_in(error)),
                         (line_of("field.cu", "scale"), threads([1000 % 256], block=1000 // 256)))
        self.assertEqual((call["kind"], leak["kind"], leak["function"], leak["text"]),
                         ("call", "leak", "main", "Leaked 8000 bytes in 2 allocations"))
        self.assertIn("found 2 errors in field. 2 allocations were never freed.",
                      app.do()["message"])

    def test_several_races_and_a_warning(self):
        app = self.check("findings.cu", "races", "racecheck", LINES)
        put, call, mirror, last, write, read = at(
            "findings.cu", "put", "write_left", "read_mirror", "write_last", "warp_write",
            "warp_read")
        found = [(row["warning"], places_in(row)) for row in app.rows("memory-checker")]
        self.assertIn((False, [("write", put), ("caller", call), ("read", mirror)]), found)
        self.assertIn((False, [("write", last), ("write", last)]), found)
        self.assertEqual(found[-1], (True, [("write", write), ("read", read)]))
        self.assertIn("has 1 warning", app.do()["message"])

    def test_a_race_in_a_library_has_the_users_lines(self):
        race, = self.check("findings.cu", "library", "racecheck", LINES).rows("memory-checker")
        first, second = at("findings.cu", "first_sum", "second_sum")
        write, read = places_in(race)
        self.assertEqual((race["file"], write), ("findings.cu", ("write", second)))
        # The line table of nvcc 13.0 gives the first call's code the second one's line.
        self.assertIn(read, [("read", first), ("read", second)])

    def test_races_without_lines(self):
        rows = self.check("findings.cu", "races", "racecheck", NO_LINES).rows("memory-checker")
        self.assertEqual({(row["file"], row["function"], row["warning"]) for row in rows},
                         {(None, "neighbours", False), (None, "within_warp", True)})

    def test_uninitialised_in_a_kernel_and_in_a_copy(self):
        read, copy = self.check("findings.cu", "unwritten", "initcheck", LINES).rows(
            "memory-checker")
        self.assertEqual([read["line"], copy["line"]], at("findings.cu", "gather", "copy_back"))
        self.assertEqual((faulting_in(read), copy["kind"]), (threads([30, 31]), "call"))

    def test_a_wrong_mask_in_an_inlined_function(self):
        row, = self.check("findings.cu", "barrier", "synccheck", LINES).rows("memory-checker")
        self.assertEqual(row["line"], line_of("findings.cu", "meet"))
        self.assertIn(threads([8])[0], faulting_in(row))

    def test_leaks_link_to_their_allocations(self):
        app = self.check("findings.cu", "leaks", "leakcheck", DEBUG)
        device, host = app.rows("memory-checker")
        allocate, leak, leak_host = at("findings.cu", "allocate", "leak", "leak_host")
        self.assertEqual((device["text"], places_in(device)),
                         ("Leaked 2400 bytes in 3 allocations",
                          [("allocation", allocate), ("caller", leak)]))
        self.assertEqual((host["line"], host["count"]), (leak_host, 1))
        self.assertIn("found no errors in findings. 4 allocations were never freed.",
                      app.do()["message"])


def first_stores(app):
    """For each finding: the kernel, the line, and its first store."""
    return [(row["function"], row["line"], *(row["stores"][0][key] for key in
             ("launch", "block", "thread", "type", "guess")))
            for row in app.rows("memory-checker") if row["stores"]]


def store(kernel, marker, launch, block, thread, kind, guess=False):
    return (kernel, line_of("stores.cu", marker), launch, *threads([thread], block=block)[0], kind,
            guess)


NANS = [
    store("root<__half>", "root", 3, 1, 7, "half"),
    store("root<__nv_bfloat16>", "root", 4, 1, 7, "bfloat16"),
    store("root<float>", "root", 5, 1, 7, "float"),
    store("double_root", "double_root", 6, 1, 7, "double"),
    store("vectors", "float4", 7, 0, 17, "float"),
    store("vectors", "half2", 7, 0, 17, "half"),
    store("pairs", "pair", 8, 1, 6, "float"),
]
INFINITY = store("invert", "invert", 10, 1, 6, "float")
COPY = store("copy", "copy", 9, 0, 71, "float", guess=True)


class Searches:
    """Needs search(name, scene, flags, action), which returns an app that has run the action."""

    def test_field_nan(self):
        app = self.search("field.cu", "nan", ("-O3", "-lineinfo"), "find-nan")
        finding = app.print("finding")
        self.assertEqual(
            [finding[key] for key in ("kernel", "launch", "file", "line", "block", "thread")],
            ["root", 277, "field.cu", 70, *threads([3000017 % 256], block=3000017 // 256)[0]])
        self.assertEqual(len(app.rows("memory-checker")), 1)

    def test_types_from_lines_and_code(self):
        app = self.search("stores.cu", "types", LINES, "find-nan inf")
        self.assertEqual(first_stores(app), [*NANS, INFINITY, COPY])
        self.assertEqual(app.rows("memory-checker")[-1]["text"],
                         "copy stores the integer 2147483647, or nan if it is a float (a guess)")

    def test_types_from_code_alone(self):
        app = self.search("stores.cu", "types", NO_LINES, "find-nan inf")
        self.assertEqual(
            [row[:1] + row[2:] for row in first_stores(app)],
            [row[:1] + row[2:] for row in [*NANS[:5], NANS[6], INFINITY, COPY]])

    def test_types_in_a_debug_build(self):
        app = self.search("stores.cu", "types", DEBUG, "find-nan inf")
        self.assertEqual(sorted(row[:1] + row[2:6] for row in first_stores(app)),
                         sorted(row[:1] + row[2:6] for row in [*NANS, INFINITY, COPY]))

    def test_look_alikes_are_no_nans(self):
        app = self.search("stores.cu", "look-alikes", LINES, "find-nan")
        self.assertEqual(app.rows("memory-checker"), [])
        self.assertIn("No store of a NaN was found in stores. 2 launches were searched.",
                      app.do()["message"])

    def test_a_function_that_is_not_inlined(self):
        for flags in LINES, DEBUG:
            app = self.search("stores.cu", "loop", flags, "find-nan")
            self.assertEqual(first_stores(app), [store("rows", "keep", 2, 0, 7, "float")])

    def test_a_graph(self):
        """Its two kernels are launches 3 to 10. Each turn makes more of the input negative."""
        app = self.search("stores.cu", "graph", LINES, "find-nan")
        row, = app.rows("memory-checker")
        self.assertEqual(row["function"], "root<float>")
        self.assertEqual([each["launch"] for each in row["stores"]][:4], [5, 7, 7, 9])


def unpack(name, scene, flags, folder):
    """Puts what tests/findings/record has kept of a scene into an empty folder."""
    build = {LINES: "-lines", NO_LINES: "-plain", DEBUG: "-debug"}.get(flags, "")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.unpack_archive(TESTS / f"findings/{Path(name).stem}{build}-{scene}.tar.xz", folder)
