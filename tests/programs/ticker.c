/* Runs until it is killed, and answers each line of its input with a count: something to attach to. */
#include <stdio.h>
#include <sys/prctl.h>

int
main (void)
{
  char line[100];
  int ticks = 0;

  prctl (PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  setvbuf (stdout, NULL, _IONBF, 0);
  puts ("ready");
  while (fgets (line, sizeof line, stdin) != NULL)
    printf ("%d\n", ++ticks); /* @tick */
  return 0;
}
