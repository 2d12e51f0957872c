"""Banks and sectors of Warp Watch columns, on dumps. The expectations come from the source."""
from harness import Case, CliCase, needs_cuda_gdb
from harness.warp import WarpTable, access, check_verdicts

DOCK = "warp-watch-1"


@needs_cuda_gdb
class Values(CliCase):
    def test_transpose(self):
        app = self.open_dump("transpose")
        lane = "threadIdx.y * 16 + threadIdx.x"
        check_verdicts(self, app, {
            "tile[threadIdx.x][threadIdx.y]": "16-way bank conflict",
            "tile[threadIdx.y][threadIdx.x]": "2-way bank conflict",
            "tile[0][threadIdx.x]": "Broadcast: no bank conflict",
            "matrix[y*32+x]": "4 sectors",
            "matrix[512 + x * 16 + y],x": "16 sectors",
            "quads[x]": "8 sectors",
            "((char*)tile)[x * 32]": "4-way bank conflict",
            "((__half*)tile)[x * 32]": "8-way bank conflict",
            f"((double*)tile)[{lane}]": "No bank conflict",
            f"((float3*)tile)[{lane}]": "No bank conflict",
            f"((float4*)tile)[{lane}]": "No bank conflict",
            f"((float4*)tile)[{lane}].y": "4-way bank conflict",
            f"((Particle*)tile)[{lane}]": "4-way bank conflict, if read 4 bytes at a time",
        })
        self.assertIn("Aligned to 16 bytes, it gives: No bank conflict", access(app)["explanation"])
        for expression, cause in {"value": "in a register", "x + 1": "not in memory",
                                  "tile[1]": "128 bytes", "tile[": "not expected"}.items():
            with self.subTest(expression):
                answer = access(app, expression)
                self.assertIsNone(answer["verdict"])
                self.assertIn(cause, answer["explanation"])

    def test_spaces(self):
        check_verdicts(self, self.open_dump("spaces"), {
            "p[threadIdx.x % 2 * 32]": "2-way bank conflict",
            "weights[index % 4]": "4 addresses",
            "scratch[1]": "4 sectors",
            "scratch[index % 4]": "16 sectors",
            "data[threadIdx.x == 7 ? 1L << 36 : index]": "4 sectors, as far as addresses are known",
        })

    def test_a_misaligned_load(self):
        check_verdicts(self, self.open_dump("misaligned"), {"*source": "Misaligned in 16 lanes"})

    def test_exited_and_unlaunched_lanes_take_no_part(self):
        app = self.open_dump("partial-warps")
        self.assertEqual([lane["lane"] for lane in access(app, "out[index]")["lanes"]],
                         [lane for lane in range(32) if lane != 3])
        app.do("next-warp")
        self.assertEqual(access(app)["verdict"], "1 sector")


@needs_cuda_gdb
class Input(Case):
    def test_diverged_lanes_and_the_pointer(self):
        app = self.open_dump("diverge-low")
        app.do("warp-watch lane", "warp-watch out[threadIdx.x]")
        self.assertIsNone(access(app))
        app.click(DOCK, "heading:out[threadIdx.x]", button=3)
        app.menu("Show Access Pattern")
        app.locate(DOCK, "2 sectors")
        answer = access(app)
        self.assertEqual([lane["lane"] for lane in answer["lanes"]], list(range(16)))
        self.assertIn("16 diverged lanes take no part", answer["explanation"])

        app.click(DOCK, "access-lane:20")
        app.until(lambda: [lane["lane"] for lane in access(app)["lanes"]], list(range(16, 32)))
        app.click(DOCK, "Hide Access Pattern")
        app.until(lambda: access(app), None)

        self.assertIsNone(app.find(DOCK, "offer:lane"))
        app.click(DOCK, "offer:out[threadIdx.x]")
        app.locate(DOCK, "2 sectors")
        app.click(DOCK, "cell:2:out[threadIdx.x]")
        app.key("Delete")
        app.until(lambda: access(app), None)
        self.assertEqual(WarpTable(app).expressions, ["lane"])

        app.click(DOCK, "heading:lane", button=3)
        app.menu("Show in Grid Watch")
        app.until(lambda: app.print("grid-watch")["max"], "31")
