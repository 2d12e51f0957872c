"""Reads the Memory and Array docks, and makes .npy files without NumPy."""
import ast
import struct

CODES = {"i1": "b", "u1": "B", "i2": "h", "i4": "i", "i8": "q", "u8": "Q", "f2": "e", "f4": "f",
         "f8": "d"}


def cells(memory):
    """All visible cells of a printed Memory dock, in order."""
    return [cell for row in memory["rows"] for cell in row["cells"]]


def changed_cells(memory):
    return [row["cells"][column] for row in memory["rows"] for column in row["changed"]]


def look(app, count, *lines):
    """Performs script lines, and gives Memory 1's space and first cells."""
    app.do(*lines)
    memory = app.print("memory-1")
    return memory["space"], cells(memory)[:count]


def show_array(app, expression, shape=None):
    app.do(f"array {expression}", *([f"array-shape {shape}"] if shape else []))
    return app.print("array")


def write_npy(path, dtype, shape, values, fortran_order=False):
    header = repr({"descr": dtype, "fortran_order": fortran_order, "shape": shape}).encode()
    header += b" " * (-(len(header) + 11) % 64) + b"\n"
    elements = struct.pack(f"{dtype[0].replace('|', '<')}{len(values)}{CODES[dtype[1:]]}", *values)
    path.write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + elements)
    return path


def read_npy(path):
    """Gives the type, the shape and the values."""
    data = path.read_bytes()
    start = 10 + struct.unpack("<H", data[8:10])[0]
    header = ast.literal_eval(data[10:start].decode())
    assert data[:8] == b"\x93NUMPY\1\0" and start % 64 == 0 and not header["fortran_order"], header
    values = struct.iter_unpack("<" + CODES[header["descr"][1:]], data[start:])
    return header["descr"], header["shape"], [value for value, in values]
