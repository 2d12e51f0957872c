"""Where threads are shown that wait, or that run a library's code."""
import json
import re
import struct
import subprocess

from harness import (CUDA_GDB, HOST_DEBUGGER, LANEWISE, Case, cuda_gdb_version, display, dump,
                     line_of, needs_cuda_gdb)
from harness.dump_file import DumpFile
from harness.info import cells, page
from harness.warp import WarpTable


def at(marker):
    return line_of("hangs.cu", marker)


def strips(app):
    return [(strip["line"], strip["lanes"], strip["threads"], strip["label"])
            for strip in app.print("source")["strips"]]


def place(status):
    return status["file"], status["line"], status["waiting"]


def listed(app, name):
    return cells(page(app, name)["rows"], "Status", "Source")


@needs_cuda_gdb
class Docks(Case):
    def test_a_warp_at_a_barrier(self):
        app = self.open_dump("deadlock")
        status = app.do()
        self.assertEqual(status["line"], 94)
        self.assertRegex(status["message"], "lab.cu:94 .* Waiting at the barrier$")
        self.assertEqual(place(status), ("lab.cu", 94, "barrier"))
        self.assertEqual(strips(app),
                         [(94, "F" + "S" * 31, 96, "32 here · grid: 96 wait at the barrier")])
        self.assertEqual([row["line"] for row in app.rows("call-stack")], [94])
        self.assertEqual({row["waiting"] for row in WarpTable.of(app, "flag").rows}, {"barrier"})
        waits, polls = ("At Barrier", "lab.cu:94"), ("Stopped", "lab.cu:92")
        self.assertEqual(listed(app, "warps"), [waits, waits, polls, waits])
        display.keep_screenshot("barrier")
        self.assertEqual(listed(app, "lanes"), [waits] * 32)
        self.assertEqual(place(app.do("focus warp 2")), ("lab.cu", 92, None))

    def test_warps_at_an_mbarrier(self):
        app = self.open_dump("missing-bytes")
        empty, full = (("mbarrier", f"field.cu:{line_of('field.cu', marker)}")
                       for marker in ("wait_empty", "wait_full"))
        self.assertEqual(listed(app, "warps"), [empty] + [full] * 4)
        self.assertEqual(listed(app, "lanes"), [full] * 32)

    def test_lanes_that_wait_to_reconverge(self):
        app = self.open_dump("diverge-high")
        self.assertEqual(app.print("diagnosis")["summary"],
                         "32 threads are at line 32; 32 threads wait to reconverge at line 34")
        self.assertEqual(strips(app),
                         [(32, "." * 16 + "F" + "S" * 15, 32, "16 here · grid: 32 threads"),
                          (34, "W" * 16 + "." * 16, 32, "16 here · grid: 32 wait to reconverge")])
        self.assertEqual([row["waiting"] for row in WarpTable.of(app, "lane").rows],
                         ["reconvergence"] * 16 + [None] * 16)
        self.assertEqual(listed(app, "lanes"),
                         [("Reconverging", "lab.cu:34")] * 16 + [("Active", "lab.cu:32")] * 16)
        display.keep_screenshot("reconvergence")
        self.assertEqual(place(app.do("focus lane 3")), ("lab.cu", 34, "reconvergence"))
        self.assertEqual(app.watch("value"), ["30"])

    def test_lanes_that_made_no_call(self):
        app = self.open_dump("sub-frame")
        self.assertEqual(strips(app)[1],
                         (line_of("lab.cu", "after"), "W." * 16, 32,
                          "16 here · grid: 32 wait to reconverge"))

    def test_named_barriers(self):
        app = self.open_dump("named-barriers")
        first, second = line_of("field.cu", "barrier_1"), line_of("field.cu", "barrier_2")
        if cuda_gdb_version() < (12, 9):  # it reads no predicates here
            self.assertRegex(app.print("diagnosis")["summary"],
                             f"^2 warps .* line {first}, or have just passed it; "
                             f"2 warps .* line {second}, or have just passed it$")
            return
        self.assertEqual(app.print("diagnosis")["summary"],
                         f"2 warps wait at barrier 1 on line {first} for 64 more threads; "
                         f"2 warps wait at barrier 2 on line {second} for 64 more threads")
        self.assertEqual(listed(app, "warps"), [("At Barrier", f"field.cu:{first}")] * 2
                         + [("At Barrier", f"field.cu:{second}")] * 2)
        for warp, line, number in (0, first, 1), (3, second, 2):
            status = app.do(f"focus warp {warp}")
            self.assertEqual(status["line"], line)
            self.assertIn(f"Waiting at barrier {number}", status["message"])

    def test_a_barrier_in_a_callee(self):
        app = self.open_dump("hangs-callee")
        self.assertEqual([row["line"] for row in app.rows("call-stack")],
                         [at("meet_barrier"), at("callee_call")])

    def test_libraries_show_as_the_users_line(self):
        for name, status in ("hangs-library", "Stopped"), ("hangs-release-library", "mbarrier"):
            with self.subTest(name):
                app = self.open_dump(name)
                lines = [at("first_wait"), at("second_wait"), at("second_wait")]
                self.assertEqual(listed(app, "warps"),
                                 [(status, f"hangs.cu:{line}") for line in lines])
                self.assertEqual(place(app.do("focus warp 1")), ("hangs.cu", lines[1], None))
                self.assertEqual([strip[0] for strip in strips(app)], [lines[1]])
                self.finish(app)


@needs_cuda_gdb
class Reports(Case):
    def report(self, path):
        return json.loads(subprocess.check_output(
            [LANEWISE, "--json", "--report", path, "--debugger", CUDA_GDB], timeout=180))

    def check(self, expected, *names):
        """The markers in braces stand for their lines. Each loop polls a flag that holds 0."""
        lines = type("Lines", (), {"__getitem__": lambda _, marker: at(marker)})()
        for name in names:
            with self.subTest(name):
                summary = re.sub(r", polling 0x\w+, which holds 0", "",
                                 self.report(dump(name))["summary"])
                self.assertEqual(summary, expected.format_map(lines))

    def test_one_thread_holds_up_its_warp_and_its_block(self):
        self.check("2 warps wait at the barrier on line {leader_barrier}; "
                   "thread (0,0,0) is at line {leader_spin}; "
                   "31 threads wait to reconverge at line {leader_barrier}", "hangs-leader")

    def test_loops(self):
        self.check("2 warps wait at the barrier on line {tiles_barrier}; "
                   "warp 1 is at line {tiles_spin}", "hangs-tiles")
        self.check("2 warps wait at the barrier on line {rounds_barrier}, or have just passed it; "
                   "warp 1 is at line {rounds_spin}", "hangs-rounds")

    def test_warps_that_have_passed_do_not_wait(self):
        self.check("3 warps are at line {passed_spin}", "hangs-release-passed")
        self.check("warp 2 waits at barrier 2 on line {pairs_barrier} for 32 more threads; "
                   "2 warps are at line {pairs_passed}; warp 3 is at line {pairs_spin}",
                   "hangs-pairs", "hangs-release-pairs")

    def test_barriers_in_libraries(self):
        barriers = "group_sync", "block_reduce", "count"
        self.check("\n".join(f"In block ({block},0,0), 2 warps wait at the barrier on line "
                             f"{{{marker}}}; warp 1 is at line {{collectives_spin}}"
                             for block, marker in enumerate(barriers)),
                   "hangs-collectives", "hangs-release-collectives")
        self.check("32 threads wait at line {first_wait} on `barrier` for 1 of 97 arrivals; "
                   "64 threads wait at line {second_wait} on `barrier` for 1 of 97 arrivals",
                   "hangs-release-library")

    def test_a_line_of_another_file_names_it(self):
        """The line table's flags for inlined code are made into ones that nobody knows."""
        path = self.folder / "no-inlining.nvcudmp"
        path.write_bytes(dump("hangs-release-library").read_bytes()
                         .replace(b"\0\4\x90", b"\0\4\xf0").replace(b"\0\3\x90", b"\0\3\xf0"))
        self.assertRegex(self.report(path)["summary"],
                         r"^96 threads wait at line \d+ of barrier_block_scope\.h on `barrier`")

    def test_arguments_that_point_to_low_addresses(self):
        """The arguments and their memory are moved to where some drivers put them. That memory is
        in the dump, and so the addresses that the threads still hold are bad."""
        high, low = 0x7ffdd3e00000, 0xae4c00000
        file = DumpFile("faults-release-guarded")
        file.change_header([section.address for section in file.sections].index(high), address=low)
        file.bytes = file.bytes.replace(struct.pack("<QQ", high, high + 0x1000),
                                        struct.pack("<QQ", low, low + 0x1000))
        self.assertRegex(self.report(file.save(self.folder / "low.nvcudmp"))["summary"],
                         r"^\d+ threads wrote 4 bytes at bad addresses, the first at 0x7ffd")

    def test_a_fault_in_inlined_library_code(self):
        report = self.report(dump("hangs-release-atomic"))
        self.assertEqual((report["file"], report["line"], report["notes"]),
                         ("hangs.cu", at("wild_atomic"), None))


class Breakpoints(Case):
    def test_a_kernel_is_known_by_its_section(self):
        """A function in a section of its own stands for a kernel, at a low address. The other
        stands for a stub, to whose end the debugger moves a breakpoint."""
        source, program = self.folder / "low.cu", self.folder / "low"
        body = '(void) { asm (".balign 16");\n\n  asm ("nop"); }\n'
        source.write_text(f'__attribute__ ((section (".text.kernel"))) void kernel {body}'
                          f"void stub {body}"
                          "int main (void) { return 0; }\n")
        subprocess.run(["cc", "-g", "-xc", "-Wl,--unique=.text.kernel", source, "-o", program],
                       check=True)
        app = self.start("--debugger", HOST_DEBUGGER, program)
        app.do("break low.cu:2", "break low.cu:5", "break main", "start")
        app.until(lambda: [row["bound"] for row in app.rows("breakpoints")], [True, False, True])
