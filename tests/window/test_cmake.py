"""The targets of CMake and meson, a lone .cu file, and the Build menu."""
import json
import shutil
import subprocess
import unittest

from harness import HOST_DEBUGGER, PROGRAMS, line_of, meets_gtk_leaks, needs_nvcc
from harness.projects import ProjectCase
from harness.tools import find_cuda_tool

CALL = line_of("shop/checkout.cpp", "call")
AUDIT = line_of("shop/audit.cpp", "audit")
# Configuring for CUDA compiles several programs.
SLOW = 300

needs_cmake = unittest.skipUnless(shutil.which("cmake"), "cmake is not installed")


def has_kernel_variables(program):
    """Only -G describes the variables of device code."""
    cuobjdump = find_cuda_tool("cuobjdump")
    return b"tenth" in subprocess.check_output([cuobjdump, "-elf", program]).split()


def choices(app, action):
    return [row["argument"] for row in app.rows("menus") if row.get("action") == action]


class ShopCase(ProjectCase):
    def make_host_shop(self):
        """Without its kernel, the shop is configured much sooner."""
        folder = self.make_shop()
        lists = folder / "CMakeLists.txt"
        lists.write_text(lists.read_text().replace(" CUDA", "").replace(".cu", ".cpp"))
        (folder / "discount.cpp").write_text("int discount(int cents) { return cents; }\n")
        return folder

    def open(self, path, *lines):
        app = self.start("--debugger", HOST_DEBUGGER, path,
                         env={"XDG_CACHE_HOME": str(self.folder / "cache")})
        app.do(*lines)
        return app


@needs_cmake
class Pointer(ShopCase):
    def open_and_stop(self, folder):
        """From the folder to a stop in the second target, before its call of price_of()."""
        app = self.start_interactive("--debugger", HOST_DEBUGGER, folder)
        app.locate("window", "Configure This Project?")
        self.assertFalse((folder / "build").exists())
        app.click("window", "Allow")
        self.wait_for_output(app, "The project was configured", SLOW)

        app.menu("Configuration", "checkout")
        app.click("source", f"gutter:{CALL}")
        app.click("window", "Start")
        self.wait_for_output(app, "The build succeeded", SLOW)
        self.wait_for_line(app, CALL)
        return app

    @needs_nvcc
    def test_from_the_folder_to_a_stop(self):
        folder = self.make_shop()
        app = self.open_and_stop(folder)
        self.assertEqual((app.do()["file"], app.watch("fruit")), ("checkout.cpp", ['"apple"']))
        self.assertTrue(has_kernel_variables(folder / "build/lanewise-debug/checkout"))
        self.assertFalse((folder / "build/lanewise-debug/audit").exists())

    def test_the_build_menu_and_coming_back(self):
        folder = self.make_host_shop()
        program = folder / "build/lanewise-debug/checkout"
        app = self.open_and_stop(folder)
        app.click("window", "Stop Debugging")

        app.menu("Build", "Clean")
        self.wait_for_output(app, "files were removed")
        self.assertFalse(program.exists())
        app.click("window", "Build the Program")
        app.until(lambda: "succeeded" in app.do()["message"], patience=SLOW)
        built = program.stat().st_mtime_ns
        app.menu("Build", "Rebuild")
        app.until(lambda: app.print("output")["text"].count("succeeded"), 3, patience=SLOW)
        self.assertGreater(program.stat().st_mtime_ns, built)

        app.menu("Debug", "Start Without Debugging")
        app.until(lambda: app.do()["message"], "The program exited with code 0.")
        app.until(lambda: "0 arguments, 600 cents" in app.print("terminal")["text"])

        app.menu("Preset", "Release")
        app.until((folder / "build/lanewise-release/Makefile").exists, patience=SLOW)
        app.until(lambda: app.find("window", "Cancel the Build"), None)
        self.quit(app)

        app = self.start_interactive("--debugger", HOST_DEBUGGER, folder)
        app.locate("window", "Release")
        self.assertEqual(self.state(folder)["configuration"], "checkout")
        self.assertIn("Not built yet", app.do()["message"])
        self.assertNotIn("Configuring", app.print("output")["text"])

    def test_arguments_for_a_target(self):
        folder = self.make_host_shop()
        app = self.open_and_stop(folder)
        app.menu("Configuration", "Configurations…")
        self.fill(app, "Arguments", "a b")
        app.click("window", "Save")
        app.click("window", "Restart")
        app.until(lambda: app.do()["state"] == "stopped" and app.watch("argc"), ["3"], SLOW)
        self.assertEqual(json.loads((folder / "lanewise.json").read_text())["configurations"],
                         [{"name": "checkout", "target": "checkout", "arguments": ["a", "b"]}])
        self.assertEqual(choices(app, "configuration"), ["checkout", "audit"])


@needs_cmake
class Scripts(ShopCase):
    def test_nothing_runs_before_the_approval(self):
        folder = self.make_host_shop()
        self.assertEqual(self.script(["print status"], folder).returncode, 0)
        for line in "start", "build", "clean", "configure", "configuration audit":
            done = self.script([line], folder)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, "“cmake”.*needs approval")
        self.assertFalse((folder / "build").exists())

        done = self.script(["approve-all", "configuration prices"], folder)
        self.assertIn("no configuration “prices”", done.stderr)
        self.assertIn("needs approval", self.script(["start"], folder).stderr)

    def test_targets_follow_the_project(self):
        folder = self.make_host_shop()
        app = self.open(folder / "CMakeLists.txt", "approve-all")
        self.assertEqual(choices(app, "configuration"), ["audit", "checkout"])
        self.assertEqual(app.do(f"break audit.cpp:{AUDIT}", "start")["line"], AUDIT)

        with open(folder / "CMakeLists.txt", "a") as lists:
            lists.write("add_executable(again audit.cpp prices.cpp)\n"
                        "set_target_properties(again PROPERTIES OUTPUT_NAME other\n"
                        "  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin)\n")
        app.do("stop", "build")
        self.assertEqual(choices(app, "configuration"), ["again", "audit", "checkout"])
        self.assertEqual(app.do("configuration again", "start")["line"], AUDIT)
        self.assertTrue((folder / "bin/other").exists())

    def test_presets(self):
        folder = self.make_host_shop()
        presets = [
            {"name": "base", "hidden": True, "binaryDir": "${sourceDir}/$env{OUT}/${presetName}",
             "environment": {"OUT": "out"}},
            {"name": "fast", "inherits": "base", "cacheVariables": {"CMAKE_BUILD_TYPE": "Release"}},
            {"name": "windows", "inherits": "base",
             "condition": {"type": "equals", "lhs": "${hostSystemName}", "rhs": "Windows"}},
            {"name": "dev", "inherits": ["base"], "generator": "Ninja Multi-Config",
             "cacheVariables": {"CMAKE_BUILD_TYPE": {"type": "STRING", "value": "Debug"},
                                "CMAKE_CXX_FLAGS": "-DGREETING=__DATE__[0]?\\\"Hello\\\":0"}}]
        path = folder / "CMakePresets.json"
        path.write_text(json.dumps({"version": 3, "configurePresets": presets}))
        app = self.open(folder, "approve-all", "start")
        self.assertEqual(choices(app, "preset"), ["fast", "dev", "Debug", "Release"])
        self.assertIn("Hello\nA pear costs 400.", app.print("terminal")["text"])
        self.assertTrue((folder / "out/dev/Debug/audit").exists())

        path.write_text(path.read_text().replace("Hello", "Welcome"))
        app.do("start")
        self.assertIn("Welcome", app.print("terminal")["text"])
        self.assertEqual(app.do("preset fast", "start")["message"],
                         "The program exited with code 3.")
        self.assertTrue((folder / "out/fast/audit").exists())

    def test_a_mistake_in_the_project(self):
        folder = self.make_host_shop()
        (folder / "CMakeLists.txt").write_text("project(shop NONE)\nno_such_command()\n")
        done = self.script(["approve-all"], folder)
        self.assertEqual(done.returncode, 1)
        self.assertIn("CMakeLists.txt:2", done.stderr)

    def test_launch_json_names_a_program_that_is_built_elsewhere(self):
        folder = self.make_host_shop()
        (folder / ".vscode").mkdir()
        (folder / ".vscode/launch.json").write_text(json.dumps({"configurations": [{
            "type": "cuda-gdb", "program": "${workspaceFolder}/checkout", "args": ["1", "2"]}]}))
        app = self.open(folder, "approve-all", "start")
        self.assertIn("2 arguments", app.print("terminal")["text"])
        self.assertIn("code 3", app.do("configuration audit", "start")["message"])

    def test_launch_json_runs_the_chosen_target(self):
        folder = self.make_host_shop()
        (folder / ".vscode").mkdir()
        (folder / ".vscode/launch.json").write_text(json.dumps({"configurations": [{
            "name": "Launch", "type": "cppdbg", "program": "${command:cmake.launchTargetPath}",
            "args": ["${command:cmake.launchTargetFilename}", "${command:cmake.buildType}"],
            "cwd": "${command:cmake.getLaunchTargetDirectory}", "preLaunchTask": "CMake: build"}]}))
        app = self.open(folder, "approve-all", "configuration checkout",
                        f"break checkout.cpp:{CALL}", "start")
        first, second = app.watch("argv[1]", "argv[2]")
        self.assertEqual((first.split()[-1], second.split()[-1]), ('"checkout"', '"Debug"'))
        app.locate("window", "Launch: checkout")


@needs_nvcc
class OtherBuilds(ShopCase):
    def wait_for_build(self, app, *lines):
        """The script's own patience is too short for nvcc."""
        app.do("wait off", *lines)
        app.until(lambda: app.find("window", "Cancel the Build"), None, SLOW)
        return app.do("wait on")

    def test_meson(self):
        folder = self.folder / "link"
        folder.symlink_to(self.make_shop("meson.build"))
        app = self.open(folder)
        self.wait_for_build(app, "approve-all")
        self.assertEqual(choices(app, "configuration"), ["audit", "checkout"])
        status = self.wait_for_build(app, "configuration checkout", f"break checkout.cpp:{CALL}",
                                     "start")
        self.assertEqual((status["file"], status["line"]), ("checkout.cpp", CALL))
        program = folder / "build/lanewise-debug/checkout"
        self.assertTrue(has_kernel_variables(program))
        app.do("stop", "configure", "clean")
        self.assertFalse(program.exists())

    def make_lone_source(self):
        folder = self.make_project("a b")
        source = folder / "lone.cu"
        text = (PROGRAMS / "shop/discount.cu").read_text().replace('#include "shop.h"', "")
        source.write_text(text + "int main() {\nreturn discount(7);\n}\n")
        return source, len(text.splitlines()) + 2

    @meets_gtk_leaks
    def test_a_lone_file(self):
        source, line = self.make_lone_source()
        app = self.start_interactive("--debugger", HOST_DEBUGGER,
                                     env={"XDG_CACHE_HOME": str(self.folder / "cache")})
        app.menu("File", "Open Source File…")
        app.choose(source)
        app.click("source", f"gutter:{line}")
        app.key("F5")
        self.wait_for_line(app, line)
        program, = self.folder.glob("cache/lanewise/programs/*/lone")
        self.assertTrue(has_kernel_variables(program))
        self.assertEqual(list(source.parent.iterdir()), [source])
        self.assertEqual(self.script(["start"], source.with_name("gone.cu")).returncode, 1)

    def test_a_folder_of_lone_files(self):
        source, _ = self.make_lone_source()
        shutil.copy(PROGRAMS / "shop/discount.cu", source.parent)
        app = self.open(source.parent)
        self.assertEqual(choices(app, "configuration"), ["lone.cu"])
        self.assertEqual(self.wait_for_build(app, "start-without-debugging")["message"],
                         "The program exited with code 7.")
