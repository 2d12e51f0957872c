#include "core/project/lw-demo.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-scratch.h"
#include "core/project/lw-build.h"
#include "core/system/lw-toolkit.h"

#define RESOURCES "/org/lanewise/Lanewise/demo/"
#define DUMP "diverge.nvcudmp"

typedef struct
{
  const char *source;
  const char *marker; /* ends the line to stop at */
  const char *program;
  const char *flags;
} Example;

static const Example kernel_example = { "lab.cu", "@low\n", "lab", "-g -G -arch=native" };
static const Example host_example = { "host.c", "@demo\n", "host", "-g -O0" };

struct _LwDemo
{
  LwSession *session;
  LwDemoReadyFunc ready; /* NULL once it has been called */
  gpointer data;

  LwDemoKind kind;
  const Example *example;
  LwScratch *folder;
  int line;
  LwBuild *build;
};

static GBytes *
unpack (LwDemo *self, const char *name, GError **error)
{
  g_autofree char *resource = g_strconcat (RESOURCES, name, NULL);
  g_autofree char *path = g_build_filename (self->folder->path, name, NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (resource, 0, error);

  if (bytes == NULL ||
      !g_file_set_contents_full (path, g_bytes_get_data (bytes, NULL),
                                 (gssize) g_bytes_get_size (bytes), 0, 0600, error))
    return NULL;
  return g_steal_pointer (&bytes);
}

static int
find_line (const char *text, const char *marker)
{
  const char *place = strstr (text, marker);
  int line = 1;

  for (; text < place; text++)
    line += *text == '\n';
  return line;
}

static void
be_ready (LwDemo *self)
{
  LwDemoReadyFunc ready = self->ready;

  self->ready = NULL;
  if (ready != NULL)
    ready (self->kind, self->data);
}

static LwTarget *
new_target (LwDemo *self, LwTargetKind kind, const char *name)
{
  g_autofree char *path = g_build_filename (self->folder->path, name, NULL);

  return lw_target_new (kind, path);
}

static void
open_dump (LwDemo *self, const char *reason)
{
  g_autoptr (LwTarget) target = new_target (self, LW_TARGET_DUMP, DUMP);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) dump = unpack (self, DUMP, &error);

  self->kind = LW_DEMO_DUMP;
  if (dump == NULL)
    lw_session_report_problem (self->session, "%s", error->message);
  else
    {
      target->introduction = g_strdup_printf (_ ("Demo: %s, so this is a GPU dump of the kernel, "
                                                 "which can be examined but not stepped."),
                                              reason);
      lw_inferior_open (lw_session_get_inferior (self->session), target);
    }
  be_ready (self);
}

static void
run_program (LwDemo *self)
{
  g_autoptr (LwTarget) target = new_target (self, LW_TARGET_PROGRAM, self->example->program);
  g_autofree char *source = g_build_filename (self->folder->path, self->example->source, NULL);

  target->introduction = g_strdup (
      self->kind == LW_DEMO_LIVE
          ? _ ("Demo: this kernel is live on the GPU. F10 steps one warp, and double-clicking a "
               "lane moves the focus to it.")
          : _ ("Demo: cuda-gdb was not found, so this is a host program. To see a kernel, install "
               "cuda-gdb from the CUDA Toolkit or conda-forge."));
  lw_breakpoints_ensure (lw_session_get_breakpoints (self->session), source, self->line);
  lw_inferior_set_target (lw_session_get_inferior (self->session), target, _ ("Ready"));
  lw_inferior_start (lw_session_get_inferior (self->session));
  be_ready (self);
}

static void
on_built (const GError *error, gpointer data)
{
  LwDemo *self = data;

  /* The user has opened something else meanwhile. */
  if (lw_session_get_target (self->session) != NULL)
    be_ready (self);
  else if (error == NULL)
    run_program (self);
  else if (self->kind == LW_DEMO_LIVE)
    open_dump (self, _ ("nvcc could not build the kernel (see Output)"));
  else
    {
      lw_session_report_problem (self->session,
                                 _ ("The demo needs cuda-gdb, or else gdb and a C compiler. %s"),
                                 error->message);
      be_ready (self);
    }
}

static gboolean
build (LwDemo *self, const char *compiler, GError **error)
{
  g_autofree char *quoted = g_shell_quote (compiler);
  g_autofree char *command = g_strdup_printf ("%s %s %s -o %s", quoted, self->example->flags,
                                              self->example->source, self->example->program);

  self->build = lw_build_start (command, self->folder->path, lw_session_get_log (self->session),
                                on_built, self, error);
  return self->build != NULL;
}

static gboolean
has_cuda_gdb (LwSession *session)
{
  g_autofree char *debugger = lw_inferior_find_debugger (lw_session_get_inferior (session), NULL);
  g_autofree char *name = debugger != NULL ? g_path_get_basename (debugger) : NULL;

  return name != NULL && !g_str_equal (name, "gdb");
}

static gboolean
begin (LwDemo *self, GError **error)
{
  g_autofree char *nvcc = lw_toolkit_find ("nvcc");
  g_autoptr (GBytes) source = NULL;

  self->kind = has_cuda_gdb (self->session) ? LW_DEMO_LIVE : LW_DEMO_HOST;
  self->example = self->kind == LW_DEMO_HOST ? &host_example : &kernel_example;
  self->folder = lw_scratch_new ("lanewise-demo-XXXXXX", error);
  if (self->folder == NULL || (source = unpack (self, self->example->source, error)) == NULL)
    return FALSE;
  self->line = find_line (g_bytes_get_data (source, NULL), self->example->marker);

  if (self->kind == LW_DEMO_HOST)
    return build (self, "cc", error);
  if (lw_toolkit_has_gpu () && nvcc != NULL)
    return build (self, nvcc, error);
  open_dump (self, lw_toolkit_has_gpu () ? _ ("nvcc was not found")
                                         : _ ("this machine has no NVIDIA GPU"));
  return TRUE;
}

LwDemo *
lw_demo_start (LwSession *session, LwDemoReadyFunc ready, gpointer data, GError **error)
{
  LwDemo *self = g_new (LwDemo, 1);

  *self = (LwDemo){ g_object_ref (session), ready, data };
  if (!begin (self, error))
    g_clear_pointer (&self, lw_demo_free);
  return self;
}

void
lw_demo_free (LwDemo *self)
{
  g_clear_pointer (&self->build, lw_build_free);
  g_clear_pointer (&self->folder, lw_scratch_free);
  g_object_unref (self->session);
  g_free (self);
}
