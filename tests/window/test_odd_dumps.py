"""Dumps that are damaged, or whose warp at fault has exited. They are edited copies."""
import json
import os
import signal

from harness import CUDA_GDB, PROGRAMS, Case, dump, needs_cuda_gdb
from harness.debuggers import rewriting, run_report
from harness.dump_file import DEVICES, GRIDS, LANES, SMS, WARPS, DumpFile

LINE = 78  # of the store in out_of_bounds
FAULTY_SM = 124


def marked_on_its_sm(has_warps):
    """The warp of out-of-bounds is gone, or is replaced by one that did not fault."""
    edited = DumpFile("out-of-bounds").put(WARPS, 24, "I", 0)  # errorPCValid
    for lane in range(32):
        edited.put(LANES, 32, "I", 0, entry=lane)  # exception
    return edited if has_warps else edited.remove_blocks()


@needs_cuda_gdb
class ExitedWarp(Case):
    def report(self, edited):
        done = run_report(self, edited.save(self.folder / "edited.nvcudmp"), "--json")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return json.loads(done.stdout)

    def test_the_report(self):
        for has_warps in True, False:
            with self.subTest(has_warps=has_warps):
                report = self.report(marked_on_its_sm(has_warps))
                self.assertEqual(
                    [report[key] for key in ("exception", "kernel", "file", "line", "faulting")],
                    ["Warp Illegal Address", "out_of_bounds", "lab.cu", LINE, None])
                self.assertIn("had exited", report["unknown_because"])

    def test_without_its_instruction(self):
        report = self.report(marked_on_its_sm(True).put(SMS, 8, "II", 6, 0, entry=FAULTY_SM))
        self.assertEqual([report[key] for key in ("exception", "line", "faulting")],
                         ["Warp Misaligned Address", None, None])

    def test_a_warp_that_is_still_there_comes_first(self):
        report = self.report(DumpFile("out-of-bounds").put(SMS, 8, "II", 6, 0, entry=3))
        self.assertEqual((report["exception"], report["faulting"][0]["thread"]),
                         ("Warp Illegal Address", "(37,0,0)"))

    def test_the_window(self):
        for has_warps in True, False:
            with self.subTest(has_warps=has_warps):
                path = marked_on_its_sm(has_warps).save(self.folder / "edited.nvcudmp")
                app = self.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS, "--core", path)
                title = f"Warp Illegal Address in out_of_bounds, lab.cu:{LINE}"
                self.assertEqual(app.do()["message"], f"{title}. The warp at fault has exited.")
                app.locate("diagnosis", title)
                self.assertEqual([row["Status"] for row in app.rows("cuda-info")],
                                 ["Stopped"] * has_warps)
                self.finish(app)


@needs_cuda_gdb
class UnknownGeneration(Case):
    def test_nothing_is_guessed(self):
        path = DumpFile("out-of-bounds").set_architecture(61).save(self.folder / "edited.nvcudmp")
        report = json.loads(run_report(self, path, "--json").stdout)
        self.assertEqual([report[key] for key in ("exception", "line", "faulting")],
                         ["Warp Illegal Address", LINE, None])
        self.assertIn("GPU generation", report["unknown_because"])
        app = self.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS, "--core", path)
        app.do()
        offset, = (row for row in app.rows("locals") if row["name"] == "offset")
        self.assertEqual(offset["value"], "???")
        self.assertIn("GPU generation", offset["error"])


@needs_cuda_gdb
class Damage(Case):
    def assert_refused(self, edited, cause, in_window=False):
        path = edited.save(self.folder / "edited.nvcudmp")
        done = (self.script(["print status"], "--debugger", CUDA_GDB, "--core", path)
                if in_window else run_report(self, path))
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn(str(path), done.stderr)
        self.assertRegex(done.stderr, cause)

    def test_impossible_numbers(self):
        for table, offset, name in [(DEVICES, 36, "numSMs"), (DEVICES, 40, "numWarpsPerSM"),
                                    (DEVICES, 48, "numRegsPerLane"), (GRIDS, 84, "blockDimX"),
                                    (LANES, 36, "callDepth")]:
            with self.subTest(name):
                self.assert_refused(DumpFile("spaces").put(table, offset + 3, "B", 0x7f),
                                    f"damaged: its {name} is 21\\d+", in_window=name == "numSMs")

    def test_a_table_past_the_end(self):
        edited = DumpFile("spaces")
        self.assert_refused(edited.change_header(edited.tables(WARPS)[0], size=1 << 40), "damaged")

    def test_warps_that_the_debugger_would_overlook(self):
        self.assert_refused(DumpFile("out-of-bounds").put(DEVICES, 36, "B", 15), "has no place")

    def test_a_debugger_that_grows(self):
        """A GPU could have 3972 SMs, but the debugger takes gigabytes for them."""
        self.assert_refused(DumpFile("spaces").put(DEVICES, 37, "B", 15), "took .* of memory")

    def test_a_debugger_that_spins(self):
        (self.folder / "spin").write_text("while 1\nend\n")
        debugger = rewriting(self, CUDA_GDB, "-cuda-info-kernels",
                             f'-interpreter-exec console "source {self.folder}/spin"')
        done = run_report(self, dump("spaces"), debugger=debugger)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, "worked for .* may be damaged")


@needs_cuda_gdb
class Leftovers(Case):
    def test_a_killed_debugger_leaves_no_folder(self):
        for victim in "debugger", "lanewise":
            with self.subTest(victim):
                app = self.start_doomed("--debugger", CUDA_GDB, dump("spaces"),
                                        env={"TMPDIR": str(self.folder)})
                app.do()
                debugger, = app.children()
                folder = self.folder / "cuda-dbg" / str(debugger)
                self.assertTrue(folder.exists())
                os.kill(debugger if victim == "debugger" else app.process.pid, signal.SIGKILL)
                app.until(folder.exists, False)
