// What the host does about each event.
#ifndef CHAT_EVENTS_H
#define CHAT_EVENTS_H

#include "chat.h"

void take_event(chat *self, const acp_event *event);

#endif
