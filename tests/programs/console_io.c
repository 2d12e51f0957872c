/* A program that treats its arguments, its terminal and its exit status as real ones do. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITH_GPU_SECTION
/* What tells a CUDA program from another. */
__attribute__ ((section (".nv_fatbin"), used)) static const char kernels[] = "kernels";
#endif

static void
talk (void)
{
  char line[100] = "";

  puts ("*stopped,reason=\"exited-normally\"\n1^error,msg=\"no\"\n(gdb)\nname?");
  if (fgets (line, sizeof line, stdin) != NULL)
    line[strcspn (line, "\n")] = '\0';
  for (int i = 0; i < 1000000; i++) /* @heard */
    printf ("%099d\n", i);
  puts ("flood over");
}

int
main (int argc, char **argv)
{
  int answer = 42;

  for (int i = 1; i < argc; i++) /* @arguments */
    {
      for (const char *p = argv[i]; *p != '\0'; p++)
        printf ("%02x", (unsigned char) *p);
      puts (";");
    }
  printf ("SHELL=%s\n", getenv ("SHELL"));
  if (argc == 2 && strcmp (argv[1], "talk") == 0)
    talk ();
  if (argc == 2 && strcmp (argv[1], "crash") == 0)
    return *(volatile int *) (size_t) argc;
  return answer - 32;
}
