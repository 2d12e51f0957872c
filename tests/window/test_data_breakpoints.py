"""Data breakpoints stop for their own bits alone, and tell the old and the new value."""
import re

from harness import CUDA_GDB, Case, line_of, needs_cuda_gdb

SOURCE = "watched.cpp"

# In the order in which the program changes them. None where no values can be given.
CHANGES = [
    ("bf.b", "0 to 1"),
    ("(bf.negative)", "0 to -3"),
    ("bf.on", "false to true"),
    ("bf.colour", "RED to BLUE"),
    ("bf.straddling", f"0 to {1 << 39}"),
    ("p->b", "0 to 9"),
    ("ratio", "0.5 to 0.1"),
    ("pair", "{x = 1, y = 2} to {x = 1, y = -7}"),
    ("text", "0x0 to 0x10"),
    ("letter", "97 L'a' to 19990 L'世'"),
    ("large", f"0 to {-(1 << 64)}"),
    ("word", None),
    ("numbers + 1,2", "{2, 3} to {2, 6}"),
    ("alias", "4 to 8"),
    ("list", None),
]


def next_change(app, expression):
    message = app.do("delete-breakpoints", f"break-data {expression}", "continue")["message"]
    if message.startswith("Stopped at a data breakpoint"):
        return None
    return re.sub(r"^Watched data changed from (.*) in .*", r"\1", message)


class DataBreakpoints(Case):
    def check_changes(self, app):
        for expression, change in CHANGES:
            self.assertEqual(next_change(app, expression), change, expression)

        app.do("delete-breakpoints", f"break {SOURCE}:{line_of(SOURCE, 'method')}", "continue")
        self.assertEqual(next_change(app, "b"), "1 to 2")

    def test_every_kind_of_value(self):
        self.check_changes(self.run_to(SOURCE, "ready"))

    @needs_cuda_gdb
    def test_under_cuda_gdb(self):
        self.check_changes(self.run_to(SOURCE, "ready", debugger=CUDA_GDB))

    def test_neighbours_are_no_hits(self):
        app = self.run_to(SOURCE, "ready")
        app.do("break-data bf.b", f"break {SOURCE}:{line_of(SOURCE, 'end')}")
        self.assertIn("from 0 to 1", app.do("continue")["message"])
        self.assertIn("from 1 to 2", app.do("continue")["message"])
        self.assertEqual(app.do("continue")["line"], line_of(SOURCE, "end"))
