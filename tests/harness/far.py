"""Tests of what is behind a command."""
import json
import shlex
import shutil
import subprocess

from .nodes import Node
from .projects import ProjectCase
from .ssh import Sshd
from .tools import HOST_DEBUGGER, PROGRAMS


class FarCase(ProjectCase):
    """The other machine is a container with its own processes. There, the folder self.work holds
    what self.far does here, so the same path is another file on each side."""

    def setUp(self):
        super().setUp()
        self.work, self.far, self.temporary = (self.folder / name
                                               for name in ("my work", "far", "temporary"))
        for folder in self.work, self.far, self.temporary:
            folder.mkdir()
        self.node = Node(self, "box", has_processes=True)
        self.node.mount(self.far, self.work)
        self.inside = ["env", f"TMPDIR={self.temporary}", f"XDG_CACHE_HOME={self.work}/cache"]
        self.container = shlex.join([*self.node.enter, *self.inside])

    def ssh(self, **options):
        self.server = Sshd(self, self.node, **options)
        return shlex.join([*self.server.words, *map(shlex.quote, self.inside)])

    def compile(self, name, *flags):
        """Builds a test program there, and leaves files of the same names with other content here.
        Returns the program’s path."""
        shutil.copy(PROGRAMS / name, self.far)
        source, program = self.work / name, self.work / name.split(".")[0]
        self.node.run("cc" if name.endswith(".c") else "c++", "-g", source, *flags, "-o", program)
        source.write_text("int main (void) { return 77; } /* not this one */\n" + "\n" * 99)
        subprocess.run(["cc", "-g", source, "-o", program], check=True)
        return program

    def start_via(self, command, *arguments, env=None):
        return self.start("--via", command, "--debugger", HOST_DEBUGGER, *arguments, env=env)

    def write_project(self, folder, **configuration):
        (folder / "lanewise.json").write_text(
            json.dumps({"version": 1, "configurations": [{"name": "Debug", **configuration}]}))

    def far_processes(self):
        """The names of those in the container, but for its first and its server."""
        names = self.node.run("sh", "-c", "cat /proc/[0-9]*/comm 2>/dev/null; true").split()
        return sorted(set(names) - {"python3", "sshd", "sh", "cat"})

    def assert_nothing_is_left(self, app):
        app.until(lambda: self.far_processes() + list(self.temporary.iterdir()), [])
