/* Pointers into allocations of the stand-in driver. What it maps here is the host's own memory, so
 * that the debugger can read it. */
#include "stand_in_driver.h"

static float pool[1024];
static char large[20 << 20];

int
main (void)
{
  float *data = pool, *tail = pool + 90, *end = pool + 100, *other = pool + 200, *freed = pool + 512;
  float (*pairs)[2] = (float (*)[2]) tail;
  struct { float *member; } holder = { tail };
  char *bytes = large;

  for (int i = 0; i < 1024; i++)
    pool[i] = i;
  cuMemMap ((Address) data, 100 * sizeof (float), 0, 1, 0);
  cuMemMap ((Address) freed, 1024, 0, 2, 0);
  cuMemMap ((Address) bytes, sizeof large, 0, 3, 0);
  cuMemUnmap ((Address) freed, 1024);
  tail[10] = -1;                /* @overrun */
  cuMemUnmap ((Address) data, 400); /* @release */
  return 0; /* @released */
}
