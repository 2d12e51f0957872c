// PyTorch's tensors and accessors, in host code. Element i of `cube` holds i.
#include <ATen/ATen.h>

int main() {
  at::Tensor cube = at::arange(24, at::kFloat).reshape({2, 3, 4});
  at::Tensor turned = cube[1].t();
  at::Tensor longs = at::arange(3) * 5;
  at::Tensor halves = longs.to(at::kHalf), brains = longs.to(at::kBFloat16), flags = longs > 2;
  at::Tensor scalar = cube.sum();
  at::Tensor deep = at::arange(4, at::kInt).reshape({1, 1, 2, 1, 1, 2});
  at::Tensor sparse = longs.to_sparse(), negated = at::_neg_view(longs);
  at::Tensor undefined;
  auto accessor = cube.accessor<float, 3>();
  auto packed = turned.packed_accessor32<float, 2>();
  return 0; // @ready
}
