// The chat that a person types into, or that reads its lines from a pipe.
#ifndef CHAT_INTERACTIVE_H
#define CHAT_INTERACTIVE_H

#include "chat.h"

void interactive_run(chat *self);

#endif
