"""Random actions in mid-refresh leave no value from another stop, lane or frame."""
from harness import Case, line_of, needs_cuda_gdb
from harness.random_user import ACTIONS, GPU_DOCKS, HOST_DOCKS, STEPS, RandomUser

LEAF, BRANCH, TURN = (line_of("wander.c", marker) for marker in ("leaf", "branch", "turn"))


def focus_moves(blocks, threads):
    return [(6, [f"focus lane {lane}" for lane in range(32)]),
            (3, ["next-warp", "previous-warp"]),
            (3, [f"focus block ({block},0,0) thread ({thread},0,0)"
                 for block in range(blocks) for thread in range(threads)]),
            (0.3, ["restart"])]


class Random(Case):
    def test_a_host_program(self):
        app = self.open_program("wander.c")
        app.do(f"break wander.c:{LEAF}", "start")
        moves = [(14, STEPS), (2, ["continue", "break-all"]),
                 (1, [f"run-to wander.c:{line}" for line in (TURN, BRANCH)]),
                 (0.3, ["restart", "restart", "stop"])]
        user = RandomUser(self, app, HOST_DOCKS,
                          ["n", "value", "depth", "tally.turn", "history[3]"],
                          ["history", "pair", "tally"], moves)
        user.run(prepare=lambda: app.do()["state"] == "stopped" or app.do("start"))

    @needs_cuda_gdb
    def test_lanes_in_different_frames(self):
        RandomUser(self, self.open_dump("sub-frame"), GPU_DOCKS,
                   ["threadIdx.x", "seed", "inner", "lane", "out[threadIdx.x]"],
                   ["out", "&launches"], focus_moves(1, 64),
                   waiting_line=line_of("lab.cu", "after")).run(ACTIONS // 3)

    @needs_cuda_gdb
    def test_blocks_with_memory_of_their_own(self):
        RandomUser(self, self.open_dump("spaces"), GPU_DOCKS,
                   ["index", "scratch[3]", "particle.id", "(int)tile[1]", "blockIdx.x"],
                   ["tile", "scratch", "particle", "data"], focus_moves(2, 64)).run(ACTIONS // 3)
