"""The errors of a real compiler, in the source."""
import json
from pathlib import Path

from harness import Case, needs_nvcc
from harness.tools import NVCC

MAIN = """#include "part.h"
int main (void)
{
  int unused;
  return missing + absent;
}
"""
PART = """
int part = nothing;
"""


class BuildErrors(Case):
    def build(self, command, files):
        for name, text in files.items():
            (self.folder / name).write_text(text)
        (self.folder / "lanewise.json").write_text(json.dumps(
            {"version": 1, "configurations": [{"name": "a", "program": "a", "build": command}]}))
        app = self.app = self.start_interactive(self.folder)
        app.focus()
        app.key("F7")
        app.click("window", "Allow")
        app.until(lambda: "The build failed" in app.print("output")["text"])
        return app

    def cursor(self):
        source = self.app.print("source")
        return Path(source["path"]).name, source["cursor"]

    def marks(self):
        return [(error["line"], error["level"]) for error in self.app.print("source")["errors"]]

    def test_next_error_edits_and_a_good_build(self):
        app = self.build("make", {"main.c": MAIN, "part.h": PART,
                                  "Makefile": "a: main.c part.h\n\tcc -g -Wall main.c -o a\n"})
        app.menu("Build", "Next Error")
        app.until(lambda: app.print("source").get("errors") and self.cursor(), ("part.h", 2))
        (error,) = app.print("source")["errors"]
        self.assertRegex(error["text"], "^error: .nothing. undeclared[^\n]*$")
        app.locate("source", error["text"])

        app.key("F8")
        app.until(self.cursor, ("main.c", 5))
        self.assertEqual(self.marks(), [(4, "warning"), (5, "error")])
        self.assertRegex(app.print("source")["errors"][1]["text"], "missing.*\n.*absent")

        app.key("ctrl+Home", "Return", "Return")
        app.until(self.marks, [(6, "warning"), (7, "error")])
        app.key("F8")
        app.until(self.cursor, ("main.c", 6))
        app.menu("Build", "Previous Error")
        app.until(self.cursor, ("main.c", 7))

        app.key("ctrl+s")
        app.until(lambda: app.print("source")["modified"], False)
        app.do("close-file", "next-error")
        self.assertEqual((self.cursor(), self.marks()),
                         (("main.c", 6), [(6, "warning"), (7, "error")]))

        (self.folder / "main.c").write_text("int main (void) { return 0; }\n")
        app.do("build")
        app.until(lambda: "The build succeeded" in app.print("output")["text"])
        self.assertEqual(self.marks(), [])
        self.assertEqual([row["enabled"] for row in app.rows("menus")
                          if row.get("action") == "next-error"], [False])

    @needs_nvcc
    def test_nvcc(self):
        app = self.build(f"{NVCC} a.cu -o a",
                         {"a.cu": "__global__ void k ()\n{\n\n  nothing = 1;\n}\n"})
        app.do("next-error")
        self.assertEqual((self.cursor(), self.marks()), (("a.cu", 4), [(4, "error")]))
        self.assertEqual(app.print("source")["errors"][0]["text"],
                         'error: identifier "nothing" is undefined')
