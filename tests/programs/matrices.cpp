// Eigen's matrices. The element in row i and column j holds 10 i + j.
#include <eigen3/Eigen/Core>

template <typename Matrix> Matrix numbered(int rows, int columns) {
  Matrix matrix(rows, columns);
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) matrix(i, j) = 10 * i + j;
  return matrix;
}

int main() {
  auto dynamic = numbered<Eigen::MatrixXd>(2, 3);
  auto fixed = numbered<Eigen::Matrix3f>(3, 3);
  auto by_rows = numbered<Eigen::Matrix<int, 2, Eigen::Dynamic, Eigen::RowMajor>>(2, 3);
  auto bounded = numbered<Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, 0, 4, 4>>(2, 2);
  auto array = numbered<Eigen::ArrayXXi>(2, 2);
  auto column = numbered<Eigen::VectorXf>(3, 1);
  auto row = numbered<Eigen::RowVector3i>(1, 3);
  Eigen::MatrixXf empty;
  Eigen::Map<Eigen::MatrixXd> mapped(dynamic.data(), 2, 2);
  return 0; // @ready
}
