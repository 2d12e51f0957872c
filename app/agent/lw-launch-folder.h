#pragma once

#include <limits.h>

#include "agent/lw-rendezvous.h"

/* Makes a job's private folder, with the agent, the @rendezvous and the script that starts a rank.
 * The folder is removed even if this process is killed. False with errno set, and @folder naming
 * what could not be made. */
bool lw_launch_folder_make (char folder[PATH_MAX], const LwRendezvous *rendezvous);
/* For free(). */
char *lw_launch_folder_dup_script (const char *folder);
bool lw_launch_folder_remove (const char *folder);
