#include "core/project/lw-demo.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-scratch.h"
#include "core/inferior/lw-history.h"
#include "core/project/lw-build.h"
#include "core/run/lw-runner.h"
#include "core/system/lw-toolkit.h"

#define RESOURCES "/org/lanewise/Lanewise/demo/"
#define N_DUMPS 4
#define MAX_STEPS 8
#define TICK_MSEC 20

typedef struct
{
  const char *source;
  const char *first; /* a part of the line to start at */
  const char *last;  /* and of the one to step on to */
  const char *program;
  const char *flags;
} Example;

static const Example kernel_example = { "lab.cu", "lane * 10", "@low\n", "lab",
                                        "-g -G -arch=native" };
static const Example host_example = { "host.c", "tick++", "@demo\n", "host", "-g -O0" };

struct _LwDemo
{
  LwSession *session;
  LwDemoFunc opened;
  LwDemoFunc ready; /* NULL once it has been called */
  gpointer data;

  LwDemoKind kind;
  const Example *example;
  LwScratch *folder;
  int first_line;
  int last_line;
  LwBuild *build;

  LwTarget *target;
  guint n_stops;
  guint tour_source;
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
  LwDemoFunc ready = self->ready;

  self->ready = NULL;
  if (ready != NULL)
    ready (self->kind, self->data);
}

static char *
dup_path (LwDemo *self, const char *name)
{
  return g_build_filename (self->folder->path, name, NULL);
}

static gboolean
open_next_dump (LwDemo *self)
{
  LwInferior *inferior = lw_session_get_inferior (self->session);
  g_autofree char *name = g_strdup_printf ("demo-%u.nvcudmp", self->n_stops + 1);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) dump = unpack (self, name, &error);

  if (dump == NULL)
    {
      lw_session_report_problem (self->session, "%s", error->message);
      return FALSE;
    }

  g_free (self->target->path);
  self->target->path = dup_path (self, name);
  self->target->has_sequel = self->n_stops + 1 < N_DUMPS;
  (self->n_stops > 0 ? lw_inferior_open_later_dump : lw_inferior_open) (inferior, self->target);
  return TRUE;
}

/* Moves the breakpoint to the last line, for a restart. */
static void
end_steps (LwDemo *self)
{
  LwBreakpoints *breakpoints = lw_session_get_breakpoints (self->session);
  g_autofree char *source = dup_path (self, self->example->source);

  lw_breakpoints_remove (breakpoints,
                         lw_breakpoints_ensure (breakpoints, source, self->first_line));
  lw_breakpoints_ensure (breakpoints, source, self->last_line);
  lw_inferior_set_advice (lw_session_get_inferior (self->session), self->target->introduction,
                          FALSE);
}

/* FALSE at the last stop, or if the user has taken over. */
static gboolean
go_to_next_stop (LwDemo *self)
{
  LwInferior *inferior = lw_session_get_inferior (self->session);
  const LwView *view = lw_inferior_get_view (inferior);

  if (view == NULL || !g_str_equal (lw_inferior_get_target (inferior)->path, self->target->path))
    return FALSE;

  self->n_stops++;
  if (self->kind == LW_DEMO_DUMP)
    return self->n_stops < N_DUMPS && open_next_dump (self);

  if (view->frame->line == self->last_line || self->n_stops > MAX_STEPS)
    {
      end_steps (self);
      return FALSE;
    }
  lw_runner_move (lw_inferior_get_runner (inferior), LW_MOVE_STEP_OVER);
  return TRUE;
}

/* The demo makes a few stops by itself, so that there is a history to step back through. */
static gboolean
on_tick (gpointer data)
{
  LwDemo *self = data;

  if (lw_session_is_busy (self->session) ||
      lw_history_is_recording (lw_session_get_inferior (self->session)) || go_to_next_stop (self))
    return G_SOURCE_CONTINUE;

  self->tour_source = 0;
  be_ready (self);
  return G_SOURCE_REMOVE;
}

static void
begin_tour (LwDemo *self)
{
  self->opened (self->kind, self->data);
  self->tour_source = g_timeout_add (TICK_MSEC, on_tick, self);
}

static void
open_dump (LwDemo *self, const char *reason)
{
  self->kind = LW_DEMO_DUMP;
  self->target = lw_target_new (LW_TARGET_DUMP, "");
  self->target->introduction = g_strdup_printf (
      _ ("Demo: %s, so this is a GPU dump of the kernel. Step Back and Step Forward "
         "go through the stops that led here."),
      reason);
  if (open_next_dump (self))
    begin_tour (self);
  else
    be_ready (self);
}

static void
run_program (LwDemo *self)
{
  g_autofree char *program = dup_path (self, self->example->program);
  g_autofree char *source = dup_path (self, self->example->source);

  self->target = lw_target_new (LW_TARGET_PROGRAM, program);
  self->target->introduction = g_strdup (
      self->kind == LW_DEMO_LIVE
          ? _ ("Demo: this kernel is live on the GPU. F10 steps one warp, Step Back shows the "
               "stops "
               "that led here, and double-clicking a lane moves the focus to it.")
          : _ ("Demo: cuda-gdb was not found, so this is a host program. To see a kernel, install "
               "cuda-gdb from the CUDA Toolkit or conda-forge."));
  lw_breakpoints_ensure (lw_session_get_breakpoints (self->session), source, self->first_line);
  lw_inferior_set_target (lw_session_get_inferior (self->session), self->target, _ ("Ready"));
  lw_inferior_start (lw_session_get_inferior (self->session));
  begin_tour (self);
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

  self->build = lw_build_start (command, self->folder->path, NULL,
                                lw_session_get_log (self->session), on_built, self, error);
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
  self->first_line = find_line (g_bytes_get_data (source, NULL), self->example->first);
  self->last_line = find_line (g_bytes_get_data (source, NULL), self->example->last);

  if (self->kind == LW_DEMO_HOST)
    return build (self, "cc", error);
  if (lw_toolkit_has_gpu () && nvcc != NULL)
    return build (self, nvcc, error);
  open_dump (self, lw_toolkit_has_gpu () ? _ ("nvcc was not found")
                                         : _ ("this machine has no NVIDIA GPU"));
  return TRUE;
}

LwDemo *
lw_demo_start (
    LwSession *session, LwDemoFunc opened, LwDemoFunc ready, gpointer data, GError **error)
{
  LwDemo *self = g_new (LwDemo, 1);

  *self = (LwDemo){ g_object_ref (session), opened, ready, data };
  if (!begin (self, error))
    g_clear_pointer (&self, lw_demo_free);
  return self;
}

void
lw_demo_free (LwDemo *self)
{
  g_clear_handle_id (&self->tour_source, g_source_remove);
  g_clear_pointer (&self->target, lw_target_free);
  g_clear_pointer (&self->build, lw_build_free);
  g_clear_pointer (&self->folder, lw_scratch_free);
  g_object_unref (self->session);
  g_free (self);
}
