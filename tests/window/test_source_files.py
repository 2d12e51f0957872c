"""Which file here is the one that was compiled, and what is said when there is none."""
import json
import os
import shutil
import subprocess
import unittest

from harness import (CUDA_GDB, HOST_DEBUGGER, PROGRAMS, Case, build, dump, line_of, needs_cuda_gdb,
                     needs_nvcc)
from harness.known_registers import check_frames

MAIN = "int near (void), far (void);\nint main (void) {\n  return far () + near () - 3;\n}\n"
NEAR = "int near (void) {\n  return 1;\n}\n"
FAR = "int far (void) {\n  return 2;\n}\n"
TREE = {"main.c": MAIN, "util.c": NEAR, "lib/util.c": FAR}


class SourceCase(Case):
    def write(self, folder, files):
        for name, text in files.items():
            (self.folder / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / folder / name).write_text(text)
        return self.folder / folder

    def run_in(self, folder, *commands):
        for command in commands:
            subprocess.run(command, shell=True, cwd=folder, check=True)

    def open(self, program, *arguments):
        """As a project, whose folder is both searched and the debugger's working folder."""
        (program.parent / "lanewise.json").write_text(json.dumps(
            {"version": 1, "configurations": [{"name": "A", "program": program.name}]}))
        return self.start("--debugger", HOST_DEBUGGER, *arguments, program.parent)

    def shown(self, app):
        """The file with the arrow, or None if the source is said to be missing."""
        if app.do()["missing"]:
            return None
        source = app.print("source")
        self.assertTrue(source["line"])
        return os.path.relpath(source["path"], self.folder)


class Namesakes(SourceCase):
    def check_both(self, program, near, far, *arguments):
        app = self.open(program, *arguments)
        app.do("break far", "break near", "start")
        self.assertEqual(self.shown(app), far)
        app.do("continue")
        self.assertEqual(self.shown(app), near)
        self.finish(app)

    def test_a_folder_that_is_gone(self):
        for name, command in {
            "linked": "cc -g main.c util.c lib/util.c -o p",
            "dwarf-4": "cc -gdwarf-4 main.c util.c lib/util.c -o p",
            "library": "(cd lib && cc -g -shared -fPIC util.c -o ../libfar.so) && "
                       "cc -g main.c util.c -L. -lfar -Wl,-rpath,$PWD -o p",
        }.items():
            with self.subTest(name):
                tree = self.write(name, TREE)
                self.run_in(tree, command, "rm -r lib")
                self.check_both(tree / "p", f"{name}/util.c", None)
                app = self.open(tree / "p")
                self.assertEqual(app.do(f"break {tree}/util.c:2", "start")["function"], "near")
                self.finish(app)

    def test_a_library_that_is_loaded_later(self):
        tree = self.write("tree", {**TREE, "main.c": (
            "#include <dlfcn.h>\nint main (void) {\n  return ((int (*) (void)) "
            'dlsym (dlopen ("./far.so", RTLD_NOW), "far")) ();\n}\n')})
        self.run_in(tree, "cc -g -shared -fPIC lib/util.c -o far.so", "cc -g main.c -ldl -o p",
                    "rm -r lib")
        app = self.open(tree / "p")
        self.assertEqual(app.do("break far", "start")["function"], "far")
        self.assertIsNone(self.shown(app))

    def test_a_library_that_is_loaded_later_takes_no_breakpoint(self):
        tree = self.write("tree", {**TREE, "main.c": (
            "#include <dlfcn.h>\nint near (void);\nint main (void) {\n  ((int (*) (void)) "
            'dlsym (dlopen ("./far.so", RTLD_NOW), "far")) ();\n  return near ();\n}\n')})
        self.run_in(tree, "cc -g -shared -fPIC lib/util.c -o far.so",
                    "cc -g main.c util.c -ldl -o p", "rm -r lib")
        app = self.open(tree / "p")
        self.assertEqual(app.do(f"break {tree}/util.c:2", "start")["function"], "near")
        self.assertEqual(self.shown(app), "tree/util.c")

    def test_a_moved_tree(self):
        tree = self.write("built", TREE)
        self.run_in(tree, "cc -g main.c util.c lib/util.c -o p")
        tree = tree.rename(self.folder / "moved")
        self.check_both(tree / "p", "moved/util.c", "moved/lib/util.c")

        shutil.rmtree(tree / "lib")
        self.check_both(tree / "p", "moved/util.c", None, "--source-dir", tree)
        app = self.open(tree / "p")
        self.assertEqual(app.do(f"break {tree}/util.c:2", "start")["function"], "near")

    def test_a_file_that_was_never_compiled(self):
        tree = self.write("built", {"main.c": MAIN + NEAR, "lib/util.c": FAR})
        self.run_in(tree, "cc -g main.c lib/util.c -o p", "rm -r lib")
        # Only its place tells the first from the compiled file, and only its text the second.
        self.write("built", {"util.c": FAR.replace("2", "7")})
        self.write("other", {"util.c": NEAR})
        self.check_both(tree / "p", "built/main.c", None, "--source-dir", self.folder / "other")

        self.write("other", {"util.c": FAR})
        self.check_both(tree / "p", "built/main.c", "other/util.c",
                        "--source-dir", self.folder / "other")

    @unittest.skipUnless(shutil.which("clang"), "clang is not installed")
    def test_checksums(self):
        text = MAIN + NEAR + FAR
        tree = self.write("built", {"main.c": text})
        self.run_in(tree, "clang -gdwarf-5 main.c -o p")
        wrong = self.write("wrong", {"main.c": text.replace("2", "7")})
        right = self.write("right", {"main.c": text})

        shutil.copy(wrong / "main.c", tree)
        os.utime(tree / "main.c", (0, 0))
        app = self.open(tree / "p")
        self.assertIn("differs from the file that was compiled", app.print("source")["banner"])
        self.finish(app)

        folders = "--source-dir", wrong, "--source-dir", right
        self.check_both(tree / "p", "right/main.c", "right/main.c", *folders)
        (tree / "main.c").unlink()
        self.check_both(tree / "p", None, None, *folders[:2])

        # The file that was found stays the source when it is edited.
        app = self.open(tree / "p", *folders)
        app.do("break far", "break near", "start")
        self.assertIsNone(app.print("source")["banner"])
        self.write("right", {"main.c": text + "\n"})
        app.do("continue")
        self.assertEqual(self.shown(app), "right/main.c")

    @needs_cuda_gdb
    def test_sizes_in_a_dump(self):
        text = (PROGRAMS / "lab.cu").read_text()
        folders = {name: self.write(name, {"lab.cu": content}) for name, content in {
            "other": "// Another program.\n" * 500, "longer": text + "// More.\n", "same": text,
        }.items()}
        for names, expected in [(["other"], None), (["other", "longer"], "longer/lab.cu"),
                                (["other", "longer", "same"], "same/lab.cu")]:
            with self.subTest(expected):
                arguments = [word for name in names for word in ("--source-dir", folders[name])]
                app = self.start("--debugger", CUDA_GDB, *arguments, dump("spaces"))
                self.assertEqual(self.shown(app), expected)
                self.finish(app)

        app = self.start("--debugger", CUDA_GDB, "--source-dir", folders["other"],
                         dump("misaligned-release"))
        self.assertIsNone(self.shown(app))
        app = self.start("--debugger", CUDA_GDB, shutil.copy(dump("spaces"), folders["longer"]))
        self.assertIsNone(self.shown(app))


class Edited(SourceCase):
    """What is read from the source to find a value is read from the text that was compiled."""

    def test_the_type_of_an_enum(self):
        tree = self.write("tree", {"main.cpp": (
            "enum Fixed : unsigned { A };\nint main () {\n  Fixed fixed = A;\n"
            "  return fixed;\n}\n")})
        self.run_in(tree, "c++ -g main.cpp -o p")
        app = self.open(tree / "p")
        app.do("break main.cpp:4", "start", "go-to main.cpp:1", "view-code")
        app.focus()
        for text in "enum Plain { B };\n", "\n":
            app.type(text)
            app.key("ctrl+s")
            app.until(lambda: text + "enum Fixed" in (tree / "main.cpp").read_text())
        self.assertEqual(app.watch("fixed - 1"), ["4294967295"])

    @needs_cuda_gdb
    def test_an_assignment_that_the_compiler_dropped(self):
        text = (PROGRAMS / "registers.cu").read_text()
        tree = self.write("tree", {"registers.cu": text})
        app = self.start("--debugger", CUDA_GDB, "--source-dir", tree, dump("registers-unread"))
        lines = app.print("source")["lines"]
        self.write("tree", {"registers.cu": "\n" * 100 + text.replace("latest = 1000", "t = 1")})
        app.until(lambda: app.print("source")["lines"], lines + 100)
        app.do("focus thread (5,0,0)")
        self.assertIn("unread.t", check_frames(self, app, 5))


class Advice(SourceCase):
    def test_a_link_of_another_name(self):
        for name, command in {
            "linked": "cc -g main.c alias.c -o p",
            "library": "cc -g -shared -fPIC alias.c -o libfar.so && "
                       "cc -g main.c -L. -lfar -Wl,-rpath,$PWD -o p",
        }.items():
            with self.subTest(name):
                tree = self.write(name, {"main.c": MAIN + NEAR, "real.c": FAR})
                self.run_in(tree, "ln -s real.c alias.c", command)
                app = self.open(tree / "p")
                app.do(f"go-to {tree}/alias.c:1")
                app.click("source", "gutter:2")
                app.until(lambda: app.rows("breakpoints"))
                self.assertEqual(app.do("start")["function"], "far")
                self.assertEqual(self.shown(app), f"{name}/real.c")
                self.finish(app)

    def test_missing_debug_information_is_named(self):
        for missing, commands in {
            "far.dwo": ["cc -g -gsplit-dwarf -c main.c far.c", "cc main.o far.o -o p"],
            "p.debug": ["cc -g main.c far.c -o p", "objcopy --only-keep-debug p p.debug",
                        "objcopy -g --add-gnu-debuglink=p.debug p"],
        }.items():
            with self.subTest(missing):
                tree = self.write(missing[-3:], {"main.c": MAIN + NEAR, "far.c": FAR})
                self.run_in(tree, *commands, f"rm {missing}")
                app = self.open(tree / "p")
                self.assertIn(str(tree / missing), app.do()["banner"])
                self.assertRegex(app.do(f"break {tree}/far.c:2", "start")["banner"],
                                 f"never hit.*{tree / missing}")
                self.finish(app)

    @needs_nvcc
    def test_a_kernel_with_lines_only(self):
        if os.path.exists("/dev/nvidiactl"):
            self.skipTest("with a GPU, the breakpoint is hit")
        app = self.open_program("steps.cu", flags=["-O3", "-g", "-lineinfo"])
        banner = app.do(f"break steps.cu:{line_of('steps.cu', 'start')}", "start")["banner"]
        self.assertIn("no NVIDIA GPU", banner)
        self.assertNotIn("debug information", banner)

    def test_a_breakpoint_of_another_program(self):
        tree = self.write("p", {"a/main.c": MAIN + NEAR + FAR, "b/main.c": "int main () {\n}\n"})
        self.run_in(tree, "cc -g a/main.c -o first", "cc -g b/main.c -o second")
        breakpoints = f"break {tree}/a/main.c:3", "break far"

        app = self.open(tree / "second")
        self.assertIsNone(app.do(*breakpoints, "start")["banner"])
        self.assertNotIn("never hit", app.print("output")["text"])

        app = self.start("--debugger", HOST_DEBUGGER, tree / "first")
        self.assertIsNone(app.do(*breakpoints, f"open {build('count.c')}", "start")["banner"])
        self.assertNotIn("never hit", app.print("output")["text"])
