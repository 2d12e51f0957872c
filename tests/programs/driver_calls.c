/* Calls the stand-in driver. One scene an argument. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "stand_in_driver.h"

static const char *module;
static Function scale, idle;
static Address in, out;

static int
launch (int count, Stream stream)
{
  float factor = 1.5f;
  void *arguments[] = { &in, &out, &count, &factor };

  return cuLaunchKernel (scale, 4, 2, 1, count, 1, 1, 64, stream, arguments, NULL); /* @launch */
}

static void
kinds (void)
{
  Address managed, async, mapped = 0x7d0000000000;
  Stream stream;
  void *host;

  cuStreamCreateWithPriority (&stream, 1, -2); /* @stream */
  cuMemAllocManaged (&managed, 300, 1);        /* @managed */
  cuMemAlloc_v2 (&async, 0);
  cuMemAllocAsync (&async, 400, stream); /* @async */
  cuMemAllocHost_v2 (&host, 500);        /* @host */
  cuMemMap (mapped, 4096, 0, 1, 0);      /* @mapped */
  cuMemMap (mapped + 4096, 4096, 0, 2, 0);
  launch (32, NULL); /* @first */
  launch (2000, NULL);
  cuLaunchKernel (idle, 1, 1, 1, 8, 8, 1, 0, stream, NULL, NULL); /* @second */
  cuCtxSynchronize ();
  cuMemFreeAsync (async, stream); /* @free_async */
  cuMemUnmap (mapped, 8192);      /* @unmap */
  cuMemFree_v2 (in + 1);
  cuMemFree_v2 (in);           /* @free_in */
  launch (64, stream);         /* @third */
  cuStreamDestroy_v2 (stream); /* @destroy_stream */
  cuModuleUnload (module);     /* @listed */
}

static void
graph (void)
{
  void *arguments[] = { &out, &out, &(int){ 7 }, &(float){ 2 } };
  Graph graph, executable;
  Stream stream;
  Node nodes[2];

  cuStreamCreateWithPriority (&stream, 0, 0);
  cuStreamBeginCapture_v2 (stream, 0);
  launch (16, stream); /* @capture */
  cuLaunchKernel (idle, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL);
  cuStreamEndCapture (stream, &graph);
  cuGraphInstantiateWithFlags (&executable, graph, 0); /* @instantiate */
  cuGraphLaunch (executable, stream);                  /* @replay */
  cuGraphGetNodes (graph, nodes, &(size_t){ 2 });
  cuGraphExecKernelNodeSetParams_v2 ( /* @set_node */
      executable, nodes[0], &(KernelParameters){ scale, { 9, 1, 1 }, { 7, 1, 1 }, 0, arguments });
  cuGraphLaunch (executable, stream);
  launch (32, stream); /* @after_graph */

  /* A graph allocates this anew at each launch. */
  cuStreamBeginCapture_v2 (stream, 0);
  cuMemAllocAsync (&in, 123, stream);
  cuStreamEndCapture (stream, &graph);
  cuMemFreeAsync (in, stream);
  cuMemFreeAsync (in, stream);
}

/* As the runtime finds the driver's functions. */
static void
lookups (void)
{
  void *driver = dlopen ("libcuda.so.1", RTLD_NOW);
  __auto_type find = (__typeof__ (&cuGetProcAddress_v2)) dlsym (driver, "cuGetProcAddress_v2");
  __typeof__ (&cuMemAlloc_v2) allocate = dlsym (driver, "cuMemAlloc_v2");
  __typeof__ (&cuLaunchKernel) run;
  Address address;

  allocate (&address, 10); /* @by_dlsym */
  find ("cuGetProcAddress", (void **) &find, 13000, 0, NULL);
  find ("cuMemAlloc", (void **) &allocate, 13000, 0, NULL);
  allocate (&address, 20); /* @by_lookup */
  find ("cuLaunchKernel", (void **) &run, 13000, 2, NULL);
  run (idle, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL); /* @per_thread */
  find ("cuMemAllocLater", (void **) &allocate, 13000, 0, NULL);
  printf ("%d ", allocate (&address, 30)); /* @unknown */
  printf ("%#lx\n", address);
} /* @looked_up */

/* Prints the microseconds that a turn takes. */
static void
loop (long n_turns, int allocates)
{
  struct timespec start, end;

  cuMemFree_v2 (in); /* @early_free */
  clock_gettime (CLOCK_MONOTONIC, &start);
  for (long turn = 0; turn < n_turns; turn++)
    {
      Address scratch = 0;

      if (allocates)
        cuMemAlloc_v2 (&scratch, 8);
      launch (1 + turn % 1000, NULL); /* @turn */
      if (allocates == 1)
        cuMemFree_v2 (scratch);
    }
  clock_gettime (CLOCK_MONOTONIC, &end);
  fprintf (stderr, "%f\n",
           ((end.tv_sec - start.tv_sec) * 1e6 + (end.tv_nsec - start.tv_nsec) / 1e3) / n_turns);
} /* @looped */

static void *
work (void *unused)
{
  for (int i = 0; i < 500; i++)
    launch (i % 10 == 0 ? 2000 : 32, NULL); /* @worker */
  return NULL;
}

static void
on_alarm (int number)
{
  cuCtxSynchronize ();
}

/* Forks while other threads are in the recorder, and while signals come. */
static void
threads (void)
{
  pthread_t workers[4];

  signal (SIGALRM, on_alarm);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 100 }, { 0, 100 } }, NULL);
  for (int i = 0; i < 4; i++)
    {
      pthread_create (&workers[i], NULL, work, NULL);
      if (fork () == 0)
        _exit (cuMemAlloc_v2 (&in, 77)); /* @child */
    }
  for (int i = 0; i < 4; i++)
    pthread_join (workers[i], NULL);
  while (wait (NULL) > 0)
    ;
  signal (SIGALRM, SIG_IGN);
} /* @joined */

static void
fiber (void)
{
  launch (32, NULL); /* @in_fiber */
}

/* Frames that are found through the frame pointer, and a stack that ends in none. */
static void
odd_frames (int size)
{
  static char stack[1 << 16];
  _Alignas (256) volatile char aligned[256] = { 0 };
  volatile char sized[size];
  ucontext_t main_context, context;

  sized[0] = aligned[0];
  launch (32 + sized[0], NULL); /* @odd_frame */
  getcontext (&context);
  context.uc_stack = (stack_t){ stack, 0, sizeof stack };
  context.uc_link = &main_context;
  makecontext (&context, fiber, 0);
  swapcontext (&main_context, &context);
}

/* What the recorder must leave as it is. */
static void
surroundings (void)
{
  errno = EDOM;
  launch (32, NULL);
  printf ("errno %d, descriptor %d, error %s\n", errno, dup (0), dlerror ());
  printf ("absent %p\n", dlsym (RTLD_DEFAULT, "cuLaunchGrid"));
  for (char **variable = environ; *variable != NULL; variable++)
    if (strncmp (*variable, "LD_PRELOAD", 10) == 0 || strstr (*variable, "RECORDER") != NULL)
      puts (*variable);
}

int
main (int argc, char **argv)
{
#define IS(scene) (argc > 1 && strcmp (argv[1], scene) == 0)
  void *context;

  cuDevicePrimaryCtxRetain (&context, 0);
  cuModuleLoadData (&module, "_Z5scalePKfPfif:8844 idle:");  /* @load */
  cuModuleGetFunction (&scale, module, "_Z5scalePKfPfif");   /* @get_scale */
  cuModuleGetFunction (&idle, module, "idle");
  cuMemAlloc_v2 (&in, 4 << 20); /* @allocate_in */
  cuMemAlloc_v2 (&out, 1000);   /* @allocate_out */

  if (IS ("kinds"))
    kinds (); /* @call_kinds */
  if (IS ("graph"))
    graph ();
  if (IS ("lookups"))
    lookups ();
  if (IS ("launches") || IS ("churn") || IS ("leak"))
    loop (atol (argv[2]), IS ("churn") ? 1 : IS ("leak") ? 2 : 0);
  if (IS ("threads"))
    threads ();
  if (IS ("frames"))
    odd_frames (argc * 100); /* @call_frames */
  if (IS ("surroundings"))
    surroundings ();
  if (IS ("reset"))
    cuDevicePrimaryCtxReset_v2 (0); /* @reset */
  if (IS ("system"))
    system ("env | grep -c -e LD_PRELOAD -e RECORDER");
  if (IS ("crash"))
    raise (launch (32, NULL) + SIGKILL);
  printf ("checksum %#lx\n", stand_in_checksum ()); /* @end */
  return 0;
}
