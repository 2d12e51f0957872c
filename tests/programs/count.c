/* A host program to step through. */
#include <stdio.h>

struct point
{
  int x;
  float y;
};

static int
square (int n)
{
  int result = n * n; /* @square */
  return result;
}

int
main (int argc, char **argv)
{
  struct point origin = { 3, 0.1F };
  int squares[5] = { 0 };
  int total = 0; /* @start */

  for (int i = 0; i < 5; i++)
    {
      squares[i] = square (i); /* @call */
      total += squares[i];     /* @add */
    }

  printf ("total %d, x %d, %d arguments\n", total, origin.x, argc - 1); /* @print */
  return argv[1] != NULL ? 10 : 0;
}
