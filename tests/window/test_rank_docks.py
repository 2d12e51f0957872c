"""Live ranks in the window, with a real pointer."""
from harness import Case, display, rows_by_name
from harness.jobs import needs_mpi
from harness.ranks import line, places, run_ring_to

START, LOOP, BODY = line("start"), line("loop"), line("body")


@needs_mpi
class Docks(Case):
    def test_choosing_and_moving_ranks(self):
        app = run_ring_to(self, "start")
        app.click("ranks", "rank 2")
        app.until(lambda: app.do()["rank"], 2)
        self.assertEqual(rows_by_name(app.rows("locals"))["count"], "63")

        app.menu("All Ranks", "This Rank")
        app.click("window", "Step Over")
        app.until(lambda: places(app), [START, START, LOOP, START])

        app.click("ranks", "rank 1")
        app.until(lambda: app.do()["rank"], 1)
        app.menu("Debug", "Move Ranks", "This Group")
        app.locate("window", "This Group")
        app.click("window", "Step Over")
        app.until(lambda: places(app), [LOOP] * 4)

        app.click("window", "Stop Debugging")
        app.until(lambda: app.rows("ranks"), [])

    def test_a_held_key_keeps_the_ranks_together(self):
        app = run_ring_to(self, "body")
        app.focus()
        display.xdotool("key", "--delay", 2, *["F10"] * 200)
        app.do("rank-watch i", "sleep 0.5")
        self.assertEqual(len(set(places(app))), 1)
        self.assertRegex(app.print("rank-watch")["columns"][0]["pattern"], r"^all [1-9]\d*$")

    def test_rank_watch(self):
        app = run_ring_to(self, "start")

        def columns():
            return [(column["expression"], column["pattern"])
                    for column in app.print("rank-watch")["columns"]]

        def right_click_first_heading():
            x, y = app.locate("rank-watch", "Function")
            display.click((x + 90, y), 3)

        app.fill("rank-watch", "Expression", "size\n")
        app.until(columns, [("size", "all 4")])
        right_click_first_heading()
        app.menu("Edit Expression")
        app.type("count\n")
        app.until(columns, [("count", "all 64 but rank 2")])

        app.click("rank-watch", "Outliers Only")
        app.until(lambda: app.find("rank-watch", "64"), None)
        app.click("rank-watch", "63", count=2)
        app.until(lambda: app.do()["rank"], 2)
        app.click("rank-watch", "Outliers Only")

        app.drag(("locals", "offset"), ("rank-watch", "63"))
        app.until(lambda: columns()[1:], [("offset", "8*rank+100")])
        right_click_first_heading()
        app.menu("Delete Watch")
        app.until(columns, [("offset", "8*rank+100")])
        app.click("rank-watch", "124", button=3)
        app.menu("Switch to Rank")
        app.until(lambda: app.do()["rank"], 3)
        app.click("rank-watch", "124", button=3)
        app.menu("Clear All")
        app.until(columns, [])

    def test_a_single_program_has_none_of_it(self):
        app = self.run_to("steps.c", "start")
        for name in "All Ranks", "Rank Watch", "Ranks":
            self.assertIsNone(app.find("window", name))
