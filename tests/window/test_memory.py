"""The Memory docks, on a host program and on GPU dumps."""
from harness import Case, CliCase, display, needs_cuda_gdb, rows_by_name
from harness.memory import cells, changed_cells, look

SOURCE = "arrays.cpp"
GRID = "memory-1", "Memory Contents"


def top(app):
    return int(app.rows("memory-1")[0]["address"], 16)


def choose(app, *labels):
    app.click(*GRID, button=3)
    app.menu(*labels)


class MemoryCase(Case):
    def check(self, app, space, expected, *lines):
        with self.subTest(lines):
            self.assertEqual(look(app, len(expected), *lines), (space, expected))

    def check_drag(self, app, source, space, expected):
        with self.subTest(source):
            app.drag(source, GRID)
            app.until(lambda: look(app, len(expected)), (space, expected), patience=10)


class HostValues(MemoryCase, CliCase):
    def test_formats(self):
        app = self.run_to(SOURCE, "ready")
        self.assertIn("Type an address", app.print("memory-1")["notice"])
        self.check(app, "host", ["0.1", "-32"], "memory doubles")
        self.check(app, "host", ["-1", "2", "-3"], "memory shorts")
        self.check(app, "host", ["00000001", "3f000000"], "memory records")
        self.check(app, "host", ["0.5"], "memory records[0].weight")
        self.check(app, "host", ["0x00000000", "0x00000001"], "memory counting", "hex on")

        app.do("hex off", "memory bytes")
        for name, expected in {
            "x8": ["fe", "ff"], "x16": ["fffe", "ffff"],
            "x32": ["fffffffe", "ffffffff", "04030201"],
            "x64": ["fffffffffffffffe", "0807060504030201"],
            "i8": ["-2", "-1"], "i16": ["-2", "-1"], "i32": ["-2", "-1"], "i64": ["-2"],
            "u8": ["254"], "u16": ["65534"], "u32": ["4294967294"], "u64": ["18446744073709551614"],
        }.items():
            self.check(app, "host", expected, f"memory-format {name}")
        self.check(app, "host", ["0201", "0403"], "memory-format x16", "memory bytes + 8")
        self.check(app, "host", ["01ff", "0302"], "memory bytes + 7")
        self.check(app, "host", ["1.5", "-2"], "memory halves", "memory-format f16")
        self.check(app, "host", ["0.125", "-2"], "memory-format bf16")
        self.check(app, "host", ["1.5", "-2"], "memory quarters", "memory-format e4m3")
        self.check(app, "host", ["1", "-2"], "memory-format e5m2")

        address = app.watch("&doubles[1]")[0]
        for spelling in address, "0000" + address[2:]:
            self.check(app, "host", ["-32"], f"memory {spelling}", "memory-format f64")
            self.assertEqual(app.rows("memory-1")[0]["address"], address)

        for expression, words in [("nothing", "No symbol"), ("cursor++", "changes the program"),
                                  ("rows + 1", "no address"),
                                  ("0", "Cannot read host memory at 0x0"),
                                  ("(__shared__ int*)0x400", "needs the focus on a GPU thread")]:
            with self.subTest(expression):
                app.do(f"memory {expression}")
                self.assertIn(words, app.print("memory-1")["notice"])
        self.assertEqual(app.watch("cursor - counting"), ["0"])

        # The debugger itself gives one wrong byte at a hole, and nothing after it.
        app.do("memory-format u8")
        self.check(app, "host", ["7"] * 3 + ["??"] * 20, "memory pages + page - 3")
        self.check(app, "host", ["??"] * 3 + ["7"] * 20, "memory pages + 2 * page - 3")
        self.check(app, "host", ["1799", "??"], "memory pages + page - 3", "memory-format u16")
        self.check(app, "host", ["??"] * 8, "memory 0xfffffffffffffff0")

    def test_rows_without_a_window(self):
        app = self.run_to(SOURCE, "ready")
        app.do("memory counting + 5000")
        self.assertEqual([len(row["cells"]) for row in app.rows("memory-1")], [8] * 16)
        self.check(app, "host", [str(5128 + i) for i in range(128)], "memory-scroll 1")
        self.check(app, "host", [str(5128 + i) for i in range(48)], "memory-columns 3")
        self.check(app, "host", [str(5032 + i) for i in range(48)], "memory-scroll -2")
        app.do("memory text", "memory-format x8", "memory-columns auto", "memory-text on")
        self.assertRegex(app.rows("memory-1")[0]["text"], r"^<b>&%s =SUM\.\..{19}$")


class Host(MemoryCase):
    def test_changes_and_pinning(self):
        app = self.run_to(SOURCE, "ready")
        self.check(app, "host", ["0", "1", "2"], "memory cursor")
        app.do("step-over")
        self.assertEqual(changed_cells(app.print("memory-1")), ["-5"])

        choose(app, "Re-evaluate Automatically")
        app.until(lambda: "Pinned at" in (app.print("memory-1")["caption"] or ""))
        self.check(app, "host", ["0", "-5", "2"], "step-over")
        self.assertEqual(changed_cells(app.print("memory-1")), [])
        app.click("memory-1", "Re-evaluate")
        app.until(lambda: look(app, 2), ("host", ["100", "101"]))
        self.check(app, "host", ["7", "8"], "memory-reevaluate on",
                   "set-value cursor := counting + 7")
        app.do("set-value cursor[1] := 99")
        self.assertEqual(changed_cells(app.print("memory-1")), ["99"])

        app.do("stop")
        self.assertEqual(app.rows("memory-1"), [])

    def test_by_hand(self):
        app = self.run_to(SOURCE, "ready")
        app.click("window", "Memory 1")
        app.click("memory-1", "Address")
        app.type("counting + 5000")
        app.key("Return")
        app.until(lambda: look(app, 2), ("host", ["5000", "5001"]))
        choose(app, "Columns", "2")
        app.until(lambda: app.rows("memory-1")[1]["cells"], ["5002", "5003"])
        start, page = top(app), len(cells(app.print("memory-1")))

        app.click("memory-1", "5001")
        app.key("shift+Down", "ctrl+c")
        app.until(display.clipboard, "5001\n5002\t5003")
        app.key("Next")
        app.until(lambda: look(app, 1)[1], [str(5000 + page)])
        app.key("Prior", "Prior")
        app.until(lambda: look(app, 1)[1], [str(5000 - page)])
        app.key("ctrl+Home", "Escape")
        app.until(lambda: top(app), start)
        app.click(*GRID, button=4)
        app.until(lambda: look(app, 1)[1], ["4994"])
        self.check(app, "host", ["4994"], "step-over")
        app.do("memory-scroll 2")
        app.locate("memory-1", str(4994 + 2 * len(cells(app.print("memory-1")))))
        self.check(app, "host", ["4994"], "memory-scroll -2")

        choose(app, "Hexadecimal", "2-byte hex")
        app.until(lambda: look(app, 2)[1], ["1382", "0000"])
        self.check_drag(app, ("locals", "doubles"), "host", ["0.1", "-32"])
        app.do("memory-format x8")
        app.click("locals", "quarters", button=3)
        app.menu("Show in Memory")
        app.until(lambda: look(app, 2)[1], ["60", "192"])
        app.do("memory text", "memory-format x8", "memory-columns 16")
        choose(app, "Text")
        app.until(lambda: app.rows("memory-1")[0].get("text", "")[:13], "<b>&%s =SUM..")
        choose(app, "Copy")
        app.until(lambda: display.clipboard().startswith(f"{top(app):#x}\t3c\t62\t3e"))

        # Each of the four has an address of its own.
        app.do("show memory-4")
        app.drag(("locals", "halves"), ("memory-4", "Address"))
        app.until(lambda: cells(app.print("memory-4"))[:2], [str(0x3e00), str(0xc000)])
        self.assertEqual(app.print("memory-1")["expression"], "text")


@needs_cuda_gdb
class DumpValues(MemoryCase, CliCase):
    def test_memory_that_was_not_saved(self):
        app = self.open_dump("full-gpu")
        self.check(app, "shared", ["??"] * 4, "memory (__shared__ int*)0x400")
        self.assertIn("Cannot read shared memory", app.print("memory-1")["notice"])


@needs_cuda_gdb
class Dumps(MemoryCase):
    def test_a_cell_of_a_lane_in_a_deeper_call(self):
        app = self.open_dump("sub-frame")
        app.do("focus lane 0", "show memory-1", "warp-watch &out[lane]")
        self.check_drag(app, ("warp-watch-1", "cell:3:&out[lane]"), "global", ["1033", "1044"])

    def test_spaces(self):
        app = self.open_dump("spaces")
        for expression in ("p", "tile", "(__shared__ float*)p", "(__shared float*)0x400",
                           "(float4*)p"):
            self.check(app, "shared", ["0.25", "1.25"], f"memory {expression}")
            self.assertEqual(top(app), 0x400)
        self.check(app, "shared", ["62.25", "63.25"] + ["??"] * 12, "memory p + 62")
        self.check(app, "shared", ["??"] * 4, "memory (__shared__ int*)0x8000")
        self.check(app, "global", ["0", "0.5"], "memory data")
        self.check(app, "global", ["1", "1.5"], "memory (__device__ float*)data + 2")
        self.check(app, "global", ["??"] * 4, "memory (__device__ int*)0x2001b000")
        self.check(app, "global", ["7"], "memory launches")
        self.check(app, "constant", ["0.5", "1.5", "2.5", "3.5"], "memory weights")
        self.check(app, "parameter", ["128", "??"], "memory count")
        self.check(app, "local", ["1.5"], "memory h")
        self.check(app, "local", ["-2"], "memory b")
        self.check(app, "generic", ["??"] * 4, "memory 0x400")
        self.check(app, "generic", ["??"] * 4, "memory 0xffffffffffffffff")
        self.check(app, None, [], "memory (__shared__ float*)data")
        self.assertIn("does not lead into shared memory", app.print("memory-1")["notice"])

        self.check(app, "shared", ["1000.25"], "memory tile", "focus block (1,0,0) thread (7,0,0)")
        self.assertEqual(changed_cells(app.print("memory-1")), [])
        self.check(app, "local", ["11", "22", "33", "7"], "memory scratch")
        self.check(app, "local", ["11", "22", "33", "9"], "focus lane 9")
        self.check(app, "shared", ["1009.25"], "memory p + threadIdx.x")
        self.check(app, "shared", ["9.25"], "memory-reevaluate off",
                   "focus block (0,0,0) thread (1,0,0)")

        for address, first in ("(__shared__ float*)0x00", "0.25"), ("(__local__ int*)0", "11"):
            with self.subTest(address):
                app.do(f"memory {address}")
                self.assertEqual(top(app), 0)
                self.assertIn("no user data", app.print("memory-1")["hint"])
                app.click("memory-1", "Go There")
                app.until(lambda: look(app, 1)[1], [first])
                self.assertIsNone(app.print("memory-1")["hint"])

    def test_drags(self):
        app = self.open_dump("spaces")
        self.check_drag(app, ("locals", "p"), "shared", ["0.25", "1.25"])
        self.check_drag(app, ("locals", "scratch"), "local", ["11", "22"])
        self.check_drag(app, ("locals", "data"), "global", ["0", "0.5"])
        self.check_drag(app, ("locals", "index"), None, [])
        self.assertIn("in a register, so it has no address", app.print("memory-1")["notice"])

        app.do("watch weights", "expand weights")
        self.check_drag(app, ("watch-1", "[2]"), "constant", ["2.5", "3.5"])

        # A cell is of its own lane, and leaves the focus alone.
        app.do("warp-watch h", "warp-watch tile[threadIdx.x]")
        self.check_drag(app, ("warp-watch-1", "cell:5:h"), "local", ["6.5"])
        self.assertIn("thread (5,0,0)", app.print("memory-1")["caption"])
        self.check_drag(app, ("warp-watch-1", "cell:9:tile[threadIdx.x]"), "shared", ["9.25"])
        self.assertEqual(rows_by_name(app.rows("locals"))["index"], "0")
