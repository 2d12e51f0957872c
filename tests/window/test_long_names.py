"""What the docks do where a name is longer than its column."""
import subprocess

from harness import HOST_DEBUGGER, Case, display


class Names(Case):
    def test_the_name_column_makes_room(self):
        source, program = self.folder / "names.c", self.folder / "names"
        source.write_text("static int wide (void) {\n  int number_of_resident_blocks = 7;\n"
                          "  return number_of_resident_blocks;\n}\n"
                          "int main (void) {\n  int i = 3;\n  return wide () + i;\n}\n")
        subprocess.run(["cc", "-g", source, "-o", program], check=True)
        app = self.start("--debugger", HOST_DEBUGGER, program)
        app.do("break names.c:7", "break names.c:3", "start", "show locals")
        narrow = app.locate("locals", "Value")[0]
        app.do("continue")
        app.until(lambda: app.locate("locals", "Value")[0] > narrow + 10)
        display.keep_screenshot("a long name in Locals")

        wide = app.locate("locals", "Value")[0]
        app.do("step-out")
        app.locate("locals", "i")
        self.assertEqual(app.locate("locals", "Value")[0], wide)
