// Host memory of each format, pages with a hole between them, and matrices.
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

const int side = 1024;

struct Record {
  int id;
  float weight;
};

int main() {
  unsigned char bytes[16] = {0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1, 2, 3, 4, 5, 6, 7, 8};
  uint16_t halves[2] = {0x3e00, 0xc000};
  uint8_t quarters[2] = {0x3c, 0xc0};
  double doubles[2] = {0.1, -32};
  char text[] = "<b>&%s =SUM\xe9";
  Record records[2] = {{1, 0.5F}, {2, 1.5F}};
  std::vector<short> shorts = {-1, 2, -3};
  std::array<double, 2> pair = {0.25, 0.5};

  long page = sysconf(_SC_PAGESIZE);
  char *pages = (char *)mmap(nullptr, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset(pages, 7, 3 * page);

  int *counting = new int[side * side];
  float *matrix = new float[side * side];
  for (int i = 0; i < side * side; i++)
    matrix[i] = counting[i] = i;
  matrix[700 * side + 300] = NAN;

  int rows = 3, columns = 4, stride = 5;
  size_t pitch = stride * sizeof(float);
  float grid[3][5] = {{0, 1, 2, 3, -1}, {10, 11, INFINITY, 13, -1}, {20, NAN, 22, 23, -1}};
  float *padded = grid[0];
  int *cursor = counting;
  munmap(pages + page, page);

  counting[1] = -5; // @ready
  cursor += 100;
  grid[2][3] = 24;
  return rows + columns + pitch + *padded + *cursor == 0; // @end
}
