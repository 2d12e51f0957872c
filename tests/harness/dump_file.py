"""Edits copies of GPU dumps. The layout is that of the toolkit's cudacoredump.h."""
import struct
from collections import namedtuple

from .tools import dump

Section = namedtuple("Section", "name type flags address offset size link info align entry_size")
HEADER = struct.Struct("<IIQQQQIIQQ")

STRINGS, MODULES = 3, 0x80000007
DEVICES, CONTEXTS, SMS, GRIDS, BLOCKS, WARPS, LANES = range(0x80000009, 0x80000010)


class DumpFile:
    def __init__(self, name):
        self.bytes = bytearray(dump(name).read_bytes())
        self.headers, = struct.unpack_from("<Q", self.bytes, 0x28)
        count, = struct.unpack_from("<H", self.bytes, 0x3c)
        self.sections = [Section(*HEADER.unpack_from(self.bytes, self.headers + i * HEADER.size))
                         for i in range(count)]

    def tables(self, kind):
        """The numbers of the sections of that type which are not empty."""
        return [number for number, section in enumerate(self.sections)
                if section.type == kind and section.size > 0]

    def put(self, kind, offset, layout, *values, entry=0):
        """Overwrites fields of an entry in the first table of that type."""
        table = self.sections[self.tables(kind)[0]]
        struct.pack_into("<" + layout, self.bytes, table.offset + entry * table.entry_size + offset,
                         *values)
        return self

    def change_header(self, number, **fields):
        self.sections[number] = self.sections[number]._replace(**fields)
        HEADER.pack_into(self.bytes, self.headers + number * HEADER.size, *self.sections[number])
        return self

    def set_architecture(self, number):
        """Of the device and of every module. It has two digits, as the original has."""
        names = min(self.sections[table].offset for table in self.tables(STRINGS))
        start = self.bytes.index(b"sm_90\0", names)
        self.bytes[start:start + 5] = b"sm_%d" % number
        for module in self.tables(MODULES):
            self.bytes[self.sections[module].offset + 0x31] = number  # in e_flags
        return self

    def remove_blocks(self):
        """Empties the tables of blocks, and drops all that belongs to their entries."""
        gone = set(self.tables(BLOCKS))
        for number, section in enumerate(self.sections):
            if number in gone:
                self.change_header(number, size=0)
            elif section.link in gone:
                gone.add(number)
                self.change_header(number, type=0, size=0, link=0)
        return self

    def save(self, path):
        path.write_bytes(self.bytes)
        return path
