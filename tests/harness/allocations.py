"""What the docks say of the pointers of allocations.cu, at @filled in thread 0."""
import re

DATA = "allocation #1 (Device, 4000 bytes)"


def plain(text):
    """Without the locale's separators of thousands."""
    return text and re.sub(r"(?<=\d),(?=\d)", "", text)


def in_locals(app):
    return {row["name"]: plain(row.get("allocation")) for row in app.rows("locals")}


def check_kernel(test, app):
    found = in_locals(app)
    test.assertEqual([found[name] for name in ("data", "own", "freed", "near")], [
        f"Byte 0 of {DATA}", f"Byte 3872 of {DATA}",
        "Byte 32 of allocation #2 (Device, 4 KiB), which has been freed", None])

    app.do("warp-watch own")
    test.assertEqual([plain(row["cells"][0]["allocation"]) for row in app.rows("warp-watch-1")],
                     [f"Byte {3872 + 4 * lane} of {DATA}" for lane in range(32)])

    app.do("watch own,")
    test.assertRegex(app.rows("watch-1")[0]["type"], r"^float ?\[32\]$")

    app.do("array data")
    array = app.print("array")
    test.assertEqual((array["width"], float(array["maximum"]), array["notice"]), (1000, 999, None))

    app.do("show-in-memory own + 30")
    memory = app.print("memory-1")
    test.assertEqual(plain(memory["caption"]), f"Byte 3992 of {DATA}")
    test.assertEqual((memory["rows"][0]["cells"][:2], memory["rows"][0]["beyond"]),
                     (["998", "999"], 2))
