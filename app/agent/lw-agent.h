#pragma once

/* The agent is what Lanewise runs on another machine, or in the place of a rank. */

/* The line that it writes before its first frame. */
#define LW_AGENT_GREETING "lanewise-agent-ready"

/* Takes @input and @output, which may be one, and serves them until the connection ends or a signal
 * asks for the end. Then it ends every process that it has started, and returns the status that it
 * was told to quit with, or 1. Those processes inherit its other descriptors. */
int lw_agent_serve (int input, int output);
