"""Help > Manual shows the pages of docs/."""
import re

from harness import Case, display
from harness.tools import TESTS

PAGES = {path.name: path.read_text() for path in (TESTS.parent / "docs").glob("*.md")}


def headings(page, level):
    return re.findall(f"^{'#' * level} ([^`\n]+)$", PAGES[page], re.M)


class Manual(Case):
    def test_every_page_opens(self):
        app = self.start()
        app.menu("Help", "Manual")
        app.locate("window", headings("walk-through.md", 2)[0])

        titles = {page: headings(page, 1)[0] for page in PAGES}
        first, *rest = sorted(PAGES, key=lambda page: titles[page].lower())
        app.click("window", titles[first])
        for page in rest:
            app.key("Down")
            for heading in headings(page, 2)[-1:]:
                app.until(lambda: app.find("window", heading))

        app.key("Escape")
        app.until(lambda: display.find_window(app.process.pid, "Lanewise Manual"), None)

    def test_a_link_leads_to_its_heading(self):
        app = self.start()
        app.focus()
        app.key("ctrl+F1")
        top = app.locate("window", "Architecture")[1]
        display.click(app.locate("window", "Architecture"), button=5, count=10)
        app.until(lambda: app.find("window", "Architecture")[1] < 0)
        app.click("window", "The command line and scripts")

        # The link is somewhere to the left of its cell's middle.
        x, y = app.locate("window", "Check the tools, without a display")
        while app.find("window", "Check the tools, without a display"):
            display.click((x, y))
            x -= 40
        app.until(lambda: abs(app.locate("window", "Check Setup")[1] - top) < 40)
        self.assertLess(app.locate("window", "From source")[1], top)
