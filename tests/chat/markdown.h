// A row's Markdown blocks, kept as styled text and laid out for a width.
#ifndef CHAT_MARKDOWN_H
#define CHAT_MARKDOWN_H

#include "buffer.h"

typedef struct {
    uint32_t kind;
    bool continues, same_line, is_in_list;
    // What starts its first line and its other lines, and a code block's language.
    buffer lead, hang, language;
    // Tabs separate a table's cells.
    buffer text;
    // For a table's row, the index of the table's first block, which has the widths of the columns.
    size_t table;
    LIST(size_t) widths;
} block;

typedef LIST(block) markdown;

void markdown_update(markdown *self, const acp_blocks *update, bool is_dim);
// Adds the blocks from `first` up to `end` as whole lines.
void markdown_draw(buffer *out, const markdown *self, size_t first, size_t end, size_t columns);
void markdown_free(markdown *self);

#endif
