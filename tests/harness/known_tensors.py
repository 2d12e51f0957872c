"""What the programs with tensors and groups hold: on the host, in a live kernel or in a dump."""
import re

from .known_values import check_rows, check_watches, children
from .memory import show_array
from .tools import CUTLASS, cuda_gdb_version
from .warp import WarpTable, each

SOURCE = "tensors.cu"
FLAGS = ("-g", "-G", "-std=c++17", "--expt-relaxed-constexpr", f"-I{CUTLASS}")


def table(height, width, element):
    return [[str(element(i, j)) for j in range(width)] for i in range(height)]


def indexes(rows, columns):
    return [f"[{i}][{j}]" for i in rows for j in columns]


def mark(app, whole, partition):
    app.do("array-partition off", f"array {whole}", f"array-partition {partition}")
    return app.print("array")


def check_halves(case, app, name, expected):
    """Before 12.9, cuda-gdb finds no type for an element of an array in a kernel's struct."""
    array = show_array(app, name)
    if cuda_gdb_version() < (12, 9) and array["space"] != "host":
        case.assertIn("Choose a format", array["notice"])
    else:
        case.assertEqual(array["rows"], [expected])


def check_standard(case, app):
    check_rows(case, app.rows("locals"), {
        "triple": "size = 3 {7, 8, 9}", "some": "size = 4 {10, 11, 12, 13}",
        "two": "size = 2 {20, 21}", "record": "{1, 2.5, 3}", "root": "{real = 1.5, imag = -2}",
        "right": "shape = (4, 3) {0, 1, 2, 3, 4, 5, 6, 7, …}",
        "left": "shape = (2, 3) {0, 2, 4, 1, 3, 5}",
        "strided": "shape = (4, 2) {0, 7, 100, 107, 200, 207, 300, 307}"})
    check_watches(case, app, {
        "right(2, 1)": "7", "right[2, 1]": "7", "cube(1, 2, 1)": "19", "cube.extent(1)": "4",
        "cube.size()": "24", "right.size() - 13": str(2**32 - 1), "strided.stride(1)": "7",
        "record[1]": "2.5", "right(4, 0)": re.compile("outside a length of 4"),
        "right(1)": re.compile("number of axes is 2")})

    case.assertEqual(show_array(app, "left")["rows"], table(2, 3, lambda i, j: i + 2 * j))
    case.assertEqual(show_array(app, "strided")["rows"], table(4, 2, lambda i, j: 100 * i + 7 * j))
    case.assertEqual(show_array(app, "cube")["rows"], table(8, 3, lambda i, j: 3 * i + j))
    app.do("array-slice :, rows - 2, :")
    case.assertEqual(app.rows("array"), table(2, 3, lambda i, j: 12 * i + 6 + j))
    app.do("array-compare-with left")
    case.assertEqual(app.print("array")["different"]["count"], 6)
    app.do("array-compare off")


def check_tensors(case, app):
    """In a kernel the focus is on lane 9."""
    check_rows(case, app.rows("locals"), {
        "fixed": "(_128,_8):(_1,_128)", "mixed": "(4,_3):(_3,_1)", "shape": "(4,_3)",
        "nested": "((_2,4),3):((1,_16),100)", "eight": "_8", "line": "4:_1 {5, 6, 7, 8}",
        "swizzled": "Sw<2,0,2> o _0 o (_4,_4):(_4,_1)",
        "mine": "(_2,_2):(_8,_64) {17, 81, 25, 89}",
        "registers": "(_2,_2):(_1,_2) {17, 81, 25, 89}", "pair": "size = 2 {0.5, 1.5}",
        "half": "1.5", "brain": "-2", "tensor_float": "0.25", "small": "3.5",
        "halves": "size = 2 {1.5, 2.5}"})
    check_watches(case, app, {
        "size(fixed)": "1024", "fixed(3, 2)": "259", "nested(7, 2)": "249", "matrix(3, 2)": "11",
        "matrix(5)": "4", "size(mine) - 5": "-1", "cute::rank(matrix)": "2", "data[eight]": "8",
        "half * halves[1]": "3.75", "&matrix(1, 0) - data": "3", "sizeof(eight)": "1"})
    app.do("expand mine")
    case.assertEqual(children(app.rows("locals"), "mine"),
                     [("[0, 0]", "17"), ("[0, 1]", "81"), ("[1, 0]", "25"), ("[1, 1]", "89")])

    case.assertEqual(show_array(app, "whole")["rows"], table(16, 8, lambda i, j: i + 16 * j))
    case.assertEqual(show_array(app, "folded")["rows"],
                     table(8, 3, lambda i, j: i % 2 + i // 2 * 16 + 100 * j))
    case.assertEqual(show_array(app, "registers")["rows"], [["17", "81"], ["25", "89"]])
    check_halves(case, app, "halves", ["1.5", "2.5"])
    for name in "tile", "banked":
        by_library = show_array(app, "of_" + name)["rows"]
        case.assertNotEqual(by_library, table(4, 4, lambda i, j: 4 * i + j))
        case.assertEqual(show_array(app, name)["rows"], by_library)
        case.assertEqual(app.watch(f"{name}(3, 1)"), [by_library[3][1]])

    case.assertEqual(mark(app, "whole", "mine")["owned_by_thread"],
                     {"count": 4, "first": indexes((1, 9), (1, 5))})
    case.assertEqual(mark(app, "tile", "tile(3, 1)")["owned_by_thread"]["first"], ["[3][1]"])
    case.assertIn("No element", mark(app, "whole", "registers")["ownership"])


def check_product(case, app):
    """gemm.cu with the small sizes, at @gemm in the first turn. Element i of a and b holds i."""
    app.do("focus block (1,0,0) thread (51,0,0)")
    # The thread loads from row 19 and column 1 of a tile, and works on row 3 and column 3.
    check_rows(case, app.rows("locals"), {
        "whole_a": "(128,64):(_1,128) {0, 128, 256, 384, 512, 640, 768, 896, …}",
        "strip_a": re.compile(re.escape("(_64,_8,8):(_1,128,1024) {64, 1088, 2112,")),
        "from_b": re.compile(re.escape("(_2,_1,8):(_32,_0,512) {83, 595, 1107,")),
        "to_b": "(_2,_1):(_32,_0) {83, 115}",
        "my_b": "(_4,_8):(_16,_64) {3, 67, 131, 195, 259, 323, 387, 451, …}",
        "my_c": re.compile(re.escape("(_4,_4):(_16,2048) {")),
        "sums": re.compile(re.escape("(_4,_4):(_1,_4) {"))})
    check_watches(case, app, {"&my_c(1, 2) - c": str(64 + 3 + 16 + (3 + 32) * 128),
                              "size(from_a)": "16", "turns": "8"})
    case.assertEqual(show_array(app, "tile_a")["rows"], table(64, 8, lambda i, j: 64 + i + 128 * j))
    case.assertEqual(WarpTable.of(app, "my_a(1, 2)").texts("my_a(1, 2)"),
                     each(lambda lane: 64 + lane % 16 + 16 + 2 * 128))

    array = mark(app, "tile_c", "my_c")
    case.assertEqual(array["owned_by_thread"],
                     {"count": 16, "first": indexes(range(3, 64, 16), range(3, 64, 16))})
    case.assertEqual(array["owned_by_warp"], {
        "count": 512, "first": indexes(range(64), (2, 3, 18, 19, 34, 35, 50, 51))[:100]})
    case.assertEqual(mark(app, "whole_c", "my_c")["owned_by_thread"]["first"][0], "[67][3]")

    case.assertEqual(mark(app, "tile_a", "my_a")["ownership"],
                     "By “my_a”, lane 19 owns 32 elements, and its warp 512.")
    app.do("array-select 20, 5")
    case.assertIn("owned by lanes 4, 20", app.print("array")["selected"])
    case.assertIn("No element", mark(app, "tile_b", "my_a")["ownership"])


def check_fragments(case, app):
    """libraries.cu at @mma_end."""
    check_watches(case, app, {"c": "size = 8 {25, 25, 25, 25, 25, 25, 25, 25}", "a[15]": "0.5"})
    check_halves(case, app, "b", ["3"] * 16)


def check_tiles(case, app):
    """groups.cu at @tile_reduce."""
    app.do("focus block (0,0,0) thread (13,0,0)")
    check_watches(case, app, {"block.thread_rank()": "13", "tile.thread_rank()": "5",
                              "tile.meta_group_rank()": "1", "tile.size()": "8"})


def check_wide_tiles(case, app):
    """wide_tiles.cu at @wide."""
    thread = 229
    app.do(f"focus thread ({thread},0,0)")
    for tile, size, parent in ("half", 128, 256), ("quarter", 64, 128), ("warp", 32, 64), \
            ("plain", 64, 256):
        check_watches(case, app, {f"{tile}.size()": str(size),
                                  f"{tile}.thread_rank()": str(thread % size),
                                  f"{tile}.meta_group_rank()": str(thread % parent // size),
                                  f"{tile}.meta_group_size()": str(parent // size)})


def check_partitions(case, app):
    """partitions.cu at @partitions, where every third thread of a warp has stopped."""
    first = int(app.watch("threadIdx.x / 32 * 32")[0])
    threads = range(first, first + 32)
    taken = [thread for thread in threads if thread % 3 == 0]
    expected = {
        "quad.thread_rank()": each(lambda thread: thread % 4, threads),
        "quad.meta_group_rank()": each(lambda thread: thread % 32 // 4, threads),
        "plain.meta_group_rank()": each(lambda thread: thread // 16, threads),
        "plain_of_warp.meta_group_rank()": each(lambda thread: thread % 32 // 8, threads),
        "any.thread_rank()": each(lambda thread: thread % 8, threads),
        "active.thread_rank()": each(lambda thread: taken.index(thread) if thread in taken
                                     else "<scope>", threads),
        "Number(threadIdx.x) / WIDTH": each(lambda thread: thread / 4, threads)}
    lanes = WarpTable.of(app, *expected)
    case.assertEqual({expression: lanes.texts(expression) for expression in expected}, expected)
    check_watches(case, app, {
        "active.size()": str(len(taken)), "active.meta_group_size()": "1", "any.size()": "8",
        "quad.meta_group_size()": "8", "plain.size()": "16", "plain.meta_group_size()": "4",
        "plain_of_warp.meta_group_size()": "4", "sizeof(Number)": "8", "(Number) -1 / 8": "-0.125",
        "(Number *) out + 1 - out": "1"})

    # The lanes that have not taken the branch have no such variable.
    array = mark(app, "out,64", "out[active.thread_rank()]")
    case.assertEqual(array["owned_by_warp"]["first"], [f"[{i}]" for i in range(len(taken))])
    case.assertIn("That leaves out lanes", array["ownership"])
    case.assertIn("No symbol", mark(app, "out,64", "nothing")["ownership"])
