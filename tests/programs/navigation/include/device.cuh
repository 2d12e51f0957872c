#pragma once

template <typename T>
__device__ T
at_most (T value, T top) // @at_most
{
  return value > top ? top : value;
}

__device__ inline float
limited (float value)
{
  return at_most (value, 4.0f); // @use-in-header
}
