"""Kernels that use cooperative groups, clusters, CUB and Thrust."""
from harness import Case, CliCase, line_of, needs_gpu
from harness.known_libraries import (check_aliases, check_clashes, check_cluster,
                                     check_cooperative, check_functor, check_stray)
from harness.warps import lines, moved, positions


@needs_gpu
class Values(CliCase):
    def test_cooperative_launch(self):
        check_cooperative(self, self.run_to("groups.cu", "grid_after", "grid"))

    def test_cluster(self):
        app = self.open_program("groups.cu", "cluster")
        app.do(f"break groups.cu:{line_of('groups.cu', 'cluster_end')} if blockIdx.x == 3",
               "start", "delete-breakpoints")
        check_cluster(self, app, (2, 3))

    def test_fault_in_a_cluster(self):
        for flags in (), ("-O3", "-lineinfo"):
            with self.subTest(flags):
                app = self.open_program("groups.cu", "stray", flags=flags)
                app.do("start")
                check_stray(self, app)
                app.do("stop")

    def test_typedefs(self):
        check_aliases(self, self.run_to("aliases.cu", "aliases"))

    def test_thrust_functor(self):
        app = self.open_program("libraries.cu", "thrust")
        app.do(f"break libraries.cu:{line_of('libraries.cu', 'functor_end')} if x == 37", "start")
        check_functor(self, app)

    def test_types_named_as_spaces(self):
        check_clashes(self, self.run_to("clashes.cu", "add"), may_be_hidden=True)


@needs_gpu
class Steps(Case):
    def step(self, app, program, marker):
        status = app.do("step-over")
        self.assertEqual((status["file"], status["line"]), (program, line_of(program, marker)),
                         status)
        return status

    def test_step_over_stays_out_of_headers(self):
        app = self.run_to("groups.cu", "tiles", "tiles")
        warp = 0 if app.do()["thread"] == "(0,0,0)" else 1  # whichever came first
        before = positions(app)
        for marker in "tile_reduce", "shuffle", "tile_store", "block_sync":
            self.step(app, "groups.cu", marker)
        self.assertIn("barrier", self.step(app, "groups.cu", "block_sync")["banner"])
        self.assertEqual(moved(before, positions(app)), {(0, warp)})

        self.step(app, "groups.cu", "tiles_end")
        first = 32 * warp
        self.assertEqual(app.watch("sum", "next", "sums[63]"),
                         [str(2 * sum(range(first, first + 8))), str(2 * (first + 1)),
                          str(2 * sum(range(56, 64)))])

    def test_step_into_stays_in_the_users_code(self):
        for mode in "step-warp", "resume-all":
            with self.subTest(mode):
                app = self.run_to("kernels.cu", "reduce", "norm")
                status = app.do(f"freeze {mode}", "step-into")
                self.assertEqual((status["file"], status["line"]),
                                 ("kernels.cu", line_of("kernels.cu", "reduce_again")), status)
                self.finish(app)

    def test_step_into_a_launch_passes_over_its_stubs(self):
        app = self.open_program("kernels.cu", "norm")
        app.do(f"break kernels.cu:{line_of('kernels.cu', 'launch')}", "start")
        self.assertEqual(app.do("step-into")["line"], line_of("kernels.cu", "launch") + 1)

    def test_a_block_steps_over_cub(self):
        app = self.run_to("libraries.cu", "cub", "cub")
        status = app.do("focus block (0,0,0) thread (0,0,0)", "freeze step-block")
        self.assertEqual(status["function"], "block_sum<64>")
        self.assertFalse(self.step(app, "libraries.cu", "cub_end").get("banner"))
        self.assertEqual(app.watch("total"), [str(sum(range(1, 65)))])
        self.assertEqual(set(lines(app).values()), {line_of("libraries.cu", "cub_end")})

    def test_resume_all_passes_a_barrier_of_the_grid(self):
        app = self.run_to("groups.cu", "grid", "grid")
        app.do("freeze resume-all")
        self.step(app, "groups.cu", "grid_sync")
        self.step(app, "groups.cu", "grid_after")

    def test_break_all_ends_a_frozen_wait_for_the_grid(self):
        app = self.run_to("groups.cu", "grid", "grid")
        self.step(app, "groups.cu", "grid_sync")
        before = positions(app)
        app.do("step-over &", "sleep 5")
        self.assertIn("alone", app.do()["message"])
        self.assertEqual(app.do("break-all")["line"], line_of("groups.cu", "grid_sync"))
        self.assertLessEqual(len(moved(before, positions(app))), 1)
