"""The main job from end to end, with a real pointer and keyboard, and the demo."""
from harness import Case, display, needs_gpu, rows_by_name


@needs_gpu
class MainJob(Case):
    def stop_at(self, scene, line):
        app = self.open_program("lab.cu", scene)
        app.do(f"go-to lab.cu:{line}")
        app.click("source", f"gutter:{line}")
        app.key("F5")
        app.until(lambda: app.print("status")["line"], line, patience=60)
        return app

    def test_a_diverged_warp(self):
        app = self.stop_at("diverge", 29)
        app.drag(("locals", "lane"), ("warp-watch-1", "add"))
        app.until(lambda: len(app.rows("warp-watch-1")[0]["cells"]), 1)
        lanes = app.rows("warp-watch-1")
        self.assertEqual([row["cells"][0]["text"] for row in lanes], [str(n) for n in range(32)])
        self.assertEqual([row["state"] == "diverged" for row in lanes], 16 * [False] + 16 * [True])
        self.assertEqual({row["Status"] for row in app.rows("cuda-info")}, {"Breakpoint"})
        self.assertIsNone(app.print("status")["banner"])
        display.keep_screenshot("main-job")

        app.key("F10")
        app.until(lambda: app.print("status")["line"] not in (29, None))
        status = app.print("status")
        self.assertEqual((status["line"], status["thread"]), (34, "(0,0,0)"), status)
        self.assertEqual(app.watch("out[3]"), [str(1003 + 30)])

    def test_shared_memory(self):
        app = self.stop_at("spaces", 52)
        app.do("focus block (0,0,0) thread (0,0,0)")
        self.assertIn("tile", rows_by_name(app.rows("locals")))
        app.drag(("locals", "tile"), ("memory-1", "Memory Contents"))
        app.until(lambda: app.print("memory-1")["space"], "shared")
        self.assertEqual(app.rows("memory-1")[0]["cells"][:3], ["0.25", "1.25", "2.25"])

    def test_the_demo_is_live(self):
        app = self.start("--demo")
        status = app.print("status")
        self.assertEqual(status["line"], 29, status)
        self.assertIn("is live", status["banner"])
        display.keep_screenshot("demo")
        self.assertEqual(app.do("step-over")["line"], 34)
