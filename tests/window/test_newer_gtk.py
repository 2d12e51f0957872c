"""Rules that newer releases of GTK enforce."""
from harness import CUDA_GDB, PROGRAMS, Case, build, dump, needs_cuda_gdb


@needs_cuda_gdb
class NewerGtk(Case):
    def test_no_page_is_larger_than_its_range(self):
        library = build("strict_adjustments.c", "-shared", "-fPIC")
        app = self.start("--debugger", CUDA_GDB, "--source-dir", PROGRAMS, dump("spaces"),
                         env={"LD_PRELOAD": str(library),
                              "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"})
        app.do("show memory-1", "show cuda-info")
        self.assertTrue(app.rows("cuda-info"))
        app.do("show-in-memory tile")
        self.assertTrue(app.rows("memory-1"))
        self.assertNotIn("a page of", app.stderr())
