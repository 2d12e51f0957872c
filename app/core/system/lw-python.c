#include "core/system/lw-python.h"

#include <stdio.h>
#include <string.h>

#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"
#include "core/system/lw-elf.h"

#define CUPY_CACHE "CUPY_CACHE_DIR"

gboolean
lw_python_is_script (const char *path)
{
  return g_str_has_suffix (path, ".py");
}

static gboolean
is_interpreter (const char *path)
{
  return g_regex_match_simple ("/python[\\d.]*$", path, LW_REGEX_BYTES, 0);
}

gboolean
lw_python_is_target (const LwTarget *target)
{
  return lw_python_is_script (target->path) || is_interpreter (target->path);
}

char *
lw_python_dup_script (const LwTarget *target)
{
  if (lw_python_is_script (target->path))
    return g_strdup (target->path);

  for (char **word = target->arguments;
       is_interpreter (target->path) && word != NULL && *word != NULL; word++)
    if (lw_python_is_script (*word))
      return g_canonicalize_filename (*word, target->folder);
  return NULL;
}

static gboolean
is_program (const char *path)
{
  LwElfInfo elf;

  return lw_elf_inspect (path, &elf, NULL) && elf.is_program;
}

/* From a first line such as #!/opt/venv/bin/python. */
static char *
read_named_interpreter (const char *script)
{
  FILE *file = g_file_test (script, G_FILE_TEST_IS_REGULAR) ? fopen (script, "re") : NULL;
  char path[256] = "";
  gboolean found = file != NULL && fscanf (file, "#! %255s", path) == 1;

  if (file != NULL)
    (void) fclose (file);
  return found && is_interpreter (path) && is_program (path) ? g_strdup (path) : NULL;
}

/* What is on PATH may be a version manager's shell script, which cannot be debugged. */
static char *
ask_for_executable (const char *python, const char *folder)
{
  g_autoptr (GSubprocessLauncher) launcher =
      lw_spawn_new_launcher (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GSubprocess) process = NULL;
  g_autofree char *path = NULL;

  if (folder != NULL)
    g_subprocess_launcher_set_cwd (launcher, folder);
  process = g_subprocess_launcher_spawn (launcher, NULL, python, "-Ic",
                                         "import sys; print(sys.executable)", NULL);
  if (process == NULL || !g_subprocess_communicate_utf8 (process, NULL, NULL, &path, NULL, NULL))
    return NULL;
  return is_program (g_strchomp (path)) ? g_steal_pointer (&path) : NULL;
}

char *
lw_python_find_interpreter (const char *script, const char *folder)
{
  g_autofree char *python = read_named_interpreter (script);

  if (python == NULL)
    python = lw_spawn_find_program ("python3");
  if (python == NULL)
    return NULL;
  return is_program (python) ? g_canonicalize_filename (python, NULL)
                             : ask_for_executable (python, folder);
}

static char *
dup_own_cache (void)
{
  return g_build_filename (g_get_user_cache_dir (), "lanewise", "cupy", NULL);
}

/* CuPy saves a source only as it compiles it, so a cache that it has filled before will not do. */
GStrv
lw_python_keep_sources (GStrv environment)
{
  g_autofree char *cache = dup_own_cache ();

  environment = g_environ_setenv (environment, "CUPY_CACHE_SAVE_CUDA_SOURCE", "1", FALSE);
  return g_environ_setenv (environment, CUPY_CACHE, cache, FALSE);
}

GStrv
lw_python_list_source_caches (const LwTarget *target)
{
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();
  const char *named = g_environ_getenv (target->environment, CUPY_CACHE);
  g_autofree char *base = lw_target_dup_folder (target);
  g_autofree char *own = dup_own_cache ();
  g_autofree char *usual = g_build_filename (g_get_home_dir (), ".cupy", "kernel_cache", NULL);
  g_autofree char *absolute = NULL;

  if (named != NULL || (named = g_getenv (CUPY_CACHE)) != NULL)
    g_strv_builder_add (folders, absolute = g_canonicalize_filename (named, base));
  g_strv_builder_add_many (folders, own, usual, NULL);
  return g_strv_builder_end (folders);
}
