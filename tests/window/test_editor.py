"""Source files are edited with a real keyboard, and checked by their bytes on disk."""
import os
import resource
import shutil
import subprocess

from harness import CUDA_GDB, PROGRAMS, Case, display, line_of, meets_gtk_leaks
from harness.processes import spawn

DEBUGGER = shutil.which("gdb") or CUDA_GDB
CALL, ADD, PRINT = (line_of("count.c", marker) for marker in ("call", "add", "print"))


class EditorCase(Case):
    def edit(self, name, content, line=1):
        """Writes a file, and opens it with the keyboard at the start of a line."""
        path = self.folder / name
        path.write_bytes(content)
        self.app.do(f"go-to {path}:{line}", "view-code")
        self.app.focus()
        return path

    def expect(self, field, value):
        self.app.until(lambda: self.app.print("source")[field], value)

    def expect_banner(self, words):
        self.app.until(lambda: words in (self.app.print("source")["banner"] or ""))

    def compile(self, source):
        program = source.with_suffix("")
        subprocess.run(["cc", "-g", source, "-o", program], check=True)
        return program


class Editing(EditorCase):
    def test_a_large_copy(self):
        app = self.app = self.start()
        text = "".join(f"int größe_{i} = {i};\n" for i in range(30000))
        self.edit("large.txt", text.encode())
        app.key("ctrl+a", "ctrl+c")
        app.until(lambda: display.clipboard() == text)

    def test_bytes_are_kept(self):
        app = self.app = self.start()
        text = "// größe\nint a;\nint b;"
        for name, encode in {
            "utf8.cu": lambda t: t.encode(),
            "mark.cu": lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"),
            "wide.cu": lambda t: t.replace("\n", "\r\n").encode("utf-16"),
            "latin.cu": lambda t: t.replace("\n", "\r").encode("latin-1"),
            "chinese.cu": lambda t: t.replace("größe", "线程块").encode("gbk"),
            "mixed.cu": lambda t: t.replace("\n", "\r\n", 1).encode(),
        }.items():
            with self.subTest(name):
                path = self.edit(name, encode(text))
                self.expect("text", "// 线程块" if name == "chinese.cu" else "// größe")
                app.key("Down")
                app.type("int c;\n")
                app.key("ctrl+s")
                app.until(path.read_bytes, encode(text.replace("int a", "int c;\nint a")))
                self.expect("modified", False)
        self.assertEqual(app.print("source")["language"], "cuda")

        self.edit("program.o", b"\x7fELF\0\0")
        self.expect_banner("not a text file")
        self.edit("table.h", b"int t[] = {" + b"1," * 500000 + b"};\n")
        self.expect_banner("cut short")
        app.type("x")
        self.assertFalse(app.do("save") and app.print("source")["modified"])

    @meets_gtk_leaks
    def test_a_paste_that_the_encoding_cannot_hold(self):
        app = self.app = self.start()
        path = self.edit("euro.c", b"/* caf\xe9 */\n")
        owner = spawn(self, "xclip", "-quiet", "-selection", "clipboard", "-display",
                      display.name(), encoding="utf-8")
        owner.stdin.write("λ")
        owner.stdin.close()
        app.until(display.clipboard, "λ")
        app.menu("Edit", "Paste")
        self.expect("text", "λ/* café */")
        app.menu("File", "Save File")
        self.expect_banner("has no “λ” (line 1)")
        self.assertEqual(path.read_bytes(), b"/* caf\xe9 */\n")
        app.click("source", "Save as UTF-8")
        app.until(path.read_bytes, "λ/* café */\n".encode())

    def test_edit_menu_find_and_replace(self):
        app = self.app = self.start()
        path = self.edit("a.cu", b"int lane;\nint Lane = lane2;\n\nreturn lane;\n")
        app.key("ctrl+f")
        app.type("lane")
        self.expect("matches", "1 of 4")
        app.key("Return", "F3", "F3", "shift+F3")
        self.expect("matches", "3 of 4")
        app.click("source", "Match Case")
        app.click("source", "Match Whole Word")
        self.expect("matches", "2 of 2")
        self.expect("cursor", 4)

        app.menu("Edit", "Replace…")
        app.click("source", "Replace with")
        app.type("<b>&\n")
        self.expect("matches", "1 of 1")
        app.click("source", "Use Regular Expressions")
        app.key("ctrl+h")
        app.type("int (\\w+")
        app.until(lambda: "parenthesis" in app.print("source")["matches"])
        app.type(")")
        app.until(lambda: app.print("source")["matches"].endswith(" of 2"))
        app.click("source", "Replace with")
        app.key("ctrl+a")
        app.type("long \\1_id")
        app.click("source", "Replace All")
        app.key("Escape", "ctrl+s")
        replaced = b"long lane_id;\nlong Lane_id = lane2;\n\nreturn <b>&;\n"
        app.until(path.read_bytes, replaced)
        self.expect("matches", None)

        for item, lines in [("Select All", 5), ("Cut", 1), ("Undo", 5), ("Redo", 1), ("Paste", 5)]:
            app.menu("Edit", item)
            self.expect("lines", lines)
        self.assertEqual(display.clipboard(), replaced.decode())

        app.key("ctrl+g")
        app.locate("window", "File or line to go to")
        app.type("2\n")
        self.expect("text", "long Lane_id = lane2;")

    def test_indentation(self):
        app = self.app = self.start()
        for name, level in [("two.cu", "  "), ("four.cu", "    "), ("tabs.cu", "\t")]:
            with self.subTest(name):
                path = self.edit(name, "void f() {\n>int a;\n}\n".replace(">", level).encode(), 2)
                app.key("Return", "End")
                app.type("\nif (a) {\na++;\n}")
                app.key("ctrl+s")
                expected = "void f() {\n\n>int a;\n>if (a) {\n>>a++;\n>}\n}\n"
                app.until(path.read_text, expected.replace(">", level))

    @meets_gtk_leaks
    def test_no_edit_is_lost(self):
        app = self.app = self.start()
        original = b"int a;\n" * 5000
        path = self.edit("big.c", original)
        path.chmod(0o751)
        app.type("x")
        app.locate("window", "big.c*")
        for keys in ("ctrl+w", "ctrl+q"):
            app.key(keys)
            app.click("window", "Cancel")
            app.until(lambda: app.find("window", "Cancel"), None)
            app.focus()

        # A limit on file size stands in for a full disk.
        limits = resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (20000, limits[1]))
        app.key("ctrl+q")
        app.click("window", "Save")
        self.expect_banner("“big.c” was not saved. File too large")
        self.assertEqual(path.read_bytes(), original)
        self.assertEqual(list(self.folder.glob(".lanewise*")), [])
        resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, limits)
        app.click("source", "Try Again")
        app.until(path.read_bytes, b"x" + original)
        self.assertEqual(path.stat().st_mode & 0o777, 0o751)

        self.expect("modified", False)
        path.chmod(0o444)
        app.type("y")
        app.key("ctrl+s")
        self.expect_banner("read-only")
        app.click("source", "Save Elsewhere…")
        app.choose(self.folder / "copy.c")
        self.expect("path", str(self.folder / "copy.c"))
        self.assertEqual((self.folder / "copy.c").read_bytes(), b"xy" + original)

        app.focus()
        app.type("z")
        app.click("window", "Close copy.c")
        app.click("window", "Don’t Save")
        app.until(lambda: app.find("window", "Close copy.c"), None)
        self.assertEqual((self.folder / "copy.c").read_bytes(), b"xy" + original)

    def test_outside_changes(self):
        app = self.app = self.start()
        path = self.edit("a.c", b"one\ntwo\nthree\n", line=2)
        path.write_bytes(b"zero\none\ntwo\nfour\n")
        self.expect("cursor", 3)

        app.type("my ")
        self.expect("modified", True)
        path.write_bytes(b"theirs\n")
        self.expect_banner("Another program changed")
        app.do("save")
        self.assertEqual(path.read_bytes(), b"theirs\n")
        app.click("source", "Overwrite")
        app.until(path.read_bytes, b"zero\none\nmy two\nfour\n")

        self.expect("modified", False)
        app.type("again ")
        self.expect("modified", True)
        (self.folder / "new").write_bytes(b"theirs")
        (self.folder / "new").replace(path)
        app.click("source", "Discard Edits and Reload")
        self.expect("text", "theirs")

        path.unlink()
        app.click("source", "Save It Again")
        app.until(lambda: path.exists() and path.read_bytes(), b"theirs")
        self.expect("banner", None)

    def test_hundred_thousand_lines(self):
        app = self.app = self.start()
        lines = [f"__device__ int f{n} () {{ return {n}; }}\n" for n in range(1, 100001)]
        path = self.edit("big.cu", "".join(lines).encode(), line=99990)
        self.expect("text", lines[99989].strip())
        app.locate("source", "99990:return")
        path.write_text("".join(lines[:10] + lines[20:50000] + ["// new\n"] + lines[50000:]))
        self.expect("cursor", 99981)
        app.key("ctrl+f")
        app.type("f777 ")
        self.expect("cursor", 767)


class Debugging(EditorCase):
    def test_lines_follow_edits(self):
        source = self.folder / "count.c"
        shutil.copy(PROGRAMS / "count.c", source)
        app = self.app = self.start("--debugger", DEBUGGER, self.compile(source))
        app.do(f"break count.c:{CALL}", "start", f"go-to count.c:{CALL}", "view-code")
        self.expect("banner", None)

        # The program still counts the old lines, for the arrow and for new breakpoints alike.
        app.focus()
        app.type("\n\n")
        self.expect("line", CALL + 2)
        app.click("source", f"gutter:{PRINT + 2}")
        app.click("source", f"gutter:{CALL + 2}")
        self.expect("cursor", CALL + 2)
        self.assertEqual(app.do("continue")["line"], PRINT)
        self.assertIn("@print", app.print("source")["text"])

        app.key("ctrl+z", "ctrl+z")
        self.expect("modified", False)
        self.expect("line", PRINT)
        app.key("ctrl+a", "ctrl+c", "ctrl+v", "ctrl+Home")
        app.type("\n\n\n")
        app.key("ctrl+s")
        self.expect_banner("“count.c” is newer than “count”")
        self.expect("line", PRINT + 3)

        source.write_text("\n" + source.read_text().replace("  return argv", "\n  return argv"))
        self.expect("line", PRINT + 4)
        self.compile(source)
        self.assertEqual(app.do("restart")["line"], PRINT + 4)
        self.assertIn("@print", app.print("source")["text"])
        self.expect("banner", None)

    def test_a_stop_far_down_a_file_that_was_not_open(self):
        source = self.folder / "main.c"
        source.write_text('#include "long.h"\nint main (void) {\n  return far (1);\n}\n')
        for above, below in (185, 500), (3000, 5):
            with self.subTest(above=above):
                (self.folder / "long.h").write_text(
                    "//\n" * above + "int far (int n) {\n  return n + 1;\n}\n" + "//\n" * below)
                app = self.app = self.start("--debugger", DEBUGGER, self.compile(source))
                self.assertEqual(app.do("break main.c:3", "start", "step-into")["line"], above + 2)
                app.do("sleep 1")  # for GTK to measure the lines above
                app.locate("source", f"{above + 2}:return")
                self.finish(app)

    @meets_gtk_leaks
    def test_moved_source_with_an_odd_path(self):
        built = self.folder / "built"
        moved = self.folder / os.fsdecode("a b,c:'d\"<é&".encode() + b"\xe9")
        (built / "src").mkdir(parents=True)
        (built / "include").mkdir()
        (built / "include/twice.h").write_text("static int twice (int n) {\n  return 2 * n;\n}\n")
        (built / "src/main.c").write_text(
            '#include "../include/twice.h"\nint main (void) {\n  return twice (0);\n}\n')
        (self.folder / "bin").mkdir()
        program = self.compile(built / "src/main.c").rename(self.folder / "bin/program")
        built.rename(moved)
        (self.folder / "link").symlink_to(moved)

        app = self.app = self.start_interactive("--debugger", DEBUGGER, program)
        self.assertEqual(app.do()["missing"], str(built / "src/main.c"))
        app.click("window", "Locate…")
        app.choose(self.folder / "link/src/main.c")
        app.until(lambda: app.do()["missing"], None)
        app.click("source", "gutter:3")
        self.expect("cursor", 3)
        self.assertEqual(app.do("start")["line"], 3)

        # The mapping finds the neighbours too.
        self.assertIsNone(app.do("step-into")["missing"])
        self.assertEqual(app.print("source")["text"], "  return 2 * n;")
        app.do("view-code")
        app.key("End")
        app.type(" // ok")
        app.key("ctrl+s")
        app.until(lambda: "// ok" in (moved / "include/twice.h").read_text())

        # So it does the next day.
        self.finish(app)
        app = self.app = self.start_interactive("--debugger", DEBUGGER, program)
        status = app.do("start")
        self.assertEqual((status["line"], status["missing"]), (3, None))

    def test_quick_open_at_a_stop(self):
        app = self.app = self.run_to("count.c", "call")
        app.focus()
        app.key("ctrl+p")
        app.locate("window", "File or line to go to")
        app.type(f"count:{PRINT}\n")
        self.expect("cursor", PRINT)
        self.assertEqual(app.do(f"run-to count.c:{ADD}")["line"], ADD)

    @meets_gtk_leaks
    def test_files_and_quick_open(self):
        project = self.folder / "project"
        (project / "kernels").mkdir(parents=True)
        (project / "kernels/warp_reduce.cu").write_text("\n\n__global__ void reduce ();\n")
        (project / os.fsdecode(b"caf\xe9 <b>.txt")).write_text("odd\n")
        (self.folder / "outside.h").write_text("int outside (void) { return 0; }\n")
        (project / "main.c").write_text('#include "../outside.h"\nint main (void) { }\n')
        app = self.app = self.start("--debugger", DEBUGGER, self.compile(project / "main.c"))

        def names():
            return [" " * row["depth"] + row["name"] for row in app.rows("files")]

        self.assertEqual(names(), ["kernels", "caf\ufffd <b>.txt", "main", "main.c"])
        app.click("files", "caf\ufffd <b>.txt", count=2)
        self.expect("text", "odd")
        app.click("files", "kernels")
        app.key("Right")
        app.until(lambda: names()[1], " warp_reduce.cu")

        app.key("ctrl+n")
        app.choose(project / "kernels/scan.cu")
        app.until(lambda: names()[1:3], [" scan.cu", " warp_reduce.cu"])
        app.focus()
        app.type("int n;")
        app.key("ctrl+s")
        app.until((project / "kernels/scan.cu").read_text, "int n;")

        for typed, text in [("wred:3", "__global__ void reduce ();"),
                            ("outs", "int outside (void) { return 0; }")]:
            app.key("ctrl+p")
            app.locate("window", "File or line to go to")
            app.type(typed + "\n")
            self.expect("text", text)
        app.menu("Edit", "Go to File…")
        app.click("window", "warp_reduce.cu")
        self.expect("cursor", 3)
        self.assertEqual(names()[:4],
                         ["kernels", " scan.cu", " warp_reduce.cu", "caf\ufffd <b>.txt"])
