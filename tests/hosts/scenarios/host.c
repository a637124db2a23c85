// host SCENARIO PROJECT AGENT: plays one scenario. It prints nothing and exits with 0 if the library held up.

#include "host.h"

#include <string.h>

const char *project_dir;
const char *agent_program;

enum { PENDING = 1 };

static uint64_t hash(uint64_t so_far, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) so_far = so_far * 1000003 + (unsigned char)bytes[i];
    return so_far;
}

uint64_t flood_hash(long words) {
    uint64_t so_far = 0;
    for (long word = 0; word < words; word++) {
        char text[32];
        so_far = hash(so_far, text, (size_t)snprintf(text, sizeof text, "word %ld\n", word));
    }
    return so_far;
}

acp_config usual_config(void) {
    acp_config config = {.size = sizeof config, .shutdown_wait_ms = 100};
    config.project_dir = acp_cstr(project_dir);
    config.program = acp_cstr(agent_program);
    return config;
}

host start_with(acp_config config, const char *mode) {
    host self = {0};
    acp_str arg = acp_cstr(mode);
    config.args = &arg;
    config.arg_count = 1;
    REQUIRE(acp_start(&config, &self.client) == ACP_STATUS_OK);
    return self;
}

host start_idle(const char *mode) {
    host self = start_with(usual_config(), mode);
    AWAIT(&self, self.session == ACP_SESSION_IDLE || self.agent == ACP_AGENT_FAILED);
    if (self.agent == ACP_AGENT_FAILED) fail(__FILE__, __LINE__, self.problem);
    return self;
}

static void hear(host *self, acp_str text) {
    REQUIRE(text.ptr[text.len] == '\0');
    strncat(self->said, text.ptr, sizeof self->said - strlen(self->said) - 1);
    self->said_hash = hash(self->said_hash, text.ptr, text.len);
}

static void apply(host *self, const acp_event *event) {
    REQUIRE(event->text.ptr && event->text.ptr[event->text.len] == '\0');
    switch (event->kind) {
    case ACP_EVENT_DONE:
        REQUIRE(event->code != ACP_STATUS_INTERNAL);
        self->calls_done++;
        if (event->id != self->awaited) break;
        self->outcome = event->code;
        snprintf(self->cause, sizeof self->cause, "%s", event->text.ptr);
        break;
    case ACP_EVENT_AGENT:
        self->agent = event->data.agent->state;
        snprintf(self->problem, sizeof self->problem, "%s", event->data.agent->problem.ptr);
        break;
    case ACP_EVENT_SESSION:
        self->session = event->data.session->state;
        self->session_id = event->session;
        break;
    case ACP_EVENT_ROW_ADDED:
        if (event->data.row->kind != ACP_ROW_AGENT) break;
        self->agent_row = event->id;
        hear(self, event->data.row->text);
        break;
    case ACP_EVENT_ROW_APPENDED:
        if (event->id == self->agent_row) hear(self, event->text);
        break;
    case ACP_EVENT_PERMISSION:
        self->permission = event->id;
        break;
    case ACP_EVENT_TURN_CHANGES:
        self->change_set = event->data.change_set->number;
        break;
    default:
        break;
    }
}

void tick(host *self) {
    acp_events events = acp_tick(self->client, 0);
    for (size_t i = 0; i < events.count; i++) apply(self, events.items[i]);
}

acp_id prompt(host *self, const char *text) {
    // The context quotes the turn before, whose words the agent would obey again.
    acp_prompt input = {.size = sizeof input, .text = acp_cstr(text), .without_context = 1};
    return acp_send_prompt(self->client, 0, &input);
}

int32_t outcome(host *self, acp_id call) {
    REQUIRE(call != 0);
    if (call < 0) return (int32_t)call;
    self->awaited = call;
    self->outcome = PENDING;
    AWAIT(self, self->outcome != PENDING);
    return self->outcome;
}

void converse(host *self, const char *text) {
    self->said[0] = '\0';
    self->said_hash = 0;
    if (outcome(self, prompt(self, text)) != ACP_STATUS_OK) fail(text, __LINE__, self->cause);
}

#define SCENARIO(name) {#name, name}

static const struct {
    const char *name;
    void (*play)(void);
} scenarios[] = {
#ifdef _WIN32
    SCENARIO(no_console_window),
    SCENARIO(inheritable_handles),
#else
    SCENARIO(ignored_signals),
    SCENARIO(default_sigpipe),
    SCENARIO(busy_signal_handlers),
    SCENARIO(closed_standard_streams),
    SCENARIO(two_gigabytes),
#endif
    SCENARIO(report_and_undo),
    SCENARIO(three_ticks_a_second),
    SCENARIO(long_stall),
    SCENARIO(sixteen_clients),
    SCENARIO(calls_from_many_threads),
    SCENARIO(destroy_in_every_state),
    SCENARIO(many_cycles),
    SCENARIO(killed_outright),
    SCENARIO(null_pointers),
    SCENARIO(bad_strings),
    SCENARIO(bad_sizes),
    SCENARIO(stale_ids),
};

int main(int argc, char **argv) {
    REQUIRE(argc == 4);
    project_dir = argument(argv, 2);
    agent_program = argument(argv, 3);
    cap_memory(strcmp(argv[1], "two_gigabytes") == 0 ? 2048 + 512 : 512);
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0) continue;
        scenarios[i].play();
        EVENTUALLY(!has_child());
        return 0;
    }
    fail(__FILE__, __LINE__, "the name of a scenario");
}
