"""Step Back, Step Forward and the Timeline: on a host program, and from dump to dump."""
import json

from harness import Case, CliCase, build, display, line_of, needs_cuda_gdb, rows_by_name
from harness.history import automatic, compared, place, start_film
from harness.warp import WarpTable, each, strips

START, LOOP, REST, ADD, COUNT, LAST = (
    line_of("turns.c", marker) for marker in ("start", "loop", "rest", "add", "count", "last"))
LOW, HIGH, SUB_FRAME = (line_of("lab.cu", marker) for marker in ("low", "high", "sub_frame"))
MAX_STOPS = 1000
MISSING = "not recorded"


def values(app, dock):
    return rows_by_name(app.rows(dock))


def changed(app):
    return [row["name"] for row in app.rows("locals") if row["changed"]]


class Host(CliCase):
    def two_turns(self, *lines):
        """Stops at @last in the second turn."""
        app = self.run_to("turns.c", "start")
        status = app.do(*lines, *["step-over"] * 10)
        self.assertEqual(place(status), (0, LAST))
        return app

    def test_each_stop_keeps_its_place_and_values(self):
        app = self.two_turns("watch sum * 10")
        for back, line, turn, total in [(1, COUNT, 1, 2), (2, ADD, 1, 1), (3, REST, 1, 1),
                                        (4, LOOP, 0, 1), (5, LAST, 0, 1), (6, COUNT, 0, 1),
                                        (7, ADD, 0, 0)]:
            self.assertEqual(place(app.do("step-back")), (back, line))
            local = values(app, "locals")
            self.assertEqual((local["turn"], local["sum"]), (str(turn), str(total)))
            self.assertEqual(values(app, "watch-1"), {"sum * 10": str(total * 10)})

        self.assertEqual(place(app.do("step-forward")), (6, COUNT))
        self.assertEqual(changed(app), ["sum"])
        self.assertEqual(place(app.do("return-to-present")), (0, LAST))
        self.assertEqual(changed(app), ["seen"])

    def test_what_was_not_recorded_says_so(self):
        app = self.two_turns("memory large", "show locals")
        app.do("step-back", "watch sum + 1", "watch turn", "expand seen")
        self.assertEqual(values(app, "watch-1"), {"sum + 1": MISSING, "turn": "1"})
        self.assertEqual(values(app, "locals")["…"], MISSING)
        self.assertEqual(values(app, "locals")["seen"], "{count = 1, last = 4}")
        for dock in "call-stack", "memory-1", "registers", "threads", "disassembly":
            answer = app.print(dock)
            self.assertIn("not recorded", answer["notice"], dock)
            self.assertFalse(answer.get("rows"), dock)

        app.do("step-forward")
        self.assertEqual(values(app, "watch-1")["sum + 1"], "3")
        self.assertEqual(values(app, "locals")["count"], "2")

    def test_what_was_expanded_is_recorded(self):
        app = self.two_turns("expand seen")
        app.do("go-to-stop 5")
        local = values(app, "locals")
        self.assertEqual((local["count"], local["last"]), ("1", "0"))

    def test_any_step_returns_to_the_present_first(self):
        app = self.two_turns()
        self.assertEqual(place(app.do("go-to-stop 7", "step-over")), (0, LOOP))
        self.assertEqual(changed(app), ["seen"])
        self.assertEqual(place(app.do("step-back", f"run-to turns.c:{ADD}")), (0, ADD))
        self.assertEqual(values(app, "locals")["turn"], "2")
        self.assertEqual(app.do("step-back", "go")["state"], "exited")

    def test_a_stop_keeps_what_was_written_there(self):
        app = self.two_turns()
        app.do("set-value sum := 50", "step-over", "step-back")
        self.assertEqual(values(app, "locals")["sum"], "50")

    def test_another_frame_is_no_other_place(self):
        app = self.run_to("turns.c", "share")
        status = app.do("frame 1", "step-instruction", "step-back")
        self.assertEqual((status["function"], values(app, "locals")["part"]), ("share", "4"))

    def test_the_past_cannot_be_changed_or_read(self):
        program = build("turns.c")
        for line, cause in [("set-value sum := 1", "not available"),
                            ("break-data sum", "not available"), ("frame 0", "not available"),
                            ("start", "not available"), ("step-back", "not available"),
                            ("go-to-stop 2", "does not go back"), ("go-to-stop x", "takes")]:
            with self.subTest(line):
                done = self.script([f"break turns.c:{START}", "start", "step-over", "step-back",
                                    line], program)
                self.assertEqual(done.returncode, 1)
                self.assertIn(cause, done.stderr)

        app = self.two_turns()
        app.do("step-back", "wait off", "console print sum = 77", "wait on")
        self.assertIn("cannot see the history", json.dumps(app.print("console")))
        app.do("step-forward")
        self.assertEqual(values(app, "locals")["sum"], "2")

    def test_a_restart_begins_a_new_history(self):
        app = self.two_turns()
        app.do("step-back", f"break turns.c:{ADD}", "restart")
        self.assertEqual([row["line"] for row in app.rows("timeline")], [ADD])

    def test_the_oldest_stops_go(self):
        app = self.run_to("turns.c", "forever", "spin")
        app.do("timeline spins", "step-until spins == 600")
        rows = app.rows("timeline")
        self.assertEqual(len(rows), MAX_STOPS)
        self.assertEqual([rows[0]["lanes"][0]["value"], rows[-1]["lanes"][0]["value"]],
                         [str(600 - MAX_STOPS // 2), "600"])


class HostWindow(Case):
    def test_with_keys_and_pointer(self):
        app = self.run_to("turns.c", "start")
        app.do(*["step-over"] * 4)
        app.focus()
        app.key("alt+bracketleft", "alt+bracketleft")
        app.until(lambda: place(app.do()), (2, REST))
        self.assertEqual(app.print("source")["line"], REST)
        self.assertIn("History, 2 stops back", app.do()["message"])

        app.click("window", "Step Forward")
        app.until(lambda: place(app.do()), (1, ADD))
        app.click("window", "Return to the Present")
        app.until(lambda: place(app.do()), (0, COUNT))

        app.do("show timeline")
        app.click("timeline", "stop:4:0")
        app.until(lambda: place(app.do()), (4, START))
        app.key("Right")
        app.until(lambda: place(app.do()), (3, LOOP))
        app.key("F10")
        app.until(lambda: place(app.do()), (0, LAST))
        self.assertIsNone(app.find("window", "Return to the Present"))


@needs_cuda_gdb
class Film(Case):
    def play(self, *lines):
        app = start_film(self)
        status = app.do("start", "focus lane 17", *lines, "step-over", "step-instruction")
        self.assertEqual(place(status), (0, SUB_FRAME))
        return app

    def test_lanes_of_the_past(self):
        app = self.play("warp-watch lane * 2", "show grid-watch")
        self.assertEqual(place(app.do("step-back")), (1, HIGH))
        table = WarpTable.of(app, "lane + 1", "lane")
        self.assertEqual(table.texts("lane * 2"), each(lambda lane: 2 * lane))
        self.assertEqual(table.cells("lane + 1", "text"), [MISSING] * 32)
        self.assertEqual(table.texts("lane"), each(lambda lane: lane))
        self.assertEqual(automatic(app)["value"][16:], each(lambda lane: lane + 0.5, range(16, 32)))

        app.do("step-back")
        self.assertEqual(WarpTable(app).states(),
                         [("diverged", 16), ("same", 1), ("focus", 1), ("same", 14)])
        self.assertEqual([(line, lanes) for line, lanes, _ in strips(app)],
                         [(LOW, "D" * 16 + "." * 16), (HIGH - 1, "." * 16 + "SF" + "S" * 14)])
        for dock in "cuda-info", "grid-watch":
            self.assertIn("not recorded", app.print(dock)["notice"])

    def test_another_lane_of_the_past(self):
        app = self.play("watch lane", "watch lane + 1")
        status = app.do("go-to-stop 2 5")
        self.assertEqual((place(status), status["thread"]), ((2, LOW), "(5,0,0)"))
        local = values(app, "locals")
        self.assertEqual((local["low_only"], local["value"]), ("1005", "50"))
        self.assertEqual(values(app, "watch-1"), {"lane": "5", "lane + 1": MISSING})

        self.assertEqual(app.do("step-forward")["thread"], "(5,0,0)")
        self.assertEqual(app.do("focus lane 20")["line"], HIGH)
        self.assertEqual(values(app, "locals")["value"], "20.5")
        app.do("wait off", "focus warp 1", "wait on")
        self.assertIn("was not recorded", app.print("output")["text"])
        self.assertEqual(app.do("step-forward")["thread"], "(17,0,0)")

    def test_the_timeline(self):
        app = self.play()
        app.do("timeline low_only")
        first, second, third = app.rows("timeline")
        self.assertEqual([lane["line"] for lane in first["lanes"]], [LOW] * 16 + [HIGH - 1] * 16)
        self.assertEqual([lane["value"] for lane in first["lanes"][:16]],
                         each(lambda lane: lane + 1000, range(16)))
        self.assertEqual([lane["line"] for lane in third["lanes"]],
                         [line_of("lab.cu", "after"), SUB_FRAME] * 16)
        self.assertEqual([(row["splits"], row["rejoins"]) for row in (second, third)],
                         [(False, False), (True, True)])

        app.click("timeline", "stop:2:9")
        app.until(lambda: (place(app.do()), app.do()["thread"]), ((2, LOW), "(9,0,0)"))
        app.click("timeline", "stop:0:3")
        app.until(lambda: (place(app.do()), app.do()["thread"]), ((0, SUB_FRAME), "(3,0,0)"))
        self.assertEqual(values(app, "locals")["inner"], "300")

    def test_step_until_step_back_and_compare_with_the_pointer(self):
        app = start_film(self)
        app.do("start", "focus lane 17")
        app.menu("Debug", "Step Until…")
        app.locate("window", "Cancel")
        app.type("value == 29.5\n")
        app.until(lambda: app.do()["thread"], "(29,0,0)")
        self.assertIn("holds in lane 29", app.do()["banner"])

        app.click("window", "Step Back")
        app.until(lambda: place(app.do()), (1, HIGH - 1))
        app.click("warp-watch-1", "lane:29")
        display.xdotool("keydown", "ctrl")
        app.click("warp-watch-1", "lane:12")
        display.xdotool("keyup", "ctrl")
        app.locate("compare", "Lane 29")
        self.assertEqual(compared(app)["low_only"], ("not in scope", "1012"))
        self.assertEqual(app.print("compare")["branch"]["values"], ["false", "true"])
