"""CUDA Info, the focus and Threads on a live GPU."""
from harness import Case, display, line_of, needs_gpu
from harness.info import cells, page


@needs_gpu
class CudaInfo(Case):
    def test_warps_at_a_breakpoint_from_the_device_and_the_host(self):
        line = line_of("shapes.cu", "worker")
        app = self.open_program("shapes.cu", "pair")
        status = app.do(f"break shapes.cu:{line}", "start")
        self.assertRegex(status["message"], f"breakpoint in worker<<<3, 32>>>, shapes.cu:{line}")
        self.assertRegex(status["tools"], r"\(sm_\d+\).*cuda-gdb")
        warps = page(app, "warps")["rows"]

        with self.subTest("both kernels"):
            self.assertEqual(
                sorted(cells(warps, "Name", "Block", "Warp")),
                [("waiter", f"({block},0,0)", warp) for block in "01" for warp in "01"] +
                [("worker", f"({block},0,0)", "0") for block in "012"])

        with self.subTest("exactly the warps on the line are at the breakpoint"):
            app.do("info-bookmark At Breakpoint")
            stopped = [row for row in warps if row["Source"] == f"shapes.cu:{line}"]
            self.assertTrue(stopped, warps)
            self.assertEqual(app.rows("cuda-info"), stopped, warps)
            self.assertEqual({row["Status"] for row in page(app, "lanes")["rows"]}, {"Breakpoint"})

        with self.subTest("host threads, while the focus is on the GPU"):
            threads = app.rows("threads")
            self.assertEqual((threads[0]["function"], threads[0]["file"]), ("main", "shapes.cu"),
                             threads)
            self.assertFalse(any(thread["focus"] for thread in threads), threads)
            self.assertEqual(app.rows("call-stack")[0]["function"], "worker")

        with self.subTest("every page with the focus on the host"):
            status = app.do("focus host")
            self.assertEqual((status["block"], status["function"]), (None, "main"), status)
            self.assertRegex(status["message"], "main, shapes.cu")
            # A change of a setting has everything read again.
            app.do("hex on", "hex off")
            titles = "Name", "Block", "Warp", "SM", "Status", "PC", "Source"
            self.assertEqual(cells(page(app, "warps")["rows"], *titles), cells(warps, *titles))
            totals = {name: page(app, name)["total"] for name in ("grids", "blocks", "lanes")}
            self.assertEqual(totals, {"grids": 2, "blocks": 5, "lanes": 7 * 32})
            self.assertIn("2", [row["Grids"] for row in page(app, "contexts")["rows"]])
            self.assertIn("1", [row["Contexts"] for row in page(app, "devices")["rows"]])
            self.assertTrue(app.rows("threads")[0]["focus"])

        with self.subTest("back to the GPU, and round all warps"):
            page(app, "warps", "Focus")
            seen = []
            for _ in warps:
                app.do("next-warp")
                seen += cells(app.rows("cuda-info"), "Kernel", "Block", "Warp")
            self.assertEqual(seen, cells(warps, "Kernel", "Block", "Warp"))

    def test_full_gpu(self):
        app = self.run_to("lab.cu", "spin", "spin")
        device = page(app, "devices")["rows"][0]
        warps = page(app, "warps")
        self.assertEqual(warps["total"], int(page(app, "grids")["rows"][0]["Warps"]))
        self.assertGreaterEqual(warps["total"], 32 * int(device["Active SMs"]), device)
        self.assertEqual(len(set(cells(warps["rows"], "Block", "Warp"))), warps["total"])

        before, = page(app, "warps", "Focus")["rows"]
        app.do("info-filter")
        status = app.do("step-over")
        after = page(app, "warps", "Focus")
        self.assertEqual(cells(after["rows"], "Block", "Warp", "Source"),
                         [(before["Block"], before["Warp"], f"lab.cu:{status['line']}")])

        # After a step, the debugger calls only the SM that moved active.
        self.assertEqual(after["total"], warps["total"])
        self.assertEqual(page(app, "devices")["rows"][0]["Active SMs"], device["Active SMs"])
        frozen = page(app, "warps", "Frozen")["rows"]
        self.assertEqual(cells(frozen, "Block", "Warp", "PC"), cells(
            [row for row in warps["rows"] if row["Focus"] == "No"], "Block", "Warp", "PC"))
        display.keep_screenshot("cuda-info-full-gpu")
