// Data of every kind that changes, beside data that is not watched.
#include <vector>

enum Colour { RED, GREEN, BLUE };

struct Flags {
  unsigned a : 3, b : 5;
  int negative : 6;
  bool on : 1;
  Colour colour : 2;
  unsigned long long straddling : 40;
  void bump() {
    a = 7; // @method
    b += 1;
  }
};

struct Derived : Flags {};

struct Pair {
  short x, y;
};

Flags bf;
Derived derived[2];

int main() {
  typedef float size_t;
  size_t ratio = 0.5f;
  Pair pair = {1, 2};
  Derived *p = &derived[1];
  const char *text = nullptr;
  wchar_t letter = L'a';
  __int128 large = 0;
  char word[4] = "a";
  int numbers[4] = {1, 2, 3, 4};
  int &alias = numbers[3];
  std::vector<int> list;
  bf.a = 2; // @ready
  bf.b = 1;
  bf.a = 5;
  bf.negative = -3;
  bf.on = true;
  bf.colour = BLUE;
  bf.straddling = 1ULL << 39;
  p->a = 1;
  p->b = 9;
  ratio = 0.1f;
  pair.y = -7;
  text = (const char *)0x10;
  letter = L'世';
  large = -((__int128)1 << 64);
  word[2] = 'c';
  numbers[0] = 5;
  numbers[2] = 6;
  alias = 8;
  list.reserve(1);
  bf.bump();
  return 0; // @end
}
