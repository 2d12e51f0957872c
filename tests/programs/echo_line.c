/* Repeats a line of its input, and exits with its length. The line "crash" does that. */
#include <stdio.h>
#include <string.h>

int
main (int argc, char **argv)
{
  char line[80] = "";
  int length = scanf ("%79[^\n]", line) == 1 ? (int) strlen (line) : 0;

  if (strcmp (line, "crash") == 0)
    *(volatile int *) 0 = length; /* @crash */
  printf ("read %s\n", line); /* @print */
  return length;
}
