// Hosts that tick rarely, not at all, or from many threads.

#include "host.h"

#include <string.h>

// An editor in the background. A tick that handed out only a few events would take hours over this.
void three_ticks_a_second(void) {
    host self = start_with(usual_config(), "polite");
    self.frame_ms = 333;
    converse(&self, "@flood 20000");
    REQUIRE(self.said_hash == flood_hash(20000));
    acp_destroy(self.client);
}

// A modal dialog opens while the agent talks.
void long_stall(void) {
    acp_config config = usual_config();
    config.output_bytes = 16 << 10;
    config.request_timeout_ms = 3000;
    host self = start_with(config, "polite");

    // The answer to this call is stuck behind the flood for longer than its deadline.
    prompt(&self, "@flood 5000");
    AWAIT(&self, self.said_hash);
    acp_id listing = acp_list_sessions(self.client, acp_cstr(NULL));
    pause_ms(4000);
    REQUIRE(outcome(&self, listing) == ACP_STATUS_OK && self.said_hash == flood_hash(5000));

    // A flood without end is left in the pipe.
    long heap_bytes = current_holdings().heap_bytes;
    self.said_hash = 0;
    prompt(&self, "@flood 2000000000");
    AWAIT(&self, self.said_hash);
    pause_ms(2000);
    REQUIRE(current_holdings().heap_bytes - heap_bytes < 4 << 20);
    acp_destroy(self.client);
}

enum { CLIENTS = 16 };
static host clients[CLIENTS];

static void start_client(int index) { clients[index] = start_idle("polite"); }

// Half of the clients go while the others still talk.
static void finish_client(int index) {
    char text[32];
    snprintf(text, sizeof text, "@flood %d", 500 + index);
    for (int turn = 0; turn < index % 2 * 2; turn++) {
        converse(&clients[index], text);
        REQUIRE(clients[index].said_hash == flood_hash(500 + index));
    }
    acp_destroy(clients[index].client);
}

void sixteen_clients(void) {
    run_threads(start_client, CLIENTS);
    run_threads(finish_client, CLIENTS);
}

enum { CALLERS = 4, CALLS_EACH = 300 };

// Thread 0 ticks until every call of the others is done.
static void tick_or_call(int index) {
    host *self = &clients[0];
    if (index == 0) {
        AWAIT(self, self->calls_done >= CALLERS * CALLS_EACH);
        return;
    }
    for (int accepted = 0; accepted < CALLS_EACH;) {
        acp_context context = {.size = sizeof context, .map = acp_cstr("/Game/Maps/Main")};
        acp_id call = accepted % 100 == 0 ? prompt(self, "hello")
                      : accepted % 2      ? acp_set_context(self->client, &context)
                                          : acp_request_diagnostics(self->client);
        REQUIRE(call > 0 || call == ACP_STATUS_TOO_MANY);
        accepted += call > 0;
        if (call < 0) pause_ms(1);
    }
}

void calls_from_many_threads(void) {
    host *self = &clients[0];
    *self = start_idle("polite");
    converse(self, "hello");
    self->calls_done = 0;
    run_threads(tick_or_call, 1 + CALLERS);
    converse(self, "hello");
    REQUIRE(self->calls_done == CALLERS * CALLS_EACH + 1 && strcmp(self->said, "ok\n") == 0);
    acp_destroy(self->client);
}
