#pragma once

#include <glib.h>

/* The command line. */
typedef struct
{
  GStrv cores;
  char *attach;
  char *remote;
  gboolean demo;
  char *debugger;
  GStrv source_dirs;
  char *script;
  gboolean interactive;
  GStrv reports;
  gboolean json;
  char *html;
  char *capture;
  double hang_after; /* in seconds; 0 if it was not given */
  char *via;
  char *launcher;
  char *ranks;
  gboolean check_setup;
  gboolean version;
  GStrv command; /* PROGRAM [ARG…], or NULL */
} LwOptions;

gboolean lw_options_parse (LwOptions *self, char **argv, GError **error);
gboolean lw_options_are_interactive (const LwOptions *self);
void lw_options_clear (LwOptions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwOptions, lw_options_clear)
