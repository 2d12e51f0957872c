#include "core/setup/lw-setup.h"

#include <glib/gi18n.h>
#include <string.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"
#include "core/checker/lw-sanitizer-version.h"
#include "core/gdb/lw-gdb-version.h"
#include "core/system/lw-process.h"
#include "core/system/lw-tool.h"
#include "core/system/lw-toolkit.h"

typedef struct
{
  LwSetupCheck *check;
  const char *wanted_debugger;
  GCancellable *cancellable;
} Inquiry;

typedef struct
{
  const char *title;
  void (*run) (const Inquiry *inquiry);
  const char *remedy; /* for when it is missing */
} Part;

static const Part *get_part (LwSetupPart part);

static void
conclude (const Inquiry *self, LwSetupGrade grade, const char *found, const char *remedy)
{
  if (remedy == NULL && grade == LW_SETUP_MISSING)
    remedy = _ (get_part (self->check->part)->remedy);
  self->check->grade = grade;
  self->check->found = lw_text_for_display (found);
  self->check->remedy = g_strdup (remedy);
}

static void
conclude_at (const Inquiry *self,
             LwSetupGrade grade,
             const char *found,
             const char *path,
             const char *remedy)
{
  g_autofree char *text = g_strdup_printf ("%s (%s)", found, path);

  conclude (self, grade, text, remedy);
}

static char *
find_in (const char *text, const char *pattern)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, LW_REGEX_BYTES, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, text, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

/* NULL, with the conclusion drawn, if the program does not work. */
static char *
ask_version (const Inquiry *self, const char *path)
{
  g_autoptr (GError) error = NULL;
  char *banner =
      lw_tool_ask ((const char *[]){ path, "--version", NULL }, self->cancellable, &error);

  if (banner == NULL)
    conclude_at (self, LW_SETUP_MISSING, error->message, path, NULL);
  return banner;
}

static void
check_debugger (const Inquiry *self)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = lw_toolkit_find_debugger (NULL, self->wanted_debugger, &error);
  g_autofree char *banner = NULL;
  g_autofree char *age = NULL;
  g_auto (LwDebuggerInfo) info = { 0 };

  if (path == NULL)
    conclude (self, LW_SETUP_MISSING,
              *self->wanted_debugger != '\0' ? error->message : _ ("Not found"), NULL);
  if (path == NULL || (banner = ask_version (self, path)) == NULL)
    return;

  lw_debugger_info_parse (&info, banner, strstr (banner, "NVIDIA") != NULL);
  age = info.is_too_old ? lw_debugger_info_explain_age (&info) : NULL;
  if (info.has_cuda)
    conclude_at (self, LW_SETUP_GOOD, info.name, path, NULL);
  else if (info.is_too_old)
    conclude_at (self, LW_SETUP_LIMITED, info.name, path, age);
  else if (strstr (banner, "GNU gdb") != NULL)
    conclude_at (self, LW_SETUP_LIMITED, info.name, path,
                 _ ("Only host code can be debugged. Install cuda-gdb from the CUDA Toolkit or "
                    "conda-forge, and put it on PATH or set CUDA_HOME."));
  else
    conclude_at (self, LW_SETUP_MISSING, _ ("It is neither cuda-gdb nor gdb."), path, NULL);
}

static void
check_program (const Inquiry *self, const char *path)
{
  g_autofree char *banner = NULL;
  g_autofree char *version = NULL;

  if (path == NULL)
    conclude (self, LW_SETUP_MISSING, _ ("Not found"), NULL);
  if (path == NULL || (banner = ask_version (self, path)) == NULL)
    return;

  version = find_in (banner, "(?:, V|Version )(\\d[\\d.]*)");
  conclude_at (self, LW_SETUP_GOOD, version != NULL ? version : _ ("Unknown version"), path, NULL);
}

static void
check_tool (const Inquiry *self)
{
  g_autofree char *path = lw_toolkit_find (get_part (self->check->part)->title);

  check_program (self, path);
}

static void
check_sanitizer (const Inquiry *self)
{
  g_autofree char *path = lw_toolkit_find ("compute-sanitizer");
  g_autoptr (GError) error = NULL;

  check_program (self, path);
  if (self->check->grade == LW_SETUP_GOOD &&
      !lw_sanitizer_check_version (path, self->cancellable, &error))
    {
      self->check->grade = LW_SETUP_MISSING;
      self->check->remedy = g_strdup (error->message);
    }
}

static void
check_debugger_tool (const Inquiry *self)
{
  g_autofree char *debugger = lw_toolkit_find_debugger (NULL, self->wanted_debugger, NULL);
  g_autofree char *path = lw_toolkit_find_beside (debugger, get_part (self->check->part)->title);

  check_program (self, path);
}

static char *
ask_driver (const Inquiry *self, const char *query, GError **error)
{
  g_autofree char *path = lw_spawn_find_program ("nvidia-smi");

  return path != NULL ? lw_tool_ask ((const char *[]){ path, query, "--format=csv,noheader", NULL },
                                     self->cancellable, error)
                      : NULL;
}

/* nvidia-smi comes first: it fails if the libraries are of another version than the module. */
static void
check_driver (const Inquiry *self)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = ask_driver (self, "--query-gpu=driver_version", &error);
  g_autofree char *version = NULL;

  if (text == NULL && error == NULL)
    g_file_get_contents ("/proc/driver/nvidia/version", &text, NULL, NULL);
  version = text != NULL ? find_in (text, "\\b(\\d{3,}\\.[\\d.]+)") : NULL;

  if (error != NULL)
    conclude_at (self, LW_SETUP_MISSING, error->message, "nvidia-smi", NULL);
  else if (version == NULL)
    conclude (self, LW_SETUP_MISSING, _ ("Not found"), NULL);
  else
    conclude (self, LW_SETUP_GOOD, version, NULL);
}

static void
check_gpu (const Inquiry *self)
{
  g_autofree char *names = ask_driver (self, "--query-gpu=name,compute_cap", NULL);
  const char *visible = g_getenv ("CUDA_VISIBLE_DEVICES");
  g_autoptr (GString) found = g_string_new (names != NULL ? g_strstrip (names) : NULL);

  /* Translators: this stands between a GPU's name and a number such as 9.0. */
  g_string_replace (found, ", ", _ (", compute capability "), 0);
  if (found->len == 0 && lw_toolkit_has_gpu ())
    conclude (self, LW_SETUP_LIMITED, _ ("The driver’s device file exists, but no GPU is listed."),
              _ ("Check that nvidia-smi runs and lists a GPU."));
  else if (found->len == 0)
    conclude (self, LW_SETUP_MISSING, _ ("Not found"), NULL);
  else if (visible != NULL && (*visible == '\0' || *visible == '-'))
    conclude (self, LW_SETUP_LIMITED, found->str,
              _ ("CUDA_VISIBLE_DEVICES hides every GPU from programs. Unset it."));
  else
    conclude (self, LW_SETUP_GOOD, found->str, NULL);
}

static void
offer_to_be_traced (gpointer data)
{
  _exit (ptrace (PTRACE_TRACEME, 0, NULL, NULL) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* A container's filter on system calls shows nowhere, so a child of ours tries it. */
static void
check_ptrace (const Inquiry *self)
{
  const char *argv[] = { "/bin/sh", NULL };
  const char *limit = lw_process_get_ptrace_limit (NULL);
  int status = 0;

  g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_DEFAULT, offer_to_be_traced, NULL, NULL, NULL,
                &status, NULL);
  if (status != 0)
    conclude (self, LW_SETUP_MISSING, _ ("Debugging is not permitted."), limit);
  else if (limit != NULL)
    conclude (self, LW_SETUP_LIMITED, _ ("You may start programs, but not attach to them."), limit);
  else
    conclude (self, LW_SETUP_GOOD, _ ("You may start programs and attach to them."), NULL);
}

static const Part *
get_part (LwSetupPart part)
{
  static const Part parts[LW_N_SETUP_PARTS] = {
    [LW_SETUP_DEBUGGER] = { N_ ("Debugger"), check_debugger,
                            N_ ("Nothing can be debugged. Install cuda-gdb from the CUDA Toolkit "
                                "or conda-forge, and put it on PATH, set CUDA_HOME, or give its "
                                "path in Preferences.") },
    [LW_SETUP_CUOBJDUMP] = { "cuobjdump", check_debugger_tool,
                             N_ ("GPU code cannot be disassembled, and steps are slow. Install the "
                                 "CUDA Toolkit, or cuda-cuobjdump from conda-forge.") },
    [LW_SETUP_NVDISASM] = { "nvdisasm", check_debugger_tool,
                            N_ ("GPU code cannot be disassembled, and steps are slow. Install the "
                                "CUDA Toolkit, or cuda-nvdisasm from conda-forge.") },
    [LW_SETUP_NVCC] = { "nvcc", check_tool,
                        N_ ("CUDA projects cannot be built. Install the CUDA Toolkit, or cuda-nvcc "
                            "from conda-forge.") },
    [LW_SETUP_SANITIZER] = { "compute-sanitizer", check_sanitizer,
                             N_ ("The Memory Checker cannot run. Install the CUDA Toolkit, or "
                                 "cuda-sanitizer-api from conda-forge.") },
    [LW_SETUP_DRIVER] = { N_ ("NVIDIA driver"), check_driver,
                          N_ ("Kernels cannot run on this machine. Install NVIDIA’s driver, and "
                              "restart the machine after each driver update.") },
    [LW_SETUP_GPU] = { N_ ("GPU"), check_gpu,
                       N_ ("Dumps, host code and remote GPUs work without one. A container gets "
                           "the machine’s GPUs with “--gpus all”.") },
    [LW_SETUP_PTRACE] = { N_ ("Right to debug (ptrace)"), check_ptrace,
                          N_ ("Start the container with “--cap-add=SYS_PTRACE”, or ask the "
                              "machine’s administrator.") },
  };

  return &parts[part];
}

const char *
lw_setup_part_get_title (LwSetupPart part)
{
  return _ (get_part (part)->title);
}

const char *
lw_setup_grade_get_title (LwSetupGrade grade)
{
  static const char *const titles[] = {
    [LW_SETUP_GOOD] = N_ ("OK"),
    [LW_SETUP_LIMITED] = N_ ("Limited"),
    [LW_SETUP_MISSING] = N_ ("Missing"),
  };

  return _ (titles[grade]);
}

LwSetupCheck *
lw_setup_check_run (LwSetupPart part, const char *wanted_debugger, GCancellable *cancellable)
{
  LwSetupCheck *self = g_new0 (LwSetupCheck, 1);

  self->part = part;
  get_part (part)->run (&(Inquiry){ self, wanted_debugger, cancellable });
  return self;
}

void
lw_setup_check_free (LwSetupCheck *self)
{
  g_free (self->found);
  g_free (self->remedy);
  g_free (self);
}

void
lw_setup_check_print (const LwSetupCheck *self, GString *report)
{
  g_string_append_printf (report, "[%s] %s: %s\n", lw_setup_grade_get_title (self->grade),
                          lw_setup_part_get_title (self->part), self->found);
  if (self->remedy != NULL)
    g_string_append_printf (report, "    %s\n", self->remedy);
}
