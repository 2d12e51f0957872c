#include "core/recording/lw-host-stack.h"

#include <string.h>

#include "core/base/lw-signature.h"

#define STUB "__device_stub_"

char *
lw_symbol_demangle (const char *symbol)
{
  char *name = lw_signature_demangle (symbol);

  return name != NULL ? name : g_strdup (symbol);
}

LwHostFrame *
lw_host_frame_copy (const LwHostFrame *self)
{
  LwHostFrame *copy = g_memdup2 (self, sizeof *self);

  copy->frame.function = g_strdup (self->frame.function);
  copy->frame.file = g_strdup (self->frame.file);
  copy->frame.library = g_strdup (self->frame.library);
  return copy;
}

void
lw_host_frame_free (LwHostFrame *self)
{
  lw_frame_free (&self->frame);
}

static gboolean
contains (const char *text, const char *part)
{
  return text != NULL && strstr (text, part) != NULL;
}

static gboolean
is_cuda (const LwFrame *frame)
{
  const char *name = frame->function != NULL ? frame->function : "";

  if (contains (name, STUB) || contains (frame->library, "/libcudart.so"))
    return TRUE;
  if (frame->file != NULL)
    return contains (frame->file, "/cuda_runtime.h") ||
           contains (frame->file, "/crt/device_functions.h");
  return g_str_has_prefix (name, "libcudart_static_") || g_str_has_prefix (name, "__cuda") ||
         g_str_has_prefix (name, "cudart::") ||
         (g_str_has_prefix (name, "cuda") && g_ascii_isupper (name[4]));
}

/* nvcc gives each kernel a host function of its name and on its line, which calls the stub. */
static gboolean
calls_own_stub (const LwFrame *frame, const char *stub)
{
  g_autofree char *name = NULL;
  g_autofree char *mangled = NULL;
  const char *last;

  if (stub == NULL || frame->function == NULL)
    return FALSE;
  name = g_strndup (frame->function, strcspn (frame->function, "<"));
  last = strrchr (name, ':') != NULL ? strrchr (name, ':') + 1 : name;
  mangled = g_strdup_printf ("%zu%s", strlen (last), last);
  return contains (stub, mangled);
}

void
lw_host_frames_trim (GPtrArray *frames)
{
  const char *stub = NULL;
  guint n_inner = 0;

  for (guint i = 0; i < frames->len; i++)
    {
      const LwHostFrame *host = frames->pdata[i];

      if (!host->is_python && is_cuda (&host->frame))
        {
          n_inner = i + 1;
          if (stub == NULL && contains (host->frame.function, STUB))
            stub = host->frame.function;
        }
      else if (host->frame.function != NULL)
        {
          n_inner += i == n_inner && calls_own_stub (&host->frame, stub);
          break;
        }
    }
  g_ptr_array_remove_range (frames, 0, n_inner);

  for (guint i = 0; i < frames->len; i++)
    {
      const LwHostFrame *host = frames->pdata[i];

      if (!host->is_python && g_strcmp0 (host->frame.function, "main") == 0)
        g_ptr_array_set_size (frames, (int) i + 1);
    }
}

/* Python's own modules may have lines, in files that were only where it was built. */
static gboolean
is_own (const LwHostFrame *self, gboolean is_under_python, LwSourceMap *source_map)
{
  const char *file = self->frame.file;
  g_autofree char *found = NULL;

  if (file == NULL || contains (file, "/site-packages/") || contains (file, "/dist-packages/"))
    return FALSE;
  if (self->is_python)
    return *file != '<' && !contains (file, "/lib/python3");
  return !lw_source_map_is_external (source_map, file) &&
         (!is_under_python || (found = lw_source_map_resolve (source_map, file)) != NULL);
}

const LwHostFrame *
lw_host_frames_find_own (const GPtrArray *frames, LwSourceMap *source_map)
{
  const LwHostFrame *const *all = (const LwHostFrame *const *) frames->pdata;
  guint python = 0;

  while (python < frames->len && !all[python]->is_python)
    python++;
  for (guint i = 0; i < frames->len; i++)
    if (is_own (all[i], python < frames->len, source_map))
      return all[i];
  return frames->len > 0 ? all[python < frames->len ? python : 0] : NULL;
}
