"""Disassembly, Registers and Console on a live kernel, and Check Setup beside a GPU."""
import subprocess

from harness import LANEWISE, Case, line_of, needs_gpu, rows_by_name
from harness.app import environment


@needs_gpu
class Machine(Case):
    def test_an_instruction_at_a_time(self):
        app = self.run_to("lab.cu", "low", "diverge")
        app.do("focus lane 7")
        before = app.rows("registers")
        rows = app.rows("disassembly")
        index = [row["current"] for row in rows].index(True)
        with self.subTest("at the breakpoint"):
            self.assertEqual(rows[index]["line"], line_of("lab.cu", "low"))
            self.assertIn("1007", [row["integer"] for row in before])
            self.assertEqual({row["group"] for row in before}, {"general", "predicate", "uniform"})

        with self.subTest("after a step"):
            app.do("console stepi")
            self.assertTrue(app.rows("disassembly")[index + 1]["current"])
            old = rows_by_name(before)
            after = app.rows("registers")
            self.assertEqual([row["name"] for row in after if row["changed"]],
                             [row["name"] for row in after if row["value"] != old[row["name"]]])

        with self.subTest("console"):
            status = app.do("console cuda lane 3", "console set var lane = 77")
            self.assertEqual(status["thread"], "(3,0,0)")
            self.assertEqual(rows_by_name(app.rows("locals"))["lane"], "77", app.print("console"))

    def test_check_setup(self):
        report = subprocess.check_output([LANEWISE, "--check-setup"], env=environment(self.folder),
                                         text=True)
        self.assertRegex(report, r"\[OK\] Debugger: cuda-gdb \d+\.\d+ ")
        self.assertRegex(report, r"\[OK\] NVIDIA driver: \d{3}\.")
        self.assertRegex(report, r"\[OK\] GPU: .+, compute capability \d+\.\d")
