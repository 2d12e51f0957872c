"""Go to Definition, Go to Symbol and Back: through clangd, and from the debug information."""
import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import HOST_DEBUGGER, PROGRAMS, Case, display, line_of, needs_cuda_gdb, needs_nvcc
from harness.tools import NVCC

needs_clangd = unittest.skipUnless(shutil.which("clangd") or os.environ.get("CI"),
                                   "clangd is not installed")
MAIN, SHAPES, HEADER = "main.cpp", "shapes.cpp", "include/shapes.h"
KERNEL, DEVICE = "kernel.cu", "include/device.cuh"

# The line of a use, the text that starts at the name, and the definition.
USES = [
    (MAIN, "use-type", "Box", HEADER, "Box"),
    (MAIN, "use-enumerator", "Glossy", HEADER, "Glossy"),
    (MAIN, "use-members", "width", HEADER, "width"),
    (MAIN, "use-functions", "helper", MAIN, "helper-of-main"),
    (MAIN, "use-global", "total", MAIN, "global-total"),
    (MAIN, "use-local", "total", MAIN, "local-total"),
    (MAIN, "use-local", "i;", MAIN, "first-i"),
    (MAIN, "use-second-i", "i;", MAIN, "second-i"),
    (MAIN, "first-i", "limit", MAIN, "limit"),
    (MAIN, "second-i", "SIDES", HEADER, "SIDES"),
    (MAIN, "include", "shapes", HEADER, "top"),
    (SHAPES, "in-method", "width", HEADER, "width"),
    (SHAPES, "in-method", "helper", SHAPES, "helper-of-shapes"),
]
CUDA_USES = [
    (KERNEL, "launch", "fill", KERNEL, "fill"),
    (KERNEL, "use-device", "tile", KERNEL, "tile"),
    (KERNEL, "use-device", "gain", KERNEL, "gain"),
    (KERNEL, "use-device", "at_most", DEVICE, "at_most"),
    (DEVICE, "use-in-header", "at_most", DEVICE, "at_most"),
]


def place(name, marker):
    return Path(name).name, line_of(f"navigation/{name}", marker)


class NavigationCase(Case):
    def setUp(self):
        super().setUp()
        self.root = self.folder / "a [project]"
        shutil.copytree(PROGRAMS / "navigation", self.root)

    def compile(self, *command):
        subprocess.run([*command, "-Iinclude", "-o", "program"], cwd=self.root, check=True)

    def write_commands(self, *commands):
        """Each is a file, and the command that compiles it in the folder "build"."""
        (self.root / "build").mkdir(exist_ok=True)
        (self.root / "build/compile_commands.json").write_text(json.dumps([
            {"directory": str(self.root / "build"), "file": f"../{name}", "command": command}
            for name, command in commands]))

    def open(self, *options, env=None):
        (self.root / "lanewise.json").write_text(json.dumps(
            {"version": 1, "configurations": [
                {"name": "it", "program": "program", "build": "false"}]}))
        self.app = self.start(*options, "--debugger", HOST_DEBUGGER, self.root, env=env)
        return self.app

    def cursor(self):
        source = self.app.print("source")
        return Path(source["path"]).name, source["cursor"]

    def show(self, name, marker):
        line = place(name, marker)[1]
        self.app.do(f"go-to {self.root / name}:{line}")
        return line

    def define(self, name, marker, word):
        self.show(name, marker)
        self.app.do(f"go-to-word {word}", "go-to-definition")
        return self.cursor()

    def check(self, uses):
        for name, marker, word, *definition in uses:
            with self.subTest(marker=marker, word=word):
                self.assertEqual(self.define(name, marker, word), place(*definition))

    def results(self):
        return [(row["file"], row["line"]) for row in self.app.rows("find-results")]

    def clangds(self):
        return [pid for pid in self.app.children()
                if b"clangd" in Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0")[0]]

    def check_pointer_and_keys(self):
        app = self.app
        line = self.show(MAIN, "use-type")
        app.click("source", f"{line}:ox box", button=3)
        app.menu("Go to Definition")
        app.until(self.cursor, place(HEADER, "Box"))
        app.menu("View", "Back")
        app.until(self.cursor, (MAIN, line))

        line = place(MAIN, "use-functions")[1]
        point = app.locate("source", f"{line}:elper")
        display.xdotool("keydown", "ctrl")
        display.click(point)
        display.xdotool("keyup", "ctrl")
        app.until(self.cursor, place(MAIN, "helper-of-main"))
        app.click("source", f"{place(MAIN, 'use-global')[1]}:tal")
        app.key("F12")
        app.until(self.cursor, place(MAIN, "global-total"))

        app.key("alt+Left")
        app.until(self.cursor, place(MAIN, "use-global"))
        app.click("source", f"{line}:elper", button=8)
        app.until(self.cursor, (MAIN, line))
        app.menu("View", "Forward")
        app.until(self.cursor, place(MAIN, "use-global"))

        app.menu("Edit", "Go to Symbol…")
        app.locate("window", "Type the name of a function, a type or a variable.")
        app.type("area")
        app.locate("window", "geo::Box::area")
        app.click("window", "geo::Disc::area")
        app.until(self.cursor, place(SHAPES, "Disc::area"))
        app.key("ctrl+t")
        app.locate("window", "File or line to go to")
        app.type("Box::are\n")
        app.until(self.cursor, place(SHAPES, "Box::area"))

    def check_edits(self):
        """Lines are added above a definition, saved or not, and above the place to go back to."""
        app = self.app
        name, line = place(HEADER, "width")
        for added, keys in ((2, ["Return", "Return"]), (2, ["ctrl+s"]), (3, ["Return", "ctrl+s"])):
            app.do(f"go-to {self.root / HEADER}:2", "view-code")
            app.focus()
            app.key(*keys)
            app.until(lambda: (app.print("source")["modified"], app.print("source")["lines"]),
                      ("ctrl+s" not in keys,
                       (PROGRAMS / "navigation" / HEADER).read_text().count("\n") + 1 + added))
            self.assertEqual(self.define(MAIN, "use-members", "width"), (name, line + added))

        (self.root / MAIN).write_text("\n" + (self.root / MAIN).read_text())
        app.do("go-back")
        app.until(self.cursor, (MAIN, place(MAIN, "use-members")[1] + 1))


class DebugInformation(NavigationCase):
    def open(self, *options):
        super().open(*options).do("use-clangd off")
        return self.app

    def test_each_kind_of_name_before_the_program_has_run(self):
        self.compile("c++", "-g", MAIN, SHAPES)
        self.open()
        self.check(USES)
        self.assertEqual(self.clangds(), [])

    def test_other_forms_of_debug_information(self):
        self.open()
        for flags in (["-g", "-O2"], ["-gdwarf-4"], ["-g", "-gsplit-dwarf"], ["-g", "-gz"],
                      ["-g", "-fdebug-types-section"]):
            self.compile("c++", *flags, MAIN, SHAPES)
            self.check([USES[0], USES[3], USES[11]])

    def test_what_a_name_does_not_decide_is_listed(self):
        self.compile("c++", "-g", MAIN, SHAPES)
        app = self.open()
        self.assertEqual(self.define(MAIN, "use-members", "area ()"), place(MAIN, "use-members"))
        self.assertCountEqual(self.results(),
                              [place(SHAPES, "Box::area"), place(SHAPES, "Disc::area")])
        self.define(MAIN, "use-functions", "scale")
        self.assertCountEqual(self.results(),
                              [place(SHAPES, "scale-float"), place(SHAPES, "scale-int")])
        app.click("find-results", "geo::scale (int count) // @scale-int")
        app.until(self.cursor, place(SHAPES, "scale-int"))

    def test_pointer_and_keys(self):
        self.compile("c++", "-g", MAIN, SHAPES)
        self.open()
        self.check_pointer_and_keys()

    def test_edits(self):
        self.compile("c++", "-g", MAIN, SHAPES)
        self.open()
        self.check_edits()

    def test_it_says_why_nothing_is_found(self):
        self.compile("c++", MAIN, SHAPES)
        app = self.open("--interactive")
        self.define(MAIN, "use-type", "Box")
        self.assertRegex(app.print("output")["text"], "No definition of “Box”.* Build .* with -g")
        self.compile("c++", "-g", MAIN, SHAPES)
        self.check(USES[:1])
        self.define(MAIN, "use-type", "(2)")
        self.assertIn("Put the cursor on a name", app.print("output")["text"])
        app.do(f"go-to {self.root}/lanewise.json:1", "go-to-word version", "go-to-definition")
        self.assertIn("works in C, C++ and CUDA", app.print("output")["text"])
        (self.root / HEADER).unlink()
        self.define(MAIN, "use-type", "Box")
        self.assertIn("shapes.h” was not found", app.print("output")["text"])

    @needs_nvcc
    @needs_cuda_gdb
    def test_gpu_code(self):
        self.compile(NVCC, "-g", "-G", "-arch=sm_90", KERNEL)
        self.open()
        self.check(CUDA_USES)

    @needs_cuda_gdb
    def test_a_dump(self):
        app = self.app = self.open_dump("spaces")
        function = app.do("use-clangd off")["function"]
        app.do(f"find-symbol {function}", "go-to-result 1")
        self.assertIn(function, app.print("source")["text"])
        self.assertEqual(self.cursor()[0], "lab.cu")


@needs_clangd
class Clangd(NavigationCase):
    def write_host_commands(self):
        self.write_commands(*((name, f"c++ -I../include -stdlib=libstdc++ -c ../{name}")
                              for name in (MAIN, SHAPES)))

    def test_each_kind_of_name_before_a_build(self):
        self.write_host_commands()
        self.open()
        self.check(USES + [(MAIN, "use-members", "area ()", SHAPES, "Box::area"),
                           (MAIN, "use-functions", "scale", SHAPES, "scale-int")])

    def test_a_call_that_clang_cannot_make_out(self):
        self.write_host_commands()
        with open(self.root / SHAPES, "a") as shapes:
            shapes.write("#ifdef __CUDA_ARCH__\nint unseen = sum (1);\n#endif\n")
        app = self.open()
        line = (self.root / SHAPES).read_text().count("\n") - 1
        app.do("find-symbol main", f"go-to {self.root / SHAPES}:{line}", "go-to-word sum",
               "go-to-definition")
        self.assertEqual(self.cursor(), place(MAIN, "limit"))

    def test_without_compile_commands(self):
        (self.root / KERNEL).unlink()
        self.open()
        self.check([(MAIN, "use-members", "area ()", SHAPES, "Box::area")])

        self.write_commands()
        (self.root / "build/compile_commands.json").write_text("[" * 100000)
        self.check([(MAIN, "use-functions", "scale", SHAPES, "scale-int")])
        self.assertIn("compile_commands.json” cannot be used", self.app.print("output")["text"])

    def test_pointer_and_keys(self):
        self.write_host_commands()
        self.open()
        self.check_pointer_and_keys()

    def test_edits(self):
        self.write_host_commands()
        app = self.open()
        self.check_edits()

        with open(self.root / SHAPES, "a") as shapes:
            shapes.write("int added_elsewhere () { return 0; }\n")
        app.do("find-symbol added_else")
        self.assertEqual(self.results(), [(SHAPES, (self.root / SHAPES).read_text().count("\n"))])

    @needs_nvcc
    def test_the_flags_of_nvcc(self):
        self.write_commands((KERNEL, f"{NVCC} --options-file i.rsp"
                             " --generate-code=arch=compute_90,code=[compute_90,sm_90] -G -rdc=true"
                             " -Xcompiler -UWIDE --expt-relaxed-constexpr -Xptxas -v -std=c++17"
                             f" -x cu -c ../{KERNEL} -o kernel.o"), (MAIN, f"c++ -c ../{MAIN}"))
        (self.root / "build/i.rsp").write_text(f'-DWIDE -I"{self.root}/include"')
        app = self.open()
        self.check(CUDA_USES + [(KERNEL, "launch", "lanes", KERNEL, "wide")])
        self.assertRegex(self.define(KERNEL, "use-runtime", "cudaMalloc")[0], "^cuda_runtime")
        self.assertIn("cudaMalloc", app.print("source")["text"])

    def test_nothing_of_the_project_is_run_and_nothing_is_left(self):
        """Its compiler, a plugin and a configuration of clangd would each leave a mark."""
        mark = self.folder / "mark"
        (self.root / "cc").write_text(f"#!/bin/sh\ntouch {mark}\n")
        (self.root / "cc").chmod(0o755)
        subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", self.folder / "plugin.so"],
                       input=f'int creat (); __attribute__ ((constructor)) void f (void)'
                       f'{{ creat ("{mark}", 0600); }}', text=True, check=True)
        (self.root / ".clangd").write_text("CompileFlags:\n  Add: [-DBox=Disc]\n")
        self.write_commands(*((name, f"../cc -I../include -fplugin={self.folder}/plugin.so -Xclang"
                               f" -load -Xclang {self.folder}/plugin.so -c ../{name}")
                              for name in (MAIN, SHAPES)))
        temporary = self.folder / "tmp"
        temporary.mkdir()
        app = self.open("--interactive", env={"XDG_CACHE_HOME": str(self.folder / "cache"),
                                              "TMPDIR": str(temporary)})
        files = set(self.root.rglob("*"))
        self.show(MAIN, "use-type")
        self.assertEqual(self.clangds(), [])

        self.check(USES[:1])
        app.until(lambda: list(self.folder.glob("cache/lanewise/clangd/**/shapes.cpp.*.idx")))
        (clangd,) = self.clangds()
        self.finish(app)
        self.assertFalse(mark.exists())
        self.assertEqual(set(self.root.rglob("*")), files)
        app.until(lambda: (Path(f"/proc/{clangd}/exe").exists(), list(temporary.iterdir())),
                  (False, []))

    def test_a_clangd_that_dies(self):
        self.compile("c++", "-g", MAIN, SHAPES)
        self.write_host_commands()
        app = self.open()
        self.check(USES[:1])
        os.kill(*self.clangds(), 9)
        self.check(USES[1:3])
        self.assertEqual(app.print("output")["text"].count("clangd has failed"), 1)

        app.do("use-clangd off", "use-clangd on")
        self.check([(MAIN, "use-functions", "scale", SHAPES, "scale-int")])

    def test_closing_does_not_wait_for_a_clangd_that_hangs(self):
        (self.folder / "clangd").write_text("#!/bin/bash\nexec -a clangd sleep 600\n")
        (self.folder / "clangd").chmod(0o755)
        app = self.open(env={"PATH": f"{self.folder}:{os.environ['PATH']}"})
        self.show(MAIN, "use-type")
        app.do("go-to-word Box", "wait off")
        app.send("go-to-definition")
        app.until(self.clangds)
        app.send("quit")
