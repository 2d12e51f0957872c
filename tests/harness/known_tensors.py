"""What tensors.cu holds, on the host and in lane 9 of its kernel."""
import re

from .known_values import check_rows, check_watches, children
from .memory import show_array
from .tools import CUTLASS

SOURCE = "tensors.cu"
FLAGS = ("-g", "-G", "-std=c++17", "--expt-relaxed-constexpr", f"-I{CUTLASS}")


def table(height, width, element):
    return [[str(element(i, j)) for j in range(width)] for i in range(height)]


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
    case.assertEqual(show_array(app, "halves")["rows"], [["1.5", "2.5"]])
    for name in "tile", "banked":
        by_library = show_array(app, "of_" + name)["rows"]
        case.assertNotEqual(by_library, table(4, 4, lambda i, j: 4 * i + j))
        case.assertEqual(show_array(app, name)["rows"], by_library)
        case.assertEqual(app.watch(f"{name}(3, 1)"), [by_library[3][1]])
