"""Lines are counted as the compiler counts them, whatever else might pass for a line end."""
import subprocess

from harness import HOST_DEBUGGER, Case
from harness.leaks import meets_gtk_leaks

# Of these, only the lone CR ends a line.
ODD = "/* a\u2029b\u2028c\x85d\fe\vf\u2029\u2029 \ufdd0\ufdd1\ufdd1\ufdd3 */\n/* g\rh */\n"
SOURCE = ODD + "int main (void) {\n  int line = __LINE__;\n  line = __LINE__;\n  return 0;\n}\n"


class LineNumbers(Case):
    @meets_gtk_leaks
    def test_arrow_breakpoints_and_saving(self):
        path = self.folder / "odd.c"
        path.write_bytes(SOURCE.encode())
        subprocess.run(["cc", "-g", path, "-o", self.folder / "odd"], check=True)
        app = self.start("--debugger", HOST_DEBUGGER, self.folder / "odd")
        app.click("source", "gutter:6")
        app.until(lambda: app.rows("breakpoints"))
        self.assertEqual((app.do("start")["line"], app.watch("line")), (6, ["5"]))
        source = app.print("source")
        self.assertEqual((source["line"], source["text"]), (6, "  line = __LINE__;"))

        app.do("show disassembly")
        self.assertIn("int line = __LINE__;", str(app.rows("disassembly")))
        self.assertNotIn("/* g", str(app.rows("disassembly")))
        self.assertIn("int main (void) {", str(app.rows("disassembly")))

        # A separator that is typed or pasted moves no line either.
        app.do("go-to odd.c:1", "view-code")
        app.focus()
        app.key("ctrl+shift+u", "2", "0", "2", "9", "space", "ctrl+s")
        app.until(path.read_bytes, ("\u2029" + SOURCE).encode())
        self.assertEqual(app.print("source")["line"], 6)
