"""A Numba kernel, compiled while the script runs."""
import numpy
numpy.row_stack = numpy.vstack  # Numba needs it, and new releases of NumPy lack it.
from numba import cuda  # noqa: E402


@cuda.jit(debug=True, opt=False)
def add_square(data):
    index = cuda.grid(1)
    square = index * index  # @square
    data[index] += square  # @add
    data[index] += index + square  # @again


numbers = cuda.to_device(numpy.zeros(64, dtype=numpy.int64))
add_square[2, 32](numbers)
print("sum", numbers.copy_to_host().sum())
