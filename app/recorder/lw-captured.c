#include "recorder/lw-captured.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_WORDS 64
#define MAX_ATTEMPTS 2
#define COPY_MSEC 30000
#define COPY_POLL_MSEC 100

LwNext lw_next;

static struct
{
  bool is_started;
  const char *library;
  pid_t pid;     /* as the monitor knows it; the child of vfork() has another */
  bool is_dying; /* a thread has taken a fatal signal */
  char folder[LW_LINK_MAX_FOLDER];
} self;

typedef struct
{
  char *run;
  char *temporary;
  char *dump_flags;
  char *run_folder;
  char *environment[MAX_WORDS];
  char *command[MAX_WORDS + 1];
  char *copy_command[MAX_WORDS + 1];
} Settings;

static char *
take_word (char **text)
{
  char *word = *text;

  *text += strlen (word) + 1;
  return word;
}

static size_t
take_words (char **text, char **words)
{
  size_t count = 0;

  for (char *word; *(word = take_word (text)) != '\0';)
    if (count < MAX_WORDS - 1)
      words[count++] = word;
  return count;
}

static bool
read_settings (Settings *settings, const char *library)
{
  static char text[LW_LINK_MAX_SETTINGS + MAX_WORDS];
  char path[PATH_MAX];
  char *at = text;
  ssize_t size;
  int fd;

  (void) snprintf (path, sizeof path, "%.*s" LW_LINK_SETTINGS,
                   (int) (strlen (library) - strlen (LW_LINK_LIBRARY)), library);
  fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return false;
  size = read (fd, text, LW_LINK_MAX_SETTINGS);
  close (fd);

  settings->run = take_word (&at);
  settings->temporary = take_word (&at);
  settings->dump_flags = take_word (&at);
  settings->run_folder = take_word (&at);
  take_words (&at, settings->environment);
  settings->command[take_words (&at, settings->command)] = self.folder;
  settings->copy_command[take_words (&at, settings->copy_command)] = self.folder;
  return size > 0;
}

/* A monitor's first process ends once that listens, or has found that another does. It ends with
 * the last process of its node, which may be just now. */
static bool
join_monitor (const Settings *settings, char *const *command)
{
  pid_t child;

  for (int attempt = 0; !lw_link_send (self.folder, (LwEvent){ LW_EVENT_START }); attempt++)
    {
      if (attempt == MAX_ATTEMPTS ||
          LW_NEXT (posix_spawn) (&child, *command, NULL, NULL, command, settings->environment) != 0)
        return false;
      while (waitpid (child, NULL, 0) < 0 && errno == EINTR)
        ;
    }
  return true;
}

/* NFS remembers that a file was missing, until its folder is opened. */
static bool
open_mark (const Settings *settings, const char *name, int flags)
{
  int folder = open (settings->run_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  int fd = folder >= 0 ? openat (folder, name, flags | O_CLOEXEC | O_NOFOLLOW, 0600) : -1;

  if (folder >= 0)
    close (folder);
  return fd >= 0 && close (fd) == 0;
}

static bool
wait_for_copy (const Settings *settings)
{
  for (int waited = 0; waited < COPY_MSEC; waited += COPY_POLL_MSEC)
    {
      if (open_mark (settings, LW_LINK_COPY_MADE, O_RDONLY))
        return true;
      if (!open_mark (settings, LW_LINK_COPY_WANTED, O_WRONLY | O_CREAT))
        break;
      usleep (COPY_POLL_MSEC * 1000);
    }
  return false;
}

static bool
join (const Settings *settings)
{
  char failure[128] = LW_LINK_FAILURE_PREFIX;

  if (join_monitor (settings, settings->command))
    return true;
  gethostname (failure + strlen (failure), sizeof failure - strlen (failure) - 1);
  if (!open_mark (settings, failure, O_RDONLY) && wait_for_copy (settings) &&
      join_monitor (settings, settings->copy_command))
    return true;
  open_mark (settings, failure, O_WRONLY | O_CREAT);
  return false;
}

static bool
is_among (const char *variable, char *const *others, size_t n_others)
{
  for (size_t i = 0; i < n_others; i++)
    if (strncmp (variable, others[i], strcspn (others[i], "=") + 1) == 0)
      return true;
  return false;
}

/* The driver reads its variables when the program first uses it. Those that were inherited may be
 * another node's. Programs such as shells define setenv() themselves. */
static void
arm_dumps (const Settings *settings, bool is_armed)
{
  static char texts[5][LW_LINK_MAX_FOLDER + 64] = { "CUDA_ENABLE_COREDUMP_ON_EXCEPTION=1",
                                                    "CUDA_ENABLE_USER_TRIGGERED_COREDUMP=1" };
  char *ours[] = { texts[0], texts[1], texts[2], texts[3], texts[4] };
  size_t count = 0;
  char **variables;

  (void) snprintf (texts[2], sizeof *texts, "CUDA_COREDUMP_GENERATION_FLAGS=%s",
                   settings->dump_flags);
  (void) snprintf (texts[3], sizeof *texts, "CUDA_COREDUMP_FILE=%s/%%p" LW_LINK_DUMP_SUFFIX,
                   self.folder);
  (void) snprintf (texts[4], sizeof *texts, "CUDA_COREDUMP_PIPE=%s/%%p" LW_LINK_TRIGGER_SUFFIX,
                   self.folder);

  while (environ != NULL && environ[count] != NULL)
    count++;
  variables = mmap (NULL, (count + 1) * sizeof *variables + sizeof ours, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (variables == MAP_FAILED)
    return;
  count = 0;
  for (char **variable = environ; variable != NULL && *variable != NULL; variable++)
    if (!is_among (*variable, ours, LW_N_ELEMENTS (ours)))
      variables[count++] = *variable;
  if (is_armed)
    memcpy (variables + count, ours, sizeof ours);
  environ = variables;
}

static void
on_fork_child (void)
{
  self.pid = getpid ();
  self.is_dying = false;
  lw_link_send (self.folder, (LwEvent){ LW_EVENT_START });
}

/* It was registered first, so it runs last. */
static void
on_exit_called (int status, void *data)
{
  lw_captured_report ((LwEvent){ LW_EVENT_EXIT, status & 0xff });
}

__attribute__ ((constructor)) static void
start (void)
{
  Settings settings = { 0 };
  int saved = errno;
  Dl_info ours;

  if (self.is_started)
    return;
  self.is_started = true;
#define LOOK_UP(name) lw_next.name = lw_find_symbol (RTLD_NEXT, #name);
  LW_WRAPPED (LOOK_UP)

  if (dladdr (&self, &ours) && read_settings (&settings, ours.dli_fname))
    {
      lw_link_name_folder (self.folder, settings.temporary, settings.run);
      self.library = join (&settings) ? ours.dli_fname : NULL;
      arm_dumps (&settings, self.library != NULL);
    }
  if (self.library != NULL)
    {
      self.pid = getpid ();
      pthread_atfork (NULL, NULL, on_fork_child);
      on_exit (on_exit_called, NULL);
      lw_captured_watch_signals ();
    }
  errno = saved;
}

const char *
lw_captured_get_library (void)
{
  return self.library;
}

const char *
lw_recorder_prepare_folder (void)
{
  start ();
  return self.library != NULL && lw_link_send (self.folder, (LwEvent){ LW_EVENT_CUDA })
             ? self.folder
             : "";
}

void
lw_captured_report (LwEvent event)
{
  if (self.library == NULL || getpid () != self.pid)
    return;
  if (event.kind == LW_EVENT_SIGNAL)
    __atomic_store_n (&self.is_dying, true, __ATOMIC_RELAXED);
  lw_link_send (self.folder, event);
  /* Had its thread not been held, the signal would have ended the process before it came to exit.
   */
  if (event.kind == LW_EVENT_EXIT && __atomic_load_n (&self.is_dying, __ATOMIC_RELAXED))
    sleep (1);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Workers that were forked end in this way. */
LW_EXPORT void
_exit (int status)
{
  lw_captured_report ((LwEvent){ LW_EVENT_EXIT, status & 0xff });
  LW_NEXT (_exit) (status);
  __builtin_unreachable ();
}

LW_EXPORT void _Exit (int status) __attribute__ ((alias ("_exit")));

/* AddressSanitizer would refuse to run behind another library. */
LW_EXPORT const char *__asan_default_options (void);

const char *
__asan_default_options (void)
{
  return "verify_asan_link_order=0";
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
