/* Something to step through for as long as one likes. */
struct body
{
  float position[3];
  int id;
};

int
main (void)
{
  struct body body = { { 1, 2, 3 }, 7 };
  unsigned history[8] = { 0 };
  unsigned total = 0; /* @start */

  for (unsigned turn = 0; turn < 1000000; turn++)
    {
      total += turn; /* @add */
      history[turn % 8] = total;
      body.position[turn % 3] += 0.5F;
    }
  return total == 0;
}
