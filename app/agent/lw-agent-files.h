#pragma once

#include "agent/lw-message.h"

/* Answers a request about files or signals. Lanewise calls it too, for those of its own machine.
 * @reply starts empty. */
void lw_agent_answer (const LwMessage *request, LwMessage *reply);
/* With all that is in it. It follows no link. */
void lw_agent_remove_folder (const char *path);
