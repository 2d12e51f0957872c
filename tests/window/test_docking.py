"""Docks are rearranged with a real pointer and keyboard, and checked through the saved layout."""
import json
import time

from harness import PROGRAMS, Case, build, display, line_of


def groups(node):
    return groups(node["start"]) + groups(node["end"]) if "split" in node else [node]


def split_of(node, dock):
    """The split that holds the dock's group, and on which side."""
    for side in ("start", "end") if "split" in node else ():
        if dock in node[side].get("tabs", ()):
            return node, side
        if found := split_of(node[side], dock):
            return found
    return None


class Docking(Case):
    def layout(self):
        self.app.do(f"save-layout {self.folder}/layout.json")
        return json.loads((self.folder / "layout.json").read_text())

    def group(self, dock):
        layout = self.layout()
        roots = [layout["main"], *(window["content"] for window in layout["floating"])]
        return next((g for root in roots for g in groups(root) if dock in g["tabs"]), {})

    def side(self, dock):
        split, side = split_of(self.layout()["main"], dock)
        return split["split"], side

    def floating(self):
        return [window["content"].get("tabs") for window in self.layout()["floating"]]

    def hold(self, start, over):
        """Begins a drag, and keeps the button down."""
        display.xdotool("mousemove", *start, "sleep", 0.05, "mousedown", 1, "sleep", 0.2)
        self.glide(start, over)

    def glide(self, start, end):
        for step in range(1, 7):
            display.xdotool("mousemove", *(a + (b - a) * step // 6 for a, b in zip(start, end)))
            time.sleep(0.04)

    def drop_on_guide(self, title, over, guide):
        self.hold(self.app.locate("window", title), over)
        self.glide(over, self.app.until(lambda: self.app.find("window", guide)))
        display.xdotool("sleep", 0.2, "mouseup", 1)
        self.app.until(lambda: self.app.find("window", guide), None)

    def test_pointer(self):
        app = self.app = self.run_to("count.c", "call")
        default = self.layout()
        source = (PROGRAMS / "count.c").as_uri()
        in_source = app.locate("source", f"{line_of('count.c', 'call')}:square")

        app.drag(("window", "Output"), ("window", "Locals"))
        app.until(lambda: self.group("output")["tabs"][:2], ["output", "locals"])
        self.assertEqual(self.group("output")["current"], "output")

        self.drop_on_guide("Call Stack", in_source, "split-bottom")
        self.assertEqual(self.side("call-stack"), ("vertical", "end"))
        self.assertIn(source, split_of(self.layout()["main"], "call-stack")[0]["start"]["tabs"])
        self.assertEqual(app.rows("call-stack")[0]["function"], "main")

        # The group that it leaves is empty, and collapses.
        count = len(groups(self.layout()["main"]))
        self.drop_on_guide("Call Stack", (300, 200), "edge-right")
        self.assertEqual(self.layout()["main"]["end"]["tabs"], ["call-stack"])
        app.until(lambda: len(groups(self.layout()["main"])), count)

        x, y = app.locate("window", "divider")
        ratio = self.layout()["main"]["start"]["start"].get("ratio")
        display.drag((x, y), (x - 100, y - 100))
        app.until(lambda: self.layout()["main"]["start"]["start"].get("ratio") != ratio
                  or self.layout()["main"]["start"]["ratio"] < default["main"]["ratio"])

        app.click("window", "Call Stack", button=2)
        app.until(lambda: self.group("call-stack"), {})
        app.menu("Debug", "Windows", "Call Stack")
        app.until(lambda: self.group("call-stack").get("place"), "bottom-right")
        app.menu("View", "Reset Layout")
        app.until(self.layout, default)

        # Watch 1 is behind Locals, and comes forward under a dragged variable.
        tab = app.locate("window", "Watch 1")
        self.hold(app.locate("locals", "total"), tab)
        app.until(lambda: self.group("watch-1")["current"], "watch-1")
        self.glide(tab, (tab[0], tab[1] + 120))
        display.xdotool("sleep", 0.2, "mouseup", 1)
        app.until(lambda: app.rows("watch-1")[0]["name"], "total")

        app.click("window", "Watch 1", button=3)
        app.menu("Close Tab")
        app.until(lambda: self.group("watch-1"), {})
        app.click("window", "Close count.c")
        app.until(lambda: self.group(source), {})

    def test_floating_window(self):
        app = self.app = self.run_to("count.c", "call")
        display.drag(app.locate("window", "Call Stack"), (1200, 8))
        app.until(self.floating, [["call-stack"]])

        app.click("call-stack", "main")
        app.key("F10")
        app.until(lambda: app.rows("call-stack")[0]["line"], line_of("count.c", "add"))

        app.drag(("window", "Call Stack"), ("window", "Output"))
        app.until(self.floating, [])
        self.assertIn("output", self.group("call-stack")["tabs"])

        # The program must also end cleanly with a window afloat.
        app.do("show locals", "move-tab float")
        self.assertEqual(self.floating(), [["locals"]])

    def test_keyboard_and_saved_layouts(self):
        app = self.app = self.run_to("count.c", "call")
        app.focus()
        app.key("alt+4", "ctrl+Tab")
        app.until(lambda: self.group("locals")["current"], "watch-1")
        app.key("ctrl+shift+Tab", "ctrl+alt+shift+k")
        app.until(lambda: self.group("locals")["tabs"], ["locals"])
        self.assertEqual(self.side("locals"), ("vertical", "start"))
        app.key("F6", "shift+Escape")
        app.until(lambda: self.group("watch-1"), {})
        app.do("show output", "move-tab float", "show watch-2")

        arranged = self.layout()
        saved = self.folder / "saved.json"
        with_strangers = json.loads(json.dumps(arranged))
        groups(with_strangers["main"])[0]["tabs"] += ["no-such-dock", "file:///no/such.cu"]
        saved.write_text(json.dumps(with_strangers))
        app.do("reset-layout", "show source", "close-tab", f"load-layout {saved}")
        self.assertEqual(self.layout(), arranged)

        x, y = app.locate("window", "Locals")
        display.xdotool("windowsize", app.window, 1200, 750)
        app.until(lambda: abs(app.locate("window", "Locals")[1] - y * 0.75) < 30)

    def test_the_default_layout_is_the_same_however_the_window_starts(self):
        path, layouts = build("count.c"), []
        for pause in (0, 1):
            self.app = self.start()
            self.app.do(f"sleep {pause}", f"open {path}")
            layouts.append(self.layout())
        self.app = self.start(path)
        layouts.append(self.layout())
        self.app.do("reset-layout")
        self.assertEqual(layouts, [self.layout()] * 3)
        self.assertEqual([group["tabs"][0] for group in groups(layouts[0]["main"])],
                         ["files", (PROGRAMS / "count.c").as_uri(), "locals", "memory-1",
                          "call-stack"])

    def test_damaged_layout_is_refused(self):
        path = self.folder / "layout.json"
        path.write_text(json.dumps({"version": 1, "floating": [], "main": {
            "split": "vertical", "ratio": 0.5, "start": {"tabs": [], "place": "documents"},
            "end": {"tabs": ["locals", 7]}}}))
        done = self.script([f"load-layout {path}"])
        self.assertEqual(done.returncode, 1)
        self.assertIn("is not a layout", done.stderr)
