"""The arguments of the kernels in generations.cu, and the global addresses that their source uses.
"""
import struct
from collections import namedtuple

Dim = namedtuple("Dim", "x y z")
BLOCK, GRID = Dim(32, 4, 1), Dim(9, 5, 2)
# Each is a thread and its block.
THREADS = [(Dim(5, 2, 0), Dim(3, 1, 1)), (Dim(0, 2, 0), Dim(0, 0, 0)),
           (Dim(31, 3, 0), Dim(8, 4, 1))]
STRIDE = GRID.x * BLOCK.x
# The low halves of these carry into the high ones.
A, B, C = 0x7f10_ffff_ff00, 0x7f20_ffff_fe00, 0x7f30_8000_0000
MEMORY_WORD = 3
DYNAMIC_SHARED_SIZE, SHARED_APERTURE, LOCAL_APERTURE = 512, 0x7e01 << 32, 0x7e02 << 32


def at(base, size, *indices):
    return {base + size * index for index in indices}


def clamp(value, end):
    return min(max(value, 0), end - 1)


def mirror(value, end):
    return -value if value < 0 else 2 * end - value - 1 if value >= end else value


def reverse(value, bits):
    return int(f"{value:032b}"[::-1], 2) >> 32 - bits


def list_kernels(t, b):
    """For thread `t` of block `b`: the types and values of each kernel's arguments, and its
    addresses."""
    i, row = b.x * BLOCK.x + t.x, b.y * BLOCK.y + t.y
    turns = range(i, 1500, STRIDE)
    query = b.y * 32 * 3 * 96 + t.x * 3 * 96 + b.x % 6 * 16
    first = b.x * 64 + t.x
    return {
        "saxpy": ("PPi", (A, B, 1000), at(A, 4, i) | at(B, 4, i)),
        "grid_stride": ("PPi", (A, B, 1500), at(A, 4, *turns) | at(B, 4, *turns)),
        "wide_stride": ("PPN", (A, B, 1500),
                        at(A, 8, *(1499 - n for n in turns)) | at(B, 8, *turns)),
        "transpose": ("PPii", (A, B, 640, 480),
                      at(A, 4, (b.y * 16 + t.y) * 640 + b.x * 16 + t.x)
                      | at(B, 4, (b.x * 16 + t.y) * 480 + b.y * 16 + t.x)),
        "product": ("PPPii", (A, B, C, 300, 31),
                    at(A, 4, *range(row * 31, row * 31 + 31))
                    | at(B, 4, *range(i, i + 31 * 300, 300)) | at(C, 4, row * 300 + i)),
        "stencil": ("PPii", (A, B, 288, 20),
                    at(A, 4, *(row * 288 + clamp(i + d, 288) for d in (-1, 1)),
                       *(clamp(row + d, 20) * 288 + i for d in (-1, 1))) | at(B, 4, row * 288 + i)),
        "clamp_wide": ("PPqq", (A, B, -50, 200),
                       at(A, 4, clamp(i - 50, 200), mirror(i - 50, 200)) | at(B, 4, i)),
        "pitched": ("PPNN", (A, B, 2048, 3 << 32),
                    at(A + b.z * (3 << 32) + row * 2048, 4, i) | at(B, 4, i)),
        "narrow": ("PPhBb?", (A, B, -3, 9, -7, True),
                   at(A, 2, (t.x * -3 + (b.x << 9)) % 2**32, -7 * t.x) | at(B, 2, i)),
        "unflatten": ("PPiI", (A, B, 7, 11),
                      at(A, 4, i % 7 * 1000 + i // 7, i // 11 * 64 + i % 11, i // 3 + i % 7)
                      | at(B, 4, i)),
        "strided": ("Pqqi" * 2, (A, 1 << 30, -2, 5, B, 700, 3, -1),
                    at(A, 16, (b.y << 30) - 2 * i + 5) | at(B, 16, b.y * 700 + 3 * i - 1)),
        "butterfly": ("PPii", (A, B, 10, 3),
                      at(A, 8, reverse(i, 10), (i ^ 8) + bin(i % 8).count("1") + 3)
                      | at(B, 8, (i - i % 8) * 2 + i % 8)),
        "reduce": ("PPi", (A, B, 560),
                   at(A, 4, *(n for n in (first, first + 32) if n < 560)) | at(B, 4, b.x)),
        "rows": ("PPi", (A, B, 1000),
                 at(A + 4000 * (i // 32), 4, *range(t.x, 1000, 32)) | at(B, 4, i // 32)),
        "attention": ("PPiii", (A, B, 32, 96, 6),
                      at(A, 4, query, query + 96, query + 2 * 96 + 15)
                      | at(B, 4, (b.y * 6 + b.x % 6) * 32 + t.x)),
        "gather": ("PPP", (A, B, C), at(A, 4, i) | at(B, 4, MEMORY_WORD) | at(C, 4, i)),
        "atomics": ("PPP", (A, B, C), at(A, 4, i % 64) | at(B, 8, b.x) | at(C, 4, t.x)),
        "local_array": ("PPi", (A, B, 2), at(A, 4, *range(8 * i, 8 * i + 8)) | at(B, 4, i)),
        "barriers": ("PPi", (A, B, 3), at(A, 4, b.x) | at(B, 4, i)),
        "texture_read": ("PPQ", (A, B, 1), at(A, 4, i) | at(B, 4, i)),
        "matrices": ("PPi", (A, B, 96), at(A, 16, b.x * 96 + t.x) | at(B, 16, i)),
        "async_copy": ("PPi", (A, B, 200),
                       at(A, 16, i, 200 + i, *[400 + i] * (i < 200)) | at(B, 4, i)),
        "pipeline": ("PPPi", (A, B, C, 1024),
                     at(B, 4, i)
                     | ({A + 4096 * b.x, B + 4096 * b.y, C + 128} if t.y == 2 else set())),
    }


def pack(types, values):
    return struct.pack("@" + types, *values)
