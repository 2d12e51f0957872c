"""Zoom, the tab width, Close Other Tabs and the menu of Files."""
from pathlib import Path

from harness import Case, display


class ToolsCase(Case):
    def open(self, files):
        self.root = self.folder / "project"
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        (self.root / "lanewise.json").write_text(
            '{"version": 1, "configurations": [{"name": "a", "program": "a", "build": "false"}]}')
        # GIO has a trash only for the device of the home folder.
        self.app = self.start_interactive(self.root, env={"HOME": str(self.folder)})
        return self.app

    def edit(self, name):
        self.app.do(f"go-to {self.root / name}:1", "view-code")
        self.app.focus()

    def path(self):
        return Path(self.app.print("source")["path"])


class Display(ToolsCase):
    def columns(self):
        """The width of a tab in characters, and that of a character in pixels."""
        start, end, tab = (self.app.locate("source", name)[0] for name in ("1:a", "1:z", "2:b"))
        width = (end - start) / 20
        return round((tab - start) / width), width

    def test_zoom_and_tab_width(self):
        app = self.open({"a.c": "a" + "-" * 19 + "z\n\tb\n"})
        self.edit("a.c")
        tab, normal = self.columns()
        self.assertEqual(tab, 4)

        app.menu("View", "Zoom In")
        app.until(lambda: self.columns()[1] > normal)
        app.key(*["ctrl+plus"] * 4, *["ctrl+equal"] * 5)
        app.until(lambda: self.columns()[1] > 1.8 * normal)
        self.assertEqual(self.columns()[0], 4)
        app.key("ctrl+0")
        app.until(self.columns, (4, normal))

        point = app.locate("source", "1:z")
        display.xdotool("keydown", "ctrl")
        display.click(point, 5, 3)
        display.xdotool("keyup", "ctrl")
        app.until(lambda: self.columns()[1] < normal)
        app.key(*["ctrl+minus"] * 5)
        settings = self.folder / "config/glib-2.0/settings/keyfile"
        app.until(lambda: "zoom=50" in settings.read_text())

        app.menu("View", "Reset Zoom")
        app.menu("Edit", "Preferences")
        app.click("window", "Tab Width")
        app.key("ctrl+a")
        app.type("8\n")
        app.key("Escape")
        app.until(self.columns, (8, normal))

    def test_indentation_follows_the_file_and_then_the_setting(self):
        app = self.open({"new.c": "", "two.c": "{\n  a;\n", "tabs.c": "{\n\ta;\n"})
        app.do("tab-width 3")
        for name, level in (("new.c", "   "), ("two.c", "  "), ("tabs.c", "\t")):
            self.edit(name)
            app.type("{\nx\n")
            app.key("Up")
            app.until(lambda: app.print("source")["text"], level + "x")
        app.do("save-all", "tab-width 17")
        self.assertIn("“17” is not a tab width", app.print("output")["text"])


class Tabs(ToolsCase):
    def test_close_other_tabs_asks_once(self):
        app = self.open({"a.c": "", "b.c": "", "c.c": ""})
        for name in ("a.c", "b.c"):
            self.edit(name)
            app.type("x")
            app.until(lambda: app.print("source")["modified"])
        self.edit("c.c")
        app.menu("File", "Close Other Tabs")
        app.click("window", "Cancel")
        app.locate("window", "a.c*")

        app.menu("File", "Close Other Tabs")
        app.click("window", "Save")
        app.until(lambda: app.find("window", "Close b.c"), None)
        self.assertEqual([(self.root / name).read_text() for name in ("a.c", "b.c")], ["x", "x"])
        self.assertIsNone(app.find("window", "Close a.c"))
        self.assertEqual(self.path().name, "c.c")
        app.locate("window", "Locals")


class FilesMenu(ToolsCase):
    def choose(self, row, item, answer=None):
        self.app.do("show files")
        self.app.click("files", row, button=3)
        self.app.menu(item)
        if answer is not None:
            self.app.locate("window", "OK")
            self.app.type(answer + "\n")

    def expect_problem(self, words):
        self.app.until(lambda: words in self.app.print("output")["text"])

    def test_new_rename_and_trash(self):
        app = self.open({"src/a.cu": "one\ntwo\n", "b.cu": "kept"})
        self.choose("src", "New File…", "c.cu")
        app.locate("window", "Close c.cu")
        self.assertEqual(self.path(), self.root / "src/c.cu")
        self.choose("b.cu", "New Folder…", "more")
        app.until((self.root / "more").is_dir)

        self.choose("a.cu", "Open")
        app.until(self.path, self.root / "src/a.cu")
        app.key("Down")
        self.choose("a.cu", "Rename…", "d")
        app.until(self.path, self.root / "src/d.cu")
        self.assertEqual(app.print("source")["text"], "two")
        self.choose("src", "Rename…", "lib")
        app.until(self.path, self.root / "lib/d.cu")

        self.choose("lib", "Move to Trash")
        app.until(lambda: app.find("window", "Close d.cu"), None)
        self.assertEqual((self.folder / "data/Trash/files/lib/d.cu").read_text(), "one\ntwo\n")

    def test_nothing_is_lost(self):
        app = self.open({"a.cu": "first", "b.cu": "second"})
        self.choose("a.cu", "Rename…", "b")
        self.expect_problem("exists")
        self.choose("a.cu", "New File…", "b.cu")
        app.until(lambda: app.print("output")["text"].count("exists"), 2)
        self.choose("a.cu", "New File…", "../out.cu")
        self.expect_problem("cannot be the name")

        self.edit("a.cu")
        app.type("x")
        self.choose("a.cu", "Move to Trash")
        self.expect_problem("Save or discard the edits of “a.cu”")
        app.do("save")
        self.assertEqual([(self.root / name).read_text() for name in ("a.cu", "b.cu")],
                         ["xfirst", "second"])

    def test_paths_search_and_the_file_manager(self):
        shown = self.folder / "shown"
        (self.folder / "data/applications").mkdir(parents=True)
        (self.folder / "data/applications/manager.desktop").write_text(
            f"[Desktop Entry]\nType=Application\nName=M\nExec=ln -s %f {shown}\n")
        (self.folder / "config").mkdir()
        (self.folder / "config/mimeapps.list").write_text(
            "[Default Applications]\ninode/directory=manager.desktop\n")
        app = self.open({"my src/a.cu": "needle", "b.cu": "needle"})

        self.choose("b.cu", "Copy Path")
        app.until(display.clipboard, str(self.root / "b.cu"))
        self.choose("my src", "Copy Relative Path")
        app.until(display.clipboard, "my src")
        self.choose("my src", "Open in File Manager")
        app.until(shown.resolve, self.root / "my src")
        self.choose("my src", "Find in Folder…")
        app.locate("find-results", "Text to find")
        app.type("needle\n")
        app.until(lambda: [row["file"] for row in app.rows("find-results")], ["a.cu"])

        app.click("files", "b.cu")
        app.key("Menu")
        app.menu("Copy Relative Path")
        app.until(display.clipboard, "b.cu")
        x, y = app.locate("files", "lanewise.json")
        display.click((x, y + 60), 3)
        app.menu("Copy Path")
        app.until(display.clipboard, str(self.root))
