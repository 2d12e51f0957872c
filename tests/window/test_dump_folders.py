"""The window on several dumps, and the Ranks dock."""
from harness import CUDA_GDB, PROGRAMS, Case, build, display, dump, line_of, needs_cuda_gdb
from harness.jobs import build_mpi, needs_mpi
from harness.leaks import meets_gtk_leaks
from harness.reports import FIELD_RANKS, capture, link, truncated

STRAY, OTHERS = line_of("field.cu", "stray_rank"), line_of("field.cu", "other_ranks")


def current(app):
    return [row["name"] for row in app.rows("ranks") if row["current"]]


def argument(app):
    """The rank, as the kernel of the open dump has it."""
    return [one["value"] for one in app.print("diagnosis")["arguments"][1:]]


@needs_cuda_gdb
class Folders(Case):
    def open(self, *words):
        return self.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS, *words)

    def test_a_click_opens_a_dump(self):
        job = link(self.folder / "job", FIELD_RANKS)
        truncated(job / "rank-4.nvcudmp")
        app = self.open(job)
        self.assertEqual((app.do()["line"], current(app), argument(app)),
                         (STRAY, ["rank 2"], ["2"]))
        self.assertEqual([(group["names"], group["odd"]) for group in app.print("ranks")["groups"]],
                         [("rank 2", True), ("ranks 0, 1 and 3", False), ("rank 4", False)])
        self.assertLess(app.locate("ranks", "rank 2")[1],
                        app.locate("ranks", "ranks 0, 1 and 3")[1])
        app.locate("ranks", f"rank 2 waits at line {STRAY}; ranks 0, 1 and 3 at line {OTHERS}")
        self.assertRegex(app.print("output")["text"], "rank-4.nvcudmp” is truncated")
        display.keep_screenshot("folder of dumps")

        for name, number in ("rank 3", "3"), ("rank 2", "2"), ("ranks 0, 1 and 3", "0"):
            app.click("ranks", name)
            app.until(lambda: argument(app), [number])
        self.assertEqual((app.do()["line"], current(app)), (OTHERS, ["rank 0"]))

        app.click("ranks", "▾")
        app.until(lambda: app.find("ranks", "rank 3"), None)
        app.click("ranks", "▸")
        app.locate("ranks", "rank 3")

        app.do(f"open {build('count.c')}")
        app.until(lambda: app.find("window", "Ranks"), None)
        self.assertEqual(app.rows("ranks"), [])

    @meets_gtk_leaks
    def test_the_file_menu(self):
        job = link(self.folder / "job", FIELD_RANKS)
        app = self.start_interactive("--debugger", CUDA_GDB)
        app.menu("File", "Open Folder of Dumps…")
        app.choose(job)
        app.until(lambda: app.do()["line"], STRAY)
        app.menu("File", "Close Project")
        app.click("window", "job")
        app.until(lambda: current(app), ["rank 2"])

    @meets_gtk_leaks
    def test_choosing_several(self):
        job = link(self.folder / "job", FIELD_RANKS)
        app = self.start_interactive("--debugger", CUDA_GDB)
        app.click("window", "Open a GPU Dump…")
        app.locate("window", "Cancel")
        app.key("ctrl+l")
        app.type(f"{job}/")

        def enter():
            app.key("Return")
            app.send("sleep 1")
            return app.find("window", "job")

        app.until(enter)
        x, y = app.locate("window", "Size")
        display.click((x, y + 25))
        app.key("ctrl+a")
        app.click("window", "Open")
        app.until(lambda: len(app.rows("ranks")), 4)

    @needs_mpi
    def test_a_capture_without_dumps(self):
        app = self.open(capture(self, "mpirun", "-n", "4", build_mpi("ring.c"), "hang"))
        self.assertEqual((current(app), app.print("source")["cursor"]),
                         (["rank 2"], line_of("ring.c", "receive")))
        app.click("ranks", f"ring.c:{line_of('ring.c', 'stray')}", count=2)
        app.until(lambda: app.print("source")["cursor"], line_of("ring.c", "stray"))
        app.click("ranks", "rank 1")
        app.until(lambda: app.print("source")["cursor"], line_of("ring.c", "barrier"))


@needs_cuda_gdb
class Scripts(Case):
    has_window = False

    def test_ways_to_open_several(self):
        a, b = dump("rank-0"), dump("rank-2")
        job = link(self.folder / "a job", ["rank-0", "rank-2"])
        for words, lines in ([a, b], []), (["--core", a, "--core", b], []), (["--core", job], []), \
                            ([], [f"open {job}"]), ([], [f"open-dumps {a} '{job}/rank-2.nvcudmp'"]):
            with self.subTest([words, lines]):
                app = self.start("--debugger", CUDA_GDB, *words)
                self.assertEqual(app.do(*lines, "rank 2")["line"], STRAY)
                self.assertEqual([(row["rank"], row["state"], row["line"])
                                  for row in app.rows("ranks")],
                                 [(0, "dumped", OTHERS), (2, "dumped", STRAY)])

    def test_a_project_with_dumps_stays_a_project(self):
        folder = link(self.folder / "project", ["rank-0"])
        (folder / "CMakeLists.txt").write_text("project(a C)\n")
        self.assertEqual(self.start("--debugger", CUDA_GDB, folder).rows("ranks"), [])

    def test_opening_others_meanwhile(self):
        first = link(self.folder / "a", FIELD_RANKS)
        second = link(self.folder / "b", {"x": "rank-2"})
        app = self.start("--debugger", CUDA_GDB)
        app.do("wait off", f"open {first}", "sleep 0.1", f"open {second}", "wait on", "rank x")
        self.assertEqual([row["name"] for row in app.rows("ranks")], ["x"])
        app.send("wait off")
        app.send(f"open {first}")
