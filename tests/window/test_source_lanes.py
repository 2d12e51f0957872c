"""Lane strips and inline values in the source."""
import shutil

from harness import CUDA_GDB, PROGRAMS, Case, dump, line_of, needs_cuda_gdb
from harness.warp import inline_values, strips


@needs_cuda_gdb
class Dumps(Case):
    def test_a_diverged_warp(self):
        app = self.open_dump("diverge-low")
        self.assertEqual(strips(app), [(29, "F" + "S" * 15 + "." * 16, 32),
                                       (31, "." * 16 + "D" * 16, 32)])
        self.assertEqual(inline_values(app), [(24, "lane", "0", "lane"),
                                              (25, "value", "0", "10*lane"),
                                              (28, "low_only", "1000", "lane+1000")])

        app.click("source", "strip:29:7")
        app.until(lambda: app.print("status")["thread"], "(7,0,0)")
        self.assertEqual([value[2:] for value in inline_values(app)],
                         [("7", "lane"), ("70", "10*lane"), ("1007", "lane+1000")])

        app.click("source", "strip:31:20")
        app.until(lambda: app.print("status")["thread"], "(20,0,0)")
        self.assertEqual(strips(app), [(29, "D" * 16 + "." * 16, 32),
                                       (31, "." * 16 + "SSSSF" + "S" * 11, 32)])
        # Here "value" is already the float of line 31, and must not be shown beside the int.
        self.assertEqual(inline_values(app), [(24, "lane", "20", "lane")])

        app.click("source", "25:value")
        app.until(lambda: app.print("source")["cursor"], 25)
        app.menu("View", "Values in Source")
        app.until(lambda: inline_values(app), [])
        app.do("stop")
        self.assertEqual(strips(app), [])

    def test_a_shadowing_variable_is_shown_where_it_is_declared(self):
        self.assertEqual(inline_values(self.open_dump("diverge-high")),
                         [(24, "lane", "16", "lane"), (31, "value", "16.5", "lane+0.5")])

    def test_lanes_in_a_function(self):
        app = self.open_dump("sub-frame")
        inside, outside = strips(app)
        self.assertEqual(inside[:2], (20, ".F" + ".S" * 15))
        self.assertEqual(outside[1], "W." * 16)
        self.assertEqual(inline_values(app), [(19, "inner", "100", "100*lane")])
        app.do("frame 1")
        self.assertEqual(inline_values(app)[0], (24, "lane", "1", "lane"))

    def test_only_the_focus_kernel_is_counted(self):
        app = self.open_dump("two-kernels")
        self.assertEqual(strips(app), [(line_of("shapes.cu", "worker"), "F" + "S" * 31, 3 * 32)])

    def test_a_strip_keeps_clear_of_a_long_line(self):
        shutil.copy(PROGRAMS / "lab.cu", self.folder)
        source = self.folder / "lab.cu"
        source.write_text(source.read_text().replace("// @transpose", "// " + "long " * 40))
        app = self.start("--debugger", CUDA_GDB, "--source-dir", self.folder,
                         "--core", dump("transpose"))
        self.assertEqual(strips(app), [(107, "F" + "S" * 31, 2 * 16 * 16)])
        app.until(lambda: app.locate("source", "strip:107:0")[1]
                  > app.locate("source", "107:matrix")[1] + 10)
        app.click("source", "strip:107:17")
        app.until(lambda: app.print("status")["thread"], "(1,1,0)")


class Host(Case):
    def test_values_follow_the_steps(self):
        source = self.folder / "steps.c"
        source.write_text("int total = 5;\n"
                          "int main (void) {\n"
                          "  int total = 1, twice = 2;\n"
                          "  if (total > 1)\n"
                          "    twice = 7;\n"
                          "  total += twice;\n"
                          "  return total - 3;\n"
                          "}\n")
        app = self.open_program(str(source))
        app.do("break steps.c:6", "start")
        self.assertEqual(inline_values(app), [(3, "total", "1", None), (3, "twice", "2", None)])
        app.do("step-over")
        self.assertEqual(inline_values(app), [(3, "twice", "2", None), (6, "total", "3", None)])
        self.assertEqual(strips(app), [])
