"""Crashes of release builds, live: arguments, asserts, run-time sources and the record."""
import shutil
import subprocess

from harness import CUDA_GDB, PROGRAMS, Case, display, line_of, needs_gpu
from harness.crashes import (ASSERTS, FILE, at, check_assert, check_mixed, check_nested,
                             check_traced, places)

# The host's lines take -g, which leaves the kernels optimised.
RELEASE = ("-g", "-O3", "-lineinfo")


@needs_gpu
class Crashes(Case):
    def crash(self, scene):
        app = self.open_program(FILE, scene, flags=RELEASE)
        app.do("start")
        report = app.print("diagnosis")
        print("#", scene, report["summary"], report["notes"])
        return app, report

    def test_addresses_are_traced(self):
        for scene in "overflow", "large", "misaligned-pointer", "pinned":
            with self.subTest(scene):
                app, report = self.crash(scene)
                self.finish(app)
                check_traced(self, scene, report)

    def test_an_overflow_in_a_large_buffer(self):
        _, report = self.crash("overflow-real")
        self.assertRegex(report["summary"], r"^thread \(31,0,0\) .* the index is 2\^32 too small")

    def test_arguments(self):
        app, report = self.crash("mixed")
        check_mixed(self, report["arguments"])
        check_mixed(self, app.rows("locals")[4:])
        self.assertEqual(places(report["launched_at"]), [at("launch_mixed")])

    def test_the_stack_goes_on_to_the_launch(self):
        app, _ = self.crash("nested")
        rows = app.rows("call-stack")
        check_nested(self, rows)
        self.assertEqual(places(row for row in rows if row["launch"]), [at("launch_nested")])

    def test_asserts(self):
        for scene in ASSERTS:
            with self.subTest(scene):
                app, report = self.crash(scene)
                self.finish(app)
                check_assert(self, scene, report)

    def test_use_after_free(self):
        app, report = self.crash("freed")
        display.keep_screenshot("use-after-free")
        check_traced(self, "freed", report)
        block = report["allocation"]
        self.assertEqual((block["size"], block["freed"]), (4 << 20, True))
        self.assertEqual(places(block["allocated_at"]), [at("allocate"), at("allocate_scratch")])
        self.assertEqual(places(block["freed_at"]), [at("free_scratch")])
        self.assertEqual(places(report["launched_at"]), [at("launch_freed")])

    def test_the_scenes_of_field(self):
        def summarise(scene):
            app = self.open_program("field.cu", scene, flags=RELEASE)
            app.do("start")
            summary = app.print("diagnosis")["summary"]
            self.finish(app)
            return summary

        allocated, freed, launched = (f"field.cu:{line_of('field.cu', marker)}"
                                      for marker in ("allocate_x", "free_x", "launch_freed"))
        self.assertIn(f"read 4 bytes inside a 4 MiB block that was allocated at {allocated} and "
                      f"freed at {freed}; launched from {launched}", summarise("freed"))
        self.assertRegex(summarise("wild-bulk"),
                         r"^thread \(0,0,0\) read 1024 bytes .* 256 GiB past")

    def test_use_after_free_in_a_pool(self):
        _, report = self.crash("pool")
        self.assertIn("read 4 bytes inside a 64 MiB block that was allocated at {}:{} and freed at "
                      "{}:{}".format(*at("allocate_pooled"), *at("free_pooled")), report["summary"])

    def test_use_after_free_in_a_graph(self):
        _, report = self.crash("graph")
        self.assertIn("the pointer was captured at {}:{}, before the free".format(*at("capture")),
                      report["summary"])
        self.assertEqual(places(report["launched_at"]), [at("replay")])

    def test_the_source_of_nvrtc(self):
        app = self.open_program("nvrtc_scale.cu", flags=("-lnvrtc",))
        app.do("start")
        source = app.print("source")
        self.assertEqual((source["file"], source["fault"]), ("generated.cu", 3), source)


@needs_gpu
class Python(Case):
    def crash(self, module, script, **env):
        find = f"from importlib.util import find_spec; assert find_spec('{module}')"
        if subprocess.run([shutil.which("python3"), "-c", find], capture_output=True).returncode:
            self.skipTest(f"python3 lacks {module}")
        app = self.start("--debugger", CUDA_GDB, PROGRAMS / script, env=env)
        app.do("start &")
        app.until(lambda: app.do()["state"], "stopped", patience=240)
        report = app.print("diagnosis")
        print("#", script, report["summary"], report["notes"])
        display.keep_screenshot(script.removesuffix(".py"))
        return app, report

    def test_an_embedding(self):
        script = "torch_embedding.py"
        app, report = self.crash("torch", script)
        self.assertIn("index out of bounds", report["assertion"]["expression"])
        self.assertEqual([place for place in places(report["launched_at"]) if place[0] == script],
                         [at("embed", script)])
        # The call before it has the same arguments, and the host has waited for neither.
        self.assertRegex(report["notes"], "any of 2 launches .*{}:{}".format(*at("call", script)))
        self.assertEqual(app.print("source")["file"], script)

    def test_cupy_keeps_its_source(self):
        for run in "compiles", "finds it in its cache":
            with self.subTest(run):
                app, report = self.crash("cupy", "cupy_gather.py",
                                         XDG_CACHE_HOME=str(self.folder / "cache"))
                source = app.print("source")
                self.finish(app)
                self.assertEqual((source["file"], source["fault"]), (report["file"], 3), source)

    def test_triton(self):
        script = "triton_gather.py"
        app, report = self.crash("triton", script, TRITON_CACHE_DIR=str(self.folder))
        self.assertIn("256 GiB past argument 1", report["summary"])
        self.assertIn(at("launch", script), places(report["launched_at"]))
        self.assertEqual(app.print("source")["fault"], line_of(script, "load"))
