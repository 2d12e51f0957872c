"""Run control and breakpoints, with the pointer alone."""
from harness import Case, line_of, needs_cuda_gdb

ADD, SQUARE = (line_of("count.c", marker) for marker in ("add", "square"))


def column(app, name):
    return [row[name] for row in app.rows("breakpoints")]


class Menus(Case):
    def test_entry_cursor_and_steps(self):
        app = self.open_program("count.c")
        app.do(f"go-to count.c:{ADD}")
        app.menu("Debug", "Stop at Entry")
        app.click("window", "Start")
        app.until(lambda: "entry" in app.do()["message"])

        app.click("source", f"gutter:{SQUARE}", button=3)
        app.menu("Run to Cursor")
        app.until(lambda: app.do()["line"], SQUARE)
        app.menu("Debug", "Step Out")
        app.until(lambda: app.do()["function"], "main")

    def test_function_and_data_breakpoints(self):
        app = self.run_to("count.c", "start")
        app.menu("Debug", "New Function Breakpoint…")
        app.locate("window", "Cancel")
        app.type("square if n == 2\n")
        app.until(lambda: column(app, "condition"), ["n == 2"])
        self.assertEqual((app.do("continue")["line"], app.watch("n")), (SQUARE, ["2"]))

        app.click("source", f"gutter:{SQUARE}", button=3)
        app.menu("Enable or Disable Breakpoint")
        app.until(lambda: column(app, "enabled"), [False])

        app.do("step-out")
        app.menu("Debug", "New Data Breakpoint…")
        app.locate("window", "Cancel")
        app.type("total\n")
        app.until(lambda: len(app.rows("breakpoints")), 2)
        self.assertIn("from 1 to 5", app.do("continue")["message"])

    def test_cuda_options_are_kept(self):
        app = self.start_interactive()
        settings = self.folder / "config/glib-2.0/settings/keyfile"
        for label, key in (("Release Barriers Without Stopping", "release-barriers"),
                           ("Break on Kernel Launch", "break-on-launch"),
                           ("Break on CUDA API Error", "break-on-api-error")):
            app.menu("CUDA", label)
            app.until(lambda: settings.exists() and f"{key}=true" in settings.read_text())

    @needs_cuda_gdb
    def test_break_only_in_this_thread_or_block(self):
        app = self.open_dump("spaces")
        line = app.do("focus block (1,0,0) thread (5,0,0)")["line"]
        for label, condition in (("Thread", "@blockIdx(1,0,0) && @threadIdx(5,0,0)"),
                                 ("Block", "@blockIdx(1,0,0)")):
            app.click("source", f"gutter:{line}", button=3)
            app.menu(f"Break Only in This {label}")
            app.until(lambda: column(app, "condition"), [condition])
