/* The command is given one word, "sh", and all else comes on its standard input. So it does not
 * matter that ssh has a shell split its words again, and docker does not. A shell reads ahead, so
 * each script is one compound command, and nothing follows it before it has answered. */

#include "core/via/lw-bootstrap.h"

#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>
#include <sys/utsname.h>

#include "agent/lw-agent.h"
#include "core/base/lw-error.h"

#define RESOURCES "/org/lanewise/Lanewise/agent/"
#define PROBE "/org/lanewise/Lanewise/core/via/resources/probe.sh"
#define ANSWER "lanewise-answer: "
#define MAX_NOISE (1 << 20)

typedef struct
{
  GInputStream *input;
  GOutputStream *output;
  GString *noise;
  GCancellable *cancellable;
} Shell;

GBytes *
lw_bootstrap_dup_agent (void)
{
  return g_resources_lookup_data (RESOURCES "lanewise-agent", 0, NULL);
}

/* A shell that has ended is noticed by the next read, after all that it has said. */
static void
send_bytes (Shell *self, const void *data, gsize size)
{
  g_output_stream_write_all (self->output, data, size, NULL, self->cancellable, NULL);
}

/* Returns the rest of the line that has @marker. It reads no further, so byte by byte. */
static char *
wait_for (Shell *self, const char *marker, GError **error)
{
  gsize start = self->noise->len;
  gssize count = 0;
  char byte;

  while (self->noise->len < MAX_NOISE &&
         (count = g_input_stream_read (self->input, &byte, 1, self->cancellable, error)) > 0)
    {
      const char *found = byte == '\n' ? strstr (self->noise->str + start, marker) : NULL;

      if (found != NULL)
        {
          char *rest = g_strchomp (g_strdup (found + strlen (marker)));

          g_string_truncate (self->noise, (gsize) (found - self->noise->str));
          return rest;
        }
      g_string_append_c (self->noise, byte != '\0' ? byte : ' ');
      start = byte == '\n' ? self->noise->len : start;
    }
  if (count > 0)
    lw_fail (error, LW_ERROR_FAILED, _ ("It printed more than 1 MiB, and started no shell."));
  else if (count == 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CLOSED, "Closed");
  return NULL;
}

/* srun passes on whole lines only, so one more line end follows the program. */
static gboolean
send_program (Shell *self, GError **error)
{
  g_autoptr (GBytes) agent = lw_bootstrap_dup_agent ();
  g_autofree char *script =
      g_strdup_printf ("{ answer; head -c %zu >\"$d/agent\" && \"$d/agent\"; exit; }\n",
                       g_bytes_get_size (agent) + 1);
  g_autofree char *answer = NULL;

  send_bytes (self, script, strlen (script));
  if ((answer = wait_for (self, ANSWER, error)) == NULL)
    return FALSE;
  send_bytes (self, g_bytes_get_data (agent, NULL), g_bytes_get_size (agent));
  send_bytes (self, "\n", 1);
  return TRUE;
}

static void
send_sources (Shell *self)
{
  g_auto (GStrv) names = g_resources_enumerate_children (RESOURCES "sources", 0, NULL);
  g_autoptr (GString) script = g_string_new ("{ mkdir -p \"$d/src/agent\"\n");

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *path = g_strconcat (RESOURCES "sources/", *name, NULL);
      g_autoptr (GBytes) text = g_resources_lookup_data (path, 0, NULL);

      g_string_append_printf (script, "cat >\"$d/src/agent/%s\" <<'LANEWISE_END'\n%sLANEWISE_END\n",
                              *name, (const char *) g_bytes_get_data (text, NULL));
    }
  g_string_append (script,
                   "cc -std=gnu11 -O1 -w -D_GNU_SOURCE -pthread -I\"$d/src\" -o \"$d/agent\" "
                   "\"$d\"/src/agent/*.c </dev/null >&2 && \"$d/agent\"; exit; }\n");
  send_bytes (self, script->str, script->len);
}

/* @probed is the system, the architecture, and whether there is a folder and a compiler. */
static gboolean
send_agent (Shell *self, const char *probed, GError **error)
{
  g_auto (GStrv) words = g_strsplit (probed, " ", -1);
  struct utsname own;

  uname (&own);
  if (g_strv_length (words) < 2 || !g_str_equal (words[0], "Linux"))
    return lw_fail (error, LW_ERROR_FAILED, _ ("The other side does not run Linux."));
  if (!g_strv_contains ((const char *const *) words, "folder"))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The other side has no folder that a program can be written to and run "
                       "from. Set TMPDIR there to one."));
  if (g_str_equal (words[1], own.machine))
    return send_program (self, error);
  if (!g_strv_contains ((const char *const *) words, "compiler"))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The other side is %s and this one %s, so Lanewise’s agent must be compiled "
                       "there. Put a C compiler on its PATH, as “cc”."),
                    words[1], own.machine);
  send_sources (self);
  return TRUE;
}

static char *
talk (Shell *self, GError **error)
{
  g_autoptr (GBytes) probe = g_resources_lookup_data (PROBE, 0, NULL);
  g_autofree char *probed = NULL;

  send_bytes (self, g_bytes_get_data (probe, NULL), g_bytes_get_size (probe));
  return (probed = wait_for (self, ANSWER, error)) != NULL && send_agent (self, probed, error)
             ? wait_for (self, LW_AGENT_GREETING, error)
             : NULL;
}

gboolean
lw_bootstrap_run (int input, int output, GString *noise, GCancellable *cancellable, GError **error)
{
  g_autoptr (GInputStream) from = g_unix_input_stream_new (input, FALSE);
  g_autoptr (GOutputStream) to = g_unix_output_stream_new (output, FALSE);
  g_autofree char *greeting = NULL;
  sigset_t broken_pipe, old;

  sigemptyset (&broken_pipe);
  sigaddset (&broken_pipe, SIGPIPE);
  pthread_sigmask (SIG_BLOCK, &broken_pipe, &old);
  greeting = talk (&(Shell){ from, to, noise, cancellable }, error);
  sigtimedwait (&broken_pipe, NULL, &(struct timespec){ 0 });
  pthread_sigmask (SIG_SETMASK, &old, NULL);
  return greeting != NULL;
}
