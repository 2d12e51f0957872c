/* The archive's bin/NAME. It becomes lib/NAME, the archive's dynamic loader, which runs
 * libexec/NAME. It is linked statically, so that it needs nothing of the host, and is no shell
 * script, since a shell drops and adds variables. */

#include <err.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* As a shell does. */
#define EXIT_CANNOT_RUN 127

int
main (int argc, char **argv)
{
  enum
  {
    LOADER,
    OPTION,
    LIBRARY,
    PROGRAM,
    N_OWN_WORDS
  };
  char *self = realpath ("/proc/self/exe", NULL);
  char **words = calloc (N_OWN_WORDS + argc, sizeof *words);
  const char *name;
  const char *root;

  if (self == NULL || words == NULL)
    err (EXIT_CANNOT_RUN, "/proc/self/exe");
  name = basename (self);
  root = dirname (dirname (self));
  if (asprintf (&words[LOADER], "%s/lib/%s", root, name) < 0 ||
      asprintf (&words[PROGRAM], "%s/libexec/%s", root, name) < 0)
    err (EXIT_CANNOT_RUN, "%s", root);

  /* Unlike LD_PRELOAD, the option holds for this process alone. */
  words[OPTION] = "--preload";
  words[LIBRARY] = "liblanewise-environment.so";
  memcpy (words + N_OWN_WORDS, argv + 1, argc * sizeof *words);
  execv (words[LOADER], words);
  err (EXIT_CANNOT_RUN, "%s", words[LOADER]);
}
