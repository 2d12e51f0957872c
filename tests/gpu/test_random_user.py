"""Steps of a live kernel among random actions leave no value from another stop or lane."""
from harness import Case, line_of, needs_gpu
from harness.random_user import GPU_DOCKS, RandomUser


@needs_gpu
class Random(Case):
    def test_a_live_kernel(self):
        app = self.run_to("steps.cu", "start")
        app.do("step-over", "watch a", "warp-watch a", "warp-watch b", "grid-watch a", "memory out")
        moves = [(14, ["step-over", "step-over", "step-instruction"]),
                 (8, [f"focus lane {lane}" for lane in range(32)]),
                 (4, ["next-warp", "previous-warp"]),
                 (2, ["freeze step-warp", "freeze step-block"]),
                 (2, [f"focus block ({block},0,0) thread (70,0,0)" for block in range(2)]),
                 (6, ["sleep 0.1"])]
        user = RandomUser(self, app, GPU_DOCKS, ["a", "b", "index", "threadIdx.x"], ["out"], moves)

        def return_to_the_kernel():
            status = app.do("focus block (0,0,0) thread (0,0,0)")
            self.assertGreater(status["line"], line_of("steps.cu", "start"))

        user.run(actions=75, burst=25, prepare=return_to_the_kernel)
