"""What the source of types.cu says of its variables, in the form of known_values."""
import re

from .known_values import UNREADABLE, check_rows, check_watches, children

FLAGS = "{low = 5, middle = -3, high = 70000}"
LIQUID = re.compile(r"^(physics::)?(Phase::)?Liquid$")

# At @host. The kernel has the same pointers.
POINTERS = {
    "input,4": ("{0.5, 1.5, 2.5, 3.5}", "global"),
    "***deep": ("1.5", "global"),
    "deep[0][0][2]": "3.5",
    "(**deep),2": "{1.5, 2.5}",
    "span.start[3]": "3.5",
    "span.length": "4",
    "cells->id": ("2", "global"),
    "cells[1].velocity.at": "{3, 3.5, 4}",
    "cells[1].velocity.at[2]": "4",
    "cells->flags": FLAGS,
    "cells->flags.middle": "-3",
    "cells->word.bits,x": "0x3f800000",
    "cells->word.bytes[3],d": "63",
    "cells->phase": LIQUID,
    "cells->phase,d": "5",
    "cells->alive": "true",
    "cells->mass": "0.1",
    "cells->samples[2]": "2.5",
    "cells->next->id": "1",
    "cells->next->samples[1]": "1.5",
    "cells->next->next->id": UNREADABLE,
    "((Body*)cells)->id": "2",
    "brain,2": "{3, -0.5}",
    "tiny,2": "{1.5, -448}",
    "*tiny": "1.5",
}

HOST = {
    **POINTERS,
    "cells[1].samples[1]": "1.5",
    "on_host[0].next->id": "1",
    "some_tiny": "{1.5, -448}",
    "managed->id": "4",
    "managed->flags": FLAGS,
    "managed->next[1].id": "3",
}

# In the frame of the kernel, in thread 9 of block 1.
KERNEL = {
    **POINTERS,
    "cells[1].samples[1]": UNREADABLE,
    "tile.cells[1].id": ("200", "shared"),
    "tile.cells[0].flags": FLAGS,
    "tile.cells[0].next->velocity.at[1]": ("200.5", "shared"),
    "tile.cells[0].next->next->id": ("2", "global"),
    "tile.cells[0].samples[1]": ("109", "shared"),
    "tile.frame": "{origin = {x = 3, y = 4}, scale = {x = 0.5, y = 0.25}}",
    "shared_cell.flags.high": "70000",
    "shared_cell.phase": LIQUID,
    "pointers[0][3]": ("103", "shared"),
    "pointers[1][3]": ("3.5", "global"),
    "*pointers[2]": UNREADABLE,
    "table_of_pointers[0][3]": "103",
    "**(table_of_pointers + 1)": "0.5",
    "rows[2][1]": ("117", "shared"),
    "rows[1]": "{108, 109, 110, 111, 112, 113, 114, 115}",
    "rows[400][0]": UNREADABLE,
    "(float*)pool,3": ("{100, 101, 102}", "shared"),
    "((float*)pool)[31]": "131",
    "mine.id": ("309", "local"),
    "mine.next->id": "200",
    "mine.samples[1]": ("9", "local"),
    "by_value.id": "2",
    "by_value.velocity.at[1]": "2.5",
    "by_value.flags.middle": "-3",
    "by_value.next->id": "1",
    "axis": re.compile("^(physics::)?Z$"),
    "flags": FLAGS,
    "word.real": "1",
    "wide": "-1099511627776",
    "narrow,d": "-5",
    "quad": "{x = 1, y = 2, z = 3, w = 9}",
    "pair": "{x = 1.5, y = -2}",
    "mine.next->velocity.at[1]": "200.5",
    "*mine.next": re.compile(r"^{Body = {id = 200}, .* alive = true, mass = 0.1,"),
    "tile.cells[1].alive": "true",
    "physics::table": ("{{1, 2, 3}, {4, 5, 6}}", "global"),
    "physics::table[1][2] + 1": "7",
    "physics::limits.at[0]": "-7",
    "&physics::table[1][0] - &physics::table[0][0]": "3",
    # A dump does not record the using directive.
    "table[1][1] + 1": re.compile("^6$|No symbol"),
    "limits.at[1]": re.compile("^9$|No symbol"),
    "tiny[1] + 1": "-447",
    "tiny[0] * 1000": "1500",
    "-tiny[1]": "448",
    "(int)tiny[1]": "-448",
    "tiny[1] < tiny[0]": "true",
    "isnan(tiny[1])": "false",
    "((char*)table_of_pointers[0])[-1024]": ("0 '\\0'", "shared"),
    "sizeof(narrow) - 2 > 0": "true",
    "sizeof(Flags) + sizeof flags": "8",
    "(bool)cells->mass": "true",
    "(bool)(narrow + 261)": "true",
    "mine.next == &tile.cells[1]": "true",
    "&tile.cells[0] != mine.next": "true",
    "tile.cells[0].next - tile.cells": "1",
    "pointers[0] + 8 == (float*)pool + 8": "true",
    "pointers[1] == (float*)pool || pointers[2] == (float*)pool": "false",
    "mine.samples >= own && mine.samples + 1 < own + 2": "true",
    "own + 2 - mine.samples": "2",
    "cells[1].samples == own": re.compile("^false$|leads nowhere"),
    # The low bits of these are offsets at which shared and local memory hold zeros.
    "*(int*)0x2f0000000": UNREADABLE,
    "*(int*)0x2f0fffffc": UNREADABLE,
}


def check_in_batches(case, app, expected, size=20):
    """Each new watch has all others read again, so a long list would take quadratic time."""
    items = list(expected.items())
    for first in range(0, len(items), size):
        check_watches(case, app, dict(items[first:first + size]))
        in_sight = next(row["name"] for row in reversed(app.rows("watch-1"))
                        if app.find("watch-1", row["name"]))
        app.click("watch-1", in_sight, button=3)
        app.menu("Clear All")
        app.until(lambda: app.rows("watch-1"), [])


def check_kernel(case, app):
    """With the program stopped at @method."""
    app.do("focus block (1,0,0) thread (9,0,0)", "expand this")
    rows = app.rows("locals")
    check_rows(case, rows, {"total": ("11.5", "local"), "length": "4"})
    check_watches(case, app, {"start[2]": "2.5", "this->start[2]": "2.5", "length + total": "15.5"})

    app.do("frame 1")
    check_rows(case, app.rows("locals"), {
        name: re.compile(rf"^{{Body = {{id = {number}}}, velocity = .* mass = 0.1, next = 0x")
        for name, number in (("mine", 309), ("shared_cell", 100), ("by_value", 2))})
    check_in_batches(case, app, KERNEL)
    with case.subTest("expanded"):
        app.do("watch *cells", "expand *cells", "expand next", "watch pointers", "expand pointers",
               "expand [0]")
        rows = app.rows("watch-1")
        case.assertIn(("mass", "0.1"), children(rows, "*cells"))
        case.assertIn(("velocity", "{at = {1, 1.5, 2}}"), children(rows, "next"))
        case.assertEqual(children(rows, "[0]"), [("*", "100")])


def check_names(case, app):
    """With names.cu stopped at @method."""
    app.do("focus block (0,0,0) thread (5,0,0)")
    check_watches(case, app, {"id": "7", "id + own": "27", "data[2]": "2.5", "::id": "-1"})
    app.do("frame 1")
    check_watches(case, app, {
        "level + 1": "4", "::level": "-2", "outer::level": "3", "origin.y": "2.5",
        "numbers": "{0.5, 1.5, 2.5}", "outer::inner::numbers[1] * 2": "3", "cursor - tile": "5",
    })
