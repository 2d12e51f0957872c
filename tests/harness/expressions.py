"""Makes seeded expressions over the variables of expressions.cu.

None has undefined behaviour, but for signed overflow, which both processors wrap. The generator
knows only integers from floats; every type and value is the compiler's to decide."""
import random

INTEGERS = """b c sc uc s us i large u l ul ll u16 size lane colour sign fixed small big (int)phase
bits.low bits.middle bits.high bits.whole bits.wide bits.narrow bits.flag bits_ref.low pair.y
pixel.x pixel.w given.x int_ref own_both.a near_both.tail far_both->a to_both->tail both_ref.a
to_second->tail GREEN MINUS TWO""".split()
BOUNDED = """f zero d quad.x quad.z quad.w float_ref own_both.b near_both.b to_both->b to_second->b
both_ref.b **to_pointer""".split()
INTEGER_LITERALS = """0 1 2 7 100 255 65536 2147483647 2147483648 0x7fffffff 0x80000000 0xffffffffff
0xffffffffffffffff 1u 3U 5l 9UL 11ll 13ull 017 0b101 1'000 'x' '\\n' '\\377' L'x' true false
sizeof(long) sizeof(Both) sizeof(own) sizeof(c+c)""".split()
FLOAT_LITERALS = "0.0 0.5 0.1 0.1f 1e10 3.f 2.5e-3f 16777217.0 1e-40f 0x1.8p3".split()
INTEGER_TYPES = ("bool,char,signed char,unsigned char,short,unsigned short,int,unsigned,long,"
                 "unsigned long,long long,uint8_t,int64_t,size_t").split(",")
COMPARISONS = "== != < > <= >=".split()
# Each list leads into one array of floats, and leaves room for an index of 0 to 3.
POINTERS = [
    ["far", "far_both->samples"],
    ["tile", "to_shared", "near_both.samples", "*to_pointer"],
    ["own", "to_local", "own_both.samples"],
    ["weights", "to_constant"],
    ["to_any", "to_both->samples"],
]
SLOT_INTEGERS = "b c uc s us i u l ul".split()


class Generator:
    def __init__(self, seed, on_device):
        self.random = random.Random(seed)
        self.on_device = on_device

    def pick(self, choices):
        return self.random.choice(choices)

    def index(self, depth):
        return f"({self.integer(depth - 2)}) & 3" if depth > 1 else self.pick("0123")

    def pointer(self, group):
        """Anywhere in the first half of an array."""
        name, step = self.pick(group), self.pick("01")
        return self.pick([name, name, f"({name} + {step})", f"&({name})[{step}]",
                          f"(const float *)(const char *){name}"])

    def element(self, depth):
        pointer, index = self.pointer(self.pick(POINTERS)), self.index(depth)
        return self.pick([f"({pointer})[{index}]", f"*({pointer} + ({index}))", f"*{pointer}"])

    def about_pointers(self):
        group = self.pick(POINTERS[:-1])
        one, other = self.pointer(group), self.pointer(group)
        anywhere = self.pointer(self.pick(POINTERS))
        return self.pick([
            f"({one} - {other})", f"({one} {self.pick(COMPARISONS)} {other})",
            f"({one} == {anywhere})", f"((size_t){one} - (size_t){other})",
            f"((size_t){anywhere} % 64)", f"(size_t){anywhere}",
            f"((const char *){one} - (const char *){other})", f"*(const int *){anywhere}",
            "!to_none", "(to_none != nullptr && *to_none > 0)", "(to_second == to_both)",
            "((char *)to_second - (char *)to_both)", "static_cast<Both *>(to_second)->a",
            "((Second *)to_both)->tail", "(&float_ref - own)", "(&int_ref - &matrix[1][0])",
            "(&both_ref == &near_both)",
        ])

    def integer_leaf(self, depth):
        index = self.index(depth)
        rare = [f"matrix[{index}][{self.pick('0123')}]", f"to_both->c[{index}]",
                f"near_both.c[{index}]",
                *(["threadIdx.x", "blockDim.x", "gridDim.y"] if self.on_device
                  else [f"list[{index}]", "list.size()"])]
        return self.pick(self.pick([INTEGERS, INTEGERS, INTEGERS, INTEGER_LITERALS, rare]))

    def number(self, depth):
        return self.pick([self.integer, self.integer, self.real])(depth)

    def chain(self, depth, symbols, operand):
        """Brackets only around the whole, so that precedence decides within."""
        text = operand(depth - 1)
        for _ in range(self.pick([1, 1, 2])):
            text += f" {self.pick(symbols)} {operand(depth - 1)}"
        return f"({text})"

    def integer(self, depth):
        if depth <= 0:
            return self.integer_leaf(depth)
        inner = depth - 1
        return self.pick([
            lambda: self.integer_leaf(depth),
            lambda: self.chain(depth, "+ - * & | ^ - < == &&".split(), self.integer),
            lambda: self.chain(depth, "+-*", self.integer),
            lambda: self.chain(depth, COMPARISONS + ["&&", "||"], self.number),
            lambda: f"({self.integer(inner)} {self.pick('/%')} "
                    f"(({self.integer(inner)} & 255) * {self.pick(['2', '-2'])} + 5 | 4))",
            lambda: f"({self.integer(inner)} {self.pick(['<<', '>>'])} "
                    f"({self.integer(inner)} & 15))",
            lambda: f"({self.pick('-~+!')}({self.integer(inner)}))",
            lambda: f"({self.pick(INTEGER_TYPES)}){self.integer(inner)}",
            lambda: self.pick([f"(int){self.bounded(inner)}", f"long({self.bounded(inner)} * 9)",
                               "(unsigned long)(vast * vast / vast > 0 ? fabs(vast) : 1)",
                               f"(bool){self.real(inner)}", f"(!{self.real(inner)})"]),
            lambda: f"({self.number(inner)} ? {self.integer(inner)} : {self.integer(inner)})",
            lambda: f"{self.pick(['isnan', 'isinf', 'isfinite'])}({self.real(inner)})",
            lambda: f"abs({self.pick(['i', 'sc', 'l', 'bits.middle', 's'])} - {self.pick('19')})",
            self.about_pointers,
            self.about_pointers,
        ])()

    def bounded(self, depth):
        return self.pick([self.pick(BOUNDED), self.element(depth)])

    def real(self, depth):
        leaf = self.pick([self.bounded(depth), self.bounded(depth), self.pick(FLOAT_LITERALS),
                          self.pick(["odd", "vast"])])
        if depth <= 0:
            return leaf
        inner = depth - 1
        return self.pick([
            lambda: leaf,
            lambda: self.chain(depth, "+-*/", self.real),
            lambda: f"({self.real(inner)} {self.pick('+-*/')} {self.integer(inner)})",
            lambda: f"({self.integer(inner)} {self.pick('+-*/')} {self.real(inner)})",
            lambda: f"(-({self.real(inner)}))",
            lambda: f"({self.pick(['float', 'double'])}){self.number(inner)}",
            lambda: f"({self.number(inner)} ? {self.real(inner)} : {self.integer(inner)})",
            lambda: f"({self.number(inner)} ? {self.number(inner)} : {self.real(inner)})",
            lambda: f"{self.pick(['fabs', 'fabsf'])}({self.real(inner)})",
        ])()

    def expression(self):
        return self.number(self.pick([1, 2, 2, 3]))

    def condition(self):
        """Shallow, so that the debugger is given most of them to test."""
        return self.pick([
            f"{self.number(1)} {self.pick(COMPARISONS)} {self.number(self.pick([0, 1]))}",
            f"{self.integer(0)} - {self.pick('169')} < {self.integer(0)}",
            self.chain(2, ["&&", "||", "&& !"], self.number),
        ])

    def assignment(self):
        """The member of a Slot, and its value. The debugger cannot write a GPU's bit fields."""
        members = SLOT_INTEGERS + ([] if self.on_device else ["low", "middle"])
        member, value = self.pick([
            (self.pick(members), self.integer(2)), (self.pick(members), self.integer(1)),
            (self.pick("fd"), self.number(2)), (self.pick("il"), self.bounded(1)),
            ("p", f"(float *){self.pointer(self.pick(POINTERS))}"),
        ])
        # A plain number that does not fit is refused.
        return member, f"(0, {value})"
