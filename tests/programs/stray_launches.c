/* Ranks that launch the same kernels on the stand-in driver, but for one, and then wait for ever.
 * The argument is the scene, and RANK the rank. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "stand_in_driver.h"

#define LAUNCH(kernel, blocks) cuLaunchKernel (kernel, blocks, 1, 1, 64, 1, 1, 0, NULL, NULL, NULL)

int
main (int argc, char **argv)
{
#define IS(scene) (strcmp (argv[1], scene) == 0)
  int rank = atoi (getenv ("RANK"));
  Function step, rescale;
  const char *module;
  void *context;

  cuDevicePrimaryCtxRetain (&context, 0);
  cuModuleLoadData (&module, "_Z4stepv: _Z7rescalev:");
  cuModuleGetFunction (&step, module, "_Z4stepv");
  cuModuleGetFunction (&rescale, module, "_Z7rescalev");

  for (int turn = 0; turn < (IS ("apart") && rank == 0 ? 7 : 9); turn++)
    {
      int blocks = IS ("ragged") ? 1 + rank + turn : turn == 1 && rank == 3 ? 3 : 2;

      if (turn == 4 && rank == 1)
        LAUNCH (rescale, 1); /* @rescale */
      LAUNCH (step, blocks); /* @step */
    }
  pause (); /* @pause */
  return 0;
}
