#include "core/system/lw-python.h"

#include <stdio.h>
#include <string.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"
#include "core/system/lw-elf.h"
#include "core/system/lw-tool.h"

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
      {
        g_autofree char *folder = lw_target_dup_folder (target);

        return lw_path_resolve (*word, folder);
      }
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
  g_autofree char *start = lw_file_read_start (script, 256);
  g_autofree char *path = NULL;
  char native[256];

  if (sscanf (start, "#! %255s", native) == 1)
    path = lw_path_dup_beside (script, native);
  return path != NULL && is_interpreter (path) && is_program (path) ? g_steal_pointer (&path)
                                                                    : NULL;
}

/* What is on PATH may be a version manager's shell script, which cannot be debugged. */
static char *
ask_for_executable (const char *python, const char *folder)
{
  g_autofree char *output = lw_tool_ask (
      (const char *[]){ "/bin/sh", "-c", "cd \"$1\" && exec \"$0\" -Ic \"$2\" 2>/dev/null", python,
                        folder != NULL ? folder : "/", "import sys; print(sys.executable)", NULL },
      NULL, NULL);
  g_autofree char *path = output != NULL ? lw_path_dup_beside (python, g_strchomp (output)) : NULL;

  return path != NULL && is_program (path) ? g_steal_pointer (&path) : NULL;
}

char *
lw_python_find_interpreter (const char *script, const char *folder)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (script);
  g_autofree char *python = read_named_interpreter (script);

  if (python == NULL)
    python = lw_spawn_find_program_on (machine, "python3");
  if (python == NULL)
    return NULL;
  return is_program (python) ? g_canonicalize_filename (python, NULL)
                             : ask_for_executable (python, folder);
}

static char *
dup_own_cache (LwMachine *machine)
{
  g_autofree char *caches = lw_machine_dup_cache_dir (machine);

  return g_build_filename (caches, "lanewise", "cupy", NULL);
}

/* CuPy saves a source only as it compiles it, so a cache that it has filled before will not do. */
GStrv
lw_python_keep_sources (LwMachine *machine, GStrv environment)
{
  g_autofree char *cache = dup_own_cache (machine);

  environment = g_environ_setenv (environment, "CUPY_CACHE_SAVE_CUDA_SOURCE", "1", FALSE);
  return g_environ_setenv (environment, CUPY_CACHE, cache, FALSE);
}

GStrv
lw_python_list_source_caches (const LwTarget *target)
{
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();
  const char *named = g_environ_getenv (target->environment, CUPY_CACHE);
  g_autofree char *base = lw_target_dup_folder (target);
  g_autofree char *own = dup_own_cache (target->machine);
  g_autofree char *home = lw_machine_dup_home_dir (target->machine);
  g_autofree char *usual = g_build_filename (home, ".cupy", "kernel_cache", NULL);
  g_autofree char *absolute = NULL;

  if (named != NULL || (named = lw_machine_getenv (target->machine, CUPY_CACHE)) != NULL)
    g_strv_builder_add (folders, absolute = lw_path_resolve (named, base));
  g_strv_builder_add_many (folders, own, usual, NULL);
  return g_strv_builder_end (folders);
}
