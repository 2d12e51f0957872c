"""Reads CUDA Info and the focus."""


def page(app, name, text=""):
    """What the dock prints for a page and a filter."""
    app.do(f"info-page {name}", f"info-filter {text}")
    return app.print("cuda-info")


def cells(rows, *titles):
    return [tuple(row[title] for title in titles) for row in rows]


def shown(app, *titles):
    """Some columns of the rows that are listed now."""
    return cells(app.rows("cuda-info"), *titles)


def focus_of(app, *lines):
    """The block and thread of the focus, after the script lines."""
    status = app.do(*lines)
    return status["block"], status["thread"]
