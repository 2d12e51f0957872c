"""Compares the emulation of integers.cu with results that a GPU gave."""
import random
import struct

from .machine_code import compile_for, emulate, launch

HALVES = (0, 1, 2, 7, 8, 16, 31, 32, 33, 63, 64, 65, 0xff, 0x100, 0x7fff, 0x8000, 0xffff,
          0x7fffffff, 0x80000000, 0x80000001, 0xfffffffe, 0xffffffff)
EDGES = (0, 1, 0x7fffffff, 0x80000000, 0xffffffff, 1 << 32, (1 << 63) - 1, 1 << 63, (1 << 64) - 1)
OUT = 0x7f00_0000_0000
# The compiler uses these only for other generations.
NOT_ON_SM_90 = {"IADD", "IMNMX", "LDCU", "UF2I", "UI2F", "UIABS", "UIMNMX", "UVIMNMX"}


def make_inputs():
    """Every pair of edge values, then values with such halves, then random ones."""
    chance = random.Random(1)

    def half():
        if chance.random() < .6:
            return chance.choice(HALVES)
        return chance.getrandbits(chance.choice([5, 12, 32, 32]))

    return ([(a, b, chance.choice(EDGES)) for a in EDGES for b in EDGES]
            + [tuple(half() << 32 | half() for _ in range(3)) for _ in range(143)]
            + [tuple(chance.getrandbits(64) for _ in range(3)) for _ in range(32)])


def format_inputs():
    return "".join("{:x} {:x} {:x}\n".format(*row) for row in make_inputs())


def is_beyond_emulation(kernel, generation, level):
    """-G divides 64 bits in a library, and leaves the address of shared memory to the loader. sm_75
    votes with masks of all lanes."""
    operation = kernel.partition("_")[2]
    return ((operation, generation, level) == ("bulk_copy", 90, "-G")
            or operation == "vote" and generation == 75
            or operation == "divide_wide_by_number" and level == "-G")


def compare(test, printed, generation, level, step=1):
    """Checks every `step`th result that the program has `printed`. Returns the forms of the
    instructions that were computed, and the opcodes that can be."""
    results = {words[0]: [int(word, 16) for word in words[1:]]
               for words in map(str.split, printed.splitlines())}
    functions = compile_for("integers.cu", generation, level, level == "-G")
    test.assertEqual(set(results),
                     {name for name in functions if name.startswith(("lane_", "uniform_"))})

    requests, cases = [f"generation {generation}", "thread 3 1 4 1 2 3 0"], []
    for n, inputs in list(enumerate(make_inputs()))[::step]:
        requests.append(launch((5, 6, 7), (2, 3, 4), struct.pack("<5Q", OUT, *inputs, inputs[2])))
        for kernel in results:
            if not is_beyond_emulation(kernel, generation, level):
                requests.append(f"run {kernel}")
                cases.append((kernel, inputs, results[kernel][n]))

    *answers, coverage = emulate(functions, [*requests, "coverage"])
    wrong = {kernel: (*map(hex, inputs), hex(result), answer)
             for (kernel, inputs, result), answer in zip(cases, answers, strict=True)
             if answer[-1:] != [["access", str(OUT), str(result % 2**32), str(result >> 32)]]}
    test.assertEqual(wrong, {})
    return [{name for kind, name in coverage if kind == wanted}
            for wanted in ("computed", "opcode")]


def check_sm_90(test, printed):
    """Also fails if the emulator computes an opcode of sm_90 that no kernel has checked."""
    forms, opcodes = compare(test, printed, 90, "-O3")
    test.assertEqual(opcodes - {form.split(".")[0] for form in forms}, NOT_ON_SM_90)
    return forms | compare(test, printed, 90, "-G", 4)[0]
