"""The new project's program works, and its kernel can be debugged."""
from harness import Case, needs_gpu


@needs_gpu
class NewProject(Case):
    def test_debug_configuration(self):
        app = self.start()
        app.do(f"new-project {self.folder}/vectors")
        lines = (self.folder / "vectors/main.cu").read_text().splitlines()
        line = next(n for n, text in enumerate(lines, 1) if "Stop here" in text)

        status = app.do(f"break main.cu:{line}", "start")
        self.assertEqual((status["line"], status["thread"]), (line, "(0,0,0)"), status)
        first = 32 * int(status["block"][1])
        app.do("warp-watch value")
        self.assertEqual([row["cells"][0]["text"] for row in app.rows("warp-watch-1")],
                         [str(101 * (first + lane + 1)) for lane in range(32)])

        self.assertEqual(app.do("delete-breakpoints", "continue")["state"], "exited")
        app.until(lambda: "4 + 400 = 404" in app.print("terminal")["text"])
