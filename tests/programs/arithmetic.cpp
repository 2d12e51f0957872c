// Where the debugger's arithmetic, literals and names differ from those of C++.
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

enum Colour { RED, GREEN };
enum Fixed : unsigned { NONE, SOME };
struct Bits { unsigned low : 3; int mid : 5; struct { unsigned low; } inner; };
struct Base { unsigned inherited : 2; };
struct Limits { int floor; int ceil[2]; };

struct Counter : Base {
  unsigned own : 4;
  int read() {
    return own + inherited; // @method
  }
};

template <typename T> double halve(T value) {
  return value / 2; // @halve
}

int calls;
int next_number() { return ++calls; }

int main() {
  Bits bf = {5, -3, {5}};
  Counter counter = {{1}, 2};
  Colour colour = RED;
  Fixed fixed = NONE;
  int abs = 4;
  Limits fmod = {7, {8, 9}};
  std::vector<int> v = {0, 0, 0};
  std::unique_ptr<int> none;
  const char *names[] = {"zero", "one", "two", "three"};
  double d = 1;
  float f = 1;
  long double e = 1;
  unsigned long ul = 1;
  __int128 wide = 1;
  int n = 1;
  char c = 'a';
  wchar_t w = L'a';
  const char *text = names[1];
  const int limit = 3;

  printf("%d\n", counter.read() + abs + fmod.floor + limit); // @ready
  printf("%g %g %.21Lg %lu %d %d %d %d %s\n", d, f, e, ul, int(wide >> 100), n, c, w, text); // @show
  for (int i = 0; i < 4; i++) {
    bf.low = 3 - i;
    v[1] = i;
    colour = Colour(i % 2);
    fixed = Fixed(i % 2);
    n = halve(i) + halve(i + 0.5) + halve(Colour(i % 2)); // @loop
  }
  return 0;
}
