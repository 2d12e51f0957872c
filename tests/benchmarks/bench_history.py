"""Moving through the history, filling it, and the memory that it takes."""
import statistics

from harness import Case, needs_gpu
from harness.processes import megabytes


class Host(Case):
    def test_step_until_and_back(self):
        app = self.run_to("turns.c", "forever", "spin")
        before = megabytes(app.process.pid)
        elapsed = app.do("step-until spins == 500")["ms"]
        print(f"# Step Until on the host: {elapsed / 1000:.1f} ms a step")
        print(f"# A full history took {megabytes(app.process.pid) - before:.1f} MB")
        back = [app.do("sleep 0.03", "step-back")["ms"] for _ in range(50)]
        print(f"# Step Back: {statistics.median(back):.1f} ms")


@needs_gpu
class Gpu(Case):
    def test_step_until(self):
        app = self.run_to("turns.cu", "start")
        elapsed = app.do("step-over", "step-until isnan(sum)")["ms"]
        steps = len(app.rows("timeline")) - 2
        print(f"# Step Until in a kernel: {elapsed / steps:.0f} ms a step")
