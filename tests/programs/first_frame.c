/* Preloaded into a GTK program, it prints a line and ends the program once a window is painted. */
#include <gtk/gtk.h>
#include <unistd.h>

static gboolean
on_after_paint (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  gdk_display_sync (gdk_display_get_default ());
  _exit (write (STDOUT_FILENO, "painted\n", 8) != 8);
}

static void
hook (GType type, const char *signal, GSignalEmissionHook func)
{
  g_type_class_ref (type);
  g_signal_add_emission_hook (g_signal_lookup (signal, type), 0, func, NULL, NULL);
}

static gboolean
on_render (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  hook (GDK_TYPE_FRAME_CLOCK, "after-paint", on_after_paint);
  return FALSE;
}

__attribute__ ((constructor)) static void
start (void)
{
  g_unsetenv ("LD_PRELOAD");
  hook (GDK_TYPE_SURFACE, "render", on_render);
}
