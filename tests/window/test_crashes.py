"""Crashes of release builds, from their dumps."""
import re

from harness import (CUDA_GDB, PROGRAMS, Case, CliCase, display, dump, line_of,
                     needs_cuda_gdb)
from harness.crashes import (ASSERTS, CONST_FLOAT, FILE, MIXED, TRACED, at, check_assert,
                             check_mixed, check_nested, check_traced)


def place(status):
    return status["function"], status["line"]


@needs_cuda_gdb
class Reports(CliCase):
    def report(self, name):
        app = self.open_dump(name)
        report = app.print("diagnosis")
        self.finish(app)
        return report

    def test_addresses_are_traced(self):
        for scene in TRACED:
            with self.subTest(scene):
                check_traced(self, scene, self.report(f"crashes-{scene}"))

    def test_a_wild_pointer_is_told_from_a_freed_one(self):
        self.assertRegex(self.report("wild-bulk")["summary"],
                         f"argument 1 {CONST_FLOAT} is itself not mapped, and lies 256 GiB past "
                         "argument 2")

    def test_arguments(self):
        for name, has_names in ("crashes-bare-mixed", False), ("crashes-debug-mixed", True):
            with self.subTest(name):
                report = self.report(name)
                check_mixed(self, report["arguments"])
                self.assertEqual([argument["name"] for argument in report["arguments"]],
                                 [name if has_names else None for name, _, _ in MIXED])
                self.assertEqual((report["grid"], report["block"]), ("(1,2,1)", "(8,1,1)"))

    def test_arguments_of_more_than_4_kib(self):
        arguments = self.report("crashes-large")["arguments"]
        self.assertEqual([(argument["type"], argument["size"]) for argument in arguments],
                         [("Table", 5000), ("float *", 8), ("View", 16)])
        self.assertRegex(arguments[2]["value"], r"^\{0x00000400, ")

    def test_no_type_is_guessed(self):
        app = self.open_dump("crashes-plain")
        self.assertEqual([(argument["type"], argument["size"])
                          for argument in app.print("diagnosis")["arguments"]],
                         [(None, 8)] * 3 + [(None, 4)])
        shown = app.print("locals")
        self.assertEqual([(row["type"], int(row["value"], 16)) for row in shown["rows"][-2:]],
                         [("8 bytes", 1 << 36), ("4 bytes", 4)])
        self.assertIn("does not tell the types", shown["notice"])

    def test_asserts(self):
        dumps = {"assert": ["assert", "assert-light"], "assert-apart": ["bare-assert"]}
        for scene in ASSERTS:
            for name in dumps.get(scene, [scene]):
                with self.subTest(name):
                    check_assert(self, scene, self.report(f"crashes-{name}"))
        self.assertEqual(self.report("assert")["assertion"],
                         {"expression": "threadIdx.x != 5", "file": "lab.cu", "line": 81,
                          "function": "void failed_assert()"})

    def test_a_dump_without_memory(self):
        report = self.report("crashes-freed-light")
        self.assertIsNone(report["faulting"])
        self.assertRegex(report["summary"], f"computed from argument 2 {CONST_FLOAT}\\.$")
        self.assertEqual(report["arguments"][3]["value"], "1000")
        self.assertRegex(report["notes"], "lacks global memory.*shared memory.* leave "
                                          "skip_global_memory, skip_shared_memory")

    def test_cupys_source_is_found_in_its_cache(self):
        name = self.report("cupy-gather")["file"]
        text = re.search(r'Kernel\("""(.*?)"""', (PROGRAMS / "cupy_gather.py").read_text(), re.S)[1]
        (self.folder / name).write_text(text)
        self.has_window = True
        app = self.start("--debugger", CUDA_GDB, "--core", dump("cupy-gather"),
                         env={"CUPY_CACHE_DIR": str(self.folder)})
        app.print("diagnosis")
        self.assertIn("in[(threadIdx.x == 4) * step]", app.print("source")["text"])

    def test_cupy_is_told_to_keep_its_sources(self):
        script = self.folder / "script.py"
        script.write_text("import os\n"
                          "open(__file__ + '.out', 'w').write(' '.join(os.environ[name] for name in"
                          " ('CUPY_CACHE_SAVE_CUDA_SOURCE', 'CUPY_CACHE_DIR')))\n")
        for env, folder in ({}, "/lanewise/cupy"), ({"CUPY_CACHE_DIR": "/mine"}, "/mine"):
            with self.subTest(folder):
                app = self.start("--debugger", CUDA_GDB, script, env=env)
                self.assertEqual(app.do("start")["state"], "exited")
                self.assertRegex((self.folder / "script.py.out").read_text(), f"^1 .*{folder}$")
                self.finish(app)


@needs_cuda_gdb
class Docks(Case):
    def test_the_inline_chain(self):
        app = self.open_dump("crashes-nested")
        report = app.print("diagnosis")
        check_nested(self, report["frames"])
        check_nested(self, app.rows("call-stack"))
        self.assertEqual((report["file"], report["line"]), at("load"))
        self.assertEqual(place(app.do()), ("load", line_of(FILE, "load")))
        self.assertIn("{}:{}".format(*at("load")), app.print("output")["text"])

        app.do("show call-stack")
        app.click("call-stack", "Filter::apply", count=2)
        app.until(lambda: place(app.do()), ("Filter::apply", line_of(FILE, "apply")))
        self.assertEqual(app.print("source")["line"], line_of(FILE, "apply"))
        self.assertEqual([row["selected"] for row in app.rows("call-stack")].index(True), 3)
        self.assertEqual(place(app.do("frame 4")), ("nested", line_of(FILE, "nested")))
        self.assertEqual(app.rows("locals")[-1]["value"], str(1 << 36))

    def test_arguments(self):
        app = self.open_dump("crashes-mixed")
        app.print("diagnosis")
        self.assertIsNone(app.find("diagnosis", "Arguments"))
        app.click("diagnosis", "mixed<<<(1,2,1), (8,1,1)>>>")
        self.assertTrue(app.locate("diagnosis", "Arguments"))
        app.click("diagnosis", "Copy Report")
        app.until(lambda: "  argument 2 (short) = -7\n" in display.clipboard())

        app.do("show locals")
        check_mixed(self, app.rows("locals")[4:])
        app.click("locals", "argument 5", count=2)
        app.until(lambda: [row["value"] for row in app.rows("locals") if row["depth"] > 0], ["0"])
