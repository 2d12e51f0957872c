"""Type views in device code, where the debugger's names for types are incomplete."""
from harness import CliCase, needs_gpu
from harness.known_tensors import FLAGS, SOURCE, check_standard, check_tensors
from harness.known_values import check_watches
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

    def test_fragments(self):
        check_watches(self, self.run_to("libraries.cu", "mma_end", "mma"), {
            "c": "size = 8 {25, 25, 25, 25, 25, 25, 25, 25}", "a[15]": "0.5"})

    def test_tiles(self):
        app = self.run_to("groups.cu", "tile_reduce", "tiles")
        app.do("focus block (0,0,0) thread (13,0,0)")
        check_watches(self, app, {"block.thread_rank()": "13", "tile.thread_rank()": "5",
                                  "tile.meta_group_rank()": "1", "tile.size()": "8"})
