/* Modules, libraries, their functions, and source that is compiled at run time. */

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "recorder/lw-calls.h"
#include "recorder/lw-stack.h"

#define CUDA_ERROR_INVALID_VALUE 1
#define POOL_BYTES (64 << 10)

/* Of an item. */
enum
{
  IS_KERNEL = 1,    /* a CUkernel, and not a CUfunction */
  IS_DESCRIBED = 2, /* the driver has been asked for its parameters */
  IS_ALIAS = 4,     /* another item has the same entry */
};

/* Forgets all the handles of the module, and of its functions. */
static void
unload (uint64_t module, uint64_t stack)
{
  LwMap *map = &lw_recorder.map;

  if (module == 0)
    return;
  lw_recorder_append_end (module, stack);
  for (size_t i = 0; i < map->capacity; i++)
    for (LwItem *item = &map->items[i]; (item->space == LW_SPACE_MODULE && item->id == module) ||
                                        (item->space == LW_SPACE_FUNCTION && item->owner == module);
         lw_map_remove (map, item))
      if (item->space == LW_SPACE_FUNCTION && !(item->flags & IS_ALIAS))
        lw_recorder_append_end (item->id, 0);
}

static uint64_t
find_module (uint64_t handle)
{
  const LwItem *item = lw_recorder_find (LW_SPACE_MODULE, handle);

  return item != NULL ? item->id : 0;
}

void
lw_hook_load (LwCall *call)
{
  LwModuleEntry module = { { LW_ENTRY_MODULE }, 0, LW_OUTPUT (call, 0) };
  uint64_t context = call->hook->detail & LW_CODE_IS_LIBRARY ? 0 : lw_driver_get_context ().handle;
  const char *source = LW_ARGUMENT (call, const char *, 1);
  LwItem *item;
  Dl_info info;

  if (!(call->hook->detail & LW_CODE_IS_FILE))
    source = dladdr (source, &info) && info.dli_fname != NULL ? info.dli_fname : "";
  if (!lw_recorder_lock ())
    return;
  module.entry.stack = lw_stack_record ();
  module.number = ++lw_recorder.n_modules;
  item = lw_recorder_add (LW_SPACE_MODULE, module.handle);
  item->id = lw_recorder_append (&module.entry, sizeof module, source, strlen (source) + 1);
  item->owner = context;
  item->flags = 0;
  lw_recorder_unlock ();
}

void
lw_hook_get_module (LwCall *call)
{
  uint64_t library;

  if (!lw_recorder_lock ())
    return;
  library = find_module (call->arguments[1]);
  *lw_recorder_add (LW_SPACE_MODULE, LW_OUTPUT (call, 0)) =
      (LwItem){ LW_OUTPUT (call, 0), LW_SPACE_MODULE, IS_ALIAS, library };
  lw_recorder_unlock ();
}

/* A handle may have been another function's, whose unloading was not seen. */
static void
record_function (uint64_t handle, const char *name, uint64_t module, bool is_kernel)
{
  LwFunctionEntry function = { { LW_ENTRY_FUNCTION }, module, handle };
  uint32_t hash = lw_hash_bytes (0, name, strlen (name)) << 8;
  LwItem *item = lw_recorder_find (LW_SPACE_FUNCTION, handle);

  if (item != NULL && item->owner == module && (item->flags & ~0xffU) == hash)
    return;
  function.entry.stack = lw_stack_record ();
  item = lw_recorder_add (LW_SPACE_FUNCTION, handle);
  *item = (LwItem){ handle, LW_SPACE_FUNCTION, hash | is_kernel, .owner = module };
  item->id = lw_recorder_append (&function.entry, sizeof function, name, strlen (name) + 1);
}

void
lw_hook_get_function (LwCall *call)
{
  if (!lw_recorder_lock ())
    return;
  record_function (LW_OUTPUT (call, 0), LW_ARGUMENT (call, const char *, 2),
                   find_module (call->arguments[1]), call->hook->detail & LW_CODE_IS_LIBRARY);
  lw_recorder_unlock ();
}

void
lw_hook_convert_kernel (LwCall *call)
{
  const LwItem *kernel;

  if (!lw_recorder_lock ())
    return;
  kernel = lw_recorder_find (LW_SPACE_FUNCTION, call->arguments[1]);
  if (kernel != NULL)
    {
      LwItem alias = *kernel;
      LwItem *item = lw_recorder_add (LW_SPACE_FUNCTION, alias.key = LW_OUTPUT (call, 0));

      alias.flags = (alias.flags & ~IS_KERNEL) | IS_ALIAS;
      if (item->id != alias.id)
        *item = alias;
    }
  lw_recorder_unlock ();
}

void
lw_hook_unload (LwCall *call)
{
  if (!lw_recorder_lock ())
    return;
  unload (find_module (call->arguments[0]), lw_stack_record ());
  lw_recorder_unlock ();
}

void
lw_unload_context_modules (uint64_t context, uint64_t stack)
{
  const LwMap *map = &lw_recorder.map;

  /* Unloading moves other items. */
  for (size_t i = 0; i < map->capacity; i++)
    if (map->items[i].space == LW_SPACE_MODULE && map->items[i].owner == context &&
        map->items[i].id != 0)
      {
        unload (map->items[i].id, stack);
        i = SIZE_MAX;
      }
}

static void
record_source (const char *name, const char *text)
{
  LwEntry entry = { LW_ENTRY_SOURCE };
  size_t name_size = strlen (name) + 1;
  size_t text_size = strlen (text) + 1;
  uint64_t hash = lw_hash_bytes (lw_hash_bytes (0, name, name_size), text, text_size);
  char *room;

  if (!lw_recorder_lock ())
    return;
  if (name_size + text_size <= lw_recorder.limit / 32 &&
      lw_recorder_find (LW_SPACE_SOURCE, hash) == NULL &&
      (room = lw_recorder_begin (&entry, sizeof entry, name_size + text_size)) != NULL)
    {
      memcpy (room, name, name_size);
      memcpy (room + name_size, text, text_size);
      lw_recorder_add (LW_SPACE_SOURCE, hash)->id = lw_recorder_commit ();
    }
  lw_recorder_unlock ();
}

void
lw_hook_source (LwCall *call)
{
  const char *name = LW_ARGUMENT (call, const char *, 2);

  for (int i = 0; i < (int) call->arguments[3]; i++)
    record_source (LW_ARGUMENT (call, const char **, 5)[i],
                   LW_ARGUMENT (call, const char **, 4)[i]);
  record_source (name != NULL && *name != '\0' ? name : "default_program",
                 LW_ARGUMENT (call, const char *, 1));
}

/* Equal signatures are kept once. */
static const LwSignature *
keep_signature (const LwSignature *signature)
{
  static char *pool;
  static size_t n_left;
  size_t size = sizeof *signature + signature->count * sizeof (LwParameterSlot);
  LwItem *item = lw_recorder_add (LW_SPACE_SIGNATURE, lw_hash_bytes (0, signature, size));

  if (item->data != 0)
    return LW_POINTER (item->data);
  if (size > n_left && (pool = lw_pages_new (POOL_BYTES)) != NULL)
    n_left = POOL_BYTES;
  if (pool == NULL)
    {
      lw_recorder_fail (ENOMEM);
      return NULL;
    }
  n_left -= size;
  item->data = (uintptr_t) memcpy (pool + n_left, signature, size);
  return LW_POINTER (item->data);
}

/* The only way to learn their count is to ask for one too many. */
static bool
ask_signature (uint64_t handle, bool is_kernel, LwSignature *signature)
{
  for (; lw_driver.get_parameter[is_kernel] != NULL; signature->count++)
    {
      size_t offset = 0;
      size_t size = 0;
      int result = lw_driver.get_parameter[is_kernel](handle, signature->count, &offset, &size);

      if (result != 0 || signature->count == LW_RECORDER_MAX_PARAMETERS ||
          offset + size > LW_RECORDER_MAX_ARGUMENT_BYTES)
        return result == CUDA_ERROR_INVALID_VALUE;
      signature->parameters[signature->count] = (LwParameterSlot){ offset, size };
      if (offset + size > signature->bytes)
        signature->bytes = offset + size;
    }
  return false;
}

/* For a handle that came by a way that is not recorded. */
static void
ask_name (uint64_t handle)
{
  const char *name = NULL;

  for (int is_kernel = 0; is_kernel <= 1; is_kernel++)
    if (lw_driver.get_name[is_kernel] != NULL &&
        lw_driver.get_name[is_kernel](&name, handle) == 0 && name != NULL && lw_recorder_lock ())
      {
        record_function (handle, name, 0, is_kernel);
        lw_recorder_unlock ();
        return;
      }
}

__attribute__ ((noinline)) static void
record_signature (const LwItem *function)
{
  union
  {
    LwSignature signature;
    char room[sizeof (LwSignature) + LW_RECORDER_MAX_PARAMETERS * sizeof (LwParameterSlot)];
  } asked = { 0 };
  bool is_known = ask_signature (function->key, function->flags & IS_KERNEL, &asked.signature);
  LwParametersEntry entry = { { LW_ENTRY_PARAMETERS }, function->id, asked.signature.count };
  const LwSignature *kept;
  LwItem *item;

  if (!lw_recorder_lock ())
    return;
  kept = is_known ? keep_signature (&asked.signature) : NULL;
  if (kept != NULL)
    lw_recorder_append (&entry.entry, sizeof entry, kept->parameters,
                        kept->count * sizeof (LwParameterSlot));
  item = lw_recorder_find (LW_SPACE_FUNCTION, function->key);
  if (item != NULL && item->id == function->id)
    {
      item->flags |= IS_DESCRIBED;
      item->data = (uintptr_t) kept;
    }
  lw_recorder_unlock ();
}

LwFunction
lw_describe_function (uint64_t handle)
{
  LwItem function = lw_recorder_copy (LW_SPACE_FUNCTION, handle);

  if (function.id == 0 && handle != 0)
    {
      ask_name (handle);
      function = lw_recorder_copy (LW_SPACE_FUNCTION, handle);
    }
  if (function.id != 0 && !(function.flags & IS_DESCRIBED))
    {
      record_signature (&function);
      function = lw_recorder_copy (LW_SPACE_FUNCTION, handle);
    }
  return (LwFunction){ function.id, LW_POINTER (function.data) };
}
