"""Where every warp stands, as the Warps page tells it."""


def positions(app):
    """Maps (block x, warp index) to (PC, line)."""
    app.do("info-page warps")
    return {(int(row["Block"].strip("()").split(",")[0]), int(row["Warp"])):
            (row["PC"], int(row["Source"].rpartition(":")[2] or 0))
            for row in app.rows("cuda-info")}


def lines(app):
    return {warp: line for warp, (_, line) in positions(app).items()}


def moved(before, after):
    """The warps whose PC has changed, or that are gone."""
    return {warp for warp in before if after.get(warp) != before[warp]}
