"""Compiles kernels for a GPU generation, and puts their machine code through Lanewise's decoder."""
import functools
import os
import re
import subprocess
import unittest
from collections import namedtuple
from pathlib import Path

from .tools import LANEWISE, NVCC, PROGRAMS, cached, find_cuda_tool

GENERATIONS = (75, 80, 86, 89, 90, 100, 120)
LEVELS = ("-G", "-O3")
CUOBJDUMP, NVDISASM = find_cuda_tool("cuobjdump"), find_cuda_tool("nvdisasm")
EMULATOR = Path(os.environ.get("LANEWISE_TEST_EMULATOR",
                               Path(LANEWISE).parent.parent / "tests/emulate"))

needs_disassemblers = unittest.skipUnless(NVCC and CUOBJDUMP and NVDISASM,
                                          "needs nvcc, cuobjdump and nvdisasm")

# `written` is what nvdisasm's own analysis says: a set of names, of the registers that it shows.
Instruction = namedtuple("Instruction", "text bits callee written")

SPELLINGS = {
    "nvdisasm": lambda text: text,
    "cuda-gdb": lambda text: text.replace(", [", "[").replace(", ", ","),
}
FILES = {"GPR": "R", "PRED": "P", "UGPR": "UR", "UPRED": "UP"}


def output_of(*command, text=None):
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def read_listing(listing):
    """From cuobjdump's, which spells instructions as the debugger's and Lanewise's own do."""
    parts = re.split(r"Function : (\S+)", listing)
    return {name: [Instruction(text, bits, "-", set()) for text, bits in re.findall(
                r"^\s+/\*\w+\*/\s+(.*?) ?; *(?:/\* 0x(\w+))?", body, re.M)]
            for name, body in zip(parts[1::2], parts[2::2])}


def read_columns(header):
    """The register of each column of nvdisasm's chart, whose numbers are written downwards."""
    titles, *rows = (line.split("|") for line in header)
    columns = {}
    for cell, title in enumerate(titles):
        for place, digits in enumerate(zip(*(row[cell] for row in rows))):
            if title.strip() in FILES and digits[-1].isdigit():
                columns[cell, place] = FILES[title.strip()] + str(int("".join(digits)))
    return columns


def add_analysis(functions, listing):
    """Takes the names of callees, and the registers that are written, from nvdisasm's listing."""
    for name, body in re.findall(r"^\t\.section\t\.text\.([^,]+),(.*?)(?=^\t\.section\t|\Z)",
                                 listing, re.M | re.S):
        chart = [line[line.index("// |"):] for line in body.splitlines() if "// |" in line]
        end = next((n for n, line in enumerate(chart, 1) if "#" in line), None)
        columns = read_columns(chart[:end]) if end else {}
        for offset, text, marks in re.findall(r"^\s+/\*(\w+)\*/(.*?)(// \|.*)", body, re.M):
            cells, index = marks.split("|"), int(offset, 16) // 16
            callee = re.search(r"CALL.ABS.NOINC `\((\w+)\)", text)
            functions[name][index] = functions[name][index]._replace(
                callee=callee[1] if callee else "-",
                written={register for (cell, place), register in columns.items()
                         if cells[cell][place] in "^x"})


def build_cubin(name, generation, level):
    source = PROGRAMS / name
    command = [NVCC, "-w", "-cubin", level, f"-arch=sm_{generation}", str(source)]
    return cached("code.cubin", source.read_bytes() + repr(command).encode(),
                  lambda path: output_of(*command, "-o", path))


@functools.cache
def compile_for(name, generation, level, is_analysed=True):
    """The instructions of each function of a file in tests/programs."""
    cubin = build_cubin(name, generation, level)

    def disassemble(*command):
        return cached("code.txt", repr((command, cubin)).encode(),
                      lambda path: path.write_text(output_of(*command, cubin))).read_text()

    functions = read_listing(disassemble(CUOBJDUMP, "-sass"))
    if is_analysed:
        add_analysis(functions, disassemble(NVDISASM, "-c", "-plr", "-lrm", "narrow"))
    return functions


def opcode_of(text):
    """With its modifiers."""
    return re.match(r"(?:@\S+ )?([^ ;]+)", text)[1]


def emulate(functions, requests, spelling="cuda-gdb"):
    """Gives, for each of the `requests` that has one, the answer of tests/unit/emulate.c as lists
    of words. With None for those, each function is decoded."""
    lines = []
    for name, code in functions.items():
        lines.append(f"function {name}")
        lines += [f"code {each.bits or 0} {each.callee} {SPELLINGS[spelling](each.text)}"
                  for each in code]
        lines += ["decode"] if requests is None else []
    answers = output_of(EMULATOR, text="\n".join([*lines, *(requests or []), ""]))
    return [[line.split() for line in answer.splitlines()]
            for answer in answers.split("end\n")[:-1]]


def launch(block, grid, arguments):
    """The request that sets a launch's sizes, and the bytes of its arguments."""
    words = [int.from_bytes(arguments[n:n + 4], "little") for n in range(0, len(arguments), 4)]
    return "launch " + " ".join(map(str, (*block, *grid, *words)))
