// A host as it was built against ABI 1.0: host PROJECT USER_DATA AGENT ARGUMENT. Neither it nor its header may change.
#include <poll.h>
#include <stdio.h>

#include "acp.h"

static void allow(acp_client *client, acp_id id, const acp_permission *permission) {
    for (uint32_t i = 0; i < permission->option_count; i++) {
        if (permission->options[i]->kind == ACP_OPTION_ALLOW_ONCE) acp_respond_permission(client, id, i);
    }
    printf("asked %s\n", permission->tool->title.ptr);
}

int main(int argc, char **argv) {
    if (argc != 5 || acp_abi_version() >> 16 != ACP_ABI_MAJOR) return 2;
    acp_str argument = acp_cstr(argv[4]);
    acp_config config = {.size = sizeof config, .project_dir = acp_cstr(argv[1]), .user_data_dir = acp_cstr(argv[2]),
                         .program = acp_cstr(argv[3]), .args = &argument, .arg_count = 1};
    acp_attachment files[2] = {{.size = sizeof *files, .path = acp_cstr("A.h")},
                               {.size = sizeof *files, .path = acp_cstr("B.h")}};
    acp_prompt prompt = {.size = sizeof prompt, .text = acp_cstr("hi"), .attachments = files, .attachment_count = 2};
    acp_client *client;
    if (acp_start(&config, &client) != ACP_STATUS_OK) return 3;

    acp_id turn = acp_send_prompt(client, 0, &prompt);
    int status = turn < 0 ? 4 : -1;
    for (; status < 0; poll(NULL, 0, 1)) {
        acp_events events = acp_tick(client, 0);
        for (size_t i = 0; i < events.count; i++) {
            const acp_event *event = events.items[i];
            if (event->kind == ACP_EVENT_ROW_BLOCKS) printf("block %s\n", event->data.blocks->items[0]->text.ptr);
            if (event->kind == ACP_EVENT_PERMISSION) allow(client, event->id, event->data.permission);
            if (event->kind == ACP_EVENT_TURN_ENDED) printf("ended %s\n", event->text.ptr);
            if (event->kind == ACP_EVENT_DONE && event->id == turn) status = event->code != ACP_STATUS_OK;
        }
    }
    acp_destroy(client);
    return status;
}
