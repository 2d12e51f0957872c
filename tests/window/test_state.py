"""What comes back with a project or a program, also after things have gone wrong."""
import json
import resource
import shutil

from harness import CUDA_GDB, build, display, line_of, rows_by_name
from harness.projects import SAMPLES, ProjectCase

DEBUGGER = shutil.which("gdb") or CUDA_GDB
CALL = line_of("count.c", "call")


def future_members(value):
    if isinstance(value, list):
        return [found for item in value for found in future_members(item)]
    if not isinstance(value, dict):
        return []
    return [found for key in sorted(value) for found in
            ([(key, value[key])] if key.startswith("future") else future_members(value[key]))]


class State(ProjectCase):
    def open(self, *arguments):
        return self.start_interactive("--debugger", DEBUGGER, *arguments)

    def program(self, name):
        return shutil.copy(build("count.c"), self.folder / name)

    def test_version_1(self):
        folder = self.make_project("sample", "count.c")
        shutil.copy(SAMPLES / "version-1/lanewise.json", folder)
        recent = self.folder / "state/lanewise/recent.json"
        self.state_path(folder).parent.mkdir(parents=True)
        for name, path in [("state", self.state_path(folder)), ("recent", recent)]:
            text = (SAMPLES / f"version-1/{name}.json").read_text()
            path.write_text(text.replace("@FOLDER@", str(folder)))
        before, recent_before = self.state(folder), json.loads(recent.read_text())

        app = self.open()
        app.menu("File", "Open Recent", str(folder))
        app.locate("source", "2:version")
        self.assertEqual(self.layout(app)["main"], before["layout"]["main"])
        app.do("start")
        self.wait_for_line(app, 27)
        values = rows_by_name(app.rows("watch-1"))
        self.assertEqual((values["total"], values["origin.x"]), ("5", "3"))
        self.assertEqual(app.rows("watch-2")[0]["value"], "6")
        self.assertEqual(app.rows("memory-1")[0]["cells"], ["0", "1", "4", "9"])
        self.quit(app)

        after = self.state(folder)
        self.assertEqual(after["breakpoints"], before["breakpoints"])
        self.assertEqual(future_members(after), future_members(before))
        self.assertCountEqual(future_members(json.loads(recent.read_text())),
                              future_members(recent_before))

    def test_each_program_has_its_own(self):
        first, second = self.program("first"), self.program("second")
        app = self.open(first, "a", "b")
        app.do(f"break count.c:{CALL}", "watch argc", f"go-to {__file__}:3")
        display.drag(app.locate("window", "Call Stack"), (1200, 8))
        app.until(lambda: self.layout(app)["floating"])
        layout = self.layout(app)

        self.assertEqual(app.do(f"open {second}", "start")["state"], "exited")
        self.assertEqual(self.layout(app)["floating"], [])
        self.assertNotIn("argc", rows_by_name(app.rows("watch-1")))
        self.assertIsNone(app.find("window", "test_state.py"))

        app.do(f"open {self.folder}/missing")
        app.click("window", "Close")
        app.do(f"open {first}")
        self.assertEqual(self.layout(app), layout)
        self.assertEqual(app.do("start")["line"], CALL)
        self.assertEqual(rows_by_name(app.rows("watch-1"))["argc"], "3")
        app.process.terminate()
        app.process.wait(90)
        self.finish(app)
        self.assertEqual(self.state(first)["layout"]["floating"], layout["floating"])

        # A script starts from defaults; a command line without arguments means none.
        saved = self.state_path(first).read_bytes()
        done = self.script(["start", "print status", "watch 1"], "--debugger", DEBUGGER, first)
        self.assertEqual(json.loads(done.stdout)["state"], "exited")
        self.assertEqual(self.state_path(first).read_bytes(), saved)
        app = self.open(first)
        app.do("start")
        self.assertEqual(rows_by_name(app.rows("watch-1"))["argc"], "1")

    def test_kill_and_damage(self):
        program = self.program("count")
        path = self.state_path(program)
        app = self.start_doomed("--interactive", "--debugger", DEBUGGER, program)
        app.do(f"break count.c:{CALL}")
        app.until(lambda: self.state(program).get("breakpoints"))
        app.process.kill()
        app.process.wait()

        # One part that makes no sense does not cost the others.
        damaged = json.dumps({**self.state(program), "layout": {"main": 5}})
        path.write_text(damaged)
        app = self.open(program)
        app.locate("output", "set aside")
        self.assertEqual(path.with_suffix(".json.damaged").read_text(), damaged)
        self.assertEqual(app.do("start")["line"], CALL)
        self.finish(app)

        cut = path.read_text()[:100]
        path.write_text(cut)
        app = self.open(program)
        app.locate("output", "set aside")
        self.assertEqual(path.with_suffix(".json.damaged-2").read_text(), cut)

        # While nothing can be written the window says so, and afterwards it catches up.
        app.until(path.exists)
        path.parent.rename(self.folder / "away")
        path.parent.touch()
        app.do("break square")
        self.wait_for_output(app, "cannot be saved")
        path.parent.unlink()
        app.until(lambda: self.state(program).get("breakpoints"),
                  [{"function": "square", "enabled": True}])

    def test_breakpoints_come_back_where_saved_edits_put_them(self):
        folder = self.make_project("p", "count.c", configurations=[{"name": "A", "program": "a"}])
        other = self.make_project("q", configurations=[{"name": "B", "program": "b"}])
        app = self.open(folder)

        def push_down(lines):
            app.do(f"go-to {folder}/count.c:1", "view-code")
            app.focus()
            app.type("\n" * lines)
            app.locate("window", "count.c*")

        def stored_lines():
            return [stored["line"] for stored in self.state(folder).get("breakpoints", [])]

        app.do(f"break {folder}/count.c:{CALL}")
        for answer, lines in [("Don’t Save", 3), ("Save", 2)]:
            push_down(lines)
            app.do(f"open {other}")
            app.click("window", answer)
            app.locate("window", "B: b")
            self.assertEqual(stored_lines(), [CALL + 2 if answer == "Save" else CALL])
            app.do(f"open {folder}")

        # After a kill, the edits and the breakpoint that followed them come back together.
        self.finish(app)
        app = self.start_doomed("--interactive", "--debugger", DEBUGGER, folder)
        push_down(1)
        app.until(stored_lines, [CALL + 3])
        app.until(lambda: list(self.folder.glob("state/lanewise/drafts-1/[0-9a-f]*")))
        app.process.kill()
        app.process.wait()
        app = self.open(folder)
        self.assertIn("recovered", app.print("source")["banner"])
        app.click("source", "Discard Edits")
        app.until(stored_lines, [CALL + 2])

    def test_full_disk(self):
        folder = self.make_project("p", configurations=[{"name": "A", "program": "a"}])
        app = self.open(folder)
        app.do("break kept")
        app.until(lambda: self.state(folder).get("breakpoints"))

        def files():
            return {path: path.read_bytes() for top in (folder, self.folder / "state")
                    for path in top.rglob("*") if path.is_file()}

        # A limit on file size stands in for a full disk.
        limits = resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (40, limits[1]))
        app.do("break later")
        self.wait_for_output(app, "cannot be saved")
        before = files()
        self.assertEqual(len(self.state(folder)["breakpoints"]), 1)

        app.do(f"new-project {self.folder}/new", "configurations")
        self.assertEqual(list((self.folder / "new").iterdir()), [])
        self.fill(app, "Program", "other")
        app.click("window", "Save")
        app.until(lambda: app.find("window", "form-error"))
        self.assertEqual({path: files().get(path) for path in before if path.suffix == ".json"},
                         {path: data for path, data in before.items() if path.suffix == ".json"})

        resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, limits)
        app.click("window", "Save")
        app.locate("window", "A: other")
        app.until(lambda: len(self.state(folder)["breakpoints"]), 2)
