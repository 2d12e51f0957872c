"""A CMake project from its folder to a caught exception, all with the pointer."""
from pathlib import Path

from harness import line_of, needs_nvcc

from . import test_cmake

PRICES = "shop/prices.cpp"


def cursor(app):
    source = app.print("source")
    return Path(source["path"]).name, source["cursor"]


@needs_nvcc
@test_cmake.needs_cmake
class Workday(test_cmake.ShopCase):
    def test_step_in_go_to_a_definition_and_catch_a_throw(self):
        app = test_cmake.Pointer.open_and_stop(self, self.make_shop())
        app.click("window", "Step Into")
        self.wait_for_line(app, line_of(PRICES, "inside"))
        self.assertEqual(app.do()["file"], "prices.cpp")
        app.locate("locals", '"apples"')

        app.click("window", "Step Out")
        app.until(lambda: app.do()["file"], "checkout.cpp")
        app.locate("locals", "price_of returned")
        app.click("source", f"{line_of('shop/checkout.cpp', 'try')}:ice_of", button=3)
        app.menu("Go to Definition")
        app.until(lambda: cursor(app),
                  ("prices.cpp", line_of(PRICES, "definition")), patience=test_cmake.SLOW)

        app.menu("Debug", "Break on Throw")
        app.click("window", "Continue")
        self.wait_for_line(app, line_of(PRICES, "throw"))
        app.locate("window", "Exception thrown: std::invalid_argument: “no price for unicorn”.")
        app.click("window", "Continue")
        app.until(lambda: app.do()["message"], "The program exited with code 0.")
        self.assertIn("no price for unicorn", app.print("terminal")["text"])
