"""What the scenes of copies.cu do by their source."""
from collections import namedtuple

from .faults import faulting_in, threads
from .tools import line_of

FAR, TILE, END = 4 << 36, 0x400, 2 << 20
BOX = 24 * 1024 + 64 * 4

# The first thread's address is `offset` bytes from the kernel's `argument`. With None for that, it
# is in shared memory; and with "map", it is `offset` from the address that the text gives the
# tensor. `says` are parts of the text.
Scene = namedtuple("Scene", "marker threads argument offset says")
SCENES = {
    "async-source": Scene("async_copy", threads([37]), 0, FAR + 16 * 37, ["read 16 bytes"]),
    "async-target": Scene("async_copy", threads([37]), None, TILE + 16 * 37 + (1 << 20),
                          ["wrote 16 bytes", "outside the block’s shared memory"]),
    "async-misaligned-source": Scene("async_copy", threads([37]), 0, 16 * 37 + 4,
                                     ["read 16 bytes", "not a multiple of 16"]),
    "async-misaligned-target": Scene("async_copy", threads([37]), None, TILE + 16 * 37 + 4,
                                     ["wrote 16 bytes", "not a multiple of 16"]),
    "async-fill": Scene("async_fill", threads([8, 9]), 0, FAR + 16 * 8, ["256 GiB past"]),
    "async-part": Scene("async_part", threads([8, 9]), 0, FAR + 16 * 8, ["256 GiB past"]),
    "async-loop": Scene("async_loop", threads([6]), 0, FAR + 4 * (32 * 5 + 6), ["read 4 bytes"]),
    "matrix-load": Scene("matrix_load", threads([5, 21]), None, TILE + 80 + (1 << 20),
                         ["read 16 bytes"]),
    "matrix-misaligned": Scene("matrix_load", threads([5, 21]), None, TILE + 88,
                               ["not a multiple of 16"]),
    "matrix-single": Scene("matrix_single", threads([5]), None, TILE + 80 + (1 << 20), []),
    "matrix-store": Scene("matrix_store", threads([5, 21]), None, TILE + 80 + (1 << 20),
                          ["wrote 16 bytes"]),
    "bulk-source": Scene("bulk_load", threads([32], block=2), 0, FAR + 3 * 2048,
                         ["read 2048 bytes"]),
    "bulk-misaligned": Scene("bulk_load", threads([32], block=2), 0, 3 * 2048 + 4,
                             ["read 2048 bytes", "not a multiple of 16"]),
    "bulk-misaligned-target": Scene("bulk_load", threads([32], block=2), None, TILE + 4,
                                    ["wrote 2048 bytes", "not a multiple of 16"]),
    "bulk-store": Scene("bulk_store", threads([32]), 0, FAR, ["wrote 4096 bytes"]),
    "bulk-tail": Scene("bulk_store", threads([32]), 0, END, ["starts in valid memory"]),
    "bulk-add": Scene("bulk_add", threads([32]), 0, FAR, ["atomically changed 512 bytes"]),
    "ring": Scene("ring", threads([128]), 0, END, ["read 1024 bytes"]),
    "tensor-base": Scene("tensor_load", threads([0]), "map", BOX,
                         ["read 1024 bytes", "box at (64,24)",
                          "32 × 8, in a tensor of 256 × 128 "]),
    "tensor-pitch": Scene("tensor_load", threads([0]), "map", (24 << 32) + 64 * 4,
                          [f"strides of (4,{1 << 32}) bytes"]),
    "tensor-global": Scene("tensor_load", threads([0]), 1, FAR + BOX, ["box at (64,24)"]),
    "tensor-map": Scene("tensor_load", threads([0]), 1, 0, ["is that of its tensor map"]),
    "tensor-misaligned": Scene("tensor_load", threads([0]), None, TILE + 16,
                               ["wrote 1024 bytes", "not a multiple of 128"]),
    "tensor-store": Scene("tensor_store", threads([0]), "map", (3 * 128 + 8) * 1024 + 32 * 4,
                          ["wrote 1024 bytes", "box at (32,8,3)", "256 × 128 × 4"]),
}


def check(test, name, report):
    scene = SCENES[name]
    test.assertEqual(faulting_in(report), scene.threads, report["unknown_because"])
    test.assertEqual(report["line"], line_of("copies.cu", scene.marker))
    for part in scene.says:
        test.assertIn(part, report["summary"])

    if scene.argument == "map":
        base = report["summary"].rpartition(" at ")[2].split()[0]
    else:
        base = "0" if scene.argument is None else report["arguments"][scene.argument]["value"]
    test.assertEqual(report["faulting"][0]["address"], hex(int(base, 16) + scene.offset))
