"""A GPU exception or a hang, as each dock shows it."""
import re

from harness import Case, display, line_of, needs_cuda_gdb
from harness.faults import FAULTING, faulting_in
from harness.warp import WarpTable, strips


def place(status):
    return status["line"], status["thread"]


def marked_lanes(app):
    """The lanes at fault by Warp Watch, by the Lanes page and by the strips in the source."""
    app.do("info-page lanes", "info-filter Status == \"Exception\"")
    return ([row["lane"] for row in WarpTable(app).rows if row["fault"]],
            [int(row["Lane"]) for row in app.rows("cuda-info")],
            [lane for _, cells, _ in strips(app) for lane, cell in enumerate(cells) if cell == "!"])


def marked_warps(app):
    """The warps at fault by the Warp Exceptions bookmark, and by Output."""
    app.do("info-bookmark Warp Exceptions")
    return ([(row["Block"], row["Warp"]) for row in app.rows("cuda-info")],
            re.findall(r"Block (\S+), warp (\d+):", app.print("output")["text"]))


@needs_cuda_gdb
class Diagnosis(Case):
    def test_one_thread(self):
        app = self.open_dump("out-of-bounds")
        # The hardware's focus is thread 32, on line 79.
        self.assertEqual(place(app.do()), (78, "(37,0,0)"))
        self.assertTrue(app.find("diagnosis", "Warp Illegal Address in out_of_bounds, lab.cu:78"))
        self.assertEqual(faulting_in(app.print("diagnosis")), FAULTING["out_of_bounds"])
        self.assertRegex(app.print("output")["text"],
                         r"thread \(37,0,0\) wrote 4 bytes at 0x\w+, 256 GiB past `out`")
        self.assertEqual(app.rows("call-stack")[0]["line"], 78)
        self.assertEqual(marked_lanes(app), ([5],) * 3)
        self.assertEqual(marked_warps(app), ([("(0,0,0)", "1")],) * 2)

        app.do("focus lane 9")
        self.assertEqual((marked_lanes(app)[0], app.print("source")["fault"]), ([5], 78))
        app.print("diagnosis")
        app.click("diagnosis", "Block (0,0,0), warp 1: lane 5")
        app.until(lambda: place(app.do()), (78, "(37,0,0)"))
        app.click("diagnosis", "Copy Report")
        app.until(lambda: "Instruction: ST.E" in display.clipboard())

        app.do("stop")
        self.assertEqual(app.print("source")["fault"], 0)
        self.assertIsNone(app.print("diagnosis")["exception"])
        self.assertEqual(place(app.do("start")), (78, "(37,0,0)"))

    def test_warps_that_the_hardware_does_not_mark(self):
        for name in "misaligned", "misaligned-release":
            with self.subTest(name):
                app = self.open_dump(name)
                self.assertEqual(place(app.do()), (73, "(0,0,0)"))
                self.assertEqual(marked_warps(app), ([("(0,0,0)", str(n)) for n in range(5)],) * 2)
                app.do("focus block (0,0,0) thread (150,0,0)")
                self.assertEqual(marked_lanes(app), (list(range(16)),) * 3)
                self.finish(app)

    def test_an_innocent_warp_is_not_marked(self):
        app = self.open_dump("faults-null-pointer")
        line = line_of("faults.cu", "null_pointer")
        self.assertEqual(marked_warps(app), ([("(1,0,0)", "0")],) * 2)
        self.assertEqual(place(app.do("next-warp")), (line + 1, "(2,7,0)"))
        self.assertEqual(marked_lanes(app), ([],) * 3)
        self.assertEqual(app.print("source")["fault"], line)

    def test_the_users_frame(self):
        for name, file, line, thread, library in [
                ("assert", "lab.cu", 81, "(5,0,0)", "__assert_fail"),
                ("faults-histogram", "faults.cu", line_of("faults.cu", "histogram"), "(12,0,0)",
                 "Atomic")]:
            with self.subTest(name):
                app = self.open_dump(name)
                status = app.do()
                self.assertEqual((status["file"], *place(status)), (file, line, thread))
                self.assertIn(library, app.rows("call-stack")[0]["function"])
                self.assertEqual(app.print("source")["fault"], line)
                self.finish(app)

    def test_each_group_is_a_link(self):
        app = self.open_dump("deadlock")
        waiting, polling = app.print("diagnosis")["summary"].split("; ")
        self.assertEqual(waiting, "3 warps wait at the barrier on line 94")
        self.assertRegex(polling, "^warp 2 is at line 92, polling")
        self.assertEqual(app.print("source")["fault"], 0)
        app.click("diagnosis", "warp 2 is at line 92")
        app.until(lambda: place(app.do()), (92, "(64,0,0)"))
        app.key("Up", "Return")
        app.until(lambda: app.do()["thread"], "(0,0,0)")

    def test_no_kernel(self):
        app = self.open_program("count.c")
        app.do("break main", "start")
        report = app.print("diagnosis")
        self.assertEqual((report["exception"], report["kernel"], report["where"]), (None, None, []))
        self.assertIn("No kernel is running", report["notice"])
