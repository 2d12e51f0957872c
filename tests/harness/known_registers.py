"""The value that registers.cu gives each variable, and a check of every frame against that."""
from .tools import line_of

HIGH = 1 << 32


def line(marker):
    return line_of("registers.cu", marker)


def bottom(t):
    return 9000 + t


def leaf(t):
    return (8000 + t) + t + (8 + t) + bottom(t)


def inlined(t):
    return (7000 + t) + leaf(t) + t


def middle(t):
    return inlined(t) + t + (6 + t) + (5500 + t) + (6000 + t)


def descend(t, depth):
    return bottom(t) if depth > 3 else depth * HIGH + t + depth * 100 + t + descend(t, depth + 1)


def pair(t):
    return f"{{first = {5000 + t}, second = {5500 + t}}}"


def in_paths(t, at, seen):
    turns = [seen["i"]] if "i" in seen else range(3)
    sums = [0, 2 * (400 + t), 2 * (400 + t) + 2 * (500 + t)]
    if at < line("loop") - 2:
        sums = sums[:1]
    elif at > line("loop") + 1:
        sums = sums[2:]
    elif at > line("loop") - 2:
        sums = [sums[i] for i in turns]
    return {"t": [t, 700 + t], "only_odd": 100 + t, "only_even": 3 * HIGH + t, "i": [0, 1, 2],
            "chosen": 2 * (100 + t) if t % 2 else 300 + t, "sum": sums,
            "step": [400 + 100 * i + t for i in turns], "after": 600 + t}


def in_unread(t, at, seen):
    latest = [-1 - t, t, 1000 + t]
    if at < line("turn") - 1:
        latest = latest[:1]
    elif at > line("turn") + 2:
        latest = latest[2:]
    elif at >= line("turn") and "i" in seen:
        latest = [latest[seen["i"]]]
    picked = 300 + 100 * min(t % 8, 6) + t
    return {"latest": latest, "i": [0, 1, 2], "after": 600 + t,
            "branch": 200 + t if t % 2 and at > line("other") else 100 + t,
            "picked": picked if at >= line("picked") - 2 else [0, picked]}


def known(function, t, at, seen, depth):
    """Each name's value, or a list of those that it can have on line `at`. `seen` has the numbers
    that are shown, and `depth` counts the frames up to the kernel's."""
    shared = {"t": t, "wide": 2 * HIGH + t, "early": 1000 + t, "base": t - t % 32}
    return shared | {
        "bottom": lambda: {"last": bottom(t)},
        "leaf": lambda: {"own": 8000 + t, "own_wide": 8 * HIGH + t, "own_real": 8.5 + t,
                         "below": bottom(t)},
        "inlined": lambda: {"given": 6 * HIGH + t, "folded": 7000 + t, "answer": leaf(t)},
        "middle": lambda: {"passed": 2 * HIGH + t, "copy": pair(t), "spent": 6000 + t,
                           "held": 6 * HIGH + t, "ratio": 6.5 + t, "result": inlined(t)},
        "calls": lambda: {"real": 3.5 + t, "narrow": 400 + t, "odd": str(t % 2 == 1).lower(),
                          "pair": pair(t), "late": 1500 + t, "total": middle(t)},
        "twice": lambda: {"seed": [n + t for n in (100, 400, 500, 700)],
                          "doubled": [2 * (n + t) for n in (100, 400, 500, 700)]},
        "paths": lambda: in_paths(t, at, seen),
        "descend": lambda: {"depth": depth, "mark": depth * HIGH + t, "level": depth * 100 + t,
                            "rest": descend(t, depth + 1)},
        "insist": lambda: {"small": 1100 + t, "large": 11 * HIGH + t, "real": 11.5 + t,
                           "inner": 1200 + t},
        # Only as they were at the fault, which is the line that is shown.
        "bad_load": lambda: {"before": 1000 + t, "loaded": [], "derived": []},
        "bad_store": lambda: {"stage": 1000 + t, "steady": 3000 + t, "next": []},
        "spills": lambda: {"below": leaf(t)} | {f"v{n}": n * 1000 + t for n in range(10, 20)}
                                             | {f"w{n}": n * HIGH + t for n in range(10, 20)},
        "Counter::count": lambda: {"zero": "-0", "letter": f"{65 + t} '{chr(65 + t)}'",
                                   "huge": HIGH * HIGH + t, "below": leaf(t)},
        "methods": lambda: {"counter": f"{{start = {1300 + t}}}"},
        "unread": lambda: in_unread(t, at, seen),
        "prints": lambda: {"i": list(range(200))},
    }.get(function, dict)()


# These point at the thread's own element of `out`.
CELLS = {"cell", "mine", "source", "target"}
OTHERS = {"threadIdx", "blockIdx", "blockDim", "gridDim", "out", "nowhere", "this"}
# On the stack, a variable holds rubbish until its line has run, as it does on the host.
DECLARATIONS = {"calls.pair": line("calls") - 5, "middle.copy": line("leaf") + 9,
                "Counter::count.huge": line("count") - 2, "methods.wide": line("count") + 5,
                "methods.counter": line("count") + 6}


def check_frames(case, app, t):
    """Each value in each frame of the focus thread, whose `t` is given, must be the source's or
    `???`. Returns the names of those that are shown, as `function.name`."""
    frames = [row for row in app.rows("call-stack") if not row["launch"]]
    shown = []
    pointers = {}
    for level, frame in enumerate(frames):
        app.do(f"frame {level}")
        rows = [row for row in app.rows("locals") if row["depth"] == 0 and row["value"] != "???"]
        function = frame["function"].split("(")[0]
        seen = {row["name"]: int(row["value"]) for row in rows if row["value"].isdigit()}
        values = known(function, t, frame["line"], seen, len(frames) - 1 - level)
        for name, text in ((row["name"], row["value"]) for row in rows):
            if name in CELLS or name == "out":
                pointers[name] = int(text.split()[0], 16)
            elif name in OTHERS or frame["line"] <= DECLARATIONS.get(f"{function}.{name}", 0):
                continue
            else:
                allowed = values[name] if isinstance(values[name], list) else [values[name]]
                case.assertIn(text, list(map(str, allowed)), f"{name} of thread {t} in {frame}")
            shown.append(f"{function}.{name}")

    for name in CELLS & pointers.keys() if "out" in pointers else ():
        case.assertEqual(pointers[name], 0x1000 if name in ("source", "target") and t == 37
                         else pointers["out"] + 4 * t, f"{name} of thread {t}")
    return shown
