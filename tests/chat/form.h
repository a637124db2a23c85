// An elicitation's form, filled in one field at a time. The library judges the answers.
#ifndef CHAT_FORM_H
#define CHAT_FORM_H

#include "buffer.h"

typedef struct {
    uint32_t kind;
    buffer key;
    // Styled: its name, and all that helps to answer it.
    buffer title, help;
    buffer_list choices, answers;
} form_field;

typedef struct {
    LIST(form_field) fields;
    size_t next;
} form;

void form_start(form *self, const acp_elicitation *elicitation);
void form_restart(form *self);
// Adds the field that is asked next. False when there is none.
bool form_draw_field(buffer *out, const form *self);
// Takes a line as that field's answer and adds it to `echo`. False when there is no field left.
bool form_answer_field(form *self, acp_str line, buffer *echo);
// The caller frees the array, which points into the form.
acp_pair *form_answers(const form *self, size_t *count);
void form_free(form *self);

#endif
