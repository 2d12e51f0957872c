"""Projects on disk, and windows that keep their state."""
import hashlib
import json
import re
import shutil

from .app import Case
from .tools import PROGRAMS, TESTS

SAMPLES = TESTS / "samples"


class ProjectCase(Case):
    def make_project(self, name, *sources, configurations=None):
        folder = self.folder / name
        folder.mkdir()
        for source in sources:
            shutil.copy(PROGRAMS / source, folder)
        if configurations is not None:
            (folder / "lanewise.json").write_text(
                json.dumps({"version": 1, "configurations": configurations}))
        return folder

    def make_shop(self, build_file="CMakeLists.txt", name="my shop"):
        """tests/programs/shop, with one of its two build files."""
        others = {"CMakeLists.txt", "meson.build"} - {build_file}
        return shutil.copytree(PROGRAMS / "shop", self.folder / name,
                               ignore=shutil.ignore_patterns(*others))

    def state_path(self, owner):
        """Later releases must look for a project's state in this same place."""
        stem = re.sub("[^A-Za-z0-9-]", "_", owner.name)
        digest = hashlib.sha256(bytes(owner.resolve())).hexdigest()[:32]
        return self.folder / "state/lanewise/projects" / f"{stem}-{digest}.json"

    def state(self, owner):
        path = self.state_path(owner)
        return json.loads(path.read_text()) if path.exists() else {}

    def layout(self, app):
        app.do(f"save-layout {self.folder}/layout.json")
        return json.loads((self.folder / "layout.json").read_text())

    def fill(self, app, label, text):
        """Replaces the text of a dialog's field."""
        app.click("window", f"field:{label}")
        app.key("ctrl+a", "BackSpace")
        app.type(text)

    def wait_for_output(self, app, text, patience=30):
        app.until(lambda: text in app.print("output")["text"], patience=patience)

    def wait_for_line(self, app, line):
        app.until(lambda: app.do()["line"], line, patience=90)

    def quit(self, app):
        app.focus()
        app.key("ctrl+q")
        app.process.wait(90)
        self.finish(app)
