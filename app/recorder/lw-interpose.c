/* A program reaches the driver in three ways: by linking to it, through dlsym(), and through
 * cuGetProcAddress(), which is what the runtime does. For the first, this library exports the
 * driver's names. For the others it hands out stubs, each of which stands for one function. */

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

#include "recorder/lw-calls.h"
#include "recorder/lw-stack.h"

#define CUDA_ERROR_NOT_FOUND 500
#define LOOKUP_PER_THREAD 2
#define MAX_NAME 64

#define WORDS(type)                                                                                \
  type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k, type l,  \
      type m, type n

typedef int (*AnyFunc) (WORDS (uintptr_t));
typedef void *(*DlsymFunc) (void *handle, const char *name);

typedef struct
{
  AnyFunc function;
  const LwHook *hook;
  bool is_per_thread;
  LwHook unknown; /* the hook, if the call is not in the list */
  char name[MAX_NAME];
} Binding;

enum
{
#define HOOK(name, ...) INDEX_##name,
#include "recorder/lw-hook-list.h"
  N_HOOKS
};

static const LwHook hooks[] = {
#define HOOK(name, ...) { #name, __VA_ARGS__ },
#include "recorder/lw-hook-list.h"
};

/* A call with such a name that is not in the list makes the record incomplete. */
static const char *const families[] = {
  "cuGraphInstantiate", "cuGraphLaunch",  "cuLaunch",     "cuLibraryLoad",  "cuMemAlloc",
  "cuMemFree",          "cuMemHostAlloc", "cuModuleLoad", "cuStreamCreate",
};

/* Keeps the driver's calls to itself, a signal handler's and those of another preloaded library
 * from being recorded as well. */
static LW_THREAD_LOCAL bool is_in_call;

/* Another preloaded library's, or libc's. */
static DlsymFunc
get_next_dlsym (void)
{
  static DlsymFunc next;

  if (__atomic_load_n (&next, __ATOMIC_RELAXED) == NULL)
    {
      DlsymFunc libc = dlvsym (RTLD_NEXT, "dlsym", LW_GLIBC_BASE);

      __atomic_store_n (&next, libc (RTLD_NEXT, "dlsym"), __ATOMIC_RELAXED);
    }
  return next;
}

void *
lw_find_symbol (void *handle, const char *name)
{
  DlsymFunc libc = dlvsym (RTLD_NEXT, "dlsym", LW_GLIBC_BASE);
  void *symbol = libc (handle, name);

  if (symbol == NULL)
    dlerror ();
  return symbol;
}

static void
run_hook (LwHookFunc func, LwCall *call)
{
  int saved = errno;

  if (func != NULL && !__atomic_load_n (&lw_recorder.is_off, __ATOMIC_RELAXED))
    func (call);
  errno = saved;
}

static void
prepare (LwCall *call)
{
  if (call->hook->name[0] == 'c')
    lw_driver_prepare ();
  lw_python_prepare ();
}

static int
dispatch (AnyFunc function, const LwHook *hook, bool has_per_thread_stream, LwCall *call)
{
  const uintptr_t *w = call->arguments;
  bool is_outermost = !is_in_call;

  call->hook = hook;
  call->is_per_thread = has_per_thread_stream;
  is_in_call = true;
  if (is_outermost)
    {
      run_hook (prepare, call);
      run_hook (call->hook->before, call);
    }
  call->result = function (w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11],
                           w[12], w[13]);
  if (is_outermost)
    run_hook (call->result == 0 ? call->hook->after : call->hook->after_failure, call);
  is_in_call = !is_outermost;
  return call->result;
}

static bool
starts_with (const char *text, const char *prefix)
{
  return strncmp (text, prefix, strlen (prefix)) == 0;
}

static bool
is_per_thread (const char *name)
{
  return strstr (name, "_pt") != NULL;
}

static bool
is_ours (const void *address)
{
  Dl_info ours;
  Dl_info info;

  return dladdr (address, &info) && dladdr (hooks, &ours) && info.dli_fbase == ours.dli_fbase;
}

/* Among what @object, which is loaded, and its dependencies define. */
static void *
find_in_object (const char *object, const char *name)
{
  void *handle = dlopen (object, RTLD_LAZY | RTLD_NOLOAD);
  void *symbol = handle != NULL ? lw_find_symbol (handle, name) : NULL;

  if (handle == NULL)
    dlerror ();
  return symbol != NULL && !is_ours (symbol) ? symbol : NULL;
}

/* Part of the name of the library that defines @name. */
static const char *
get_library (const char *name)
{
  return name[0] == 'c' ? "libcuda.so" : name[0] == 'n' ? "libnvrtc.so" : "libc10";
}

/* Replaces the part of a name at @data by the whole. */
static int
find_loaded (struct dl_phdr_info *info, size_t size, void *data)
{
  const char **name = data;

  if (strstr (info->dlpi_name, *name) == NULL)
    return 0;
  *name = info->dlpi_name;
  return 1;
}

/* What @caller would be bound to without the recorder, or NULL. A Python extension's dependencies
 * are not in the global scope, and each may have its own version of NVRTC. */
static void *
find_original (const char *name, const void *caller)
{
  const char *library = get_library (name);
  int saved = errno;
  void *next = lw_find_symbol (RTLD_NEXT, name);
  void *function = name[0] != 'n' ? next : NULL;
  Dl_info info;

  if (function == NULL && dladdr (caller, &info))
    function = find_in_object (info.dli_fname, name);
  if (function == NULL)
    function = next;
  if (function == NULL && dl_iterate_phdr (find_loaded, &library))
    function = find_in_object (library, name);
  errno = saved;
  return function;
}

static int
dispatch_exported (size_t index, const void *caller, LwCall *call)
{
  static AnyFunc originals[N_HOOKS];
  const char *name = hooks[index].name;
  AnyFunc function = __atomic_load_n (&originals[index], __ATOMIC_RELAXED);

  if (function == NULL || index == INDEX_nvrtcCreateProgram)
    __atomic_store_n (&originals[index], function = find_original (name, caller), __ATOMIC_RELAXED);
  if (function == NULL)
    return CUDA_ERROR_NOT_FOUND;
  return dispatch (function, &hooks[index], name[0] == 'c' && is_per_thread (name), call);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define HOOK(name, ...)                                                                            \
  LW_EXPORT int name (WORDS (uintptr_t));                                                          \
  int name (WORDS (uintptr_t))                                                                     \
  {                                                                                                \
    return dispatch_exported (INDEX_##name, __builtin_return_address (0),                          \
                              &(LwCall){ { WORDS () } });                                          \
  }
#include "recorder/lw-hook-list.h"
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* The stubs are numbered in octal. */
#define EIGHT(X, n) X (n##0) X (n##1) X (n##2) X (n##3) X (n##4) X (n##5) X (n##6) X (n##7)
#define THIRTY_TWO(X, n, a, b, c, d) EIGHT (X, n##a) EIGHT (X, n##b) EIGHT (X, n##c) EIGHT (X, n##d)
#define SIXTY_FOUR(X, n) THIRTY_TWO (X, n, 0, 1, 2, 3) THIRTY_TWO (X, n, 4, 5, 6, 7)
#define ALL_STUBS(X) SIXTY_FOUR (X, 00) SIXTY_FOUR (X, 01) SIXTY_FOUR (X, 02)
#define N_STUBS 192

static Binding bindings[N_STUBS];
static size_t n_bindings;

#define DEFINE_STUB(number)                                                                        \
  static int stub_##number (WORDS (uintptr_t))                                                     \
  {                                                                                                \
    return dispatch (bindings[number].function, bindings[number].hook,                             \
                     bindings[number].is_per_thread, &(LwCall){ { WORDS () } });                   \
  }
ALL_STUBS (DEFINE_STUB)

#define NAME_STUB(number) stub_##number,
static const AnyFunc stubs[N_STUBS] = { ALL_STUBS (NAME_STUB) };

/* The hook of that very name or, unless @is_exact, the newest version of it. */
static const LwHook *
find_hook (const char *name, bool is_exact)
{
  size_t length = strlen (name);

  for (size_t i = N_HOOKS; i-- > 0;)
    if (strncmp (hooks[i].name, name, length) == 0 &&
        (hooks[i].name[length] == '\0' || (!is_exact && hooks[i].name[length] == '_')))
      return &hooks[i];
  return NULL;
}

static bool
is_in_family (const char *name)
{
  for (size_t i = 0; i < LW_N_ELEMENTS (families); i++)
    if (starts_with (name, families[i]))
      return !starts_with (name, "cuLaunchHostFunc") && strlen (name) < MAX_NAME;
  return false;
}

/* The stub for @function, or else that itself. */
static void *
wrap (void *function, const char *name, const LwHook *hook, bool has_per_thread_stream)
{
  Binding *binding;
  size_t index;

  if (hook == NULL && !is_in_family (name))
    return function;
  for (index = 0; index < N_STUBS; index++)
    if (__atomic_load_n (&bindings[index].function, __ATOMIC_ACQUIRE) == function &&
        bindings[index].is_per_thread == has_per_thread_stream &&
        bindings[index].hook == (hook != NULL ? hook : &bindings[index].unknown))
      return stubs[index];

  index = __atomic_fetch_add (&n_bindings, 1, __ATOMIC_RELAXED);
  if (index >= N_STUBS)
    {
      lw_hook_unknown (&(LwCall){ .hook = &(LwHook){ name } });
      return function;
    }
  binding = &bindings[index];
  binding->unknown = (LwHook){ memcpy (binding->name, name, strlen (name)), NULL, lw_hook_unknown };
  binding->hook = hook != NULL ? hook : &binding->unknown;
  binding->is_per_thread = has_per_thread_stream;
  __atomic_store_n (&binding->function, function, __ATOMIC_RELEASE);
  return stubs[index];
}

/* The name that the driver exports a function by says which version it is. */
void
lw_hook_lookup (LwCall *call)
{
  const char *name = LW_ARGUMENT (call, const char *, 0);
  void **function = LW_ARGUMENT (call, void **, 1);
  const LwHook *newest = find_hook (name, false);
  Dl_info info = { 0 };

  if (*function == NULL || (newest == NULL && !is_in_family (name)) || is_ours (*function))
    return;
  if (dladdr (*function, &info) && info.dli_saddr == *function &&
      starts_with (info.dli_sname, name))
    *function = wrap (*function, info.dli_sname, find_hook (info.dli_sname, true),
                      is_per_thread (info.dli_sname));
  else
    *function = wrap (*function, name, newest, call->arguments[3] & LOOKUP_PER_THREAD);
}

__attribute__ ((noinline)) static void *
find_driver_symbol (void *handle, const char *name, const void *caller)
{
  void *symbol = get_next_dlsym () (handle, name);
  const LwHook *hook = find_hook (name, true);
  Dl_info info;

  if (symbol == NULL || !dladdr (symbol, &info))
    return symbol;
  if (strstr (info.dli_fname, get_library (name)) != NULL)
    return wrap (symbol, name, hook, is_per_thread (name));
  /* Whoever asks whether there is a driver must not find the recorder instead. */
  if (hook != NULL && is_ours (symbol) && find_original (name, caller) == NULL)
    return get_next_dlsym () (RTLD_NEXT, name);
  return symbol;
}

/* The loader searches from whoever called it, so all else is passed on by a tail call. The build
 * makes sure of that by always optimising this file. */
LW_EXPORT void *
dlsym (void *restrict handle, const char *restrict name)
{
  if (handle != RTLD_NEXT && (name[0] == 'c' || name[0] == 'n') &&
      (find_hook (name, true) != NULL || is_in_family (name)))
    return find_driver_symbol (handle, name, __builtin_return_address (0));
  return get_next_dlsym () (handle, name);
}
