"""The archive works where nothing else of GTK is, and none of it reaches what Lanewise starts.
build-aux/test-archive runs these on Debian 11. The programs to debug are the system's own."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import CUDA_GDB, LANEWISE, Case, display, leaks, line_of, rows_by_name
from harness.app import CRITICALS_ONLY, children_of, environment, runs

ARCHIVE = Path(LANEWISE).parent.parent
# The harness sets these, and a user does not.
AS_A_USER = dict.fromkeys(["GDK_DEBUG", "GSK_RENDERER", "GSETTINGS_BACKEND", "GIO_USE_VFS"])


def libraries_of(pid):
    lines = Path(f"/proc/{pid}/maps").read_text().splitlines()
    paths = {Path(line.split(None, 5)[-1]) for line in lines}
    return {path for path in paths if re.search(r"\.so(\.|$)", path.name)}


def changed_variables(pid, given):
    """The names of those that the process has lost, gained or has another value for."""
    entries = Path(f"/proc/{pid}/environ").read_text().split("\0")[:-1]
    found = dict(entry.split("=", 1) for entry in entries)
    return {name for name in {*found, *given} if found.get(name) != given.get(name)}


class Archive(Case):
    def start(self, *arguments, env=None):
        return super().start(*arguments, env={**AS_A_USER, **(env or {})})

    def assert_self_contained(self, app):
        libraries = libraries_of(app.process.pid)
        self.assertIn(ARCHIVE / "lib/libc.so.6", libraries)
        self.assertEqual({path for path in libraries if ARCHIVE not in path.parents}, set())

    def test_the_demo(self):
        app = self.start("--demo")
        self.assertEqual(app.do()["line"], line_of("lab.cu", "low"))
        self.assertEqual({row["state"] for row in app.rows("warp-watch-1")},
                         {"focus", "same", "diverged"})
        self.assertEqual(rows_by_name(app.rows("locals"))["low_only"], "1000")
        app.click("window", "Step Back")
        app.until(lambda: app.do()["steps_back"], 1)
        display.keep_screenshot("archive-demo")
        self.assertIn(ARCHIVE / "lib/libpixbufloader-svg.so", libraries_of(app.process.pid))
        self.assert_self_contained(app)

    def test_the_command_line_through_a_link(self):
        link = self.folder / "lw"
        link.symlink_to(ARCHIVE / "bin/lanewise-cli")
        done = subprocess.run([link, "--demo", "--script", "-"], input="print status\n", text=True,
                              capture_output=True, check=True,
                              env=environment(self.folder, has_window=False))
        self.assertEqual(json.loads(done.stdout)["line"], line_of("lab.cu", "low"))

    def test_what_is_read_from_files(self):
        """The file chooser's schema, a converter, the manual, and the preferences."""
        text = "// Это старый файл, и он сохранён в кодировке для русского языка.\nint x;\n"
        path = self.folder / "old.c"
        path.write_bytes(text.encode("cp1251"))
        app = self.start_interactive()
        app.focus()
        app.key("ctrl+o")
        app.choose(path)
        app.locate("source", "1:старый")

        app.menu("View", "Style", "Dark")
        settings = self.folder / "config/glib-2.0/settings/keyfile"
        app.until(lambda: settings.exists() and "style='dark'" in settings.read_text())
        app.menu("Help", "Manual")
        app.locate("window", "Warp Watch")
        self.assert_self_contained(app)

    def test_the_translation(self):
        app = self.start(env={"LANGUAGE": "zh_CN"})
        self.assertRegex(app.print("locals")["notice"], "[\u4e00-\u9fff]")

    def test_nothing_leaks(self):
        """The user's own values pass unchanged, and do not disturb the archive."""
        (self.folder / "libglib-2.0.so.0").write_text("not a library")
        users = {"LD_LIBRARY_PATH": str(self.folder), "XDG_DATA_DIRS": "/opt/share",
                 "GTK_PATH": "/opt/gtk", "GSK_RENDERER": "gl", "GCONV_PATH": "/opt/gconv"}
        for env in ({}, {**users, "odd.name": "kept"}):
            app = self.start("--debugger", CUDA_GDB, shutil.which("sleep"), "1000", env=env)
            self.assertEqual(app.do("break nanosleep", "start")["state"], "stopped")
            given = {**environment(self.folder, leaks.OPTIONS), **CRITICALS_ONLY, **AS_A_USER,
                     **env}
            debugger, = app.children()
            program, = (pid for pid in children_of(debugger) if runs(pid, shutil.which("sleep")))

            for pid in (debugger, program):
                self.assertEqual({path for path in libraries_of(pid) if ARCHIVE in path.parents},
                                 set())
                for entry in Path(f"/proc/{pid}/environ").read_text().split("\0"):
                    if not entry.startswith("LANEWISE="):
                        self.assertNotRegex(entry, f"{re.escape(str(ARCHIVE))}|/proc/self/fd")
                held = {Path(os.readlink(fd)) for fd in Path(f"/proc/{pid}/fd").iterdir()}
                self.assertEqual({path for path in held if ARCHIVE in (path, *path.parents)}, set())

            # Any Lanewise gives the program a terminal, and the debugger a shell, a wrapper of
            # cuobjdump and its own instructions.
            # The recorder has taken its own out again, but /proc shows the first environment.
            recorder = {"LD_PRELOAD", "LANEWISE_RECORDER_RESTORE", "LANEWISE_RECORDER_FOLDER"}
            self.assertLessEqual(changed_variables(program, given), {"TERM", *recorder})
            self.assertEqual({name for name in changed_variables(debugger, given)
                              if not name.startswith("LANEWISE_")}, {"PATH", "SHELL"})
            self.assert_self_contained(app)

    def test_it_carries_its_licences(self):
        licences = ARCHIVE / "share/licenses"
        packages = dict(map(str.split, (licences / "packages").read_text().splitlines()))
        self.assertLessEqual({"libc6", "libgtk-4-1", "librsvg2-2", "libdw1", "adwaita-icon-theme",
                              "fonts-dejavu-core", "shared-mime-info"}, set(packages))
        self.assertRegex(packages["libc6"], r"^glibc=\d")
        for name in [*packages, "lanewise"]:
            text = (licences / name / "copyright").read_text()
            for common in re.findall(r"/usr/share/(common-licenses/[\w.-]*\w)", text):
                # Pango's file writes GPL-2.0 for GPL-2.
                self.assertTrue(any((licences / path).is_file()
                                    for path in (common, common.removesuffix(".0"))), name)
