#pragma once

#include "shell/window/lw-window.h"

/* Ensures that no edit is lost without a question. Closing a tab or the window asks by itself.
 *
 * Each of these calls @done once, at once if there is nothing to do. It gets FALSE if the user
 * cancels, a file cannot be saved (its banner says why) or the window has gone. It may be NULL. */
void lw_unsaved_install (LwWindow *window);
void lw_unsaved_save_all (LwWindow *window, LwDoneFunc done, gpointer data);
void lw_unsaved_confirm (LwWindow *window, LwDoneFunc done, gpointer data);
void lw_unsaved_close (LwWindow *window, GPtrArray *pages);
