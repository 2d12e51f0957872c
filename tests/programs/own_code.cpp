// The user's own functions, among calls of the standard library. An argument names a scene.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

struct Item {
  explicit Item(int weight) : weight(weight) {} // @construct
  int weight;
};
struct Pair {
  int low;
  double high;
};

size_t measure(std::string text) {
  return text.size(); // @measure
}

int twice(int n) {
  return 2 * n; // @twice
}

int add(int a, int b) {
  return a + b; // @add
}

std::string greet(const char *name) {
  return std::string("Good morning, ") + name; // @greet
}

Pair split(int n) {
  return {n, n + 0.5}; // @split
}

int steps() {
  std::vector<int> numbers = {3, 1, 2}; // @begin
  size_t length = measure(std::string("ab") + "c"); // @call
  numbers.push_back(4); // @push
  auto item = std::make_unique<Item>(7); // @make
  std::sort(numbers.begin(), numbers.end(), [](int a, int b) { // @sort
    return a < b; // @compare
  });
  std::function<int(int)> function = twice; // @sorted
  int sum = function(5); // @function
  sum += add(twice(sum), length > 100 ? measure("") : twice(1)); // @nested
  std::string greeting = greet("Ada"); // @greeting
  Pair pair = split(sum); // @pair
  sum = 0; // @reset
  printf("sum %d\n", sum); // @print
  return pair.low + item->weight > 0 ? 0 : 1; // @end
}

namespace shop {
struct Tag {
  virtual ~Tag() = default;
  long id = 1;
};
struct Missing : Tag, std::out_of_range {
  Missing() : std::out_of_range("no such shelf") {}
};
struct Coded : std::runtime_error {
  Coded() : std::runtime_error("not this text") {}
  const char *what() const noexcept override { return "code 42"; }
  int code = 42;
};
} // namespace shop

void fail(const std::string &how) {
  if (how == "standard") throw std::runtime_error("no price for \"plums\""); // @standard
  if (how == "derived") throw shop::Missing(); // @derived
  if (how == "own") throw shop::Coded(); // @own
  if (how == "number") throw 17; // @number
  if (how == "library") std::vector<int>().at(3); // @library
  if (how == "abort") abort(); // @abort
}

void promise(const std::string &how) noexcept {
  fail(how);
}

void fail_after_another() {
  try {
    throw std::logic_error("the first");
  } catch (const std::exception &) {
    throw std::range_error("the second"); // @second
  }
}

void recover() {
  try {
    throw 1;
  } catch (int) {
  }
}

int main(int argc, char **argv) {
  std::string scene = argc > 1 ? argv[1] : ""; // @main
  if (scene == "caught")
    try {
      fail(argv[2]); // @try
    } catch (...) {
      puts("caught"); // @caught
    }
  else if (scene == "quiet")
    recover(); // @quiet
  else if (scene == "noexcept") promise("standard");
  else if (scene == "thread") std::thread(fail, "standard").join();
  else if (scene == "second") fail_after_another();
  else if (scene == "pointer") std::rethrow_exception(std::make_exception_ptr(shop::Missing())); // @pointer
  else if (scene != "") fail(scene);
  return steps(); // @last
}
