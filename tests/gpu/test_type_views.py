"""Type views in device code, where the debugger's names for types are incomplete."""
from harness import CliCase, line_of, needs_gpu
from harness.known_tensors import (FLAGS, SOURCE, check_fragments, check_partitions, check_product,
                                   check_standard, check_tensors, check_tiles, check_wide_tiles)
from harness.tools import needs_cutlass


@needs_gpu
class Kernels(CliCase):
    @needs_cutlass
    def test_libcu(self):
        check_standard(self, self.run_to(SOURCE, "standard", "kernel", flags=FLAGS))

    @needs_cutlass
    def test_cute(self):
        app = self.run_to(SOURCE, "tensors", "kernel", flags=FLAGS)
        app.do("focus lane 9")
        check_tensors(self, app)

    @needs_cutlass
    def test_a_matrix_product(self):
        app = self.open_program("gemm.cu", "small", flags=FLAGS)
        app.do(f"break gemm.cu:{line_of('gemm.cu', 'gemm')} if blockIdx.x == 1", "start")
        check_product(self, app)

    def test_fragments(self):
        check_fragments(self, self.run_to("libraries.cu", "mma_end", "mma"))

    def test_tiles(self):
        check_tiles(self, self.run_to("groups.cu", "tile_reduce", "tiles"))

    def test_wide_tiles(self):
        check_wide_tiles(self, self.run_to("wide_tiles.cu", "wide"))

    def test_partitions(self):
        check_partitions(self, self.run_to("partitions.cu", "partitions"))
