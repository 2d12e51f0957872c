"""Just My Code, Step Into Specific, returned values, Set Next Statement, and starting by a step."""
from harness import (CUDA_GDB, HOST_DEBUGGER, Case, CliCase, build, line_of, needs_cuda_gdb,
                     needs_nvcc)
from harness.app import rows_by_name

SOURCE = "own_code.cpp"


def line(marker):
    return line_of(SOURCE, marker)


class Steps(CliCase):
    debugger = HOST_DEBUGGER

    def stop_at(self, marker):
        return self.run_to(SOURCE, marker, debugger=self.debugger)

    def walk(self, app, *steps):
        """Each step is an action, and the marker of the line that it must come to."""
        for action, marker in steps:
            status = app.do(action)
            self.assertEqual((status["file"], status["line"]), (SOURCE, line(marker)),
                             (action, marker, status))

    def test_step_into_passes_over_the_library(self):
        app = self.stop_at("call")
        self.walk(app, ("step-into", "measure"))
        self.assertEqual(app.watch("text"), ['"abc"'])
        self.walk(app, ("step-out", "call"), ("step-into", "push"), ("step-into", "make"))

    def test_step_into_finds_what_the_library_calls(self):
        app = self.stop_at("make")
        self.walk(app, ("step-into", "construct"), ("step-out", "sort"), ("step-into", "compare"))
        self.assertEqual(app.watch("a", "b"), ["1", "3"])
        app.do("step-out")
        self.assertEqual((app.do()["function"], app.watch("numbers")),
                         ("steps", ["size = 4 {1, 2, 3, 4}"]))
        app.do(f"run-to {SOURCE}:{line('function')}")
        self.walk(app, ("step-into", "twice"))
        app.do("step-over")
        self.walk(app, ("step-over", "function"))

    def test_without_it_and_inside_a_library(self):
        app = self.stop_at("push")
        self.assertEqual(app.do("just-my-code off", "step-into")["file"], "stl_vector.h")
        self.assertNotEqual(app.do("just-my-code on", "step-into")["file"], SOURCE)

    def test_a_step_past_the_end_of_main(self):
        app = self.stop_at("end")
        for _ in range(6):
            if app.do("step-over")["state"] == "exited":
                break
            self.assertEqual(app.do()["file"], SOURCE)
        self.assertEqual(app.do()["message"], "The program exited with code 0.")

    def test_the_call_stack_folds_external_frames(self):
        app = self.stop_at("compare")
        rows = app.rows("call-stack")
        self.assertEqual([row["folded"] for row in rows], [row["file"] != SOURCE for row in rows])
        self.assertGreater(sum(row["folded"] for row in rows), 2)
        for action in "frame 2", "frame 0\njust-my-code off":
            app.do(action)
            self.assertFalse(any(row["folded"] for row in app.rows("call-stack")))

    def test_step_into_specific(self):
        app = self.stop_at("nested")
        self.walk(app, ("step-into-specific add", "add"))
        self.assertEqual(app.watch("a", "b"), ["20", "2"])

        app = self.stop_at("nested")
        self.assertIn("did not make that call", app.do("step-into-specific measure")["message"])
        self.assertIn("has no call “greet”", self.refusal("nested", "step-into-specific greet"))

    def test_returned_values(self):
        app = self.stop_at("add")
        for marker, name, value in (("add", "add", "22"), ("greet", "greet", '"Good morning, Ada"'),
                                    ("split", "split", "{low = 32, high = 32.5}")):
            if marker != "add":
                app.do(f"run-to {SOURCE}:{line(marker)}")
            app.do("step-out")
            self.assertEqual(rows_by_name(app.rows("locals"))[f"{name} returned"], value)
        app.do("step-over")
        self.assertNotIn("split returned", rows_by_name(app.rows("locals")))

    def test_set_next_statement(self):
        app = self.stop_at("reset")
        app.do(f"break {SOURCE}:{line('print')}")
        self.walk(app, (f"set-next-statement {SOURCE}:{line('print')}", "print"),
                  ("step-over", "end"), (f"set-next-statement {SOURCE}:{line('reset')}", "reset"))
        self.assertEqual(app.watch("sum"), ["32"])
        self.walk(app, ("step-over", "print"))
        self.assertEqual(app.watch("sum"), ["0"])

    def test_the_next_statement_stays_in_its_function(self):
        for marker in "add", "main":
            self.assertIn("in the body of the function",
                          self.refusal("reset", f"set-next-statement {SOURCE}:{line(marker)}"))
        self.assertIn("optimised", self.refusal(
            "print", f"set-next-statement {SOURCE}:{line('end')}", "-g", "-O1"))

    def refusal(self, marker, action, *flags):
        done = self.script([f"break {SOURCE}:{line(marker)}", "start", action],
                           "--debugger", self.debugger, build(SOURCE, *flags))
        self.assertEqual(done.returncode, 1)
        return done.stderr


@needs_cuda_gdb
class StepsInCudaGdb(Steps):
    debugger = CUDA_GDB

    @needs_nvcc
    def test_step_into_passes_over_a_launch(self):
        launch = line_of("kernels.cu", "launch")
        app = self.start("--debugger", CUDA_GDB, build("kernels.cu"), "norm",
                         env={"CUDA_VISIBLE_DEVICES": ""})
        app.do(f"break kernels.cu:{launch}", "start")
        status = app.do("step-into")
        self.assertEqual((status["function"], status["line"]), ("main", launch + 1), status)


class ByHand(Case):
    def test_a_key_starts_the_program(self):
        app = self.open_program(SOURCE)
        app.focus()
        for key in "F10", "F11":
            app.key(key)
            app.until(lambda: app.do()["function"], "main")
            self.assertIn("entry", app.do()["message"])
            app.key("shift+F5")
            app.until(lambda: app.do()["state"], "idle")
        app.key("F5")
        app.until(lambda: app.do()["state"], "exited")
        app.do("sleep 1")
        app.key("F10")
        app.until(lambda: app.do()["function"], "main")

    def test_turning_just_my_code_off(self):
        app = self.run_to(SOURCE, "push")
        app.menu("Debug", "Just My Code")
        app.click("window", "Step Into")
        app.until(lambda: app.do()["file"], "stl_vector.h")

    def test_an_anonymous_namespace_does_not_hide_the_function(self):
        app = self.run_to("anonymous.cpp", "inside")
        self.assertEqual(app.rows("call-stack")[0]["function"], "(anonymous namespace)::hidden")
        app.locate("call-stack", "hidden")

    def test_the_menu_of_calls(self):
        app = self.run_to(SOURCE, "nested")
        app.menu("Debug", "Step Into Specific…")
        app.locate("window", "twice(int)")
        self.assertIsNone(app.find("window", "std::allocator<char>::allocator()"))
        app.click("window", "add(int, int)")
        app.until(lambda: app.do()["line"], line("add"))
        app.click("window", "Step Out")
        app.do("show locals")
        app.locate("locals", "add returned")

    def test_set_next_statement(self):
        app = self.run_to(SOURCE, "reset")
        app.click("source", f"{line('print')}:printf", button=3)
        app.click("window", "Set Next Statement")
        app.until(lambda: app.do()["line"], line("print"))
        app.do("continue")
        self.assertIn("sum 32", app.print("terminal")["text"])

    def test_unfolding(self):
        app = self.run_to(SOURCE, "compare")
        app.do("show call-stack")
        count = sum(row["folded"] for row in app.rows("call-stack"))
        app.click("call-stack", "steps", count=2)
        app.until(lambda: app.do()["function"], "steps")
        app.click("call-stack", f"1–{count}", count=2)
        app.locate("call-stack", "2")
        self.assertFalse(any(row["folded"] for row in app.rows("call-stack")))
