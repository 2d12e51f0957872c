#include "core/session/lw-live-python.h"

#include "core/base/lw-file.h"
#include "core/capture/lw-python-stack.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/memory/lw-pages.h"
#include "core/recording/lw-host-stack.h"

#define MAIN_THREAD 1

static gsize
read_memory (gpointer data, guint64 address, void *buffer, gsize size)
{
  const LwScope *scope = data;

  return lw_pages_read_host (scope->pages, scope, address, size, buffer) ? size : 0;
}

/* 0 if there is no such thing. */
static guint64
evaluate (const LwScope *scope, const char *address)
{
  g_autofree char *expression = g_strconcat ("(unsigned long) ", address, NULL);
  g_autofree char *text = lw_gdb_evaluate (scope->job, &scope->context, expression, NULL);

  return text != NULL ? g_ascii_strtoull (text, NULL, 0) : 0;
}

static void
recognize (LwInterpreter *interpreter, const LwScope *scope)
{
  LwPythonSymbols symbols = { "", evaluate (scope, "&PyCode_Type") };
  g_autofree char *link = NULL;
  g_autofree char *file = NULL;

  if (symbols.code_type == 0)
    return;
  symbols.type_type = evaluate (scope, "&PyType_Type");
  symbols.version = evaluate (scope, "&Py_Version");
  if (symbols.version == 0)
    {
      link = lw_machine_dup_proc_path (lw_backend_get_machine (lw_job_get_backend (scope->job)),
                                       scope->view->pid, "exe");
      if ((file = lw_file_read_link (link)) != NULL)
        symbols.file = file;
    }
  lw_interpreter_recognize (interpreter, 0, &symbols);
}

GPtrArray *
lw_live_python_read_stack (LwInferior *inferior, LwJob *job, LwView *view)
{
  GPtrArray *frames = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_host_frame_free);
  g_autoptr (LwPages) pages = lw_pages_new ();
  g_auto (LwScope) scope = { 0 };
  LwInterpreter interpreter = { .read = read_memory, .data = &scope };
  const LwFocus *focus = &view->context.focus;

  lw_scope_init (&scope, inferior, job, view);
  scope.context =
      (LwContext){ { .host_thread = focus->on_device ? MAIN_THREAD : focus->host_thread } };
  scope.pages = pages;
  recognize (&interpreter, &scope);
  if (interpreter.layout != NULL)
    lw_interpreter_read_stack (
        &interpreter, &(LwStoppedThread){ .thread_pointer = evaluate (&scope, "$fs_base") },
        frames);
  return frames;
}
