"""A new user's first day and the next, with nothing but the pointer and the keyboard."""
from harness import needs_cuda_gdb, needs_nvcc, rows_by_name
from harness.projects import ProjectCase


def tab_groups(node):
    if "split" in node:
        return tab_groups(node["start"]) + tab_groups(node["end"])
    return [node["tabs"]]


@needs_nvcc
@needs_cuda_gdb
class Walk(ProjectCase):
    def elements(self, app):
        values = rows_by_name([row for row in app.rows("locals") if row["depth"] == 1])
        return [values.get(f"[{i}]") for i in range(3)]

    def test_whole_walk(self):
        app = self.start_interactive()
        app.menu("File", "New CUDA Project…")
        self.fill(app, "Location", str(self.folder))
        self.fill(app, "Name", "vectors")
        app.key("Return")
        app.locate("window", "Debug: vectors")
        source = self.folder / "vectors/main.cu"
        line = source.read_text().splitlines().index("    b[i] = 100 * a[i];") + 1

        app.key("ctrl+shift+b")
        self.wait_for_output(app, "The build succeeded", patience=400)
        self.assertTrue((self.folder / "vectors/build/debug/vectors").exists())

        app.click("source", f"gutter:{line}")
        app.key("F5")
        self.wait_for_line(app, line)
        app.click("locals", "a")
        app.key("Right")
        app.until(lambda: self.elements(app), ["1", "0", "0"])
        app.click("window", "Continue")
        app.until(lambda: self.elements(app), ["1", "2", "0"])

        app.click("window", "Watch 1")
        app.click("watch-1", "Add a watch")
        app.locate("watch-1", "Cell editor")
        app.type("b[0] + i\n")
        app.until(lambda: rows_by_name(app.rows("watch-1")).get("b[0] + i"), "101")
        app.drag(("window", "Watch 1"), ("window", "Call Stack"))
        app.until(lambda: any({"watch-1", "call-stack"} <= set(tabs)
                              for tabs in tab_groups(self.layout(app)["main"])))
        layout = self.layout(app)
        self.quit(app)

        app = self.start_interactive()
        app.click("window", "vectors")
        app.locate("source", f"gutter:{line}")
        self.assertEqual(self.layout(app), layout)
        app.key("F5")
        self.wait_for_line(app, line)
        self.assertEqual(rows_by_name(app.rows("watch-1"))["b[0] + i"], "0")
