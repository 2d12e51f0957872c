"""The window without a pointer, and on a small screen."""
import collections
import json
import re

from harness import Case, display, line_of, needs_cuda_gdb, rows_by_name


def clashes(pairs):
    """The keys that have several values."""
    found = collections.defaultdict(set)
    for key, value in pairs:
        found[key].add(value)
    return {key: values for key, values in found.items() if len(values) > 1}


def fronts(node):
    if "split" in node:
        return fronts(node["start"]) + fronts(node["end"])
    return [node["current"]]


class Keyboard(Case):
    def fronts(self, app):
        app.do(f"save-layout {self.folder}/layout.json")
        return fronts(json.loads((self.folder / "layout.json").read_text())["main"])

    def test_no_key_has_two_meanings(self):
        items = self.start().rows("menus")
        self.assertGreater(len(items), 100)
        self.assertEqual({}, clashes(
            ((item["menu"], letter.lower()), item["label"])
            for item in items for letter in re.findall("_(.)", item["label"])))
        self.assertEqual({}, clashes(
            (key, (item["action"], item["argument"]))
            for item in items for key in item.get("keys", "").split()))

    def test_menus_and_docks(self):
        app = self.run_to("count.c", "call")
        app.do("view-code")
        app.focus()
        display.xdotool("mousemove", 1200, 500)  # GTK keeps a menu open under a resting pointer.
        app.key("alt+d")
        app.locate("window", "Step Over")
        app.key("o")
        app.until(lambda: app.do()["line"], line_of("count.c", "add"))

        # The source has the keyboard again.
        app.key("Down")
        app.until(lambda: app.print("source")["cursor"], line_of("count.c", "add") + 1)

        app.key("alt+d")
        app.locate("window", "Windows")
        app.key("w")
        app.locate("window", "Watch")
        app.key("w")
        app.locate("window", "Watch 2")
        app.key("2")
        app.until(lambda: "watch-2" in self.fronts(app))
        app.type("argc\n")
        app.until(lambda: rows_by_name(app.rows("watch-2")).get("argc"), "1")

        # F6 visits every group, and no dock keeps the keys to itself.
        app.do("show terminal", "view-code")
        before = self.fronts(app)
        for _ in before[1:]:
            app.key("F6", "ctrl+Tab")
        # Files and the source are alone in their groups.
        app.until(lambda: [a != b for a, b in zip(before, self.fronts(app))],
                  [False] * 2 + [True] * (len(before) - 2))
        app.key("F6")
        app.type("x")
        app.locate("window", "count.c*")
        app.key("ctrl+z")

    @needs_cuda_gdb
    def test_stop_is_on_a_small_screen(self):
        app = self.open_dump("spaces")
        app.locate("source", "gutter:52")
        display.xdotool("windowsize", app.window, 1366, 768)
        app.until(lambda: "1366x768" in display.xdotool("getwindowgeometry", app.window))
        self.assertLess(app.locate("window", "Hex")[0], 1366)
