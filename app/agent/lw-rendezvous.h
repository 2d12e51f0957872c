#pragma once

/* How the ranks of a job find Lanewise.
 *
 * `agent --launch` makes a private folder that the nodes share, and has the user's launcher start
 * the script there for each rank. That becomes `agent --rank`, which connects back. Each end proves
 * that it has read the folder's key. Lanewise then claims the connection, on another machine
 * through `agent --relay`, reads the rank's greeting, and has it either run the program or serve as
 * a machine. */

#include <netinet/in.h>
#include <stdbool.h>

#include "agent/lw-hmac.h"

#define LW_RENDEZVOUS_FILE "rendezvous"
#define LW_RENDEZVOUS_NAME_SIZE 64
#define LW_RENDEZVOUS_VIEW_SIZE 128
#define LW_RENDEZVOUS_MAX_ADDRESSES 32
#define LW_RENDEZVOUS_PATIENCE_SECONDS 20

/* `agent --launch` writes a zero byte here for each connection that can be claimed, and at its end
 * the last of what the launcher wrote to standard error. It ends the job when this is closed. */
#define LW_LAUNCH_CONTROL_FD 3

/* The first character of each word of a greeting. The answer is the command to run, or no words. */
typedef enum
{
  LW_GREETING_RANK = 'r', /* this and the next only if the launcher tells */
  LW_GREETING_SIZE = 's',
  LW_GREETING_HOST = 'h',
  LW_GREETING_VIEW = 'v', /* see lw_rendezvous_describe_view() */
  LW_GREETING_PID = 'p',
  LW_GREETING_FOLDER = 'd',
  LW_GREETING_GPU = 'g',         /* one for each that it may use */
  LW_GREETING_INTERPRETER = 'i', /* the words with which the launcher runs a Python script */
  LW_GREETING_ARGUMENT = 'a',    /* what the launcher adds, such as --local_rank=0 */
} LwGreetingTag;

/* That file. Only the same program writes and reads it. */
typedef struct
{
  uint8_t key[LW_HMAC_SIZE];
  char name[LW_RENDEZVOUS_NAME_SIZE]; /* of the socket for ranks on the launcher's own node */
  in_port_t port;
  unsigned n_addresses;
  struct in6_addr addresses[LW_RENDEZVOUS_MAX_ADDRESSES]; /* those of IPv4 are mapped */
  unsigned inherited; /* a bit for each way to number ranks that the launcher's environment has */
} LwRendezvous;

/* All of these may block. Those that give a descriptor give -1 on failure. */

/* A socket in the abstract namespace. */
int lw_rendezvous_listen (const char *name);
/* It must be this user's. */
int lw_rendezvous_connect (const char *name);
/* Zeros unless it is an IP address. */
struct in6_addr lw_rendezvous_map_address (const struct sockaddr *address);
/* Whether the other end of @connection has the key too. */
bool lw_rendezvous_authenticate (const LwRendezvous *self, int connection, bool is_rank);

/* Gives @connection to the next process of this user's that connects to @listener. */
bool lw_rendezvous_offer (int listener, int connection);
int lw_rendezvous_claim (const char *name);

/* The same text for two processes if they see the same files and processes. */
void lw_rendezvous_describe_view (char view[LW_RENDEZVOUS_VIEW_SIZE]);

/* @words are one after the other, each with its zero byte. */
bool lw_rendezvous_send (int connection, const char *words, size_t size);
/* NULL on failure. The words are in the same block as the array, which is for free(). */
char **lw_rendezvous_receive (int connection);

/* lw-launch.c: --launch NAME LAUNCHER…, where NAME is that of the socket for claims. */
int lw_launch_main (int argc, char **argv);

/* lw-rank.c: --rank INTERPRETER… -- ARGUMENT…, and --relay NAME. */
int lw_rank_main (int argc, char **argv);
int lw_relay_main (int argc, char **argv);
/* For the field "inherited". */
unsigned lw_rank_list_numberings (void);
