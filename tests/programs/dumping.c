/* Launches on the stand-in driver, and hands out a recorded dump as the real one would write it:
 * once, and then it aborts. Usage: dumping SCENE DUMP */

#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stand_in_driver.h"

static const char *dump;

static char *
get_path (const char *variable)
{
  const char *pattern = getenv (variable), *pid = strstr (pattern, "%p");
  char *path;

  return asprintf (&path, "%.*s%d%s", (int) (pid - pattern), pattern, getpid (), pid + 2) > 0 ? path
                                                                                              : NULL;
}

static void
write_dump (void)
{
  static char chunk[65536];
  FILE *in = fopen (dump, "r"), *out = fopen (get_path ("CUDA_COREDUMP_FILE"), "w");

  for (size_t size; (size = fread (chunk, 1, sizeof chunk, in)) > 0;)
    fwrite (chunk, 1, size, out);
  fclose (in);
  fclose (out);
  abort ();
}

static void *
serve_requests (void *pipe)
{
  char request[4096];

  pthread_setname_np (pthread_self (), "cuda-EvtHandlr");
  if (read (*(int *) pipe, request, sizeof request) > 0)
    write_dump ();
  return NULL;
}

int
main (int argc, char **argv)
{
#define IS(scene) (strcmp (argv[1], scene) == 0)
  const char *module;
  pthread_t thread;
  Function idle;
  int pipe;

  dump = argv[2];
  mkfifo (get_path ("CUDA_COREDUMP_PIPE"), 0600);
  pipe = open (get_path ("CUDA_COREDUMP_PIPE"), O_RDWR);
  pthread_create (&thread, NULL, serve_requests, &pipe);

  cuModuleLoadData (&module, "idle:");
  cuModuleGetFunction (&idle, module, "idle");
  for (int i = 0; i < (IS ("launches") ? 15 : 1); i++)
    {
      cuLaunchKernel (idle, 3, 1, 1, 32, 1, 1, 0, NULL, NULL, NULL); /* @launch */
      usleep (200000);
    }
  if (IS ("fault"))
    write_dump (); /* @fault */
  if (IS ("crash"))
    *(volatile int *) NULL = 1;
  if (IS ("wait") && puts ("waiting") > 0 && fflush (stdout) == 0)
    getchar (); /* @wait */
  return IS ("error");
}
