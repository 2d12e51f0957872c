/* Calls that never end, whose variables have the same names in every frame. */
struct tally
{
  int turn;
  int sum;
};

static int history[16];

static int
leaf (int n)
{
  int value = n * 7;

  history[n % 16] = value; /* @leaf */
  return value;
}

static int
branch (int n, int depth)
{
  int value = n + 1000 * depth;
  int pair[2] = { n, depth };

  if (depth > 0)
    value += branch (n + 1, depth - 1); /* @branch */
  return value + leaf (pair[0] + pair[1]);
}

int
main (void)
{
  struct tally tally = { 0, 0 };

  for (int n = 0;; n = (n + 1) % 1000)
    {
      tally.turn++;
      tally.sum = branch (n, 2); /* @turn */
    }
}
