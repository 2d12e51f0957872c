// Host variables of each kind, among them those that are hard on a debugger's front end.
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <unistd.h>
#include <vector>

#define BUMP (calls += 1)
#define TWICE(x) ((x) * 2)

struct Node {
  int value;
  Node *next;
};

struct Base {
  int id;
};

struct Shape : Base {
  union {
    int sides;
    unsigned bits;
  };
  double area;
  unsigned flag : 3;
};

enum Colour { RED, GREEN };

int big[10000000];
int calls;

int count_call() { return ++calls; }

int never_return() {
  for (;;)
    sleep(1);
}

// Its vector is not constructed yet at the first line, and seems huge in what soil() left.
int fresh() {
  int early = 1; // @fresh
  std::vector<std::vector<int>> unborn(1);
  return early + (int)unborn.size();
}

void soil() {
  volatile long junk[64];
  for (int i = 0; i < 64; i++)
    junk[i] = (long)big + (i % 3) * 24000000L;
}

void nothing() {
  calls += 0; // @nothing
}

int main() {
  for (int i = 0; i < 10000000; i++)
    big[i] = i;
  int n = 255;
  const int fixed = 42;
  float ratio = 0.1F;
  char letter = 'A';
  bool ready = true;
  Colour colour = GREEN;
  int small[5] = {10, 11, 12, 13, 14};
  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  int *p = small;
  int *null = nullptr;
  int &alias = small[1];
  const char *markup = "<b>&%s</b>";
  char formula[] = "=SUM(A1)";
  const char *broken = "caf\xe9 \xc3\xa9\n";
  Node first = {1, nullptr}, second = {2, &first};
  Shape shape = {};
  std::string text = "hello";
  std::vector<int> numbers(250, 7);
  std::vector<std::vector<int>> nested(300, std::vector<int>(300, 3));
  std::map<std::string, int> ages = {{"ada", 36}};
  std::unique_ptr<int> owned(new int(9));
  first.next = &second;
  shape.id = 5;
  shape.sides = 4;
  shape.area = 2.5;
  shape.flag = 6;
  for (int i = 0; i < 250; i++)
    numbers[i] = 7; // @fill

  n += 1; // @ready
  small[2] = n;
  {
    float n = 1.5F;
    ratio += n; // @shadow
  }
  soil();
  fresh();
  nothing();
  return n + fixed + letter + ready + colour + grid[0][0] + *p + !null + alias + *markup + // @end
         *formula + *broken == 0;
}
