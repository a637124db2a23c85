// What goes with a prompt: attachments and the editor context.
#ifndef CHAT_COMPOSER_H
#define CHAT_COMPOSER_H

#include "buffer.h"

typedef struct {
    uint32_t kind;
    buffer path, data;
} attachment;

typedef struct {
    LIST(attachment) attachments;
    bool without_context;
    buffer map, engine;
    uint32_t play_state;
    buffer_list actors, assets, dirty_packages, log_errors;
} composer;

// Attaches a file to the next prompt. False, with the cause in `problem`, if it cannot be read.
bool composer_attach(composer *self, uint32_t kind, acp_str project, acp_str path, buffer *problem);
// Sends a prompt with the attachments, which are then gone.
acp_id composer_send(composer *self, acp_client *client, acp_id session, acp_str text);
acp_id composer_set_context(const composer *self, acp_client *client);
void composer_clear_context(composer *self);
void composer_free(composer *self);

#endif
