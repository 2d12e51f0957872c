/* With an argument it writes past its block. It always leaks that. */
#include <stdlib.h>

static void
fill (int *cells, int count)
{
  for (int i = 0; i < count; i++)
    cells[i] = i; /* @write */
}

int
main (int argc, char **argv)
{
  fill (malloc (4 * sizeof (int)), argc > 1 ? 6 : 4);
  return 0;
}
