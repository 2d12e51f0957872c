"""A file that Lanewise rewrites keeps all but its content."""
import os
import resource
import struct

from harness.projects import ProjectCase

ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"
NOBODY = 65534
# user::rw- user:nobody:rw- group::r-- mask::rw- other::---
NOBODY_WRITES = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in [
    (0x01, 6, -1), (0x02, 6, NOBODY), (0x04, 4, -1), (0x10, 6, -1), (0x20, 0, -1)])


def access(path):
    status = path.stat()
    return (status.st_mode, status.st_uid, status.st_gid, status.st_nlink, path.is_symlink(),
            {name: os.getxattr(path, name) for name in os.listxattr(path)})


class Saving(ProjectCase):
    def mark(self, path, name, value):
        try:
            os.setxattr(path, name, value)
        except OSError as error:
            self.skipTest(f"the file system has no {name}: {error}")

    def share(self, path):
        self.mark(path, ACL, NOBODY_WRITES)
        self.mark(path, "user.origin", b"upstream")
        if os.geteuid() == 0:
            os.chown(path, NOBODY, NOBODY)

    def type_and_save(self, app, path):
        app.do(f"go-to {path}:1", "view-code")
        app.focus()
        app.type("x")
        app.until(lambda: app.print("source")["modified"])
        app.do("save")

    def test_sources(self):
        (self.folder / "inherits").mkdir()
        paths = [self.folder / name for name in ("shared.c", "inherits/private.c", "linked.c")]
        for path in paths:
            path.write_text("int a;\n")
        self.share(paths[0])
        self.mark(paths[1].parent, DEFAULT_ACL, NOBODY_WRITES)
        os.link(paths[2], self.folder / "twin.c")

        app = self.start()
        for path in paths:
            with self.subTest(path.name):
                before = access(path)
                self.type_and_save(app, path)
                self.assertEqual((path.read_text(), access(path)), ("xint a;\n", before))
        self.assertEqual(list(self.folder.rglob(".lanewise*")), [])

    def test_a_full_disk_leaves_a_linked_file_whole(self):
        path = self.folder / "linked.c"
        path.write_text("int a;\n" * 5000)
        os.link(path, self.folder / "twin.c")
        app = self.start()
        app.do(f"go-to {path}:1", "view-code")
        app.focus()
        app.key("Delete")
        app.until(lambda: app.print("source")["modified"])
        limits = resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (20000, limits[1]))
        app.key("ctrl+s")
        app.until(lambda: "was not saved" in (app.print("source")["banner"] or ""))
        self.assertTrue(path.read_text() == "int a;\n" * 5000)

    def test_the_project_file_and_the_state(self):
        folder = self.make_project("p", configurations=[{"name": "A", "program": "a"}])
        project, state = folder / "lanewise.json", self.state_path(folder)
        project.write_text("// private\n" + project.read_text())
        app = self.start_interactive(folder)
        app.until(state.exists)
        self.share(project)
        os.link(state, self.folder / "state.json")
        before = access(project)

        app.do("break kept", "configurations")
        self.fill(app, "Program", "other")
        app.click("window", "Save")
        app.locate("window", "A: other")
        self.assertEqual([access(project), access(folder / "lanewise.json.old")], [before] * 2)
        app.until(lambda: self.state(folder)["breakpoints"])
        self.assertIn("kept", (self.folder / "state.json").read_text())

    def test_exports(self):
        app = self.run_to("count.c", "print")
        app.do("array squares")
        for action, name in [("save-layout", "layout.json"), ("screenshot", "window.png"),
                             ("array-export", "squares.csv")]:
            with self.subTest(action):
                path, link = self.folder / name, self.folder / f"link-{name}"
                path.touch()
                link.symlink_to(path)
                self.share(path)
                before = access(link)
                app.do(f"{action} {link}")
                self.assertEqual(access(link), before)
                self.assertTrue(path.read_bytes())
