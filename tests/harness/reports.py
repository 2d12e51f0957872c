"""Runs --report on many dumps, and makes folders of them."""
import html.parser
import json
import lzma
import subprocess

from .app import PATIENCE, Case, environment
from .dump_file import DumpFile
from .jobs import MPI_ENVIRONMENT
from .tools import CUDA_GDB, LANEWISE_CLI, TESTS, dump

FIELD_RANKS = [f"rank-{number}" for number in range(4)]


def link(folder, names):
    """Links dumps of tests/dumps into a folder. names is a list, or maps file names to dumps."""
    for name in names:
        path = folder / (name if isinstance(names, dict) else f"{name}.nvcudmp")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(dump(names[name] if isinstance(names, dict) else name))
    return folder


def link_scene(folder, scene):
    """The ranks of a scene of strays.cu that tests/dumps has, with their records."""
    folder.mkdir(exist_ok=True)
    for packed in (TESTS / "dumps").glob(f"strays-{scene}-[0-9].*.xz"):
        name, suffix = packed.stem.split(".")
        path = folder / f"rank-{name[-1]}.{suffix}"
        if suffix == "lwrec":
            path.write_bytes(lzma.decompress(packed.read_bytes()))
        else:
            path.symlink_to(dump(name))
    return folder


def truncated(path, name="rank-0"):
    path.write_bytes(DumpFile(name).bytes[:100000])
    return path


def capture(case, *command):
    """Runs a command that may hang under --capture, and returns the folder."""
    folder = case.folder / "evidence"
    subprocess.run([LANEWISE_CLI, "--capture", folder, "--hang-after", "1", "--", *command],
                   env={**environment(case.folder, has_window=False), **MPI_ENVIRONMENT},
                   capture_output=True, timeout=2 * PATIENCE)
    return folder


def capture_four_ranks(case, *command):
    return capture(case, "sh", "-c", 'for rank in 0 1 2 3; do RANK=$rank "$@" & done; wait', "sh",
                   *command)


class Page(html.parser.HTMLParser):
    """The elements of a page: tags is a set, attributes a list of pairs, and texts a list."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts, self.open = set(), [], [], []
        self.feed(path.read_text())
        assert not self.open, self.open

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes
        if tag != "meta":
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        if data.strip():
            self.texts.append(data)


class ReportCase(Case):
    has_window = False

    def run_report(self, *words, status=0, debugger=CUDA_GDB, **options):
        done = subprocess.run([LANEWISE_CLI, "--debugger", debugger, *words],
                              env=environment(self.folder, has_window=False), capture_output=True,
                              text=True, timeout=4 * PATIENCE, **options)
        self.assert_clean(done.stderr)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def report(self, *paths, **options):
        return json.loads(self.run_report("--report", *paths, "--json", **options).stdout)

    def counting_debugger(self):
        """The real one, and a function that tells how often it has been given a dump."""
        path, runs = self.folder / "debugger", self.folder / "runs"
        path.write_text(f'#!/bin/sh\ncase "$*" in *--version*) ;; *) echo >>{runs};; esac\n'
                        f'PATH=$PATH:$(dirname {CUDA_GDB}) exec {CUDA_GDB} "$@"\n')
        path.chmod(0o755)
        return path, lambda: len(runs.read_text())
