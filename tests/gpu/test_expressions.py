"""Seeded expressions, conditions and assignments in a kernel, checked against the compiler."""
from harness import CUDA_GDB, CliCase, build, line_of, needs_gpu
from harness.differential import (COUNT, SEEDS, SOURCE, Run, check_assignments,
                                  check_conditions, check_watches)


@needs_gpu
class Generated(CliCase):
    def each_seed(self, check, count):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                check(self, CUDA_GDB, True, seed, count)

    def test_watches(self):
        self.each_seed(check_watches, COUNT)

    def test_conditions_and_tracepoints(self):
        self.each_seed(check_conditions, COUNT // 6)

    def test_assignments(self):
        self.each_seed(check_assignments, COUNT // 3)


@needs_gpu
class Writes(CliCase):
    def test_into_every_space(self):
        app = Run(self, CUDA_GDB, True, "warp").run_to_ready()
        for name, typed, shown in [
                ("f", "nan", "nan"), ("d", "-0.0", "-0"), ("ul", "1e19", "10000000000000000000"),
                ("tile[1]", "-inf", "-inf"), ("own[2]", "1e-45", "1e-45"), ("int_ref", "-7", "-7"),
                ("to_both->b", "0.1", "0.1"), ("near_both.c[1]", "0x8000", "-32768"),
                ("to_any", "&tile[3]", None), ("*to_any", "2.5", "2.5"),
                ("to_second", "&own_both", None)]:
            with self.subTest(f"{name} := {typed}"):
                app.do(f"set-value {name} := {typed}")
                self.assertEqual(app.watch(name if shown else f"{name} == {typed}"),
                                 [shown or "true"])
        self.assertEqual(app.watch("tile[3]", "to_second->b"), ["2.5", "-2"])

    def test_registers_of_every_size(self):
        """Each write is made or refused, leaves the others alone, and has reached the GPU."""
        app = Run(self, CUDA_GDB, True, "warp").run_to_ready()
        names = "s us i large u l ul ll u16 size f zero odd d vast".split()
        expected = app.watch(*names)
        for n, name in enumerate(names):
            app.do("show locals", "wait off", f"set-value {name} := {300 + n}", "wait on")
            if f"Cannot change “{name}”" not in app.print("output")["text"]:
                expected[n] = str(300 + n)
        self.assertGreater(sum(text.startswith("3") for text in expected), len(names) // 2)
        self.assertEqual(app.watch(*names), expected)
        app.do("step-instruction")
        self.assertEqual(app.watch(*names), expected)

    def test_a_register_from_the_console(self):
        app = Run(self, CUDA_GDB, True, "warp").run_to_ready()
        app.do("watch f", "console set var f = 2.5")
        self.assertEqual(app.watch("f"), ["2.5"])
        self.assertEqual(app.do("step-instruction")["state"], "stopped")
        self.assertEqual(app.watch("f"), ["2.5"])

    def test_small_floats(self):
        app = self.run_to("types.cu", "method")
        app.do("frame 1", "set-value tiny[0] := 448", "set-value brain[1] := nan",
               "set-value pair.x := -0.0")
        self.assertEqual(app.watch("tiny,2", "brain,2", "pair"),
                         ["{448, -448}", "{3, nan}", "{x = -0, y = -2}"])

    def test_the_program_counter_is_refused(self):
        done = self.script([f"break lab.cu:{line_of('lab.cu', 'second')}", "start",
                            "set-value $pc := $pc + 16"], "--debugger", CUDA_GDB, build("lab.cu"),
                           "progress")
        self.assertIn("another instruction", done.stderr)


@needs_gpu
class Conditions(CliCase):
    def test_the_grid_of_a_cooperative_launch(self):
        app = self.open_program("groups.cu", "grid")
        status = app.do(f"break groups.cu:{line_of('groups.cu', 'grid_after')} if "
                        "blockIdx.x == gridDim.x - 1 && blockIdx.y == 1 && threadIdx.x == 4",
                        "start")
        self.assertEqual((status["block"], status["thread"]), ("(2,1,0)", "(4,0,0)"), status)

    def test_an_inherited_member_and_a_variable_of_a_namespace(self):
        app = self.open_program("names.cu")
        status = app.do(f"break names.cu:{line_of('names.cu', 'method')} if "
                        "id == 7 && outer::level == 3 && threadIdx.x == 5", "start")
        self.assertEqual(status["thread"], "(5,0,0)", app.rows("breakpoints"))
        self.assertIsNone(app.rows("breakpoints")[0]["error"])

    def test_gpu_memory_from_host_code(self):
        app = self.open_program("types.cu")
        status = app.do(f"break types.cu:{line_of('types.cu', 'host')} if input[1] == 1.5f",
                        "start")
        self.assertEqual(status["line"], line_of("types.cu", "host"))

    def test_one_lane_among_the_first_warps_to_arrive(self):
        """The debugger can test the first condition, and gets the second wrong."""
        for condition, lane in ("i == 27 && threadIdx.x > 0", 29), ("bits.low - 1 < 0 && i > 20",
                                                                    24):
            with self.subTest(condition):
                app = Run(self, CUDA_GDB, True, "warp").app
                status = app.do(f"break {SOURCE}:{line_of(SOURCE, 'ready')} if {condition}",
                                "start")
                self.assertEqual(status["thread"], f"({lane},0,0)", status)
                self.assertEqual(app.do("continue")["state"], "exited")
