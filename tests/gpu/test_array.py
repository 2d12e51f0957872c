"""The Array dock on a live GPU."""
import math

from harness import Case, line_of, needs_gpu
from harness.memory import read_npy, show_array

SIDE = 1024


@needs_gpu
class Array(Case):
    def check_matrix(self, array):
        del array["rows"][2:]
        self.assertEqual((array["space"], array["notice"]), ("global", None), array)
        self.assertEqual((array["minimum"], array["maximum"], array["not_finite"]),
                         ("0", str(SIDE * SIDE - 1), {"count": 1, "first": ["[700][300]"]}))
        self.assertEqual(array["rows"][1][:2], [str(SIDE), str(SIDE + 1)])

    def test_a_million_floats(self):
        app = self.run_to("memory.cu", "filled")
        with self.subTest("from host code"):
            array = show_array(app, "matrix", f"{SIDE}, {SIDE}")
            print(f"# {SIDE} × {SIDE} floats to a heat map: {array['ms']:.0f} ms")
            self.check_matrix(array)

        with self.subTest("export"):
            app.do(f"array-export {self.folder}/matrix.npy")
            dtype, shape, values = read_npy(self.folder / "matrix.npy")
            self.assertEqual((dtype, shape), ("<f4", (SIDE, SIDE)))
            self.assertEqual([i for i, value in enumerate(values) if value != i],
                             [700 * SIDE + 300])
            self.assertTrue(math.isnan(values[700 * SIDE + 300]))

        with self.subTest("from the kernel"):
            app.do(f"run-to memory.cu:{line_of('memory.cu', 'zeros')}")
            self.check_matrix(app.print("array"))

        with self.subTest("changes, and the reference"):
            app.do(f"array-compare {self.folder}/matrix.npy",
                   f"run-to memory.cu:{line_of('memory.cu', 'stored')}")
            array = app.print("array")
            self.assertGreaterEqual(array["changed"]["count"], 32, array["summary"])
            self.assertEqual(array["changed"], array["different"])
            self.assertEqual({index[:3] for index in array["changed"]["first"]}, {"[0]"})
            app.do("array-compare off")

        with self.subTest("a stride"):
            array = show_array(app, f"matrix + {5 * SIDE + 7}", f"3, 2, {SIDE}")
            self.assertEqual(array["rows"], [[str(row * SIDE + column) for column in (7, 8)]
                                             for row in (5, 6, 7)])

        with self.subTest("past the end of shared memory"):
            app.do("focus block (0,0,0) thread (0,0,0)")
            array = show_array(app, "to_shared", str(2 * SIDE))
            self.assertEqual((array["space"], array["rows"][0][0]), ("shared", "1"),
                             array["notice"])
            self.assertEqual(array["rows"][0][SIDE + 64:], ["??"] * (SIDE - 64))
            self.assertIn("Cannot read shared memory", array["notice"])

        with self.subTest("local memory"):
            array = show_array(app, "own")
            self.assertEqual((array["space"], array["rows"]), ("local", [["0", "2", "0", "0"]]))

        with self.subTest("a wild pointer"):
            array = show_array(app, "wild", "4096")
            self.assertEqual(array["rows"], [], array["notice"])
