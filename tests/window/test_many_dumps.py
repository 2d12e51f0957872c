"""--report on several dumps, and on folders of them."""
import json
import os

from harness import dump, line_of, needs_cuda_gdb
from harness.dump_file import BLOCKS, GRIDS, LANES, MODULES, DumpFile
from harness.reports import FIELD_RANKS, Page, ReportCase, link, truncated
from harness.ssh import Sshd

STRAY, OTHERS = line_of("field.cu", "stray_rank"), line_of("field.cu", "other_ranks")
SENTENCE = f"rank 2 waits at line {STRAY}; ranks 0, 1 and 3 at line {OTHERS}"
KEYS = "dumps", "kernel", "grid", "exception", "file", "line"


def facts(report):
    return [tuple(group[key] for key in KEYS) for group in report["groups"]]


def members(report):
    return [[name.removesuffix(".nvcudmp") for name in group["dumps"]]
            for group in report["groups"]]


@needs_cuda_gdb
class Groups(ReportCase):
    def test_the_odd_rank_comes_first(self):
        report = self.report(*map(dump, FIELD_RANKS))
        self.assertEqual((report["dumps"], report["summary"]), (4, SENTENCE))
        self.assertEqual(facts(report), [
            (["rank-2.nvcudmp"], "exchange", "(1,1,1)", None, "field.cu", STRAY),
            ([f"rank-{n}.nvcudmp" for n in (0, 1, 3)], "exchange", "(1,1,1)", None, "field.cu",
             OTHERS)])
        self.assertEqual([(group["ranks"], group["odd"]) for group in report["groups"]],
                         [([2], True), ([0, 1, 3], False)])

    def test_text_of_a_folder(self):
        text = self.run_report("--report", link(self.folder / "job", FIELD_RANKS)).stdout
        self.assertEqual(text.splitlines()[:3], [SENTENCE, "", "4 dumps in 2 groups"])
        self.assertRegex(text, f"(?s)rank 2, unlike most: waiting at field.cu:{STRAY} in exchange.*"
                         "argument 2 \\(int\\) = 2\n.*"
                         "Files: rank-0.nvcudmp, rank-1.nvcudmp and rank-3")

    def test_a_mixture(self):
        report = self.report(link(self.folder / "job", {
            "a": "misaligned", "b": "misaligned-release", "c": "misaligned", "d": "missing-bytes",
            "e": "missing-arrivals", "f": "out-of-bounds", "g": "missing-bytes"}))
        self.assertEqual(members(report), [["f"], ["e"], ["d", "g"], ["a", "b", "c"]])
        self.assertEqual(facts(report)[0][1:],
                         ("out_of_bounds", "(1,1,1)", "Warp Illegal Address", "lab.cu", 78))
        self.assertEqual(facts(report)[3][3:], ("Warp Misaligned Address", "lab.cu", 73))
        full = line_of("field.cu", "wait_full")
        self.assertRegex(report["summary"], "^f faulted in out_of_bounds at line 78 of lab.cu .*"
                         f"; e waits in pipeline at line {full} for arrivals and .*"
                         f"; d and g in pipeline at line {full} for bytes and ")

    def test_only_dumps_that_differ_go_to_a_debugger(self):
        debugger, count_runs = self.counting_debugger()
        job = link(self.folder / "job",
                   {f"rank-{n}.nvcudmp": "rank-2" if n == 57 else f"rank-{n % 2}"
                    for n in range(120)})
        report = self.report(job, debugger=debugger)
        self.assertEqual(report["summary"],
                         f"rank 57 waits at line {STRAY}; ranks 0-56 and 58-119 at line {OTHERS}")
        self.assertEqual((report["dumps"], count_runs()), (120, 2))

    def test_small_differences_are_not_passed_over(self):
        """Each is a copy of rank 0 with a few bytes changed."""
        job = link(self.folder / "job", ["rank-0", "rank-1"])
        DumpFile("rank-0").put(GRIDS, 72, "I", 3).save(job / "rank-4.nvcudmp")
        DumpFile("rank-0").put(LANES, 32, "I", 14).save(job / "rank-5.nvcudmp")
        renamed = DumpFile("rank-0")
        for module in (renamed.sections[number] for number in renamed.tables(MODULES)):
            place = slice(module.offset, module.offset + module.size)
            renamed.bytes[place] = renamed.bytes[place].replace(b"field.cu", b"other.cu")
        renamed.save(job / "rank-6.nvcudmp")
        self.assertEqual([(group["ranks"], group["grid"], group["exception"], group["file"])
                          for group in self.report(job)["groups"]],
                         [([5], "(1,1,1)", "Warp Illegal Address", "field.cu"),
                          ([4], "(3,1,1)", None, "field.cu"), ([6], "(1,1,1)", None, "other.cu"),
                          ([0, 1], "(1,1,1)", None, "field.cu")])

    def test_a_rank_with_no_kernel(self):
        job = link(self.folder / "job", ["rank-0", "rank-1"])
        idle = DumpFile("rank-3").remove_blocks()
        self.assertEqual(idle.tables(BLOCKS), [])
        idle.save(job / "rank-3.nvcudmp")
        report = self.report(job)
        self.assertEqual(facts(report)[0], (["rank-3.nvcudmp"], None, None, None, None, None))
        self.assertEqual(report["summary"], "rank 3 runs no kernel; ranks 0 and 1 wait in exchange "
                         f"at line {OTHERS} of field.cu")

    def test_behind_ssh(self):
        job = link(self.folder / "job", ["rank-0", "rank-2", "rank-3"])
        truncated(job / "rank-1.nvcudmp")
        report = self.report(job, "--via", Sshd(self).command)
        self.assertEqual(members(report), [["rank-2"], ["rank-0", "rank-3"]])
        self.assertEqual([one["file"] for one in report["unreadable"]], ["rank-1.nvcudmp"])


@needs_cuda_gdb
class Files(ReportCase):
    def test_options_anywhere(self):
        a, b = dump("rank-0"), dump("rank-1")
        link(self.folder, {"-c": "rank-3"})
        for words in (["--json", "--report", a, b], ["--report", "--json", a, b],
                      ["--report", a, "--json", "--report", b, a],
                      ["--report", a, "--json", "--", "-c"]):
            with self.subTest(words):
                done = self.run_report(*words, cwd=self.folder)
                self.assertEqual(json.loads(done.stdout)["dumps"], 2)
        self.assertIn("requires a dump", self.run_report("--report", "--json", status=1).stderr)

    def test_names_that_give_a_rank(self):
        ranks = {"core_1767225600_gpu7_4711.nvcudmp": None, "cuda_coredump_gpu7.4712.1767": None,
                 "job.RANK_0012.nvcudmp": 12, "node1/rank3/core.nvcudmp": 3, "rank=7": 7,
                 "local_rank-1.nvcudmp": None, "frank2.nvcudmp": None,
                 "rank-1-rank-2.nvcudmp": None,
                 "rank-4a9f.nvcudmp": None, "node2/rank5/core.nvcudmp": 5}
        job = link(self.folder / "job", dict.fromkeys(ranks, "rank-0"))
        (job / "config.json").write_text("[1, 2]")
        (job / "train.log").write_text("loss 0.25\n")
        (job / "rank=7.nvcudmp.txt").touch()
        os.mkfifo(job / "corepipe_gpu7_4711")
        report = self.report(job)
        self.assertEqual({os.path.relpath(process["dump"], job): process["rank"]
                          for process in report["groups"][0]["processes"]}, ranks)
        self.assertEqual(report["unreadable"], [])

    def test_one_rank_twice(self):
        report = self.report(link(self.folder / "a", ["rank-0", "rank-1"]),
                             link(self.folder / "b", {"rank-0.nvcudmp": "rank-2"}))
        self.assertEqual(report["summary"], f"b/rank-0.nvcudmp waits at line {STRAY}; "
                         f"rank 1 and a/rank-0.nvcudmp at line {OTHERS}")

    def test_damaged_dumps_are_named(self):
        job = link(self.folder / "job", FIELD_RANKS)
        truncated(job / "rank-4.nvcudmp")
        (job / "rank-5.nvcudmp").touch()
        DumpFile("rank-0").put(GRIDS, 84, "I", 1 << 30).save(job / "rank-6.nvcudmp")
        (job / "rank-7.nvcudmp.xz").write_bytes(b"\xfd7zXZ\0\0")
        (job / "rank-0.nvcudmp.xz").write_bytes(b"\xfd7zXZ\0\0")
        causes = {"rank-4.nvcudmp": "truncated", "rank-5.nvcudmp": "truncated",
                  "rank-6.nvcudmp": "blockDimX", "rank-7.nvcudmp.xz": "compressed",
                  "gone.nvcudmp": "No such file"}

        done = self.run_report("--report", job, self.folder / "gone.nvcudmp", "--json")
        report = json.loads(done.stdout)
        self.assertEqual((report["dumps"], report["summary"]), (4, SENTENCE))
        self.assertEqual([one["file"] for one in report["unreadable"]], list(causes))
        for name, cause in causes.items():
            self.assertRegex(done.stderr, f"{name}.*{cause}")

    def test_a_dump_that_only_the_debugger_refuses(self):
        debugger, _ = self.counting_debugger()
        first = self.folder / "first"
        debugger.write_text(debugger.read_text().replace("echo >>",
                                                         f"! mkdir {first} || exit; echo >>"))
        report = self.report(dump("rank-0"), dump("rank-1"), dump("rank-3"), debugger=debugger)
        self.assertEqual(members(report), [["rank-1", "rank-3"]])
        self.assertEqual([one["file"] for one in report["unreadable"]], ["rank-0.nvcudmp"])

    def test_nothing_to_read(self):
        self.assertIn("holds no GPU dump",
                      self.run_report("--report", self.folder, status=1).stderr)
        done = self.run_report("--report", truncated(self.folder / "a.nvcudmp"), self.folder / "b",
                               status=1)
        self.assertRegex(done.stdout, "a.nvcudmp.* is truncated")


@needs_cuda_gdb
class Pages(ReportCase):
    def write(self, *paths):
        done = self.run_report("--report", *paths, "--html", self.folder / "report.html")
        page = Page(self.folder / "report.html")
        self.assertFalse(page.tags & {"script", "link", "img", "iframe", "object"})
        self.assertEqual([value for name, value in page.attributes
                          if name in ("href", "src") and not value.startswith("#")], [])
        self.assertNotRegex("".join(page.texts), r"url\(|@import")
        return page, done.stdout

    def test_many(self):
        name = "<img src=x>&amp;\udcff.nvcudmp"
        job = link(self.folder / "job",
                   {**{f"{n}.nvcudmp": n for n in FIELD_RANKS}, name: "rank-0"})
        truncated(job / "<script>.nvcudmp")
        page, text = self.write(job)
        self.assertIn(text.splitlines()[0], page.texts)
        self.assertIn(name.replace("\udcff", "\ufffd"), page.texts)
        self.assertRegex("\n".join(page.texts),
                         "(?s)<script>.nvcudmp.*\nrank 2\nunlike most\n.*ranks 0, 1 and 3")
        links = {value[1:] for name, value in page.attributes if name == "href"}
        self.assertEqual(links, {"group-1", "group-2"})
        self.assertLess(links, {value for name, value in page.attributes if name == "id"})

    def test_one(self):
        page, text = self.write(dump("missing-bytes"))
        title, answer, rest = text.split("\n", 2)
        self.assertEqual(title, "No exception in pipeline")
        for part in title, answer, rest, "waiting for bytes":
            self.assertIn(part, page.texts)

    def test_a_page_that_cannot_be_written(self):
        done = self.run_report("--report", dump("rank-0"), "--html", self.folder / "no/page.html",
                               status=1)
        self.assertIn("no/page.html", done.stderr)
