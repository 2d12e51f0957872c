// Types of the program's own that have the names of standard and CUDA types.
struct float2 {
  double x, y;
};
struct half {
  int i;
};
struct int4 {
  int x;
  float y;
};
struct uchar2 {
  unsigned char x, y, z;
};
struct half2 {
  float x, y;
};
union double2 {
  double x;
  long y;
};
struct short2 {
  short x : 4, y : 4;
};
struct alignas(16) float3 {
  float x, y, z;
};
struct Pair {
  float2 low, high;
};
struct Polygon {
  virtual ~Polygon() {}
  long corners;
};
typedef long long int32_t;
typedef float uint8_t;
typedef int size_t;
typedef double nv_bfloat16;
typedef unsigned short float32;
typedef short uint2;
typedef float2 Point;
typedef float Row[3];
typedef float *Samples;

typedef float Real;
struct Outer {
  Real real;
};

int main() {
  Outer outer = {1.5f};
  typedef int Real;
  Real inner = 7;
  float2 points[2] = {{1.5, 2.5}, {3.5, 4.5}};
  Point *first = points;
  half halves[3] = {{7}, {-8}, {9}};
  int4 mixed[2] = {{1, 2.5f}, {3, 4.5f}};
  uchar2 triples[2] = {{1, 2, 3}, {4, 5, 6}};
  half2 twins[1] = {{0.5f, 1.5f}};
  double2 either[2] = {{1.5}, {2.5}};
  short2 packed[2] = {{1, 2}, {3, 4}};
  float3 padded[2] = {{1, 2, 3}, {4, 5, 6}};
  Pair pairs[1] = {{{1, 2}, {3, 4}}};
  Polygon polygons[1];
  int32_t big[2] = {5000000000, -5000000000};
  uint8_t fractions[2] = {0.25f, -1.5f};
  size_t sizes[2] = {-1, 2};
  nv_bfloat16 precise[2] = {0.1, 1e300};
  float32 counts[2] = {65535, 1};
  uint2 shorts[2] = {-2, 3};
  Row rows[2] = {{1, 2, 3}, {4, 5, 6}};
  Samples samples = rows[1];
  bool truths[2] = {true, false};
  long double extended[2] = {1.5L, 0.1L};
  __int128 huge[2] = {1, -1};
  wchar_t wide[2] = {L'a', -1};
  char16_t units[2] = {u'a', 0xffff};
  _Float16 small[2] = {1.5, -2};
  __complex__ float waves[2] = {1.5f, 2.5f};
  return 0; // @ready
}
