#include "panels/source/lw-source-style.h"

#include <adwaita.h>
#include <sys/mman.h>
#include <unistd.h>

#define RESOURCES "/org/lanewise/Lanewise/panels/source/resources/"

/* GtkSourceView 5.6 reads a style scheme only from a file, so it gets one in memory. */
static void
add_scheme (const char *resource)
{
  g_autoptr (GBytes) bytes = g_resources_lookup_data (resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  int fd = memfd_create ("style-scheme", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);

  if (fd >= 0 && write (fd, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)) > 0)
    gtk_source_style_scheme_manager_prepend_search_path (
        gtk_source_style_scheme_manager_get_default (), path);
}

/* The managers read their folders when first asked, so ours go in before that. */
static void
add_resources (void)
{
  static gboolean added;

  if (added)
    return;
  added = TRUE;
  gtk_source_language_manager_prepend_search_path (gtk_source_language_manager_get_default (),
                                                   "resource://" RESOURCES "languages/");
  add_scheme (RESOURCES "styles/lanewise-light.xml");
  add_scheme (RESOURCES "styles/lanewise-dark.xml");
}

GtkSourceLanguage *
lw_source_language_get (const char *id)
{
  add_resources ();
  return gtk_source_language_manager_get_language (gtk_source_language_manager_get_default (), id);
}

/* NULL for plain text. */
GtkSourceLanguage *
lw_source_language_guess (const char *path)
{
  /* Any header may hold device code, and the C++ library's have no suffix. */
  static const char *const cuda_names = "\\.(cu|cuh|h|hh|hpp|hxx|inl|tcc|ipp)$|/include/.*/[^./]+$";
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *base_name = g_path_get_basename (name);

  if (g_regex_match_simple (cuda_names, name, 0, 0))
    return lw_source_language_get ("cuda");
  if (g_str_has_suffix (name, ".sass"))
    return lw_source_language_get ("sass");

  add_resources ();
  return gtk_source_language_manager_guess_language (gtk_source_language_manager_get_default (),
                                                     base_name, NULL);
}

static void
apply_style (GtkSourceBuffer *buffer)
{
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  gtk_source_buffer_set_style_scheme (buffer, gtk_source_style_scheme_manager_get_scheme (
                                                  gtk_source_style_scheme_manager_get_default (),
                                                  is_dark ? "lanewise-dark" : "lanewise-light"));
}

void
lw_source_buffer_follow_style (GtkSourceBuffer *buffer)
{
  add_resources ();
  apply_style (buffer);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (apply_style), buffer, G_CONNECT_SWAPPED);
}
