"""Debugging behind a command, with the pointer."""
from harness import HOST_DEBUGGER, display, line_of
from harness.far import FarCase
from harness.ssh import kill_ssh

ADD = line_of("count.c", "add")


class Window(FarCase):
    def connect(self, app, command, program=""):
        app.menu("Debug", "Debug Behind a Command…")
        app.locate("window", "Connect")
        app.key("ctrl+a")
        app.type(command)
        app.key("Tab", "ctrl+a", "BackSpace")
        app.type(program)
        display.keep_screenshot("via-dialog")
        app.click("window", "Connect")

    def test_the_dialog_and_the_questions_of_ssh(self):
        program = self.compile("count.c")
        self.ssh(passphrase="open sesame", is_known=False)
        app = self.start_interactive("--debugger", HOST_DEBUGGER)
        app.do("wait off")
        self.connect(app, self.server.command, f"'{program}' 'a b'")
        app.click("window", "Cancel")
        app.until(lambda: app.do()["state"], "idle")
        self.assertEqual((self.server.folder / "known").read_text(), "")

        app.menu("Debug", "Debug Behind a Command…", "Connect")
        app.locate("window", "Yes")
        display.keep_screenshot("via-host-key")
        app.click("window", "Yes")
        for phrase in "wrong", "open sesame":
            app.click("window", "Answer")
            app.type(phrase)
            display.keep_screenshot("via-passphrase")
            app.click("window", "OK")
        app.until(lambda: app.do()["message"].startswith("Ready"))
        status = app.do("wait on", f"break count.c:{ADD}", "start")
        self.assertEqual((status["line"], status["tools"].split()[-1]), (ADD, "far"))
        self.assertEqual(app.watch("argc"), ["2"])
        self.assertNotIn("sesame", app.print("output")["text"])

        app.menu("Debug", "Disconnect")
        self.assert_nothing_is_left(app)

    def test_sources_files_and_saving(self):
        program = self.compile("count.c")
        (self.far / "notes").mkdir()
        (self.far / "notes" / "plan.txt").write_text("far away\n")
        (self.work / "only here.txt").write_text("far away\n")
        app = self.start_via(self.container, program)
        app.do(f"break count.c:{ADD}", "start")
        self.assertIn("total += squares[i];", app.print("source")["text"])
        self.assertEqual([row["name"] for row in app.rows("files")], ["notes", "count", "count.c"])
        display.keep_screenshot("via")

        app.do("find-text far away")
        self.assertEqual([row["file"] for row in app.rows("find-results")], ["plan.txt"])
        app.focus()
        app.key("ctrl+p")
        app.type("plan")
        app.locate("window", "plan.txt")
        app.key("Return")
        app.until(lambda: app.print("source")["text"], "far away")
        app.focus()
        app.type("not so ")
        app.key("ctrl+s")
        app.until((self.far / "notes" / "plan.txt").read_text, "not so far away\n")

        (self.far / "notes" / "plan.txt").write_text("changed there")
        app.until(lambda: app.print("source")["text"], "changed there")
        app.do("show files", "files-new-file new.txt")
        self.assertEqual([(self.far / "new.txt").exists(), (self.work / "new.txt").exists()],
                         [True, False])

    def test_the_terminal_and_a_click_after_a_loss(self):
        tick = line_of("ticker.c", "tick")
        app = self.start_via(self.ssh(), self.compile("ticker.c"))
        app.do(f"break ticker.c:{tick}", "start &")
        app.until(lambda: "ready" in app.print("terminal")["text"])
        app.click("terminal", "Program terminal")
        app.type("helx")
        app.key("BackSpace")
        app.type("lo\n")
        self.wait_for_line(app, tick)
        self.assertEqual(app.watch("line"), ['"hello\\n"'])
        self.assertEqual(app.print("terminal")["text"].split(), ["ready", "hello"])

        kill_ssh(app)
        app.until(lambda: "is lost" in (app.do()["banner"] or ""))
        display.keep_screenshot("via-lost")
        app.click("window", "Restart Now")
        app.until(lambda: app.do()["message"], "Running")
        app.until(lambda: app.print("terminal")["text"].split(), ["ready"])
        app.click("terminal", "Program terminal")
        app.key("ctrl+c")
        app.until(lambda: app.do()["state"], "stopped")
