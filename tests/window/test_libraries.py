"""Dumps of kernels that use cooperative groups, clusters, CUB, Thrust and Numba."""
from harness import CliCase, cuda_gdb_version, line_of, needs_cuda_gdb
from harness.known_libraries import (check_aliases, check_clashes, check_cluster,
                                     check_cooperative, check_functor, check_numba,
                                     check_stray)


@needs_cuda_gdb
class Dumps(CliCase):
    def test_cooperative_launch(self):
        check_cooperative(self, self.open_dump("cooperative"), cuda_gdb_version() >= (13, 0))

    def test_cluster(self):
        check_cluster(self, self.open_dump("cluster"), range(4))

    def test_fault_in_a_cluster(self):
        check_stray(self, self.open_dump("cluster-fault"))

    def test_numba(self):
        check_numba(self, self.open_dump("numba"))

    def test_typedefs(self):
        check_aliases(self, self.open_dump("aliases"))

    def test_thrust_functor(self):
        check_functor(self, self.open_dump("thrust"))

    def test_types_named_as_spaces(self):
        check_clashes(self, self.open_dump("clashes"), cuda_gdb_version() < (13, 2))

    def test_a_line_that_starts_with_inlined_code(self):
        app = self.open_dump("cub")
        status = app.do("focus block (0,0,0) thread (40,0,0)")
        self.assertEqual((status["function"], status["line"]),
                         ("block_sum<64>", line_of("libraries.cu", "cub")))
        self.assertEqual(app.watch("mine"), ["41"])
