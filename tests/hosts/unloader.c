// unloader LIBRARY PROJECT AGENT: a thread loads the library, holds a turn, unloads it and then exits, which is when
// the system runs whatever destructors the library left on that thread.

#include <string.h>

#include "acp.h"
#include "system.h"

static const char *library_path, *project, *agent;

static acp_str text(const char *chars) { return (acp_str){chars, strlen(chars)}; }

static void use_and_unload(int index) {
    void *library = load_library(library_path);
    REQUIRE(library && index == 0);
    int32_t (*start)(const acp_config *, acp_client **) =
        (int32_t(*)(const acp_config *, acp_client **))find_function(library, "acp_start");
    acp_id (*send_prompt)(acp_client *, acp_id, const acp_prompt *) =
        (acp_id(*)(acp_client *, acp_id, const acp_prompt *))find_function(library, "acp_send_prompt");
    acp_events (*tick)(acp_client *, size_t) = (acp_events(*)(acp_client *, size_t))find_function(library, "acp_tick");
    void (*destroy)(acp_client *) = (void (*)(acp_client *))find_function(library, "acp_destroy");

    acp_config config = {.size = sizeof config, .project_dir = text(project), .program = text(agent)};
    acp_prompt prompt = {.size = sizeof prompt, .text = text("hello")};
    acp_client *client;
    REQUIRE(start(&config, &client) == ACP_STATUS_OK);
    acp_id turn = send_prompt(client, 0, &prompt);
    REQUIRE(turn > 0);
    for (int done = 0; !done; pause_ms(1)) {
        acp_events events = tick(client, 0);
        for (size_t i = 0; i < events.count; i++) {
            if (events.items[i]->kind != ACP_EVENT_DONE || events.items[i]->id != turn) continue;
            REQUIRE(events.items[i]->code == ACP_STATUS_OK);
            done = 1;
        }
    }
    destroy(client);
    unload_library(library);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 4);
    library_path = argument(argv, 1);
    project = argument(argv, 2);
    agent = argument(argv, 3);
    cap_memory(512);
    for (int round = 0; round < 5; round++) run_threads(use_and_unload, 1);
    EVENTUALLY(!has_child());
    return 0;
}
