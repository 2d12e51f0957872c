/* Keeps the library in the LD_PRELOAD of each program that is started, also where a script sets its
 * own or clears the environment; and takes it out once the capture is over. The child of vfork()
 * comes here, so all is built on the stack. */

#include <alloca.h>
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "recorder/lw-captured.h"

#define PRELOAD "LD_PRELOAD="

typedef struct _Call Call;

struct _Call
{
  int (*start) (const Call *call, char *const *environment);
  const char *path;
  char *const *argv;
  bool is_searched;
  int fd;
  pid_t *child;
  const posix_spawn_file_actions_t *actions;
  const posix_spawnattr_t *attributes;
};

static bool
is_preload (const char *variable)
{
  return strncmp (variable, PRELOAD, strlen (PRELOAD)) == 0;
}

static bool
is_readable (const char *path)
{
  int saved = errno;
  bool result = access (path, R_OK) == 0;

  errno = saved;
  return result;
}

static int
start_with (const Call *call, char *const *environment)
{
  const char *library = lw_captured_get_library ();
  const char *others = "";
  const char *found;
  size_t count = 0;
  char **variables;
  char *end;

  if (library == NULL)
    return call->start (call, environment);
  for (; environment != NULL && environment[count] != NULL; count++)
    if (is_preload (environment[count]))
      others = environment[count] + strlen (PRELOAD);
  found = strstr (others, library);
  if ((found != NULL) == is_readable (library))
    return call->start (call, environment);

  variables = alloca ((count + 2) * sizeof *variables);
  variables[0] = alloca (sizeof PRELOAD + strlen (library) + 1 + strlen (others));
  end = stpcpy (variables[0], PRELOAD);
  if (found != NULL)
    stpcpy (mempcpy (end, others, found - others), found + strlen (library));
  else
    stpcpy (stpcpy (stpcpy (end, library), *others != '\0' ? ":" : ""), others);

  count = 1;
  for (; environment != NULL && *environment != NULL; environment++)
    if (!is_preload (*environment))
      variables[count++] = *environment;
  variables[count] = NULL;
  return call->start (call, variables);
}

static int
execute (const Call *call, char *const *environment)
{
  lw_captured_report ((LwEvent){ LW_EVENT_EXEC, 1 });
  if (call->path == NULL)
    LW_NEXT (fexecve) (call->fd, call->argv, environment);
  else if (call->is_searched)
    LW_NEXT (execvpe) (call->path, call->argv, environment);
  else
    LW_NEXT (execve) (call->path, call->argv, environment);
  lw_captured_report ((LwEvent){ LW_EVENT_EXEC });
  return -1;
}

static int
spawn (const Call *call, char *const *environment)
{
  return (call->is_searched ? LW_NEXT (posix_spawnp) : LW_NEXT (posix_spawn)) (
      call->child, call->path, call->actions, call->attributes, call->argv, environment);
}

LW_EXPORT int
execve (const char *path, char *const argv[], char *const envp[])
{
  return start_with (&(Call){ execute, path, argv }, envp);
}

LW_EXPORT int
execv (const char *path, char *const argv[])
{
  return start_with (&(Call){ execute, path, argv }, environ);
}

LW_EXPORT int
execvpe (const char *file, char *const argv[], char *const envp[])
{
  return start_with (&(Call){ execute, file, argv, true }, envp);
}

LW_EXPORT int
execvp (const char *file, char *const argv[])
{
  return start_with (&(Call){ execute, file, argv, true }, environ);
}

LW_EXPORT int
fexecve (int fd, char *const argv[], char *const envp[])
{
  return start_with (&(Call){ execute, NULL, argv, .fd = fd }, envp);
}

static int
execute_list (Call call, const char *first, va_list rest, bool has_environment)
{
  size_t count = 0;
  const char **words;
  va_list copy;

  va_copy (copy, rest);
  for (const char *word = first; word != NULL; word = va_arg (copy, const char *))
    count++;
  va_end (copy);

  words = alloca ((count + 1) * sizeof *words);
  for (size_t i = 0; i <= count; i++)
    words[i] = i == 0 ? first : va_arg (rest, const char *);
  call.argv = (char *const *) words;
  return start_with (&call, has_environment ? va_arg (rest, char *const *) : environ);
}

#define DEFINE_LIST_FORM(name, path, is_searched, has_environment)                                 \
  LW_EXPORT int name (const char *(path), const char *arg, ...)                                    \
  {                                                                                                \
    va_list rest;                                                                                  \
    int result;                                                                                    \
                                                                                                   \
    va_start (rest, arg);                                                                          \
    result =                                                                                       \
        execute_list ((Call){ execute, path, NULL, is_searched }, arg, rest, has_environment);     \
    va_end (rest);                                                                                 \
    return result;                                                                                 \
  }

DEFINE_LIST_FORM (execl, path, false, false)
DEFINE_LIST_FORM (execle, path, false, true)
DEFINE_LIST_FORM (execlp, file, true, false)

#define DEFINE_SPAWN(name, path, is_searched)                                                      \
  LW_EXPORT int name (pid_t *pid, const char *(path),                                              \
                      const posix_spawn_file_actions_t *file_actions,                              \
                      const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])      \
  {                                                                                                \
    return start_with (&(Call){ spawn, path, argv, is_searched, -1, pid, file_actions, attrp },    \
                       envp);                                                                      \
  }

DEFINE_SPAWN (posix_spawn, path, false)
DEFINE_SPAWN (posix_spawnp, file, true)
