"""Compare Lanes, and what Warp Watch, the source and CUDA Info show without being asked."""
from harness import (CUDA_GDB, Case, CliCase, display, dump, line_of, needs_cuda_gdb,
                     rows_by_name)
from harness.history import automatic, compared
from harness.warp import WarpTable, each

LOW, BRANCH, AFTER = (line_of("lab.cu", marker) for marker in ("low", "before_branch", "after"))


@needs_cuda_gdb
class Compare(CliCase):
    def test_each_lane_in_its_own_scope(self):
        app = self.open_dump("diverge-high")
        app.do("compare-lanes 3 16")
        answer = app.print("compare")
        self.assertEqual([(row["name"], row["values"], row["type"]) for row in answer["rows"][:3]],
                         [("lane", ["3", "16"], "int"), ("value", ["30", "16.5"], "int / float"),
                          ("value", ["30", "160"], "int")])
        differs = [row["differs"] for row in answer["rows"]]
        self.assertEqual(differs, sorted(differs, reverse=True))
        self.assertEqual([row["name"] for row in answer["rows"] if row["same"]], ["out"])
        self.assertEqual(answer["branch"], {"file": "lab.cu", "lines": [BRANCH],
                                            "condition": "lane < 16", "values": ["true", "false"]})

    def test_each_lane_in_its_own_frames(self):
        app = self.open_dump("sub-frame")
        app.do("compare-lanes 12, 13")
        values = compared(app)
        self.assertEqual([values[name] for name in ("lane", "value", "inner")],
                         [("12", "13"), ("120", "130"), ("no such frame", "1300")])
        answer = app.print("compare")
        self.assertEqual(answer["branch"], {"file": "lab.cu", "lines": [AFTER - 2],
                                            "condition": "lane % 2 == 1",
                                            "values": ["false", "true"]})

        app.do("compare-lanes 1 31")
        self.assertEqual(compared(app)["inner"], ("100", "3100"))
        answer = app.print("compare")
        self.assertEqual((answer["branch"], answer["summary"]),
                         (None, "Both are at the same instruction."))

    def test_what_leaves_something_out_is_not_called_the_same(self):
        app = self.open_dump("spaces")
        app.do("compare-lanes 1 2")
        rows = {row["name"]: row for row in app.rows("compare")}
        self.assertEqual(rows["scratch"]["values"], ["{11, 22, 33, 1}", "{11, 22, 33, 2}"])
        self.assertEqual([(rows[name]["differs"], rows[name]["same"])
                          for name in ("scratch", "tile", "count")],
                         [(True, False), (False, False), (False, True)])

    def test_places_are_those_of_the_window(self):
        """A warp runs on after a fault, and inlined code can have the line of its call."""
        for name in "out-of-bounds", "cub":
            app = self.open_dump(name)
            status = app.do("compare-lanes 0 1")
            self.assertEqual(app.print("compare")["places"],
                             [f"{status['file']}:{status['line']}, {status['function']}"] * 2)

    def test_a_lane_without_a_thread(self):
        app = self.open_dump("cube")
        app.do("focus block (0,0,0) warp 1 lane 0", "compare-lanes 0 31")
        self.assertEqual((app.rows("compare"), app.print("compare")["notice"]),
                         ([], "Lane 31: never launched"))

    def test_bad_lanes(self):
        for lanes, cause in ("3", "two lane numbers"), ("1 2 3", "two"), ("0 32", "no lane 32"):
            done = self.script([f"compare-lanes {lanes}"], "--debugger", CUDA_GDB, "--core",
                               dump("diverge-low"))
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stderr)


@needs_cuda_gdb
class Unasked(Case):
    def test_automatic_columns(self):
        app = self.open_dump("diverge-low")
        columns = automatic(app)
        self.assertEqual(list(columns), ["out[threadIdx.x]", "low_only", "value", "lane"])
        self.assertEqual(columns["low_only"],
                         each(lambda lane: lane + 1000, range(16)) + ["not in scope"] * 16)
        table = WarpTable(app)
        self.assertEqual((table.expressions, table.rows[0]["cells"]), ([], []))

        app.click("warp-watch-1", "pin:low_only")
        app.until(lambda: WarpTable(app).expressions, ["low_only"])
        self.assertEqual(list(automatic(app)), ["out[threadIdx.x]", "value", "lane"])
        app.do("focus lane 20")
        self.assertEqual(list(automatic(app))[:2], ["value", "lane"])
        self.assertEqual(app.print("warp-watch-2")["automatic"], [])

        app.do("show warp-watch-1")
        app.click("warp-watch-1", "cell:3:lane", button=3)
        app.menu("Automatic Columns in Warp Watch")
        app.until(lambda: automatic(app), {})
        self.assertEqual(WarpTable(app).expressions, ["low_only"])

    def test_headings_warn(self):
        """A warp is two rows of 16 threads, and the store goes down a column of 16 floats."""
        app = self.open_dump("transpose")
        app.do("warp-watch matrix[y * 32 + x]", "warp-watch tile[threadIdx.y][threadIdx.x * 2]")
        self.assertEqual({warning["expression"]: warning["verdict"]
                          for warning in app.print("warp-watch-1")["warnings"]},
                         {"tile[threadIdx.y][threadIdx.x * 2]": "2-way bank conflict",
                          "matrix[512 + x * 16 + y]": "16 sectors",
                          "tile[threadIdx.x][threadIdx.y]": "16-way bank conflict"})

    def test_the_editors_menu(self):
        app = self.open_dump("diverge-low")
        app.click("source", f"{LOW}:low_only", button=3)
        self.assertLess(app.locate("window", "Add to Warp Watch")[1],
                        app.locate("window", "Paste")[1])
        app.menu("Add to Warp Watch")
        app.until(lambda: WarpTable(app).expressions, ["low_only"])

        app.click("source", f"{LOW}:value")
        app.key("shift+F10")
        app.menu("Add Watch")
        app.until(lambda: rows_by_name(app.rows("watch-1")), {"value": "0"})

        app.click("source", f"{LOW}:value", button=3)
        app.menu("Toggle Line Comment")
        app.until(lambda: app.print("source")["text"].lstrip().startswith("// out"))

    def test_comparing_from_a_strip_and_from_the_menu(self):
        app = self.open_dump("diverge-low")
        display.xdotool("keydown", "ctrl")
        app.click("source", f"strip:{LOW}:7")
        display.xdotool("keyup", "ctrl")
        app.locate("compare", "Lane 7")
        self.assertEqual(compared(app)["low_only"], ("1000", "1007"))

        app.click("warp-watch-1", "lane:20", button=3)
        app.menu("Compare with Focus Lane")
        app.click("compare", "Go to Branch")
        app.until(lambda: app.print("source")["cursor"], BRANCH)

        x, y = app.locate("compare", "First lane")
        display.click((x - 35, y), 1, 2)  # Its text, and not the buttons.
        app.type("21\n")
        app.until(lambda: compared(app)["lane"], ("21", "20"))

    def test_lines_of_other_warps(self):
        """Warp 2 spins, and the other three wait for it."""
        app = self.open_dump("deadlock")
        app.do("focus warp 2")
        source = app.print("source")
        self.assertEqual([strip["label"] for strip in source["strips"]],
                         ["32 here · grid: 32 threads"])
        self.assertEqual([(mark["line"], mark["label"]) for mark in source["marks"]],
                         [(source["line"] + 2, "grid: 96 wait at the barrier")])

    def test_cuda_info_follows_the_focus(self):
        app = self.open_dump("freed-light")
        app.print("cuda-info")
        app.locate("cuda-info", app.do()["block"])
        self.finish(app)

        app = self.open_dump("full-gpu")
        app.do("focus block 200 warp 3")
        app.locate("cuda-info", "(200,0,0)")

        app.do("info-filter blockIdx.x == 8")
        rows = app.rows("cuda-info")
        self.assertEqual({row["Block"] for row in rows}, {"(8,0,0)"})
        line = line_of("lab.cu", "spin")
        app.do(f"info-filter blockIdx.x < 50 && line == {line}")
        self.assertEqual({row["Source"] for row in app.rows("cuda-info")}, {f"lab.cu:{line}"})
