#include "core/checker/lw-patch-build.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file.h"
#include "core/base/lw-scratch.h"
#include "core/system/lw-tool.h"
#include "core/system/lw-toolkit.h"
#include "patch/lw-patch.h"

#define RESOURCES "/org/lanewise/Lanewise/patch/"
#define LIBRARY "liblanewise-patch.so"
#define API_LIBRARY "libsanitizer-public.so"
#define MAX_SECONDS 120
#define MAX_OUTPUT_SIZE 65536

#define HOST_SOURCES "lw-patch-code.c", "lw-patch-host.c", "lw-patch-log.c", "lw-patch-range.c"

static const char *const sources[] = { "lw-patch.h", "lw-patch.cu", "lw-patch-host.h",
                                       HOST_SOURCES };

typedef struct
{
  char *nvcc;
  char *include; /* the folders of the API */
  char *library;
} Tools;

static void
tools_clear (Tools *self)
{
  g_free (self->nvcc);
  g_free (self->include);
  g_free (self->library);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tools, tools_clear)

/* The first of @folders that has @name. They are relative to the folder of @tool. */
static char *
find_folder (const char *tool, const char *const *folders, const char *name)
{
  g_autofree char *real = lw_file_canonicalize (tool);
  g_autofree char *base = g_path_get_dirname (real);

  for (; *folders != NULL; folders++)
    {
      g_autofree char *folder = g_canonicalize_filename (*folders, base);
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (lw_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&folder);
    }
  return NULL;
}

static gboolean
find_tools (Tools *self, const char *folder, GError **error)
{
  static const char *const includes[] = { "../compute-sanitizer/include", "include", "../include",
                                          NULL };
  static const char *const libraries[] = { "../compute-sanitizer", ".",
                                           "../lib/nvidia-cuda-toolkit/compute-sanitizer", NULL };
  g_autofree char *sanitizer = lw_toolkit_find_for (folder, "compute-sanitizer");

  self->include = sanitizer != NULL ? find_folder (sanitizer, includes, "sanitizer.h") : NULL;
  self->library = sanitizer != NULL ? find_folder (sanitizer, libraries, API_LIBRARY) : NULL;
  self->nvcc = lw_toolkit_find_beside (sanitizer, "nvcc");
  if (self->include == NULL || self->library == NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("A search needs the Compute Sanitizer API, which was not found. It comes "
                       "with the CUDA Toolkit, and in conda-forge’s cuda-sanitizer-api: put its "
                       "compute-sanitizer on PATH, or set CUDA_HOME."));
  return self->nvcc != NULL ||
         lw_fail (
             error, LW_ERROR_FAILED,
             _ ("A search needs nvcc, which was not found. Put it on PATH, or set CUDA_HOME."));
}

static GBytes *
get_source (const char *name)
{
  g_autofree char *path = g_strconcat (RESOURCES, name, NULL);

  return g_resources_lookup_data (path, 0, NULL);
}

static void
add_file_stamp (GChecksum *checksum, const char *path)
{
  LwFileStamp stamp = lw_file_stamp_get (path);

  g_checksum_update (checksum, (const guchar *) path, -1);
  g_checksum_update (checksum, (const guchar *) &stamp, sizeof stamp);
}

static char *
dup_cache_folder (const Tools *tools)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  g_autoptr (LwMachine) machine = lw_path_dup_machine (tools->nvcc);
  g_autofree char *caches = lw_machine_dup_cache_dir (machine);
  g_autofree char *api = g_build_filename (tools->library, API_LIBRARY, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autoptr (GBytes) text = get_source (sources[i]);

      g_checksum_update (checksum, g_bytes_get_data (text, NULL), (gssize) g_bytes_get_size (text));
    }
  add_file_stamp (checksum, tools->nvcc);
  add_file_stamp (checksum, api);
  return g_build_filename (caches, "lanewise", "patches", g_checksum_get_string (checksum), NULL);
}

static gboolean
write_sources (const char *folder, GError **error)
{
  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autoptr (GBytes) text = get_source (sources[i]);
      g_autofree char *path = g_build_filename (folder, sources[i], NULL);

      if (!lw_file_save (path, g_bytes_get_data (text, NULL), g_bytes_get_size (text), error))
        return FALSE;
    }
  return TRUE;
}

/* nvcc hands its arguments to a shell, so it gets no path of the user's but the toolkit's. */
static gboolean
run_nvcc (const Tools *tools,
          const char *folder,
          const char *const *arguments,
          GCancellable *cancellable,
          GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *output = NULL;
  g_auto (GStrv) argv = NULL;

  g_strv_builder_add_many (builder, "env", "-C", folder, tools->nvcc, "-w", "-I", tools->include,
                           NULL);
  g_strv_builder_addv (builder, (const char **) arguments);
  argv = g_strv_builder_end (builder);
  output =
      lw_tool_read ((const char *const *) argv, MAX_OUTPUT_SIZE, MAX_SECONDS, cancellable, error);
  g_prefix_error (error, _ ("%s cannot build the search’s patch. "), tools->nvcc);
  return output != NULL;
}

static gboolean
compile (const Tools *tools, const char *folder, GCancellable *cancellable, GError **error)
{
  const char *device[] = {
    "--fatbin",      "--compile-as-tools-patch",
    "-arch=all",     "--threads=0",
    "lw-patch.cu",   "-o",
    LW_PATCH_FATBIN, NULL,
  };
  const char *host[] = {
    "--shared",
    "--cudart=none",
    "-O2",
    "-D_GNU_SOURCE",
    "-Xcompiler=-fPIC,-fvisibility=hidden",
    HOST_SOURCES,
    "-L",
    tools->library,
    "-lsanitizer-public",
    "-Xlinker=-rpath",
    "-Xlinker",
    tools->library,
    "-o",
    LIBRARY,
    NULL,
  };

  return write_sources (folder, error) && run_nvcc (tools, folder, device, cancellable, error) &&
         run_nvcc (tools, folder, host, cancellable, error);
}

/* The library comes last, since it is what is looked for. */
static gboolean
build_far (const Tools *tools,
           const char *scratch,
           const char *folder,
           GCancellable *cancellable,
           GError **error)
{
  static const char *const results[] = { LW_PATCH_FATBIN, LIBRARY };
  gboolean is_built = compile (tools, scratch, cancellable, error) &&
                      (lw_file_make_folder (folder, 0700) || lw_file_fail (errno, error));

  for (guint i = 0; is_built && i < G_N_ELEMENTS (results); i++)
    {
      g_autofree char *made = g_build_filename (scratch, results[i], NULL);
      g_autofree char *kept = g_build_filename (folder, results[i], NULL);

      is_built = lw_file_replace (kept, made, error);
    }
  return is_built;
}

/* The folder appears whole, so that two searches can start at once. */
char *
lw_patch_build (const char *scratch, GCancellable *cancellable, GError **error)
{
  g_auto (Tools) tools = { 0 };
  g_autofree char *folder = find_tools (&tools, scratch, error) ? dup_cache_folder (&tools) : NULL;
  g_autofree char *library = folder != NULL ? g_build_filename (folder, LIBRARY, NULL) : NULL;
  g_autofree char *parent = NULL;
  g_autofree char *partial = NULL;
  gboolean is_built;
  int janitor;

  if (library == NULL || lw_file_test (library, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&library);

  if (lw_path_is_far (folder))
    return build_far (&tools, scratch, folder, cancellable, error) ? g_steal_pointer (&library)
                                                                   : NULL;

  parent = g_path_get_dirname (folder);
  partial = g_strconcat (folder, "-XXXXXX", NULL);
  if (g_mkdir_with_parents (parent, 0700) != 0 || g_mkdtemp (partial) == NULL)
    {
      lw_fail (error, LW_ERROR_FAILED, _ ("Cannot make a folder in “%s”: %s."), parent,
               g_strerror (errno));
      return NULL;
    }

  janitor = lw_scratch_start_janitor (partial);
  is_built = compile (&tools, partial, cancellable, error);
  if (is_built && g_rename (partial, folder) != 0 && !lw_file_test (library, G_FILE_TEST_EXISTS))
    is_built =
        lw_fail (error, LW_ERROR_FAILED, _ ("Cannot make “%s”. Delete that folder."), folder);
  if (janitor >= 0)
    g_close (janitor, NULL);
  return is_built ? g_steal_pointer (&library) : NULL;
}
