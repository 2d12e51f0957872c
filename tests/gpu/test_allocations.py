"""The allocations of pointers in a running kernel."""
from harness import Case, allocations, display, needs_gpu


@needs_gpu
class Live(Case):
    def test_a_kernels_pointers(self):
        app = self.run_to("allocations.cu", "filled")
        allocations.check_kernel(self, app)
        display.keep_screenshot("allocations")
