"""What the user has typed or set up outlives signals, other windows and stray keys."""
import json
import signal

from harness import display, needs_cuda_gdb
from harness.projects import ProjectCase

CONFIGURATIONS = [{"name": "A", "program": "a"}, {"name": "B", "program": "b"}]


class LostWork(ProjectCase):
    def type_into(self, app, path, text):
        app.do(f"go-to {path}:1", "view-code")
        app.focus()
        app.type(text)
        app.until(lambda: app.print("source")["text"].startswith(text))

    def end(self, app, number):
        app.process.send_signal(number)
        app.process.wait(90)
        self.finish(app)

    def test_a_signal_just_after_typing(self):
        folder = self.make_project("p", "count.c", configurations=CONFIGURATIONS)
        # Under nohup, the window would inherit that it is to ignore a hangup.
        self.addCleanup(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL))
        app = self.start_interactive(folder)
        for number in signal.SIGHUP, signal.SIGTERM, signal.SIGINT:
            self.type_into(app, folder / "count.c", number.name)
            app.do(f"break {number.name}")
            self.end(app, number)
            app = self.start_interactive(folder)
            self.assertRegex(app.print("source")["text"], f"^{number.name}")
            self.assertIn(number.name, str(self.state(folder)["breakpoints"]))

    def test_two_windows_on_one_project(self):
        folder = self.make_project("p", configurations=CONFIGURATIONS)

        def stored():
            state = self.state(folder)
            return (sorted(each["function"] for each in state.get("breakpoints", [])),
                    sorted(state.get("docks", {}).get("watch-1", {}).get("expressions", [])))

        first = self.start_interactive(folder)
        first.do("break both", "watch shared")
        first.until(stored, (["both"], ["shared"]))
        second = self.start_interactive(folder)
        second.do("break two", "watch y")
        first.until(stored, (["both", "two"], ["shared", "y"]))

        # What one window deletes stays deleted, though the other still shows it.
        first.do("delete-breakpoints", "break one", "watch x")
        self.finish(first)
        second.do("break three")
        self.finish(second)
        self.assertEqual(stored(), (["one", "three", "two"], ["shared", "x", "y"]))

    def test_configurations_that_another_window_saved(self):
        folder = self.make_project("p", configurations=CONFIGURATIONS)
        path = folder / "lanewise.json"
        app = self.start_interactive(folder)
        app.do("configurations")
        path.write_text(path.read_text().replace('"b"', '"theirs"'))
        self.fill(app, "Program", "ours")
        app.click("window", "Save")
        app.locate("window", "A: ours")
        saved = json.loads(path.read_text())["configurations"]
        self.assertEqual([each["program"] for each in saved], ["ours", "theirs"])

    def test_two_windows_with_edits_of_one_file(self):
        path = self.folder / "a.c"
        path.write_text("\n")
        apps = {"first": self.start_interactive(), "second": self.start_interactive()}
        for text, app in apps.items():
            self.type_into(app, path, text)
        for app in apps.values():
            self.end(app, signal.SIGTERM)

        for text in apps:
            app = self.start_interactive()
            app.do(f"go-to {path}:1")
            self.assertEqual(app.print("source")["text"], text)

    def test_leaving_a_watch_that_is_being_typed(self):
        app = self.run_to("count.c", "print")
        app.watch("total")

        def watches():
            return {row["name"]: row["value"] for row in app.rows("watch-1") if row["name"]}

        expected = {"total": "30"}
        for text, value, leave in [("argc", "1", lambda: app.key("Tab")),
                                   ("origin.x", "3", lambda: app.click("source", "22:total")),
                                   ("squares[2]", "4", lambda: app.click("window", "Locals")),
                                   ("dropped", None, lambda: app.key("Escape"))]:
            app.do("show watch-1")
            # A row that has not been clicked yet, or two quick rounds would make a double click.
            app.click("watch-1", list(expected)[-1])
            app.key("End")
            app.type(text)
            leave()
            app.do("show watch-1")
            expected.update({text: value} if value else {})
            app.until(watches, expected)

    @needs_cuda_gdb
    def test_leaving_a_warp_watch_that_is_being_typed(self):
        app = self.open_dump("spaces")
        app.do("show warp-watch-1")
        app.focus()
        app.key("End")
        app.type("threadIdx.x")
        app.click("window", "Locals")
        app.until(lambda: [each["expression"] for each in app.print("warp-watch-1")["columns"]],
                  ["threadIdx.x"])

    def test_ctrl_slash_toggles_comments(self):
        path = self.folder / "a.cu"
        path.write_text("  if (a)\n\n    b++;\nc++;\n")
        app = self.start()
        app.do(f"go-to {path}:1", "view-code")
        app.focus()
        app.key("shift+Down", "shift+Down", "shift+Down", "ctrl+slash", "ctrl+s")
        app.until(path.read_text, "  // if (a)\n\n  //   b++;\nc++;\n")
        app.menu("Edit", "Toggle Line Comment")
        app.key("Right", "ctrl+slash", "x", "ctrl+s")
        app.until(path.read_text, "  if (a)\n\n    b++;\n// xc++;\n")

        path = self.folder / "notes"
        path.write_text("kept\n")
        app.do(f"go-to {path}:1", "view-code")
        app.key("ctrl+slash", "x", "ctrl+s")
        app.until(path.read_text, "xkept\n")

    def test_a_project_that_is_opened_later_is_maximised_again(self):
        folder = self.make_project("p", configurations=CONFIGURATIONS)
        self.state_path(folder).parent.mkdir(parents=True)
        self.state_path(folder).write_text(json.dumps({
            "version": 1, "breakpoints": [],
            "window": {"width": 900, "height": 700, "maximized": True}}))
        app = self.start_interactive()
        app.focus()
        with display.requested_states() as states:
            app.do(f"open {folder}")
            app.until(lambda: "_NET_WM_STATE_MAXIMIZED_VERT" in states())
