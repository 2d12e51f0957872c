"""Starting, stepping and stopping a host program."""
import os
import signal

from harness import CUDA_GDB, Case, display, line_of, needs_cuda_gdb, rows_by_name

START, CALL, ADD, SQUARE, PRINT = (line_of("count.c", marker)
                                   for marker in ("start", "call", "add", "square", "print"))


def line(marker):
    return line_of("control.cpp", marker)


class Stepping(Case):
    def walk(self, app):
        app.do(f"go-to count.c:{CALL}")
        app.click("source", f"gutter:{CALL}")
        for key, expected in [("F5", CALL), ("F11", SQUARE), ("shift+F11", CALL), ("F10", ADD),
                              ("F5", CALL), ("F10", ADD)]:
            app.key(key)
            app.until(lambda: app.print("status")["line"], expected)
        values = rows_by_name(app.rows("locals"))
        self.assertEqual((values["i"], values["total"]), ("1", "0"))

        app.key("ctrl+shift+F5")
        app.until(lambda: rows_by_name(app.rows("locals")).get("i"), "0")
        app.key("shift+F5")
        app.until(lambda: app.print("status")["state"], "idle")
        app.until(app.children, [])

    def test_with_visual_studios_keys(self):
        self.walk(self.open_program("count.c"))

    @needs_cuda_gdb
    def test_under_cuda_gdb(self):
        self.walk(self.open_program("count.c", debugger=CUDA_GDB))

    def test_entry_cursor_instruction_and_end(self):
        app = self.open_program("count.c", "one")
        status = app.do("stop-at-entry on", "start")
        self.assertEqual(status["function"], "main")
        self.assertIn("entry", status["message"])

        app.click("source", f"{PRINT}:printf")
        app.key("ctrl+F10")
        app.until(lambda: app.print("status")["line"], PRINT)
        before, = app.watch("(long)$pc")
        app.do("step-instruction")
        self.assertIn(int(app.watch("(long)$pc")[0]) - int(before), range(1, 16))

        status = app.do("step-out")
        while status["state"] == "stopped":
            status = app.do("step-out")
        self.assertEqual(status["message"], "The program exited with code 10.")
        app.until(lambda: "total 30, x 3, 1 arguments" in app.print("terminal")["text"])

    def test_a_held_key_queues_no_steps(self):
        app = self.run_to("count.c", "call")
        app.focus()
        debugger, = app.children()
        os.kill(debugger, signal.SIGSTOP)
        display.xdotool("key", "--delay", 5, "--repeat", 30, "F10")
        app.until(lambda: app.print("status")["banner"])
        os.kill(debugger, signal.SIGCONT)
        app.until(lambda: app.print("status")["state"], "stopped")
        self.assertEqual((app.do("sleep 0.3")["line"], app.watch("i")), (ADD, ["0"]))

    def test_freeze_is_chosen_in_the_toolbar_and_lasts_one_run(self):
        app = self.run_to("count.c", "start")
        app.menu("Step Warp", "Resume Block")
        app.until(lambda: app.print("status")["freeze"], "resume-block")
        self.assertEqual(app.do("step-over")["line"], START + 2)
        self.assertEqual(app.do("stop")["freeze"], "step-warp")


class Stopping(Case):
    def pause(self, scene, greeting):
        app = self.open_program("control.cpp", scene)
        app.do("start &")
        app.until(lambda: greeting in app.print("terminal")["text"])
        return app, app.do("break-all")

    def test_break_all_selects_the_users_frame(self):
        _, status = self.pause("sleep", "sleeping")
        self.assertEqual((status["function"], status["line"]), ("main", line("sleep")))

    def test_break_all_on_a_program_that_blocks_sigint(self):
        app, status = self.pause("deaf", "spinning")
        self.assertEqual((status["state"], status["function"]), ("stopped", "spin"), status)
        before = int(app.watch("turns")[0])
        app.do("continue &", "sleep 0.2")
        self.assertEqual(app.print("status")["state"], "running")
        app.do("break-all")
        self.assertGreater(int(app.watch("turns")[0]), before)

    def test_a_breakpoint_is_set_while_running(self):
        app, _ = self.pause("spin", "spinning")
        app.do("continue &", f"break control.cpp:{line('spin')}")
        app.until(lambda: "breakpoint" in app.print("status")["message"])

    def test_a_crash(self):
        app = self.open_program("control.cpp", "crash")
        status = app.do("start")
        self.assertEqual(status["line"], line("crash"))
        self.assertIn("SIGSEGV", status["message"])
        self.assertIn("ended by SIGSEGV", app.do("continue")["message"])

    def test_break_all_gives_up_on_a_deaf_debugger(self):
        app, _ = self.pause("spin", "spinning")
        app.do("watch turns > 0", "continue &", "sleep 0.2")
        os.kill(app.children()[0], signal.SIGSTOP)
        app.do("break-all")
        app.until(lambda: app.print("status")["state"], "failed")
        self.assertIn("stopped answering", app.print("status")["banner"])

        app.do(f"break control.cpp:{line('spin')} if turns == 2")
        app.click("window", "Restart Now")
        app.until(lambda: app.print("status")["line"], line("spin"))
        self.assertEqual(rows_by_name(app.rows("watch-1")), {"turns > 0": "true"})

    def test_a_debugger_that_is_suspended(self):
        app = self.run_to("count.c", "print")
        app.do(f"break count.c:{ADD}", "watch total")
        debugger, = app.children()
        os.kill(debugger, signal.SIGSTOP)
        self.assertIn("suspended", app.do("watch origin.x")["banner"])
        os.kill(debugger, signal.SIGCONT)
        app.until(lambda: app.print("status")["banner"], None)
        self.assertEqual(rows_by_name(app.rows("watch-1")), {"total": "30", "origin.x": "3"})

        os.kill(debugger, signal.SIGSTOP)
        self.assertIn("suspended", app.do("step-over")["banner"])
        app.click("window", "Restart Now")
        app.until(lambda: app.print("status")["line"], ADD)
        self.assertEqual(rows_by_name(app.rows("watch-1")), {"total": "0", "origin.x": "3"})
        app.until(lambda: debugger not in app.children())


class Processes(Case):
    def test_a_child_is_explained_and_can_be_followed(self):
        app = self.open_program("control.cpp", "fork")
        status = app.do(f"break control.cpp:{line('child')}", "start")
        self.assertEqual(status["state"], "exited")
        self.assertIn("Follow Child Process", app.print("output")["text"])
        self.assertEqual(app.do("follow-child on", "start")["line"], line("child"))

    def test_exec(self):
        app = self.open_program("control.cpp", "exec")
        self.assertEqual(app.do(f"break control.cpp:{line('twice')}", "start")["line"],
                         line("twice"))
        self.assertIn("executing new program", app.print("output")["text"])

    def test_the_first_thread_is_gone(self):
        app = self.run_to("control.cpp", "thread", "orphan")
        self.assertEqual(app.watch("doubled"), ["42"])
        self.assertEqual(app.do("step-over")["line"], line("thread") + 1)
