"""What the scenes of crashes.cu do, by its source. The checks take a report's JSON."""
from .tools import line_of

FILE = "crashes.cu"
POINTER = "0x[0-9a-f]{9,}"
CONST_FLOAT = r"\(`const float \*`\)"

# The scene: the marker of its line, its first faulting thread, and how the summary goes on.
TRACED = {
    "mixed": ("mixed", 3, f"256 GiB past argument 5 {CONST_FLOAT}"),
    "template": ("copy", 31, r"128 GiB past argument 1 \(`const short \*`\)"),
    "plain": ("plain", 0, "64 GiB past argument 2"),
    "large": ("large", 2, r"256 GiB past the pointer at byte 8 of argument 3 \(`View`\)"),
    "null": ("add", 0, f"null pointer: argument 2 {CONST_FLOAT} is null"),
    "freed": ("add", 0, f"argument 2 {CONST_FLOAT} is itself not mapped"),
    "overflow": ("column", 1, f"before argument 2 {CONST_FLOAT}: "
                              r"the index is 2\^32 too small, as after a 32-bit overflow"),
    "underflow": ("previous", 0, r"argument 1 \(`const double \*`\): the index is 2\^32 too large"
                                 ", as after an unsigned subtraction that went below zero"),
    "misaligned-pointer": ("quads", 0, f"the first at ({POINTER}4): argument 2 {CONST_FLOAT} "
                                       r"is \1, and itself not aligned to 16 bytes"),
    "misaligned-offset": ("quads", 0, f"at {POINTER}8, 8 bytes past argument 2 {CONST_FLOAT}"),
    # These look like an overflow or a bad argument, and are not.
    "negative": ("column", 0, f"7.451 GiB before argument 2 {CONST_FLOAT}"),
    "lookup": ("lookup", 5, f"7.451 GiB before argument 2 {CONST_FLOAT}"),
    "indirect": ("indirect", 0, "where the GPU has no memory"),
    "pinned": ("load", 9, f"256 GiB past argument 1 {CONST_FLOAT}"),
    "managed": ("load", 9, f"256 GiB past argument 1 {CONST_FLOAT}"),
}

# The marker, the thread, the expression and the function.
ASSERTS = {
    "assert": ("not_large", 6, 'key < size && "the key is too large"', "int check(int, int)"),
    "assert-apart": ("even", 7, "key % 2 == 0", "int check_apart(int)"),
    "assert-either": ("high", 8, "keys[threadIdx.x] < 6", "void either(const int *)"),
}

MIXED = [("letter", "char", "120 'x'"), ("shift", "short", "-7"), ("is_on", "bool", "true"),
         ("factor", "double", "2.5"), ("in", "const float *", POINTER),
         ("shape", "Shape", r"\{(0x0+3, 0x0+4|rows = 3, columns = 4)\}"),
         ("stride", "long long", str(1 << 36)), ("bias", "__half", "1.5"),
         ("mode", "Mode", "0x0+1|SCALE"), ("tint", "float4", r"\{x = 1, y = 2, z = 3, w = 4\}"),
         ("level", "unsigned char", "200"), ("out", "float *", POINTER)]

NESTED = [("load", "load"), ("sample<3>", "sample"), ("Filter::apply", "apply"),
          ("nested", "nested")]


def at(marker, file=FILE):
    return file, line_of(file, marker)


def places(frames):
    return [(frame["file"], frame["line"]) for frame in frames]


def check_traced(case, scene, report):
    marker, thread, ending = TRACED[scene]
    case.assertEqual((report["file"], report["line"]), at(marker))
    case.assertEqual(report["faulting"][0]["thread"], f"({thread},0,0)")
    case.assertRegex(report["summary"], f"{ending}(;|$)")


def check_assert(case, scene, report):
    marker, thread, expression, function = ASSERTS[scene]
    file, line = at(marker)
    case.assertEqual(report["assertion"],
                     {"expression": expression, "file": file, "line": line, "function": function})
    case.assertEqual((report["file"], report["line"]), (file, line))
    case.assertLessEqual({group["line"] for group in report["where"]}, {line, None})
    case.assertIn(f"thread ({thread},0,0) failed the assertion `{expression}`", report["summary"])


def check_mixed(case, rows):
    """The rows are the report's arguments, or those of Locals."""
    case.assertEqual([row["type"] for row in rows], [type for _, type, _ in MIXED])
    for row, (_, _, value) in zip(rows, MIXED):
        case.assertRegex(row["value"], f"^({value})$")


def check_nested(case, frames):
    """The innermost frame is the toolkit's."""
    case.assertEqual(frames[0]["function"], "__ldg")
    case.assertEqual([(frame["function"], frame["file"], frame["line"]) for frame in frames[1:5]],
                     [(function, *at(marker)) for function, marker in NESTED])
