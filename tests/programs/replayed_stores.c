/* Stands in for the scene "writers" of stores.cu where there is no GPU. Its allocations and launches
 * go to the stand-in driver. In a search it hands out the files in the folder REPLAY, which the real
 * patch has written. With an argument, it then never ends. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stand_in_driver.h"

/* The stand-in's addresses have no memory behind them. */
static float *
allocate (size_t size)
{
  Address address;

  cuMemAlloc_v2 (&address, size);
  return mmap ((void *) address, size, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
}

int
main (int argc, char **argv)
{
  float *in = allocate (1024), *room = allocate (8192), *out = allocate (1024);
  float on_host[4] = { 0 };
  const char *module;
  Function add;

  cuModuleLoadData (&module, "add:");
  cuModuleGetFunction (&add, module, "add");
  for (int launch = 1; launch <= 3; launch++)
    cuLaunchKernel (add, 4, 1, 1, 64, 1, 1, 0, NULL, NULL, NULL);

  if (getenv ("LANEWISE_SEARCH_FOLDER") != NULL) /* @end */
    system ("test -r \"$CUDA_INJECTION64_PATH\" && cp \"$REPLAY\"/* \"$LANEWISE_SEARCH_FOLDER\"; "
            "echo \"range: $LANEWISE_SEARCH_RANGE;\"");
  while (argc > 1)
    pause ();
  return 0;
}
