"""The emulator gives what this GPU gives, for each integer instruction that it computes."""
import subprocess
import unittest

from harness import build, integers, needs_gpu
from harness.machine_code import EMULATOR, needs_disassemblers


@needs_gpu
@needs_disassemblers
@unittest.skipUnless(EMULATOR.exists(), "tests/emulate is not built")
class Integers(unittest.TestCase):
    maxDiff = None

    def test_emulation_agrees_with_the_gpu(self):
        release, debug = (subprocess.run([build("integers.cu", "-w", level)], text=True, check=True,
                                         input=integers.format_inputs(), capture_output=True).stdout
                          for level in ("-O3", "-G"))
        self.assertEqual(release.splitlines(), debug.splitlines())
        print("#", len(integers.check_sm_90(self, release)), "forms of instructions")
