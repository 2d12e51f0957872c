#pragma once

#include <gio/gio.h>

/* A terminal on which a command asks its questions, as ssh and sudo do on /dev/tty. */
typedef struct _LwPrompts LwPrompts;

/* @text is UTF-8, and is all that has been written since the last answer. */
typedef void (*LwPromptFunc) (const char *text, gboolean is_secret, gpointer data);

/* NULL with errno set. */
LwPrompts *lw_prompts_new (LwPromptFunc func, gpointer data);
void lw_prompts_free (LwPrompts *self);
/* For between fork() and exec(): makes it the terminal of a new session. */
void lw_prompts_take (LwPrompts *self);
void lw_prompts_answer (LwPrompts *self, const char *answer);
