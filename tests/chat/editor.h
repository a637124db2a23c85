// The line that the user types: keys in, finished lines out.
#ifndef CHAT_EDITOR_H
#define CHAT_EDITOR_H

#include "buffer.h"

typedef enum { EDITOR_WAITS, EDITOR_LINE, EDITOR_TAB, EDITOR_END } editor_result;

typedef struct {
    // Input that has not been taken yet.
    buffer unread;
    buffer line;
    size_t cursor;
    bool is_pasting;
    buffer_list history;
    // How far back in the history the line is from; 0 for a new one.
    size_t recalled;
} editor;

// Takes keys from `unread` until one needs the caller. After EDITOR_LINE, `finished` has the line.
editor_result editor_take_keys(editor *self, buffer *finished);
void editor_insert(editor *self, acp_str text);
void editor_clear(editor *self);
// Adds the part of the line around the cursor. Gives how many columns of it are behind the cursor.
size_t editor_draw(buffer *out, const editor *self, size_t columns);
void editor_free(editor *self);

#endif
