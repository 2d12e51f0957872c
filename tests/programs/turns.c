/* A sum that becomes a NaN in the fifth turn of a loop. */
#include <stddef.h>

struct pair
{
  int count;
  float last;
};

static float
share (float part, float whole)
{
  float ratio = part / whole; /* @share */
  return ratio;
}

int
main (int argc, char **argv)
{
  struct pair seen = { 0, 0 };
  int large[40] = { 0 };
  int *nowhere = NULL;
  float sum = 0;
  long spins = 0; /* @start */

  for (int turn = 0; turn < 8; turn++) /* @loop */
    {
      float rest = (float) (4 - turn); /* @rest */

      sum += share (rest, rest); /* @add */
      seen.count++;              /* @count */
      seen.last = rest;          /* @last */
    }

  while (argc > 1) /* @forever */
    spins++;
  return large[0] + (nowhere != NULL); /* @end */
}
