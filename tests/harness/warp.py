"""Reads what `print` writes about the lanes of a warp."""
import itertools


class WarpTable:
    def __init__(self, app, dock="warp-watch-1"):
        self.answer = app.print(dock)
        self.rows = self.answer["rows"]
        self.expressions = [column["expression"] for column in self.answer["columns"]]

    @classmethod
    def of(cls, app, *expressions):
        """Adds the expressions first."""
        app.do(*(f"warp-watch {expression}" for expression in expressions))
        return cls(app)

    def cells(self, expression, field):
        index = self.expressions.index(expression)
        return [row["cells"][index][field] for row in self.rows]

    def texts(self, expression):
        """Each lane's value, or <the kind of its error>."""
        return [f"<{error}>" if error else text for text, error
                in zip(self.cells(expression, "text"), self.cells(expression, "error"))]

    def pattern(self, expression):
        return self.answer["columns"][self.expressions.index(expression)]["pattern"]

    def states(self):
        """The lanes' states, as runs: [("focus", 1), ("same", 31)]."""
        runs = itertools.groupby(row["state"] for row in self.rows)
        return [(state, len(list(rows))) for state, rows in runs]


def each(formula, lanes=range(32)):
    """The texts of formula(lane)."""
    return [f"{value:g}" if isinstance(value, float) else str(value)
            for value in map(formula, lanes)]


def strips(app):
    return [(strip["line"], strip["lanes"], strip["threads"])
            for strip in app.print("source")["strips"]]


def inline_values(app):
    return [(value["line"], value["name"], value["value"], value["pattern"])
            for value in app.print("source")["values"]]


def access(app, expression=None):
    """The access pattern of Warp Watch 1, after choosing the expression if one is given."""
    if expression:
        app.do(f"access-pattern {expression}")
    return app.print("warp-watch-1")["access"]


def check_verdicts(case, app, expected):
    for expression, verdict in expected.items():
        with case.subTest(expression):
            answer = access(app, expression)
            case.assertEqual(answer["verdict"], verdict, answer["explanation"])


def grid(app, expression=None):
    """All of Grid Watch, after giving it the expression if there is one."""
    if expression:
        app.do(f"grid-watch {expression}")
    return app.print("grid-watch")


def grid_texts(app, expression=None):
    """The value in each thread of the focus block, or <the kind of its error>."""
    return [f"<{row['error']}>" if row["error"] else row["text"]
            for row in grid(app, expression)["rows"]]


def find_thread(app, condition):
    app.do(f"find-thread {condition}")
    return app.print("grid-watch")["found"]
