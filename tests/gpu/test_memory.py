"""The Memory dock on a live GPU, where the debugger answers bad reads with plausible bytes."""
from harness import Case, line_of, needs_gpu
from harness.memory import cells, changed_cells, look


@needs_gpu
class Memory(Case):
    def check(self, app, space, expected, *lines):
        with self.subTest(lines):
            self.assertEqual(look(app, len(expected), *lines), (space, expected),
                             app.print("memory-1"))

    def test_spaces(self):
        app = self.run_to("lab.cu", "host", "spaces")
        self.check(app, "global", ["0", "0.5", "1", "1.5"], "memory data")
        self.check(app, "host", ["0", "0.5", "1", "1.5"], "memory host")
        self.check(app, "global", ["1.5", "2"], "memory data + 3")

        app.do(f"run-to lab.cu:{line_of('lab.cu', 'spaces')}",
               "focus block (0,0,0) thread (0,0,0)", "memory 0")
        with self.subTest("drag tile"):
            app.print("locals")
            app.drag(("locals", "tile"), ("memory-1", "Memory Contents"))
            app.until(lambda: look(app, 3), ("shared", ["0.25", "1.25", "2.25"]), patience=5)
            self.assertEqual(app.print("memory-1")["format"], "f32")

        self.check(app, "shared", ["0.25", "1.25"], "memory p")
        self.check(app, "shared", ["0.25", "1.25"], "memory (__shared__ float*)p")
        self.check(app, "shared", ["62.25", "63.25"] + ["??"] * 12, "memory tile + 62")
        self.check(app, "shared", ["??"] * 4, "memory (__shared__ int*)0x10400")
        self.check(app, "local", ["11", "22", "33", "0"], "memory scratch")
        self.check(app, "constant", ["0.5", "1.5", "2.5", "3.5"], "memory weights")
        self.check(app, "global", ["7"], "memory launches")
        self.check(app, "parameter", ["128", "??"], "memory count")
        self.check(app, "global", ["??"] * 4, "memory (__device__ int*)0x2001b000")
        self.check(app, "generic", ["??"] * 4, "memory 0xffffffffffffffff")
        self.check(app, "shared", ["1000.25"], "memory tile", "focus block (1,0,0) thread (7,0,0)")
        self.check(app, "local", ["11", "22", "33", "7"], "memory scratch")

        for address, first in ("(__shared__ float*)0", "1000.25"), ("(__local__ int*)0", "11"):
            with self.subTest(address):
                app.do(f"memory {address}")
                self.assertIn("no user data", app.print("memory-1")["hint"])
                app.click("memory-1", "Go There")
                app.until(lambda: first in look(app, 16)[1], patience=5)

        with self.subTest("a register"):
            app.do("memory index")
            self.assertIn("no address", app.print("memory-1")["notice"])

    def test_pointers_of_every_kind(self):
        app = self.run_to("memory.cu", "filled")
        self.check(app, "global", ["0", "1", "2"], "memory matrix")
        self.check(app, "global", ["10", "11", "12", "13"], "memory managed")
        self.check(app, "global", ["20", "21", "22", "23"], "memory pinned")
        self.check(app, "host", ["30", "31", "32", "33"], "memory plain")

        self.check(app, "host", ["30", "31", "32", "33"], "memory-reevaluate off",
                   f"run-to memory.cu:{line_of('memory.cu', 'zeros')}")
        app.do("memory-reevaluate on", "focus block (0,0,0) thread (0,0,0)")
        self.check(app, "global", ["10", "11"], "memory managed")
        self.check(app, "shared", ["0"] * 4, "memory to_shared")
        self.check(app, "local", ["0"] * 4, "memory to_local")
        self.check(app, "generic", ["??"] * 4, "memory wild")

        with self.subTest("changes"):
            app.do("memory matrix", f"run-to memory.cu:{line_of('memory.cu', 'stored')}")
            memory = app.print("memory-1")
            self.assertEqual(set(cells(memory)[:32]), {"-1"}, memory)
            self.assertEqual(changed_cells(memory)[:32], ["-1"] * 32, memory)
