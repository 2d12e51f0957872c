"""lanewise --report, on every dump and with no display."""
import json
import os
import re
import subprocess

from harness import CUDA_GDB, LANEWISE, Case, dump, line_of, needs_cuda_gdb
from harness.faults import FAULTING, faulting_in

ILLEGAL, MISALIGNED = "Warp Illegal Address", "Warp Misaligned Address"
RANGE, ASSERT = "Warp Out.of.range Address", "Warp Assert"

# The dump: its exception, and what the report must say that the threads did.
FAULTS = {
    "out-of-bounds": (ILLEGAL, r"^thread \(37,0,0\) wrote 4 bytes at 0x\w+, 256 GiB past `out`$"),
    "misaligned": (MISALIGNED, "80 threads read 4 bytes at an address that is not a multiple of 4"),
    "misaligned-release": (MISALIGNED, "^80 threads read 4 bytes .* not a multiple of 4"),
    "assert": (ASSERT, r"^thread \(5,0,0\) failed the assertion"),
    "faults-asserts": (ASSERT, "^3 threads failed the assertion"),
    "faults-histogram": (ILLEGAL, "atomically changed 4 bytes .* 64 GiB past `bins`"),
    "faults-local-range": (ILLEGAL, "read 4 bytes .*, outside the thread’s local memory$"),
    "faults-null-pointer": (ILLEGAL, r"of block \(1,0,0\) read 4 bytes at 0x8, through a null"),
    "faults-predicated": (ILLEGAL, "^2 threads wrote 4 bytes"),
    # cuda-gdb 12.9 cannot read where the window on shared memory lies.
    "faults-shared-range": (RANGE, "outside (the block’s shared|shared and local) memory"),
    "faults-wide-load": (MISALIGNED, "^8 threads read 8 bytes .* not a multiple of 8"),
    "faults-release-chase": (ILLEGAL, "read 4 bytes"),
    "faults-release-follow": (ILLEGAL, "at 0x8, through a null pointer"),
    "faults-release-saxpy": (ILLEGAL, "^4 threads read 4 bytes"),
    "faults-release-gather": (ILLEGAL, "read 4 bytes"),
    "faults-release-guarded": (ILLEGAL, "^2 threads wrote 4 bytes"),
    "faults-release-loop": (ILLEGAL, "read 4 bytes"),
    "faults-release-product": (ILLEGAL, "^8 threads read 4 bytes"),
    "faults-release-reduce": (RANGE, "read 4 bytes at 0x61e80"),
    "faults-release-shared-range": (RANGE, "wrote 4 bytes .* 0x61e80"),
    "faults-release-uniform": (RANGE, "^32 threads read 4 bytes .* 0x61e80"),
}


def groups(report):
    return [(group["line"], group["threads"], group["at_barrier"]) for group in report["where"]]


@needs_cuda_gdb
class Report(Case):
    def run_report(self, path, *options, debugger=CUDA_GDB, **streams):
        env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        env.update(GSETTINGS_BACKEND="memory", LC_ALL="C.UTF-8")
        return subprocess.run([LANEWISE, *options, "--report", path, "--debugger", debugger],
                              env=env, text=True, timeout=180, stderr=subprocess.PIPE,
                              **{"stdout": subprocess.PIPE, **streams})

    def report(self, name, **options):
        done = self.run_report(dump(name), "--json", **options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return json.loads(done.stdout)

    def test_faulting_threads(self):
        for name, (exception, summary) in FAULTS.items():
            with self.subTest(name):
                file = "faults.cu" if name.startswith("faults-") else "lab.cu"
                scene = re.sub("faults-|-?release-?", "", name).replace("-", "_")
                report = self.report(name)
                self.assertRegex(report["exception"], exception)
                self.assertEqual(faulting_in(report), FAULTING[scene])
                self.assertEqual((report["file"], report["line"], report["unknown_because"]),
                                 (file, 81 if scene == "assert" else line_of(file, scene), None))
                self.assertRegex(report["summary"], summary)
                self.assertEqual({entry["address"] is None for entry in report["faulting"]},
                                 {exception == ASSERT})

    def test_the_fields(self):
        report = self.report("out-of-bounds")
        self.assertEqual(report["kernel"], "out_of_bounds")
        self.assertEqual(int(report["faulting"][0]["address"], 16), 0x7fb4a9e00200 + (4 << 36))
        self.assertEqual(report["where"],
                         [{"file": "lab.cu", "line": 79, "threads": 32, "at_barrier": False}])

    def test_the_sanitizers_dump(self):
        report = self.report("misaligned-sanitizer")
        self.assertEqual((report["exception"], report["line"]), (None, 73))
        self.assertEqual(faulting_in(report), FAULTING["misaligned"])

    def test_who_waits(self):
        for name, expected in {
            "deadlock": [(94, 96, True), (92, 32, False)],
            "faults-release-hang": [(line_of("faults.cu", "hang_barrier"), 128, True),
                                    (line_of("faults.cu", "hang_spin"), 64, False)],
            "faults-release-past-barrier": [(line_of("faults.cu", "past_barrier"), 64, False)],
            "transpose": [(107, 512, False)],
            "diverge-low": [(29, 32, False), (31, 32, False)],
        }.items():
            with self.subTest(name):
                report = self.report(name)
                self.assertEqual(groups(report), expected)
                self.assertEqual((report["exception"], report["faulting"]), (None, []))

    def test_no_fault_is_made_up(self):
        for name, threads in {"diverge-high": 64, "sub-frame": 64, "spaces": 128, "cube": None,
                              "partial-warps": None, "two-kernels": None, "values": 32,
                              "full-gpu": 8448 * 32}.items():
            with self.subTest(name):
                report = self.report(name)
                self.assertEqual((report["exception"], report["faulting"]), (None, []))
                # That one lacks some memory, and has more warps than are examined.
                self.assertEqual(report["notes"] is None, name != "full-gpu")
                self.assertFalse(any(waits for _, _, waits in groups(report)))
                if threads is not None:
                    self.assertEqual(sum(count for _, count, _ in groups(report)), threads)

    def test_text(self):
        self.assertRegex(self.run_report(dump("deadlock")).stdout,
                         "^No exception in deadlock\n"
                         "3 warps wait at the barrier on line 94; "
                         "warp 2 is at line 92, polling (0x\\w+), which holds 0\n"
                         r"Launch: deadlock<<<\(1,1,1\), \(128,1,1\)>>>\n"
                         r"  flag \(volatile int \*\) = \1\n$")
        self.assertEqual(self.run_report(dump("faults-asserts")).stdout.splitlines()[:4],
                         ["Warp Assert in asserts, faults.cu:54",
                          "3 threads failed the assertion "
                          "`threadIdx.x != 3 && threadIdx.x != 4 && threadIdx.x != limit`",
                          "  Block (0,0,0), warp 0: lanes 3–4", "  Block (0,0,0), warp 1: lane 8"])

    def test_without_a_disassembler_it_cannot_tell(self):
        for tool in "cuobjdump", "nvdisasm":
            (self.folder / tool).symlink_to("/bin/false")
        debugger = self.folder / "debugger"
        debugger.write_text(f'#!/bin/sh\nexec "{CUDA_GDB}" "$@"\n')
        debugger.chmod(0o755)
        report = self.report("out-of-bounds", debugger=debugger)
        self.assertEqual((report["exception"], report["line"], report["faulting"]),
                         (ILLEGAL, 78, None))
        self.assertIn("cannot disassemble", report["unknown_because"])

    def test_failures(self):
        (self.folder / "short").write_bytes(dump("assert").read_bytes()[:100000])
        (self.folder / "text").write_text("no dump")
        for name, cause in ("none", "No such file"), ("short", "truncated"), ("text", "not a GPU"):
            with self.subTest(name):
                done = self.run_report(self.folder / name, "--json")
                self.assertEqual((done.returncode, done.stdout), (1, ""))
                self.assertRegex(done.stderr, f"{self.folder / name}.*{cause}")

        with open("/dev/full", "w") as full:
            done = self.run_report(dump("assert"), stdout=full)
        self.assertEqual(done.returncode, 1)
        self.assertIn("No space left", done.stderr)
