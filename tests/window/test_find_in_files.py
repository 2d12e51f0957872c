"""Find in Files, and the list of its results."""
from pathlib import Path

from harness import Case


class FindInFiles(Case):
    def open(self, files):
        self.root = self.folder / "project"
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(content)
        (self.root / "lanewise.json").write_text(
            '{"version": 1, "configurations": [{"name": "a", "program": "a", "build": "false"}]}')
        self.app = self.start(self.root)
        return self.app

    def found(self):
        return [(str(Path(row["path"]).relative_to(self.root)), row["line"])
                for row in self.app.rows("find-results")]

    def cursor(self):
        source = self.app.print("source")
        return Path(source["path"]).name, source["cursor"], source["column"]

    def notice(self):
        return self.app.print("find-results")["notice"]

    def test_the_form_and_the_list(self):
        app = self.open({"a.cu": b"int tile;\n\n\tTile = tiles; // <b>&\n", "src/b.h": b"tile (1);",
                         "tests/c.cu": b"tile\n"})
        everything = [("a.cu", 1), ("a.cu", 3), ("src/b.h", 1), ("tests/c.cu", 1)]
        app.menu("Edit", "Find in Files…")
        app.locate("find-results", "Text to find")
        app.type("tile\n")
        app.until(self.found, everything)
        self.assertEqual(self.notice(), "Matching lines: 4. Matching files: 3 of 4.")

        app.click("find-results", "Tile = tiles; // <b>&")
        app.until(self.cursor, ("a.cu", 3, 2))
        app.key("F4")
        app.until(self.cursor, ("b.h", 1, 1))
        app.menu("Edit", "Previous Result")
        app.until(self.cursor, ("a.cu", 3, 2))

        app.click("find-results", "Aa")
        app.click("find-results", "[ab]")
        app.until(self.found, [everything[0], *everything[2:]])
        for files, expected in (("*.cu !tests", everything[:1]), ("src/ tests", everything[2:])):
            app.fill("find-results", "Files to search", files)
            app.click("find-results", "Find All")
            app.until(self.found, expected)

        app.fill("find-results", "Text to find", "tile (\n")
        app.click("find-results", "[ab]")
        app.until(self.found, [("src/b.h", 1)])
        app.click("find-results", ".*")
        app.until(lambda: "regular expression" in self.notice())
        app.fill("find-results", "Text to find", "^t.*e$\n")
        app.until(self.found, [("tests/c.cu", 1)])

    def test_edits(self):
        """Unsaved text is searched, and a result follows the edits that come after."""
        app = self.open({"a.cu": b"one\nneedle\n"})
        app.do(f"go-to {self.root}/a.cu:1", "view-code")
        app.focus()
        app.type("needle\n")
        app.until(lambda: app.print("source")["lines"], 4)
        app.key("Up", "ctrl+shift+f")
        app.locate("find-results", "Text to find")
        app.key("Return")
        app.until(self.found, [("a.cu", 1), ("a.cu", 3)])

        app.click("source", "2:one")
        app.type("\n\n")
        app.until(lambda: app.print("source")["lines"], 6)
        app.do("go-to-result 2")
        self.assertEqual(self.cursor(), ("a.cu", 5, 1))

    def test_files_as_they_come(self):
        text = "// größe\nint größe;\n"
        app = self.open({
            "cr.c": text.replace("\n", "\r").encode("latin-1"),
            "crlf.c": text.replace("\n", "\r\n").encode("utf-8-sig"),
            "wide.c": text.encode("utf-16"),
            "long.c": ("é" * 500 + " INT GRÖßE " + "é" * 500).encode(),
            "binary.dat": b"\0\0\1" + text.encode(), ".git/hidden": text.encode(),
            "build/CMakeCache.txt": text.encode(), "huge.txt": text.encode() * 500000})
        app.do("find-text int größe")
        self.assertEqual(self.found(), [("cr.c", 2), ("crlf.c", 2), ("long.c", 1), ("wide.c", 2)])
        self.assertRegex(app.rows("find-results")[2]["text"], "^…é+ INT GRÖßE é+…$")
        self.assertIn("over 8 MiB, which were left out: 1", self.notice())
        app.do("go-to-result 3")
        self.assertEqual(self.cursor(), ("long.c", 1, 502))

    def test_a_flood_is_cut_and_says_so(self):
        app = self.open({"a.txt": b"zz\n" * 10001, "b.txt": b"qq\n" * 10000})
        for text, is_cut in (("zz", True), ("qq", False)):
            app.do(f"find-text {text}")
            self.assertEqual(len(self.found()), 10000)
            self.assertEqual("there are more" in self.notice(), is_cut)

    def test_with_nothing_open(self):
        app = self.app = self.start()
        app.do("find-text x")
        self.assertIn("Open a project", self.notice())
