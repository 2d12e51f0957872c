#include "core/base/lw-child.h"

#include <glib-unix.h>
#include <signal.h>

#include "core/base/lw-far-terminal.h"

struct _LwChild
{
  GObject parent_instance;

  int pid;
  int status;
  gboolean has_ended;
  char *terminal;

  GSubprocess *process; /* of this machine; or else the rest */
  LwMachine *machine;
  GSocket *requests;
  LwFarTerminal *link;
};

G_DEFINE_FINAL_TYPE (LwChild, lw_child, G_TYPE_OBJECT)

LwChild *
lw_child_new_local (GSubprocess *process, const char *terminal)
{
  LwChild *self = g_object_new (LW_TYPE_CHILD, NULL);
  /* There is none if it has ended already. */
  g_autofree char *pid = g_strdup (g_subprocess_get_identifier (process));

  self->process = process;
  self->pid = pid != NULL ? (int) g_ascii_strtoll (pid, NULL, 10) : 0;
  self->terminal = g_strdup (terminal);
  return self;
}

LwChild *
lw_child_new_far (LwMachine *machine, int pid, int requests, gpointer link)
{
  LwChild *self = g_object_new (LW_TYPE_CHILD, NULL);

  self->machine = g_object_ref (machine);
  self->pid = pid;
  self->requests = g_socket_new_from_fd (requests, NULL);
  /* Messages are short, and are read only once they have begun to come. */
  g_unix_set_fd_nonblocking (requests, FALSE, NULL);
  self->link = link;
  self->terminal = link != NULL ? g_strdup (lw_far_terminal_get_device (link)) : NULL;
  return self;
}

static void
finish (GTask *task, int status)
{
  LwChild *self = g_task_get_source_object (task);

  self->status = status;
  self->has_ended = TRUE;
  g_clear_object (&self->link);
  g_task_return_boolean (task, TRUE);
}

static void
on_exited (GObject *process, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;

  if (g_subprocess_wait_finish (G_SUBPROCESS (process), result, NULL))
    finish (task, g_subprocess_get_status (G_SUBPROCESS (process)));
  else
    g_task_return_boolean (task, FALSE);
}

static gboolean
on_news (GSocket *requests, GIOCondition condition, gpointer task)
{
  g_auto (LwMessage) news = { 0 };

  if (!g_task_return_error_if_cancelled (task))
    finish (task, lw_message_receive (&news, g_socket_get_fd (requests)) ? (int) news.numbers[0]
                                                                         : SIGHUP);
  return G_SOURCE_REMOVE;
}

void
lw_child_wait_async (LwChild *self,
                     GCancellable *cancellable,
                     GAsyncReadyCallback callback,
                     gpointer data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, data);
  g_autoptr (GSource) source = NULL;

  if (self->process != NULL)
    {
      g_subprocess_wait_async (self->process, cancellable, on_exited, g_steal_pointer (&task));
      return;
    }
  source = g_socket_create_source (self->requests, G_IO_IN, cancellable);
  g_task_attach_source (task, source, G_SOURCE_FUNC (on_news));
}

gboolean
lw_child_wait_finish (LwChild *self, GAsyncResult *result)
{
  return g_task_propagate_boolean (G_TASK (result), NULL);
}

int
lw_child_get_status (LwChild *self)
{
  return self->status;
}

int
lw_child_get_pid (LwChild *self)
{
  return self->has_ended ? 0 : self->pid;
}

LwMachine *
lw_child_get_machine (LwChild *self)
{
  return self->machine;
}

const char *
lw_child_get_terminal (LwChild *self)
{
  if (self->link != NULL)
    lw_far_terminal_update (self->link);
  return self->terminal;
}

static void
send_signal (LwChild *self, int pid, int signal_number)
{
  lw_message_send (&(LwMessage){ LW_REQUEST_KILL, { pid, signal_number } },
                   g_socket_get_fd (self->requests));
}

void
lw_child_signal (LwChild *self, int signal_number)
{
  if (self->process != NULL)
    g_subprocess_send_signal (self->process, signal_number);
  else
    send_signal (self, self->pid, signal_number);
}

void
lw_child_signal_group (LwChild *self, int signal_number)
{
  if (self->process == NULL)
    send_signal (self, -self->pid, signal_number);
  else if (self->pid > 0)
    kill (-self->pid, signal_number);
}

static void
lw_child_finalize (GObject *object)
{
  LwChild *self = LW_CHILD (object);

  g_clear_object (&self->process);
  g_clear_object (&self->requests);
  g_clear_object (&self->link);
  g_clear_object (&self->machine);
  g_free (self->terminal);

  G_OBJECT_CLASS (lw_child_parent_class)->finalize (object);
}

static void
lw_child_class_init (LwChildClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_child_finalize;
}

static void
lw_child_init (LwChild *self)
{
}
