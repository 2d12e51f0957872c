#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "agent/lw-buffer.h"

/* Many channels on one stream of bytes. A channel joins a descriptor here to one at the other end,
 * and closes when either does. One that is not read holds up no other. Lanewise opens channels, and
 * the agent accepts them; otherwise the two ends are alike. */
typedef struct _LwMux LwMux;

/* Both ends send something every second. */
#define LW_MUX_SILENCE_SECONDS 7
#define LW_MUX_MAX_CHANNELS_AT_ONCE 1024

/* What the accepting end makes for a channel. */
typedef enum
{
  LW_CHANNEL_SOCKET = 's',
  LW_CHANNEL_PIPE = 'p', /* for output only */
  LW_CHANNEL_TERMINAL = 't',
} LwChannelKind;

typedef enum
{
  LW_MUX_RUNNING,
  LW_MUX_QUIT,    /* one of the ends has asked for it */
  LW_MUX_CLOSED,  /* the stream has ended */
  LW_MUX_SILENT,  /* nothing has come for too long */
  LW_MUX_GARBLED, /* something else has written to the stream */
} LwMuxState;

/* Fills @fds with a descriptor, or -1, for each of the LwChannelKinds in @kinds. */
typedef void (*LwMuxAcceptFunc) (LwMux *mux, const char *kinds, int *fds);

/* Takes @input and @output, which may be one. @accept is NULL at the end that opens channels. */
LwMux *lw_mux_new (int input, int output, LwMuxAcceptFunc accept);
/* Closes all its descriptors. */
void lw_mux_free (LwMux *self);
/* Moves bytes until the stream ends, and then closes every channel. SIGPIPE must be ignored or
 * blocked. @stop is a descriptor that ends it by becoming readable, or -1. */
LwMuxState lw_mux_run (LwMux *self, int stop);
/* Handles bytes as if they had come from the stream. */
LwMuxState lw_mux_feed (LwMux *self, const void *data, size_t size);
/* That which the other end has quit with; 1 if it has not. */
int lw_mux_get_status (LwMux *self);
/* Closes the descriptors that a fork() has copied. */
void lw_mux_close_in_child (LwMux *self);

/* Any thread may call these. */

/* Takes @fds, one for each of @kinds. Once the stream has ended they are simply closed. */
void lw_mux_open (LwMux *self, const char *kinds, const int *fds);
void lw_mux_quit (LwMux *self, int status);
/* It has changed by the time that a channel closes for that reason. */
LwMuxState lw_mux_get_state (LwMux *self);
