// Objects that are reached through a base class.
#include <cstring>
#include <memory>
#include <vector>

struct B {
  virtual ~B() {}
  int b = 1;
  virtual int get() { return b; }
};
struct D : B {
  int d = 2;
};
struct Other {
  virtual ~Other() {}
  int other = 3;
};
struct Both : Other, D {
  int both = 4;
};
struct Left : virtual B {
  int left = 5;
};
struct Right : virtual B {
  int right = 6;
};
struct Diamond : Left, Right {
  int diamond = 7;
};
struct Twin : B {};
struct Twins : D, Twin {};
struct Hiding : B {
  int b = 8;
};
namespace zoo {
template <typename T> struct Box : B {
  T content = 9;
};
} // namespace zoo
namespace {
struct Unnamed : B {
  int unnamed = 10;
};
} // namespace
template <unsigned long N> struct Row : B {
  int cells[N] = {};
};
struct Plain {
  int plain = 11;
};
struct Fancy : Plain {
  int fancy = 12;
};
struct Holder {
  B *pointer;
  B &reference;
};

struct Keeper : B {
  int keeper = 17;
};
namespace zoo {
struct Keeper : B {
  float namesake = 0.5f;
};
int look(B *outsider) {
  Keeper own;
  return outsider->b + own.b; // @namesake
}
} // namespace zoo

int main() {
  struct Inner : B {
    int inner = 13;
  };
  B *p = new D, *same = new B, *second = new Both, *shared_base = new Diamond;
  B *twin = static_cast<Twin *>(new Twins);
  twin->b = 15;
  Right *right = new Diamond;
  B *hiding = new Hiding, *box = new zoo::Box<long>, *unnamed = new Unnamed, *inner = new Inner;
  B *row = new Row<2>;
  const B *constant = p;
  B &reference = *second;
  Plain *plain = new Fancy;
  Holder holder = {second, *p};
  B *several[2] = {p, second};
  B plenty[2];
  std::vector<B *> list = {second, p};
  std::unique_ptr<B> unique(new Both);
  std::shared_ptr<B> shared = std::make_shared<D>();
  B *null = nullptr, *wild = (B *)16;

  long noise[8] = {0x4141414141414141, 21};
  B *garbage = (B *)noise;
  // The table of a class that is no B, and one that is a B's at another place in the object.
  B *stranger = (B *)new Other, *misplaced = (B *)(void *)new Both;
  B *sliced = new B(*p);
  // As before its construction, where a D has lain.
  B stale;
  std::memcpy((void *)&stale, (void *)p, sizeof(void *));
  plenty[1].b = 14;
  return second->get() + zoo::look(new Keeper); // @ready
}
