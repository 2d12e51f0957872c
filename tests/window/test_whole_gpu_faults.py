"""A fault in each of a GPU's 8,448 resident warps: scale() in field.cu reads a freed buffer."""
import json
import struct

from harness import CUDA_GDB, PROGRAMS, Case, dump, line_of, needs_cuda_gdb
from harness.debuggers import run_report

N_WARPS = 132 * 64
IN, OUT = 0x7f5458800000, 0x7f5458c00000  # its arguments, as the dump holds them
WILD = 0xdead << 48


@needs_cuda_gdb
class WholeGpu(Case):
    def test_a_dump_without_memory(self):
        report = json.loads(run_report(self, dump("freed-light"), "--json").stdout)
        line = line_of("field.cu", "scale")
        self.assertEqual([(group["line"], group["threads"]) for group in report["where"]],
                         [(line, 32 * N_WARPS)])
        self.assertRegex(report["notes"],
                         f"^All {N_WARPS} resident warps are at the faulting instruction.* "
                         f"within 1.031 MiB of the same kernel argument, {IN:#x}\\.")

        # Only the page of the reported warp, in block 60, is known not to be mapped.
        self.assertEqual([(entry["block"], entry["thread"], int(entry["address"], 16))
                          for entry in report["faulting"]],
                         [(f"({i // 256},0,0)", f"({i % 256},0,0)", IN + 4 * i)
                          for i in range(60 * 256, 64 * 256)])

    def test_every_thread_is_counted_after_the_first_are_shown(self):
        """No GPU has memory at such an address, so each thread is known to have faulted."""
        original = dump("freed-light").read_bytes()
        path = self.folder / "wild.nvcudmp"
        path.write_bytes(original.replace(struct.pack("<QQ", IN, OUT),
                                          struct.pack("<QQ", WILD, OUT)))
        app = self.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS, "--core", path)

        status = app.do()
        self.assertEqual((status["block"], status["thread"]), ("(0,0,0)", "(0,0,0)"))
        app.do("focus block (700,0,0) thread (33,0,0)")

        output = app.print("output")["text"]
        self.assertIn(f"{32 * N_WARPS} threads read 4 bytes at bad addresses, the first at "
                      f"{WILD:#x}", output)
        self.assertIn(f"and {N_WARPS - 256} more warps", output)
        self.assertNotIn("incomplete", output)
        self.assertEqual(app.do()["block"], "(700,0,0)")
        app.do("warp-watch threadIdx.x")
        self.assertEqual({row["fault"] for row in app.rows("warp-watch-1")}, {True})
