"""The layout follows kernels as they come and go, on a small screen, until the user arranges it."""
import json
import shutil
import unittest

from harness import CUDA_GDB, PROGRAMS, build, display, dump, line_of, needs_cuda_gdb
from harness.history import film, start_film
from harness.projects import ProjectCase

WIDTH, HEIGHT = 1366, 768
FOR_HOST = {
    "left": ["files"],
    "bottom-left": ["locals", "watch-1"],
    "bottom-middle": ["memory-1", "terminal", "output", "console"],
    "bottom-right": ["call-stack", "breakpoints"],
}
FOR_KERNEL = {
    "right": ["warp-watch-1", "grid-watch", "array", "diagnosis", "files"],
    "bottom-left": ["locals", "watch-1", "call-stack", "breakpoints"],
    "bottom-middle": ["memory-1", "terminal", "output", "console"],
    "bottom-right": ["cuda-info", "registers"],
}


def setUpModule():
    unittest.addModuleCleanup(display.use_screen, display.SCREEN)
    display.use_screen(f"{WIDTH}x{HEIGHT}")


def groups(node):
    return groups(node["start"]) + groups(node["end"]) if "split" in node else [node]


class LayoutCase(ProjectCase):
    def groups(self, app):
        return [group for group in groups(self.layout(app)["main"])
                if group.get("place") != "documents"]

    def docks(self, app):
        return {group.get("place"): group["tabs"] for group in self.groups(app)}

    def fronts(self, app):
        return [group["current"] for group in self.groups(app)]


class Host(LayoutCase):
    def test_locals_call_stack_and_files_show_together(self):
        app = self.run_to("count.c", "square")
        self.assertEqual(self.docks(app), FOR_HOST)
        self.assertEqual(self.fronts(app), ["files", "locals", "terminal", "call-stack"])
        self.assertLess(app.locate("window", "divider")[0], WIDTH / 5)
        for dock, name in [("locals", "result"), ("files", "aliases.cu"), ("window", "Hex")]:
            x, y = app.locate(dock, name)
            self.assertTrue(x < WIDTH and y < HEIGHT, name)

        app.click("call-stack", "main", count=2)
        app.locate("locals", "total")
        self.assertEqual(app.do()["line"], line_of("count.c", "call"))

    def test_every_menu_fits_the_screen(self):
        app = self.open_program("count.c")
        rows = app.rows("menus")
        for menu in (row["label"] for row in rows if row["menu"] == "main"):
            last = [row["label"] for row in rows if row["menu"] == f"main/{menu}"][-1]
            app.menu(menu.replace("_", ""))
            self.assertLess(app.locate("window", last.replace("_", ""))[1] + 10, HEIGHT, menu)
            app.key("Escape")

    def test_view_lists_every_dock(self):
        app = self.open_program("count.c")
        items = [row for row in app.rows("menus") if row.get("action") == "show"]
        listed = {row["argument"] for row in items if row["menu"].startswith("main/_View/")}
        self.assertEqual(listed, {row["argument"] for row in items})
        self.assertLessEqual({dock for tabs in FOR_KERNEL.values() for dock in tabs}, listed)

        app.menu("View", "Docks", "Grid Watch")
        app.until(lambda: self.docks(app), {**FOR_HOST, "right": ["grid-watch"]})


@needs_cuda_gdb
class Kernels(LayoutCase):
    def test_their_docks_come_and_go(self):
        app = start_film(self, ["diverge-low"] * 2)
        before = self.layout(app)

        app.click("window", "Start")
        app.until(lambda: self.docks(app), FOR_KERNEL)
        self.assertEqual(self.fronts(app), ["warp-watch-1", "locals", "memory-1", "cuda-info"])
        app.locate("source", f"gutter:{line_of('lab.cu', 'low')}")
        in_kernel = self.layout(app)
        app.do("reset-layout")
        self.assertEqual(self.layout(app), in_kernel)

        app.click("window", "Array")
        app.click("window", "Close lab.cu")
        app.do("stop")
        self.assertEqual(self.layout(app), before)
        app.do("start")
        self.assertEqual(self.fronts(app)[0], "array")

    def test_the_keyboard_stays_in_the_source(self):
        app = start_film(self, ["diverge-low"])
        line = line_of("lab.cu", "low")
        app.do(f"go-to lab.cu:{line}")
        app.click("source", f"{line}:low_only")
        app.key("F5")
        app.until(lambda: self.docks(app), FOR_KERNEL)
        app.key("shift+F5")
        app.until(lambda: self.docks(app), FOR_HOST)
        app.key("Down", "Down", "F9")
        app.until(lambda: [row["name"] for row in app.rows("breakpoints")],
                  [f"lab.cu:{line + 2}"])

    def test_what_is_opened_or_closed_by_hand_stays_so(self):
        app = start_film(self, ["diverge-low"])
        app.do("show array", "show threads", "show breakpoints", "close-tab", "start")
        self.assertNotIn("breakpoints", self.docks(app)["bottom-left"])
        app.click("window", "Registers", button=2)
        app.until(lambda: self.docks(app)["bottom-right"], ["cuda-info", "threads"])
        app.do("stop")
        self.assertEqual(self.docks(app), {
            **FOR_HOST, "right": ["array"], "bottom-right": ["call-stack"],
            "bottom-middle": [*FOR_HOST["bottom-middle"], "threads"]})
        app.do("start")
        self.assertEqual(self.docks(app)["bottom-right"], ["cuda-info", "threads"])

    def test_an_arrangement_for_host_code_only_gains_docks(self):
        app = start_film(self, ["diverge-low"])
        app.drag(("window", "Breakpoints"), ("window", "Watch 1"))
        app.until(lambda: self.docks(app)["bottom-right"], ["call-stack"])
        arranged, docks, fronts = self.layout(app), self.docks(app), self.fronts(app)

        app.do("start")
        self.assertEqual(self.docks(app), {
            **docks, "right": FOR_KERNEL["right"][:-1],
            "bottom-right": ["call-stack", "cuda-info", "registers"]})
        self.assertEqual(self.fronts(app), [fronts[0], "warp-watch-1", *fronts[1:]])
        app.click("window", "Close lab.cu")
        app.do("stop")
        self.assertEqual(self.layout(app), arranged)

    def test_an_arrangement_for_a_kernel_stays_until_it_is_reset(self):
        app = start_film(self, ["diverge-low"])
        app.do("start")
        default = self.layout(app)
        x, y = app.locate("window", "divider")
        display.drag((x, y), (x - 100, y))
        app.until(lambda: self.layout(app) != default)
        arranged = self.layout(app)

        app.do("stop")
        self.assertEqual(self.layout(app), arranged)
        app.menu("View", "Reset Layout")
        app.until(lambda: self.docks(app), FOR_HOST)

    def test_a_loaded_layout_stays(self):
        app = start_film(self, ["diverge-low"])
        path = self.folder / "mine.json"
        app.do(f"save-layout {path}", f"load-layout {path}", "start")
        self.assertEqual(self.docks(app), FOR_HOST)

    def start_keeping_state(self):
        (*options, program), env = film(["diverge-low"])
        self.program = self.folder / "count"
        shutil.copy(program, self.program)
        return self.start_interactive(*options, self.program, env=env)

    def test_the_next_day(self):
        app = self.start_keeping_state()
        app.do("start")
        self.quit(app)
        app = self.start_keeping_state()
        self.assertEqual(self.docks(app), FOR_HOST)

        app.do("show breakpoints", "move-tab up")
        arranged = self.docks(app)
        self.quit(app)
        app = self.start_keeping_state()
        self.assertEqual(self.docks(app), arranged)
        app.do("start")
        self.assertEqual(self.docks(app)["left"], ["files"])
        self.assertEqual(self.docks(app)["right"], FOR_KERNEL["right"][:-1])

    def test_state_that_does_not_say_whether_it_was_arranged(self):
        app = self.start_keeping_state()
        app.do("start")
        layout = self.layout(app)
        self.quit(app)

        for ratio, expected in [(layout["main"]["ratio"], FOR_HOST), (0.5, FOR_KERNEL)]:
            layout["main"]["ratio"] = ratio
            state = {**self.state(self.program), "layout": layout}
            self.state_path(self.program).write_text(json.dumps(state))
            app = self.start_keeping_state()
            self.assertEqual(self.docks(app), expected)
            self.quit(app)

    def test_diagnosis_comes_forward_for_a_hang(self):
        app = self.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS)
        for name, front in [("diverge-low", "warp-watch-1"), ("deadlock", "diagnosis"),
                            ("hangs-release-pairs", "diagnosis")]:
            app.do(f"open {build('count.c')}", "reset-layout", f"open {dump(name)}")
            self.assertEqual((self.docks(app), self.fronts(app)[0]), (FOR_KERNEL, front))

    def test_the_demo_is_no_hang(self):
        app = self.start("--debugger", CUDA_GDB, "--demo")
        self.assertEqual(self.fronts(app)[0], "warp-watch-1")
