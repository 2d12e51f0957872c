"""What the record adds to a fault, from dumps that have one."""
from harness import CUDA_GDB, PROGRAMS, Case, needs_cuda_gdb
from harness.crashes import at, places
from harness.recorder import recorded_dump

GRAPH = "recorded.cu"


def cursor(app):
    source = app.print("source")
    return source["file"], source["cursor"]


def text(place):
    return "{}:{}".format(*place)


@needs_cuda_gdb
class History(Case):
    def open_recorded(self, name):
        app = self.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS, "--core",
                         recorded_dump(name))
        return app, app.print("diagnosis")

    def test_use_after_free(self):
        app, report = self.open_recorded("crashes-recorded-freed")
        self.assertIn(f"read 4 bytes inside a 4 MiB block that was allocated at "
                      f"{text(at('allocate'))} and freed at {text(at('free_scratch'))}; "
                      f"launched from {text(at('launch_freed'))}", report["summary"])
        self.assertIn(report["summary"], app.print("output")["text"])
        block = report["allocation"]
        self.assertEqual((int(block["address"], 16) + 256 * 4, block["size"], block["freed"]),
                         (int(report["arguments"][1]["value"], 16), 4 << 20, True))
        self.assertEqual(places(block["allocated_at"]), [at("allocate"), at("allocate_scratch")])
        # An earlier launch had the same arguments, but the free has waited for it.
        self.assertEqual(places(report["launched_at"]), [at("launch_freed")])

    def test_a_graph_and_its_links(self):
        app, report = self.open_recorded("recorded-graph")
        self.assertIn(f"the pointer was captured at {text(at('capture_add', GRAPH))}, before the "
                      "free", report["summary"])
        for words, marker in [("Allocated at", "allocate_workspace"),
                              ("Captured at", "capture_add"), ("Freed at", "free_workspace"),
                              ("Launched from", "replay_freed")]:
            with self.subTest(words):
                app.click("diagnosis", f"{words} {text(at(marker, GRAPH))}")
                app.until(lambda: cursor(app), at(marker, GRAPH))

    def test_launches_that_cannot_be_told_apart(self):
        app, report = self.open_recorded("crashes-recorded-twice")
        rivals = f"any of 2 launches .* {text(at('launch_freed'))}, {text(at('launch_again'))}"
        self.assertEqual(report["launched_at"], [])
        self.assertRegex(report["notes"], rivals)
        self.assertRegex(app.print("call-stack")["notice"], rivals)

    def test_the_call_stack_goes_on_to_the_launch(self):
        app, _ = self.open_recorded("recorded-graph")
        rows = app.rows("call-stack")
        self.assertEqual([row["launch"] for row in rows], [False, True, True])
        self.assertEqual(places(rows), [at(marker, GRAPH)
                                        for marker in ("add", "replay_freed", "call_graph")])
        app.do("show call-stack")
        self.assertTrue(app.locate("call-stack", "[Launched from the host]"))
        app.click("call-stack", "main", count=2)
        app.until(lambda: cursor(app), at("call_graph", GRAPH))

    def test_pythons_frames(self):
        script = "triton_gather.py"
        app, report = self.open_recorded("triton-gather")
        own = [row for row in app.rows("call-stack") if not row["folded"]]
        self.assertEqual(places(own), [at("load", script), at("launch", script)])
        self.assertIn(f"a tensor of {128 * 4} bytes that was allocated at "
                      f"{text(at('allocate', script))}; launched from {text(at('launch', script))}",
                      report["summary"])
        app.do("show call-stack")
        app.click("call-stack", "<module>", count=2)
        app.until(lambda: cursor(app), at("launch", script))

    def test_the_source_of_nvrtc(self):
        app, _ = self.open_recorded("nvrtc-scale")
        source = app.print("source")
        self.assertEqual((source["file"], source["fault"]), ("generated.cu", 3))
        self.assertIn("FACTOR * data[(threadIdx.x == 2) * step]", source["text"])

    def test_without_a_record(self):
        report = self.open_dump("crashes-freed").print("diagnosis")
        self.assertEqual((report["allocation"], report["launched_at"]), (None, []))
