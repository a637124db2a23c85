// A small host that mirrors a client's state, for the scenarios to be hostile with.

#ifndef HOST_H
#define HOST_H

#include "acp.h"
#include "system.h"

extern const char *project_dir;
extern const char *agent_program;

typedef struct {
    acp_client *client;
    // An extra pause between ticks while waiting.
    unsigned frame_ms;
    uint32_t agent;
    uint32_t session;
    acp_id session_id;
    acp_id permission;
    uint64_t change_set;
    char problem[512];
    // The start of all that the agent said, and a hash of the whole.
    char said[512];
    uint64_t said_hash;
    acp_id agent_row;
    long calls_done;
    acp_id awaited;
    int32_t outcome;
    char cause[512];
} host;

#define AWAIT(self, condition) EVENTUALLY((pause_ms((self)->frame_ms), tick(self), (condition)))

// The agent in agent.c, with a short shutdown wait.
acp_config usual_config(void);
// `mode` is the agent's argument.
host start_with(acp_config config, const char *mode);
// The same with the usual config, once its session is idle.
host start_idle(const char *mode);
void tick(host *self);
acp_id prompt(host *self, const char *text);
// A refused call's status at once, or an accepted one's when it is done. Call it before the next tick.
int32_t outcome(host *self, acp_id call);
// Holds a turn, and forgets what was said before it.
void converse(host *self, const char *text);
// What `said_hash` is after "@flood `words`".
uint64_t flood_hash(long words);

void ignored_signals(void);
void default_sigpipe(void);
void busy_signal_handlers(void);
void closed_standard_streams(void);
void two_gigabytes(void);
void no_console_window(void);
void inheritable_handles(void);
void report_and_undo(void);
void three_ticks_a_second(void);
void long_stall(void);
void sixteen_clients(void);
void calls_from_many_threads(void);
void destroy_in_every_state(void);
void many_cycles(void);
void killed_outright(void);
void null_pointers(void);
void bad_strings(void);
void bad_sizes(void);
void stale_ids(void);

#endif
