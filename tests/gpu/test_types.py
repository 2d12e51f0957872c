"""Templates, classes, unions, bit fields and chains of pointers on a live GPU."""
from harness import CUDA_GDB, Case, build, line_of, needs_gpu, rows_by_name
from harness.known_types import HOST, check_in_batches, check_kernel, check_names
from harness.known_values import check_rows, check_watches
from harness.memory import look, show_array


@needs_gpu
class Types(Case):
    def test_from_host_and_kernel(self):
        app = self.run_to("types.cu", "host")
        check_in_batches(self, app, HOST)
        app.do(f"break types.cu:{line_of('types.cu', 'method')}", "continue")
        check_kernel(self, app)

        for expression, expected in [("rows", ("shared", ["100", "101"])),
                                     ("mine.samples", ("local", ["-1", "9"])),
                                     ("**deep", ("global", ["1.5", "2.5"])),
                                     ("tiny", ("global", ["1.5", "-448"]))]:
            with self.subTest(f"memory {expression}"):
                self.assertEqual(look(app, 2, f"memory {expression}"), expected)

        for target, value in [("***deep", "8"), ("rows[1][1]", "0.5"), ("cells->id", "77"),
                              ("*(unsigned*)&cells->flags", "13"), ("tile.cells[1].mass", "2.5")]:
            with self.subTest(f"{target} = {value}"):
                app.do(f"set-value {target} := {value}")
                self.assertEqual(app.watch(target), [value])
        self.assertEqual(app.watch("cells->flags"), ["{low = 5, middle = 1, high = 0}"])

    def test_names_and_refused_edits(self):
        app = self.start_interactive("--debugger", CUDA_GDB, build("names.cu"))
        app.do(f"break names.cu:{line_of('names.cu', 'method')}", "start")
        check_names(self, app)

        with self.subTest("Locals does not write to the GPU"):
            app.do("show locals")
            cursor = rows_by_name(app.rows("locals"))["cursor"]
            app.click("locals", cursor, count=2)
            app.until(lambda: "host variables only" in app.print("output")["text"], patience=5)
            self.assertIsNone(app.find("locals", "Cell editor"))

        with self.subTest("a pointer is given a generic address, not an offset"):
            app.do("set-value cursor := tile + 2")
            self.assertEqual(app.watch("cursor - &tile[0]", "(size_t)cursor > 0xffffffff"),
                             ["2", "true"])

    def test_containers(self):
        app = self.run_to("containers.cu", "ready", flags=("-g",))
        check_rows(self, app.rows("locals"), dict.fromkeys(("numbers", "on_host", "on_device"),
                                                           "size = 3 {0.5, 1.5, 2.5}"))
        check_watches(self, app, {
            "on_device[2]": ("2.5", "global"), "on_device.size()": "3", "*second": "1.5",
            "*owned": "0.5", "owned.get()[1]": "1.5", "*shared": "0.5", "*buffers[1]": "2.5",
        })
        self.assertEqual(look(app, 2, "memory owned"), ("global", ["0.5", "1.5"]))
        self.assertEqual(show_array(app, "on_device")["rows"], [["0.5", "1.5", "2.5"]])
