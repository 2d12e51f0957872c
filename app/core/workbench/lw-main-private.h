#pragma once

#include "core/workbench/lw-main.h"

/* Both return the exit status. */
int lw_setup_main (const LwOptions *options, GSettings *settings);
int lw_report_main (const LwOptions *options, GSettings *settings);
