"""Grid Watch, Find Thread and access patterns in running kernels."""
from harness import Case, display, line_of, needs_gpu
from harness.warp import access, check_verdicts, each, find_thread, grid, grid_texts


@needs_gpu
class Live(Case):
    def test_transpose(self):
        app = self.run_to("lab.cu", "transpose", "transpose")
        app.do("focus block (0,0,0) thread (0,0,0)")
        check_verdicts(self, app, {
            "tile[threadIdx.x][threadIdx.y]": "16-way bank conflict",
            "tile[threadIdx.y][threadIdx.x]": "2-way bank conflict",
            "matrix[y*32+x]": "4 sectors",
            "((Particle*)tile)[x]": "2-way bank conflict, if read 4 bytes at a time",
            "((float4*)tile)[x * 2]": "2-way bank conflict",
        })
        with self.subTest("the focus block"):
            self.assertEqual(grid_texts(app, "x * y"),
                             each(lambda n: n % 16 * (n // 16), range(256)))
        with self.subTest("the NaN"):
            self.assertRegex(find_thread(app, "isnan(value)"), r"Block \(1,0,0\), thread \(5,9,0\)")
            self.assertEqual(grid(app, "tile[threadIdx.y][threadIdx.x]")["nan"], 1)
        display.keep_screenshot("grid-watch")

    def test_wide_elements_and_a_step(self):
        app = self.run_to("lanes.cu", "stored")
        check_verdicts(self, app, {
            "pairs[lane]": "No bank conflict",
            "pairs[2 * lane]": "2-way bank conflict",
            "vectors[lane]": "No bank conflict",
            "vectors[lane].y": "4-way bank conflict",
            "quads[threadIdx.x]": "16 sectors",
            "wide[lane * 4]": "32 sectors",
            "mine[1]": "4 sectors",
        })
        with self.subTest("before and after a step"):
            self.assertEqual(grid(app, "quads[lane].y")["failed"], 0)
            app.do("step-over")
            self.assertEqual(grid_texts(app), each(lambda n: 2 * n))

        app.do(f"run-to lanes.cu:{line_of('lanes.cu', 'twin')}")
        with self.subTest("diverged lanes take no part"):
            self.assertEqual(access(app, "out[threadIdx.x]")["verdict"], "1 sector")

    def test_a_step_goes_ahead_of_a_full_gpu(self):
        app = self.run_to("lab.cu", "spin", "spin")
        with self.subTest("1,024 threads"):
            self.assertEqual(grid_texts(app, "threadIdx.x"), each(int, range(1024)))

        app.do("grid-scope all", "sleep 1")
        app.locate("grid-watch", "Cancel")
        display.keep_screenshot("grid-watch-scanning")
        self.assertEqual(app.do("step-over")["state"], "stopped")
        app.do("grid-cancel")
        answer = app.print("grid-watch")
        self.assertEqual([row["text"] for row in answer["rows"]], each(int, range(1024)))
        self.assertGreater(answer["unread"], 0)
