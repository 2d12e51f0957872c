"""The real machine code of each generation, through the decoder, the emulator and the replay."""
import lzma
import re
import unittest

from harness import integers
from harness import known_addresses as known
from harness.machine_code import (GENERATIONS, LEVELS, SPELLINGS, Instruction, build_cubin,
                                  compile_for, emulate, launch, needs_disassemblers, opcode_of)
from harness.tools import TESTS

BUILDS = [(generation, level) for generation in GENERATIONS for level in LEVELS]
# Of which nothing is known, so that they may write any register.
UNKNOWN = {"CALL", "BPT"}
TWO_SIDED = {"LDGSTS", "UBLKCP", "UTMALDG"}
# By the numbers of LwOpcode. A load or store counts only without a guard.
CLASSES = {1: "NOP", 2: "@?(CALL|BRA|EXIT|RET)", 3: "(LD|ST)[GS]?", 4: "@?BAR", 5: "@?BSYNC",
           6: "@?WARPSYNC", 7: r"@?SYNCS\.(ARRIVE|PHASECHK)", 8: r"@?SYNCS\.EXCH",
           9: "@?UCGABAR_(ARV|WAIT)"}


def decode(functions, spelling):
    return [pair for code, answer in zip(functions.values(), emulate(functions, None, spelling))
            for pair in zip(code, answer, strict=True)]


def class_of(text):
    form = "@" * text.startswith("@") + opcode_of(text)
    return next((number for number, pattern in CLASSES.items()
                 if re.match(pattern + r"\b", form)), 0)


@needs_disassemblers
class Generations(unittest.TestCase):
    maxDiff = None

    def for_each_build(self, check):
        for generation, level in BUILDS:
            with self.subTest(generation=generation, level=level):
                check(compile_for("generations.cu", generation, level), generation, level)

    def test_every_instruction_is_decoded_or_unknown(self):
        def check(functions, *_):
            decoded = decode(functions, "cuda-gdb")
            self.assertEqual(decoded, decode(functions, "nvdisasm"))
            for (text, _, _, written), (_, kind, n_sides, is_unknown, *slots) in decoded:
                opcode = opcode_of(text).split(".")[0]
                has_address = "[" in re.sub(r"\bc\[\w+\]\[.*?\]", "", text)
                self.assertEqual(int(kind), class_of(text), text)
                self.assertEqual(is_unknown == "1", opcode in UNKNOWN, text)
                self.assertEqual(int(n_sides), has_address + (opcode in TWO_SIDED), text)

                # nvdisasm knows what each writes, and what a call by the convention may.
                trusted = written & set(slots) if is_unknown == "1" else written - set(slots)
                if not re.fullmatch(r"MOV(\.64)? (R\d+), \2|(@\S+ )?CALL\.REL.*", text):
                    self.assertEqual(trusted, set(), text)

        self.for_each_build(check)

    def test_an_unknown_modifier_leaves_no_register_trusted(self):
        examples = {opcode_of(each.text): each.text for build in BUILDS
                    for code in compile_for("generations.cu", *build).values() for each in code}
        code = [Instruction(text.replace(form, form + ".FUTURE", 1), 0, "-", None)
                for form, text in examples.items()]
        self.assertGreater(len(code), 200)
        for spelling in SPELLINGS:
            for instruction, answer in decode({"future": code}, spelling):
                self.assertEqual(answer[2:], ["0", "1"], instruction.text)

    def test_overwritten_addresses_are_recovered(self):
        def check(functions, generation, level):
            requests, runs, recovered = [f"generation {generation}"], [], {}
            for thread, block in known.THREADS:
                requests.append("thread " + " ".join(map(str, (*thread, *block, thread.x))))
                for name, (types, values, addresses) in known.list_kernels(thread, block).items():
                    if name in functions:
                        requests += [launch(known.BLOCK, known.GRID, known.pack(types, values)),
                                     f"recover {name}"]
                        runs.append((name, addresses))

            for (name, addresses), answer in zip(runs, emulate(functions, requests), strict=True):
                self.assertEqual({int(words[1]) for words in answer if words[0] == "access"},
                                 addresses, name)
                for _, index, address, is_overwritten, *found in (
                        words for words in answer if words[0] == "replay"):
                    self.assertIn(found, [[address], []] if is_overwritten == "1" else [[address]],
                                  (name, functions[name][int(index)].text))
                    if is_overwritten == "1" and name != "gather":
                        recovered[name, index] = recovered.get((name, index), True) and bool(found)

            print(f"# sm_{generation} {level}: {sum(recovered.values())} of {len(recovered)}")
            self.assertGreaterEqual(len(recovered), 25)
            self.assertGreaterEqual(sum(recovered.values()), 0.9 * len(recovered))

        self.for_each_build(check)

    def test_a_wait_on_an_mbarrier_before_sm_90(self):
        """It is an ordinary load, like the kernel's later one of its tile."""
        for generation in 80, 86, 89:
            with self.subTest(generation=generation):
                build = "generations.cu", generation, "-O3"
                [answer] = emulate({}, [f"mbarriers async_copy {build_cubin(*build)}"])
                self.assertEqual([[str(index)] in answer for index, each
                                  in enumerate(compile_for(*build)["async_copy"])
                                  if each.text.startswith("LDS")], [True, False])

    def test_the_layout_of_constant_and_shared_memory(self):
        """The emulator's tool fills bank 0 by Lanewise's table, and the kernel reads it back."""
        def check(functions, generation, level):
            answer, reserved = emulate(functions, [
                f"generation {generation}",
                launch((2, 3, 4), (5, 6, 7), known.pack("P", [known.A])),
                "run layout", "reserved"])
            words = {}
            for _, address, *values in answer:
                for n, value in enumerate(values):
                    words[(int(address) - known.A) // 4 + n] = None if value == "?" else int(value)

            self.assertEqual([words[n] for n in range(6)], [2, 3, 4, 5, 6, 7])
            if generation < 100:
                self.assertEqual(words[6], known.DYNAMIC_SHARED_SIZE)
                self.assertEqual(words[11], known.LOCAL_APERTURE >> 32)
            if generation < 90:
                self.assertEqual(words[9], known.SHARED_APERTURE >> 32)
            if level == "-O3":
                self.assertEqual([[str(words[7])]], reserved)

        self.for_each_build(check)


@needs_disassemblers
class Integers(unittest.TestCase):
    """Against what an H200 gave. The results do not depend on the generation, but the code does."""
    maxDiff = None

    def setUp(self):
        self.printed = lzma.decompress((TESTS / "dumps/integers.txt.xz").read_bytes()).decode()

    def test_sm_90(self):
        integers.check_sm_90(self, self.printed)
        used = {opcode_of(each.text).split(".")[0] for level in LEVELS
                for name in ("generations.cu", "integers.cu")
                for code in compile_for(name, 90, level, False).values() for each in code}
        self.assertEqual(used & integers.NOT_ON_SM_90, set())

    def test_other_generations(self):
        for generation, level, step in ((75, "-O3", 8), (100, "-O3", 8),
                                        (120, "-O3", 2), (120, "-G", 8)):
            with self.subTest(generation=generation, level=level):
                integers.compare(self, self.printed, generation, level, step)
