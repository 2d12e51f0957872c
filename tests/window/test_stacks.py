"""Call Stack and Threads, on a host program."""
from harness import Case, display, line_of, rows_by_name

SOURCE = "stacks.c"


def frames(rows):
    return [(row["function"], row["line"]) for row in rows]


class Stacks(Case):
    def test_a_deep_stack_comes_in_pages(self):
        app = self.run_to(SOURCE, "bottom", "deep")
        stack = app.print("call-stack")
        self.assertEqual(frames(stack["rows"]), [("descend", line_of(SOURCE, "bottom"))] +
                         [("descend", line_of(SOURCE, "descend"))] * 99)
        self.assertTrue(stack["more"])
        app.locate("call-stack", stack["notice"])

        app.click("call-stack", "2")
        app.key("End")
        app.until(lambda: len(app.rows("call-stack")), 200)
        app.click("call-stack", "98", count=2)
        app.until(lambda: app.watch("left"), ["98"])
        self.assertEqual([n for n, row in enumerate(app.rows("call-stack")) if row["selected"]],
                         [98])

        app.do("frame 450")
        app.locate("call-stack", "450")
        self.assertEqual(app.watch("left"), ["450"])
        app.do("step-over")
        self.assertEqual(len(app.rows("call-stack")), 100)
        app.locate("call-stack", "0")

    def test_an_unwinder_error_stays_in_the_call_stack(self):
        app = self.run_to(SOURCE, "smashed", "smashed")
        stack = app.print("call-stack")
        self.assertEqual(frames(stack["rows"]), [("smash", line_of(SOURCE, "smashed")),
                                                 ("call_smash", line_of(SOURCE, "smash"))])
        self.assertRegex(stack["notice"], "cannot be read: Cannot access memory")
        app.locate("call-stack", stack["notice"])
        app.click("call-stack", "smash", button=3)
        app.menu("Copy All")
        app.until(lambda: display.clipboard().splitlines()[:2],
                  ["Frame\tFunction\tSource", f"0\tsmash\t{SOURCE}:{line_of(SOURCE, 'smashed')}"])

        self.assertEqual(rows_by_name(app.rows("locals"))["survivor"], "42")
        self.assertEqual([row["function"] for row in app.rows("threads")], ["smash"])
        self.assertIsNone(app.do()["banner"])

    def test_every_dock_follows_the_host_thread(self):
        app = self.run_to(SOURCE, "started", "threads", "20")
        threads = app.rows("threads")
        self.assertEqual([row["name"] for row in threads],
                         ["stacks"] + [f"<b>&worker {n}" for n in range(1, 21)])
        self.assertEqual(frames(threads), [("start_threads", line_of(SOURCE, "started"))] +
                         [("work", line_of(SOURCE, "wait"))] * 20)
        self.assertEqual([row["id"] for row in threads if row["focus"]], [1])

        app.click("threads", "<b>&worker 2", count=2)
        app.until(lambda: app.do()["function"], "work")
        self.assertEqual(rows_by_name(app.rows("locals"))["number"], "2")
        self.assertEqual([row["id"] for row in app.rows("threads") if row["focus"]], [3])
        stack = app.print("call-stack")
        self.assertEqual([row["function"] for row in stack["rows"] if row["selected"]], ["work"])
        self.assertIsNone(stack["notice"])
        app.locate("window", "host thread 3")

        app.click("threads", "<b>&worker 4", button=3)
        app.menu("Switch to Thread")
        app.until(lambda: rows_by_name(app.rows("locals")).get("number"), "4")
        self.assertEqual(app.do("focus host 1")["function"], "start_threads")
        self.assertEqual(app.do("continue")["state"], "exited")
        self.assertEqual(app.rows("threads"), [])
