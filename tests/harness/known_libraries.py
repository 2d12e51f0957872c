"""What the test programs that use libraries hold, live and in their dumps."""
from .app import rows_by_name
from .info import cells, focus_of, page
from .memory import look
from .warp import WarpTable, each


def check_cooperative(case, app, reads_constants=True):
    """In whole_grid, where all six blocks are resident."""
    status = app.do("focus block (2,1,0) thread (3,0,0)")
    case.assertEqual(status["block"], "(2,1,0)")
    case.assertEqual(cells(page(app, "blocks")["rows"], "Block"),
                     [(f"({x},{y},0)",) for y in range(2) for x in range(3)])
    case.assertEqual(
        focus_of(app, "find-thread blockIdx.x == 1 && blockIdx.y == 1 && threadIdx.x == 4"),
        ("(1,1,0)", "(4,0,0)"))

    grid = rows_by_name(app.rows("locals"))["gridDim"]
    if not reads_constants:
        case.assertEqual(grid, "???")
        case.assertNotIn("<<<", app.do()["message"])
        return
    case.assertEqual(grid, "{x = 3, y = 2, z = 1}")
    case.assertIn("<<<(3,2,1), 32>>>", app.do()["message"])
    case.assertEqual(cells(page(app, "grids")["rows"], "gridDim"), [("(3,2,1)",)])
    case.assertEqual(app.watch("gridDim.y", "blockIdx.y * gridDim.x + blockIdx.x"), ["2", "4"])
    case.assertEqual(WarpTable.of(app, "gridDim.x * threadIdx.x").texts("gridDim.x * threadIdx.x"),
                     each(lambda lane: 3 * lane))
    app.do("expand gridDim")
    case.assertEqual([row["value"] for row in app.rows("locals") if row["depth"] == 1],
                     ["3", "2", "1"])


def check_cluster(case, app, blocks):
    """In pair, after the first barrier: `theirs` leads to the other block of the cluster."""
    for block in blocks:
        with case.subTest(block=block):
            case.assertEqual(app.do(f"focus block ({block},0,0) thread (0,0,0)")["block"],
                             f"({block},0,0)")
            back = "((int *)((unsigned long)theirs ^ 0x1000000))[2]"
            own, by_pointer, theirs = app.watch("own[1]", back, "theirs[1]")
            case.assertEqual((own, by_pointer), (str(100 * block + 1), str(100 * block + 2)))
            case.assertIn(f"shared memory of block ({block ^ 1},0,0)", theirs)
            app.do("memory theirs")
            case.assertIn(f"block ({block ^ 1},0,0)", app.print("memory-1")["notice"])


def check_functor(case, app):
    """In Scale::operator(), where Thrust's namespace `generic` is known."""
    app.do("focus block (0,0,0) thread (37,0,0)")
    case.assertEqual(app.watch("factor", "this->factor", "*this", "*(int *)this", "x", "scaled"),
                     ["7", "7", "{factor = 7}", "7", "37", "259"])
    case.assertEqual(WarpTable.of(app, "x * factor").texts("x * factor"),
                     each(lambda lane: 7 * (32 + lane)))
    case.assertEqual(look(app, 1, "memory this")[0], "local")


def check_clashes(case, app, may_be_hidden):
    """In add. Where a name of a space is hidden, the error says so."""
    app.do("focus lane 3")
    for value, expected in zip(app.watch("near->b", "own->c", "far->d"), ("30", "103", "1003")):
        hidden = "|namespace called “(shared|local|global)”" if may_be_hidden else ""
        case.assertRegex(value, f"^{expected}${hidden}")


def check_stray(case, app):
    """At the fault in stray, whose block has the rank 1."""
    app.print("diagnosis")
    case.assertIn("thread (5,0,0) of block (3,0,0) read 4 bytes", app.print("output")["text"])
    case.assertEqual(focus_of(app), ("(3,0,0)", "(5,0,0)"))


ALIASES = {
    "triple": "{3, 4, 5}", "triple[1]": "4", "matrix": "{{11, 12, 13}, {14, 15, 18}}",
    "matrix[1][2]": "18", "record": "{id = 20, parts = {21, 22, 25}}", "record.parts[2]": "25",
    "records[1]": "{id = 34, parts = {35, 36, 39}}", "records[1].parts[0]": "35",
    "box": "{items = {41, 44}}", "box.items[1]": "44", "*to_triple": "{3, 4, 5}",
    "(*to_triple)[2]": "5", "to_record->parts": "{21, 22, 25}", "to_record->parts[1]": "22",
    "near_triple": "{51, 52, 53}", "near_triple[2]": "53",
    "near_outer.matrix": "{{64, 65, 66}, {67, 68, 69}}", "near_outer.record.parts[1]": "62",
    "near_outer.pair": "{2.5, 3.5}", "far_triple": "{71, 72, 73}", "far_triple[1]": "72",
    "far_outer.record": "{id = 80, parts = {81, 82, 83}}", "far_outer.matrix[1][0]": "87",
    "fixed_triple": "{91, 92, 93}", "given": "{id = 4, parts = {5, 6, 7}}", "given.parts[1]": "6",
}


def check_aliases(case, app):
    app.do("focus lane 2")
    case.assertEqual(dict(zip(ALIASES, app.watch(*ALIASES))), ALIASES)
    shown = rows_by_name(app.rows("locals"))
    for name in "triple", "matrix", "record", "box", "near_triple", "given":
        case.assertEqual(shown[name], ALIASES[name])


def check_numba(case, app):
    """At the first addition. Numba's tuples lose their address space in the debugger."""
    status = app.do("focus block (1,0,0) thread (2,0,0)")
    case.assertNotIn("[abi:", status["function"])
    case.assertEqual(app.watch("square", "data.shape", "data.shape[0]", "data.strides[0]"),
                     [str(34 * 34), "{64}", "64", "8"])
    case.assertEqual(WarpTable.of(app, "index").pattern("index"), "lane+32")
