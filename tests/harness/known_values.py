"""Watches whose values follow from the test programs' source, alike in a dump and on a live GPU.

A value is the exact text, a pattern, or (text, space)."""
import re

UNREADABLE = re.compile(r"Cannot read .*memory")

# lab.cu at @spaces, in block 0, thread 0.
SPACES = {
    "p[4]": ("4.25", "shared"),
    "*(p+4)": "4.25",
    "p,3": ("{0.25, 1.25, 2.25}", "shared"),
    "p,[count/64]": "{0.25, 1.25}",
    "*(int *)p,x": "0x3e800000",
    "(uint32_t)p[3]": "3",
    "*(float4*)p": ("{x = 0.25, y = 1.25, z = 2.25, w = 3.25}", "shared"),
    "((float4*)p)[1].y": "5.25",
    "(float2*)data,2": ("{{x = 0, y = 0.5}, {x = 1, y = 1.5}}", "global"),
    "*(uint4*)scratch": ("{x = 11, y = 22, z = 33, w = 0}", "local"),
    "((Particle*)p)->position.z": "2.25",
    "((Particle*)p).position.y": "1.25",
    "*(__shared__ float*)p": ("0.25", "shared"),
    "((__shared float*)p)[2]": "2.25",
    "(__shared__ float*)0x400,2": "{0.25, 1.25}",
    "(__local__ int*)scratch,3": ("{11, 22, 33}", "local"),
    "(__device__ float*)data,3": ("{0, 0.5, 1}", "global"),
    "((__const__ float*)weights)[1]": "1.5",
    "(__constant__ float*)weights,2": "{0.5, 1.5}",
    "weights": ("{0.5, 1.5, 2.5, 3.5}", "constant"),
    "launches": ("7", "global"),
    "count": ("128", "parameter"),
    "h": "1.5",
    "b": "-2",
    "*(__half*)&h": "1.5",
    "(fixed & 15) | (1 << 6) ^ (count >> 7)": "75",
    "count / 4 - fixed * 2 + 1": "-51",
    "p != nullptr && index == 0 || count < 0": re.compile("true$|1$"),
    "index < 0 && p[700]": re.compile("false$|0$"),
    "fixed,d": "42",
    "fixed,x": "0x0000002a",
    "fixed,X": "0x0000002A",
    "fixed,o": "052",
    "fixed,b": "0b00000000000000000000000000101010",
    "fixed,c": "42 '*'",
    "p[1],e": "1.250000e+00",
    "p[1] * 2e7,g": "2.5e+07",
    "scratch,2x": "{0x0000000b, 0x00000016}",
    # cuda-gdb answers these with zeros, or with what an earlier read left.
    "p[700]": UNREADABLE,
    "tile[4000]": UNREADABLE,
    "*(float4*)(p + 62)": UNREADABLE,
    "data[1L << 34]": UNREADABLE,
    "*(int*)0": UNREADABLE,
    "*(__local__ int*)0": UNREADABLE,
    "(p + 62),3": "{62.25, 63.25, ??}",
    "*(__shared__ float*)data": re.compile("does not lead into shared memory"),
    "*(__local__ float*)tile": re.compile("in shared memory, not in local memory"),
    "&tile[1]": "0x404",
    "&index": re.compile("register"),
    # These would write to the GPU, whatever the debugger's guard says.
    "tile[1] = 9": re.compile("changes the program"),
    "index++": re.compile("changes the program"),
    "tile[1] + index": "1.25",
}

# values.cu at @kernel, in thread 0.
KERNEL = {
    "*near": ("{x = 1, y = 2, id = 10}", "shared"),
    "near[2].id": "12",
    "own": ("{x = 1, y = 2, id = 10}", "shared"),
    "*wild": UNREADABLE,
    "wild->id": UNREADABLE,
    "wild.id": UNREADABLE,
    "rows[1][0]": ("4.5", "global"),
    "label,s": '"on the GPU"',
    "halves,2": "{1.5, -2}",
    "dynamic,3": ("{100, 101, 102}", "shared"),
    "mesh.points[3]": ("{x = 7, y = 8, id = 13}", "global"),
    "counter": "9",
    "corner": "{x = 1, y = 2, id = 3}",
    "gains[3]": "3.5",
    "sum": "???",
}


def check_watches(case, app, expected):
    """Adds the watches, and compares each in a subtest of its own."""
    app.do(*(f"watch {expression}" for expression in expected))
    check_rows(case, app.rows("watch-1"), expected)


def check_rows(case, rows, expected):
    rows = {row["name"]: row for row in rows}
    for name, value in expected.items():
        with case.subTest(name):
            case.assertIn(name, rows)
            row = rows[name]
            if isinstance(value, tuple):
                case.assertEqual((row["value"], row["space"]), value, row)
            elif isinstance(value, str):
                case.assertEqual(row["value"], value, row)
            else:
                case.assertRegex(row["value"], value, row)


def children(rows, name):
    """(name, value) of the rows directly under the first row of that name."""
    start = next(i for i, row in enumerate(rows) if row["name"] == name)
    found = []
    for row in rows[start + 1:]:
        if row["depth"] <= rows[start]["depth"]:
            break
        if row["depth"] == rows[start]["depth"] + 1:
            found.append((row["name"], row["value"]))
    return found


def changed(rows):
    return {row["name"] for row in rows if row["changed"]}
