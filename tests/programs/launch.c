/* Writes its folder, arguments and environment to the file that REPORT names, each with a NUL. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void
put (FILE *file, char kind, const char *text)
{
  fprintf (file, "%c%s%c", kind, text, 0);
}

int
main (int argc, char **argv, char **environment)
{
  FILE *file = fopen (getenv ("REPORT"), "w");

  put (file, 'd', getcwd (NULL, 0));
  while (*argv != NULL)
    put (file, 'a', *argv++);
  while (*environment != NULL)
    put (file, 'e', *environment++);
  return fclose (file);
}
