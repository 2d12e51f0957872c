/* A library that adds the name of each program that loads it to the file that WITNESS names. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__ ((constructor)) static void
note_load (void)
{
  FILE *file = fopen (getenv ("WITNESS"), "a");

  fprintf (file, "%s\n", program_invocation_short_name);
  fclose (file);
}

int
twice (int value)
{
  return 2 * value; /* @twice */
}
