// Hosts that get the arguments wrong, in every call that has some. The client must work as before afterwards.

#include "host.h"

#include <stddef.h>
#include <string.h>

#define COUNT(array) (sizeof array / sizeof *array)

static const acp_str none = {NULL, 0};
static const acp_str word = {"word", 4};

// One valid value of each input struct, with no list empty.
typedef struct {
    acp_config config;
    acp_mcp_server server;
    acp_str arg, secret, server_arg;
    acp_pair variable, server_value;
    acp_prompt prompt;
    acp_attachment attachments[2];
    acp_context context;
    acp_editor_object actor, asset;
    acp_str package, log_error;
    acp_evidence evidence;
} inputs;

static inputs in;
static acp_attachment *const file = &in.attachments[0], *const image = &in.attachments[1];
static host self;

static void reset(void) {
    in.arg = in.secret = in.server_arg = in.package = in.log_error = word;
    in.variable = in.server_value = (acp_pair){word, word};
    in.server = (acp_mcp_server){sizeof in.server, word, none, acp_cstr(agent_program),
                                 &in.server_arg, 1, &in.server_value, 1};
    in.config = usual_config();
    in.config.flags = ACP_FLAG_DEFER_START;
    in.config.args = &in.arg;
    in.config.env = &in.variable;
    in.config.mcp_servers = &in.server;
    in.config.secrets = &in.secret;
    in.config.arg_count = in.config.env_count = in.config.mcp_server_count = in.config.secret_count = 1;
    *file = (acp_attachment){sizeof *file, ACP_ATTACH_FILE, acp_cstr("Keep.uproject"), none, NULL, 0};
    *image = (acp_attachment){sizeof *image, ACP_ATTACH_IMAGE, none, none, (const uint8_t *)"png", 3};
    in.prompt = (acp_prompt){sizeof in.prompt, word, 0, in.attachments, 2};
    in.actor = in.asset = (acp_editor_object){sizeof in.actor, word, word, word};
    in.context = (acp_context){sizeof in.context, word, word, word, 0, &in.actor, 1, 1, &in.asset, 1, 1,
                               &in.package, 1, 1, &in.log_error, 1, 1};
    in.evidence = (acp_evidence){sizeof in.evidence, word, word, word, word};
}

static int32_t start(void) {
    acp_client *client = self.client;
    int32_t status = acp_start(&in.config, &client);
    REQUIRE((status == ACP_STATUS_OK) == (client != NULL));
    acp_destroy(client);
    return status;
}

// Makes the call that takes `field`, which the caller has spoiled, and repairs it.
static void expect(int32_t status, const void *field) {
    size_t offset = (size_t)((const char *)field - (const char *)&in);
    int32_t got = offset < offsetof(inputs, prompt)     ? start()
                  : offset < offsetof(inputs, context)  ? outcome(&self, acp_send_prompt(self.client, 0, &in.prompt))
                  : offset < offsetof(inputs, evidence) ? outcome(&self, acp_set_context(self.client, &in.context))
                                                        : outcome(&self, acp_add_evidence(self.client, &in.evidence));
    if (got != status) fprintf(stderr, "the field at %d gave: %s\n", (int)offset, acp_status_text(got));
    REQUIRE(got == status);
    reset();
}

static void begin(void) {
    self = start_idle("polite");
    reset();
    expect(ACP_STATUS_OK, &in.config);
    expect(ACP_STATUS_OK, &in.prompt);
    expect(ACP_STATUS_OK, &in.context);
    expect(ACP_STATUS_OK, &in.evidence);
}

static void end(void) {
    converse(&self, "hello");
    REQUIRE(strcmp(self.said, "ok\n") == 0);
    acp_destroy(self.client);
}

void null_pointers(void) {
    acp_client *client = NULL;
    begin();
    const acp_id calls[] = {
        acp_start(NULL, &client),
        acp_start(&in.config, NULL),
        acp_send_prompt(NULL, 0, &in.prompt),
        acp_send_prompt(self.client, 0, NULL),
        acp_respond_permission(NULL, 1, 0),
        acp_request_detail(NULL, 1),
        acp_respond_elicitation(NULL, 1, ACP_REPLY_CANCEL, NULL, 0),
        acp_respond_elicitation(self.client, 1, ACP_REPLY_ACCEPT, NULL, 1),
        acp_cancel(NULL, 0),
        acp_withdraw(NULL, 1),
        acp_set_selector(NULL, 0, word, word),
        acp_stop(NULL),
        acp_restart(NULL),
        acp_open_session(NULL, ACP_OPEN_NEW, none),
        acp_close_session(NULL, 0),
        acp_delete_session(NULL, word),
        acp_set_title(NULL, 0, word),
        acp_list_sessions(NULL, none),
        acp_login(NULL, word),
        acp_logout(NULL),
        acp_request_login_status(NULL),
        acp_set_context(NULL, &in.context),
        acp_set_context(self.client, NULL),
        acp_preview_context(NULL, 0),
        acp_add_evidence(NULL, &in.evidence),
        acp_add_evidence(self.client, NULL),
        acp_validate(NULL),
        acp_list_presets(NULL),
        acp_request_diagnostics(NULL),
        acp_list_changes(NULL),
        acp_request_diff(NULL, 1, word),
        acp_preview_undo(NULL, 1, none),
        acp_undo(NULL, 1, none),
    };
    for (size_t i = 0; i < COUNT(calls); i++) REQUIRE(calls[i] == ACP_STATUS_NULL_POINTER);
    REQUIRE(acp_tick(NULL, 0).count == 0 && acp_cstr(NULL).len == 0);
    acp_destroy(NULL);

#define NULL_LIST(list) ((list) = NULL, expect(ACP_STATUS_NULL_POINTER, &(list)))
    NULL_LIST(in.config.args);
    NULL_LIST(in.config.env);
    NULL_LIST(in.config.mcp_servers);
    NULL_LIST(in.config.secrets);
    NULL_LIST(in.server.args);
    NULL_LIST(in.server.values);
    NULL_LIST(in.prompt.attachments);
    NULL_LIST(in.context.actors);
    NULL_LIST(in.context.assets);
    NULL_LIST(in.context.dirty_packages);
    NULL_LIST(in.context.log_errors);
    NULL_LIST(image->data);
    end();
}

static void try_in_every_string(acp_str bad, int32_t status) {
    acp_str *const fields[] = {
        &in.config.project_dir, &in.config.agent, &in.config.program, &in.config.session_key,
        &in.config.user_data_dir, &in.config.wire_log, &in.arg, &in.secret, &in.variable.name, &in.variable.value,
        &in.server.name, &in.server.url, &in.server.program, &in.server_arg, &in.server_value.name,
        &in.server_value.value, &in.prompt.text, &file->path, &image->mime_type,
        &in.context.project_name, &in.context.engine_version, &in.context.map, &in.actor.label, &in.actor.class_name,
        &in.actor.path, &in.asset.label, &in.package, &in.log_error, &in.evidence.kind, &in.evidence.status,
        &in.evidence.summary, &in.evidence.details,
    };
    for (size_t i = 0; i < COUNT(fields); i++) {
        *fields[i] = bad;
        expect(status, fields[i]);
    }
    REQUIRE(acp_link_kind(bad) == ACP_LINK_NONE);
    const acp_pair answers[] = {{bad, word}, {word, bad}};
    const acp_id calls[] = {
        acp_respond_elicitation(self.client, 1, ACP_REPLY_ACCEPT, &answers[0], 1),
        acp_respond_elicitation(self.client, 1, ACP_REPLY_ACCEPT, &answers[1], 1),
        acp_set_selector(self.client, 0, bad, word),
        acp_set_selector(self.client, 0, word, bad),
        acp_open_session(self.client, ACP_OPEN_LOAD, bad),
        acp_delete_session(self.client, bad),
        acp_set_title(self.client, 0, bad),
        acp_list_sessions(self.client, bad),
        acp_login(self.client, bad),
        acp_request_diff(self.client, 1, bad),
        acp_preview_undo(self.client, 1, bad),
        acp_undo(self.client, 1, bad),
    };
    for (size_t i = 0; i < COUNT(calls); i++) REQUIRE(calls[i] == status);
}

void bad_strings(void) {
    begin();
    try_in_every_string((acp_str){"caf\xe9", 4}, ACP_STATUS_BAD_UTF8);
    try_in_every_string((acp_str){"\xed\xa0\xbd", 3}, ACP_STATUS_BAD_UTF8);
    try_in_every_string((acp_str){"\xc3\xa9", 1}, ACP_STATUS_BAD_UTF8);
    try_in_every_string((acp_str){NULL, 1}, ACP_STATUS_NULL_POINTER);
    try_in_every_string((acp_str){"a length of -1", SIZE_MAX}, ACP_STATUS_TOO_LARGE);
    end();
}

// Only the size is there, at the very end of its allocation, so a sanitizer sees any read past it.
static const void *stub(void) {
    static size_t *only_a_size;
    if (!only_a_size) only_a_size = malloc(sizeof *only_a_size);
    *only_a_size = sizeof *only_a_size;
    return only_a_size;
}

void bad_sizes(void) {
    size_t *const sizes[] = {&in.config.size, &in.server.size, &in.prompt.size, &file->size, &image->size,
                             &in.context.size, &in.actor.size, &in.asset.size, &in.evidence.size};
    size_t *const counts[] = {&in.config.arg_count, &in.config.env_count, &in.config.mcp_server_count,
                              &in.config.secret_count, &in.server.arg_count, &in.server.value_count,
                              &in.prompt.attachment_count, &image->data_len, &in.context.actor_count,
                              &in.context.asset_count, &in.context.dirty_package_count, &in.context.log_error_count};
    const size_t wrong[] = {0, 1, sizeof(size_t) + 1, SIZE_MAX};
    acp_client *client;
    begin();
    for (size_t i = 0; i < COUNT(sizes) * COUNT(wrong); i++) {
        *sizes[i / COUNT(wrong)] = wrong[i % COUNT(wrong)];
        expect(ACP_STATUS_BAD_STRUCT_SIZE, sizes[i / COUNT(wrong)]);
    }
    for (size_t i = 0; i < COUNT(counts); i++) {
        *counts[i] = SIZE_MAX;
        expect(ACP_STATUS_TOO_LARGE, counts[i]);
    }
    // The fields that a short struct lacks are zero, which will not do for a project or a prompt.
    REQUIRE(acp_start(stub(), &client) == ACP_STATUS_BAD_VALUE);
    REQUIRE(outcome(&self, acp_send_prompt(self.client, 0, stub())) == ACP_STATUS_BAD_VALUE);
    REQUIRE(outcome(&self, acp_add_evidence(self.client, stub())) == ACP_STATUS_OK);
    REQUIRE(outcome(&self, acp_set_context(self.client, stub())) == ACP_STATUS_OK);

    // A host built on a later header is served until it uses a field that this library lacks.
    struct {
        acp_prompt known;
        size_t later;
    } grown = {{.size = sizeof grown, .text = word}, 0};
    REQUIRE(outcome(&self, acp_send_prompt(self.client, 0, &grown.known)) == ACP_STATUS_OK);
    grown.later = 1;
    REQUIRE(acp_send_prompt(self.client, 0, &grown.known) == ACP_STATUS_BAD_STRUCT_SIZE);

    in.config.open_mode = UINT32_MAX;
    expect(ACP_STATUS_BAD_VALUE, &in.config);
    in.config.flags |= 1u << 31;
    expect(ACP_STATUS_BAD_VALUE, &in.config);
    file->kind = UINT32_MAX;
    expect(ACP_STATUS_BAD_VALUE, file);
    in.context.play_state = UINT32_MAX;
    expect(ACP_STATUS_BAD_VALUE, &in.context);
    REQUIRE(outcome(&self, acp_open_session(self.client, UINT32_MAX, none)) == ACP_STATUS_BAD_VALUE);
    REQUIRE(*acp_status_text(INT64_MIN) && *acp_status_text(INT64_MAX));
    end();
}

void stale_ids(void) {
    begin();
    acp_id turn = prompt(&self, "@ask");
    AWAIT(&self, self.permission);
    REQUIRE(outcome(&self, acp_respond_permission(self.client, self.permission, 7)) == ACP_STATUS_BAD_VALUE);
    REQUIRE(acp_respond_permission(self.client, self.permission, 0) > 0);
    REQUIRE(outcome(&self, turn) == ACP_STATUS_OK);
    acp_id closed = self.session_id;
    REQUIRE(outcome(&self, acp_close_session(self.client, closed)) == ACP_STATUS_OK);
    REQUIRE(outcome(&self, acp_open_session(self.client, ACP_OPEN_NEW, none)) == ACP_STATUS_OK);

    // Each was once valid for some call, or never for any.
    const acp_id ids[] = {self.permission, turn, closed, self.agent_row, -1, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < COUNT(ids); i++) {
#define STALE(call) REQUIRE(outcome(&self, call) == ACP_STATUS_STALE_ID)
        STALE(acp_send_prompt(self.client, ids[i], &in.prompt));
        STALE(acp_respond_permission(self.client, ids[i], 0));
        STALE(acp_request_detail(self.client, ids[i]));
        STALE(acp_respond_elicitation(self.client, ids[i], ACP_REPLY_DECLINE, NULL, 0));
        STALE(acp_cancel(self.client, ids[i]));
        STALE(acp_withdraw(self.client, ids[i]));
        STALE(acp_set_selector(self.client, ids[i], word, word));
        STALE(acp_close_session(self.client, ids[i]));
        STALE(acp_set_title(self.client, ids[i], word));
        REQUIRE(outcome(&self, acp_request_diff(self.client, (uint64_t)ids[i], word)) < 0);
        REQUIRE(outcome(&self, acp_preview_undo(self.client, (uint64_t)ids[i], none)) < 0);
        REQUIRE(outcome(&self, acp_undo(self.client, (uint64_t)ids[i], none)) < 0);
    }
    end();
}
