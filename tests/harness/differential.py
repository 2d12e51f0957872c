"""Compares what Lanewise makes of generated expressions with what the compiled program did."""
import collections
import math
import os
import re
import struct
import subprocess

from .expressions import Generator
from .tools import HAS_GPU, NVCC, PROGRAMS, cached, line_of
from .warp import WarpTable

SOURCE = "expressions.cu"
SEEDS = [int(seed) for seed in os.environ.get("LANEWISE_TEST_SEED", "1").split()]
COUNT = int(os.environ.get("LANEWISE_TEST_EXPRESSIONS", 150))
TYPES = {
    "bool": "b1", "char": "i1", "signed char": "i1", "unsigned char": "u1", "short": "i2",
    "unsigned short": "u2", "int": "i4", "unsigned int": "u4", "long": "i8", "unsigned long": "u8",
    "long long": "i8", "unsigned long long": "u8", "float": "f4", "double": "f8",
}


class Result(collections.namedtuple("Result", "kind size bits")):
    @property
    def value(self):
        if self.kind == "f":
            return struct.unpack("d", struct.pack("Q", self.bits))[0]
        return self.bits - (self.bits >> 63 << 64) if self.kind in "ie" else self.bits

    def is_shown_as(self, text):
        try:
            if self.kind != "f":
                return int({"true": "1", "false": "0"}.get(text, text.split()[0])) == self.value
            shown = float(text)
            if self.size == 4:
                shown = struct.unpack("f", struct.pack("f", shown))[0]
        except (ValueError, OverflowError):
            return False
        return math.isnan(shown) if math.isnan(self.value) else shown.hex() == self.value.hex()


class Outcome:
    """What the program has written: results[expression][lane], and the slots as lines."""

    def __init__(self, text):
        self.results = collections.defaultdict(list)
        self.slots = collections.defaultdict(list)
        for name, *words in map(str.split, text.splitlines()):
            if name == "result":
                self.results[int(words[0])].append(Result(words[1], int(words[2]), int(words[3])))
            else:
                self.slots[name].append(words)


def write_header(expressions=(), assignments=()):
    """Expression n is on line n + 1."""
    return "".join([*(f"KEEP({n}, {text})\n" for n, text in enumerate(expressions)),
                    *(f"ASSIGN({n}, {member}, {text})\n"
                      for n, (member, text) in enumerate(assignments))])


def compile_with(header, on_device):
    command = ([NVCC, "-arch=native" if HAS_GPU else "-arch=sm_90", "-G", "-fmad=false"]
               if on_device else ["c++", "-x", "c++", "-fwrapv", "-ffp-contract=off"])
    # Only std::abs and std::fabs have the overloads that CUDA has in the global namespace.
    command += ["-std=c++17", "-g", "-w", "-include", "math.h", "-include", "stdlib.h"]

    def make(path):
        (path.parent / "generated.h").write_text(header)
        done = subprocess.run([*command, "-I", path.parent, PROGRAMS / SOURCE, "-o", path],
                              capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    return cached("expressions",
                  repr([command, header]).encode() + (PROGRAMS / SOURCE).read_bytes(),
                  make)


def generate(seed, on_device, kind, count):
    generator = Generator(seed, on_device)
    made = {}
    while len(made) < count:
        made[getattr(generator, kind)()] = None
    return list(made)


def as_watch(text):
    """An enum would show its name."""
    return f"{text},d"


def read_watches(app, expressions):
    """The rows of Watch 1."""
    app.do("wait off", *(f"watch {as_watch(text)}" for text in expressions), "wait on")
    rows = {row["name"]: row for row in app.rows("watch-1")}
    return [rows[as_watch(text)] for text in expressions]


def read_warp_watches(app, expressions):
    """Each expression's text in each lane."""
    app.do("wait off", *(f"warp-watch {as_watch(text)}" for text in expressions), "wait on")
    table = WarpTable(app)
    return [table.cells(as_watch(text), "text") for text in expressions]


def is_unknown(text):
    """nvcc keeps a few variables nowhere, even with -G, and cuda-gdb 12.4 cannot tell the address
    of some. To say so is no wrong value."""
    return text in ("???", "not in scope") or text.startswith(
        ("No symbol", "The debugger knows only the offset"))


def find_wrong_watches(expressions, rows, outcome, lane):
    wrong = []
    for n, (text, row) in enumerate(zip(expressions, rows)):
        result = outcome.results[n][lane]
        declared = f"{result.kind}{result.size}"
        if not result.is_shown_as(row["value"]) or TYPES.get(row["type"], declared) != declared:
            wrong.append((text, f"{row['value']} {row['type']}".strip(),
                          f"{declared} {result.value}"))
    return wrong


def find_wrong_lanes(expressions, columns, outcome):
    """One lane of each expression: with a wrong value if there is one, else without a value."""
    wrong = []
    for n, (text, cells) in enumerate(zip(expressions, columns)):
        lanes = [(f"{text} in lane {lane}", cell, result.value) for lane, (cell, result)
                 in enumerate(zip(cells, outcome.results[n], strict=True))
                 if not result.is_shown_as(cell)]
        wrong += sorted(lanes, key=lambda found: is_unknown(found[1]))[:1]
    return wrong


def assert_none(case, wrong, max_unknown=0):
    if len(unknown := [found for found in wrong if is_unknown(str(found[1]))]) <= max_unknown:
        wrong = [found for found in wrong if found not in unknown]
    if wrong:
        case.fail("".join(f"\n{text}\n    Lanewise: {got}\n    compiler: {right}"
                          for text, got, right in wrong))


class Run:
    """One run of the program under Lanewise."""

    def __init__(self, case, debugger, on_device, mode, **parts):
        self.case = case
        self.file = case.folder / "outcome"
        self.app = case.start("--debugger", debugger,
                              compile_with(write_header(**parts), on_device),
                              self.file, mode)

    def run_to_ready(self):
        status = self.app.do(f"break {SOURCE}:{line_of(SOURCE, 'ready')}", "start",
                             "delete-breakpoints")
        self.case.assertEqual(status["line"], line_of(SOURCE, "ready"))
        return self.app

    def finish(self, *lines):
        self.case.assertEqual(self.app.do(*lines)["state"], "exited",
                              self.app.print("output")["text"][-500:])
        return Outcome(self.file.read_text())


def check_watches(case, debugger, on_device, seed, count):
    expressions = generate(seed, on_device, "expression", count)
    run = Run(case, debugger, on_device, "warp" if on_device else "single",
              expressions=expressions)
    run.run_to_ready()
    lane = seed % 32 if on_device else seed % 4
    if on_device:
        run.app.do(f"focus lane {lane}")
    elif lane > 0:
        run.app.do(f"break {SOURCE}:{line_of(SOURCE, 'ready')} if lane == {lane}", "continue")
    rows = read_watches(run.app, expressions)
    columns = read_warp_watches(run.app, expressions) if on_device else []
    outcome = run.finish("delete-breakpoints", "continue")
    assert_none(case, find_wrong_watches(expressions, rows, outcome, lane)
                + find_wrong_lanes(expressions, columns, outcome), count // 3 if on_device else 0)


def check_conditions(case, debugger, on_device, seed, count):
    """Each is a tracepoint's, and its message has the value too."""
    conditions = generate(seed, on_device, "condition", count)
    run = Run(case, debugger, on_device, "single", expressions=conditions)
    for n, text in enumerate(conditions):
        run.app.send(f"break generated.h:{n + 1} if {text}")
        run.app.send(f"break-log hit {n} in {{lane}}: {{{text}}}")
    # The program stops wherever a condition needs a variable that has no value.
    status = run.app.do("start")
    while on_device and status["state"] == "stopped":
        status = run.app.do("continue")
    outcome = run.finish()

    hits = collections.defaultdict(list)
    for n, lane, value in re.findall(r"hit (\d+) in (\d+): (.*)",
                                     run.app.print("output")["text"]):
        hits[int(n)].append((int(lane), value))
    errors = [row["error"] or "" for row in run.app.rows("breakpoints")]
    unknown = [bool(re.search("No symbol|No register|no value", error)) for error in errors]
    due = [[(lane, "true") for lane, result in enumerate(outcome.results[n]) if result.value]
           for n in range(count)]
    assert_none(case, [(text, "???" if unknown[n] else hits[n], due[n])
                       for n, text in enumerate(conditions) if hits[n] != due[n]],
                count // 4 if on_device else 0)


def check_assignments(case, debugger, on_device, seed, count):
    assignments = generate(seed, on_device, "assignment", count)
    run = Run(case, debugger, on_device, "warp", assignments=assignments)
    run.run_to_ready()
    rows = read_watches(run.app, [text for _, text in assignments]) if on_device else []
    unknown = {n for n, row in enumerate(rows) if is_unknown(row["value"])}
    run.app.send("show locals")
    case.assertLess(len(unknown), count // 4)

    for n, (member, text) in enumerate(assignments):
        if n not in unknown:
            run.app.send(f"set-value written[{n}].{member} := {text}")
    slots = run.finish("continue").slots
    assert_none(case, [(f"{member} = {text}", slots["written"][n], slots["expected"][n])
                       for n, (member, text) in enumerate(assignments)
                       if n not in unknown and slots["written"][n] != slots["expected"][n]])
