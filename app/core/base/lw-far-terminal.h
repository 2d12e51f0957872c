#pragma once

#include "core/base/lw-machine.h"

/* A terminal on another machine that one of ours stands for. While it lasts, ours passes every byte
 * as it is, and the other does the echoing, the editing of lines and the signals. */
#define LW_TYPE_FAR_TERMINAL (lw_far_terminal_get_type ())
G_DECLARE_FINAL_TYPE (LwFarTerminal, lw_far_terminal, LW, FAR_TERMINAL, GObject)

/* A reference to the one that @machine has for our @device; a new one blocks. NULL with errno set.
 */
LwFarTerminal *lw_far_terminal_open (LwMachine *machine, const char *device);
/* Its native path. */
const char *lw_far_terminal_get_device (LwFarTerminal *self);
/* Passes on a new size, and a reset of our modes for a new run. It also does so by itself. */
void lw_far_terminal_update (LwFarTerminal *self);
