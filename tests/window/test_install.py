"""What is installed works away from the checkout: from this build, a .deb and a release archive."""
import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import LANEWISE, Case, dump, needs_cuda_gdb
from harness.app import CRITICALS_ONLY, environment
from harness.tools import TESTS

SOURCE = TESTS.parent
BUILD = Path(LANEWISE).parent.parent
APP_ID = "org.lanewise.Lanewise"


def needs(*programs):
    return unittest.skipUnless(all(map(shutil.which, programs)), f"needs {' and '.join(programs)}")


@needs_cuda_gdb
@needs("meson")
@unittest.skipUnless((BUILD / "build.ninja").exists(), "the program is not in a build folder")
class Install(Case):
    def output_of(self, *command, **options):
        done = subprocess.run(command, capture_output=True, text=True, cwd=self.folder, **options)
        self.assert_clean(done.stderr)
        self.assertEqual(done.returncode, 0, done.stdout[-3000:] + done.stderr)
        return done.stdout

    def find_prefix(self, root):
        """Also does what a package manager would after unpacking."""
        program, = root.glob("**/bin/lanewise")
        self.output_of("glib-compile-schemas", program.parent.parent / "share/glib-2.0/schemas")
        return program.parent.parent

    def assert_runs_demo(self, prefix):
        for program in ["bin/lanewise", "bin/lanewise-cli"]:
            answers = self.output_of(prefix / program, "--demo", "--script", "-", timeout=120,
                                     input="print warp-watch-1\n",
                                     env={**environment(self.folder), **CRITICALS_ONLY})
            self.assertEqual({row["state"] for row in json.loads(answers)["rows"]},
                             {"focus", "same", "diverged"})

    @needs("update-mime-database", "gio", "man")
    def test_from_the_checkout(self):
        self.output_of("meson", "install", "-C", BUILD, "--destdir", self.folder / "root")
        prefix = self.find_prefix(self.folder / "root")
        share = prefix / "share"
        self.assert_runs_demo(prefix)
        for name in [f"applications/{APP_ID}.desktop", f"metainfo/{APP_ID}.metainfo.xml",
                     f"icons/hicolor/scalable/apps/{APP_ID}.svg", "doc/lanewise/install.md",
                     "man/man1/lanewise-cli.1", "locale/zh_CN/LC_MESSAGES/lanewise.mo"]:
            self.assertTrue((share / name).is_file(), name)

        with self.subTest("a dump is known by its name or its content, and a program is not"):
            self.output_of("update-mime-database", share / "mime")
            env = {**environment(self.folder), "XDG_DATA_DIRS": f"{share}:/usr/share"}
            unnamed = shutil.copy(dump("spaces"), self.folder / "core_1_host_2")
            self.assertEqual(["application/x-cuda-coredump" in
                              self.output_of("gio", "info", "-a", "standard::content-type", path,
                                             env=env)
                              for path in [dump("spaces"), unnamed, LANEWISE]], [True, True, False])

        with self.subTest("the man page has every option, and no fault"):
            page = subprocess.run(["man", "--warnings", "-l", share / "man/man1/lanewise.1"],
                                  capture_output=True, text=True,
                                  env={**os.environ, "LC_ALL": "C", "MANWIDTH": "200"})
            self.assertEqual(page.stderr, "")
            options = set(re.findall(r"--[a-z-]+", self.output_of(LANEWISE, "--help")))
            self.assertEqual(options - set(re.findall(r"--[a-z-]+", page.stdout)), set())

    @needs("dpkg-shlibdeps")
    def test_from_a_package(self):
        package = self.output_of(SOURCE / "build-aux/deb", BUILD, self.folder).strip()
        self.assertEqual(self.output_of("dpkg-deb", "--field", package, "Version").strip(),
                         self.output_of(LANEWISE, "--version").split()[1])
        self.assertIn("libgtk-4-1", self.output_of("dpkg-deb", "--field", package, "Depends"))
        self.output_of("dpkg-deb", "--extract", package, self.folder / "root")
        self.assert_runs_demo(self.find_prefix(self.folder / "root"))

    def unpack_release(self):
        self.output_of("meson", "dist", "-C", BUILD, "--no-tests", "--allow-dirty", "--formats",
                       "gztar")
        version = self.output_of(LANEWISE, "--version").split()[1]
        shutil.unpack_archive(BUILD / f"meson-dist/lanewise-{version}.tar.gz", self.folder)
        return self.folder / f"lanewise-{version}"

    @needs("git")
    @unittest.skipUnless((SOURCE / ".git").exists(), "only a clone can make a release archive")
    def test_from_a_release_archive(self):
        source = self.unpack_release()
        prefix = self.folder / "prefix"
        self.output_of("meson", "setup", source / "_build", source, f"--prefix={prefix}",
                       "--buildtype=plain", "-Dtests=false")
        self.output_of("meson", "install", "-C", source / "_build")
        shutil.rmtree(source)
        self.assert_runs_demo(prefix)
