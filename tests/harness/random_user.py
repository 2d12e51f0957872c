"""A user who acts at random and does not wait, and the check of what the window then shows."""
import itertools
import os
import random
import re

SEED = int(os.environ.get("LANEWISE_TEST_SEED", 1))
ACTIONS = int(os.environ.get("LANEWISE_TEST_ACTIONS", 1000))

HOST_DOCKS = ["locals", "watch-1", "call-stack", "memory-1", "array", "registers", "disassembly",
              "threads", "timeline"]
GPU_DOCKS = HOST_DOCKS + ["warp-watch-1", "grid-watch", "cuda-info", "diagnosis", "compare"]
MOVES = ["left", "right", "up", "down", "next-group", "float", "dock"]
STEPS = ["step-over", "step-over", "step-into", "step-out", "step-instruction",
         "step-back", "step-back", "step-forward"]
MAX_EXPRESSIONS = 6

# Fields that tell how the dock got here, and not what the program holds.
HISTORY = {"ms", "changed", "selected"}
INTEGER = re.compile(r"-?\d+|0x[0-9a-f]+")


def differences(first, second, path):
    if isinstance(first, dict) and isinstance(second, dict):
        for key in sorted({*first, *second} - HISTORY):
            yield from differences(first.get(key), second.get(key), f"{path}.{key}")
    elif isinstance(first, list) and isinstance(second, list):
        for index, pair in enumerate(itertools.zip_longest(first, second)):
            yield from differences(*pair, f"{path}[{index}]")
    elif first != second:
        yield f"{path} was {first!r}, and is {second!r}"


def ask_debugger(app, *commands):
    """The debugger's answers to console commands, in the focus thread and the selected frame."""
    app.do(*(f"console {command}" for command in commands))
    exchanges = app.print("console")["text"].split("(gdb) ")[-len(commands):]
    return [exchange.partition("\n")[2].strip() for exchange in exchanges]


def as_integer(text):
    return int(text, 0) & 0xffffffff if INTEGER.fullmatch(text) else None


class RandomUser:
    """expressions are integers, and places are arrays. moves are (weight, script lines).

    The debugger is wrong about the line of a thread that waits. waiting_line is the right one, in a
    program that has only one.
    """

    def __init__(self, case, app, docks, expressions, places, moves, waiting_line=None):
        self.case, self.app, self.docks, self.expressions = case, app, docks, expressions
        self.waiting_line = waiting_line
        self.random = random.Random(SEED)
        self.log = []
        self.room = {"watch": MAX_EXPRESSIONS, "warp-watch": MAX_EXPRESSIONS}
        self.checked = 0
        self.moves = [
            *moves,
            (8, [f"show {dock}" for dock in docks]),
            (3, [f"move-tab {move}" for move in MOVES]),
            (3, ["close-tab", "next-tab", "next-group"]),
            (1, ["reset-layout", "hex on", "hex off"]),
            (3, [f"frame {level}" for level in (0, 1, 1, 2)]),
            (2, [f"watch {expression}" for expression in expressions + places]),
            (2, [f"{verb} {place}" for verb in ("memory", "array", "expand") for place in places]),
            (1, [f"timeline {expression}" for expression in expressions]),
            (1, [f"memory-format {name}" for name in ("x8", "i32", "f32")]),
        ]
        if "warp-watch-1" in docks:
            self.moves += [
                (3, [f"{verb} {expression}" for verb in ("warp-watch", "grid-watch")
                     for expression in expressions]),
                (1, ["compare-lanes 0 17", "compare-lanes 3 4"]),
                (2, [f"info-page {page}" for page in ("warps", "lanes", "blocks", "grids")])]

    def send(self, line):
        self.log.append(line)
        self.app.send(line)

    def act(self):
        weights, groups = zip(*self.moves)
        line = self.random.choice(self.random.choices(groups, weights)[0])
        verb = line.split()[0]
        if self.room.get(verb) == 0:
            return self.act()
        if verb in self.room:
            self.room[verb] -= 1
        self.send(line)
        # The next one comes at once, among the replies, or after them.
        self.send(f"sleep {self.random.choice([0, 0, 0.001, 0.003, 0.01, 0.03])}")

    def burst(self, length):
        self.log.clear()
        self.send("wait off")
        for _ in range(length):
            self.act()
        self.send("wait on")

    def edit_watches(self):
        """Deletes the first watch and rewrites the second with real keys, while they refresh."""
        app = self.app
        app.do("reset-layout", "show watch-1")
        app.click("watch-1", "watch-1", button=4, count=20)
        names = [row["name"] for row in app.rows("watch-1") if row["depth"] == 0]
        if len(names) < MAX_EXPRESSIONS:
            return
        expression = self.random.choice(self.expressions)
        app.click("watch-1", names[0])
        for line in ["wait off", *10 * ["hex on", "sleep 0.02", "hex off", "sleep 0.02"]]:
            app.send(line)
        app.key("Delete", "F2")
        app.send("wait on")
        app.locate("watch-1", "Cell editor")
        app.type(f"{expression} + 1\n")
        app.until(lambda: [row["name"] for row in app.rows("watch-1") if row["depth"] == 0],
                  [f"{expression} + 1", *names[2:]])
        self.room["watch"] += 1

    def look(self, docks):
        return {dock: self.app.print(dock) for dock in docks}

    def check(self):
        """The console makes every dock read anew, so nothing is left over in the second look."""
        docks = self.random.sample(self.docks, len(self.docks))
        if self.app.do()["steps_back"]:
            self.look(docks)
            self.app.do("return-to-present")
        status, first = self.app.do(), self.look(docks)
        if status["state"] != "stopped":
            for dock in "locals", "call-stack", "memory-1", "registers":
                self.case.assertEqual(first[dock]["rows"], [], dock)
            return

        self.check_place(status, first)
        self.check_values(first)
        second = self.look(docks)
        for dock in docks:
            if dock in ("memory-1", "disassembly"):
                self.check_overlap(dock, first[dock], second[dock])
            elif dock != "timeline":  # It shows what the other docks happened to read.
                self.case.assertEqual(list(differences(first[dock], second[dock], dock))[:5], [])
        self.checked += 1

    def check_overlap(self, dock, first, second):
        """How much these list depends on their size, which changes as closed docks come back."""
        self.case.assertEqual(first["notice"], second["notice"], dock)
        if dock == "memory-1":
            first, second = ([cell for row in shown["rows"] for cell in row["cells"]]
                             for shown in (first, second))
        else:
            first, second = ([row for row in shown["rows"] if row["current"]]
                             for shown in (first, second))
        length = min(len(first), len(second))
        self.case.assertEqual(first[:length], second[:length], dock)

    def check_place(self, status, shown):
        frame, stack, focus = ask_debugger(self.app, "frame", "backtrace", "cuda block thread")
        rows = [row for row in shown["call-stack"]["rows"] if not row["launch"]]
        lines = [int(line) for line in re.findall(r":(\d+)$", stack, re.M)]
        if status["waiting"]:
            lines[0] = self.waiting_line or rows[0]["line"]
        self.case.assertEqual([row["line"] for row in rows if row["line"]], lines, stack)
        level = int(re.search(r"#(\d+)", frame)[1])
        self.case.assertEqual([n for n, row in enumerate(rows) if row["selected"]], [level])
        self.case.assertEqual(status["line"] or 0, rows[level]["line"] or 0)
        if status["thread"]:
            self.case.assertEqual(focus, f"block {status['block']}, thread {status['thread']}")

    def check_values(self, shown):
        cells = [(row["name"], row["value"]) for dock in ("locals", "watch-1")
                 for row in shown[dock]["rows"] if row["depth"] == 0 and not row["shadowed"]
                 and not row["name"].endswith(" returned")]
        warp = shown.get("warp-watch-1", {"rows": []})
        cells += [(column["expression"], cell["text"])
                  for row in warp["rows"] if row["state"] == "focus"
                  for column, cell in zip(warp["columns"], row["cells"])]

        names = sorted({name for name, text in cells if name in self.expressions or
                        as_integer(text) is not None and not text.startswith("0x")})
        if names:
            truth = dict(zip(names, ask_debugger(self.app, *(f"output {name}" for name in names))))
            for name, text in cells:
                if name in truth:
                    self.case.assertEqual(as_integer(text), as_integer(truth[name]),
                                          f"{name} is {truth[name]}, not {text}")

    def run(self, actions=ACTIONS, burst=100, prepare=lambda: None):
        """prepare() is called between bursts, to bring back a program that has ended."""
        for first in range(0, actions, burst):
            try:
                self.burst(burst)
                self.check()
                prepare()
                if first // burst % 3 == 1:
                    self.edit_watches()
            except AssertionError as error:
                raise AssertionError(f"seed {SEED}, from action {first}: {error}\n" +
                                     "; ".join(self.log)) from error
        self.case.assertGreater(self.checked, 0, "no burst ended at a stop")
