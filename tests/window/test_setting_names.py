"""A setting has one name: the summary of its key."""
import re
from xml.etree import ElementTree

from harness import Case
from harness.tools import TESTS

ROOT = TESTS.parent
SCHEMA = ElementTree.parse(ROOT / "data/org.lanewise.Lanewise.gschema.xml")
NAMES = {key.get("name"): key.findtext("summary") for key in SCHEMA.iter("key")}


def text_of(widget, name):
    return widget.findtext(f"property[@name='{name}']")


class SettingNames(Case):
    def check(self, labels, least):
        """Takes pairs of a key, or anything else, and a label."""
        labels = [(key, label.replace("_", "")) for key, label in labels if key in NAMES]
        self.assertGreaterEqual(len(labels), least)
        self.assertEqual(labels, [(key, NAMES[key]) for key, _ in labels])

    def test_the_menu_bar(self):
        self.check(((row.get("action"), row["label"]) for row in self.start().rows("menus")
                    if not row.get("argument")), 8)

    def test_the_menus_of_docks(self):
        code = "".join(path.read_text() for path in (ROOT / "app/panels").rglob("*.c"))
        items = re.findall(r'"([^"]+)"\),\s+"win\.([-\w]+)"', code)
        self.check(((key, label) for label, key in items), 3)

    def test_preferences(self):
        rows = ElementTree.parse(ROOT / "app/shell/window/lw-preferences.ui").iter("object")
        self.check(((text_of(row, "activatable-widget"), text_of(row, "title")) for row in rows),
                   16)

    def test_a_configuration(self):
        form = ElementTree.parse(ROOT / "app/shell/project/lw-configuration-editor.ui")
        self.check(((button.get("id").replace("_", "-"), text_of(button, "label"))
                    for button in form.iterfind(".//object[@class='GtkCheckButton'][@id]")), 3)
