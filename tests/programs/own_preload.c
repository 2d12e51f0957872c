/* A user's own preloaded library, which wraps a call of the driver and one of libc. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

#include "stand_in_driver.h"

int
cuMemAlloc_v2 (Address *address, size_t size)
{
  printf ("allocating %zu\n", size);
  return ((__typeof__ (&cuMemAlloc_v2)) dlsym (RTLD_NEXT, "cuMemAlloc_v2")) (address, size);
}

int
dup (int fd)
{
  return ((__typeof__ (&dup)) dlsym (RTLD_NEXT, "dup")) (fd) + 1000;
}
