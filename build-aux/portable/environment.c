/* Tells the archive's libraries where their data is. They ask the environment, but whatever is put
 * there would pass to the debugger, the compiler and the user's program. So the environment is
 * never changed: this library is preloaded, and answers getenv() in its place. */

#include <fcntl.h>
#include <gio/gio.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A value that begins with a slash is a path in the archive. NULL hides the variable. */
static struct
{
  const char *name;
  const char *value;
} variables[] = {
  { "FONTCONFIG_FILE", "/etc/fonts.conf" },
  { "GDK_PIXBUF_MODULE_FILE", "/etc/loaders.cache" },

  /* The host's modules and OpenGL drivers are built against other versions of the libraries. */
  { "GIO_MODULE_DIR", "/lib/gio" },
  { "GIO_EXTRA_MODULES", NULL },
  { "GTK_EXE_PREFIX", "/" },
  { "GTK_PATH", NULL },
  { "GTK_IM_MODULE", NULL },
  { "GDK_DEBUG", "gl-disable" },
  { "GSK_RENDERER", "cairo" },
  { "GSETTINGS_BACKEND", "keyfile" },
};

char *
getenv (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (variables); i++)
    if (strcmp (name, variables[i].name) == 0)
      return (char *) variables[i].value;
  return secure_getenv (name);
}

/* These are read once and kept, so they are read now, from an environment of their own. glibc
 * would not call getenv() above, and a project's "${env:XDG_DATA_DIRS}" must not get the archive.
 */
static void
preset_search_paths (const char *root)
{
  const char *host_data = getenv ("XDG_DATA_DIRS");
  g_autofree char *converters = g_strdup_printf ("GCONV_PATH=%s/lib/gconv", root);
  g_autofree char *data = g_strdup_printf (
      "XDG_DATA_DIRS=%s/share:%s", root,
      host_data != NULL && *host_data != '\0' ? host_data : "/usr/local/share:/usr/share");
  g_autofree char *types = g_strdup_printf ("%s/share/mime", root);
  char *own[] = { converters, data, NULL };
  char **users = environ;

  environ = own;
  iconv_close (iconv_open ("UTF-8", "UTF-8"));
  g_get_system_data_dirs ();
  environ = users;
  g_content_type_set_mime_dirs ((const char *[]){ types, NULL });
}

/* The archive is named by a descriptor, since a search path cannot hold a folder with a colon. */
__attribute__ ((constructor)) static void
find_archive (void)
{
  g_autofree char *loader = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_canonicalize_filename ("../..", loader);
  g_autofree char *root = g_strdup_printf ("/proc/self/fd/%d", open (folder, O_PATH | O_CLOEXEC));

  for (gsize i = 0; i < G_N_ELEMENTS (variables); i++)
    if (variables[i].value != NULL && *variables[i].value == '/')
      variables[i].value = g_strconcat (root, variables[i].value, NULL);
  preset_search_paths (root);
}
