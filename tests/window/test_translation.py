"""The catalogues are complete, the window speaks Chinese, and what scripts read stays English."""
import json
import re
import subprocess

from harness import CUDA_GDB, LANEWISE, PROGRAMS, Case, dump, needs_cuda_gdb
from harness.app import environment
from harness.tools import TESTS

SOURCE = TESTS.parent
PO = SOURCE / "po"
HAN = "[\u4e00-\u9fff]"


class Catalogues(Case):
    def assert_succeeds(self, *command):
        done = subprocess.run(command, capture_output=True, text=True, cwd=SOURCE)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_every_file_with_text_is_listed(self):
        marked = {str(path.relative_to(SOURCE)) for path in (SOURCE / "app").rglob("*")
                  if path.suffix in (".c", ".h", ".ui")
                  and re.search(r'\b(N?C?_|ngettext) \(\s*"|translatable=', path.read_text())}
        self.assertIn("app/core/workbench/lw-main.c", marked)
        self.assertEqual(marked - set((PO / "POTFILES").read_text().split()), set())

    def test_complete_and_valid(self):
        template = self.folder / "lanewise.pot"
        self.assert_succeeds("xgettext", "--files-from", PO / "POTFILES", "--from-code=UTF-8",
                             "-k_", "-kN_", "-kC_:1c,2", "-kNC_:1c,2", "--output", template)
        languages = (PO / "LINGUAS").read_text().split()
        self.assertIn("zh_CN", languages)
        for language in languages:
            with self.subTest(language):
                self.assert_succeeds("msgcmp", PO / f"{language}.po", template)
                self.assert_succeeds("msgfmt", "--check", "-o", "/dev/null", PO / f"{language}.po")


class Chinese(Case):
    def setUp(self):
        """Newer releases of glibc translate nothing in C.UTF-8, so it is given another name."""
        super().setUp()
        (self.folder / "zh_CN.UTF-8").symlink_to("/usr/lib/locale/C.utf8")
        self.chinese = {"LOCPATH": str(self.folder), "LC_ALL": "zh_CN.UTF-8", "LANGUAGE": "zh_CN"}

    def test_menus_and_credits(self):
        app = self.start(env=self.chinese)
        labels = [row["label"] for row in app.rows("menus")]
        self.assertEqual([label for label in labels if not re.search(HAN, label)], ["_CUDA"])
        self.assertLessEqual({"文件(_F)", "打开程序(_P)…", "逐过程(_O)", "局部变量(_L)"}, set(labels))

        app.locate("window", "试用演示")
        app.key("alt+h")
        app.locate("window", "关于 Lanewise(A)")
        app.key("a")
        app.locate("window", "Lanewise 作者")
        app.key("alt+c")
        app.locate("window", "机器翻译：由语言模型生成，未经人工校对")

    @needs_cuda_gdb
    def test_scripts_read_english(self):
        app = self.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS, "--core",
                         dump("diverge-low"), env=self.chinese)
        status = app.do("warp-watch low_only", "memory out", 'info-filter Status == "Stopped"')
        self.assertEqual((status["state"], status["block"]), ("stopped", "(0,0,0)"))
        self.assertRegex(status["message"], HAN)
        self.assertEqual(app.print("memory-1")["space"], "global")

        lane = app.rows("warp-watch-1")[16]
        self.assertEqual((lane["state"], lane["cells"][0]["error"], lane["cells"][0]["text"]),
                         ("diverged", "scope", "不在作用域内"))

        self.assertEqual([row["Status"] for row in app.rows("cuda-info")], ["Stopped"] * 2)
        app.locate("cuda-info", "活动掩码")
        app.locate("cuda-info", "已停止")
        app.do('info-filter 状态 == "已停止" && 线程束 == 1')
        self.assertEqual([row["Warp"] for row in app.rows("cuda-info")], ["1"])
        app.do("info-filter")
        for page in "devices", "contexts", "grids", "blocks", "warps", "lanes":
            with self.subTest(page):
                app.do(f"info-page {page}")
                answer = app.print("cuda-info")
                self.assertEqual(answer["page"], page)
                self.assertTrue(answer["rows"])
                self.assertNotRegex(json.dumps(answer["rows"], ensure_ascii=False), HAN)

    @needs_cuda_gdb
    def test_report(self):
        def report(*options):
            return subprocess.check_output(
                [LANEWISE, "--report", dump("out-of-bounds"), "--debugger", CUDA_GDB, *options],
                env={**environment(self.folder), **self.chinese}, text=True, timeout=90)

        self.assertIn("线程 (37,0,0) 写入了 4 字节", report())
        fields = json.loads(report("--json"))
        self.assertEqual((fields["exception"], fields["faulting"][0]["thread"]),
                         ("Warp Illegal Address", "(37,0,0)"))
