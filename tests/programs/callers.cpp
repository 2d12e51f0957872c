// For an optimised build. A caller's variables are in registers, of which a call keeps only some.
#include <cstdlib>

volatile long sink;

__attribute__((noinline)) void stop(long a, long b, double c) {
  sink = a + b + (long)c;
  __builtin_trap();
}

__attribute__((noinline)) void overwrite(long a, long b, double c) {
  if (a != 0)
    stop(a + 1000, b + 1000, c + 1000);
  sink = 0;
}

struct Owner {
  long member = 44;
  __attribute__((noinline)) long pass(long spent, double real) {
    sink = member;
    long kept = sink;
    overwrite(spent, spent, real);
    return kept + sink;
  }
};

int main(int argc, char **) {
  Owner owner;
  return (int)owner.pass(10 + argc, 21.5 + argc);
}
