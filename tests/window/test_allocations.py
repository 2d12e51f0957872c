"""Pointers know their allocations: in tooltips, `p,`, Array and Memory."""
from harness import (CUDA_GDB, HOST_DEBUGGER, PROGRAMS, Case, allocations, build, display, line_of,
                     needs_cuda_gdb)
from harness.allocations import in_locals
from harness.recorder import driver_flags, recorded_dump

SOURCE = "allocations.c"
FIRST = "allocation #1 (Mapped, 400 bytes)"
FREED = "It points into allocation #2, which has been freed."


class Host(Case):
    def stop_at(self, marker, *first):
        app = self.start("--debugger", HOST_DEBUGGER, build(SOURCE, *driver_flags()))
        app.do(*first, f"break {SOURCE}:{line_of(SOURCE, marker)}", "start")
        return app

    def test_tooltips(self):
        app = self.stop_at("release")
        app.do("expand holder")
        found, names = in_locals(app), ("data", "tail", "member", "end", "other", "freed")
        self.assertEqual([found[name] for name in names],
                         [f"Byte 0 of {FIRST}", f"Byte 360 of {FIRST}", f"Byte 360 of {FIRST}",
                          f"Just past the end of {FIRST}", None,
                          "Byte 0 of allocation #2 (Mapped, 1 KiB), which has been freed"])

        display.xdotool("mousemove", *app.locate("source", f"{line_of(SOURCE, 'overrun')}:ail"))
        app.locate("source", f"Byte 360 of {FIRST}")
        display.keep_screenshot("allocation-tip")

        app.do("step-over")
        self.assertEqual(in_locals(app)["tail"],
                         f"Byte 360 of {FIRST}, which has been freed")

    def test_a_count_that_is_left_out(self):
        app = self.stop_at("overrun")
        app.do(*(f"watch {text}" for text in
                 ("tail,", "tail,[]x", "pairs,", "end,", "tail,3", "freed,", "other,")))
        rows = app.rows("watch-1")
        self.assertEqual([row["type"].replace(" ", "") for row in rows[:2] + rows[3:5]],
                         ["float[10]", "float[10]", "float[0]", "float[3]"])
        self.assertEqual(rows[2]["value"].count("{"), 1 + 5)
        self.assertEqual(rows[5]["error"], FREED)
        self.assertIn("no recorded allocation", rows[6]["error"])

        app.do("pointers-as-arrays on", "expand tail")
        self.assertEqual([row["value"] for row in app.rows("locals") if row["depth"] == 1],
                         [str(n) for n in range(90, 100)])

    def test_array(self):
        app = self.stop_at("overrun")

        def show(*lines):
            app.do(*lines)
            array = app.print("array")
            return array.get("width"), array["notice"]

        self.assertEqual(show("array tail"), (10, None))
        self.assertEqual(app.print("array")["rows"], [[str(n) for n in range(90, 100)]])
        self.assertEqual(show("array-format f16"), (20, None))
        self.assertEqual(show("array freed")[1], FREED)
        self.assertIn("behind a pointer is unknown", show("array other")[1])
        width, notice = show("array bytes")
        self.assertEqual((width, notice.replace(",", "")), (
            16 << 20, f"Only the start of allocation #3 is shown: {4 << 20} more elements follow."))
        self.assertEqual(show("array tail", "array-shape 11"), (
            11, "The shape goes past the end of allocation #1, so other memory is shown too."))

    def test_memory(self):
        app = self.stop_at("overrun")
        app.do("show memory-1", "memory-columns 4", "show-in-memory tail")
        memory = app.print("memory-1")
        end = int(memory["rows"][0]["address"], 16) + 40
        self.assertEqual(memory["caption"], f"Byte 360 of {FIRST}")
        self.assertEqual([row.get("beyond") for row in memory["rows"][:4]], [None, None, 2, 0])
        app.locate("memory-1", f"The bytes from {end:#x} on are past the end of allocation #1.")

        app.do("step-over")
        self.assertEqual(app.print("memory-1")["rows"][2]["changed"], [2])
        display.keep_screenshot("allocation-end")

        app.do("show-in-memory other")
        memory = app.print("memory-1")
        self.assertEqual((memory["caption"], memory["hint"]), (None, None))
        self.assertFalse([row for row in memory["rows"] if "beyond" in row])

    def test_without_a_record(self):
        app = self.stop_at("overrun", "recorder off")
        app.do("array tail", "watch tail,")
        self.assertIsNone(in_locals(app)["tail"])
        self.assertIn("behind a pointer is unknown", app.print("array")["notice"])
        self.assertIn("Give a count", app.rows("watch-1")[0]["error"])


@needs_cuda_gdb
class Dump(Case):
    def test_a_kernels_pointers(self):
        allocations.check_kernel(self, self.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS,
                                                  "--core", recorded_dump("allocations")))
