/* The library's start, and the API's events. */

#include "lw-patch-host.h"

#include <dlfcn.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Host lw_host = { .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP };

static void
begin_node (const Sanitizer_GraphNodeLaunchData *data)
{
  if (data->isGraphUpload)
    return;
  if (data->nodeType == CU_GRAPH_NODE_TYPE_KERNEL)
    lw_code_begin_launch (&data->launchData, data->launchData.hApiStream, true);
  else if (data->nodeType == CU_GRAPH_NODE_TYPE_MEMCPY)
    lw_range_note_copy (&data->memcpyData);
  else if (data->nodeType == CU_GRAPH_NODE_TYPE_MEMSET)
    lw_range_note_fill (&data->memsetData);
}

/* Any call may have waited for a kernel, and the program may abort at the sight of its results. */
static void
end_call (Sanitizer_CallbackId id, const Sanitizer_CallbackData *call)
{
  if (!lw_host.request.wants_nans && *(const CUresult *) call->functionReturnValue == CUDA_SUCCESS)
    lw_range_note_call (id, call->functionParams);
  if (!lw_host.is_exiting)
    lw_log_drain (false);
}

static void
handle_resource (Sanitizer_CallbackId id, const void *data)
{
  if (id == SANITIZER_CBID_RESOURCE_MODULE_LOADED)
    lw_code_patch_module (data);
  else if (id == SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING)
    lw_code_forget_module (data);
  else if (id == SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
    lw_code_forget_context (((const Sanitizer_ResourceContextData *) data)->context);
}

static void
on_event (void *unused, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void *data)
{
  const Sanitizer_CallbackData *call = data;
  const Sanitizer_LaunchData *launch = data;

  pthread_mutex_lock (&lw_host.lock);
  if (domain == SANITIZER_CB_DOMAIN_RESOURCE)
    handle_resource (id, data);
  else if (domain == SANITIZER_CB_DOMAIN_LAUNCH && id == SANITIZER_CBID_LAUNCH_BEGIN)
    lw_code_begin_launch (launch, launch->hStream, false);
  else if (domain == SANITIZER_CB_DOMAIN_GRAPHS && id == SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN)
    begin_node (data);
  else if (domain == SANITIZER_CB_DOMAIN_GRAPHS && id == SANITIZER_CBID_GRAPHS_LAUNCH_BEGIN)
    lw_host.graph = lw_host.n_launches + 1;
  else if (domain == SANITIZER_CB_DOMAIN_MEMCPY)
    lw_range_note_copy (data);
  else if (domain == SANITIZER_CB_DOMAIN_MEMSET)
    lw_range_note_fill (data);
  else if (domain == SANITIZER_CB_DOMAIN_DRIVER_API && call->callbackSite == SANITIZER_API_EXIT)
    end_call (id, call);
  pthread_mutex_unlock (&lw_host.lock);
}

static void
subscribe (void)
{
  static const Sanitizer_CallbackDomain domains[] = {
    SANITIZER_CB_DOMAIN_RESOURCE,   SANITIZER_CB_DOMAIN_LAUNCH, SANITIZER_CB_DOMAIN_GRAPHS,
    SANITIZER_CB_DOMAIN_DRIVER_API, SANITIZER_CB_DOMAIN_MEMCPY, SANITIZER_CB_DOMAIN_MEMSET,
  };
  /* The last two are for a range. */
  size_t count = sizeof domains / sizeof *domains - (lw_host.request.wants_nans ? 2 : 0);
  Sanitizer_SubscriberHandle handle;

  if (CHECK (sanitizerSubscribe (&handle, on_event, NULL)))
    for (size_t i = 0; i < count; i++)
      CHECK (sanitizerEnableDomain (1, handle, domains[i]));
}

/* The program's signals are for its own threads. */
static void
start_polling (void)
{
  sigset_t all;
  sigset_t before;
  pthread_t thread;

  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  pthread_create (&thread, NULL, lw_log_poll, NULL);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
}

__attribute__ ((visibility ("default"))) int
InitializeInjection (void)
{
  const char *folder = getenv (LW_PATCH_FOLDER_VARIABLE);
  const char *range = getenv (LW_PATCH_RANGE_VARIABLE);
  char path[PATH_MAX];
  Dl_info library;

  if (lw_host.out != NULL || folder == NULL || dladdr (&lw_host, &library) == 0 ||
      asprintf (&lw_host.patch, "%.*s/" LW_PATCH_FATBIN,
                (int) (strrchr (library.dli_fname, '/') - library.dli_fname),
                library.dli_fname) < 0)
    return 1;

  lw_host.pid = getpid ();
  lw_host.folder = strdup (folder);
  snprintf (path, sizeof path, "%s/%d" LW_PATCH_SUFFIX, folder, lw_host.pid);
  lw_host.out = fopen (path, "we");
  if (lw_host.out == NULL)
    return 1;

  fprintf (lw_host.out, LW_PATCH_MAGIC " %d\n", LW_PATCH_VERSION);
  lw_host.request.wants_nans =
      range == NULL ||
      sscanf (range, "%" SCNu64 "%" SCNu64 "%" SCNu64 "%" SCNu64, &lw_host.range.size,
              &lw_host.range.ordinal, &lw_host.range.offset, &lw_host.range.length) != 4;
  lw_host.request.wants_infinities = getenv (LW_PATCH_INFINITIES_VARIABLE) != NULL;
  subscribe ();
  fflush (lw_host.out);
  start_polling ();
  atexit (lw_log_finish);
  return 1;
}
