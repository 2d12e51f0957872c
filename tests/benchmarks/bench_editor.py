"""The longest turn of the main loop while a source file of 100,000 lines is worked on."""
import contextlib
import time

from harness.stalls import Watched

LINES = [f"__device__ int f{n} (int lane) {{ return lane + {n}; }}\n" for n in range(1, 100001)]


class Editor(Watched):
    @contextlib.contextmanager
    def measure(self, work):
        with self.meter.watch(work):
            yield
            self.app.do()
            # Highlighting and measuring go on in the background.
            time.sleep(1)

    def expect(self, field, value):
        self.app.until(lambda: self.app.print("source")[field], value, patience=120)

    def test_hundred_thousand_lines(self):
        small, path = self.folder / "small.cu", self.folder / "big.cu"
        small.write_text("".join(LINES[:100]))
        path.write_text("".join(LINES))
        app = self.app = self.start_interactive()
        app.do(f"go-to {small}:1", "view-code")
        app.focus()

        with self.measure("For comparison, page through 100 lines"):
            app.key("Next", "Next", "Prior")
        with self.measure("Open at line 99,990"):
            app.do(f"go-to {path}:99990", "view-code")
            app.locate("source", "99990:return")
        with self.measure("Page and jump"):
            app.key("Prior", "Prior", "ctrl+Home", "Next", "ctrl+End")
            self.expect("cursor", 100001)
        with self.measure("Type"):
            app.do(f"go-to {path}:50000")
            app.type("/* a */\n")
            self.expect("lines", 100002)
        with self.measure("Save"):
            app.key("ctrl+s")
            self.expect("modified", False)
        with self.measure("Reload"):
            path.write_text("".join(LINES[:10] + LINES[20:]))
            self.expect("lines", 99991)
        with self.measure("Find"):
            app.key("ctrl+h")
            app.type("f7777")
            self.expect("matches", "2 of 11")
        with self.measure("Replace all"):
            app.click("source", "Replace with")
            app.type("g")
            app.click("source", "Replace All")
            self.expect("matches", "No matches")
        app.key("Escape", "ctrl+s")
        self.expect("modified", False)
        with self.measure("Close"):
            app.do("close-file")
