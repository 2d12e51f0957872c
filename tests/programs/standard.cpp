// The containers and wrappers of the standard library.
#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <complex>
#include <cstring>
#include <deque>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <span>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

struct Point {
  int x, y;
};
struct alignas(64) Aligned {
  int id;
};
struct Counted {
  int *count;
  void operator()(Point *point) const { ++*count, delete point; }
};
struct Path : std::vector<int> {
  int _M_impl = -1;
};
struct Route : Path {};
struct Legs : Path {
  size_t size() const { return Path::size() - 1; }
};
struct Register : std::map<int, int> {};
using Ages = std::map<std::string, int>;

template <typename T, int N> T scaled(T value) {
  return value * N; // @template
}

int sequences() {
  std::vector<int> numbers = {10, 20, 30}, none;
  std::vector<Point> points = {{1, 2}, {3, 4}};
  std::vector<bool> bits(70);
  bits[1] = bits[69] = true;
  std::bitset<4> mask(0b0110);
  std::array<float, 3> triple = {0.5f, 1.5f, 2.5f};
  std::array<int, 0> nothing;
  std::span<int> tail(numbers.data() + 1, 2);
  std::span<float, 3> fixed(triple);
  std::initializer_list<int> listed = {4, 5};
  std::deque<int> queue;
  for (int i = 0; i < 500; i++) queue.push_back(i), queue.push_front(-i - 1);
  std::list<std::string> words = {"one", "two", "three"};
  std::list<Aligned> aligned = {{7}, {8}};
  std::forward_list<short> forward = {3, 2, 1};
  std::stack<int> stack({1, 2, 3});
  std::priority_queue<int> heap;
  heap.push(1), heap.push(9);
  std::string text = "abc", sentence = "longer than fifteen bytes";
  std::wstring wide = L"wide";
  std::string_view part = std::string_view(sentence).substr(7, 4);
  Path path;
  path.push_back(6);
  Route route;
  Legs legs;
  route.assign({7, 8}), legs.assign({7, 8});
  Register owners;
  owners[4] = legs.size();
  auto second = numbers.begin() + 1;
  auto last = numbers.rbegin();
  auto word = std::next(words.begin());
  auto middle = queue.begin() + 700;
  auto link = forward.begin();
  auto bit = bits.begin() + 69;
  return 0; // @sequences
}

int associations() {
  Ages ages = {{"one", 1}, {"two", 2}, {"a key that is too long to be inline", 3}}, nobody;
  std::map<int, Point> places = {{-5, {1, 2}}, {7, {3, 4}}};
  std::map<double, std::vector<int>> bins = {{0.5, {1}}, {1.5, {2, 3}}};
  std::map<unsigned char, int> bytes = {{1, 10}};
  std::multimap<int, int> repeats = {{1, 10}, {1, 11}};
  std::set<int> primes = {7, 2, 5, 3};
  std::multiset<char> letters = {'b', 'a', 'b'};
  std::unordered_map<std::string, double> weights = {{"light", 0.25}};
  std::unordered_map<long, long> squares;
  for (long i = 0; i < 300; i++) squares[i] = i * i;
  std::unordered_set<int> lonely = {42};
  auto it = ages.find("two"), end = ages.end();
  auto prime = primes.begin();
  auto square = squares.find(12), missing = squares.end();
  std::string key = "two";
  return 0; // @associations
}

int wrappers() {
  int count = 0, limit = 8;
  std::optional<int> some = 5, none;
  std::optional<std::optional<int>> hollow(std::in_place);
  std::optional<Point> corner = Point{8, 9};
  std::variant<int, std::string, Point> number = 3, word = "text", point = Point{5, 6};
  std::tuple<int, double, std::string> record = {1, 2.5, "three"};
  std::tuple<int, int, std::tuple<int>> twins = {4, 5, {6}};
  std::pair<int, char> pair = {1, 'p'};
  auto owned = std::make_unique<Point>(Point{1, 2});
  std::unique_ptr<int[]> many(new int[3]{4, 5, 6});
  std::unique_ptr<Point, Counted> counted(new Point{3, 4}, Counted{&count});
  std::unique_ptr<int> null;
  auto shared = std::make_shared<Point>(Point{5, 6}), twin = shared;
  std::weak_ptr<Point> weak = shared, expired = std::make_shared<Point>();
  std::atomic<int> counter = 41;
  std::atomic<bool> flag = true;
  std::atomic<float> total = 1.5f;
  std::atomic<int *> cursor = &limit;
  std::complex<double> root(1.5, -2);
  std::complex<float> unit(0, 1);
  auto reference = std::ref(limit);
  auto lambda = [limit, &count](int n) { return n + limit + count; };
  return lambda(0) - 8; // @wrappers
}

// Storage that holds no object, and objects whose links are broken.
template <typename T> union Raw {
  Raw(int byte) { std::memset(static_cast<void *>(this), byte, sizeof *this); }
  ~Raw() {}
  T object;
};

int damage() {
  Raw<std::vector<int>> vector(0x11);
  Raw<std::string> string(0x11);
  Raw<Ages> map(0x11), zeroed(0);
  Raw<std::list<int>> list(0x11);
  Raw<std::deque<int>> deque(0x11);
  Raw<std::unordered_set<int>> table(0x11);
  Raw<std::optional<int>> optional(0x11);
  Raw<std::variant<int, float>> variant(0x11);
  auto &ring = *new std::forward_list<int>{1, 2, 3};
  std::next(ring.begin(), 2)._M_node->_M_next = ring.begin()._M_node;
  auto &tangled = *new std::set<int>{1, 2, 3};
  auto first = const_cast<std::_Rb_tree_node_base *>(tangled.begin()._M_node);
  first->_M_right = first->_M_parent;
  return 0; // @damage
}

int large(int count) {
  std::map<int, int> doubles;
  std::list<int> chain;
  for (int i = 0; i < count; i++) {
    chain.push_back(i); // @grow
    doubles.emplace_hint(doubles.end(), i, 2 * i);
  }
  return 0; // @large
}

// The same map, with its nodes all over the heap.
int scattered(int count) {
  std::vector<int> keys(count);
  std::iota(keys.begin(), keys.end(), 0);
  std::shuffle(keys.begin(), keys.end(), std::mt19937());
  std::map<int, int> doubles;
  for (int key : keys) doubles[key] = 2 * key;
  return 0; // @scattered
}

// Twenty containers, and a loop to step in.
int crowded() {
  std::vector<int> a = {1, 2, 3}, b = a, c = a, d = a;
  std::vector<std::string> e = {"one", "two"};
  std::string f = "text", g = "longer than fifteen bytes";
  std::map<int, int> h = {{1, 2}, {3, 4}}, i = h;
  Ages j = {{"one", 1}};
  std::unordered_map<int, float> k = {{1, 0.5f}};
  std::set<int> l = {1, 2, 3};
  std::list<int> m = {1, 2, 3};
  std::deque<int> n = {1, 2, 3};
  std::array<float, 4> o = {};
  std::optional<int> p = 1;
  std::variant<int, float> q = 2;
  std::tuple<int, float> r = {1, 2};
  auto s = std::make_unique<Point>();
  auto t = std::make_shared<Point>();
  for (;;) {
    a[0]++; // @crowded
    b[0]++;
  }
}

int main(int argc, char **argv) {
  if (argc > 2) return crowded();
  if (argc > 1) return large(std::stoi(argv[1])) + scattered(std::stoi(argv[1]));
  return sequences() + associations() + wrappers() + damage() + scaled<long, 3>(0);
}
